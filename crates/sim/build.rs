//! Names this build of the simulation by its source, so that nobody has to remember a version.
//! A save resumes exactly only in the build whose name it bears.

use std::hash::{DefaultHasher, Hasher};

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "../world/src"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.write(&std::fs::read(entry.path())?);
            }
        }
    }
    println!("cargo::rustc-env=SIMULATION_BUILD={:016x}", hasher.finish());
    Ok(())
}

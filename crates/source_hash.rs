//! For build scripts.

use std::hash::{DefaultHasher, Hasher};

/// Sets a variable of the crate's environment to a hash of some files and folders.
pub fn name_build(variable: &str, paths: &[&str]) -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        println!("cargo::rerun-if-changed={path}");
        for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.write(&std::fs::read(entry.path())?);
            }
        }
    }
    println!("cargo::rustc-env={variable}={:016x}", hasher.finish());
    Ok(())
}

//! Names this build of the simulation by its source, so that nobody has to remember a version.
//! A save resumes exactly only in the build whose name it bears.

#[path = "../source_hash.rs"]
mod source_hash;

fn main() -> std::io::Result<()> {
    source_hash::name_build("SIMULATION_BUILD", &["src", "../world/src"])
}

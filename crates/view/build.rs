//! Names this build of the baker by its source, so that no sprite of another build is taken from the disk.

#[path = "../source_hash.rs"]
mod source_hash;

fn main() -> std::io::Result<()> {
    source_hash::name_build(
        "BAKER_BUILD",
        &["src", "../art/src", "../world/src", "../../Cargo.lock"],
    )
}

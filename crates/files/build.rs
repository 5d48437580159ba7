//! The embedded folders are invisible to cargo unless they are named here.

fn main() {
    println!("cargo::rerun-if-changed=../../assets/models");
    println!("cargo::rerun-if-changed=../../maps");
}

//! The models are built into the program, and cargo does not see into a macro.

fn main() {
    println!("cargo::rerun-if-changed=../../assets/models");
}

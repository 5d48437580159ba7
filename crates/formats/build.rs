//! The scenarios are built into the program, and cargo does not see into a macro.

fn main() {
    println!("cargo::rerun-if-changed=../../maps");
}

//! The binary embeds these folders, and Cargo cannot see a new file in them by itself.

fn main() {
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=solutions");
}

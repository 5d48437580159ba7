//! Ensen, an isometric railway game.

mod cli;
mod folders;
#[cfg(feature = "window")]
mod game;
mod stage;

fn main() -> std::process::ExitCode {
    cli::run()
}

//! Ensen, an isometric railway game.

mod cli;
mod folders;
#[cfg(feature = "window")]
mod game;
mod sharing;
mod stage;
mod time_lapse;

/// Its large pages make sprites and maps quicker to read.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}

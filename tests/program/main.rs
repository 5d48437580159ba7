//! The program as a user runs it.

#[cfg(all(feature = "window", target_os = "linux"))]
mod authoring;
mod commands;
#[cfg(all(feature = "window", target_os = "linux"))]
mod controls;
#[cfg(all(feature = "window", target_os = "linux"))]
mod desktop;
mod heightmaps;
mod imports;
#[cfg(target_os = "linux")]
mod killing;
#[cfg(all(feature = "window", target_os = "linux"))]
mod mishaps;
#[cfg(all(feature = "window", target_os = "linux"))]
mod monkey;
mod packs;
#[cfg(all(feature = "window", target_os = "linux"))]
mod photos;
mod places;
#[cfg(all(feature = "window", target_os = "linux"))]
mod reshaping;
#[cfg(all(feature = "window", target_os = "linux"))]
mod settings;
mod timetables;
#[cfg(all(feature = "window", target_os = "linux"))]
mod tutorial;
#[cfg(all(feature = "window", target_os = "linux"))]
mod wayland;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
#[cfg(all(feature = "window", target_os = "linux"))]
mod workshop;

use std::path::PathBuf;

use assert_cmd::Command;
use image::RgbaImage;
use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_ensen");
/// All tests share their baked sprites.
const CACHE: &str = env!("CARGO_TARGET_TMPDIR");

#[cfg(target_os = "linux")]
fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

/// A folder to run the program in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .current_dir(&self.0)
            .args(arguments.split(' '))
            .env("XDG_DATA_HOME", self.path("data"))
            .env("XDG_CACHE_HOME", CACHE)
            .env("TERM", "dumb")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    fn run(&self, arguments: &str) -> assert_cmd::assert::Assert {
        self.command(arguments).assert()
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_slice(
            &self.run(&format!("{arguments} --json")).success().get_output().stdout,
        )
        .unwrap()
    }

    /// What it says on standard error as it exits with `status`.
    fn failure(&self, arguments: &str, status: i32) -> String {
        String::from_utf8(self.run(arguments).code(status).stdout("").get_output().stderr.clone())
            .unwrap()
    }

    fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().to_rgba8()
    }
}

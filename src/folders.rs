//! Where the player's own files are kept, by the platform's custom.

use std::path::PathBuf;

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;

pub fn data(name: &str) -> anyhow::Result<PathBuf> {
    Ok(choose_native_strategy()?.data_dir().join("ensen").join(name))
}

#[cfg(feature = "window")]
pub fn settings() -> anyhow::Result<PathBuf> {
    // On macOS the native folder for preferences is meant for the system's own format.
    let native = choose_native_strategy()?;
    let folder = if cfg!(target_os = "macos") { native.data_dir() } else { native.config_dir() };
    Ok(folder.join("ensen").join("settings.ron"))
}

/// `None` on a machine with no home folder.
pub fn sprites() -> Option<ensen_view::SpriteFolder> {
    let folder = choose_native_strategy().ok()?.cache_dir().join("ensen").join("sprites");
    Some(ensen_view::SpriteFolder::new(folder, ensen_view::SpriteFolder::USUAL_BYTES))
}

//! The few files that autosaves take turns in.

use std::path::{Path, PathBuf};

use super::SAVE_EXTENSION;

const AUTOSAVES: u32 = 5;

fn names() -> impl Iterator<Item = String> {
    (1..=AUTOSAVES).map(|slot| format!("Autosave {slot}.{SAVE_EXTENSION}"))
}

pub fn is_autosave(path: &Path) -> bool {
    names().any(|name| path.ends_with(name))
}

/// The slot in a folder that is empty, or else the oldest, but never the one that was `opened`.
pub fn next_autosave(folder: &Path, opened: Option<&Path>) -> PathBuf {
    let opened = opened.and_then(|path| path.canonicalize().ok());
    let slots = names().map(|name| folder.join(name));
    slots
        .filter(|path| opened.is_none() || path.canonicalize().ok() != opened)
        .min_by_key(|path| path.metadata().and_then(|data| data.modified()).ok())
        .unwrap_or_default()
}

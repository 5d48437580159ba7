//! The scenario file that the editor saves to.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

#[derive(Clone)]
pub struct Document {
    pub path: PathBuf,
    /// When it was changed, as the editor last read or wrote it.
    pub modified: Option<SystemTime>,
    /// What it held then, from which changes on both sides are told.
    pub text: Arc<[u8]>,
}

impl Document {
    pub fn at(path: PathBuf) -> Self {
        let modified = changed_at(&path);
        let text =
            ensen_files::disk::read(&path, ensen_files::disk::MAX_MAP_MIB).unwrap_or_default();
        Self { modified, text: text.into(), path }
    }

    /// When another program has changed it, if one has.
    pub fn changed_elsewhere(&self) -> Option<SystemTime> {
        changed_at(&self.path).filter(|&now| Some(now) != self.modified)
    }

    pub fn is_outdated(&self) -> bool {
        self.changed_elsewhere().is_some()
    }
}

fn changed_at(path: &std::path::Path) -> Option<SystemTime> {
    path.metadata().and_then(|data| data.modified()).ok()
}

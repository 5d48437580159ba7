//! The scenario file that the editor saves to.

use std::path::PathBuf;
use std::time::SystemTime;

#[derive(Clone)]
pub struct Document {
    pub path: PathBuf,
    /// When it was changed, as the editor last read or wrote it.
    pub modified: Option<SystemTime>,
}

impl Document {
    pub fn at(path: PathBuf) -> Self {
        Self { modified: path.metadata().and_then(|data| data.modified()).ok(), path }
    }

    pub fn is_outdated(&self) -> bool {
        Self::at(self.path.clone()).modified.is_some_and(|now| Some(now) != self.modified)
    }
}

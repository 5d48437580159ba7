//! The player's settings.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::ron_text::{Source, VERSION, options};
use crate::{FileError, disk, write_atomically};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    version: u32,
    /// Of real time between autosaves; 0 for none.
    pub autosave_minutes: u16,
    /// In per cent.
    pub interface_scale: u16,
    pub fullscreen: bool,
    pub always_day: bool,
    /// Scenarios that the editor has had open, latest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            autosave_minutes: 5,
            interface_scale: 100,
            fullscreen: false,
            always_day: false,
            recent: Vec::new(),
        }
    }
}

impl Preferences {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Source::new(path.display(), &disk::read(path)?)?.parse_versioned(|file: &Self| file.version)
    }

    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        write_atomically(path, |out| {
            writeln!(
                out,
                "{}",
                options()
                    .to_string_pretty(self, Default::default())
                    .map_err(std::io::Error::other)?
            )
        })
    }
}

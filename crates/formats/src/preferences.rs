//! The player's settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ensen_art::Season;
use ensen_sim::Grade;
use serde::{Deserialize, Serialize};

use ensen_files::ron_text::{Source, VERSION, options};
use ensen_files::{FileError, disk, write_atomically};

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
    /// Without one, seasons follow the calendar.
    pub season: Option<Season>,
    /// Such as `"en"` or `"ja"`. Without one, the system's.
    pub language: Option<String>,
    pub weather: WeatherShown,
    pub volumes: Volumes,
    /// The keys that are not the usual ones, by their controls' names.
    pub keys: BTreeMap<String, String>,
    /// Scenarios that the editor has had open, latest first.
    pub recent: Vec<PathBuf>,
    /// The best that each scenario has been won with, by its title.
    pub grades: BTreeMap<String, Grade>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WeatherShown {
    pub clouds: bool,
    pub rain: bool,
    pub snow: bool,
    pub mist: bool,
}

impl Default for WeatherShown {
    fn default() -> Self {
        Self { clouds: true, rain: true, snow: true, mist: true }
    }
}

/// In per cent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volumes {
    pub all: u8,
    pub railway: u8,
    pub building: u8,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { all: 70, railway: 100, building: 100 }
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            autosave_minutes: 5,
            interface_scale: 100,
            fullscreen: false,
            always_day: false,
            season: None,
            language: None,
            weather: WeatherShown::default(),
            volumes: Volumes::default(),
            keys: BTreeMap::new(),
            grades: BTreeMap::new(),
            recent: Vec::new(),
        }
    }
}

impl Preferences {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Source::new(path.display(), disk::read(path, disk::MAX_MODEL_MIB)?)?
            .parse_versioned("file of settings", |file: &Self| file.version)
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

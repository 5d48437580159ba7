//! Opens a game, wherever it comes from.

use std::path::Path;
use std::sync::Arc;

use ensen_sim::Game;
use ensen_world::Catalogue;
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use crate::{FileError, disk, save, scenario};

static MAPS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../maps");

/// Where the camera is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    /// In tiles.
    pub at: (f64, f64),
    pub rotation: u8,
    /// A tile's width in pixels.
    pub zoom: u32,
}

pub struct Opened {
    pub title: String,
    pub outlook: Outlook,
    pub game: Game,
}

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    MAPS.files().filter_map(|file| file.path().file_stem()?.to_str())
}

/// Opens a scenario or a save. If there is no such file, `path` may name a built-in scenario.
pub fn open(path: &Path, catalogue: &Arc<Catalogue>) -> Result<Opened, FileError> {
    let is_bare_name =
        path.components().count() == 1 && path.extension().is_none() && !path.is_file();
    if is_bare_name {
        let missing = || {
            let names = built_in_names().collect::<Vec<_>>().join(", ");
            FileError::new(
                path.display(),
                format!("there is no such file; the built-in scenarios are: {names}"),
            )
        };
        let file = MAPS.get_file(path.with_extension("ron")).ok_or_else(missing)?;
        return scenario::read(path.display(), file.contents(), catalogue);
    }
    let bytes = disk::read(path)?;
    match bytes.strip_prefix(save::MAGIC) {
        Some(save) => {
            save::read(save, catalogue).map_err(|cause| FileError::new(path.display(), cause))
        }
        None => scenario::read(path.display(), &bytes, catalogue),
    }
}

//! Opens a game, wherever it comes from.

use std::path::Path;
use std::sync::Arc;

use ensen_sim::{Game, StartCamera};
use ensen_world::{Bundle, Catalogue, TilePos};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use crate::pack::{Pack, is_pack};
use crate::scenario::{Finding, Origin};
use crate::{Script, read_blueprint, save, scenario};
use ensen_content::Content;
use ensen_files::ron_text::Source;
use ensen_files::{FileError, Progress, disk};

pub(crate) static MAPS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../maps");

/// Where the camera is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedCamera {
    /// In tiles.
    pub at: (f64, f64),
    pub rotation: u8,
    /// A tile's width in pixels.
    pub zoom: u32,
}

impl SavedCamera {
    /// As a game's rules have it.
    pub fn at_start_of(game: &Game) -> Self {
        let StartCamera { at, rotation, zoom } = game.rules().camera;
        Self { at: at.map_or(game.world().area().centre(), TilePos::centre).into(), rotation, zoom }
    }
}

#[derive(Clone)]
pub struct Opened {
    pub camera: SavedCamera,
    pub game: Game,
    /// The scenario that it began as.
    pub origin: Arc<Origin>,
    /// The tutorial's step, from 0.
    pub lesson: u16,
    pub draft: Option<Box<SavedDraft>>,
}

/// Changes that are being tried out, and are neither made nor paid for yet.
#[derive(Clone)]
pub struct SavedDraft {
    /// As it would be with them.
    pub game: Game,
    pub steps: u32,
}

impl Opened {
    pub fn new(camera: SavedCamera, game: Game, origin: Arc<Origin>) -> Self {
        Self { camera, game, origin, lesson: 0, draft: None }
    }

    /// The one that commands go to.
    pub(crate) fn shown_mut(&mut self) -> &mut Game {
        self.draft.as_mut().map_or(&mut self.game, |draft| &mut draft.game)
    }
}

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    MAPS.files().filter_map(|file| file.path().file_stem()?.to_str())
}

/// That of the content which a pack carries, or a save of one, or else the player's own.
fn catalogue_for(
    path: &Path,
    bundle: &Bundle,
    own: &Arc<Catalogue>,
) -> Result<Arc<Catalogue>, FileError> {
    let within = |error: FileError| FileError {
        file: format!("{}: {}", path.display(), error.file),
        ..error
    };
    match bundle.is_empty() {
        true => Ok(own.clone()),
        false => Ok(Content::with_bundle(bundle).map_err(within)?.catalogue),
    }
}

/// Opens a scenario, a pack or a save. If there is no such file, `path` may name a built-in scenario.
pub fn open(path: &Path, catalogue: &Arc<Catalogue>) -> Result<Opened, FileError> {
    open_as(path, catalogue, |bytes, catalogue| scenario::read(path.display(), bytes, catalogue))
}

/// The same for the editor, where a scenario may be unfinished and has no train out.
pub fn open_draft(
    path: &Path,
    catalogue: &Arc<Catalogue>,
    progress: &Progress,
) -> Result<Opened, FileError> {
    open_as(path, catalogue, |bytes, catalogue| {
        scenario::read_draft(path.display(), bytes, catalogue, progress)
    })
}

fn open_as(
    path: &Path,
    catalogue: &Arc<Catalogue>,
    read_scenario: impl Fn(Vec<u8>, &Arc<Catalogue>) -> Result<Opened, FileError>,
) -> Result<Opened, FileError> {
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
        return read_scenario(
            MAPS.get_file(path.with_extension("ron")).ok_or_else(missing)?.contents().to_vec(),
            catalogue,
        );
    }
    match save::is_save(path) {
        true => save::read_save(path, &catalogue_for(path, &save::read_bundle(path)?, catalogue)?),
        false if is_pack(path) => {
            let Pack { scenario, bundle } = Pack::read(path)?;
            read_scenario(scenario, &catalogue_for(path, &bundle, catalogue)?)
        }
        false => read_scenario(disk::read(path, disk::MAX_MAP_MIB)?, catalogue).map_err(|error| {
            match Other::of(path) {
                Some(kind) => FileError::new(
                    path.display(),
                    format!("this is a {}, not a scenario or a save", kind.name()),
                ),
                None => error,
            }
        }),
    }
}

/// The kinds of RON file that are no scenario.
#[derive(Clone, Copy)]
enum Other {
    Script,
    Model,
    Blueprint,
}

impl Other {
    fn of(path: &Path) -> Option<Self> {
        if disk::has_extension(path, "vox") {
            return Some(Self::Model);
        }
        let source = Source::new(path.display(), disk::read(path, disk::MAX_MAP_MIB).ok()?).ok()?;
        let kinds =
            [("moves", Self::Script), ("parts", Self::Model), ("blueprint", Self::Blueprint)];
        kinds.into_iter().find(|(field, _)| source.has_field(field)).map(|(_, kind)| kind)
    }

    fn name(self) -> &'static str {
        ["script", "model", "blueprint"][self as usize]
    }
}

/// Reads a file as whatever its fields show it to be: a script, a model, a blueprint, or else a game.
/// Gives a scenario's warnings.
pub fn check(path: &Path, catalogue: &Arc<Catalogue>) -> Result<Vec<Finding>, FileError> {
    if is_pack(path) {
        let Pack { scenario, bundle } = Pack::read(path)?;
        return scenario::check(
            path.display(),
            scenario,
            &catalogue_for(path, &bundle, catalogue)?,
        );
    }
    match Other::of(path) {
        Some(Other::Script) => drop(Script::read(path)?),
        Some(Other::Model) => drop(Content::with_model(path)?),
        Some(Other::Blueprint) => drop(read_blueprint(path, catalogue)?),
        None if path.is_file() && !save::is_save(path) => {
            return scenario::check(
                path.display(),
                disk::read(path, disk::MAX_MAP_MIB)?,
                catalogue,
            );
        }
        None => drop(open(path, catalogue)?),
    }
    Ok(Vec::new())
}

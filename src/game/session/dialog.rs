//! Which dialog is up. Any of them stops the game until it is answered.

use std::path::PathBuf;

use bevy::prelude::*;
use ensen_files::FileError;
use ensen_import::PlaceFiles;

use super::{Destination, Errand, Mode, Session};

#[derive(Clone)]
pub enum Dialog {
    Menu,
    Help,
    Settings,
    Scenarios,
    Load,
    SaveAs,
    NewMap(Mode),
    /// The same, from a heightmap.
    Import(PathBuf, Mode),
    /// A real place, from those files.
    Place(PlaceFiles, Mode),
    Browse(Browse),
    Ask(Question),
    Recover(PathBuf),
    Offer(Offer),
    Error(String),
    Loading,
    Briefing,
    Verdict,
    /// The story's event of that name.
    Event(String),
    /// Who made it and on what terms, before a pack is written.
    Share,
}

#[derive(Clone)]
pub enum Browse {
    Open(Mode),
    ImportHeightmap(Mode),
    /// One more to go with those.
    PlaceFile(PlaceFiles, Mode),
    /// And then leave.
    SaveScenario(Option<Destination>),
    ExportHeightmap,
    Pack,
    Tracing,
}

#[derive(Clone)]
pub enum Question {
    Unsaved(Destination),
    Overwrite(PathBuf, Box<Errand>),
    /// What both the editor and its file have changed.
    Conflicts(Vec<String>),
    Delete(PathBuf),
    DeleteBlueprint(PathBuf),
}

/// A save to open in place of a damaged one, or else one that was rescued.
#[derive(Clone)]
pub struct Offer {
    pub path: PathBuf,
    pub instead_of: Option<FileError>,
}

#[derive(Resource)]
pub struct Dialogs {
    pub open: Option<Dialog>,
    /// Whether it has been opened or closed since it was last shown.
    pub is_new: bool,
}

/// A new game with goals begins with its briefing.
impl FromWorld for Dialogs {
    fn from_world(world: &mut World) -> Self {
        let Session { game, mode, .. } = world.resource::<Session>();
        let has_briefing = matches!(mode, Mode::Game | Mode::Trial)
            && game.clock().tick == 0
            && game.rules().has_goals()
            && ensen_formats::lessons_of(game).is_empty();
        Self { open: has_briefing.then_some(Dialog::Briefing), is_new: true }
    }
}

impl Dialogs {
    pub fn open(&mut self, dialog: Dialog) {
        *self = Self { open: Some(dialog), is_new: true };
    }

    pub fn close(&mut self) {
        *self = Self { open: None, is_new: true };
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// For when its cause has been mended.
    pub fn close_error(&mut self) {
        self.open.take_if(|dialog| matches!(dialog, Dialog::Error(_)));
    }

    /// An error may be put aside for newer word of the same file.
    pub fn is_busy(&self) -> bool {
        !matches!(self.open, None | Some(Dialog::Error(_)))
    }
}

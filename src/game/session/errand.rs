//! What can be asked for that touches a file, or takes up another game.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use ensen_formats::Opened;
use ensen_formats::scenario::Side;

use super::Mode;

#[derive(Message, Clone)]
pub enum Errand {
    /// Whatever is open, to where it belongs.
    Save,
    SaveGameAs(PathBuf),
    SaveScenarioAs(PathBuf),
    ExportHeightmap(PathBuf),
    Pack(PathBuf),
    /// Enters photo mode.
    Photo,
    /// Lays that picture over the land.
    Trace(PathBuf),
    /// Between a draft and its trial, or between a sandbox and the editor.
    Switch,
    /// The editor's file, which has changed.
    Reload,
    /// The same, keeping unsaved changes. Without a side to prefer, a conflict is asked about.
    Merge(Option<Side>),
    /// Back to the game as it was when the draft was begun.
    DiscardDraft,
    Recover(PathBuf),
    Leave(Destination),
    LeaveUnsaved(Destination),
    /// To the file, and then on.
    SaveAndLeave(PathBuf, Destination),
}

#[derive(Clone)]
pub enum Destination {
    File(PathBuf, Mode),
    /// It can be taken up once.
    Made(Arc<Mutex<Option<Opened>>>, Mode),
    Title,
    Desktop,
}

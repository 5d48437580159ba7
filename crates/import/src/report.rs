//! All that an import has moved, simplified or dropped, and why.

use std::fmt;

use ensen_files::{FileError, Progress};
use ensen_world::TilePos;
use glam::DVec2;

use crate::earth::Frame;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Of the files themselves, such as a feed that has expired.
    Warning,
    Dropped,
    Moved,
    Simplified,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub change: Change,
    pub words: String,
    /// In tiles.
    pub at: Option<DVec2>,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub notes: Vec<Note>,
    pub(crate) frame: Option<Frame>,
}

impl Report {
    pub(crate) fn note(&mut self, change: Change, at: Option<DVec2>, words: impl Into<String>) {
        self.notes.push(Note { change, words: words.into(), at });
    }

    /// Says nothing if there are none.
    pub(crate) fn count(&mut self, change: Change, count: usize, what: impl fmt::Display) {
        if count > 0 {
            self.note(change, None, format!("{count} {what}"));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Note { change, words, at } in &self.notes {
            // A name from a file may hold a line break.
            write!(f, "{change:?}: {}", words.replace(char::is_control, " "))?;
            if let Some((at, frame)) = at.zip(self.frame) {
                let (tile, DVec2 { x, y }) = (TilePos::containing(at), frame.degrees(at));
                write!(f, ". At {tile}: https://www.openstreetmap.org/?mlat={y:.5}&mlon={x:.5}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// Says how far the work has come, and fails if it has been cancelled.
pub(crate) fn reach(progress: &Progress, share: f32) -> Result<(), FileError> {
    progress.report(share).ok_or_else(|| FileError::new("the import", "it was cancelled"))
}

//! A copy of the editor's unsaved work, which outlives a crash.
//!
//! Beside each copy is a note of the scenario's own path. The program that writes the copy keeps the
//! note locked, so a note that can be locked was left by one that is gone.

use std::fs::File;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use ensen_formats::write_save;

use super::saves::EXTENSION;
use super::{Writer, files_in, fresh_path, write};
use crate::game::platform::Upkeep;
use crate::game::session::{Document, Mode, OwnLibrary, Session, enter};
use crate::game::widgets::Notices;

const FOLDER: &str = "recovery";
const NOTE: &str = "txt";
const SECONDS_BETWEEN: f64 = 3.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Keeper>().add_systems(Update, keep_copy.in_set(Upkeep::Copies));
}

#[derive(Resource, Default)]
pub struct Keeper {
    copy: Option<(PathBuf, File)>,
    changes: u64,
    time: f64,
}

fn keep_copy(app: &mut World) {
    keep_copy_after(app, SECONDS_BETWEEN);
}

/// Unless the last copy is of the same work, or fewer seconds old.
pub fn keep_copy_after(app: &mut World, seconds: f64) {
    let (session, keeper, now) = (
        app.resource::<Session>(),
        app.resource::<Keeper>(),
        app.resource::<Time<Real>>().elapsed_secs_f64(),
    );
    if session.mode != Mode::Editor || app.resource::<Writer>().is_busy() {
        return;
    } else if !session.has_unsaved_work() {
        return let_go(app);
    } else if keeper.changes == session.changes || now < keeper.time + seconds {
        return;
    }
    let (snapshot, changes) = (session.snapshot(), session.changes);
    let note = session
        .document
        .as_ref()
        .map(|document| document.path.to_string_lossy().into_owned())
        .unwrap_or_default();
    let mut keeper = app.resource_mut::<Keeper>();
    (keeper.changes, keeper.time) = (changes, now);
    match keeper.claim(&note) {
        Ok(path) => write(app, move || {
            Ok(write_save(&path, &snapshot, default()).map(|()| |_: &mut World| {})?)
        }),
        Err(error) => app.resource_mut::<Notices>().warn(format!("{error:#}")),
    }
}

impl Keeper {
    pub fn path(&self) -> Option<PathBuf> {
        self.copy.as_ref().map(|(path, _)| path.clone())
    }

    fn claim(&mut self, note: &str) -> anyhow::Result<PathBuf> {
        if let Some((path, _)) = &self.copy {
            return Ok(path.clone());
        }
        let path = fresh_path(FOLDER, &std::process::id().to_string(), EXTENSION)?;
        std::fs::write(path.with_extension(NOTE), note)?;
        let lock = File::open(path.with_extension(NOTE))?;
        lock.lock()?;
        Ok(self.copy.insert((path, lock)).0.clone())
    }
}

/// For work that is saved, or given up.
pub fn let_go(app: &mut World) {
    if let Some((path, lock)) = std::mem::take(&mut *app.resource_mut::<Keeper>()).copy {
        drop(lock);
        discard(&path);
    }
}

pub fn discard(copy: &Path) {
    for path in [copy, &copy.with_extension(NOTE)] {
        // One that stays is only offered again.
        std::fs::remove_file(path).ok();
    }
}

/// The newest copy that a crash has left.
pub fn find() -> Option<PathBuf> {
    let is_left = |copy: &PathBuf| {
        File::open(copy.with_extension(NOTE)).is_ok_and(|note| note.try_lock().is_ok())
    };
    files_in(FOLDER, EXTENSION).into_iter().map(|(_, path)| path).find(is_left)
}

/// Takes up a copy as unsaved work, and goes on keeping it in the same file.
pub fn take_up(app: &mut World, copy: PathBuf) -> anyhow::Result<()> {
    let opened = ensen_formats::open(&copy, &app.resource::<OwnLibrary>().catalogue)?;
    let path = std::fs::read_to_string(copy.with_extension(NOTE))?;
    let lock = File::open(copy.with_extension(NOTE))?;
    lock.try_lock()?;
    let document = (!path.is_empty()).then(|| Document::at(path.into()));
    enter(app, Session { document, changes: 1, ..Session::new(opened, Mode::Editor) });
    *app.resource_mut::<Keeper>() = Keeper { copy: Some((copy, lock)), changes: 1, time: 0.0 };
    Ok(())
}

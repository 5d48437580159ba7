//! If the program panics, it leaves a rescue save and a report, and offers the save at the next start.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use bevy::prelude::*;
use ensen_files::{Logbook, SAVE_EXTENSION};
use ensen_sim::{Command, Game};

use super::saves::{FOLDER, Offer};
use super::{folder, fresh_path};
use crate::game::camera::View;
use crate::game::play::{Play, Role};

/// A new copy of the game is taken this often, so that a replay stays short.
const SECONDS_BETWEEN: f64 = 10.0;
/// Holds the path of a rescue that has not been offered yet.
const MARKER: &str = "rescued.txt";

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        keep_up.after(crate::game::errands::run).before(crate::game::pace::run_clock),
    )
    .add_systems(Last, |recorder: Res<Recorder>, play: Res<Play>| recorder.reach(&play.game));
}

#[derive(Resource, Clone, Default)]
pub struct Recorder {
    logbook: Arc<Mutex<Option<Logbook>>>,
    has_window: Arc<AtomicBool>,
}

impl Recorder {
    /// From now on, a panic on any thread ends the program with a rescue.
    pub fn install() -> Self {
        let (recorder, is_ending) = (Self::default(), AtomicBool::new(false));
        let own = recorder.clone();
        std::panic::set_hook(Box::new(move |panic| {
            if !is_ending.swap(true, Ordering::SeqCst) {
                eprintln!("{}", own.last_words(panic));
                std::process::exit(70);
            }
            // Other threads wait for the end, so that none ends the program before the rescue is written.
            while std::thread::current().name() != Some("rescue") {
                std::thread::park();
            }
        }));
        recorder
    }

    fn last_words(&self, panic: &std::panic::PanicHookInfo) -> String {
        if !self.has_window.load(Ordering::SeqCst) {
            return format!(
                "the window could not be opened: {}",
                panic.payload_as_str().unwrap_or_default()
            );
        }
        let (cause, logbook) = (
            format!("{panic}\n{}", std::backtrace::Backtrace::force_capture()),
            self.logbook.clone(),
        );
        // On a thread of its own, where a second panic spoils only the replay.
        let rescue = std::thread::Builder::new().name("rescue".into()).spawn(move || {
            let logbook = lock(&logbook).clone().context("no game was open")?;
            let path = fresh_path(FOLDER, "Rescue", SAVE_EXTENSION)?;
            std::fs::write(folder("")?.join(MARKER), path.to_string_lossy().as_bytes())?;
            let report = logbook.write(&path, &cause)?;
            anyhow::Ok(format!(
                "Your game is in {}, and a report in {}",
                path.display(),
                report.display()
            ))
        });
        let outcome = match rescue.map(std::thread::JoinHandle::join) {
            Ok(Ok(Ok(done))) => done,
            Ok(Ok(Err(error))) => format!("Nothing was rescued: {error:#}"),
            _ => "Your game as it was a few seconds ago is among your saves".to_owned(),
        };
        format!(
            "Ensen has stopped on a fault of its own: {}\n{outcome}",
            panic.payload_as_str().unwrap_or_default()
        )
    }

    /// Call it before the command is carried out.
    pub fn note(&self, game: &Game, command: &Command) {
        self.reach(game);
        lock(&self.logbook)
            .iter_mut()
            .for_each(|logbook| logbook.note(game.clock().tick, command.clone()));
    }

    fn reach(&self, game: &Game) {
        lock(&self.logbook).iter_mut().for_each(|logbook| logbook.reach(game.clock().tick));
    }

    /// For a game that has changed other than by commands and ticks.
    pub fn start_over(&self) {
        *lock(&self.logbook) = None;
    }
}

fn lock(logbook: &Mutex<Option<Logbook>>) -> MutexGuard<'_, Option<Logbook>> {
    logbook.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep_up(
    (play, view, time): (Res<Play>, Res<View>, Res<Time<Real>>),
    recorder: Res<Recorder>,
    mut taken_at: Local<f64>,
) {
    recorder.has_window.store(true, Ordering::SeqCst);
    let is_due =
        lock(&recorder.logbook).is_none() || time.elapsed_secs_f64() > *taken_at + SECONDS_BETWEEN;
    if is_due && play.role != Role::Backdrop {
        *taken_at = time.elapsed_secs_f64();
        let logbook = Logbook::new(play.snapshot(view.camera));
        *lock(&recorder.logbook) = Some(logbook);
    }
}

/// It is offered once, and then stays among the saves.
pub fn find() -> Option<Offer> {
    let marker = folder("").ok()?.join(MARKER);
    let path = PathBuf::from(std::fs::read_to_string(&marker).ok()?);
    std::fs::remove_file(marker).ok()?;
    path.is_file().then_some(Offer { path, instead_of: None })
}

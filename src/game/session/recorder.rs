//! Keeps a logbook of the session where any thread can reach it, for a rescue.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;
use ensen_formats::Logbook;
use ensen_sim::{Command, Game};

use super::{Mode, Session};
use crate::game::platform::{Stance, Upkeep};

/// A new copy of the game is taken this often, so that a replay stays short.
const SECONDS_BETWEEN: f64 = 10.0;

pub fn plugin(app: &mut App) {
    let start_over = |recorder: Res<Recorder>, session: Res<Session>| recorder.start_over(&session);
    app.add_systems(OnEnter(Stance::Playing), start_over)
        .add_systems(OnEnter(Stance::Editing), start_over)
        .add_systems(Update, keep_up.in_set(Upkeep::Copies))
        .add_systems(Last, |recorder: Res<Recorder>, session: Res<Session>| {
            recorder.reach(&session.game)
        });
}

#[derive(Resource, Clone, Default)]
pub struct Recorder(Arc<Mutex<Option<Logbook>>>);

impl Recorder {
    fn lock(&self) -> MutexGuard<'_, Option<Logbook>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn logbook(&self) -> Option<Logbook> {
        self.lock().clone()
    }

    /// Call it before the command is carried out.
    pub(super) fn note(&self, game: &Game, command: &Command) {
        self.reach(game);
        if let Some(logbook) = &mut *self.lock() {
            logbook.note(game.clock().tick, command.clone());
        }
    }

    fn reach(&self, game: &Game) {
        if let Some(logbook) = &mut *self.lock() {
            logbook.reach(game.clock().tick);
        }
    }

    /// For a game that has changed other than by commands and ticks.
    pub(super) fn start_over(&self, session: &Session) {
        let logbook = (session.mode != Mode::Backdrop)
            .then(|| Logbook::new(session.snapshot(), session.actor));
        *self.lock() = logbook;
    }
}

fn keep_up(
    session: Res<Session>,
    time: Res<Time<Real>>,
    recorder: Res<Recorder>,
    mut taken_at: Local<f64>,
) {
    if time.elapsed_secs_f64() > *taken_at + SECONDS_BETWEEN {
        *taken_at = time.elapsed_secs_f64();
        recorder.start_over(&session);
    }
}

//! Runs the game's clock against the wall's.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use ensen_sim::{Story, TICKS_PER_SECOND};

use super::{Dialogs, Mode, Session};
use crate::game::platform::{Lifetimes as _, Upkeep};

/// Times as fast as life. The last is as fast as the machine goes.
pub const SPEEDS: [f64; 5] = [1.0, 4.0, 16.0, 64.0, f64::INFINITY];
/// Against a deadline, the top speed still leaves time to act: 14 seconds a day at the usual clock rate.
const TOP_AGAINST_DEADLINE: f64 = 1024.0;
/// The speed that a warning brings the game down to.
const AFTER_WARNING: usize = 2;
/// Ticks stop this far into a frame, so the window stays quick at any speed, and while it saves.
const BUDGET: Duration = Duration::from_millis(12);

pub fn plugin(app: &mut App) {
    let note_start = |mut commands: Commands| commands.insert_resource(FrameStart(Instant::now()));
    app.per_session::<Pace>()
        .add_systems(First, note_start)
        .add_systems(Update, run_clock.in_set(Upkeep::Clock));
}

#[derive(Resource)]
pub struct FrameStart(Instant);

#[derive(Resource)]
pub struct Pace {
    pub is_paused: bool,
    /// By the editor, a draft or a dialog, whatever the player has chosen.
    is_held: bool,
    /// Into [`SPEEDS`].
    pub speed: usize,
    /// How far the picture is from the tick before to the latest one.
    pub share: f64,
}

/// A game that is under way is taken up paused.
impl FromWorld for Pace {
    fn from_world(world: &mut World) -> Self {
        let Session { game, mode, .. } = world.resource::<Session>();
        Self {
            is_paused: *mode == Mode::Game && game.clock().tick > 0,
            is_held: false,
            speed: 0,
            share: 1.0,
        }
    }
}

impl Pace {
    pub fn is_still(&self) -> bool {
        self.is_paused || self.is_held
    }
}

pub fn run_clock(
    (time, start): (Res<Time>, Res<FrameStart>),
    dialogs: Res<Dialogs>,
    mut pace: ResMut<Pace>,
    mut session: ResMut<Session>,
) {
    pace.is_held = session.is_editing()
        || session.draft.is_some()
        || (dialogs.is_open() && session.mode != Mode::Backdrop);
    if pace.is_still() {
        return;
    }

    let is_pressed = session.game.deadline().is_some() && session.game.outcome().is_none();
    let speed =
        SPEEDS[pace.speed].min(if is_pressed { TOP_AGAINST_DEADLINE } else { f64::INFINITY });
    let told = session.game.news().next_back().map_or(0, |news| news.number);
    pace.share += time.delta_secs_f64().max(1e-9) * speed * TICKS_PER_SECOND as f64;
    while pace.share > 1.0 {
        let plot = |game: &ensen_sim::Game| (game.outcome(), game.events_so_far());
        let before = plot(&session.game);
        let Session { game, journal, .. } = &mut *session;
        journal.tick(game);
        let goes_on = start.0.elapsed() < BUDGET && plot(&session.game) == before;
        pace.share = if goes_on { pace.share - 1.0 } else { 1.0 };
    }
    let mut fresh = session.game.news().rev().take_while(|news| news.number > told);
    if fresh.any(|news| matches!(news.story, Story::DaysLeft(_) | Story::InDebt(_))) {
        pace.speed = pace.speed.min(AFTER_WARNING);
    }
}

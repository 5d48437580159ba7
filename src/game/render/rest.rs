//! While the clock stands still, frames come only as they are needed, and in the end hardly at all.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy::winit::{UpdateMode, WinitSettings};

use super::picture::Pipeline;
use crate::game::platform::watcher::Alarm;
use crate::game::session::pace::Pace;

/// Between frames that nothing asks for.
const DOZING: Duration = Duration::from_millis(500);
const SLEEPING: Duration = Duration::from_secs(60);
/// With nothing happening for this long, every notice has gone and it sleeps.
const QUIET_SECONDS: f64 = 15.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Last, rest);
}

#[derive(Default)]
struct Rest {
    quiet_since: f64,
    pictures: u64,
    wait: Option<Duration>,
}

fn rest(
    (pace, pipeline, time): (Res<Pace>, Res<Pipeline>, Res<Time<Real>>),
    alarm: Res<Alarm>,
    mut events: MessageReader<WindowEvent>,
    mut settings: ResMut<WinitSettings>,
    mut rest: Local<Rest>,
) {
    let has_drawn =
        std::mem::replace(&mut rest.pictures, pipeline.frames_drawn) != pipeline.frames_drawn;
    let is_woken = alarm.has_rung();
    let has_input = events.read().any(|event| !matches!(event, WindowEvent::RequestRedraw(_)));
    if has_input || has_drawn || is_woken || !pace.is_still() {
        rest.quiet_since = time.elapsed_secs_f64();
    }
    let quiet = time.elapsed_secs_f64() - rest.quiet_since;

    let wait = pace.is_still().then_some(if quiet > QUIET_SECONDS { SLEEPING } else { DOZING });
    if std::mem::replace(&mut rest.wait, wait) != wait {
        let mode = wait.map(UpdateMode::reactive_low_power);
        *settings = mode.map_or_else(WinitSettings::game, |mode| WinitSettings {
            focused_mode: mode,
            unfocused_mode: mode,
        });
    }
}

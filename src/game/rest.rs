//! While the clock stands still, frames come only as they are needed, and in the end hardly at all.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};

use super::job::Job;
use super::pace::Pace;
use super::picture::Pipeline;
use super::play::{Document, Play};
use super::storage::content::{Watch, list};

/// Between frames that nothing asks for.
const DOZING: Duration = Duration::from_millis(500);
const SLEEPING: Duration = Duration::from_secs(60);
/// With nothing happening for this long, every notice has gone and it sleeps.
const QUIET_SECONDS: f64 = 15.0;
/// The sentry is at its post well before that, so that no change to a file falls between.
const SENTRY_SECONDS: f64 = QUIET_SECONDS - 3.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Last, rest);
}

#[derive(Default)]
struct Rest {
    quiet_since: f64,
    pictures: u64,
    wait: Option<Duration>,
    sentry: Option<Job<()>>,
}

fn rest(
    (pace, play, pipeline, time): (Res<Pace>, Res<Play>, Res<Pipeline>, Res<Time<Real>>),
    (content, waker): (Res<Watch>, Res<EventLoopProxyWrapper>),
    mut events: MessageReader<WindowEvent>,
    mut settings: ResMut<WinitSettings>,
    mut rest: Local<Rest>,
) {
    let has_drawn =
        std::mem::replace(&mut rest.pictures, pipeline.frames_drawn) != pipeline.frames_drawn;
    let is_woken = rest.sentry.as_ref().is_some_and(|sentry| sentry.share() > 0.0);
    let has_input = events.read().any(|event| !matches!(event, WindowEvent::RequestRedraw(_)));
    if has_input || has_drawn || is_woken || !pace.is_still() {
        (rest.quiet_since, rest.sentry) = (time.elapsed_secs_f64(), None);
    }
    let quiet = time.elapsed_secs_f64() - rest.quiet_since;
    if quiet > SENTRY_SECONDS && rest.sentry.is_none() {
        let document = play.document.as_ref().map(|document| document.path.clone());
        rest.sentry = Some(post_sentry(content.folder.clone(), document, &waker));
    }
    let wait = pace.is_still().then_some(if quiet > QUIET_SECONDS { SLEEPING } else { DOZING });
    if std::mem::replace(&mut rest.wait, wait) != wait {
        let mode = wait.map(UpdateMode::reactive_low_power);
        *settings = mode.map_or_else(WinitSettings::game, |mode| WinitSettings {
            focused_mode: mode,
            unfocused_mode: mode,
        });
    }
}

/// Wakes the window when a file that it watches changes.
fn post_sentry(
    folder: PathBuf,
    document: Option<PathBuf>,
    waker: &EventLoopProxyWrapper,
) -> Job<()> {
    let waker = (**waker).clone();
    Job::start(move |progress| {
        let look = || (list(&folder), document.clone().map(|path| Document::at(path).modified));
        let first = look();
        while progress.report(0.0) && look() == first {
            std::thread::sleep(DOZING);
        }
        progress.report(1.0);
        // The window may have closed.
        waker.send_event(WinitUserEvent::WakeUp).ok();
    })
}

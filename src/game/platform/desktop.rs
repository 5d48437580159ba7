//! The desktop around the window: whether it can open one at all, how large, and where errors show.

use std::io::IsTerminal;

use bevy::prelude::*;
use bevy::window::{Monitor, PrimaryWindow};

/// In points.
pub const USUAL_SIZE: IVec2 = IVec2::new(1600, 900);
/// Of the screen, which leaves room for a title and a task bar.
const LARGEST_SHARE: f32 = 0.86;

/// Shrinks the first window to the smallest screen that it may have opened on.
pub fn fit_monitor(
    monitors: Query<&Monitor>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut is_done: Local<bool>,
) {
    let points = monitors.iter().map(|it| it.physical_size().as_vec2() / it.scale_factor as f32);
    if let Some(screen) = points.filter(|size| size.min_element() > 0.0).reduce(Vec2::min)
        && !std::mem::replace(&mut *is_done, true)
    {
        let size = USUAL_SIZE.as_vec2().min((screen * LARGEST_SHARE).floor());
        window.resolution.set(size.x, size.y);
    }
}

/// Windows gives every start from its desktop a console, which the commands need and the game does not.
pub fn leave_console() {
    #[cfg(windows)]
    winsafe::FreeConsole().ok();
}

/// After a start from a launcher, nobody sees standard error.
pub fn alert(text: &str) {
    if std::env::var_os("TERM").is_none() && !std::io::stderr().is_terminal() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Ensen").set_description(text).show();
    }
}

//! What the window stands on: the desktop, other threads, watched files, and Bevy's schedules.

pub mod desktop;
mod icon;
mod schedule;
pub mod tasks;
pub mod watcher;

use bevy::prelude::*;

pub use self::schedule::{Interface, Lifetimes, Phase, Stance, Upkeep};

pub fn plugin(app: &mut App) {
    app.add_plugins((icon::plugin, schedule::plugin)).init_resource::<watcher::Alarm>();
}

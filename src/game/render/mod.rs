//! The main view: its camera, its picture, and what is written and marked on it.

pub mod adapter;
pub mod camera;
pub mod ghost;
pub mod labels;
mod network;
pub mod picture;
mod rest;
pub mod sheet;
pub mod timings;
pub mod tracing;
mod weather;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        camera::plugin,
        labels::plugin,
        picture::plugin,
        rest::plugin,
        tracing::plugin,
        weather::plugin,
    ))
    .add_systems(Startup, |mut commands: Commands| {
        _ = commands.spawn((Camera2d, Msaa::Off, Tonemapping::None))
    });
}

//! The keys and the mouse, as far as they are meant for the game and not for a field or a panel.

pub mod controls;
mod keys;
pub mod pointer;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use crate::game::platform::Interface;

pub fn plugin(app: &mut App) {
    app.init_resource::<Gui>()
        .add_plugins((keys::plugin, pointer::plugin))
        .add_systems(EguiPrimaryContextPass, share_context.before(Interface::ReadInput));
}

/// This frame's egui context, so that systems can share it.
#[derive(Resource, Default, Deref)]
pub struct Gui {
    #[deref]
    pub context: egui::Context,
    /// This frame's keys, each with the modifiers that were down at that very moment. Those that
    /// egui gives are as at the end of the frame, which loses a quick Ctrl+Z.
    pub strokes: Vec<controls::Chord>,
    /// And those that came again because they are held.
    repeats: Vec<controls::Chord>,
    /// The keys that are down, by their places.
    held: Vec<(KeyCode, keys::Held)>,
    pub keys: controls::Bindings,
    /// While a dialog is up, only Escape and the screenshot key reach the game.
    pub is_shut_out: bool,
}

pub fn share_context(mut contexts: EguiContexts, mut gui: ResMut<Gui>) -> Result {
    gui.context = contexts.ctx_mut()?.clone();
    Ok(())
}

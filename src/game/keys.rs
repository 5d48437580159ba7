//! The keys, as far as they are meant for the game and not for a text field.

use bevy::input::keyboard::{Key as Logical, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{FocusDirection, Key, Modifiers};
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};

use super::{Gui, Interface};

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, read.in_set(Interface::ReadInput));
}

fn read(
    mut keys: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    mut gui: ResMut<Gui>,
    mut held: Local<Modifiers>,
) {
    gui.strokes.clear();
    for input in keys.read() {
        let is_down = input.state.is_pressed();
        let key = bevy_to_egui_key(&input.logical_key)
            .or_else(|| bevy_to_egui_physical_key(&input.key_code));
        match input.logical_key {
            Logical::Shift => held.shift = is_down,
            Logical::Alt => held.alt = is_down,
            Logical::Control | Logical::Super => held.command = is_down,
            _ => gui.strokes.extend(key.filter(|_| is_down).map(|key| (*held, key))),
        }
    }
    // Over the map, Tab is the plan view's key, and does not go from button to button.
    if !gui.is_shut_out && !gui.text_edit_focused() {
        gui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    if focus_lost.read().count() > 0 {
        *held = Modifiers::NONE;
    }
}

impl Gui {
    /// How often a key was struck in this frame, unless the player is typing.
    pub fn strikes(&self, modifiers: Modifiers, key: Key) -> usize {
        let is_for_game = !self.text_edit_focused() && (!self.is_shut_out || key == Key::Escape);
        if !is_for_game && key != Key::F12 {
            return 0;
        }
        // On most keyboards, plus needs shift.
        let is_meant = |held: &Modifiers| *held == modifiers || key == Key::Plus;
        self.strokes.iter().filter(|(held, struck)| *struck == key && is_meant(held)).count()
    }

    pub fn struck(&self, key: Key) -> bool {
        self.strikes(Modifiers::NONE, key) > 0
    }

    /// 1 while one of `more` is held, -1 while one of `less` is, and else 0.
    pub fn axis(&self, less: &[Key], more: &[Key]) -> f32 {
        let is_chord = self.strokes.iter().any(|(held, _)| held.command);
        let is_held = |keys: &[Key]| {
            self.input(|input| {
                !input.modifiers.command
                    && !is_chord
                    && keys.iter().any(|&key| input.key_down(key) || input.key_pressed(key))
            })
        };
        if self.text_edit_focused() || self.is_shut_out {
            0.0
        } else {
            f32::from(is_held(more)) - f32::from(is_held(less))
        }
    }

    /// Right and down, by W A S D or the arrows.
    pub fn steering(&self) -> Vec2 {
        Vec2::new(
            self.axis(&[Key::A, Key::ArrowLeft], &[Key::D, Key::ArrowRight]),
            self.axis(&[Key::W, Key::ArrowUp], &[Key::S, Key::ArrowDown]),
        )
    }

    /// Seconds since the last frame, but no more than a slow frame's after a rest.
    pub fn frame_seconds(&self) -> f32 {
        self.input(|input| input.unstable_dt.min(0.1))
    }
}

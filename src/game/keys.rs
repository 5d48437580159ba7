//! The keys, as far as they are meant for the game and not for a text field.

use bevy::input::keyboard::{Key as Logical, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{FocusDirection, Key, Modifiers};
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};

use super::controls::{Chord, Control};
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
            _ => gui.strokes.extend(key.filter(|_| is_down).map(|key| Chord::new(*held, key))),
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
    /// How often a control's key was struck in this frame, unless the player is typing.
    pub fn strikes(&self, control: Control) -> usize {
        let types = self.keys.of(control).key.symbol_or_name().chars().count() == 1
            && self.text_edit_focused();
        let is_heard = self.is_for_game() || (control == Control::Screenshot && !types);
        self.strokes.iter().filter(|&&chord| is_heard && chord == self.keys.of(control)).count()
    }

    pub fn struck(&self, control: Control) -> bool {
        self.strikes(control) > 0
    }

    /// Escape is the one key that cannot be changed.
    pub fn is_escaped(&self) -> bool {
        !self.text_edit_focused() && self.strokes.iter().any(|chord| chord.key == Key::Escape)
    }

    pub fn key_name(&self, control: Control) -> String {
        self.keys.of(control).to_string()
    }

    fn is_for_game(&self) -> bool {
        !self.text_edit_focused() && !self.is_shut_out
    }

    /// 1 while the second is held, -1 while the first is, and else 0.
    pub fn axis(&self, controls: [Control; 2]) -> f32 {
        self.key_axis(controls.map(|control| self.keys.of(control).key))
    }

    fn key_axis(&self, keys: [Key; 2]) -> f32 {
        let is_free = self.is_for_game() && !self.strokes.iter().any(Chord::is_command);
        let [less, more] = keys.map(|key| {
            self.input(|input| {
                is_free
                    && !input.modifiers.command
                    && (input.key_down(key) || input.key_pressed(key))
            })
        });
        f32::from(more) - f32::from(less)
    }

    /// Right and down, by their controls or the arrows.
    pub fn steering(&self) -> Vec2 {
        let right = self.axis([Control::Left, Control::Right])
            + self.key_axis([Key::ArrowLeft, Key::ArrowRight]);
        let down =
            self.axis([Control::Up, Control::Down]) + self.key_axis([Key::ArrowUp, Key::ArrowDown]);
        Vec2::new(right, down).clamp(Vec2::NEG_ONE, Vec2::ONE)
    }

    /// Seconds since the last frame, but no more than a slow frame's after a rest.
    pub fn frame_seconds(&self) -> f32 {
        self.input(|input| input.unstable_dt.min(0.1))
    }
}

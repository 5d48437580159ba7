//! The keys, as far as they are meant for the game and not for a text field.

use bevy::input::keyboard::{Key as Logical, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{FocusDirection, Key, Modifiers};
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};

use super::Gui;
use super::controls::{Chord, Control};
use crate::game::platform::Interface;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, read.in_set(Interface::ReadInput));
}

#[derive(Clone, Copy, PartialEq)]
pub enum Held {
    Shift,
    Alt,
    Command,
    Key(Key),
}

/// These make a shape under the left hand, so they go by their place on any layout.
const BY_PLACE: [Key; 11] = [
    Key::W,
    Key::A,
    Key::S,
    Key::D,
    Key::Q,
    Key::E,
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
];

/// A letter that loses its place to one of those takes that one's, so none is lost on AZERTY.
fn key_of(input: &KeyboardInput, is_command: bool) -> Option<Key> {
    let (letter, place) =
        (bevy_to_egui_key(&input.logical_key), bevy_to_egui_physical_key(&input.key_code));
    let is_placed = |key: Option<Key>| key.is_some_and(|key| BY_PLACE.contains(&key));
    let is_typed = matches!(input.logical_key, Logical::Character(_))
        && place.is_some_and(|key| key.symbol_or_name().len() == 1);
    if is_typed && !is_command && (is_placed(place) || is_placed(letter)) {
        place
    } else {
        letter.or(place)
    }
}

fn read(
    mut keys: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    mut gui: ResMut<Gui>,
) {
    (gui.strokes, gui.repeats) = default();
    keys.read().for_each(|input| gui.take_key(input));
    // The field then gives up its text, in time for the save.
    if !gui.is_shut_out
        && gui
            .strokes
            .iter()
            .any(|&chord| chord.is_command() && chord == gui.keys.of(Control::Save))
    {
        gui.memory_mut(|memory| memory.stop_text_input());
    }
    // Over the map, Tab is the plan view's key, and does not go from button to button.
    if !gui.is_shut_out && !gui.text_edit_focused() {
        gui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    if focus_lost.read().count() > 0 {
        gui.held.clear();
    }
}

impl Gui {
    /// A key may come up under another name than it went down with, so only its place is trusted.
    fn take_key(&mut self, input: &KeyboardInput) {
        self.held.retain(|(place, _)| *place != input.key_code);
        if !input.state.is_pressed() {
            return;
        }
        let [shift, alt, command] =
            [Held::Shift, Held::Alt, Held::Command].map(|key| self.is_held(key));
        let held = match input.logical_key {
            Logical::Shift => Held::Shift,
            Logical::Alt | Logical::Meta => Held::Alt,
            Logical::Control | Logical::Super => Held::Command,
            _ => {
                let Some(key) = key_of(input, command) else { return };
                let chord = Chord::new(Modifiers { shift, alt, command, ..Modifiers::NONE }, key);
                if input.repeat { &mut self.repeats } else { &mut self.strokes }.push(chord);
                Held::Key(key)
            }
        };
        self.held.push((input.key_code, held));
    }

    fn is_held(&self, key: Held) -> bool {
        self.held.iter().any(|(_, held)| *held == key)
    }

    /// How often a control's key was struck in this frame, unless the player is typing.
    pub fn strikes(&self, control: Control) -> usize {
        let types = self.keys.of(control).key.symbol_or_name().chars().count() == 1
            && self.text_edit_focused();
        let is_heard = self.is_for_game() || (control == Control::Screenshot && !types);
        let repeats = self.repeats.iter().filter(|_| control.repeats());
        self.strokes
            .iter()
            .chain(repeats)
            .filter(|&&chord| is_heard && chord == self.keys.of(control))
            .count()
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
            let is_struck = self.strokes.iter().any(|chord| chord.key == key);
            is_free && !self.is_held(Held::Command) && (self.is_held(Held::Key(key)) || is_struck)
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

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState::{self, Pressed, Released};

    use super::*;

    fn after(events: &[(KeyCode, Logical, ButtonState)]) -> Gui {
        let mut gui = Gui::default();
        for (key_code, logical_key, state) in events.iter().cloned() {
            let repeat = gui.held.iter().any(|(place, _)| *place == key_code);
            gui.take_key(&KeyboardInput {
                key_code,
                logical_key,
                state,
                text: None,
                repeat,
                window: Entity::PLACEHOLDER,
            });
        }
        gui
    }

    fn typed(place: KeyCode, letter: &str) -> (KeyCode, Logical, ButtonState) {
        (place, Logical::Character(letter.into()), Pressed)
    }

    #[test]
    fn a_held_key_pauses_once_but_keeps_zooming() {
        let space = (KeyCode::Space, Logical::Space, Pressed);
        assert_eq!(after(&[space.clone(), space.clone(), space]).strikes(Control::Pause), 1);
        assert_eq!(
            after(&[(); 3].map(|()| typed(KeyCode::Minus, "-"))).strikes(Control::ZoomOut),
            3
        );
    }

    #[test]
    fn alt_that_comes_up_under_another_name_is_up() {
        let gui = after(&[
            (KeyCode::AltLeft, Logical::Alt, Pressed),
            (KeyCode::ShiftLeft, Logical::Shift, Pressed),
            (KeyCode::AltLeft, Logical::Meta, Released),
            (KeyCode::ShiftLeft, Logical::Shift, Released),
            typed(KeyCode::KeyT, "t"),
        ]);
        assert!(gui.struck(Control::Track));
    }

    #[test]
    fn on_azerty_the_left_hand_steers_and_every_key_is_within_reach() {
        assert_eq!(
            after(&[typed(KeyCode::KeyW, "z"), typed(KeyCode::KeyA, "q")]).steering(),
            Vec2::NEG_ONE
        );
        assert!(after(&[typed(KeyCode::Digit4, "'")]).struck(Control::Speed4));
        assert!(after(&[typed(KeyCode::KeyZ, "w")]).struck(Control::PickUp));
        assert!(after(&[typed(KeyCode::Semicolon, "m")]).struck(Control::Minimap));
        assert!(
            after(&[(KeyCode::ControlLeft, Logical::Control, Pressed), typed(KeyCode::KeyW, "z")])
                .struck(Control::Undo)
        );
    }
}

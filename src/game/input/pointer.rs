//! The mouse, as far as it is meant for the map and not for a panel.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Event, MouseWheelUnit, PointerButton, Pos2};

use super::Gui;
use crate::game::platform::Interface;

/// A press that moves less than this many points is a click.
const CLICK_SLOP: f32 = 5.0;
/// Of scrolling on a trackpad.
const POINTS_PER_NOTCH: f32 = 80.0;
/// Input takes a few frames to work its way through panels, picture and screen.
const FRAMES_AFTER_INPUT: u8 = 4;

pub fn plugin(app: &mut App) {
    app.init_resource::<Pointer>()
        .add_systems(EguiPrimaryContextPass, read.in_set(Interface::ReadInput));
}

/// From where the left button went down to where it is now, or was let go.
#[derive(Clone, Copy, PartialEq)]
pub struct Stroke {
    pub from: Pos2,
    pub to: Pos2,
    pub is_drag: bool,
    pub is_finished: bool,
}

#[derive(Resource, Default)]
pub struct Pointer {
    /// Where it is, if that is over the map.
    pub hover: Option<Pos2>,
    pub stroke: Option<Stroke>,
    /// How far it moved in this frame with the left button down, and with another.
    pub left_drag: egui::Vec2,
    pub other_drag: egui::Vec2,
    /// Whole notches of the wheel, away from the player.
    pub notches: i32,
    wheel: f32,
    is_other_down: bool,
    position: Pos2,
    frames_to_go: u8,
}

impl Pointer {
    pub fn click(&self) -> Option<Pos2> {
        self.stroke.filter(|stroke| stroke.is_finished && !stroke.is_drag).map(|stroke| stroke.to)
    }

    fn move_to(&mut self, position: Pos2) {
        let moved = position - std::mem::replace(&mut self.position, position);
        if self.is_other_down {
            self.other_drag += moved;
        }
        if let Some(stroke) = self.stroke.as_mut().filter(|stroke| !stroke.is_finished) {
            let was_drag = stroke.is_drag;
            stroke.to = position;
            stroke.is_drag |= stroke.from.distance(position) > CLICK_SLOP;
            if stroke.is_drag {
                self.left_drag += if was_drag { moved } else { position - stroke.from };
            }
        }
    }
}

/// Notches of the wheel in one event, away from the player.
pub fn wheel_notches(event: &Event, pixels_per_point: f32) -> f32 {
    match event {
        // What bevy_egui calls points here are the screen's pixels.
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
            delta.y / pixels_per_point / POINTS_PER_NOTCH
        }
        Event::MouseWheel { delta, .. } => delta.y,
        // A notch doubles the scale.
        Event::Zoom(pinch) => pinch.log2(),
        _ => 0.0,
    }
}

fn read(keys: Res<ButtonInput<KeyCode>>, gui: Res<Gui>, mut pointer: ResMut<Pointer>) {
    let is_on_map =
        |at: Pos2| gui.layer_id_at(at).is_none_or(|layer| layer.order == egui::Order::Background);
    pointer.stroke.take_if(|stroke| stroke.is_finished);
    (pointer.left_drag, pointer.other_drag) = default();
    let events = gui.input(|input| input.events.clone());
    for event in &events {
        match *event {
            Event::PointerMoved(at) => pointer.move_to(at),
            Event::PointerButton { pos, button, pressed, .. } => {
                pointer.move_to(pos);
                let begins = pressed && is_on_map(pos) && !egui::Popup::is_any_open(&gui);
                match (button, &mut pointer.stroke) {
                    (PointerButton::Primary, stroke) if begins => {
                        *stroke =
                            Some(Stroke { from: pos, to: pos, is_drag: false, is_finished: false });
                    }
                    (PointerButton::Primary, Some(stroke)) => stroke.is_finished = true,
                    (PointerButton::Primary, None) => {}
                    _ => pointer.is_other_down = begins,
                }
            }
            _ if is_on_map(pointer.position) => {
                pointer.wheel += wheel_notches(event, gui.pixels_per_point())
            }
            _ => {}
        }
    }
    pointer.notches = pointer.wheel.trunc() as i32;
    pointer.wheel = pointer.wheel.fract();
    pointer.hover = gui.pointer_hover_pos().filter(|&at| is_on_map(at) || pointer.stroke.is_some());

    // Of physical keys: one that goes down as plus may come up as equals.
    let is_busy = !events.is_empty() || keys.get_pressed().len() > 0;
    pointer.frames_to_go =
        if is_busy { FRAMES_AFTER_INPUT } else { pointer.frames_to_go.saturating_sub(1) };
    if pointer.frames_to_go > 0 {
        gui.request_repaint();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swipe_zooms_as_far_on_any_screen_and_a_pinch_to_double_is_one_notch() {
        let swipe = |pixels: f32| Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta: egui::vec2(0.0, pixels),
            phase: egui::TouchPhase::Move,
            modifiers: default(),
        };
        assert_eq!(wheel_notches(&swipe(200.0), 2.0), wheel_notches(&swipe(100.0), 1.0));
        assert_eq!([2.0, 0.5].map(|pinch| wheel_notches(&Event::Zoom(pinch), 2.0)), [1.0, -1.0]);
    }
}

//! Contours around the pointer, while a tool that minds the slope is in hand.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, LayerId, Stroke};
use ensen_view::contours;
use ensen_world::TileRect;

use super::spot::Picker;
use super::{Tool, Toolbox};
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;

/// They fade out at this many points from the pointer.
const REACH: f32 = 460.0;
const MOST_TILES: f32 = 80.0;
/// In steps, by zoom.
const INTERVALS: [i16; 5] = [4, 2, 1, 1, 1];
/// Every so many is heavier.
const MAJOR: i16 = 4;

pub fn show((gui, toolbox, pointer): (Res<Gui>, Res<Toolbox>, Res<Pointer>), mut picker: Picker) {
    let minds_slope = matches!(toolbox.tool, Tool::Track | Tool::Station | Tool::Road | Tool::Land);
    let is_plain = !picker.view.shows_plan && picker.view.cut.is_none();
    let Some(middle) = pointer.hover.filter(|_| minds_slope && is_plain) else { return };
    let Some(picked) = picker.pick(middle, |_| true) else { return };
    let (view, painter) = (&picker.view, gui.layer_painter(LayerId::background()));
    let tiles = (2.3 * REACH / view.tile_points()).min(MOST_TILES);
    let (area, interval) =
        (TileRect::of(picked.tile()).grown(tiles as i32), INTERVALS[view.camera.zoom.index()]);
    for ends in contours(picker.session.game.world(), area, interval) {
        let is_major = (ends[0].z.ceil() as i16).rem_euclid(MAJOR * interval) == 0;
        let ends = ends.map(|end| view.locate(end));
        let away = (ends[0] - middle) * bevy_egui::egui::vec2(1.0, 1.6);
        let strength = (3.0 * (1.0 - away.length() / (tiles * view.tile_points() / 2.3))).min(1.0);
        if strength > 0.0 {
            let (width, opacity) = if is_major { (1.6, 0.8) } else { (1.0, 0.55) };
            let ink = Color32::from_rgb(74, 44, 20).gamma_multiply(opacity * strength);
            painter.line_segment(ends, Stroke::new(width, ink));
        }
    }
}

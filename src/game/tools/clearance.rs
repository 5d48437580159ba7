//! Finds where the tools have drawn their ghosts, so that cards can give way to them.

use bevy::prelude::*;
use bevy_egui::egui::{self, LayerId};

use super::Toolbox;
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;
use crate::game::widgets;

fn shapes_on_map<T>(
    gui: &Gui,
    read: impl FnOnce(&mut dyn Iterator<Item = &egui::Shape>) -> T,
) -> T {
    gui.graphics(|layers| {
        let shapes =
            layers.get(LayerId::background()).into_iter().flat_map(|list| list.all_entries());
        read(&mut shapes.map(|shape| &shape.shape))
    })
}

pub fn count_shapes(gui: Res<Gui>, mut toolbox: ResMut<Toolbox>) {
    toolbox.shapes_before = shapes_on_map(&gui, |shapes| shapes.count());
}

pub fn keep_ghosts_clear(gui: Res<Gui>, pointer: Res<Pointer>, toolbox: Res<Toolbox>) {
    // A wash, such as a catchment, is far larger than what is built.
    let is_wash =
        |shape: &egui::Shape| matches!(shape, egui::Shape::Mesh(mesh) if mesh.vertices.len() > 100);
    let ghosts = shapes_on_map(&gui, |shapes| {
        shapes
            .skip(toolbox.shapes_before)
            .filter(|shape| !is_wash(shape))
            .map(egui::Shape::visual_bounding_rect)
            .collect()
    });
    widgets::keep_clear(&gui, ghosts, pointer.stroke.is_some());
}

//! F1: how to begin, and the keys.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2};

use super::widgets::card;
use super::{Sheets, Texts, theme};
use crate::game::Gui;

pub fn show(gui: Res<Gui>, texts: Res<Texts>, mut sheets: ResMut<Sheets>) {
    if !sheets.help {
        return;
    }
    card(&gui, "help", Align2::CENTER_CENTER, egui::Vec2::ZERO, 18, |ui| {
        ui.set_width(470.0);
        ui.heading(texts.say("help-title"));
        ui.label(texts.say("help-first-railway"));
        ui.separator();
        egui::Grid::new("keys").min_row_height(16.0).spacing([24.0, 3.0]).show(ui, |ui| {
            for (keys, action) in
                texts.say("help-keys").lines().filter_map(|line| line.split_once(" | "))
            {
                ui.colored_label(theme::ACCENT, keys);
                ui.label(action);
                ui.end_row();
            }
        });
        ui.separator();
        sheets.help &= !ui.button(texts.say("panel-close")).clicked();
    });
}

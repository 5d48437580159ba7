//! F1: how to begin, and the keys.

use bevy_egui::egui::{self, Ui};

use super::DialogContext;
use crate::game::widgets::theme;

pub fn show(ui: &mut Ui, context: &mut DialogContext) {
    let texts = context.texts;
    let [title, steps] = if context.session.is_editing() {
        ["help-editor-title", "help-editor"]
    } else {
        ["help-title", "help-first-railway"]
    };
    ui.set_width(500.0);
    context.heading(ui, &texts.say(title));
    context.list(110.0).show(ui, |ui| {
        ui.label(texts.say(steps));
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
    });
}

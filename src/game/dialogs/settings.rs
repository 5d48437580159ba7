//! The settings.

use bevy_egui::egui::{self, Ui};

use super::Counter;
use crate::game::ui::widgets::choice;

pub fn show(ui: &mut Ui, counter: &mut Counter) {
    let texts = counter.texts;
    ui.set_width(460.0);
    counter.heading(ui, &texts.say("title-settings"));
    let settings = &mut **counter.settings;
    egui::Grid::new("settings").spacing([16.0, 8.0]).show(ui, |ui| {
        let mut row = |key: &str, contents: &mut dyn FnMut(&mut Ui)| {
            ui.label(texts.say(key));
            ui.horizontal(contents);
            ui.end_row();
        };
        let either =
            |keys: [&str; 2]| [false, true].into_iter().zip(keys.map(|key| texts.say(key)));
        let interval = |minutes: u16| {
            (minutes, texts.fill("settings-interval", [("minutes", minutes.into())]))
        };
        row("settings-autosave", &mut |ui| {
            choice(ui, &mut settings.autosave_minutes, [0, 1, 5, 15, 30].map(interval))
        });
        row("settings-scale", &mut |ui| {
            choice(
                ui,
                &mut settings.interface_scale,
                [85, 100, 125, 150, 200].map(|scale| (scale, format!("{scale}%"))),
            )
        });
        row("settings-window", &mut |ui| {
            choice(
                ui,
                &mut settings.fullscreen,
                either(["settings-windowed", "settings-fullscreen"]),
            )
        });
        row("settings-light", &mut |ui| {
            choice(
                ui,
                &mut settings.always_day,
                either(["settings-day-and-night", "settings-always-day"]),
            )
        });
    });
}

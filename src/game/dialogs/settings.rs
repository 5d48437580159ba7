//! The settings.

use std::path::Path;

use bevy_egui::egui::{self, Key, Ui};
use ensen_art::Season;

use super::DialogContext;
use crate::game::input::controls::{Bindings, Control};
use crate::game::widgets::{Fonts, Language, choice, theme};

#[derive(Default)]
pub struct Page {
    shows_keys: bool,
    /// The control that is waiting for its new key.
    listening: Option<Control>,
}

impl Page {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DialogContext,
        (fonts, content): (&Fonts, &Path),
    ) {
        let texts = context.texts;
        ui.set_width(580.0);
        context.heading(ui, &texts.say("title-settings"));
        ui.horizontal(|ui| {
            choice(
                ui,
                &mut self.shows_keys,
                [(false, texts.say("settings-general")), (true, texts.say("settings-keys"))],
            )
        });
        ui.separator();
        context
            .list((context.gui.content_rect().height() - 370.0).max(170.0))
            .auto_shrink(false)
            .show(ui, |ui| match self.shows_keys {
                true => self.keys(ui, context),
                false => general(ui, context, fonts, content),
            });
    }

    fn keys(&mut self, ui: &mut Ui, context: &mut DialogContext) {
        let (texts, mut keys) = (context.texts, context.gui.keys.clone());
        let struck = context.gui.strokes.iter().find(|chord| chord.key != Key::Escape);
        if let Some((control, &chord)) = self.listening.zip(struck) {
            keys.bind(control, chord);
            self.listening = None;
        }
        ui.weak(texts.say("settings-keys-hint"));
        egui::Grid::new("keys").min_col_width(100.0).spacing([12.0, 2.0]).show(ui, |ui| {
            let (left, right) = Control::ALL.split_at(Control::ALL.len().div_ceil(2));
            for (row, first) in left.iter().enumerate() {
                for &control in [first].into_iter().chain(right.get(row)) {
                    let is_listening = self.listening == Some(control);
                    let key = if is_listening {
                        texts.say("settings-keys-press")
                    } else {
                        keys.of(control).to_string()
                    };
                    ui.weak(texts.say(control.name()));
                    let button = egui::Button::new(key)
                        .selected(is_listening)
                        .min_size(egui::vec2(76.0, 0.0));
                    if ui.add(button).clicked() {
                        self.listening = (!is_listening).then_some(control);
                    }
                }
                ui.end_row();
            }
        });
        if ui.button(texts.say("settings-keys-reset")).clicked() {
            keys = Bindings::default();
        }
        if keys != context.gui.keys {
            context.settings.keys = keys.changes();
        }
    }
}

fn general(ui: &mut Ui, context: &mut DialogContext, fonts: &Fonts, content: &Path) {
    let (texts, settings) = (context.texts, &mut **context.settings);
    egui::Grid::new("settings").spacing([16.0, 8.0]).show(ui, |ui| {
        let mut row = |key: &str, contents: &mut dyn FnMut(&mut Ui)| {
            ui.label(texts.say(key));
            ui.horizontal(contents);
            ui.end_row();
        };
        let either =
            |keys: [&str; 2]| [false, true].into_iter().zip(keys.map(|key| texts.say(key)));
        row("settings-language", &mut |ui| {
            let mut language = texts.language;
            choice(
                ui,
                &mut language,
                Language::ALL.map(|language| (language, language.name().to_owned())),
            );
            if language != texts.language {
                settings.language = Some(language.tag().to_owned());
            }
        });
        let interval = |minutes: u16| {
            (minutes, texts.fill("settings-interval", [("minutes", minutes.into())]))
        };
        row("settings-autosave", &mut |ui| {
            choice(ui, &mut settings.autosave_minutes, [0, 1, 5, 15, 30].map(interval))
        });
        let scales = [85, 100, 125, 150, 200, 250].map(|scale| (scale, format!("{scale}%")));
        row("settings-scale", &mut |ui| choice(ui, &mut settings.interface_scale, scales.clone()));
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
        row("settings-season", &mut |ui| {
            let seasons = Season::ALL.map(|season| (Some(season), texts.season(season)));
            choice(
                ui,
                &mut settings.season,
                [(None, texts.say("settings-calendar"))].into_iter().chain(seasons),
            );
        });
        row("settings-weather", &mut |ui| {
            let shown = &mut settings.weather;
            for (key, is_on) in [
                ("weather-clouds", &mut shown.clouds),
                ("weather-rain", &mut shown.rain),
                ("weather-snow", &mut shown.snow),
                ("weather-mist", &mut shown.mist),
            ] {
                ui.checkbox(is_on, texts.say(key));
            }
        });
        let volumes = &mut settings.volumes;
        for (key, volume) in [
            ("settings-volume", &mut volumes.all),
            ("settings-volume-railway", &mut volumes.railway),
            ("settings-volume-building", &mut volumes.building),
        ] {
            row(key, &mut |ui| {
                ui.spacing_mut().slider_width = 240.0;
                ui.add(egui::Slider::new(volume, 0..=100).suffix("%"));
            });
        }
        row("settings-content", &mut |ui| {
            let path = content.display().to_string();
            if ui.button(texts.say("settings-content-copy")).on_hover_text(&path).clicked() {
                ui.ctx().copy_text(path);
            }
        });
    });
    if fonts.lacks_japanese {
        ui.colored_label(theme::LOSS, texts.say("settings-no-font"));
    }
}

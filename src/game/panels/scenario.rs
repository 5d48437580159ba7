//! The editor's form for what a scenario asks and gives.

use bevy_egui::egui::{self, Ui};
use ensen_sim::{Command, Gateway, ScenarioRules, Side, SpeedLimit, StartCamera};
use ensen_world::TilePos;

use super::{PanelContext, section};
use crate::game::session::Selection;
use crate::game::widgets::{amount, choice, entry, paragraph, stepper, terms, text_button};

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let (game, texts) = (panel.game, panel.texts);
    let mut rules = game.rules().clone();
    rules.title = panel.title(ui, &rules.title, true).unwrap_or(rules.title);
    ui.weak(texts.say("brief-description"));
    rules.description =
        paragraph(ui, "description", &rules.description).unwrap_or(rules.description);

    ui.horizontal(|ui| {
        let story = texts.fill("story-button", [("count", rules.events.len().into())]);
        for (words, to) in
            [(story, Selection::Story), (texts.say("translations-title"), Selection::Translations)]
        {
            if ui.button(words).clicked() {
                *panel.selection = to;
            }
        }
    });
    section(ui, texts.say("brief-start"), |ui| start(ui, panel, &mut rules));
    section(ui, texts.say("goals-title"), |ui| super::goals::show(ui, texts, game, &mut rules));
    section(ui, texts.say("brief-places"), |ui| places(ui, panel, &mut rules));
    section(ui, texts.say("brief-stock"), |ui| {
        let stock = &game.world().catalogue().stock;
        let mut offered: Vec<bool> =
            (0..stock.len()).map(|index| rules.offers(index as u8)).collect();
        let row = ui.horizontal_wrapped(|ui| {
            let boxes = stock
                .iter()
                .zip(&mut offered)
                .map(|(stock, is_offered)| ui.checkbox(is_offered, texts.name_of(&stock.name)));
            boxes.filter(egui::Response::changed).count() > 0
        });
        if row.inner && offered.contains(&true) {
            rules.stock = (0..)
                .zip(&offered)
                .filter(|(_, is_offered)| **is_offered && offered.contains(&false))
                .map(|(index, _)| index)
                .collect();
        }
    });
    if rules != *game.rules() && panel.is_editing() {
        panel.commands.push(Command::SetRules(Box::new(rules)));
    }
}

pub(super) fn number<T: Copy + TryInto<i64> + TryFrom<i64>>(ui: &mut Ui, value: &mut T, most: i64) {
    let (before, mut typed) =
        ((*value).try_into().unwrap_or(most), (*value).try_into().unwrap_or(most));
    amount(ui, &mut typed, 1..=most);
    if typed != before {
        *value = T::try_from(typed).unwrap_or(*value);
    }
}

fn start(ui: &mut Ui, panel: &mut PanelContext, rules: &mut ScenarioRules) {
    let (texts, world, camera) = (panel.texts, panel.game.world(), panel.view.camera);
    egui::Grid::new("start").show(ui, |ui| {
        let mut row = |key: &str, contents: &mut dyn FnMut(&mut Ui)| {
            ui.label(texts.say(key));
            ui.horizontal(contents);
            ui.end_row();
        };
        row("brief-day", &mut |ui| {
            number(ui, &mut rules.day, ScenarioRules::LAST_DAY.into());
            rules.start = entry(ui, "time", &rules.start.to_string(), 48.0)
                .and_then(|text| text.parse().ok())
                .unwrap_or(rules.start);
        });
        row("brief-money", &mut |ui| amount(ui, &mut rules.money, i64::MIN..=i64::MAX));
        row("brief-credit", &mut |ui| amount(ui, &mut rules.credit, 0..=i64::MAX));
        row("brief-rate", &mut |ui| stepper(ui, &mut rules.clock_rate, 1..=60, 1));
        row("brief-keep", &mut |ui| {
            choice(
                ui,
                &mut rules.keep,
                [(Side::Left, texts.say("keep-left")), (Side::Right, texts.say("keep-right"))],
            )
        });

        row("brief-camera", &mut |ui| {
            let at = TilePos::containing(
                camera.focus.truncate().min(world.area().size().as_dvec2() - 0.5),
            );
            let here = StartCamera {
                at: Some(at),
                rotation: camera.rotation.quarters(),
                zoom: camera.zoom.tile_width() as u32,
            };
            if ui
                .add_enabled(rules.camera != here, egui::Button::new(texts.say("brief-this-view")))
                .clicked()
            {
                rules.camera = here;
            }
        });
        terms(ui, texts, rules);
    });
}

fn places(ui: &mut Ui, panel: &mut PanelContext, rules: &mut ScenarioRules) {
    let (texts, world) = (panel.texts, panel.game.world());
    let mut row = |ui: &mut Ui, key: &str, at: TilePos, figures: &mut dyn FnMut(&mut Ui)| {
        let row = ui.push_id((key, at), |ui| {
            ui.horizontal_wrapped(|ui| {
                if ui.link(texts.say(key)).clicked() {
                    panel.view.go_to_tile(at, world);
                }
                figures(ui);
                !text_button(ui, "×", false).on_hover_text(texts.say("timetable-remove")).clicked()
            })
        });
        row.inner.inner
    };
    rules.gateways.retain_mut(|it| {
        row(ui, "option-gateway", it.at, &mut |ui| {
            it.name = entry(ui, "name", &it.name, 200.0)
                .filter(|name| !name.trim().is_empty())
                .unwrap_or(it.name.clone());
            ui.end_row();
            number(ui, &mut it.people, Gateway::MAX_PEOPLE.into());
            ui.weak(texts.say("brief-people"));
            stepper(ui, &mut it.km, 1..=Gateway::MAX_KM, 1);
            ui.weak("km");
        })
    });
    rules.speed_limits.retain_mut(|it| {
        row(ui, "option-speed-limit", it.from, &mut |ui| {
            stepper(ui, &mut it.kmh, SpeedLimit::KMH, 5);
            ui.weak("km/h");
        })
    });
    rules.growth_limits.retain(|it| {
        row(ui, "palette-growth-limit", it.from, &mut |ui| {
            _ = ui.weak(texts.growth_limit(it.up_to))
        })
    });
    ui.weak(texts.say("brief-places-hint"));
}

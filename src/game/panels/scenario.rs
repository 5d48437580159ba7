//! The editor's form for what a scenario asks and gives.

use bevy_egui::egui::{self, ComboBox, Ui};
use ensen_sim::{Command, Gateway, Goal, Mishaps, ScenarioRules, Side, SpeedLimit, StartCamera};
use ensen_world::{TilePos, World};

use super::{PanelContext, section};
use crate::game::widgets::{Texts, amount, choice, entry, paragraph, stepper, text_button, theme};

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let (game, texts) = (panel.game, panel.texts);
    let mut rules = game.rules().clone();
    rules.title = panel.title(ui, &rules.title, true).unwrap_or(rules.title);
    ui.weak(texts.say("brief-description"));
    rules.description =
        paragraph(ui, "description", &rules.description).unwrap_or(rules.description);

    section(ui, texts.say("brief-start"), |ui| start(ui, panel, &mut rules));
    section(ui, texts.say("goals-title"), |ui| goals(ui, texts, game.world(), &mut rules));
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

pub(super) fn choose_mishaps(ui: &mut Ui, texts: &Texts, mishaps: &mut Mishaps) {
    let options = [
        (Mishaps::Never, "mishaps-never"),
        (Mishaps::Seldom, "mishaps-seldom"),
        (Mishaps::Often, "mishaps-often"),
    ];
    choice(ui, mishaps, options.map(|(option, key)| (option, texts.say(key))));
}

fn number<T: Copy + TryInto<i64> + TryFrom<i64>>(ui: &mut Ui, value: &mut T, most: i64) {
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
        row("mishaps", &mut |ui| choose_mishaps(ui, texts, &mut rules.mishaps));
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
    ui.weak(texts.say("brief-places-hint"));
}

fn goals(ui: &mut Ui, texts: &Texts, world: &World, rules: &mut ScenarioRules) {
    let mut row = 0;
    rules.goals.retain_mut(|goal| {
        row += 1;
        ui.push_id(row, |ui| goal_row(ui, texts, world, goal)).inner
    });
    let town = |index: usize| world.towns().get(index).map(|town| town.name.clone());
    let samples = [
        Some(Goal::Population((2 * world.uses().homes).max(1000).next_multiple_of(1000))),
        town(0).map(|name| Goal::Town { name, population: 5000 }),
        Some(Goal::Passengers(2000)),
        Some(Goal::Money(rules.money.saturating_mul(2))),
        Some(Goal::Profit(20_000)),
        town(0).zip(town(1)).map(|(from, to)| Goal::Link { from, to, minutes: 45 }),
        Some(Goal::Carried(95)),
        Some(Goal::Freight(1000)),
    ];
    ComboBox::from_id_salt("add goal").selected_text(texts.say("brief-add-goal")).show_ui(
        ui,
        |ui| {
            rules.goals.extend(
                samples
                    .into_iter()
                    .flatten()
                    .filter(|goal| ui.selectable_label(false, texts.goal(goal)).clicked()),
            );
        },
    );
    if rules.goals.is_empty() {
        ui.weak(texts.say("brief-sandbox"));
        return;
    }
    ui.horizontal(|ui| {
        let mut has_deadline = rules.deadline.is_some();
        ui.checkbox(&mut has_deadline, texts.say("brief-deadline"));
        rules.deadline =
            has_deadline.then(|| rules.deadline.unwrap_or(rules.day + 6).max(rules.day));
        rules.deadline.iter_mut().for_each(|last| number(ui, last, ScenarioRules::LAST_DAY.into()));
    });
}

/// Says whether the goal is kept.
fn goal_row(ui: &mut Ui, texts: &Texts, world: &World, goal: &mut Goal) -> bool {
    let (_, remove) = egui::Sides::new().shrink_left().wrap().show(
        ui,
        |ui| ui.label(texts.goal(goal)),
        |ui| text_button(ui, "×", false),
    );
    let town = |ui: &mut Ui, id: &str, name: &mut String| {
        let is_known = world.towns().iter().any(|town| town.name == *name);
        let text =
            egui::RichText::new(&*name).color(if is_known { theme::TEXT } else { theme::LOSS });
        ComboBox::from_id_salt(id).width(100.0).truncate().selected_text(text).show_ui(ui, |ui| {
            world
                .towns()
                .iter()
                .for_each(|town| drop(ui.selectable_value(name, town.name.clone(), &town.name)));
        });
    };
    ui.horizontal(|ui| match goal {
        Goal::Population(people) | Goal::Passengers(people) | Goal::Freight(people) => {
            number(ui, people, i64::MAX)
        }
        Goal::Money(sum) | Goal::Profit(sum) => amount(ui, sum, i64::MIN..=i64::MAX),
        Goal::Carried(percent) => number(ui, percent, 100),
        Goal::Town { name, population } => {
            town(ui, "town", name);
            number(ui, population, i64::MAX);
        }
        Goal::Link { from, to, minutes } => {
            town(ui, "from", from);
            town(ui, "to", to);
            number(ui, minutes, 10_000);
        }
    });
    !remove.on_hover_text(texts.say("timetable-remove")).clicked()
}

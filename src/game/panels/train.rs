//! A train: what it is doing or waiting for, and the orders that it can be given.

use bevy_egui::egui::{self, Button, Ui};
use ensen_planning::Journal;
use ensen_sim::{Command, VehicleId, Wait};

use super::PanelContext;
use crate::game::session::Selection;
use crate::game::widgets::{meter, theme};
use crate::game::workbench::explanation;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, journal: &Journal, id: VehicleId) {
    let (game, texts) = (panel.game, panel.texts);
    let Some(train) = game.fleet().get(id) else { return };
    let (Some(status), Some(line)) = (game.rail().status(id), game.line(train.duty.line)) else {
        return;
    };
    panel.title(ui, &game.rail().train_name(id), false);
    ui.horizontal(|ui| {
        panel.line_link(ui, train.duty.line);
        let stock = texts.name_of(&line.formation.stock(game.world().catalogue()).name);
        ui.add(
            egui::Label::new(
                egui::RichText::new(match train.formation.has_wagons() {
                    true => texts.consist(game.world().catalogue(), train.formation),
                    false => texts.fill(
                        "train-formation",
                        [("stock", stock.into()), ("cars", line.formation.cars.into())],
                    ),
                })
                .weak(),
            )
            .wrap(),
        );
    });
    if let Some(trip) = train.duty.timetabled_trip().filter(|it| it.id.line != train.duty.line) {
        ui.horizontal(|ui| {
            ui.weak(texts.say("train-runs-as"));
            panel.line_link(ui, trip.id.line);
        });
    }
    if let Some(other) = train.portion().or(train.carrier()) {
        ui.horizontal(|ui| {
            ui.weak(texts.say("line-coupled-to"));
            panel.link(ui, &game.rail().train_name(other), Selection::Train(other));
        });
    }
    ui.label(texts.status(game, &status));
    let (load, capacity) = (train.load(), line.formation.capacity(game.world().catalogue()));
    if capacity > 0 {
        ui.weak(texts.fill("train-load", [("load", load.into()), ("capacity", capacity.into())]));
    }
    super::freight::consignments(ui, panel, game.freight().aboard(id));
    let colour = if load < capacity.max(1) { theme::GAIN } else { theme::LOSS };
    meter(ui, train.fullness(game.world().catalogue()), colour);
    if let Some(other) = status.wait.as_ref().and_then(Wait::other_train) {
        panel.link(ui, &game.rail().train_name(other), Selection::Train(other));
    }
    match status.delay / 60 {
        _ if line.timetable.is_none() => {}
        0 => drop(ui.weak(texts.say("train-on-time"))),
        minutes => {
            ui.colored_label(
                theme::ACCENT,
                texts.fill("train-late", [("minutes", minutes.into())]),
            );
            explanation(ui, texts, (game, journal), id);
        }
    }
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        let is_followed = panel.view.following == Some(id);
        if ui.add(Button::new(texts.say("train-follow")).selected(is_followed)).clicked() {
            panel.view.following = (!is_followed).then_some(id);
        }
        let orders = [
            (
                Command::Hold(id, !status.is_held),
                if status.is_held { "train-release" } else { "train-hold" },
                "tip-hold",
            ),
            (Command::Reverse(id), "train-reverse", "tip-reverse"),
            (Command::Withdraw(id), "train-withdraw", "tip-withdraw"),
        ];
        for (command, text, tip) in orders {
            if ui.button(texts.say(text)).on_hover_text(texts.say(tip)).clicked() {
                panel.commands.push(command);
            }
        }
    });
}

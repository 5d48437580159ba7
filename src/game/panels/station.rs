//! A station: its name, its people, its departure board and its account.

use bevy_egui::egui::{self, RichText, Ui};
use ensen_sim::{Command, Holder, Overlay, StationLife, TimeOfDay};
use ensen_world::{Order, StationId};

use super::{Desk, section};
use crate::game::ui::widgets::{figure, meter, tag};
use crate::game::ui::{grouped, theme};

const DEPARTURES: usize = 6;
const DESTINATIONS: usize = 3;

pub fn show(ui: &mut Ui, desk: &mut Desk, id: StationId) {
    let (game, texts, world) = (desk.game, desk.texts, desk.game.world());
    if let Some(name) = desk.title(ui, world.station_name(id), true) {
        desk.commands.push(Command::Build(Order::Rename(id, name)));
    }
    let platforms = world.network().platforms(id);
    let longest = platforms.iter().map(Vec::len).max().unwrap_or(0);
    ui.horizontal(|ui| {
        ui.weak(texts.fill(
            "station-platforms",
            [("count", platforms.len().into()), ("tiles", longest.into())],
        ));
        if ui.button(texts.say("panel-go-there")).clicked() {
            world.station_position(id).into_iter().for_each(|place| desk.view.go_to(place));
        }
    });
    let painter = ui.ctx().layer_painter(egui::LayerId::background());
    for (number, ways) in (1..).zip(&platforms) {
        tag(
            &painter,
            desk.view.locate(world.network().along(ways[0]).start.position()),
            format!("{number}"),
            theme::SELECTED,
        );
    }

    if let Some(life) = game.life_at(id).filter(|_| !game.is_editing) {
        section(ui, texts.say("station-people"), |ui| people(ui, desk, id, &life));
    }
    section(ui, texts.say("station-departures"), |ui| departures(ui, desk, id));
    if game.company().accounts.contains_key(&Holder::Station(id)) {
        section(ui, texts.say("account-title"), |ui| desk.account(ui, Holder::Station(id)));
    }
}

fn people(ui: &mut Ui, desk: &mut Desk, id: StationId, life: &StationLife) {
    let (game, texts) = (desk.game, desk.texts);
    let percent = |share: f32| format!("{:.0}%", share * 100.0);
    ui.weak(match life.uses.total() {
        0 => texts.say("station-nobody-near"),
        _ => texts.fill("station-within-walk", [("uses", texts.uses(life.uses).into())]),
    });
    figure(ui, texts.say("station-footfall"), grouped(life.footfall.into()));
    figure(ui, texts.say("station-rail-share"), percent(life.rail_share));
    figure(
        ui,
        texts.say("station-content"),
        RichText::new(percent(life.content)).color(if life.content < 0.9 {
            theme::LOSS
        } else {
            theme::TEXT
        }),
    );
    figure(ui, texts.say("station-waiting"), grouped(game.crowd(id).into()));
    meter(ui, game.crowding(id), if game.crowding(id) < 1.0 { theme::GAIN } else { theme::LOSS });
    let bound = life
        .waiting
        .iter()
        .take(DESTINATIONS)
        .map(|&(to, count)| format!("{} {count}", game.world().station_name(to)));
    ui.add(
        egui::Label::new(RichText::new(bound.collect::<Vec<_>>().join("  ·  ")).small()).truncate(),
    );
    if ui.button(texts.say("station-travel-times")).clicked() {
        (desk.overlays.is_open, desk.overlays.chosen) = (true, Some(Overlay::TravelTime(id)));
    }
}

fn departures(ui: &mut Ui, desk: &mut Desk, id: StationId) {
    let (game, texts, world) = (desk.game, desk.texts, desk.game.world());
    let board = game.departures(id, DEPARTURES);
    if board.is_empty() {
        ui.weak(texts.say("station-no-departures"));
        return;
    }
    egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(6).inner_margin(8).show(
        ui,
        |ui| {
            ui.set_width(ui.available_width());
            egui::Grid::new("departures")
                .min_col_width(8.0)
                .max_col_width(110.0)
                .spacing([10.0, 2.0])
                .show(ui, |ui| {
                    for heading in ["board-time", "board-line", "board-for", "board-platform"] {
                        ui.small(RichText::new(texts.say(heading)).weak());
                    }
                    ui.end_row();
                    for departure in board {
                        let late = if departure.delay >= 60 {
                            format!(" +{}", departure.delay / 60)
                        } else {
                            String::new()
                        };
                        ui.label(format!("{}{late}", TimeOfDay::of(departure.time)));
                        ui.horizontal(|ui| desk.line_link(ui, departure.line));
                        ui.add(
                            egui::Label::new(world.station_name(departure.destination)).truncate(),
                        );
                        ui.label(departure.platform.to_string());
                        ui.end_row();
                    }
                });
        },
    );
}

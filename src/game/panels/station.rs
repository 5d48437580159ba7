//! A station: its name, its platforms and its departure board.

use bevy_egui::egui::{self, RichText, Ui};
use ensen_sim::{Command, TimeOfDay};
use ensen_world::{Order, StationId};

use super::Desk;
use crate::game::ui::theme;
use crate::game::ui::widgets::tag;

const DEPARTURES: usize = 10;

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

    ui.separator();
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

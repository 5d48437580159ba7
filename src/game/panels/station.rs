//! A station: its name, its people, its departure board and its account.

use bevy_egui::egui::{self, RichText, Ui};
use ensen_planning::Overlay;
use ensen_sim::{AccountId, Command, Gateway, Rider, StationLife, TimeOfDay};
use ensen_world::{Order, StationId, TILE_METRES};

use super::{PanelContext, section};
use crate::game::session::Selection;
use crate::game::widgets::{figure, grouped, meter, tag, theme};

const DEPARTURES: usize = 6;
const DESTINATIONS: usize = 8;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, id: StationId) {
    let (game, texts, world) = (panel.game, panel.texts, panel.game.world());
    if let Some(name) = panel.title(ui, panel.texts.station(world, id), true) {
        panel.follow_renaming([world.station_name(id), &name], false);
        panel.commands.push(Command::Build(Order::Rename(id, name)));
    }
    let platforms = world.network().platforms(id);
    let longest = (world.network().longest_platform_m(id) / TILE_METRES) as usize;
    ui.horizontal(|ui| {
        ui.weak(texts.fill(
            if world.is_street_stop(id) {
                "station-stop"
            } else if world.is_yard(id) {
                "station-sidings"
            } else {
                "station-platforms"
            },
            [("count", platforms.len().into()), ("tiles", longest.into())],
        ));
        if ui.button(texts.say("panel-go-there")).clicked() {
            world.station_position(id).into_iter().for_each(|place| panel.view.go_to(place));
        }
    });
    let painter = ui.ctx().layer_painter(egui::LayerId::background());
    for (number, ways) in (1..).zip(&platforms) {
        tag(
            &painter,
            panel.view.locate(world.network().along(ways[0]).start.position()),
            format!("{number}"),
            theme::SELECTED,
        );
    }

    ui.separator();
    if !world.is_street_stop(id) {
        egui::CollapsingHeader::new(RichText::new(texts.say("rebuild-title")).size(16.0))
            .show_unindented(ui, |ui| super::rebuild::show(ui, panel, id));
    }
    if world.is_yard(id) {
        ui.weak(texts.say("station-yard"));
        for train in
            game.fleet().iter().filter(|it| it.halt().is_some_and(|halt| halt.station == id))
        {
            panel.link(ui, &game.rail().train_name(train.id), Selection::Train(train.id));
        }
        return;
    }
    if let Some(gateway) = Gateway::of(&game.rules().gateways, id, world) {
        ui.label(texts.gateway("station-gateway", gateway));
    }
    let waiting = game.freight().waiting(id);
    if !waiting.is_empty() || world.is_terminal(id) {
        section(ui, texts.say("map-freight"), |ui| {
            super::freight::consignments(ui, panel, waiting.iter());
            if waiting.is_empty() {
                ui.weak(texts.say("station-no-cargo"));
            }
        });
    }
    if let Some(life) = game.passengers().life_at(id).filter(|_| !panel.is_editing()) {
        section(ui, texts.say("station-people"), |ui| people(ui, panel, id, &life));
    }
    section(ui, texts.say("station-departures"), |ui| departures(ui, panel, id));
    if game.company().accounts.contains_key(&AccountId::Station(id)) {
        section(ui, texts.say("account-title"), |ui| panel.account(ui, AccountId::Station(id)));
    }
}

fn people(ui: &mut Ui, panel: &mut PanelContext, id: StationId, life: &StationLife) {
    let (game, texts) = (panel.game, panel.texts);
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
    figure(ui, texts.say("station-waiting"), grouped(game.passengers().crowd(id).into()));
    meter(
        ui,
        game.passengers().crowding(id),
        if game.passengers().crowding(id) < 1.0 { theme::GAIN } else { theme::LOSS },
    );
    let waiting = |to: StationId| life.waiting.iter().find(|it| it.0 == to).map(|it| it.1);
    ui.horizontal_wrapped(|ui| {
        ui.weak(texts.say("station-journeys"));
        let places = game.demand().destinations(id, game.clock().tick);
        for (index, to) in places.into_iter().take(DESTINATIONS).enumerate() {
            if index > 0 {
                ui.weak("·");
            }
            let name = panel.texts.station(game.world(), to);
            let words = waiting(to).map_or(name.to_owned(), |count| format!("{name} ({count})"));
            panel.link(ui, &words, Selection::Journey([id, to], Rider::Commuter));
        }
    });
    if ui.button(texts.say("station-travel-times")).clicked() {
        (panel.overlays.is_open, panel.overlays.chosen) = (true, Some(Overlay::TravelTime(id)));
    }
}

fn departures(ui: &mut Ui, panel: &mut PanelContext, id: StationId) {
    let (game, texts, world) = (panel.game, panel.texts, panel.game.world());
    let board = game.rail().departures(id, DEPARTURES);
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
                        ui.horizontal(|ui| panel.line_link(ui, departure.line));
                        ui.add(
                            egui::Label::new(panel.texts.station(world, departure.destination))
                                .truncate(),
                        );
                        ui.label(departure.platform.to_string());
                        ui.end_row();
                    }
                });
        },
    );
}

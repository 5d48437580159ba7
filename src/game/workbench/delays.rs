//! Punctuality, the places where time is lost, and why a train is late.

use bevy_egui::egui::{self, Ui};
use ensen_planning::{Cause, Journal, Punctuality, Setback};
use ensen_sim::{Game, TripId, VehicleId};

use super::Bench;
use crate::game::widgets::{Texts, columns, theme};

const MOST_PLACES: usize = 4;
/// A longer chain is told by its first links and its last.
const MOST_LINKS: usize = 5;

pub(super) fn share(line: Punctuality) -> String {
    format!("{}%", 100 * (line.departures - line.late) / line.departures.max(1))
}

/// A sentence for each link, back to the first cause.
pub fn explanation(
    ui: &mut Ui,
    texts: &Texts,
    (game, journal): (&Game, &Journal),
    train: VehicleId,
) {
    let chain = journal.explain(train, game.clock().now());
    let name = |link: &Setback| {
        link.trip.zip(journal.line_of(link.train)).map_or_else(
            || texts.train_name(game, link.train),
            |(start, head)| {
                let runs_then = |&id: &_| game.line(id).is_some_and(|it| it.has_start(start));
                texts.trip(
                    game,
                    TripId {
                        line: game.rail().family(head).find(runs_then).unwrap_or(head),
                        start,
                    },
                )
            },
        )
    };
    for (index, link) in chain.iter().enumerate() {
        if (MOST_LINKS - 1..chain.len() - 1).contains(&index) {
            continue;
        }
        let key = match link.cause {
            Cause::Train(_) if index + 1 == chain.len() => "late-for-punctual",
            Cause::Train(_) => "late-for-train",
            Cause::StandingInFor(_) => "late-standing-in",
            Cause::Held => "late-held",
            Cause::Failure => "late-failure",
            Cause::Crowding => "late-crowding",
            Cause::NoRoute => "late-no-route",
            Cause::TurnRound => "late-turn",
        };
        let other = chain
            .get(index + 1)
            .map(name)
            .or(link.cause.train().map(|other| texts.train_name(game, other)));
        let station = texts.station(game.world(), link.station).into();
        let values = [
            ("train", name(link).into()),
            ("minutes", ((link.seconds() + 30) / 60).max(1).into()),
            (
                "place",
                texts
                    .fill(
                        if link.is_at_station { "late-at" } else { "late-before" },
                        [("station", station)],
                    )
                    .into(),
            ),
            ("other", other.unwrap_or_default().into()),
        ];
        ui.label(texts.fill(key, values));
    }
}

pub(super) fn show(ui: &mut Ui, bench: &mut Bench) {
    let (game, texts, journal) = (bench.game, bench.texts, bench.journal);
    columns(ui, |figures, trains| {
        let punctuality = journal.punctuality();
        if punctuality.is_empty() {
            figures.weak(texts.say("delays-no-record"));
        }
        egui::Grid::new("punctuality").min_row_height(16.0).spacing([18.0, 3.0]).show(
            figures,
            |ui| {
                ["tool-lines", "delays-punctual", "delays-worst"]
                    .into_iter()
                    .for_each(|key| drop(ui.weak(texts.say(key))));
                ui.end_row();
                for (id, record) in
                    punctuality.into_iter().filter(|(id, _)| bench.survey.schedule(*id).is_some())
                {
                    ui.label(game.rail().line_name(id));
                    ui.colored_label(
                        if record.late == 0 { theme::GAIN } else { theme::LOSS },
                        share(record),
                    );
                    ui.label(texts.minutes(record.worst));
                    ui.end_row();
                }
                ui.weak(texts.say("delays-places"));
                ui.end_row();
                let stops = bench.survey.schedules().flat_map(|(_, it)| &it.line.stops);
                let is_near = |station| stops.clone().any(|stop| stop.station == station);
                for (station, seconds) in journal
                    .black_spots()
                    .into_iter()
                    .filter(|spot| spot.1 >= 60 && is_near(spot.0))
                    .take(MOST_PLACES)
                {
                    if ui.link(bench.texts.station(game.world(), station)).clicked() {
                        game.world()
                            .station_position(station)
                            .into_iter()
                            .for_each(|place| bench.view.go_to(place));
                    }
                    ui.label(texts.minutes(seconds));
                    ui.end_row();
                }
            },
        );
        let nearby =
            bench.survey.schedules().flat_map(|(line, _)| game.fleet().roster(line)).copied();
        let late: Vec<_> = nearby
            .filter_map(|train| {
                Some((train, game.rail().status(train)?.delay)).filter(|late| late.1 >= 60)
            })
            .collect();
        trains.weak(texts.say(if late.is_empty() { "delays-none" } else { "delays-trains" }));
        for (train, delay) in late {
            if trains
                .link(format!("{}  +{}", game.rail().train_name(train), texts.minutes(delay)))
                .clicked()
            {
                bench.view.following = Some(train);
            }
            if bench.view.following == Some(train) {
                explanation(trains, texts, (game, journal), train);
            }
        }
    });
}

//! Conflicts in words, and on the map.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy_egui::egui::{self, LayerId, Ui};
use ensen_planning::{Conflict, ConflictKind, Survey};
use ensen_sim::{ClockTime, DAY, Game, Line, LineId, TimeOfDay, TripId};

use super::Bench;
use super::chart::CLASH;
use super::diagram::Diagram;
use crate::game::render::ghost::Ghost;
use crate::game::widgets::{Tags, Texts, theme};

const MOST_LISTED: usize = 40;
const MOST_MARKED: usize = 24;

/// A day's from the last full hour, kept until that or the drag under way changes.
#[derive(Default)]
pub struct Cache {
    made_for: Option<(ClockTime, Option<(LineId, Line)>)>,
    conflicts: Arc<[Conflict]>,
}

impl Cache {
    pub fn of(
        &mut self,
        survey: &Survey,
        now: ClockTime,
        dragged: Option<(LineId, Line)>,
    ) -> Arc<[Conflict]> {
        let hour = now - now.rem_euclid(3600);
        let wanted = Some((hour, dragged));
        if self.made_for != wanted {
            *self = Self { made_for: wanted, conflicts: survey.conflicts(hour..hour + DAY).into() };
        }
        self.conflicts.clone()
    }
}

impl Texts {
    pub(super) fn trip(&self, game: &Game, TripId { line, start }: TripId) -> String {
        let line = game.rail().line_name(line);
        self.fill(
            "trip-name",
            [("time", TimeOfDay::of(start).to_string().into()), ("line", line.into())],
        )
    }

    pub(super) fn conflict(&self, game: &Game, conflict: &Conflict) -> String {
        let key = match conflict.kind {
            ConflictKind::Opposing => "conflict-opposing",
            ConflictKind::Headway => "conflict-headway",
            ConflictKind::Platform => "conflict-platform",
            ConflictKind::TurnRound => "conflict-turn",
        };
        let [first, second] = conflict.trips.map(|trip| self.trip(game, trip).into());
        let [from, to] = conflict.between.map(|station| self.station(game.world(), station).into());
        self.fill(key, [("first", first), ("second", second), ("from", from), ("to", to)])
    }
}

pub(super) fn mark_map(gui: &egui::Context, bench: &Bench) {
    let (painter, world) = (gui.layer_painter(LayerId::background()), bench.game.world());
    let (mut places, mut tags) = (BTreeSet::new(), Tags::default());
    for conflict in
        bench.conflicts.iter().filter(|conflict| places.insert(conflict.at)).take(MOST_MARKED)
    {
        let centre = conflict.at.centre();
        Ghost { painter: &painter, view: bench.view, world }.ring(centre, 1.2, CLASH);
        let foot =
            bench.view.locate(centre.extend(world.surface_at(centre))) - egui::vec2(0.0, 18.0);
        let text = bench.texts.fill(
            "conflict-mark",
            [
                ("time", TimeOfDay::of(conflict.time).to_string().into()),
                ("kind", (conflict.kind as u8).into()),
            ],
        );
        tags.place(&painter, foot, text, theme::REFUSED);
    }
}

pub(super) fn list(ui: &mut Ui, bench: &mut Bench, diagram: &mut Diagram) {
    let (game, texts) = (bench.game, bench.texts);
    let untimed =
        bench.survey.schedules().filter(|(_, schedule)| schedule.line.timetable.is_none());
    let untimed: Vec<&str> = untimed.map(|(_, schedule)| schedule.line.name.as_str()).collect();
    if !untimed.is_empty() {
        ui.colored_label(
            theme::ACCENT,
            texts.fill(
                "conflict-untimed",
                [("lines", untimed.join(", ").into()), ("count", untimed.len().into())],
            ),
        );
    }
    if bench.conflicts.is_empty() {
        if untimed.is_empty() {
            ui.colored_label(theme::GAIN, texts.say("conflict-none"));
        }
        ui.weak(texts.say("diagram-help"));
    }
    let (past, to_come) = bench.conflicts.split_at(
        bench.conflicts.iter().take_while(|conflict| conflict.time < game.clock().now()).count(),
    );
    for conflict in to_come.iter().chain(past).take(MOST_LISTED) {
        ui.horizontal(|ui| {
            ui.set_height(18.0);
            if ui.link(TimeOfDay::of(conflict.time).to_string()).clicked() {
                diagram.centre_on(game, conflict.time);
                bench.view.go_to_tile(conflict.at, game.world());
            }
            ui.add(egui::Label::new(texts.conflict(game, conflict)).truncate());
        });
    }
}

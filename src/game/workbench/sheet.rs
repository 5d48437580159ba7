//! Draws the diagram, and finds what the pointer is on.

use bevy_egui::egui::{self, Color32, Painter, Pos2, Rect, pos2, vec2};
use ensen_planning::{Journal, Stroke};
use ensen_sim::{ClockTime, TripId, VehicleId};
use ensen_world::StationId;

use super::Bench;
use super::chart::{CLASH, Chart, PAPER};
use crate::game::widgets::theme;

/// In points, how near the pointer must be to a train's line, and to one of its stops.
const REACH: f32 = 6.0;
const SINGLE_TRACK: Color32 = Color32::from_rgb(30, 33, 38);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grip {
    Trip(TripId),
    Stop(TripId, usize),
    /// A station that it runs through.
    Pass(TripId, StationId),
    Cancelled(TripId),
    Ran(VehicleId),
}

fn distance(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let share = (point - from).dot(to - from) / (to - from).length_sq().max(1e-6);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

pub(super) struct Sheet {
    pub chart: Chart,
    pub painter: Painter,
    pub length: f64,
}

impl Sheet {
    fn y(&self, metres: f64) -> f32 {
        self.chart.area.top() + self.chart.area.height() * (metres / self.length) as f32
    }

    fn ends(&self, start: ClockTime, stroke: &Stroke) -> [Pos2; 2] {
        [0, 1].map(|end| pos2(self.chart.x(start + stroke.times[end]), self.y(stroke.metres[end])))
    }

    /// Beside the names runs the track: two rails' worth where trains can pass, and one where not.
    pub fn rule(&self, bench: &Bench) {
        let (Self { chart, painter, .. }, corridor) = (self, &bench.survey.corridor);
        let (area, track) = (chart.area, egui::Stroke::new(1.5, theme::FAINT));
        painter.rect_filled(area.expand2(vec2(0.0, 5.0)), 3, PAPER);
        painter.vline(area.left() - 10.0, area.y_range(), track);
        let mut double_from = 0.0;
        for single in corridor.single_track.iter().chain([&(self.length..self.length)]) {
            painter.vline(area.left() - 6.0, self.y(double_from)..=self.y(single.start), track);
            painter.rect_filled(
                Rect::from_x_y_ranges(area.x_range(), self.y(single.start)..=self.y(single.end)),
                0,
                SINGLE_TRACK,
            );
            double_from = single.end;
        }
        chart.rule(painter, true);
        let mut named_at = f32::MIN;
        for &(station, metres) in &corridor.stations {
            painter.hline(area.x_range(), self.y(metres), egui::Stroke::new(1.0, theme::HOVERED));
            if self.y(metres) > named_at + 11.0 {
                named_at = self.y(metres);
                chart.name(
                    painter,
                    named_at,
                    bench.texts.station(bench.game.world(), station),
                    theme::TEXT,
                );
            }
        }
    }

    /// Gives what the pointer is on. The journals are of what ran, and of a rehearsal.
    pub fn trains(
        &self,
        bench: &Bench,
        journals: [Option<&Journal>; 2],
        pointer: Option<Pos2>,
    ) -> Option<Grip> {
        let (times, corridor) = (self.chart.times(), &bench.survey.corridor);
        let mut nearest: Option<(f32, Grip)> = None;
        let mut offer = |grip: Grip, ends: [Pos2; 2], advantage: f32| {
            let near = pointer
                .map(|at| distance(at, ends))
                .filter(|&points| points < REACH)
                .map(|points| points - advantage);
            nearest = near
                .filter(|&near| nearest.is_none_or(|best| near < best.0))
                .map(|near| (near, grip))
                .or(nearest);
        };
        for (line, schedule) in bench.survey.schedules() {
            let colour = theme::livery(schedule.line.colour).lerp_to_gamma(Color32::WHITE, 0.15);
            for (journal, strength) in journals.into_iter().zip([0.5, 0.28]) {
                for (train, stroke) in
                    journal.iter().flat_map(|journal| journal.strokes(bench.survey, line, &times))
                {
                    self.painter.line_segment(
                        self.ends(0, &stroke),
                        egui::Stroke::new(4.0, colour.gamma_multiply(strength)),
                    );
                    offer(Grip::Ran(train), self.ends(0, &stroke), -REACH);
                }
            }
            let strokes = corridor.strokes(schedule);
            for (&start, stroke) in schedule
                .line
                .cancelled
                .iter()
                .flat_map(|start| strokes.iter().map(move |it| (start, it)))
            {
                let ends = self.ends(start, stroke);
                if self.chart.area.intersects(Rect::from_points(&ends).expand(1.0)) {
                    self.painter.extend(egui::Shape::dashed_line(
                        &ends,
                        egui::Stroke::new(1.0, colour.gamma_multiply(0.6)),
                        3.0,
                        4.0,
                    ));
                    offer(Grip::Cancelled(TripId { line, start }), ends, 0.0);
                }
            }
            for start in schedule.starts(&times) {
                let trip = TripId { line, start };
                for (index, stroke) in strokes.iter().enumerate() {
                    let ends = self.ends(start, stroke);
                    self.painter.line_segment(
                        ends,
                        egui::Stroke::new(if stroke.is_stop() { 2.5 } else { 1.5 }, colour),
                    );
                    let passes =
                        strokes.get(index + 1).is_some_and(|next| next.call == stroke.call);
                    let station =
                        corridor.stations.iter().find(|row| passes && row.1 == stroke.metres[1]);
                    match station {
                        _ if stroke.is_stop() => offer(Grip::Stop(trip, stroke.call), ends, REACH),
                        Some(row) => offer(Grip::Pass(trip, row.0), [ends[1]; 2], REACH),
                        None => {}
                    }
                    offer(Grip::Trip(trip), ends, 0.0);
                }
            }
        }
        nearest.map(|(_, grip)| grip)
    }

    /// Gives the words for the one under the pointer.
    pub fn conflicts(&self, bench: &Bench, pointer: Option<Pos2>) -> Option<String> {
        let mut pointed_at = None;
        for conflict in
            bench.conflicts.iter().filter(|conflict| self.chart.times().contains(&conflict.time))
        {
            let Some(metres) = bench.survey.metres_of(conflict) else { continue };
            let at = pos2(self.chart.x(conflict.time), self.y(metres));
            self.painter.circle(at, 5.5, CLASH, egui::Stroke::new(1.5, theme::TEXT));
            pointed_at = pointed_at
                .or(pointer.filter(|pointer| pointer.distance(at) < REACH).map(|_| conflict));
        }
        pointed_at.map(|conflict| bench.texts.conflict(bench.game, conflict))
    }
}

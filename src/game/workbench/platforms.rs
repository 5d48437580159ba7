//! Which train holds each platform of a station, on the diagram's own scale of time.

use std::ops::Range;

use bevy_egui::egui::{self, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use ensen_world::StationId;

use super::Bench;
use super::chart::{CLASH, Chart, NAMES, PAPER};
use crate::game::widgets::{choice, theme};

const ROW: f32 = 20.0;

#[derive(Default)]
pub struct Choice(Option<StationId>);

impl Choice {
    pub(super) fn show(&mut self, ui: &mut Ui, bench: &Bench, span: Range<f64>) {
        let (world, rows) = (bench.game.world(), &bench.survey.corridor.stations);
        let mut station =
            self.0.filter(|&id| rows.iter().any(|row| row.0 == id)).unwrap_or(rows[0].0);
        egui::ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                choice(
                    ui,
                    &mut station,
                    rows.iter().map(|row| (row.0, bench.texts.station(world, row.0).to_owned())),
                )
            });
        });
        self.0 = Some(station);
        let count = world.network().platforms(station).len();
        let (response, painter) =
            ui.allocate_painter(vec2(ui.available_width(), ROW * count as f32), Sense::hover());
        let chart = Chart {
            area: Rect::from_min_max(
                response.rect.min + vec2(NAMES, 0.0),
                response.rect.max - vec2(2.0, 0.0),
            ),
            span,
        };
        let y = |platform: usize| chart.area.top() + ROW * (platform as f32 - 0.5);
        painter.rect_filled(chart.area, 3, PAPER);
        chart.rule(&painter, false);
        for number in 1..=count {
            chart.name(
                &painter,
                y(number),
                &bench.texts.fill("platform-number", [("number", number.into())]),
                theme::TEXT,
            );
        }
        let (painter, mut pointed_at) = (painter.with_clip_rect(chart.area), None);
        for stand in
            bench.survey.stands(chart.times()).into_iter().filter(|stand| stand.station == station)
        {
            let middle = y(stand.platform.into());
            let bar = Rect::from_x_y_ranges(
                chart.x(stand.span.start)..=chart.x(stand.span.end),
                middle - 7.0..=middle + 7.0,
            );
            let colour =
                theme::livery(bench.game.line(stand.trip.line).map_or([0; 3], |line| line.colour));
            let edge = if stand.taken_by.is_some() {
                Stroke::new(2.5, CLASH)
            } else {
                Stroke::new(1.0, PAPER)
            };
            painter.rect(bar, 3, colour.gamma_multiply(0.85), edge, StrokeKind::Inside);
            pointed_at = response
                .hover_pos()
                .filter(|&at| bar.contains(at))
                .map(|_| stand.trip)
                .or(pointed_at);
        }
        chart.mark_now(&painter, bench.game.clock().now());
        pointed_at
            .map(|trip| response.on_hover_text_at_pointer(bench.texts.trip(bench.game, trip)));
    }
}

//! Each train's trips in one day, as a chart.

use bevy_egui::egui::{self, Rect, Sense, Stroke, Ui, pos2, vec2};
use ensen_planning::{Duties, Turn};
use ensen_sim::{ClockTime, DAY, TimeOfDay};

use super::Bench;
use super::chart::{CLASH, Chart, NAMES, PAPER};
use crate::game::widgets::theme;

const ROW: f32 = 15.0;
/// Above the rows, for the times.
const HEAD: f32 = 20.0;
/// The railway's day begins in the small hours.
const DAY_BEGINS: ClockTime = 4 * 3600;

pub(super) fn show(ui: &mut Ui, bench: &Bench) {
    let (game, texts) = (bench.game, bench.texts);
    let head = game.rail().family(bench.line).next().unwrap_or(bench.line);
    let start = (game.clock().now() - DAY_BEGINS).div_euclid(DAY) * DAY + DAY_BEGINS;
    let duties =
        Duties::of(bench.survey.family(head), (start..start + DAY, &game.clock()), usize::MAX);
    let (owned, count) = (game.fleet().roster(head).len(), duties.trains.len());
    if count == 0 {
        return drop(ui.weak(texts.say("duties-none")));
    }
    let trips = duties.trains.iter().map(Vec::len).sum::<usize>();
    let summary = texts.fill(
        "duties-summary",
        [("trips", trips.into()), ("needed", count.into()), ("trains", owned.into())],
    );
    ui.colored_label(if count > owned { theme::ACCENT } else { theme::FAINT }, summary);
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), HEAD + ROW * count as f32), Sense::hover());
    let area = Rect::from_min_max(
        response.rect.min + vec2(NAMES, HEAD),
        response.rect.max - vec2(2.0, 0.0),
    );
    let chart = Chart { area, span: start as f64..(start + DAY) as f64 };
    painter.rect_filled(area, 3, PAPER);
    chart.rule(&painter, true);
    let mut pointed_at = None;
    for (row, turns) in duties.trains.iter().enumerate() {
        let (y, colour) =
            (area.top() + ROW * (row as f32 + 0.5), if row < owned { theme::TEXT } else { CLASH });
        chart.name(
            &painter,
            y,
            &texts.fill("duties-train", [("number", (row + 1).into())]),
            colour,
        );
        let on_chart = painter.with_clip_rect(area);
        for [last, next] in
            turns.array_windows().filter(|[last, next]| last.ends[1] != next.ends[0])
        {
            let ends = [next.span.start - duties.transfer, next.span.start]
                .map(|time| pos2(chart.x(time.max(last.span.end)), y));
            on_chart.extend(egui::Shape::dashed_line(
                &ends,
                Stroke::new(1.5, theme::FAINT),
                3.0,
                2.0,
            ));
        }
        for turn in turns {
            let bar = Rect::from_x_y_ranges(
                chart.x(turn.span.start)..=chart.x(turn.span.end) - 1.0,
                y - 5.0..=y + 5.0,
            );
            on_chart.rect_filled(
                bar,
                2,
                theme::livery(game.line(turn.trip.line).map_or([0; 3], |it| it.colour)),
            );
            pointed_at = pointed_at
                .or(response.hover_pos().filter(|&at| bar.expand(1.0).contains(at)).map(|_| turn));
        }
    }
    chart.mark_now(&painter.with_clip_rect(area), game.clock().now());
    if let Some(Turn { trip, span, ends }) = pointed_at {
        let values = [
            ("trip", texts.trip(game, *trip).into()),
            ("station", bench.texts.station(game.world(), ends[1]).into()),
            ("time", TimeOfDay::of(span.end).to_string().into()),
        ];
        response.on_hover_text_at_pointer(texts.fill("duties-turn", values));
    }
}

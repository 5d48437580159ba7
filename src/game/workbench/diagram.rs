//! Time across and stations down: the plan, what ran, and the dragging that changes the plan.

use std::ops::Range;

use bevy_egui::egui::{self, CursorIcon, Key, Rect, Response, Sense, Ui, pos2, vec2};
use ensen_planning::{Journal, services};
use ensen_sim::{Clock, ClockTime, Command, DAY, Game, Line, LineId, TripId};

use super::Bench;
use super::chart::{Chart, NAMES};
use super::sheet::{Grip, Sheet};
use crate::game::input::pointer::wheel_notches;
use crate::game::widgets::{Texts, choice, tag, text_button, theme};

const DWELL_STEP: f64 = 15.0;
/// In train time, what the diagram shows at first.
const USUAL_SECONDS: f64 = 1200.0;
/// The share of the diagram that is in the past, while it keeps up with the clock.
const PAST: f64 = 0.25;

struct Drag {
    trip: TripId,
    stop: Option<usize>,
    before: Line,
    seconds: f64,
}

#[derive(Default)]
pub struct Diagram {
    /// At its left edge. Without one, it keeps up with the clock.
    start: Option<f64>,
    /// Steps in from the usual width.
    zoom: f64,
    moves_one: bool,
    drag: Option<Drag>,
}

impl Diagram {
    pub fn span(&self, game: &Game) -> Range<f64> {
        let width = (game.clock().on_face(USUAL_SECONDS) as f64 * 0.8_f64.powf(self.zoom))
            .clamp(300.0, DAY as f64);
        let start = self.start.unwrap_or(game.clock().now() as f64 - PAST * width);
        start..start + width
    }

    pub fn centre_on(&mut self, game: &Game, time: ClockTime) {
        let span = self.span(game);
        self.start = Some(time as f64 - (span.end - span.start) / 2.0);
    }

    pub fn buttons(&mut self, ui: &mut Ui, texts: &Texts) {
        choice(
            ui,
            &mut self.moves_one,
            [(false, texts.say("diagram-move-all")), (true, texts.say("diagram-move-one"))],
        );
        ui.separator();
        if text_button(ui, &texts.say("diagram-now"), false).clicked() {
            self.start = None;
        }
    }

    /// The line as the drag under way would leave it.
    pub fn dragged(&self, clock: &Clock) -> Option<(LineId, Line)> {
        let drag @ Drag { trip, stop, before, .. } = self.drag.as_ref()?;
        let (mut line, minutes, longer) = (before.clone(), drag.minutes(), drag.longer());
        match (*stop, &mut line.timetable) {
            (Some(call), _) if longer != 0 => {
                line.set_dwell(call, before.dwell(call, clock) + longer, clock)
            }
            (None, Some(timetable)) if minutes != 0 && self.moves_one => {
                timetable.shift_one(trip.start, minutes)
            }
            (None, Some(timetable)) if minutes != 0 => timetable.shift(minutes),
            _ => {}
        }
        Some((trip.line, line))
    }

    /// Says whether a drag has ended.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        bench: &mut Bench,
        height: f32,
        rehearsed: Option<&Journal>,
    ) -> bool {
        let (response, painter) =
            ui.allocate_painter(vec2(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
        let area = Rect::from_min_max(
            response.rect.min + vec2(NAMES, 22.0),
            response.rect.max - vec2(2.0, 8.0),
        );
        let chart = Chart { area, span: self.span(bench.game) };
        let sheet = Sheet { chart, painter, length: bench.survey.corridor.length() };
        sheet.rule(bench);
        let sheet =
            Sheet { painter: sheet.painter.with_clip_rect(area.expand2(vec2(0.0, 6.0))), ..sheet };
        let pressed_at = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.contains_pointer() || response.dragged());
        let journals = [Some(bench.journal), rehearsed];
        let grip = sheet.trains(
            bench,
            journals,
            pressed_at.or(response.hover_pos()).filter(|_| self.drag.is_none()),
        );
        sheet.chart.mark_now(&sheet.painter, bench.game.clock().now());
        let conflict = sheet.conflicts(bench, response.hover_pos());
        let tip = match (&self.drag, conflict) {
            (Some(drag), _) => Some(drag.words(bench.texts)),
            (None, Some(words)) => Some(words),
            (None, None) => grip.map(|grip| grip.words(bench)),
        };
        if let Some((tip, at)) = tip.zip(response.hover_pos()) {
            let above =
                ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, response.id));
            tag(&above, pos2(at.x.max(320.0), at.y - 14.0), tip, theme::STATION);
        }
        self.steer(&response, bench, &sheet.chart, grip)
    }

    fn steer(
        &mut self,
        response: &Response,
        bench: &mut Bench,
        chart: &Chart,
        grip: Option<Grip>,
    ) -> bool {
        let (game, context) = (bench.game, &response.ctx);
        let (pointer, pressed_at) =
            context.input(|input| (input.pointer.latest_pos(), input.pointer.press_origin()));
        if let Some(at) = response.hover_pos().filter(|_| self.drag.is_none()) {
            let notches: f32 = context.input(|input| {
                input.events.iter().map(|event| wheel_notches(event, input.pixels_per_point)).sum()
            });
            if notches != 0.0 {
                let share = f64::from((at.x - chart.area.left()) / chart.area.width());
                self.zoom = (self.zoom + f64::from(notches)).clamp(-20.0, 14.0);
                let span = self.span(game);
                self.start = Some(
                    chart.span.start
                        + share * (chart.span.end - chart.span.start - span.end + span.start),
                );
            }
        }
        let held = match grip {
            Some(Grip::Trip(trip) | Grip::Pass(trip, _)) => Some((trip, None)),
            Some(Grip::Stop(trip, call)) => Some((trip, Some(call))),
            _ => None,
        };
        if held.is_some() || self.drag.is_some() {
            context.set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        if let Some((trip, stop)) =
            held.filter(|_| response.drag_started_by(egui::PointerButton::Primary))
        {
            self.drag = game.line(trip.line).map(|line| Drag {
                trip,
                stop,
                before: line.clone(),
                seconds: 0.0,
            });
            self.start = Some(chart.span.start);
        }
        match (&mut self.drag, pointer.zip(pressed_at)) {
            (Some(drag), Some((at, from))) => {
                drag.seconds = f64::from(at.x - from.x) * chart.seconds_per_point()
            }
            (None, _) if response.dragged() => {
                self.start = Some(
                    chart.span.start
                        - f64::from(response.drag_delta().x) * chart.seconds_per_point(),
                );
            }
            _ => {}
        }
        match grip {
            Some(grip) if response.secondary_clicked() => {
                bench.requests.extend(grip.toggle(bench).map(Into::into))
            }
            None if response.secondary_clicked()
                && let Some(at) = pointer =>
            {
                let time = chart.span.start
                    + f64::from(at.x - chart.area.left()) * chart.seconds_per_point();
                let trip =
                    TripId { line: bench.line, start: (time / 60.0).round() as ClockTime * 60 };
                bench.requests.extend(toggled_trip(bench, trip).map(Into::into));
            }
            Some(Grip::Ran(train)) if response.clicked() => bench.view.following = Some(train),
            _ if response.clicked() => {
                bench.view.following = held.and_then(|(trip, _)| game.rail().train_for(trip))
            }
            _ => {}
        }
        let is_called_off = context.input(|input| input.key_pressed(Key::Escape));
        if self.drag.is_none() || (response.dragged() && !is_called_off) {
            return false;
        }
        let dragged = self.dragged(&game.clock()).filter(|_| !is_called_off);
        bench.requests.extend(
            dragged.map(|(id, line)| services::change_with_portions(game, id, line).into()),
        );
        self.drag = None;
        true
    }
}

/// Cancels a trip that is still to come, or adds one, for that day only.
fn toggled_trip(bench: &Bench, trip: TripId) -> Option<Command> {
    let now = bench.game.clock().now();
    let mut line =
        bench.game.line(trip.line).filter(|_| trip.start > now && !bench.is_editing)?.clone();
    line.toggle_trip(trip.start, now);
    Some(Command::SetLine(trip.line, Some(line)))
}

impl Drag {
    /// By which it moves a trip.
    fn minutes(&self) -> i64 {
        (self.seconds / 60.0).round() as i64
    }

    /// By which it lengthens a stop.
    fn longer(&self) -> ClockTime {
        ((self.seconds / DWELL_STEP).round() * DWELL_STEP) as ClockTime
    }

    fn words(&self, texts: &Texts) -> String {
        match self.stop {
            Some(_) => {
                texts.fill("diagram-longer", [("seconds", format!("{:+}", self.longer()).into())])
            }
            None => {
                texts.fill("diagram-later", [("minutes", format!("{:+}", self.minutes()).into())])
            }
        }
    }
}

impl Grip {
    fn words(self, bench: &Bench) -> String {
        let (key, trip) = match self {
            Self::Trip(trip) => ("diagram-trip", trip),
            Self::Stop(trip, _) => ("diagram-stop", trip),
            Self::Pass(trip, _) => ("diagram-pass", trip),
            Self::Cancelled(trip) => ("diagram-cancelled", trip),
            Self::Ran(train) => {
                return bench.texts.fill(
                    "diagram-ran",
                    [("train", bench.texts.train_name(bench.game, train).into())],
                );
            }
        };
        bench.texts.fill(key, [("trip", bench.texts.trip(bench.game, trip).into())])
    }

    /// Between calling at a station and running through it, or between running and not.
    fn toggle(self, bench: &Bench) -> Option<Command> {
        let (trip, station) = match self {
            Self::Stop(trip, call) => (trip, bench.game.line(trip.line)?.call(call).station),
            Self::Pass(trip, station) => (trip, station),
            Self::Trip(trip) | Self::Cancelled(trip) => return toggled_trip(bench, trip),
            Self::Ran(_) => return None,
        };
        let line =
            bench.survey.corridor.with_stop_toggled(bench.survey.schedule(trip.line)?, station)?;
        Some(Command::SetLine(trip.line, Some(line)))
    }
}

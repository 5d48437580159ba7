//! A sheet with time across it, which the diagram and the platform chart share.

use std::ops::Range;

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Rect, Stroke, pos2};
use ensen_sim::{ClockTime, TimeOfDay};

use crate::game::widgets::theme;

/// The room on the left for names.
pub const NAMES: f32 = 104.0;
pub const PAPER: Color32 = Color32::from_rgb(12, 18, 28);
pub const CLASH: Color32 = Color32::from_rgb(255, 84, 72);
const LABEL_POINTS: f64 = 56.0;

pub struct Chart {
    pub area: Rect,
    pub span: Range<f64>,
}

impl Chart {
    pub fn seconds_per_point(&self) -> f64 {
        (self.span.end - self.span.start) / f64::from(self.area.width())
    }

    pub fn x(&self, time: ClockTime) -> f32 {
        self.area.left() + ((time as f64 - self.span.start) / self.seconds_per_point()) as f32
    }

    pub fn times(&self) -> Range<ClockTime> {
        self.span.start as ClockTime..self.span.end as ClockTime + 1
    }

    /// With the times above it, if there is room for them.
    pub fn rule(&self, painter: &Painter, is_labelled: bool) {
        let steps = [60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800];
        let step = steps
            .into_iter()
            .find(|&step| step as f64 >= LABEL_POINTS * self.seconds_per_point())
            .unwrap_or(21_600);
        let times = (self.times().start.div_euclid(step) + 1..=self.times().end.div_euclid(step))
            .map(|count| count * step);
        for time in times {
            let colour = if time % 3600 == 0 { theme::HOVERED } else { theme::FIELD };
            painter.vline(self.x(time), self.area.y_range(), Stroke::new(1.0, colour));
            if is_labelled && self.x(time) < self.area.right() - 14.0 {
                let (foot, text) = (pos2(self.x(time), self.area.top() - 6.0), TimeOfDay::of(time));
                painter.text(
                    foot,
                    Align2::CENTER_BOTTOM,
                    text,
                    FontId::proportional(11.5),
                    theme::FAINT,
                );
            }
        }
    }

    pub fn mark_now(&self, painter: &Painter, now: ClockTime) {
        painter.vline(
            self.x(now),
            self.area.y_range().expand(5.0),
            Stroke::new(1.5, theme::ACCENT),
        );
    }

    pub fn name(&self, painter: &Painter, y: f32, name: &str, colour: Color32) {
        let place = pos2(self.area.left() - 16.0, y);
        painter.text(place, Align2::RIGHT_CENTER, name, FontId::proportional(12.5), colour);
    }
}

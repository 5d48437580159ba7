//! Words that stand on the map.

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Vec2, vec2};

use super::names::name_words;
use super::theme;

/// Text on a rounded plate, standing on `foot`, but kept within the window.
pub fn tag(painter: &Painter, foot: Pos2, text: String, fill: Color32) {
    tag_at(painter, (Align2::CENTER_BOTTOM, foot), text, fill);
}

/// Gives its plate.
pub fn tag_at(
    painter: &Painter,
    (side, point): (Align2, Pos2),
    text: String,
    fill: Color32,
) -> Rect {
    let window = painter.ctx().content_rect();
    let galley = painter.layout(text, FontId::proportional(13.5), Color32::WHITE, 700.0);
    let wanted = side.anchor_size(point.round(), galley.size() + 2.0 * PADDING);
    let inside = wanted.min.min(window.max - wanted.size()).max(window.min);
    let plate = Rect::from_min_size(
        if window.contains(point) { inside } else { wanted.min },
        wanted.size(),
    );
    painter.rect_filled(plate, 5, fill.gamma_multiply(0.92));
    name_words(painter.ctx(), plate, galley.text());
    painter.galley(plate.min + PADDING, galley, Color32::WHITE);
    plate
}

const PADDING: Vec2 = vec2(7.0, 2.0);

/// Tags that give way to those placed before them.
#[derive(Default)]
pub struct Tags(Vec<Rect>);

impl Tags {
    pub fn place(
        &mut self,
        painter: &Painter,
        foot: Pos2,
        text: String,
        fill: Color32,
    ) -> Option<Rect> {
        self.plate(painter, foot, (text, 13.5), [fill.gamma_multiply(0.92), Color32::WHITE])
    }

    /// A count on a small plate to the right of `left`, if there is room.
    pub fn badge(&mut self, painter: &Painter, left: Pos2, count: u32, fill: Color32) {
        let galley =
            painter.layout_no_wrap(count.to_string(), FontId::proportional(11.5), Color32::WHITE);
        let plate =
            Align2::LEFT_CENTER.anchor_size(left + vec2(2.0, 0.0), galley.size() + vec2(9.0, 3.0));
        if self.0.iter().all(|other| !other.intersects(plate)) {
            painter.rect_filled(plate, 8, fill.gamma_multiply(0.92));
            painter.galley(plate.center() - galley.size() / 2.0, galley, Color32::WHITE);
            self.0.push(plate);
        }
    }

    /// A town's name: small and dark on pale, where a station's is pale on dark.
    pub fn heading(&mut self, painter: &Painter, foot: Pos2, text: String) {
        self.plate(painter, foot, (text, 11.0), [theme::TEXT.gamma_multiply(0.62), theme::CARD]);
    }

    fn plate(
        &mut self,
        painter: &Painter,
        foot: Pos2,
        (text, size): (String, f32),
        [fill, ink]: [Color32; 2],
    ) -> Option<Rect> {
        let galley = painter.layout(text, FontId::proportional(size), ink, 700.0);
        let wanted = Align2::CENTER_BOTTOM.anchor_size(foot.round(), galley.size() + 2.0 * PADDING);
        let places =
            [0.0, -1.0].map(|rows| wanted.translate(vec2(0.0, rows * (wanted.height() + 2.0))));
        let plate = places
            .into_iter()
            .find(|plate| self.0.iter().all(|other| !other.intersects(*plate)))?;
        painter.rect_filled(plate, 5, fill);
        name_words(painter.ctx(), plate, galley.text());
        painter.galley(plate.min + PADDING, galley, ink);
        self.0.push(plate);
        Some(plate)
    }
}

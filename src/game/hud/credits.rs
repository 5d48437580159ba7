//! Whose data a map was made from. Such licences ask for that wherever the map is seen, so photos have it too.

use bevy::prelude::*;
use bevy_egui::egui::{self, FontId, LayerId};

use crate::game::input::Gui;
use crate::game::session::Session;
use crate::game::widgets::theme;

pub fn show(gui: Res<Gui>, session: Res<Session>) {
    let credits = &session.game.rules().credits;
    if credits.is_empty() {
        return;
    }
    let (painter, window) = (gui.layer_painter(LayerId::background()), gui.content_rect());
    let text = painter.layout(credits.join("\n"), FontId::proportional(11.0), theme::TEXT, 300.0);
    let corner = window.left_bottom()
        + egui::vec2(theme::MARGIN + 4.0, -theme::TOOLBAR.y - 2.0 * theme::MARGIN - text.size().y);
    painter.rect_filled(
        egui::Rect::from_min_size(corner, text.size()).expand(4.0),
        4,
        theme::CARD.gamma_multiply(0.7),
    );
    painter.galley(corner, text, theme::TEXT);
}

//! The few widgets that every panel is made of.

use std::hash::Hash;
use std::ops::RangeInclusive;

use bevy_egui::egui::{
    self, Align2, Color32, FontId, Painter, Pos2, Rect, Response, Sense, Ui, Vec2, vec2,
};

use super::{Icon, theme};

/// A floating card, `offset` inwards from where `anchor` puts it in the window.
pub fn card<R>(
    context: &egui::Context,
    id: &str,
    anchor: Align2,
    offset: Vec2,
    padding: i8,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    let inwards = -anchor.to_sign() * (offset + Vec2::splat(theme::MARGIN));
    let area = egui::Area::new(egui::Id::new(id)).anchor(anchor, inwards).fade_in(false);
    let shadow =
        egui::Shadow { offset: [0, 2], blur: 8, spread: 0, color: Color32::from_black_alpha(70) };
    let frame = egui::Frame::new()
        .fill(theme::CARD)
        .corner_radius(theme::ROUNDING)
        .inner_margin(padding)
        .shadow(shadow);
    area.show(context, |ui| frame.show(ui, contents).inner).inner
}

/// Draws a button's background, and gives the colour for its face.
fn button_back(ui: &mut Ui, size: Vec2, is_on: bool) -> (Response, Color32) {
    // Not focusable, so that Tab and Space keep their meaning for the game.
    let response = ui.allocate_response(size, Sense::CLICK);
    let (back, face) = match () {
        () if is_on => (theme::ACCENT, theme::CARD),
        () if response.hovered() => (theme::HOVERED, theme::TEXT),
        () => (Color32::TRANSPARENT, theme::TEXT),
    };
    ui.painter().rect_filled(response.rect, 6, back);
    (response, face)
}

pub fn icon_button(ui: &mut Ui, icon: Icon, is_on: bool) -> Response {
    let (response, colour) = button_back(ui, Vec2::splat(32.0), is_on);
    icon.paint(ui.painter(), response.rect.center(), colour);
    response
}

pub fn text_button(ui: &mut Ui, text: &str, is_on: bool) -> Response {
    let width =
        ui.painter().layout_no_wrap(text.into(), FontId::proportional(14.0), theme::TEXT).size().x;
    let (response, colour) = button_back(ui, vec2((width + 14.0).max(28.0), 24.0), is_on);
    ui.painter().text(
        response.rect.center(),
        Align2::CENTER_CENTER,
        text,
        FontId::proportional(14.0),
        colour,
    );
    response
}

pub fn tool_button(ui: &mut Ui, icon: Icon, text: &str, is_on: bool) -> Response {
    let (response, colour) = button_back(ui, vec2(60.0, 48.0), is_on);
    icon.paint(ui.painter(), response.rect.center() - vec2(0.0, 8.0), colour);
    ui.painter().text(
        response.rect.center_bottom() - vec2(0.0, 3.0),
        Align2::CENTER_BOTTOM,
        text,
        FontId::proportional(12.0),
        colour,
    );
    response
}

/// A row of buttons of which one is on.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
) {
    for (option, text) in options {
        if text_button(ui, &text, *value == option).clicked() {
            *value = option;
        }
    }
}

/// A number between a minus and a plus.
pub fn stepper<T>(ui: &mut Ui, value: &mut T, range: RangeInclusive<T>, step: T)
where
    T: Copy + Into<i32> + TryFrom<i32>,
{
    let (least, most, now) = ((*range.start()).into(), (*range.end()).into(), (*value).into());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let less = text_button(ui, "−", false).clicked();
        let typed = entry(ui, ui.next_auto_id(), &now.to_string(), 38.0)
            .and_then(|text| text.trim().parse().ok());
        let more = text_button(ui, "+", false).clicked();
        let stepped = now + step.into() * (i32::from(more) - i32::from(less));
        if less || more || typed.is_some() {
            *value = T::try_from(typed.unwrap_or(stepped).clamp(least, most)).unwrap_or(*value);
        }
    });
}

/// A text field that gives its text once, when the player is done with it.
pub fn entry(
    ui: &mut Ui,
    id: impl Hash + std::fmt::Debug,
    current: &str,
    width: f32,
) -> Option<String> {
    let id = ui.make_persistent_id(id);
    let mut text =
        ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.to_owned());
    let response = ui.add_sized(
        [width, 22.0],
        egui::TextEdit::singleline(&mut text).id(id.with("field")).char_limit(60),
    );
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !is_cancelled && text != current).then_some(text)
}

pub fn swatch(ui: &mut Ui, colour: [u8; 3]) -> Response {
    let response = ui.allocate_response(vec2(14.0, 18.0), Sense::CLICK);
    ui.painter().rect_filled(response.rect.shrink2(vec2(0.0, 2.0)), 4, theme::livery(colour));
    response
}

/// Text on a rounded plate, standing on `foot`.
pub fn tag(painter: &Painter, foot: Pos2, text: String, fill: Color32) {
    Tags::default().place(painter, foot, text, fill);
}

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
        const PADDING: Vec2 = vec2(7.0, 2.0);
        let galley = painter.layout(text, FontId::proportional(13.5), Color32::WHITE, 700.0);
        let wanted = Align2::CENTER_BOTTOM.anchor_size(foot.round(), galley.size() + 2.0 * PADDING);
        let places =
            [0.0, -1.0].map(|rows| wanted.translate(vec2(0.0, rows * (wanted.height() + 2.0))));
        let plate = places
            .into_iter()
            .find(|plate| self.0.iter().all(|other| !other.intersects(*plate)))?;
        painter.rect_filled(plate, 5, fill.gamma_multiply(0.92));
        painter.galley(plate.min + PADDING, galley, Color32::WHITE);
        self.0.push(plate);
        Some(plate)
    }
}

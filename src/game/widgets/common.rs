//! The few widgets that every panel is made of.

use std::hash::Hash;
use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Response, Sense, Ui, Vec2, vec2};

use super::{Icon, name_control, theme};

/// A field no wider than this holds a number or a time, which is typed over rather than edited.
const NUMBER_WIDTH: f32 = 96.0;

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
    let place =
        context.memory(|memory| memory.area_rect(egui::Id::new(id))).unwrap_or(Rect::NOTHING);
    let (ghosts, is_dragging): (Vec<Rect>, bool) =
        context.data(|data| data.get_temp(egui::Id::new("ghosts"))).unwrap_or_default();
    // The pointer is often on its way to the bars at the bottom, so those give way only to a drag.
    let gives_way = (is_dragging || anchor != Align2::CENTER_BOTTOM)
        && ghosts.iter().any(|ghost| ghost.intersects(place));
    let shown = area.show(context, |ui| {
        ui.multiply_opacity(if gives_way { 0.2 } else { 1.0 });
        card_frame(padding).show(ui, contents).inner
    });
    shown.inner
}

/// Cards fade where they would hide these parts of what is being built.
pub fn keep_clear(context: &egui::Context, ghosts: Vec<Rect>, is_dragging: bool) {
    context.data_mut(|data| data.insert_temp(egui::Id::new("ghosts"), (ghosts, is_dragging)));
}

pub fn card_frame(padding: i8) -> egui::Frame {
    let shadow =
        egui::Shadow { offset: [0, 2], blur: 8, spread: 0, color: Color32::from_black_alpha(70) };
    egui::Frame::new()
        .fill(theme::CARD)
        .corner_radius(theme::ROUNDING)
        .inner_margin(padding)
        .shadow(shadow)
}

/// Lets [`point_out`] find a button.
pub fn name_button(button: &Response, name: &str) {
    button.ctx.data_mut(|data| data.insert_temp(egui::Id::new(("button", name)), button.rect));
}

/// Draws a pulsing ring round a button.
pub fn point_out(context: &egui::Context, name: &str) {
    if let Some(rect) = context.data(|data| data.get_temp::<Rect>(egui::Id::new(("button", name))))
    {
        let swell = 2.5 + 2.0 * (context.input(|input| input.time) * 5.0).sin() as f32;
        let painter = context
            .layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::new("ring")));
        painter.rect_stroke(
            rect.expand(swell),
            8,
            egui::Stroke::new(2.5, theme::ACCENT),
            egui::StrokeKind::Outside,
        );
    }
}

/// The button that a dialog suggests.
pub fn main_button(ui: &mut Ui, text: String) -> Response {
    ui.add(egui::Button::new(egui::RichText::new(text).color(theme::CARD)).fill(theme::ACCENT))
}

/// Two of equal width, whose contents keep their own.
pub fn columns(ui: &mut Ui, contents: impl FnOnce(&mut Ui, &mut Ui)) {
    ui.columns_const(|[left, right]| {
        left.vertical(|left| right.vertical(|right| contents(left, right)));
    });
}

/// A thin bar, filled to a share from 0 to 1.
pub fn meter(ui: &mut Ui, share: f32, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 6.0), Sense::hover());
    ui.painter().rect_filled(rect, 3, theme::FIELD);
    ui.painter().rect_filled(
        rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0)),
        3,
        colour,
    );
}

/// A name on the left and its figure on the right.
pub fn figure(ui: &mut Ui, name: String, value: impl Into<egui::WidgetText>) {
    egui::Sides::new().height(17.0).shrink_left().truncate().show(
        ui,
        |ui| ui.weak(name),
        |ui| ui.label(value),
    );
}

/// A number that is typed. It changes once, when the player is done with it.
pub fn amount(ui: &mut Ui, value: &mut i64, range: RangeInclusive<i64>) {
    let typed = entry(ui, ui.next_auto_id(), &value.to_string(), NUMBER_WIDTH);
    if let Some(typed) = typed.and_then(|text| text.replace([',', ' '], "").parse::<i64>().ok()) {
        *value = typed.clamp(*range.start(), *range.end());
    }
}

/// Draws a button's background, and gives the colour for its face.
pub(super) fn button_back(ui: &mut Ui, size: Vec2, name: &str, is_on: bool) -> (Response, Color32) {
    // Not focusable, so that Tab and Space keep their meaning for the game.
    let response = ui.allocate_response(size, Sense::CLICK);
    name_control(&response, name, is_on);
    let (back, face) = if is_on {
        (theme::ACCENT, theme::CARD)
    } else if response.hovered() {
        (theme::HOVERED, theme::TEXT)
    } else {
        (Color32::TRANSPARENT, theme::TEXT)
    };
    ui.painter().rect_filled(response.rect, 6, back);
    (response, face)
}

/// Its name shows as a tip.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: String, is_on: bool) -> Response {
    let (response, colour) = button_back(ui, Vec2::splat(32.0), &name, is_on);
    icon.paint(ui.painter(), response.rect.center(), colour);
    response.on_hover_text(name)
}

pub fn text_button(ui: &mut Ui, text: &str, is_on: bool) -> Response {
    let width =
        ui.painter().layout_no_wrap(text.into(), FontId::proportional(14.0), theme::TEXT).size().x;
    let (response, colour) = button_back(ui, vec2((width + 14.0).max(28.0), 24.0), text, is_on);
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
    let (response, colour) = button_back(ui, vec2(56.0, 48.0), text, is_on);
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
    edited(ui, id, current, |ui, text, id| {
        let field =
            ui.add_sized([width, 22.0], egui::TextEdit::singleline(text).id(id).char_limit(60));
        if width <= NUMBER_WIDTH && (field.clicked() || field.gained_focus()) {
            select_all(ui.ctx(), id, text);
        }
        field
    })
}

fn select_all(context: &egui::Context, id: egui::Id, text: &str) {
    let mut state = egui::TextEdit::load_state(context, id).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(context, id);
}

/// The same, for some lines of text.
pub fn paragraph(ui: &mut Ui, id: &str, current: &str) -> Option<String> {
    edited(ui, id, current, |ui, text, id| {
        ui.add(
            egui::TextEdit::multiline(text)
                .id(id)
                .desired_rows(3)
                .desired_width(f32::INFINITY)
                .char_limit(1000),
        )
    })
}

fn edited(
    ui: &mut Ui,
    id: impl Hash + std::fmt::Debug,
    current: &str,
    field: impl FnOnce(&mut Ui, &mut String, egui::Id) -> Response,
) -> Option<String> {
    let id = ui.make_persistent_id(id);
    let mut text =
        ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.to_owned());
    let response = field(ui, &mut text, id.with("field"));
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

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Context, Event, ImeEvent, Key, PointerButton, RawInput, pos2};

    use super::*;
    use crate::game::input::Gui;
    use crate::game::input::controls::{Chord, Control};

    /// One frame with a name field, unless that is closed. Gives what the field gave.
    fn frame(context: &Context, is_open: bool, events: Vec<Event>) -> Option<String> {
        let mut name = None;
        let output = context.run_ui(RawInput { events, ..RawInput::default() }, |ui| {
            name = is_open.then(|| entry(ui, "name", "", 200.0)).flatten();
        });
        output.drop_without_applying_deltas();
        name
    }

    fn composing() -> Context {
        let (context, pos) = (Context::default(), pos2(50.0, 10.0));
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        let preedit =
            Event::Ime(ImeEvent::Preedit { text: "あおみ".into(), active_range_chars: None });
        for events in
            [vec![Event::PointerMoved(pos)], vec![button(true)], vec![button(false)], vec![preedit]]
        {
            assert_eq!(frame(&context, true, events), None);
        }
        context
    }

    #[test]
    fn a_name_is_typed_through_an_input_method_and_no_hotkey_fires_meanwhile() {
        let context = composing();
        let mut gui = Gui::default();
        (gui.context, gui.strokes) =
            (context.clone(), vec![Chord::new(Default::default(), Key::T)]);
        assert!(!gui.struck(Control::Track));
        frame(&context, true, vec![Event::Ime(ImeEvent::Commit("青海".into()))]);
        let enter = Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        assert_eq!(frame(&context, true, vec![enter]).as_deref(), Some("青海"));
        assert!(gui.struck(Control::Track));
    }

    #[test]
    fn text_that_is_delivered_after_its_field_has_closed_goes_nowhere() {
        let context = composing();
        frame(&context, false, Vec::new());
        frame(&context, false, vec![Event::Ime(ImeEvent::Commit("青海".into()))]);
        assert_eq!([(); 2].map(|()| frame(&context, true, Vec::new())), [None, None]);
        assert!(!context.text_edit_focused());
    }
}

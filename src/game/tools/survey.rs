//! The surveyor's card: a compass, the place under the pointer, a ruler, and a picture to trace.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, LayerId, Ui};
use ensen_world::{Anchor, STEP_METRES, TILE_METRES};

use super::spot::Picker;
use super::{Tool, Toolbox};
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;
use crate::game::render::camera::View;
use crate::game::render::ghost::Ghost;
use crate::game::render::tracing::Tracing;
use crate::game::session::{Browse, Dialog, Dialogs};
use crate::game::widgets::{self, Texts, grouped, tag, text_button, theme};

const WIDTH: f32 = 196.0;

/// What was last measured stays until the next drag.
pub fn measure(
    (gui, texts, pointer): (Res<Gui>, Res<Texts>, Res<Pointer>),
    toolbox: Res<Toolbox>,
    mut picker: Picker,
    mut ends: Local<Option<[Anchor; 2]>>,
) {
    if toolbox.tool != Tool::Ruler {
        *ends = None;
        return;
    } else if let Some(stroke) = pointer.stroke {
        let [from, to] = [stroke.from, stroke.to].map(|at| picker.spot(at, Tool::Ruler, 0));
        *ends = from.zip(to).map(|(from, to)| [from.anchor, to.anchor]).or(*ends);
    }
    let Some([from, to]) = *ends else { return };
    let (painter, world) = (gui.layer_painter(LayerId::background()), picker.session.game.world());
    let ghost = Ghost { painter: &painter, view: &picker.view, world };
    let points = [from, to].map(|end| picker.view.locate(end.at.centre().extend(end.level.into())));
    painter.line_segment(points, (4.0, theme::CARD));
    painter.line_segment(points, (2.0, theme::ACCENT));
    [from, to].into_iter().for_each(|end| ghost.anchor(end));
    let (tiles, steps) = ((to.at - from.at).as_dvec2().length(), to.level - from.level);
    let gradient = 1000.0 * f64::from(steps.abs()) * STEP_METRES / (tiles * TILE_METRES).max(1.0);
    let figures = [
        ("tiles", format!("{tiles:.1}").into()),
        ("metres", grouped((tiles * TILE_METRES).round() as u64).into()),
        ("steps", format!("{steps:+}").into()),
        ("gradient", (gradient.round() as i64).into()),
    ];
    tag(
        &painter,
        points[1] - egui::vec2(0.0, 16.0),
        texts.fill("survey-measure", figures),
        theme::CARD,
    );
}

/// The pointer, the camera and the count of changes, which together decide what is pointed at.
type Glance = (egui::Pos2, ensen_view::Camera, u64);

pub fn card(
    (gui, texts, pointer): (Res<Gui>, Res<Texts>, Res<Pointer>),
    (mut toolbox, mut tracing, mut dialogs): (ResMut<Toolbox>, ResMut<Tracing>, ResMut<Dialogs>),
    mut picker: Picker,
    mut under: Local<Option<(Glance, Option<Anchor>)>>,
) {
    let is_editing = picker.session.is_editing();
    if !is_editing && !picker.view.shows_plan && toolbox.tool != Tool::Ruler {
        return;
    }
    if let Some(at) = pointer.hover {
        let asked = (at, picker.view.camera, picker.session.changes);
        if picker.view.shows_plan || under.is_none_or(|(before, _)| before != asked) {
            *under = Some((asked, picker.spot(at, Tool::Ruler, 0).map(|spot| spot.anchor)));
        }
    }
    let minimap = gui.memory(|memory| memory.area_rect(egui::Id::new("minimap")));
    let has_minimap = !picker.view.shows_plan
        && picker.view.minimap != crate::game::render::camera::MinimapSize::Hidden;
    let lift = minimap
        .filter(|_| has_minimap)
        .map_or(theme::TOOLBAR.y, |it| gui.content_rect().bottom() - it.top());
    widgets::card(&gui, "survey", Align2::RIGHT_BOTTOM, egui::vec2(0.0, lift), 6, |ui| {
        ui.set_width(WIDTH);
        ui.horizontal(|ui| {
            compass(ui, &texts, &picker.view);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
                let place = under.and_then(|(_, anchor)| anchor).map(|Anchor { at, level }| {
                    let figures = [("x", at.x), ("y", at.y), ("height", level.into())];
                    texts.fill(
                        "survey-place",
                        figures.map(|(name, it)| (name, it.to_string().into())),
                    )
                });
                ui.add(egui::Label::new(place.unwrap_or("–".into())).truncate());
                ui.horizontal(|ui| {
                    let is_held = toolbox.tool == Tool::Ruler;
                    if text_button(ui, &texts.say("survey-ruler"), is_held)
                        .on_hover_text(texts.say("tip-ruler"))
                        .clicked()
                    {
                        toolbox.take_up(if is_held { Tool::Inspect } else { Tool::Ruler });
                    }
                    let is_tracing = tracing.picture.is_some();
                    if is_editing
                        && text_button(ui, &texts.say("survey-trace"), is_tracing)
                            .on_hover_text(texts.say("tip-trace"))
                            .clicked()
                        && tracing.picture.take().is_none()
                    {
                        dialogs.open(Dialog::Browse(Browse::Tracing));
                    }
                });
            });
        });
        if is_editing && tracing.picture.is_some() {
            ui.spacing_mut().slider_width = WIDTH;
            ui.add(egui::Slider::new(&mut tracing.opacity, 0.0..=1.0).show_value(false));
            let fit = ui.add_enabled(
                toolbox.selected.is_some(),
                egui::Button::new(texts.say("survey-fit")),
            );
            if fit.on_disabled_hover_text(texts.say("tip-fit")).clicked() {
                toolbox.selected.into_iter().for_each(|area| tracing.fit_to(area));
            }
        }
    });
}

/// It lies on the land, as the view has that.
fn compass(ui: &mut Ui, texts: &Texts, view: &View) {
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(46.0), egui::Sense::hover());
    let along = |way: DVec2| {
        view.locate(view.camera.focus + way.extend(0.0) * 16.0) - view.locate(view.camera.focus)
    };
    let (north, east) = (along(DVec2::NEG_Y).normalized(), along(DVec2::X).normalized());
    let (painter, middle) = (ui.painter(), rect.center());
    painter.circle_filled(middle, 23.0, theme::FIELD);
    painter.line_segment([middle - east * 15.0, middle + east * 15.0], (1.0, theme::FAINT));
    for (tip, colour) in [(north * 11.0, theme::LOSS), (-north * 15.0, Color32::WHITE)] {
        let corners = vec![
            middle + tip,
            middle + tip.normalized().rot90() * 3.5,
            middle - tip.normalized().rot90() * 3.5,
        ];
        painter.add(egui::Shape::convex_polygon(corners, colour, egui::Stroke::NONE));
    }
    let font = egui::FontId::proportional(11.0);
    painter.text(
        middle + north * 17.0,
        Align2::CENTER_CENTER,
        texts.say("survey-north"),
        font,
        theme::TEXT,
    );
}

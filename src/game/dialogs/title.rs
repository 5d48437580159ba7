//! The title screen, over the running showcase.

use std::path::PathBuf;

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, LayerId, RichText};

use crate::game::input::Gui;
use crate::game::render::camera::View;
use crate::game::session::{Destination, Dialog, Dialogs, Errand, Mode, Session};
use crate::game::storage::{files_in, saves, stem};
use crate::game::widgets::{Texts, theme};

/// The camera sways this many pixels to each side, in this many seconds.
const SWAY: (f64, f64) = (420.0, 150.0);
const WIDTH: f32 = 250.0;

pub fn show(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    (mut dialogs, mut view): (ResMut<Dialogs>, ResMut<View>),
    mut errands: MessageWriter<Errand>,
    mut latest_save: Local<Option<Option<PathBuf>>>,
) {
    if session.mode != Mode::Backdrop || dialogs.is_open() {
        *latest_save = None;
    }
    if session.mode != Mode::Backdrop {
        return;
    }
    let phase = session.game.clock().seconds() / SWAY.1 * std::f64::consts::TAU;
    let pace = SWAY.0 * std::f64::consts::TAU / SWAY.1 * phase.cos();
    view.camera.pan(DVec2::X * pace * f64::from(gui.frame_seconds()), session.game.world());
    if dialogs.is_open() {
        return;
    }
    dim_left_side(&gui);

    let latest = latest_save.get_or_insert_with(|| {
        files_in(saves::FOLDER, saves::EXTENSION).into_iter().next().map(|(_, path)| path)
    });
    egui::Area::new(egui::Id::new("title"))
        .anchor(Align2::LEFT_CENTER, [56.0, 0.0])
        .fade_in(false)
        .show(&gui, |ui| {
            ui.set_width(WIDTH);
            ui.label(RichText::new("Ensen").size(68.0).color(theme::TEXT));
            line_map(ui);
            ui.label(RichText::new(texts.say("title-motto")).size(16.0).color(theme::FAINT));
            ui.add_space(22.0);
            let mut offer = |key: &str| {
                let button = egui::Button::new((
                    RichText::new(texts.say(key)).size(19.0),
                    egui::Atom::grow(),
                ))
                .frame_when_inactive(false);
                ui.add_sized([WIDTH, 34.0], button)
            };
            let mut play_file = |path: PathBuf| {
                errands.write(Errand::Leave(Destination::File(path, Mode::Game)));
            };
            if let Some(path) = latest
                && offer("title-continue").on_hover_text(stem(path)).clicked()
            {
                play_file(path.clone());
            }
            if offer("title-tutorial").clicked() {
                play_file("tutorial".into());
            }
            let doors = [
                ("title-scenarios", Dialog::Scenarios),
                ("title-sandbox", Dialog::NewMap(Mode::Game)),
                ("title-place", Dialog::Place(default(), Mode::Game)),
                ("title-editor", Dialog::NewMap(Mode::Editor)),
                ("title-load", Dialog::Load),
                ("title-settings", Dialog::Settings),
            ];
            for (key, dialog) in doors {
                if offer(key).clicked() {
                    dialogs.open(dialog);
                }
            }
            errands.write_batch(
                offer("menu-quit").clicked().then_some(Errand::Leave(Destination::Desktop)),
            );
        });
}

fn dim_left_side(gui: &Gui) {
    let (mut veil, window) = (egui::Mesh::default(), gui.content_rect());
    for (index, (x, shade)) in
        (0..).zip([(0.0, 0.95), (WIDTH + 60.0, 0.88), (WIDTH + 200.0, 0.35), (WIDTH + 340.0, 0.0)])
    {
        for y in [window.top(), window.bottom()] {
            veil.colored_vertex(egui::pos2(x, y), theme::CARD.gamma_multiply(shade));
        }
        veil.indices.extend(
            [0, 1, 2, 1, 2, 3]
                .into_iter()
                .filter(|_| index > 0)
                .map(|corner| 2 * (index - 1) + corner),
        );
    }
    gui.layer_painter(LayerId::background()).add(veil);
}

/// A line with its stations, as on a sign.
fn line_map(ui: &mut egui::Ui) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(WIDTH - 60.0, 14.0), egui::Sense::hover());
    let rect = rect.shrink2(egui::vec2(8.0, 0.0));
    ui.painter().hline(rect.x_range(), rect.center().y, egui::Stroke::new(4.0, theme::ACCENT));
    for share in [0.0, 0.3, 0.55, 1.0] {
        ui.painter().circle(
            rect.lerp_inside([share, 0.5]),
            5.0,
            Color32::WHITE,
            egui::Stroke::new(2.5, theme::ACCENT),
        );
    }
}

//! What is wrong with the entries of the editor's file: a list, and a mark on the map for each.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, LayerId, RichText};
use ensen_formats::scenario::Finding;
use ensen_world::{TilePos, TileRect};

use crate::game::input::Gui;
use crate::game::render::camera::View;
use crate::game::render::ghost::Ghost;
use crate::game::session::Session;
use crate::game::widgets::{Texts, card, tag, theme};

const WIDTH: f32 = 300.0;
const LIST_HEIGHT: f32 = 220.0;
/// Of the list, and of the marks in view. The rest show as these are mended.
const MAX_SHOWN: usize = 200;

fn label(texts: &Texts, finding: &Finding) -> String {
    match finding.problem.place {
        Some((line, _)) => texts.fill("finding-line", [("line", line.to_string().into())]),
        None => texts.say("finding-entry"),
    }
}

fn colour(finding: &Finding) -> Color32 {
    if finding.is_error { theme::LOSS } else { theme::ACCENT }
}

/// One that is off the map is marked at its edge.
fn tile(finding: &Finding, map: TileRect) -> Option<TilePos> {
    finding.at.map(|at| TilePos::new(at.x.clamp(0, map.max.x - 1), at.y.clamp(0, map.max.y - 1)))
}

pub fn show((gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>), mut view: ResMut<View>) {
    let (findings, world) = (&session.findings, session.game.world());
    if findings.is_empty() {
        return;
    }
    let (painter, in_view) =
        (gui.layer_painter(LayerId::background()), view.camera.tiles_in_view(view.size, world));
    let marks = findings.iter().filter_map(|it| Some((it, tile(it, world.area())?)));
    for (finding, at) in marks.filter(|(_, at)| in_view.contains(*at)).take(MAX_SHOWN) {
        Ghost { painter: &painter, view: &view, world }.outline(
            TileRect::of(at),
            None,
            colour(finding),
        );
        let foot =
            view.locate(at.centre().extend(world.surface_at(at.centre()))) - egui::vec2(0.0, 14.0);
        tag(
            &painter,
            foot,
            label(&texts, finding),
            if finding.is_error { theme::REFUSED } else { theme::CARD },
        );
    }

    card(&gui, "findings", Align2::RIGHT_TOP, theme::BELOW_BAR, 10, |ui| {
        ui.set_width(WIDTH);
        let title = texts.fill("findings-title", [("count", findings.len().into())]);
        egui::CollapsingHeader::new(RichText::new(title).size(16.0))
            .id_salt("list")
            .default_open(true)
            .show_unindented(ui, |ui| {
                if findings[0].is_error {
                    ui.weak(texts.say("findings-left-out"));
                }
                egui::ScrollArea::vertical().max_height(LIST_HEIGHT).show(ui, |ui| {
                    for finding in findings.iter().take(MAX_SHOWN) {
                        ui.horizontal_wrapped(|ui| {
                            let link = ui
                                .link(RichText::new(label(&texts, finding)).color(colour(finding)));
                            if let Some(at) = tile(finding, world.area()).filter(|_| link.clicked())
                            {
                                view.go_to_tile(at, world);
                            }
                            ui.label(&finding.problem.cause);
                        });
                    }
                });
            });
    });
}

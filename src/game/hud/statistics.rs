//! F3: each stage's time and counts, and pictures of its work.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, LayerId};
use ensen_view::inspect::Overlay;
use ensen_view::{Pass, Role};

use super::Sheets;
use crate::game::input::Gui;
use crate::game::render::picture::{Painter, Pipeline};
use crate::game::widgets::{Texts, Texture, card, choice, theme};

/// An overlay costs far more than a frame, so a moving picture refreshes it only this often.
const OVERLAY_SECONDS: f64 = 0.25;

#[derive(Default)]
pub struct Shown {
    frame: u64,
    time: f64,
}

pub fn show(
    (gui, texts, sheets): (Res<Gui>, Res<Texts>, Res<Sheets>),
    (painter, time): (Res<Painter>, Res<Time<Real>>),
    mut pipeline: ResMut<Pipeline>,
    mut shown: Local<Shown>,
    mut texture: Texture,
) {
    pipeline.overlay.take_if(|_| !sheets.statistics);
    show_overlay(&gui, &mut pipeline, &mut shown, &mut texture);
    if !sheets.statistics {
        return;
    }
    let sum = |count: &dyn Fn(&Pass) -> usize| {
        pipeline.frame.passes().iter().map(count).sum::<usize>().into()
    };
    let role = |role: Role| sum(&|pass| pass.occupancy.count(role));
    let counts = pipeline.frame.counts();
    let stages = [
        (
            "stage-region",
            texts.fill(
                "count-region",
                [
                    ("cells", sum(&|pass| pass.region.cell_count())),
                    ("objects", sum(&|pass| pass.region.object_count())),
                ],
            ),
        ),
        (
            "stage-occupancy",
            texts.fill(
                "count-occupancy",
                [
                    ("blockers", role(Role::Blocker)),
                    ("firm", role(Role::Firm)),
                    ("loose", role(Role::Loose)),
                ],
            ),
        ),
        (
            "stage-cull",
            texts.fill(
                "count-cull",
                [
                    ("considered", counts.considered.into()),
                    ("dropped", (counts.considered - counts.drawn).into()),
                ],
            ),
        ),
        (
            "stage-draw",
            texts.fill(
                "count-draw",
                [
                    ("solids", counts.drawn.into()),
                    ("shadows", sum(&|pass| pass.stack.shadows.len())),
                    ("glass", sum(&|pass| pass.stack.glass.len())),
                ],
            ),
        ),
    ];
    card(&gui, "statistics", Align2::RIGHT_TOP, theme::BELOW_BAR, 10, |ui| {
        egui::Grid::new("stages").min_col_width(62.0).show(ui, |ui| {
            for ((stage, counts), milliseconds) in stages.into_iter().zip(pipeline.milliseconds) {
                ui.label(texts.say(stage));
                ui.colored_label(theme::ACCENT, format!("{milliseconds:.2} ms"));
                ui.weak(counts);
                ui.end_row();
            }
        });
        let summary = [
            ("frame", format!("{:.1}", time.delta_secs() * 1000.0).into()),
            ("megabytes", (pipeline.sprites.bytes() / 1_000_000).into()),
        ];
        ui.weak(
            texts.fill(
                if *painter == Painter::Cpu { "painter-cpu" } else { "painter-gpu" },
                summary,
            ),
        );
        ui.horizontal(|ui| {
            let overlays = [
                (None, "overlay-none"),
                (Some(Overlay::Region), "overlay-region"),
                (Some(Overlay::Occupancy), "overlay-occupancy"),
                (Some(Overlay::Overdraw), "overlay-overdraw"),
                (Some(Overlay::Dropped), "overlay-dropped"),
            ];
            choice(
                ui,
                &mut pipeline.overlay,
                overlays.map(|(overlay, key)| (overlay, texts.say(key))),
            );
        });
        match pipeline.overlay {
            Some(Overlay::Region) => ui.weak(texts.say("legend-region")),
            Some(Overlay::Occupancy) => ui.weak(texts.say("legend-occupancy")),
            Some(Overlay::Overdraw) => ui.weak(texts.say("legend-overdraw")),
            Some(Overlay::Dropped) => ui.weak(texts.say("legend-dropped")),
            None => ui.weak(texts.say("legend-none")),
        };
    });
}

fn show_overlay(gui: &Gui, pipeline: &mut Pipeline, shown: &mut Shown, texture: &mut Texture) {
    let Some(overlay) = pipeline.overlay else {
        *shown = Shown::default();
        return;
    };
    let time = gui.input(|input| input.time);
    if shown.frame != pipeline.frames_drawn {
        gui.request_repaint();
        if let Some((size, pixels)) =
            (time - shown.time > OVERLAY_SECONDS).then(|| pipeline.inspect(overlay)).flatten()
        {
            texture.set(size.as_uvec2(), pixels.into_flattened());
            (shown.frame, shown.time) = (pipeline.frames_drawn, time);
        }
    }
    if let Some(texture) = texture.id().filter(|_| shown.frame > 0) {
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        gui.layer_painter(LayerId::background()).image(
            texture,
            gui.content_rect(),
            whole,
            Color32::WHITE,
        );
    }
}

//! Coloured maps over the main view and the plan: what each place is worth, holds and lacks.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Color32, LayerId, Pos2, Ui};
use ensen_sim::{Catchment, Game, Overlay, Shading};
use ensen_world::{Tile, TilePos, TileRect};

use super::camera::View;
use super::panels::Selection;
use super::plan_view::PlanView;
use super::play::Play;
use super::ui::widgets::{card, text_button};
use super::ui::{Texts, theme};
use super::{Gui, Interface};

/// Squares are made at least this many points wide.
const SMALLEST_SQUARE: [f32; 2] = [24.0, 9.0];
const REFRESH_SECONDS: f64 = 0.5;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (
            shade.after(Interface::Steer).before(Interface::UseTools),
            choose.in_set(Interface::ShowPanels),
        ),
    );
}

/// The overlay, its area and stride, and the count of commands.
type Asked = (Overlay, TileRect, i32, u64);

#[derive(Resource, Default)]
pub struct Overlays {
    pub is_open: bool,
    pub chosen: Option<Overlay>,
    /// With what it is of, and the changes and the time when it was made.
    shading: Option<(Shading, Asked, f64)>,
}

/// From dark violet through green to yellow, which keeps its order for colour-blind eyes.
pub fn ramp(shade: f32) -> Color32 {
    const STOPS: [[u8; 3]; 5] =
        [[62, 24, 110], [52, 96, 160], [30, 156, 140], [120, 205, 80], [255, 232, 50]];
    let place = shade.clamp(0.0, 0.999) * (STOPS.len() - 1) as f32;
    theme::livery(STOPS[place as usize])
        .lerp_to_gamma(theme::livery(STOPS[place as usize + 1]), place.fract())
}

/// Squares of `stride` tiles, each by its index.
pub fn mesh(
    squares: impl Iterator<Item = (TilePos, Color32)>,
    stride: i32,
    locate: impl Fn(DVec2) -> Pos2,
) -> egui::Mesh {
    let mut mesh = egui::Mesh::default();
    for (square, colour) in squares {
        let first = mesh.vertices.len() as u32;
        for corner in Tile::CORNERS {
            // A little inside, so that a square at a cliff keeps to its own side.
            let point = ((square + corner).centre() - 0.5) * f64::from(stride)
                + (0.5 - corner.as_dvec2()) * 1e-3;
            mesh.colored_vertex(locate(point), colour);
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    mesh
}

fn shade(
    (gui, play): (Res<Gui>, Res<Play>),
    (view, plan): (Res<View>, Res<PlanView>),
    mut overlays: ResMut<Overlays>,
) {
    let Some(overlay) = overlays.chosen.filter(|_| overlays.is_open) else { return };
    let (world, window, now) =
        (play.game.world(), gui.content_rect(), gui.input(|input| input.time));
    let (area, tile_points) = if plan.is_open {
        plan.in_view(&view)
    } else {
        (view.camera.tiles_in_view(view.size, world), view.tile_points())
    };
    let stride = (SMALLEST_SQUARE[usize::from(plan.is_open)] / tile_points).ceil() as i32;
    overlays.shading.take_if(|(_, (of, covered, old_stride, changes), time)| {
        (*of, *old_stride, *changes) != (overlay, stride, play.changes)
            || !covered.encloses(area)
            || now > *time + REFRESH_SECONDS
    });
    let (shading, ..) = overlays.shading.get_or_insert_with(|| {
        let covered = area.grown(8 * stride);
        (play.game.shading(overlay, covered, stride), (overlay, covered, stride, play.changes), now)
    });
    let locate = |point: DVec2| {
        if plan.is_open {
            plan.locate(&view, point)
        } else {
            view.locate(point.extend(world.surface_at(point)))
        }
    };
    let squares = shading.squares.tiles().filter_map(|square| {
        let is_seen = || {
            window
                .expand(2.0 * tile_points * stride as f32)
                .contains(locate(square.centre() * f64::from(stride)))
        };
        Some((square, ramp(shading.get(square).filter(|_| is_seen())?).gamma_multiply(0.68)))
    });
    let painter = gui.layer_painter(LayerId::background());
    painter.rect_filled(window, 0, theme::CARD.gamma_multiply(0.3));
    painter.add(mesh(squares, stride, locate));
}

fn choose(
    (gui, texts, play): (Res<Gui>, Res<Texts>, Res<Play>),
    selection: Res<Selection>,
    mut overlays: ResMut<Overlays>,
) {
    if !overlays.is_open {
        return;
    }
    let (game, chosen) = (&play.game, *overlays.chosen.get_or_insert(Overlay::LandValue));
    let station = match (*selection, chosen) {
        (Selection::Station(station), _) | (_, Overlay::TravelTime(station)) => Some(station),
        _ => game.world().stations().next().map(|(id, _)| id),
    };
    let choices = [
        (Some(Overlay::Catchment), "map-catchment"),
        (Some(Overlay::LandValue), "map-value"),
        (Some(Overlay::Population), "map-population"),
        (Some(Overlay::Unserved), "map-unserved"),
        (Some(Overlay::Crowding), "map-crowding"),
        (station.map(Overlay::TravelTime), "map-time"),
    ];
    if matches!(chosen, Overlay::TravelTime(_)) {
        overlays.chosen = choices[5].0;
    }
    card(&gui, "overlays", Align2::CENTER_TOP, theme::BELOW_BAR, 8, |ui| {
        ui.set_width(540.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (overlay, key) in choices.into_iter().filter(|(overlay, _)| overlay.is_some()) {
                if text_button(ui, &texts.say(key), overlays.chosen == overlay).clicked() {
                    overlays.chosen = overlay;
                }
            }
        });
        legend(ui, &texts, game, chosen);
    });
}

fn legend(ui: &mut Ui, texts: &Texts, game: &Game, overlay: Overlay) {
    let minutes = |seconds: f32| (game.clock().on_face(seconds.into()) / 60).into();
    let text = match overlay {
        Overlay::Catchment => {
            texts.fill("scale-catchment", [("minutes", minutes(Catchment::LONGEST_WALK.into()))])
        }
        Overlay::LandValue => texts.say("scale-value"),
        Overlay::Population => {
            texts.fill("scale-population", [("people", Overlay::DENSEST.into())])
        }
        Overlay::Unserved => texts.say("scale-unserved"),
        Overlay::Crowding => texts.say("scale-crowding"),
        Overlay::TravelTime(from) => texts.fill(
            "scale-time",
            [
                ("station", game.world().station_name(from).into()),
                ("minutes", minutes(Overlay::LONGEST_JOURNEY)),
            ],
        ),
    };
    let (low, high) = text.split_once(" | ").unwrap_or_default();
    ui.horizontal(|ui| {
        ui.add_space(6.0);
        ui.weak(low);
        let (bar, _) = ui.allocate_exact_size(egui::vec2(120.0, 10.0), egui::Sense::hover());
        for part in 0..40 {
            let left = bar.left() + 3.0 * part as f32;
            ui.painter().rect_filled(
                egui::Rect::from_x_y_ranges(left..=left + 3.5, bar.y_range()),
                0,
                ramp(part as f32 / 39.0),
            );
        }
        ui.weak(high);
    });
}

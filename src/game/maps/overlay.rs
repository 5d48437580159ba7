//! Coloured maps over the main view and the plan: what each place is worth, holds and lacks.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, LayerId, Ui};
use ensen_planning::{Overlay, Shading};
use ensen_sim::{Catchment, Game};
use ensen_world::TileRect;

use super::plan::PlanView;
use crate::game::input::Gui;
use crate::game::platform::{Interface, Lifetimes as _};
use crate::game::render::camera::View;
use crate::game::render::ghost::mesh;
use crate::game::session::{Selection, Session};
use crate::game::widgets::theme::ramp;
use crate::game::widgets::{Texts, card, text_button, theme};

/// Squares are made at least this many points wide.
const SMALLEST_SQUARE: [f32; 2] = [24.0, 9.0];
const REFRESH_SECONDS: f64 = 0.5;

pub fn plugin(app: &mut App) {
    app.per_session::<Overlays>().add_systems(
        EguiPrimaryContextPass,
        (
            shade
                .run_if(|view: Res<View>| view.photo.is_none())
                .after(Interface::Steer)
                .before(Interface::UseTools),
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

fn shade(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    (view, plan): (Res<View>, Res<PlanView>),
    mut overlays: ResMut<Overlays>,
) {
    let Some(overlay) = overlays.chosen.filter(|_| overlays.is_open) else { return };
    let (world, window, now) =
        (session.game.world(), gui.content_rect(), gui.input(|input| input.time));
    let (area, tile_points) = if view.shows_plan {
        plan.in_view(&view)
    } else {
        (view.camera.tiles_in_view(view.size, world), view.tile_points())
    };
    let stride = (SMALLEST_SQUARE[usize::from(view.shows_plan)] / tile_points).ceil() as i32;
    overlays.shading.take_if(|(_, (of, covered, old_stride, changes), time)| {
        (*of, *old_stride, *changes) != (overlay, stride, session.changes)
            || !covered.encloses(area)
            || now > *time + REFRESH_SECONDS
    });
    let (shading, ..) = overlays.shading.get_or_insert_with(|| {
        let covered = area.grown(8 * stride);
        (
            Shading::of(&session.game, overlay, covered, stride),
            (overlay, covered, stride, session.changes),
            now,
        )
    });
    let locate = |point: DVec2| {
        if view.shows_plan {
            view.sheet.locate(&view, point)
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
    if overlay == Overlay::Freight {
        super::freight::draw(&painter, (&session.game, &texts), area, locate);
    }
}

fn choose(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    selection: Res<Selection>,
    mut overlays: ResMut<Overlays>,
) {
    if !overlays.is_open {
        return;
    }
    let (game, chosen) = (&session.game, *overlays.chosen.get_or_insert(Overlay::LandValue));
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
        (Some(Overlay::RoadTraffic), "map-traffic"),
        (Some(Overlay::Freight), "map-freight"),
    ];
    if matches!(chosen, Overlay::TravelTime(_)) {
        overlays.chosen = choices[5].0;
    }
    card(&gui, "overlays", Align2::CENTER_TOP, theme::BELOW_BAR, 8, |ui| {
        ui.set_width(680.0);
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
        Overlay::Freight => return super::freight::legend(ui, texts, game),
        Overlay::LandValue => texts.say("scale-value"),
        Overlay::Population => {
            texts.fill("scale-population", [("people", Overlay::DENSEST.into())])
        }
        Overlay::Unserved => texts.say("scale-unserved"),
        Overlay::RoadTraffic => texts.say("scale-traffic"),
        Overlay::Crowding => texts.say("scale-crowding"),
        Overlay::TravelTime(from) => texts.fill(
            "scale-time",
            [
                ("station", texts.station(game.world(), from).into()),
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

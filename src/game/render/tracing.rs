//! A picture laid over the land in the editor, to trace a real place from.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Color32, LayerId, TextureHandle};
use ensen_world::TileRect;

use super::camera::{View, shows_map};
use crate::game::input::Gui;
use crate::game::platform::Interface;
use crate::game::session::Session;

/// It follows the land in no more than so many squares each way.
const MAX_SQUARES: i32 = 128;

pub fn plugin(app: &mut App) {
    app.init_resource::<Tracing>().add_systems(
        EguiPrimaryContextPass,
        show.run_if(shows_map).after(Interface::Steer).before(Interface::UseTools),
    );
}

#[derive(Resource, Default)]
pub struct Tracing {
    pub picture: Option<TextureHandle>,
    /// Its north-west corner, and its size in tiles.
    place: [DVec2; 2],
    pub opacity: f32,
}

impl Tracing {
    /// In pixels.
    pub const MAX_SIDE: u32 = 2048;

    pub fn begin(app: &mut World, size: UVec2, rgba: &[u8]) {
        let image = egui::ColorImage::from_rgba_unmultiplied(size.as_usizevec2().into(), rgba);
        let picture =
            app.resource::<Gui>().load_texture("tracing", image, egui::TextureOptions::LINEAR);
        let mut tracing = Self { picture: Some(picture), opacity: 0.55, ..default() };
        tracing.fit_to(app.resource::<Session>().game.world().area());
        app.insert_resource(tracing);
    }

    /// As large as fits, with north up and its own proportions.
    pub fn fit_to(&mut self, area: TileRect) {
        let Some([width, height]) = self.picture.as_ref().map(TextureHandle::size) else { return };
        let pixels = DVec2::new(width as f64, height as f64);
        let size = pixels * (area.size().as_dvec2() / pixels).min_element();
        self.place = [area.centre() - size / 2.0, size];
    }
}

fn show((gui, session): (Res<Gui>, Res<Session>), view: Res<View>, tracing: Res<Tracing>) {
    let Some(picture) = tracing.picture.as_ref().filter(|_| session.is_editing()) else { return };
    let (world, [corner, size]) = (session.game.world(), tracing.place);
    let seen =
        if view.shows_plan { world.area() } else { view.camera.tiles_in_view(view.size, world) };
    let [from, to] =
        [seen.min, seen.max].map(|at| (at.centre() - 0.5).clamp(corner, corner + size));
    let squares = (to - from).ceil().as_ivec2().clamp(IVec2::ONE, IVec2::splat(MAX_SQUARES));
    let (mut mesh, last) =
        (egui::Mesh::with_texture(picture.id()), world.area().size().as_dvec2() - 1e-6);
    for (y, x) in (0..=squares.y).flat_map(|y| (0..=squares.x).map(move |x| (y, x))) {
        let point = from + (to - from) * IVec2::new(x, y).as_dvec2() / squares.as_dvec2();
        let (share, index) = (((point - corner) / size).as_vec2(), mesh.vertices.len() as u32);
        mesh.vertices.push(egui::epaint::Vertex {
            pos: view.locate(point.extend(world.surface_at(point.clamp(DVec2::ZERO, last)))),
            uv: egui::pos2(share.x, share.y),
            color: Color32::WHITE.gamma_multiply(tracing.opacity),
        });
        if x > 0 && y > 0 {
            let above = index - squares.x as u32 - 1;
            mesh.indices.extend([above - 1, above, index, above - 1, index, index - 1]);
        }
    }
    gui.layer_painter(LayerId::background()).add(mesh);
}

//! The flat plan of the map, north up, on a tilemap that has entities only for the cells in view.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::{
    TileBundle, TileColor, TilePos as CellPos, TileStorage, TileTextureIndex, TileVisible,
    TilemapAnchor, TilemapBundle, TilemapId, TilemapPlugin, TilemapSize, TilemapTexture,
    TilemapTileSize,
};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Color32, LayerId, Pos2, Shape, Stroke};
use ensen_view::plan::swatch;
use ensen_world::{TilePos, TileRect, World};

use super::minimap::MinimapState;
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;
use crate::game::platform::{Interface, Lifetimes as _};
use crate::game::render::camera::View;
use crate::game::render::sheet::Sheet;
use crate::game::session::Session;
use crate::game::session::pace::Pace;
use crate::game::widgets;
use crate::game::widgets::{Texts, image_of, theme};
use crate::stage::front_cars;

const SYMBOL_PIXELS: u32 = 16;

/// Making them all in one would hold up the window.
const CELLS_A_FRAME: usize = 10_000;
const PAN_SPEED: f32 = 900.0;
const MAX_NAMES: usize = 80;

pub fn plugin(app: &mut App) {
    let is_open = |view: Res<View>| view.shows_plan;
    app.per_session::<PlanView>()
        .add_plugins(TilemapPlugin)
        .add_systems(Update, lay_cells.after(crate::game::render::camera::measure_window))
        .add_systems(
            EguiPrimaryContextPass,
            (steer.in_set(Interface::Steer), draw_railway.in_set(Interface::DrawOnMap))
                .run_if(is_open),
        );
}

#[derive(Resource, Default)]
pub struct PlanView {
    wanted: Sheet,

    /// The first cell, the tiles to a cell and the world's revision, as last coloured.
    coloured: Option<(IVec2, i32, u64)>,
}

impl PlanView {
    /// Opens on the whole map.
    pub fn toggle(&mut self, view: &mut View, world: &World) {
        view.shows_plan ^= true;
        let sheets = (-8..=3).rev().map(|zoom| Sheet { centre: world.area().centre(), zoom });
        let fits = |sheet: &Sheet| {
            (world.area().size().as_dvec2() * sheet.pixels_per_tile(view.size))
                .cmple(view.size.as_dvec2() * 1.2)
                .all()
        };
        self.wanted = sheets.into_iter().find(fits).unwrap_or_default();
        view.sheet = self.wanted;
    }

    /// The tiles in the window, and the width of one in points.
    pub fn in_view(&self, view: &View) -> (TileRect, f32) {
        let corners = [Vec2::ZERO, view.size.as_vec2() / view.scale]
            .map(|at| TilePos::containing(view.sheet.point(view, Pos2::new(at.x, at.y))));
        (
            TileRect::spanning(corners[0], corners[1]),
            view.sheet.pixels_per_tile(view.size) as f32 / view.scale,
        )
    }

    pub fn zoom(&mut self, steps: i32, towards: Option<Pos2>, view: &View) {
        let before = self.wanted;
        self.wanted.zoom = (before.zoom + steps).clamp(-6, 3);
        if let Some(at) = towards.filter(|_| steps != 0) {
            self.wanted.centre += before.point(view, at) - self.wanted.point(view, at);
        }
    }
}

fn steer(
    gui: Res<Gui>,
    pointer: Res<Pointer>,
    session: Res<Session>,
    mut view: ResMut<View>,
    mut plan: ResMut<PlanView>,
) {
    let (world, drag) = (
        session.game.world(),
        if view.pans_with_left_button { pointer.left_drag } else { egui::Vec2::ZERO }
            + pointer.other_drag,
    );
    let points = gui.steering() * PAN_SPEED * gui.frame_seconds() - Vec2::new(drag.x, drag.y);
    let moved = (points * view.scale).as_dvec2() / plan.wanted.pixels_per_tile(view.size);
    plan.wanted.centre =
        (plan.wanted.centre + moved).clamp(DVec2::ZERO, world.area().size().as_dvec2());
    plan.zoom(pointer.notches, pointer.hover, &view);
    let clicked = pointer
        .click()
        .filter(|_| view.pans_with_left_button)
        .map(|at| view.sheet.point(&view, at));
    if let Some(point) = clicked.filter(|&point| world.area().contains(TilePos::containing(point)))
    {
        view.go_to(point.extend(world.surface_at(point)));
        view.shows_plan = false;
    }
}

fn lay_cells(
    mut commands: Commands,
    (gui, session, mut view): (Res<Gui>, Res<Session>, ResMut<View>),
    mut plan: ResMut<PlanView>,
    mut images: ResMut<Assets<Image>>,
    mut tilemaps: Query<(Entity, &mut TileStorage, &mut Transform)>,
    mut cells: Query<(&mut TileColor, &mut TileTextureIndex, &mut TileVisible)>,
) {
    view.sheet = plan.wanted;
    let ((side, stride), corner) = (view.sheet.cell(view.size), view.sheet.corner(view.size));
    let (first, count) = (corner.div_euclid(IVec2::splat(side)), (view.size / side + 2).as_uvec2());
    let world = session.game.world();
    let look = |cell: CellPos| {
        let at = (first + UVec2::new(cell.x, count.y - 1 - cell.y).as_ivec2()) * stride;
        let found = swatch(world, TilePos::new(at.x, at.y), stride);
        let (symbol, colour) =
            found.map_or((0, Vec3::ZERO), |(symbol, colour)| (symbol as u32, colour));
        (
            TileColor(Color::srgb(colour.x, colour.y, colour.z)),
            TileTextureIndex(symbol),
            TileVisible(found.is_some()),
        )
    };
    let places = (0..count.y).rev().flat_map(|y| (0..count.x).map(move |x| CellPos { x, y }));
    let offset = (first * side - corner).as_vec2() - view.size.as_vec2() / 2.0;
    let transform =
        Transform::from_xyz(offset.x / view.window_scale, -offset.y / view.window_scale, 0.0)
            .with_scale(
                Vec2::splat(side as f32 / SYMBOL_PIXELS as f32 / view.window_scale).extend(1.0),
            );
    let is_stale = plan.coloured.replace((first, stride, world.revision()))
        != Some((first, stride, world.revision()));

    if let Ok((tilemap, mut storage, mut placed)) = tilemaps.single_mut() {
        if view.shows_plan && UVec2::from(storage.size) == count {
            placed.set_if_neq(transform);
            let mut room = CELLS_A_FRAME;
            for position in places {
                match storage.get(&position) {
                    Some(entity) if is_stale => {
                        if let Ok(mut cell) = cells.get_mut(entity) {
                            (*cell.0, *cell.1, *cell.2) = look(position);
                        }
                    }
                    None if room > 0 => {
                        let (color, texture_index, visible) = look(position);
                        if !visible.0 {
                            continue;
                        }
                        let tilemap_id = TilemapId(tilemap);
                        let cell = TileBundle {
                            position,
                            color,
                            texture_index,
                            visible,
                            tilemap_id,
                            ..default()
                        };
                        storage.set(&position, commands.spawn(cell).id());
                        room -= 1;
                        gui.request_repaint();
                    }
                    _ => {}
                }
            }
            return;
        }
        storage
            .iter()
            .flatten()
            .chain([&tilemap])
            .for_each(|&entity| commands.entity(entity).despawn());
    }
    if view.shows_plan {
        gui.request_repaint();
        let size = TilemapSize::from(count);
        let storage = TileStorage::empty(size);
        let tile_size = TilemapTileSize::from(Vec2::splat(SYMBOL_PIXELS as f32));
        let texture = TilemapTexture::Single(images.add(symbols()));
        let (grid_size, anchor) = (tile_size.into(), TilemapAnchor::TopLeft);
        commands.spawn(TilemapBundle {
            size,
            storage,
            texture,
            tile_size,
            grid_size,
            transform,
            anchor,
            ..default()
        });
    }
}

/// The symbols side by side, in greys that each cell's colour tints.
fn symbols() -> Image {
    let pixels = (0..SYMBOL_PIXELS).flat_map(|y| (0..3 * SYMBOL_PIXELS).map(move |x| (x, y)));
    let pixels = pixels.flat_map(|(x, y)| {
        let from_middle = UVec2::new(x % SYMBOL_PIXELS, y).as_vec2() - 7.5;
        let grey = match x / SYMBOL_PIXELS {
            1 if from_middle.length() < 5.5 => 205,
            1 => 232,
            2 if from_middle.max_element() > 5.0 => 195,
            _ => 255,
        };
        [grey, grey, grey, 255]
    });
    image_of(UVec2::new(3, 1) * SYMBOL_PIXELS, pixels.collect())
}

fn draw_railway(
    (gui, texts): (Res<Gui>, Res<Texts>),
    (session, view, pace): (Res<Session>, Res<View>, Res<Pace>),
    mut minimap: ResMut<MinimapState>,
) {
    let (painter, world, window) =
        (gui.layer_painter(LayerId::background()), session.game.world(), gui.content_rect());
    let locate = |point: DVec2| view.sheet.locate(&view, point);
    let width = (view.sheet.pixels_per_tile(view.size) as f32 / view.scale * 0.4).clamp(1.2, 5.0);
    minimap.refresh_sketch(&gui, world);
    for (ends, is_tunnel) in minimap.sketch.track_lines() {
        let ends = ends.map(locate);
        if egui::Rect::from_two_pos(ends[0], ends[1]).intersects(window) {
            painter.line_segment(
                ends,
                Stroke::new(
                    width,
                    Color32::from_rgb(45, 35, 40).gamma_multiply(if is_tunnel { 0.4 } else { 1.0 }),
                ),
            );
        }
    }
    let stations = world.stations().filter_map(|(id, station)| {
        Some((locate(world.station_position(id)?.truncate()), station))
    });
    let stations: Vec<_> = stations.filter(|(at, _)| window.contains(*at)).collect();
    let mut names = widgets::Tags::default();
    // Small discs are ready-made, where a ring would take many triangles.
    let dot = |at: Pos2, radius: f32, fill: Color32, (rim, rim_colour): (f32, Color32)| {
        painter.circle_filled(at, radius + rim, rim_colour);
        painter.circle_filled(at, radius, fill);
    };
    for (at, station) in &stations {
        dot(*at, 2.0 + width, Color32::WHITE, (1.5, Color32::BLACK));
        if stations.len() <= MAX_NAMES {
            names.place(
                &painter,
                *at - egui::vec2(0.0, 6.0 + width),
                texts.place(&station.name).to_owned(),
                theme::CARD,
            );
        }
    }
    for car in front_cars(&session.game, pace.share) {
        let at = locate(car.position.truncate());
        if window.contains(at) {
            dot(at, 1.5 + width, theme::livery(car.livery), (1.0, Color32::WHITE));
        }
    }
    let (viewport, projection) = (view.viewport(), view.camera.projection());
    let corners = [
        viewport.min,
        viewport.min.with_x(viewport.max.x),
        viewport.max,
        viewport.min.with_y(viewport.max.y),
    ];
    let corners = corners.map(|corner| {
        locate(projection.from_screen(corner.as_dvec2(), view.camera.focus.z).truncate())
    });
    painter.add(Shape::closed_line(corners.into(), Stroke::new(2.0, theme::ACCENT)));
    for town in world
        .towns()
        .iter()
        .filter(|town| window.contains(locate(town.at.centre())))
        .take(MAX_NAMES)
    {
        names.heading(&painter, locate(town.at.centre()), texts.place(&town.name).to_uppercase());
    }
    if view.pans_with_left_button {
        let foot = window.center_bottom() - egui::vec2(0.0, theme::TOOLBAR.y + 16.0);
        widgets::tag(&painter, foot, texts.say("plan-hint"), theme::CARD);
    }
}

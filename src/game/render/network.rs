//! The network over the picture, where the picture alone would not show it: lines and trains from
//! afar, tunnels from above, the streets from below, and track that waits to be worked on.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_egui::egui::{Color32, LayerId, Mesh, Pos2, Stroke};
use ensen_sim::Game;
use ensen_world::road::Road;
use ensen_world::track::{Bed, Piece, PieceId};
use ensen_world::{CHUNK, Height, TileRect, World};

use super::camera::View;
use super::ghost::Ghost;
use crate::game::input::Gui;
use crate::game::session::Session;
use crate::game::session::pace::Pace;
use crate::game::widgets::theme;

/// With tiles no wider than this many pixels, lines and trains are marked.
const FAR_ZOOM: i32 = 16;
/// More lines than this on one track are not told apart.
const MAX_STRIPES: usize = 3;
const TUNNEL: Color32 = Color32::from_rgba_premultiplied(150, 140, 175, 150);
const STREET: Color32 = Color32::from_rgba_premultiplied(70, 70, 70, 70);

/// Thousands of short strokes, as one shape.
#[derive(Default)]
struct Strokes(Mesh);

impl Strokes {
    /// Between two distances to the right of a line.
    fn add(&mut self, [from, to]: [Pos2; 2], [left, right]: [f32; 2], colour: Color32) {
        let (across, first) = ((to - from).normalized().rot90(), self.0.vertices.len() as u32);
        for corner in
            [from + across * left, from + across * right, to + across * right, to + across * left]
        {
            self.0.colored_vertex(corner, colour);
        }
        self.0.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
}

fn parts(piece: &Piece, count: u8) -> impl Iterator<Item = [DVec3; 2]> {
    (0..count).map(move |part| {
        [part, part + 1].map(|end| piece.position(f64::from(end) / f64::from(count)))
    })
}

pub fn show((gui, session, view, pace): (Res<Gui>, Res<Session>, Res<View>, Res<Pace>)) {
    let (game, world) = (&session.game, session.game.world());
    let (painter, mut strokes) = (gui.layer_painter(LayerId::background()), Strokes::default());
    let chunks: Vec<TileRect> = view.camera.chunks_in_view(view.size, world).collect();
    let squares = chunks.iter().map(|chunk| chunk.in_squares_of(CHUNK).min);
    let pieces = squares
        .flat_map(|square| world.chunk(square).pieces())
        .map(|&id| (id, &world.network()[id]));
    let is_far = view.camera.zoom.tile_width() <= FAR_ZOOM;
    if let Some(cut) = view.cut.filter(|_| view.camera.zoom.tile_width() >= FAR_ZOOM) {
        chunks.iter().for_each(|&chunk| streets_above(&mut strokes, &view, world, chunk, cut));
    }
    for (id, piece) in pieces {
        match view.cut {
            Some(cut) if piece.levels().0 > cut => {
                ghost_track(&mut strokes, &view, piece, |_| cut.into())
            }
            None if piece.bed == Bed::Tunnel && !is_far => {
                ghost_track(&mut strokes, &view, piece, |at| world.surface_at(at.truncate()))
            }
            _ if is_far => stripes(&mut strokes, &view, game, (id, piece)),
            _ => {}
        }
    }
    painter.add(strokes.0);
    let ghost = Ghost { painter: &painter, view: &view, world };
    game.works()
        .iter()
        .flat_map(|work| &work.pieces)
        .for_each(|(_, piece)| ghost.verges(piece, theme::ACCENT));
    let cars = if is_far {
        game.rail().cars(view.camera.tiles_in_view(view.size, world), pace.share)
    } else {
        Vec::new()
    };
    for train in cars.chunk_by(|a, b| a.train == b.train) {
        let mut points: Vec<Pos2> =
            train.iter().map(|car| view.locate(car.position + DVec3::Z)).collect();
        points.dedup();
        for (width, colour) in
            [(11.0, theme::CARD), (9.0, Color32::WHITE), (5.5, theme::livery(train[0].livery))]
        {
            painter.line(points.clone(), Stroke::new(width, colour));
            [points[0], points[points.len() - 1]]
                .into_iter()
                .for_each(|end| _ = painter.circle_filled(end, width / 2.0, colour));
        }
    }
}

/// In the colours of the lines that run over it.
fn stripes(strokes: &mut Strokes, view: &View, game: &Game, (id, piece): (PieceId, &Piece)) {
    let (mut colours, lines) = (Vec::new(), game.rail().usage().lines_on(id));
    for line in lines.iter().filter_map(|&line| game.line(line)) {
        colours.extend(
            Some(theme::livery(line.colour))
                .filter(|it| !colours.contains(it) && colours.len() < MAX_STRIPES),
        );
    }
    if colours.is_empty() {
        colours.push(Color32::from_gray(70));
    }
    let width =
        (view.tile_points() / 4.5).max(2.0).max(1.2 * colours.len() as f32) / colours.len() as f32;
    let opacity = if piece.bed == Bed::Tunnel && view.cut.is_none() { 0.55 } else { 1.0 };
    for ends in parts(piece, if piece.radius_m().is_some() { 4 } else { 1 }) {
        let mut ends = ends.map(|end| view.locate(end));
        // Whichever way it was laid, each colour keeps to its side.
        ends.sort_by(|a, b| (a.x + 0.1 * a.y).total_cmp(&(b.x + 0.1 * b.y)));
        for (number, colour) in colours.iter().enumerate() {
            let left = (number as f32 - colours.len() as f32 / 2.0) * width;
            strokes.add(ends, [left, left + width], colour.gamma_multiply(opacity));
        }
    }
}

/// Dashed, at another height than its own. A platform is a broad band.
fn ghost_track(strokes: &mut Strokes, view: &View, piece: &Piece, height: impl Fn(DVec3) -> f64) {
    let count = 2 * (2.0 * piece.centreline().length()).round() as u8;
    let half = view.tile_points() / if piece.platform.is_some() { 9.0 } else { 40.0 };
    let colour = TUNNEL.gamma_multiply(if piece.platform.is_some() { 0.5 } else { 1.0 });
    for ends in parts(piece, count).step_by(if piece.platform.is_some() { 1 } else { 2 }) {
        strokes.add(
            ends.map(|end| view.locate(end.with_z(height(end)))),
            [-half.max(0.7), half.max(0.7)],
            colour,
        );
    }
}

/// On the face of the cut, where the land is higher than that.
fn streets_above(strokes: &mut Strokes, view: &View, world: &World, chunk: TileRect, cut: Height) {
    for at in chunk
        .tiles()
        .filter(|&at| world.tile(at).is_some_and(|tile| tile.ground.is_road() && tile.base > cut))
    {
        for (way, kind) in
            Road::WAYS.into_iter().filter_map(|way| Some((way, world.link_kind((at, way))?)))
        {
            let half = view.tile_points() * kind.half_width() / 3.0;
            strokes.add(
                [at, at + way.step()].map(|end| view.locate(end.centre().extend(cut.into()))),
                [-half, half],
                STREET,
            );
        }
    }
}

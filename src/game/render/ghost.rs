//! Previews and marks, drawn over the picture so that they show through hills and houses too.

use bevy::math::{DVec2, DVec3, IVec2};
use bevy_egui::egui::{Color32, Mesh, Painter, Pos2, Shape, Stroke};
use ensen_sim::{Catchment, Command, Effect, Game, LineId};
use ensen_world::road::{RoadKind, RoadSpan};
use ensen_world::track::{Bed, Piece, Way};
use ensen_world::{
    Anchor, CHUNK, Change, Cover, Edit, Height, Order, RoadPlan, StationTemplate, Tile, TilePos,
    TileRect, World,
};

use super::camera::View;
use crate::game::widgets::theme;

const REMOVED: Color32 = Color32::from_rgb(255, 70, 60);
const TREES: Color32 = Color32::from_rgba_premultiplied(10, 70, 25, 140);
const WALK: Color32 = Color32::from_rgb(60, 150, 255);
/// Half the width of a ribbon and of the gauge, in tiles.
const HALF_BED: f64 = 0.24;
const HALF_GAUGE: f64 = 0.1;

pub struct Ghost<'a> {
    pub painter: &'a Painter,
    pub view: &'a View,
    pub world: &'a World,
}

impl Ghost<'_> {
    pub fn command(&self, command: &Command, planned: &Effect) {
        match (command, planned) {
            (Command::Build(order) | Command::Commission(order), _) => self.order(order, planned),
            (_, Effect::Rules { old, new }) => {
                let gateways = new.gateways.iter().skip(old.gateways.len()).map(|it| it.area());
                let caps =
                    new.growth_limits.iter().skip(old.growth_limits.len()).map(|it| it.area());
                for area in gateways
                    .chain(caps)
                    .chain(new.speed_limits.iter().skip(old.speed_limits.len()).map(|it| it.area()))
                {
                    self.outline(area.intersection(self.world.area()), None, theme::ACCENT);
                }
            }
            (_, Effect::Deeds { tiles, .. }) => {
                self.wash(tiles.iter().map(|&at| (at, theme::ACCENT.gamma_multiply(0.5))))
            }
            _ => {}
        }
    }

    /// Colours tiles of the land.
    pub fn wash(&self, tiles: impl Iterator<Item = (TilePos, Color32)>) {
        self.painter.add(mesh(tiles, 1, |point| {
            self.view.locate(point.extend(self.world.surface_at(point)))
        }));
    }

    /// Round a point of the land.
    pub fn ring(&self, centre: DVec2, radius: f64, colour: Color32) {
        let points = (0..=64).map(|part| {
            centre + DVec2::from_angle(f64::from(part) * std::f64::consts::TAU / 64.0) * radius
        });
        self.line(points.map(|point| point.extend(self.world.surface_at(point))), 2.0, colour);
    }

    /// The roads and trees that an edit brings.
    fn surfaces(&self, planned: &Effect) {
        let Some(edit) = planned.edit() else { return };
        // The main view draws the buildings themselves.
        for change in edit.changes.iter().filter(|_| self.view.shows_plan) {
            if let Change::Structure(None, Some(new)) = change {
                self.outline(new.footprint(self.world.catalogue()), None, theme::ACCENT);
            }
        }
        self.wash(edit.changes.iter().filter_map(|change| match *change {
            Change::Tile(at, old, new) if new.ground.is_road() && !old.ground.is_road() => {
                Some((at, Color32::from_gray(90).gamma_multiply(0.85)))
            }
            Change::Tile(at, old, new)
                if old.cover != new.cover && new.cover.as_trees().is_some() =>
            {
                Some((at, TREES))
            }
            _ => None,
        }));
    }

    /// The buildings and roads that an edit takes away.
    fn clearances(&self, edit: &Edit) {
        let is_taken = |tile: Tile| tile.cover == Cover::BUILT || tile.ground.is_road();
        self.wash(edit.changes.iter().filter_map(|change| match *change {
            Change::Tile(at, old, new) if is_taken(old) && !is_taken(new) => {
                Some((at, REMOVED.gamma_multiply(0.55)))
            }
            _ => None,
        }));
    }

    pub fn catchment(&self, catchment: &Catchment) {
        self.wash(catchment.area.tiles().filter_map(|at| {
            Some((at, WALK.gamma_multiply(0.55 - f32::from(catchment.walk(at)?) / 400.0)))
        }));
    }

    /// The streets that a line takes, in its colour.
    pub fn street_route(&self, game: &Game, id: LineId) {
        let Some((line, Ok(route))) = game.line(id).zip(game.rail().route(id)) else { return };
        for leg in route.legs.iter().map(|legs| &legs[0]) {
            for ways in leg.ways.split(|way| !way.piece().is_lane()) {
                let points = || {
                    ways.iter().flat_map(|&way| {
                        [0.0, 0.35, 0.7].map(|share| game.rail().position(way, share))
                    })
                };
                self.line(points(), 5.0, theme::CARD);
                self.line(points(), 3.0, theme::livery(line.colour));
            }
        }
    }

    fn order(&self, order: &Order, planned: &Effect) {
        match order {
            Order::Station(StationTemplate { platforms: Some(_), .. })
            | Order::PlatformsAlong(..) => {
                let catchment = planned_catchment(self.world, planned);
                self.catchment(&catchment);
            }
            Order::Paste(paste) => self.outline(paste.area(), None, theme::ACCENT),
            _ => {}
        }

        if let Some(edit) = planned.edit() {
            self.clearances(edit);
            for (old, new) in edit.spans() {
                old.iter().for_each(|old| self.span(old, Some(REMOVED)));
                new.iter().for_each(|new| self.span(new, None));
            }
        }
        match order {
            Order::Roadway(plan) | Order::Tramway { plan, .. } => self.road(plan),
            Order::Signal(way, _) => self.arrow(*way, theme::ACCENT),
            Order::OneWay(way, _) => self
                .world
                .network()
                .plain_run(*way)
                .into_iter()
                .for_each(|way| self.arrow(way, theme::ACCENT)),
            Order::Lift(_)
            | Order::Demolish { .. }
            | Order::DemolishOnly { .. }
            | Order::RemoveStation(_) => {
                planned
                    .pieces()
                    .filter_map(|(_, old, _)| old)
                    .for_each(|old| self.ribbon(&old, REMOVED.gamma_multiply(0.7)));
                if let Order::Demolish { area, .. } | Order::DemolishOnly { area, .. } = order {
                    self.outline(*area, None, REMOVED);
                }
            }
            _ => {
                self.surfaces(planned);
                let lifted =
                    planned.pieces().filter_map(|(_, old, new)| old.filter(|_| new.is_none()));
                lifted.for_each(|old| self.ribbon(&old, REMOVED.gamma_multiply(0.45)));
                planned.pieces().filter_map(|(_, _, new)| new).for_each(|new| self.track(&new));
            }
        }
    }

    fn road(&self, plan: &RoadPlan) {
        for &(at, way) in &plan.links {
            let points =
                [0.0, 0.49, 0.51, 1.0].map(|share| at.centre() + way.step().as_dvec2() * share);
            let points = points.map(|point| point.extend(self.world.surface_at(point)));
            self.carriageway(&points, plan.kind, bed_colour(Bed::Ground));
        }
    }

    /// In the colours of its beds, unless it is given one.
    fn span(&self, span: &RoadSpan, colour: Option<Color32>) {
        let half = span.heading().step().as_dvec2() / 2.0;
        for deck in span.decks() {
            let (middle, [near, far]) = (deck.at.centre(), deck.heights.map(f64::from));
            let is_below = near + far < 2.0 * self.world.surface_at(middle);
            let colour =
                colour.unwrap_or(bed_colour(if is_below { Bed::Tunnel } else { Bed::Bridge }));
            self.carriageway(
                &[(middle - half).extend(near), (middle + half).extend(far)],
                span.kind,
                colour,
            );
            let heights = [near.midpoint(far), self.world.surface_at(middle)];
            self.line(heights.map(|height| middle.extend(height)), 1.5, colour.gamma_multiply(0.7));
        }
    }

    /// Along points that lie in one straight line, as seen from above.
    fn carriageway(&self, points: &[DVec3], kind: RoadKind, colour: Color32) {
        let across =
            (points[1] - points[0]).truncate().normalize().perp() * f64::from(kind.half_width());
        let side = |sign: f64| points.iter().map(move |&point| point + (across * sign).extend(0.0));
        self.strip(side(-1.0).zip(side(1.0)), colour.gamma_multiply(0.7));
        self.line(points.iter().copied(), 1.0, Color32::WHITE);
    }

    /// Points along a piece, `offset` tiles to its right.
    fn rail(&self, piece: &Piece, offset: f64) -> impl Iterator<Item = DVec3> {
        let (line, parts) = (piece.centreline(), if piece.radius_m().is_some() { 8 } else { 1 });
        (0..=parts).map(move |part| {
            let share = f64::from(part) / f64::from(parts);
            piece.position(share) + (line.at(share * line.length()).1.perp() * offset).extend(0.2)
        })
    }

    pub(super) fn line(
        &self,
        points: impl IntoIterator<Item = DVec3>,
        width: f32,
        colour: Color32,
    ) {
        self.painter.add(Shape::line(
            points.into_iter().map(|point| self.view.locate(point)).collect(),
            Stroke::new(width, colour),
        ));
    }

    fn band(&self, piece: &Piece, [left, right]: [f64; 2], colour: Color32) {
        self.strip(self.rail(piece, left).zip(self.rail(piece, right)), colour);
    }

    fn strip(&self, edges: impl Iterator<Item = (DVec3, DVec3)>, colour: Color32) {
        let mut mesh = Mesh::default();
        for (index, (left, right)) in (0..).zip(edges) {
            [left, right]
                .into_iter()
                .for_each(|edge| mesh.colored_vertex(self.view.locate(edge), colour));
            if index > 0 {
                mesh.indices.extend([0, 1, 2, 1, 2, 3].map(|corner| 2 * (index - 1) + corner));
            }
        }
        self.painter.add(mesh);
    }

    pub fn ribbon(&self, piece: &Piece, colour: Color32) {
        self.band(piece, [-HALF_BED, HALF_BED], colour);
    }

    /// Along both sides, so that a train on it still shows.
    pub fn verges(&self, piece: &Piece, colour: Color32) {
        for side in [-1.0, 1.0] {
            self.band(piece, [side * HALF_BED, side * 1.5 * HALF_BED], colour);
        }
    }

    fn track(&self, piece: &Piece) {
        let middle = piece.position(0.5);
        let colour = bed_colour(piece.bed);
        if piece.bed != Bed::Ground {
            self.line(
                [middle, middle.with_z(self.world.surface_at(middle.truncate()))],
                1.5,
                colour.gamma_multiply(0.7),
            );
        }
        if piece.platform.is_some() {
            self.band(piece, [-0.48, 0.48], Color32::WHITE.gamma_multiply(0.55));
        }
        self.ribbon(piece, colour.gamma_multiply(0.7));
        for offset in [-HALF_GAUGE, HALF_GAUGE] {
            self.line(
                self.rail(piece, offset),
                (self.view.tile_points() / 48.0).max(0.6),
                Color32::WHITE,
            );
        }
    }

    /// At the end of a way, pointing along it.
    fn arrow(&self, way: Way, colour: Color32) {
        let end = self.world.network().along(way).end();
        let ahead = end.heading.step().as_dvec2().normalize();
        let corners =
            [DVec2::ZERO, ahead.perp() * 0.2 - ahead * 0.45, -ahead.perp() * 0.2 - ahead * 0.45];
        let corners = corners.map(|corner| self.view.locate(end.position() + corner.extend(0.2)));
        self.painter.add(Shape::convex_polygon(
            corners.into(),
            colour,
            Stroke::new(1.0, theme::CARD),
        ));
    }

    pub fn one_way_arrows(&self) {
        let chunks =
            self.view.camera.tiles_in_view(self.view.size, self.world).in_squares_of(CHUNK).tiles();
        let pieces = chunks
            .flat_map(|chunk| self.world.chunk(chunk).pieces())
            .filter(|piece| piece.0.is_multiple_of(3));
        let ways =
            pieces.flat_map(|&piece| [false, true].map(|is_backward| Way::new(piece, is_backward)));
        ways.filter(|way| self.world.network().rules(way.reversed()).is_barred)
            .for_each(|way| self.arrow(way, Color32::WHITE));
    }

    /// Around some tiles, at a level or else on the land.
    pub fn outline(&self, area: TileRect, level: Option<Height>, colour: Color32) {
        let corners = Tile::CORNERS.map(|corner| area.min + corner * area.size());
        let sides = (0..4).flat_map(|side| {
            let (from, along) = (corners[side], corners[(side + 1) % 4] - corners[side]);
            (0..=along.abs().max_element()).map(move |step| from + along.signum() * step)
        });
        let points = sides.map(|corner| {
            let point = corner.centre() - 0.5;
            let inside = point
                .clamp(area.min.centre() - 0.499, (area.max + IVec2::NEG_ONE).centre() + 0.499);
            point.extend(level.map_or_else(|| self.world.surface_at(inside), f64::from))
        });
        self.line(points, 2.0, colour);
    }

    /// Its tile on the land, and again at its level.
    pub fn anchor(&self, Anchor { at, level }: Anchor) {
        let (tile, ground) = (TileRect::of(at), self.world.surface_at(at.centre()));
        self.outline(tile, None, Color32::WHITE);
        if (f64::from(level) - ground).abs() >= 1.0 {
            self.outline(tile, Some(level), theme::ACCENT);
            self.line(
                [ground, level.into()].map(|height| at.centre().extend(height)),
                1.5,
                theme::ACCENT,
            );
        }
    }

    /// Stands in for track that cannot be laid.
    pub fn thread(&self, from: Anchor, to: Anchor) {
        self.line([from, to].map(|end| end.at.centre().extend(end.level.into())), 2.0, REMOVED);
    }

    pub fn refused(&self, at: TilePos) {
        let height = self.world.surface_at(at.centre());
        self.outline(TileRect::of(at), None, REMOVED);
        for arm in [DVec2::splat(0.4), DVec2::new(0.4, -0.4)] {
            self.line([arm, -arm].map(|end| (at.centre() + end).extend(height)), 2.5, REMOVED);
        }
    }
}

fn bed_colour(bed: Bed) -> Color32 {
    match bed {
        Bed::Ground => Color32::from_rgb(70, 170, 255),
        Bed::Viaduct | Bed::Bridge => Color32::from_rgb(255, 180, 70),
        Bed::Tunnel => Color32::from_rgb(150, 110, 230),
    }
}

/// Squares of `stride` tiles, each by its index.
pub fn mesh(
    squares: impl Iterator<Item = (TilePos, Color32)>,
    stride: i32,
    locate: impl Fn(DVec2) -> Pos2,
) -> Mesh {
    let mut mesh = Mesh::default();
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

/// Of a station that is planned.
pub fn planned_catchment(world: &World, planned: &Effect) -> Catchment {
    let platforms =
        planned.pieces().filter_map(|(_, _, new)| new.filter(|piece| piece.platform.is_some()));
    Catchment::around(
        world,
        &platforms.map(|piece| piece.start.tile()).collect::<Vec<TilePos>>(),
        Catchment::LONGEST_WALK,
    )
}

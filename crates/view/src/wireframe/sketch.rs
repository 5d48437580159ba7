//! The lines of the minimap, in space.

use ensen_world::track::{Bed, Piece, Shape};
use ensen_world::{Height, Tile, TilePos, TileRect, World};
use glam::{DVec2, DVec3, IVec2, Vec3};

use super::eye::lift;

/// About this many grid lines cross the map, and as many again its nearest part when flying low.
const GRID_LINES: i32 = 32;
const COAST_SAMPLES: i32 = 256;
const MAX_BOXES: usize = 160;

/// What a line shows. Later ones are drawn over earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ink {
    Sea,
    Lowland,
    Upland,
    Coast,
    Building,
    Tunnel,
    Track,
    Station,
}

pub(super) type Line = (Ink, [Vec3; 2]);

/// The lines that stay the same wherever the eye is.
#[derive(Default)]
pub struct Sketch {
    pub(super) lines: Vec<Line>,
    revision: Option<u64>,
}

impl Sketch {
    pub fn is_of(&self, world: &World) -> bool {
        self.revision == Some(world.revision())
    }

    pub fn of(world: &World) -> Self {
        let mut sketch = Self { lines: Vec::new(), revision: Some(world.revision()) };
        sketch.draw(world);
        sketch
    }

    fn draw(&mut self, world: &World) {
        grid(world, world.area(), grid_pitch(world), &mut self.lines);
        self.coast(world);
        self.buildings(world);
        world.network().pieces().for_each(|(_, piece)| self.track(world, piece));
        for platform in world.stations().flat_map(|(id, _)| world.network().platforms(id)) {
            let [first, last] =
                [0, platform.len() - 1].map(|end| world.network()[platform[end].piece()].start);
            let tiles = TileRect::spanning(first.tile(), last.tile());
            self.outline_box(Ink::Station, tiles, first.level, first.level + 3);
        }
    }

    /// The track as seen from above, in tiles, with whether each line is in a tunnel.
    pub fn track_lines(&self) -> impl Iterator<Item = ([DVec2; 2], bool)> {
        let track = self.lines.iter().filter(|(ink, _)| matches!(ink, Ink::Track | Ink::Tunnel));
        track.map(|(ink, ends)| (ends.map(|end| end.truncate().as_dvec2()), *ink == Ink::Tunnel))
    }

    /// Marching squares, between tiles that are wet and dry.
    fn coast(&mut self, world: &World) {
        let pitch = (world.area().size().max_element() + COAST_SAMPLES - 1) / COAST_SAMPLES;
        // On a large map, rivers and ponds would be only speckle.
        let spread = Tile::CORNERS.map(|corner| (2 * corner - 1) * (pitch / 4));
        let is_wet = |at: TilePos| {
            spread.iter().all(|&offset| world.tile(at + offset).is_none_or(Tile::is_wet))
        };
        for square in world.area().in_squares_of(pitch).tiles() {
            let corner = TilePos::new(square.x * pitch, square.y * pitch);
            let corners = Tile::CORNERS.map(|offset| corner + offset * pitch);
            let crossing = |side: usize| {
                let (a, b) = (corners[side], corners[(side + 1) % 4]);
                let (here, there) = (world.tile(a)?, world.tile(b)?);
                let level = f64::from(here.water.max(there.water));
                ((here.is_wet() && is_wet(a)) != (there.is_wet() && is_wet(b)))
                    .then(|| lift(a.centre().midpoint(b.centre()).extend(level)))
            };
            let mut crossings = (0..4).filter_map(crossing);
            while let (Some(from), Some(to)) = (crossings.next(), crossings.next()) {
                self.lines.push((Ink::Coast, [from, to]));
            }
        }
    }

    fn buildings(&mut self, world: &World) {
        let catalogue = world.catalogue();
        let bulk = |structure: &&ensen_world::Structure| {
            let kind = catalogue.structure(structure.kind);
            kind.size.element_product() * i32::from(kind.height)
        };
        let mut large: Vec<_> =
            world.structures().filter(|structure| bulk(structure) >= 12).collect();
        if large.len() > MAX_BOXES {
            // The second key scatters the choice among equals over the map.
            let scatter = |at: TilePos| ensen_art::noise::hash(IVec2::new(at.x, at.y).extend(0));
            large.select_nth_unstable_by_key(MAX_BOXES, |s| (-bulk(s), scatter(s.at)));
        }
        for structure in large.into_iter().take(MAX_BOXES) {
            let (tiles, top) = (structure.footprint(catalogue), structure.top(catalogue));
            self.outline_box(Ink::Building, tiles, structure.level, top);
        }
    }

    /// A level straight of many pieces is one line.
    fn track(&mut self, world: &World, piece: &Piece) {
        let network = world.network();
        let ink = |piece: &Piece| if piece.bed == Bed::Tunnel { Ink::Tunnel } else { Ink::Track };
        let is_level = |other: &Piece| {
            other.shape == Shape::UNIT && other.rise == 0 && ink(other) == ink(piece)
        };
        let next = |from: ensen_world::track::Node, is_backward: bool| {
            let ways = network.leaving(from).iter().filter(|way| way.is_backward() == is_backward);
            ways.map(|way| &network[way.piece()]).find(|other| is_level(other))
        };
        if !is_level(piece) {
            let parts = if piece.radius_m().is_some() { 4 } else { 1 };
            let point = |part: u8| lift(piece.position(f64::from(part) / f64::from(parts)));
            self.lines.extend((0..parts).map(|part| (ink(piece), [point(part), point(part + 1)])));
        } else if next(piece.start.reversed(), true).is_none() {
            let last = std::iter::successors(Some(piece), |piece| next(piece.end(), false)).last();
            let ends = [piece.start, last.unwrap_or(piece).end()];
            self.lines.push((ink(piece), ends.map(|end| lift(end.position()))));
        }
    }

    fn outline_box(&mut self, ink: Ink, tiles: TileRect, low: Height, high: Height) {
        let corner = |index: usize, height: Height| {
            let at = tiles.min + Tile::CORNERS[index % 4] * tiles.size();
            lift(DVec3::new(at.x.into(), at.y.into(), height.into()))
        };
        for index in 0..4 {
            let edges = [(low, 1, low), (high, 1, high), (low, 0, high)];
            self.lines.extend(
                edges.map(|(from, on, to)| (ink, [corner(index, from), corner(index + on, to)])),
            );
        }
    }
}

/// Tiles between grid lines: a power of two, so that finer grids nest in it.
fn grid_pitch(world: &World) -> i32 {
    ((world.area().size().max_element() / GRID_LINES).max(1) as u32).next_power_of_two() as i32
}

/// A finer grid around a point, for an eye that is `distance` tiles from it.
pub(super) fn close_grid(world: &World, around: DVec2, distance: f32, lines: &mut Vec<Line>) {
    let pitch = ((distance / 24.0).max(1.0) as u32).next_power_of_two() as i32;
    if pitch < grid_pitch(world) {
        let middle = TilePos::containing((around / f64::from(pitch)).floor() * f64::from(pitch));
        let area = TileRect::new(middle, IVec2::ZERO).grown(GRID_LINES * pitch);
        grid(world, area.intersection(world.area()), pitch, lines);
    }
}

fn grid(world: &World, area: TileRect, pitch: i32, lines: &mut Vec<Line>) {
    let extent = world.relief().whole();
    let upland = f64::from(extent.high.max(12)) * 0.4;
    let stops = |from: i32, to: i32, pitch: i32| (from..to).step_by(pitch as usize).chain([to]);
    let (min, max) = (IVec2::new(area.min.x, area.min.y), IVec2::new(area.max.x, area.max.y));
    for (along, across) in [(0, 1), (1, 0)].into_iter().filter(|_| area.size().min_element() > 0) {
        for line in stops(min[across], max[across], pitch) {
            let points = stops(min[along], max[along], (pitch / 2).max(1)).map(|stop| {
                let mut at = DVec2::splat(line.into());
                at[along] = stop.into();
                at.extend(world.surface_at(at))
            });
            lines.extend(points.clone().zip(points.skip(1)).map(|(from, to)| {
                let tile = world.tile(TilePos::containing(
                    from.midpoint(to).truncate().min(max.as_dvec2() - 0.5),
                ));
                let ink = match () {
                    () if tile.is_some_and(Tile::is_wet) => Ink::Sea,
                    () if from.z.max(to.z) > upland => Ink::Upland,
                    () => Ink::Lowland,
                };
                (ink, [lift(from), lift(to)])
            }));
        }
    }
}

//! Traffic on the streets, which is scenery: it follows from the map and the time, and is not saved.
//!
//! A *lane* is one way across one tile. At each tile every lane in leads to a different lane out, so
//! lanes close into *circuits*. Motors go round them a tile apart or more, and never appear or vanish.
//! They turn back at a chunk's edge, so that a view costs only its own chunks.

use std::ops::Range;

use glam::{DVec2, IVec2};

use crate::track::Bed;
use crate::{CHUNK, CHUNK_TILES, Chunk, Direction, Motor, Slope, TilePos, TileRect, World};

const TILES_PER_SECOND: f64 = 0.42;
/// One lane in so many has a motor.
const ODDS: u32 = 9;
/// From the middle of the road to that of its left lane, in tiles.
const KEEP_LEFT: f64 = 0.14;

/// With the heading at which it enters its tile.
type Lane = (TilePos, Direction);

fn luck((at, heading): Lane) -> u32 {
    let number = (at.x << 20 | at.y << 3) as u64 | u64::from(heading.eighths());
    let mixed = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

/// For each tile of a chunk, a bit for each side that can be driven to.
struct Exits([u8; CHUNK_TILES]);

/// A chunk's circuits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Streets {
    /// Each circuit's in turn: a tile's index in the chunk, and a heading.
    lanes: Vec<(u16, Direction)>,
    circuits: Vec<Circuit>,
    /// Of each motor: which of its circuit's lanes it started in, and its luck.
    homes: Vec<(u16, u8)>,
}

#[derive(Clone, Debug)]
struct Circuit {
    lanes: Range<usize>,
    homes: Range<usize>,
    /// In tiles.
    head_start: f64,
}

impl World {
    pub fn motors(&self, area: TileRect, seconds: f64) -> Vec<Motor> {
        let mut motors = Vec::new();
        for chunk in area.intersection(self.area()).in_squares_of(CHUNK).tiles() {
            let streets = self.chunk(chunk).streets.get_or_init(|| Box::new(self.streets(chunk)));
            for circuit in &streets.circuits {
                let lanes = &streets.lanes[circuit.lanes.clone()];
                let travelled = seconds * TILES_PER_SECOND + circuit.head_start;
                let (passed, share) = (travelled as usize % lanes.len(), travelled.fract());
                for &(home, luck) in &streets.homes[circuit.homes.clone()] {
                    let lane = |ahead: usize| {
                        let place =
                            (usize::from(home) + passed + ahead) as u32 % lanes.len() as u32;
                        let (index, heading) = lanes[place as usize];
                        (tile_of(chunk, index.into()), heading)
                    };
                    if area.contains(lane(0).0) {
                        motors.push(self.motor([lane(0), lane(1)], share, luck));
                    }
                }
            }
        }
        motors
    }

    fn streets(&self, chunk: TilePos) -> Streets {
        let mut streets = Streets::default();
        let Some(exits) = self.exits(chunk) else { return streets };
        let Streets { lanes, circuits, homes } = &mut streets;
        let mut left = exits.0;
        for index in 0..CHUNK_TILES {
            while left[index] != 0 {
                let side = Direction::SIDES[left[index].trailing_zeros() as usize];
                let mut lane = (tile_of(chunk, index), side.opposite());
                let (first_lane, first_home) = (lanes.len(), homes.len());
                let head_start = f64::from(luck(lane) % 16) / 16.0;
                while left[Chunk::index(lane.0)] & bit(lane.1.opposite()) != 0 {
                    left[Chunk::index(lane.0)] &= !bit(lane.1.opposite());
                    if luck(lane).is_multiple_of(ODDS) {
                        homes.push(((lanes.len() - first_lane) as u16, (luck(lane) >> 8) as u8));
                    }
                    lanes.push((Chunk::index(lane.0) as u16, lane.1));
                    lane = exits.after(lane);
                }
                let (lanes, homes) = (first_lane..lanes.len(), first_home..homes.len());
                circuits.push(Circuit { lanes, homes, head_start });
            }
        }
        streets
    }

    /// Traffic turns back short of a level crossing. `None` if the chunk has no road.
    fn exits(&self, chunk: TilePos) -> Option<Exits> {
        const SIDE: usize = CHUNK as usize;
        let tiles = self.chunk(chunk).tiles();
        let mut links = [0; CHUNK_TILES];
        links.iter_mut().zip(tiles).for_each(|(links, tile)| *links = tile.ground.road_links());
        if links == [0; CHUNK_TILES] {
            return None;
        }
        for (index, links) in links.iter_mut().enumerate().filter(|(_, links)| **links != 0) {
            let pieces = self.network().on_tile(tile_of(chunk, index));
            if pieces.iter().any(|&id| self.network()[id].bed == Bed::Ground) {
                *links = 0;
            }
        }
        let mut exits = [0; CHUNK_TILES];
        // Across each edge between two tiles, both ways are open or neither is.
        let [east, north] = [Direction::EAST, Direction::NORTH].map(bit);
        for index in 1..CHUNK_TILES {
            let is_open =
                links[index - 1] & (links[index] >> 2) & if index % SIDE == 0 { 0 } else { east };
            exits[index - 1] |= is_open;
            exits[index] |= is_open << 2;
        }
        for index in SIDE..CHUNK_TILES {
            let is_open = links[index] & links[index - SIDE] >> 2 & north;
            exits[index] |= is_open;
            exits[index - SIDE] |= is_open << 2;
        }
        Some(Exits(exits))
    }

    /// A `share` of the way along a lane, towards the next.
    fn motor(&self, [lane, next]: [Lane; 2], share: f64, luck: u8) -> Motor {
        let (point, heading) = across(lane, next, share);
        let level = self.tile(lane.0).filter(|tile| tile.slope == Slope::FLAT);
        let height = |tiles: f64| {
            level.map_or_else(|| self.surface_at(point + heading * tiles), |tile| tile.base.into())
        };
        let (behind, ahead) = (height(-0.1), height(0.1));
        let climb = ((ahead - behind) / 0.2).clamp(-3.0, 3.0);
        Motor { luck, position: point.extend(ahead.midpoint(behind)), heading, climb }
    }
}

fn tile_of(chunk: TilePos, index: usize) -> TilePos {
    TilePos::new(chunk.x * CHUNK, chunk.y * CHUNK)
        + IVec2::new(index as i32 % CHUNK, index as i32 / CHUNK)
}

fn bit(side: Direction) -> u8 {
    1 << (side.eighths() / 2)
}

impl Exits {
    /// By the first way out on the left. One junction in four sends everyone to their second.
    fn after(&self, (at, heading): Lane) -> Lane {
        let exits = self.0[Chunk::index(at)];
        let sides = [2, 0, -2, 4].map(|turn| heading.turned(turn));
        let skipped = exits.count_ones() > 2 && (at.x * 5 + at.y * 3) % 11 < 3;
        let side = sides.into_iter().filter(|&side| exits & bit(side) != 0).nth(skipped.into());
        side.map_or((at, heading), |side| (at + side.step(), side))
    }
}

/// The point and the heading a `share` of the way from where one lane begins to where the next does.
fn across(lane: Lane, next: Lane, share: f64) -> (DVec2, DVec2) {
    let start = |(at, heading): Lane| {
        let ahead = heading.step().as_dvec2();
        (at.centre() - ahead / 2.0 - ahead.perp() * KEEP_LEFT, ahead)
    };
    let ((from, entering), (to, leaving)) = (start(lane), start(next));
    let reach = match lane.1.turn_to(next.1) {
        0 => 1.0 / 3.0,
        4 => 0.6,
        _ => from.distance(to) * 0.4,
    };
    // A cubic Bézier curve.
    let points = [from, from + entering * reach, to - leaving * reach, to];
    let part = |index: usize| points[index].lerp(points[index + 1], share);
    let (a, b, c) = (part(0), part(1), part(2));
    let (near, far) = (a.lerp(b, share), b.lerp(c, share));
    (near.lerp(far, share), (far - near).normalize())
}

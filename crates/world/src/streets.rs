//! Traffic on the streets, which is scenery: it follows from the map and the time, and is not stored.
//!
//! A *lane* is one way across one tile. At each tile every lane in leads to a different lane out, so
//! lanes close into *circuits*. Motors go round them a tile apart or more, and never appear or vanish.
//! They turn back at a chunk's edge, so that a view costs only its own chunks.

use std::array::from_fn;
use std::sync::LazyLock;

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

impl World {
    pub fn motors(&self, area: TileRect, seconds: f64) -> Vec<Motor> {
        let turns = &*TURNS;
        let (mut motors, mut circuit) = (Vec::new(), Vec::new());
        for chunk in area.intersection(self.area()).in_squares_of(CHUNK).tiles() {
            let Some(exits) = self.exits(chunk) else { continue };
            let mut left = exits.0;
            for index in 0..CHUNK_TILES {
                while left[index] != 0 {
                    let side = Direction::SIDES[left[index].trailing_zeros() as usize];
                    let mut lane = (tile_of(chunk, index), side.opposite());
                    circuit.clear();
                    while left[Chunk::index(lane.0)] & bit(lane.1.opposite()) != 0 {
                        left[Chunk::index(lane.0)] &= !bit(lane.1.opposite());
                        circuit.push(lane);
                        lane = exits.after(lane, turns);
                    }
                    self.drive(&circuit, (area, seconds), &mut motors);
                }
            }
        }
        motors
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

    fn drive(&self, circuit: &[Lane], (area, seconds): (TileRect, f64), motors: &mut Vec<Motor>) {
        let travelled = seconds * TILES_PER_SECOND + f64::from(luck(circuit[0]) % 16) / 16.0;
        let (lanes, share) = (travelled as usize % circuit.len(), travelled.fract());
        let lucks = circuit.iter().map(|&lane| luck(lane)).enumerate();
        for (home, luck) in lucks.filter(|(_, luck)| luck % ODDS == 0) {
            let lane = |ahead: usize| {
                circuit[((home + lanes + ahead) as u32 % circuit.len() as u32) as usize]
            };
            if area.contains(lane(0).0) {
                let (point, heading) = across(lane(0), lane(1), share);
                let level = self.tile(lane(0).0).filter(|tile| tile.slope == Slope::FLAT);
                let height = |tiles: f64| {
                    level.map_or_else(
                        || self.surface_at(point + heading * tiles),
                        |tile| tile.base.into(),
                    )
                };
                let (behind, ahead) = (height(-0.1), height(0.1));
                let (position, climb) = (
                    point.extend(ahead.midpoint(behind)),
                    ((ahead - behind) / 0.2).clamp(-3.0, 3.0),
                );
                motors.push(Motor { luck: (luck >> 8) as u8, position, heading, climb });
            }
        }
    }
}

fn tile_of(chunk: TilePos, index: usize) -> TilePos {
    TilePos::new(chunk.x * CHUNK, chunk.y * CHUNK)
        + IVec2::new(index as i32 % CHUNK, index as i32 / CHUNK)
}

fn bit(side: Direction) -> u8 {
    1 << (side.eighths() / 2)
}

/// By a tile's exits and a lane's heading in quarters, the first way out on the left, and at a
/// junction the second too.
type Turns = [[[Direction; 2]; 4]; 16];

static TURNS: LazyLock<Turns> = LazyLock::new(|| {
    from_fn(|exits| {
        from_fn(|quarters| {
            let sides = [2, 0, -2, 4].map(|turn| Direction::SIDES[quarters].turned(turn));
            let open: Vec<_> =
                sides.into_iter().filter(|&side| exits as u8 & bit(side) != 0).collect();
            [0, usize::from(open.len() > 2)]
                .map(|skipped| open.get(skipped).copied().unwrap_or(sides[3]))
        })
    })
});

impl Exits {
    /// One junction in four sends everyone to their second exit.
    #[inline]
    fn after(&self, (at, heading): Lane, turns: &Turns) -> Lane {
        let ways = turns[usize::from(self.0[Chunk::index(at)])][usize::from(heading.eighths() / 2)];
        let side = ways[usize::from((at.x * 5 + at.y * 3) % 11 < 3)];
        (at + side.step(), side)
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

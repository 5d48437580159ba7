//! Traffic on the streets, which is scenery: it follows from the map and the time, and is not stored.
//!
//! A *lane* is one way across one tile. At each tile every lane in leads to a different lane out, so
//! lanes close into *circuits*. Motors go round them a tile apart or more, and never appear or vanish.

use std::hash::BuildHasher;

use glam::DVec2;
use rustc_hash::FxBuildHasher;

use crate::track::Bed;
use crate::{Direction, Motor, TilePos, TileRect, World};

const TILES_PER_SECOND: f64 = 0.42;
/// One lane in so many has a motor.
const ODDS: u64 = 9;
/// A longer circuit has no traffic, which bounds the cost of a view.
const LONGEST_CIRCUIT: usize = 600;
/// From the middle of the road to that of its left lane, in tiles.
const KEEP_LEFT: f64 = 0.14;

/// With the heading at which it enters its tile.
type Lane = (TilePos, Direction);

fn luck(of: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(of).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

struct Streets<'a> {
    world: &'a World,
    area: TileRect,
    /// For each tile of the area, a bit for each side that can be driven to.
    exits: Vec<u8>,
}

impl World {
    pub fn motors(&self, area: TileRect, seconds: f64) -> Vec<Motor> {
        let exits = area.tiles().map(|at| self.exits(at)).collect();
        let streets = Streets { world: self, area, exits };
        let (mut left, mut motors, mut circuit) = (streets.exits.clone(), Vec::new(), Vec::new());
        for (index, at) in area.tiles().enumerate() {
            while left[index] != 0 {
                let first =
                    (at, Direction::SIDES[left[index].trailing_zeros() as usize].opposite());
                let is_closed = streets.follow(first, &mut circuit);
                for (at, heading) in &circuit {
                    streets
                        .index(*at)
                        .into_iter()
                        .for_each(|index| left[index] &= !bit(heading.opposite()));
                }
                if is_closed {
                    streets.drive(&circuit, seconds, &mut motors);
                }
            }
        }
        motors
    }

    /// Traffic turns back short of a level crossing.
    fn exits(&self, at: TilePos) -> u8 {
        let road =
            |at: TilePos| self.tile(at).map(|tile| tile.ground).filter(|ground| ground.is_road());
        let is_clear = |at: TilePos| {
            self.network().on_tile(at).iter().all(|&id| self.network()[id].bed != Bed::Ground)
        };
        let Some(here) = road(at).filter(|_| is_clear(at)) else { return 0 };
        let is_open = |side: &Direction| {
            let next = at + side.step();
            here.has_road_to(*side)
                && road(next).is_some_and(|there| there.has_road_to(side.opposite()))
                && is_clear(next)
        };
        Direction::SIDES.into_iter().filter(is_open).map(bit).sum()
    }
}

fn bit(side: Direction) -> u8 {
    1 << (side.eighths() / 2)
}

impl Streets<'_> {
    fn index(&self, at: TilePos) -> Option<usize> {
        let within = self.area.contains(at).then(|| at - self.area.min)?;
        Some((within.y * self.area.size().x + within.x) as usize)
    }

    /// Most junctions send everyone to their first exit on the left, and some to their second.
    fn after(&self, (at, heading): Lane) -> Lane {
        let exits = self.index(at).map_or_else(|| self.world.exits(at), |index| self.exits[index]);
        let skipped = usize::from(exits.count_ones() > 2 && luck(at).is_multiple_of(4));
        let mut open = [2, 0, -2, 4]
            .map(|turn| heading.turned(turn))
            .into_iter()
            .filter(|&side| exits & bit(side) != 0);
        let side = open.nth(skipped).unwrap_or(heading.opposite());
        (at + side.step(), side)
    }

    /// Says whether it came round to the first lane again.
    fn follow(&self, first: Lane, circuit: &mut Vec<Lane>) -> bool {
        let lanes = std::iter::successors(Some(first), |&lane| {
            Some(self.after(lane)).filter(|&next| next != first)
        });
        circuit.clear();
        circuit.extend(lanes.take(LONGEST_CIRCUIT));
        circuit.len() < LONGEST_CIRCUIT
    }

    fn drive(&self, circuit: &[Lane], seconds: f64, motors: &mut Vec<Motor>) {
        let travelled =
            seconds * TILES_PER_SECOND + (luck(circuit.iter().min()) % 16) as f64 / 16.0;
        for (home, luck) in
            circuit.iter().map(luck).enumerate().filter(|(_, luck)| luck % ODDS == 0)
        {
            let lane = |ahead: usize| circuit[(home + travelled as usize + ahead) % circuit.len()];
            if self.area.contains(lane(0).0) {
                let (point, heading) = across(lane(0), lane(1), travelled.fract());
                let [behind, ahead] =
                    [-0.1, 0.1].map(|tiles| self.world.surface_at(point + heading * tiles));
                let (position, climb) = (
                    point.extend(ahead.midpoint(behind)),
                    ((ahead - behind) / 0.2).clamp(-3.0, 3.0),
                );
                motors.push(Motor { luck: (luck >> 8) as u8, position, heading, climb });
            }
        }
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
    let [a, b, c] = [0, 1, 2].map(|index| points[index].lerp(points[index + 1], share));
    let (near, far) = (a.lerp(b, share), b.lerp(c, share));
    (near.lerp(far, share), (far - near).normalize())
}

//! Rivers. Rain is followed over a coarse grid to the sea, or off a map that has none. Where enough
//! gathers it cuts a channel that never climbs, and in a hollow it spreads into a lake.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};

use crate::Landform;
use ensen_world::generate::Dice;
use ensen_world::{Direction, Height, Tile, TilePos, TileRect};

/// Tiles between the points of the grid.
const PITCH: i32 = 8;
/// Points that must drain through one to make a river there, when rivers are as common as can be.
const SPRING: f32 = 12.0;
/// The share of a river's points at which it makes a lake even without a hollow.
const DAMMED: f32 = 0.1;
/// Steps that a valley's sides climb in a tile, and the most tiles that they reach.
const VALLEY_SLOPE: f32 = 0.8;
const VALLEY_REACH: f32 = 16.0;

#[derive(Clone, Copy)]
struct Point {
    at: Vec2,
    height: f32,
    downstream: Option<usize>,
    /// How deep water would stand here if nothing cut its way out.
    hollow: f32,
    rain: f32,
    level: Height,
}

/// A round patch of water.
struct Pool {
    at: Vec2,
    radius: f32,
    level: Height,
}

impl Landform {
    /// On land that has valleys already, they keep to the bottoms of those.
    pub(crate) fn cut_rivers(&mut self, share: f32, seed: u64, has_valleys: bool) {
        if share <= 0.0 {
            return;
        }
        let dice = Dice(seed).for_("rivers");
        let (mut points, order) = self.drainage(dice, has_valleys);
        let bends = ["x", "y"].map(|axis| dice.for_(axis).noise(5.0, 1));
        let shores = dice.for_("shores").noise(3.0, 1);
        let mut pools = Vec::new();
        for &index in order.iter().rev() {
            let point = points[index];
            let Some(next) = point.downstream.map(|next| &mut points[next]) else { continue };
            next.rain += point.rain;
            if point.rain * share < SPRING || point.height.max(next.height) < 0.0 {
                continue;
            }
            next.level = next.level.min(point.level);
            let width = (0.9 + 0.06 * point.rain.sqrt()).min(3.2);
            let lake = |point: &Point| {
                let is_dammed = point.level > 0
                    && dice.for_("lakes").share(TilePos::containing(point.at.as_dvec2())) < DAMMED;
                (point.hollow - 0.6).clamp(if is_dammed { 1.6 } else { 0.0 }, 2.0) * 2.4
            };
            let steps = (point.at.distance(next.at) * 1.5).ceil();
            pools.extend((0..=steps as u32).map(|step| {
                let along = step as f32 / steps;
                let straight = point.at.lerp(next.at, along);
                let tile = TilePos::containing(straight.as_dvec2());
                // A lake with a fall across it would be terraces.
                let is_calm = !has_valleys || point.level == next.level;
                let spread = f32::from(is_calm)
                    * (lake(&point) + (lake(next) - lake(&point)) * along)
                    * (1.0 + 0.5 * shores.at(tile));
                let fall = f32::from(point.level - next.level) * along;
                let bend = Vec2::from(bends.each_ref().map(|noise| noise.at_point(straight)));
                Pool {
                    at: straight + 2.4 * bend,
                    radius: width + spread,
                    level: point.level - fall.round() as Height,
                }
            }));
        }
        self.dig(&pools);
    }

    /// The grid, and its points in the order that a rising flood would reach them.
    fn drainage(&self, dice: Dice, has_valleys: bool) -> (Vec<Point>, Vec<usize>) {
        let grid = self.map.in_squares_of(PITCH).grown(1);
        let index_of = |at: TilePos| ((at.y + 1) * grid.size().x + at.x + 1) as usize;
        let point = |square: TilePos| {
            let jitter = Vec2::new(dice.share(square), dice.for_("jitter").share(square));
            let at =
                (Vec2::new(square.x as f32, square.y as f32) + 0.2 + 0.6 * jitter) * PITCH as f32;
            let middle = TileRect::new(
                TilePos::new(square.x * PITCH, square.y * PITCH),
                IVec2::splat(PITCH),
            )
            .grown(-1);
            let tiles = (has_valleys && self.map.contains(middle.min))
                .then(|| middle.tiles())
                .into_iter()
                .flatten();
            let lowest = tiles.min_by(|a, b| self.height(*a).total_cmp(&self.height(*b)));
            let at = lowest.map_or(at, |lowest| lowest.centre().as_vec2());
            let height = self.height(TilePos::containing(at.as_dvec2()));
            Point {
                at,
                height,
                downstream: None,
                hollow: 0.0,
                rain: 1.0,
                level: height.max(0.0) as Height,
            }
        };
        let mut points: Vec<Point> = grid.tiles().map(point).collect();
        let is_sea = |at: &TilePos| points[index_of(*at)].height < -1.0;
        let has_sea = grid.tiles().any(|at| is_sea(&at));
        let outlets = grid
            .tiles()
            .filter(|at| if has_sea { is_sea(at) } else { !grid.grown(-1).contains(*at) });
        let key = |height: f32| Reverse((height * 256.0) as i32);
        let mut shore: BinaryHeap<_> =
            outlets.map(|at| (key(points[index_of(at)].height), key(0.0), at)).collect();
        let mut is_reached = vec![false; points.len()];
        shore.iter().for_each(|&(_, _, at)| is_reached[index_of(at)] = true);
        let mut order = Vec::with_capacity(points.len());
        while let Some((Reverse(flood), _, at)) = shore.pop() {
            order.push(index_of(at));
            let around = Direction::all().map(|way| at + way.step());
            // Beyond the edge a river would be out of sight, so only an outlet lies there.
            for next in around.filter(|&next| grid.grown(-1).contains(next)) {
                if !std::mem::replace(&mut is_reached[index_of(next)], true) {
                    let point = &mut points[index_of(next)];
                    let flood = (flood as f32 / 256.0).max(point.height);
                    (point.downstream, point.hollow) = (Some(index_of(at)), flood - point.height);
                    shore.push((key(flood), key(point.height), next));
                }
            }
        }
        (points, order)
    }

    fn dig(&mut self, pools: &[Pool]) {
        let map = self.map;
        let around = |pool: &Pool, reach: f32| {
            let (middle, radius) = (pool.at, pool.radius);
            let area = TileRect::new(TilePos::containing(middle.as_dvec2()), IVec2::ONE)
                .grown((radius + reach) as i32 + 1);
            let beyond = area
                .intersection(map)
                .tiles()
                .map(move |at| (at, at.centre().as_vec2().distance(middle) - radius));
            beyond.filter(move |(_, beyond)| *beyond <= reach)
        };
        self.fresh_water = vec![Tile::DRY; self.heights.len()];
        for pool in pools {
            for (at, _) in around(pool, 2.6) {
                let index = self.index(at);
                if self.heights[index] >= 0.0 {
                    self.heights[index] = self.heights[index].max(f32::from(pool.level) + 0.2);
                }
            }
        }
        let depths: Vec<f32> = pools
            .iter()
            .map(|pool| {
                self.height(TilePos::containing(pool.at.as_dvec2())) - f32::from(pool.level)
            })
            .collect();
        for (pool, depth) in pools.iter().zip(depths) {
            let level = f32::from(pool.level);
            for (at, beyond) in around(pool, (3.0 + depth / VALLEY_SLOPE).clamp(3.0, VALLEY_REACH))
            {
                let index = self.index(at);
                let floor = match beyond {
                    ..=0.0 => level - 1.4 + 0.5 * beyond,
                    _ => level + 0.2 + VALLEY_SLOPE * (beyond - 1.0).max(0.0),
                };
                self.heights[index] = self.heights[index].min(floor);
                let water = &mut self.fresh_water[index];
                if beyond <= 1.5 && (*water == Tile::DRY || pool.level < *water) {
                    *water = pool.level;
                }
            }
        }
    }
}

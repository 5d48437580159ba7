//! The land of generator 2. Heights climb from the sea along the ways that rain takes, gently where
//! much of it runs and steeply where little does. That gives branching valleys with level floors,
//! ridges and passes between them, and a plain at each river's mouth.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ensen_world::generate::Dice;
use ensen_world::{Direction, TilePos, TileRect};
use glam::{IVec2, Vec2};
use rayon::prelude::*;

use crate::{LandStyle, Landform};

/// Tiles between the points of the grid, and the most points along a side before that widens.
const PITCH: i32 = 3;
const MOST_POINTS: i32 = 512;
/// Each finds the heights, and then deepens the valleys that they make.
const ROUNDS: usize = 3;
/// In steps to a tile: on the plain, for each step that the land was lifted, and at most.
const PLAIN: f32 = 0.06;
const LIFTED: f32 = 0.1;
const STEEPEST: f32 = 1.5;
/// The tiles that drain through a point whose slope is halved.
const STREAM: f32 = 60.0;
/// The share of a river's flow that levels the points beside it, and so on outwards.
const FLOOD: f32 = 0.12;
const SHORE: f32 = 0.6;

struct Grid {
    points: TileRect,
    pitch: f32,
    /// The height of generator 1, which says where the sea is and how hard the land is pushed up.
    lift: Vec<f32>,
    /// How well the rock stands, around 1.
    hardness: Vec<f32>,
}

impl Landform {
    pub(crate) fn with_valleys(size: IVec2, style: LandStyle, seed: u64) -> Self {
        let (lift, dice) = (Self::sampler(size, style, seed), Dice(seed).for_("valleys"));
        let pitch = PITCH.max(size.max_element() / MOST_POINTS);
        let points = TileRect::new(TilePos::default(), size / pitch + 2);
        let places: Vec<TilePos> =
            points.tiles().map(|at| TilePos::new(at.x * pitch, at.y * pitch)).collect();
        let rock = dice.noise(7.0, 2);
        let grid = Grid {
            points,
            pitch: pitch as f32,
            lift: places.par_iter().map(|&at| lift(at)).collect(),
            hardness: places
                .par_iter()
                .map(|&at| 0.8 + 0.5 * rock.at(at) + 0.4 * dice.share(at))
                .collect(),
        };
        let (mut flow, mut heights) = (vec![0.0; places.len()], Vec::new());
        for _ in 0..ROUNDS {
            (heights, flow) = grid.climb(&grid.spread(&grid.spread(&flow)));
        }
        let heights = grid.softened(&heights);
        // The grid is bent a little, so that no ridge keeps to its lines.
        let bends = ["x", "y"].map(|axis| dice.for_(axis).noise(9.0, 1));
        Self::new(size, |at| {
            let lift = lift(at);
            if lift < 0.0 {
                return lift;
            }
            let bend = Vec2::from(bends.each_ref().map(|noise| noise.at(at)));
            let point =
                (Vec2::new(at.x as f32, at.y as f32) + 2.0 * bend).max(Vec2::ZERO) / grid.pitch;
            let (corner, share) = (TilePos::new(point.x as i32, point.y as i32), point.fract());
            let row = |y: i32| {
                let [west, east] = [0, 1].map(|x| heights[grid.index(corner + IVec2::new(x, y))]);
                west + (east - west) * share.x
            };
            (row(0) + (row(1) - row(0)) * share.y).min(4.0 * lift)
        })
    }
}

impl Grid {
    /// Beyond the edge, that of the nearest point.
    fn index(&self, at: TilePos) -> usize {
        let max = self.points.max;
        (at.y.clamp(0, max.y - 1) * max.x + at.x.clamp(0, max.x - 1)) as usize
    }

    /// The least height that each point can be reached at, and the tiles that then drain through it.
    fn climb(&self, flow: &[f32]) -> (Vec<f32>, Vec<f32>) {
        let slope = |index: usize| {
            let bare = (PLAIN + LIFTED * (self.lift[index] - 2.0).max(0.0)).min(STEEPEST);
            let streams = flow[index] / STREAM;
            self.pitch * bare * self.hardness[index]
                / (1.0 + streams).min(2.0 * streams.sqrt().max(1.0))
        };
        let slopes: Vec<f32> = (0..flow.len()).map(slope).collect();
        let inner = self.points.grown(-1);
        let outlet = |(at, &lift): (TilePos, &f32)| match lift {
            ..0.0 => SHORE,
            _ if !inner.contains(at) => SHORE + 0.7 * lift,
            _ => f32::INFINITY,
        };
        let mut heights: Vec<f32> = self.points.tiles().zip(&self.lift).map(outlet).collect();
        // The bits of positive numbers are in the order of the numbers.
        let outlets = self.points.tiles().zip(&heights).filter(|(_, height)| height.is_finite());
        let mut front: BinaryHeap<_> =
            outlets.map(|(at, height)| Reverse((height.to_bits(), at))).collect();
        let (mut order, mut downstream) = (Vec::with_capacity(flow.len()), vec![None; flow.len()]);
        while let Some(Reverse((bits, at))) = front.pop() {
            let index = self.index(at);
            if bits != heights[index].to_bits() {
                continue;
            }
            order.push(index);
            for way in Direction::all().filter(|way| self.points.contains(at + way.step())) {
                let next = self.index(at + way.step());
                let height = heights[index] + slopes[next] * way.step().as_vec2().length();
                if height < heights[next] {
                    (heights[next], downstream[next]) = (height, Some(index));
                    front.push(Reverse((height.to_bits(), at + way.step())));
                }
            }
        }
        let mut flow = vec![self.pitch * self.pitch; flow.len()];
        for index in order.into_iter().rev() {
            if let Some(next) = downstream[index] {
                flow[next] += flow[index];
            }
        }
        (heights, flow)
    }

    fn beside(&self, values: &[f32], at: TilePos) -> [f32; 4] {
        Direction::SIDES.map(|side| values[self.index(at + side.step())])
    }

    fn spread(&self, flow: &[f32]) -> Vec<f32> {
        let most = |(at, &own): (TilePos, &f32)| {
            self.beside(flow, at).into_iter().fold(own, |most, other| most.max(other * FLOOD))
        };
        self.points.tiles().zip(flow).map(most).collect()
    }

    fn softened(&self, heights: &[f32]) -> Vec<f32> {
        let mean = |(at, own): (TilePos, &f32)| {
            own / 2.0 + self.beside(heights, at).iter().sum::<f32>() / 8.0
        };
        self.points.tiles().zip(heights).map(mean).collect()
    }
}

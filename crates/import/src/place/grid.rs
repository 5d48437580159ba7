//! A value for each tile, and the tiles that lines and outlines cover.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use ensen_world::{Direction, TilePos, TileRect};
use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Off the map, it gives the nearest tile's.
#[derive(Clone)]
pub struct Grid<T> {
    pub area: TileRect,
    pub cells: Vec<T>,
}

impl<T: Copy + Send> Grid<T> {
    pub fn new(area: TileRect, value: impl Fn(TilePos) -> T + Sync) -> Self {
        let width = area.size().x;
        let indices = (0..area.size().element_product()).into_par_iter();
        Self {
            area,
            cells: indices.map(|index| value(TilePos::new(index % width, index / width))).collect(),
        }
    }

    #[inline]
    fn place(&self, at: TilePos) -> usize {
        let max = self.area.max;
        (at.y.clamp(0, max.y - 1) * max.x + at.x.clamp(0, max.x - 1)) as usize
    }

    pub fn at(&self, point: DVec2) -> T {
        self[TilePos::containing(point)]
    }
}

impl<T: Copy + Send> Index<TilePos> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: TilePos) -> &T {
        &self.cells[self.place(at)]
    }
}

impl<T: Copy + Send> IndexMut<TilePos> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, at: TilePos) -> &mut T {
        let place = self.place(at);
        &mut self.cells[place]
    }
}

impl<T: Copy + Send + Sync> Grid<Option<T>> {
    /// Each gap takes the nearest value, if there is any.
    pub fn filled(mut self) -> Self {
        let mut frontier: VecDeque<TilePos> =
            self.area.tiles().filter(|&at| self[at].is_some()).collect();
        while let Some(at) = frontier.pop_front() {
            for next in Direction::SIDES.map(|side| at + side.step()) {
                if self.area.contains(next) && self[next].is_none() {
                    self[next] = self[at];
                    frontier.push_back(next);
                }
            }
        }
        self
    }
}

impl Grid<f32> {
    /// The mean of the square around each tile.
    pub fn blurred(&self, reach: i32) -> Self {
        let along = |grid: &Self, way: Direction| {
            Self::new(grid.area, |at| {
                (-reach..=reach).map(|by| grid[at + way.step() * by]).sum::<f32>()
                    / (2 * reach + 1) as f32
            })
        };
        along(&along(self, Direction::EAST), Direction::SOUTH)
    }
}

/// The tiles whose middles lie within an outline, whose segments may come in any order.
pub fn inside(outline: &[[DVec2; 2]], map: TileRect) -> Vec<TilePos> {
    let mut crossings = Vec::new();
    for &[a, b] in outline {
        let [first, end] =
            [a.y.min(b.y), a.y.max(b.y)].map(|y| ((y - 0.5).ceil() as i32).clamp(0, map.max.y));
        crossings.extend((first..end).map(|row| {
            let x = a.x + (b.x - a.x) * (f64::from(row) + 0.5 - a.y) / (b.y - a.y);
            (row, ((x - 0.5).ceil() as i32).clamp(0, map.max.x))
        }));
    }
    crossings.sort_unstable();
    let spans = crossings.as_chunks().0.iter();
    spans
        .flat_map(|&[(row, from), (_, to)]| (from..to).map(move |x| TilePos::new(x, row)))
        .collect()
}

/// Points along a line, about a tile apart, with both its ends.
pub fn stakes(line: &[DVec2]) -> Vec<DVec2> {
    let (mut points, mut ahead) = (Vec::new(), 0.0);
    for &[from, to] in line.array_windows() {
        let length = from.distance(to);
        while ahead < length {
            points.push(from.lerp(to, ahead / length));
            ahead += 1.0;
        }
        ahead -= length;
    }
    points.extend(line.last());
    points
}

/// The part of a segment that is within so many tiles of the map.
pub fn clipped([a, b]: [DVec2; 2], map: TileRect, margin: f64) -> Option<[DVec2; 2]> {
    let (low, high) = (DVec2::splat(-margin), map.size().as_dvec2() + margin);
    let (first, second) = ((low - a) / (b - a), (high - a) / (b - a));
    let (from, to) =
        (first.min(second).max_element().max(0.0), first.max(second).min_element().min(1.0));
    (from <= to).then(|| {
        [if from > 0.0 { a.lerp(b, from) } else { a }, if to < 1.0 { a.lerp(b, to) } else { b }]
    })
}

/// The tiles near a line, each with the index of the nearest of its points, and how far that is.
pub struct Band(pub FxHashMap<TilePos, (usize, f32)>);

impl Band {
    pub fn along(points: &[DVec2], reach: i32) -> Self {
        let mut tiles = FxHashMap::default();
        for (index, &point) in points.iter().enumerate() {
            for at in TileRect::of(TilePos::containing(point)).grown(reach).tiles() {
                let distance = at.centre().distance(point) as f32;
                let nearest = tiles.entry(at).or_insert((index, distance));
                if distance < nearest.1 {
                    *nearest = (index, distance);
                }
            }
        }
        Self(tiles)
    }
}

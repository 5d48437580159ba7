//! The light of the land: slopes that face the sun, the shadows of hills, and the drier colours of
//! high ground. It is worked out a chunk at a time, and kept until the heights near it change.

use std::hash::BuildHasher;
use std::sync::Arc;

use ensen_art::noise::tiling;
use ensen_art::{Rect, Tint};
use ensen_world::{CHUNK, CHUNK_TILES, Tile, TilePos, TileRect};
use glam::{IVec2, Vec2};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::looks::DEEP;
use crate::{Projection, Scene};

/// The most tiles between a height and a light that depends on it.
pub(crate) const REACH: i32 = 26;
/// Level, and of unit length. Sprites have their sun on the same bearing.
const TOWARDS_SUN: Vec2 = Vec2::new(-0.936, 0.351);
/// Where land that may hide the sun is looked for, and how deep a shadow it can cast from there.
const LOOKOUTS: [(IVec2, f32); 7] = [
    (IVec2::new(-2, 1), 1.0),
    (IVec2::new(-3, 1), 1.0),
    (IVec2::new(-5, 2), 1.0),
    (IVec2::new(-8, 3), 1.0),
    (IVec2::new(-11, 4), 0.9),
    (IVec2::new(-15, 6), 0.7),
    (IVec2::new(-19, 7), 0.45),
];
/// Land that rises by the first, in steps to a tile, begins to hide the sun. By the second it has.
const SUNSET: [f32; 2] = [0.45, 1.05];
/// How much brighter and darker the steepest slopes are, and how much darker a hill's shadow is.
const SUNNY: f32 = 0.21;
const SHADY: f32 = 0.37;
const SHADOW: f32 = 0.2;
/// Passes that melt the steps of a gentle slope into one.
const SMOOTHINGS: i32 = 4;
/// The cells around a chunk whose heights are read, counted from its first.
const READ: Rect = Rect { min: IVec2::new(-25, -7), max: IVec2::new(CHUNK + 7, CHUNK + 13) };
const ROWS: usize = (READ.max.y - READ.min.y) as usize;
/// With more chunks than this, all are forgotten.
const MOST_KEPT: usize = 2048;

/// Of one chunk, column by column in view space.
pub(crate) struct Light {
    /// For each cell's land.
    pub lands: [Tint; CHUNK_TILES],
    /// For what stands on it.
    pub middles: [Tint; CHUNK_TILES],
    /// The tiles that touch a corner higher than their own.
    pub cliff_feet: Vec<TilePos>,
}

impl Light {
    #[inline(always)]
    pub fn index(cell: IVec2) -> usize {
        ((cell.x & (CHUNK - 1)) * CHUNK + (cell.y & (CHUNK - 1))) as usize
    }
}

/// The chunk that holds a cell, in view space.
#[inline(always)]
pub(crate) fn square_of(cell: IVec2) -> IVec2 {
    cell >> CHUNK.ilog2()
}

#[derive(Default)]
pub(crate) struct Hillshade {
    /// By square and rotation, each with the hash of all that it depends on.
    known: FxHashMap<(IVec2, u8), (u64, Arc<Light>)>,
    /// Those that have been held up to the scene of this pass.
    checked: FxHashMap<IVec2, Arc<Light>>,
}

impl Hillshade {
    /// The scene or its rotation may have changed since the last pass.
    pub fn begin(&mut self) {
        self.checked.clear();
        if self.known.len() > MOST_KEPT {
            self.known.clear();
        }
    }

    #[inline]
    pub fn light(&mut self, scene: &Scene, projection: &Projection, square: IVec2) -> &Arc<Light> {
        self.checked.entry(square).or_insert_with(|| {
            let (world, first) = (scene.world, projection.tile(square * CHUNK));
            let own = TilePos::new(first.x.div_euclid(CHUNK), first.y.div_euclid(CHUNK));
            let near = TileRect::of(own).grown(1).intersection(world.area().in_squares_of(CHUNK));
            let hash = near.tiles().fold(FxBuildHasher.hash_one(scene.cut), |hash, chunk| {
                FxBuildHasher.hash_one((hash, world.chunk(chunk).height_hash()))
            });
            let key = (square, projection.rotation().quarters());
            if self.known.get(&key).is_none_or(|known| known.0 != hash) {
                self.known.insert(key, (hash, Arc::new(Light::of(scene, projection, square))));
            }
            self.known[&key].1.clone()
        })
    }
}

/// A value for each cell of [`READ`].
struct Grid<T>(Vec<T>);

impl<T: Copy> Grid<T> {
    #[inline(always)]
    fn at(&self, cell: IVec2) -> T {
        self.0[Self::index(cell)]
    }

    #[inline(always)]
    fn index(cell: IVec2) -> usize {
        (cell.x - READ.min.x) as usize * ROWS + (cell.y - READ.min.y) as usize
    }
}

fn cells(area: Rect) -> impl Iterator<Item = IVec2> {
    (area.min.x..area.max.x)
        .flat_map(move |x| (area.min.y..area.max.y).map(move |y| IVec2::new(x, y)))
}

/// Of its land or its water, in the order of its corners.
fn surface(tile: Tile) -> [f32; 4] {
    tile.corners().map(|corner| f32::from(corner).max(f32::from(tile.water) - 0.5))
}

/// A tile's corners in view space: the near, the right, the far and the left.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

impl Light {
    #[inline(never)]
    fn of(scene: &Scene, projection: &Projection, square: IVec2) -> Self {
        let (first, last) = (square * CHUNK, scene.world.area().max);
        // The map's rim goes on outwards, so that its edge casts no shadow.
        let read = |cell: IVec2| {
            let at = projection.tile(first + cell);
            let at = TilePos::new(at.x.clamp(0, last.x - 1), at.y.clamp(0, last.y - 1));
            let tile = scene.world.tile(at).unwrap_or(Tile::flat(0));
            let sliced = scene.cut.filter(|&cut| tile.surface_top() > cut).map(|cut| Tile {
                water: tile.water.min(cut),
                ..tile.with_corners(tile.corners().map(|corner| corner.min(cut)))
            });
            let tile = sliced.unwrap_or(tile);
            Tile { slope: tile.slope.turned(projection.rotation().quarters()), ..tile }
        };
        let tiles = Grid(cells(READ).map(read).collect());
        let heights = smoothed(&tiles);
        let mut levels = Grid(vec![0.0; heights.0.len()]);
        for cell in cells(Rect { min: IVec2::NEG_ONE, max: IVec2::splat(CHUNK + 1) }) {
            let at = projection.tile(first + cell);
            levels.0[Grid::<f32>::index(cell)] =
                f32::from(Tint::ONE) * brightness(&heights, cell, (at, tiles.at(cell)));
        }
        let mut light = Self {
            lands: [Tint::NONE; CHUNK_TILES],
            middles: [Tint::NONE; CHUNK_TILES],
            cliff_feet: Vec::new(),
        };
        for (index, cell) in cells(Rect::new(IVec2::ZERO, IVec2::splat(CHUNK))).enumerate() {
            let sharers = |corner: IVec2| CORNERS.map(|other| cell + corner - other);
            let corners = CORNERS.map(|corner| mean(sharers(corner).map(|it| levels.at(it))));
            let tile = tiles.at(cell);
            let height = if tile.is_wet() { 0.0 } else { (heights.at(cell) - 4.0).max(0.0) };
            let warmth = (f32::from(Tint::WARMEST) * height / (height + 36.0)) as u8;
            light.middles[index] = Tint { warmth, ..Tint::even((mean(corners) + 0.5) as u8) };
            light.lands[index] = Tint { warmth, ..sloping(tile, corners) };
            let is_overlooked = |(own, corner): (i16, IVec2)| {
                let theirs = sharers(corner).into_iter().enumerate();
                theirs.into_iter().any(|(place, other)| tiles.at(other).corners()[place] > own)
            };
            let at = projection.tile(first + cell);
            if tile.corners().into_iter().zip(CORNERS).any(is_overlooked) {
                light.cliff_feet.extend(scene.world.area().contains(at).then_some(at));
            }
        }
        light
    }
}

fn mean([a, b, c, d]: [f32; 4]) -> f32 {
    (a + b + c + d) / 4.0
}

/// Heights are whole steps, so each may move by half of one: terraces melt, and ridges stay sharp.
fn smoothed(tiles: &Grid<Tile>) -> Grid<f32> {
    let stepped: Vec<f32> = tiles.0.iter().map(|&tile| mean(surface(tile))).collect();
    let (mut heights, mut halfway) = (stepped.clone(), stepped.clone());
    for _ in 0..SMOOTHINGS {
        for (out, [a, b, c]) in halfway[1..].iter_mut().zip(heights.array_windows()) {
            *out = (a + b + c) / 3.0;
        }
        let across = halfway.iter().zip(&halfway[ROWS..]).zip(&halfway[2 * ROWS..]);
        for ((out, own), ((a, b), c)) in
            heights[ROWS..].iter_mut().zip(&stepped[ROWS..]).zip(across)
        {
            *out = ((a + b + c) / 3.0).max(own - 0.5).min(own + 0.5);
        }
    }
    Grid(heights)
}

/// 1 on open and level land.
fn brightness(heights: &Grid<f32>, cell: IVec2, (at, tile): (TilePos, Tile)) -> f32 {
    let own = heights.at(cell);
    let shadow = LOOKOUTS.into_iter().fold(0.0_f32, |deepest, (offset, depth)| {
        let rise = (heights.at(cell + offset) - own) / offset.as_vec2().length();
        deepest.max(depth * ((rise - SUNSET[0]) / (SUNSET[1] - SUNSET[0])).min(1.0))
    });
    let open = if tile.water >= tile.top() && tile.is_wet() {
        // Breezes darken the water in long streaks.
        let place = Vec2::new(at.x as f32, at.y as f32) / 4096.0;
        1.0 + 0.035 * tiling(place, [300, 470], 1) + 0.02 * tiling(place, [1100, 1500], 2)
    } else {
        let gain = |axis: IVec2| (heights.at(cell + axis) - heights.at(cell - axis)) / 2.0;
        let gain = Vec2::new(gain(IVec2::X), gain(IVec2::Y));
        let facing = -gain.dot(TOWARDS_SUN) / (0.25 + gain.length_squared()).sqrt();
        1.0 + facing * if facing > 0.0 { SUNNY * (1.0 - shadow) } else { SHADY }
    };
    open * (1.0 - SHADOW * shadow)
}

/// The tint whose levels at a tile's corners come nearest to these.
fn sloping(tile: Tile, levels @ [near, right, far, left]: [f32; 4]) -> Tint {
    let base =
        if tile.water >= tile.top() + DEEP as i16 { tile.water - DEEP as i16 } else { tile.base };
    // How far down the screen each corner is from the sprite's origin, in tile widths.
    let rises = surface(tile);
    let downs: [f32; 4] = std::array::from_fn(|corner| {
        -(CORNERS[corner].element_sum() as f32) / 4.0 - (rises[corner] - f32::from(base)) / 8.0
    });
    let down = ((near - far) / (downs[0] - downs[2]).max(0.25)).round().clamp(-127.0, 127.0);
    let across = (right - left - down * (downs[1] - downs[3])).round();
    let level = mean(levels) - down * mean(downs) + 0.5;
    Tint { level: level as u8, gain: [across as i8, down as i8], warmth: 0 }
}

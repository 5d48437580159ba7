//! Works out what each tile of a column shows. A tile's part has no branch and no table, so the
//! compiler does eight at a time.

use std::ops::Range;

use ensen_art::noise::hash;
use ensen_art::{Tint, Zoom};
use ensen_world::{CHUNK, Cover, Ground, Height, Slope, Tile, TilePos};
use fearless_simd::{Level, dispatch};
use glam::{IVec2, IVec3};

use crate::hillshade::{Hillshade, Light, square_of};
use crate::looks::{CoverLook, DEEP, Growth, LandLook};
use crate::terrain::{OFF_MAP, Terrain};

/// Each list has an entry for each cell of the column.
#[derive(Default)]
pub(crate) struct Survey {
    pub column: Column,
    /// The one before it.
    pub nearer: Column,
    pub sightings: Vec<Sighting>,
    /// As [`LandLook::bits`].
    pub lands: Vec<u32>,
    /// The height of the land's sprite.
    pub bases: Vec<Height>,
    /// An object that is this high is sure to be in front of the cell's own sprites.
    pub tops: Vec<Height>,
    /// Of its land, and of what stands on it.
    pub tints: [Vec<Tint>; 2],
}

/// The tiles under some cells.
#[derive(Default)]
pub(crate) struct Column {
    x: i32,
    rows: Range<i32>,
    tiles: Vec<Tile>,
    /// The two halves of each tile again, apart, for vectors to load.
    halves: [Vec<u32>; 2],
}

impl Column {
    /// It reads a few more, which the next column is likely to want.
    fn read(&mut self, terrain: &Terrain, x: i32, rows: Range<i32>) {
        (self.x, self.rows) = (x, rows.start - 3..rows.end + 3);
        terrain.read_column(x, self.rows.clone(), &mut self.tiles);
        let tiles: &[[[u8; 4]; 2]] = bytemuck::cast_slice(&self.tiles);
        let [heights, rest] = &mut self.halves;
        heights.resize(tiles.len(), 0);
        rest.resize(tiles.len(), 0);
        for ((heights, rest), tile) in heights.iter_mut().zip(rest).zip(tiles) {
            [*heights, *rest] = tile.map(u32::from_le_bytes);
        }
    }

    #[inline(always)]
    pub fn tile(&self, y: i32) -> &Tile {
        &self.tiles[(y - self.rows.start) as usize]
    }

    fn halves_from(&self, y: i32) -> [&[u32]; 2] {
        self.halves.each_ref().map(|half| &half[(y - self.rows.start) as usize..])
    }
}

/// Some flags, over all that a cover's look depends on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sighting(u32);

impl Sighting {
    const LOOK: u32 = 0xff_ffff;
    /// Along x, and along y.
    pub const WALLS: [u32; 2] = [1 << 24, 1 << 25];
    pub const COVER: u32 = 1 << 26;
    /// Off the map, or above or below the viewport. Its walls may show all the same.
    pub const UNSEEN: u32 = 1 << 27;

    #[inline(always)]
    pub fn has(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    #[inline(always)]
    pub fn cover_bits(self) -> u32 {
        self.0 & Self::LOOK
    }

    pub fn cover(self, quarters: u8, is_sheer: bool) -> CoverLook {
        let [cover, slope, layout, _] = self.0.to_le_bytes();
        cover_look((Cover(cover), Slope(slope).turned(quarters), layout), quarters, is_sheer)
    }
}

impl Survey {
    /// Forgets the last column, which may have changed since.
    pub fn begin(&mut self) {
        self.column.x = i32::MIN;
    }

    pub fn light(
        &mut self,
        terrain: &Terrain,
        hillshade: &mut Hillshade,
        x: i32,
        rows: Range<i32>,
    ) {
        self.tints.iter_mut().for_each(Vec::clear);
        let mut cell = IVec2::new(x, rows.start);
        while cell.y < rows.end {
            let light = hillshade.light(terrain.scene, &terrain.projection, square_of(cell));
            let count = (CHUNK - cell.y.rem_euclid(CHUNK)).min(rows.end - cell.y);
            // At the smallest zoom a tile is too small for its light to slope.
            let lands = if terrain.projection.zoom() > Zoom::ALL[0] {
                &light.lands
            } else {
                &light.middles
            };
            for (tints, from) in self.tints.iter_mut().zip([lands, &light.middles]) {
                tints.extend_from_slice(&from[Light::index(cell)..][..count as usize]);
            }
            cell.y += count;
        }
    }

    pub fn take(&mut self, terrain: &Terrain, x: i32, rows: Range<i32>) {
        let Self { column, nearer, .. } = self;
        std::mem::swap(column, nearer);
        if nearer.x != x - 1 || nearer.rows.start > rows.start || nearer.rows.end < rows.end {
            nearer.read(terrain, x - 1, rows.clone());
        }
        column.read(terrain, x, rows.clone());
        let tiles = [
            column.halves_from(rows.start),
            column.halves_from(rows.start - 1),
            nearer.halves_from(rows.start),
        ];
        let count = rows.len();
        self.sightings.resize(count, Sighting::default());
        self.lands.resize(count, 0);
        self.bases.resize(count, 0);
        self.tops.resize(count, 0);

        let (first, terrain) = (IVec2::new(x, rows.start), *terrain);
        let Self { sightings, lands, bases, tops, .. } = self;
        dispatch!(Level::new(), _simd => fill(terrain, first, tiles, sightings, lands, bases, tops));
    }
}

#[inline(always)]
fn fill(
    terrain: Terrain,
    first: IVec2,
    tiles: [[&[u32]; 2]; 3],
    sightings: &mut [Sighting],
    lands: &mut [u32],
    bases: &mut [Height],
    tops: &mut [Height],
) {
    let count = sightings.len();
    let cut = |index: usize| [&tiles[index][0][..count], &tiles[index][1][..count]];
    let (own, before, beside) = (cut(0), cut(1), cut(2));
    let (lands, bases, tops) = (&mut lands[..count], &mut bases[..count], &mut tops[..count]);
    for row in 0..count {
        let cell = first + IVec2::Y * row as i32;
        let nearer = [Wide::of(before, row), Wide::of(beside, row)];
        (sightings[row], lands[row], bases[row], tops[row]) =
            sight(&terrain, cell, Wide::of(own, row), nearer);
    }
}

/// A tile with every field as wide as a lane, which saves the compiler many shuffles.
#[derive(Clone, Copy)]
struct Wide {
    base: i32,
    water: i32,
    ground: u32,
    slope: u32,
    cover: u32,
}

impl Wide {
    #[inline(always)]
    fn of([heights, rest]: [&[u32]; 2], row: usize) -> Self {
        let (heights, rest) = (heights[row], rest[row]);
        Self {
            base: (heights << 16) as i32 >> 16,
            water: heights as i32 >> 16,
            ground: rest & 0xffff,
            slope: rest >> 16 & 0xff,
            cover: rest >> 24,
        }
    }
}

/// `nearer` holds the tiles across its two near edges: the one along x, and the one along y.
#[inline(always)]
fn sight(
    terrain: &Terrain,
    cell: IVec2,
    tile: Wide,
    nearer: [Wide; 2],
) -> (Sighting, u32, Height, Height) {
    let Terrain { projection, shaded_viewport, .. } = terrain;
    let quarters = u32::from(projection.rotation().quarters());
    let corner = |tile: Wide, in_view: u32| {
        tile.base + (tile.slope >> ((in_view + 4 - quarters) % 4 * 2) & 3) as i32
    };
    let is_on_map = tile.base != i32::from(OFF_MAP.base);
    let has_wall = |near: Wide, [own, other]: [[u32; 2]; 2]| {
        let is_stepped = (corner(tile, own[0]) != corner(near, other[0]))
            | (corner(tile, own[1]) != corner(near, other[1]));
        is_on_map & (is_stepped | (near.water < tile.water))
    };
    let land_top = corner(tile, 0).max(corner(tile, 1)).max(corner(tile, 2)).max(corner(tile, 3));
    let top = land_top.max(tile.water);
    let heights = projection.heights_abreast(cell, *shaded_viewport);
    let is_seen =
        is_on_map & (top + terrain.cover_height + 4 >= heights.start) & (tile.base <= heights.end);

    let (at, ground) = (projection.tile(cell), Ground(tile.ground as u16));
    let (has_cover, layout) = layout_of(at, ground, Cover(tile.cover as u8), tile.slope == 0);
    let has_cover = has_cover & is_seen;
    let only = |is_so: bool, bits: u32| if is_so { bits } else { 0 };
    let sighting = tile.cover
        | tile.slope << 8
        | layout << 16
        | only(has_wall(nearer[0], [[0, 1], [3, 2]]), Sighting::WALLS[0])
        | only(has_wall(nearer[1], [[0, 3], [1, 2]]), Sighting::WALLS[1])
        | only(has_cover, Sighting::COVER)
        | only(!is_seen, Sighting::UNSEEN);

    // Slopes differ enough from each other as it is.
    let is_deep = tile.water >= land_top + DEEP;
    let has_grain =
        (ground.is_natural() & ((tile.slope == 0) | (tile.water > tile.base))) | is_deep;
    // Open water has nothing else to hide a pattern.
    let grains = if is_deep { terrain.grains * terrain.grains } else { terrain.grains };
    let plot = TilePos::new(third(at.x as u32) as i32, at.y >> 1);
    let variant = only(has_grain, chance(at) >> 8 & (grains - 1))
        | only(ground.is_road() & has_cover, quarters + 1)
        | only(ground.is_farmed(), (chance(plot) >> 8 & 3) ^ (quarters & 1));
    // Water hides the kind of its bed, and deep water the shape too.
    let base = if is_deep { tile.water - DEEP } else { tile.base };
    let land = LandLook::bits(
        only(tile.water <= land_top, tile.ground),
        only(!is_deep, tile.slope),
        (tile.water - base).max(0) as u32,
        variant,
    );
    // Trees take up the cell at any height.
    let top = if has_cover { Height::MAX.into() } else { top };
    (Sighting(sighting), land, base as Height, top as Height)
}

#[inline(always)]
pub(crate) fn chance(at: TilePos) -> u32 {
    hash(IVec3::new(at.x, at.y, 0))
}

/// Right for any number below 65,536, and far quicker in a vector than a division.
#[inline(always)]
fn third(number: u32) -> u32 {
    number.wrapping_mul(0xaaab) >> 17
}

/// Whether a tile has trees or a lamp, and which arrangement its trees have: one of eight
/// on the flat, and of three on slopes, which differ enough already.
#[inline(always)]
fn layout_of(at: TilePos, ground: Ground, cover: Cover, is_flat: bool) -> (bool, u32) {
    let modulo_3 = |number: u32| number.wrapping_sub(third(number) * 3);
    let has_trees = cover.as_trees().is_some();
    let is_avenue = ground.is_straight_avenue();
    let has_lamp = (ground.is_square_street() | is_avenue) & (modulo_3((at.x + at.y) as u32) == 0);
    let layout = if is_flat { chance(at) >> 29 } else { modulo_3(chance(at) >> 16) };
    (has_trees | has_lamp, if has_trees { layout } else { is_avenue.into() })
}

fn cover_look(
    (cover, slope, layout): (Cover, Slope, u8),
    quarters: u8,
    is_sheer: bool,
) -> CoverLook {
    let trees = cover.as_trees().map(|(species, count)| Growth::Trees { species, count, layout });
    CoverLook {
        growth: trees.unwrap_or(Growth::Lamp { is_central: layout == 1 }),
        slope,
        quarters,
        is_sheer: is_sheer && trees.is_some(),
    }
}

/// What stands on a tile that is turned into view space by `quarters`.
pub fn cover_of(at: TilePos, tile: Tile, quarters: u8) -> Option<CoverLook> {
    let (has_cover, layout) = layout_of(at, tile.ground, tile.cover, tile.slope == Slope::FLAT);
    has_cover.then(|| cover_look((tile.cover, tile.slope, layout as u8), quarters, false))
}

//! The sprites of one cell's tile, front to back: its walls, its trees or lamp, and its land.

use std::array::from_fn;
use std::ops::Range;
use std::sync::LazyLock;

use ensen_art::noise::hash;
use ensen_art::{DEPTH_PER_STEP, Rect};
use ensen_world::{Slope, Surface, Tile, TilePos};
use glam::{IVec2, IVec3};

use crate::looks::{CoverLook, Family, Growth, Key, LandLook, Look, WallLook, WallMaterial};
use crate::{Atlas, Projection, Quad, Rows, Scene, Sheer, SpriteId};

/// Lower than any land, so that a tile beside it has a wall.
pub(crate) const OFF_MAP: Tile = Tile::flat(i16::MIN);
const TREE_LAYOUTS: u32 = 3;
/// Water is set back by this much depth, so that a wall of rock in the same plane hides it.
const BEHIND_ROCK: i32 = 2;

/// The rises at both ends of each edge of a slope in view space, in the halves of a word.
#[derive(Clone, Copy)]
struct Edges {
    near: [u32; 2],
    far: [u32; 2],
    top: i16,
}

/// For each rotation, of every slope as it lies in the world.
static SLOPES: LazyLock<[[Edges; 256]; 4]> = LazyLock::new(|| {
    from_fn(|quarters| {
        from_fn(|bits| {
            let slope = Slope(bits as u8).turned(quarters as u8);
            let edge = |ends: [usize; 2]| {
                slope.rises()[ends[0]] as u32 | (slope.rises()[ends[1]] as u32) << 16
            };
            Edges {
                near: [[0, 1], [0, 3]].map(edge),
                far: [[3, 2], [1, 2]].map(edge),
                top: slope.top(),
            }
        })
    })
});

#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    scene: &'a Scene<'a>,
    projection: Projection,
    viewport: Rect,
    /// With the strips to its left and above it from which a tree's shadow reaches in.
    pub shaded_viewport: Rect,
    floor: i32,
    cover_height: i32,
    /// Small zooms show no grain, so one variant of each tile does.
    grains: u8,
    slopes: &'static [Edges; 256],
    pub has_sheer_trees: bool,
}

impl<'a> Terrain<'a> {
    pub fn new(scene: &'a Scene, projection: &'a Projection, viewport: Rect) -> Self {
        let cover_height: i32 = scene.world.catalogue().cover_height().into();
        let grains = if projection.zoom().tile_width() >= 32 { 4 } else { 1 };
        let reach =
            IVec2::new((cover_height + 3) * 5 / 4, 2) * (projection.zoom().tile_width() / 8);
        let shaded_viewport = Rect { min: viewport.min - reach, ..viewport };
        Self {
            scene,
            projection: *projection,
            slopes: &SLOPES[usize::from(projection.rotation().quarters())],
            has_sheer_trees: scene.sheer >= Sheer::Trees,

            viewport,
            shaded_viewport,
            floor: scene.floor(),
            cover_height,
            grains,
        }
    }

    pub fn cover_height(&self) -> i32 {
        self.cover_height
    }

    fn tile(&self, cell: IVec2) -> Option<Tile> {
        self.scene.tile(self.projection.tile(cell))
    }

    /// The tiles under some cells of a column, as they lie in the world, or [`OFF_MAP`].
    pub fn read_column(&self, x: i32, rows: Range<i32>, tiles: &mut Vec<Tile>) {
        let [from, next] =
            [0, 1].map(|ahead| self.projection.tile(IVec2::new(x, rows.start + ahead)));
        tiles.clear();
        match self.scene.cut {
            None => {
                self.scene.world.read_line(from, next - from, rows.len() as i32, OFF_MAP, tiles)
            }
            Some(_) => tiles.extend(rows.map(|y| self.tile(IVec2::new(x, y)).unwrap_or(OFF_MAP))),
        }
    }

    /// Whether anything of a cell's tile may be in view.
    pub fn is_in_view(&self, cell: IVec2) -> bool {
        self.tile(cell).is_some_and(|tile| {
            let foot = |step| self.tile(cell - step).map_or(self.floor, |near| near.base.into());
            let low = foot(IVec2::X).min(foot(IVec2::Y)).min(tile.base.into()) - 1;
            let high = i32::from(tile.surface_top()) + self.cover_height;
            let seen = self.projection.box_on_screen(Rect::new(cell, IVec2::ONE), low, high);
            seen.overlaps(self.shaded_viewport)
        })
    }

    #[inline(always)]
    pub fn surface_top(&self, tile: &Tile) -> i16 {
        (tile.base + self.slopes[usize::from(tile.slope.0)].top).max(tile.water)
    }

    /// Adds a tile's sprites to `quads`, and returns its cover's if it has one. `nearer` holds the
    /// tiles across its two near edges: the one along x, and the one along y.
    #[inline(always)]
    pub fn sprites(
        &self,
        cell: IVec2,
        (tile, nearer): (&Tile, [&Tile; 2]),
        atlas: &mut Atlas,
        quads: &mut Vec<Quad>,
    ) -> Option<Quad> {
        let quarters = self.projection.rotation().quarters();
        // Most tiles meet both neighbours exactly, and need no wall.
        let edges = |tile: &Tile| &self.slopes[usize::from(tile.slope.0)];
        let raised =
            |tile: &Tile, edge: u32| edge.wrapping_add((tile.base as u32).wrapping_mul(0x1_0001));
        for (axis, near) in nearer.into_iter().enumerate() {
            if raised(near, edges(near).far[axis]) != raised(tile, edges(tile).near[axis])
                || near.water < tile.water
            {
                self.wall(cell, (tile, near), axis, atlas, quads);
            }
        }

        let heights = self.projection.heights_abreast(cell, self.shaded_viewport);
        let top = i32::from(self.surface_top(tile)) + self.cover_height + 4;
        if top < heights.start || i32::from(tile.base) > heights.end {
            return None;
        }
        let at = self.projection.tile(cell);
        let cover = layout_of(at, *tile).map(
            #[inline(always)]
            |layout| {
                let is_sheer = self.has_sheer_trees;
                let bits = [tile.cover.0, tile.slope.0, layout, quarters, is_sheer.into(), 0, 0, 0];
                let look = move || {
                    Look::Cover(cover_look(tile.turned(quarters), layout, quarters, is_sheer))
                };
                let sprite =
                    atlas.order_by_key(Key::new(Family::Cover, u64::from_le_bytes(bits)), look);
                let quad = self.quad(sprite, cell, tile.base.into());
                quads.push(quad);
                quad
            },
        );
        let variant = match tile.ground.is_natural() {
            // Slopes differ enough from each other as it is.
            true if self.grains == 1 || tile.slope != Slope::FLAT => 0,
            true => (chance(at) >> 8) as u8 & (self.grains - 1),
            false => match tile.ground.surface() {
                Surface::Road(_) => cover.map_or(0, |_| quarters + 1),
                Surface::Paddy | Surface::Field(_) => {
                    let plot = chance(TilePos::new(at.x.div_euclid(3), at.y.div_euclid(2)));
                    ((plot >> 8) as u8 & 3) ^ (quarters & 1)
                }
                _ => 0,
            },
        };
        let tile = LandLook::shown(*tile);
        let land = LandLook::of(tile, variant);
        let sprite =
            atlas.order_by_key(land.key(quarters), move || Look::Land(land.turned(quarters)));
        quads.push(self.quad(sprite, cell, tile.base.into()));
        cover
    }

    #[inline(always)]
    fn quad(&self, sprite: SpriteId, cell: IVec2, height: i32) -> Quad {
        Quad {
            sprite,
            at: self.projection.corner_on_screen(cell, height),
            depth: height * DEPTH_PER_STEP,
            rows: Rows::NONE,
        }
    }

    /// The rock, and then the water, that stand above the nearer tile along one edge.
    #[inline(never)]
    fn wall(
        &self,
        cell: IVec2,
        (tile, near): (&Tile, &Tile),
        axis: usize,
        atlas: &mut Atlas,
        quads: &mut Vec<Quad>,
    ) {
        let quarters = self.projection.rotation().quarters();
        let (tile, near) =
            (tile.turned(quarters), (*near != OFF_MAP).then(|| near.turned(quarters)));
        // In half steps, at the near and far ends of the edge.
        let halves =
            |tile: Tile, ends: [usize; 2]| ends.map(|end| 2 * i32::from(tile.corners()[end]));
        let surface =
            |tile: Tile| if tile.is_wet() { 2 * i32::from(tile.water) - 1 } else { i32::MIN };
        let land = halves(tile, [0, [1, 3][axis]]);
        let (near_land, near_water) = match near {
            Some(near) => (halves(near, [[3, 1][axis], 2]), surface(near)),
            None => ([2 * self.floor; 2], i32::MIN),
        };
        let foot = near_land[0].min(near_land[1]).max(near_water);
        let in_view = self.projection.heights_abreast(cell, self.viewport);
        let mut build =
            |tops: [i32; 2], foot: i32, [cap, course]: [WallMaterial; 2], set_back: i32| {
                const COURSE: i32 = WallLook::COURSE;
                let course_under = |halves: i32| halves.div_euclid(2 * COURSE) * COURSE;
                let cap_foot = course_under(tops[0].min(tops[1]) - 1);
                let highest = cap_foot.min(course_under(2 * in_view.end));
                let lowest =
                    course_under(foot.min(2 * cap_foot).max(2 * (in_view.start - 4 * COURSE)));
                for height in (lowest..=highest).rev().step_by(COURSE as usize) {
                    let (material, tops) = match height == cap_foot {
                        true => (cap, tops.map(|top| (top - 2 * height) as u8)),
                        false => (course, [2 * COURSE as u8; 2]),
                    };
                    let look = WallLook::new(axis, material, tops, height, cell[axis]);
                    let quad = self.quad(atlas.order(Look::Wall(look)), cell, height);
                    quads.push(Quad { depth: quad.depth - set_back, ..quad });
                }
            };
        if (land[0] > near_land[0] || land[1] > near_land[1]) && land[0].max(land[1]) > near_water {
            let materials = match tile.ground.surface() {
                Surface::Natural(soils) if !tile.is_wet() => {
                    [Some(soils[0]), None].map(WallMaterial::Rock)
                }
                Surface::Road(_) | Surface::Paving if near.is_some() => [WallMaterial::Masonry; 2],
                _ => [WallMaterial::Rock(None); 2],
            };
            build(land, foot, materials, 0);
        }
        let foot = foot.max(land[0].min(land[1]));
        if surface(tile) > foot {
            let materials = [true, false].map(|is_cap| WallMaterial::Water { is_cap });
            build([surface(tile); 2], foot, materials, BEHIND_ROCK);
        }
    }
}

#[inline]
fn chance(at: TilePos) -> u32 {
    hash(IVec3::new(at.x, at.y, 0))
}

/// Which arrangement a tile's trees have, or 0 for its lamp. `None` if it has neither.
#[inline(always)]
fn layout_of(at: TilePos, tile: Tile) -> Option<u8> {
    match tile.cover.as_trees() {
        Some(_) => Some(((chance(at) >> 16) % TREE_LAYOUTS) as u8),
        None => (tile.ground.is_road() && (at.x + at.y) % 3 == 0).then_some(0),
    }
}

fn cover_look(tile: Tile, layout: u8, quarters: u8, is_sheer: bool) -> CoverLook {
    let trees =
        tile.cover.as_trees().map(|(species, count)| Growth::Trees { species, count, layout });
    CoverLook {
        growth: trees.unwrap_or(Growth::Lamp),
        slope: tile.slope,
        quarters,
        is_sheer: is_sheer && trees.is_some(),
    }
}

/// What stands on a tile that is turned into view space by `quarters`.
pub fn cover_of(at: TilePos, tile: Tile, quarters: u8) -> Option<CoverLook> {
    layout_of(at, tile).map(|layout| cover_look(tile, layout, quarters, false))
}

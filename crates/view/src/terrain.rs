//! The sprites of one cell's tile, front to back: its walls, its trees or lamp, and its land.

use ensen_art::noise::hash;
use ensen_art::{DEPTH_PER_STEP, Rect};
use ensen_world::{Slope, Surface, Tile, TilePos};
use glam::{IVec2, IVec3};

use crate::looks::{CoverLook, Growth, LandLook, Look, WallLook, WallMaterial};
use crate::{Atlas, Projection, Quad, Scene, Sheer, SpriteId};

const TREE_LAYOUTS: u32 = 3;
/// Water is set back by this much depth, so that a wall of rock in the same plane hides it.
const BEHIND_ROCK: i32 = 2;

pub(crate) struct Terrain<'a> {
    scene: &'a Scene<'a>,
    projection: &'a Projection,
    viewport: Rect,
    /// With the strips to its left and above it from which a tree's shadow reaches in.
    pub shaded_viewport: Rect,
    floor: i32,
    cover_height: i32,
    /// Small zooms show no grain, so one variant of each tile does.
    grains: u8,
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
            projection,
            viewport,
            shaded_viewport,
            floor: scene.floor(),
            cover_height,
            grains,
        }
    }

    pub fn has_sheer_trees(&self) -> bool {
        self.scene.sheer >= Sheer::Trees
    }

    pub fn cover_height(&self) -> i32 {
        self.cover_height
    }

    /// The tile under a cell, turned into view space.
    #[inline(always)]
    pub fn tile(&self, cell: IVec2) -> Option<Tile> {
        let tile = self.scene.tile(self.projection.tile(cell))?;
        Some(tile.turned(self.projection.rotation().quarters()))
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

    /// Adds a tile's sprites to `quads`, and returns its cover's if it has one. `nearer` holds the
    /// tiles across its two near edges: the one along x, and the one along y.
    #[inline(always)]
    pub fn sprites(
        &self,
        cell: IVec2,
        (tile, nearer): (Tile, [Option<Tile>; 2]),
        atlas: &mut Atlas,
        quads: &mut Vec<Quad>,
    ) -> Option<Quad> {
        // Most tiles meet both neighbours exactly, and need no wall.
        let corner = |tile: Tile, index: u8| tile.base + i16::from(tile.slope.0 >> (2 * index) & 3);
        for (axis, near_corner, far_corner) in [(0, 3, 1), (1, 1, 3)] {
            let is_flush = nearer[axis].is_some_and(|near| {
                (corner(near, near_corner) >= corner(tile, 0))
                    & (corner(near, 2) >= corner(tile, far_corner))
                    & (near.water >= tile.water)
            });
            if !is_flush {
                self.wall(cell, tile, nearer[axis], axis, &mut |look, height, set_back| {
                    let quad = self.quad(atlas.order(look), cell, height);
                    quads.push(Quad { depth: quad.depth - set_back, ..quad });
                });
            }
        }

        let heights = self.projection.heights_abreast(cell, self.shaded_viewport);
        let top = i32::from(tile.surface_top()) + self.cover_height + 4;
        if top < heights.start || i32::from(tile.base) > heights.end {
            return None;
        }
        let at = self.projection.tile(cell);
        let quarters = self.projection.rotation().quarters();
        let cover = cover_of(at, tile, quarters).map(|cover| CoverLook {
            is_sheer: self.has_sheer_trees() && cover.growth != Growth::Lamp,
            ..cover
        });
        let variant = match tile.ground.surface() {
            // Slopes differ enough from each other as it is.
            Surface::Natural(_) if tile.slope != Slope::FLAT => 0,
            Surface::Natural(_) => (chance(at) >> 8) as u8 & (self.grains - 1),
            Surface::Road(_) => cover.map_or(0, |_| quarters + 1),
            Surface::Paddy | Surface::Field(_) => {
                let plot = chance(TilePos::new(at.x.div_euclid(3), at.y.div_euclid(2)));
                ((plot >> 8) as u8 & 3) ^ (quarters & 1)
            }
            Surface::Paving | Surface::Section => 0,
        };
        let cover =
            cover.map(|cover| self.quad(atlas.order(Look::Cover(cover)), cell, tile.base.into()));
        if let Some(cover) = cover {
            quads.push(cover);
        }
        let (land, height) = LandLook::of(tile, variant);
        quads.push(self.quad(atlas.order(Look::Land(land)), cell, height));
        cover
    }

    #[inline(always)]
    fn quad(&self, sprite: SpriteId, cell: IVec2, height: i32) -> Quad {
        Quad {
            sprite,
            at: self.projection.corner_on_screen(cell, height),
            depth: height * DEPTH_PER_STEP,
        }
    }

    /// The rock, and then the water, that stand above the nearer tile along one edge.
    #[inline(never)]
    fn wall(
        &self,
        cell: IVec2,
        tile: Tile,
        near: Option<Tile>,
        axis: usize,
        place: &mut impl FnMut(Look, i32, i32),
    ) {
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
        let mut build = |tops: [i32; 2], foot: i32, [cap, course]: [WallMaterial; 2], set_back| {
            const COURSE: i32 = WallLook::COURSE;
            let course_under = |halves: i32| halves.div_euclid(2 * COURSE) * COURSE;
            let cap_foot = course_under(tops[0].min(tops[1]) - 1);
            let highest = cap_foot.min(course_under(2 * in_view.end));
            let lowest = course_under(foot.min(2 * cap_foot).max(2 * (in_view.start - 4 * COURSE)));
            for height in (lowest..=highest).rev().step_by(COURSE as usize) {
                let (material, tops) = match height == cap_foot {
                    true => (cap, tops.map(|top| (top - 2 * height) as u8)),
                    false => (course, [2 * COURSE as u8; 2]),
                };
                let look = WallLook::new(axis, material, tops, height, cell[axis]);
                place(Look::Wall(look), height, set_back);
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

/// What stands on a tile that is turned into view space by `quarters`.
#[inline]
pub fn cover_of(at: TilePos, tile: Tile, quarters: u8) -> Option<CoverLook> {
    let growth = match tile.cover.as_trees() {
        Some((species, count)) => {
            Growth::Trees { species, count, layout: ((chance(at) >> 16) % TREE_LAYOUTS) as u8 }
        }
        None if tile.ground.is_road() && (at.x + at.y) % 3 == 0 => Growth::Lamp,
        None => return None,
    };
    Some(CoverLook { growth, slope: tile.slope, quarters, is_sheer: false })
}

//! The sprites of one cell's tile, front to back: its walls, its trees or lamp, and its land.

use std::ops::Range;

use ensen_art::{DEPTH_PER_STEP, Rect, Tint};
use ensen_world::{Surface, Tile};
use glam::IVec2;

use crate::crags::{Earthworks, HIGHEST_WALL, LOWEST_CLIFF, earthworks};
use crate::looks::{Family, Key, LandLook, Look, WallLook, WallMaterial};
use crate::survey::{Sighting, Survey, chance};
use crate::{Atlas, Projection, Quad, Rows, Scene, Sheer, SpriteId};

/// Lower than any land, so that a tile beside it has a wall.
pub(crate) const OFF_MAP: Tile = Tile::flat(i16::MIN);

/// Water is set back by this much depth, so that a wall of rock in the same plane hides it.
const BEHIND_ROCK: i32 = 2;

#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub scene: &'a Scene<'a>,
    pub projection: Projection,
    viewport: Rect,
    /// With the strips to its left and above it from which a tree's shadow reaches in.
    pub shaded_viewport: Rect,
    floor: i32,
    pub cover_height: i32,
    /// Small zooms show no grain, so one variant of each tile does.
    pub grains: u32,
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

            has_sheer_trees: scene.sheer >= Sheer::Trees,

            viewport,
            shaded_viewport,
            floor: scene.floor(),
            cover_height,
            grains,
        }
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

    /// Adds the sprites of a surveyed column to `quads`, and says where each cell's end. Covers
    /// go to `covers` too.
    pub fn sprites(
        self,
        (first, survey): (IVec2, &Survey),
        atlas: &mut Atlas,
        (quads, ends): (&mut Vec<Quad>, &mut Vec<u32>),
        mut covers: Option<&mut Vec<Quad>>,
    ) {
        let (quarters, is_sheer) = (self.projection.rotation().quarters(), self.has_sheer_trees);
        let key = |family, bits: u32| Key::new(family, u64::from(bits) | u64::from(quarters) << 32);
        let cover_family = if is_sheer { Family::SheerCover } else { Family::Cover };
        let [land_tints, tints] = survey.tints.each_ref().map(|tints| &tints[..survey.lands.len()]);
        let cells = survey.sightings.iter().zip(&survey.lands).zip(&survey.bases).enumerate();
        ends.extend(cells.map(
            #[inline(always)]
            move |(row, ((&sighting, &land), &base))| {
                let cell = first + IVec2::Y * row as i32;
                // Most tiles meet both neighbours exactly, and need no wall.
                if sighting.has(Sighting::WALLS[0] | Sighting::WALLS[1]) {
                    let nearer = [survey.column.tile(cell.y - 1), survey.nearer.tile(cell.y)];
                    for axis in (0..2).filter(|&axis| sighting.has(Sighting::WALLS[axis])) {
                        self.wall(
                            cell,
                            (survey.column.tile(cell.y), nearer[axis]),
                            (axis, tints[row]),
                            atlas,
                            quads,
                        );
                    }
                }
                if sighting.has(Sighting::COVER) {
                    let look = move || Look::Cover(sighting.cover(quarters, is_sheer));
                    let sprite = atlas.order_by_key(key(cover_family, sighting.cover_bits()), look);
                    // No two clumps of a wood are quite the same green.
                    let luck = (chance(self.projection.tile(cell)) >> 12) as u8;
                    let Tint { level, warmth, .. } = tints[row];
                    let tint = Tint {
                        warmth: warmth / 2 + luck / 24,
                        ..Tint::even(level + luck % 16 - 10)
                    };
                    let quad =
                        self.quad(sprite, cell, survey.column.tile(cell.y).base.into(), tint);
                    quads.push(quad);
                    if let Some(covers) = &mut covers {
                        covers.push(quad);
                    }
                }
                if !sighting.has(Sighting::UNSEEN) {
                    let look = move || Look::Land(LandLook::from_bits(land).turned(quarters));
                    let sprite = atlas.order_by_key(key(Family::Land, land), look);
                    quads.push(self.quad(sprite, cell, base.into(), land_tints[row]));
                }
                quads.len() as u32
            },
        ));
    }

    #[inline(always)]
    fn quad(&self, sprite: SpriteId, cell: IVec2, height: i32, tint: Tint) -> Quad {
        Quad {
            sprite,
            at: self.projection.corner_on_screen(cell, height),
            depth: height * DEPTH_PER_STEP,
            rows: Rows::NONE,
            tint,
        }
    }

    /// Of a railway that a wall holds up, or holds the land back from.
    fn earthworks(&self, cell: IVec2, axis: usize) -> Option<Earthworks> {
        let sides = [cell, cell - IVec2::AXES[1 - axis]];
        sides.into_iter().find_map(|side| earthworks(self.scene.world, self.projection.tile(side)))
    }

    /// The rock, and then the water, that stand above the nearer tile along one edge.
    #[inline(never)]
    fn wall(
        &self,
        cell: IVec2,
        (tile, near): (&Tile, &Tile),
        (axis, tint): (usize, Tint),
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
                    let quad = self.quad(atlas.order(&Look::Wall(look)), cell, height, tint);
                    quads.push(Quad { depth: quad.depth - set_back, ..quad });
                }
            };
        if (land[0] > near_land[0] || land[1] > near_land[1]) && land[0].max(land[1]) > near_water {
            let is_low =
                (0..2).all(|end| land[end] - near_land[end] <= 2 * i32::from(LOWEST_CLIFF - 1));
            let works = near.and_then(|near| {
                self.earthworks(cell, axis).filter(|_| tile.top() - near.base <= HIGHEST_WALL)
            });
            let materials = match tile.ground.surface() {
                _ if works == Some(Earthworks::Square)
                    && land.into_iter().zip(near_land).all(|(top, foot)| top > foot) =>
                {
                    [WallMaterial::Masonry; 2]
                }
                Surface::Natural(soils) if (is_low || works.is_some()) && !tile.is_wet() => {
                    [WallMaterial::Scarp(soils[0]); 2]
                }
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
            let materials = match near {
                Some(_) => [WallMaterial::Fall; 2],
                None => [true, false].map(|is_cap| WallMaterial::Water { is_cap }),
            };
            build([surface(tile); 2], foot, materials, BEHIND_ROCK);
        }
    }
}

//! Stage 2: what stands in each cell of the region.

use std::ops::Range;

use ensen_art::{DEPTH_PER_STEP, Rect};
use ensen_world::Height;
use glam::IVec2;

use crate::region::Object;
use crate::survey::Survey;
use crate::terrain::Terrain;
use crate::{Atlas, Layers, Projection, Quad, Region, Scene};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Still, above the ground, and alone on its several cells.
    Blocker,
    /// Still, above the ground, within one cell, and alone at its heights there.
    Firm,
    /// Anything else. Only its depth can say what it hides.
    Loose,
}

#[derive(Clone, Copy)]
struct Cell {
    blocker: u32,
    first_link: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub start: i32,
    pub end: i32,
    /// Added to a row, gives the index of its cell.
    offset: i32,
}

#[derive(Default)]
pub struct Occupancy {
    pub(crate) first_column: i32,
    pub(crate) columns: Vec<Column>,
    /// Column by column, as are the next two.
    cells: Vec<Cell>,
    /// As in [`Survey::tops`].
    tops: Vec<Height>,
    /// Where each tile's sprites start in `terrain`, with one more that ends the last.
    first_quads: Vec<u32>,
    terrain: Vec<Quad>,
    /// The cells' lists: an object and the next link, front first.
    links: Vec<(u32, u32)>,
    /// Of each object of the region.
    pub(crate) roles: Vec<Role>,
    /// Whatever may cast a shadow or have glass, by its first column.
    pub(crate) translucent: Vec<Vec<Quad>>,
    survey: Survey,
}

impl Occupancy {
    pub fn count(&self, role: Role) -> usize {
        self.roles.iter().filter(|&&other| other == role).count()
    }

    #[inline]
    pub(crate) fn column(&self, x: i32) -> Column {
        self.columns[(x - self.first_column) as usize]
    }

    #[inline(always)]
    pub(crate) fn index(&self, cell: IVec2) -> usize {
        (self.column(cell.x).offset + cell.y) as usize
    }

    /// The tiles' sprites of a run of cells, front to back.
    #[inline(always)]
    pub(crate) fn terrain(&self, cells: Range<usize>) -> &[Quad] {
        &self.terrain[self.first_quads[cells.start] as usize..self.first_quads[cells.end] as usize]
    }

    #[inline(always)]
    pub(crate) fn blocker(&self, cell: usize) -> Option<usize> {
        Some(self.cells[cell].blocker)
            .filter(|&object| object != NONE)
            .map(|object| object as usize)
    }

    /// The loose objects of a cell, and then the firm ones from the top down.
    #[inline(always)]
    pub(crate) fn listed(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        let link = |index: u32| self.links.get(index as usize);
        std::iter::successors(link(self.cells[cell].first_link), move |(_, next)| link(*next))
            .map(|&(object, _)| object as usize)
    }

    /// How many of these cells come before the first with any object.
    #[inline(always)]
    pub(crate) fn empty_run(&self, cells: Range<usize>) -> usize {
        self.cells[cells].iter().take_while(|cell| cell.blocker & cell.first_link == NONE).count()
    }

    pub(crate) fn build(
        &mut self,
        region: &Region,
        scene: &Scene,
        atlas: &mut Atlas,
        (projection, viewport, layers): (&Projection, Rect, Layers),
    ) {
        self.first_column = region.columns().next().map_or(0, |(x, _)| x);
        self.columns.clear();
        self.cells.clear();
        self.tops.clear();
        self.first_quads.clear();
        self.terrain.clear();
        self.links.clear();
        self.translucent.iter_mut().for_each(Vec::clear);
        self.translucent.resize(region.columns().count().max(1), Vec::new());
        let terrain = layers.has_still().then(|| Terrain::new(scene, projection, viewport));
        self.lay_terrain(region, terrain, atlas);
        self.place_objects(&region.objects);
        for object in region.objects.iter().chain(&region.casters) {
            let last = self.translucent.len() - 1;
            let column = ((object.cells.min.x - self.first_column).max(0) as usize).min(last);
            self.translucent[column].push(object.quad);
        }
    }

    fn lay_terrain(&mut self, region: &Region, terrain: Option<Terrain>, atlas: &mut Atlas) {
        let are_trees_translucent = atlas.cache().has_tree_shadows()
            || terrain.is_some_and(|terrain| terrain.has_sheer_trees);
        self.first_quads.push(0);
        self.survey.begin();
        for ((x, rows), translucent) in region.columns().zip(&mut self.translucent) {
            let offset = self.tops.len() as i32 - rows.start;
            self.columns.push(Column { start: rows.start, end: rows.end, offset });
            let Some(terrain) = terrain else {
                self.tops.extend(rows.map(|_| Height::MIN));
                continue;
            };
            self.survey.take(&terrain, x, rows.clone());
            self.survey.light(&terrain, &mut atlas.hillshade, x, rows.clone());
            self.tops.extend(&self.survey.tops);
            terrain.sprites(
                (IVec2::new(x, rows.start), &self.survey),
                atlas,
                (&mut self.terrain, &mut self.first_quads),
                are_trees_translucent.then_some(translucent),
            );
        }
        self.first_quads.resize(self.tops.len() + 1, 0);
        self.cells.resize(self.tops.len(), Cell { blocker: NONE, first_link: NONE });
    }

    /// Those that it stands on in one column.
    #[inline(always)]
    fn cells_of(&self, object: &Object, x: i32) -> Range<usize> {
        self.index(object.cells.min.with_x(x))..self.index(object.cells.max.with_x(x))
    }

    /// Whether an object in a cell is sure to be in front of the cell's own sprites, and has no
    /// blocker beside it.
    #[inline(always)]
    fn admits(&self, cell: usize, object: &Object) -> bool {
        !object.is_moving
            && object.low >= i32::from(self.tops[cell]) * DEPTH_PER_STEP
            && self.cells[cell].blocker == NONE
    }

    fn place_objects(&mut self, objects: &[Object]) {
        self.roles.clear();
        for (index, object) in objects.iter().enumerate() {
            let is_free = |x| self.cells_of(object, x).all(|cell| self.admits(cell, object));
            let Rect { min, max } = object.cells;
            let is_blocker = max - min != IVec2::ONE && (min.x..max.x).all(is_free);
            self.roles.push(if is_blocker { Role::Blocker } else { Role::Loose });
            if is_blocker {
                for x in min.x..max.x {
                    let cells = self.cells_of(object, x);
                    self.cells[cells].iter_mut().for_each(|cell| cell.blocker = index as u32);
                }
            }
        }
        for (index, object) in objects.iter().enumerate() {
            if self.roles[index] == Role::Blocker {
                continue;
            }
            let first = self.index(object.cells.min);
            let shares_heights = |other: usize| {
                let Object { low, high, .. } = objects[other];
                self.roles[other] == Role::Firm && low < object.high && object.low < high
            };
            if object.cells.area() == 1
                && self.admits(first, object)
                && !self.listed(first).any(shares_heights)
            {
                self.roles[index] = Role::Firm;
            }
            for x in object.cells.min.x..object.cells.max.x {
                self.cells_of(object, x).for_each(|cell| self.list(cell, index, objects));
            }
        }
    }

    #[inline(always)]
    fn list(&mut self, cell: usize, object: usize, objects: &[Object]) {
        let rank = |index: usize| {
            let Object { cells, high, .. } = objects[index];
            (self.roles[index] == Role::Loose, high, -cells.min.y, -cells.min.x, index)
        };
        let (mut before, mut next) = (None, self.cells[cell].first_link);
        while next != NONE && rank(self.links[next as usize].0 as usize) > rank(object) {
            (before, next) = (Some(next as usize), self.links[next as usize].1);
        }
        let link = self.links.len() as u32;
        self.links.push((object as u32, next));
        *before.map_or(&mut self.cells[cell].first_link, |before| &mut self.links[before].1) = link;
    }
}

//! Stage 3: walks the cells from front to back, and stacks the sprites that are not yet covered.
//!
//! Columns are taken in rising x, each along +y. A column waits at a blocker until the scan reaches
//! the blocker's key cell, its nearest cell in its last column:
//!
//! ```text
//!   y ^  3   7   8  11
//!     |  2 [ 6   6] 10     the blocker goes sixth, as one cell, when the scan
//!     |  1   4   5   9     comes to it in the third column
//!     +---------------> x
//! ```

use ensen_art::{Patch, Rect, Sprite};
use fearless_simd::{Level, Simd, dispatch};
use glam::IVec2;

use crate::coverage::Coverage;
use crate::region::Object;
use crate::{Atlas, Occupancy, Quad, Region, Role, Rows};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    #[default]
    DropHidden,
    /// Drops the same sprites, but lists them.
    ListHidden,
    KeepHidden,
}

/// Of opaque sprites whose rectangles touch the viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub considered: usize,
    pub drawn: usize,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.considered += other.considered;
        self.drawn += other.drawn;
    }
}

/// What a painter draws, in this order.
#[derive(Default)]
pub struct Stack {
    /// Front first, so drawn from the end.
    pub solids: Vec<Quad>,
    pub shadows: Vec<Quad>,
    /// In the order of drawing.
    pub glass: Vec<Quad>,
    pub dropped: Vec<Quad>,
    pub considered: usize,
    /// No pixel is left to the backdrop.
    pub(crate) fills_viewport: bool,
    /// With no loose object among them, each solid is in front of all that follow it.
    pub(crate) is_in_order: bool,
    coverage: Coverage,
    /// For each loose object, how many of its cells the scan has passed.
    passed: Vec<u32>,
}

impl Quad {
    /// Glass is drawn in this order, which no viewport changes.
    pub(crate) fn glazing_order(&self) -> (i32, i32, i32) {
        (self.depth, self.at.y, self.at.x)
    }
}

impl Stack {
    #[inline]
    pub(crate) fn layers(&self) -> [&[Quad]; 3] {
        [&self.solids, &self.shadows, &self.glass]
    }

    pub(crate) fn fill(
        &mut self,
        (region, occupancy): (&Region, &Occupancy),
        atlas: &Atlas,
        viewport: Rect,
        cull: Cull,
    ) {
        for list in [&mut self.solids, &mut self.shadows, &mut self.glass, &mut self.dropped] {
            list.clear();
        }
        self.considered = 0;
        self.coverage.reset(viewport);
        self.passed.clear();
        self.passed.resize(region.objects.len(), 0);
        dispatch!(Level::new(), simd => {
        Scan { simd, stack: self, objects: &region.objects, occupancy, atlas, viewport, cull }.run()
        });
        self.glass.sort_by_key(Quad::glazing_order);
        self.fills_viewport = self.coverage.is_full();
        self.is_in_order = !occupancy.roles.contains(&Role::Loose);
    }
}

struct Scan<'a, S> {
    simd: S,
    stack: &'a mut Stack,
    objects: &'a [Object],
    occupancy: &'a Occupancy,
    atlas: &'a Atlas,
    viewport: Rect,
    cull: Cull,
}

// All of it is inlined, and has no closures, so that it is compiled for the processor's vectors.
impl<S: Simd> Scan<'_, S> {
    #[inline(always)]
    fn run(&mut self) {
        let (occupancy, mut waiting) = (self.occupancy, Vec::new());
        for (index, translucent) in occupancy.translucent.iter().enumerate() {
            // Shadows fall towards +x, so all that is covered so far is in front of these.
            for &quad in translucent {
                self.push_translucent(quad);
            }
            let x = occupancy.first_column + index as i32;
            waiting.extend(occupancy.columns.get(index).map(|column| IVec2::new(x, column.start)));
            while let Some(from) = waiting.pop() {
                if let Some(Rect { min, max }) = self.walk(from) {
                    waiting.extend((min.x..max.x).rev().map(|x| IVec2::new(x, max.y)));
                }
            }
        }
    }

    /// Walks a column to its end or to a blocker. Returns the blocker's cells if it was passed.
    #[inline(always)]
    fn walk(&mut self, from: IVec2) -> Option<Rect> {
        let occupancy = self.occupancy;
        let mut cell = occupancy.index(from);
        let end = occupancy.index(from.with_y(occupancy.column(from.x).end));
        loop {
            let run = occupancy.empty_run(cell..end);
            self.push_terrain(cell..cell + run);
            cell += run;
            if cell == end {
                return None;
            }
            if let Some(blocker) = occupancy.blocker(cell) {
                let Object { cells, quad, .. } = self.objects[blocker];
                if from.x < cells.max.x - 1 {
                    return None;
                }
                self.pass_blocker(cells, quad);
                return Some(cells);
            }
            let has_loose = self.enter(cell);
            self.push_terrain(cell..cell + 1);
            if has_loose {
                self.leave(cell);
            }
            cell += 1;
        }
    }

    #[inline(always)]
    fn pass_blocker(&mut self, cells: Rect, quad: Quad) {
        let occupancy = self.occupancy;
        let columns = (cells.min.x..cells.max.x).map(|x| {
            occupancy.index(IVec2::new(x, cells.min.y))..occupancy.index(IVec2::new(x, cells.max.y))
        });
        let mut has_loose = false;
        for column in columns.clone() {
            for cell in column {
                has_loose |= self.enter(cell);
            }
        }
        self.push::<true>(quad);
        for column in columns.clone() {
            self.push_terrain(column);
        }
        if has_loose {
            for cell in columns.flatten() {
                self.leave(cell);
            }
        }
    }

    /// Pushes a cell's firm objects, and the loose ones that are met for the first time. Says whether
    /// it has any loose ones.
    #[inline(always)]
    fn enter(&mut self, cell: usize) -> bool {
        let mut has_loose = false;
        for object in self.occupancy.listed(cell) {
            let quad = self.objects[object].quad;
            if self.occupancy.roles[object] == Role::Firm {
                self.push::<true>(quad);
                continue;
            }
            has_loose = true;
            if self.stack.passed[object] == 0 {
                self.stack.passed[object] = 1;
                self.push::<false>(quad);
            }
        }
        has_loose
    }

    /// A loose object hides things only once the scan is past all its cells.
    #[inline(always)]
    fn leave(&mut self, cell: usize) {
        let occupancy = self.occupancy;
        for object in occupancy.listed(cell).take_while(|&o| occupancy.roles[o] == Role::Loose) {
            let Object { quad, cells, .. } = self.objects[object];
            if self.stack.passed[object] as usize == cells.area() {
                self.stack.coverage.meet::<true, S>(
                    self.simd,
                    &self.atlas.get(quad.sprite).body,
                    quad.at,
                );
            }
            self.stack.passed[object] += 1;
        }
    }

    #[inline(always)]
    fn push_terrain(&mut self, cells: std::ops::Range<usize>) {
        for &quad in self.occupancy.terrain(cells) {
            self.push::<true>(quad);
        }
    }

    #[inline(always)]
    fn push<const COVERS: bool>(&mut self, quad: Quad) {
        let sprite = &self.atlas.get(quad.sprite).body;
        let Some(rows) = self.rows::<COVERS>(sprite, quad.at) else { return };
        self.stack.considered += 1;
        if !rows.is_empty() {
            self.stack.solids.push(Quad { rows, ..quad });
        } else if self.cull == Cull::ListHidden {
            self.stack.dropped.push(quad);
        }
    }

    #[inline(always)]
    fn push_translucent(&mut self, quad: Quad) {
        let baked = self.atlas.get(quad.sprite);
        if let Some(rows) = self.translucent_rows(&baked.shadow, quad.at) {
            self.stack.shadows.push(Quad { rows, ..quad });
        }
        if let Some(rows) = self.translucent_rows(&baked.glass, quad.at) {
            self.stack.glass.push(Quad { rows, ..quad });
        }
    }

    /// So little is covered this early that most are taken whole, on a look at one spot.
    #[inline(always)]
    fn translucent_rows(&mut self, sprite: &Sprite<impl Patch>, at: IVec2) -> Option<Rows> {
        if sprite.mask().is_empty() {
            return None;
        }
        let seen = sprite.rect().intersection(self.viewport.shifted(-at));
        if !seen.is_empty() && self.stack.coverage.is_open_near(at + ((seen.min + seen.max) >> 1)) {
            return Some(Rows::of(seen));
        }
        self.rows::<false>(sprite, at).filter(|rows| !rows.is_empty())
    }

    /// Those of a sprite that need painting. `None` if its rectangle is out of view.
    #[inline(always)]
    fn rows<const COVERS: bool>(&mut self, sprite: &Sprite<impl Patch>, at: IVec2) -> Option<Rows> {
        if self.cull != Cull::KeepHidden
            && let Some(rows) = self.stack.coverage.meet_small::<COVERS, S>(self.simd, sprite, at)
        {
            return Some(rows);
        }
        let seen = sprite.rect().intersection(self.viewport.shifted(-at));
        if seen.is_empty() {
            return None;
        }
        Some(match self.cull {
            Cull::KeepHidden => Rows::of(seen),
            _ => self.stack.coverage.meet::<COVERS, S>(self.simd, sprite, at),
        })
    }
}

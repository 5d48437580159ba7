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

use ensen_art::Rect;
use glam::IVec2;

use crate::coverage::Coverage;
use crate::region::Object;
use crate::{Atlas, Occupancy, Quad, Region, Role};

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
        let objects = &region.objects;
        let mut scan = Scan { stack: self, objects, occupancy, atlas, viewport, cull };
        let mut waiting = Vec::new();
        for (index, translucent) in occupancy.translucent.iter().enumerate() {
            // Shadows fall towards +x, so all that is covered so far is in front of these.
            translucent.iter().for_each(|&quad| scan.push_translucent(quad));
            let x = occupancy.first_column + index as i32;
            waiting.extend(occupancy.columns.get(index).map(|column| IVec2::new(x, column.start)));
            while let Some(from) = waiting.pop() {
                if let Some(Rect { min, max }) = scan.walk(from) {
                    waiting.extend((min.x..max.x).rev().map(|x| IVec2::new(x, max.y)));
                }
            }
        }
        self.glass.sort_by_key(Quad::glazing_order);
    }
}

struct Scan<'a> {
    stack: &'a mut Stack,
    objects: &'a [Object],
    occupancy: &'a Occupancy,
    atlas: &'a Atlas,
    viewport: Rect,
    cull: Cull,
}

impl Scan<'_> {
    /// Walks a column to its end or to a blocker. Returns the blocker's cells if it was passed.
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
                return (from.x == cells.max.x - 1).then(|| self.pass_blocker(cells, quad));
            }
            self.enter(cell);
            self.push_terrain(cell..cell + 1);
            self.leave(cell);
            cell += 1;
        }
    }

    fn pass_blocker(&mut self, cells: Rect, quad: Quad) -> Rect {
        let occupancy = self.occupancy;
        let columns = (cells.min.x..cells.max.x).map(|x| {
            occupancy.index(IVec2::new(x, cells.min.y))..occupancy.index(IVec2::new(x, cells.max.y))
        });
        columns.clone().flatten().for_each(|cell| self.enter(cell));
        self.push::<true>(quad);
        columns.clone().for_each(|column| self.push_terrain(column));
        columns.flatten().for_each(|cell| self.leave(cell));
        cells
    }

    /// Pushes a cell's firm objects, and the loose ones that are met for the first time.
    #[inline]
    fn enter(&mut self, cell: usize) {
        for object in self.occupancy.listed(cell) {
            let quad = self.objects[object].quad;
            if self.occupancy.roles[object] == Role::Firm {
                self.push::<true>(quad);
            } else if self.stack.passed[object] == 0 {
                self.stack.passed[object] = 1;
                self.push::<false>(quad);
            }
        }
    }

    /// A loose object hides things only once the scan is past all its cells.
    #[inline]
    fn leave(&mut self, cell: usize) {
        let occupancy = self.occupancy;
        for object in occupancy.listed(cell).take_while(|&o| occupancy.roles[o] == Role::Loose) {
            let Object { quad, cells, .. } = self.objects[object];
            if self.stack.passed[object] as usize == cells.area() {
                self.stack.coverage.add(&self.atlas.get(quad.sprite).body, quad.at);
            }
            self.stack.passed[object] += 1;
        }
    }

    #[inline]
    fn push_terrain(&mut self, cells: std::ops::Range<usize>) {
        self.occupancy.terrain(cells).iter().for_each(|&quad| self.push::<true>(quad));
    }

    #[inline(always)]
    fn push<const COVERS: bool>(&mut self, quad: Quad) {
        let (sprite, stack) = (&self.atlas.get(quad.sprite).body, &mut *self.stack);
        if !sprite.rect().shifted(quad.at).overlaps(self.viewport) {
            return;
        }
        stack.considered += 1;
        let shows = match COVERS {
            true => stack.coverage.add(sprite, quad.at),
            false => stack.coverage.shows(sprite, quad.at),
        };
        if shows || self.cull == Cull::KeepHidden {
            stack.solids.push(quad);
        } else if self.cull == Cull::ListHidden {
            stack.dropped.push(quad);
        }
    }

    #[inline]
    fn push_translucent(&mut self, quad: Quad) {
        let (baked, stack) = (self.atlas.get(quad.sprite), &mut *self.stack);
        for (sprite, list) in
            [(&baked.shadow, &mut stack.shadows), (&baked.glass, &mut stack.glass)]
        {
            if sprite.rect().shifted(quad.at).overlaps(self.viewport)
                && (self.cull == Cull::KeepHidden || stack.coverage.shows(sprite, quad.at))
            {
                list.push(quad);
            }
        }
    }
}

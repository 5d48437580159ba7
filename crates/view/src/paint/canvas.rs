//! A rectangle of texels and depths, and the walk over the patches that are painted on it.

use std::ops::Range;

use ensen_art::{Baked, Patch, Place, ROWS, RUN, Rect, Sprite, Tint};
use glam::IVec2;

use crate::{Atlas, Quad};

const BATCH: usize = 16;
/// More than lies between the lowest and the highest depth of any map.
const DEPTH_RANGE: i32 = 1 << 22;
/// Spare pixels on every side, so that a patch needs no clipping.
const MARGIN: IVec2 = IVec2::new(RUN as i32, ROWS as i32 - 1);

/// What a canvas holds of each row, to be `width` pixels wide wherever it begins.
pub(crate) const fn pitch(width: i32) -> usize {
    width as usize + 3 * RUN
}

/// The most that a canvas is wide, unless it says otherwise.
pub(super) const WIDEST: i32 = 2048;

/// Its rows begin on whole runs of the screen. As they are a constant apart, the rows of a patch
/// cost one address and one check between them.
#[derive(Clone, Default)]
pub struct Canvas<const PITCH: usize = { pitch(WIDEST) }> {
    rect: Rect,
    /// The screen position of the first pixel held.
    corner: IVec2,
    texels: Vec<Row<u32, PITCH>>,
    depths: Vec<Row<i32, PITCH>>,
    /// Added to every depth. Raising it puts all that was painted out of reach, without a pass over it.
    bias: i32,
}

/// A quad's patches and their places, its origin on the canvas, its depth and its tint.
type LookedUp<'a, P> = (&'a [P], &'a [Place], IVec2, i32, Tint);

/// What a quad adds to one patch of its sprite.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub depth: i32,
    pub tint: Tint,
    /// The patch's first pixel, from the sprite's origin.
    pub within: IVec2,
}

/// Aligned as the processor likes a vector.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Row<T, const PITCH: usize>([T; PITCH]);

impl<const PITCH: usize> Canvas<PITCH> {
    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn clear(&mut self, rect: Rect) {
        self.paint_over(rect);
        let (rows, columns) = self.held(rect);
        self.texels[rows].iter_mut().for_each(|row| row.0[columns.clone()].fill(0));
    }

    /// Instead of clearing, for a stack that will leave no pixel of `rect` empty.
    pub(super) fn paint_over(&mut self, rect: Rect) {
        if self.bias > i32::MAX - 2 * DEPTH_RANGE {
            self.depths.clear();
            self.bias = 0;
        }
        self.bias += DEPTH_RANGE;
        self.shape(rect);
    }

    fn shape(&mut self, rect: Rect) {
        assert!(pitch(rect.size().x) <= PITCH, "{rect:?} is too wide for this canvas");
        (self.rect, self.corner) = (rect, rect.min.with_x(rect.min.x & -MARGIN.x) - MARGIN);
        let rows = (rect.size().y + 2 * MARGIN.y) as usize;
        if self.depths.len() < rows {
            self.texels.resize(rows, Row([0; PITCH]));
            self.depths.resize(rows, Row([0; PITCH]));
        }
    }

    /// Becomes a part of another canvas. It is then unfit for anything but further copies.
    pub(super) fn copy_from(&mut self, other: &Self, part: Rect) {
        self.shape(part);
        self.bias = other.bias;
        let ((rows, to), (other_rows, from)) = (self.held(part), other.held(part));
        for (row, other_row) in rows.zip(other_rows) {
            self.texels[row].0[to.clone()]
                .copy_from_slice(&other.texels[other_row].0[from.clone()]);
            self.depths[row].0[to.clone()]
                .copy_from_slice(&other.depths[other_row].0[from.clone()]);
        }
    }

    /// The texel and depth of a pixel that is not empty.
    pub fn pixel(&self, at: IVec2) -> Option<(u32, i32)> {
        let at = (at - self.corner).as_usizevec2();
        let (Row(texels), Row(depths)) = (&self.texels[at.y], &self.depths[at.y]);
        (texels[at.x] != 0).then(|| (texels[at.x], depths[at.x] - self.bias))
    }

    /// Of a part of it, row by row.
    #[inline(always)]
    pub(super) fn texels(&self, part: Rect) -> impl Iterator<Item = &[u32]> {
        let (rows, columns) = self.held(part);
        self.texels[rows].iter().map(move |row| &row.0[columns.clone()])
    }

    /// The rows and columns that hold a part of it.
    #[inline(always)]
    fn held(&self, part: Rect) -> (Range<usize>, Range<usize>) {
        let (first, size) = ((part.min - self.corner).as_usizevec2(), part.size().as_usizevec2());
        (first.y..first.y + size.y, first.x..first.x + size.x)
    }

    /// `paint` gets a patch and one of its rows, their quad's stroke, and the canvas under that row.
    #[inline(always)]
    pub(super) fn for_each_run<'a, P: Patch>(
        &mut self,
        mut quads: impl Iterator<Item = &'a Quad>,
        atlas: &Atlas,
        layer: impl Fn(&Baked) -> &Sprite<P>,
        paint: impl Fn((&P, usize), Stroke, &mut [u32; RUN], &mut [i32; RUN]),
    ) {
        let Self { rect, corner, bias, .. } = *self;
        let (texels, depths) = (&mut self.texels[..self.depths.len()], &mut self.depths[..]);
        let columns = ((rect.max.x - corner.x) as usize).min(PITCH - RUN + 1);
        // A batch is looked up before any of it is painted, so that its cache misses overlap.
        let mut batch: [LookedUp<P>; BATCH] = Default::default();
        loop {
            let mut count = 0;
            for (slot, quad) in batch.iter_mut().zip(&mut quads) {
                let rows = (rect.min.y - quad.at.y).max(quad.rows.start.into())
                    ..(rect.max.y - quad.at.y).min(quad.rows.end.into());
                let (patches, places) = match rows.is_empty() {
                    true => Default::default(),
                    false => layer(atlas.get(quad.sprite)).patches(rows),
                };
                *slot = (patches, places, quad.at - corner, quad.depth + bias, quad.tint);
                count += 1;
            }
            for &(patches, places, origin, depth, tint) in &batch[..count] {
                for (patch, &[x, y]) in patches.iter().zip(places) {
                    let within = IVec2::new(x.into(), y.into());
                    let [x, y] = (origin + within).to_array().map(|pixels| pixels as u32 as usize);
                    if x >= columns {
                        continue;
                    }
                    let under = texels[y..y + ROWS].iter_mut().zip(&mut depths[y..y + ROWS]);
                    for (row, (Row(texels), Row(depths))) in under.enumerate() {
                        if let Some((texels, depths)) =
                            texels[x..].first_chunk_mut().zip(depths[x..].first_chunk_mut())
                        {
                            paint((patch, row), Stroke { depth, tint, within }, texels, depths);
                        }
                    }
                }
            }
            if count < BATCH {
                return;
            }
        }
    }
}

//! A rectangle of texels and depths, and the walk over the runs that are painted on it.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use ensen_art::{Baked, RUN, Rect, Run, Sprite};
use glam::IVec2;

use crate::{Atlas, Quad};

const BATCH: usize = 16;
/// More than lies between the lowest and the highest depth of any map.
const DEPTH_RANGE: i32 = 1 << 22;

/// Its rows begin on whole runs of the screen, and have a spare one at both ends, so that runs
/// need no clipping.
#[derive(Clone, Default)]
pub struct Canvas {
    rect: Rect,
    /// The screen position of the first pixel held.
    corner: IVec2,
    stride: usize,
    texels: Vec<Lanes>,
    depths: Vec<Lanes>,
    /// Added to every depth. Raising it puts all that was painted out of reach, without a pass over it.
    bias: i32,
}

/// Aligned as the processor likes a vector.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
struct Lanes([u32; RUN]);

impl Canvas {
    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn clear(&mut self, rect: Rect) {
        self.paint_over(rect);
        self.texels.fill(Lanes::default());
    }

    /// Instead of clearing, for a stack that will leave no pixel of `rect` empty.
    pub(super) fn paint_over(&mut self, rect: Rect) {
        const LANES: i32 = RUN as i32;
        self.corner = rect.min.with_x((rect.min.x & -LANES) - LANES);
        let runs = ((rect.max.x - self.corner.x).max(0) as usize).div_ceil(RUN) + 1;
        (self.rect, self.stride) = (rect, runs * RUN);
        if self.bias > i32::MAX - 2 * DEPTH_RANGE {
            self.depths.clear();
            self.bias = 0;
        }
        self.bias += DEPTH_RANGE;
        self.texels.resize(runs * rect.size().y as usize, Lanes::default());
        self.depths.resize(self.texels.len(), Lanes::default());
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        (self.rect, self.corner, self.stride, self.bias) =
            (other.rect, other.corner, other.stride, other.bias);
        self.texels.clone_from(&other.texels);
        self.depths.clone_from(&other.depths);
    }

    /// The texel and depth of a pixel that is not empty.
    pub fn pixel(&self, at: IVec2) -> Option<(u32, i32)> {
        let (texel, depth) =
            (self.texels()[self.index(at)], cast_slice::<_, i32>(&self.depths)[self.index(at)]);
        (texel != 0).then(|| (texel, depth - self.bias))
    }

    pub(super) fn texels(&self) -> &[u32] {
        cast_slice(&self.texels)
    }

    #[inline(always)]
    pub(super) fn index(&self, at: IVec2) -> usize {
        (at.y - self.corner.y) as usize * self.stride + (at.x - self.corner.x) as usize
    }

    #[inline(always)]
    pub(super) fn for_each_run<'a>(
        &mut self,
        mut quads: impl Iterator<Item = &'a Quad>,
        atlas: &Atlas,
        layer: impl Fn(&Baked) -> &Sprite,
        paint: impl Fn(&Run, i32, &mut [u32; RUN], &mut [i32; RUN]),
    ) {
        let Self { rect, corner, stride, bias, .. } = *self;
        let texels: &mut [u32] = cast_slice_mut(&mut self.texels);
        let depths: &mut [i32] = &mut cast_slice_mut(&mut self.depths)[..texels.len()];
        let Some(last) = texels.len().checked_sub(RUN) else { return };
        // A batch is looked up before any of it is painted, so that its cache misses overlap.
        let mut batch: [(&[Run], IVec2, i32, bool); BATCH] = [(&[], IVec2::ZERO, 0, false); BATCH];
        loop {
            let mut count = 0;
            for (slot, quad) in batch.iter_mut().zip(&mut quads) {
                let (origin, sprite) = (quad.at - corner, layer(atlas.get(quad.sprite)));
                let rows = (-origin.y).max(quad.rows.start.into())
                    ..(rect.max.y - quad.at.y).min(quad.rows.end.into());
                let is_inside = (sprite.rect().min.x + quad.at.x >= rect.min.x)
                    & (sprite.rect().max.x + quad.at.x <= rect.max.x);
                let runs = sprite.runs(rows);
                // Only so that its memory is on the way.
                std::hint::black_box(runs.first().map(|run| run.at.y));
                *slot = (runs, origin, quad.depth + bias, is_inside);
                count += 1;
            }
            for &(runs, origin, depth, is_inside) in &batch[..count] {
                let first = origin.y * stride as i32 + origin.x;
                let mut put = inlined(
                    #[inline(always)]
                    |run: &Run| {
                        let index = (first + run.at.y * stride as i32 + run.at.x) as u32 as usize;
                        if index <= last
                            && let Some((texels, depths)) = texels[index..]
                                .first_chunk_mut()
                                .zip(depths[index..].first_chunk_mut())
                        {
                            paint(run, depth, texels, depths);
                        }
                    },
                );
                if is_inside {
                    for run in runs {
                        put(run);
                    }
                } else {
                    for run in runs {
                        if (origin.x + run.at.x) as u32 as usize <= stride - RUN {
                            put(run);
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

/// Only as an argument can a closure be given an attribute.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}

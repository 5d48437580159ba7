//! A baked picture: texels and depth in short runs for the painters, and a mask for the cull.

use std::ops::Range;
use std::sync::Arc;

use glam::IVec2;

use crate::{DEPTH_PER_UNIT, Rect};

/// Pixels in a [`Run`]: one vector register of texels.
pub const RUN: usize = 8;
/// The side of a [`Block`].
pub const BLOCK: usize = 16;

/// A square of a mask: one vector register, with a row in each lane and a bit for each pixel.
pub type Block = [u16; BLOCK];

/// A few pixels of one row, from `at` rightwards. Empty ones have the texel 0.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub texels: [u32; RUN],
    pub depths: [i16; RUN],
    pub at: IVec2,
}

impl Run {
    /// Each pixel that is not empty, with its texel and depth.
    pub fn pixels(&self) -> impl Iterator<Item = (IVec2, u32, i32)> {
        (0..RUN).filter(|&lane| self.texels[lane] != 0).map(|lane| {
            let at = self.at + IVec2::X * lane as i32;
            (at, self.texels[lane], self.depths[lane].into())
        })
    }
}

/// Positions are pixels from the model's origin, and depths are heights above it. Clones
/// share their pixels.
#[derive(Clone, Debug, Default)]
pub struct Sprite {
    rect: Rect,
    pixel_count: u32,
    runs: Arc<[Run]>,
    row_starts: Arc<[u32]>,
    mask: Arc<[Block]>,
}

impl Sprite {
    #[inline]
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// How many pixels are not empty.
    #[inline]
    pub fn pixel_count(&self) -> usize {
        self.pixel_count as usize
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.runs) + size_of_val(&*self.row_starts) + size_of_val(&*self.mask)
    }

    /// The runs of some rows. None, unless they are all within its rectangle.
    #[inline]
    pub fn runs(&self, rows: Range<i32>) -> &[Run] {
        let start_of = |y: i32| {
            Some(*self.row_starts.get(y.wrapping_sub(self.rect.min.y) as u32 as usize)? as usize)
        };
        let runs = || self.runs.get(start_of(rows.start)?..start_of(rows.end)?);
        runs().unwrap_or_default()
    }

    /// A bit for each pixel that is not empty: the blocks that cover its rectangle, row by row.
    #[inline]
    pub fn mask(&self) -> &[Block] {
        &self.mask
    }

    /// The texel and depth of a pixel that is not empty.
    pub fn pixel(&self, at: IVec2) -> Option<(u32, i32)> {
        self.runs(at.y..at.y + 1).iter().find_map(|run| {
            let lane = usize::try_from(at.x - run.at.x).ok().filter(|&lane| lane < RUN)?;
            (run.texels[lane] != 0).then(|| (run.texels[lane], run.depths[lane].into()))
        })
    }

    /// Each pixel that is not empty, with its texel and depth.
    pub fn pixels(&self) -> impl Iterator<Item = (IVec2, u32, i32)> {
        self.runs.iter().flat_map(Run::pixels)
    }

    /// The nearest pixels of several sprites, each shifted and raised, less what `cover` hides.
    pub fn nearest_of(layers: &[(&Self, IVec2, i32)], cover: &Self) -> Self {
        Self::merge(layers, |at, new, old| {
            let hides = |(_, depth): (u32, i32)| depth > new.1;
            if old.is_some_and(hides) || cover.pixel(at).is_some_and(hides) {
                old
            } else {
                Some(new)
            }
        })
    }

    /// One shadow for several, less the pixels that `body` shows.
    pub fn shadow_of(layers: &[(&Self, IVec2, i32)], body: &Self) -> Self {
        Self::merge(layers, |at, (span, high), old| {
            let (old_span, old_high) = old.unwrap_or((span, high));
            let low = (high - span as i32).min(old_high - old_span as i32);
            let high = high.max(old_high);
            body.pixel(at).is_none().then_some(((high - low) as u32, high))
        })
    }

    fn merge(
        layers: &[(&Self, IVec2, i32)],
        combine: impl Fn(IVec2, (u32, i32), Option<(u32, i32)>) -> Option<(u32, i32)>,
    ) -> Self {
        let rects = layers.iter().map(|(sprite, shift, _)| sprite.rect.shifted(*shift));
        let mut draft = Draft::new(rects.fold(Rect::default(), Rect::union));
        for &(sprite, shift, lift) in layers {
            for (at, texel, depth) in sprite.pixels() {
                let at = at + shift;
                if let Some((texel, depth)) = combine(at, (texel, depth + lift), draft.get(at)) {
                    draft.put(at, texel, depth);
                }
            }
        }
        draft.finish()
    }
}

/// A sprite while it is being made.
pub(crate) struct Draft {
    pub rect: Rect,
    pixels: Vec<(u32, i16)>,
}

impl Draft {
    pub fn new(rect: Rect) -> Self {
        Self { rect, pixels: vec![(0, 0); rect.area()] }
    }

    pub fn put(&mut self, at: IVec2, texel: u32, depth: i32) {
        self.pixels[self.rect.index(at)] = (texel, depth as i16);
    }

    fn get(&self, at: IVec2) -> Option<(u32, i32)> {
        let (texel, depth) = self.rect.contains(at).then(|| self.pixels[self.rect.index(at)])?;
        (texel != 0).then_some((texel, depth.into()))
    }

    /// In model units.
    pub fn height_at(&self, at: IVec2) -> Option<f32> {
        self.get(at).map(|(_, depth)| depth as f32 / DEPTH_PER_UNIT)
    }

    pub fn finish(&self) -> Sprite {
        let filled = self.rect.points().zip(&self.pixels).filter(|(_, pixel)| pixel.0 != 0);
        let rect =
            filled.fold(Rect::default(), |rect, (at, _)| rect.union(Rect::new(at, IVec2::ONE)));
        let (width, height) = (rect.size().x as usize, rect.size().y as usize);
        let (mut runs, mut row_starts) = (Vec::new(), vec![0]);
        let across = width.div_ceil(BLOCK);
        let mut mask = vec![[0; BLOCK]; across * height.div_ceil(BLOCK)];
        // Tiles stand on whole runs of the screen, where the processor reads and writes quickest.
        let phase = match rect.min.x.rem_euclid(RUN as i32) as usize {
            phase if phase % (RUN / 2) + width <= RUN => phase % (RUN / 2),
            _ if width <= RUN => 0,
            phase => phase,
        };
        for (row, y) in (rect.min.y..rect.max.y).enumerate() {
            let pixels = &self.pixels[self.rect.index(IVec2::new(rect.min.x, y))..][..width];
            let mut free_from = 0;
            for column in (0..width).filter(|&column| pixels[column].0 != 0) {
                mask[row / BLOCK * across + column / BLOCK][row % BLOCK] |= 1 << (column % BLOCK);
                if column as i32 >= free_from {
                    let start = column as i32 - ((column + phase) % RUN) as i32;
                    free_from = start + RUN as i32;
                    let lane = |lane: usize| {
                        pixels.get((start + lane as i32) as usize).copied().unwrap_or_default()
                    };
                    runs.push(Run {
                        texels: std::array::from_fn(|index| lane(index).0),
                        depths: std::array::from_fn(|index| lane(index).1),
                        at: IVec2::new(rect.min.x + start, y),
                    });
                }
            }
            row_starts.push(runs.len() as u32);
        }
        let pixel_count = mask.as_flattened().iter().map(|row: &u16| row.count_ones()).sum();
        Sprite {
            rect,
            pixel_count,
            runs: runs.into(),
            row_starts: row_starts.into(),
            mask: mask.into(),
        }
    }
}

//! A baked picture: patches of pixels for the painters, and a mask for the cull.

use std::ops::Range;
use std::sync::Arc;

use glam::IVec2;

use crate::draft::Draft;
use crate::{Face, Patch, ROWS, RUN, Rect, Shade};

/// The side of a [`Block`].
pub const BLOCK: usize = 16;

/// A square of a mask: one vector register, with a row in each lane and a bit for each pixel.
pub type Block = [u16; BLOCK];

/// Of a patch's first pixel.
pub type Place = [i16; 2];

/// Positions are pixels from the model's origin, and depths are heights above it. Clones
/// share their pixels.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Sprite<P = Face> {
    rect: Rect,
    /// In tiers from the top of the rectangle, each from the left. None is empty.
    patches: Arc<[P]>,
    /// Where each tier begins and the last ends, and then each patch's [`Place`]. A painter that
    /// has read this small thing knows all its addresses, and can wait for many patches at once.
    index: Arc<[u32]>,
    mask: Arc<[Block]>,
}

impl<P: Patch> Default for Sprite<P> {
    fn default() -> Self {
        Draft::new(Rect::default()).finish()
    }
}

impl<P: Patch> Sprite<P> {
    pub(crate) fn of(draft: &Draft) -> Self {
        let rect = draft.filled();
        let (width, height) = (rect.size().x as usize, rect.size().y as usize);
        // Tiles stand on whole runs of the screen, where the processor reads and writes quickest.
        let phase = match rect.min.x.rem_euclid(RUN as i32) as usize {
            phase if phase % (RUN / 2) + width <= RUN => phase % (RUN / 2),
            _ if width <= RUN => 0,
            phase => phase,
        };
        let across = width.div_ceil(BLOCK);
        let mut mask = vec![[0; BLOCK]; across * height.div_ceil(BLOCK)];
        let (mut patches, mut starts, mut places) = (Vec::new(), vec![0], Vec::new());
        let mut tier: Vec<Option<P>> = vec![None; (phase + width).div_ceil(RUN)];
        for top in (0..height).step_by(ROWS) {
            for row in top..height.min(top + ROWS) {
                let pixels = draft.row(rect.min + IVec2::Y * row as i32, width).iter().enumerate();
                for (column, &(value, depth)) in pixels.filter(|(_, pixel)| pixel.0 != 0) {
                    mask[row / BLOCK * across + column / BLOCK][row % BLOCK] |=
                        1 << (column % BLOCK);
                    let patch = tier[(phase + column) / RUN].get_or_insert(P::EMPTY);
                    patch.put(row - top, (phase + column) % RUN, value, depth);
                }
            }
            for (x, patch) in (rect.min.x - phase as i32..).step_by(RUN).zip(&mut tier) {
                let place: Place = [x as i16, (rect.min.y + top as i32) as i16];
                places.extend(patch.is_some().then(|| bytemuck::cast::<_, u32>(place)));
                patches.extend(patch.take());
            }
            starts.push(patches.len() as u32);
        }
        let index = [starts, places].concat().into();
        Self { rect, patches: patches.into(), index, mask: mask.into() }
    }

    /// For this machine to read again.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let ([min, max], counts) = (
            [self.rect.min, self.rect.max],
            [self.patches.len(), self.index.len(), self.mask.len()],
        );
        bytes.extend_from_slice(bytemuck::cast_slice(&[min.x, min.y, max.x, max.y]));
        bytes.extend_from_slice(bytemuck::cast_slice(&counts));
        bytes.extend_from_slice(bytemuck::cast_slice(&self.patches));
        bytes.extend_from_slice(bytemuck::cast_slice(&self.index));
        bytes.extend_from_slice(bytemuck::cast_slice(&self.mask));
    }

    /// Takes one that [`Sprite::write`] wrote off the front of some bytes.
    pub fn read(bytes: &mut &[u8]) -> Option<Self> {
        fn take<T: bytemuck::Pod>(bytes: &mut &[u8], count: usize) -> Option<Arc<[T]>> {
            let own = bytes.split_off(..count.checked_mul(size_of::<T>())?)?;
            Some(own.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
        }
        let ([min, max], [patches, index, mask]) =
            (take::<[[i32; 2]; 2]>(bytes, 1)?[0], take::<[usize; 3]>(bytes, 1)?[0]);
        let rect = Rect { min: min.into(), max: max.into() };
        Some(Self {
            rect,
            patches: take(bytes, patches)?,
            index: take(bytes, index)?,
            mask: take(bytes, mask)?,
        })
    }

    #[inline]
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// How many pixels are not empty.
    pub fn pixel_count(&self) -> usize {
        self.mask.as_flattened().iter().map(|row| row.count_ones() as usize).sum()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.patches) + size_of_val(&*self.index) + size_of_val(&*self.mask)
    }

    /// Those that hold some rows, which must be within its rectangle.
    #[inline(always)]
    pub fn patches(&self, rows: Range<i32>) -> (&[P], &[Place]) {
        let (starts, places) = self.index.split_at(self.index.len() - self.patches.len());
        let start = |y: i32| starts[(y - self.rect.min.y) as u32 as usize / ROWS] as usize;
        let held = start(rows.start)..start(rows.end + ROWS as i32 - 1);
        (&self.patches[held.clone()], bytemuck::cast_slice(&places[held]))
    }

    /// A bit for each pixel that is not empty: the blocks that cover its rectangle, row by row.
    #[inline]
    pub fn mask(&self) -> &[Block] {
        &self.mask
    }

    /// The value and depth of a pixel that is not empty.
    pub fn pixel(&self, at: IVec2) -> Option<(u32, i32)> {
        let (patches, places) = self.rect.contains(at).then(|| self.patches(at.y..at.y + 1))?;
        let index = places.partition_point(|&[x, _]| i32::from(x) <= at.x).checked_sub(1)?;
        let within = (at - IVec2::from(places[index].map(i32::from))).as_usizevec2();
        let pixel = (within.x < RUN).then(|| patches[index].get(within.y, within.x));
        pixel.filter(|&(value, _)| value != 0)
    }

    /// Each pixel of one of its rows that is not empty, from the left, with its value and depth.
    pub fn row(&self, y: i32) -> impl Iterator<Item = (IVec2, u32, i32)> {
        let (patches, places) = self.patches(y..y + 1);
        let pixels = patches.iter().zip(places).flat_map(move |(patch, &[left, top])| {
            (0..RUN).map(move |lane| {
                let (value, depth) = patch.get((y - i32::from(top)) as usize, lane);
                (IVec2::new(i32::from(left) + lane as i32, y), value, depth)
            })
        });
        pixels.filter(|&(_, value, _)| value != 0)
    }

    /// All its rows.
    pub fn pixels(&self) -> impl Iterator<Item = (IVec2, u32, i32)> {
        (self.rect.min.y..self.rect.max.y).flat_map(|y| self.row(y))
    }

    fn merge(
        layers: &[(&Self, IVec2, i32)],
        combine: impl Fn(IVec2, (u32, i32), Option<(u32, i32)>) -> Option<(u32, i32)>,
    ) -> Self {
        let rects = layers.iter().map(|(sprite, shift, _)| sprite.rect.shifted(*shift));
        let mut draft = Draft::new(rects.fold(Rect::default(), Rect::union));
        for &(sprite, shift, lift) in layers {
            sprite.pixels().for_each(|(at, texel, depth)| {
                let at = at + shift;
                if let Some((texel, depth)) = combine(at, (texel, depth + lift), draft.get(at)) {
                    draft.put(at, texel, depth);
                }
            });
        }
        draft.finish()
    }
}

impl Sprite {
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
}

impl Sprite<Shade> {
    /// One shadow for several, less the pixels that `body` shows.
    pub fn shadow_of(layers: &[(&Self, IVec2, i32)], body: &Sprite) -> Self {
        Self::merge(layers, |at, (span, high), old| {
            let (old_span, old_high) = old.unwrap_or((span, high));
            let low = (high - span as i32).min(old_high - old_span as i32);
            let high = high.max(old_high);
            body.pixel(at).is_none().then_some(((high - low) as u32, high))
        })
    }
}

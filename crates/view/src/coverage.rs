//! One bit for each pixel of the viewport: whether something opaque is already in front there.

use ensen_art::{BLOCK, Block, Patch, Rect, Sprite};
use fearless_simd::prelude::*;
use fearless_simd::u16x16;
use glam::IVec2;

use crate::Rows;

const SIDE: i32 = BLOCK as i32;

/// In vertical strips a block wide, so that a block of a sprite's mask meets consecutive words.
/// Set bits stand all around the viewport, a block deep.
#[derive(Default)]
pub(crate) struct Coverage {
    viewport: Rect,
    /// Words in a strip, and strips that hold any of the viewport.
    stride: usize,
    strips: i32,
    words: Vec<u16>,
}

impl Coverage {
    pub fn reset(&mut self, viewport: Rect) {
        let (width, height) = (viewport.size().x as usize, viewport.size().y as usize);
        let strips = width.div_ceil(BLOCK);
        (self.viewport, self.stride, self.strips) = (viewport, height + 2 * BLOCK, strips as i32);
        self.words.clear();
        self.words.resize(self.stride * (strips + 2), !0);
        for (index, strip) in self.words.chunks_mut(self.stride).skip(1).take(strips).enumerate() {
            let inside = (width - index * BLOCK).min(BLOCK);
            strip[BLOCK..][..height].fill((!0_u32 << inside) as u16);
        }
    }

    pub fn is_full(&self) -> bool {
        self.words.iter().fold(!0, |all, word| all & word) == u16::MAX
    }

    /// Whether any of a few pixels around one in the viewport is open.
    #[inline(always)]
    pub fn is_open_near(&self, at: IVec2) -> bool {
        let at = (at - self.viewport.min).as_usizevec2();
        self.words[(at.x / BLOCK + 1) * self.stride + at.y + BLOCK] != u16::MAX
    }

    /// The rows from the first to the last at which a sprite is still open. If it `COVERS`, its
    /// pixels are closed.
    #[inline(always)]
    pub fn meet<const COVERS: bool, S: Simd>(
        &mut self,
        simd: S,
        sprite: &Sprite<impl Patch>,
        at: IVec2,
    ) -> Rows {
        let (rect, stride) = (sprite.rect().shifted(at - self.viewport.min), self.stride);
        let across = (rect.max.x - rect.min.x + SIDE - 1) >> SIDE.ilog2();
        let (left, shift) = (rect.min.x >> SIDE.ilog2(), (rect.min.x & (SIDE - 1)) as u32);
        let (first, end) = ((-1 - left).max(0), across.min(self.strips - left));
        let skipped = (-rect.min.y).max(0) / SIDE;
        let bottom = rect.max.y.min(self.viewport.max.y - self.viewport.min.y);
        let (mut y, mut row) = (rect.min.y + skipped * SIDE, skipped * across);
        let (mask, words) = (sprite.mask(), &mut self.words[..]);
        let (mut from, mut to) = (i32::MAX, i32::MIN);
        while y < bottom && first < end {
            let index = (left + first + 1) as usize * stride + (y + SIDE) as usize;
            let blocks = &mask[(row + first) as usize..(row + end) as usize];
            let rows = open_rows::<COVERS, S>(simd, blocks, shift, &mut words[index..], stride);
            if rows != 0 {
                (from, to) = (
                    from.min(y + rows.trailing_zeros() as i32),
                    y + SIDE - rows.leading_zeros() as i32,
                );
            }
            (y, row) = (y + SIDE, row + across);
        }
        let origin = at.y - self.viewport.min.y;
        if from < to {
            Rows { start: (from - origin) as i16, end: (to - origin) as i16 }
        } else {
            Rows::NONE
        }
    }

    /// The same in a few steps, for a sprite of one block that begins in view, as most of a far view do.
    #[inline(always)]
    pub fn meet_small<const COVERS: bool, S: Simd>(
        &mut self,
        simd: S,
        sprite: &Sprite<impl Patch>,
        at: IVec2,
    ) -> Option<Rows> {
        let corner = sprite.rect().min + at - self.viewport.min;
        let is_inside =
            corner.as_uvec2().cmplt((self.viewport.max - self.viewport.min).as_uvec2()).all();
        let blocks: &[Block; 1] = sprite.mask().try_into().ok().filter(|_| is_inside)?;
        let [x, y] = [corner.x as usize, corner.y as usize];
        let words = &mut self.words[(x / BLOCK + 1) * self.stride + y + BLOCK..];
        let rows = open_rows::<COVERS, S>(simd, blocks, (x % BLOCK) as u32, words, self.stride);
        let top = sprite.rect().min.y as i16;
        Some(Rows {
            start: top + rows.trailing_zeros() as i16,
            end: top + (BLOCK as u32 - rows.leading_zeros()) as i16,
        })
    }
}

/// A bit for each row that is open, of a row of blocks that lies `shift` pixels into a strip.
#[inline(always)]
fn open_rows<const COVERS: bool, S: Simd>(
    simd: S,
    blocks: &[Block],
    shift: u32,
    mut words: &mut [u16],
    stride: usize,
) -> u16 {
    let (mut open, mut carried) = (u16x16::splat(simd, 0), u16x16::splat(simd, 0));
    for block in blocks {
        let bits = u16x16::load_array_ref(simd, block);
        open |= overlay::<COVERS, S>(bits << shift | carried, words);
        (carried, words) = (bits >> 1 >> (SIDE as u32 - 1 - shift), &mut words[stride..]);
    }
    !(open | overlay::<COVERS, S>(carried, words)).simd_eq(0).to_bitmask() as u16
}

/// Gives those of the bits that were open.
#[inline(always)]
fn overlay<const COVERS: bool, S: Simd>(bits: u16x16<S>, words: &mut [u16]) -> u16x16<S> {
    let words = words.first_chunk_mut().expect("set bits stand around the viewport");
    let closed = u16x16::load_array_ref(bits.simd, words);
    if COVERS {
        (closed | bits).store_array(words);
    }
    bits & !closed
}

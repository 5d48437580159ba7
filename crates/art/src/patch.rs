//! The pieces that sprites are kept in, packed so that a painter needs few instructions for a row.

use bytemuck::{Pod, Zeroable};

/// Pixels in a row of a patch: one vector register of texels.
pub const RUN: usize = 8;
/// Rows in a patch.
pub const ROWS: usize = 4;
/// Depths are kept this much higher, so that they are not negative.
pub const DEPTH_ZERO: i32 = 1 << 15;

/// A few rows of a few pixels. Each has a value, which is 0 if it is empty, and a depth.
pub trait Patch: Pod {
    const EMPTY: Self;

    fn put(&mut self, row: usize, lane: usize, value: u32, depth: i16);

    fn get(&self, row: usize, lane: usize) -> (u32, i32);
}

fn raised(depth: i16) -> u32 {
    (i32::from(depth) + DEPTH_ZERO) as u32
}

/// Of a body or of glass. Its values are texels.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Face {
    pub texels: [[u32; RUN]; ROWS],
    /// Of an even row in the low halves, and of the next in the high.
    pub depths: [[u32; RUN]; ROWS / 2],
}

impl Patch for Face {
    const EMPTY: Self = Self { texels: [[0; RUN]; ROWS], depths: [[0; RUN]; ROWS / 2] };

    #[inline]
    fn put(&mut self, row: usize, lane: usize, texel: u32, depth: i16) {
        self.texels[row][lane] = texel;
        self.depths[row / 2][lane] |= raised(depth) << (row % 2 * 16);
    }

    #[inline]
    fn get(&self, row: usize, lane: usize) -> (u32, i32) {
        let depth = (self.depths[row / 2][lane] >> (row % 2 * 16)) as u16;
        (self.texels[row][lane], i32::from(depth) - DEPTH_ZERO)
    }
}

/// Of a shadow. A value is how many depths are shaded, from the pixel's own downwards.
///
/// A word has that in its low bits, then the depth, and its sign set. Without the depth it is so
/// `i32::MIN` plus the value, and one signed comparison tests both ends of the range.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Shade(pub [[u32; RUN]; ROWS]);

impl Shade {
    pub const SIGN: u32 = 1 << 31;
    pub const DEPTH_SHIFT: u32 = 15;
    pub const SPAN: u32 = (1 << Self::DEPTH_SHIFT) - 1;
}

impl Patch for Shade {
    const EMPTY: Self = Self([[Self::SIGN; RUN]; ROWS]);

    #[inline]
    fn put(&mut self, row: usize, lane: usize, span: u32, depth: i16) {
        self.0[row][lane] |= raised(depth) << Self::DEPTH_SHIFT | span.min(Self::SPAN);
    }

    #[inline]
    fn get(&self, row: usize, lane: usize) -> (u32, i32) {
        let word = self.0[row][lane];
        (word & Self::SPAN, i32::from((word >> Self::DEPTH_SHIFT) as u16) - DEPTH_ZERO)
    }
}

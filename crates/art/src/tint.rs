//! The light of the land around a sprite, which a painter multiplies into its texels.

use glam::IVec2;

use crate::Zoom;

/// A brightness that slopes across the screen, so that tiles meet without a step. Shade is bluer
/// than sunshine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Tint {
    /// At the sprite's origin.
    pub level: u8,
    /// What the level gains over a tile's width, rightwards and downwards.
    pub gain: [i8; 2],
    /// Added to red, and taken in part from blue: high land is drier.
    pub warmth: u8,
}

impl Default for Tint {
    fn default() -> Self {
        Self::NONE
    }
}

impl Tint {
    pub const NONE: Self = Self::even(Self::ONE);
    /// The level that changes nothing.
    pub const ONE: u8 = 128;
    pub const LEVELS: [i32; 2] = [32, 200];
    /// Of land. Trees may have a little more.
    pub const WARMEST: u8 = 20;

    pub const fn even(level: u8) -> Self {
        Self { level, gain: [0; 2], warmth: 0 }
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        u32::from_le_bytes([self.level, self.gain[0] as u8, self.gain[1] as u8, self.warmth])
    }

    /// Half as far from no tint, and without its warmth.
    #[inline(always)]
    pub fn halved(self) -> Self {
        Self::even(self.level.midpoint(Self::ONE))
    }

    /// The rule that both painters follow, for a pixel counted from the sprite's origin.
    pub fn apply(self, texel: u32, pixel: IVec2, zoom: Zoom) -> u32 {
        let gained = pixel.dot(IVec2::from(self.gain.map(i32::from))) >> zoom.tile_width().ilog2();
        let level = (i32::from(self.level) + gained).clamp(Self::LEVELS[0], Self::LEVELS[1]);
        let warmth = i32::from(self.warmth);
        let shares = [level + warmth, level + warmth / 4, level - level / 4 + 32 - warmth / 2];
        let mut bytes = texel.to_le_bytes();
        for (byte, share) in bytes.iter_mut().zip(shares) {
            // Rounded up, so that no texel becomes empty.
            *byte = ((i32::from(*byte) * share + 127) >> 7).min(255) as u8;
        }
        u32::from_le_bytes(bytes)
    }
}

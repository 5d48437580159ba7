//! The five scales, and the isometric lens that each one stands for.

use glam::{Affine3A, Mat3, Vec2, Vec3};

/// Model units along a tile's side.
pub const TILE: f32 = 20.0;
/// Model units in a height step. A quarter of a tile is a whole pixel at the smallest zoom.
pub const STEP: f32 = TILE / 4.0;
/// Depth counts a surface's height in sixteenths of a pixel of the largest zoom.
pub const DEPTH_PER_STEP: i32 = 256;
pub const DEPTH_PER_UNIT: f32 = DEPTH_PER_STEP as f32 / STEP;
/// Where in a pixel its outline and depth are decided. Just off centre, so that no edge between
/// two tiles passes through it and both always agree on whose pixel it is.
pub const SAMPLE: Vec2 = Vec2::new(0.5, 0.53125);

/// A tile's width on the screen: 8, 16, 32, 64 or 128 pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Zoom(u8);

impl Default for Zoom {
    fn default() -> Self {
        Self(3)
    }
}

impl Zoom {
    pub const ALL: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self(4)];

    pub fn from_tile_width(pixels: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|zoom| zoom.tile_width() as u32 == pixels)
    }

    pub const fn tile_width(self) -> i32 {
        8 << self.0
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The zoom `steps` closer, stopping at either end.
    pub fn closer(self, steps: i32) -> Self {
        Self((i32::from(self.0) + steps).clamp(0, 4) as u8)
    }

    pub(crate) fn pixels_per_unit(self) -> f32 {
        self.tile_width() as f32 / 2.0 / TILE
    }

    /// Maps model units to (pixels right, pixels down, height). At one pixel, higher is nearer.
    pub fn lens(self) -> Affine3A {
        let scale = self.pixels_per_unit();
        Affine3A::from_mat3(Mat3::from_cols(
            Vec3::new(scale, -scale / 2.0, 0.0),
            Vec3::new(-scale, -scale / 2.0, 0.0),
            Vec3::new(0.0, -scale, 1.0),
        ))
    }
}

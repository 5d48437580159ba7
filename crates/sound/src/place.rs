//! How loud a sound is in each ear.

use std::f32::consts::FRAC_PI_4;

/// Left and right, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place(pub [f32; 2]);

impl Place {
    pub const HERE: Self = Self([0.7; 2]);

    /// `right` and `down` are from the middle of the picture, and 1 at its edges. The smaller a tile
    /// is, the higher the listener is above the land.
    pub fn in_picture([right, down]: [f32; 2], tile_width: i32) -> Self {
        let nearness = (tile_width as f32 / 128.0).powf(0.8)
            / (1.0 + 2.0 * (right * right + down * down).powi(2));
        let (towards_right, towards_left) =
            (FRAC_PI_4 * (1.0 + 0.8 * right.clamp(-1.0, 1.0))).sin_cos();
        Self([towards_left, towards_right].map(|side| side * nearness))
    }

    pub fn loudness(self) -> f32 {
        self.0[0].hypot(self.0[1])
    }

    pub fn times(self, volume: f32) -> Self {
        Self(self.0.map(|side| side * volume))
    }
}

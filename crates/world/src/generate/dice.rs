//! Chance that depends only on a seed and a place, never on the order of asking.

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::TilePos;

#[derive(Clone, Copy)]
pub struct Dice(pub u64);

impl Dice {
    /// Dice of their own for one purpose.
    pub fn for_(self, purpose: &str) -> Self {
        Self(xxh3_64_with_seed(purpose.as_bytes(), self.0))
    }

    pub fn bits(self, at: TilePos) -> u64 {
        let place = u64::from(at.x as u32) << 32 | u64::from(at.y as u32);
        xxh3_64_with_seed(&place.to_le_bytes(), self.0)
    }

    /// From 0 up to 1.
    pub fn share(self, at: TilePos) -> f32 {
        (self.bits(at) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn choose<T>(self, at: TilePos, items: &[T]) -> Option<&T> {
        items.get(self.bits(at) as usize % items.len().max(1))
    }

    /// Smooth noise from about -1 to 1, with features about `tiles` across.
    pub fn noise(self, tiles: f32, octaves: i32) -> Noise {
        let mut noise = FastNoiseLite::with_seed(self.0 as i32);
        noise.set_noise_type(Some(NoiseType::OpenSimplex2));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(octaves));
        noise.set_frequency(Some(0.5 / tiles));
        Noise(noise)
    }
}

pub struct Noise(FastNoiseLite);

impl Noise {
    pub fn at_point(&self, point: glam::Vec2) -> f32 {
        self.0.get_noise_2d(point.x, point.y)
    }

    pub fn at(&self, at: TilePos) -> f32 {
        self.at_point(glam::Vec2::new(at.x as f32, at.y as f32))
    }
}

//! What a surface is made of: colour, texture, translucency and its light at night.

use glam::Vec3;
use serde::Deserialize;

use crate::Colour;
use crate::noise::{speckle, white};

pub const SNOW: Vec3 = Colour::hex(0xeef3fa).shares();

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    pub colour: Colour,
    #[serde(default)]
    pub texture: Texture,
    #[serde(default)]
    pub glow: Glow,
    /// The share of this material's solids that glow, so that some windows stay dark.
    #[serde(default = "whole")]
    pub lit: f32,
    #[serde(default = "whole")]
    pub opacity: f32,
    /// Its colour in each other season, if that is not summer's.
    #[serde(default)]
    pub spring: Option<Colour>,
    #[serde(default)]
    pub autumn: Option<Colour>,
    #[serde(default)]
    pub winter: Option<Colour>,
    /// Its solids are gone in winter.
    #[serde(default)]
    pub sheds: bool,
    /// Snow does not lie on it.
    #[serde(default)]
    pub swept: bool,
    #[serde(skip)]
    pub(crate) is_snowed_on: bool,
}

fn whole() -> f32 {
    1.0
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Texture {
    #[default]
    Plain,
    Plaster,
    Brick,
    Stone,
    RoofTiles,
    Ribs,
    Planks,
    Paving,
    Gravel,
    Foliage,
    Glass,
    Rock,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Glow {
    #[default]
    Dark,
    Warm,
    Cool,
    Red,
    Green,
}

impl Glow {
    /// The light that it adds at full night.
    pub const fn light(self) -> Vec3 {
        match self {
            Self::Dark => Vec3::ZERO,
            Self::Warm => Vec3::new(0.92, 0.68, 0.28),
            Self::Cool => Vec3::new(0.70, 0.74, 0.62),
            Self::Red => Vec3::new(0.85, 0.10, 0.04),
            Self::Green => Vec3::new(0.05, 0.80, 0.35),
        }
    }
}

/// A surface's own colour at one point, before any light falls on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paint {
    pub colour: Vec3,
    /// Light given off at night.
    pub glow: Vec3,
    /// On a ripple of water: which of the four beats it glints on.
    pub glint: Option<u8>,
}

impl From<Vec3> for Paint {
    fn from(colour: Vec3) -> Self {
        Self { colour, ..Self::default() }
    }
}

impl Material {
    pub const fn plain(colour: Colour) -> Self {
        Self {
            colour,
            texture: Texture::Plain,
            glow: Glow::Dark,
            lit: 1.0,
            opacity: 1.0,
            spring: None,
            autumn: None,
            winter: None,
            sheds: false,
            swept: false,
            is_snowed_on: false,
        }
    }

    pub fn is_glass(&self) -> bool {
        self.opacity < 1.0
    }

    /// How much of a surface under the open sky snow hides, from 0 to 1.
    pub(crate) fn snow_cover(&self, point: Vec3, normal: Vec3) -> f32 {
        let grip =
            if self.texture == Texture::Foliage { 0.2 + 0.3 * speckle(point * 0.9) } else { 0.0 };
        ((normal.z + grip - 0.4) * 6.0).clamp(0.0, 0.86)
    }

    /// `seed` tells one solid from the next.
    pub(crate) fn paint(&self, point: Vec3, normal: Vec3, seed: i32) -> Paint {
        let colour = self.colour.shares() * self.texture.brightness(point, normal, seed);
        let is_lit = white(seed, 1, 0) * 0.5 + 0.5 < self.lit;
        let strength = if self.lit < 1.0 { 0.8 + 0.2 * white(seed, 2, 0) } else { 1.0 };
        let glow = if is_lit { self.glow.light() * strength } else { Vec3::ZERO };
        Paint { colour, glow, glint: None }
    }
}

impl Texture {
    fn brightness(self, point: Vec3, normal: Vec3, seed: i32) -> f32 {
        // Faces often lie on whole coordinates, where a lattice would flicker between two cells.
        let point = point + 0.013;
        let along = if normal.x.abs() > normal.y.abs() { point.y } else { point.x };
        let across = if normal.z.abs() > 0.99 { point.y } else { point.z };
        let joint = |at: f32, pitch: f32, width: f32| f32::from(at.rem_euclid(pitch) < width);
        let courses = |length: f32, height: f32, mottle: f32| {
            let row = (across / height).floor();
            let shifted = along + row * length / 2.0;
            let block = white((shifted / length).floor() as i32, row as i32, 3);
            1.03 + mottle * block
                - 0.13 * joint(across, height, 0.22).max(joint(shifted, length, 0.22))
        };
        match self {
            Self::Plain => 1.0,
            Self::Plaster => 1.0 + 0.025 * speckle(point * 1.5) + 0.015 * speckle(point * 0.4),
            Self::Brick => courses(1.6, 0.8, 0.07),
            Self::Stone => courses(3.0, 1.6, 0.11),
            Self::RoofTiles => {
                1.08 - 0.17 * joint(along, 1.25, 0.45) - 0.1 * joint(across, 0.9, 0.25)
                    + 0.035 * speckle(point * 0.8)
            }
            Self::Ribs => 1.04 - 0.14 * joint(along, 1.25, 0.4),
            Self::Planks => {
                1.02 + 0.06 * white((across / 0.9).floor() as i32, seed, 5)
                    - 0.14 * joint(across, 0.9, 0.2)
            }
            Self::Paving => {
                1.02 + 0.025 * speckle(point / 2.5)
                    - 0.07 * joint(point.x, 2.5, 0.25).max(joint(point.y, 2.5, 0.25))
            }
            Self::Gravel => 1.0 + 0.16 * speckle(point * 2.2),
            Self::Foliage => 1.0 + 0.17 * speckle(point * 1.3) + 0.1 * white(seed, 4, 0),
            Self::Rock => {
                let bed = point.z * 0.55 + 0.06 * (point.x - point.y) + white(seed, 7, 0);
                // Facets differ even where the sun reaches none of them.
                0.98 + 0.1 * white(seed, 8, 0)
                    + 0.16 * normal.dot(Vec3::new(-0.9, -0.25, 0.7))
                    + 0.06 * white(bed.floor() as i32, 9, 0)
                    + 0.045 * speckle(point * Vec3::new(0.5, 0.5, 0.25))
                    + 0.04 * speckle(point * 1.7)
                    - 0.1 * joint(bed, 2.0, 0.22)
            }
            Self::Glass => 1.0 + 0.1 * white(seed, 6, 0) + 0.1 * ((along + across) * 0.22).sin(),
        }
    }
}

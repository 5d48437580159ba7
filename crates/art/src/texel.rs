//! The 32 bits of a sprite's pixel, and the daylight that turns them into a colour.
//!
//! From the low end: red, green, blue, four bits of sunshine and four that choose an extra light.
//! Zero is an empty pixel. A shadow clears the sunshine; the hour is applied last of all, so
//! neither a passing hour nor moving water invalidates anything painted.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::Glow;

pub const SUN_SHIFT: u32 = 24;
pub const SUN_BITS: u32 = 0xf << SUN_SHIFT;
pub const EXTRA_SHIFT: u32 = 28;
const SUN_LEVELS: f32 = 15.0;
/// Extras from here on are the four beats of glinting water. Those before are night lights.
const FIRST_GLINT: usize = 12;

const NOON_SKY: Vec3 = Vec3::new(0.65, 0.685, 0.77);
const NOON_SUN: Vec3 = Vec3::new(0.35, 0.315, 0.23);

fn night_light(extra: usize) -> Vec3 {
    const WARM: [f32; 8] = [0.0, 0.07, 0.14, 0.22, 0.33, 0.5, 0.72, 1.0];
    match extra {
        0..8 => Glow::Warm.light() * WARM[extra],
        8..10 => Glow::Cool.light() * [0.4, 0.85][extra - 8],
        10 => Glow::Green.light(),
        _ => Glow::Red.light(),
    }
}

fn bytes(shares: Vec3) -> u32 {
    let [red, green, blue] = shares.to_array().map(|share| (share * 255.0 + 0.5) as u8);
    u32::from_le_bytes([red, green, blue, 0])
}

/// What `colour` looks like at noon with a share of the sun on it.
pub(crate) fn at_noon(colour: Vec3, sun: f32) -> Vec3 {
    colour * (NOON_SKY + NOON_SUN * sun)
}

/// The texel that shows `noon` at noon.
pub(crate) fn encode(noon: Vec3, sun: f32, glow: Vec3, glint: Option<u8>) -> u32 {
    let level = (sun * SUN_LEVELS).round();
    let distance = |extra: &usize| night_light(*extra).distance_squared(glow);
    let extra = match glint {
        Some(beat) => FIRST_GLINT + usize::from(beat % 4),
        None if glow == Vec3::ZERO => 0,
        None => (0..FIRST_GLINT).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0),
    };
    let colour = bytes(noon / at_noon(Vec3::ONE, level / SUN_LEVELS)).max(1);
    colour | (level as u32) << SUN_SHIFT | (extra as u32) << EXTRA_SHIFT
}

/// A glass texel is a colour, with its opacity in the top byte.
pub(crate) fn encode_glass(colour: Vec3, opacity: f32) -> u32 {
    bytes(colour) | ((opacity * 255.0) as u32).max(1) << 24
}

/// Glass of the colour that a texel shows at noon.
pub(crate) fn as_glass(texel: u32, opacity: f32) -> u32 {
    let [red, green, blue, _] = texel.to_le_bytes();
    let sun = ((texel & SUN_BITS) >> SUN_SHIFT) as f32 / SUN_LEVELS;
    encode_glass(at_noon(crate::Colour([red, green, blue]).shares(), sun), opacity)
}

/// The light of one moment. Each field is packed like a texel's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Daylight {
    pub sky: u32,
    /// Added to `sky` once for each level of sunshine; no byte overflows.
    pub sun: u32,
    pub extras: [u32; 16],
    /// What an empty pixel shows, alpha included.
    pub backdrop: u32,
}

impl Daylight {
    /// `hour` is on the clock face, and `seconds` of play move the water.
    pub fn at(hour: f32, seconds: f64) -> Self {
        const NIGHT: (Vec3, Vec3, f32) = (Vec3::new(0.27, 0.32, 0.5), Vec3::splat(0.06), 1.0);
        const NOON: (Vec3, Vec3, f32) = (NOON_SKY, NOON_SUN, 0.0);
        const GOLDEN: (Vec3, Vec3, f32) =
            (Vec3::new(0.52, 0.49, 0.6), Vec3::new(0.48, 0.3, 0.06), 0.2);
        let keys = [
            (0.0, NIGHT),
            (4.5, NIGHT),
            (6.0, GOLDEN),
            (7.5, NOON),
            (16.5, NOON),
            (18.0, GOLDEN),
            (19.5, NIGHT),
            (24.0, NIGHT),
        ];
        let next = keys.iter().position(|key| key.0 > hour).unwrap_or(keys.len() - 1).max(1);
        let ((from_hour, from), (to_hour, to)) = (keys[next - 1], keys[next]);
        let blend = (hour - from_hour) / (to_hour - from_hour);
        let (sky, sun) = (from.0.lerp(to.0, blend), from.1.lerp(to.1, blend));
        let darkness = from.2 + (to.2 - from.2) * blend;

        let sun_per_level = (sun * 255.0 / SUN_LEVELS).round() / 255.0;
        let sky = (sky + sun - sun_per_level * SUN_LEVELS).min(1.0 - sun_per_level * SUN_LEVELS);
        let swell = (seconds / 3.0).fract() as f32;
        let extras = std::array::from_fn(|extra| match extra.checked_sub(FIRST_GLINT) {
            None => bytes(night_light(extra) * darkness),
            Some(beat) => {
                let crest = (TAU * (swell + beat as f32 / 4.0)).sin().max(0.0);
                bytes((sky + sun) * 0.13 * crest)
            }
        });
        Self { sky: bytes(sky), sun: bytes(sun_per_level), extras, backdrop: 0 }
    }

    /// The finished RGBA of one texel: the rule that both painters follow.
    pub fn shade(&self, texel: u32) -> u32 {
        if texel == 0 {
            return self.backdrop;
        }
        let light = (self.sky + self.sun * ((texel & SUN_BITS) >> SUN_SHIFT)).to_le_bytes();
        let extra = self.extras[(texel >> EXTRA_SHIFT) as usize].to_le_bytes();
        let colour = texel.to_le_bytes();
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let lit = (u16::from(colour[channel]) * u16::from(light[channel])) >> 8;
            (lit as u8).saturating_add(extra[channel])
        });
        u32::from_le_bytes([red, green, blue, 255])
    }
}

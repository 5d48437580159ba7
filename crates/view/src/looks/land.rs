//! The top of one tile: its land, and its water where that is higher.

use ensen_art::noise::tiling;
use ensen_art::{Bounds, Colour, Paint, STEP, Season, Sprite, Surface, TILE, Zoom, bake_surface};
use ensen_world::{Ground, Slope, Soil};
use glam::{DVec2, Vec2, Vec3};

use super::soil::{self, Grain};

/// Water this many steps deep hides its bed.
pub(crate) const DEEP: i32 = 5;

/// Its origin is the cell's nearest corner, at the tile's base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LandLook {
    slope: Slope,
    ground: Ground,
    /// Its level above the base, or 0 if dry.
    water: u8,
    /// One of four grains, or of sixteen in deep water, or for a road, 1 more than the corner with a lamp.
    variant: u8,
}

impl LandLook {
    pub(crate) fn bare(slope: Slope) -> Self {
        Self { slope, ground: Ground::default(), water: 0, variant: 0 }
    }

    /// Of the look with these fields.
    #[inline(always)]
    pub(crate) fn bits(ground: u32, slope: u32, water: u32, variant: u32) -> u32 {
        ground | slope << 16 | water << 24 | variant << 28
    }

    pub(crate) fn from_bits(bits: u32) -> Self {
        let [.., slope, last] = bits.to_le_bytes();
        Self {
            slope: Slope(slope),
            ground: Ground(bits as u16),
            water: last & 15,
            variant: last >> 4,
        }
    }

    pub(crate) fn turned(self, quarters: u8) -> Self {
        Self { slope: self.slope.turned(quarters), ground: self.ground.turned(quarters), ..self }
    }

    pub(crate) fn bake(self, zoom: Zoom, season: Season) -> Sprite {
        let water = f64::from(self.water) - 0.5;
        let top = f64::from(self.slope.top()).max(water) as f32;
        let bounds = Bounds { min: Vec3::ZERO, max: Vec3::new(TILE, TILE, top * STEP) };
        let ([first, second], _) = self.slope.planes();
        // Most tiles are one plane, and dry.
        let planes = [
            Some(first),
            (second != first).then_some(second),
            (self.water > 0).then_some([water, 0.0, 0.0]),
        ];
        let planes: Vec<[f64; 3]> = planes.into_iter().flatten().collect();
        bake_surface(bounds, zoom, |foot| {
            let foot = (foot / TILE).as_dvec2();
            let meet = |[start, per_x, per_y]: [f64; 3]| {
                // A ray goes a quarter of a tile along x and y for each step that it drops.
                let facing = 1.0 + (per_x + per_y) / 4.0;
                let rise = (start + per_x * foot.x + per_y * foot.y) / facing;
                let point = foot - rise / 4.0;
                let is_inside = point.min_element() >= 0.0 && point.max_element() < 1.0;
                let is_surface = || {
                    planes.len() == 1 || (self.slope.rise_at(point).max(water) - rise).abs() < 1e-6
                };
                (facing > 0.0 && is_inside && is_surface()).then_some((rise, point))
            };
            let met = planes.iter().copied().filter_map(meet);
            let (rise, point) = met.max_by(|a, b| a.0.total_cmp(&b.0))?;
            let (normal, paint) = self.paint(point, water, (zoom, season));
            Some(Surface { height: rise as f32 * STEP, normal, paint })
        })
    }

    fn paint(self, point: DVec2, water: f64, (zoom, season): (Zoom, Season)) -> (Vec3, Paint) {
        let grain = Grain { at: point.as_vec2(), variant: self.variant, season };
        let [a, b, c, d] = self.slope.rises().map(f32::from);
        let twist = a - b + c - d;
        // The shore is drawn on one smooth patch, and not on the two planes, so it curves.
        let rise = a + (b - a) * grain.at.x + (d - a + twist * grain.at.x) * grain.at.y;
        let depth = match self.water {
            0 => 0.0,
            _ if self.ground.is_natural() => {
                let depth = water as f32 - rise;
                depth + (0.45 - depth.abs()).max(0.0) * 0.6 * grain.smooth(3, 43)
            }
            _ => (water - self.slope.rise_at(point)) as f32,
        };
        if depth > 0.0 {
            return (Vec3::Z, water_paint(grain, depth, zoom));
        }

        let gain = Vec2::new(b - a + twist * grain.at.y, d - a + twist * grain.at.x) * STEP / TILE;
        let (bump, mut paint) = soil::paint(self.ground.surface(), grain);
        if self.water > 0 {
            if self.ground.is_natural() && self.slope.top() < 3 {
                let beach = ((depth + 0.3 + 0.1 * grain.smooth(4, 44)) * 9.0).clamp(0.0, 0.85);
                let sand =
                    soil::soil_colour(Soil::Sand, season) * (0.95 + 0.05 * grain.speckle(26.0, 45));
                paint.colour = paint.colour.lerp(sand, beach);
            }
            paint.colour *= 1.0 - 0.14 * (1.0 + depth * 7.0).max(0.0);
        }
        // Most of a slope's light is its tint, which knows the land around it. A single step
        // would only stripe a gentle hill.
        let gain = gain * (gain.length() * 1.3).min(1.0);
        ((bump - gain * 0.5).extend(1.0).normalize(), paint)
    }
}

/// `depth` is in steps.
pub(crate) fn water_colour(depth: f32) -> Vec3 {
    let [shoal, shallow, deep] =
        [0x8fd0c4, 0x54aabe, 0x2f72a8].map(|rgb| Colour::hex(rgb).shares());
    let deepening = ((depth - 0.5) / (DEEP as f32 - 1.0)).clamp(0.0, 1.0);
    shoal.lerp(shallow, (depth * 1.8).min(1.0)).lerp(deep, deepening.powf(0.75))
}

fn water_paint(grain: Grain, depth: f32, zoom: Zoom) -> Paint {
    // Ripples lie across the screen.
    let across = Vec2::new(grain.at.x - grain.at.y, grain.at.x + grain.at.y);
    // They die away at the tile's edges, where all variants must agree.
    let inside = (grain.at.min(1.0 - grain.at).min_element() * 9.0).min(1.0);
    // From afar, they would be a pattern.
    let inside = if zoom.tile_width() < 32 { 0.0 } else { inside };
    let ripple = inside * tiling(across, [3, 9], 40 + i32::from(grain.variant));
    let foam = (1.0 - depth / (0.07 + 0.05 * grain.smooth(6, 41))).clamp(0.0, 1.0);
    let colour =
        (water_colour(depth) * (1.0 + 0.035 * ripple)).lerp(Vec3::splat(0.96), foam.sqrt());
    let colour = if grain.season == Season::Winter {
        colour.lerp(Colour::hex(0x56708c).shares(), 0.4)
    } else {
        colour
    };
    let beat = (grain.smooth(3, 42) + 1.0) * 4.0;
    Paint { glint: (ripple > 0.52).then_some(beat as u8), ..colour.into() }
}

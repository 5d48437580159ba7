//! The weather, which is only for the eye. It depends on nothing but the clock.

use ensen_art::noise::{tiling, white};
use glam::{DVec2, Vec2};

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weather {
    pub clouds: f32,
    /// Snow, in winter.
    pub rain: f32,
    pub mist: f32,
}

/// From 0 before `from` to 1 an hour later, and back to 0 by `to`.
fn spell(hour: f32, from: f32, to: f32) -> f32 {
    (hour - from).min(to - hour).clamp(0.0, 1.0)
}

impl Weather {
    /// The first day is fair.
    pub fn at(day: u32, hour: f32) -> Self {
        if day <= 1 {
            return Self::default();
        }
        let chance = |what: i32| white(day as i32, what, 23) / 2.0 + 0.5;
        let start = 2.0 + 14.0 * chance(1);
        let rain =
            if chance(0) < 0.22 { spell(hour, start, start + 4.0 + 3.0 * chance(2)) } else { 0.0 };
        let clouds = if chance(3) < 0.55 { spell(hour, 7.0, 17.5) * (1.0 - rain) } else { 0.0 };
        let mist = if chance(4) < 0.3 { spell(hour, 4.0, 8.5) * (1.0 - rain) } else { 0.0 };
        Self { clouds, rain, mist }
    }

    /// How much of the light clouds take from a point of the map, once they have drifted so long.
    pub fn cloud_shadow(self, point: DVec2, seconds: f64) -> f32 {
        let cover = puffs(point + DVec2::new(-0.5, 0.2) * seconds, 1);
        0.4 * self.clouds * ((cover - 0.12) * 3.5).clamp(0.0, 1.0)
    }

    /// How much mist hides of land that is some steps above the lowest around.
    pub fn haze(self, point: DVec2, steps: f32, seconds: f64) -> f32 {
        let wisps = 0.7 + 0.45 * puffs(point * DVec2::new(1.0, 2.0) + 0.08 * seconds, 2);
        0.55 * self.mist * wisps * (1.0 - steps / 12.0).clamp(0.12, 1.0)
    }
}

/// From about -1 to 1, in patches of some twenty tiles.
fn puffs(point: DVec2, seed: i32) -> f32 {
    let point: Vec2 = (point / 4096.0).fract_gl().as_vec2();
    0.75 * tiling(point, [210; 2], seed)
        + 0.3 * tiling(Vec2::new(point.x + point.y, point.x - point.y), [380; 2], seed + 10)
}

//! What a scenario says of the long game.

use std::ops::RangeInclusive;

use ensen_world::Zone;
use serde::{Deserialize, Serialize};

/// The years pass at a pace of their own, whatever the seasons do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Era {
    /// In which the game opens.
    pub year: u32,
    pub days_per_year: u32,
}

impl Default for Era {
    fn default() -> Self {
        Self { year: 1930, days_per_year: 4 }
    }
}

impl Era {
    pub const YEARS: RangeInclusive<u32> = 1900..=2100;
    pub const DAYS_PER_YEAR: RangeInclusive<u32> = 1..=28;

    pub fn is_sound(self) -> bool {
        Self::YEARS.contains(&self.year) && Self::DAYS_PER_YEAR.contains(&self.days_per_year)
    }

    /// The most that towns build in a year.
    pub(crate) fn highest_zone(year: u32) -> Zone {
        match year {
            ..1925 => Zone::Shops,
            1925..1965 => Zone::Blocks,
            _ => Zone::Towers,
        }
    }

    /// How many times as long going by road seems in a year, as it does in a game with no era.
    pub(crate) fn slowness_of_roads(year: u32) -> f32 {
        (1.0 + (1975.0 - year as f32) / 100.0).max(0.85)
    }
}

/// How much journeys and businesses bring in, and how fast towns grow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Difficulty {
    /// A line pays for itself in days, as suits a short scenario.
    #[default]
    Easy,
    Normal,
    Hard,
}

impl Difficulty {
    pub fn earnings(self) -> f32 {
        [1.0, 0.2, 0.15][self as usize]
    }

    pub(crate) fn growth(self) -> f32 {
        [1.0, 0.06, 0.04][self as usize]
    }
}

/// Of a computer player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Strength {
    Weak,
    #[default]
    Fair,
    Strong,
}

/// In years, of a line's trains on average.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Age(pub f64);

impl Age {
    /// From here on they cost more to run, and fail more often.
    pub const WEARING: Self = Self(15.0);
    /// By here it pays to renew them.
    pub const WORN: Self = Self(28.0);

    /// The share of their price that they fetch.
    pub fn value(self) -> f64 {
        1.0 - 0.85 * (self.0 / 35.0).min(1.0)
    }

    /// How many times as much as new ones they cost to run.
    pub fn wear(self) -> f64 {
        1.0 + 0.04 * (self.0 - Self::WEARING.0).clamp(0.0, 40.0)
    }
}

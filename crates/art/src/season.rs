//! The four seasons, and what they do to a figure.

use serde::{Deserialize, Serialize};

use crate::Figure;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Season {
    #[default]
    Spring,
    Summer,
    Autumn,
    Winter,
}

impl Season {
    pub const ALL: [Self; 4] = [Self::Spring, Self::Summer, Self::Autumn, Self::Winter];

    /// Each lasts a week, and day 1 is the first of spring.
    pub fn on_day(day: u32) -> Self {
        Self::ALL[(day.saturating_sub(1) / 7 % 4) as usize]
    }
}

impl Figure {
    /// No snow lies on what moves.
    pub fn in_season(mut self, season: Season, is_still: bool) -> Self {
        let is_winter = season == Season::Winter;
        self.solids.retain(|solid| !(is_winter && solid.material.sheds));
        for material in self.solids.iter_mut().map(|solid| &mut solid.material) {
            let colours = [material.spring, None, material.autumn, material.winter];
            material.colour = colours[season as usize].unwrap_or(material.colour);
            material.is_snowed_on = is_winter && is_still && !material.swept;
        }
        self
    }
}

//! Towns. Land is worth what can be reached from it, and what stands on it follows its worth.

mod decline;
mod growth;
mod overlay;
mod value;

use ensen_world::{StationId, Structure};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

pub use self::overlay::{Overlay, Shading};
pub use self::value::{Hindrance, PlotReport, Prospect};
use crate::{Game, Story};

/// What stands on a plot while it is built on: for a low building, and for a tall one with its crane.
const SITES: [&str; 3] = ["building_site", "building_frame", "building_crane"];
/// And after a house is given up.
const VACANT_LOT: &str = "vacant_lot";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Site {
    pub plan: Structure,
    pub station: StationId,
    pub done_at: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Growth {
    /// The first to be finished comes last.
    pub sites: Vec<Site>,
    pub chance: Xoshiro256PlusPlus,
}

impl Growth {
    pub fn new(seed: u64) -> Self {
        Self { sites: Vec::new(), chance: Xoshiro256PlusPlus::seed_from_u64(!seed) }
    }
}

impl Game {
    pub(crate) fn change_towns(&mut self) {
        let tick = self.state.clock.tick;
        if let Some(site) = self.state.growth.sites.pop_if(|site| site.done_at <= tick) {
            self.finish(site);
        }
        self.decline();
    }

    /// Tells of each round number that the population passes: 1, 2 and 5 times a power of ten.
    pub(crate) fn note_growth(&mut self) {
        let most = self.company().samples.iter().map(|sample| sample.population).max().unwrap_or(0);
        let mut round = (3..12).flat_map(|zeros| [1, 2, 5].map(|first| first * 10_u64.pow(zeros)));
        if let Some(passed) = round.rfind(|&round| most < round && round <= self.population()) {
            self.tell(Story::Population(passed), None);
        }
    }
}

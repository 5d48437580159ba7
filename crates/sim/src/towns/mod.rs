//! Towns. Land is worth what can be reached from it, and what stands on it follows its worth.

mod decline;
mod growth;
mod value;

use crate::places::GrowthLimit;
use crate::road::RoadTraffic;
use std::collections::BTreeMap;

use ensen_world::{StationId, Structure, World, Zone};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

pub use self::value::{Hindrance, PlotReport, Prospect, local_value, rail_value};
use crate::audit::is_amount;
use crate::demand::Demand;
use crate::economy::Economy;
use crate::events::{Events, Story};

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

/// The land around a station that has had trains.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct District {
    /// Changes that it is due.
    pub vigour: f32,
    pub highest_zone: Zone,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Towns {
    /// The first to be finished comes last.
    pub sites: Vec<Site>,
    pub districts: BTreeMap<StationId, District>,
    pub chance: Xoshiro256PlusPlus,
}

impl Towns {
    pub fn new(seed: u64) -> Self {
        Self {
            sites: Vec::new(),
            districts: BTreeMap::new(),
            chance: Xoshiro256PlusPlus::seed_from_u64(!seed),
        }
    }

    pub fn is_sound(&self, world: &World) -> bool {
        let is_site = |site: &Site| {
            world.area().contains(site.plan.at)
                && usize::from(site.plan.kind.0) < world.catalogue().structures.len()
        };
        self.sites.iter().all(is_site)
            && self.districts.values().all(|district| is_amount(district.vigour.abs()))
    }
}

/// Answers questions about land.
#[derive(Clone, Copy)]
pub struct LandView<'a> {
    pub(crate) world: &'a World,
    pub(crate) demand: &'a Demand,
    pub(crate) economy: &'a Economy,
    pub(crate) towns: &'a Towns,
    pub(crate) limits: &'a [GrowthLimit],
    /// That is built in this year.
    pub(crate) highest: Zone,
}

/// Builds and pulls down what is not a company's.
pub(crate) struct Developer<'a> {
    pub tick: u64,
    pub world: &'a mut World,
    pub demand: &'a Demand,
    pub economy: &'a Economy,
    pub traffic: &'a RoadTraffic,
    pub towns: &'a mut Towns,
    pub limits: &'a [GrowthLimit],
    pub highest: Zone,
    /// As a share of the usual.
    pub pace: f32,
    pub events: &'a mut Events,
}

impl Developer<'_> {
    fn land(&self) -> LandView<'_> {
        LandView {
            world: self.world,
            demand: self.demand,
            economy: self.economy,
            towns: self.towns,
            limits: self.limits,
            highest: self.highest,
        }
    }

    /// Tells of each round number that the population passes: 1, 2 and 5 times a power of ten.
    pub fn tell_of_growth(&mut self) {
        let most =
            self.economy.player().samples.iter().map(|sample| sample.population).max().unwrap_or(0);
        let mut round = (3..12).flat_map(|zeros| [1, 2, 5].map(|first| first * 10_u64.pow(zeros)));
        if let Some(passed) = round.rfind(|&round| most < round && round <= self.world.uses().homes)
        {
            self.events.tell(Story::Population(passed), None);
        }
    }

    #[inline]
    pub fn finish_and_decline(&mut self) {
        if let Some(site) = self.towns.sites.pop_if(|site| site.done_at <= self.tick) {
            self.finish(site);
        }
        self.decline();
    }
}

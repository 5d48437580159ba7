//! Passengers. A *hub* is a station as people see it: who can walk there, and who waits there.
//! They travel in *parties* with one destination.
//!
//! Each hub is visited once a *cycle*, on a tick of its own, so no tick has much to do. A visit
//! surveys its catchment, works out everyone's way to it, and sends its people off.

mod audit;
mod boarding;
mod catchment;
mod demand;
mod hub;
mod journeys;

use ensen_stored::at_most;
use ensen_world::limits::MAX_STATIONS;
use ensen_world::{StationId, TilePos};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

pub(crate) use self::boarding::Riders;
pub use self::catchment::Catchment;
pub(crate) use self::catchment::closeness;
pub use self::hub::StationLife;
pub(crate) use self::hub::{Hub, Turnover};
use self::journeys::Services;
use crate::{Game, TICKS_PER_SECOND};

pub(crate) const CYCLE_SECONDS: u64 = 120;
const CYCLE_TICKS: u64 = CYCLE_SECONDS * TICKS_PER_SECOND;

/// Counts since the game began. Those who set out and are in neither other count are travelling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Census {
    pub set_out: u64,
    pub arrived: u64,
    pub gave_up: u64,
    /// Each time that a full train left without them.
    pub left_behind: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Party {
    pub to: StationId,
    pub count: u32,
    /// The tick at which it reaches the platform.
    pub since: u64,
    /// The first train of a journey costs more.
    pub has_ridden: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct People {
    /// By station.
    #[serde(deserialize_with = "at_most::<MAX_STATIONS, _, _>")]
    pub hubs: Vec<Option<Hub>>,
    services: Services,
    pub census: Census,
    /// Ticks since the railway changed. Hubs catch up with that at once, instead of in their turn.
    since_change: usize,
    pub chance: Xoshiro256PlusPlus,
}

impl People {
    pub fn new(seed: u64) -> Self {
        let chance = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            hubs: Vec::new(),
            services: Services::default(),
            census: Census::default(),
            since_change: 0,
            chance,
        }
    }

    pub fn start_over(&mut self) {
        self.since_change = 0;
    }

    #[inline]
    pub fn hub(&self, id: StationId) -> Option<&Hub> {
        self.hubs.get(id.0 as usize)?.as_ref()
    }

    #[inline]
    pub fn hub_mut(&mut self, id: StationId) -> Option<&mut Hub> {
        self.hubs.get_mut(id.0 as usize)?.as_mut()
    }

    pub fn hubs(&self) -> impl Iterator<Item = (StationId, &Hub)> + Clone {
        (0..).map(StationId).zip(&self.hubs).filter_map(|(id, hub)| Some((id, hub.as_ref()?)))
    }

    /// The one that people at a tile would walk to, with the seconds that takes.
    pub fn nearest_hub(&self, at: TilePos) -> Option<(StationId, &Hub, u8)> {
        hub::nearest(self.hubs(), at)
    }
}

impl Game {
    pub fn census(&self) -> Census {
        self.state.people.census
    }

    /// On their way to a platform, on one, or aboard.
    pub fn travelling(&self) -> u64 {
        let waiting = self
            .state
            .people
            .hubs()
            .flat_map(|(_, hub)| &hub.waiting)
            .map(|party| u64::from(party.count));
        waiting.chain(self.train_ids().map(|id| self.load(id).into())).sum()
    }

    /// At once, for a game that has only what a save keeps of its stations.
    pub(crate) fn survey_all_stations(&mut self) {
        if self.state.people.hubs.is_empty() {
            return;
        }
        self.find_hubs();
        self.read_services();
        let count = self.state.people.hubs.len() as u32;
        for stage in [Self::survey, Self::find_ways_to, Self::assess] {
            (0..count).for_each(|id| stage(self, StationId(id)));
        }
        self.state.people.since_change = usize::MAX;
    }

    pub(crate) fn move_people(&mut self) {
        if self.world.uses().homes == 0 && self.state.people.hubs.is_empty() {
            return;
        }
        let turn = (self.state.clock.tick % CYCLE_TICKS) as usize;
        let step = self.state.people.since_change;
        if step == 0 {
            self.find_hubs();
        }
        if step == 0 || turn == 0 {
            self.read_services();
        }
        let count = self.state.people.hubs.len();
        let stages = [Self::survey, Self::find_ways_to, Self::assess];
        if let Some(stage) = step.checked_div(count).and_then(|stage| stages.get(stage)) {
            stage(self, StationId((step % count) as u32));
        }
        self.state.people.since_change = step.saturating_add(1);

        for id in (turn..count).step_by(CYCLE_TICKS as usize).map(|index| StationId(index as u32)) {
            stages.iter().for_each(|stage| stage(self, id));
            self.lose_patience(id);
            self.send_off(id);
            self.develop(id);
        }
    }
}

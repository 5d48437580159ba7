//! Who wants to go where. Each station is visited once a *cycle*, on a tick of its own, so no tick
//! has much to do. A visit plans the journeys from it and sends its people off, and now and
//! then surveys its catchment.

mod catchment;
mod choice;
mod drives;
mod enquiry;
mod festival;
mod guide;
mod journey;
mod riders;
mod search;
mod station;

use std::collections::BTreeSet;

use ensen_stored::at_most;
use ensen_world::limits::MAX_STATIONS;
use ensen_world::{CompanyId, StationId, TilePos, World};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

pub use self::catchment::{Catchment, closeness};
pub(crate) use self::choice::tiles_between;
pub use self::enquiry::Itinerary;
pub use self::festival::Festival;
use self::guide::Guide;
pub use self::journey::{Journey, Ride};
pub use self::riders::{Burden, Demands, Rider};
pub use self::search::{CHANGE_SECONDS, LONGEST_WAIT_SECONDS};
pub use self::station::StationDemand;
pub(crate) use self::station::Turnover;
use crate::clock::{TICKS_PER_SECOND, USUAL_DAY_SECONDS, USUAL_DAY_TICKS};
use crate::ids::LineId;
use crate::rail::RailView;
use crate::road::{RoadTraffic, rush};

pub(crate) const CYCLE_SECONDS: u64 = 120;
const CYCLE_TICKS: u64 = CYCLE_SECONDS * TICKS_PER_SECOND;
/// The share of a usual day that a cycle takes.
const CYCLE_SHARE: f32 = CYCLE_SECONDS as f32 / USUAL_DAY_SECONDS as f32;
/// Towns change slowly, so a catchment is surveyed only once in so many cycles.
const CYCLES_PER_SURVEY: u64 = 4;
/// Among more stations than this, a quiet one sends off all its people from one survey to the next at
/// once. It has so few that they do not bunch.
const LARGE_NETWORK: usize = 500;
/// People and places.
const QUIET: f32 = 1500.0;
/// Of [`Demand::refresh`].
const STAGES: usize = 3;
/// People go only to so many stations: those that they can reach soonest.
const MAX_DESTINATIONS: usize = 128;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Demand {
    #[serde(deserialize_with = "at_most::<MAX_STATIONS, _, _>")]
    pub(crate) stations: Vec<Option<StationDemand>>,
    guide: Guide,
    /// Ticks since the railway changed. Stations catch up with that at once, instead of in their turn.
    since_change: usize,
    /// The fares of about the last day, in per cent. A cut that does not last makes no place grow.
    pub(crate) fares_lately: f64,
    /// From 0 to 1: how busy the roads are at this hour.
    rush: f32,
    /// Both are 1 in a game with no era. The second counts for places that can be reached.
    pub(crate) slowness_of_roads: f32,
    pub(crate) prosperity: f32,
    /// The share of a fare, as riders feel it, that comes in as money.
    pub(crate) earnings: f32,
    /// The lines of other companies, which keep to the usual fare.
    rival_lines: BTreeSet<LineId>,
    pub(crate) chance: Xoshiro256PlusPlus,
    /// The latest to be announced.
    pub(crate) festival: Option<Festival>,
}

impl Demand {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            stations: Vec::new(),
            guide: Guide::default(),
            since_change: 0,
            fares_lately: 100.0,
            rush: 0.0,
            slowness_of_roads: 1.0,
            prosperity: 1.0,
            earnings: 1.0,
            rival_lines: BTreeSet::new(),
            festival: None,
            chance: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    #[inline]
    pub fn at(&self, id: StationId) -> Option<&StationDemand> {
        self.stations.get(id.0 as usize)?.as_ref()
    }

    #[inline]
    pub(crate) fn at_mut(&mut self, id: StationId) -> Option<&mut StationDemand> {
        self.stations.get_mut(id.0 as usize)?.as_mut()
    }

    pub fn stations(&self) -> impl Iterator<Item = (StationId, &StationDemand)> + Clone {
        (0..).map(StationId).zip(&self.stations).filter_map(|(id, slot)| Some((id, slot.as_ref()?)))
    }

    /// The station that people at a tile would walk to, with the seconds that takes.
    pub fn nearest(&self, at: TilePos) -> Option<(StationId, &StationDemand, u8)> {
        station::nearest(self.stations(), at)
    }

    /// The seconds on foot from one station to another, if people walk that.
    pub(crate) fn walk_between(&self, from: StationId, to: StationId) -> Option<u8> {
        let footpath = || self.at(from)?.footpaths.iter().find(|it| it.0 == to).map(|it| it.1);
        (from == to).then_some(0).or_else(footpath)
    }

    /// The seconds on foot between the platforms of two lines at one station.
    pub(crate) fn stairs(&self, station: StationId, lines: [LineId; 2]) -> u8 {
        let guide = &self.guide;
        let [off, on] = lines
            .map(|line| guide.boardings_at(station).find(|&it| guide.pattern_of(it).line == line));
        off.zip(on).map_or(0, |(off, on)| guide.call(off).stairs_to(guide.call(on)))
    }

    /// The railway has changed.
    pub(crate) fn start_over(&mut self) {
        self.since_change = 0;
    }

    /// Nobody lives on the map, and nobody has.
    pub(crate) fn is_idle(&self, world: &World) -> bool {
        world.uses().homes == 0 && self.stations.is_empty()
    }

    /// A tick's share of following the railway. Says whether stations may have closed.
    pub(crate) fn follow(&mut self, rail: RailView, traffic: &RoadTraffic, fares: f32) -> bool {
        self.rush = rush(rail.clock);
        self.fares_lately += (f64::from(fares) - self.fares_lately) / USUAL_DAY_TICKS as f64;
        let step = self.since_change;
        if step == 0 {
            self.find_stations(rail.world, &rail.usage().gateways);
        }
        if step == 0 || rail.clock.tick.is_multiple_of(CYCLE_TICKS) {
            self.read_services(rail);
        }
        let count = self.stations.len();
        if let Some(stage @ ..STAGES) = step.checked_div(count) {
            self.refresh(stage, StationId((step % count) as u32), (rail.world, traffic), fares);
        }
        self.since_change = step.saturating_add(1);
        step == 0
    }

    /// All at once, for a game that has only what a save keeps of its stations.
    pub(crate) fn catch_up(&mut self, rail: RailView, traffic: &RoadTraffic, fares: f32) {
        self.rush = rush(rail.clock);
        if self.stations.is_empty() {
            return;
        }
        self.find_stations(rail.world, &rail.usage().gateways);
        self.read_services(rail);
        for stage in 0..STAGES {
            for id in 0..self.stations.len() as u32 {
                self.refresh(stage, StationId(id), (rail.world, traffic), fares);
            }
        }
        self.since_change = usize::MAX;
    }

    /// The stations whose turn it is.
    pub(crate) fn due(&self, tick: u64) -> impl Iterator<Item = StationId> + use<> {
        ((tick % CYCLE_TICKS) as u32..self.stations.len() as u32)
            .step_by(CYCLE_TICKS as usize)
            .map(StationId)
    }

    /// Gives the journeys from it, for a moment of the cycles until its next full visit, and their number.
    pub(crate) fn visit(
        &mut self,
        id: StationId,
        (world, traffic, tick): (&World, &RoadTraffic, u64),
        fares: f32,
    ) -> (Vec<Journey>, u64) {
        let is_quiet = |it: &StationDemand| it.draw.iter().sum::<f32>() < QUIET;
        if (tick / CYCLE_TICKS + u64::from(id.0)).is_multiple_of(CYCLES_PER_SURVEY) {
            (0..STAGES - 1).for_each(|stage| self.refresh(stage, id, (world, traffic), fares));
            let is_large = self.stations.len() > LARGE_NETWORK;
            self.at_mut(id).into_iter().for_each(|it| it.plans_ahead = is_large && is_quiet(it));
        } else if self.at(id).is_some_and(|it| it.plans_ahead) {
            return (Vec::new(), 0);
        }
        let cycles =
            if self.at(id).is_some_and(|it| it.plans_ahead) { CYCLES_PER_SURVEY } else { 1 };
        let moment = tick + self.chance.random_range(0..cycles * CYCLE_TICKS);
        let journeys = self.journeys_from(id, moment, MAX_DESTINATIONS);
        self.time_drives(id, &journeys, world, traffic);
        self.assess(id, &journeys, fares);
        (journeys, cycles)
    }

    fn read_services(&mut self, rail: RailView) {
        self.stations.iter_mut().flatten().for_each(|it| it.is_served = false);
        let running = rail.railway.services().filter(|(id, it)| {
            !rail.fleet.roster(rail.lines.head(*id)).is_empty() && it.route.is_ok()
        });
        for stop in
            running.flat_map(|(_, service)| &service.line.stops).filter(|stop| !stop.is_wait_only)
        {
            self.at_mut(stop.station).into_iter().for_each(|it| it.is_served = true);
        }
        self.guide = Guide::of(rail);
        let lines = rail.lines.iter().map(|(id, _)| id);
        self.rival_lines =
            lines.filter(|&id| rail.lines.owner(id) != Some(CompanyId::PLAYER)).collect();
    }

    /// Each stage reads what the one before found at other stations.
    fn refresh(
        &mut self,
        stage: usize,
        id: StationId,
        (world, traffic): (&World, &RoadTraffic),
        fares: f32,
    ) {
        match stage {
            0 => self.walk_catchment(id, world),
            1 => self.count_people(id, world),
            _ => {
                let journeys = self.journeys_from(id, self.guide.made_at, MAX_DESTINATIONS);
                self.time_drives(id, &journeys, world, traffic);
                self.assess(id, &journeys, fares);
            }
        }
    }

    pub(crate) fn is_sound(&self, world: &World) -> bool {
        (1.0..1000.0).contains(&self.fares_lately)
            && (0.0..=1.0).contains(&self.rush)
            && [self.slowness_of_roads, self.prosperity, self.earnings]
                .iter()
                .all(|it| (0.01..10.0).contains(it))
            && self.guide.is_sound()
            && self.stations().all(|(_, station)| station.is_sound(world))
    }
}

//! Loads on their way: who waits at each station, and who gets on and off.

mod boarding;
mod fixtures;
mod view;

use ensen_stored::at_most;
use ensen_world::StationId;
use ensen_world::limits::MAX_STATIONS;
use serde::{Deserialize, Serialize};

pub(crate) use self::boarding::Conductor;
pub use self::view::{Passengers, StationLife};
use crate::audit::is_count;
use crate::clock::TICKS_PER_SECOND;
use crate::demand::{Demand, Journey, Turnover};
use crate::events::{Events, Story};
use crate::fleet::{Load, PATIENCE_SECONDS};

const PATIENCE_TICKS: u64 = PATIENCE_SECONDS as u64 * TICKS_PER_SECOND;
/// So long after its train was due, a load looks for another way.
const SECOND_THOUGHTS_TICKS: u64 = 120 * TICKS_PER_SECOND;
/// So many let down at one station make the news.
const NEWSWORTHY: u32 = 100;

/// Counts since the game began. Those who set out and are in neither other count are travelling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Census {
    pub set_out: u64,
    pub arrived: u64,
    pub gave_up: u64,
    /// Each time that a full train left without them.
    pub left_behind: u64,
}

/// At one station.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Queue {
    /// Some are still on their way to the platform.
    pub waiting: Vec<Load>,
    pub turnover: Turnover,
    /// Those let down since the last cycle in which nobody was.
    pub let_down: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Transport {
    /// By station.
    #[serde(deserialize_with = "at_most::<MAX_STATIONS, _, _>")]
    queues: Vec<Queue>,
    /// Put off by a command. They join a queue at the next tick, so an undo can seat them again.
    pub stranded: Vec<(StationId, Load)>,
    pub census: Census,
}

impl Transport {
    pub fn queue(&self, id: StationId) -> Option<&Queue> {
        self.queues.get(id.0 as usize)
    }

    /// The station must be one that there is.
    pub fn queue_mut(&mut self, id: StationId) -> &mut Queue {
        let index = id.0 as usize;
        if index >= self.queues.len() {
            self.queues.resize_with(index + 1, Queue::default);
        }
        &mut self.queues[index]
    }

    /// Brings a load to a station, from where it may walk to its destination or to its next train.
    pub fn join(&mut self, demand: &Demand, mut station: StationId, mut load: Load) {
        let has_arrived = demand.walk_between(station, load.destination).is_some();
        let next = load
            .plan
            .first()
            .and_then(|&ride| Some((ride, demand.walk_between(station, ride.from)?)));
        if let Some((ride, walk)) = next {
            (station, load.since) = (ride.from, load.since + u64::from(walk) * TICKS_PER_SECOND);
            load.due = ride
                .leaves
                .unwrap_or(load.since + u64::from(ride.wait) * TICKS_PER_SECOND)
                .max(load.since);
        } else {
            (load.due, load.plan) = (load.since, Default::default());
        }
        if has_arrived {
            self.census.arrived += u64::from(load.count);
        } else if demand.at(station).is_some() {
            self.queue_mut(station).waiting.push(load);
        } else {
            self.census.gave_up += u64::from(load.count);
        }
    }

    pub fn admit(&mut self, demand: &Demand, station: StationId, loads: Vec<Load>) {
        for load in loads {
            self.census.set_out += u64::from(load.count);
            self.join(demand, load.plan.first().map_or(station, |ride| ride.from), load);
        }
        if let Some(queue) = self.queues.get_mut(station.0 as usize) {
            queue.waiting.sort_by_key(|load| load.since);
        }
    }

    /// Those with no plan, or whose train has not come, take the soonest of the `journeys` from here
    /// that costs no more than they agreed to.
    pub fn replan(&mut self, station: StationId, journeys: &[Journey], tick: u64) {
        let waiting = self
            .queues
            .get_mut(station.0 as usize)
            .into_iter()
            .flat_map(|queue| &mut queue.waiting);
        for load in
            waiting.filter(|load| load.plan.is_empty() || load.due + SECOND_THOUGHTS_TICKS < tick)
        {
            let agreed = load.plan.iter().map(|ride| ride.surcharge).max().unwrap_or(0);
            let ways =
                journeys[journeys.partition_point(|it| it.destination < load.destination)..].iter();
            let mut ways = ways.take_while(|it| it.destination == load.destination);
            let suits = |way: &&Journey| {
                way.rides[0].from == station && way.rides.iter().all(|it| it.surcharge <= agreed)
            };
            if let Some(way) = ways.find(suits) {
                load.due = way.rides[0].leaves.filter(|_| load.plan.is_empty()).unwrap_or(load.due);
                load.plan = way.plan();
            }
        }
    }

    #[inline]
    pub fn admit_stranded(&mut self, demand: &Demand) {
        if self.stranded.is_empty() {
            return;
        }
        for (station, load) in std::mem::take(&mut self.stranded) {
            self.join(demand, station, load);
        }
    }

    /// Those at a station that has closed give up.
    pub fn clear_closed(&mut self, demand: &Demand) {
        for (id, queue) in (0..).map(StationId).zip(&mut self.queues) {
            if demand.at(id).is_none() {
                self.census.gave_up += std::mem::take(queue)
                    .waiting
                    .iter()
                    .map(|load| u64::from(load.count))
                    .sum::<u64>();
            }
        }
    }

    /// Sends home those who have waited too long. Gives the cycle's turnover, and their number.
    pub fn end_cycle(
        &mut self,
        demand: &Demand,
        id: StationId,
        tick: u64,
        events: &mut Events,
    ) -> Option<(Turnover, u32)> {
        let (at, queue) = (demand.at(id)?.at, self.queue_mut(id));
        let weary = queue.waiting.extract_if(.., |load| load.due + PATIENCE_TICKS < tick);
        let gave_up: u32 = weary.map(|load| load.count).sum();
        let turnover = std::mem::take(&mut queue.turnover);
        queue.let_down = match gave_up + turnover.left_behind {
            0 => 0,
            more => (queue.let_down + more).min(1_000_000),
        };
        if queue.let_down >= NEWSWORTHY {
            events.tell(Story::Crowded(id, queue.let_down), Some(at));
        }
        self.census.gave_up += u64::from(gave_up);
        Some((turnover, gave_up))
    }

    pub fn is_sound(&self) -> bool {
        let Census { set_out, arrived, gave_up, left_behind } = self.census;
        let is_queue = |Queue { waiting, turnover, let_down }: &Queue| {
            turnover.boarded | turnover.alighted | turnover.left_behind | let_down < 1 << 30
                && Load::are_sound(waiting.iter())
        };
        is_count(set_out | arrived | gave_up | left_behind)
            && self.queues.iter().all(is_queue)
            && Load::are_sound(self.stranded.iter().map(|(_, load)| load))
    }
}

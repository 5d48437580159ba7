//! Getting on and getting off.

use ensen_world::{StationId, World};

use super::Transport;
use crate::clock::{Clock, TICK_SECONDS, TICKS_PER_SECOND};
use crate::demand::{Demand, tiles_between};
use crate::events::{Event, Events, Payment, Story};
use crate::fleet::{Aboard, Load, Vehicle};
use crate::ids::LineId;
use crate::ledger::{AccountId, LedgerCategory};
use crate::rail::{Coupling, Service};

/// People through one car's doors in a second.
const DOOR_FLOW: f64 = 5.0;
/// The most that crowds add to a stop, in seconds.
const LONGEST_CRUSH: f64 = 8.0;
/// A train that is here may take a little longer than the one that was planned on.
const LEEWAY: f32 = 1.1;
/// How much of the gap to the latest train's fullness is taken on board.
const LEARNING: f32 = 0.3;

/// Sees to one vehicle at one stop.
pub(crate) struct Conductor<'a> {
    pub clock: &'a Clock,
    pub world: &'a World,
    pub demand: &'a Demand,
    pub service: &'a mut Service,
    pub vehicle: &'a mut Vehicle,
    /// The places in the portion that it carries, and how far they go together.
    pub portion: Option<(u32, Coupling)>,
    pub transport: &'a mut Transport,
    pub events: &'a mut Events,
}

impl Conductor<'_> {
    /// As it arrives. People pay each train its share of their fare as they leave it.
    pub fn let_off(&mut self, here: StationId) {
        let Some(station) = self.demand.at(here) else { return };
        let is_first = self.transport.census.arrived == 0;
        let leaving: Vec<Aboard> =
            self.vehicle.aboard.extract_if(.., |aboard| aboard.until == here).collect();
        let alighted: u32 = leaving.iter().map(|aboard| aboard.load.count).sum();
        for Aboard { mut load, from, .. } in leaving {
            load.plan.drain(..load.plan.len().min(1));
            let sum = (f64::from(load.fare) * self.share_of_fare(from, here, load.destination))
                .round() as u32;
            self.events.report(Event::Paid(Payment {
                accounts: [AccountId::Line(self.vehicle.duty.line), AccountId::Station(from)]
                    .map(Some),
                people: load.count.into(),
                ..Payment::new(self.vehicle.owner, LedgerCategory::Fares, sum.into())
            }));
            let next = load.plan.first().filter(|ride| ride.from == here);
            let stairs = next
                .map_or(0, |ride| self.demand.stairs(here, [self.vehicle.duty.pattern, ride.line]));
            let since = self.clock.tick + u64::from(stairs) * TICKS_PER_SECOND;
            self.transport.join(self.demand, here, Load { since, fare: load.fare - sum, ..load });
        }
        self.transport.queue_mut(here).turnover.alighted += alighted;
        if is_first && alighted > 0 {
            self.events.tell(Story::FirstPassengers(here), Some(station.at));
        }
        self.allow_for_crowds(here, alighted);
    }

    /// Of what is still to pay: by distance, and all of it for the last train.
    fn share_of_fare(&self, from: StationId, here: StationId, destination: StationId) -> f64 {
        if self.demand.walk_between(here, destination).is_some() {
            return 1.0;
        }
        let [ridden, left] = [from, destination].map(|other| {
            let ends = self.demand.at(here).zip(self.demand.at(other));
            ends.map_or(0.0, |(here, other)| f64::from(tiles_between(here, other)))
        });
        ridden / (ridden + left).max(1.0)
    }

    /// A train that only calls at a gateway does not go to its city.
    fn serves(&self, call: usize) -> bool {
        let stop = self.service.line.call(call);
        let is_gateway = self.demand.at(stop.station).is_some_and(|it| it.city.is_some());
        !stop.is_wait_only && (!is_gateway || self.service.line.turns_back_at(call))
    }

    fn room(&self) -> u32 {
        self.vehicle.formation.capacity(self.world.catalogue()).saturating_sub(self.vehicle.load())
    }

    fn allow_for_crowds(&mut self, station: StationId, alighted: u32) {
        let (clock, crowd) = (self.clock, self.transport.crowd(station, self.clock.tick));
        let seconds = f64::from(alighted + self.room().min(crowd))
            / (DOOR_FLOW
                * (f64::from(self.vehicle.formation.cars)
                    + self.vehicle.formation.wagon_count() as f64));
        if let Some(halt) = self.vehicle.place.as_mut().and_then(|run| run.halts.front_mut()) {
            let beyond_dwell =
                clock.on_face(seconds) - self.service.line.boarding(halt.call, clock);
            halt.crush = beyond_dwell.clamp(0, clock.on_face(LONGEST_CRUSH)) as u16;
        }
    }

    /// As it leaves, it takes those who came first.
    pub fn take_on(&mut self, here: StationId, call: usize) {
        let Some(queue) = self.transport.queue(here) else { return };
        if !queue.waiting.is_empty() && self.serves(call) {
            self.board(here, call);
        }
        let more = self.portion.as_ref().map_or(0, |portion| portion.0);
        let capacity = (self.vehicle.formation.capacity(self.world.catalogue()) + more).max(1);
        if let Some(fullness) = self.service.fullness.get_mut(call) {
            *fullness += LEARNING * (self.vehicle.load() as f32 / capacity as f32 - *fullness);
        }
    }

    fn board(&mut self, here: StationId, call: usize) {
        let (ahead, mut room) = (self.calls_ahead(call), self.room());
        let train = Offer {
            line: self.vehicle.duty.pattern,
            surcharge: self.service.line.surcharge,
            ahead,
        };
        let queue = self.transport.queue_mut(here);
        // Those whom its portion can take are not left behind yet.
        let line = &self.service.line;
        let coupled = self.portion.iter().flat_map(|(_, it)| {
            (call..line.call_count()).take_while(|&leg| it.own_call(leg).is_some())
        });
        let (shared, mut left_behind): (Vec<_>, _) =
            (coupled.map(|leg| line.call(leg + 1).station).collect(), 0);
        for load in queue.waiting.iter_mut().filter(|load| load.since <= self.clock.tick) {
            let Some(until) = train.exit_for(load, self.clock.tick) else { continue };
            let count = load.count.min(room);
            if count > 0 {
                self.vehicle.aboard.push(Aboard { load: load.split_off(count), from: here, until });
            }
            room -= count;
            queue.turnover.boarded += count;
            left_behind += if shared.contains(&until) { 0 } else { load.count };
        }
        queue.waiting.retain(|load| load.count > 0);
        queue.turnover.left_behind += left_behind;
        self.transport.census.left_behind += u64::from(left_behind);
    }

    /// The stations that it calls at before it turns back, with the seconds to each.
    fn calls_ahead(&self, call: usize) -> Vec<(StationId, f32)> {
        let Service { line, timings, .. } = &*self.service;
        let last = if line.is_one_way { line.call_count() } else { call + line.call_count() - 1 };
        let calls =
            (call + 1..=last).take_while(|&next| next == call + 1 || !line.turns_back_at(next - 1));
        let rides = calls.scan(0.0, |seconds, next| {
            let [ride, stand] = *timings.get(next % line.call_count())?;
            *seconds += ride + stand;
            Some((next, *seconds - stand))
        });
        rides
            .filter(|it| self.serves(it.0))
            .map(|(next, seconds)| (line.call(next).station, seconds))
            .collect()
    }
}

/// A train that is about to leave.
struct Offer {
    line: LineId,
    surcharge: u16,
    ahead: Vec<(StationId, f32)>,
}

impl Offer {
    /// Where a load would get off, if this train is as good as waiting for the one in its plan.
    fn exit_for(&self, load: &Load, tick: u64) -> Option<StationId> {
        let until = load.plan.first().map_or(load.destination, |ride| ride.until);
        let &(_, seconds) = self.ahead.iter().find(|it| it.0 == until)?;
        let Some(ride) = load.plan.first() else { return (self.surcharge == 0).then_some(until) };
        // The longer that their train is in coming, or has been overdue, the slower a one they take.
        let saved = (load.due.abs_diff(tick) as f64 * TICK_SECONDS) as f32;
        let saved = if ride.leaves.is_some() { saved } else { saved.max(ride.wait.into()) };
        let is_as_good =
            self.surcharge <= ride.surcharge && seconds <= LEEWAY * f32::from(ride.seconds) + saved;
        (self.line == ride.line || is_as_good).then_some(until)
    }
}

impl Transport {
    /// Puts everyone off a vehicle: at the station where it stood, or else where they got on.
    pub fn turn_out(&mut self, vehicle: &mut Vehicle, station: Option<StationId>, tick: u64) {
        let aboard = vehicle.aboard.drain(..);
        self.stranded
            .extend(aboard.map(|it| (station.unwrap_or(it.from), Load { since: tick, ..it.load })));
    }
}

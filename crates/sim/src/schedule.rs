//! When a train is due to leave each stop, and what it waits there for.

use std::sync::Arc;

use ensen_world::track::Way;

use crate::game::Service;
use crate::plan::Leg;
use crate::train::{Halt, Run, Train};
use crate::{Clock, ClockTime, Game, Hold, Line, LineId, Plan, Stop, TrainId, Wait};

/// A timetable allows this much more than the shortest running time, to recover from delays.
const RECOVERY: f64 = 1.05;
/// The longest wait for another line's train.
const PATIENCE_SECONDS: f64 = 100.0;
/// And how near that train must be.
const NEAR_M: f64 = 1500.0;

impl Line {
    pub fn dwell(&self, call: usize, clock: &Clock) -> ClockTime {
        let (stop, is_back) = (self.call(call), call % self.call_count() >= self.stops.len());
        let dwell = stop.dwell_back.filter(|_| is_back).or(stop.dwell);
        dwell.map_or(clock.on_face(Stop::DWELL_SECONDS), ClockTime::from)
    }

    /// The least that a stop takes. A late train cuts a long one short, to get back on time.
    pub(crate) fn boarding(&self, call: usize, clock: &Clock) -> ClockTime {
        let usual = self.timetable.as_ref().map(|_| clock.on_face(Stop::DWELL_SECONDS));
        self.dwell(call, clock).min(usual.unwrap_or(ClockTime::MAX))
    }

    /// From leaving the first stop to leaving `call`. One past the last call is a whole round.
    pub fn time_to(&self, call: usize, plan: &Plan, clock: &Clock) -> ClockTime {
        let running = |call: usize| plan.running_seconds[call % plan.running_seconds.len()];
        (1..=call)
            .map(|call| clock.on_face(running(call) * RECOVERY) + self.dwell(call, clock))
            .sum()
    }

    pub fn round_time(&self, plan: &Plan, clock: &Clock) -> ClockTime {
        self.time_to(self.call_count(), plan, clock)
    }
}

impl Service {
    /// Departures after this are still to be taken on. A late one is kept, unless it is hopelessly late.
    pub(crate) fn done_until(&self, plan: &Plan, clock: &Clock) -> ClockTime {
        let hopeless = clock.now() - (3 * self.line.round_time(plan, clock)).max(3600);
        hopeless.max(self.last_slot)
    }
}

impl Game {
    /// The departure that a train has taken on, or else the next that none has.
    pub(crate) fn slot_for(&self, id: TrainId) -> Option<ClockTime> {
        let (clock, service) = (self.state.clock, self.service(id.line)?);
        self.train(id)?.slot.or_else(|| {
            let (timetable, plan) =
                service.line.timetable.as_ref().zip(service.plan.as_ref().ok())?;
            timetable.next_after(service.done_until(plan, &clock))
        })
    }

    /// When a train is to leave a call of the trip that it has taken on.
    pub(crate) fn due(&self, id: TrainId, call: usize) -> Option<ClockTime> {
        let service = self.service(id.line)?;
        Some(
            self.train(id)?.slot?
                + service.line.time_to(call, service.plan.as_ref().ok()?, &self.state.clock),
        )
    }

    /// For a train that has just set off: the call that it left, and how late, if it has a timetable.
    pub fn last_departure(&self, id: TrainId) -> Option<(usize, Option<ClockTime>)> {
        let calls = self.service(id.line)?.line.call_count();
        let call = (self.run(id)?.call() + calls - 1) % calls;
        Some((call, self.due(id, call).map(|due| (self.state.clock.now() - due).max(0))))
    }

    /// Only a train at the platform takes one, so a spare stays away while another is back in time.
    pub(crate) fn take_slot(&mut self, id: TrainId) {
        let slot = self.slot_for(id);
        let service = self.state.service_mut(id.line);
        service.last_slot = slot.map_or(service.last_slot, |slot| slot.max(service.last_slot));
        service.trains[usize::from(id.number)].slot = slot;
    }

    /// Why a train is to stay at a stop, and until when at least.
    pub(crate) fn reason_to_stay(&self, id: TrainId, halt: &Halt) -> Option<(Wait, ClockTime)> {
        let (clock, service, train) = (self.state.clock, self.service(id.line)?, self.train(id)?);
        let (now, line) = (clock.now(), &service.line);
        let boarded =
            halt.arrived? + line.boarding(halt.call, &clock) + ClockTime::from(halt.crush);
        let Ok(plan) = &service.plan else { return Some((Wait::NoRoute, now)) };
        let is_end = line.is_circular || line.turns_back_at(halt.call);
        let due = match (train.slot, service.last_departures[halt.call]) {
            (Some(slot), _) => Some(slot + line.time_to(halt.call, plan, &clock))
                .map(|at| (Wait::Departure(at), at)),
            (None, _) if line.timetable.is_some() => {
                (halt.call == 0).then_some((Wait::NoService, ClockTime::MAX / 8))
            }
            // Its turn has come already if it is only waiting for track.
            (None, Some(last)) if is_end && train.blocked_since.is_none() => {
                // A little under the even headway, so that a late train can catch up.
                let headway =
                    line.round_time(plan, &clock) as f64 / RECOVERY / service.trains.len() as f64;
                Some((Wait::Spacing, last + (headway * 0.97) as ClockTime))
            }
            (None, _) => None,
        };
        let came_first = |other: &Train| {
            let standing = other
                .run
                .as_ref()
                .and_then(Run::standing_at)
                .filter(|_| other.wait == Some(Wait::Spacing));
            standing.is_some_and(|other| other.call == halt.call && other.arrived < halt.arrived)
        };
        let ready = due.as_ref().map_or(boarded, |due| due.1.max(boarded));
        match () {
            () if train.is_held => Some((Wait::Held, now)),
            () if now < boarded => Some((Wait::Boarding, boarded)),
            () if now < ready => due,
            () if matches!(due, Some((Wait::Spacing, _)))
                && service.trains.iter().any(came_first) =>
            {
                Some((Wait::Spacing, now))
            }
            () if now >= ready + clock.on_face(PATIENCE_SECONDS) => None,
            // The train that it would wait for may well be behind the one that waits for it.
            () if line.call(halt.call).hold.is_some() && self.is_awaited(id, 0) => None,
            () => self
                .other_train_awaited(train.run.as_ref()?, plan, line.call(halt.call).hold?, halt)
                .map(|wait| (wait, now)),
        }
    }

    fn other_train_awaited(&self, run: &Run, plan: &Plan, hold: Hold, halt: &Halt) -> Option<Wait> {
        let (Hold::ToBeOvertakenBy(line) | Hold::ToConnectWith(line)) = hold;
        let count = self.service(line)?.trains.len() as u16;
        let others = (0..count).map(|number| TrainId { line, number });
        let mut others =
            others.filter_map(|id| Some((id, self.run(id)?))).filter(|(_, other)| !other.is_adrift);
        match hold {
            Hold::ToBeOvertakenBy(_) => {
                let own_track = |way: &Way| self.layout.lines_on(way.piece()).contains(&line);
                let ahead =
                    plan.after(&run.cursor.leg).next().filter(|_| run.cursor.is_at_berth())?;
                let merge = *ahead.ways.iter().find(|way| own_track(way))?;
                let is_coming = |other: &Run| {
                    self.metres_to(line, other, merge).is_some_and(|metres| metres < NEAR_M)
                };
                let is_clear_of_it = !run.cursor.leg.berth().iter().any(own_track);
                others
                    .find(|(_, other)| is_clear_of_it && is_coming(other))
                    .map(|(id, _)| Wait::Overtaking(id))
            }
            Hold::ToConnectWith(_) => {
                let clock = self.state.clock;
                let is_due = |other: &Run| match other.halts.front() {
                    Some(next) if next.station != halt.station => false,
                    Some(next) => next
                        .arrived
                        .is_none_or(|at| clock.now() < at + clock.on_face(Stop::DWELL_SECONDS)),
                    None => {
                        let leg = &other.cursor.leg;
                        leg.station == halt.station
                            && self.metres_to(line, other, leg.last()).is_some_and(|m| m < NEAR_M)
                    }
                };
                let is_free = |id: TrainId| {
                    !matches!(self.train(id).and_then(|t| t.wait.as_ref()), Some(Wait::Track(_)))
                };
                others
                    .find(|&(id, other)| is_due(other) && is_free(id))
                    .map(|(id, _)| Wait::Connection(id))
            }
        }
    }

    /// How far a train is from a way that it has yet to reserve, on this leg or the next.
    fn metres_to(&self, line: LineId, run: &Run, goal: Way) -> Option<f64> {
        let plan = self.service(line)?.plan.as_ref().ok()?;
        let next: Option<&Arc<Leg>> =
            plan.after(&run.cursor.leg).next().filter(|next| !next.reverses);
        let ahead = run.cursor.leg.ways[run.cursor.taken..]
            .iter()
            .chain(next.into_iter().flat_map(|leg| &leg.ways));
        let mut metres = run.motion.end() - run.motion.position;
        for &way in ahead {
            if way == goal {
                return Some(metres);
            }
            metres += self.layout.stretch(way).length;
        }
        None
    }
}

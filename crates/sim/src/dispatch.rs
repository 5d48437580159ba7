//! One tick in the life of a train: entering service, running, calling, and when to leave.

use std::sync::Arc;

use ensen_world::track::Way;

use crate::dynamics::Motion;
use crate::game::Service;
use crate::interlocking::Blockers;
use crate::plan::Leg;
use crate::train::{Cursor, Halt, Run};
use crate::{
    Clock, ClockTime, Event, Game, Hold, Line, LineId, Plan, Stop, TICKS_PER_SECOND, TrainId, Wait,
};

/// A timetable allows this much more than the shortest running time, to recover from delays.
const RECOVERY: f64 = 1.05;
/// A train comes onto its platform this many seconds of train time before it leaves.
const READY_SECONDS: f64 = 30.0;
/// With longer than this to wait, it leaves the track.
const LAYOVER_SECONDS: f64 = 150.0;
/// The longest wait for another line's train.
const PATIENCE_SECONDS: f64 = 100.0;
/// And how near that train must be.
const NEAR_M: f64 = 1500.0;
const RETRY_TICKS: u64 = 2;

impl Line {
    pub fn dwell(&self, call: usize, clock: &Clock) -> ClockTime {
        self.call(call).dwell.map_or(clock.on_face(Stop::DWELL_SECONDS), ClockTime::from)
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

impl Game {
    #[inline]
    pub(crate) fn drive(&mut self, id: TrainId) {
        let tick = self.state.clock.tick;
        let train = self.state.train_mut(id);
        let is_awake = tick >= train.asleep_until;
        let Some(run) = &mut train.run else {
            if is_awake {
                self.enter_service(id);
            }
            return;
        };
        self.tally.ticks_on_track += 1;
        run.previous = run.motion.position;
        if run.standing_at().is_some() {
            if !is_awake || !self.depart(id) {
                return;
            }
        } else if is_awake && run.wants_track() && !train.is_held {
            let wait = self.ask_for_track(id).err();
            self.set_wait(id, wait, RETRY_TICKS);
        }
        self.roll(id);
    }

    #[inline]
    fn roll(&mut self, id: TrainId) {
        let clock = self.state.clock;
        let train = self.state.train_mut(id);
        let Some(run) = &mut train.run else { return };
        run.roll(train.is_held, &mut self.layout);
        self.tally.metres += run.motion.position - run.previous;
        self.tally.ticks_moving += u64::from(run.motion.position > run.previous);
        if let Some(halt) = run.halts.front_mut().filter(|halt| run.motion.position >= halt.at) {
            halt.arrived = Some(clock.now());
            self.events.push(Event::Arrived {
                train: id,
                station: halt.station,
                platform: halt.platform,
            });
            train.wait = Some(Wait::Boarding);
            if halt.call == 0 {
                train.slot = None;
            }
        }
    }

    fn set_wait(&mut self, id: TrainId, wait: Option<Wait>, ticks: u64) {
        let tick = self.state.clock.tick;
        let train = self.state.train_mut(id);
        train.asleep_until = if wait.is_some() { tick + ticks } else { tick };
        train.wait = wait;
    }

    /// Sleeps until a time, but wakes now and then to see whether it is in anyone's way.
    fn wait_until(&mut self, id: TrainId, wait: Wait, time: ClockTime) {
        let clock = self.state.clock;
        let ticks = (time - clock.now()).max(0) as u64 * TICKS_PER_SECOND / u64::from(clock.rate);
        self.set_wait(
            id,
            Some(wait),
            ticks.saturating_sub(TICKS_PER_SECOND).clamp(1, 10 * TICKS_PER_SECOND),
        );
    }

    fn ask_for_track(&mut self, id: TrainId) -> Result<(), Wait> {
        if self.run(id).is_some_and(|run| run.is_adrift) && !self.find_the_line(id) {
            return Err(Wait::NoRoute);
        }
        // A train that is to be overtaken leaves the faster one's track free.
        let is_preferred = |game: &Self, leg: &Leg| match game
            .service(id.line)
            .and_then(|s| s.line.call(leg.call).hold)
        {
            Some(Hold::ToBeOvertakenBy(other)) => {
                !game.layout.lines_on(leg.last().piece()).contains(&other)
            }
            _ => true,
        };
        let to_wait = |blockers: Blockers| {
            if blockers.is_empty() { Wait::NoRoute } else { Wait::Track(blockers) }
        };
        self.reserve_onward(id, is_preferred).map_err(to_wait)
    }

    /// Takes on the timetable's next departure, however late, unless it is hopelessly so.
    fn take_slot(&mut self, id: TrainId) -> Option<ClockTime> {
        let clock = self.state.clock;
        let Service { line, plan, trains, last_slot, .. } = self.state.service_mut(id.line);
        let slot = &mut trains[usize::from(id.number)].slot;
        if let (None, Some(timetable), Ok(plan)) = (*slot, &line.timetable, plan) {
            let hopeless = clock.now() - (3 * line.round_time(plan, &clock)).max(3600);
            *slot = timetable.next_after(hopeless.max(*last_slot));
            *last_slot = slot.unwrap_or(*last_slot);
        }
        *slot
    }

    /// Puts a train on a platform, if it is due and there is room for it to go on from there.
    pub(crate) fn enter_service(&mut self, id: TrainId) {
        let (clock, slot) = (self.state.clock, self.take_slot(id));
        let Some(Service { line, plan, trains, .. }) = self.service(id.line) else { return };
        let ready = slot.map(|slot| slot - clock.on_face(READY_SECONDS));
        let plan = match (plan, slot.zip(ready)) {
            _ if trains[usize::from(id.number)].is_held => {
                return self.set_wait(id, Some(Wait::Held), 1);
            }
            (Err(_), _) => return self.set_wait(id, Some(Wait::NoRoute), TICKS_PER_SECOND),
            (_, None) if line.timetable.is_some() => {
                return self.set_wait(id, Some(Wait::NoService), TICKS_PER_SECOND);
            }
            (_, Some((slot, ready))) if clock.now() < ready => {
                return self.wait_until(id, Wait::Departure(slot), ready);
            }
            (Ok(plan), _) => plan,
        };
        let spread = if slot.is_some() {
            0
        } else {
            usize::from(id.number) * plan.legs.len() / trains.len()
        };
        let roomy =
            plan.legs[spread].iter().filter(|leg| spread == 0 || self.can_wait_at(plan, leg));
        let fallback = plan.legs[0].iter().filter(|_| spread > 0);
        let mut blockers = Blockers::new();
        let free = roomy.chain(fallback).find(|leg| {
            let holder = leg.berth().iter().find_map(|way| self.layout.holder(way.piece()));
            let blocker = holder.or_else(|| self.would_jam(id, (leg, leg.ways.len())));
            blockers.extend(blocker);
            blocker.is_none()
        });
        let (Some(leg), formation) = (free.cloned(), line.formation) else {
            return self.set_wait(id, Some(Wait::Track(blockers)), TICKS_PER_SECOND);
        };
        let traction = formation.traction(self.world.catalogue());
        let halt = Halt::at_end_of(&leg, self.layout.length(leg.berth()), traction.length);
        let mut motion = Motion::new(traction, halt.at);
        for &way in leg.berth() {
            self.layout.reserve(way.piece(), id);
            motion.extend(self.layout.stretch(way), way);
        }
        self.state.train_mut(id).run = Some(Run {
            motion,
            previous: halt.at,
            halts: [Halt { arrived: Some(clock.now()), ..halt }].into(),
            cursor: Cursor { taken: leg.ways.len(), leg },
            is_adrift: false,
            formation,
            is_turned: false,
        });
        self.set_wait(id, Some(Wait::Boarding), 1);
    }

    /// Takes a train off the track.
    pub(crate) fn stable(&mut self, id: TrainId) {
        let train = self.state.train_mut(id);
        let sections = train.run.take().into_iter().flat_map(|run| run.motion.sections().clone());
        sections.for_each(|section| self.layout.release(section.tag.piece()));
    }

    /// Sets off from a stop, if it is time and the track is free.
    fn depart(&mut self, id: TrainId) -> bool {
        let Some(&halt) = self.run(id).and_then(Run::standing_at) else { return false };
        let clock = self.state.clock;
        if halt.call == 0 {
            self.take_slot(id);
        }
        if let Some((wait, until)) = self.reason_to_stay(id, &halt) {
            let spare = until - clock.now();
            let is_idle = halt.call == 0 && matches!(wait, Wait::Departure(_) | Wait::NoService);
            let is_in_the_way =
                || spare > clock.on_face(1.5 * READY_SECONDS) && self.is_awaited(id);
            if is_idle && (spare > clock.on_face(LAYOVER_SECONDS) || is_in_the_way()) {
                self.stable(id);
            }
            self.wait_until(id, wait, until);
            return false;
        }
        let holds_no_more =
            self.run(id).is_some_and(|run| run.halts.len() == 1 && run.cursor.is_at_berth());
        if holds_no_more && let Err(wait) = self.ask_for_track(id) {
            self.set_wait(id, Some(wait), RETRY_TICKS);
            return false;
        }
        let service = self.state.service_mut(id.line);
        service.last_departures[halt.call] = Some(clock.now());
        service.trains[usize::from(id.number)].run.as_mut().and_then(|run| run.halts.pop_front());
        self.set_wait(id, None, 0);
        self.events.push(Event::Departed { train: id, station: halt.station });
        true
    }

    /// Whether a train of a line that shares its platform is waiting for it.
    fn is_awaited(&self, id: TrainId) -> bool {
        let lines =
            self.run(id).map_or(&[][..], |run| self.layout.lines_on(run.cursor.leg.last().piece()));
        let mut trains =
            lines.iter().filter_map(|&line| self.service(line)).flat_map(|service| &service.trains);
        trains.any(
            |train| matches!(&train.wait, Some(Wait::Track(blockers)) if blockers.contains(&id)),
        )
    }

    /// Why a train is to stay at a stop, and until when at least.
    fn reason_to_stay(&self, id: TrainId, halt: &Halt) -> Option<(Wait, ClockTime)> {
        let (clock, service, train) = (self.state.clock, self.service(id.line)?, self.train(id)?);
        let (now, line) = (clock.now(), &service.line);
        let boarded = halt.arrived? + line.dwell(halt.call, &clock);
        let Ok(plan) = &service.plan else { return Some((Wait::NoRoute, now)) };
        let is_end = line.is_circular || halt.call.is_multiple_of(line.stops.len() - 1);
        let due = match (train.slot, service.last_departures[halt.call]) {
            (Some(slot), _) => Some(slot + line.time_to(halt.call, plan, &clock))
                .map(|at| (Wait::Departure(at), at)),
            (None, _) if line.timetable.is_some() => {
                (halt.call == 0).then_some((Wait::NoService, ClockTime::MAX / 8))
            }
            (None, Some(last)) if is_end => {
                // A little under the even headway, so that a late train can catch up.
                let headway =
                    line.round_time(plan, &clock) as f64 / RECOVERY / service.trains.len() as f64;
                Some((Wait::Spacing, last + (headway * 0.97) as ClockTime))
            }
            (None, _) => None,
        };
        let ready = due.as_ref().map_or(boarded, |due| due.1.max(boarded));
        match () {
            () if train.is_held => Some((Wait::Held, now)),
            () if now < boarded => Some((Wait::Boarding, boarded)),
            () if now < ready => due,
            () if now >= ready + clock.on_face(PATIENCE_SECONDS) => None,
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

//! One tick in the life of a train: running, calling, and setting off again.

use super::Dispatcher;
use super::entry::READY_SECONDS;
use super::interlocking::Blockers;
use super::jams::IMPATIENT_TICKS;
use crate::clock::{ClockTime, TICKS_PER_SECOND};
use crate::events::Event;
use crate::fleet::{Tie, Wait, YardMove};
use crate::ids::VehicleId;
use crate::track::Halt;

/// A train that leaves within this of its time is punctual.
pub const PUNCTUAL: ClockTime = 60;
const RETRY_TICKS: u64 = 2;

impl Dispatcher<'_> {
    #[inline]
    pub fn drive(&mut self, id: VehicleId) {
        let vehicle = &mut self.fleet[id];
        let (is_awake, is_stopped) =
            (self.clock.tick >= vehicle.asleep_until, vehicle.is_stopped());
        let Some(run) = &mut vehicle.place else {
            if is_awake && vehicle.tie.is_none() {
                self.enter_service(id);
            }
            return;
        };
        self.railway.tally.ticks_on_track += 1;
        run.previous = run.motion.position;
        if run.standing_at().is_some() {
            if !is_awake || !self.depart(id) {
                return;
            }
        } else if is_awake && run.wants_track() && !is_stopped {
            let wait = self.ask_for_track(id).err();
            self.set_wait(id, wait, RETRY_TICKS);
        }
        self.roll(id);
    }

    #[inline]
    fn roll(&mut self, id: VehicleId) {
        let (vehicle, railway) = (&mut self.fleet[id], &mut *self.railway);
        let is_stopped = vehicle.is_stopped();
        let Some(run) = &mut vehicle.place else { return };
        run.roll(is_stopped, |way| railway.usage.release(way.piece(), id));
        railway.tally.metres += run.motion.position - run.previous;
        railway.tally.ticks_moving += u64::from(run.motion.position > run.previous);
        if let Some(halt) = run.halts.front_mut().filter(|halt| run.motion.position >= halt.at) {
            halt.arrived = Some(self.clock.now());
            let halt = *halt;
            self.arrive(id, &halt);
        } else if run.still_ticks == 1 && run.is_turning() {
            vehicle.wait = Some(Wait::Turning);
        }
    }

    fn arrive(&mut self, id: VehicleId, halt: &Halt) {
        let vehicle = &mut self.fleet[id];
        (vehicle.wait, vehicle.delayed_since) = (Some(Wait::Boarding), None);
        if let Some(purpose) = vehicle.duty.yard {
            vehicle.duty.yard = (purpose == YardMove::Going).then_some(YardMove::Standing);
            return;
        }
        self.note_arrival(id, halt.call, halt);
        let tie = self.fleet[id].tie;
        match tie {
            Some(Tie::Carries { other, .. }) => self.bring_in_portion(id, other),
            Some(Tie::Visits(first)) if self.guest_of(first).is_some() => self.join(id, first),
            _ => {}
        }
        self.go_beyond(id, halt);
    }

    /// `call` is the vehicle's own number for the stop.
    pub(super) fn note_arrival(
        &mut self,
        id: VehicleId,
        call: usize,
        &Halt { station, platform, .. }: &Halt,
    ) {
        let vehicle = &mut self.fleet[id];
        if call == 0 {
            (vehicle.duty.trip, vehicle.duty.rest) = (None, Some((station, self.clock.now())));
        }
        self.railway.service_mut(vehicle.duty.pattern).time(vehicle, (call, 0), self.clock.tick);
        self.events.report(Event::Arrived { vehicle: id, station, platform, call });
    }

    fn note_departure(&mut self, id: VehicleId, call: usize, halt: &Halt) {
        let (clock, vehicle) = (self.clock, &mut self.fleet[id]);
        if let Some(due) = vehicle.duty.due(call) {
            let (railway, is_on_time) = (&mut *self.railway, clock.now() <= due + PUNCTUAL);
            let [timed, on_time] = &mut railway.this_hour;
            railway.tally.timed += 1;
            railway.tally.on_time += u64::from(is_on_time);
            (*timed, *on_time) =
                (timed.saturating_add(1), on_time.saturating_add(is_on_time.into()));
            self.railway.service_mut(vehicle.duty.pattern).note_lateness(clock.now() - due);
        }
        let service = self.railway.service_mut(vehicle.duty.pattern);
        service.last_departures[call] = Some(clock.now());

        service.time(vehicle, (call, 1), clock.tick);
        if call == 0 && service.line.timetable.is_none() {
            vehicle.duty.trip = Some(service.trip(vehicle.duty.pattern, clock.now()));
        }
        self.events.report(Event::Departed { vehicle: id, station: halt.station, call });
    }

    pub(super) fn set_wait(&mut self, id: VehicleId, wait: Option<Wait>, ticks: u64) {
        let (tick, vehicle) = (self.clock.tick, &mut self.fleet[id]);
        vehicle.asleep_until = if wait.is_some() { tick + ticks } else { tick };
        let is_blocked = matches!(wait, Some(Wait::Track(_)));
        vehicle.blocked_since = is_blocked.then(|| vehicle.blocked_since.unwrap_or(tick));
        vehicle.delayed_since = match wait {
            Some(Wait::Departure(_) | Wait::NoService | Wait::NoRoute | Wait::Held) => None,
            _ => vehicle.delayed_since.or(vehicle.blocked_since),
        };
        vehicle.wait = wait;
    }

    /// Sleeps until a time, but wakes now and then to see whether it is in anyone's way.
    pub(super) fn wait_until(&mut self, id: VehicleId, wait: Wait, time: ClockTime) {
        let ticks =
            (time - self.clock.now()).max(0) as u64 * TICKS_PER_SECOND / u64::from(self.clock.rate);
        self.set_wait(
            id,
            Some(wait),
            ticks.saturating_sub(TICKS_PER_SECOND).clamp(1, 10 * TICKS_PER_SECOND),
        );
    }

    fn ask_for_track(&mut self, id: VehicleId) -> Result<(), Wait> {
        if let Some(run) = &mut self.fleet[id].place
            && run.cursor.leg.is_detour
            && run.cursor.leg.reverses
            && run.cursor.taken == 0
        {
            // It may have crept on since it meant to turn back, and left track that it would need.
            let behind = run.ways().next().map(|rear| self.world.network().after(rear.reversed()));
            run.is_adrift |= behind.is_none_or(|ways| !ways.contains(&run.cursor.leg.ways[0]));
        }
        if self.fleet.run(id).is_some_and(|run| run.is_adrift) && !self.find_the_line(id) {
            return Err(Wait::NoRoute);
        }
        let to_wait = |blockers: Blockers| {
            if blockers.is_empty() { Wait::NoRoute } else { Wait::Track(blockers) }
        };
        self.reserve_onward(id).map_err(to_wait)
    }

    /// Sets off from a stop, if it is time and the track is free.
    fn depart(&mut self, id: VehicleId) -> bool {
        let Some(&halt) = self.fleet[id].halt() else { return false };
        if self.fleet[id].duty.yard.is_some() {
            self.watch_from_siding(id);
            return false;
        } else if halt.call == 0 {
            self.take_trip(id, halt.station);
        }
        let vehicle = &self.fleet[id];
        let has_partners =
            self.railway.service(vehicle.duty.pattern).is_some_and(|it| it.has_partners);
        if vehicle.place.is_none() {
            return false;
        } else if has_partners || vehicle.tie.is_some() {
            self.see_to_portions(id);
        }
        if self.stays(id, &halt) {
            return false;
        }
        let holds_no_more = self.fleet.run(id).is_some_and(|run| run.holds_only_a_berth());
        if holds_no_more && let Err(wait) = self.ask_for_track(id) {
            self.set_wait(id, Some(wait), RETRY_TICKS);
            return false;
        }
        self.note_departure(id, halt.call, &halt);
        if let Some(other) = self.fleet[id].portion() {
            let portion = self.railway.service(self.fleet[other].duty.pattern);
            match portion.and_then(|it| it.coupled()?.own_call(halt.call)) {
                Some(call) => self.note_departure(other, call, &halt),
                None => self.withdraw(other),
            }
        }
        self.fleet[id].place.as_mut().and_then(|run| run.halts.pop_front());
        self.set_wait(id, None, 0);
        true
    }

    /// Whether it waits at its stop, or leaves it for anywhere but the next.
    fn stays(&mut self, id: VehicleId, halt: &Halt) -> bool {
        let clock = self.clock;
        if let Some(guest) = self.guest_of(id) {
            let is_ahead = self.fleet[guest].halt().is_some();
            let wait = if is_ahead {
                Wait::Track([guest].into_iter().collect())
            } else {
                Wait::Joining(guest)
            };
            let own = self.view().reason_to_stay(id, halt).map(|it| it.0);
            self.set_wait(id, own.or(Some(wait)), RETRY_TICKS);
            return true;
        }
        // One that has had to wait for its turn to come on gets the chance to leave.
        let has_just_come =
            self.fleet[id].wait == Some(Wait::Boarding) && self.fleet[id].delayed_since.is_some();
        if !has_just_come
            && self.view().is_at_end_of_line(id)
            && self.view().is_awaited(id, IMPATIENT_TICKS)
        {
            self.step_aside(id);
            self.set_wait(id, Some(Wait::Spacing), 10 * TICKS_PER_SECOND);
            return true;
        }
        let Some((wait, until)) = self.view().reason_to_stay(id, halt) else { return false };
        let is_early = halt.call == 0
            && matches!(wait, Wait::Departure(_))
            && until - clock.now() > clock.on_face(1.5 * READY_SECONDS);
        if wait == Wait::NoService {
            self.put_away(id);
            return true;
        } else if is_early && self.view().is_awaited(id, 0) {
            self.stable(id);
        }
        self.wait_until(id, wait, until);
        true
    }
}

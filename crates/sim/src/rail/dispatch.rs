//! One tick in the life of a train: running, calling, and setting off again.

use super::Dispatcher;
use super::entry::READY_SECONDS;
use super::interlocking::Blockers;
use super::jams::IMPATIENT_TICKS;
use crate::clock::{ClockTime, TICKS_PER_SECOND};
use crate::events::Event;
use crate::fleet::Wait;
use crate::ids::VehicleId;

/// With longer than this to wait, it leaves the track.
pub const LAYOVER_SECONDS: f64 = 150.0;
const RETRY_TICKS: u64 = 2;

impl Dispatcher<'_> {
    #[inline]
    pub fn drive(&mut self, id: VehicleId) {
        let vehicle = &mut self.fleet[id];
        let (is_awake, is_stopped) =
            (self.clock.tick >= vehicle.asleep_until, vehicle.is_stopped());
        let Some(run) = &mut vehicle.place else {
            if is_awake {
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
        run.roll(is_stopped, |way| railway.usage.release(way.piece()));
        railway.tally.metres += run.motion.position - run.previous;
        railway.tally.ticks_moving += u64::from(run.motion.position > run.previous);
        if let Some(halt) = run.halts.front_mut().filter(|halt| run.motion.position >= halt.at) {
            halt.arrived = Some(self.clock.now());
            let (station, platform, call) = (halt.station, halt.platform, halt.call);
            (vehicle.wait, vehicle.delayed_since) = (Some(Wait::Boarding), None);
            vehicle.duty.trip.take_if(|_| call == 0);
            railway.service_mut(vehicle.duty.line).time(vehicle, (call, 0), self.clock.tick);
            self.events.report(Event::Arrived { vehicle: id, station, platform });
        } else if run.still_ticks == 1 && run.is_turning() {
            vehicle.wait = Some(Wait::Turning);
        }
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

    /// Only a train at the platform takes one, so a spare stays away while another is back in time.
    pub(super) fn take_trip(&mut self, id: VehicleId) {
        let vehicle = &mut self.fleet[id];
        let service = self.railway.service_mut(vehicle.duty.line);
        if let Some(start) = service.next_start(vehicle, self.clock) {
            service.last_trip = service.last_trip.max(start);
            vehicle.duty.trip = Some(service.trip(vehicle.duty.line, start));
        }
    }

    /// Sets off from a stop, if it is time and the track is free.
    fn depart(&mut self, id: VehicleId) -> bool {
        let Some(&halt) = self.fleet[id].halt() else { return false };
        let clock = self.clock;
        if halt.call == 0 {
            self.take_trip(id);
        }
        if self.view().is_at_end_of_line(id) && self.view().is_awaited(id, IMPATIENT_TICKS) {
            self.step_aside(id);
            self.set_wait(id, Some(Wait::Spacing), 10 * TICKS_PER_SECOND);
            return false;
        }
        if let Some((wait, until)) = self.view().reason_to_stay(id, &halt) {
            let spare = until - clock.now();
            let is_idle = halt.call == 0 && matches!(wait, Wait::Departure(_) | Wait::NoService);
            let is_in_the_way =
                || spare > clock.on_face(1.5 * READY_SECONDS) && self.view().is_awaited(id, 0);
            if is_idle && (spare > clock.on_face(LAYOVER_SECONDS) || is_in_the_way()) {
                self.stable(id);
            }
            self.wait_until(id, wait, until);
            return false;
        }
        let holds_no_more =
            self.fleet.run(id).is_some_and(|run| run.halts.len() == 1 && run.cursor.is_at_berth());
        if holds_no_more && let Err(wait) = self.ask_for_track(id) {
            self.set_wait(id, Some(wait), RETRY_TICKS);
            return false;
        }
        let vehicle = &mut self.fleet[id];
        let service = self.railway.service_mut(vehicle.duty.line);
        service.last_departures[halt.call] = Some(clock.now());
        if let Some(due) = vehicle.duty.due(halt.call) {
            service.note_lateness(clock.now() - due);
        }
        service.time(vehicle, (halt.call, 1), clock.tick);
        if halt.call == 0 && service.line.timetable.is_none() {
            vehicle.duty.trip = Some(service.trip(vehicle.duty.line, clock.now()));
        }
        vehicle.place.as_mut().and_then(|run| run.halts.pop_front());
        self.set_wait(id, None, 0);
        self.events.report(Event::Departed { vehicle: id, station: halt.station, call: halt.call });
        true
    }
}

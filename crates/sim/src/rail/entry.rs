//! Coming onto the track and leaving it. Depots are off the map, as are the cities beyond
//! gateways: trains from either appear at a platform.

use std::sync::Arc;

use super::interlocking::Blockers;
use super::{Dispatcher, RailView};
use crate::clock::TICKS_PER_SECOND;
use crate::events::Event;
use crate::fleet::{Wait, YardMove};
use crate::ids::{LineId, VehicleId};
use crate::track::{Halt, Leg, Route, Run};

/// A train comes onto its platform this many seconds of train time before it leaves.
pub const READY_SECONDS: f64 = 30.0;
/// In metres a second: the mean of a train that is taken empty to another station, off the map.
const EMPTY_SPEED: f64 = 15.0;
/// Long enough for those that waited for a withdrawn train to get going.
const WITHDRAWN_TICKS: u64 = 20 * TICKS_PER_SECOND;

impl Dispatcher<'_> {
    /// Puts a train on a platform, if it is due and there is room for it to go on from there.
    pub fn enter_service(&mut self, id: VehicleId) {
        let (clock, rail, vehicle) = (self.clock, self.view(), &self.fleet[id]);
        let Some(service) = rail.service(vehicle.duty.pattern) else { return };
        if vehicle.is_stopped() {
            return self.set_wait(id, vehicle.stoppage(), 1);
        } else if let Some((_, back)) = vehicle.duty.rest.filter(|rest| clock.now() < rest.1) {
            return self.wait_until(id, Wait::Beyond(back), back);
        } else if service.line.timetable.is_some() {
            return self.enter_by_timetable(id);
        }
        let Ok(route) = &service.route else {
            return self.set_wait(id, Some(Wait::NoRoute), TICKS_PER_SECOND);
        };
        // Without a timetable, a line's trains start spread along it.
        let trains = self.fleet.roster(vehicle.duty.line).len();
        let spread = usize::from(vehicle.duty.number) * route.legs.len() / trains;
        let back = vehicle.returns_at.filter(|&call| call < route.legs.len());
        let may_start_anywhere = back.is_none_or(|call| service.seconds_away(call) == 0.0);
        let berth = rail.free_berth(
            (id, vehicle.duty.line),
            route,
            back.unwrap_or(spread),
            may_start_anywhere,
        );
        self.put_on_track(id, berth);
    }

    fn enter_by_timetable(&mut self, id: VehicleId) {
        let (clock, rail, vehicle) = (self.clock, self.view(), &self.fleet[id]);
        let (call, lead) = (
            vehicle.duty.trip.as_ref().map_or(0, |_| rail.progress(vehicle)),
            clock.on_face(READY_SECONDS),
        );
        let own = vehicle
            .duty
            .timetabled_trip()
            .and_then(|trip| Some((trip.id, trip.departure(call)? - lead)));
        let next = if vehicle.duty.trip.is_some() { own } else { rail.next_trip_for(vehicle) };
        // One that has never been out is in its yard to begin with.
        let is_new = vehicle.duty.rest.is_none() && vehicle.duty.trip.is_none();
        let yard = rail.service(vehicle.duty.pattern).map_or(0.0, |it| it.yard.seconds());
        let has_time =
            yard > 0.0 && next.is_none_or(|(_, ready)| clock.now() + clock.on_face(yard) < ready);
        if is_new
            && has_time
            && let Some(siding) = rail.siding_to_start_in(vehicle)
        {
            self.put_on_track(id, Ok(siding));
            self.fleet[id].duty.yard = Some(YardMove::Standing);
            return self.watch_from_siding(id);
        }
        let Some((trip, ready, route)) =
            next.and_then(|(trip, ready)| Some((trip, ready, rail.route(trip.line)?.ok()?)))
        else {
            let is_broken = rail.route(vehicle.duty.pattern).is_some_and(|route| route.is_err());
            return self.set_wait(
                id,
                Some(if is_broken { Wait::NoRoute } else { Wait::NoService }),
                TICKS_PER_SECOND,
            );
        };
        let due = own.map_or(trip.start, |_| ready + lead);
        if clock.now() < ready {
            return self.wait_until(id, Wait::Departure(due), ready);
        } else if rail.will_be_carried(trip, call) {
            return self.set_wait(id, Some(Wait::Departure(due)), TICKS_PER_SECOND);
        }
        let berth = rail.free_berth((id, trip.line), route, call, false);
        if let Ok(leg) = &berth {
            if own.is_none() && vehicle.duty.rest.is_some_and(|rest| rest.0 != leg.station) {
                let seconds = rail.transfer_time(trip.line) as f64 / f64::from(clock.rate);
                self.events.report(Event::RanOutside {
                    vehicle: id,
                    seconds,
                    metres: seconds * EMPTY_SPEED,
                });
            }
            self.give_trip(id, trip);
        }
        self.put_on_track(id, berth);
    }

    fn put_on_track(&mut self, id: VehicleId, berth: Result<Arc<Leg>, Blockers>) {
        let leg = match berth {
            Ok(leg) => leg,
            Err(blockers) => {
                return self.set_wait(id, Some(Wait::Track(blockers)), TICKS_PER_SECOND);
            }
        };
        let vehicle = &mut self.fleet[id];
        let traction = vehicle.traction(self.world.catalogue());
        vehicle.place = Some(Run::in_berth(leg, traction, &self.railway.usage, self.clock.now()));
        vehicle.returns_at = None;
        self.railway.reserve_for(vehicle);
        self.set_wait(id, Some(Wait::Boarding), 1);
    }

    /// Takes a train off the track, with any portion that it carries.
    pub fn stable(&mut self, id: VehicleId) {
        let station = self.fleet.driver(id).and_then(|it| it.halt()).map(|halt| halt.station);
        self.events.report(Event::LeftTrack { vehicle: id, station });
        self.untie(id);
        let vehicle = &mut self.fleet[id];
        self.railway.release_for(vehicle);
        (vehicle.place, vehicle.blocked_since, vehicle.timed_from) = (None, None, None);
        vehicle.duty.yard = None;
        vehicle.duty.trip.take_if(|trip| !trip.is_timetabled);
    }

    /// It starts again from a platform as soon as there is room.
    pub fn withdraw(&mut self, id: VehicleId) {
        if let Some(portion) = self.fleet[id].portion() {
            self.withdraw(portion);
        }
        self.stable(id);
        let vehicle = &mut self.fleet[id];
        (vehicle.duty.trip, vehicle.duty.rest, vehicle.delayed_since) = (None, None, None);
        self.set_wait(id, Some(Wait::Spacing), WITHDRAWN_TICKS);
        self.railway.jams.retain(|jam| !jam.trains.contains(&id));
    }

    /// A train that has come to a gateway runs on to the city beyond, and comes back to the same call.
    #[inline]
    pub(super) fn go_beyond(&mut self, id: VehicleId, halt: &Halt) {
        let Some(service) = self.railway.service(self.fleet[id].duty.pattern) else { return };
        let (seconds, route) = (service.seconds_away(halt.call), service.route.as_ref().ok());
        let Some(excursion) =
            route.filter(|_| seconds > 0.0).and_then(|it| it.excursion_from(halt.station))
        else {
            return;
        };
        let (metres, back) =
            (2.0 * excursion.metres, self.clock.now() + self.clock.on_face(seconds));
        let portion = self.fleet[id].portion();
        self.stable(id);
        self.fleet[id].returns_at = Some(halt.call);
        for vehicle in portion.into_iter().chain([id]) {
            self.fleet[vehicle].duty.rest = Some((halt.station, back));
            self.events.report(Event::RanOutside { vehicle, seconds, metres });
            self.wait_until(vehicle, Wait::Beyond(back), back);
        }
    }
}

impl<'a> RailView<'a> {
    /// At `call`, or if the train may start anywhere, at the next call that has one.
    fn free_berth(
        &self,
        (id, line): (VehicleId, LineId),
        route: &'a Route,
        call: usize,
        may_start_anywhere: bool,
    ) -> Result<Arc<Leg>, Blockers> {
        let calls = (call..call + if may_start_anywhere { route.legs.len() } else { 1 })
            .map(|call| call % route.legs.len());
        let mut legs = calls
            .flat_map(|call| route.berths(call))
            .filter(|leg| leg.call == 0 || !may_start_anywhere || self.can_wait_at(route, leg));
        let mut blockers = Blockers::new();
        let free = legs.find(|leg| {
            let berth = || leg.berth().iter().map(|way| way.piece());
            let blocker = berth().find_map(|piece| self.usage().holder(piece));
            let blocker = blocker
                .or_else(|| self.would_jam((id, line), (leg, leg.ways.len()), false))
                .or_else(|| self.waiting_for_any_of(id, berth()));
            blockers.extend(blocker.filter(|blocker| !blockers.contains(blocker)));
            blocker.is_none()
        });
        free.cloned().ok_or(blockers)
    }
}

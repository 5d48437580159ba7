//! Coming onto the track and leaving it. Depots are off the map: trains appear at a platform.

use std::sync::Arc;

use super::interlocking::Blockers;
use super::{Dispatcher, RailView};
use crate::clock::TICKS_PER_SECOND;
use crate::events::Event;
use crate::fleet::Wait;
use crate::ids::VehicleId;
use crate::track::{Leg, Route, Run};

/// A train comes onto its platform this many seconds of train time before it leaves.
pub const READY_SECONDS: f64 = 30.0;
/// Long enough for those that waited for a withdrawn train to get going.
const WITHDRAWN_TICKS: u64 = 20 * TICKS_PER_SECOND;

impl Dispatcher<'_> {
    /// Puts a train on a platform, if it is due and there is room for it to go on from there.
    pub fn enter_service(&mut self, id: VehicleId) {
        let (clock, vehicle) = (self.clock, &self.fleet[id]);
        let Some(service) = self.railway.service(vehicle.duty.line) else { return };
        let start = service.next_start(vehicle, clock);
        let route = match &service.route {
            _ if vehicle.is_stopped() => return self.set_wait(id, vehicle.stoppage(), 1),
            Err(_) => return self.set_wait(id, Some(Wait::NoRoute), TICKS_PER_SECOND),
            _ if start.is_none() && service.line.timetable.is_some() => {
                return self.set_wait(id, Some(Wait::NoService), TICKS_PER_SECOND);
            }
            Ok(route) => route,
        };
        // Without a timetable, a line's trains start spread along it.
        let trains = self.fleet.roster(vehicle.duty.line).len();
        let spread = if start.is_some() {
            0
        } else {
            usize::from(vehicle.duty.number) * route.legs.len() / trains
        };
        let call = vehicle.returns_at.filter(|&call| call < route.legs.len()).unwrap_or(spread);
        if let Some(due) = start.map(|start| start + service.offsets[call]) {
            let ready = due - clock.on_face(READY_SECONDS);
            if clock.now() < ready {
                return self.wait_until(id, Wait::Departure(due), ready);
            }
        }
        match self.view().free_berth(id, route, call, start.is_none()) {
            Ok(leg) => self.put_on_track(id, leg),
            Err(blockers) => self.set_wait(id, Some(Wait::Track(blockers)), TICKS_PER_SECOND),
        }
    }

    fn put_on_track(&mut self, id: VehicleId, leg: Arc<Leg>) {
        let vehicle = &mut self.fleet[id];
        let traction = vehicle.formation.traction(self.world.catalogue());
        vehicle.place = Some(Run::in_berth(leg, traction, &self.railway.usage, self.clock.now()));
        vehicle.returns_at = None;
        self.railway.reserve_for(vehicle);
        self.take_trip(id);
        self.set_wait(id, Some(Wait::Boarding), 1);
    }

    /// Takes a train off the track.
    pub fn stable(&mut self, id: VehicleId) {
        let vehicle = &mut self.fleet[id];
        self.events.report(Event::LeftTrack {
            vehicle: id,
            station: vehicle.halt().map(|halt| halt.station),
        });
        self.railway.release_for(vehicle);
        (vehicle.place, vehicle.blocked_since, vehicle.timed_from) = (None, None, None);
        vehicle.duty.trip.take_if(|trip| !trip.is_timetabled);
    }

    /// It starts again from a platform as soon as there is room.
    pub fn withdraw(&mut self, id: VehicleId) {
        self.stable(id);
        (self.fleet[id].duty.trip, self.fleet[id].delayed_since) = (None, None);
        self.set_wait(id, Some(Wait::Spacing), WITHDRAWN_TICKS);
        self.railway.jams.retain(|jam| !jam.trains.contains(&id));
    }
}

impl RailView<'_> {
    /// At `call`, or if the train may start anywhere, at the next call that has one.
    fn free_berth(
        &self,
        id: VehicleId,
        route: &Route,
        call: usize,
        may_start_anywhere: bool,
    ) -> Result<Arc<Leg>, Blockers> {
        let calls = (call..call + if may_start_anywhere { route.legs.len() } else { 1 })
            .map(|call| call % route.legs.len());
        let mut legs = calls
            .flat_map(|call| &route.legs[call])
            .filter(|leg| leg.call == 0 || !may_start_anywhere || self.can_wait_at(route, leg));
        let mut blockers = Blockers::new();
        let free = legs.find(|leg| {
            let berth = || leg.berth().iter().map(|way| way.piece());
            let blocker = berth().find_map(|piece| self.usage().holder(piece));
            let blocker = blocker
                .or_else(|| self.would_jam(id, (leg, leg.ways.len()), false))
                .or_else(|| self.waiting_for_any_of(berth()));
            blockers.extend(blocker.filter(|blocker| !blockers.contains(blocker)));
            blocker.is_none()
        });
        free.cloned().ok_or(blockers)
    }
}

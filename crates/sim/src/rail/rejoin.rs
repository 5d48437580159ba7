//! How a train finds its line again, when that has changed or the player has turned it back.

use std::sync::Arc;

use super::{Dispatcher, RailView};
use crate::dynamics::HAIR_M;
use crate::fleet::{Vehicle, YardMove};
use crate::ids::VehicleId;
use crate::service::Line;
use crate::track::{Cursor, Halt, Leg, Router, Streetwise};

impl Dispatcher<'_> {
    /// Brings a vehicle into step with its line's new service. Its cursor goes on the new route where
    /// that runs over its track; otherwise it is adrift.
    pub fn rejoin_line(&mut self, id: VehicleId) {
        let vehicle = &mut self.fleet[id];
        let service = self.railway.service_mut(vehicle.duty.pattern);
        let is_timetabled = service.line.timetable.is_some();
        let kept = vehicle.duty.trip.take().filter(|trip| {
            trip.is_timetabled == is_timetabled
                && (!is_timetabled || trip.id.start <= service.last_trip)
        });
        vehicle.duty.trip = kept.map(|trip| service.trip(trip.id.line, trip.id.start));
        (vehicle.asleep_until, vehicle.timed_from) = (0, None);
        renumber_calls(vehicle, &service.line);

        let Some(run) = &mut vehicle.place else { return };
        let (last, is_at_berth) = (run.ways().next_back(), run.cursor.is_at_berth());
        let (call, routes) =
            (run.cursor.leg.call, service.route.iter().filter(|_| vehicle.duty.yard.is_none()));
        let mut legs = routes.flat_map(|route| route.legs[call].iter().chain(route.berths(call)));
        let length = run.motion.traction.length;
        let cursor = legs.find_map(|leg| {
            let taken = leg.ways.iter().position(|&way| Some(way) == last)? + 1;
            let fits = if is_at_berth {
                // It turns back along the platform that it holds, which may since have grown or shrunk.
                let metres = leg.berth_metres;
                let is_whole =
                    |halt: &Halt| (run.motion.end() - halt.berth_from - metres).abs() < 1.0;
                taken == leg.ways.len() && run.halts.back().is_none_or(is_whole)
            } else {
                taken <= leg.ways.len() - leg.berth_ways
            };
            // At a switchback it must stand on the very track that it is to leave by.
            let is_in_step = || {
                run.ways().rev().zip(leg.ways[..taken].iter().rev()).all(|(held, way)| held == *way)
            };
            (fits && length < leg.berth_metres + HAIR_M && (!leg.has_turns() || is_in_step()))
                .then(|| Cursor { leg: leg.clone(), taken })
        });
        run.is_adrift = cursor.is_none();
        if let Some(cursor) = cursor {
            run.cursor = cursor;
        }
    }

    /// Finds a leg of its own for a train that is adrift.
    pub(super) fn find_the_line(&mut self, id: VehicleId) -> bool {
        let vehicle = &self.fleet[id];
        let (Some(run), Some(Ok(_))) = (&vehicle.place, self.view().route(vehicle.duty.pattern))
        else {
            return false;
        };
        let (detour, is_standing) = (self.view().detour(vehicle), run.motion.speed == 0.0);
        if let Some((leg, run)) = detour.zip(self.fleet[id].place.as_mut()) {
            (run.cursor, run.is_adrift) = (Cursor { leg: Arc::new(leg), taken: 0 }, false);
            return true;
        }
        // With no way back to its line, it starts afresh from a platform.
        if is_standing {
            self.stable(id);
        }
        false
    }

    /// Turns a standing train around, bound for the last call at the station that it came from.
    pub fn turn_back(&mut self, id: VehicleId) {
        let vehicle = &mut self.fleet[id];
        let Some((run, service)) =
            vehicle.place.as_mut().zip(self.railway.service(vehicle.duty.pattern))
        else {
            return;
        };
        let (line, before) = (&service.line, run.call() + service.line.call_count() - 1);
        let call = if line.is_out_and_back() { 2 * line.call_count() - before } else { before }
            % line.call_count();
        let station = line.arrival(call).station;
        let under =
            run.motion.sections().partition_point(|it| it.start() < run.motion.position - HAIR_M);
        run.halts.clear();
        run.give_up(under, |way| self.railway.usage.release(way.piece(), id));
        run.reverse();
        run.cursor.leg = Arc::new(Leg { call, station, ..Leg::clone(&run.cursor.leg) });
        (vehicle.duty.trip, vehicle.duty.yard, vehicle.asleep_until) = (None, None, 0);
        self.railway.jams.retain(|jam| !jam.trains.contains(&id));
    }
}

impl RailView<'_> {
    /// To any berth of its next call. A standing train may turn back for that.
    fn detour(&self, vehicle: &Vehicle) -> Option<Leg> {
        let (run, route) = (vehicle.place.as_ref()?, self.route(vehicle.duty.pattern)?.ok()?);
        if let Some(purpose) = vehicle.duty.yard {
            return self
                .empty_run(vehicle, (purpose != YardMove::Going).then_some(vehicle.duty.pattern));
        }
        let call = (run.cursor.leg.call + usize::from(run.cursor.is_at_berth())) % route.legs.len();
        let length = run.motion.traction.length;
        let turning = route.all_legs().any(|leg| leg.has_turns()).then_some(length);
        let berths = route.legs[call].iter().filter(|leg| length < leg.berth_metres + HAIR_M);
        let router = Router {
            network: self.world.network(),
            usage: self.usage(),
            turning,
            needs_wire: vehicle.formation.needs_wire(self.world.catalogue()),
            streets: Streetwise::of(&self.service(vehicle.duty.pattern)?.line, self.world),
        };
        router.detour(&run.ways().collect::<Vec<_>>(), run.motion.speed == 0.0, berths)
    }
}

/// Finds a train's stops again on a line whose calls may have changed.
fn renumber_calls(vehicle: &mut Vehicle, line: &Line) {
    let Some(run) = vehicle.place.as_mut().filter(|_| vehicle.duty.yard.is_none()) else { return };
    let renumber = |call: usize, station| {
        let same = (0..line.call_count() + usize::from(line.is_one_way))
            .filter(|&other| line.call(other).station == station);
        same.min_by_key(|other| other.abs_diff(call)).unwrap_or(call) % line.call_count()
    };
    for halt in &mut run.halts {
        halt.call = renumber(halt.call, halt.station);
    }
    let call = renumber(run.cursor.leg.call, run.cursor.leg.station);
    if call != run.cursor.leg.call {
        run.cursor.leg = Arc::new(Leg { call, ..Leg::clone(&run.cursor.leg) });
    }
    for aboard in &mut vehicle.aboard {
        if line.stops.iter().all(|stop| stop.station != aboard.until) {
            aboard.until = line.arrival(run.call()).station;
        }
    }
}

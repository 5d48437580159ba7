//! Which trip a train takes next. One at a platform takes the next that leaves from there soon. The
//! others fall to trains at rest: the one that came to that station last, or else one from elsewhere.
//! So as few as possible are ever out.

use std::cell::LazyCell;

use ensen_world::StationId;

use super::entry::READY_SECONDS;
use super::{Dispatcher, RailView, Service};
use crate::clock::ClockTime;
use crate::events::Event;
use crate::fleet::Vehicle;
use crate::ids::{LineId, VehicleId};
use crate::service::TripId;

/// With longer than this to wait, a train leaves its platform.
pub const LAYOVER_SECONDS: f64 = 150.0;

/// What a train at rest needs to get to another station of a line with these patterns.
pub fn transfer_time<'a>(patterns: impl Iterator<Item = &'a Service>) -> ClockTime {
    let runnable = patterns.filter(|it| it.route.is_ok());
    let each = runnable
        .map(|it| it.arrival(it.line.legs_out()).max(it.clock().on_face(2.0 * it.yard.seconds())));
    each.max().unwrap_or(0)
}

impl Service {
    fn starts_at(&self, station: StationId) -> bool {
        self.line.stops[0].station == station
    }
}

impl<'a> RailView<'a> {
    pub(super) fn patterns(
        &self,
        line: LineId,
    ) -> impl Iterator<Item = (LineId, &'a Service)> + use<'a> {
        let rail = *self;
        self.family(line).filter_map(move |id| Some((id, rail.service(id)?)))
    }

    /// Whether it has no patterns and no yard, and its trips end where they start.
    fn is_plain(&self, line: LineId) -> bool {
        self.lines.patterns_of(line).next().is_none()
            && self.lines.get(line).is_some_and(|it| !it.is_one_way && it.yard.is_none())
    }

    fn next_trip_from(&self, line: LineId, station: StationId) -> Option<TripId> {
        let patterns = self.patterns(line).filter(|(_, it)| it.starts_at(station));
        let next = patterns.filter_map(|(line, it)| {
            Some(TripId { line, start: it.open_starts(self.clock).next()? })
        });
        next.min_by_key(|trip| trip.start)
    }

    /// The trip for a train at rest, and from when it should be at the platform.
    pub(super) fn next_trip_for(&self, vehicle: &Vehicle) -> Option<(TripId, ClockTime)> {
        let (head, now) = (vehicle.duty.line, self.clock.now());
        let (is_plain, transfer) =
            (self.is_plain(head), LazyCell::new(|| self.transfer_time(head)));
        let options = self.patterns(head).filter_map(|(line, service)| {
            let (start, station) =
                (service.open_starts(self.clock).next()?, service.line.stops[0].station);
            let mut ready = start - self.clock.on_face(READY_SECONDS);
            if !is_plain {
                let elsewhere = vehicle.duty.rest.filter(|rest| rest.0 != station);
                ready = ready.max(elsewhere.map_or(ready, |rest| rest.1 + *transfer));
                if now >= ready && self.is_left_to_another(vehicle, station, start) {
                    ready = now + 1;
                }
            }
            Some((TripId { line, start }, ready))
        });
        options.min_by_key(|(trip, ready)| (*ready.max(&now), trip.start))
    }

    pub(super) fn transfer_time(&self, line: LineId) -> ClockTime {
        transfer_time(self.patterns(line).map(|it| it.1))
    }

    fn is_left_to_another(&self, vehicle: &Vehicle, station: StationId, start: ClockTime) -> bool {
        let (head, now) = (vehicle.duty.line, self.clock.now());
        let came = |it: &Vehicle| {
            it.duty.rest.filter(|rest| rest.0 == station && rest.1 <= now).map(|rest| rest.1)
        };
        let is_free = |it: &&Vehicle| {
            it.place.is_none() && it.duty.trip.is_none() && it.tie.is_none() && !it.is_stopped()
        };
        self.fleet.on_line(head).filter(is_free).any(|other| came(other) > came(vehicle))
            || (now < start && !self.is_short_of_trains(head, station, [now, start]))
    }

    /// Whether a trip from a station that starts by `until` has no train that will be there in time.
    /// Those that are there by `soonest` are in time.
    pub(super) fn is_short_of_trains(
        &self,
        line: LineId,
        station: StationId,
        [soonest, until]: [ClockTime; 2],
    ) -> bool {
        let patterns = self.patterns(line).filter(|(_, it)| it.starts_at(station));
        let starts = patterns
            .flat_map(|(_, it)| it.open_starts(self.clock).take_while(|&start| start <= until));
        let mut starts: Vec<ClockTime> = starts.collect();
        let roster = self.fleet.on_line(line).filter(|_| !starts.is_empty());
        let mut coming: Vec<ClockTime> =
            roster.filter_map(|it| self.ready_at(it, station)).collect();
        starts.sort_unstable();
        coming.sort_unstable();
        starts.len() > coming.len()
            || starts.iter().zip(coming).any(|(&start, ready)| ready > start.max(soonest))
    }

    /// When a train that is out will be free at a station, if it is bound for there.
    fn ready_at(&self, vehicle: &Vehicle, station: StationId) -> Option<ClockTime> {
        let line = &self.service(vehicle.duty.pattern)?.line;
        let ready = match vehicle.duty.timetabled_trip() {
            _ if vehicle.is_stopped() => return None,
            Some(trip) if line.arrival(0).station == station => {
                trip.departure(line.call_count())? + self.delay(vehicle)
            }
            Some(_) => return None,
            None => {
                let run = vehicle
                    .place
                    .as_ref()
                    .filter(|run| run.call() == 0 && run.cursor.leg.station == station);
                run.map(|_| self.clock.now())?
            }
        };
        Some(ready)
    }
}

impl Dispatcher<'_> {
    pub(super) fn give_trip(&mut self, id: VehicleId, trip: TripId) {
        let (duty, service) = (&mut self.fleet[id].duty, self.railway.service_mut(trip.line));
        service.last_trip = service.last_trip.max(trip.start);
        (duty.pattern, duty.trip) = (trip.line, Some(service.trip(trip.line, trip.start)));
    }

    /// For a train that stands at the end of a trip. It leaves the track if it is at a platform
    /// that its next cannot start from.
    pub(super) fn take_trip(&mut self, id: VehicleId, station: StationId) {
        let (rail, duty) = (self.view(), &self.fleet[id].duty);
        let Some(service) = rail
            .service(duty.pattern)
            .filter(|it| it.line.timetable.is_some() && duty.trip.is_none())
        else {
            return;
        };
        let horizon =
            self.clock.now() + self.clock.on_face(LAYOVER_SECONDS + 2.0 * service.yard.seconds());
        let next = rail.next_trip_from(duty.line, station);
        let Some(trip) = next.filter(|&it| it.start <= horizon && !rail.will_be_carried(it, 0))
        else {
            return;
        };
        let goes_on = trip.line == duty.pattern && !service.line.is_one_way;
        self.give_trip(id, trip);
        if goes_on {
            return;
        }
        self.events.report(Event::Emptied { vehicle: id, station });
        let route = self.railway.service(trip.line).and_then(|it| it.route.as_ref().ok());
        if !route
            .zip(self.fleet[id].place.as_mut())
            .is_some_and(|(route, run)| run.take_berth(route.berths(0), true))
        {
            self.stable(id);
        }
    }
}

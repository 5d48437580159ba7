//! What the panels tell: each train's status, and each station's departures.

use ensen_world::StationId;

use super::RailView;
use crate::clock::ClockTime;
use crate::fleet::{Vehicle, Wait, YardMove};
use crate::ids::{LineId, VehicleId};
use crate::service::{Stop, TripId};
use crate::track::Halt;

#[derive(Clone, Debug, PartialEq)]
pub struct TrainStatus {
    pub is_on_track: bool,
    pub speed_kmh: f64,
    /// The station that it stands at or is bound for.
    pub station: StationId,
    pub is_at_station: bool,
    /// Every train that stands has one.
    pub wait: Option<Wait>,
    /// Seconds of the clock face behind its timetable.
    pub delay: ClockTime,
    pub is_held: bool,
    pub yard: Option<YardMove>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Departure {
    /// By the timetable, or else as expected.
    pub time: ClockTime,
    pub delay: ClockTime,
    pub line: LineId,
    pub destination: StationId,
    pub platform: u8,
}

impl<'a> RailView<'a> {
    /// Empty for a line that is gone.
    pub fn line_name(&self, id: LineId) -> &'a str {
        self.lines.get(id).map_or("", |line| &line.name)
    }

    /// Its line's name and its number. Empty for one that has been sold.
    pub fn train_name(&self, id: VehicleId) -> String {
        self.fleet.get(id).map_or_default(|it| {
            format!("{} #{}", self.line_name(it.duty.line), it.duty.number + 1)
        })
    }

    pub fn status(&self, id: VehicleId) -> Option<TrainStatus> {
        let (own, vehicle) = (self.fleet.get(id)?, self.fleet.driver(id)?);
        let line = &self.service(vehicle.duty.pattern)?.line;
        let speed = vehicle.place.as_ref().map_or(0.0, |run| run.motion.speed);
        let wait = vehicle.stoppage().or_else(|| vehicle.wait.clone());
        let is_over =
            |wait: &Wait| wait.other_train().is_some_and(|other| self.fleet.get(other).is_none());
        let station = match (&vehicle.place, &wait) {
            (Some(run), _) if vehicle.duty.yard.is_some() => run.cursor.leg.station,
            (_, Some(Wait::Beyond(_))) => vehicle.duty.rest?.0,
            _ => line.call(self.progress(vehicle)).station,
        };
        Some(TrainStatus {
            is_on_track: vehicle.place.is_some(),
            speed_kmh: speed * 3.6,
            station,
            is_at_station: vehicle.halt().is_some(),
            wait: wait.filter(|wait| speed == 0.0 && !is_over(wait)),
            delay: self.delay(own),
            is_held: vehicle.is_held,
            yard: vehicle.duty.yard,
        })
    }

    /// Behind its timetable.
    pub(super) fn delay(&self, vehicle: &Vehicle) -> ClockTime {
        let driver = self.fleet.driver(vehicle.id).unwrap_or(vehicle);
        let times = driver.duty.due(self.progress(driver)).zip(self.earliest_departure(driver));
        times.map_or(0, |(due, earliest)| (earliest - due).max(0))
    }

    /// The vehicle that has taken on a trip.
    pub fn train_for(&self, trip: TripId) -> Option<VehicleId> {
        let is_on_it =
            |vehicle: &&Vehicle| vehicle.duty.trip.as_ref().is_some_and(|own| own.id == trip);
        Some(self.trains_on(trip.line).find(is_on_it)?.id)
    }

    /// How late a train is that has just left a call, if it has a timetable.
    pub fn delay_leaving(&self, id: VehicleId, call: usize) -> Option<ClockTime> {
        Some((self.clock.now() - self.fleet.get(id)?.duty.due(call)?).max(0))
    }

    /// When a train can leave its present or next call.
    fn earliest_departure(&self, vehicle: &Vehicle) -> Option<ClockTime> {
        let (service, clock, usage) =
            (self.service(vehicle.duty.pattern)?, self.clock, self.usage());
        let Some(run) = &vehicle.place else { return Some(clock.now()) };
        let dwell = service.line.boarding(run.call(), clock);
        let (leg, motion) = (&run.cursor.leg, &run.motion);
        let metres = match run.halts.front() {
            Some(Halt { arrived: Some(at), .. }) => return Some(clock.now().max(at + dwell)),
            Some(halt) => halt.at - motion.position,
            None => motion.end() - motion.position + usage.length(&leg.ways[run.cursor.taken..]),
        };
        let route = service.route.as_ref().ok()?;
        let share = (metres / usage.length(&route.legs[run.call()][0].ways).max(1.0)).min(1.0);
        Some(clock.now() + clock.on_face(route.running_seconds[run.call()] * share) + dwell)
    }

    /// The next `count` departures from a station.
    pub fn departures(&self, station: StationId, count: usize) -> Vec<Departure> {
        let (clock, mut board) = (self.clock, Vec::new());
        for (id, service) in self.railway.services().filter(|(id, _)| self.lines.get(*id).is_some())
        {
            let (line, offsets, Ok(route)) = (&service.line, &service.offsets, &service.route)
            else {
                continue;
            };
            let is_here = |stop: &Stop| stop.station == station && !stop.is_wait_only;
            for call in (0..line.call_count()).filter(|&call| is_here(line.call(call))) {
                let (destination, platform) = (line.destination(call), route.platform(call));
                let entry =
                    |time, delay| Departure { time, delay, line: id, destination, platform };
                for vehicle in self.trains_on(id) {
                    let next = self.progress(vehicle);
                    let departure = match (vehicle.duty.due(call), &line.timetable) {
                        (Some(due), _) if next <= call => entry(due, self.delay(vehicle)),
                        (_, None) if vehicle.place.is_some() => {
                            let Some(earliest) = self.earliest_departure(vehicle) else { continue };
                            let round = if next > call { service.round_time() } else { 0 };
                            entry(earliest + offsets[call] - offsets[next] + round, 0)
                        }
                        _ => continue,
                    };
                    let halt = vehicle
                        .place
                        .as_ref()
                        .and_then(|run| run.halts.front())
                        .filter(|halt| halt.call == call);
                    board.push(Departure {
                        platform: halt.map_or(platform, |halt| halt.platform),
                        ..departure
                    });
                }
                let untaken = service.open_starts(clock);
                board.extend(
                    untaken
                        .take(count)
                        .map(|start| entry(start + offsets[call], (clock.now() - start).max(0))),
                );
            }
        }
        board.sort_by_key(|departure| departure.time);
        board.truncate(count);
        board
    }
}

//! What a train waits for at a stop.

use ensen_world::track::Way;

use super::{RECOVERY, RailView};
use crate::clock::ClockTime;
use crate::fleet::{Vehicle, Wait};
use crate::ids::{LineId, VehicleId};
use crate::service::{Hold, Line, Stop};
use crate::track::{Halt, Route, Run};

/// The longest wait for another line's train.
const PATIENCE_SECONDS: f64 = 100.0;
/// And how near that train must be.
const NEAR_M: f64 = 1500.0;

impl RailView<'_> {
    /// Why a train is to stay at a stop, and until when at least.
    pub(super) fn reason_to_stay(&self, id: VehicleId, halt: &Halt) -> Option<(Wait, ClockTime)> {
        let (clock, vehicle) = (self.clock, &self.fleet[id]);
        let service = self.service(vehicle.duty.pattern)?;
        let (now, line, mut roster) =
            (clock.now(), &service.line, self.fleet.on_line(vehicle.duty.line));
        let boarded = halt.arrived? + line.boarding(halt.call, clock) + ClockTime::from(halt.crush);
        let Ok(route) = &service.route else { return Some((Wait::NoRoute, now)) };
        let is_end = line.is_circular || line.turns_back_at(halt.call);
        let due = match (vehicle.duty.due(halt.call), service.last_departures[halt.call]) {
            (Some(due), _) => Some((Wait::Departure(due), due)),
            (None, _) if line.timetable.is_some() => {
                (halt.call == 0).then_some((Wait::NoService, ClockTime::MAX / 8))
            }
            // Its turn has come already if it is only waiting for track.
            (None, Some(last)) if is_end && vehicle.blocked_since.is_none() => {
                // A little under the even headway, so that a late train can catch up.
                let headway = service.round_time() as f64 / RECOVERY / f64::from(line.trains);
                Some((Wait::Spacing, last + (headway * 0.97) as ClockTime))
            }
            (None, _) => None,
        };
        let came_first = |other: &Vehicle| {
            let standing = other.halt().filter(|_| other.wait == Some(Wait::Spacing));
            standing.is_some_and(|other| other.call == halt.call && other.arrived < halt.arrived)
        };
        let ready = due.as_ref().map_or(boarded, |due| due.1.max(boarded));
        if let Some(wait) = vehicle.stoppage() {
            Some((wait, now))
        } else if now < boarded {
            Some((Wait::Boarding, boarded))
        } else if now < ready {
            due
        } else if let Some(until) =
            self.loads_until(vehicle, line, halt).filter(|&until| now < until)
        {
            Some((Wait::Loading(until), until))
        } else if matches!(due, Some((Wait::Spacing, _))) && roster.any(came_first) {
            Some((Wait::Spacing, now))
        } else if now >= ready + clock.on_face(PATIENCE_SECONDS) {
            None
        } else if let Some((other, _)) = self.partner_at(vehicle, halt.call) {
            vehicle.place.as_ref()?.holds_only_a_berth().then_some((Wait::Joining(other.id), now))
        } else {
            let hold = line.call(halt.call).hold?;
            // The train that it would wait for may well be behind the one that waits for it.
            let run = vehicle.place.as_ref().filter(|_| !self.is_awaited(id, 0))?;
            Some((
                self.other_train_awaited((run, vehicle.duty.due(halt.call)), route, hold, halt)?,
                now,
            ))
        }
    }

    /// The time at which it stops waiting for a full load, if it still has room.
    #[inline]
    fn loads_until(&self, vehicle: &Vehicle, line: &Line, halt: &Halt) -> Option<ClockTime> {
        let minutes = line.call(halt.call).full_load.filter(|_| !line.is_on_way_back(halt.call))?;
        (vehicle.tonnes() < vehicle.formation.tonnes(self.world.catalogue()))
            .then_some(halt.arrived? + 60 * ClockTime::from(minutes))
    }

    fn other_train_awaited(
        &self,
        (run, due): (&Run, Option<ClockTime>),
        route: &Route,
        hold: Hold,
        halt: &Halt,
    ) -> Option<Wait> {
        let (Hold::ToBeOvertakenBy(line) | Hold::ToConnectWith(line)) = hold;
        let others = self.trains_on(line).filter_map(|other| Some((other, other.place.as_ref()?)));
        let mut others = others.filter(|(_, run)| !run.is_adrift);
        let is_near = |other: &Run, way: Way| {
            self.metres_to(line, other, way).is_some_and(|metres| metres < NEAR_M)
        };
        match hold {
            Hold::ToBeOvertakenBy(_) => {
                let own_track = |way: &Way| self.usage().lines_on(way.piece()).contains(&line);
                let ahead =
                    route.after(&run.cursor.leg).next().filter(|_| run.cursor.is_at_berth())?;
                let merge = *ahead.ways.iter().find(|way| own_track(way))?;
                let is_clear_of_it = !run.cursor.leg.berth().iter().any(own_track);
                others
                    .find(|(_, run)| is_clear_of_it && is_near(run, merge))
                    .map(|(other, _)| Wait::Overtaking(other.id))
            }
            Hold::ToConnectWith(_) => {
                let clock = self.clock;
                let is_due = |other: &Run| match other.halts.front() {
                    Some(next) if next.station != halt.station => false,
                    Some(next) => next
                        .arrived
                        .is_none_or(|at| clock.now() < at + clock.on_face(Stop::DWELL_SECONDS)),
                    None => {
                        other.cursor.leg.station == halt.station
                            && is_near(other, other.cursor.leg.last())
                    }
                };
                // Once it has made its connection, it waits only for a train that was to be here first.
                let has_connected = self.service(line).is_some_and(|it| {
                    let mut left = it
                        .last_departures
                        .iter()
                        .enumerate()
                        .filter(|(call, _)| it.line.call(*call).station == halt.station);
                    left.any(|(_, at)| {
                        at.is_some_and(|at| clock.now() < at + clock.on_face(PATIENCE_SECONDS))
                    })
                });
                let is_promised = |other: &Vehicle| {
                    let arrival = other
                        .duty
                        .timetabled_start()
                        .zip(self.service(line).filter(|it| it.route.is_ok()));
                    let arrival = arrival
                        .map(|(start, service)| start + service.arrival(self.progress(other)));
                    !has_connected || arrival.zip(due).is_none_or(|(arrival, due)| arrival <= due)
                };
                let coming = others.find(|(other, run)| {
                    is_due(run) && is_promised(other) && !matches!(other.wait, Some(Wait::Track(_)))
                });
                coming.map(|(other, _)| Wait::Connection(other.id))
            }
        }
    }

    /// How far a train is from a way that it has yet to reserve, on this leg or the next.
    fn metres_to(&self, line: LineId, run: &Run, goal: Way) -> Option<f64> {
        let next =
            self.route(line)?.ok()?.after(&run.cursor.leg).next().filter(|next| !next.reverses);
        let ahead = run.cursor.leg.ways[run.cursor.taken..]
            .iter()
            .chain(next.into_iter().flat_map(|leg| &leg.ways));
        let mut metres = run.motion.end() - run.motion.position;
        for &way in ahead {
            if way == goal {
                return Some(metres);
            }
            metres += self.usage().stretch(way).length;
        }
        None
    }
}

//! Trains that rest in sidings, and their empty runs there and back.

use std::sync::Arc;

use ensen_world::World;
use ensen_world::track::Way;
use serde::{Deserialize, Serialize};

use super::entry::READY_SECONDS;
use super::{Dispatcher, RailView};
use crate::clock::TICKS_PER_SECOND;
use crate::events::Event;
use crate::fleet::{Vehicle, Wait, YardMove};
use crate::ids::{LineId, VehicleId};
use crate::service::Line;
use crate::track::{Cursor, Leg, Route, Router, TrackUsage, holds, leg_seconds};

const WATCH_TICKS: u64 = 2 * TICKS_PER_SECOND;

/// How a line gets to its yard, if it has one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Yard {
    /// Those that hold its trains, each in both directions.
    pub(super) sidings: Vec<Arc<Leg>>,
    /// The train time from the end of a trip to a siding, and from there to the start of one.
    pub to: Option<f64>,
    pub from: Option<f64>,
}

impl Yard {
    pub(super) fn of(line: &Line, route: &Route, world: &World, usage: &TrackUsage) -> Self {
        let Some(station) = line
            .yard
            .filter(|&it| world.is_yard(it) && line.timetable.is_some() && !route.is_by_street())
        else {
            return Self::default();
        };
        let traction = line.formation.traction(world.catalogue());
        let tracks = (1..=u8::MAX).zip(world.network().platforms(station));
        let sidings = tracks
            .filter(|(_, ways)| holds(usage.length(ways), traction.length))
            .flat_map(|(number, ways)| {
                let back = ways.iter().rev().map(|way| way.reversed()).collect();
                [ways, back].map(|ways| {
                    Arc::new(Leg::standing(0, (station, number), ways, world.network()))
                })
            });
        let sidings: Vec<_> = sidings.collect();
        let router = Router {
            streets: None,
            network: world.network(),
            usage,
            turning: Some(traction.length),
            needs_wire: line.formation.needs_wire(world.catalogue()),
        };
        let time = |held: &[Way], leg: &Leg| {
            leg_seconds(&traction, [held, &leg.ways], leg.berth_ways, (usage, None))
        };
        let end = route.legs[0][0].berth();
        let way_in = router.detour(end, true, sidings.iter());
        let way_out = |siding: &Leg| {
            time(siding.berth(), &router.detour(siding.berth(), true, route.berths(0).iter())?)
        };
        let from = way_in.iter().chain(sidings.iter().map(|it| &**it)).find_map(way_out);
        Self { to: way_in.and_then(|leg| time(end, &leg)), from, sidings }
    }

    /// The trains that it has room for.
    pub fn room(&self) -> usize {
        self.sidings.len() / 2
    }

    pub fn seconds(&self) -> f64 {
        self.to.unwrap_or(0.0).max(self.from.unwrap_or(0.0))
    }
}

impl<'a> RailView<'a> {
    /// Those that no other train is in or is bound for.
    fn free_sidings(&self, vehicle: &'a Vehicle) -> Vec<&'a Arc<Leg>> {
        let sidings = self.service(vehicle.duty.pattern).map_or(&[][..], |it| &it.yard.sidings);
        let is_unheld = |leg: &&Arc<Leg>| {
            leg.ways.iter().all(|way| self.holder(way.piece()).is_none_or(|it| it == vehicle.id))
        };
        let mut free: Vec<_> = sidings
            .iter()
            .filter(is_unheld)
            .filter(|leg| self.usage().lines_on(leg.last().piece()).is_empty())
            .collect();
        let Some(yard) = free.first().map(|leg| leg.station) else { return free };
        let sharing = self.lines.iter().filter(|(_, line)| line.yard == Some(yard));
        let going = sharing
            .flat_map(|(id, _)| self.fleet.on_line(id))
            .filter(|it| it.id != vehicle.id && it.duty.yard == Some(YardMove::Going));
        for run in going.filter_map(|it| it.place.as_ref()) {
            free.retain(|leg| leg.platform != run.cursor.leg.platform);
        }
        free
    }

    /// A free one that leads to the line.
    pub(super) fn siding_to_start_in(&self, vehicle: &'a Vehicle) -> Option<Arc<Leg>> {
        let (route, length) = (
            self.route(vehicle.duty.pattern)?.ok()?,
            vehicle.formation.length_m(self.world.catalogue()),
        );
        let router = Router {
            streets: None,
            network: self.world.network(),
            usage: self.usage(),
            turning: Some(length),
            needs_wire: vehicle.formation.needs_wire(self.world.catalogue()),
        };
        let leads_out =
            |leg: &&Arc<Leg>| router.detour(leg.berth(), true, route.berths(0).iter()).is_some();
        let siding = self.free_sidings(vehicle).into_iter().find(leads_out)?;
        Some(Arc::new(Leg { is_detour: true, ..Leg::clone(siding) }))
    }

    /// From where a train is, to a siding or to the first stop of a pattern.
    pub(super) fn empty_run(&self, vehicle: &'a Vehicle, pattern: Option<LineId>) -> Option<Leg> {
        let run = vehicle.place.as_ref()?;
        let goals = match pattern {
            Some(id) => self.route(id)?.ok()?.berths(0).iter().collect(),
            None => self.free_sidings(vehicle),
        };
        let router = Router {
            streets: None,
            network: self.world.network(),
            usage: self.usage(),
            turning: Some(run.motion.traction.length),
            needs_wire: vehicle.formation.needs_wire(self.world.catalogue()),
        };
        router.detour(&run.ways().collect::<Vec<_>>(), run.motion.speed == 0.0, goals.into_iter())
    }

    /// The pattern that needs a train from the yard to set out now.
    fn pattern_in_need(&self, line: LineId) -> Option<LineId> {
        let (clock, mut patterns) = (self.clock, self.patterns(line));
        let needy = patterns.find(|(_, service)| {
            let there = clock.now() + clock.on_face(service.yard.from.unwrap_or(0.0));
            let until = there + clock.on_face(READY_SECONDS);
            service.open_starts(clock).next().is_some_and(|start| start <= until)
                && self.is_short_of_trains(line, service.line.stops[0].station, [there, until])
        });
        needy.map(|(id, _)| id)
    }
}

impl Dispatcher<'_> {
    /// Sends a train that has no trip to its yard, or else off the track.
    pub(super) fn put_away(&mut self, id: VehicleId) {
        let (rail, vehicle) = (self.view(), &self.fleet[id]);
        let is_free = vehicle.place.as_ref().is_some_and(|run| run.holds_only_a_berth());
        let seconds =
            rail.service(vehicle.duty.pattern).and_then(|it| it.yard.to).filter(|_| is_free);
        let Some(run) = seconds.and_then(|seconds| Some((rail.empty_run(vehicle, None)?, seconds)))
        else {
            return self.stable(id);
        };
        if !self.run_empty(id, run, YardMove::Going) && self.view().is_awaited(id, 0) {
            self.stable(id);
        }
    }

    /// A train in a siding sets out when a trip would otherwise have none.
    pub(super) fn watch_from_siding(&mut self, id: VehicleId) {
        let (rail, vehicle) = (self.view(), &self.fleet[id]);
        let is_own =
            |siding: &Arc<Leg>| vehicle.halt().is_some_and(|halt| halt.station == siding.station);
        if !rail.service(vehicle.duty.pattern).is_some_and(|it| it.yard.sidings.iter().any(is_own))
        {
            return self.stable(id);
        }
        let Some(pattern) =
            rail.pattern_in_need(vehicle.duty.line).filter(|_| !vehicle.is_stopped())
        else {
            let next = rail
                .next_trip_for(vehicle)
                .map_or(Wait::NoService, |(trip, _)| Wait::Departure(trip.start));
            return self.set_wait(id, vehicle.stoppage().or(Some(next)), WATCH_TICKS);
        };
        let seconds = rail.service(pattern).and_then(|it| it.yard.from);
        match seconds.and_then(|seconds| Some((rail.empty_run(vehicle, Some(pattern))?, seconds))) {
            Some(run) => {
                self.fleet[id].duty.pattern = pattern;
                self.run_empty(id, run, YardMove::Leaving);
            }
            None => {
                self.stable(id);
                self.fleet[id].duty.rest = None;
            }
        }
    }

    /// Says whether it got the track to set off on.
    fn run_empty(&mut self, id: VehicleId, (leg, seconds): (Leg, f64), purpose: YardMove) -> bool {
        let (metres, vehicle) = (self.railway.usage.length(&leg.ways), &mut self.fleet[id]);
        let Some(run) = &mut vehicle.place else { return false };
        let before = std::mem::replace(&mut run.cursor, Cursor { leg: leg.into(), taken: 0 });
        let (outcome, vehicle) = (self.reserve_onward(id), &mut self.fleet[id]);
        let Some(run) = &mut vehicle.place else { return false };
        if let Err(blockers) = outcome {
            run.cursor = before;
            self.set_wait(id, Some(Wait::Track(blockers)), TICKS_PER_SECOND);
            return false;
        }
        if let Some(halt) = run.halts.pop_front() {
            self.events.report(Event::Emptied { vehicle: id, station: halt.station });
        }
        (run.is_adrift, vehicle.duty.yard, vehicle.timed_from) = (false, Some(purpose), None);
        self.events.report(Event::RanOutside { vehicle: id, seconds, metres });
        self.set_wait(id, None, 0);
        true
    }
}

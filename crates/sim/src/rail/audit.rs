//! The railway's part of the check on a state from a file.

use std::collections::BTreeSet;
use std::sync::Arc;

use ensen_world::limits::MAX_PIECES;
use ensen_world::track::{PieceId, Way};

use super::{Disturbance, RailView, Service};
use crate::audit::{is_amount, is_time};
use crate::dynamics::{HAIR_M, Section};
use crate::fleet::{Load, Tie, Vehicle};
use crate::service::LineError;
use crate::track::{Leg, Run};

struct Audit<'a> {
    rail: RailView<'a>,
    /// The pieces that have changed since the last tick, which may be gone.
    disturbed: BTreeSet<PieceId>,
}

impl RailView<'_> {
    /// The fleet's rosters must be sound. It does not look at the track's usage.
    pub(crate) fn is_sound(&self) -> bool {
        let (mut disturbed, mut changed) = (BTreeSet::new(), BTreeSet::new());
        for disturbance in &self.railway.disturbances {
            match disturbance {
                Disturbance::Track(pieces) => {
                    disturbed.extend(pieces.iter().map(|(piece, _)| *piece))
                }
                Disturbance::Line(id, trips) if trips.iter().all(|&start| is_time(start)) => {
                    changed.extend([*id])
                }
                Disturbance::Line(..) => return false,
                Disturbance::Streets(area) if !self.world.area().encloses(*area) => return false,
                Disturbance::Rules | Disturbance::Streets(_) => {}
            }
        }
        let audit = Audit { rail: *self, disturbed };
        self.railway.services().all(|(id, it)| {
            audit.service(it) && (changed.contains(&id) || self.lines.get(id) == Some(&it.line))
        }) && self.fleet.iter().all(|vehicle| audit.vehicle(vehicle))
            && self.railway.jams.iter().all(|jam| !jam.trains.is_empty())
    }
}

impl Audit<'_> {
    fn is_there(&self, way: Way) -> bool {
        let world = self.rail.world;
        way.lane().map_or_else(
            || world.network().get(way.piece()).is_some(),
            |lane| world.area().contains(lane.at),
        )
    }

    fn was_there(&self, way: Way) -> bool {
        self.is_there(way)
            || (self.disturbed.contains(&way.piece()) && (way.piece().0 as usize) < MAX_PIECES)
    }

    fn service(&self, service: &Service) -> bool {
        let Service {
            line,
            route,
            offsets,
            coupling: _,
            has_partners: _,
            yard,
            last_trip,
            last_departures,
            timings,
            fullness,
            lateness,
            rate,
        } = service;
        // A station may have gone since the player changed the line.
        if !matches!(line.check(self.rail.world), Ok(()) | Err(LineError::MissingStation)) {
            return false;
        }
        let calls = line.call_count();
        let leads_to = |(call, legs): (usize, &Vec<Arc<Leg>>)| {
            !legs.is_empty()
                && legs.iter().all(|leg| {
                    leg.call == call
                        && is_leg(leg)
                        && leg.ways.iter().all(|&way| self.was_there(way))
                })
        };
        let is_route = route.iter().all(|route| {
            [
                route.legs.len(),
                route.running_seconds.len(),
                route.metres.len(),
                timings.len(),
                offsets.len().wrapping_sub(1),
            ] == [calls; 5]
                && route.legs.iter().enumerate().all(leads_to)
                && route.starts.is_empty() != line.is_one_way
                && (route.starts.is_empty() || leads_to((0, &route.starts)))
                && route
                    .excursions
                    .iter()
                    .all(|it| (0.0..1e6).contains(&it.seconds) && (0.0..1e9).contains(&it.metres))
                && route.running_seconds.iter().all(|&seconds| (0.0..1e6).contains(&seconds))
                && route.metres.iter().all(|&metres| (0.0..1e9).contains(&metres))
        });
        let host = line.coupled_to.and_then(|host| self.rail.service(host));
        let is_coupled = service.coupled().is_none_or(|it| {
            let is_call = |&call: &usize| host.is_none_or(|host| call < host.line.call_count());
            route.is_ok()
                && it.host_calls.len() == calls
                && it.host_calls.iter().flatten().all(is_call)
                && is_time(it.too_late)
        });
        is_route
            && is_coupled
            && (yard.sidings.is_empty() || leads_to((0, &yard.sidings)))
            && yard.to.iter().chain(&yard.from).all(|seconds| (0.0..1e6).contains(seconds))
            && *rate > 0
            && last_departures.len() == calls
            && last_departures
                .iter()
                .flatten()
                .chain([last_trip])
                .chain(&**offsets)
                .all(|&time| is_time(time))
            && timings
                .as_flattened()
                .iter()
                .chain(fullness)
                .chain([lateness])
                .all(|&it| is_amount(it))
    }

    fn vehicle(&self, vehicle: &Vehicle) -> bool {
        let (line, tick) = (vehicle.duty.line, self.rail.clock.tick);
        self.rail.lines.get(line).is_some_and(|line| line.formation == vehicle.formation)
            && vehicle
                .duty
                .trip
                .iter()
                .all(|trip| trip.offsets.iter().chain([&trip.id.start]).all(|&time| is_time(time)))
            && self.rail.family(line).any(|it| it == vehicle.duty.pattern)
            && vehicle.tie.is_none_or(|tie| self.tie(vehicle, tie))
            && vehicle.duty.rest.is_none_or(|rest| is_time(rest.1))
            && vehicle
                .duty
                .yard
                .is_none_or(|_| vehicle.place.as_ref().is_some_and(|run| run.cursor.leg.call == 0))
            && vehicle.repaired_at.is_none_or(is_time)
            && vehicle.blocked_since.max(vehicle.delayed_since).max(vehicle.timed_from)
                <= Some(tick)
            && Load::are_sound(vehicle.aboard.iter().map(|aboard| &aboard.load))
            && vehicle.place.iter().all(|run| {
                self.rail
                    .service(vehicle.duty.pattern)
                    .is_some_and(|service| self.run(run, service))
            })
    }

    fn tie(&self, vehicle: &Vehicle, tie: Tie) -> bool {
        let Some(other) = self.rail.fleet.get(tie.other()) else { return false };
        let is_pair = matches!(
            (tie, other.tie),
            (Tie::Carries { .. }, Some(Tie::CarriedBy(_)))
                | (Tie::CarriedBy(_), Some(Tie::Carries { .. }))
                | (Tie::Hosts(_), Some(Tie::Visits(_)))
                | (Tie::Visits(_), Some(Tie::Hosts(_)))
        );
        is_pair
            && other.tie.map(Tie::other) == Some(vehicle.id)
            && vehicle.place.is_some() == vehicle.carrier().is_none()
            && self.rail.service(vehicle.duty.pattern).is_some()
    }

    fn run(&self, run: &Run, service: &Service) -> bool {
        let (motion, leg, calls) = (&run.motion, &run.cursor.leg, service.line.call_count());
        let is_ahead =
            |position: f64| (motion.position - 1.0..motion.end() + 1.0).contains(&position);
        let is_planned = || {
            service
                .route
                .iter()
                .any(|route| route.legs[leg.call].contains(leg) || route.starts.contains(leg))
        };
        let is_held = |section: &Section<Way>| {
            self.is_there(section.tag)
                || (self.was_there(section.tag)
                    && section.start() >= motion.stopping_point() - HAIR_M)
        };
        motion.is_sound()
            && (motion.position - run.previous).abs() < 100.0
            && motion.sections().iter().all(is_held)
            && self.is_there(motion.sections()[0].tag)
            && run.halts.iter().all(|halt| {
                halt.call < calls
                    && is_ahead(halt.at)
                    && (0.0..1e6).contains(&(halt.at - halt.berth_from))
                    && halt.arrived.is_none_or(is_time)
            })
            && leg.call < calls
            && is_leg(leg)
            && run.cursor.taken <= leg.ways.len()
            && leg
                .ways
                .iter()
                .all(|&way| (way.piece().0 as usize) < MAX_PIECES || self.is_there(way))
            && (run.is_adrift
                || is_planned()
                || (leg.is_detour && leg.ways.iter().all(|&way| self.was_there(way))))
    }
}

fn is_leg(leg: &Leg) -> bool {
    (1..=leg.ways.len()).contains(&leg.berth_ways) && (1.0..1e6).contains(&leg.berth_metres)
}

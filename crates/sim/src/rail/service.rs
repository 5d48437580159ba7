//! A line at work: its route, its trips, and the times that its trains have been keeping.

use std::sync::Arc;

use ensen_world::World;
use serde::{Deserialize, Serialize};

use super::{Coupling, CouplingFault, Yard};

use crate::clock::{Clock, ClockTime, TICK_SECONDS};
use crate::fleet::Vehicle;
use crate::ids::LineId;
use crate::service::{Line, Lines, Trip, TripId};
use crate::track::{Leg, Partner, Route, RouteError, TrackUsage};

/// How much of the gap to the latest train's time is taken on board.
const LEARNING: f32 = 0.25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Service {
    /// As of the last tick; the player's copy may have changed since.
    pub line: Line,
    pub route: Result<Route, RouteError>,
    /// From the start of a trip to leaving each call, and to being ready again. Empty without a route.
    pub offsets: Arc<[ClockTime]>,
    /// Of a portion.
    pub coupling: Option<Result<Coupling, CouplingFault>>,
    /// Whether it is a portion, or has any.
    pub(crate) has_partners: bool,
    pub yard: Yard,
    /// The latest departure of the timetable that a train has taken on.
    pub(crate) last_trip: ClockTime,
    /// By call.
    pub(crate) last_departures: Vec<Option<ClockTime>>,
    /// By call: the train time lately taken to get there, and lately spent there.
    pub(crate) timings: Vec<[f32; 2]>,
    /// By call: how full its trains have lately been as they leave, from 0 to 1.
    pub(crate) fullness: Vec<f32>,
    /// The train time by which they have lately left behind their timetable.
    pub(crate) lateness: f32,
    /// The clock rate that its times were worked out for.
    pub(crate) rate: u16,
}

impl Service {
    /// Plans a line, and enters its legs in the usage. `host` is the service that it is coupled to.
    pub(super) fn plan(
        (id, line): (LineId, &Line),
        (lines, host): (&Lines, Option<&Self>),
        (world, clock): (&World, &Clock),
        usage: &mut TrackUsage,
    ) -> Self {
        let portions = lines
            .portions_of(id)
            .filter_map(|it| Some(Partner { line: lines.get(it)?, route: None }));
        let ahead = host.map(|it| Partner { line: &it.line, route: it.route.as_ref().ok() });
        let partners: Vec<Partner> = portions.chain(ahead).collect();
        let route = Route::make((id, line), &partners, world, usage);
        let mut service = Self {
            line: line.clone(),
            yard: route.as_ref().map_or_default(|route| Yard::of(line, route, world, usage)),
            route,
            offsets: Arc::default(),
            coupling: None,
            has_partners: !partners.is_empty(),
            last_trip: clock.now() - 1,
            last_departures: vec![None; line.call_count()],
            timings: Vec::new(),
            fullness: vec![0.0; line.call_count()],
            lateness: 0.0,
            rate: clock.rate,
        };
        service.work_out_times(host, world.catalogue());
        service.timings = service.expected_timings();
        service
    }

    pub(crate) fn legs(&self) -> impl Iterator<Item = &Arc<Leg>> {
        self.route.iter().flat_map(Route::all_legs)
    }

    /// The train time that trains take from leaving a call to leaving the next, and the metres between.
    pub(crate) fn work_on_from(&self, call: usize) -> (f64, f64) {
        self.route.as_ref().map_or((0.0, 0.0), |route| {
            let next = (call + 1) % route.metres.len();
            let [running, standing] = self.timings[next].map(f64::from);
            (running + (standing - self.seconds_away(call + 1)).max(0.0), route.metres[next])
        })
    }

    /// A train has just left a call, so late by the clock face.
    pub(super) fn note_lateness(&mut self, late: ClockTime) {
        let weight = LEARNING * 2.0 / self.timings.len().max(2) as f32;
        self.lateness += weight * (late.max(0) as f32 / f32::from(self.rate) - self.lateness);
    }

    /// From 0 to 1: how full its trains have lately been as they leave a call.
    pub fn fullness(&self, call: usize) -> f32 {
        self.fullness.get(call).copied().unwrap_or(0.0)
    }

    /// By which they have lately left behind their timetable, if they have one.
    pub fn lateness(&self) -> Option<ClockTime> {
        self.line.timetable.as_ref().map(|_| (self.lateness * f32::from(self.rate)) as ClockTime)
    }

    /// 0 without a route.
    #[inline]
    pub fn round_time(&self) -> ClockTime {
        self.offsets.last().copied().unwrap_or(0)
    }

    /// In train time, with the delays that its trains have lately met on the way.
    pub fn running_lately(&self) -> f64 {
        self.timings.iter().map(|timing| f64::from(timing[0])).sum()
    }

    pub(crate) fn trip(&self, line: LineId, start: ClockTime) -> Trip {
        let is_timetabled = self.line.timetable.is_some();
        Trip { id: TripId { line, start }, is_timetabled, offsets: self.offsets.clone() }
    }

    /// Departures after this are still to be taken on. A late one is kept, unless it is hopelessly late.
    pub(super) fn done_until(&self, clock: &Clock) -> ClockTime {
        (clock.now() - (3 * self.round_time()).max(3600)).max(self.last_trip)
    }

    /// The departures that no vehicle has taken on.
    pub(super) fn open_starts(&self, clock: &Clock) -> impl Iterator<Item = ClockTime> {
        self.line.starts_after(self.done_until(clock)).take_while(|_| self.route.is_ok())
    }

    /// With nothing in the way.
    pub(super) fn expected_timings(&self) -> Vec<[f32; 2]> {
        let clock = self.clock();
        let running = self.route.iter().flat_map(|route| &route.running_seconds).enumerate();
        let dwell = |call| {
            self.line.dwell(call, &clock) as f32 / f32::from(clock.rate)
                + self.seconds_away(call) as f32
        };
        running.map(|(call, &seconds)| [seconds as f32, dwell(call)]).collect()
    }

    /// Notes how long a train took to get to a call (part 0), or stood there (part 1).
    #[inline]
    pub(super) fn time(&mut self, vehicle: &mut Vehicle, (call, part): (usize, usize), tick: u64) {
        if let Some((from, timing)) =
            vehicle.timed_from.replace(tick).zip(self.timings.get_mut(call))
        {
            timing[part] += LEARNING * ((tick - from) as f32 * TICK_SECONDS as f32 - timing[part]);
        }
    }
}

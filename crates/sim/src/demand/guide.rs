//! The trains as riders know them: what is published, and how it has really been running.
//!
//! Times here are in ticks, and count from when the guide was made.

use std::ops::Range;
use std::sync::Arc;

use ensen_world::{Height, StationId, TilePos};
use serde::{Deserialize, Serialize};

use crate::audit::{is_amount, is_count};
use crate::clock::{ClockTime, TICKS_PER_SECOND};
use crate::fleet::{Vehicle, Wait};
use crate::ids::LineId;
use crate::places::Gateway;
use crate::rail::{RailView, Service};

pub(super) const SECOND: i32 = TICKS_PER_SECOND as i32;
/// Departures are known this far ahead.
const OUTLOOK: i32 = 3000 * SECOND;
const MAX_DEPARTURES: usize = 400;
/// No time in a guide is further than this from now.
const MAX_TICKS: i32 = 1 << 22;
/// Platforms within so many tiles are as one. Further, and up or down, the walk takes time.
const ONE_PLACE_TILES: u32 = 6;
const SECONDS_PER_TILE: u32 = 5;
const SECONDS_PER_STEP: u32 = 3;
/// People allow for this many times a line's usual lateness.
const CAUTION: f32 = 1.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Call {
    pub station: StationId,
    /// The middle of the platform that it prefers, and that one's level.
    pub spot: (TilePos, Height),
    pub pattern: u32,
    /// From the start of a trip.
    pub arrives: i32,
    pub leaves: i32,
    pub takes_people_on: bool,
    pub lets_people_off: bool,
    /// From the city beyond a gateway to the map, or back.
    pub beyond: i32,
    /// Of trains as they leave.
    pub fullness: f32,
    /// Evenly spaced trains that go the same way from here: for how many stops, and how many a tick.
    pub fellows: Vec<(u32, f32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Times {
    /// The starts of its trips, and the lateness to allow for.
    Published(Vec<i32>, i32),
    /// Only the usual gap between trains is known.
    Every(i32),
}

/// One direction of a line: the calls that can be ridden between without getting off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Pattern {
    pub line: LineId,
    pub calls: Range<u32>,
    pub times: Times,
    pub surcharge: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Guide {
    pub made_at: u64,
    pub calls: Arc<Vec<Call>>,
    pub patterns: Arc<Vec<Pattern>>,
    /// The calls that take people on, in order of their stations.
    boardings: Arc<Vec<u32>>,
    /// Where each station's begin among those, and the end of the last one's.
    first_boardings: Arc<Vec<u32>>,
}

fn ticks(seconds: f32) -> i32 {
    ((seconds * SECOND as f32) as i32).clamp(-MAX_TICKS, MAX_TICKS)
}

/// `None` if no train is to be expected.
fn times_of(id: LineId, service: &Service, rail: RailView) -> Option<Times> {
    let (clock, timetable) = (rail.clock, &service.line.timetable);
    let running = rail.fleet.on_line(rail.lines.head(id));
    let is_out = |it: &Vehicle| it.place.is_some() || matches!(it.wait, Some(Wait::Beyond(_)));
    let running = running.filter(|it| !it.is_held && (is_out(it) || timetable.is_some()));
    let running = Some(running.count()).filter(|&count| count > 0)?;
    let closest = ticks(service.timings.as_flattened().iter().sum::<f32>() / running as f32).max(1);
    if timetable.is_none() {
        return Some(Times::Every(closest));
    }

    let from_now = |time: ClockTime| ticks((time - clock.now()) as f32 / f32::from(clock.rate));
    let starts = service.line.starts_after(clock.now() - service.round_time() - 1).map(from_now);
    let starts: Vec<i32> =
        starts.take_while(|&start| start < OUTLOOK).take(MAX_DEPARTURES).collect();
    let late = ticks(CAUTION * service.lateness);
    // Once trains are as late as they are far apart, nobody goes by the timetable.
    match starts[..] {
        [] => None,
        [first, second, ..] if first < late && late > second - first => {
            Some(Times::Every(closest.max(second - first)))
        }
        _ => Some(Times::Published(starts, late)),
    }
}

fn spot_of(service: &Service, call: usize, rail: RailView) -> (TilePos, Height) {
    let berth = service.route.as_ref().map_or(&[][..], |route| route.berths(call)[0].berth());
    if let Some(lane) = berth.last().and_then(|way| way.lane()) {
        return (lane.at, rail.world.tile(lane.at).map_or(0, |tile| tile.base));
    }
    let piece = berth.get(berth.len() / 2).and_then(|way| rail.world.network().get(way.piece()));
    piece.map_or_default(|piece| (piece.start.tile(), piece.start.level))
}

impl Call {
    /// The seconds on foot to another call at its station, beyond what any change takes.
    #[inline]
    pub fn stairs_to(&self, other: &Self) -> u8 {
        let ((here, level), (there, other_level)) = (self.spot, other.spot);
        let tiles = here
            .x
            .abs_diff(there.x)
            .max(here.y.abs_diff(there.y))
            .saturating_sub(ONE_PLACE_TILES)
            .min(255);
        (SECONDS_PER_TILE * tiles + SECONDS_PER_STEP * u32::from(level.abs_diff(other_level)))
            .min(255) as u8
    }
}

impl Guide {
    pub fn of(rail: RailView) -> Self {
        let (mut calls, mut patterns) = (Vec::new(), Vec::new());
        for (id, service) in rail.railway.services().filter(|(_, it)| {
            it.route.is_ok() && it.line.formation.capacity(rail.world.catalogue()) > 0
        }) {
            let Some(times) = times_of(id, service, rail) else { continue };
            let (line, count) = (&service.line, service.line.call_count());
            // People can stay on an evenly spaced circle past its first stop.
            let goes_round = line.is_circular && line.timetable.is_none();
            let last = if goes_round { 2 * count - 2 } else { count };
            let moments = moments(service, &times, last, rail);
            let turn = if line.is_out_and_back() { count / 2 } else { last };
            let beyond = |call| {
                service
                    .route
                    .as_ref()
                    .ok()?
                    .excursion_from(line.call(call).station)
                    .filter(|_| line.turns_back_at(call))
            };
            // Only a train that goes to a gateway's city serves it.
            let is_open = |call| {
                let stop = line.call(call);
                !stop.is_wait_only
                    && !rail.world.is_terminal(stop.station)
                    && (beyond(call).is_some()
                        || Gateway::of(&rail.usage().gateways, stop.station, rail.world).is_none())
            };
            for part in [0..=turn, turn..=last].into_iter().filter(|part| part.start() < part.end())
            {
                let first = calls.len() as u32;
                calls.extend(part.clone().map(|call| Call {
                    station: line.call(call).station,
                    spot: spot_of(service, call, rail),
                    pattern: patterns.len() as u32,
                    arrives: moments[call][0],
                    leaves: moments[call][1],
                    takes_people_on: call < count.min(*part.end()) && is_open(call),
                    lets_people_off: is_open(call),
                    beyond: beyond(call).map_or(0, |it| ticks(it.seconds as f32)),
                    fullness: service.fullness.get(call % count).copied().unwrap_or(0.0),
                    fellows: Vec::new(),
                }));
                let (calls, times) = (first..calls.len() as u32, times.clone());
                patterns.push(Pattern { line: id, calls, times, surcharge: line.surcharge });
            }
        }
        let boardings = (0..).zip(&calls).filter(|(_, call)| call.takes_people_on);
        let mut by_station: Vec<_> = boardings.map(|(index, call)| (call.station, index)).collect();
        by_station.sort_unstable();
        for together in by_station.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() > 1) {
            for &(_, call) in together {
                calls[call as usize].fellows = fellows(call, together, &calls, &patterns);
            }
        }
        let stations = by_station.last().map_or(0, |last| last.0.0 + 1);
        let first = |station| by_station.partition_point(|it| it.0.0 < station) as u32;
        Self {
            made_at: rail.clock.tick,
            calls: calls.into(),
            patterns: patterns.into(),
            boardings: Arc::new(by_station.iter().map(|it| it.1).collect()),
            first_boardings: Arc::new((0..=stations).map(first).collect()),
        }
    }

    #[inline]
    pub fn call(&self, index: u32) -> &Call {
        &self.calls[index as usize]
    }

    #[inline]
    pub fn pattern_of(&self, call: u32) -> &Pattern {
        &self.patterns[self.call(call).pattern as usize]
    }

    #[inline]
    pub fn boardings_at(&self, station: StationId) -> impl Iterator<Item = u32> {
        let range = match self.first_boardings.get(station.0 as usize..) {
            Some(&[first, end, ..]) => first as usize..end as usize,
            _ => 0..0,
        };
        self.boardings[range].iter().copied()
    }

    pub fn is_sound(&self) -> bool {
        let is_time = |time: &i32| (-MAX_TICKS..=MAX_TICKS).contains(time);
        let is_pattern = |pattern: &Pattern| {
            pattern.calls.end as usize <= self.calls.len()
                && match &pattern.times {
                    Times::Published(starts, late) => starts.iter().chain([late]).all(is_time),
                    Times::Every(gap) => is_time(gap) && *gap > 0,
                }
        };
        let is_call = |call: &Call| {
            (call.pattern as usize) < self.patterns.len()
                && [call.arrives, call.leaves, call.beyond].iter().all(is_time)
                && call.fellows.iter().map(|it| it.1).chain([call.fullness]).all(is_amount)
        };
        is_count(self.made_at)
            && self.patterns.iter().all(is_pattern)
            && self.calls.iter().all(is_call)
            && self.boardings.iter().all(|&call| (call as usize) < self.calls.len())
            && self.first_boardings.is_sorted()
            && self.first_boardings.iter().all(|&first| first as usize <= self.boardings.len())
    }
}

/// When a trip arrives at each call up to `last`, and leaves it: as published, or else as trains have been running.
fn moments(service: &Service, times: &Times, last: usize, rail: RailView) -> Vec<[i32; 2]> {
    if let Times::Published(..) = times {
        let in_ticks = |time: ClockTime| ticks(time as f32 / f32::from(rail.clock.rate));
        let offsets = service.offsets.iter().enumerate();
        return offsets.map(|(call, &at)| [service.arrival(call), at].map(in_ticks)).collect();
    }
    let later = (1..=last).scan(0.0, |seconds, call| {
        let [ride, stand] = service.timings[call % service.timings.len()];
        *seconds += ride + stand;
        Some([*seconds - stand, *seconds].map(ticks))
    });
    [[0; 2]].into_iter().chain(later).collect()
}

fn fellows(
    own: u32,
    together: &[(StationId, u32)],
    calls: &[Call],
    patterns: &[Pattern],
) -> Vec<(u32, f32)> {
    let pattern = |call: u32| &patterns[calls[call as usize].pattern as usize];
    let ahead = |call: u32| {
        calls[call as usize + 1..pattern(call).calls.end as usize].iter().map(|it| it.station)
    };
    let others = together
        .iter()
        .map(|it| it.1)
        .filter(|&other| other != own && pattern(other).surcharge <= pattern(own).surcharge);
    let fellows = others.filter_map(|other| {
        let [Times::Every(_), Times::Every(gap)] = [own, other].map(|call| &pattern(call).times)
        else {
            return None;
        };
        let stops = ahead(own).zip(ahead(other)).take_while(|(a, b)| a == b).count();
        (stops > 0).then(|| (stops as u32, 1.0 / *gap as f32))
    });
    fellows.collect()
}

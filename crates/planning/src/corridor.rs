//! A diagram's upright axis, and trains' lines across it.

use std::ops::Range;

use ensen_world::StationId;

use super::Schedule;
use ensen_sim::{ClockTime, Game, Line, Stop};

#[derive(Clone, Debug)]
pub struct Corridor {
    /// With the metres to the middle of each. Those that its line passes are among them.
    pub stations: Vec<(StationId, f64)>,
    /// Where trains run both ways on one track.
    pub single_track: Vec<Range<f64>>,
}

/// A straight part of a train's line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Since the start of the trip.
    pub times: [ClockTime; 2],
    pub metres: [f64; 2],
    /// That it stands at, or has left.
    pub call: usize,
}

impl Stroke {
    pub fn is_stop(&self) -> bool {
        self.metres[0] == self.metres[1]
    }
}

impl Corridor {
    pub(super) fn of(game: &Game, schedule: &Schedule) -> Self {
        let (line, route, outward) = (&schedule.line, &schedule.route, schedule.line.legs_out());
        let legs = (1..=outward).map(|call| &route.legs[call % route.legs.len()][0]);
        let mut metres = route.berths(0)[0].berth_metres / 2.0;
        let mut platforms = vec![(line.stops[0].station, -metres..metres)];
        // No leg runs back along the platform that a train turns at.
        let is_by_rail =
            |station| !line.is_by_street(game.world()) || game.world().stops_of(station).is_empty();
        let is_narrow =
            |station| is_by_rail(station) && game.world().network().platforms(station).len() == 1;
        let mut single_track =
            Vec::from_iter(is_narrow(line.stops[0].station).then_some(0.0..metres));
        for (leg, &way) in legs.flat_map(|leg| leg.ways.iter().map(move |way| (leg, way))) {
            let span = metres..metres + game.rail().usage().stretch(way).length;
            metres = span.end;
            let platform = game.world().network().get(way.piece()).and_then(|it| it.platform);
            if way == leg.last() && way.piece().is_lane() {
                platforms.push((leg.station, span.clone()));
            }
            let is_halt =
                platform.is_some_and(|platform| is_narrow(platform.station) && !line.is_circular);
            match (platform, platforms.last_mut()) {
                (Some(platform), Some((last, reach))) if *last == platform.station => {
                    reach.end = metres
                }
                (Some(platform), _) => platforms.push((platform.station, span.clone())),
                (None, _) => {}
            }
            match single_track.last_mut() {
                _ if !is_halt && !game.rail().usage().is_used(way.reversed()) => {}
                Some(last) if last.end == span.start => last.end = metres,
                _ => single_track.push(span),
            }
        }
        let middle =
            |(station, reach): (StationId, Range<f64>)| (station, reach.start.midpoint(reach.end));
        let stations: Vec<_> = platforms.into_iter().map(middle).collect();
        let length = stations.last().map_or(0.0, |last| last.1);
        single_track
            .iter_mut()
            .for_each(|span| *span = span.start.min(length)..span.end.min(length));
        Self { stations, single_track }
    }

    pub fn length(&self) -> f64 {
        self.stations.last().map_or(0.0, |last| last.1).max(1.0)
    }

    /// Where two stations are. One that is here twice is taken where it is nearer the other.
    pub fn between(&self, ends: [StationId; 2]) -> Option<[f64; 2]> {
        let places = |end: usize| self.stations.iter().filter(move |row| row.0 == ends[end]);
        let pairs = places(0).flat_map(|from| places(1).map(move |to| [from.1, to.1]));
        pairs.min_by(|a, b| (a[0] - a[1]).abs().total_cmp(&(b[0] - b[1]).abs()))
    }

    /// Those parts of a trip that are in the corridor.
    pub fn strokes(&self, schedule: &Schedule) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        let mut add = |call, from: (StationId, ClockTime), to: (StationId, ClockTime)| {
            let metres = self.between([from.0, to.0]);
            strokes.extend(metres.map(|metres| Stroke { times: [from.1, to.1], metres, call }));
        };
        for (call, timings) in schedule.passage.timings.iter().enumerate() {
            let left = (schedule.line.call(call).station, schedule.offsets[call]);
            if call > 0 {
                add(call, (left.0, schedule.arrival(call)), left);
            }
            let mut last = left;
            for &(station, after) in timings {
                add(call, last, (station, left.1 + after));
                last = (station, left.1 + after);
            }
        }
        strokes
    }

    /// The line with a stop here that it lacked, or without one that it had. Its ends stay.
    pub fn with_stop_toggled(&self, schedule: &Schedule, station: StationId) -> Option<Line> {
        let mut line = schedule.line.clone();
        let last = line.legs_out();
        if let Some(index) = line.stops[..last].iter().rposition(|stop| stop.station == station) {
            line.stops.remove(index);
            return (index > 0).then_some(line);
        }
        let passes = |call: &usize| {
            schedule.passage.timings[*call].iter().rev().skip(1).any(|timing| timing.0 == station)
        };
        line.stops.insert((0..last).find(passes)? + 1, Stop::at(station));
        Some(line)
    }
}

//! The quickest way to each station from every other, with waits and changes, by the times that
//! trains have really been keeping.
//!
//! Someone who waits takes the first train of any line that gets them there sooner than waiting on
//! would. So lines that share a route share its wait, and a local is no good for a long trip if an
//! express will do better.

use ensen_world::{StationId, TilePos};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::{Demand, StationDemand};
use crate::audit::is_amount;
use crate::ids::LineId;
use crate::rail::{RailView, Service};

/// The bother of a change, in seconds.
pub(crate) const CHANGE: f32 = 20.0;

const NEVER: u16 = u16::MAX;
/// A timetable's frequency is that of the clock's next two hours.
const OUTLOOK: i64 = 2 * 3600;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Call {
    station: StationId,
    /// The index of the call before it, the seconds from there, and those spent here.
    before: u32,
    ride: f32,
    stand: f32,
    /// Trains a second.
    frequency: f32,
    /// Everyone gets off where a train turns back.
    is_end: bool,
}

/// Every call of every line that is running at this time of day.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Services {
    /// In order of their stations.
    by_station: Arc<[u32]>,
    calls: Arc<[Call]>,
}

impl Services {
    pub fn is_sound(&self) -> bool {
        let is_call = |index: u32| (index as usize) < self.calls.len();
        self.by_station.iter().all(|&index| is_call(index))
            && self.calls.iter().all(|call| {
                is_call(call.before)
                    && call.frequency > 0.0
                    && [call.ride, call.stand, call.frequency].into_iter().all(is_amount)
            })
    }

    fn at(&self, station: StationId) -> impl Iterator<Item = &Call> {
        let first =
            self.by_station.partition_point(|&call| self.calls[call as usize].station < station);
        let calls = self.by_station[first..].iter().map(|&call| &self.calls[call as usize]);
        calls.take_while(move |call| call.station == station)
    }
}

/// Trains a second.
fn frequency(id: LineId, service: &Service, rail: RailView) -> f32 {
    let (rate, now, timetable) =
        (f32::from(rail.clock.rate), rail.clock.now(), &service.line.timetable);
    let round = match timetable {
        Some(_) => service.round_time(),
        None => (service.timings.as_flattened().iter().sum::<f32>() * rate) as i64,
    }
    .max(1);
    let running = rail
        .fleet
        .on_line(id)
        .filter(|train| !train.is_held && (train.place.is_some() || timetable.is_some()));
    let most = running.count() as f32 / round as f32;
    let timetabled = timetable.as_ref().map(|timetable| {
        let (from, to) = (now - round / 2, now + OUTLOOK);
        timetable.after(from).take_while(|&time| time <= to).count() as f32 / (to - from) as f32
    });
    timetabled.unwrap_or(most).min(most) * rate
}

impl StationDemand {
    /// For someone who waits at `station`.
    #[inline]
    pub(crate) fn seconds_waiting_at(&self, station: StationId) -> Option<f32> {
        self.seconds_from
            .get(station.0 as usize)
            .filter(|&&seconds| seconds != NEVER)
            .map(|&seconds| seconds.into())
    }

    /// The station to go on from, which may be a walk away, with that walk and all the seconds.
    #[inline]
    pub(crate) fn way_from(
        &self,
        station: StationId,
        there: &Self,
    ) -> Option<(StationId, u8, f32)> {
        let choices = [(station, 0)].into_iter().chain(there.footpaths.iter().copied());
        let ways = choices.filter_map(|(next, walk)| {
            Some((next, walk, self.seconds_waiting_at(next)? + f32::from(walk)))
        });
        ways.min_by(|a, b| a.2.total_cmp(&b.2))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Platform(StationId),
    /// As a train leaves one of its calls.
    Aboard(u32),
}

impl Demand {
    /// Train time from one tile to another by rail, with the walks at both ends.
    pub fn journey_seconds(&self, from: TilePos, to: TilePos) -> Option<f32> {
        let within_walk = |at: TilePos| {
            self.stations().filter_map(move |(id, it)| Some((id, it, it.catchment.walk(at)?)))
        };
        let journeys = within_walk(from).flat_map(|(start, _, first)| {
            let ends = within_walk(to).filter(move |(end, ..)| *end != start);
            ends.filter_map(move |(_, end, last)| {
                Some(f32::from(first) + end.seconds_waiting_at(start)? + f32::from(last))
            })
        });
        journeys.min_by(f32::total_cmp)
    }

    /// Train time from arriving at one station to arriving at another.
    pub fn seconds_between(&self, from: StationId, to: StationId) -> Option<f32> {
        Some(self.at(to)?.way_from(from, self.at(from)?)?.2)
    }

    pub(super) fn read_services(&mut self, rail: RailView) {
        self.stations.iter_mut().flatten().for_each(|it| it.is_served = false);
        let mut calls = Vec::new();
        for (id, service) in
            rail.railway.services().filter(|(_, it)| it.line.trains > 0 && it.route.is_ok())
        {
            let line = &service.line;
            for stop in &line.stops {
                self.at_mut(stop.station).into_iter().for_each(|it| it.is_served = true);
            }
            let (first, count, frequency) =
                (calls.len(), line.call_count(), frequency(id, service, rail));
            calls.extend((0..count).filter(|_| frequency > 0.0).map(|call| Call {
                station: line.call(call).station,
                before: (first + (call + count - 1) % count) as u32,
                ride: service.timings[call][0],
                stand: service.timings[call][1],
                frequency,
                is_end: line.turns_back_at(call),
            }));
        }
        let mut by_station: Vec<u32> = (0..calls.len() as u32).collect();
        by_station.sort_by_key(|&call| calls[call as usize].station);
        self.services = Services { by_station: by_station.into(), calls: calls.into() };
    }

    /// Works backwards from the destination, nearest places first.
    pub(super) fn find_ways_to(&mut self, goal: StationId) {
        let Some(_) = self.at(goal) else { return };
        let services = &self.services;
        let mut waiting = vec![f32::INFINITY; self.stations.len()];
        // Of the lines worth taking at each station: their frequency, and the same weighted by their time.
        let mut worth_taking = vec![(0.0, 0.0); self.stations.len()];
        let mut aboard = vec![f32::INFINITY; services.calls.len()];
        // The bits of a positive float are in the same order as its value.
        let entry = |seconds: f32, place: Place| Reverse((seconds.to_bits(), place));
        let mut frontier = BinaryHeap::from([entry(0.0, Place::Platform(goal))]);
        waiting[goal.0 as usize] = 0.0;
        while let Some(Reverse((bits, place))) = frontier.pop() {
            let seconds = f32::from_bits(bits);
            let mut ride_to = |call: &Call, onward: f32, aboard: &mut [f32]| {
                if onward + call.ride < aboard[call.before as usize] {
                    aboard[call.before as usize] = onward + call.ride;
                    frontier.push(entry(onward + call.ride, Place::Aboard(call.before)));
                }
            };
            match place {
                Place::Platform(station) if seconds == waiting[station.0 as usize] => {
                    let footpaths =
                        self.at(station).into_iter().flat_map(|it| it.footpaths.iter().copied());
                    for (from, walk) in [(station, 0)].into_iter().chain(footpaths) {
                        let onward =
                            seconds + f32::from(walk) + if from == goal { 0.0 } else { CHANGE };
                        services.at(from).for_each(|call| ride_to(call, onward, &mut aboard));
                    }
                }
                Place::Aboard(index) if seconds == aboard[index as usize] => {
                    let call = &services.calls[index as usize];
                    if !call.is_end {
                        ride_to(call, seconds + call.stand, &mut aboard);
                    }
                    let station = call.station.0 as usize;
                    if waiting.get(station).is_some_and(|&so_far| seconds < so_far) {
                        let (frequency, weighted) = &mut worth_taking[station];
                        (*frequency, *weighted) =
                            (*frequency + call.frequency, *weighted + call.frequency * seconds);
                        waiting[station] = (0.5 + *weighted) / *frequency;
                        frontier.push(entry(waiting[station], Place::Platform(call.station)));
                    }
                }
                _ => {}
            }
        }
        if let Some(it) = self.at_mut(goal) {
            it.seconds_from = waiting.into_iter().map(|seconds| seconds.ceil() as u16).collect();
        }
    }
}

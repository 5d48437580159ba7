//! When a trip is due at each call.

use ensen_world::Catalogue;

use super::{Coupling, Service};
use crate::clock::{Clock, ClockTime};
use crate::service::Line;

/// A timetable allows this much more than the shortest running time, to recover from delays.
pub const RECOVERY: f64 = 1.05;
/// In train time: the least by which a portion leaves a junction after its host, and is back there before it.
const APART_SECONDS: f64 = 35.0;

impl Service {
    /// It only turns train time into time on the face.
    pub(super) fn clock(&self) -> Clock {
        Clock { tick: 0, start: 0, rate: self.rate }
    }

    /// Takes on a line with the same stops, on the route that it has.
    pub fn retime(&mut self, line: Line, host: Option<&Self>, catalogue: &Catalogue) {
        self.line = line;
        self.work_out_times(host, catalogue);
    }

    /// From the start of a trip, as published. A trip ends at its last call, and not at call 0.
    pub fn arrival(&self, call: usize) -> ClockTime {
        call.checked_sub(1).map_or(0, |left| {
            (self.offsets[left] + self.running_time(left)).min(self.offsets[call])
        })
    }

    /// What the timetable allows from leaving a call to reaching the next.
    pub fn running_time(&self, call: usize) -> ClockTime {
        let route = self.route.iter();
        route
            .map(|it| {
                self.clock().on_face(it.running_seconds[(call + 1) % it.legs.len()] * RECOVERY)
            })
            .sum()
    }

    /// The train time that a train spends beyond the map on coming to a call, there and back.
    #[inline]
    pub fn seconds_away(&self, call: usize) -> f64 {
        let route = self
            .route
            .as_ref()
            .ok()
            .filter(|it| !it.excursions.is_empty() && self.line.turns_back_at(call));
        route
            .and_then(|it| it.excursion_from(self.line.arrival(call).station))
            .map_or(0.0, |it| 2.0 * it.seconds)
    }

    pub(super) fn work_out_times(&mut self, host: Option<&Self>, catalogue: &Catalogue) {
        let mut coupling = self.line.coupled_to.map(|_| Coupling::of(self, host, catalogue));
        let mut times = Vec::from_iter(self.route.is_ok().then_some(0));
        for call in (1..=self.line.call_count()).filter(|_| self.route.is_ok()) {
            times.push(self.own_time(call, times[call - 1]));
            if let Some((Ok(coupling), host)) = coupling.as_mut().zip(host) {
                self.keep_to_host(&mut times, coupling, host);
            }
        }
        (self.offsets, self.coupling) = (times.into(), coupling);
    }

    /// Of leaving a call, given when it left the one before.
    fn own_time(&self, call: usize, left: ClockTime) -> ClockTime {
        let (line, clock) = (&self.line, self.clock());
        let ready = left
            + self.running_time(call - 1)
            + clock.on_face(self.seconds_away(call))
            + line.dwell(call, &clock);
        let pinned = line.call(call).leaves[usize::from(line.is_on_way_back(call))];
        let pinned = pinned.filter(|_| line.timetable.is_some() && call < line.call_count());
        ready.max(pinned.map_or(0, ClockTime::from))
    }

    /// Moves the last of a portion's times to its host's. Time to spare is spent at its far end.
    fn keep_to_host(&self, times: &mut [ClockTime], coupling: &mut Coupling, host: &Self) {
        let (call, apart) = (times.len() - 1, self.clock().on_face(APART_SECONDS));
        let is_end = call == self.line.call_count();
        match (coupling.host_call(call - 1), coupling.host_call(call)) {
            (Some(_), Some(next)) => times[call] = host.offsets[next],
            (Some(last), None) if is_end && last + 1 == host.line.call_count() => {
                times[call] = host.round_time()
            }
            (Some(last), None) if !is_end => {
                times[call] = times[call].max(host.offsets[last + 1] + apart)
            }
            (None, Some(next)) => {
                let ahead = apart.max(self.line.dwell(call, &self.clock()));
                let spare =
                    host.arrival(next) - ahead - times[call - 1] - self.running_time(call - 1);
                if spare < 0 {
                    return coupling.miss_from(call, -spare);
                }
                times[self.line.legs_out()..call].iter_mut().for_each(|time| *time += spare);
                times[call] = host.offsets[next];
            }
            _ => {}
        }
    }
}

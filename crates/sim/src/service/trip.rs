//! When a train is due to leave each stop.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Line, Stop};
use crate::clock::{Clock, ClockTime};
use crate::ids::LineId;

/// A timetable allows this much more than the shortest running time, to recover from delays.
pub const RECOVERY: f64 = 1.05;

/// A trip is known by when it leaves its line's first stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TripId {
    pub line: LineId,
    pub start: ClockTime,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trip {
    pub id: TripId,
    /// If not, it was made as an evenly spaced train set out, and its times are only expected.
    pub is_timetabled: bool,
    /// As [`Line::departure_offsets`] gives them.
    pub(crate) offsets: Arc<[ClockTime]>,
}

impl Trip {
    /// One past the last call is when its vehicle is ready again. `None` while its line has no route.
    pub fn departure(&self, call: usize) -> Option<ClockTime> {
        Some(self.id.start + self.offsets.get(call)?)
    }
}

impl Line {
    pub fn dwell(&self, call: usize, clock: &Clock) -> ClockTime {
        let (stop, is_back) = (self.call(call), call % self.call_count() >= self.stops.len());
        let dwell = stop.dwell_back.filter(|_| is_back).or(stop.dwell);
        dwell.map_or(clock.on_face(Stop::DWELL_SECONDS), ClockTime::from)
    }

    /// The least that a stop takes. A late train cuts a long one short, to get back on time.
    pub fn boarding(&self, call: usize, clock: &Clock) -> ClockTime {
        let usual = self.timetable.as_ref().map(|_| clock.on_face(Stop::DWELL_SECONDS));
        self.dwell(call, clock).min(usual.unwrap_or(ClockTime::MAX))
    }

    /// From leaving the first stop to leaving `call`, given the shortest running time to each call.
    /// One past the last call is a whole round.
    pub fn time_to(&self, call: usize, running_seconds: &[f64], clock: &Clock) -> ClockTime {
        (1..=call).map(|call| self.leg_time(call, running_seconds, clock)).sum()
    }

    pub fn round_time(&self, running_seconds: &[f64], clock: &Clock) -> ClockTime {
        self.time_to(self.call_count(), running_seconds, clock)
    }

    /// [`Line::time_to`] for each call, and for the whole round.
    pub fn departure_offsets(&self, running_seconds: &[f64], clock: &Clock) -> Vec<ClockTime> {
        let later = (1..=self.call_count()).scan(0, |time, call| {
            *time += self.leg_time(call, running_seconds, clock);
            Some(*time)
        });
        [0].into_iter().chain(later).collect()
    }

    fn leg_time(&self, call: usize, running_seconds: &[f64], clock: &Clock) -> ClockTime {
        clock.on_face(running_seconds[call % running_seconds.len()] * RECOVERY)
            + self.dwell(call, clock)
    }
}

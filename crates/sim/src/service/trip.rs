//! When a train is due to leave each stop.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Line, Stop};
use crate::clock::{Clock, ClockTime};
use crate::ids::LineId;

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
    /// As its service has them.
    pub(crate) offsets: Arc<[ClockTime]>,
}

impl Trip {
    /// One past the last call is when its vehicle is ready again. `None` while its line has no route.
    pub fn departure(&self, call: usize) -> Option<ClockTime> {
        Some(self.id.start + self.offsets.get(call)?)
    }
}

impl Line {
    pub fn usual_dwell(&self, clock: &Clock) -> ClockTime {
        clock.on_face(
            Stop::DWELL_SECONDS + Stop::WAGON_SECONDS * self.formation.wagon_count() as f64,
        )
    }

    pub fn dwell(&self, call: usize, clock: &Clock) -> ClockTime {
        let (stop, is_back) = (self.call(call), self.is_on_way_back(call));
        let dwell = stop.dwell_back.filter(|_| is_back).or(stop.dwell);
        dwell.map_or_else(|| self.usual_dwell(clock), ClockTime::from)
    }

    /// The least that a stop takes. A late train cuts a long one short, to get back on time.
    pub fn boarding(&self, call: usize, clock: &Clock) -> ClockTime {
        let usual = self.timetable.as_ref().map(|_| clock.on_face(Stop::DWELL_SECONDS));
        self.dwell(call, clock).min(usual.unwrap_or(ClockTime::MAX))
    }
}

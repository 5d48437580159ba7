//! An evening on which people come from all along the line to one station, and then all go home at once.

use ensen_world::StationId;
use serde::{Deserialize, Serialize};

use crate::clock::{Clock, ClockTime, DAY};

/// The share of the people in reach who wish to go.
const VISITORS: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Festival {
    pub station: StationId,
    pub day: u32,
}

impl Festival {
    /// Trips for each resident of another place, as a daily rate: to the festival, and home from it.
    pub(super) fn trips(self, time: ClockTime) -> [f32; 2] {
        let shares = match time.rem_euclid(DAY) / 3600 {
            _ if Clock::day_of(time) != self.day => [0.0; 2],
            16..20 => [0.25, 0.0],
            20..22 => [0.0, 0.5],
            _ => [0.0; 2],
        };
        shares.map(|share| 24.0 * VISITORS * share)
    }
}

//! What a line's trains do at one station.

use ensen_world::StationId;
use serde::{Deserialize, Serialize};

use crate::ids::LineId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    pub station: StationId,
    /// Seconds on the clock face. By default, [`Stop::DWELL_SECONDS`] of train time.
    pub dwell: Option<u16>,
    /// On the way back, if that differs.
    pub dwell_back: Option<u16>,
    /// The platforms that it may use, numbered from 1. None listed means any.
    pub platforms: Vec<u8>,
    /// On the way back, if any are listed.
    #[serde(default)]
    pub platforms_back: Vec<u8>,
    pub hold: Option<Hold>,
    /// It leaves no sooner than this many seconds after its trip began: on the way out, and back.
    #[serde(default)]
    pub leaves: [Option<u32>; 2],
    /// The doors stay shut. It stops only to wait for its time, or for another train.
    #[serde(default)]
    pub is_wait_only: bool,
    /// On the way out, it waits up to so many minutes for its wagons to fill.
    #[serde(default)]
    pub full_load: Option<u16>,
}

impl Stop {
    pub const DWELL_SECONDS: f64 = 10.0;
    /// More for each wagon, in which a crane empties it and fills it.
    pub const WAGON_SECONDS: f64 = 4.0;
    /// From the start of a trip.
    pub const LATEST_SECONDS: u32 = 24 * 3600;

    pub fn at(station: StationId) -> Self {
        Self {
            station,
            dwell: None,
            dwell_back: None,
            platforms: Vec::new(),
            platforms_back: Vec::new(),
            hold: None,
            leaves: [None; 2],
            is_wait_only: false,
            full_load: None,
        }
    }
}

/// A reason to wait for a train of another line, if one is near.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hold {
    ToBeOvertakenBy(LineId),
    ToConnectWith(LineId),
}

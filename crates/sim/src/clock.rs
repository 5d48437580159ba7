//! Ticks, and the clock face that runs faster than they do.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub const TICKS_PER_SECOND: u64 = 4;
pub const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;
pub const DAY: ClockTime = 24 * 3600;

/// Train time in a day at the default clock rate. Travel, growth and costs are all set for this long,
/// so that a railway pays the same at any rate.
pub(crate) const USUAL_DAY_SECONDS: f64 = 14_400.0;

pub(crate) const USUAL_DAY_TICKS: u64 = USUAL_DAY_SECONDS as u64 * TICKS_PER_SECOND;

/// Seconds on the clock face since the first Monday began.
pub type ClockTime = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    pub tick: u64,
    pub start: ClockTime,
    /// Seconds of the face in one second of the trains'.
    pub rate: u16,
}

impl Clock {
    pub fn now(&self) -> ClockTime {
        self.start + (self.tick * u64::from(self.rate) / TICKS_PER_SECOND) as ClockTime
    }

    /// Day 1 is the first Monday.
    pub fn day(&self) -> u32 {
        Self::day_of(self.now())
    }

    pub fn day_of(time: ClockTime) -> u32 {
        (time.div_euclid(DAY) + 1) as u32
    }

    /// From now on. The face goes on from where it is.
    pub(crate) fn set_rate(&mut self, rate: u16) {
        let now = self.now();
        self.rate = rate;
        self.start += now - self.now();
    }

    /// Train time since the start.
    pub fn seconds(&self) -> f64 {
        self.tick as f64 * TICK_SECONDS
    }

    /// How long `seconds` of train time take on the face.
    pub fn on_face(&self, seconds: f64) -> ClockTime {
        (seconds * f64::from(self.rate)).ceil() as ClockTime
    }
}

/// Minutes since midnight, written `"HH:MM"`. A timetable's day may run on to 47:59.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeOfDay(pub u16);

impl TimeOfDay {
    pub const LATEST: Self = Self(48 * 60 - 1);

    pub fn from_minutes(minutes: u16) -> Option<Self> {
        Some(Self(minutes)).filter(|&time| time <= Self::LATEST)
    }

    pub fn of(time: ClockTime) -> Self {
        Self((time.rem_euclid(DAY) / 60) as u16)
    }

    pub fn seconds(self) -> ClockTime {
        ClockTime::from(self.0) * 60
    }
}

impl FromStr for TimeOfDay {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.trim().split_once(':').filter(|(_, minutes)| minutes.len() == 2);
        match parts.map(|(hours, minutes)| (hours.parse::<u16>(), minutes.parse::<u16>())) {
            Some((Ok(hours @ ..48), Ok(minutes @ ..60))) => Ok(Self(hours * 60 + minutes)),
            _ => Err(format!("{text:?} is not a time; write one like \"07:30\"")),
        }
    }
}

impl TryFrom<String> for TimeOfDay {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.0 / 60, self.0 % 60)
    }
}

impl From<TimeOfDay> for String {
    fn from(time: TimeOfDay) -> Self {
        time.to_string()
    }
}

//! What vehicles carry.

use ensen_world::StationId;
use serde::{Deserialize, Serialize};

use crate::audit::is_count;

/// At one station, or on one train.
const MAX_COUNT: u64 = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cargo {
    Passengers,
}

/// Some of one cargo, bound for one place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Load {
    pub cargo: Cargo,
    pub destination: StationId,
    pub count: u32,
    /// The tick at which it reaches its platform.
    pub since: u64,
    /// What all of it still has to pay, of the fare that it agreed to when it set out.
    pub fare: u32,
}

impl Load {
    /// Leaves the rest.
    pub(crate) fn split_off(&mut self, count: u32) -> Self {
        let fare = (u64::from(self.fare) * u64::from(count) / u64::from(self.count)) as u32;
        (self.count, self.fare) = (self.count - count, self.fare - fare);
        Self { count, fare, ..*self }
    }

    pub(crate) fn are_sound<'a>(mut loads: impl Iterator<Item = &'a Self> + Clone) -> bool {
        loads.clone().map(|load| u64::from(load.count)).sum::<u64>() < MAX_COUNT
            && loads.all(|load| is_count(load.since))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aboard {
    pub load: Load,
    /// Where it got on, and where it gets off.
    pub from: StationId,
    pub until: StationId,
}

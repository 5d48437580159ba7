//! What vehicles carry.

use ensen_world::StationId;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::audit::is_count;
use crate::ids::LineId;

/// In one journey.
pub const MAX_RIDES: usize = 4;
/// People give up so long after their train was due.
pub const PATIENCE_SECONDS: u16 = 600;

/// At one station, or on one train.
const MAX_COUNT: u64 = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedRide {
    pub line: LineId,
    pub from: StationId,
    pub until: StationId,
    /// The tick, if it is published.
    pub leaves: Option<u64>,
    /// The seconds that are expected on the platform, and aboard.
    pub wait: u16,
    pub seconds: u16,
    /// The most that has been agreed to.
    pub surcharge: u16,
}

/// The rides that are left, the next first. Without any, a way is found at the next chance.
pub type Plan = SmallVec<PlannedRide, 2>;

/// Some people who are bound for one place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Load {
    pub destination: StationId,
    pub count: u32,
    /// The tick at which it reaches its platform.
    pub since: u64,
    /// What all of it still has to pay, of the fare that it agreed to when it set out.
    pub fare: u32,
    /// The tick at which it expects to leave that platform.
    pub due: u64,
    pub plan: Plan,
}

impl Load {
    /// Leaves the rest.
    pub(crate) fn split_off(&mut self, count: u32) -> Self {
        let fare = (u64::from(self.fare) * u64::from(count) / u64::from(self.count)) as u32;
        (self.count, self.fare) = (self.count - count, self.fare - fare);
        Self { count, fare, ..self.clone() }
    }

    pub(crate) fn are_sound<'a>(mut loads: impl Iterator<Item = &'a Self> + Clone) -> bool {
        loads.clone().map(|load| u64::from(load.count)).sum::<u64>() < MAX_COUNT
            && loads.all(|load| {
                is_count(load.since | load.due)
                    && load.plan.len() <= MAX_RIDES
                    && load.plan.iter().filter_map(|it| it.leaves).all(is_count)
            })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aboard {
    pub load: Load,
    /// Where it got on, and where it gets off.
    pub from: StationId,
    pub until: StationId,
}

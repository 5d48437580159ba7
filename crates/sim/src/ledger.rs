//! What money is booked under.

use ensen_world::StationId;
use serde::{Deserialize, Serialize};

use crate::ids::{FacilityId, LineId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LedgerCategory {
    Fares,
    Freight,
    Takings,
    Running,
    Upkeep,
    Staff,
    Interest,
    Building,
    Trains,
    Land,
    /// From a scenario's events.
    Grants,
}

impl LedgerCategory {
    pub const ALL: [Self; 11] = {
        use LedgerCategory::*;
        [Fares, Freight, Takings, Running, Upkeep, Staff, Interest, Building, Trains, Land, Grants]
    };

    /// Whether it counts towards profit.
    pub fn is_running(self) -> bool {
        !matches!(self, Self::Building | Self::Trains | Self::Land | Self::Grants)
    }
}

/// A fare is in the account of its line and also in that of the station where its ride began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AccountId {
    Line(LineId),
    Station(StationId),
    Business(FacilityId),
}

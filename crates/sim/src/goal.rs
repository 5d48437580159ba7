//! What a scenario can ask for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Goal {
    Population(u64),
    Town {
        name: String,
        population: u64,
    },
    /// Who arrived in the last 24 hours.
    Passengers(u64),
    /// Cash less the loan.
    Money(i64),
    /// Over the last 24 hours, leaving out what was built, bought and sold.
    Profit(i64),
    /// From the middle of one town to that of another, with walks, waits and changes.
    Link {
        from: String,
        to: String,
        minutes: u32,
    },
    /// Of every hundred who set out in the last 24 hours, at least so many did not give up.
    Carried(u8),
    /// Tonnes that were delivered by rail in the last 24 hours.
    Freight(u64),
    /// Of every hundred departures by a timetable in the last 24 hours, so many were on time.
    Punctual(u8),
    /// The longest gap between departures from a town in the last 24 hours, leaving out the night.
    Frequency {
        town: String,
        minutes: u32,
    },
    /// The last day for the other goals. It is of use only as an optional one.
    WonBy(u32),
}

impl Goal {
    pub fn is_sound(&self) -> bool {
        !matches!(self, Self::Carried(101..) | Self::Punctual(101..))
    }

    pub fn towns(&self) -> impl Iterator<Item = &str> {
        let names = match self {
            Self::Town { name, .. } | Self::Frequency { town: name, .. } => [Some(name), None],
            Self::Link { from, to, .. } => [Some(from), Some(to)],
            _ => [None, None],
        };
        names.into_iter().flatten().map(String::as_str)
    }
}

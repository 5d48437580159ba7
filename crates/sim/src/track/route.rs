//! The track that a line uses: one round of legs that it can keep running for ever, and further
//! legs to other platforms that it may take when its own is busy.

use std::sync::Arc;

use ensen_world::StationId;
use ensen_world::track::{Network, Way};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    /// The call that it leads to.
    pub call: usize,
    pub station: StationId,
    /// The last way of the berth that it leaves.
    pub from: Way,
    /// Whether the train turns back before it sets out.
    pub reverses: bool,
    /// From just beyond one berth to the end of the next. At a switchback, a way is followed by its
    /// own reverse.
    pub ways: Vec<Way>,
    /// How many of those are the berth, and its metres.
    pub berth_ways: usize,
    pub berth_metres: f64,
    pub platform: u8,
    /// One train's own way back to its line. The usage does not know of it.
    pub is_detour: bool,
}

impl Leg {
    /// A berth alone, for a train that starts there.
    pub(crate) fn standing(
        call: usize,
        (station, platform): (StationId, u8),
        ways: Vec<Way>,
        network: &Network,
    ) -> Self {
        let (from, berth_ways, berth_metres) = (ways[0], ways.len(), network.length_m(&ways));
        Self {
            call,
            station,
            from,
            reverses: false,
            ways,
            berth_ways,
            berth_metres,
            platform,
            is_detour: false,
        }
    }

    pub fn berth(&self) -> &[Way] {
        &self.ways[self.ways.len() - self.berth_ways..]
    }

    pub fn last(&self) -> Way {
        self.ways[self.ways.len() - 1]
    }

    /// Whether the train reverses once it has come so many ways along.
    #[inline]
    pub fn turns_after(&self, ways: usize) -> bool {
        ways > 0 && self.ways.get(ways) == Some(&self.ways[ways - 1].reversed())
    }

    pub(crate) fn has_turns(&self) -> bool {
        between_turns(&self.ways).nth(1).is_some()
    }

    /// How far short of its end a train stops, to stand in the middle of the platform.
    pub fn stop_short(&self, train_length: f64) -> f64 {
        stop_short(self.berth_metres, train_length)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RouteError {
    NoPlatform {
        station: StationId,
        tiles: u8,
    },
    NoRoute {
        from: StationId,
        to: StationId,
    },
    /// It has no stop in the street that the line's buses or trams can use.
    NoStop {
        station: StationId,
    },
    /// No road, or none with rails, leads there and on again.
    NoStreet {
        from: StationId,
        to: StationId,
    },
    /// Its trains can get there, but not to the track that leads back.
    NoCrossover {
        station: StationId,
    },
    /// Its trains would stall on the only way.
    TooSteep {
        from: StationId,
        to: StationId,
    },
    /// They are electric, and some of the way is not.
    NoWire {
        from: StationId,
        to: StationId,
    },
    /// They would run into their own tails.
    TooTight {
        from: StationId,
        to: StationId,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// By the call that they lead to, the preferred first.
    pub legs: Vec<Vec<Arc<Leg>>>,
    /// Train time from the call before to each call, with nothing in the way.
    pub running_seconds: Vec<f64>,
    pub metres: Vec<f64>,
    /// The berths that a one-way line starts from. Others start from where they end.
    pub(crate) starts: Vec<Arc<Leg>>,
    /// The calls at which it splits or joins. Its trains may wait there, whoever else uses the platform.
    pub(crate) junctions: Vec<usize>,
    /// For each end of the line that is at a gateway.
    pub excursions: Vec<Excursion>,
}

/// The run from a gateway to the city beyond the map, or as far back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excursion {
    pub station: StationId,
    pub seconds: f64,
    pub metres: f64,
}

impl Route {
    /// Those whose berths a train may leave a call from.
    pub fn berths(&self, call: usize) -> &[Arc<Leg>] {
        if call == 0 && !self.starts.is_empty() {
            &self.starts
        } else {
            &self.legs[call % self.legs.len()]
        }
    }

    pub(crate) fn all_legs(&self) -> impl Iterator<Item = &Arc<Leg>> {
        self.legs.iter().flatten().chain(&self.starts)
    }

    #[inline]
    pub fn excursion_from(&self, station: StationId) -> Option<&Excursion> {
        self.excursions.iter().find(|it| it.station == station)
    }

    /// The legs that lead on from the berth at the end of `leg`.
    #[inline]
    pub(crate) fn after(&self, leg: &Leg) -> impl Iterator<Item = &Arc<Leg>> {
        let berth = leg.last();
        self.legs[(leg.call + 1) % self.legs.len()].iter().filter(move |next| next.from == berth)
    }

    /// Every way of every leg; some more than once.
    pub fn ways(&self) -> impl Iterator<Item = Way> {
        self.legs.iter().flatten().flat_map(|leg| leg.ways.iter().copied())
    }

    pub fn is_by_street(&self) -> bool {
        self.ways().any(|way| way.piece().is_lane())
    }

    /// The platform that a call prefers.
    pub fn platform(&self, call: usize) -> u8 {
        self.berths(call)[0].platform
    }
}

pub(super) fn between_turns(ways: &[Way]) -> impl Iterator<Item = &[Way]> {
    ways.chunk_by(|way, next| *next != way.reversed())
}

pub(super) fn stop_short(berth_metres: f64, train_length: f64) -> f64 {
    ((berth_metres - train_length) / 2.0).max(0.0)
}

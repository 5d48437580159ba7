//! Places on which a scenario has rules of its own: gateways, and speed limits.

use ensen_world::Zone;
use ensen_world::{StationId, TilePos, TileRect, World};
use serde::{Deserialize, Serialize};

/// A place at the map's edge, from which the track goes on to a city beyond it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gateway {
    /// The city's.
    pub name: String,
    pub at: TilePos,
    pub people: u32,
    /// From the edge to the city.
    pub km: u8,
}

impl Gateway {
    pub const MAX_COUNT: usize = 100;
    pub const MAX_PEOPLE: u32 = 1_000_000;
    pub const MAX_KM: u8 = 50;
    /// In tiles: from the map's edge to a gateway, and from that to its station's nearest platform.
    pub const REACH: i32 = 4;

    /// The one that a station serves.
    pub fn of<'a>(gateways: &'a [Self], station: StationId, world: &World) -> Option<&'a Self> {
        let network = world.network();
        gateways.iter().find(|gateway| {
            let mut pieces = network.at_station(station).iter();
            pieces.any(|&id| gateway.area().contains(network[id].start.tile()))
                && !world.is_yard(station)
        })
    }

    /// Where its station must reach into.
    pub fn area(&self) -> TileRect {
        TileRect::of(self.at).grown(Self::REACH)
    }

    pub fn metres(&self) -> f64 {
        f64::from(self.km) * 1000.0
    }

    pub fn is_at_edge_of(&self, map: TileRect) -> bool {
        map.contains(self.at) && !map.grown(-Self::REACH).contains(self.at)
    }

    pub(crate) fn is_sound(&self) -> bool {
        (1..=Self::MAX_PEOPLE).contains(&self.people) && (1..=Self::MAX_KM).contains(&self.km)
    }
}

/// For all track in the box that two tiles span, whoever lays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpeedLimit {
    pub from: TilePos,
    pub to: TilePos,
    pub kmh: u16,
}

impl SpeedLimit {
    pub const MAX_COUNT: usize = 200;
    pub const KMH: std::ops::RangeInclusive<u16> = 5..=400;

    pub fn area(&self) -> TileRect {
        TileRect::spanning(self.from, self.to)
    }
}

/// Towns build nothing higher than this between two corners, which keeps a village a village.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrowthLimit {
    pub from: TilePos,
    pub to: TilePos,
    /// With [`Zone::Farm`] they build nothing at all.
    pub up_to: Zone,
}

impl GrowthLimit {
    pub const MAX_COUNT: usize = 500;

    pub fn area(&self) -> TileRect {
        TileRect::spanning(self.from, self.to)
    }

    /// The strictest of those that touch a plot.
    pub fn on(limits: &[Self], plot: TileRect) -> Zone {
        let touching =
            limits.iter().filter(|it| it.area().intersection(plot).size().min_element() > 0);
        touching.map(|it| it.up_to).min().unwrap_or(Zone::Towers)
    }
}

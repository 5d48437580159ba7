//! What companies' shops, hotels and offices take, and what they cost.

use std::collections::BTreeMap;

use ensen_world::{Structure, TilePos, World};

use super::{Economy, Meter, Rate};
use crate::demand::{Demand, closeness};

/// Shares of a business's price, each day: what it takes when it is full, and what it costs.
const TAKINGS: f64 = 0.16;
const STAFF: f64 = 0.04;
/// The share of a station's passengers who would use a business at its door.
const CUSTOM: f32 = 0.5;

/// How a business is doing, for a usual day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trade {
    /// From 0 to 1.
    pub fullness: f32,
    pub takings: i64,
    pub costs: i64,
}

/// Each business's, with `planned` among them if that is given. Those near one station share its passengers.
pub fn trades(
    world: &World,
    demand: &Demand,
    planned: Option<Structure>,
) -> Vec<(Structure, Trade)> {
    let catalogue = world.catalogue();
    let room = |business: &Structure| catalogue.structure(business.kind).uses.total().max(1) as f32;
    let sited = world.businesses().chain(planned).map(|business| {
        (business, demand.nearest(TilePos::containing(business.footprint(catalogue).centre())))
    });
    let sited: Vec<_> = sited.collect();
    let mut rooms = BTreeMap::new();
    for (business, nearest) in &sited {
        *rooms.entry(nearest.map(|(id, ..)| id)).or_insert(0.0) += room(business);
    }
    let trades = sited.into_iter().map(|(business, nearest)| {
        let custom =
            nearest.map_or(0.0, |(_, station, walk)| CUSTOM * station.footfall * closeness(walk));
        let fullness = (custom / rooms[&nearest.map(|(id, ..)| id)]).min(1.0);
        let price = catalogue.structure(business.kind).price.unwrap_or(0) as f64
            * f64::from(demand.earnings);
        let (takings, costs) =
            ((price * TAKINGS * f64::from(fullness)) as i64, (price * STAFF) as i64);
        (business, Trade { fullness, takings, costs })
    });
    trades.collect()
}

impl Economy {
    pub(super) fn rates_of(
        &self,
        business: &Structure,
        trade: Trade,
    ) -> impl Iterator<Item = Rate> + use<> {
        business.owner.zip(self.business_at(business.at)).into_iter().flat_map(
            move |(owner, id)| {
                [
                    Rate::new(owner, Meter::Takings(id), trade.takings as f64),
                    Rate::new(owner, Meter::Staff(id), trade.costs as f64),
                ]
            },
        )
    }
}

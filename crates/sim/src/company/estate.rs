//! The company's land and businesses.

use std::collections::BTreeMap;

use ensen_world::{Cover, Structure, TilePos, TileRect};

use super::{Heading, Holder};
use crate::people::closeness;
use crate::{Game, Planned};

/// The agent's share of a sale, in per cent.
const COMMISSION: i64 = 10;
/// No more land than this many tiles a side changes hands at once.
const MAX_SIDE: i32 = 64;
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

impl Game {
    pub fn owns_land(&self, at: TilePos) -> bool {
        self.state.company.land.contains(&at)
    }

    pub(crate) fn prepare_deeds(&self, area: TileRect, is_purchase: bool) -> Planned {
        let area = area.intersection(self.world.area());
        let area = TileRect::new(area.min, area.size().min(glam::IVec2::splat(MAX_SIDE)));
        let is_for_sale = |at: TilePos| {
            let tile = self.world.tile(at).filter(|_| self.world.network().on_tile(at).is_empty());
            tile.is_some_and(|tile| {
                !tile.is_wet() && !tile.ground.is_road() && tile.cover != Cover::BUILT
            })
        };
        let is_meant =
            |&at: &TilePos| self.owns_land(at) != is_purchase && (!is_purchase || is_for_sale(at));
        let tiles: Vec<TilePos> = area.tiles().filter(is_meant).collect();
        let worth: i64 = tiles.iter().map(|&at| self.land_price(at)).sum();
        Planned::Deeds {
            tiles,
            is_purchase,
            price: if is_purchase { worth } else { -worth * (100 - COMMISSION) / 100 },
        }
    }

    /// Each business's, with `planned` among them if that is given. Those near one station share its passengers.
    pub fn trades(&self, planned: Option<Structure>) -> Vec<(Structure, Trade)> {
        let catalogue = self.world.catalogue();
        let room =
            |business: &Structure| catalogue.structure(business.kind).uses.total().max(1) as f32;
        let sited = self.world.businesses().chain(planned).map(|business| {
            (
                business,
                self.state
                    .people
                    .nearest_hub(TilePos::containing(business.footprint(catalogue).centre())),
            )
        });
        let sited: Vec<_> = sited.collect();
        let mut rooms = BTreeMap::new();
        for (business, nearest) in &sited {
            *rooms.entry(nearest.map(|(id, ..)| id)).or_insert(0.0) += room(business);
        }
        let trades = sited.into_iter().map(|(business, nearest)| {
            let custom =
                nearest.map_or(0.0, |(_, hub, walk)| CUSTOM * hub.footfall * closeness(walk));
            let fullness = (custom / rooms[&nearest.map(|(id, ..)| id)]).min(1.0);
            let price = catalogue.structure(business.kind).price.unwrap_or(0) as f64;
            let (takings, costs) =
                ((price * TAKINGS * f64::from(fullness)) as i64, (price * STAFF) as i64);
            (business, Trade { fullness, takings, costs })
        });
        trades.collect()
    }

    pub(super) fn trade(&mut self) {
        let share = self.hour_share();
        for (business, trade) in self.trades(None) {
            let room = self.world.catalogue().structure(business.kind).uses.total() as f64;
            let [takings, costs, people] =
                [trade.takings as f64, trade.costs as f64, room * f64::from(trade.fullness)]
                    .map(|daily| (daily * share).round() as i64);
            let company = &mut self.state.company;
            company.book(Heading::Takings, takings);
            company.book(Heading::Staff, -costs);
            company.figures(Holder::Business(business.at)).add(takings, costs, people as u64);
        }
    }
}

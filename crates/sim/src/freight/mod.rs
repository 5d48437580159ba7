//! Industries and their cargo. Lorries take whatever the railway does not.
//!
//! An industry at work is a *firm*. What it sends is a *consignment*, which has a customer, a price
//! and a deadline from the start, so no way of carrying it can earn more than another.

mod contracts;
mod firms;
mod loading;
mod view;
mod ways;

use std::collections::{BTreeMap, VecDeque};

use ensen_world::{CargoId, CompanyId, StationId, TilePos, World};
use serde::{Deserialize, Serialize};

pub use self::contracts::Contract;
pub use self::firms::Firm;
pub use self::view::{FreightView, Shipment};
use self::ways::Ways;
pub use self::ways::stations_serving;
use crate::audit::{is_amount, is_count};
use crate::clock::{Clock, USUAL_DAY_TICKS};
use crate::events::Events;
use crate::fleet::Fleet;
use crate::ids::{LineId, VehicleId};
use crate::places::Gateway;
use crate::rail::{RailView, Railway};
use crate::service::Lines;

const HOUR_TICKS: u64 = USUAL_DAY_TICKS / 24;
/// Firms make their cargo this often.
const CYCLE_TICKS: u64 = HOUR_TICKS / 10;
/// Far more than any consignment or any wagon holds.
const MAX_TONNES: u32 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Consignment {
    pub cargo: CargoId,
    pub tonnes: u32,
    /// A firm, and a firm or a gateway.
    pub from: TilePos,
    pub to: TilePos,
    /// For a tonne that is on time.
    pub price: f32,
    /// A tick.
    pub due: u64,
    /// Those who have carried it, and share its price by the seconds of their rides.
    pub(crate) rides: Vec<(LineId, CompanyId, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Carried {
    pub consignment: Consignment,
    pub from: StationId,
    pub until: StationId,
    pub seconds: u32,
}

/// Of one cargo, since the game began. What was made and is in no other count is on its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tonnage {
    pub made: u64,
    pub by_rail: u64,
    pub by_lorry: u64,
    pub lost: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Freight {
    /// By their north-west tiles.
    pub firms: BTreeMap<TilePos, Firm>,
    /// Oldest first.
    pub waiting: BTreeMap<StationId, Vec<Consignment>>,
    pub aboard: BTreeMap<VehicleId, Vec<Carried>>,
    pub tonnage: BTreeMap<CargoId, Tonnage>,
    pub contracts: Vec<Contract>,
    /// All that had been delivered by rail at each of the last hours, oldest first.
    pub hourly: VecDeque<u64>,
    /// The firms that have building materials in stock.
    builders: Vec<TilePos>,
    /// `None` once lines or firms have changed.
    ways: Option<Ways>,
}

/// Sees to all cargo.
pub(crate) struct Shipper<'a> {
    pub clock: &'a Clock,
    pub world: &'a World,
    pub gateways: &'a [Gateway],
    pub seed: u64,
    /// The share of the usual prices that shippers pay.
    pub earnings: f32,
    pub lines: &'a Lines,
    pub railway: &'a Railway,
    pub fleet: &'a mut Fleet,
    pub freight: &'a mut Freight,
    pub events: &'a mut Events,
}

impl Shipper<'_> {
    fn rail(&self) -> RailView<'_> {
        RailView {
            clock: self.clock,
            world: self.world,
            lines: self.lines,
            fleet: self.fleet,
            railway: self.railway,
        }
    }

    /// Before the trains move.
    #[inline]
    pub fn work(&mut self) {
        if !self.freight.aboard.is_empty() {
            self.take_back_stranded();
        }
        if self.clock.tick.is_multiple_of(CYCLE_TICKS) {
            self.run_cycle();
        }
    }

    fn run_cycle(&mut self) {
        self.catch_up();
        if self.freight.firms.is_empty() && self.freight.waiting.is_empty() {
            return;
        }
        self.clear_overdue();
        self.produce();
        self.load_standing_trains();
        if self.clock.tick.is_multiple_of(USUAL_DAY_TICKS) {
            self.review_firms();
        }
        if self.clock.tick.is_multiple_of(HOUR_TICKS) {
            self.review_contracts();
        }
    }

    /// With firms that have opened or closed, and with lines that have changed.
    pub fn catch_up(&mut self) {
        self.freight.register_firms(self.world);
        if self.freight.ways.is_none() {
            self.freight.ways = Some(Ways::of(self.rail(), self.gateways));
        }
    }
}

impl Freight {
    pub fn forget_ways(&mut self) {
        self.ways = None;
    }

    fn count(&mut self, cargo: CargoId) -> &mut Tonnage {
        self.tonnage.entry(cargo).or_default()
    }

    fn delivered(&self) -> u64 {
        self.tonnage.values().map(|it| it.by_rail).sum()
    }

    /// On each hour of the clock face.
    pub fn take_sample(&mut self) {
        if !self.tonnage.is_empty() {
            self.hourly.push_back(self.delivered());
            self.hourly.drain(..self.hourly.len().saturating_sub(25));
        }
    }

    pub fn is_sound(&self, world: &World, fleet: &Fleet, companies: usize) -> bool {
        let is_cargo = |cargo: CargoId| usize::from(cargo.0) < world.catalogue().cargoes.len();
        let are_on_map = |places: [TilePos; 2]| places.iter().all(|&at| world.area().contains(at));
        let carried = self.aboard.values().flatten().map(|it| &it.consignment);
        let mut consignments = self.waiting.values().flatten().chain(carried);
        let mut loads = fleet.iter().flat_map(|it| it.wagon_loads.iter().flatten());
        consignments.all(|it| {
            is_cargo(it.cargo)
                && (1..MAX_TONNES).contains(&it.tonnes)
                && are_on_map([it.from, it.to])
                && is_amount(it.price)
                && is_count(it.due)
                && it.rides.iter().all(|ride| usize::from(ride.1.0) < companies)
        }) && loads.all(|&(cargo, tonnes)| is_cargo(cargo) && tonnes < MAX_TONNES)
            && fleet.iter().all(|it| it.wagon_loads.len() <= it.formation.wagon_count())
            && self.firms.values().all(Firm::is_sound)
            && self.builders.iter().all(|&at| world.area().contains(at))
            && self
                .ways
                .iter()
                .flat_map(|it| &it.outlets)
                .all(|(&at, it)| are_on_map([at, it.customer]) && is_amount(it.price))
            && self.tonnage.iter().all(|(&cargo, it)| {
                is_cargo(cargo) && is_count(it.made | it.by_rail | it.by_lorry | it.lost)
            })
            && self
                .contracts
                .iter()
                .all(|it| is_cargo(it.cargo) && are_on_map([it.from, it.to]) && it.is_sound())
    }
}

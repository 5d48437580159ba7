//! Companies and their money. Cash moves only as [`Economy::hear`] is told by an event.

mod accountant;
mod books;
mod business;
mod company;
mod meters;

use std::collections::BTreeMap;

use ensen_world::{CompanyId, Prices, TilePos, World};
use serde::{Deserialize, Serialize};

pub(crate) use self::accountant::Accountant;
pub use self::books::{Account, Books, Figures, Sample};
pub use self::business::Trade;
pub(crate) use self::business::trades;
pub use self::company::Company;
pub(crate) use self::meters::{Meter, Meters, Rate};
use crate::events::Event;
use crate::ids::FacilityId;

pub const PRICES: Prices = Prices {
    track: [400, 1600, 2400, 3200],
    wire: 100,
    platform: 2000,
    lifting: 50,
    clearing: 20,
    pulling_down: 500,
    earth: 40,
    grove: 30,
    road: 300,
    tramway: 360,
    stop: 400,
    resale: 70,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Economy {
    /// By id. The first is the player's.
    pub(crate) companies: Vec<Company>,
    /// By their north-west tiles.
    pub(crate) businesses: BTreeMap<TilePos, FacilityId>,
    pub(crate) meters: Meters,
}

impl Economy {
    pub(crate) fn new(cash: i64) -> Self {
        Self {
            companies: vec![Company::new(cash)],
            businesses: BTreeMap::new(),
            meters: Meters::default(),
        }
    }

    pub fn company(&self, id: CompanyId) -> Option<&Company> {
        self.companies.get(usize::from(id.0))
    }

    pub fn companies(&self) -> impl Iterator<Item = (CompanyId, &Company)> {
        (0..=u8::MAX).map(CompanyId).zip(&self.companies)
    }

    #[inline]
    pub fn player(&self) -> &Company {
        &self.companies[0]
    }

    pub(crate) fn company_mut(&mut self, id: CompanyId) -> &mut Company {
        &mut self.companies[usize::from(id.0)]
    }

    pub fn land_owner(&self, at: TilePos) -> Option<CompanyId> {
        self.companies().find(|(_, company)| company.land.contains(&at)).map(|(id, _)| id)
    }

    pub fn business_at(&self, at: TilePos) -> Option<FacilityId> {
        self.businesses.get(&at).copied()
    }

    pub fn place_of(&self, business: FacilityId) -> Option<TilePos> {
        self.businesses.iter().find(|(_, id)| **id == business).map(|(at, _)| *at)
    }

    pub(crate) fn hear(&mut self, event: &Event) {
        match *event {
            Event::Paid(payment) => self.company_mut(payment.company).book(payment),
            Event::Borrowed { company, sum } => self.company_mut(company).borrow(sum),
            _ => {}
        }
    }

    /// Gives new businesses their ids, and forgets those that have gone.
    pub(crate) fn register_businesses(&mut self, world: &World, next_id: &mut u32) {
        let id_of = |at: TilePos| {
            self.business_at(at).unwrap_or_else(|| {
                FacilityId(std::mem::replace(next_id, next_id.saturating_add(1)))
            })
        };
        let places: Vec<TilePos> = world.businesses().map(|business| business.at).collect();
        self.businesses = places.iter().copied().zip(places.iter().copied().map(id_of)).collect();
    }

    /// Whatever has an owner on the map must have a company here.
    pub(crate) fn is_sound(&self, world: &World, tick: u64) -> bool {
        let owners = world
            .network()
            .pieces()
            .map(|(_, piece)| piece.owner)
            .chain(world.stations().map(|(_, station)| station.owner))
            .chain(world.businesses().filter_map(|business| business.owner))
            .chain(world.tramways().map(|(_, tramway)| tramway.owner))
            .chain(self.meters.companies());
        (1..=usize::from(u8::MAX)).contains(&self.companies.len())
            && owners.max().is_none_or(|last| self.company(last).is_some())
            && self.companies.iter().all(|company| company.is_sound(world))
            && world.businesses().map(|business| business.at).eq(self.businesses.keys().copied())
            && self.meters.is_sound(tick)
    }
}

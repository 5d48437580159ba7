//! What can be seen of industries and their cargo.

use std::collections::BTreeMap;

use ensen_world::track::{Bed, PlatformStyle, Sides};
use ensen_world::{CargoId, Fixture, FixtureKind, StationId, Structure, TilePos, TileRect, World};

use super::ways::{customers, lorry_price, nearest};
use super::{Consignment, Contract, Firm, Freight, Tonnage};
use crate::ids::VehicleId;
use crate::places::Gateway;

/// On one tile of a platform.
const HEAP_TONNES: u32 = 80;

#[derive(Clone, Copy)]
pub struct FreightView<'a> {
    pub(crate) world: &'a World,
    pub(crate) gateways: &'a [Gateway],
    pub(crate) freight: &'a Freight,
}

/// Where a firm's output goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shipment {
    pub cargo: CargoId,
    /// In a usual day.
    pub tonnes: u32,
    pub customer: TilePos,
    /// For a tonne.
    pub price: f32,
    /// Where it is loaded, unless it all goes by lorry.
    pub station: Option<StationId>,
}

impl<'a> FreightView<'a> {
    /// In tiles, from a firm that has building materials.
    pub const BUILDERS_REACH: i32 = 32;
    /// Off railway works there, in per cent.
    pub const DISCOUNT: i64 = 15;

    pub fn firm(&self, industry: &Structure) -> Firm {
        let known = self.freight.firms.get(&industry.at).filter(|it| it.kind == industry.kind);
        known.copied().unwrap_or(Firm::new(industry.kind))
    }

    pub fn customers(&self, maker: Structure) -> impl Iterator<Item = TilePos> + 'a {
        let Self { world, gateways, .. } = *self;
        let cargo = world.industry(&maker).and_then(|it| it.makes);
        cargo.into_iter().flat_map(move |cargo| customers(world, gateways, maker, cargo))
    }

    /// `None` if it makes nothing, or nobody on the map wants that.
    pub fn shipment(&self, maker: Structure) -> Option<Shipment> {
        let (industry, firm) = (self.world.industry(&maker)?, self.firm(&maker));
        let (cargo, next_door) = (industry.makes?, nearest(maker.at, self.customers(maker))?);
        let outlet = self.freight.ways.as_ref().and_then(|it| it.outlets.get(&maker.at));
        Some(Shipment {
            cargo,
            tonnes: firm.days[1].0.max((industry.tonnes as f32 * firm.size) as u32),
            customer: outlet.map_or(next_door, |it| it.customer),
            price: lorry_price(self.world, cargo, [maker.at, next_door]),
            station: outlet.map(|it| it.station),
        })
    }

    pub fn waiting(&self, station: StationId) -> &'a [Consignment] {
        self.freight.waiting.get(&station).map_or(&[], Vec::as_slice)
    }

    pub fn aboard(&self, vehicle: VehicleId) -> impl Iterator<Item = &'a Consignment> + use<'a> {
        self.freight.aboard.get(&vehicle).into_iter().flatten().map(|it| &it.consignment)
    }

    /// All that is at a station or on a train.
    pub fn on_its_way(&self) -> impl Iterator<Item = &'a Consignment> + use<'a> {
        let carried = self.freight.aboard.values().flatten().map(|it| &it.consignment);
        self.freight.waiting.values().flatten().chain(carried)
    }

    pub fn tonnage(&self) -> &'a BTreeMap<CargoId, Tonnage> {
        &self.freight.tonnage
    }

    /// By rail, from the first full hour of the last 24.
    pub fn delivered_lately(&self) -> u64 {
        let before = self.freight.hourly.front().filter(|_| self.freight.hourly.len() > 24);
        self.freight.delivered().saturating_sub(before.copied().unwrap_or(0))
    }

    pub fn contracts(&self) -> &'a [Contract] {
        &self.freight.contracts
    }

    pub fn has_materials(&self, at: TilePos) -> bool {
        self.freight
            .builders
            .iter()
            .any(|&yard| (yard - at).length_squared() <= Self::BUILDERS_REACH.pow(2))
    }

    /// The cranes of terminals, and the heaps on any platform.
    pub fn fixtures(&self, area: TileRect) -> Vec<Fixture> {
        let (network, mut fixtures) = (self.world.network(), Vec::new());
        for (id, _) in self.world.stations() {
            let pieces = network.at_station(id);
            let Some(first) = pieces
                .first()
                .map(|&it| network[it])
                .filter(|it| area.grown(16).contains(it.start.tile()))
            else {
                continue;
            };
            let mut tonnes = BTreeMap::<CargoId, u32>::new();
            self.waiting(id)
                .iter()
                .for_each(|it| *tonnes.entry(it.cargo).or_default() += it.tonnes);
            if tonnes.is_empty()
                && first.platform.is_some_and(|it| it.style != PlatformStyle::Freight)
            {
                continue;
            }
            for (index, &id) in
                pieces.iter().enumerate().filter(|(_, it)| network[**it].bed != Bed::Tunnel)
            {
                let (piece, line) = (network[id], network[id].centreline());
                let Some(platform) = piece.platform.filter(|it| !it.is_siding()) else { continue };
                let heading = line.at(line.length() / 2.0).1
                    * if platform.sides == Sides::Right { -1.0 } else { 1.0 };
                let mut place = |kind| {
                    fixtures.push(Fixture {
                        kind,
                        piece: Some(id),
                        position: piece.position(0.5),
                        heading,
                    })
                };
                let has_sky = network.on_tile(piece.start.tile()).len() == 1
                    && self.world.decks_on(piece.start.tile()).next().is_none();
                if platform.style == PlatformStyle::Freight && index % 4 == 1 && has_sky {
                    place(FixtureKind::Crane);
                }
                if let Some((&cargo, left)) =
                    tonnes.iter_mut().filter(|it| *it.1 > 0).max_by_key(|it| *it.1)
                {
                    place(FixtureKind::Heap(cargo, u8::from(*left > HEAP_TONNES / 2)));
                    *left = left.saturating_sub(HEAP_TONNES);
                }
            }
        }
        fixtures
    }
}

//! Works out what things cost and take in a day, and what falls due on the hour.

use std::collections::BTreeMap;

use ensen_world::track::{Piece, PieceId};
use ensen_world::{StationId, World};

use super::{Economy, Rate, trades};
use crate::clock::{Clock, USUAL_DAY_TICKS};
use crate::demand::Demand;
use crate::events::{Event, Events, Payment};
use crate::fleet::{Fleet, Vehicle};
use crate::ledger::{AccountId, LedgerCategory};
use crate::track::TrackUsage;

pub(crate) struct Accountant<'a> {
    pub clock: &'a Clock,
    pub world: &'a World,
    pub usage: &'a TrackUsage,
    pub fleet: &'a Fleet,
    pub demand: &'a Demand,
    pub economy: &'a mut Economy,
    pub events: &'a mut Events,
}

impl Accountant<'_> {
    pub fn vehicle_rate(&self, vehicle: &Vehicle) -> Rate {
        Rate::of_vehicle(vehicle, self.world.catalogue())
    }

    /// For its rails, and for its platform.
    pub fn track_rates(&self, id: PieceId, piece: &Piece) -> impl Iterator<Item = Rate> + use<> {
        let platform = piece.platform.filter(|it| !it.is_siding()).and_then(|platform| {
            Some(Rate::of_platform(self.world.station(platform.station)?.owner, platform.station))
        });
        [Rate::of_track(piece, self.usage.tiles(id))].into_iter().chain(platform)
    }

    pub fn stop_rate(&self, id: StationId) -> Option<Rate> {
        self.world.station(id).filter(|it| !it.stops.is_empty()).map(|it| Rate::of_stops(id, it))
    }

    pub fn loan_rates(&self) -> impl Iterator<Item = Rate> {
        self.economy.companies().map(|(id, company)| Rate::of_loan(id, company.loan, self.clock))
    }

    pub fn business_rates(&self) -> impl Iterator<Item = Rate> {
        let trades = trades(self.world, self.demand, None).into_iter();
        trades.flat_map(|(business, trade)| self.economy.rates_of(&business, trade))
    }

    pub fn send_bills(&mut self) {
        let pieces = self.world.network().pieces();
        let mut rates = Rate::added_up(pieces.flat_map(|(id, piece)| self.track_rates(id, piece)));
        rates.extend(self.fleet.iter().map(|vehicle| self.vehicle_rate(vehicle)));
        rates.extend(self.loan_rates());
        rates.extend(self.world.stations().filter_map(|(id, _)| self.stop_rate(id)));
        rates.extend(self.world.tramways().map(|(_, tramway)| Rate::of_tramway(tramway)));

        let (world, economy) = (self.world, &mut *self.economy);
        let share = (self.clock.tick - economy.meters.read_at) as f64 / USUAL_DAY_TICKS as f64;
        let mut customers = BTreeMap::new();
        for (business, trade) in trades(world, self.demand, None) {
            rates.extend(economy.rates_of(&business, trade));
            let room = world.catalogue().structure(business.kind).uses.total() as f64;
            let account = economy.business_at(business.at).map(AccountId::Business);
            customers.insert(account, (room * f64::from(trade.fullness) * share).round() as u64);
        }

        for payment in economy.meters.read(rates.into_iter(), self.clock.tick) {
            let people = customers
                .get(&payment.accounts[0])
                .filter(|_| payment.category == LedgerCategory::Takings);
            self.events
                .report(Event::Paid(Payment { people: people.copied().unwrap_or(0), ..payment }));
        }
    }
}

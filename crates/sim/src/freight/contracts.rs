//! A shipper's offer of a bonus for so many tonnes by some time. Nothing is lost by letting one lapse.

use ensen_world::generate::Dice;
use ensen_world::{CargoId, CompanyId, Structure, TilePos};
use serde::{Deserialize, Serialize};

use super::ways::{customers, lorry_price, nearest};
use super::{Consignment, HOUR_TICKS, Shipper};
use crate::audit::is_count;
use crate::clock::USUAL_DAY_TICKS;
use crate::events::{Event, IndustryNews, Payment, Story};
use crate::ledger::LedgerCategory;

const MOST_OPEN: usize = 3;
/// Between offers.
const HOURS_APART: u64 = 36;
/// Days: to do it in, and of the firm's output that it asks for.
const DAYS: (u64, f32) = (4, 2.0);
/// Of what the cargo pays in any case.
const BONUS: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contract {
    pub cargo: CargoId,
    pub from: TilePos,
    pub to: TilePos,
    pub tonnes: u32,
    pub delivered: u32,
    /// A tick.
    pub due: u64,
    pub bonus: i64,
}

impl Contract {
    pub(super) fn is_sound(&self) -> bool {
        self.delivered < self.tonnes && is_count(self.due) && self.bonus >= 0
    }
}

impl Shipper<'_> {
    /// Once an hour.
    pub(super) fn review_contracts(&mut self) {
        let (tick, freight) = (self.clock.tick, &mut *self.freight);
        freight.contracts.retain(|it| it.due > tick && freight.firms.contains_key(&it.from));
        if tick / HOUR_TICKS % HOURS_APART != 2 || freight.contracts.len() >= MOST_OPEN {
            return;
        }
        let is_free = |it: &Structure| freight.contracts.iter().all(|open| open.from != it.at);
        let makers = self.world.industries().filter(is_free);
        let makers: Vec<_> = makers
            .filter_map(|it| {
                Some((it, self.world.industry(&it).and_then(|it| it.makes.zip(Some(it.tonnes)))?))
            })
            .collect();
        let chosen = Dice(self.seed ^ tick).for_("contracts").choose(TilePos::default(), &makers);
        let Some(&(maker, (cargo, daily))) = chosen else { return };
        let Some(to) = nearest(maker.at, customers(self.world, self.gateways, maker, cargo)) else {
            return;
        };
        let size = freight.firms.get(&maker.at).map_or(1.0, |it| it.size);
        let tonnes = ((daily as f32 * size * DAYS.1) as u32).next_multiple_of(50);
        let bonus = (self.earnings
            * BONUS
            * tonnes as f32
            * lorry_price(self.world, cargo, [maker.at, to])) as i64
            / 100
            * 100;
        freight.contracts.push(Contract {
            cargo,
            from: maker.at,
            to,
            tonnes,
            delivered: 0,
            due: tick + DAYS.0 * USUAL_DAY_TICKS,
            bonus,
        });
        self.events.tell(Story::Industry(IndustryNews::Offers, maker.kind), Some(maker.at));
    }

    pub(super) fn count_towards_contracts(
        &mut self,
        consignment: &Consignment,
        company: CompanyId,
    ) {
        let fulfilled = self.freight.contracts.extract_if(.., |it| {
            if (it.from, it.to) == (consignment.from, consignment.to) && self.clock.tick <= it.due {
                it.delivered = it.delivered.saturating_add(consignment.tonnes);
            }
            it.delivered >= it.tonnes
        });
        for contract in fulfilled {
            self.events.report(Event::Paid(Payment::new(
                company,
                LedgerCategory::Freight,
                contract.bonus,
            )));
            if let Some(firm) = self.freight.firms.get(&contract.from) {
                self.events
                    .tell(Story::Industry(IndustryNews::Pays, firm.kind), Some(contract.from));
            }
        }
    }
}

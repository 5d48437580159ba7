//! What firms make and use up, and how they grow and shrink.

use ensen_world::{Cargo, StructureId, World};
use serde::{Deserialize, Serialize};

use super::{CYCLE_TICKS, Consignment, Freight, HOUR_TICKS, MAX_TONNES, Shipper};
use crate::audit::is_amount;
use crate::clock::USUAL_DAY_TICKS;
use crate::events::{IndustryNews, Story};

const CYCLE_SHARE: f32 = CYCLE_TICKS as f32 / USUAL_DAY_TICKS as f32;
/// The further tonnes that a firm makes for each that it gets by rail.
const YIELD: f32 = 0.5;
/// Of its own use.
const DAYS_IN_STOCK: f32 = 3.0;
/// A firm lets no more than so many hours' output wait for a train.
const HOURS_WAITING: u16 = 12;
/// In a day.
const GROWTH: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Firm {
    pub kind: StructureId,
    /// Its output, as a multiple of what it began with.
    pub size: f32,
    /// Tonnes that came by rail, and are yet to be used.
    pub stock: f32,
    pub(crate) unfinished: f32,
    /// Today and yesterday: what it made, and what the railway delivered of that.
    pub days: [(u32, u32); 2],
    pub bad_days: u8,
}

impl Firm {
    pub const LARGEST: f32 = 2.5;
    /// It grows if the railway delivers this share of its output, and shrinks if less than the second.
    pub const SERVICE: [f32; 2] = [0.6, 0.25];
    /// It shrinks from the last of so many bad days in a row.
    pub const DAYS_OF_WARNING: u8 = 3;

    pub(crate) fn new(kind: StructureId) -> Self {
        Self { kind, size: 1.0, stock: 0.0, unfinished: 0.0, days: [(0, 0); 2], bad_days: 0 }
    }

    /// Of yesterday's output, or today's if it has had no other day.
    pub fn rail_share(&self) -> f32 {
        let (made, delivered) = self.days[usize::from(self.days[1].0 > 0)];
        (delivered as f32 / made.max(1) as f32).min(1.0)
    }

    pub(super) fn is_sound(&self) -> bool {
        (1.0..=Self::LARGEST).contains(&self.size)
            && is_amount(self.stock)
            && (0.0..1.0).contains(&self.unfinished)
    }
}

fn deadline(cargo: &Cargo) -> u64 {
    u64::from(cargo.keeps_hours) * HOUR_TICKS
}

impl Freight {
    pub(super) fn register_firms(&mut self, world: &World) {
        if !world
            .industries()
            .map(|it| (it.at, it.kind))
            .eq(self.firms.iter().map(|(&at, it)| (at, it.kind)))
        {
            let known = |at, kind| self.firms.get(&at).copied().filter(|it| it.kind == kind);
            self.firms = world
                .industries()
                .map(|it| (it.at, known(it.at, it.kind).unwrap_or(Firm::new(it.kind))))
                .collect();
            self.forget_ways();
        }
        let builds = |firm: &Firm| {
            let industry = world.catalogue().structure(firm.kind).industry.as_ref();
            industry.is_some_and(|it| {
                it.makes.is_none() && it.takes.iter().any(|&it| world.catalogue().cargo(it).builds)
            })
        };
        self.builders = self
            .firms
            .iter()
            .filter(|(_, it)| it.stock > 0.0 && builds(it))
            .map(|(&at, _)| at)
            .collect();
    }

    pub(super) fn note_delivery(
        &mut self,
        &Consignment { cargo, tonnes, from, to, .. }: &Consignment,
    ) {
        self.count(cargo).by_rail += u64::from(tonnes);
        if let Some(maker) = self.firms.get_mut(&from) {
            maker.days[0].1 = maker.days[0].1.saturating_add(tonnes);
        }
        if let Some(customer) = self.firms.get_mut(&to) {
            customer.stock += tonnes as f32;
        }
    }
}

impl Shipper<'_> {
    pub(super) fn produce(&mut self) {
        let Freight { firms, waiting, tonnage, ways, .. } = &mut *self.freight;
        for (&at, firm) in firms {
            let Some(industry) = &self.world.catalogue().structure(firm.kind).industry else {
                continue;
            };
            let daily = industry.tonnes as f32 * firm.size;
            let appetite = if industry.makes.is_some() { daily / YIELD } else { daily };
            let used = firm.stock.min(appetite * CYCLE_SHARE);
            firm.stock = (firm.stock - used).min(appetite * DAYS_IN_STOCK);
            let Some(cargo) = industry.makes else { continue };
            let output = firm.unfinished
                + daily * CYCLE_SHARE
                + if industry.takes.contains(&cargo) { 0.0 } else { YIELD * used };
            let (tonnes, kind) = (output as u32, self.world.catalogue().cargo(cargo));
            (firm.unfinished, firm.days[0].0) =
                (output.fract(), firm.days[0].0.saturating_add(tonnes));
            let count = tonnage.entry(cargo).or_default();
            count.made += u64::from(tonnes);
            let Some(outlet) =
                ways.as_ref().and_then(|it| it.outlets.get(&at)).filter(|_| tonnes > 0)
            else {
                count.by_lorry += u64::from(tonnes);
                continue;
            };
            let (heap, due) =
                (waiting.entry(outlet.station).or_default(), self.clock.tick + deadline(kind));
            let is_own = |it: &Consignment| it.from == at && it.rides.is_empty();
            let hours = f32::from(HOURS_WAITING.min(kind.keeps_hours / 2));
            let is_piled_up =
                heap.iter().filter(|it| is_own(it)).map(|it| it.tonnes as f32).sum::<f32>()
                    >= daily * hours / 24.0;
            // All that it makes within an hour goes together.
            let is_open = |it: &&mut Consignment| {
                is_own(it)
                    && (it.cargo, it.to, it.price) == (cargo, outlet.customer, outlet.price)
                    && it.due + HOUR_TICKS > due
                    && it.tonnes + tonnes < MAX_TONNES
            };
            if is_piled_up {
                count.by_lorry += u64::from(tonnes);
            } else if let Some(open) = heap.iter_mut().rfind(is_open) {
                open.tonnes += tonnes;
            } else {
                heap.push(Consignment {
                    cargo,
                    tonnes,
                    from: at,
                    to: outlet.customer,
                    price: outlet.price,
                    due,
                    rides: Vec::new(),
                });
            }
        }
    }

    /// Lorries fetch what no line leads on from, and what has never left. What is stuck half way is given as long again.
    pub(super) fn clear_overdue(&mut self) {
        let (tick, Freight { waiting, tonnage, ways, .. }) = (self.clock.tick, &mut *self.freight);
        waiting.retain(|&station, heap| {
            heap.retain(|it| {
                let has_way = ways
                    .as_ref()
                    .and_then(|ways| ways.seconds(it.cargo, it.to, station))
                    .is_some_and(|it| it > 0);
                let (count, tonnes) = (tonnage.entry(it.cargo).or_default(), u64::from(it.tonnes));
                if !has_way || (it.rides.is_empty() && it.due < tick) {
                    count.by_lorry += tonnes;
                } else if it.due + deadline(self.world.catalogue().cargo(it.cargo)) < tick {
                    count.lost += tonnes;
                } else {
                    return true;
                }
                false
            });
            !heap.is_empty()
        });
    }

    /// Once a day. None shrinks below its first size, so a map without freight trains stays as it is.
    pub(super) fn review_firms(&mut self) {
        for (&at, firm) in self.freight.firms.iter_mut().filter(|(_, it)| it.days[0].0 > 0) {
            firm.days = [(0, 0), firm.days[0]];
            let (share, before) = (firm.rail_share(), firm.size);
            firm.bad_days = if share < Firm::SERVICE[1] && before > 1.0 {
                firm.bad_days.saturating_add(1)
            } else {
                0
            };
            let change = f32::from(share >= Firm::SERVICE[0])
                - f32::from(firm.bad_days >= Firm::DAYS_OF_WARNING);
            firm.size = (before + GROWTH * change).clamp(1.0, Firm::LARGEST);
            let news = match firm.bad_days {
                1 => IndustryNews::Warns,
                Firm::DAYS_OF_WARNING => IndustryNews::Shrinks,
                _ if before == 1.0 && firm.size > before => IndustryNews::Grows,
                _ => continue,
            };
            self.events.tell(Story::Industry(news, firm.kind), Some(at));
        }
    }
}

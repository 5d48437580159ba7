//! Costs and takings run like meters, and are read on the hour.
//!
//! A meter's reading is its present rate for the whole period, plus what is noted here. So a tick
//! spends nothing on them, however large the railway.

use std::collections::BTreeMap;

use ensen_world::road::Tramway;
use ensen_world::track::Piece;
use ensen_world::{Catalogue, CompanyId, RunsOn, Station, StationId};
use serde::{Deserialize, Serialize};

use super::{Company, PRICES};
use crate::clock::{Clock, DAY, USUAL_DAY_SECONDS, USUAL_DAY_TICKS};
use crate::events::Payment;
use crate::fleet::Vehicle;
use crate::ids::{FacilityId, LineId};
use crate::ledger::{AccountId, LedgerCategory};

/// Of a train's price, for each day that it is owned.
const STANDING: f64 = 0.01;
/// A train's crew, and the driver of a bus or a tram, for a usual day in service.
const CREW: f64 = 2400.0;
const DRIVER: f64 = 700.0;
/// Power, and the wear of the track, for each tonne that goes a kilometre.
const TONNE_KILOMETRE: f64 = 0.08;
/// Of the price of track, each day.
const TRACK: f64 = 0.008;
const PER_PLATFORM_TILE: f64 = 60.0;
const PER_STOP: f64 = 15.0;
/// Money is counted in whole parts, so that an undo takes back exactly what was noted.
const PARTS: f64 = 6_000_000.0;
const PART_TICKS: f64 = PARTS * USUAL_DAY_TICKS as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Meter {
    Trains(LineId),
    Platforms(StationId),
    Track,
    Takings(FacilityId),
    Staff(FacilityId),
    Interest,
}

/// What one thing adds to a meter in a usual day.
#[derive(Clone, Copy)]
pub struct Rate {
    pub company: CompanyId,
    pub meter: Meter,
    parts: i128,
}

impl Rate {
    pub(super) fn new(company: CompanyId, meter: Meter, daily: f64) -> Self {
        Self { company, meter, parts: (daily * PARTS).round() as i128 }
    }

    pub(super) fn of_vehicle(vehicle: &Vehicle, catalogue: &Catalogue) -> Self {
        Self::new(
            vehicle.owner,
            Meter::Trains(vehicle.duty.line),
            STANDING * vehicle.formation.price(catalogue) as f64,
        )
    }

    pub(super) fn of_track(piece: &Piece, tiles: f64) -> Self {
        Self::new(piece.owner, Meter::Track, TRACK * PRICES.of_piece(piece) as f64 * tiles)
    }

    /// One tile of it.
    pub(super) fn of_platform(owner: CompanyId, station: StationId) -> Self {
        Self::new(owner, Meter::Platforms(station), PER_PLATFORM_TILE)
    }

    pub(crate) fn of_tramway(tramway: Tramway) -> Self {
        Self::new(tramway.owner, Meter::Track, TRACK * PRICES.tramway as f64)
    }

    pub(super) fn of_stops(id: StationId, station: &Station) -> Self {
        Self::new(station.owner, Meter::Platforms(id), PER_STOP * station.stops.len() as f64)
    }

    /// Joins each run for one meter, since a large railway has a great many pieces of track.
    pub(super) fn added_up(rates: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut sums: Vec<Self> = Vec::new();
        for rate in rates {
            match sums
                .last_mut()
                .filter(|sum| (sum.company, sum.meter) == (rate.company, rate.meter))
            {
                Some(sum) => sum.parts += rate.parts,
                None => sums.push(rate),
            }
        }
        sums
    }

    /// Interest goes by the days of the clock face.
    pub(super) fn of_loan(company: CompanyId, loan: i64, clock: &Clock) -> Self {
        let days = USUAL_DAY_SECONDS * f64::from(clock.rate) / DAY as f64;
        Self::new(company, Meter::Interest, loan as f64 * Company::INTEREST as f64 / 1000.0 * days)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meters {
    /// The tick at which they were last read.
    pub read_at: u64,
    /// In parts times ticks. None is 0.
    noted: BTreeMap<(CompanyId, Meter), i128>,
}

impl Meters {
    fn note(&mut self, key: (CompanyId, Meter), amount: i128) {
        let noted = self.noted.entry(key).or_default();
        *noted += amount;
        if *noted == 0 {
            self.noted.remove(&key);
        }
    }

    /// Some rates have just changed. The time up to `tick` stays billed at the old ones.
    pub fn note_change(&mut self, old: Vec<Rate>, new: Vec<Rate>, tick: u64) {
        let ticks = i128::from(tick - self.read_at);
        for (rates, sign) in [(old, 1), (new, -1)] {
            for rate in rates {
                self.note((rate.company, rate.meter), sign * rate.parts * ticks);
            }
        }
    }

    /// A vehicle sets out on a leg of so many seconds and metres.
    pub fn note_run(
        &mut self,
        vehicle: &Vehicle,
        catalogue: &Catalogue,
        (seconds, metres): (f64, f64),
        wear: f64,
    ) {
        let formation = vehicle.formation;
        let tonnes = formation.tare(catalogue) + f64::from(vehicle.tonnes());
        let crew = if matches!(formation.stock(catalogue).runs_on, RunsOn::Road | RunsOn::Tramway) {
            DRIVER
        } else {
            CREW
        };
        let cost = crew * seconds / USUAL_DAY_SECONDS + TONNE_KILOMETRE * tonnes * metres / 1000.0;
        self.note_sum(vehicle.owner, Meter::Trains(vehicle.duty.line), cost * wear);
    }

    /// A vehicle has cost nothing to keep for so many ticks.
    pub fn note_rest(&mut self, vehicle: &Vehicle, catalogue: &Catalogue, ticks: u64) {
        let rate = Rate::of_vehicle(vehicle, catalogue);
        self.note((rate.company, rate.meter), -rate.parts * i128::from(ticks));
    }

    /// What falls due for the period that ends at `tick`, given everything's present rate.
    pub(super) fn read(
        &mut self,
        rates: impl Iterator<Item = Rate>,
        tick: u64,
    ) -> impl Iterator<Item = Payment> {
        let ticks = i128::from(tick - std::mem::replace(&mut self.read_at, tick));
        let mut readings = std::mem::take(&mut self.noted);
        for rate in rates {
            *readings.entry((rate.company, rate.meter)).or_default() += rate.parts * ticks;
        }
        readings.into_iter().map(|((company, meter), reading)| {
            let sum = (reading as f64 / PART_TICKS).max(0.0);
            let cost = -(sum.round() as i64);
            let (category, account, sum) = match meter {
                Meter::Trains(line) => (LedgerCategory::Running, Some(AccountId::Line(line)), cost),
                Meter::Platforms(station) => {
                    (LedgerCategory::Upkeep, Some(AccountId::Station(station)), cost)
                }
                Meter::Track => (LedgerCategory::Upkeep, None, cost),
                Meter::Takings(business) => {
                    (LedgerCategory::Takings, Some(AccountId::Business(business)), -cost)
                }
                Meter::Staff(business) => {
                    (LedgerCategory::Staff, Some(AccountId::Business(business)), cost)
                }
                Meter::Interest => (LedgerCategory::Interest, None, -(sum.ceil() as i64)),
            };
            Payment { accounts: [account, None], ..Payment::new(company, category, sum) }
        })
    }

    /// In money, for a save.
    pub fn noted(&self) -> impl Iterator<Item = (CompanyId, Meter, f64)> {
        self.noted
            .iter()
            .map(|(&(company, meter), &amount)| (company, meter, amount as f64 / PART_TICKS))
    }

    pub fn note_sum(&mut self, company: CompanyId, meter: Meter, sum: f64) {
        self.note(
            (company, meter),
            (sum.clamp(i64::MIN as f64, i64::MAX as f64) * PART_TICKS) as i128,
        );
    }

    pub(super) fn companies(&self) -> impl Iterator<Item = CompanyId> {
        self.noted.keys().map(|key| key.0)
    }

    pub(super) fn is_sound(&self, tick: u64) -> bool {
        tick.checked_sub(self.read_at).is_some_and(|ticks| ticks <= USUAL_DAY_TICKS)
            && self.noted.values().all(|amount| amount.unsigned_abs() < 1 << 110)
    }
}

//! One company: its cash, its loan, its land and its books. Sums saturate and never wrap.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;

use ensen_world::{TilePos, World};
use serde::{Deserialize, Serialize};

use super::{Account, Books, Sample};
use crate::audit::{is_count, is_time};
use crate::events::{Payment, Story};
use crate::ledger::AccountId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Company {
    pub cash: i64,
    pub loan: i64,
    /// In per cent of the usual fare.
    pub fares: u16,
    pub today: Books,
    /// Oldest first.
    pub days: VecDeque<Books>,
    /// One for each hour, oldest first.
    pub samples: VecDeque<Sample>,
    pub accounts: BTreeMap<AccountId, Account>,
    /// The midnights that have passed since it went into the red.
    pub nights_in_debt: Option<u8>,
    pub land: BTreeSet<TilePos>,
    /// Since the start, leaving out what was built, bought and sold.
    pub profit: i64,
}

impl Company {
    pub const FARES: RangeInclusive<u16> = 25..=300;
    /// Per mille of the loan, each day.
    pub const INTEREST: i64 = 10;
    /// In the red at this many midnights in a row, it is bankrupt.
    pub const NIGHTS_OF_GRACE: u8 = 3;

    pub(crate) fn new(cash: i64) -> Self {
        Self {
            cash,
            loan: 0,
            fares: 100,
            today: Books::default(),
            days: VecDeque::new(),
            samples: VecDeque::new(),
            accounts: BTreeMap::new(),
            nights_in_debt: None,
            land: BTreeSet::new(),
            profit: 0,
        }
    }

    /// Cash less the loan.
    pub fn worth(&self) -> i64 {
        self.cash.saturating_sub(self.loan)
    }

    pub fn is_bankrupt(&self) -> bool {
        self.nights_in_debt >= Some(Self::NIGHTS_OF_GRACE)
    }

    /// The books show what the cash really took.
    pub(super) fn book(&mut self, Payment { category, sum, accounts, people, .. }: Payment) {
        let before = self.cash;
        self.cash = before.saturating_add(sum);
        self.today.add(category, self.cash - before);
        if category.is_running() {
            self.profit = self.profit.saturating_add(self.cash - before);
        }
        for account in accounts.into_iter().flatten() {
            self.accounts.entry(account).or_default().today.add(
                sum.max(0),
                sum.saturating_neg().max(0),
                people,
            );
        }
    }

    pub(super) fn borrow(&mut self, sum: i64) {
        (self.cash, self.loan) = (self.cash.saturating_add(sum), self.loan.saturating_add(sum));
    }

    pub(crate) fn convey(&mut self, tiles: &[TilePos], is_purchase: bool) {
        for at in tiles {
            if is_purchase {
                self.land.insert(*at)
            } else {
                self.land.remove(at)
            };
        }
    }

    /// Once it has paid what fell due on the hour. Gives the news, if there is any.
    pub(crate) fn watch_debt(&mut self, is_midnight: bool) -> Option<Story> {
        let before = self.nights_in_debt;
        let nights = before.map_or(0, |nights| nights.saturating_add(is_midnight.into()));
        self.nights_in_debt = (self.cash < 0).then_some(nights);
        match self.nights_in_debt {
            now if now == before || self.is_bankrupt() => None,
            None => Some(Story::OutOfDebt),
            Some(nights) => Some(Story::InDebt(Self::NIGHTS_OF_GRACE - nights)),
        }
    }

    pub(super) fn is_sound(&self, world: &World) -> bool {
        let mut figures =
            self.accounts.values().flat_map(|account| account.days.iter().chain([&account.today]));
        Self::FARES.contains(&self.fares)
            && self.loan >= 0
            && self.land.iter().all(|&at| world.area().contains(at))
            && figures.all(|figures| is_count(figures.people))
            && self
                .samples
                .iter()
                .all(|sample| is_time(sample.time) && is_count(sample.arrived | sample.gave_up))
    }
}

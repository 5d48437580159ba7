//! The player's company: its cash, its loan, its land and its books. Sums saturate and never wrap.

mod books;
mod estate;
mod upkeep;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;

use ensen_world::TilePos;
use serde::{Deserialize, Serialize};

pub use self::books::{Account, Books, Figures, Heading, Holder, Sample};
pub use self::estate::Trade;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Company {
    pub(crate) cash: i64,
    pub loan: i64,
    /// In per cent of the usual fare.
    pub fares: u16,
    pub today: Books,
    /// Oldest first.
    pub days: VecDeque<Books>,
    /// One for each hour, oldest first.
    pub samples: VecDeque<Sample>,
    pub accounts: BTreeMap<Holder, Account>,
    /// The midnights that have passed since it went into the red.
    pub nights_in_debt: Option<u8>,
    pub(crate) land: BTreeSet<TilePos>,
    /// Since the start, leaving out what was built, bought and sold.
    pub(crate) profit: i64,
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

    /// Takes in a sum, or pays out a negative one. The books show what the cash really took.
    pub(crate) fn book(&mut self, heading: Heading, sum: i64) {
        let before = self.cash;
        self.cash = before.saturating_add(sum);
        self.today.add(heading, self.cash - before);
        if heading.is_running() {
            self.profit = self.profit.saturating_add(self.cash - before);
        }
    }

    /// Today's figures, which share out what is booked.
    pub(crate) fn figures(&mut self, holder: Holder) -> &mut Figures {
        &mut self.accounts.entry(holder).or_default().today
    }

    pub(crate) fn borrow(&mut self, sum: i64) {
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

    pub fn land(&self) -> impl ExactSizeIterator<Item = TilePos> {
        self.land.iter().copied()
    }
}

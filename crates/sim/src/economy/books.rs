//! The figures that are kept: by category, by line, station and business, and by the hour.

use std::collections::VecDeque;
use std::ops::Index;

use serde::{Deserialize, Serialize};

use super::Company;
use crate::clock::{ClockTime, DAY};
use crate::ledger::{AccountId, LedgerCategory};

const DAYS_KEPT: usize = 366;
const ACCOUNT_DAYS_KEPT: usize = 28;
const HOURS_KEPT: usize = 24 * 56;

/// One day's. What came in is positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Books(pub(crate) [i64; LedgerCategory::ALL.len()]);

impl Index<LedgerCategory> for Books {
    type Output = i64;

    fn index(&self, category: LedgerCategory) -> &i64 {
        &self.0[category as usize]
    }
}

impl Books {
    pub(super) fn add(&mut self, category: LedgerCategory, sum: i64) {
        self.0[category as usize] = self[category].saturating_add(sum);
    }

    pub fn profit(&self) -> i64 {
        let running = LedgerCategory::ALL.into_iter().filter(|category| category.is_running());
        running.fold(0, |sum: i64, category| sum.saturating_add(self[category]))
    }

    pub fn total(&self) -> i64 {
        self.0.iter().fold(0, |sum: i64, part| sum.saturating_add(*part))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    pub income: i64,
    pub costs: i64,
    pub people: u64,
}

impl Figures {
    pub(super) fn add(&mut self, income: i64, costs: i64, people: u64) {
        (self.income, self.costs) =
            (self.income.saturating_add(income), self.costs.saturating_add(costs));
        self.people += people;
    }

    pub fn profit(&self) -> i64 {
        self.income.saturating_sub(self.costs)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub today: Figures,
    /// Oldest first.
    pub days: VecDeque<Figures>,
}

/// How things stood at some time. The last three count from the start of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub time: ClockTime,
    pub worth: i64,
    pub population: u64,
    pub profit: i64,
    pub arrived: u64,
    pub gave_up: u64,
}

impl Sample {
    /// With its counts starting at an earlier one.
    pub fn since(self, earlier: &Self) -> Self {
        Self {
            profit: self.profit.saturating_sub(earlier.profit),
            arrived: self.arrived.saturating_sub(earlier.arrived),
            gave_up: self.gave_up.saturating_sub(earlier.gave_up),
            ..self
        }
    }
}

fn keep<T>(list: &mut VecDeque<T>, item: T, most: usize) {
    list.push_back(item);
    list.drain(..list.len().saturating_sub(most));
}

impl Company {
    pub(crate) fn keep_sample(&mut self, sample: Sample) {
        keep(&mut self.samples, sample, HOURS_KEPT);
    }

    /// From the first full hour of the 24 before `latest`.
    pub(crate) fn day_up_to(&self, latest: Sample) -> Sample {
        let first = self.samples.partition_point(|sample| sample.time < latest.time - DAY - 60);
        latest.since(self.samples.get(first).unwrap_or(&latest))
    }

    /// The accounts of what is no longer open are dropped.
    pub(crate) fn close_the_day(&mut self, is_open: impl Fn(AccountId) -> bool) {
        self.accounts.retain(|&id, account| {
            keep(&mut account.days, std::mem::take(&mut account.today), ACCOUNT_DAYS_KEPT);
            is_open(id)
        });
        keep(&mut self.days, std::mem::take(&mut self.today), DAYS_KEPT);
    }
}

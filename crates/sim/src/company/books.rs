//! The figures that are kept: by heading, by line, station and business, and by the hour.

use std::collections::VecDeque;
use std::ops::Index;

use ensen_world::{StationId, TilePos};
use serde::{Deserialize, Serialize};

use crate::{ClockTime, DAY, Game, LineId};

const DAYS_KEPT: usize = 366;
const ACCOUNT_DAYS_KEPT: usize = 28;
const HOURS_KEPT: usize = 24 * 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Fares,
    Takings,
    Running,
    Upkeep,
    Staff,
    Interest,
    Building,
    Trains,
    Land,
}

impl Heading {
    pub const ALL: [Self; 9] = {
        use Heading::*;
        [Fares, Takings, Running, Upkeep, Staff, Interest, Building, Trains, Land]
    };

    /// Whether it counts towards profit.
    pub fn is_running(self) -> bool {
        !matches!(self, Self::Building | Self::Trains | Self::Land)
    }
}

/// One day's. What came in is positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Books(pub(crate) [i64; Heading::ALL.len()]);

impl Index<Heading> for Books {
    type Output = i64;

    fn index(&self, heading: Heading) -> &i64 {
        &self.0[heading as usize]
    }
}

impl Books {
    pub(super) fn add(&mut self, heading: Heading, sum: i64) {
        self.0[heading as usize] = self[heading].saturating_add(sum);
    }

    pub fn profit(&self) -> i64 {
        let running = Heading::ALL.into_iter().filter(|heading| heading.is_running());
        running.fold(0, |sum: i64, heading| sum.saturating_add(self[heading]))
    }

    pub fn total(&self) -> i64 {
        self.0.iter().fold(0, |sum: i64, part| sum.saturating_add(*part))
    }
}

/// A fare is in the account of its line and also in that of the station where it began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Holder {
    Line(LineId),
    Station(StationId),
    /// By its north-west tile.
    Business(TilePos),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    pub income: i64,
    pub costs: i64,
    pub people: u64,
}

impl Figures {
    pub(crate) fn add(&mut self, income: i64, costs: i64, people: u64) {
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

impl Game {
    fn sample(&self) -> Sample {
        let (company, census) = (&self.state.company, self.census());
        Sample {
            time: self.state.clock.now(),
            worth: company.worth(),
            population: self.population(),
            profit: company.profit,
            arrived: census.arrived,
            gave_up: census.gave_up,
        }
    }

    pub(crate) fn take_sample(&mut self) {
        let sample = self.sample();
        keep(&mut self.state.company.samples, sample, HOURS_KEPT);
    }

    /// From the first full hour of the last 24, up to now.
    pub fn last_day(&self) -> Sample {
        let (samples, latest) = (&self.state.company.samples, self.sample());
        let first = samples.partition_point(|sample| sample.time < latest.time - DAY - 60);
        latest.since(samples.get(first).unwrap_or(&latest))
    }

    pub(super) fn close_the_day(&mut self) {
        let mut accounts = std::mem::take(&mut self.state.company.accounts);
        accounts.retain(|holder, account| {
            keep(&mut account.days, std::mem::take(&mut account.today), ACCOUNT_DAYS_KEPT);
            match *holder {
                Holder::Line(id) => self.line(id).is_some(),
                Holder::Station(id) => self.world.station(id).is_some(),
                Holder::Business(at) => {
                    self.world.structure_at(at).is_some_and(|structure| structure.is_owned)
                }
            }
        });
        let company = &mut self.state.company;
        company.accounts = accounts;
        keep(&mut company.days, std::mem::take(&mut company.today), DAYS_KEPT);
    }
}

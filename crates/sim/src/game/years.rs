//! The years go by: trains age, new ones come on sale, the region grows, and roads get quicker.

use ensen_world::{CompanyId, Zone};

use super::Game;
use crate::career::{Age, Career, CareerNews, Era, YearReport};
use crate::clock::{ClockTime, DAY};
use crate::events::Story;
use crate::ids::LineId;
use crate::ledger::AccountId;
use crate::transport::Census;

/// What the region's people and jobs gain each year, as a share of what it began with, and at most.
const GROWTH: f32 = 0.02;
const MOST_GROWTH: f32 = 6.0;

impl Game {
    /// `None` in a game with no era.
    pub fn year(&self) -> Option<u32> {
        let days = self.clock().day().saturating_sub(self.rules().day);
        self.rules().era.map(|era| era.year + days / era.days_per_year)
    }

    /// Oldest first.
    pub fn reports(&self) -> impl DoubleEndedIterator<Item = &YearReport> + Clone {
        self.state.career.reports.iter()
    }

    pub(crate) fn time_bought(&self, line: LineId) -> ClockTime {
        self.state.career.bought.get(&line).copied().unwrap_or_else(|| self.rules().clock().start)
    }

    /// Trains age only in a game with an era.
    #[inline]
    pub fn age_of(&self, line: LineId) -> Age {
        self.rules().era.map_or_default(|era| {
            let seconds = (self.clock().now() - self.time_bought(line)).max(0);
            Age(seconds as f64 / (DAY * i64::from(era.days_per_year)) as f64)
        })
    }

    pub(crate) fn highest_zone(&self) -> Zone {
        self.year().map_or(Zone::Towers, Era::highest_zone)
    }

    /// Every hour.
    pub(crate) fn follow_the_times(&mut self) {
        let years = self.year().zip(self.rules().era).map(|(now, era)| (now, now - era.year));
        let demand = &mut self.state.demand;
        demand.earnings = self.state.rules.difficulty.earnings();
        demand.slowness_of_roads = years.map_or(1.0, |(now, _)| Era::slowness_of_roads(now));
        demand.prosperity =
            years.map_or(1.0, |(_, gone)| (1.0 + GROWTH * gone as f32).min(MOST_GROWTH));
    }

    /// At midnight, once the day's books are closed.
    pub(super) fn close_the_year(&mut self) {
        let Some((year, era)) = self.year().zip(self.rules().era) else { return };
        let is_told = self.reports().next_back().is_some_and(|last| last.year >= year - 1);
        if year == era.year || is_told {
            return;
        }
        let own = self.lines().filter(|(id, _)| self.line_owner(*id) == Some(CompanyId::PLAYER));
        let mut lines: Vec<(String, i64)> = own
            .filter_map(|(id, line)| {
                let days = self.company().accounts.get(&AccountId::Line(id))?.days.iter().rev();
                let profits = days.take(era.days_per_year as usize).map(|day| day.profit());
                Some((line.name.clone(), profits.fold(0, i64::saturating_add)))
            })
            .collect();
        lines.sort_by_key(|line| line.1);
        let Census { arrived, gave_up, .. } = self.passengers().census();
        let report = YearReport {
            year: year - 1,
            profit: self.company().profit,
            arrived,
            gave_up,
            population: self.population(),
            best: lines.pop(),
            worst: lines.into_iter().next(),
        };
        let reports = &mut self.state.career.reports;
        reports.push_back(report);
        reports.drain(..reports.len().saturating_sub(Career::YEARS_KEPT));
        self.events.tell(Story::Career(CareerNews::Year(year - 1)), None);
        for (index, stock) in (0..).zip(&self.world.catalogue().stock) {
            if stock.since == Some(year) && self.offers(index) {
                self.events.tell(Story::Career(CareerNews::NewStock(stock.name.clone())), None);
            }
        }
    }
}

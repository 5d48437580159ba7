//! What falls due on the hour, and what becomes of a company that cannot pay.

use super::{Company, Heading, Holder};
use crate::clock::USUAL_DAY_SECONDS;
use crate::{DAY, Game, LineId, Outcome, Story};

/// Shares of a train's price: for each day that it is owned, and for each day of running.
const STANDING: f64 = 0.02;
const RUNNING: f64 = 0.1;
/// Of the price of track, each day.
const TRACK: f64 = 0.008;
const PER_PLATFORM_TILE: f64 = 60.0;

impl Game {
    /// The share of a usual day that an hour of the clock takes.
    pub(super) fn hour_share(&self) -> f64 {
        3600.0 / f64::from(self.state.clock.rate) / USUAL_DAY_SECONDS
    }

    pub(crate) fn settle_accounts(&mut self) {
        self.pay_for_railway();
        self.trade();
        let company = &mut self.state.company;
        let interest = (company.loan as f64 * Company::INTEREST as f64 / 1000.0 / 24.0).ceil();
        company.book(Heading::Interest, -(interest as i64));
        let is_midnight = self.state.clock.now().rem_euclid(DAY) < 3600;
        self.watch_debt(is_midnight);
        self.note_growth();
        self.take_sample();
        if is_midnight {
            self.close_the_day();
        }
    }

    fn pay_for_railway(&mut self) {
        let (share, world, company) = (self.hour_share(), &self.world, &mut self.state.company);
        for (id, service) in (0..=u16::MAX).map(LineId).zip(&mut self.state.services) {
            let Some(service) = service else { continue };
            let standing = STANDING * share * f64::from(service.line.trains);
            let running =
                RUNNING * std::mem::take(&mut service.running_seconds) / USUAL_DAY_SECONDS;
            let cost = (service.line.formation.price(world.catalogue()) as f64
                * (standing + running))
                .round() as i64;
            company.book(Heading::Running, -cost);
            company.figures(Holder::Line(id)).add(0, cost, 0);
        }
        for (id, _) in world.stations() {
            let cost = (world.network().at_station(id).len() as f64 * PER_PLATFORM_TILE * share)
                .round() as i64;
            company.book(Heading::Upkeep, -cost);
            company.figures(Holder::Station(id)).add(0, cost, 0);
        }
        let pieces = world.network().pieces();
        let track: f64 =
            pieces.map(|(id, piece)| piece.bed.price() as f64 * self.layout.tiles(id)).sum();
        company.book(Heading::Upkeep, -((track * TRACK * share).round() as i64));
    }

    fn watch_debt(&mut self, is_midnight: bool) {
        let company = &mut self.state.company;
        let before = company.nights_in_debt;
        let nights = before.map_or(0, |nights| nights.saturating_add(is_midnight.into()));
        company.nights_in_debt = (company.cash < 0).then_some(nights);
        match company.nights_in_debt {
            now if now == before => {}
            None => self.tell(Story::OutOfDebt, None),
            Some(nights) if nights < Company::NIGHTS_OF_GRACE => {
                self.tell(Story::InDebt(Company::NIGHTS_OF_GRACE - nights), None);
            }
            Some(_) => drop(self.state.outcome.get_or_insert(Outcome::Bankrupt)),
        }
    }
}

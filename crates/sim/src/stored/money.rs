//! Companies and their books, to and from a save.

use std::collections::VecDeque;

use ensen_stored as stored;
use ensen_world::{CompanyId, StationId};

use crate::economy::{Account, Books, Company, Economy, Figures, Meter, Meters, Sample};
use crate::ids::{FacilityId, LineId};
use crate::ledger::AccountId;

pub fn store_companies(economy: &Economy) -> Vec<stored::Company> {
    let company = |(id, company)| {
        let own = economy.meters.noted().filter(|(owner, ..)| *owner == id);
        store_company(company, own.map(|(_, meter, sum)| (store_meter(meter), sum)).collect())
    };
    economy.companies().map(company).collect()
}

pub fn store_businesses(economy: &Economy) -> Vec<stored::Business> {
    economy
        .businesses
        .iter()
        .map(|(&at, id)| stored::Business { id: id.0, at: at.into() })
        .collect()
}

pub fn restore(
    mut companies: Vec<stored::Company>,
    businesses: Vec<stored::Business>,
    read_at: u64,
) -> Economy {
    let mut meters = Meters::default();
    meters.read_at = read_at;
    for (id, company) in (0..=u8::MAX).map(CompanyId).zip(&mut companies) {
        for (meter, sum) in company.meters.drain(..) {
            meters.note_sum(id, restore_meter(meter), sum);
        }
    }
    Economy {
        companies: companies.into_iter().map(restore_company).collect(),
        businesses: businesses.into_iter().map(|it| (it.at.into(), FacilityId(it.id))).collect(),
        meters,
    }
}

fn store_meter(meter: Meter) -> stored::Meter {
    match meter {
        Meter::Trains(line) => stored::Meter::Trains { line: line.0.into() },
        Meter::Platforms(station) => stored::Meter::Platforms { station: station.0 },
        Meter::Track => stored::Meter::Track,
        Meter::Takings(business) => stored::Meter::Takings { business: business.0 },
        Meter::Staff(business) => stored::Meter::Staff { business: business.0 },
        Meter::Interest => stored::Meter::Interest,
    }
}

fn restore_meter(meter: stored::Meter) -> Meter {
    match meter {
        stored::Meter::Trains { line } => Meter::Trains(LineId(line as u16)),
        stored::Meter::Platforms { station } => Meter::Platforms(StationId(station)),
        stored::Meter::Track => Meter::Track,
        stored::Meter::Takings { business } => Meter::Takings(FacilityId(business)),
        stored::Meter::Staff { business } => Meter::Staff(FacilityId(business)),
        stored::Meter::Interest => Meter::Interest,
    }
}

fn store_company(company: &Company, meters: Vec<(stored::Meter, f64)>) -> stored::Company {
    let books = |day: &Books| {
        let [
            fares,
            freight,
            takings,
            running,
            upkeep,
            staff,
            interest,
            building,
            trains,
            land,
            grants,
        ] = day.0;
        stored::Books {
            fares,
            freight,
            takings,
            running,
            upkeep,
            staff,
            interest,
            building,
            trains,
            land,
            grants,
        }
    };
    let sample = |&Sample { time, worth, population, profit, arrived, gave_up }: &Sample| {
        stored::Sample { time, worth, population, profit, arrived, gave_up }
    };
    let figures =
        |&Figures { income, costs, people }: &Figures| stored::Figures { income, costs, people };
    let account = |(id, account): (&AccountId, &Account)| stored::Account {
        of: match *id {
            AccountId::Line(line) => stored::AccountId::Line(line.0.into()),
            AccountId::Station(station) => stored::AccountId::Station(station.0),
            AccountId::Business(id) => stored::AccountId::Business(id.0),
        },
        days: account.days.iter().chain([&account.today]).map(figures).collect(),
    };
    stored::Company {
        cash: company.cash,
        loan: company.loan,
        fares: company.fares,
        profit: company.profit,
        nights_in_debt: company.nights_in_debt,
        land: company.land.iter().map(|&at| at.into()).collect(),
        books: company.days.iter().chain([&company.today]).map(books).collect(),
        samples: company.samples.iter().map(sample).collect(),
        accounts: company.accounts.iter().map(account).collect(),
        meters,
    }
}

fn restore_company(saved: stored::Company) -> Company {
    let books = |it: stored::Books| {
        Books([
            it.fares,
            it.freight,
            it.takings,
            it.running,
            it.upkeep,
            it.staff,
            it.interest,
            it.building,
            it.trains,
            it.land,
            it.grants,
        ])
    };
    let sample = |stored::Sample { time, worth, population, profit, arrived, gave_up }| Sample {
        time,
        worth,
        population,
        profit,
        arrived,
        gave_up,
    };
    let figures = |stored::Figures { income, costs, people }| Figures { income, costs, people };
    let account = |account: stored::Account| {
        let id = match account.of {
            stored::AccountId::Line(line) => AccountId::Line(LineId(line as u16)),
            stored::AccountId::Station(station) => AccountId::Station(StationId(station)),
            stored::AccountId::Business(id) => AccountId::Business(FacilityId(id)),
        };
        let (days, today) = split_off_today(account.days.into_iter().map(figures));
        (id, Account { today, days })
    };
    let (days, today) = split_off_today(saved.books.into_iter().map(books));
    Company {
        cash: saved.cash,
        loan: saved.loan,
        fares: saved.fares,
        today,
        days,
        samples: saved.samples.into_iter().map(sample).collect(),
        accounts: saved.accounts.into_iter().map(account).collect(),
        nights_in_debt: saved.nights_in_debt,
        land: saved.land.into_iter().map(Into::into).collect(),
        profit: saved.profit,
    }
}

fn split_off_today<T: Default>(days: impl Iterator<Item = T>) -> (VecDeque<T>, T) {
    let mut days: VecDeque<T> = days.collect();
    let today = days.pop_back().unwrap_or_default();
    (days, today)
}

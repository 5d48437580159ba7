//! A company and its books, to and from a save.

use std::collections::VecDeque;

use ensen_stored as stored;
use ensen_world::StationId;

use crate::{Account, Books, Company, Figures, Holder, LineId, Sample};

pub fn store(company: &Company) -> stored::Company {
    let books = |day: &Books| {
        let [fares, takings, running, upkeep, staff, interest, building, trains, land] = day.0;
        stored::Books { fares, takings, running, upkeep, staff, interest, building, trains, land }
    };
    let sample = |&Sample { time, worth, population, profit, arrived, gave_up }: &Sample| {
        stored::Sample { time, worth, population, profit, arrived, gave_up }
    };
    let figures =
        |&Figures { income, costs, people }: &Figures| stored::Figures { income, costs, people };
    let account = |(id, account): (&Holder, &Account)| stored::Account {
        of: match *id {
            Holder::Line(line) => stored::AccountId::Line(line.0.into()),
            Holder::Station(station) => stored::AccountId::Station(station.0),
            Holder::Business(at) => stored::AccountId::Business(at.into()),
        },
        days: account.days.iter().chain([&account.today]).map(figures).collect(),
    };
    stored::Company {
        cash: company.cash,
        loan: company.loan,
        fares: company.fares,
        profit: company.profit,
        nights_in_debt: company.nights_in_debt,
        land: company.land().map(Into::into).collect(),
        books: company.days.iter().chain([&company.today]).map(books).collect(),
        samples: company.samples.iter().map(sample).collect(),
        accounts: company.accounts.iter().map(account).collect(),
    }
}

pub fn restore(saved: stored::Company) -> Company {
    let books = |it: stored::Books| {
        Books([
            it.fares,
            it.takings,
            it.running,
            it.upkeep,
            it.staff,
            it.interest,
            it.building,
            it.trains,
            it.land,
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
            stored::AccountId::Line(line) => Holder::Line(LineId(line as u16)),
            stored::AccountId::Station(station) => Holder::Station(StationId(station)),
            stored::AccountId::Business(at) => Holder::Business(at.into()),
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

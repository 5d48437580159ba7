//! The long game, to and from a save.

use ensen_stored::{self as stored, same_variants};
use ensen_world::{CompanyId, StationId, TownId};

use crate::career::{
    Ask, Career, CareerNews, Difficulty, Manager, Offer, Project, Strength, YearReport,
};
use crate::ids::LineId;

same_variants!(store_difficulty, restore_difficulty: Difficulty <=> Difficulty { Easy, Normal, Hard });
same_variants!(store_strength, restore_strength: Strength <=> Strength { Weak, Fair, Strong });
same_variants!(store_project, restore_project: Project <=> Project { College, Hospital, Stadium, NewTown });

pub fn store(career: Career) -> stored::Career {
    let report = |YearReport { year, profit, arrived, gave_up, population, best, worst }| {
        stored::YearReport { year, profit, arrived, gave_up, population, best, worst }
    };
    let manager = |it: Manager| stored::Manager {
        company: it.company.0,
        strength: store_strength(it.strength),
        rests_until: it.rests_until,
        project: it.project.map(|towns| towns.map(Into::into)),
        tried: it.tried.into_iter().map(|towns| towns.map(Into::into)).collect(),
    };
    stored::Career {
        bought: career.bought.into_iter().map(|(line, time)| (line.0, time)).collect(),
        reports: career.reports.into_iter().map(report).collect(),
        offers: career.offers.into_iter().map(store_offer).collect(),
        managers: career.managers.into_iter().map(manager).collect(),
    }
}

pub fn restore(saved: stored::Career) -> Career {
    let report =
        |stored::YearReport { year, profit, arrived, gave_up, population, best, worst }| {
            YearReport { year, profit, arrived, gave_up, population, best, worst }
        };
    let manager = |it: stored::Manager| Manager {
        company: CompanyId(it.company),
        strength: restore_strength(it.strength),
        rests_until: it.rests_until,
        project: it.project.map(|towns| towns.map(Into::into)),
        tried: it.tried.into_iter().map(|towns| towns.map(Into::into)).collect(),
    };
    Career {
        bought: saved.bought.into_iter().map(|(line, time)| (LineId(line), time)).collect(),
        reports: saved.reports.into_iter().map(report).collect(),
        offers: saved.offers.into_iter().map(restore_offer).collect(),
        managers: saved.managers.into_iter().map(manager).collect(),
    }
}

fn store_offer(Offer { made, last_day, ask, sum, progress }: Offer) -> stored::Offer {
    let ask = match ask {
        Ask::Subsidy(town) => stored::Ask::Subsidy { town: town.0 },
        Ask::Project(project) => stored::Ask::Project(store_project(project)),
        Ask::Exposition(station, people) => stored::Ask::Exposition { station: station.0, people },
    };
    stored::Offer { made_on_day: made, last_day, ask, sum, progress }
}

fn restore_offer(
    stored::Offer { made_on_day, last_day, ask, sum, progress }: stored::Offer,
) -> Offer {
    let ask = match ask {
        stored::Ask::Subsidy { town } => Ask::Subsidy(TownId(town)),
        stored::Ask::Project(project) => Ask::Project(restore_project(project)),
        stored::Ask::Exposition { station, people } => Ask::Exposition(StationId(station), people),
    };
    Offer { made: made_on_day, last_day, ask, sum, progress }
}

pub fn store_news(news: CareerNews) -> stored::CareerNews {
    use stored::CareerNews as Stored;
    match news {
        CareerNews::Year(year) => Stored::Year(year),
        CareerNews::NewStock(name) => Stored::NewStock { name },
        CareerNews::Offered(offer) => Stored::Offered(store_offer(offer)),
        CareerNews::Met(offer, company) => {
            Stored::Met { offer: store_offer(offer), company: company.0 }
        }
        CareerNews::Lapsed(offer) => Stored::Lapsed(store_offer(offer)),
        CareerNews::RivalOpens(company, line) => Stored::RivalOpens { company: company.0, line },
        CareerNews::RivalFails(company) => Stored::RivalFails { company: company.0 },
    }
}

pub fn restore_news(news: stored::CareerNews) -> CareerNews {
    use stored::CareerNews as Stored;
    match news {
        Stored::Year(year) => CareerNews::Year(year),
        Stored::NewStock { name } => CareerNews::NewStock(name),
        Stored::Offered(offer) => CareerNews::Offered(restore_offer(offer)),
        Stored::Met { offer, company } => CareerNews::Met(restore_offer(offer), CompanyId(company)),
        Stored::Lapsed(offer) => CareerNews::Lapsed(restore_offer(offer)),
        Stored::RivalOpens { company, line } => CareerNews::RivalOpens(CompanyId(company), line),
        Stored::RivalFails { company } => CareerNews::RivalFails(CompanyId(company)),
    }
}

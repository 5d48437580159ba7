//! The form for the terms of the long game, and the words for its news.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Ui};
use ensen_sim::{
    Ask, CareerNews, Difficulty, Era, Game, Mishaps, Offer, Project, ScenarioRules, Strength,
};
use ensen_world::CompanyId;

use super::{Texts, choice, grouped, money, stepper};

pub fn choose_mishaps(ui: &mut Ui, texts: &Texts, mishaps: &mut Mishaps) {
    let options = [
        (Mishaps::Never, "mishaps-never"),
        (Mishaps::Seldom, "mishaps-seldom"),
        (Mishaps::Often, "mishaps-often"),
    ];
    choice(ui, mishaps, options.map(|(option, key)| (option, texts.say(key))));
}

fn wide_stepper(ui: &mut Ui, value: &mut u32, range: RangeInclusive<u32>, step: i32) {
    let mut narrow = *value as i32;
    stepper(ui, &mut narrow, *range.start() as i32..=*range.end() as i32, step);
    *value = narrow as u32;
}

/// Rows of a grid of two columns.
pub fn terms(ui: &mut Ui, texts: &Texts, rules: &mut ScenarioRules) {
    let mut row = |[key, tip]: [&str; 2], contents: &mut dyn FnMut(&mut Ui)| {
        ui.label(texts.say(key)).on_hover_text(texts.say(tip));
        ui.horizontal(contents);
        ui.end_row();
    };
    row(["terms-difficulty", "tip-difficulty"], &mut |ui| {
        let options = [
            (Difficulty::Easy, "terms-easy"),
            (Difficulty::Normal, "terms-normal"),
            (Difficulty::Hard, "terms-hard"),
        ];
        choice(ui, &mut rules.difficulty, options.map(|(it, key)| (it, texts.say(key))));
    });
    row(["mishaps", "tip-mishaps"], &mut |ui| choose_mishaps(ui, texts, &mut rules.mishaps));
    row(["terms-offers", "tip-offers"], &mut |ui| {
        _ = ui.checkbox(&mut rules.offers, texts.say("terms-offers-on"))
    });
    row(["terms-era", "tip-era"], &mut |ui| {
        let mut passes = rules.era.is_some();
        ui.checkbox(&mut passes, texts.say("terms-era-on"));
        rules.era = passes.then(|| rules.era.unwrap_or_default());
    });
    if let Some(era) = &mut rules.era {
        row(["terms-year", "tip-era"], &mut |ui| wide_stepper(ui, &mut era.year, Era::YEARS, 10));
        row(["terms-days-per-year", "tip-era"], &mut |ui| {
            wide_stepper(ui, &mut era.days_per_year, Era::DAYS_PER_YEAR, 1)
        });
    }
    let (before, mut count) =
        (rules.rivals.first().copied().unwrap_or_default(), rules.rivals.len());
    row(["terms-rivals", "tip-rivals"], &mut |ui| {
        choice(
            ui,
            &mut count,
            (0..=ScenarioRules::MOST_RIVALS).map(|count| (count, count.to_string())),
        );
    });
    rules.rivals.resize(count, before);
    if count > 0 {
        let mut strength = before;
        row(["terms-strength", "tip-rivals"], &mut |ui| {
            choice(
                ui,
                &mut strength,
                [Strength::Weak, Strength::Fair, Strength::Strong]
                    .map(|it| (it, texts.strength(it))),
            );
        });
        if strength != before {
            rules.rivals.fill(strength);
        }
    }
}

/// For a sandbox, with its money too.
pub fn sandbox_terms(ui: &mut Ui, texts: &Texts, rules: &mut ScenarioRules) {
    egui::Grid::new("terms").show(ui, |ui| {
        ui.label(texts.say("brief-money"));
        ui.horizontal(|ui| {
            let sums = [300_000, ScenarioRules::default().money].map(|sum| (sum, money(sum)));
            choice(
                ui,
                &mut rules.money,
                sums.into_iter()
                    .chain([(ScenarioRules::UNLIMITED_MONEY, texts.say("terms-unlimited"))]),
            );
        });
        ui.end_row();
        terms(ui, texts, rules);
    });
}

impl Texts {
    pub fn strength(&self, strength: Strength) -> String {
        self.say(["terms-weak", "terms-fair", "terms-strong"][strength as usize])
    }

    pub fn company(&self, id: CompanyId) -> String {
        self.say(
            ["company-own", "company-rival-1", "company-rival-2", "company-rival-3"]
                [usize::from(id.0).min(3)],
        )
    }

    fn project(&self, project: Project) -> String {
        self.say(
            ["project-college", "project-hospital", "project-stadium", "project-new-town"]
                [project as usize],
        )
    }

    /// What it is called in the news, once it has ended.
    fn subject(&self, game: &Game, offer: &Offer) -> String {
        match offer.ask {
            Ask::Subsidy(id) => {
                let town = game.world().towns().iter().find(|it| it.id == id);
                town.map_or_default(|it| self.place(&it.name).to_owned())
            }
            Ask::Project(project) => self.project(project),
            Ask::Exposition(id, _) => game
                .world()
                .station(id)
                .map_or_else(|| self.say("station-closed"), |it| self.place(&it.name).to_owned()),
        }
    }

    pub fn offer(&self, game: &Game, offer: &Offer) -> String {
        let (key, people) = match offer.ask {
            Ask::Subsidy(_) => ("offer-subsidy", 0),
            Ask::Project(_) => ("offer-project", 0),
            Ask::Exposition(_, people) => ("offer-exposition", people),
        };
        self.fill(
            key,
            [
                ("name", self.subject(game, offer).into()),
                ("sum", money(offer.sum).into()),
                ("people", grouped(people).into()),
                ("first", offer.last_day.saturating_sub(Offer::EXPOSITION_DAYS - 1).into()),
                ("day", offer.last_day.into()),
            ],
        )
    }

    pub fn career_news(&self, game: &Game, news: &CareerNews) -> String {
        let company = |id: &CompanyId| ("company", self.company(*id).into());
        let subject = |offer| ("name", self.subject(game, offer).into());
        match news {
            CareerNews::Year(year) => self.fill("news-year", [("year", year.to_string().into())]),
            CareerNews::NewStock(name) => {
                self.fill("news-new-stock", [("name", self.name_of(name).into())])
            }
            CareerNews::Offered(offer) => self.offer(game, offer),
            CareerNews::Met(offer @ Offer { ask: Ask::Project(_), .. }, _) => {
                self.fill("news-project-built", [subject(offer)])
            }
            CareerNews::Met(offer, id) => self.fill(
                "news-offer-met",
                [subject(offer), company(id), ("sum", money(offer.sum).into())],
            ),
            CareerNews::Lapsed(offer) => self.fill("news-offer-lapsed", [subject(offer)]),
            CareerNews::RivalOpens(id, line) => {
                self.fill("news-rival-opens", [company(id), ("line", line.as_str().into())])
            }
            CareerNews::RivalFails(id) => self.fill("news-rival-fails", [company(id)]),
        }
    }
}

//! A scenario's rules, its outcome and its news, to and from a save.

use ensen_stored::{self as stored, same_variants};
use ensen_world::{Catalogue, StationId};

use super::career;
use super::people::{restore_zone, store_zone};
use crate::career::Era;
use crate::clock::TimeOfDay;
use crate::events::{IndustryNews, Story};
use crate::game::Outcome;
use crate::goal::Goal;
use crate::news::News;
use crate::places::{Gateway, GrowthLimit, SpeedLimit};
use crate::rules::{Mishaps, ScenarioRules, Side, StartCamera, Words};
use crate::storyline::Progress;

same_variants!(store_side, restore_side: Side <=> Side { Left, Right });
same_variants!(store_mishaps, restore_mishaps: Mishaps <=> Mishaps { Never, Seldom, Often });

same_variants!(store_industry, restore_industry: IndustryNews <=> IndustryNews { Grows, Warns, Shrinks, Offers, Pays });

pub fn store(rules: &ScenarioRules, catalogue: &Catalogue) -> stored::Rules {
    let words = |Words { title, description, names }| stored::Words { title, description, names };
    let translations = rules.translations.iter();
    stored::Rules {
        words: stored::Words {
            title: rules.title.clone(),
            description: rules.description.clone(),
            names: Default::default(),
        },
        translations: translations.map(|(tag, it)| (tag.clone(), words(it.clone()))).collect(),
        seed: rules.seed,
        day: rules.day,
        start: rules.start.0,
        clock_rate: rules.clock_rate,
        money: rules.money,
        credit: rules.credit,
        camera_at: rules.camera.at.map(Into::into),
        camera_rotation: rules.camera.rotation,
        camera_zoom: rules.camera.zoom,
        stock: rules
            .stock
            .iter()
            .map(|&kind| catalogue.stock[usize::from(kind)].saved_name())
            .collect(),
        goals: rules.goals.iter().cloned().map(store_goal).collect(),
        deadline: rules.deadline,
        is_tutorial: rules.is_tutorial,
        keep: store_side(rules.keep),
        growth_limits: rules
            .growth_limits
            .iter()
            .map(|it| stored::GrowthLimit {
                from: it.from.into(),
                to: it.to.into(),
                up_to: store_zone(it.up_to),
            })
            .collect(),
        optional_goals: rules.optional_goals.iter().cloned().map(store_goal).collect(),
        events: rules
            .events
            .iter()
            .map(|it| ron::to_string(it).expect("scenarios hold them too"))
            .collect(),
        author: rules.author.clone(),
        licence: rules.licence.clone(),
        credits: rules.credits.clone(),
        location: rules.location.map(|it| (it.latitude, it.longitude, it.turn)),
        terms: stored::Terms {
            era: rules.era.map(|era| (era.year, era.days_per_year)),
            difficulty: career::store_difficulty(rules.difficulty),
            rivals: rules.rivals.iter().copied().map(career::store_strength).collect(),
            offers: rules.offers,
        },
        mishaps: store_mishaps(rules.mishaps),
        gateways: rules
            .gateways
            .iter()
            .map(|it| stored::Gateway {
                name: it.name.clone(),
                at: it.at.into(),
                people: it.people,
                km: it.km,
            })
            .collect(),
        speed_limits: rules
            .speed_limits
            .iter()
            .map(|it| stored::SpeedLimit { from: it.from.into(), to: it.to.into(), kmh: it.kmh })
            .collect(),
    }
}

pub fn restore(saved: stored::Rules, catalogue: &Catalogue) -> Option<ScenarioRules> {
    let words = |stored::Words { title, description, names }| Words { title, description, names };
    Some(ScenarioRules {
        title: saved.words.title,
        description: saved.words.description,
        translations: saved.translations.into_iter().map(|(tag, it)| (tag, words(it))).collect(),
        seed: saved.seed,
        day: saved.day,
        start: TimeOfDay::from_minutes(saved.start)?,
        clock_rate: saved.clock_rate,
        money: saved.money,
        credit: saved.credit,
        camera: StartCamera {
            at: saved.camera_at.map(Into::into),
            rotation: saved.camera_rotation,
            zoom: saved.camera_zoom,
        },
        stock: saved
            .stock
            .iter()
            .map(|name| catalogue.find_saved_stock(name))
            .collect::<Option<_>>()?,
        goals: saved.goals.into_iter().map(restore_goal).collect(),
        deadline: saved.deadline,
        is_tutorial: saved.is_tutorial,
        keep: restore_side(saved.keep),
        growth_limits: saved
            .growth_limits
            .into_iter()
            .map(|it| GrowthLimit {
                from: it.from.into(),
                to: it.to.into(),
                up_to: restore_zone(it.up_to),
            })
            .collect(),
        optional_goals: saved.optional_goals.into_iter().map(restore_goal).collect(),
        events: saved.events.iter().map(|it| ron::from_str(it).ok()).collect::<Option<_>>()?,
        author: saved.author,
        licence: saved.licence,
        credits: saved.credits,
        location: saved.location.map(|(latitude, longitude, turn)| crate::rules::Location {
            latitude,
            longitude,
            turn,
        }),
        era: saved.terms.era.map(|(year, days_per_year)| Era { year, days_per_year }),
        difficulty: career::restore_difficulty(saved.terms.difficulty),
        rivals: saved.terms.rivals.into_iter().map(career::restore_strength).collect(),
        offers: saved.terms.offers,
        mishaps: restore_mishaps(saved.mishaps),
        gateways: saved
            .gateways
            .into_iter()
            .map(|it| Gateway { name: it.name, at: it.at.into(), people: it.people, km: it.km })
            .collect(),
        speed_limits: saved
            .speed_limits
            .into_iter()
            .map(|it| SpeedLimit { from: it.from.into(), to: it.to.into(), kmh: it.kmh })
            .collect(),
    })
}

fn store_goal(goal: Goal) -> stored::Goal {
    match goal {
        Goal::Population(people) => stored::Goal::Population(people),
        Goal::Town { name, population } => stored::Goal::Town { name, population },
        Goal::Passengers(people) => stored::Goal::Passengers(people),
        Goal::Money(sum) => stored::Goal::Money(sum),
        Goal::Profit(sum) => stored::Goal::Profit(sum),
        Goal::Link { from, to, minutes } => stored::Goal::Link { from, to, minutes },
        Goal::Carried(percent) => stored::Goal::Carried(percent),
        Goal::Freight(tonnes) => stored::Goal::Freight(tonnes),
        Goal::Punctual(percent) => stored::Goal::Punctual(percent),
        Goal::Frequency { town, minutes } => stored::Goal::Frequency { town, minutes },
        Goal::WonBy(day) => stored::Goal::WonBy(day),
    }
}

fn restore_goal(goal: stored::Goal) -> Goal {
    match goal {
        stored::Goal::Population(people) => Goal::Population(people),
        stored::Goal::Town { name, population } => Goal::Town { name, population },
        stored::Goal::Passengers(people) => Goal::Passengers(people),
        stored::Goal::Money(sum) => Goal::Money(sum),
        stored::Goal::Profit(sum) => Goal::Profit(sum),
        stored::Goal::Link { from, to, minutes } => Goal::Link { from, to, minutes },
        stored::Goal::Carried(percent) => Goal::Carried(percent),
        stored::Goal::Freight(tonnes) => Goal::Freight(tonnes),
        stored::Goal::Punctual(percent) => Goal::Punctual(percent),
        stored::Goal::Frequency { town, minutes } => Goal::Frequency { town, minutes },
        stored::Goal::WonBy(day) => Goal::WonBy(day),
    }
}

pub fn store_progress(progress: Progress) -> stored::Progress {
    stored::Progress {
        happened: progress.happened,
        performed: progress.performed,
        achieved: progress.achieved.into_iter().collect(),
        punctuality: progress.punctuality.into(),
        departures: progress.departures.into_iter().map(|(town, it)| (town, it.into())).collect(),
    }
}

pub fn restore_progress(saved: stored::Progress) -> Progress {
    Progress {
        happened: saved.happened,
        performed: saved.performed,
        achieved: saved.achieved.into_iter().collect(),
        punctuality: saved.punctuality.into(),

        departures: saved.departures.into_iter().map(|(town, it)| (town, it.into())).collect(),
    }
}

pub fn store_outcome(outcome: Outcome) -> stored::Outcome {
    match outcome {
        Outcome::Won { day } => stored::Outcome::Won { day },
        Outcome::TooLate => stored::Outcome::TooLate,
        Outcome::Bankrupt => stored::Outcome::Bankrupt,
    }
}

pub fn restore_outcome(outcome: stored::Outcome) -> Outcome {
    match outcome {
        stored::Outcome::Won { day } => Outcome::Won { day },
        stored::Outcome::TooLate => Outcome::TooLate,
        stored::Outcome::Bankrupt => Outcome::Bankrupt,
    }
}

pub fn store_news(news: &News, catalogue: &Catalogue) -> stored::News {
    use stored::Story as Stored;
    let story = match news.story.clone() {
        Story::FirstPassengers(station) => Stored::FirstPassengers { station: station.0 },
        Story::Crowded(station, people) => Stored::Crowded { station: station.0, people },
        Story::Landmark(station, kind) => {
            Stored::Landmark { station: station.0, kind: catalogue.structure(kind).name.clone() }
        }
        Story::Population(people) => Stored::Population(people),
        Story::Decline(town) => Stored::Decline { town },
        Story::InDebt(nights_left) => Stored::InDebt { nights_left },
        Story::OutOfDebt => Stored::OutOfDebt,
        Story::GoalMet(goal) => Stored::GoalMet(goal),
        Story::DaysLeft(days) => Stored::DaysLeft(days),
        Story::SteppedAside(station) => Stored::SteppedAside { station: station.0 },
        Story::Failure(train, minutes) => Stored::Failure { train, minutes },
        Story::Snow => Stored::Snow,
        Story::Career(news) => Stored::Career(career::store_news(news)),
        Story::Event(name) => Stored::Event { name },
        Story::PlanDropped => Stored::PlanDropped,
        Story::Industry(news, kind) => Stored::Industry {
            news: store_industry(news),
            kind: catalogue.structure(kind).name.clone(),
        },
        Story::WorkDropped => Stored::WorkDropped,
        Story::ShutCrossing(town) => Stored::ShutCrossing { town },
        Story::Festival(station) => Stored::Festival { station: station.0 },
    };
    stored::News { number: news.number, time: news.time, story, place: news.place.map(Into::into) }
}

pub fn restore_news(news: stored::News, catalogue: &Catalogue) -> Option<News> {
    use stored::Story as Stored;
    let story = match news.story {
        Stored::FirstPassengers { station } => Story::FirstPassengers(StationId(station)),
        Stored::Crowded { station, people } => Story::Crowded(StationId(station), people),
        Stored::Landmark { station, kind } => {
            Story::Landmark(StationId(station), catalogue.find_structure(&kind)?)
        }
        Stored::Population(people) => Story::Population(people),
        Stored::Decline { town } => Story::Decline(town),
        Stored::InDebt { nights_left } => Story::InDebt(nights_left),
        Stored::OutOfDebt => Story::OutOfDebt,
        Stored::GoalMet(goal) => Story::GoalMet(goal),
        Stored::DaysLeft(days) => Story::DaysLeft(days),
        Stored::SteppedAside { station } => Story::SteppedAside(StationId(station)),
        Stored::Failure { train, minutes } => Story::Failure(train, minutes),
        Stored::Snow => Story::Snow,
        Stored::Career(news) => Story::Career(career::restore_news(news)),
        Stored::Event { name } => Story::Event(name),
        Stored::PlanDropped => Story::PlanDropped,
        Stored::Industry { news, kind } => {
            Story::Industry(restore_industry(news), catalogue.find_structure(&kind)?)
        }
        Stored::WorkDropped => Story::WorkDropped,
        Stored::ShutCrossing { town } => Story::ShutCrossing(town),
        Stored::Festival { station } => Story::Festival(StationId(station)),
    };
    Some(News { number: news.number, time: news.time, story, place: news.place.map(Into::into) })
}

//! Checks that goals and events name only what there is, or will be.

use ensen_files::error::{missing, unknown};
use ensen_files::ron_text::{Fault, place};
use ensen_sim::{Consequence, Game, Goal, ScenarioRules, Sign, Trigger};
use ensen_world::Direction;
use ensen_world::generate::TownPlan;

use super::lines::find_stock;
use super::site::on_map;

struct Names<'a> {
    game: &'a Game,
    /// With those that events will found.
    towns: Vec<&'a str>,
    stations: Vec<&'a str>,
}

pub(super) fn faults(game: &Game) -> Vec<Fault> {
    let (rules, world) = (game.rules(), game.world());
    let mut names = Names {
        game,
        towns: world.towns().iter().map(|it| it.name.as_str()).collect(),
        stations: world.stations().map(|(_, it)| it.name.as_str()).collect(),
    };
    for consequence in rules.events.iter().flat_map(|event| &event.then) {
        match consequence {
            Consequence::Town { name, .. } => names.towns.push(name),
            Consequence::Station { name, .. } => names.stations.push(name),
            _ => {}
        }
    }
    let mut faults = Vec::new();
    let mut note = |place, outcome: Result<(), String>| {
        faults.extend(outcome.err().map(|cause| (place, cause)))
    };
    for (index, goal) in rules.goals.iter().enumerate() {
        note(place!["goals", index], names.required(goal));
    }
    for (index, goal) in rules.optional_goals.iter().enumerate() {
        note(place!["optional_goals", index], names.goal(goal).and(names.can_be_won()));
    }
    for (index, event) in rules.events.iter().enumerate() {
        let is_new = rules.events[..index].iter().all(|other| other.name != event.name);
        let named =
            is_new.ok_or_else(|| format!("there is already an event called {:?}", event.name));
        note(place!["events", index, "name"], named);
        for (number, trigger) in event.when.iter().enumerate() {
            note(place!["events", index, "when", number], names.trigger(trigger, &event.name));
        }
        for (number, consequence) in event.then.iter().enumerate() {
            note(place!["events", index, "then", number], names.consequence(consequence));
        }
    }
    faults
}

fn among<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), String> {
    known.clone().any(|it| it == name).ok_or_else(|| unknown(what, name, known))
}

/// Whether an event can happen only after another, however indirectly.
fn waits_for(rules: &ScenarioRules, event: &str, other: &str) -> bool {
    let (mut earlier, mut next) = (vec![event], 0);
    while let Some(name) = earlier.get(next) {
        for trigger in rules.event(name).into_iter().flat_map(|it| &it.when) {
            if let Trigger::After(name) | Trigger::HoursAfter(name, _) = trigger
                && !earlier.contains(&name.as_str())
            {
                earlier.push(name);
            }
        }
        next += 1;
    }
    earlier.contains(&other)
}

impl Names<'_> {
    fn goal(&self, goal: &Goal) -> Result<(), String> {
        goal.is_sound().ok_or("a share is at most 100 of every hundred")?;
        goal.towns().try_for_each(|name| among("town", name, self.towns.iter().copied()))
    }

    fn required(&self, goal: &Goal) -> Result<(), String> {
        match goal {
            Goal::WonBy(_) => {
                Err("this can only be an optional goal; give a `deadline` instead".into())
            }
            _ => self.goal(goal),
        }
    }

    fn can_be_won(&self) -> Result<(), String> {
        let rules = self.game.rules();
        let mut later = rules.events.iter().flat_map(|event| &event.then);
        let is_set = |it: &Consequence| {
            !matches!(it, Consequence::AddOptionalGoal(_)) && !it.goals().is_empty()
        };
        (!rules.goals.is_empty() || later.any(is_set))
            .ok_or("this needs a goal that must be met; add one to `goals`".into())
    }

    fn event(&self, name: &str) -> Result<(), String> {
        among("event", name, self.game.rules().events.iter().map(|it| it.name.as_str()))
    }

    fn trigger(&self, trigger: &Trigger, own: &str) -> Result<(), String> {
        match trigger {
            Trigger::Met(goal) => self.goal(goal),
            Trigger::StationOpens(name) => {
                among("station or town", name, self.stations.iter().chain(&self.towns).copied())
            }
            Trigger::StationNear(at, _) => on_map(self.game.world().area(), *at),
            Trigger::After(name) | Trigger::HoursAfter(name, _) => {
                self.event(name)?;
                let is_circular = waits_for(self.game.rules(), name, own);
                (!is_circular).ok_or_else(|| {
                    format!("{name:?} itself waits for this event, so neither can happen")
                })
            }
            Trigger::GoalsMet => self.can_be_won(),
            Trigger::Day(_) | Trigger::Time(..) => Ok(()),
        }
    }

    fn consequence(&self, consequence: &Consequence) -> Result<(), String> {
        let (map, catalogue) = (self.game.world().area(), self.game.world().catalogue());
        consequence.tiles().into_iter().flatten().try_for_each(|at| on_map(map, at))?;
        match consequence {
            Consequence::AddOptionalGoal(goal) => self.goal(goal),
            Consequence::Unlock(name) => find_stock(catalogue, name).map(drop),
            Consequence::CloseLine(name) => among(
                "line",
                name,
                self.game.lines().map(|(_, it)| it.name.as_str()).collect::<Vec<_>>().into_iter(),
            ),
            Consequence::Build { kind, .. } => {
                let known = catalogue.structures.iter().map(|it| it.name.as_str());
                catalogue
                    .find_structure(kind)
                    .map(drop)
                    .ok_or_else(|| missing("structure", kind, known))
            }
            Consequence::Town { radius, .. } => {
                (1..=TownPlan::WIDEST_BRUSH).contains(radius).ok_or_else(|| {
                    format!("this town's radius is 1 to {} tiles", TownPlan::WIDEST_BRUSH)
                })
            }
            Consequence::Station { from, to, .. } => Direction::of(*to - *from)
                .map(drop)
                .ok_or("this must run along a row, a column or a diagonal".into()),
            Consequence::Teach(lesson) => {
                lesson.marks.iter().try_for_each(|(at, _)| on_map(map, *at))?;
                lesson.until.iter().try_for_each(|sign| {
                    if let Sign::After(name) = sign { self.event(name) } else { Ok(()) }
                })
            }
            other => other.goals().iter().try_for_each(|goal| self.required(goal)),
        }
    }
}

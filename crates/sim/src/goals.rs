//! Winning and losing. Both are judged on the hour.

use ensen_world::{TileRect, Town};
use serde::{Deserialize, Serialize};

use crate::{Clock, DAY, Game, Story};

/// A building belongs to the nearest town within this many tiles.
const TOWN_REACH: i32 = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Goal {
    Population(u64),
    Town {
        name: String,
        population: u64,
    },
    /// Who arrived in the last 24 hours.
    Passengers(u64),
    /// Cash less the loan.
    Money(i64),
    /// Over the last 24 hours, leaving out what was built, bought and sold.
    Profit(i64),
    /// From the middle of one town to that of another, with walks, waits and changes.
    Link {
        from: String,
        to: String,
        minutes: u32,
    },
    /// Of every hundred who set out in the last 24 hours, at least so many did not give up.
    Carried(u8),
}

impl Goal {
    pub fn towns(&self) -> impl Iterator<Item = &str> {
        let names = match self {
            Self::Town { name, .. } => [Some(name), None],
            Self::Link { from, to, .. } => [Some(from), Some(to)],
            _ => [None, None],
        };
        names.into_iter().flatten().map(String::as_str)
    }
}

/// How things stand with a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    /// `None` where there is nothing to measure, as between towns with no railway.
    pub value: Option<i64>,
    pub is_met: bool,
    /// From 0 to 1.
    pub progress: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Won { day: u32 },
    TooLate,
    Bankrupt,
}

impl Game {
    pub fn outcome(&self) -> Option<Outcome> {
        self.state.outcome
    }

    pub fn population(&self) -> u64 {
        self.world.uses().homes
    }

    pub fn population_of(&self, town: &Town) -> u64 {
        let world = &self.world;
        let nearby = world.structures_in(TileRect::of(town.at).grown(TOWN_REACH));
        let own =
            nearby.filter(|structure| world.town_near(structure.at, TOWN_REACH) == Some(town));
        own.map(|structure| world.catalogue().structure(structure.kind).uses.homes).sum()
    }

    pub fn standing(&self, goal: &Goal) -> Standing {
        let town = |name: &String| self.world.towns().iter().find(|town| town.name == *name);
        let (day, whole) = (self.last_day(), |count: u64| count.min(i64::MAX as u64) as i64);
        let (value, target) = match goal {
            Goal::Population(people) => (Some(whole(self.population())), whole(*people)),
            Goal::Town { name, population } => {
                (town(name).map(|town| whole(self.population_of(town))), whole(*population))
            }
            Goal::Passengers(people) => (Some(whole(day.arrived)), whole(*people)),
            Goal::Money(sum) => (Some(self.company().worth()), *sum),
            Goal::Profit(sum) => (Some(day.profit), *sum),
            Goal::Carried(percent) => (
                (100 * day.arrived).checked_div(day.arrived + day.gave_up).map(whole),
                (*percent).into(),
            ),
            Goal::Link { from, to, minutes } => {
                let seconds = town(from)
                    .zip(town(to))
                    .and_then(|(from, to)| self.journey_seconds(from.at, to.at));
                let value =
                    seconds.map(|seconds| (self.state.clock.on_face(seconds.into()) + 59) / 60);
                let progress = value.map_or(0.0, |value| (*minutes as f32 / value as f32).min(1.0));
                return Standing {
                    value,
                    is_met: value.is_some_and(|value| value <= (*minutes).into()),
                    progress,
                };
            }
        };
        let is_met = value.is_some_and(|value| value >= target);
        let progress = if is_met {
            1.0
        } else {
            (value.unwrap_or(0) as f32 / target.max(1) as f32).clamp(0.0, 1.0)
        };
        Standing { value, is_met, progress }
    }

    pub(crate) fn judge(&mut self) {
        let (brief, clock) = (&self.state.brief, self.state.clock);
        if self.state.outcome.is_some() || brief.goals.is_empty() {
            return;
        }
        let met: Vec<usize> = (0..brief.goals.len())
            .filter(|&index| self.standing(&brief.goals[index]).is_met)
            .collect();
        let days_left = brief.deadline.map(|last| i64::from(last) + 1 - i64::from(clock.day()));
        if met.len() == brief.goals.len() {
            // The stroke of midnight still belongs to the day that it ends.
            let day = Clock::day_of(clock.now() - 60);
            self.state.outcome = Some(Outcome::Won { day });
            return;
        }
        for index in met {
            if !self.has_told(i64::MIN, |story| *story == Story::GoalMet(index)) {
                self.tell(Story::GoalMet(index), None);
            }
        }
        match days_left {
            Some(..=0) => self.state.outcome = Some(Outcome::TooLate),
            Some(days @ 1..=3) if clock.now().rem_euclid(DAY) < 3600 => {
                self.tell(Story::DaysLeft(days as u32), None)
            }
            _ => {}
        }
    }
}

//! Winning and losing. Both are judged on the hour.

use ensen_world::StationId;
use serde::{Deserialize, Serialize};

use super::Game;
use crate::clock::{Clock, DAY};
use crate::economy::{Company, Sample};
use crate::events::Story;
use crate::rules::Goal;
use crate::transport::Census;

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

    fn sample(&self, company: &Company) -> Sample {
        let Census { arrived, gave_up, .. } = self.passengers().census();
        Sample {
            time: self.clock().now(),
            worth: company.worth(),
            population: self.population(),
            profit: company.profit,
            arrived,
            gave_up,
        }
    }

    pub(super) fn take_samples(&mut self) {
        let samples: Vec<_> =
            self.economy().companies().map(|(id, company)| (id, self.sample(company))).collect();
        for (id, sample) in samples {
            self.state.economy.company_mut(id).keep_sample(sample);
        }
    }

    /// The player's, from the first full hour of the last 24 up to now.
    pub fn last_day(&self) -> Sample {
        self.company().day_up_to(self.sample(self.company()))
    }

    /// The quickest way between two towns: its stations, and its train time.
    pub fn link(&self, from: &str, to: &str) -> Option<([StationId; 2], f32)> {
        let town = |name: &str| self.world.towns().iter().find(|town| town.name == name);
        self.demand().quickest_link(town(from)?.at, town(to)?.at)
    }

    pub fn standing(&self, goal: &Goal) -> Standing {
        let town = |name: &String| self.world.towns().iter().find(|town| town.name == *name);
        let (day, whole) = (self.last_day(), |count: u64| count.min(i64::MAX as u64) as i64);
        let (value, target) = match goal {
            Goal::Population(people) => (Some(whole(self.population())), whole(*people)),
            Goal::Town { name, population } => {
                (town(name).map(|town| whole(self.land().population_of(town))), whole(*population))
            }
            Goal::Passengers(people) => (Some(whole(day.arrived)), whole(*people)),
            Goal::Freight(tonnes) => {
                (Some(whole(self.freight().delivered_lately())), whole(*tonnes))
            }
            Goal::Money(sum) => (Some(self.company().worth()), *sum),
            Goal::Profit(sum) => (Some(day.profit), *sum),
            Goal::Carried(percent) => (
                (100 * day.arrived).checked_div(day.arrived + day.gave_up).map(whole),
                (*percent).into(),
            ),
            Goal::Link { from, to, minutes } => {
                let seconds = self.link(from, to).map(|(_, seconds)| seconds);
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

    pub(super) fn judge(&mut self) {
        if self.company().is_bankrupt() {
            self.state.outcome.get_or_insert(Outcome::Bankrupt);
        }
        let (rules, clock) = (&self.state.rules, self.state.clock);
        if self.state.outcome.is_some() || rules.goals.is_empty() {
            return;
        }
        let met: Vec<usize> = (0..rules.goals.len())
            .filter(|&index| self.standing(&rules.goals[index]).is_met)
            .collect();
        let days_left = rules.deadline.map(|last| i64::from(last) + 1 - i64::from(clock.day()));
        if met.len() == rules.goals.len() {
            // The stroke of midnight still belongs to the day that it ends.
            let day = Clock::day_of(clock.now() - 60);
            self.state.outcome = Some(Outcome::Won { day });
            return;
        }
        for index in met {
            self.events.tell(Story::GoalMet(index), None);
        }
        match days_left {
            Some(..=0) => self.state.outcome = Some(Outcome::TooLate),
            Some(days @ 1..=3) if clock.now().rem_euclid(DAY) < 3600 => {
                self.events.tell(Story::DaysLeft(days as u32), None)
            }
            _ => {}
        }
    }
}

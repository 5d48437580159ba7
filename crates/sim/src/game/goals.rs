//! Winning and losing. Both are judged on the hour.

use ensen_world::StationId;
use serde::{Deserialize, Serialize};

use super::Game;
use crate::clock::{Clock, DAY};
use crate::economy::{Company, Sample};
use crate::events::Story;
use crate::goal::Goal;
use crate::storyline::Consequence;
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

/// By the optional goals that were met: fewer than half, at least half, or all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Grade {
    Bronze,
    Silver,
    Gold,
}

/// A goal that is in force.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Task<'a> {
    /// In [`crate::ScenarioRules::all_goals`].
    pub number: usize,
    pub goal: &'a Goal,
    pub is_optional: bool,
}

impl Game {
    /// Those that must be met come first.
    pub fn tasks<'a>(&'a self) -> Vec<Task<'a>> {
        let rules = self.rules();
        let task = |goal: &'a Goal, is_optional| {
            let number = rules.all_goals().position(|it| std::ptr::eq(it, goal));
            Task { number: number.unwrap_or_default(), goal, is_optional }
        };
        let mut tasks: Vec<Task> = rules.goals.iter().map(|goal| task(goal, false)).collect();
        tasks.extend(rules.optional_goals.iter().map(|goal| task(goal, true)));
        for consequence in self.story().flat_map(|(event, _)| &event.then) {
            tasks.retain(|it| it.is_optional || !matches!(consequence, Consequence::Goals(_)));
            let is_optional = matches!(consequence, Consequence::AddOptionalGoal(_));
            tasks.extend(consequence.goals().iter().map(|goal| task(goal, is_optional)));
        }
        tasks.sort_by_key(|it| it.is_optional);
        tasks
    }

    /// An optional goal stays met.
    pub fn standing_of(&self, task: &Task) -> Standing {
        let standing = self.standing(task.goal);
        match self.state.story.achieved.contains(&task.number) {
            true => Standing { is_met: true, progress: 1.0, ..standing },
            false => standing,
        }
    }

    pub(super) fn are_goals_met(&self) -> bool {
        let mut required = self.tasks().into_iter().filter(|it| !it.is_optional).peekable();
        required.peek().is_some() && required.all(|it| self.standing(it.goal).is_met)
    }

    /// Of a game that is won and has optional goals. It can rise until the deadline.
    pub fn grade(&self) -> Option<Grade> {
        let count = self.tasks().iter().filter(|it| it.is_optional).count();
        let grade = match self.state.story.achieved.len() {
            met if met >= count => Grade::Gold,
            met if 2 * met >= count => Grade::Silver,
            _ => Grade::Bronze,
        };
        (count > 0 && matches!(self.outcome(), Some(Outcome::Won { .. }))).then_some(grade)
    }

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
            Goal::Punctual(percent) => {
                (self.state.story.percent_on_time().map(whole), (*percent).into())
            }
            Goal::Link { from, to, minutes } => {
                let seconds =
                    self.link(from, to).map(|(_, seconds)| self.clock().on_face(seconds.into()));
                return at_most(seconds.map(|seconds| (seconds + 59) / 60), *minutes);
            }
            Goal::Frequency { town, minutes } => {
                let gap = self.state.story.longest_gap(town, self.clock().now());
                return at_most(gap.map(|seconds| seconds / 60), *minutes);
            }
            &Goal::WonBy(last) => {
                let day =
                    if let Some(Outcome::Won { day }) = self.outcome() { Some(day) } else { None };
                let is_met = day.is_some_and(|day| day <= last);
                return Standing { value: day.map(i64::from), is_met, progress: is_met.into() };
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
        // The stroke of midnight still belongs to the day that it ends.
        let (clock, day) = (self.clock(), Clock::day_of(self.clock().now() - 60));
        let is_in_time = self.deadline().is_none_or(|last| day <= last);
        let is_open = self.outcome().is_none();
        let is_first_day = clock.now() - self.rules().clock().start < DAY;
        let is_won_now = is_open && self.are_goals_met();
        if is_won_now {
            self.state.outcome = Some(Outcome::Won { day });
        }
        let counts = |task: &Task| match task.is_optional {
            // The first few trains of a game would meet any share.
            true if is_first_day && matches!(task.goal, Goal::Carried(_) | Goal::Punctual(_)) => {
                false
            }
            true => is_in_time && !self.state.story.achieved.contains(&task.number),
            false => is_open && !is_won_now,
        };
        let met = self.tasks().into_iter().filter(|it| counts(it) && self.standing(it.goal).is_met);
        for (number, is_optional) in met.map(|it| (it.number, it.is_optional)).collect::<Vec<_>>() {
            self.state.story.achieved.extend(is_optional.then_some(number));
            self.events.tell(Story::GoalMet(number), None);
        }
        let is_pressed = self.outcome().is_none() && self.rules().has_goals();
        let deadline = self.deadline().filter(|_| is_pressed);
        match deadline.map(|last| i64::from(last) + 1 - i64::from(clock.day())) {
            Some(..=0) => self.state.outcome = Some(Outcome::TooLate),
            Some(days @ 1..=3) if clock.now().rem_euclid(DAY) < 3600 => {
                self.events.tell(Story::DaysLeft(days as u32), None)
            }
            _ => {}
        }
    }
}

fn at_most(value: Option<i64>, most: u32) -> Standing {
    let is_met = value.is_some_and(|value| value <= most.into());
    let progress = if is_met { 1.0 } else { value.map_or(0.0, |value| most as f32 / value as f32) };
    Standing { value, is_met, progress }
}

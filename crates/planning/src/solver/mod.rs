//! Finds a repeating timetable with no conflict for lines at wished intervals.
//!
//! It tries the likeliest platforms first, then lets the search choose them, and then does both
//! again with a wait at every loop. What it finds is checked as any timetable is.

mod bottleneck;
mod conflicts;
mod formula;
mod meetings;
mod pattern;
mod platforms;
mod problem;

mod search;
mod timetable;
mod waits;

use std::collections::BTreeMap;
use std::ops::Range;

use ensen_sim::{ClockTime, Command, DAY, Game, Line, LineId, TimeOfDay};

pub use self::bottleneck::Bottleneck;
use self::problem::Problem;
use self::search::Failure;
use crate::Remedy;
use crate::services::Trial;

/// Times are on the finest of these grids that cuts the longest interval into few enough steps.
const GRIDS: [ClockTime; 4] = [15, 20, 30, 60];
const USUAL_STEPS: ClockTime = 60;
/// So many sets of platforms are tried, and so many longer intervals.
const PLATFORM_TRIES: usize = 4;
const INTERVAL_TRIES: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wish {
    /// The minutes between each line's trains. Other lines with a timetable are kept clear of.
    /// A portion goes with its host.
    pub intervals: BTreeMap<LineId, u16>,
    pub first: TimeOfDay,
    pub last: TimeOfDay,
    /// Outside the weekday peaks, one in so many of the trains runs.
    pub off_peak: u16,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    /// They name the loops at which trains are to wait, and cost nothing.
    pub namings: Vec<Command>,
    /// With their timetables, stops, platforms and numbers of trains.
    pub lines: Vec<(LineId, Line)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Solved(Solution),
    Impossible {
        bottleneck: Bottleneck,
        /// With the least longer intervals that fit.
        nearest: Option<(Wish, Solution)>,
        remedy: Option<Remedy>,
    },
    /// The search was given up.
    Undecided,
    CannotRun(LineId),
}

pub(crate) enum Outcome {
    Solved(Solution),
    /// With the last problem that was tried, and its busiest place.
    Impossible(Box<Problem>, Bottleneck),
    Undecided,
    CannotRun(LineId),
}

impl Solution {
    pub fn commands(&self) -> impl Iterator<Item = Command> {
        let lines = self.lines.iter().map(|(id, line)| Command::SetLine(*id, Some(line.clone())));
        self.namings.iter().cloned().chain(lines)
    }
}

impl Wish {
    pub const LONGEST_INTERVAL: u16 = 120;

    /// The seconds of which all its times are multiples.
    pub fn grid(&self) -> ClockTime {
        let longest = ClockTime::from(self.longest()) * 60;
        GRIDS.into_iter().find(|grid| longest / grid <= USUAL_STEPS).unwrap_or(60)
    }

    fn longest(&self) -> u16 {
        self.intervals.values().copied().max().unwrap_or(0)
    }

    fn seconds(&self, id: LineId) -> ClockTime {
        ClockTime::from(self.intervals[&id].clamp(1, Self::LONGEST_INTERVAL)) * 60
    }

    fn hours(&self) -> Range<ClockTime> {
        self.first.seconds()..self.last.seconds() + if self.last < self.first { DAY } else { 0 }
    }

    /// Whether its intervals repeat within the longest. Others meet at every offset, and seldom fit.
    pub fn is_in_step(&self) -> bool {
        self.intervals.values().all(|&minutes| self.longest().is_multiple_of(minutes))
    }

    /// Where it is impossible, this looks for what would do instead.
    pub fn solve(&self, game: &Game) -> Answer {
        self.with_remedy(self.with_nearest(self.attempt(game), game), game)
    }

    /// The first part of [`Wish::solve`]: on the track as it is.
    pub fn attempt(&self, game: &Game) -> Answer {
        match self.search(game) {
            Outcome::Solved(solution) => Answer::Solved(solution),
            Outcome::Impossible(problem, _) => {
                Answer::Impossible { bottleneck: problem.blame(), nearest: None, remedy: None }
            }
            Outcome::Undecided => Answer::Undecided,
            Outcome::CannotRun(id) => Answer::CannotRun(id),
        }
    }

    /// The second part. The intervals keep their proportions as nearly as whole multiples of the shortest can.
    pub fn with_nearest(&self, mut answer: Answer, game: &Game) -> Answer {
        if let Answer::Impossible { bottleneck, nearest, .. } = &mut answer {
            let shortest = self.intervals.values().copied().min().unwrap_or(1).max(1);
            let least = ((f64::from(shortest) * bottleneck.load / problem::OVERLOADED) as u16)
                .max(shortest);
            let bases = std::iter::successors(Some(least), |base| Some(base + 1 + base / 20));
            let wishes = bases.map(|base| {
                let intervals = self
                    .intervals
                    .iter()
                    .map(|(&id, &minutes)| (id, (minutes + shortest / 2) / shortest * base));
                Self { intervals: intervals.collect(), ..self.clone() }
            });
            let wishes = wishes
                .take_while(|it| it.longest() <= Self::LONGEST_INTERVAL)
                .filter(|it| it != self);
            *nearest = wishes.take(INTERVAL_TRIES).find_map(|wish| match wish.search(game) {
                Outcome::Solved(solution) => Some((wish, solution)),
                _ => None,
            });
        }
        answer
    }

    /// The third part: works that would make it possible.
    pub fn with_remedy(&self, mut answer: Answer, game: &Game) -> Answer {
        if let Answer::Impossible { bottleneck, remedy, .. } = &mut answer {
            *remedy = Remedy::find(self, game, bottleneck);
        }
        answer
    }

    pub(crate) fn search(&self, game: &Game) -> Outcome {
        let mut wish = self.clone();
        wish.intervals.retain(|&id, _| game.line(id).is_none_or(|line| line.coupled_to.is_none()));
        if wish.intervals.is_empty() {
            return Outcome::Solved(Solution::default());
        }
        let mut trial = Trial::of(game);
        wish.clear_stops(&mut trial);
        let outcome = wish.on_any_platforms(game, &trial);
        if matches!(outcome, Outcome::Impossible(..)) {
            let mut tries =
                wish.with_longer_turns(&trial).map(|trial| wish.on_any_platforms(game, &trial));
            if let Some(solved) = tries.find(|it| matches!(it, Outcome::Solved(_))) {
                return solved;
            }
        }
        if matches!(outcome, Outcome::Solved(_) | Outcome::CannotRun(_))
            || !wish.add_waits(&mut trial)
        {
            return outcome;
        }
        match wish.on_any_platforms(game, &trial) {
            Outcome::CannotRun(_) => outcome,
            with_waits => with_waits,
        }
    }

    /// `open` is the game with the wished lines free to take any platform.
    fn on_any_platforms(&self, game: &Game, open: &Trial) -> Outcome {
        let mut guessed = open.clone();
        self.guess_platforms(&mut guessed);
        let first = match Problem::new(self, guessed) {
            Ok(problem) => problem,
            Err(id) => return Outcome::CannotRun(id),
        };
        let mut failure = match first.solve(game) {
            Ok(solution) => return Outcome::Solved(solution),
            Err(failure) => failure,
        };
        if let Some(choosing) =
            Problem::new(self, open.clone()).ok().and_then(Problem::with_choices)
        {
            let mut formula = choosing.formula(&Default::default());
            for _ in 0..PLATFORM_TRIES {
                if let Err(why) = formula.relax() {
                    failure = if why == Failure::Undecided { why } else { failure };
                    break;
                }
                let pinned = choosing.pinned(&formula.take_platforms());
                if let Some(solution) =
                    Problem::new(self, pinned).ok().and_then(|it| it.solve(game).ok())
                {
                    return Outcome::Solved(solution);
                }
            }
        }
        match failure {
            Failure::Undecided => Outcome::Undecided,
            Failure::Impossible => match first.places().into_iter().next() {
                Some(busiest) => Outcome::Impossible(first.into(), busiest),
                None => Outcome::Undecided,
            },
        }
    }
}

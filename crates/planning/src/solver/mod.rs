//! Finds a repeating timetable with no conflict for lines at wished intervals.

mod formula;
mod platforms;
mod search;

use std::collections::{BTreeMap, BTreeSet};

use self::formula::{Formula, Pattern};
use self::search::Failure;
use super::{Bottleneck, Remedy, Schedule};
use ensen_sim::{
    Actor, ClockTime, Command, DAY, Days, Game, Line, LineId, Period, TimeOfDay, Timetable,
};

/// Times are on the finest of these grids that cuts the longest interval into few enough steps.
const GRIDS: [ClockTime; 4] = [15, 20, 30, 60];
const USUAL_STEPS: ClockTime = 60;
/// Track that would be held for this share of the time needs no search to rule out.
const OVERLOADED: f64 = 1.05;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wish {
    /// The minutes between each line's trains. Other lines with a timetable are kept clear of.
    pub intervals: BTreeMap<LineId, u16>,
    pub first: TimeOfDay,
    pub last: TimeOfDay,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// With their timetables, stops, platforms and numbers of trains.
    Solved(Vec<(LineId, Line)>),
    Impossible {
        bottleneck: Bottleneck,
        remedy: Option<Remedy>,
    },
    /// The search was given up.
    Undecided,
    CannotRun(LineId),
}

impl Wish {
    pub const LONGEST_INTERVAL: u16 = 120;

    /// The seconds of which all its times are multiples.
    pub fn grid(&self) -> ClockTime {
        let longest = ClockTime::from(self.intervals.values().copied().max().unwrap_or(0)) * 60;
        GRIDS.into_iter().find(|grid| longest / grid <= USUAL_STEPS).unwrap_or(60)
    }

    pub(super) fn seconds(&self, id: LineId) -> ClockTime {
        ClockTime::from(self.intervals[&id].clamp(1, Self::LONGEST_INTERVAL)) * 60
    }

    /// Where it is impossible, this looks for works that would make it possible.
    pub fn solve(&self, game: &Game) -> Answer {
        self.with_remedy(self.attempt(game), game)
    }

    /// The second half of [`Wish::solve`], for the answer of an attempt.
    pub fn with_remedy(&self, answer: Answer, game: &Game) -> Answer {
        match answer {
            Answer::Impossible { bottleneck, .. } => {
                Answer::Impossible { remedy: Remedy::find(self, game, &bottleneck), bottleneck }
            }
            answer => answer,
        }
    }

    /// Whether its intervals repeat within the longest. Others meet at every offset, and seldom fit.
    pub fn is_in_step(&self) -> bool {
        let longest = self.intervals.values().copied().max().unwrap_or(0);
        self.intervals.values().all(|&minutes| longest.is_multiple_of(minutes))
    }

    /// On the track as it is.
    pub fn attempt(&self, game: &Game) -> Answer {
        if self.intervals.is_empty() {
            return Answer::Solved(Vec::new());
        }
        let mut trial = game.clone();

        platforms::assign(&mut trial, self);
        let mut schedules = Vec::new();
        for &id in self.intervals.keys() {
            let Some(schedule) = Schedule::of(&trial, id) else { return Answer::CannotRun(id) };
            schedules.push((id, schedule));
        }
        let bottleneck = Bottleneck::of(self, &trial, &schedules);
        if bottleneck.load > OVERLOADED {
            return Answer::Impossible { bottleneck, remedy: None };
        }
        let patterns: Vec<_> = schedules
            .iter()
            .map(|(id, schedule)| Pattern::new(schedule, self.seconds(*id), self.grid()))
            .collect();
        let mut formula = Formula::new(&patterns, self.grid(), &trial);
        let others: BTreeSet<_> =
            self.intervals.keys().flat_map(|&id| crate::survey::neighbours(&trial, id)).collect();
        let others = others.into_iter().filter(|id| !self.intervals.contains_key(id));
        let others: Vec<_> = others.filter_map(|id| Schedule::of(&trial, id)).collect();
        formula.forbid_conflicts(&others, self.hours(), &trial);
        match formula.solve() {
            Ok(times) => {
                let lines = schedules.iter().zip(times);
                Answer::Solved(
                    lines
                        .map(|((id, schedule), times)| {
                            (*id, self.timed(&trial, *id, schedule, &times))
                        })
                        .collect(),
                )
            }
            Err(Failure::Undecided) => Answer::Undecided,
            Err(Failure::Impossible) => Answer::Impossible { bottleneck, remedy: None },
        }
    }

    fn hours(&self) -> std::ops::Range<ClockTime> {
        self.first.seconds()..self.last.seconds() + if self.last < self.first { DAY } else { 0 }
    }

    /// `times` are of leaving each call, on one trip.
    fn timed(&self, game: &Game, id: LineId, schedule: &Schedule, times: &[ClockTime]) -> Line {
        let (mut line, clock, every) = (schedule.line.clone(), game.clock(), self.seconds(id));
        for call in 1..times.len() {
            let extra = times[call]
                - times[call - 1]
                - (schedule.departures[call] - schedule.departures[call - 1]);
            line.set_dwell(call, schedule.line.dwell(call, &clock) + extra, &clock);
        }
        let hours = self.hours();
        let first = hours.start + (times[0] - hours.start).rem_euclid(every);
        // The night's gap is at least one interval, so that the pattern never overlaps itself.
        let last = hours.end.clamp(first, first + DAY - every);
        let [first, last] =
            [first, last].map(|time| TimeOfDay((time / 60) as u16).min(TimeOfDay::LATEST));
        let period = Period { days: Days::Daily, first, last, every: (every / 60) as u16 };
        let timetable = Timetable { periods: vec![period], singles: Vec::new() };
        line.trains = timetable
            .trains_needed(line.round_time(&schedule.route.running_seconds, &clock))
            .min(Line::MAX_TRAINS.into()) as u16;
        Line { timetable: Some(timetable), ..line }
    }
}

/// On a copy, where a refusal only means that the line stays as it was.
pub(super) fn try_line(game: &mut Game, id: LineId, line: Line) {
    if game.apply(Actor::Editor, &Command::SetLine(id, Some(line))).is_ok() {
        game.adapt();
    }
}

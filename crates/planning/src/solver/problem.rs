//! A wish on one copy of the game, whose lines have the stops and platforms to be tried.

use std::collections::BTreeSet;

use ensen_sim::{ClockTime, DAY, Game, LineId};
use ensen_world::track::PieceId;

use super::formula::{Doing, Formula};
use super::pattern::Pattern;
use super::platforms::pin;
use super::search::Failure;
use super::{Bottleneck, Solution, Wish};
use crate::Schedule;
use crate::services::Trial;
use crate::survey::neighbours;

/// Track that would be held for this share of the time needs no search to rule out.
pub(super) const OVERLOADED: f64 = 1.05;
/// So many timetables are looked for, if the check finds fault with each.
const TIMING_TRIES: usize = 4;
/// So many of the busiest places are tried as the one that is to blame.
const SUSPECTS: usize = 10;

pub(crate) struct Problem {
    pub(super) wish: Wish,
    pub(super) trial: Trial,
    pub(super) patterns: Vec<Pattern>,
    fixed: Vec<(LineId, Schedule, Vec<ClockTime>)>,
}

impl Problem {
    /// Gives back a line that cannot run.
    pub(super) fn new(wish: &Wish, trial: Trial) -> Result<Self, LineId> {
        let game = &trial.game;
        let patterns = wish
            .intervals
            .keys()
            .map(|&id| Pattern::new(game, id, wish.seconds(id), wish.grid()).ok_or(id));
        let patterns: Vec<Pattern> = patterns.collect::<Result<_, _>>()?;
        let hours = wish.hours();
        let end =
            hours.end + patterns.iter().map(|it| 2 * it.schedule.round_time()).max().unwrap_or(0);
        let connected = patterns
            .iter()
            .flat_map(|it| super::meetings::connections(&it.schedule))
            .map(|it| it.1);
        let others: BTreeSet<_> =
            patterns.iter().flat_map(|it| neighbours(game, it.id)).chain(connected).collect();
        let is_wished = |id: LineId| {
            wish.intervals.contains_key(&game.line(id).and_then(|it| it.coupled_to).unwrap_or(id))
        };
        let fixed = others.into_iter().filter(|&id| !is_wished(id)).filter_map(|id| {
            let other = Schedule::of(game, id)?;
            let on = |day| {
                other
                    .starts(&(day + hours.start..day + end))
                    .into_iter()
                    .map(move |start| start - day)
            };
            let starts = [DAY, 5 * DAY].into_iter().flat_map(on).collect();
            Some((id, other, starts))
        });
        Ok(Self { wish: wish.clone(), fixed: fixed.collect(), patterns, trial })
    }

    /// `None` if no line has any.
    pub(super) fn with_choices(mut self) -> Option<Self> {
        self.patterns =
            self.patterns.into_iter().map(|it| it.with_choices(&self.trial.game)).collect();
        self.patterns.iter().any(|it| !it.platforms.is_empty()).then_some(self)
    }

    /// With the platforms that a search has chosen, by pattern and call.
    pub(super) fn pinned(&self, platforms: &[(usize, usize, u8)]) -> Trial {
        let mut trial = self.trial.clone();
        for (index, pattern) in self.patterns.iter().enumerate().filter(|(_, it)| !it.is_rigid()) {
            pin(&mut trial, pattern.id, |call, _| {
                platforms.iter().find(|it| (it.0, it.1) == (index, call)).map(|it| it.2)
            });
        }
        trial
    }

    pub(super) fn formula(&self, spared: &BTreeSet<PieceId>) -> Formula<'_> {
        let (game, grid) = (&self.trial.game, self.wish.grid());
        let mut formula = Formula::new(&self.patterns, grid, game);
        formula.forbid_conflicts(&self.fixed, spared, game);
        let wanted = formula.keep_meetings(&self.fixed, game);
        // With nothing fixed, any timetable can be moved to begin at the first minute.
        if self.fixed.iter().all(|it| it.2.is_empty()) {
            let first = formula.own(0, 0, Doing::Leaving)
                [(self.wish.hours().start / grid) as usize % self.patterns[0].steps];
            formula.clause([first]);
        }
        wanted.into_iter().for_each(|it| formula.prefer(it));
        formula
    }

    pub(super) fn places(&self) -> Vec<Bottleneck> {
        Bottleneck::all(&self.trial.game, &self.patterns, self.wish.grid())
    }

    /// `game` is as the player has it.
    pub(super) fn solve(&self, game: &Game) -> Result<Solution, Failure> {
        self.places().iter().all(|it| it.load <= OVERLOADED).ok_or(Failure::Impossible)?;
        let mut formula = self.formula(&BTreeSet::new());
        for _ in 0..TIMING_TRIES {
            let times = formula.solve()?;
            if let Some(solution) = self.solution(&times, game) {
                return Ok(solution);
            }
            formula.rule_out(&times);
        }
        Err(Failure::Undecided)
    }

    /// The busiest place without whose limits the wish would fit, or else just the busiest.
    pub(super) fn blame(&self) -> Bottleneck {
        let mut places = self.places();
        let is_to_blame = |place: &Bottleneck| {
            places.iter().all(|it| {
                it.load <= OVERLOADED || it.pieces.intersection(&place.pieces).next().is_some()
            }) && self.formula(&place.pieces).decide().is_ok()
        };
        let index = places.iter().take(SUSPECTS).position(is_to_blame);
        places.swap_remove(index.unwrap_or(0))
    }
}

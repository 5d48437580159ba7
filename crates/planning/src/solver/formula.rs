//! A repeating timetable as a problem of satisfiability.
//!
//! Time is a ring of steps, one interval round. For each call and step, one variable says that the
//! train leaves then, and one that it waits there beyond its usual stop. Each holds known track for
//! known times, so two that would hold the same track at once exclude each other.

use std::collections::BTreeMap;
use std::ops::Range;

use batsat::{Lit, Solver, SolverInterface, SolverOpts};
use ensen_world::track::Way;

use super::search::Effort;
use crate::Schedule;
use crate::passage::for_each_rivalry;
use ensen_sim::{ClockTime, DAY, Game, LAYOVER_SECONDS};

pub(super) struct Pattern<'a> {
    pub schedule: &'a Schedule,
    pub steps: usize,
    /// By call: the steps from leaving it to being ready to leave the next.
    pub legs: Vec<usize>,
}

impl<'a> Pattern<'a> {
    pub fn new(schedule: &'a Schedule, interval: ClockTime, grid: ClockTime) -> Self {
        let legs = schedule
            .departures
            .windows(2)
            .map(|pair| ((pair[1] - pair[0]) as usize).div_ceil(grid as usize));
        Self { schedule, steps: (interval / grid) as usize, legs: legs.collect() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doing {
    Leaving,
    Waiting,
    /// Onto its first platform, from off the track.
    Entering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Part {
    pub pattern: usize,
    pub call: usize,
    pub doing: Doing,
}

enum Holder<'a> {
    Part(Part),
    /// The starts of another line's trips.
    Fixed(&'a [ClockTime]),
}

pub(super) struct Formula<'a> {
    pub solver: Solver<Effort>,
    pub patterns: &'a [Pattern<'a>],
    pub grid: ClockTime,
    /// By the steps of the ring, which may be a fraction of the pattern's own.
    pub variables: BTreeMap<(Part, usize), Vec<Lit>>,
    /// By pattern, call and steps: the variable that limits a wait.
    pub limits: BTreeMap<(usize, usize, usize), Lit>,
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl<'a> Formula<'a> {
    pub fn new(patterns: &'a [Pattern<'a>], grid: ClockTime, game: &Game) -> Self {
        let solver = Solver::new(SolverOpts::default(), Effort(0));
        let mut formula =
            Self { solver, patterns, grid, variables: BTreeMap::new(), limits: BTreeMap::new() };
        let layover = (game.clock().on_face(LAYOVER_SECONDS) / grid) as usize;
        for (index, pattern) in patterns.iter().enumerate() {
            (0..pattern.legs.len()).for_each(|call| formula.chain(index, call, layover));
            let starts = formula.own(index, 0, Doing::Leaving);
            let off_the_minute =
                (0..pattern.steps).filter(|&step| step as ClockTime * grid % 60 != 0);
            off_the_minute.for_each(|step| formula.clause([!starts[step]]));
        }
        formula
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn clause(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause_reuse(&mut literals.into_iter().collect());
    }

    pub fn own(&mut self, pattern: usize, call: usize, doing: Doing) -> Vec<Lit> {
        self.folded(Part { pattern, call, doing }, self.patterns[pattern].steps)
    }

    /// Whether a part happens at each step of a ring that divides its own.
    fn folded(&mut self, part: Part, steps: usize) -> Vec<Lit> {
        let doing = if part.doing == Doing::Entering { Doing::Leaving } else { part.doing };
        let part = Part { doing, ..part };
        if let Some(known) = self.variables.get(&(part, steps)) {
            return known.clone();
        }
        let ring: Vec<Lit> = (0..steps).map(|_| self.fresh()).collect();
        if steps < self.patterns[part.pattern].steps {
            let own = self.own(part.pattern, part.call, doing);
            own.into_iter()
                .zip(ring.iter().cycle())
                .for_each(|(own, &folded)| self.clause([!own, folded]));
        }
        self.variables.insert((part, steps), ring.clone());
        ring
    }

    /// The departures from the call before, by the step at which they make it ready at this one.
    pub fn ready(&mut self, pattern: usize, call: usize) -> Vec<Lit> {
        let Pattern { legs, steps, .. } = &self.patterns[pattern];
        let before = (call + legs.len() - 1) % legs.len();
        let mut ready = self.own(pattern, before, Doing::Leaving);
        ready.rotate_right(legs[before] % steps);
        ready
    }

    /// A train leaves a call once, and waits there from when it is ready until then. At the first
    /// call, one with long to wait leaves the track.
    fn chain(&mut self, pattern: usize, call: usize, layover: usize) {
        let (ready, steps) = (self.ready(pattern, call), self.patterns[pattern].steps);
        let [leaves, waits] =
            [Doing::Leaving, Doing::Waiting].map(|doing| self.own(pattern, call, doing));
        self.clause(leaves.clone());
        let (stays, mut has_left) = (self.fresh(), leaves[0]);
        for &now in &leaves[1..] {
            let by_now = self.fresh();
            [[!has_left, !now], [!has_left, by_now], [!now, by_now]]
                .into_iter()
                .for_each(|clause| self.clause(clause));
            has_left = by_now;
        }
        for step in 0..steps {
            let before = (step + steps - 1) % steps;
            self.clause([!stays, !ready[step], leaves[step], waits[step]]);
            self.clause([!stays, !waits[before], leaves[step], waits[step]]);
            self.clause([!stays, !leaves[step], ready[step], waits[before]]);
            self.clause([!waits[step], !leaves[step]]);
            self.clause([!waits[step], ready[step], waits[before]]);
            for gap in (0..=layover.min(steps - 1)).filter(|_| call == 0) {
                self.clause([!ready[step], !leaves[(step + gap) % steps], stays]);
            }
        }
        if call > 0 {
            self.clause([stays]);
        }
    }

    /// What each part holds, counted from its step.
    fn holds(&self) -> Vec<(Way, Holder<'a>, Range<ClockTime>)> {
        let mut holds = Vec::new();
        for (pattern, Pattern { schedule, legs, .. }) in self.patterns.iter().enumerate() {
            for held in &schedule.passage.occupations {
                let mut hold = |call: usize, doing, span| {
                    holds.push((
                        held.way,
                        Holder::Part(Part { pattern, call: call % legs.len(), doing }),
                        span,
                    ));
                };
                if held.from.after < 0 {
                    hold(0, Doing::Entering, held.from.after..0);
                }
                (held.from.call + 1..=held.until.call)
                    .for_each(|call| hold(call, Doing::Waiting, 0..self.grid));
                for (call, &steps) in
                    legs.iter().enumerate().take(held.until.call + 1).skip(held.from.call)
                {
                    let whole = steps as ClockTime * self.grid;
                    let start = if call == held.from.call { held.from.after.max(0) } else { 0 };
                    let end =
                        if call == held.until.call { held.until.after.min(whole) } else { whole };
                    hold(call, Doing::Leaving, start..end);
                }
            }
        }
        holds
    }

    /// Among the patterns, and with other lines' trips in these hours of a weekday and a holiday.
    pub fn forbid_conflicts(&mut self, others: &[Schedule], hours: Range<ClockTime>, game: &Game) {
        let rounds = self.patterns.iter().map(|pattern| 2 * pattern.schedule.round());
        let end = hours.end + rounds.max().unwrap_or(0);
        let starts_of = |other: &Schedule| -> Vec<ClockTime> {
            let on = |day| {
                other
                    .starts(&(day + hours.start..day + end))
                    .into_iter()
                    .map(move |start| start - day)
            };
            [DAY, 5 * DAY].into_iter().flat_map(on).collect()
        };
        let starts: Vec<_> = others.iter().map(starts_of).collect();
        let mut holds = self.holds();
        for (other, starts) in others.iter().zip(&starts) {
            holds.extend(
                other
                    .passage
                    .occupations
                    .iter()
                    .map(|held| (held.way, Holder::Fixed(starts), other.span(held))),
            );
        }
        // Bit n: the second part cannot be n steps after the first, or the only part at step n.
        let mut barred: BTreeMap<(Option<Part>, Part), u128> = BTreeMap::new();
        let (grid, patterns) = (self.grid, self.patterns);
        let mut bar = |first: Option<Part>, second: Part, gaps: Range<ClockTime>| {
            let steps = gcd(
                first.map_or(0, |part| patterns[part.pattern].steps),
                patterns[second.pattern].steps,
            );
            let gaps =
                (gaps.start.div_euclid(grid) + 1..=(gaps.end - 1).div_euclid(grid)).take(steps);
            let bits = gaps.fold(0, |bits, gap| bits | 1 << gap.rem_euclid(steps as ClockTime));
            *barred.entry((first, second)).or_default() |= bits;
        };
        for_each_rivalry(
            &holds,
            |hold| hold.0,
            game.rail().usage(),
            |(_, a, first), (_, b, second)| match (a, b) {
                // One train's parts never overlap, so the next train's are meant.
                (&Holder::Part(a), &Holder::Part(b)) if a == b => {
                    if (first.end - second.start).max(second.end - first.start)
                        > patterns[a.pattern].steps as ClockTime * grid
                    {
                        bar(None, a, 0..DAY);
                    }
                }
                (Holder::Part(a), Holder::Part(b))
                    if a.pattern == b.pattern && [a.doing, b.doing].contains(&Doing::Entering) => {}
                (&Holder::Part(a), &Holder::Part(b)) => {
                    bar(Some(a), b, first.start - second.end..first.end - second.start)
                }
                (&Holder::Part(a), Holder::Fixed(starts)) => {
                    starts.iter().for_each(|start| {
                        bar(
                            None,
                            a,
                            start + second.start - first.end..start + second.end - first.start,
                        )
                    });
                }
                (Holder::Fixed(_), _) => {}
            },
        );
        for ((first, second), bits) in barred {
            let steps = gcd(
                first.map_or(0, |part| patterns[part.pattern].steps),
                patterns[second.pattern].steps,
            );
            let (first, second) =
                (first.map(|part| self.folded(part, steps)), self.folded(second, steps));
            for gap in (0..steps).filter(|gap| bits >> gap & 1 == 1) {
                match &first {
                    Some(first) => (0..steps).for_each(|step| {
                        self.clause([!first[step], !second[(step + gap) % steps]])
                    }),
                    None => self.clause([!second[gap]]),
                }
            }
        }
        // With nothing fixed, any timetable can be moved to begin at the first minute.
        if let Some(pattern) = patterns.first().filter(|_| starts.iter().all(Vec::is_empty)) {
            let first =
                self.own(0, 0, Doing::Leaving)[(hours.start / grid) as usize % pattern.steps];
            self.clause([first]);
        }
    }
}

//! A repeating timetable as a problem of satisfiability.
//!
//! Time is a ring of steps, one interval round. For each call and step, one variable says that the
//! train leaves then, and one that it waits there beyond its usual stop. Each holds known track for
//! known times, so two that would hold the same track at once exclude each other.

use std::collections::BTreeMap;
use std::ops::Range;

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, lbool};
use ensen_world::track::Way;

use crate::dispatch::LAYOVER_SECONDS;
use crate::workbench::Schedule;
use crate::workbench::passage::for_each_rivalry;
use crate::{ClockTime, DAY, Game};

/// Dead ends that the search may meet in deciding, and then in each try at shorter waits.
const EFFORT_TO_DECIDE: u32 = 60_000;
const EFFORT_TO_IMPROVE: u32 = 400;
const EFFORT_TO_SHORTEN: u32 = 100;

pub(super) enum Failure {
    Impossible,
    Undecided,
}

pub(super) struct Pattern<'a> {
    schedule: &'a Schedule,
    steps: usize,
    /// By call: the steps from leaving it to being ready to leave the next.
    legs: Vec<usize>,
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
enum Doing {
    Leaving,
    Waiting,
    /// Onto its first platform, from off the track.
    Entering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    pattern: usize,
    call: usize,
    doing: Doing,
}

enum Holder<'a> {
    Part(Part),
    /// The starts of another line's trips.
    Fixed(&'a [ClockTime]),
}

struct Effort(u32);

impl Callbacks for Effort {
    fn on_new_clause(&mut self, _: &[Lit], _: batsat::ClauseKind) {
        self.0 = self.0.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

pub(super) struct Formula<'a> {
    solver: Solver<Effort>,
    patterns: &'a [Pattern<'a>],
    grid: ClockTime,
    /// By the steps of the ring, which may be a fraction of the pattern's own.
    variables: BTreeMap<(Part, usize), Vec<Lit>>,
    limits: BTreeMap<(usize, usize, usize), Lit>,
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

    fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn clause(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause_reuse(&mut literals.into_iter().collect());
    }

    fn own(&mut self, pattern: usize, call: usize, doing: Doing) -> Vec<Lit> {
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
    fn ready(&mut self, pattern: usize, call: usize) -> Vec<Lit> {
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
            &game.layout,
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

    /// A variable that, if assumed, limits the wait at a call to so many steps.
    fn wait_limit(&mut self, pattern: usize, call: usize, limit: usize) -> Lit {
        if let Some(&known) = self.limits.get(&(pattern, call, limit)) {
            return known;
        }
        let (ready, leaves) = (self.ready(pattern, call), self.own(pattern, call, Doing::Leaving));
        let (limited, steps) = (self.fresh(), leaves.len());
        for step in 0..steps {
            self.clause(
                (0..=limit)
                    .map(|wait| leaves[(step + wait) % steps])
                    .chain([!limited, !ready[step]]),
            );
            self.clause(
                (0..=limit)
                    .map(|wait| ready[(step + steps - wait) % steps])
                    .chain([!limited, !leaves[step]]),
            );
        }
        self.limits.insert((pattern, call, limit), limited);
        limited
    }

    fn search(&mut self, assumed: &[Lit], effort: u32) -> Result<Vec<Vec<ClockTime>>, Failure> {
        self.solver.cb_mut().0 = effort;
        match self.solver.solve_limited(assumed) {
            found if found == lbool::TRUE => {
                Ok((0..self.patterns.len()).map(|pattern| self.times(pattern)).collect())
            }
            found if found == lbool::FALSE => Err(Failure::Impossible),
            _ => Err(Failure::Undecided),
        }
    }

    /// Each pattern's times of leaving its calls, with waits kept short so that few trains are needed.
    pub fn solve(&mut self) -> Result<Vec<Vec<ClockTime>>, Failure> {
        let mut times = self.relax()?;
        let calls = |(pattern, Pattern { legs, .. }): (usize, &Pattern)| {
            (1..legs.len()).map(move |call| (pattern, call))
        };
        let calls: Vec<_> = self.patterns.iter().enumerate().flat_map(calls).collect();
        let mut open = calls.clone();
        // Then each wait is cut, the longest first, as far as it can be without lengthening another.
        while let Some(index) = (0..open.len())
            .max_by_key(|&index| (!self.is_turn(open[index]), self.wait(&times, open[index])))
        {
            let (chosen, wait) = (open[index], self.wait(&times, open[index]));
            let mut tries =
                [0, wait / 2, wait.saturating_sub(1)].into_iter().filter(|&limit| limit < wait);
            let shorter = tries.find_map(|limit| {
                let is_free = |call| self.is_turn(call) && !self.is_turn(chosen);
                let limits = calls.iter().filter(|&&call| !is_free(call));
                let limits: Vec<_> = limits
                    .map(|&call| {
                        (call, if call == chosen { limit } else { self.wait(&times, call) })
                    })
                    .collect();
                let assumed: Vec<_> = limits
                    .into_iter()
                    .map(|((pattern, call), limit)| self.wait_limit(pattern, call, limit))
                    .collect();
                self.search(&assumed, EFFORT_TO_SHORTEN).ok()
            });
            match shorter {
                Some(shorter) => times = shorter,
                None => drop(open.swap_remove(index)),
            }
        }
        Ok(times)
    }

    /// A wait at the end of the line delays no passenger.
    fn is_turn(&self, (pattern, call): (usize, usize)) -> bool {
        self.patterns[pattern].schedule.line.turns_back_at(call)
    }

    fn wait(&self, times: &[Vec<ClockTime>], (pattern, call): (usize, usize)) -> usize {
        ((times[pattern][call] - times[pattern][call - 1]) / self.grid) as usize
            - self.patterns[pattern].legs[call - 1]
    }

    /// Starts with no waits on the way, and allows longer ones only at the calls that the solver blames.
    fn relax(&mut self) -> Result<Vec<Vec<ClockTime>>, Failure> {
        let mut limits = Vec::new();
        for (pattern, Pattern { legs, schedule, .. }) in self.patterns.iter().enumerate() {
            for call in (1..legs.len()).filter(|&call| !schedule.line.turns_back_at(call)) {
                limits.push((pattern, call, 0, self.wait_limit(pattern, call, 0)));
            }
        }
        loop {
            let assumed: Vec<Lit> = limits.iter().map(|limit| limit.3).collect();
            let effort = if limits.is_empty() { EFFORT_TO_DECIDE } else { EFFORT_TO_IMPROVE };
            let blamed: Vec<_> = match self.search(&assumed, effort) {
                Err(Failure::Impossible) if !self.solver.unsat_core().is_empty() => {
                    self.solver.unsat_core().to_vec()
                }
                Err(Failure::Undecided) if !limits.is_empty() => assumed,
                outcome => return outcome,
            };
            limits.retain_mut(|(pattern, call, limit, limited)| {
                if blamed.iter().any(|blamed| blamed.var() == limited.var()) {
                    *limit += *limit / 2 + 1;
                    if *limit + 1 >= self.patterns[*pattern].steps {
                        return false;
                    }
                    *limited = self.wait_limit(*pattern, *call, *limit);
                }
                true
            });
        }
    }

    fn times(&self, pattern: usize) -> Vec<ClockTime> {
        let Pattern { legs, steps, .. } = &self.patterns[pattern];
        let mut ready = 0;
        let leave = |(call, leg): (usize, &usize)| {
            let leaves = &self.variables[&(Part { pattern, call, doing: Doing::Leaving }, *steps)];
            let step = (ready..ready + steps)
                .find(|step| self.solver.value_lit(leaves[step % steps]) == lbool::TRUE);
            let step = step.expect("a clause makes it leave");
            ready = step + leg;
            step as ClockTime * self.grid
        };
        legs.iter().enumerate().map(leave).collect()
    }
}

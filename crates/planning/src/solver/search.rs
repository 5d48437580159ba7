//! Solves the formula, and keeps the waits short.

use batsat::{Callbacks, Lit, SolverInterface, lbool};

use super::formula::{Doing, Formula, Part};
use super::pattern::Pattern;
use ensen_sim::ClockTime;

/// Dead ends that the search may meet in deciding, and then in each try at shorter waits.
const EFFORT_TO_DECIDE: u32 = 60_000;
const EFFORT_TO_EVEN_OUT: u32 = 1500;
const EFFORT_TO_IMPROVE: u32 = 400;
const EFFORT_TO_SHORTEN: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    Impossible,
    Undecided,
}

pub(super) struct Effort(pub u32);

impl Callbacks for Effort {
    fn on_new_clause(&mut self, _: &[Lit], _: batsat::ClauseKind) {
        self.0 = self.0.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

impl Formula<'_> {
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

    /// Makes a variable true for good, if that leaves a timetable.
    pub fn prefer(&mut self, wanted: Lit) {
        if self.search(&[wanted], EFFORT_TO_DECIDE / 10).is_ok() {
            self.clause([wanted]);
        }
    }

    /// No later timetable starts all its lines when this one does.
    pub fn rule_out(&mut self, times: &[Vec<ClockTime>]) {
        let mut clause = Vec::new();
        for (pattern, times) in times.iter().enumerate() {
            let leaves = self.own(pattern, 0, Doing::Leaving);
            clause.push(!leaves[(times[0] / self.grid) as usize % leaves.len()]);
        }
        self.clause(clause);
    }

    /// Whether there is any timetable, however long its waits.
    pub fn decide(&mut self) -> Result<(), Failure> {
        self.search(&[], EFFORT_TO_DECIDE / 10).map(drop)
    }

    /// Of the timetable last found: each pattern and call that has a choice, with its platform.
    /// That very set of choices is not found again.
    pub fn take_platforms(&mut self) -> Vec<(usize, usize, u8)> {
        let made = self
            .choices
            .iter()
            .filter(|(_, chosen)| self.solver.value_lit(**chosen) == lbool::TRUE);
        let mut made: Vec<_> =
            made.map(|(&(pattern, choice), &chosen)| (pattern, choice, chosen)).collect();
        made.dedup_by_key(|(pattern, choice, _)| (*pattern, choice.0));
        self.clause(made.iter().map(|it| !it.2));
        made.into_iter()
            .map(|(pattern, (call, berth), _)| {
                (pattern, call, self.patterns[pattern].platforms[&call][&berth])
            })
            .collect()
    }

    /// Each pattern's times of leaving its calls, with waits kept short so that few trains are needed.
    pub fn solve(&mut self) -> Result<Vec<Vec<ClockTime>>, Failure> {
        let mut times = self.relax()?;
        let calls = |(pattern, Pattern { legs, .. }): (usize, &Pattern)| {
            (1..legs.len()).map(move |call| (pattern, call))
        };
        let calls: Vec<_> = self.patterns.iter().enumerate().flat_map(calls).collect();
        // The longest wait on the way is cut first, even if others must grow for that.
        let on_the_way: Vec<_> =
            calls.iter().copied().filter(|&call| !self.is_turn(call)).collect();
        let mut too_short = 0;
        while let Some(longest) = on_the_way
            .iter()
            .map(|&call| self.wait(&times, call))
            .max()
            .filter(|&it| it > too_short + 1)
        {
            let limit = too_short.midpoint(longest);
            let assumed: Vec<_> = on_the_way
                .iter()
                .map(|&(pattern, call)| self.wait_limit(pattern, call, limit))
                .collect();
            match self.search(&assumed, EFFORT_TO_EVEN_OUT) {
                Ok(shorter) => times = shorter,
                Err(_) => too_short = limit,
            }
        }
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
    pub fn relax(&mut self) -> Result<Vec<Vec<ClockTime>>, Failure> {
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
            let leaves = &self.variables[&(Part::leaving(pattern, call), *steps)];
            let step = (ready..ready + steps)
                .find(|step| self.solver.value_lit(leaves[step % steps]) == lbool::TRUE);
            let step = step.expect("a clause makes it leave");
            ready = step + leg;
            step as ClockTime * self.grid
        };
        legs.iter().enumerate().map(leave).collect()
    }
}

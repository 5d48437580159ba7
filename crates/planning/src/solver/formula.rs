//! A repeating timetable as a problem of satisfiability.
//!
//! Time is a ring of steps, one interval round. For each call and step, one variable says that the
//! train leaves then, and one that it waits there beyond its usual stop. Each holds known track for
//! known times, so two that would hold the same track at once exclude each other.

use std::collections::BTreeMap;
use std::ops::Range;

use batsat::{Lit, Solver, SolverInterface, SolverOpts};

use ensen_sim::{ClockTime, Game, LAYOVER_SECONDS};

use super::pattern::{Choice, Pattern};
use super::search::Effort;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doing {
    Leaving,
    Waiting,
    /// Onto its platform, from off the track.
    Entering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Part {
    pub pattern: usize,
    pub call: usize,
    pub doing: Doing,
    /// It happens only with this choice of berth.
    pub choice: Option<Choice>,
}

impl Part {
    pub fn leaving(pattern: usize, call: usize) -> Self {
        Self { pattern, call, doing: Doing::Leaving, choice: None }
    }
}

pub(super) struct Formula<'a> {
    pub solver: Solver<Effort>,
    pub patterns: &'a [Pattern],
    pub grid: ClockTime,
    /// By the steps of the ring, which may be a fraction of the pattern's own.
    pub variables: BTreeMap<(Part, usize), Vec<Lit>>,
    /// By pattern, call and steps: the variable that limits a wait.
    pub limits: BTreeMap<(usize, usize, usize), Lit>,
    /// By pattern.
    pub choices: BTreeMap<(usize, Choice), Lit>,
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl<'a> Formula<'a> {
    pub fn new(patterns: &'a [Pattern], grid: ClockTime, game: &Game) -> Self {
        let solver = Solver::new(SolverOpts::default(), Effort(0));
        let mut formula = Self {
            solver,
            patterns,
            grid,
            variables: BTreeMap::new(),
            limits: BTreeMap::new(),
            choices: BTreeMap::new(),
        };
        let layover = (game.clock().on_face(LAYOVER_SECONDS) / grid) as usize;
        for (index, pattern) in patterns.iter().enumerate() {
            (0..pattern.legs.len()).for_each(|call| formula.chain(index, call, layover));
            for (&place, berths) in &pattern.platforms {
                let any: Vec<Lit> = berths.keys().map(|_| formula.fresh()).collect();
                formula
                    .choices
                    .extend(berths.keys().map(|&berth| (index, (place, berth))).zip(any.clone()));
                formula.clause(any);
            }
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
        self.folded(Part { pattern, call, doing, choice: None }, self.patterns[pattern].steps)
    }

    /// Whether a part happens at each step of a ring that divides its own.
    pub fn folded(&mut self, part: Part, steps: usize) -> Vec<Lit> {
        let doing = if part.doing == Doing::Entering { Doing::Leaving } else { part.doing };
        let part = Part { doing, ..part };
        if let Some(known) = self.variables.get(&(part, steps)) {
            return known.clone();
        }
        let ring: Vec<Lit> = (0..steps).map(|_| self.fresh()).collect();
        if steps < self.patterns[part.pattern].steps || part.choice.is_some() {
            let (own, unless) = (
                self.own(part.pattern, part.call, doing),
                part.choice.map(|it| !self.choices[&(part.pattern, it)]),
            );
            for (own, &folded) in own.into_iter().zip(ring.iter().cycle()) {
                self.clause([!own, folded].into_iter().chain(unless));
            }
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

    /// Unless `except` holds, `second` is not at any of these steps after `first`, or of the ring if
    /// there is no first. Bit n stands for n steps.
    pub fn bar(&mut self, (first, second): (Option<Part>, Part), bits: u128, except: Option<Lit>) {
        let steps = self.ring(first, second);
        let (first, second) =
            (first.map(|part| self.folded(part, steps)), self.folded(second, steps));
        for gap in (0..steps).filter(|gap| bits >> gap & 1 == 1) {
            match &first {
                Some(first) => (0..steps).for_each(|step| {
                    self.clause(
                        [!first[step], !second[(step + gap) % steps]].into_iter().chain(except),
                    )
                }),
                None => self.clause([!second[gap]].into_iter().chain(except)),
            }
        }
    }

    /// The steps after which two parts meet in the same way again.
    pub fn ring(&self, first: Option<Part>, second: Part) -> usize {
        gcd(
            first.map_or(0, |part| self.patterns[part.pattern].steps),
            self.patterns[second.pattern].steps,
        )
    }

    /// The steps of that ring that lie strictly between two times.
    pub fn bits(&self, (first, second): (Option<Part>, Part), gaps: Range<ClockTime>) -> u128 {
        let steps = self.ring(first, second);
        let gaps = (gaps.start.div_euclid(self.grid) + 1..=(gaps.end - 1).div_euclid(self.grid))
            .take(steps);
        gaps.fold(0, |bits, gap| bits | 1 << gap.rem_euclid(steps as ClockTime))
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
        let own = &self.patterns[pattern];
        if call == 0 && (own.is_rigid() || !own.turns_round()) {
            return;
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
}

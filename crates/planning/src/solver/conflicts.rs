//! No two trains may be on one piece of track.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ensen_sim::{ClockTime, DAY, Game, LineId};
use ensen_world::track::{PieceId, Way};

use super::formula::{Doing, Formula, Part};
use super::pattern::Pattern;
use crate::Schedule;
use crate::passage::for_each_rivalry;

/// The lines that are kept clear of, each with its starts in the wished hours of a weekday and a holiday.
pub(super) type Fixed = [(LineId, Schedule, Vec<ClockTime>)];

enum Holder<'a> {
    Part(Part),
    Fixed(&'a [ClockTime]),
}

impl Formula<'_> {
    /// What each part holds, counted from its step.
    fn holds<'b>(&self) -> Vec<(Way, Holder<'b>, Range<ClockTime>)> {
        let mut holds = Vec::new();
        for (pattern, own @ Pattern { legs, .. }) in self.patterns.iter().enumerate() {
            for &(held, choice) in &own.holds {
                let mut hold = |call: usize, doing, span| {
                    let part = Part { pattern, call: call % legs.len(), doing, choice };
                    holds.push((held.way, Holder::Part(part), span));
                };
                if held.from.after < 0 {
                    hold(held.from.call, Doing::Entering, held.from.after..0);
                }
                let waits = (held.from.call + 1..=held.until.call)
                    .filter(|&call| call < legs.len() || own.turns_round());
                waits.for_each(|call| hold(call, Doing::Waiting, 0..self.grid));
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

    /// Among the patterns, and with the fixed lines. Any number of trains may be on the pieces that are `spared`.
    pub fn forbid_conflicts(&mut self, fixed: &Fixed, spared: &BTreeSet<PieceId>, game: &Game) {
        let mut holds = self.holds();
        for (_, other, starts) in fixed {
            holds.extend(
                other
                    .passage
                    .occupations
                    .iter()
                    .map(|held| (held.way, Holder::Fixed(starts), other.span(held))),
            );
        }
        holds.retain(|hold| !spared.contains(&hold.0.piece()));
        let mut barred: BTreeMap<(Option<Part>, Part), u128> = BTreeMap::new();
        let mut bar = |parts, gaps| *barred.entry(parts).or_default() |= self.bits(parts, gaps);
        for_each_rivalry(
            &holds,
            |hold| hold.0,
            game.rail().usage(),
            |(_, a, first), (_, b, second)| match (a, b) {
                (&Holder::Part(a), &Holder::Part(b)) if self.is_same_train_or_never(a, b) => {}
                // One train's parts never overlap, so the trains before and after it are meant.
                (&Holder::Part(a), &Holder::Part(b))
                    if (a.pattern, a.call, a.doing) == (b.pattern, b.call, b.doing) =>
                {
                    let interval = self.patterns[a.pattern].steps as ClockTime * self.grid;
                    let mut meets = (first.start - second.end).div_euclid(interval) + 1
                        ..=(first.end - second.start - 1).div_euclid(interval);
                    if meets.any(|trips| trips != 0) {
                        bar((Some(a), b), -1..DAY);
                    }
                }
                (&Holder::Part(a), &Holder::Part(b)) => {
                    bar((Some(a), b), first.start - second.end..first.end - second.start)
                }
                (&Holder::Part(a), Holder::Fixed(starts)) => {
                    for start in *starts {
                        bar(
                            (None, a),
                            start + second.start - first.end..start + second.end - first.start,
                        );
                    }
                }
                (Holder::Fixed(_), _) => {}
            },
        );
        barred.into_iter().for_each(|(parts, bits)| self.bar(parts, bits, None));
    }

    /// Whether one is the train that comes on for a trip, which may be there already, or they are
    /// of two berths of which a line takes one.
    fn is_same_train_or_never(&self, a: Part, b: Part) -> bool {
        let starts = |part: Part| {
            (part.call, part.doing) == (0, Doing::Entering)
                && self.patterns[part.pattern].turns_round()
        };
        let excludes = a.choice.zip(b.choice).is_some_and(|(a, b)| a.0 == b.0 && a.1 != b.1);
        a.pattern == b.pattern && (excludes || starts(a) || starts(b))
    }
}

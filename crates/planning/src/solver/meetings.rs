//! Trains that are to be at a station together: to connect, or for one to overtake the other.

use std::collections::BTreeMap;
use std::ops::Range;

use batsat::Lit;
use ensen_sim::{CHANGE_SECONDS, ClockTime, Game, Hold, LineId};

use super::conflicts::Fixed;
use super::formula::{Formula, Part};
use super::pattern::Pattern;
use crate::Schedule;

/// In train time, the longest that a train stands before or after the one that it waits for.
const LONGEST_WAIT_SECONDS: f64 = 60.0;

/// Some moments of a line's trips: each so long after a part, or without one, at each of some times.
type Moments = (Option<Part>, Vec<ClockTime>);

/// From an arrival to a departure that connects with it.
pub(super) fn connecting_gaps(game: &Game) -> Range<ClockTime> {
    game.clock().on_face(CHANGE_SECONDS.into())..game.clock().on_face(LONGEST_WAIT_SECONDS) + 1
}

/// For each of a line's calls that waits to connect: the other line.
pub(super) fn connections(schedule: &Schedule) -> impl Iterator<Item = (usize, LineId)> {
    (0..schedule.line.call_count()).filter_map(|call| match schedule.line.call(call).hold? {
        Hold::ToConnectWith(other) => Some((call, other)),
        Hold::ToBeOvertakenBy(_) => None,
    })
}

impl Pattern {
    /// The part that a call's departure goes by, and how long after that it is.
    fn departure(&self, index: usize, call: usize) -> (Part, ClockTime) {
        match self.is_rigid() {
            true => (Part::leaving(index, 0), self.schedule.offsets[call]),
            false => (Part::leaving(index, call), 0),
        }
    }
}

impl Formula<'_> {
    /// Each time that another line comes to the station of a call. To overtake, it must come from the same side.
    fn comings(&self, (own, call): (&Schedule, usize), hold: Hold, fixed: &Fixed) -> Vec<Moments> {
        let (Hold::ToConnectWith(line) | Hold::ToBeOvertakenBy(line)) = hold;
        let wished = self.patterns.iter().enumerate().find(|(_, it)| it.id == line);
        let timed = fixed.iter().find(|it| it.0 == line && !it.2.is_empty());
        let Some(other) = wished.map(|it| &it.1.schedule).or(timed.map(|it| &it.1)) else {
            return Vec::new();
        };
        let before = |it: &Schedule, leg: usize, index: usize| {
            index
                .checked_sub(1)
                .map_or(it.line.call(leg).station, |last| it.passage.timings[leg][last].0)
        };
        let side =
            call.checked_sub(1).map(|leg| before(own, leg, own.passage.timings[leg].len() - 1));
        let mut comings = Vec::new();
        for (leg, timings) in other.passage.timings.iter().enumerate() {
            for (index, &(_, passes)) in
                timings.iter().enumerate().filter(|(_, it)| it.0 == own.line.call(call).station)
            {
                let after = match hold {
                    Hold::ToConnectWith(_) if index + 1 == timings.len() => other.running_time(leg),
                    Hold::ToBeOvertakenBy(_) if side == Some(before(other, leg, index)) => passes,
                    _ => continue,
                };
                let starts = timed
                    .iter()
                    .flat_map(|it| &it.2)
                    .map(|start| start + other.offsets[leg] + after);
                let left = wished.map(|(index, it)| it.departure(index, leg));
                comings.push(left.map_or_else(
                    || (None, starts.collect()),
                    |(part, later)| (Some(part), vec![later + after]),
                ));
            }
        }
        comings
    }

    /// If `is_kept`, a moment of one's own is within `gaps` of one of another line's.
    fn tie(
        &mut self,
        (first, times): &Moments,
        (second, after): (Part, ClockTime),
        gaps: Range<ClockTime>,
        is_kept: Lit,
    ) {
        let (parts, end) = ((*first, second), gaps.end.max(gaps.start + self.grid));
        let good = times.iter().fold(0, |bits, time| {
            bits | self.bits(parts, time - after + gaps.start - 1..time - after + end)
        });
        self.bar(parts, !good, Some(!is_kept));
    }

    /// A connection is kept in at least one direction. Gives the variables that ask for more, the
    /// most wanted first: each connection in both, and then each overtake in one.
    pub fn keep_meetings(&mut self, fixed: &Fixed, game: &Game) -> Vec<Lit> {
        let (patterns, gaps) = (self.patterns, connecting_gaps(game));
        let mut wanted: BTreeMap<(bool, usize, usize), Lit> = BTreeMap::new();
        for (index, own) in patterns.iter().enumerate() {
            let (line, mut by_stop) = (&own.schedule.line, BTreeMap::<_, Vec<Lit>>::new());
            for (call, hold) in
                (0..line.call_count()).filter_map(|call| Some((call, line.call(call).hold?)))
            {
                let (is_overtake, mut ways) =
                    (matches!(hold, Hold::ToBeOvertakenBy(_)), Vec::new());
                for coming in self.comings((&own.schedule, call), hold, fixed) {
                    let is_kept = self.fresh();
                    self.tie(&coming, own.departure(index, call), gaps.clone(), is_kept);
                    if is_overtake {
                        let (left, later) = own.departure(index, call - 1);
                        self.tie(
                            &coming,
                            (left, later + own.schedule.passage.running(call - 1)),
                            -gaps.end..0,
                            is_kept,
                        );
                    }
                    ways.push(is_kept);
                }
                if !ways.is_empty() {
                    if !is_overtake {
                        let in_both = *wanted
                            .entry((false, index, line.stop_of(call)))
                            .or_insert_with(|| self.fresh());
                        self.clause(ways.iter().copied().chain([!in_both]));
                    }
                    by_stop.entry((line.stop_of(call), is_overtake)).or_default().extend(ways);
                }
            }
            for ((stop, is_overtake), ways) in by_stop {
                let in_one = is_overtake
                    .then(|| *wanted.entry((true, index, stop)).or_insert_with(|| self.fresh()));
                self.clause(ways.into_iter().chain(in_one.map(|it| !it)));
            }
        }
        wanted.into_values().collect()
    }
}

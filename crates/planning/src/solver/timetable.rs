//! From the times that the search has found to lines that the game can run.

use ensen_sim::{ClockTime, Command, DAY, Days, Game, Hold, Line, LineId, Period, TimeOfDay};

use super::Solution;
use super::meetings::{connecting_gaps, connections};
use super::pattern::Pattern;
use super::problem::Problem;
use crate::services::Trial;
use crate::{Schedule, Survey, defaults};

impl Problem {
    /// `times` are of each pattern's leaving each call, on one trip. `None` if a check finds a conflict.
    pub(super) fn solution(&self, times: &[Vec<ClockTime>], game: &Game) -> Option<Solution> {
        let mut trial = self.trial.clone();
        for (index, (pattern, times)) in self.patterns.iter().zip(times).enumerate() {
            let (line, period) = self.timed(pattern, times, game);
            // The first train of a peak needs one to connect with, which set out before it.
            let is_awaited = self
                .patterns
                .iter()
                .flat_map(|it| connections(&it.schedule))
                .any(|it| it.1 == pattern.id);
            let margin = if is_awaited {
                times[times.len() - 1].abs_diff(times[0]) as i64 / 60 + 1
            } else {
                0
            };
            let factor = self.wish.off_peak.clamp(1, 4);
            let thinned = (0..factor).map(|phase| Line {
                timetable: Some(defaults::thinned(period, [factor, phase], margin)),
                ..line.clone()
            });
            let tried = thinned.filter_map(|line| {
                let mut next = trial.clone();
                for command in crate::services::change_with_portions(&trial.game, pattern.id, line)
                {
                    next.apply(command).ok()?;
                }
                Some(next)
            });
            trial = tried.min_by_key(|it| {
                if factor > 1 { missed_connections(&it.game, &self.patterns[..=index]) } else { 0 }
            })?;
        }
        let rail = self.trial.game.rail();
        let lines: Vec<LineId> =
            self.patterns.iter().flat_map(|it| rail.portions_of(it.id).chain([it.id])).collect();
        for &id in &lines {
            let (head, needed) = trial.trains_needed(id);
            trial.change(head, |line| line.trains = needed).ok()?;
        }
        self.is_clear(&trial.game, &lines).then(|| changes(game, &trial))
    }

    fn timed(
        &self,
        Pattern { id, schedule, .. }: &Pattern,
        times: &[ClockTime],
        game: &Game,
    ) -> (Line, Period) {
        let (mut line, clock, every) =
            (schedule.line.clone(), game.clock(), self.wish.seconds(*id));
        for call in 1..times.len() {
            let extra = times[call]
                - times[call - 1]
                - (schedule.offsets[call] - schedule.offsets[call - 1]);
            line.set_dwell(call, schedule.line.dwell(call, &clock) + extra, &clock);
        }
        (line.cancelled, line.extras) = Default::default();
        // Its overtakes are in its times now.
        line.stops
            .iter_mut()
            .for_each(|stop| _ = stop.hold.take_if(|it| matches!(it, Hold::ToBeOvertakenBy(_))));
        let hours = self.wish.hours();
        let first = hours.start + (times[0] - hours.start).rem_euclid(every);
        // The night's gap is at least one interval, so that the pattern never overlaps itself.
        let last = hours.end.clamp(first, first + DAY - every);
        let [first, last] =
            [first, last].map(|time| TimeOfDay((time / 60) as u16).min(TimeOfDay::LATEST));
        (line, Period { days: Days::Daily, first, last, every: (every / 60) as u16 })
    }

    /// The formula knows nothing of a train that stays at a platform for another pattern's trip or
    /// for longer in the off-peak, nor of a portion in its own host's way.
    fn is_clear(&self, game: &Game, lines: &[LineId]) -> bool {
        let is_plain = |&id: &LineId| {
            game.rail().family(id).count() == 1
                && game.line(id).is_some_and(|it| it.yard.is_none() && it.coupled_to.is_none())
        };
        let is_clear = |&id: &LineId| {
            let conflicts = Survey::along(game, id).map_or_default(|it| it.conflicts(DAY..2 * DAY));
            conflicts.iter().flat_map(|it| it.trips).all(|trip| trip.line != id)
        };
        lines.iter().filter(|id| self.wish.off_peak > 1 || !is_plain(id)).all(is_clear)
    }
}

/// Among these lines, around noon on a holiday.
fn missed_connections(game: &Game, patterns: &[Pattern]) -> usize {
    let noon = 5 * DAY + 11 * 3600..5 * DAY + 15 * 3600;
    let schedules: Vec<_> =
        patterns.iter().filter_map(|it| Some((it.id, Schedule::of(game, it.id)?))).collect();
    let (window, mut missed) = (connecting_gaps(game), 0);
    for (_, own) in &schedules {
        for (call, line) in connections(own) {
            let Some((_, other)) = schedules.iter().find(|it| it.0 == line) else { continue };
            let calls = (1..=other.line.call_count())
                .filter(|&it| other.line.call(it).station == own.line.call(call).station);
            let arrivals: Vec<_> = calls
                .flat_map(|it| {
                    other
                        .starts(&noon)
                        .into_iter()
                        .map(move |start| start + other.service.arrival(it))
                })
                .collect();
            let leaves = own.starts(&noon).into_iter().map(|start| start + own.offsets[call]);
            missed += leaves
                .filter(|time| !arrivals.iter().any(|at| window.contains(&(time - at))))
                .count();
        }
    }
    missed
}

/// Lines come before their patterns, and those that sell trains before those that buy.
fn changes(game: &Game, trial: &Trial) -> Solution {
    let namings =
        trial.commands.iter().filter(|it| matches!(it, Command::Build(_))).cloned().collect();
    let changed = trial.game.lines().filter(|(id, line)| game.line(*id) != Some(line));
    let mut lines: Vec<_> = changed.map(|(id, line)| (id, line.clone())).collect();
    lines.sort_by_key(|(id, line)| {
        (line.pattern_of.is_some(), game.line(*id).is_some_and(|old| old.trains < line.trains))
    });
    Solution { namings, lines }
}

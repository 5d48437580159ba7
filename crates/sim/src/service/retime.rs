//! What dragging in a diagram does to a line.

use super::{Line, Period, Single, Timetable};
use crate::clock::{Clock, ClockTime, DAY, TimeOfDay};

const DAY_MINUTES: i64 = DAY / 60;
const LONGEST_STOP: ClockTime = 7200;

/// A time that would leave the timetable's two days goes round by one.
fn time_of(minutes: i64) -> TimeOfDay {
    let is_valid = (0..=i64::from(TimeOfDay::LATEST.0)).contains(&minutes);
    TimeOfDay(if is_valid { minutes } else { minutes.rem_euclid(DAY_MINUTES) } as u16)
}

impl Period {
    fn minutes(&self) -> [i64; 2] {
        let wraps = if self.last < self.first { DAY_MINUTES } else { 0 };
        [self.first.0.into(), i64::from(self.last.0) + wraps]
    }

    fn spanning(self, [first, last]: [i64; 2]) -> Self {
        let days_early = -first.div_euclid(DAY_MINUTES).min(0) * DAY_MINUTES;
        Self { first: time_of(first + days_early), last: time_of(last + days_early), ..self }
    }

    /// The minute of its own day at which it has a departure at `time`.
    fn minute_of(&self, time: ClockTime) -> Option<i64> {
        let ([first, last], today) = (self.minutes(), time.div_euclid(DAY));
        let days = (today - 2..=today).filter(|&day| self.days.includes(day));
        days.map(|day| (time - day * DAY) / 60).find(|minute| {
            (first..=last).contains(minute) && (minute - first) % i64::from(self.every.max(1)) == 0
        })
    }
}

impl Timetable {
    /// Moves every departure.
    pub fn shift(&mut self, minutes: i64) {
        for period in &mut self.periods {
            *period = period.spanning(period.minutes().map(|minute| minute + minutes));
        }
        self.singles
            .iter_mut()
            .for_each(|single| single.at = time_of(i64::from(single.at.0) + minutes));
    }

    /// Moves the departure at `time` alone. A period that has it is split around it.
    pub fn shift_one(&mut self, time: ClockTime, minutes: i64) {
        for single in &mut self.singles {
            let alone = Period { days: single.days, first: single.at, last: single.at, every: 1 };
            single.at = alone.minute_of(time).map_or(single.at, |minute| time_of(minute + minutes));
        }
        for period in std::mem::take(&mut self.periods) {
            let Some(minute) = period.minute_of(time) else {
                self.periods.push(period);
                continue;
            };
            let ([first, last], every) = (period.minutes(), i64::from(period.every));
            let rest = [[first, minute - every], [minute + every, last]].into_iter();
            self.periods
                .extend(rest.filter(|part| part[0] <= part[1]).map(|part| period.spanning(part)));
            self.singles.push(Single { days: period.days, at: time_of(minute + minutes) });
        }
    }
}

impl Line {
    /// Of one call, leaving the stop's other direction as it is.
    pub fn set_dwell(&mut self, call: usize, seconds: ClockTime, clock: &Clock) {
        let (seconds, count) = (Some(seconds.clamp(0, LONGEST_STOP) as u16), self.call_count());
        if call >= self.stops.len() {
            self.stops[count - call].dwell_back = seconds;
            return;
        }
        if !self.is_circular && !self.turns_back_at(call) {
            self.stops[call].dwell_back = Some(self.dwell(count - call, clock) as u16);
        }
        self.stops[call].dwell = seconds;
    }
}

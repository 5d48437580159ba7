//! What dragging in a diagram does to a line.

use super::{Days, Line, Period, Single, Stop, Timetable};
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

    fn within(self, window: Self, minutes: i64) -> Option<Self> {
        let days = match (self.days, window.days) {
            (days, Days::Daily) | (Days::Daily, days) => days,
            (days, other) => (days == other).then_some(days)?,
        };
        let ([first, last], [from, until], every) =
            (self.minutes(), window.minutes(), i64::from(self.every.max(1)));
        let first = first + ((from - minutes - first).max(0) + every - 1) / every * every;
        let until = until - (until - from) % i64::from(window.every.max(1));
        let last = last.min(until + minutes);
        (first <= last).then(|| Self { days, ..self }.spanning([first, last]))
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

    /// Those of its departures that fall in the days and hours of another's, or within `minutes` of them.
    pub fn within(&self, other: &Self, minutes: i64) -> Self {
        let parts = self.all_periods().flat_map(|own| {
            other.all_periods().filter_map(move |window| own.within(window, minutes))
        });
        Self { periods: parts.collect(), singles: Vec::new() }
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
        if self.is_on_way_back(call) {
            self.stops[count - call].dwell_back = seconds;
            return;
        }
        if self.is_out_and_back() && !self.turns_back_at(call) {
            self.stops[call].dwell_back = Some(self.dwell(count - call, clock) as u16);
        }
        self.stops[call].dwell = seconds;
    }

    /// Of one call, likewise. `None` lets it leave as soon as it is ready.
    pub fn set_departure(&mut self, call: usize, since_start: Option<ClockTime>) {
        let (stop, way) = (self.stop_of(call), usize::from(self.is_on_way_back(call)));
        self.stops[stop].leaves[way] =
            since_start.map(|it| it.clamp(0, Stop::LATEST_SECONDS.into()) as u32);
    }

    /// Of one call, likewise.
    pub fn set_platforms(&mut self, call: usize, platforms: Vec<u8>) {
        let (stop, is_back) = (self.stop_of(call), self.is_on_way_back(call));
        let stop = &mut self.stops[stop];
        *if is_back { &mut stop.platforms_back } else { &mut stop.platforms } = platforms;
    }

    /// Takes one trip out of one day, or puts it back.
    pub fn toggle_trip(&mut self, start: ClockTime, now: ClockTime) {
        let (runs, Some(timetable)) = (self.has_start(start), &self.timetable) else { return };
        let is_usual = timetable.next_after(start - 1) == Some(start);
        for dated in [&mut self.cancelled, &mut self.extras] {
            dated.retain(|&time| time != start && time > now - 2 * DAY);
        }
        match (runs, is_usual) {
            (true, true) => self.cancelled.push(start),
            (false, false) => self.extras.push(start),
            _ => {}
        }
    }
}

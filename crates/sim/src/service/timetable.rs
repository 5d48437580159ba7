//! When a line's trains leave its first stop.

use serde::{Deserialize, Serialize};

use super::Line;
use crate::clock::{ClockTime, DAY, TimeOfDay};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Days {
    #[default]
    Daily,
    Weekdays,
    /// Saturdays and Sundays.
    Holidays,
}

impl Days {
    /// Day 0 is a Monday.
    pub fn includes(self, day: i64) -> bool {
        self == Self::Daily || (self == Self::Holidays) == (day.rem_euclid(7) >= 5)
    }
}

/// A train at `first`, and one each `every` minutes up to `last`, which may be after midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Period {
    #[serde(default)]
    pub days: Days,
    pub first: TimeOfDay,
    pub last: TimeOfDay,
    pub every: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Single {
    #[serde(default)]
    pub days: Days,
    pub at: TimeOfDay,
}

/// Departures that fall on the same minute are one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timetable {
    #[serde(default)]
    pub periods: Vec<Period>,
    #[serde(default)]
    pub singles: Vec<Single>,
}

impl Timetable {
    /// With one for each single departure.
    pub(super) fn all_periods(&self) -> impl Iterator<Item = Period> {
        let singles =
            self.singles.iter().map(|s| Period { days: s.days, first: s.at, last: s.at, every: 1 });
        self.periods.iter().copied().chain(singles)
    }

    pub fn next_after(&self, time: ClockTime) -> Option<ClockTime> {
        let next_in = |period: Period| {
            let (first, every) =
                (period.first.seconds(), ClockTime::from(period.every.max(1)) * 60);
            let last = period.last.seconds() + if period.last < period.first { DAY } else { 0 };
            let last = if last > first { last - (last - first) % every } else { last };
            let days =
                ((time - last).div_euclid(DAY) + 1..).filter(|&day| period.days.includes(day));
            let each_day = days.map(|day| {
                let start = day * DAY + first;
                if time < start { start } else { start + ((time - start) / every + 1) * every }
            });
            // A period that lasts over a day is still running when the next day's begins.
            each_day.take(1 + usize::from(last - first >= DAY)).min().filter(|_| last >= first)
        };
        self.all_periods().filter_map(next_in).min()
    }

    /// In minutes, between two departures on a weekday.
    pub fn shortest_gap(&self) -> Option<u16> {
        let starts: Vec<_> = self.after(DAY - 1).take_while(|&start| start < 2 * DAY).collect();
        starts.array_windows().map(|[first, next]| ((next - first) / 60) as u16).min()
    }

    pub fn after(&self, time: ClockTime) -> impl Iterator<Item = ClockTime> + Clone {
        std::iter::successors(self.next_after(time), |&last| self.next_after(last))
    }
}

impl Line {
    /// By its timetable, with the changes for one day.
    pub fn next_start(&self, time: ClockTime) -> Option<ClockTime> {
        let usual = self.timetable.as_ref()?.after(time).find(|it| !self.cancelled.contains(it));
        self.extras.iter().copied().filter(|&extra| extra > time).chain(usual).min()
    }

    pub fn starts_after(&self, time: ClockTime) -> impl Iterator<Item = ClockTime> + Clone {
        std::iter::successors(self.next_start(time), |&last| self.next_start(last))
    }

    pub fn has_start(&self, time: ClockTime) -> bool {
        self.next_start(time - 1) == Some(time)
    }
}

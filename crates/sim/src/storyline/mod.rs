//! A scenario's story, and how far a game has come in it.

mod event;
mod lesson;
mod text;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

pub use self::event::{Consequence, ScenarioEvent, Trigger};
pub use self::lesson::{Button, Lesson, Sign};
pub use self::text::Text;
use crate::audit::{is_count, is_time};
use crate::clock::{ClockTime, DAY};

/// Gaps between trains count from the first of these times of day to the second.
const WAKING_HOURS: [ClockTime; 2] = [7 * 3600, 22 * 3600];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The names of events, in the order that they happened.
    pub happened: Vec<(String, ClockTime)>,
    /// So many of those have been carried out.
    pub performed: usize,
    /// The optional goals that have been met at some hour, by their numbers.
    pub achieved: BTreeSet<usize>,
    /// For each of the last 24 hours: the departures by a timetable, and those of them on time.
    pub punctuality: VecDeque<[u64; 2]>,

    /// Of the last 24 hours, for each town that has a goal about them.
    pub departures: BTreeMap<String, VecDeque<ClockTime>>,
}

impl Progress {
    pub fn time_of(&self, event: &str) -> Option<ClockTime> {
        self.happened.iter().find(|(name, _)| name == event).map(|&(_, time)| time)
    }

    pub fn note_hour(&mut self, departures: [u32; 2]) {
        self.punctuality.push_back(departures.map(u64::from));
        self.punctuality.drain(..self.punctuality.len().saturating_sub(24));
    }

    pub fn percent_on_time(&self) -> Option<u64> {
        let [timed, on_time] =
            [0, 1].map(|index| self.punctuality.iter().map(|it| it[index]).sum::<u64>());
        (100 * on_time).checked_div(timed)
    }

    pub fn note_departure(&mut self, town: &str, now: ClockTime) {
        let Some(times) = self.departures.get_mut(town) else { return };
        while times.pop_front_if(|time| *time < now - DAY).is_some() {}
        let minute = now - now.rem_euclid(60);
        if times.back() != Some(&minute) {
            times.push_back(minute);
        }
    }

    /// In waking hours of the last 24. `None` if nothing has left the town.
    pub fn longest_gap(&self, town: &str, now: ClockTime) -> Option<ClockTime> {
        let [morning, night] = WAKING_HOURS;
        let awake_before = |time: ClockTime| {
            time.div_euclid(DAY) * (night - morning) + time.rem_euclid(DAY).clamp(morning, night)
        };
        let times = self.departures.get(town).filter(|times| !times.is_empty())?;
        let within = times.iter().copied().filter(|&time| time >= now - DAY);
        let moments: Vec<_> =
            [now - DAY].into_iter().chain(within).chain([now]).map(awake_before).collect();
        moments.array_windows().map(|[before, after]| after - before).max()
    }

    pub fn is_sound(&self) -> bool {
        let mut times =
            self.happened.iter().map(|it| &it.1).chain(self.departures.values().flatten());
        self.performed <= self.happened.len()
            && self.punctuality.len() <= 24
            && self.punctuality.iter().flatten().all(|&count| is_count(count))
            && times.all(|&time| is_time(time))
    }
}

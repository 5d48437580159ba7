//! One way to a destination, as walks, waits and rides. Its times are seconds of train time.

use ensen_world::StationId;
use smallvec::SmallVec;

use super::guide::{Guide, SECOND, Times};
use super::search::{CHANGE_SECONDS, LONGEST_WAIT_SECONDS, RANDOM_WAIT};
use crate::fleet::{PATIENCE_SECONDS, Plan, PlannedRide};
use crate::ids::LineId;

/// People are on the platform this long before a train whose time they know.
pub(super) const EARLY_SECONDS: f32 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ride {
    /// To its platform, from another station.
    pub walk: f32,
    /// On the platform.
    pub wait: f32,
    pub line: LineId,
    pub from: StationId,
    pub until: StationId,
    /// The tick, if it is published.
    pub leaves: Option<u64>,
    pub seconds: f32,
    /// Between this train and the next that would do.
    pub gap: f32,
    /// From 0 to 1, where it is fullest.
    pub fullness: f32,
    /// In per cent of the usual fare for this ride.
    pub surcharge: u16,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Journey {
    pub destination: StationId,
    /// Before it is time to go to the station.
    pub at_home: f32,
    /// There is at least one.
    pub rides: SmallVec<Ride, 2>,
    /// From the last train to the destination, if that is another station.
    pub last_walk: f32,
    /// The tick at which it is expected to end.
    pub ends: u64,
}

/// A ride as the search finds it, in the guide's calls and ticks.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub walk: u8,
    pub on: u32,
    pub off: u32,
    pub leaves: i32,
}

fn seconds(ticks: i32) -> f32 {
    ticks as f32 / SECOND as f32
}

impl Step {
    fn late(&self, guide: &Guide) -> i32 {
        if let Times::Published(_, late) = guide.pattern_of(self.on).times { late } else { 0 }
    }

    /// With its line's lateness allowed for.
    #[inline]
    pub fn arrives(&self, guide: &Guide) -> i32 {
        self.leaves + guide.call(self.off).arrives - guide.call(self.on).leaves + self.late(guide)
    }

    /// When one must be on its platform.
    fn ready(&self, guide: &Guide) -> i32 {
        match guide.pattern_of(self.on).times {
            Times::Published(..) => self.leaves,
            Times::Every(gap) => self.leaves - (RANDOM_WAIT * gap as f32) as i32,
        }
    }

    /// Takes the last of its line's trains that still arrives by `deadline`.
    fn put_off(&mut self, deadline: i32, guide: &Guide) {
        let latest = self.leaves + deadline - self.arrives(guide);
        self.leaves = match &guide.pattern_of(self.on).times {
            Times::Published(starts, _) => {
                let offset = guide.call(self.on).leaves;
                let in_time = &starts[..starts.partition_point(|start| start + offset <= latest)];
                in_time.last().map_or(self.leaves, |start| start + offset)
            }
            Times::Every(_) => latest,
        };
    }

    /// `free` is when the rider could be on its platform, unless this is the first train.
    fn ride(&self, guide: &Guide, free: Option<i32>) -> Ride {
        let (pattern, on) = (guide.pattern_of(self.on), guide.call(self.on));
        let (leaves, gap, wait) = match &pattern.times {
            Times::Published(starts, late) => {
                let own = starts.partition_point(|start| start + on.leaves < self.leaves);
                let beside = starts.get(own + 1).or(starts.get(own.wrapping_sub(1)));
                let gap = beside
                    .map_or(f32::MAX, |start| seconds((start + on.leaves - self.leaves).abs()));
                let early = free.map_or(EARLY_SECONDS, |free| seconds(self.leaves - free));
                (
                    Some(guide.made_at.saturating_add_signed(self.leaves.into())),
                    gap,
                    early + seconds(*late),
                )
            }
            Times::Every(gap) => {
                let others =
                    on.fellows.iter().filter(|it| it.0 >= self.off - self.on).map(|it| it.1);
                let gap = 1.0 / (1.0 / *gap as f32 + others.sum::<f32>()) / SECOND as f32;
                (
                    None,
                    gap,
                    RANDOM_WAIT * gap + free.map_or(0.0, |free| seconds(self.ready(guide) - free)),
                )
            }
        };
        Ride {
            walk: self.walk.into(),
            wait,
            line: pattern.line,
            from: on.station,
            until: guide.call(self.off).station,
            leaves,
            seconds: seconds(
                on.beyond + guide.call(self.off).arrives - on.leaves + guide.call(self.off).beyond,
            ),
            gap: gap.min(LONGEST_WAIT_SECONDS.into()),
            fullness: (self.on..self.off).map(|call| guide.call(call).fullness).fold(0.0, f32::max),
            surcharge: pattern.surcharge,
        }
    }
}

impl Journey {
    /// It leaves home as late as it can. `None` if it would still mean too long on a platform.
    pub(super) fn of(
        guide: &Guide,
        start: i32,
        steps: &mut [Step],
        (last_walk, destination): (u8, StationId),
    ) -> Option<Self> {
        let walk = |step: &Step| i32::from(step.walk) * SECOND;
        for later in (1..steps.len()).rev() {
            let deadline = steps[later].ready(guide)
                - walk(&steps[later])
                - i32::from(CHANGE_SECONDS) * SECOND;
            steps[later - 1].put_off(deadline, guide);
        }
        let rides = steps.iter().enumerate().map(|(index, step)| {
            step.ride(
                guide,
                index.checked_sub(1).map(|before| steps[before].arrives(guide) + walk(step)),
            )
        });
        let rides: SmallVec<Ride, 2> = rides.collect();
        let early = if rides[0].leaves.is_some() { EARLY_SECONDS } else { 0.0 };
        let at_home = (seconds(steps[0].ready(guide) - walk(&steps[0]) - start) - early).max(0.0);
        let ends = steps[steps.len() - 1].arrives(guide) + i32::from(last_walk) * SECOND;
        let ends = guide.made_at.saturating_add_signed(ends.into());
        let is_bearable = rides.iter().all(|ride| {
            (0.0..=PATIENCE_SECONDS.into()).contains(&ride.wait) && ride.seconds >= 0.0
        });
        is_bearable.then_some(Self {
            destination,
            at_home,
            rides,
            last_walk: last_walk.into(),
            ends,
        })
    }

    /// From station to station, for someone who comes at any moment and meets no bad gap.
    pub fn usual_seconds(&self) -> f32 {
        // The rarest of the trains that must be caught decides how often the journey can be made.
        let published = self.rides.iter().filter(|ride| ride.leaves.is_some());
        let rarest = published.map(|ride| ride.gap / 2.0).fold(0.0, f32::max);
        let rides = self.rides.iter().enumerate().map(|(index, ride)| {
            let wait = match (index, ride.leaves) {
                (0, None) => ride.gap / 2.0 + rarest,
                (0, Some(_)) => rarest + ride.wait - EARLY_SECONDS,
                (_, None) => ride.wait - (RANDOM_WAIT - 0.5) * ride.gap,
                (_, Some(_)) => ride.wait,
            };
            ride.walk + wait + ride.seconds
        });
        rides.sum::<f32>() + self.last_walk
    }

    pub(crate) fn plan(&self) -> Plan {
        let rides = self.rides.iter().map(|ride| PlannedRide {
            line: ride.line,
            from: ride.from,
            until: ride.until,
            leaves: ride.leaves,
            wait: ride.wait as u16,
            seconds: ride.seconds as u16,
            surcharge: ride.surcharge,
        });
        rides.collect()
    }
}

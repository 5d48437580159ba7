//! The journey planner. From one station at one moment, it finds the soonest arrival at each other
//! station for each number of trains, with and without a surcharge.
//!
//! Places are reached in order of time, so it can stop once it has enough destinations. Its cost then
//! does not grow with the network, and nothing is kept for any pair of stations.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ensen_world::StationId;

use super::Demand;
use super::guide::{Guide, SECOND, Times};
use super::journey::{Journey, Step};
use crate::fleet::MAX_RIDES;

/// The least time in which anyone changes trains.
pub const CHANGE_SECONDS: u16 = 10;
/// Nobody plans for a train that is further off than this.
pub const LONGEST_WAIT_SECONDS: u16 = 1200;
/// Of the gap between trains that keep no times. It is over half, to allow for a bad one.
pub(super) const RANDOM_WAIT: f32 = 0.6;

/// In ticks, either way.
const MAX_TIME: i32 = 1 << 26;
const _: () = assert!(MAX_RIDES < 1 << 4);

#[derive(Clone, Copy)]
enum Place {
    /// Ready to board there, or to leave the station.
    Platform(StationId),
    /// Just off a train, and so free to walk to another station.
    Alighted(StationId),
    /// As the train leaves one of its calls.
    Aboard(u32),
}

#[derive(Clone, Copy)]
struct Label {
    place: Place,
    time: i32,
    rides: u8,
    pays_more: bool,
    /// The label of the platform where its last ride began, and that ride.
    before: u32,
    step: Step,
    /// Seconds since it got off.
    walk: u8,
}

/// What is known of a place, without and with a surcharge.
#[derive(Clone, Copy)]
struct Known {
    /// The fewest rides that it has been reached with.
    fewest: [u8; 2],
    /// The time and the rides of the soonest label so far. A later one with no fewer rides is no use.
    soonest: [(i32, u8); 2],
}

const UNKNOWN: Known = Known { fewest: [u8::MAX; 2], soonest: [(i32::MAX, u8::MAX); 2] };

/// It is kept from one search to the next, since clearing it costs only as much as was used.
#[derive(Default)]
struct Workspace {
    labels: Vec<Label>,
    /// Each is a label's time, its rides and its index, as one number.
    frontier: BinaryHeap<Reverse<u64>>,
    known: Vec<Known>,
}

thread_local!(static WORKSPACE: Cell<Workspace> = Cell::default());

struct Search<'a> {
    demand: &'a Demand,
    space: Workspace,
}

impl Place {
    #[inline]
    fn index(self) -> usize {
        match self {
            Self::Platform(station) => 3 * station.0 as usize,
            Self::Alighted(station) => 3 * station.0 as usize + 1,
            Self::Aboard(call) => 3 * call as usize + 2,
        }
    }
}

impl Demand {
    /// For someone at a station at `tick`, to the `most` stations that can be reached soonest. They
    /// are in order of their destinations, and leave out those that can be walked to.
    pub fn journeys_from(&self, origin: StationId, tick: u64, most: usize) -> Vec<Journey> {
        let start = tick.saturating_sub(self.guide.made_at).min(1 << 20) as i32;
        let mut search = Search { demand: self, space: WORKSPACE.take() };
        let first = Label {
            place: Place::Alighted(origin),
            time: start,
            rides: 0,
            pays_more: false,
            before: 0,
            step: Step::default(),
            walk: 0,
        };
        search.reach(first);
        let (mut journeys, mut destinations) = (Vec::new(), 0);
        while let Some(Reverse(key)) = search.space.frontier.pop() {
            let index = key as u32;
            let label = search.space.labels[index as usize];
            let fewest = &mut search.space.known[label.place.index()].fewest;
            let is_new = *fewest == [u8::MAX; 2];
            if label.rides >= fewest[usize::from(label.pays_more)] {
                continue;
            }
            fewest[usize::from(label.pays_more)] = label.rides;
            match label.place {
                Place::Alighted(station) => search.walk_on(label, station),
                Place::Aboard(call) => search.ride_on(label, call),
                Place::Platform(station) if label.rides == 0 => {
                    // Nobody pays to ride where they can walk.
                    *fewest = [0; 2];
                    search.board(label, index, station);
                }
                Place::Platform(_) if is_new && destinations == most => break,
                Place::Platform(station) => {
                    destinations += usize::from(is_new);
                    journeys.extend(search.journey(label, station, start));
                    search.board(label, index, station);
                }
            }
        }
        let Workspace { labels, frontier, known } = &mut search.space;
        labels.drain(..).for_each(|label| known[label.place.index()] = UNKNOWN);
        frontier.clear();
        WORKSPACE.set(search.space);
        journeys.sort_by_cached_key(|journey| journey.destination);
        journeys
    }
}

impl Search<'_> {
    #[inline]
    fn reach(&mut self, label: Label) {
        let (place, fare) = (label.place.index(), usize::from(label.pays_more));
        if place >= self.space.known.len() {
            self.space.known.resize(place + 1, UNKNOWN);
        }
        let known = &mut self.space.known[place];
        let (time, rides) = known.soonest[fare];
        let is_outdone =
            label.rides >= known.fewest[fare] || (label.time >= time && label.rides >= rides);
        if !is_outdone && label.time.abs() < MAX_TIME {
            known.soonest[fare] = (time, rides).min((label.time, label.rides));
            let order = ((label.time + MAX_TIME) as u64) << 4 | u64::from(label.rides);
            self.space.frontier.push(Reverse(order << 32 | self.space.labels.len() as u64));
            self.space.labels.push(label);
        }
    }

    fn walk_on(&mut self, label: Label, station: StationId) {
        let Some(here) = self.demand.at(station) else { return };
        for (next, walk) in [(station, 0)].into_iter().chain(here.footpaths.iter().copied()) {
            let time = label.time + i32::from(walk) * SECOND;
            self.reach(Label { place: Place::Platform(next), time, walk, ..label });
        }
    }

    fn board(&mut self, label: Label, index: u32, station: StationId) {
        let guide = &self.demand.guide;
        let ready =
            label.time + if label.rides == 0 { 0 } else { i32::from(CHANGE_SECONDS) * SECOND };
        for call in guide.boardings_at(station).filter(|_| usize::from(label.rides) < MAX_RIDES) {
            let is_change = label.rides > 0 && label.walk == 0;
            let stairs =
                if is_change { guide.call(label.step.off).stairs_to(guide.call(call)) } else { 0 };
            let ready = ready + i32::from(stairs) * SECOND;
            let Some(leaves) = guide
                .next_train(call, ready)
                .filter(|at| at - ready <= i32::from(LONGEST_WAIT_SECONDS) * SECOND)
            else {
                continue;
            };
            self.reach(Label {
                place: Place::Aboard(call),
                time: leaves,
                rides: label.rides + 1,
                pays_more: label.pays_more || guide.pattern_of(call).surcharge > 0,
                before: index,
                step: Step { walk: label.walk + stairs, on: call, off: call, leaves },
                walk: 0,
            });
        }
    }

    fn ride_on(&mut self, label: Label, call: u32) {
        let (guide, off) = (&self.demand.guide, call + 1);
        if off < guide.pattern_of(call).calls.end {
            let (step, next) = (Step { off, ..label.step }, guide.call(off));
            if next.lets_people_off {
                self.reach(Label {
                    place: Place::Alighted(next.station),
                    time: step.arrives(guide),
                    step,
                    ..label
                });
            }
            let time = label.time + next.leaves - guide.call(call).leaves;
            self.reach(Label { place: Place::Aboard(off), time, ..label });
        }
    }

    fn journey(&self, last: Label, destination: StationId, start: i32) -> Option<Journey> {
        let (mut steps, mut label) = ([Step::default(); MAX_RIDES], last);
        for step in steps[..usize::from(last.rides)].iter_mut().rev() {
            (*step, label) = (label.step, self.space.labels[label.before as usize]);
        }
        Journey::of(
            &self.demand.guide,
            start,
            &mut steps[..usize::from(last.rides)],
            (last.walk, destination),
        )
    }
}

impl Guide {
    /// When someone who is ready at a call expects to leave it.
    #[inline]
    fn next_train(&self, call: u32, ready: i32) -> Option<i32> {
        let offset = self.call(call).leaves;
        match &self.pattern_of(call).times {
            Times::Published(starts, _) => {
                Some(starts.get(starts.partition_point(|start| start + offset < ready))? + offset)
            }
            Times::Every(gap) => Some(ready + (RANDOM_WAIT * *gap as f32) as i32),
        }
    }
}

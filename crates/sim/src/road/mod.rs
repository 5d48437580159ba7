//! The railway's rival: cars on the roads.
//!
//! Traffic is worked out in *rounds*. In each, the people of one *district*, a chunk of the map, after
//! another drive to all that they can reach, by the ways that were quickest in the last round.

mod crossings;
mod motors;
mod search;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;
use std::sync::Arc;

use ensen_world::road::{Course, Lane, RoadKind, Stretch};
use ensen_world::{CHUNK, TilePos, TileRect, TownId, World};
use serde::{Deserialize, Serialize};

pub use self::crossings::Crossing;
pub use self::motors::Motors;
pub(crate) use self::motors::Streets;
pub use self::search::Drive;
use crate::audit::is_amount;
use crate::clock::{Clock, DAY, USUAL_DAY_TICKS};
use crate::rail::Congestion;

const ROUND_TICKS: u64 = USUAL_DAY_TICKS / 12;
const DISTRICT_TICKS: u64 = 8;
/// On a map with more districts than this, only those within so many tiles of a station drive.
const ALL_DISTRICTS: usize = 256;
const NEAR_STATION: i32 = 3 * CHUNK;
/// Out and back in a usual day, for each resident who has no railway.
const TRIPS: f32 = 0.9;
/// A place this many seconds away draws half as many.
const FAR_SECONDS: f32 = 330.0;
/// Of each kind of road: the seconds that a tile takes, and the cars in a day that fill it in the rush hour.
const SECONDS: [f32; 3] = [3.9, 3.4, 2.4];
const CAPACITY: [f32; 3] = [3000.0, 6000.0, 18_000.0];
/// The share of that which is left where trams have a lane of their own.
const BESIDE_TRAMS: f32 = 0.7;
/// The traffic of each hour, in per cent of the busiest's.
#[rustfmt::skip]
const HOURS: [u8; 24] = [12,8,6,6,10,22,55,95,100,72,60,60,60,60,62,68,80,98,95,70,50,38,28,20];

/// From near 0 at night to 1 in the rush hour.
pub(crate) fn rush(clock: &Clock) -> f32 {
    f32::from(HOURS[(clock.now().rem_euclid(DAY) / 3600) as usize]) / 100.0
}

/// In the order that they were first counted, which is the same in every run.
type Counts = IndexMap<TilePos, f32, FxBuildHasher>;

/// What a stretch carries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flow {
    /// In a usual day, both ways.
    pub cars: f32,
    /// At 1 it is full in the rush hour.
    pub load: f32,
}

impl Flow {
    /// The share by which the rush hour lengthens the time along it.
    fn slowing(self) -> f32 {
        (0.6 * self.load * self.load).min(2.5)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoadTraffic {
    /// Through each junction in a usual day, leaving out short trips.
    cars: Arc<Counts>,
    /// The same, so far in this round.
    counted: Counts,
    /// A tile of each district that has yet to drive.
    waiting: Vec<TilePos>,
    next_round: u64,
    /// That have ended.
    pub(crate) rounds: u32,
    pub(crate) crossings: BTreeMap<TilePos, Crossing>,
    /// The crossing that was last looked at.
    watched: TilePos,
    /// From 0 to 1, over level crossings that are often shut.
    pub(crate) anger: BTreeMap<TownId, f32>,
}

impl RoadTraffic {
    pub fn flow(&self, world: &World, from: TilePos, stretch: &Stretch) -> Flow {
        let through = |at| self.cars.get(&at).copied().unwrap_or(0.0);
        let graph = world.road_graph(from);
        // Short trips, which stay within the district.
        let local = 2.5 * graph.uses.total() as f32 / (graph.junctions.len() + 8) as f32;
        let cars = through(from).min(through(stretch.to))
            + local.min(CAPACITY[stretch.kind as usize] / 4.0);
        let is_shared = world.tramway(from).is_some_and(|it| it.is_reserved(stretch.heading));
        Flow {
            cars,
            load: cars
                / CAPACITY[stretch.kind as usize]
                / if is_shared { BESIDE_TRAMS } else { 1.0 },
        }
    }

    /// Each tile of road in a chunk, with the flow along one stretch that it is part of.
    pub fn flows_in(
        &self,
        world: &World,
        chunk: TileRect,
    ) -> impl Iterator<Item = (TilePos, Flow)> {
        let graph = world.road_graph(chunk.min);
        graph.junctions.iter().flat_map(move |junction| {
            graph.stretches(junction).iter().flat_map(move |stretch| {
                let flow = self.flow(world, junction.at, stretch);
                let tiles = motors::lanes_along(world, junction.at, stretch).map(|lane| lane.at);
                tiles.chain([junction.at]).map(move |at| (at, flow))
            })
        })
    }

    /// The busiest on a tile.
    pub fn flow_at(&self, world: &World, at: TilePos) -> Option<Flow> {
        let start = world.spans_on(at).next().map_or(at, |span| span.from);
        let flows = self.flows_in(world, TileRect::of(start)).filter(|&(own, _)| own == at);
        flows.map(|(_, flow)| flow).max_by(|a, b| a.cars.total_cmp(&b.cars))
    }

    /// A tick's share of a round, and whether that has ended.
    /// `stations` are their tiles, each with the share of trips that goes by train.
    pub(crate) fn count<S>(&mut self, world: &World, tick: u64, stations: S) -> bool
    where
        S: Iterator<Item = (TilePos, f32)>,
    {
        if self.waiting.is_empty() && tick >= self.next_round {
            self.next_round = tick + ROUND_TICKS;
            self.waiting = districts(world, stations.map(|(at, _)| at));
            return self.waiting.is_empty() && self.end_round();
        }
        let is_due = self.rounds == 0 || tick.is_multiple_of(DISTRICT_TICKS);
        let Some(district) = self.waiting.pop_if(|_| is_due) else { return false };
        let area = TileRect::new(district, glam::IVec2::splat(CHUNK));
        let shares = stations.filter(|&(at, _)| area.contains(at)).map(|(_, share)| share);
        self.drive_from_district(world, district, 1.0 - shares.fold(0.0, f32::max));
        self.waiting.is_empty() && self.end_round()
    }

    fn drive_from_district(&mut self, world: &World, district: TilePos, by_road: f32) {
        let home = world.road_graph(district);
        let starts = home.junctions.iter().map(|junction| (junction.at, 0.0));
        let reached: Vec<_> = self.reach(world, starts.collect()).collect();
        let draws = reached.iter().map(|it| {
            let (graph, far) = (world.road_graph(it.at), it.seconds / FAR_SECONDS);
            graph.uses.total() as f32 / graph.junctions.len() as f32 / (1.0 + far * far)
        });
        let mut cars: Vec<f32> = draws.collect();
        let each = TRIPS * by_road * home.uses.homes as f32 / cars.iter().sum::<f32>().max(1.0);
        for (index, junction) in reached.iter().enumerate().rev() {
            if let Some(before) = junction.before {
                cars[before] += cars[index];
            }
            *self.counted.entry(junction.at).or_default() += each * cars[index];
            if junction.is_crossing {
                self.crossings.entry(junction.at).or_default();
            }
        }
    }

    /// Only some drivers change their way each time, or all would swing from one road to another.
    fn end_round(&mut self) -> bool {
        let mut cars = std::mem::take(&mut self.counted);
        for (at, cars) in &mut cars {
            *cars = self.cars.get(at).map_or(*cars, |before| before + (*cars - before) / 3.0);
        }
        (self.cars, self.rounds) = (Arc::new(cars), self.rounds.wrapping_add(1));
        true
    }

    pub(crate) fn is_sound(&self, world: &World) -> bool {
        let mut tiles = self.waiting.iter().chain(self.crossings.keys());
        let mut shares = self.crossings.values().map(|it| &it.shut).chain(self.anger.values());
        tiles.all(|&at| world.area().contains(at))
            && self.cars.values().chain(self.counted.values()).all(|&cars| is_amount(cars))
            && shares.all(|share| (0.0..=1.0).contains(share))
    }
}

impl Congestion for RoadTraffic {
    fn slowing_from(&self, world: &World, clock: &Clock, lane: Lane) -> Option<f32> {
        let graph = world.road_graph(lane.at);
        let junction = graph.junction(lane.at).filter(|_| lane.course != Course::Deck)?;
        let stretch = graph.stretches(junction).iter().find(|it| it.heading == lane.exit)?;
        Some(self.flow(world, lane.at, stretch).slowing() * rush(clock).powi(2))
    }
}

fn seconds_along(kind: RoadKind, tiles: f32) -> f32 {
    SECONDS[kind as usize] * tiles
}

fn districts(world: &World, stations: impl Iterator<Item = TilePos>) -> Vec<TilePos> {
    let is_settled = |square: &TilePos| !world.chunk(*square).structures().is_empty();
    let mut squares: Vec<TilePos> =
        world.area().in_squares_of(CHUNK).tiles().filter(is_settled).collect();
    if squares.len() > ALL_DISTRICTS {
        let around = |at| TileRect::of(at).grown(NEAR_STATION).intersection(world.area());
        squares = stations
            .flat_map(|at| around(at).in_squares_of(CHUNK).tiles())
            .filter(is_settled)
            .collect();
        squares.sort_unstable();
        squares.dedup();
    }
    squares.into_iter().map(|square| TilePos::new(square.x * CHUNK, square.y * CHUNK)).collect()
}

//! The quickest ways by road, in the rush hour.

use ensen_world::{CHUNK, Tile, TilePos, TileRect, World};
use pathfinding::directed::dijkstra::dijkstra_reach;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{RoadTraffic, seconds_along};

/// No search goes past so many junctions.
const MAX_JUNCTIONS: usize = 2500;
/// For a tile as the crow flies: by back ways that the map does not show, and by ferry.
const BACK_WAYS: f32 = 5.0;
const FERRY: f32 = 12.0;
/// A place is left by the nearest few junctions within so many tiles.
const DOORS: usize = 4;
const DOOR_TILES: i32 = 14;
/// Costs are whole numbers of these.
const PARTS_OF_SECOND: f32 = 16.0;

/// The seconds from one place to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drive {
    /// With the roads empty and the crossings open.
    pub free: f32,
    /// What queues and level crossings add in the rush hour.
    pub delay: f32,
}

impl Drive {
    pub(crate) fn by_back_ways(tiles: f32) -> Self {
        Self { free: BACK_WAYS * tiles, delay: 0.0 }
    }

    fn across_country(world: &World, from: TilePos, to: TilePos) -> Self {
        const SAMPLES: u8 = 16;
        let samples = (0..SAMPLES).map(|sample| {
            let share = (f64::from(sample) + 0.5) / f64::from(SAMPLES);
            TilePos::containing(from.centre().lerp(to.centre(), share))
        });
        let wet = samples.filter(|&at| world.tile(at).is_some_and(Tile::is_wet)).count() as f32;
        let pace = BACK_WAYS + (FERRY - BACK_WAYS) * wet / f32::from(SAMPLES);
        Self { free: pace * (to - from).as_vec2().length(), delay: 0.0 }
    }

    /// `rush` is from 0 to 1.
    pub fn seconds(self, rush: f32) -> f32 {
        self.free + self.delay * rush * rush
    }
}

pub(super) struct Reached {
    pub at: TilePos,
    pub is_crossing: bool,
    /// Its place among those reached earlier.
    pub before: Option<usize>,
    pub seconds: f32,
    free: f32,
}

/// One number that sorts by all the seconds, and carries the free ones along.
fn cost(seconds: f32, free: f32) -> u64 {
    ((seconds * PARTS_OF_SECOND) as u64) << 32 | (free * PARTS_OF_SECOND) as u64
}

/// With the seconds to each.
fn doors(world: &World, at: TilePos) -> Vec<(TilePos, f32)> {
    let area = TileRect::of(at).grown(DOOR_TILES).intersection(world.area());
    let chunks =
        area.in_squares_of(CHUNK).tiles().map(|it| TilePos::new(it.x * CHUNK, it.y * CHUNK));
    let junctions = chunks.flat_map(|chunk| &world.road_graph(chunk).junctions);
    let mut near: Vec<_> = junctions
        .filter(|it| area.contains(it.at))
        .map(|it| ((it.at - at).length_squared(), it.at))
        .collect();
    if near.len() > DOORS {
        near.select_nth_unstable(DOORS);
    }
    near.into_iter()
        .take(DOORS)
        .map(|(squared, door)| (door, BACK_WAYS * (squared as f32).sqrt()))
        .collect()
}

impl RoadTraffic {
    /// Junctions in order of time, from some that are so many seconds away.
    pub(super) fn reach(
        &self,
        world: &World,
        starts: Vec<(TilePos, f32)>,
    ) -> impl Iterator<Item = Reached> {
        let onwards = move |from: &Option<TilePos>| -> SmallVec<(Option<TilePos>, u64), 4> {
            let Some(at) = *from else {
                return starts
                    .iter()
                    .map(|&(at, seconds)| (Some(at), cost(seconds, seconds)))
                    .collect();
            };
            let graph = world.road_graph(at);
            let Some(junction) = graph.junction(at) else { return SmallVec::new() };
            let crossing = self.crossings.get(&at).filter(|_| junction.is_crossing);
            let is_open = |it: &&ensen_world::road::Stretch| {
                graph.junction(it.to).is_some() || world.road_after((at, it.heading)) == Some(it.to)
            };
            let stretches = graph.stretches(junction).iter().filter(is_open).map(|stretch| {
                let (free, flow) =
                    (seconds_along(stretch.kind, stretch.tiles), self.flow(world, at, stretch));
                let wait = crossing.map_or(0.0, |crossing| crossing.wait(flow));
                (Some(stretch.to), cost(free * (1.0 + flow.slowing()) + wait, free))
            });
            stretches.collect()
        };
        let mut places = FxHashMap::default();
        dijkstra_reach(&None, onwards).skip(1).take(MAX_JUNCTIONS).filter_map(move |found| {
            let at = found.node?;
            places.insert(at, places.len());
            Some(Reached {
                at,
                is_crossing: world.level_crossing(at).is_some(),
                before: found.parent.flatten().map(|before| places[&before]),
                seconds: (found.total_cost >> 32) as f32 / PARTS_OF_SECOND,
                free: found.total_cost as u32 as f32 / PARTS_OF_SECOND,
            })
        })
    }

    /// From one tile to each of some others. No driver takes a road that is slower than the back
    /// ways, but those are as crowded as it is.
    pub fn drives(&self, world: &World, from: TilePos, places: &[TilePos]) -> Vec<Drive> {
        let reached: Vec<Reached> = self.reach(world, doors(world, from)).collect();
        let by_tile: FxHashMap<TilePos, &Reached> = reached.iter().map(|it| (it.at, it)).collect();
        let farthest = reached.last().filter(|_| reached.len() == MAX_JUNCTIONS);
        let drive = |&to: &TilePos| {
            let across_country = Drive::across_country(world, from, to);
            let is_in_reach = reached.last().is_some_and(|last| {
                seconds_along(
                    ensen_world::road::RoadKind::Avenue,
                    ((to - from).abs().max_element() - DOOR_TILES) as f32,
                ) <= last.seconds
            });
            let doors = if is_in_reach { doors(world, to) } else { Vec::new() };
            let ways = doors.into_iter().filter_map(|(door, last)| {
                by_tile
                    .get(&door)
                    .map(|it| Drive { free: it.free + last, delay: it.seconds - it.free })
            });
            // Beyond the search, the roads are taken to go on as they have.
            let beyond = || {
                farthest.map(|it| {
                    let times =
                        (to - from).as_vec2().length() / (it.at - from).as_vec2().length().max(1.0);
                    Drive { free: it.free * times, delay: (it.seconds - it.free) * times }
                })
            };
            let by_road =
                ways.min_by(|a, b| a.seconds(1.0).total_cmp(&b.seconds(1.0))).or_else(beyond);
            by_road.map_or(across_country, |it| {
                let share = (across_country.free / it.free.max(1.0)).min(1.0);
                Drive { free: it.free * share, delay: it.delay * share }
            })
        };
        places.iter().map(drive).collect()
    }
}

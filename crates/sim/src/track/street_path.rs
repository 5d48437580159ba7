//! The best way for a bus or a tram, and where it can stand. A tram-train may take the railway too.

use ensen_world::road::{Course, Lane, RoadKind};
use ensen_world::track::Way;
use ensen_world::{RunsOn, TILE_METRES, TilePos, World};
use pathfinding::directed::dijkstra::dijkstra_reach;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::holds;
use super::path::{Cost, Path, Router};
use crate::service::Line;

/// In metres: for each eighth of a turn, for turning round in a plain road, and for a level crossing.
const TURN_M: f64 = 8.0;
const U_TURN_M: f64 = 60.0;
const CROSSING_M: f64 = 40.0;
const WRONG_SIDE: f64 = 8.0;
/// A second goal is looked for so much further than the first.
const DETOUR_M: Cost = 240;
const MAX_VISITS: usize = 200_000;

/// The streets, for one kind of vehicle.
#[derive(Clone, Copy)]
pub(crate) struct Streetwise<'a> {
    pub world: &'a World,
    pub runs_on: RunsOn,
}

impl<'a> Streetwise<'a> {
    pub fn of(line: &Line, world: &'a World) -> Option<Self> {
        line.is_by_street(world)
            .then(|| Self { world, runs_on: line.formation.stock(world.catalogue()).runs_on })
    }

    pub fn is_on_rails(self) -> bool {
        self.runs_on != RunsOn::Road
    }

    /// Whether it shares a way with cars, and so keeps to their speed.
    pub fn is_in_traffic(self, way: Way) -> bool {
        let is_own =
            |lane: Lane| self.world.tramway(lane.at).is_some_and(|it| it.is_reserved(lane.exit));
        way.lane().is_some_and(|lane| !(self.is_on_rails() && is_own(lane)))
    }

    /// For a vehicle of some length at a stop. A long tram reaches back along its rails.
    pub fn berths(self, stop: TilePos, length: f64) -> impl Iterator<Item = Vec<Way>> {
        let world = self.world;
        world.stop_headings(stop).filter_map(move |heading| {
            let course = if self.is_on_rails() { Course::Through } else { Course::Bay };
            let mut lanes = vec![Lane::straight(stop, heading, course)];
            (!self.is_on_rails() || world.tramway(stop)?.leads(heading.opposite())).then_some(())?;
            while !holds(lanes.iter().map(|it| it.length_m()).sum(), length) {
                let behind = world.lanes_after(lanes[0].oncoming(), true).into_iter();
                let mut clear =
                    behind.filter(|it| self.is_on_rails() && world.level_crossing(it.at).is_none());
                lanes.insert(0, clear.next()?.oncoming());
            }
            Some(lanes.into_iter().map(Lane::way).collect())
        })
    }

    fn after(self, router: &Router, way: Way, goals: &[Way]) -> SmallVec<Way, 4> {
        let (world, on_rails) = (self.world, self.is_on_rails());
        let Some(lane) = way.lane() else {
            let end = world.network().along(way).end();
            let is_gate =
                world.track_from((end.tile(), end.heading.opposite())) == Some(way.reversed());
            let lanes = is_gate.then(|| world.lanes_into((end.tile(), end.heading), true));
            return router
                .open_after(way)
                .chain(lanes.into_iter().flatten().map(Lane::way))
                .collect();
        };
        let lane = if way.is_backward() { lane.oncoming() } else { lane };
        let lanes = world.lanes_after(lane, on_rails).into_iter();
        let mut ways: SmallVec<Way, 4> = if way.is_backward() {
            let is_plain = |it: &Lane| {
                it.turn() == 0 && it.course == Course::Through && !it.heading.is_diagonal()
            };
            let crossovers = lanes
                .clone()
                .filter(is_plain)
                .map(|it| Lane { course: Course::Crossover, ..it }.way());
            crossovers.chain(lanes.map(|it| it.oncoming().way().reversed())).collect()
        } else {
            let next = world.tile_after(lane, on_rails);
            let is_next = |goal: &Way| {
                goal.lane().is_some_and(|it| {
                    next == Some((it.at, Course::Through)) && it.heading == lane.exit
                })
            };
            lanes.map(Lane::way).chain(goals.iter().copied().filter(is_next)).collect()
        };
        if self.runs_on == RunsOn::TramwayAndRailway && lane.course != Course::Deck {
            ways.extend(world.track_from((lane.at, lane.exit)));
        }
        ways
    }

    fn cost(self, router: &Router, way: Way) -> Cost {
        let Some(lane) = way.lane() else { return router.cost(way) };
        let road = self.world.tile(lane.at).and_then(|tile| tile.ground.road());
        let is_plain =
            road.is_some_and(|it| it.links.count_ones() == 2 && it.kind != RoadKind::Avenue);
        let narrowness = road.map_or(1.0, |it| [1.2, 1.1, 1.0][it.kind as usize]);
        let extras = TURN_M * f64::from(lane.turn().abs())
            + U_TURN_M * f64::from(lane.turn().abs() == 4 && is_plain)
            + CROSSING_M * f64::from(self.world.level_crossing(lane.at).is_some());
        (lane.length_m() * if way.is_backward() { WRONG_SIDE } else { narrowness } + extras) as Cost
    }

    /// As [`Router::paths`].
    pub(super) fn paths(
        self,
        router: &Router,
        ahead: Way,
        back: Option<(Way, Cost)>,
        goals: &[Way],
    ) -> Vec<Path> {
        let tile = |way: Way| {
            way.lane()
                .map_or_else(|| self.world.network().along(way).end().tile(), |lane| lane.at)
                .centre()
        };
        let centre = goals.first().map(|&goal| tile(goal)).unwrap_or_default();
        let radius = goals.iter().map(|&goal| tile(goal).distance(centre)).fold(0.0, f64::max);
        let to_go = |way: Way| {
            ((tile(way).distance(centre) - radius).max(0.0) * TILE_METRES * 0.85) as Cost
        };
        let successors = |&from: &Option<Way>| {
            let starts = [(from.unwrap_or(ahead), 0)]
                .into_iter()
                .chain(back.filter(|_| from.is_none() && self.is_on_rails()));
            let ways = starts.flat_map(move |(way, price)| {
                self.after(router, way, goals).into_iter().map(move |next| (next, price))
            });
            let before = from.map_or(0, to_go);
            ways.map(move |(next, price)| {
                (Some(next), (price + self.cost(router, next) + to_go(next)).saturating_sub(before))
            })
        };
        let (mut parents, mut paths) = (FxHashMap::default(), Vec::<Path>::new());
        for reached in dijkstra_reach(&None, successors).take(MAX_VISITS) {
            if paths.len() == goals.len()
                || paths
                    .first()
                    .is_some_and(|best| reached.total_cost > best.cost + best.cost / 8 + DETOUR_M)
            {
                break;
            }
            let Some(way) = reached.node else { continue };
            parents.insert(way, reached.parent.flatten());
            if let Some(goal) = goals.iter().position(|&goal| goal == way) {
                let mut ways: Vec<Way> =
                    std::iter::successors(Some(way), |way| parents[way]).collect();
                ways.reverse();
                let reverses = !self.after(router, ahead, goals).contains(&ways[0]);
                paths.push(Path { goal, cost: reached.total_cost, reverses, ways });
            }
        }
        paths
    }
}

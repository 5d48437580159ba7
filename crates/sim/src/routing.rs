//! The best way over the track from one place to a station's platforms.
//!
//! Trains keep left, and shun track that others use in the opposite direction. That alone sorts
//! the two directions onto double track and into passing loops.

use ensen_world::track::{Network, Way};
use pathfinding::directed::dijkstra::dijkstra_reach;
use rustc_hash::FxHashMap;

use crate::layout::Layout;

/// In metres, with penalties.
pub(crate) type Cost = u64;

const OPPOSED: f64 = 8.0;
const WRONG_SIDE: f64 = 1.7;
const CURVE_M: f64 = 6.0;

#[derive(Clone)]
pub(crate) struct Route {
    /// The index of the goal that it reaches.
    pub goal: usize,
    pub cost: Cost,
    /// Whether it starts from the second of the two starts.
    pub reverses: bool,
    pub ways: Vec<Way>,
}

#[derive(Clone, Copy)]
pub(crate) struct Router<'a> {
    pub network: &'a Network,
    pub layout: &'a Layout,
}

impl Router<'_> {
    /// Routes to those of `goals` that are not much further than the nearest, best first. They lead
    /// on from the end of `ahead`, or at a price from the end of `back`.
    pub fn routes(&self, ahead: Way, back: Option<(Way, Cost)>, goals: &[Way]) -> Vec<Route> {
        let onward = |way: Way, extra: Cost| {
            let open =
                self.network.after(way).iter().filter(|&&next| !self.network.rules(next).is_barred);
            open.map(move |&next| (Some(next), self.cost(next) + extra))
        };
        let successors = |from: &Option<Way>| {
            let back = back.filter(|_| from.is_none()).into_iter();
            onward(from.unwrap_or(ahead), 0).chain(back.flat_map(|(way, price)| onward(way, price)))
        };
        let (mut parents, mut routes) = (FxHashMap::default(), Vec::<Route>::new());
        for reached in dijkstra_reach(&None, successors) {
            let is_too_far =
                routes.first().is_some_and(|best| reached.total_cost > 2 * best.cost + 6000);
            if is_too_far || routes.len() == goals.len() {
                break;
            }
            let Some(way) = reached.node else { continue };
            parents.insert(way, reached.parent.flatten());
            if let Some(goal) = goals.iter().position(|&goal| goal == way) {
                let mut ways: Vec<Way> =
                    std::iter::successors(Some(way), |way| parents[way]).collect();
                ways.reverse();
                let reverses = !self.network.after(ahead).contains(&ways[0]);
                routes.push(Route { goal, cost: reached.total_cost, reverses, ways });
            }
        }
        routes
    }

    fn cost(&self, way: Way) -> Cost {
        let stretch = self.layout.stretch(way);
        let factor = match () {
            () if self.layout.is_used(way.reversed()) => OPPOSED,
            () if self.has_neighbour(way, 2) && !self.has_neighbour(way, -2) => WRONG_SIDE,
            () => 1.0,
        };
        (stretch.length * factor + if stretch.limit.is_finite() { CURVE_M } else { 0.0 }) as Cost
    }

    /// Whether parallel track runs close by, `side` eighths of a turn to the left.
    fn has_neighbour(&self, way: Way, side: i8) -> bool {
        let start = self.network.along(way).start;
        let is_parallel = |&id: &_| {
            let other: &ensen_world::track::Piece = &self.network[id];
            let headings = [other.start.heading, other.end().heading];
            id != way.piece()
                && (other.start.level - start.level).abs() <= 1
                && headings.iter().all(|heading| heading.turn_to(start.heading) % 4 == 0)
        };
        let sideways = start.heading.turned(side).step();
        (1..=2).any(|tiles| {
            self.network.on_tile(start.tile() + sideways * tiles).iter().any(is_parallel)
        })
    }
}

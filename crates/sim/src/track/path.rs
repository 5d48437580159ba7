//! The best way over the track from one place to a station's platforms.
//!
//! Trains keep to one side, and shun track that others use in the opposite direction. That alone sorts
//! the two directions onto double track and into passing loops.

use ensen_world::TILE_METRES;
use ensen_world::track::{Network, Way};
use pathfinding::directed::dijkstra::dijkstra_reach;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

use super::{Leg, Streetwise, TrackUsage};
use crate::dynamics::HAIR_M;
use crate::rules::Side;

/// In metres, with penalties.
pub(crate) type Cost = u64;

const OPPOSED: f64 = 8.0;
/// A train that turns back stands at the platform of the way that it came, so that others can pass it.
const OPPOSED_PLATFORM: f64 = 20.0;
const WRONG_SIDE: f64 = 1.7;
const CURVE_M: f64 = 6.0;
const LONGEST_RUN: usize = 256;
const TURN_M: Cost = 20_000;

#[derive(Clone)]
pub(crate) struct Path {
    /// The index of the goal that it reaches.
    pub goal: usize,
    pub cost: Cost,
    /// Whether it starts from the second of the two starts.
    pub reverses: bool,
    pub ways: Vec<Way>,
}

/// From one choice to the next.
#[derive(Clone, Copy)]
struct Step {
    first: Way,
    last: Way,
    cost: Cost,
    /// Whether it runs on past a switch and backs up to it. `last` is then the way back to the switch.
    turns: bool,
}

/// What a search needs of a way, and is slow to find from the network.
#[derive(Clone, Copy, Debug)]
struct Link {
    only_next: Option<Way>,
    is_wrong_side: bool,
}

/// Those that searches have met since the track last changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links(OnceLock<Arc<[[OnceLock<Link>; 2]]>>);

impl Links {
    #[inline]
    fn get(&self, way: Way, network: &Network, find: impl FnOnce() -> Link) -> Link {
        let links =
            self.0.get_or_init(|| network.slots().iter().map(|_| Default::default()).collect());
        *links[way.piece().0 as usize][usize::from(way.is_backward())].get_or_init(find)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Router<'a> {
    pub network: &'a Network,
    pub usage: &'a TrackUsage,
    /// The train's length, if it may reverse beyond a switch on its way.
    pub turning: Option<f64>,
    /// For a line that runs in the street.
    pub streets: Option<Streetwise<'a>>,
    pub needs_wire: bool,
}

impl Router<'_> {
    /// Routes to those of `goals` that are not much further than the nearest, best first. They lead
    /// on from the end of `ahead`, or at a price from the end of `back`.
    pub fn paths(&self, ahead: Way, back: Option<(Way, Cost)>, goals: &[Way]) -> Vec<Path> {
        if let Some(streets) = self.streets {
            return streets.paths(self, ahead, back, goals);
        }
        let reachable = goals.iter().filter(|&&goal| !self.network.rules(goal).is_barred).count();
        let to_go = self.least_cost_to(goals);
        let steps = |from: Option<Way>| {
            let starts =
                [(from.unwrap_or(ahead), 0)].into_iter().chain(back.filter(|_| from.is_none()));
            let firsts = starts
                .flat_map(|(way, price)| self.open_after(way).map(move |first| (first, price)));
            firsts.flat_map(|(first, price)| {
                let run = self.run_from(first, goals);
                let (last, cost) =
                    run.fold((first, price), |(_, sum), way| (way, sum + self.cost(way)));
                let turns = self.turning.map_or_default(|_| self.turns_along(first, price, goals));
                std::iter::once(Step { first, last, cost, turns: false }).chain(turns)
            })
        };
        // With what is left to go in its costs, it heads for the goals as A* would.
        let successors = |&from: &Option<Way>| {
            let before = from.map_or(0, &to_go);
            let to_go = &to_go;
            steps(from).map(move |Step { last, cost, .. }| {
                (Some(last), (cost + to_go(last)).saturating_sub(before))
            })
        };
        let (mut parents, mut paths) = (FxHashMap::default(), Vec::<Path>::new());
        for reached in dijkstra_reach(&None, successors) {
            let is_too_far =
                paths.first().is_some_and(|best| reached.total_cost > 2 * best.cost + 6000);
            if is_too_far || paths.len() == reachable {
                break;
            }
            let Some(way) = reached.node else { continue };
            parents.insert(way, reached.parent.flatten());
            if let Some(goal) = goals.iter().position(|&goal| goal == way) {
                let lasts: Vec<Way> =
                    std::iter::successors(Some(way), |way| parents[way]).collect();
                let taken = lasts.iter().rev().filter_map(|last| {
                    steps(parents[last])
                        .filter(|step| step.last == *last)
                        .min_by_key(|step| step.cost)
                });
                let mut ways = Vec::new();
                for step in taken {
                    let switch = step.turns.then(|| step.last.reversed());
                    let stub =
                        switch.and_then(|switch| self.stub_from(switch, goals)).unwrap_or_default();
                    ways.extend(
                        self.run_from(step.first, goals).take_while(|&way| Some(way) != switch),
                    );
                    ways.extend(
                        stub.iter().copied().chain(stub.iter().rev().map(|way| way.reversed())),
                    );
                }
                let reverses = !self.network.after(ahead).contains(&ways[0]);
                paths.push(Path { goal, cost: reached.total_cost, reverses, ways });
            }
        }
        paths
    }

    /// A train's own leg from the track that it holds to the nearest of some berths. It runs through
    /// no siding that another train may come to rest in.
    pub fn detour<'a>(
        &self,
        held: &[Way],
        is_standing: bool,
        berths: impl Iterator<Item = &'a Arc<Leg>>,
    ) -> Option<Leg> {
        let may_reverse =
            is_standing && held.iter().all(|way| !self.network.rules(way.reversed()).is_barred);
        let (from, back) = (held[held.len() - 1], may_reverse.then(|| (held[0].reversed(), 300)));
        let mut berths: Vec<&Arc<Leg>> = berths.collect();
        berths.sort_by_key(|leg| leg.last());
        berths.dedup_by_key(|leg| leg.last());
        let goals: Vec<Way> = berths.iter().map(|leg| leg.last()).collect();
        let is_idle_siding = |way: &Way| {
            self.network
                .get(way.piece())
                .and_then(|it| it.platform)
                .is_some_and(|it| it.is_siding())
                && self.usage.lines_on(way.piece()).is_empty()
        };
        let is_clear = |path: &Path| {
            let approach = path.ways.strip_suffix(berths[path.goal].berth());
            approach.is_some_and(|ways| !ways.iter().any(is_idle_siding))
        };
        let path = (!goals.is_empty())
            .then(|| self.paths(from, back, &goals))?
            .into_iter()
            .find(is_clear)?;
        Some(Leg {
            from,
            reverses: path.reverses,
            ways: path.ways,
            is_detour: true,
            ..Leg::clone(berths[path.goal])
        })
    }

    /// Whether it is the track that the other direction should have, of two side by side.
    pub fn is_wrong_side(&self, way: Way) -> bool {
        self.link(way).is_wrong_side
    }

    /// A step for each switch on a run beyond which the train has room to reverse.
    fn turns_along(&self, first: Way, mut cost: Cost, goals: &[Way]) -> Vec<Step> {
        let mut steps = Vec::new();
        for way in self.run_from(first, goals) {
            let is_switch = self.network.after(way.reversed()).len() > 1;
            if is_switch && let Some(stub) = self.stub_from(way, goals) {
                let cost = cost + TURN_M + 2 * self.usage.length(&stub) as Cost;
                steps.push(Step { first, last: way.reversed(), cost, turns: true });
            }
            cost += self.cost(way);
        }
        steps
    }

    /// Just enough two-way track to hold the train, clear of the platforms that it is bound for.
    fn stub_from(&self, first: Way, goals: &[Way]) -> Option<Vec<Way>> {
        let station = |way: Way| Some(self.network[way.piece()].platform?.station);
        let is_fit = |way: &Way| {
            !self.network.rules(way.reversed()).is_barred
                && station(*way)
                    .is_none_or(|it| Some(it) != goals.first().and_then(|&goal| station(goal)))
        };
        let mut stubs = Vec::from_iter(is_fit(&first).then(|| vec![first]));
        while let Some(stub) = stubs.pop() {
            if self.usage.length(&stub) >= self.turning? - HAIR_M / 2.0 {
                return Some(stub);
            }
            let onward = self.open_after(stub[stub.len() - 1]).filter(is_fit);
            stubs.extend(onward.map(|next| [&stub[..], &[next]].concat()));
        }
        None
    }

    /// From the end of a way: never too much, and 0 at a goal.
    fn least_cost_to(&self, goals: &[Way]) -> impl Fn(Way) -> Cost {
        let end = |way: Way| self.network.along(way).end().point();
        let centre = goals.first().map(|&goal| end(goal)).unwrap_or_default();
        let radius = goals.iter().map(|&goal| end(goal).distance(centre)).fold(0.0, f64::max);
        // Costs are rounded down.
        move |way| ((end(way).distance(centre) - radius).max(0.0) * TILE_METRES * 0.9) as Cost
    }

    pub(super) fn open_after(&self, way: Way) -> impl Iterator<Item = Way> {
        self.unbarred_after(way).filter(|&next| self.has_power(next))
    }

    #[inline]
    fn has_power(&self, way: Way) -> bool {
        !self.needs_wire || !self.network[way.piece()].is_unwired
    }

    fn unbarred_after(&self, way: Way) -> impl Iterator<Item = Way> {
        let after = self.network.after(way).iter().copied();
        after.filter(|&next| !self.network.rules(next).is_barred)
    }

    /// As far as a choice, a dead end or a goal. A ring may have none of them.
    fn run_from(&self, first: Way, goals: &[Way]) -> impl Iterator<Item = Way> {
        let onward = |way: &Way| {
            self.link(*way).only_next.filter(|&next| !goals.contains(way) && self.has_power(next))
        };
        std::iter::successors(Some(first), onward).take(LONGEST_RUN)
    }

    #[inline]
    fn link(&self, way: Way) -> Link {
        self.usage.links.get(way, self.network, || {
            let mut open = self.unbarred_after(way);
            let away = if self.usage.side() == Side::Left { 2 } else { -2 };
            Link {
                only_next: open.next().filter(|_| open.next().is_none()),
                is_wrong_side: self.has_neighbour(way, away) && !self.has_neighbour(way, -away),
            }
        })
    }

    #[inline]
    pub(super) fn cost(&self, way: Way) -> Cost {
        let stretch = self.usage.stretch(way);
        let factor = match () {
            () if self.usage.is_used(way.reversed()) => {
                if self.usage.is_platform(way) {
                    OPPOSED_PLATFORM
                } else {
                    OPPOSED
                }
            }
            () if self.link(way).is_wrong_side => WRONG_SIDE,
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

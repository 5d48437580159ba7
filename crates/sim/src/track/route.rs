//! The track that a line uses: one round of legs that it can keep running for ever, and further
//! legs to other platforms that it may take when its own is busy.

use ensen_world::track::{Network, Way};
use ensen_world::{StationId, TILE_METRES, World};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

use super::TrackUsage;
use super::path::{Cost, Path, Router};
use super::run::TURNING_SECONDS;
use crate::dynamics::{HAIR_M, Traction, running_time};
use crate::ids::LineId;
use crate::service::Line;

const NEVER: Cost = Cost::MAX / 1024;
/// A spare platform is not worth running further than this against the traffic.
const SPARE_OPPOSED_M: f64 = 16.0 * TILE_METRES;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    /// The call that it leads to.
    pub call: usize,
    pub station: StationId,
    /// The last way of the berth that it leaves.
    pub from: Way,
    /// Whether the train turns back before it sets out.
    pub reverses: bool,
    /// From just beyond one berth to the end of the next. At a switchback, a way is followed by its
    /// own reverse.
    pub ways: Vec<Way>,
    /// How many of those are the berth.
    pub berth_ways: usize,
    pub platform: u8,
    /// One train's own way back to its line. The usage does not know of it.
    pub is_detour: bool,
}

impl Leg {
    pub fn berth(&self) -> &[Way] {
        &self.ways[self.ways.len() - self.berth_ways..]
    }

    pub fn last(&self) -> Way {
        self.ways[self.ways.len() - 1]
    }

    /// Whether the train reverses once it has come so many ways along.
    #[inline]
    pub fn turns_after(&self, ways: usize) -> bool {
        ways > 0 && self.ways.get(ways) == Some(&self.ways[ways - 1].reversed())
    }

    pub(crate) fn has_turns(&self) -> bool {
        between_turns(&self.ways).nth(1).is_some()
    }

    /// How far short of its end a train stops, to stand in the middle of the platform.
    pub fn stop_short(&self, train_length: f64) -> f64 {
        stop_short(self.berth_ways, train_length)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RouteError {
    NoPlatform {
        station: StationId,
        tiles: u8,
    },
    NoRoute {
        from: StationId,
        to: StationId,
    },
    /// Its trains would stall on the only way.
    TooSteep {
        from: StationId,
        to: StationId,
    },
    /// They would run into their own tails.
    TooTight {
        from: StationId,
        to: StationId,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// By the call that they lead to, the preferred first.
    pub legs: Vec<Vec<Arc<Leg>>>,
    /// Train time from the call before to each call, with nothing in the way.
    pub running_seconds: Vec<f64>,
    pub metres: Vec<f64>,
}

impl Route {
    /// The legs that lead on from the berth at the end of `leg`.
    pub(crate) fn after(&self, leg: &Leg) -> impl Iterator<Item = &Arc<Leg>> {
        let berth = leg.last();
        self.legs[(leg.call + 1) % self.legs.len()].iter().filter(move |next| next.from == berth)
    }

    /// Every way of every leg; some more than once.
    pub fn ways(&self) -> impl Iterator<Item = Way> {
        self.legs.iter().flatten().flat_map(|leg| leg.ways.iter().copied())
    }

    /// The platform that a call prefers.
    pub fn platform(&self, call: usize) -> u8 {
        self.legs[call][0].platform
    }

    /// Plans a line, and enters its legs in the usage.
    pub(crate) fn make(
        id: LineId,
        line: &Line,
        world: &World,
        usage: &mut TrackUsage,
    ) -> Result<Self, RouteError> {
        let mut planner = Planner::new(line, world, usage)?;
        let round = planner.round(id, usage);
        for (_, leg) in &round {
            planner.legs[leg.call].push(leg.clone());
        }
        let (mut running_seconds, mut metres) =
            (vec![0.0; line.call_count()], vec![0.0; line.call_count()]);
        for (from, leg) in round.iter().rev() {
            let berth = &planner.berths[(leg.call + metres.len() - 1) % metres.len()][*from].ways;
            running_seconds[leg.call] =
                planner.running_time([berth, &leg.ways], leg.berth_ways, usage).unwrap_or(0.0);
            metres[leg.call] = usage.length(&leg.ways);
        }
        for call in 0..line.call_count() {
            (0..planner.berths[call].len())
                .for_each(|berth| planner.add_spare(id, call, berth, usage));
        }
        Ok(Self { legs: planner.legs, running_seconds, metres })
    }

    /// Whether a line could run at all.
    pub(crate) fn check(line: &Line, world: &World, usage: &TrackUsage) -> Result<(), RouteError> {
        Planner::new(line, world, usage).map(drop)
    }
}

struct Berth {
    platform: u8,
    ways: Vec<Way>,
    /// Of a whole round from here; [`NEVER`] where the line would come to a dead end.
    cost_onward: Cost,
}

impl Berth {
    fn last(&self) -> Way {
        self.ways[self.ways.len() - 1]
    }
}

struct Planner<'a> {
    line: &'a Line,
    network: &'a Network,
    traction: Traction,
    /// Whether trains may reverse between stops.
    may_turn: bool,
    /// By call.
    berths: Vec<Vec<Berth>>,
    legs: Vec<Vec<Arc<Leg>>>,
}

impl<'a> Planner<'a> {
    /// Trains reverse between stops only if their line cannot run otherwise.
    fn new(line: &'a Line, world: &'a World, usage: &TrackUsage) -> Result<Self, RouteError> {
        Self::survey(line, world, usage, false).or_else(|error| match error {
            RouteError::NoPlatform { .. } => Err(error),
            RouteError::NoRoute { .. } => Self::survey(line, world, usage, true),
            _ => Self::survey(line, world, usage, true).or(Err(error)),
        })
    }

    /// Finds each call's berths, and what it costs to go on from each.
    fn survey(
        line: &'a Line,
        world: &'a World,
        usage: &TrackUsage,
        may_turn: bool,
    ) -> Result<Self, RouteError> {
        let (network, calls) = (world.network(), line.call_count());
        let traction = line.formation.traction(world.catalogue());
        let tiles = ((traction.length - HAIR_M) / TILE_METRES).ceil() as usize;
        let berths_of = |call: usize| {
            let stop = line.call(call);
            let platforms =
                (1..=u8::MAX).zip(network.platforms(stop.station)).filter(|(number, ways)| {
                    ways.len() >= tiles
                        && (stop.platforms.is_empty() || stop.platforms.contains(number))
                });
            let berths = platforms.flat_map(|(platform, ways)| {
                let back = ways.iter().rev().map(|way| way.reversed()).collect();
                [ways, back].map(|ways| Berth { platform, ways, cost_onward: 0 })
            });
            let berths: Vec<Berth> = berths.collect();
            let missing = RouteError::NoPlatform { station: stop.station, tiles: tiles as u8 };
            if berths.is_empty() { Err(missing) } else { Ok(berths) }
        };
        let berths = (0..calls).map(berths_of).collect::<Result<_, _>>()?;
        let mut planner =
            Self { line, network, traction, may_turn, berths, legs: vec![Vec::new(); calls] };

        let costs_from = |call: usize, berth: usize| -> Vec<(usize, Cost)> {
            planner.paths(call, berth, usage).iter().map(|path| (path.goal, path.cost)).collect()
        };
        let costs: Vec<Vec<_>> = (0..calls)
            .map(|call| {
                (0..planner.berths[call].len()).map(|berth| costs_from(call, berth)).collect()
            })
            .collect();
        if let Some(call) = (0..calls).find(|&call| costs[call].iter().all(Vec::is_empty)) {
            return Err(planner.no_route(call, usage));
        }
        // Round after round, until no more dead ends come to light.
        let mut dead_ends = usize::MAX;
        loop {
            for call in (0..calls).rev() {
                for (berth, costs) in costs[call].iter().enumerate() {
                    let next = &planner.berths[(call + 1) % calls];
                    let best =
                        costs.iter().map(|&(goal, cost)| cost + next[goal].cost_onward).min();
                    planner.berths[call][berth].cost_onward = best.unwrap_or(NEVER).min(NEVER);
                }
                if planner.berths[call].iter().all(|berth| berth.cost_onward == NEVER) {
                    return Err(planner.no_route(call, usage));
                }
            }
            let found = planner.berths.iter().flatten().filter(|b| b.cost_onward == NEVER).count();
            if std::mem::replace(&mut dead_ends, found) == found {
                return Ok(planner);
            }
        }
    }

    fn no_route(&self, call: usize, usage: &TrackUsage) -> RouteError {
        let (from, to) = (self.line.call(call).station, self.line.call(call + 1).station);
        let mut paths = (0..self.berths[call].len()).flat_map(|berth| {
            self.any_paths(call, berth, usage).into_iter().map(move |path| (berth, path))
        });
        let unfit = paths.find_map(|(berth, path)| self.unfitness(call, berth, &path, usage));
        unfit.unwrap_or(RouteError::NoRoute { from, to })
    }

    /// Why this line's trains cannot take a path, if they cannot.
    fn unfitness(
        &self,
        call: usize,
        berth: usize,
        path: &Path,
        usage: &TrackUsage,
    ) -> Option<RouteError> {
        let (from, to) = (self.line.call(call).station, self.line.call(call + 1).station);
        // A run-up may carry it over a climb that it could not start on.
        let steepest = path.ways.iter().map(|&way| usage.stretch(way).gradient).fold(0.0, f64::max);
        let ways = [&self.berths[call][berth].ways[..], &path.ways];
        let berth_ways = self.berths[self.next(call)][path.goal].ways.len();
        if self.traction.acceleration(0.0, steepest) <= 0.0
            && self.running_time(ways, berth_ways, usage).is_none()
        {
            return Some(RouteError::TooSteep { from, to });
        }
        between_turns(&path.ways)
            .any(|ways| crosses_itself(ways, self.traction.length, usage))
            .then_some(RouteError::TooTight { from, to })
    }

    fn next(&self, call: usize) -> usize {
        (call + 1) % self.berths.len()
    }

    /// From a berth to those of the next call that are no dead end.
    fn paths(&self, call: usize, berth: usize, usage: &TrackUsage) -> Vec<Path> {
        let mut paths = self.any_paths(call, berth, usage);
        paths.retain(|path| self.unfitness(call, berth, path, usage).is_none());
        paths
    }

    fn any_paths(&self, call: usize, berth: usize, usage: &TrackUsage) -> Vec<Path> {
        let (from, next) = (&self.berths[call][berth], &self.berths[self.next(call)]);
        // No train gets to a berth that faces against the traffic.
        if self.network.rules(from.last()).is_barred {
            return Vec::new();
        }
        let is_end = self.line.turns_back_at(call);
        let may_reverse = from.ways.iter().all(|way| !self.network.rules(way.reversed()).is_barred);
        let back = may_reverse.then(|| (from.ways[0].reversed(), if is_end { 0 } else { 5000 }));
        let live: Vec<usize> =
            (0..next.len()).filter(|&goal| next[goal].cost_onward < NEVER).collect();
        let goals: Vec<Way> = live.iter().map(|&goal| next[goal].last()).collect();
        let turning = self.may_turn.then_some(self.traction.length);
        let paths =
            Router { network: self.network, usage, turning }.paths(from.last(), back, &goals);
        let whole = paths.into_iter().map(|path| Path { goal: live[path.goal], ..path });
        whole.filter(|path| path.ways.ends_with(&next[path.goal].ways)).collect()
    }

    fn leg(&self, call: usize, berth: usize, path: Path) -> Arc<Leg> {
        let to = &self.berths[self.next(call)][path.goal];
        Arc::new(Leg {
            call: self.next(call),
            station: self.line.call(call + 1).station,
            from: self.berths[call][berth].last(),
            reverses: path.reverses,
            ways: path.ways,
            berth_ways: to.ways.len(),
            platform: to.platform,
            is_detour: false,
        })
    }

    /// Follows the best legs until they come round to a berth again. Each leg is entered in the
    /// usage at once, so that the way back keeps off the way out. Gives each with its first berth.
    fn round(&self, id: LineId, usage: &mut TrackUsage) -> Vec<(usize, Arc<Leg>)> {
        let firsts = 0..self.berths[0].len();
        let mut at =
            (0, firsts.min_by_key(|&berth| self.berths[0][berth].cost_onward).unwrap_or(0));
        let mut walked: Vec<((usize, usize), Arc<Leg>)> = Vec::new();
        let closes_at = loop {
            if let Some(index) = walked.iter().position(|(from, _)| *from == at) {
                break index;
            }
            let next = self.next(at.0);
            let total = |path: &Path| path.cost + self.berths[next][path.goal].cost_onward;
            let best = self.paths(at.0, at.1, usage).into_iter().min_by_key(total);
            let path = best.expect("a berth that is no dead end leads to another");
            let (goal, leg) = (path.goal, self.leg(at.0, at.1, path));
            usage.add_use(id, &leg.ways);
            walked.push((std::mem::replace(&mut at, (next, goal)), leg));
        };
        walked.drain(..closes_at).for_each(|(_, lead_in)| usage.remove_use(id, &lead_in.ways));
        walked.into_iter().map(|((_, berth), leg)| (berth, leg)).collect()
    }

    /// Adds the legs into and out of another berth, if they keep out of other trains' way.
    fn add_spare(&mut self, id: LineId, call: usize, berth: usize, usage: &mut TrackUsage) {
        let calls = self.berths.len();
        let is_planned = |planner: &Self, call: usize, berth: usize| {
            planner.legs[call].iter().any(|leg| leg.last() == planner.berths[call][berth].last())
        };
        if is_planned(self, call, berth) || self.berths[call][berth].cost_onward == NEVER {
            return;
        }
        let before = (call + calls - 1) % calls;
        let into = (0..self.berths[before].len()).filter(|&from| is_planned(self, before, from));
        let into = into.flat_map(|from| {
            let paths =
                self.paths(before, from, usage).into_iter().filter(|path| path.goal == berth);
            paths.map(move |path| (before, from, path))
        });
        let out_of = self.paths(call, berth, usage).into_iter();
        let out_of = out_of.filter(|path| is_planned(self, self.next(call), path.goal));
        let legs = into.chain(out_of.map(|path| (call, berth, path)));
        let legs = legs.map(|(call, berth, path)| self.leg(call, berth, path));
        let legs: Vec<_> = legs.filter(|leg| self.is_harmless(leg, usage)).collect();
        if legs.iter().any(|leg| leg.call == call) && legs.iter().any(|leg| leg.call != call) {
            for leg in legs {
                usage.add_use(id, &leg.ways);
                self.legs[leg.call].push(leg);
            }
        }
    }

    fn is_harmless(&self, leg: &Leg, usage: &TrackUsage) -> bool {
        let usual = &self.legs[leg.call][0];
        let newly_opposed =
            leg.ways.iter().filter(|&&way| usage.is_used(way.reversed()) && !usage.is_used(way));
        let newly_opposed: Vec<Way> = newly_opposed.copied().collect();
        (leg.reverses, leg.has_turns()) == (usual.reverses, usual.has_turns())
            && usage.length(&leg.ways) <= 1.25 * usage.length(&usual.ways) + SPARE_OPPOSED_M
            && usage.length(&newly_opposed) <= SPARE_OPPOSED_M
            && !newly_opposed.iter().any(|&way| usage.is_platform(way))
    }

    /// From the middle of a berth, along a leg, to the middle of its last `berth_ways`. `None` if it stalls.
    fn running_time(
        &self,
        [berth, leg]: [&[Way]; 2],
        berth_ways: usize,
        usage: &TrackUsage,
    ) -> Option<f64> {
        let (length, ways) = (self.traction.length, [berth, leg].concat());
        let (mut seconds, mut start) = (0.0, (usage.length(berth) + length) / 2.0);
        let mut parts = between_turns(&ways).peekable();
        while let Some(part) = parts.next() {
            let (short, pause) = match parts.peek() {
                Some(_) => (0.0, TURNING_SECONDS),
                None => (stop_short(berth_ways, length), 0.0),
            };
            let line = part.iter().map(|&way| usage.stretch(way));
            seconds +=
                running_time(&self.traction, line, start, usage.length(part) - short).ok()? + pause;
            start = length;
        }
        Some(seconds)
    }
}

fn between_turns(ways: &[Way]) -> impl Iterator<Item = &[Way]> {
    ways.chunk_by(|way, next| *next != way.reversed())
}

fn stop_short(berth_ways: usize, train_length: f64) -> f64 {
    ((berth_ways as f64 * TILE_METRES - train_length) / 2.0).max(0.0)
}

/// Whether a train's front would come to track that its own body still fouls.
fn crosses_itself(ways: &[Way], train_length: f64, usage: &TrackUsage) -> bool {
    let crossings = ways.iter().enumerate().filter(|(_, way)| usage.needs(**way).nth(1).is_some());
    crossings.into_iter().any(|(index, &way)| {
        let mut behind = 0.0;
        let mut under = ways[..index].iter().rev().take_while(|&&it| {
            behind += usage.stretch(it).length;
            behind - usage.stretch(it).length < train_length
        });
        under.any(|it| usage.needs(way).any(|piece| piece == it.piece()))
    })
}

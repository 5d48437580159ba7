//! Finds a line's route.

use std::collections::BTreeMap;
use std::sync::Arc;

use ensen_world::track::{Network, Way};
use ensen_world::{RunsOn, StationId, TILE_METRES, World};

use super::lanes::STREET_SPEED;
use super::path::{Cost, Path, Router};
use super::route::{Excursion, between_turns, stop_short};
use super::run::TURNING_SECONDS;
use super::{Leg, Route, RouteError, Streetwise, TrackUsage};
use crate::dynamics::{HAIR_M, Stretch, Traction, running_time};
use crate::ids::LineId;
use crate::places::Gateway;
use crate::service::Line;

const NEVER: Cost = Cost::MAX / 1024;
/// A spare platform is not worth running further than this against the traffic.
const SPARE_OPPOSED_M: f64 = 16.0 * TILE_METRES;

/// A line whose trains are coupled to those of the one being planned.
pub(crate) struct Partner<'a> {
    pub line: &'a Line,
    /// If it has been planned first.
    pub route: Option<&'a Route>,
}

impl Route {
    /// Plans a line, and enters its legs in the usage.
    pub(crate) fn make(
        (id, line): (LineId, &Line),
        partners: &[Partner],
        world: &World,
        usage: &mut TrackUsage,
    ) -> Result<Self, RouteError> {
        // A line that cannot share its partners' platforms may still run alone.
        let mut planner =
            Planner::new(line, partners, world, usage).or_else(|error| match partners {
                [] => Err(error),
                _ => Planner::new(line, &[], world, usage),
            })?;
        let (round, calls) = (planner.round(id, usage), line.call_count());
        for (_, leg) in &round {
            planner.legs[leg.call].push(leg.clone());
        }
        let (mut running_seconds, mut metres) = (vec![0.0; calls], vec![0.0; calls]);
        for (from, leg) in round.iter().rev() {
            let left = (leg.call + calls - 1) % calls;
            let ways = [&planner.berths[left][*from].ways[..], &leg.ways];
            running_seconds[leg.call] = leg_seconds(
                &planner.tractions[left],
                ways,
                leg.berth_ways,
                (usage, planner.streets),
            )
            .unwrap_or(0.0);
            metres[leg.call] = usage.length(&leg.ways);
        }
        if line.is_one_way {
            planner.add_start(id, round[0].0, usage);
        }
        for call in 0..planner.berths.len() {
            let mut approaches = BTreeMap::new();
            for berth in 0..planner.berths[call].len() {
                planner.add_spare((id, call, berth), &mut approaches, usage);
            }
        }
        let ends = [0, line.legs_out()].into_iter().filter(|_| !line.is_circular);
        let excursions =
            ends.filter_map(|call| planner.excursion(line.call(call).station, world, usage));
        let excursions = excursions.collect();
        Ok(Self {
            legs: planner.legs,
            running_seconds,
            metres,
            starts: planner.starts,
            junctions: planner.junctions,
            excursions,
        })
    }

    /// Enters only the usual legs of a line in the usage, and gives them.
    pub(crate) fn stake_out(
        (id, line): (LineId, &Line),
        world: &World,
        usage: &mut TrackUsage,
    ) -> Vec<Arc<Leg>> {
        let round = Planner::new(line, &[], world, usage).map_or_default(|it| it.round(id, usage));
        round.into_iter().map(|(_, leg)| leg).collect()
    }

    /// Whether a line could run at all.
    pub(crate) fn check(line: &Line, world: &World, usage: &TrackUsage) -> Result<(), RouteError> {
        Planner::new(line, &[], world, usage).map(drop)
    }
}

struct Berth {
    platform: u8,
    ways: Vec<Way>,
    metres: f64,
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
    streets: Option<Streetwise<'a>>,
    /// By the call that it leaves, with any portion that it then has.
    tractions: Vec<Traction>,
    /// Where portions part or meet. There all take the same platform.
    junctions: Vec<usize>,
    /// Whether trains may reverse between stops.
    may_turn: bool,
    needs_wire: bool,
    /// By call, and on a one-way line for its end too.
    berths: Vec<Vec<Berth>>,
    legs: Vec<Vec<Arc<Leg>>>,
    starts: Vec<Arc<Leg>>,
}

impl<'a> Planner<'a> {
    /// Trains reverse between stops only if their line cannot run otherwise.
    fn new(
        line: &'a Line,
        partners: &[Partner],
        world: &'a World,
        usage: &TrackUsage,
    ) -> Result<Self, RouteError> {
        let survey = |may_turn| Self::unplanned(line, partners, world, may_turn)?.survey(usage);
        let needs_wire = || {
            let diesel = Self::unplanned(line, partners, world, false)
                .map(|it| Self { needs_wire: false, ..it });
            line.formation.needs_wire(world.catalogue())
                && diesel.is_ok_and(|it| it.survey(usage).is_ok())
        };
        survey(false).or_else(|error| match error {
            RouteError::NoPlatform { .. }
            | RouteError::NoStop { .. }
            | RouteError::NoStreet { .. } => Err(error),
            RouteError::NoRoute { from, to } if needs_wire() => {
                Err(RouteError::NoWire { from, to })
            }
            RouteError::NoRoute { .. } | RouteError::NoCrossover { .. } => survey(true),
            _ => survey(true).or(Err(error)),
        })
    }

    fn unplanned(
        line: &'a Line,
        partners: &[Partner],
        world: &'a World,
        may_turn: bool,
    ) -> Result<Self, RouteError> {
        let (network, calls) = (world.network(), line.call_count());
        let own = line.formation.traction(world.catalogue());
        let stops = calls + usize::from(line.is_one_way);
        let berths = (0..stops).map(|call| berths_at(line, call, own.length, world));
        let mut planner = Self {
            line,
            network,
            streets: Streetwise::of(line, world),
            tractions: vec![own.clone(); calls],
            junctions: Vec::new(),
            may_turn,
            needs_wire: line.formation.needs_wire(world.catalogue()),
            berths: berths.collect::<Result<_, _>>()?,
            legs: vec![Vec::new(); calls],
            starts: Vec::new(),
        };
        for partner in partners {
            planner.make_room_for(
                partner,
                &own.coupled_with(&partner.line.formation.traction(world.catalogue())),
            );
        }
        Ok(planner)
    }

    /// Keeps to platforms that hold both trains, where there are any.
    fn make_room_for(&mut self, partner: &Partner, both: &Traction) {
        let shared = self.line.legs_shared_with(partner.line);
        for call in (0..shared.len()).filter(|&call| shared[call].is_some()) {
            if both.length > self.tractions[call].length {
                self.tractions[call] = both.clone();
            }
            for end in [call, self.next(call)] {
                self.prefer(end, |berth| holds(berth.metres, both.length));
            }
        }
        for call in 1..shared.len() {
            let theirs = match (shared[call - 1], shared[call]) {
                (Some(before), Some(after)) if after > before + 1 => continue,
                (Some(before), None) => before + 1,
                (None, Some(after)) => after,
                _ => continue,
            };
            self.junctions.push(call);
            if let Some(route) = partner.route {
                self.prefer(call, |berth| berth.last() == route.berths(theirs)[0].last());
            }
        }
    }

    fn prefer(&mut self, call: usize, is_fit: impl Fn(&Berth) -> bool) {
        if self.berths[call].iter().any(&is_fit) {
            self.berths[call].retain(is_fit);
        }
    }

    /// Finds what it costs to go on from each berth.
    fn survey(self, usage: &TrackUsage) -> Result<Self, RouteError> {
        let (calls, mut planner) = (self.legs.len(), self);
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
                    let next = &planner.berths[planner.next(call)];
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
        if self.streets.is_some() {
            return RouteError::NoStreet { from, to };
        }
        let mut paths = (0..self.berths[call].len()).flat_map(|berth| {
            self.any_paths(call, berth, usage, false).into_iter().map(move |path| (berth, path))
        });
        let unfit = paths.find_map(|(berth, path)| self.unfitness(call, berth, &path, usage));
        // It finds a way from each stop to the next, but not one from the track that it came in on.
        let has_way = |call: usize| {
            (0..self.berths[call].len())
                .any(|berth| !self.any_paths(call, berth, usage, true).is_empty())
        };
        let end = [call + 1, call]
            .into_iter()
            .find(|&end| self.line.is_out_and_back() && self.line.turns_back_at(end));
        let end = end.filter(|_| (0..self.legs.len()).all(has_way));
        let stuck = end.map(|end| RouteError::NoCrossover { station: self.line.call(end).station });
        unfit.or(stuck).unwrap_or(RouteError::NoRoute { from, to })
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
        let traction = &self.tractions[call];
        if traction.acceleration(0.0, steepest) <= 0.0
            && leg_seconds(traction, ways, berth_ways, (usage, self.streets)).is_none()
        {
            return Some(RouteError::TooSteep { from, to });
        }
        between_turns(&path.ways)
            .any(|ways| crosses_itself(ways, traction.length, usage))
            .then_some(RouteError::TooTight { from, to })
    }

    fn next(&self, call: usize) -> usize {
        (call + 1) % self.berths.len()
    }

    /// From a berth to those of the next call that are no dead end.
    fn paths(&self, call: usize, berth: usize, usage: &TrackUsage) -> Vec<Path> {
        let mut paths = self.any_paths(call, berth, usage, false);
        paths.retain(|path| self.unfitness(call, berth, path, usage).is_none());
        paths
    }

    fn any_paths(
        &self,
        call: usize,
        berth: usize,
        usage: &TrackUsage,
        with_dead_ends: bool,
    ) -> Vec<Path> {
        let (from, next) = (&self.berths[call][berth], &self.berths[self.next(call)]);
        // No train gets to a berth that faces against the traffic.
        if self.network.rules(from.last()).is_barred {
            return Vec::new();
        }
        let is_end = self.line.turns_back_at(call);
        let may_reverse = from.ways.iter().all(|way| !self.network.rules(way.reversed()).is_barred);
        let back = may_reverse.then(|| (from.ways[0].reversed(), if is_end { 0 } else { 5000 }));
        let live: Vec<usize> = (0..next.len())
            .filter(|&goal| with_dead_ends || next[goal].cost_onward < NEVER)
            .collect();
        let goals: Vec<Way> = live.iter().map(|&goal| next[goal].last()).collect();
        let turning = self.may_turn.then_some(self.tractions[call].length);
        let paths = Router {
            network: self.network,
            usage,
            turning,
            streets: self.streets,
            needs_wire: self.needs_wire,
        }
        .paths(from.last(), back, &goals);
        let whole = paths.into_iter().map(|path| Path { goal: live[path.goal], ..path });
        whole.filter(|path| path.ways.ends_with(&next[path.goal].ways)).collect()
    }

    fn leg(&self, call: usize, berth: usize, path: Path) -> Arc<Leg> {
        let to = &self.berths[self.next(call)][path.goal];
        Arc::new(Leg {
            call: (call + 1) % self.legs.len(),
            station: self.line.call(call + 1).station,
            from: self.berths[call][berth].last(),
            reverses: path.reverses,
            ways: path.ways,
            berth_ways: to.ways.len(),
            berth_metres: to.metres,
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
            if at.0 == self.legs.len() {
                break 0;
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

    fn add_start(&mut self, id: LineId, berth: usize, usage: &mut TrackUsage) {
        let Berth { platform, ways, .. } = &self.berths[0][berth];
        usage.add_use(id, ways);
        self.starts.push(
            Leg::standing(0, (self.line.stops[0].station, *platform), ways.clone(), self.network)
                .into(),
        );
    }

    /// Adds the legs into and out of another berth, if they keep out of other trains' way.
    /// `approaches` keeps the paths from each berth of the call before, since one search finds them all.
    fn add_spare(
        &mut self,
        (id, call, berth): (LineId, usize, usize),
        approaches: &mut BTreeMap<usize, Vec<Path>>,
        usage: &mut TrackUsage,
    ) {
        let calls = self.legs.len();
        let (is_start, is_end) = (self.line.is_one_way && call == 0, call == calls);
        let is_planned = |call: usize, berth: usize| {
            let legs = if self.line.is_one_way && call == 0 {
                &self.starts
            } else {
                &self.legs[call % calls]
            };
            legs.iter().any(|leg| leg.last() == self.berths[call][berth].last())
        };
        // The other side of the street is for the other direction.
        let heading = |way: Way| way.lane().map(|lane| lane.heading);
        let usual = if is_start { self.starts.first() } else { self.legs[call % calls].first() };
        let is_across = usual
            .is_some_and(|leg| heading(leg.last()) != heading(self.berths[call][berth].last()));
        if is_across
            || is_planned(call, berth)
            || self.berths[call][berth].cost_onward == NEVER
            || self.junctions.contains(&call)
        {
            return;
        }

        let before = (call + calls - 1) % calls;
        let froms =
            (0..self.berths[before].len()).filter(|&from| !is_start && is_planned(before, from));
        let into = froms.filter_map(|from| {
            let leg = |paths: &[Path]| {
                Some(self.leg(before, from, paths.iter().find(|path| path.goal == berth)?.clone()))
            };
            let is_known = approaches.contains_key(&from);
            let paths = approaches.entry(from).or_insert_with(|| self.paths(before, from, usage));
            // Legs that have been added since may have put another way ahead.
            if is_known && leg(paths).is_some_and(|leg| !self.is_harmless(&leg, usage)) {
                *paths = self.paths(before, from, usage);
            }
            leg(paths).filter(|leg| self.is_harmless(leg, usage))
        });
        let into: Vec<_> = into.collect();
        let onward = if is_end || (into.is_empty() && !is_start) {
            Vec::new()
        } else {
            self.paths(call, berth, usage)
        };
        let onward = onward.into_iter().filter(|path| is_planned(self.next(call), path.goal));
        let out_of: Vec<_> = onward
            .map(|path| self.leg(call, berth, path))
            .filter(|leg| self.is_harmless(leg, usage))
            .collect();
        if (is_start || !into.is_empty()) && (is_end || !out_of.is_empty()) {
            for leg in into.into_iter().chain(out_of) {
                usage.add_use(id, &leg.ways);
                self.legs[leg.call].push(leg);
            }
            if is_start {
                self.add_start(id, berth, usage);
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

    /// On straight and level track.
    fn excursion(
        &self,
        station: StationId,
        world: &World,
        usage: &TrackUsage,
    ) -> Option<Excursion> {
        let metres = Gateway::of(&usage.gateways, station, world)?.metres();
        let traction = self.line.formation.traction(world.catalogue());
        let track =
            Stretch { length: metres + traction.length, limit: f64::INFINITY, gradient: 0.0 };
        let seconds = running_time(&traction, [track], traction.length, track.length).ok()?;
        Some(Excursion { station, seconds, metres })
    }
}

/// Whether a berth of so many metres holds a train.
pub fn holds(metres: f64, train_length: f64) -> bool {
    train_length <= metres + HAIR_M
}

pub fn tiles_for(train_length: f64) -> usize {
    ((train_length - HAIR_M) / TILE_METRES).ceil() as usize
}

fn berths_at(
    line: &Line,
    call: usize,
    length: f64,
    world: &World,
) -> Result<Vec<Berth>, RouteError> {
    let (network, streets) = (world.network(), Streetwise::of(line, world));
    let (station, allowed, tiles) =
        (line.call(call).station, line.platforms(call), tiles_for(length));
    let platforms = (1..=u8::MAX).zip(network.platforms(station)).filter(|(number, ways)| {
        streets.is_none_or(|it| it.runs_on == RunsOn::TramwayAndRailway)
            && holds(network.length_m(ways), length)
            && (allowed.is_empty() || allowed.contains(number))
    });
    let berths = platforms.flat_map(|(platform, ways)| {
        let (back, metres) =
            (ways.iter().rev().map(|way| way.reversed()).collect(), network.length_m(&ways));
        [ways, back].map(|ways| Berth { platform, ways, metres, cost_onward: 0 })
    });
    let mut berths: Vec<Berth> = berths.collect();
    let Some(streets) = streets else {
        return Some(berths)
            .filter(|it| !it.is_empty())
            .ok_or(RouteError::NoPlatform { station, tiles: tiles as u8 });
    };
    // Stops are numbered after the platforms.
    let stops = (1..=u8::MAX).skip(network.platforms(station).len()).zip(world.stops_of(station));
    for (platform, &stop) in
        stops.filter(|(number, _)| allowed.is_empty() || allowed.contains(number))
    {
        berths.extend(streets.berths(stop, length).map(|ways| Berth {
            platform,
            metres: network.length_m(&ways),
            ways,
            cost_onward: 0,
        }));
    }
    Some(berths).filter(|it| !it.is_empty()).ok_or(RouteError::NoStop { station })
}

/// From the middle of a berth, along a leg, to the middle of its last `berth_ways`. `None` if it stalls.
pub(crate) fn leg_seconds(
    traction: &Traction,
    [berth, leg]: [&[Way]; 2],
    berth_ways: usize,
    (usage, streets): (&TrackUsage, Option<Streetwise>),
) -> Option<f64> {
    let (length, ways) = (traction.length, [berth, leg].concat());
    let (mut seconds, mut start) = (0.0, (usage.length(berth) + length) / 2.0);
    let mut parts = between_turns(&ways).peekable();
    while let Some(part) = parts.next() {
        let (short, pause) = match parts.peek() {
            Some(_) => (0.0, TURNING_SECONDS),
            None => (
                stop_short(usage.length(&leg[leg.len().saturating_sub(berth_ways)..]), length),
                0.0,
            ),
        };
        let line = part.iter().map(|&way| match usage.stretch(way) {
            it if streets.is_some_and(|it| it.is_in_traffic(way)) => {
                Stretch { limit: it.limit.min(STREET_SPEED), ..it }
            }
            it => it,
        });
        seconds += running_time(traction, line, start, usage.length(part) - short).ok()? + pause;
        start = length;
    }
    Some(seconds)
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

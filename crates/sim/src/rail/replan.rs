//! How lines and trains adapt when the track or a line has changed. Only those near a change do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ensen_world::track::{Node, PieceId};
use ensen_world::{TileRect, World, set_slot};
use serde::{Deserialize, Serialize};

use super::{Dispatcher, RailView, Railway, Service};
use crate::clock::ClockTime;
use crate::dynamics::HAIR_M;
use crate::fleet::Tie;
use crate::ids::LineId;
use crate::service::Lines;
use crate::track::{Leg, Route, RouteError, TrackUsage};

/// New track is followed for this many pieces, to find the lines that it could serve.
const IDLE_TRACK_SEARCHED: usize = 2000;

/// A new road within so many tiles of a line may be a shorter way for it.
const NEAR_STREET: i32 = 8;

/// Pieces that were laid, changed or lifted, with the nodes that lead away from each.
type Pieces = [(PieceId, [Node; 2])];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Disturbance {
    /// With the trips that were promised to vehicles now sold.
    Line(LineId, Vec<ClockTime>),
    Track(Box<Pieces>),
    /// Roads, tramways or stops have changed within it.
    Streets(TileRect),
    /// The clock's rate, or the scenario's rules for track.
    Rules,
}

/// The usual legs of one-way lines that are yet to be planned. Without them, the first line would
/// take the platforms of its way back as spares.
struct Stakes(BTreeMap<LineId, Vec<Arc<Leg>>>);

impl Stakes {
    fn of(ids: &[LineId], (lines, world): (&Lines, &World), usage: &mut TrackUsage) -> Self {
        let one_way =
            ids.iter().filter_map(|&id| Some((id, lines.get(id).filter(|it| it.is_one_way)?)));
        Self(one_way.map(|line| (line.0, Route::stake_out(line, world, usage))).collect())
    }

    fn lift(&mut self, id: LineId, usage: &mut TrackUsage) {
        self.0.remove(&id).into_iter().flatten().for_each(|leg| usage.remove_use(id, &leg.ways));
    }
}

impl Dispatcher<'_> {
    /// Lines that could run on as they are wait for a later tick, once there are `most` to plan.
    pub fn adapt(&mut self, most: usize) {
        let (mut lines, mut could_wait, mut orphans) =
            (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for disturbance in std::mem::take(&mut self.railway.disturbances) {
            match disturbance {
                Disturbance::Line(id, trips) => {
                    let is_same = trips.is_empty()
                        && self.railway.service(id).map(|old| &old.line) == self.lines.get(id);
                    if is_same { &mut could_wait } else { &mut lines }.insert(id);
                    orphans.extend(trips.into_iter().map(|start| (id, start)));
                }
                Disturbance::Track(pieces) => {
                    for &(piece, _) in &pieces {
                        lines.extend(self.clear_of(piece));
                        lines.extend(self.railway.usage.lines_on(piece));
                    }
                    lines.extend(self.view().detouring_over(&pieces));
                    self.view().lines_near(&pieces, &mut could_wait);
                }
                Disturbance::Streets(area) => {
                    let over = self.view().street_lines_in(area);
                    over.iter().for_each(|&line| self.clear_lost_lanes(line));
                    lines.extend(over);
                    could_wait.extend(self.view().street_lines_in(area.grown(NEAR_STREET)));
                }
                Disturbance::Rules => lines.extend(self.lines.iter().map(|(id, _)| id)),
            }
        }
        for id in could_wait {
            if lines.len() < most {
                lines.insert(id);
            } else if !lines.contains(&id) {
                self.railway.disturbances.push(Disturbance::Line(id, Vec::new()));
            }
        }
        let lines = self.view().with_partners(lines);
        // All give up their track first, or the old routes would push the new ones aside.
        for &line in &lines {
            if let Some(Some(service)) = self.railway.services.get(usize::from(line.0)) {
                service.leave(line, &mut self.railway.usage);
            }
        }
        let mut stakes = Stakes::of(&lines, (self.lines, self.world), &mut self.railway.usage);
        for line in lines {
            stakes.lift(line, &mut self.railway.usage);
            self.replan(
                line,
                orphans.iter().filter(|(id, _)| *id == line).map(|(_, start)| *start),
            );
        }
    }

    /// Cuts short the reservation that runs over a changed piece. Gives the line that had it.
    fn clear_of(&mut self, piece: PieceId) -> Option<LineId> {
        let id = self.railway.usage.holder(piece)?;
        if let Some(Tie::Hosts(guest)) = self.fleet[id].tie {
            self.withdraw(guest);
        }
        let vehicle = &mut self.fleet[id];
        let run = vehicle.place.as_mut()?;
        let is_ahead = |start: f64| start >= run.motion.stopping_point() - HAIR_M;
        let mut sections = run.motion.sections().iter();
        if let Some(index) = sections.position(|it| it.tag.piece() == piece && is_ahead(it.start()))
        {
            run.give_up(index, |way| self.railway.usage.release(way.piece(), id));
        }
        Some(vehicle.duty.pattern)
    }

    /// `orphans` are trips whose vehicles are gone. Those still to come fall to the others.
    fn replan(&mut self, id: LineId, orphans: impl Iterator<Item = ClockTime>) {
        let old = set_slot(&mut self.railway.services, id.0.into(), None);
        let Some(line) = self.lines.get(id) else { return };
        let Railway { services, usage, .. } = self.railway;
        let host = line.coupled_to.and_then(|host| services.get(usize::from(host.0))?.as_ref());
        let mut service =
            Service::plan((id, line), (self.lines, host), (self.world, self.clock), usage);
        if let Some(old) = old {
            service.take_over(old, orphans);
        }
        set_slot(&mut self.railway.services, id.0.into(), Some(service));
        for vehicle in self.view().trains_on(id).map(|it| it.id).collect::<Vec<_>>() {
            self.rejoin_line(vehicle);
        }
    }
}

impl RailView<'_> {
    /// The lines whose routes may be other than they will be once the clock runs.
    pub fn stale_lines(&self) -> BTreeSet<LineId> {
        let mut lines = BTreeSet::new();
        for disturbance in &self.railway.disturbances {
            match disturbance {
                Disturbance::Line(id, _) => lines.extend([id]),
                Disturbance::Track(pieces) => {
                    lines
                        .extend(pieces.iter().flat_map(|(piece, _)| self.usage().lines_on(*piece)));
                    self.lines_near(pieces, &mut lines);
                }
                Disturbance::Streets(area) => lines.extend(self.street_lines_in(*area)),
                Disturbance::Rules => {}
            }
        }
        lines
    }

    /// With their hosts, portions and one-way patterns, which are planned together. Hosts come first.
    fn with_partners(&self, mut lines: BTreeSet<LineId>) -> Vec<LineId> {
        let host = |id: LineId| self.lines.get(id)?.coupled_to;
        lines.extend(
            lines.clone().into_iter().filter_map(host).filter(|&it| self.lines.get(it).is_some()),
        );
        let is_one_way = |id: &LineId| self.lines.get(*id).is_some_and(|it| it.is_one_way);
        lines.extend(
            lines
                .clone()
                .into_iter()
                .filter(is_one_way)
                .flat_map(|id| self.family(id).filter(is_one_way)),
        );
        lines.extend(lines.clone().into_iter().flat_map(|id| self.portions_of(id)));
        let mut lines = Vec::from_iter(lines);
        lines.sort_by_key(|&id| host(id).is_some());
        lines
    }

    /// The services that a line and all that it runs with will have once the clock runs, if they may
    /// be others than they have.
    pub fn services_ahead(&self, id: LineId) -> Option<BTreeMap<LineId, Service>> {
        let (relations, stale) = (self.lines.relations(id), self.stale_lines());
        let mut usage =
            relations.iter().any(|it| stale.contains(it)).then(|| self.usage().clone())?;
        for (id, old) in relations.iter().filter_map(|&id| Some((id, self.service(id)?))) {
            old.leave(id, &mut usage);
        }
        let mut services = BTreeMap::new();
        let mut stakes = Stakes::of(&relations, (self.lines, self.world), &mut usage);
        for (id, line) in relations.into_iter().filter_map(|id| Some((id, self.lines.get(id)?))) {
            stakes.lift(id, &mut usage);
            let host = line.coupled_to.and_then(|host| services.get(&host));
            let service =
                Service::plan((id, line), (self.lines, host), (self.world, self.clock), &mut usage);
            services.insert(id, service);
        }
        Some(services)
    }

    /// The lines that cannot run on the map as it is now, paused or not.
    pub fn broken_lines(self) -> impl Iterator<Item = (LineId, RouteError)> {
        let stale = self.stale_lines();
        self.lines.iter().filter_map(move |(id, line)| match stale.contains(&id) {
            true => Some((id, Route::check(line, self.world, self.usage()).err()?)),
            false => Some((id, self.route(id)?.err()?)),
        })
    }

    /// The lines with a train whose own way back runs over changed pieces.
    fn detouring_over(&self, pieces: &Pieces) -> Vec<LineId> {
        let changed: BTreeSet<PieceId> = pieces.iter().map(|piece| piece.0).collect();
        let is_cut =
            |leg: &Leg| leg.is_detour && leg.ways.iter().any(|way| changed.contains(&way.piece()));
        let trains = self
            .fleet
            .iter()
            .filter(|it| it.place.as_ref().is_some_and(|run| is_cut(&run.cursor.leg)));
        trains.map(|vehicle| vehicle.duty.pattern).collect()
    }

    /// Adds the lines on track that joins changed pieces, those with no route or with a yard, and
    /// those with a train on a detour.
    fn lines_near(&self, pieces: &Pieces, lines: &mut BTreeSet<LineId>) {
        let (network, usage) = (self.world.network(), self.usage());
        let mut seen: BTreeSet<PieceId> = pieces.iter().map(|piece| piece.0).collect();
        let mut frontier: Vec<Node> = pieces.iter().flat_map(|piece| piece.1).collect();
        let budget = seen.len() + IDLE_TRACK_SEARCHED;
        while let Some(node) = frontier.pop().filter(|_| seen.len() < budget) {
            for &way in network.leaving(node).iter().filter(|way| seen.insert(way.piece())) {
                lines.extend(usage.lines_on(way.piece()));
                if usage.lines_on(way.piece()).is_empty() {
                    frontier.push(network.along(way).end());
                }
            }
        }
        let exposed = self.railway.services().filter(|(id, service)| {
            let mut runs = self.trains_on(*id).filter_map(|vehicle| vehicle.place.as_ref());
            service.route.is_err()
                || service.line.yard.is_some()
                || runs.any(|run| run.cursor.leg.is_detour)
        });
        lines.extend(exposed.map(|(id, _)| id));
    }
}

impl Service {
    /// Takes its legs out of the track's usage.
    fn leave(&self, id: LineId, usage: &mut TrackUsage) {
        self.legs().for_each(|leg| usage.remove_use(id, &leg.ways));
    }

    /// Keeps what still makes sense of the times of the line as it was.
    fn take_over(&mut self, old: Self, orphans: impl Iterator<Item = ClockTime>) {
        let [stations, old_stations] =
            [&self.line, &old.line].map(|line| line.stops.iter().map(|stop| stop.station));
        if self.line.call_count() == old.line.call_count() && stations.eq(old_stations) {
            // Its delays are remembered, or any small change would wipe its record clean.
            let expected = old.expected_timings();
            let delays = old.timings.as_flattened().iter().zip(expected.as_flattened());
            for (timing, (kept, expected)) in self.timings.as_flattened_mut().iter_mut().zip(delays)
            {
                *timing += (kept - expected).max(0.0);
            }
            (self.last_departures, self.fullness) = (old.last_departures, old.fullness);
        }
        if self.line.timetable == old.line.timetable {
            let first = orphans.filter(|&start| start > self.last_trip).min();
            self.lateness = old.lateness;
            // An extra trip may leave before one that a train has taken on already.
            let first = first.or((self.line.extras != old.line.extras
                || self.line.cancelled != old.line.cancelled)
                .then(|| old.last_trip.min(self.last_trip) + 1));
            self.last_trip = first.map_or(old.last_trip, |start| start - 1);
        }
    }
}

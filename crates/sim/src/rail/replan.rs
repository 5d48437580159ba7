//! How lines and trains adapt when the track or a line has changed. Only those near a change do.

use std::collections::BTreeSet;
use std::sync::Arc;

use ensen_world::track::{Node, PieceId, Way};
use ensen_world::{TILE_METRES, set_slot};
use serde::{Deserialize, Serialize};

use super::{Dispatcher, RailView, Service};
use crate::clock::ClockTime;
use crate::dynamics::HAIR_M;
use crate::fleet::Vehicle;
use crate::ids::{LineId, VehicleId};
use crate::service::Line;
use crate::track::{Cursor, Halt, Leg, Route, RouteError, Router, Run, TrackUsage};

/// New track is followed for this many pieces, to find the lines that it could serve.
const IDLE_TRACK_SEARCHED: usize = 2000;

/// Pieces that were laid, changed or lifted, with the nodes that lead away from each.
type Pieces = [(PieceId, [Node; 2])];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Disturbance {
    /// With the trips that were promised to vehicles now sold.
    Line(LineId, Vec<ClockTime>),
    Track(Box<Pieces>),
    /// The clock's rate, or the side that trains keep to.
    Rules,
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
        // All give up their track first, or the old routes would push the new ones aside.
        for &line in &lines {
            if let Some(Some(service)) = self.railway.services.get(usize::from(line.0)) {
                service.leave(line, &mut self.railway.usage);
            }
        }
        for line in lines {
            self.replan(
                line,
                orphans.iter().filter(|(id, _)| *id == line).map(|(_, start)| *start),
            );
        }
    }

    /// Cuts short the reservation that runs over a changed piece. Gives the line that had it.
    fn clear_of(&mut self, piece: PieceId) -> Option<LineId> {
        let vehicle = &mut self.fleet[self.railway.usage.holder(piece)?];
        let run = vehicle.place.as_mut()?;
        let is_ahead = |start: f64| start >= run.motion.stopping_point() - HAIR_M;
        let mut sections = run.motion.sections().iter();
        if let Some(index) = sections.position(|it| it.tag.piece() == piece && is_ahead(it.start()))
        {
            run.give_up(index, &mut self.railway.usage);
        }
        Some(vehicle.duty.line)
    }

    /// `orphans` are trips whose vehicles are gone. Those still to come fall to the others.
    fn replan(&mut self, id: LineId, orphans: impl Iterator<Item = ClockTime>) {
        let old = set_slot(&mut self.railway.services, id.0.into(), None);
        let Some(line) = self.lines.get(id) else { return };
        let route = Route::make(id, line, self.world, &mut self.railway.usage);
        let mut service = Service::new(line.clone(), route, self.clock);
        if let Some(old) = old {
            service.take_over(old, orphans);
        }
        set_slot(&mut self.railway.services, id.0.into(), Some(service));
        for vehicle in self.fleet.roster(id).to_vec() {
            self.rejoin_line(vehicle);
        }
    }

    /// Brings a vehicle into step with its line's new service. Its cursor goes on the new route where
    /// that runs over its track; otherwise it is adrift.
    pub fn rejoin_line(&mut self, id: VehicleId) {
        let vehicle = &mut self.fleet[id];
        let service = self.railway.service_mut(vehicle.duty.line);
        let is_timetabled = service.line.timetable.is_some();
        let kept = vehicle.duty.trip.take().filter(|trip| {
            trip.is_timetabled == is_timetabled
                && (!is_timetabled || trip.id.start <= service.last_trip)
        });
        vehicle.duty.trip = kept.map(|trip| service.trip(trip.id.line, trip.id.start));
        (vehicle.asleep_until, vehicle.timed_from) = (0, None);
        renumber_calls(vehicle, &service.line);

        let Some(run) = &mut vehicle.place else { return };
        let (last, is_at_berth) = (run.ways().next_back(), run.cursor.is_at_berth());
        let mut legs = service.route.iter().flat_map(|route| &route.legs[run.cursor.leg.call]);
        let cursor = legs.find_map(|leg| {
            let taken = leg.ways.iter().position(|&way| Some(way) == last)? + 1;
            let fits = if is_at_berth {
                // It turns back along the platform that it holds, which may since have grown or shrunk.
                let metres = leg.berth_ways as f64 * TILE_METRES;
                let is_whole =
                    |halt: &Halt| (run.motion.end() - halt.berth_from - metres).abs() < 1.0;
                taken == leg.ways.len() && run.halts.back().is_none_or(is_whole)
            } else {
                taken <= leg.ways.len() - leg.berth_ways
            };
            // At a switchback it must stand on the very track that it is to leave by.
            let is_in_step = || {
                run.ways().rev().zip(leg.ways[..taken].iter().rev()).all(|(held, way)| held == *way)
            };
            (fits && (!leg.has_turns() || is_in_step())).then(|| Cursor { leg: leg.clone(), taken })
        });
        run.is_adrift = cursor.is_none();
        if let Some(cursor) = cursor {
            run.cursor = cursor;
        }
    }

    /// Finds a leg of its own for a train that is adrift.
    pub(super) fn find_the_line(&mut self, id: VehicleId) -> bool {
        let vehicle = &self.fleet[id];
        let (Some(run), Some(Ok(route))) = (&vehicle.place, self.view().route(vehicle.duty.line))
        else {
            return false;
        };
        let (detour, is_standing) = (self.view().detour(run, route), run.motion.speed == 0.0);
        if let Some((leg, run)) = detour.zip(self.fleet[id].place.as_mut()) {
            (run.cursor, run.is_adrift) = (Cursor { leg: Arc::new(leg), taken: 0 }, false);
            return true;
        }
        // With no way back to its line, it starts afresh from a platform.
        if is_standing {
            self.stable(id);
        }
        false
    }

    /// Turns a standing train around, bound for the last call at the station that it came from.
    pub fn turn_back(&mut self, id: VehicleId) {
        let vehicle = &mut self.fleet[id];
        let Some((run, service)) =
            vehicle.place.as_mut().zip(self.railway.service(vehicle.duty.line))
        else {
            return;
        };
        let (line, before) = (&service.line, run.call() + service.line.call_count() - 1);
        let call = if line.is_circular { before } else { 2 * line.call_count() - before }
            % line.call_count();
        let station = line.call(call).station;
        let under =
            run.motion.sections().partition_point(|it| it.start() < run.motion.position - HAIR_M);
        run.halts.clear();
        run.give_up(under, &mut self.railway.usage);
        run.reverse();
        run.cursor.leg = Arc::new(Leg { call, station, ..Leg::clone(&run.cursor.leg) });
        (vehicle.duty.trip, vehicle.asleep_until) = (None, 0);
        self.railway.jams.retain(|jam| !jam.trains.contains(&id));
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
                Disturbance::Rules => {}
            }
        }
        lines
    }

    /// The route that a line will have once the clock runs, if it may be another than it has.
    pub fn route_ahead(&self, id: LineId) -> Option<Result<Route, RouteError>> {
        let line = self.lines.get(id).filter(|_| self.stale_lines().contains(&id))?;
        let mut usage = self.usage().clone();
        if let Some(old) = self.service(id) {
            old.leave(id, &mut usage);
        }
        Some(Route::make(id, line, self.world, &mut usage))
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
        trains.map(|vehicle| vehicle.duty.line).collect()
    }

    /// Adds the lines on track that joins changed pieces, those with no route, and those with a
    /// train on a detour.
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
            let mut runs = self.fleet.on_line(*id).filter_map(|vehicle| vehicle.place.as_ref());
            service.route.is_err() || runs.any(|run| run.cursor.leg.is_detour)
        });
        lines.extend(exposed.map(|(id, _)| id));
    }

    /// To any berth of its next call. A standing train may turn back for that.
    fn detour(&self, run: &Run, route: &Route) -> Option<Leg> {
        let (network, ways): (_, Vec<Way>) = (self.world.network(), run.ways().collect());
        let call = (run.cursor.leg.call + usize::from(run.cursor.is_at_berth())) % route.legs.len();
        let may_reverse = run.motion.speed == 0.0
            && ways.iter().all(|way| !network.rules(way.reversed()).is_barred);
        let back = may_reverse.then(|| (ways[0].reversed(), 300));
        let mut berths: Vec<&Arc<Leg>> = route.legs[call].iter().collect();
        berths.sort_by_key(|leg| leg.last());
        berths.dedup_by_key(|leg| leg.last());
        let goals: Vec<Way> = berths.iter().map(|leg| leg.last()).collect();
        let from = ways[ways.len() - 1];
        let turning = route
            .legs
            .iter()
            .flatten()
            .any(|leg| leg.has_turns())
            .then_some(run.motion.traction.length);
        let paths = Router { network, usage: self.usage(), turning }.paths(from, back, &goals);
        let path = paths.into_iter().find(|path| path.ways.ends_with(berths[path.goal].berth()))?;
        Some(Leg {
            from,
            reverses: path.reverses,
            ways: path.ways,
            is_detour: true,
            ..Leg::clone(berths[path.goal])
        })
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
        if self.line.is_circular == old.line.is_circular && stations.eq(old_stations) {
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
            self.last_trip = first.map_or(old.last_trip, |start| start - 1);
        }
    }
}

/// Finds a train's stops again on a line whose calls may have changed.
fn renumber_calls(vehicle: &mut Vehicle, line: &Line) {
    let Some(run) = &mut vehicle.place else { return };
    let renumber = |call: usize, station| {
        let same = (0..line.call_count()).filter(|&other| line.call(other).station == station);
        same.min_by_key(|other| other.abs_diff(call)).unwrap_or(call % line.call_count())
    };
    for halt in &mut run.halts {
        halt.call = renumber(halt.call, halt.station);
    }
    let call = renumber(run.cursor.leg.call, run.cursor.leg.station);
    if call != run.cursor.leg.call {
        run.cursor.leg = Arc::new(Leg { call, ..Leg::clone(&run.cursor.leg) });
    }
    for aboard in &mut vehicle.aboard {
        if line.stops.iter().all(|stop| stop.station != aboard.until) {
            aboard.until = line.call(run.call()).station;
        }
    }
}

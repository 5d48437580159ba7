//! How lines and trains adapt when the track or a line has changed. Only those near a change do.

use std::collections::BTreeSet;
use std::sync::Arc;

use ensen_world::set_slot;
use ensen_world::track::{Node, PieceId, Way};
use serde::{Deserialize, Serialize};

use crate::dynamics::HAIR_M;
use crate::game::Service;
use crate::layout::Layout;
use crate::plan::Leg;
use crate::routing::Router;
use crate::train::{Cursor, Train};
use crate::{Clock, Game, Line, LineId, Plan, PlanError, TrainId};

/// New track is followed for this many pieces, to find the lines that it could serve.
const IDLE_TRACK_SEARCHED: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Disturbance {
    Line(LineId),
    /// Pieces that were laid, changed or lifted, with the nodes that lead away from each.
    Track(Vec<(PieceId, [Node; 2])>),
}

impl Game {
    pub(crate) fn adapt(&mut self) {
        self.adapt_some(usize::MAX);
    }

    /// Lines that could run on as they are wait for a later tick, once there are `most` to plan.
    pub(crate) fn adapt_some(&mut self, most: usize) {
        if self.state.disturbances.is_empty() {
            return;
        }
        self.state.people.start_over();
        let (mut lines, mut could_wait) = (BTreeSet::new(), BTreeSet::new());
        for (disturbance, _) in std::mem::take(&mut self.state.disturbances) {
            match disturbance {
                Disturbance::Line(id) if self.service(id).map(|old| &old.line) == self.line(id) => {
                    _ = could_wait.insert(id)
                }
                Disturbance::Line(line) => drop(lines.insert(line)),
                Disturbance::Track(pieces) => {
                    for &(piece, _) in &pieces {
                        lines.extend(self.clear_of(piece));
                        lines.extend(self.layout.lines_on(piece));
                    }
                    lines.extend(self.detouring_over(&pieces));
                    self.lines_near(&pieces, &mut could_wait);
                }
            }
        }
        for id in could_wait {
            if lines.len() < most {
                lines.insert(id);
            } else if !lines.contains(&id) {
                self.state.disturbances.push((Disturbance::Line(id), 0));
            }
        }
        // All give up their track first, or the old plans would push the new ones aside.
        for &line in &lines {
            if let Some(Some(service)) = self.state.services.get(usize::from(line.0)) {
                service.leave(line, &mut self.layout);
            }
        }
        lines.into_iter().for_each(|line| self.replan(line));
    }

    /// What a line that has been changed will have for a plan once the clock runs. `None` for any other.
    pub fn plan_ahead(&self, id: LineId) -> Option<Result<Plan, PlanError>> {
        let line =
            self.line(id).filter(|&line| self.service(id).is_none_or(|old| old.line != *line))?;
        let mut layout = self.layout.clone();
        self.service(id).into_iter().for_each(|old| old.leave(id, &mut layout));
        Some(Plan::make(id, line, &self.world, &mut layout))
    }

    /// Cuts short the reservation that runs over a changed piece. Gives the line that had it.
    fn clear_of(&mut self, piece: PieceId) -> Option<LineId> {
        let holder = self.layout.holder(piece)?;
        let run = self.state.train_mut(holder).run.as_mut()?;
        let is_ahead = |start: f64| start >= run.motion.stopping_point() - HAIR_M;
        let sections = run.motion.sections().iter();
        if let Some(index) =
            sections.clone().position(|s| s.tag.piece() == piece && is_ahead(s.start()))
        {
            run.give_up(index, &mut self.layout);
        }
        Some(holder.line)
    }

    /// The lines with a train whose own way back runs over changed pieces.
    fn detouring_over(&self, pieces: &[(PieceId, [Node; 2])]) -> Vec<LineId> {
        let changed: BTreeSet<PieceId> = pieces.iter().map(|piece| piece.0).collect();
        let is_cut =
            |leg: &Leg| leg.is_detour && leg.ways.iter().any(|way| changed.contains(&way.piece()));
        let trains =
            self.train_ids().filter(|&id| self.run(id).is_some_and(|run| is_cut(&run.cursor.leg)));
        trains.map(|id| id.line).collect()
    }

    /// Adds the lines on track that joins changed pieces, those with no route, and those with a
    /// train on a detour.
    fn lines_near(&self, pieces: &[(PieceId, [Node; 2])], lines: &mut BTreeSet<LineId>) {
        let network = self.world.network();
        let mut seen: BTreeSet<PieceId> = pieces.iter().map(|piece| piece.0).collect();

        let mut frontier: Vec<Node> = pieces.iter().flat_map(|piece| piece.1).collect();
        let budget = seen.len() + IDLE_TRACK_SEARCHED;
        while let Some(node) = frontier.pop().filter(|_| seen.len() < budget) {
            for &way in network.leaving(node).iter().filter(|way| seen.insert(way.piece())) {
                lines.extend(self.layout.lines_on(way.piece()));
                if self.layout.lines_on(way.piece()).is_empty() {
                    frontier.push(network.along(way).end());
                }
            }
        }
        let is_exposed = |service: &Service| {
            let mut runs = service.trains.iter().filter_map(|train| train.run.as_ref());
            service.plan.is_err() || runs.any(|run| run.cursor.leg.is_detour)
        };
        lines.extend(
            self.lines().map(|(id, _)| id).filter(|&id| self.service(id).is_some_and(is_exposed)),
        );
    }

    fn replan(&mut self, id: LineId) {
        let line = self.line(id).cloned();
        let before =
            self.service(id).map(|service| (service.line.formation, service.trains.len() as u16));
        let kept = line
            .as_ref()
            .filter(|line| before.is_some_and(|old| old.0 == line.formation))
            .map_or(0, |line| line.trains);
        (kept..before.map_or(0, |old| old.1))
            .for_each(|number| self.stable(TrainId { line: id, number }));
        let old = set_slot(&mut self.state.services, usize::from(id.0), None);
        let Some(line) = line else { return };

        let now = self.state.clock.now();
        let mut service = Service {
            plan: Plan::make(id, &line, &self.world, &mut self.layout),
            trains: Vec::new(),
            last_slot: now - 1,
            last_departures: vec![None; line.call_count()],
            running_seconds: 0.0,
            timings: Vec::new(),
            line,
        };
        service.timings = service.expected_timings(&self.state.clock);
        if let Some(old) = old {
            service.take_over(old, &self.state.clock);
        }

        service.trains.resize(service.line.trains.into(), Train::default());
        let count = service.line.trains;
        set_slot(&mut self.state.services, usize::from(id.0), Some(service));
        (0..count).for_each(|number| self.resume_plan(TrainId { line: id, number }));
    }

    /// Puts a train's cursor on the new plan where that runs over its track, and else casts it adrift.
    pub(crate) fn resume_plan(&mut self, id: TrainId) {
        let Service { plan, trains, .. } = self.state.service_mut(id.line);
        let train = &mut trains[usize::from(id.number)];
        train.asleep_until = 0;
        let Some(run) = &mut train.run else { return };
        let last = run.motion.sections().back().map(|section| section.tag);
        let is_at_berth = run.cursor.is_at_berth();
        let legs = plan.iter().flat_map(|plan| &plan.legs[run.cursor.leg.call]);
        let mut on_plan = legs.filter_map(|leg| {
            let taken = leg.ways.iter().position(|&way| Some(way) == last)? + 1;
            let fits = if is_at_berth {
                taken == leg.ways.len()
            } else {
                taken <= leg.ways.len() - leg.berth_ways
            };
            fits.then(|| Cursor { leg: leg.clone(), taken })
        });
        let cursor = on_plan.next();
        run.is_adrift = cursor.is_none();
        run.cursor = cursor.unwrap_or_else(|| run.cursor.clone());
    }

    /// Finds a leg of its own for a train that is adrift, to any berth of its next call. A standing
    /// train may turn back for that.
    pub(crate) fn find_the_line(&mut self, id: TrainId) -> bool {
        let (Some(run), Some(Ok(plan))) = (self.run(id), self.plan(id.line)) else { return false };
        let (motion, network) = (&run.motion, self.world.network());
        let ways: Vec<Way> = motion.sections().iter().map(|section| section.tag).collect();
        let call = (run.cursor.leg.call + usize::from(run.cursor.is_at_berth())) % plan.legs.len();
        let may_reverse =
            motion.speed == 0.0 && ways.iter().all(|way| !network.rules(way.reversed()).is_barred);
        let back = may_reverse.then(|| (ways[0].reversed(), 300));
        let mut berths: Vec<&Arc<Leg>> = plan.legs[call].iter().collect();
        berths.sort_by_key(|leg| leg.last());
        berths.dedup_by_key(|leg| leg.last());
        let goals: Vec<Way> = berths.iter().map(|leg| leg.last()).collect();
        let from = ways[ways.len() - 1];
        let routes = Router { network, layout: &self.layout }.routes(from, back, &goals);
        let whole =
            routes.into_iter().find(|route| route.ways.ends_with(berths[route.goal].berth()));
        let Some(route) = whole else {
            // With no way back to its line, it starts afresh from a platform.
            if motion.speed == 0.0 {
                self.stable(id);
            }
            return false;
        };
        let leg = Leg {
            from,
            reverses: route.reverses,
            ways: route.ways,
            is_detour: true,
            ..Leg::clone(berths[route.goal])
        };
        if let Some(run) = &mut self.state.train_mut(id).run {
            (run.cursor, run.is_adrift) = (Cursor { leg: Arc::new(leg), taken: 0 }, false);
        }
        true
    }

    /// Turns a standing train around, bound for the last call at the station that it came from.
    pub(crate) fn turn_back(&mut self, id: TrainId) {
        let Service { line, trains, .. } = self.state.service_mut(id.line);
        let train = &mut trains[usize::from(id.number)];
        let Some(run) = &mut train.run else { return };
        let before = run.call() + line.call_count() - 1;
        let call = if line.is_circular { before } else { 2 * line.call_count() - before }
            % line.call_count();
        let under =
            run.motion.sections().partition_point(|s| s.start() < run.motion.position - HAIR_M);
        run.halts.clear();
        run.give_up(under, &mut self.layout);
        run.reverse();
        run.cursor.leg =
            Arc::new(Leg { call, station: line.call(call).station, ..Leg::clone(&run.cursor.leg) });
        (train.slot, train.asleep_until) = (None, 0);
        self.state.jams.retain(|jam| !jam.trains.contains(&id));
    }
}

impl Service {
    /// Takes its legs out of the layout.
    fn leave(&self, id: LineId, layout: &mut Layout) {
        let legs = self.plan.iter().flat_map(|plan| plan.legs.iter().flatten());
        legs.for_each(|leg| layout.remove_use(id, &leg.ways));
    }

    /// Keeps what still makes sense of the trains and times of the line as it was.
    fn take_over(&mut self, old: Self, clock: &Clock) {
        let keeps_calls = |a: &Line, b: &Line| {
            a.is_circular == b.is_circular
                && a.stops.iter().map(|s| s.station).eq(b.stops.iter().map(|s| s.station))
        };
        let expected = old.expected_timings(clock);
        (self.trains, self.running_seconds) = (old.trains, old.running_seconds);
        if keeps_calls(&self.line, &old.line) {
            // Its delays are remembered, or any small change would wipe its record clean.
            let delays = old
                .timings
                .as_flattened()
                .iter()
                .zip(expected.as_flattened())
                .map(|(kept, expected)| (kept - expected).max(0.0));
            self.timings
                .as_flattened_mut()
                .iter_mut()
                .zip(delays)
                .for_each(|(timing, delay)| *timing += delay);
            self.last_departures = old.last_departures;
        }
        if self.line.timetable == old.line.timetable {
            // Departures that were promised to trains now gone fall to the others.
            let dropped =
                self.trains.iter().skip(self.line.trains.into()).filter_map(|train| train.slot);
            let first_dropped = dropped.filter(|&slot| slot > self.last_slot).min();
            self.last_slot = first_dropped.map_or(old.last_slot, |slot| slot - 1);
        }
        let (line, last_slot) = (&self.line, self.last_slot);
        for train in &mut self.trains {
            train.timed_from = None;
            train.slot = train.slot.filter(|&slot| slot <= last_slot && line.timetable.is_some());
            train.renumber_calls(line);
        }
    }
}

impl Train {
    /// Finds its stops again on a line whose calls have changed.
    pub(crate) fn renumber_calls(&mut self, line: &Line) {
        let Some(run) = &mut self.run else { return };
        let renumber = |call: usize, station| {
            let same = (0..line.call_count()).filter(|&other| line.call(other).station == station);
            same.min_by_key(|other| other.abs_diff(call)).unwrap_or(call % line.call_count())
        };
        run.halts.iter_mut().for_each(|halt| halt.call = renumber(halt.call, halt.station));
        let call = renumber(run.cursor.leg.call, run.cursor.leg.station);
        if call != run.cursor.leg.call {
            run.cursor.leg = Arc::new(Leg { call, ..Leg::clone(&run.cursor.leg) });
        }
        for rider in &mut self.riders {
            if line.stops.iter().all(|stop| stop.station != rider.until) {
                rider.until = line.call(run.call()).station;
            }
        }
    }
}

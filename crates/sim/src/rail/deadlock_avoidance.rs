//! Reasons not to take track that is free: it would jam the line, or it is another train's turn.

use std::sync::Arc;

use ensen_world::track::PieceId;
use smallvec::SmallVec;

use super::RailView;
use super::interlocking::{Blockers, Claim};
use super::jams::IMPATIENT_TICKS;
use crate::clock::TICKS_PER_SECOND;
use crate::dynamics::HAIR_M;
use crate::fleet::Vehicle;
use crate::ids::{LineId, VehicleId};
use crate::track::Leg;

/// A train gives way to one that was first held up this much earlier. Going by the wait at one signal
/// would halve a line's share at each junction that it passes.
const TURN_TICKS: u64 = 15 * TICKS_PER_SECOND;

type Footing = SmallVec<PieceId, 16>;

impl<'a> RailView<'a> {
    /// If `id` came to wait at a place, would it close a ring of trains that wait for each other?
    /// Gives the train that it would be waiting for. With `counts_on_ends`, trains at the end of
    /// their line are taken to step aside.
    pub(super) fn would_jam(
        &self,
        (id, line): (VehicleId, LineId),
        (leg, taken): (&Arc<Leg>, usize),
        counts_on_ends: bool,
    ) -> Option<VehicleId> {
        let standing = self.footing(id, (leg, taken));
        Lookahead { rail: *self, mover: id, counts_on_ends, standing, visited: Vec::new() }
            .stuck_behind((id, line), (leg, taken))
    }

    /// Why a train had better not take a claim that is free.
    pub(super) fn jam_ahead(&self, vehicle: &Vehicle, claim: &Claim<'a>) -> Option<VehicleId> {
        self.would_jam(
            (vehicle.id, vehicle.duty.pattern),
            claim.end(),
            self.has_lost_patience(vehicle.id),
        )
    }

    /// The pieces that a train stands on, if it waits at a place.
    fn footing(&self, id: VehicleId, (leg, taken): (&Arc<Leg>, usize)) -> Footing {
        let usage = self.usage();
        let mut left = if taken == leg.ways.len() {
            usage.length(leg.berth())
        } else {
            self.length_of(&self.fleet[id])
        };
        let standing = leg.ways[..taken].iter().rev().take_while(|&&way| {
            let is_under = left > HAIR_M;
            left -= usage.stretch(way).length;
            is_under
        });
        standing.map(|way| way.piece()).collect()
    }

    fn length_of(&self, vehicle: &Vehicle) -> f64 {
        let own = || vehicle.formation.length_m(self.world.catalogue());
        vehicle.place.as_ref().map_or_else(own, |run| run.motion.traction.length)
    }

    /// A train that has waited much longer for part of the same track, and will get its own as soon
    /// as trains that are already under way have passed. Giving way to it cannot cause a deadlock.
    pub(super) fn first_in_turn(&self, id: VehicleId, claim: &Claim) -> Option<VehicleId> {
        let (since, usage) =
            (self.fleet[id].delayed_since.unwrap_or(self.clock.tick), self.usage());
        let wanted = || claim.ways().flat_map(|way| usage.needs(way));
        let mut earlier = self.trains_using(wanted()).filter(|other| {
            !other.is_stopped()
                && other
                    .blocked_since
                    .and(other.delayed_since)
                    .is_some_and(|tick| tick + TURN_TICKS < since)
        });
        let is_next = |other: VehicleId, theirs: &Claim<'a>| {
            let passes =
                |piece: PieceId| match usage.holder(piece).filter(|&holder| holder != other) {
                    Some(holder) => {
                        holder != id
                            && self.will_stand_on(piece).is_none()
                            && !self.fleet[holder].is_stopped()
                    }
                    None => true,
                };
            theirs.ways().flat_map(|way| usage.needs(way)).all(passes)
                && theirs.ways().any(|way| wanted().any(|piece| piece == way.piece()))
                && self.jam_ahead(&self.fleet[other], theirs).is_none()
        };
        earlier
            .find(|other| {
                self.has_choice(other, |theirs| is_next(other.id, theirs))
                    || (self.is_overdue(other) && self.could_enter(other, wanted()))
            })
            .map(|other| other.id)
    }

    /// Whether it has long waited to come onto the track, and its line has no train there.
    fn is_overdue(&self, vehicle: &Vehicle) -> bool {
        vehicle.place.is_none()
            && vehicle.blockers_after(IMPATIENT_TICKS, self.clock.tick).is_some()
            && self.fleet.on_line(vehicle.duty.line).all(|it| it.place.is_none())
    }

    /// Whether it could come onto a platform among these pieces, if others kept off it.
    fn could_enter(
        &self,
        vehicle: &Vehicle,
        wanted: impl Iterator<Item = PieceId> + Clone,
    ) -> bool {
        let Some(Ok(route)) = self.route(vehicle.duty.pattern) else { return false };
        route.berths(self.progress(vehicle)).iter().any(|leg| {
            leg.berth().iter().all(|way| self.usage().holder(way.piece()).is_none())
                && wanted.clone().any(|piece| piece == leg.last().piece())
                && self
                    .would_jam((vehicle.id, vehicle.duty.pattern), (leg, leg.ways.len()), false)
                    .is_none()
        })
    }

    fn has_choice(&self, vehicle: &'a Vehicle, is_meant: impl Fn(&Claim<'a>) -> bool) -> bool {
        let run = vehicle.place.as_ref().filter(|run| !run.is_adrift);
        run.is_some_and(|run| self.choices(vehicle.duty.pattern, run).iter().any(is_meant))
    }

    fn has_lost_patience(&self, id: VehicleId) -> bool {
        self.fleet[id].blockers_after(TURN_TICKS, self.clock.tick).is_some()
    }

    /// A train on the track that has waited some time and wants one of these pieces, unless it is the
    /// turn of `id` to come onto the track.
    pub(super) fn waiting_for_any_of(
        &self,
        id: VehicleId,
        pieces: impl Iterator<Item = PieceId> + Clone,
    ) -> Option<VehicleId> {
        let own = &self.fleet[id];
        let since = own.delayed_since.filter(|_| self.is_overdue(own)).unwrap_or(u64::MAX);
        let wants = |claim: &Claim<'a>| {
            claim.ways().any(|way| pieces.clone().any(|piece| piece == way.piece()))
        };
        let mut waiting = self
            .trains_using(pieces.clone())
            .filter(|other| self.has_lost_patience(other.id) && other.delayed_since <= Some(since));
        waiting.find(|other| self.has_choice(other, wants)).map(|other| other.id)
    }

    /// Whether a train on the track has been waiting for this one for more than `ticks`.
    pub(super) fn is_awaited(&self, id: VehicleId, ticks: u64) -> bool {
        let berth = self.fleet.run(id).map(|run| run.cursor.leg.last().piece());
        let sharing = self.trains_using(berth.into_iter()).filter(|other| other.place.is_some());
        sharing
            .filter_map(|other| other.blockers_after(ticks, self.clock.tick))
            .any(|blockers| blockers.contains(&id))
    }

    /// The trains of every line that runs over any of these pieces.
    fn trains_using(
        &self,
        pieces: impl Iterator<Item = PieceId>,
    ) -> impl Iterator<Item = &'a Vehicle> {
        let mut lines = SmallVec::<LineId, 8>::new();
        for line in pieces.flat_map(|piece| self.usage().lines_on(piece)) {
            if !lines.contains(line) {
                lines.push(*line);
            }
        }
        let rail = *self;
        lines.into_iter().flat_map(move |line| rail.trains_on(line))
    }

    /// The train that will be on a piece when it has used up the track that it holds.
    pub(super) fn will_stand_on(&self, piece: PieceId) -> Option<VehicleId> {
        let holder = self.usage().holder(piece)?;
        let run = self.fleet.run(holder)?;
        let rear = match run.halts.back().filter(|_| run.cursor.is_at_berth()) {
            Some(halt) => halt.berth_from,
            None => run.motion.end() - run.motion.traction.length,
        };
        let mut under =
            run.motion.sections().iter().rev().take_while(|section| section.end > rear + HAIR_M);
        under.any(|section| section.tag.piece() == piece).then_some(holder)
    }
}

/// Looks at every train as it will stand when it has used up the track that it holds.
struct Lookahead<'a> {
    rail: RailView<'a>,
    mover: VehicleId,
    counts_on_ends: bool,
    standing: Footing,
    /// With whether each turned out to be stuck behind the mover.
    visited: Vec<(VehicleId, bool)>,
}

impl<'a> Lookahead<'a> {
    fn stuck_behind(
        &mut self,
        (id, line): (VehicleId, LineId),
        place: (&'a Arc<Leg>, usize),
    ) -> Option<VehicleId> {
        let (rail, vehicle) = (self.rail, &self.rail.fleet[id]);
        let is_end =
            place.1 == place.0.ways.len() && rail.service(line)?.line.turns_back_at(place.0.call);
        if is_end && self.counts_on_ends {
            return None;
        }
        let mut culprit = None;
        for claim in rail.claims((line, rail.length_of(vehicle)), place) {
            let needed = claim.ways().flat_map(|way| rail.usage().needs(way));
            let mut standing: Blockers =
                needed.filter_map(|piece| self.standing_on(piece)).collect();
            standing.dedup();
            culprit =
                Some(standing.into_iter().find(|&other| other != id && self.is_stuck(other))?);
        }
        culprit
    }

    fn is_stuck(&mut self, id: VehicleId) -> bool {
        if id == self.mover {
            return true;
        } else if let Some(&(_, is_stuck)) = self.visited.iter().find(|(other, _)| *other == id) {
            return is_stuck;
        }
        let index = self.visited.len();
        self.visited.push((id, false));
        let run = self.rail.fleet.run(id).filter(|run| !run.is_adrift);
        let is_stuck = run.is_some_and(|run| {
            self.stuck_behind(
                (id, self.rail.fleet[id].duty.pattern),
                (&run.cursor.leg, run.cursor.taken),
            )
            .is_some()
        });
        self.visited[index].1 = is_stuck;
        is_stuck
    }

    fn standing_on(&self, piece: PieceId) -> Option<VehicleId> {
        if self.standing.contains(&piece) {
            return Some(self.mover);
        }
        self.rail.will_stand_on(piece).filter(|&train| train != self.mover)
    }
}

//! Reasons not to take track that is free: it would jam the line, or it is another train's turn.

use std::sync::Arc;

use ensen_world::track::PieceId;
use smallvec::SmallVec;

use crate::dynamics::HAIR_M;
use crate::interlocking::{Blockers, Claim};
use crate::plan::Leg;
use crate::train::Train;
use crate::{Game, LineId, TICKS_PER_SECOND, TrainId};

/// A train gives way to one that has waited this much longer.
const TURN_TICKS: u64 = 15 * TICKS_PER_SECOND;

impl Game {
    /// If `id` came to wait at a place, would it close a ring of trains that wait for each other?
    /// Gives the train that it would be waiting for. With `counts_on_ends`, trains at the end of
    /// their line are taken to step aside.
    pub(crate) fn would_jam(
        &self,
        id: TrainId,
        (leg, taken): (&Arc<Leg>, usize),
        counts_on_ends: bool,
    ) -> Option<TrainId> {
        let mut left = if taken == leg.ways.len() {
            self.layout.length(leg.berth())
        } else {
            self.train_length(id)
        };
        let standing = leg.ways[..taken].iter().rev().take_while(|&&way| {
            let is_under = left > HAIR_M;
            left -= self.layout.stretch(way).length;
            is_under
        });
        let standing = standing.map(|way| way.piece()).collect();
        Foresight { game: self, mover: id, counts_on_ends, standing, visited: Vec::new() }
            .stuck_behind(id, (leg, taken))
    }

    /// A train that has waited much longer for part of the same track, and will get its own as soon
    /// as trains that are already under way have passed. Giving way to it cannot cause a deadlock.
    pub(crate) fn first_in_turn(&self, id: TrainId, claim: &Claim) -> Option<TrainId> {
        let since = self.train(id)?.blocked_since.unwrap_or(self.state.clock.tick);
        let wanted = || claim.ways().flat_map(|way| self.layout.needs(way));
        let trains = self.trains_using(wanted());
        let mut earlier = trains.filter(|(_, train)| {
            !train.is_held && train.blocked_since.is_some_and(|tick| tick + TURN_TICKS < since)
        });
        let is_next = |other: TrainId, theirs: &Claim| {
            let passes = |piece: PieceId| match self
                .layout
                .holder(piece)
                .filter(|&holder| holder != other)
            {
                Some(holder) => {
                    holder != id
                        && self.will_stand_on(piece).is_none()
                        && self.train(holder).is_some_and(|train| !train.is_held)
                }
                None => true,
            };
            theirs.ways().flat_map(|way| self.layout.needs(way)).all(passes)
                && theirs.ways().any(|way| wanted().any(|piece| piece == way.piece()))
                && self.would_jam(other, theirs.end(), self.has_lost_patience(other)).is_none()
        };
        earlier.find_map(|(other, train)| {
            let run = train.run.as_ref().filter(|run| !run.is_adrift)?;
            self.choices(other, run).iter().any(|theirs| is_next(other, theirs)).then_some(other)
        })
    }

    pub(crate) fn has_lost_patience(&self, id: TrainId) -> bool {
        self.train(id)
            .is_some_and(|train| train.blockers_after(TURN_TICKS, self.state.clock.tick).is_some())
    }

    /// A train on the track that has waited some time, and wants one of these pieces.
    pub(crate) fn waiting_for_any_of(
        &self,
        pieces: impl Iterator<Item = PieceId> + Clone,
    ) -> Option<TrainId> {
        let wants = |claim: &Claim| {
            claim.ways().any(|way| pieces.clone().any(|piece| piece == way.piece()))
        };
        let mut waiting =
            self.trains_using(pieces.clone()).filter(|&(id, _)| self.has_lost_patience(id));
        waiting.find_map(|(id, train)| {
            self.choices(id, train.run.as_ref().filter(|run| !run.is_adrift)?)
                .iter()
                .any(wants)
                .then_some(id)
        })
    }

    /// The trains of every line that runs over any of these pieces.
    pub(crate) fn trains_using(
        &self,
        pieces: impl Iterator<Item = PieceId>,
    ) -> impl Iterator<Item = (TrainId, &Train)> {
        let mut lines: SmallVec<LineId, 8> = SmallVec::new();
        for line in pieces.flat_map(|piece| self.layout.lines_on(piece)) {
            lines.extend((!lines.contains(line)).then_some(*line));
        }
        let services = lines.into_iter().filter_map(|line| Some((line, self.service(line)?)));
        services.flat_map(|(line, service)| {
            (0..).map(move |number| TrainId { line, number }).zip(&service.trains)
        })
    }

    /// The train that will be on a piece when it has used up the track that it holds.
    pub(crate) fn will_stand_on(&self, piece: PieceId) -> Option<TrainId> {
        let holder = self.layout.holder(piece)?;
        let run = self.run(holder)?;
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
struct Foresight<'a> {
    game: &'a Game,
    mover: TrainId,
    counts_on_ends: bool,
    standing: SmallVec<PieceId, 16>,
    /// With whether each turned out to be stuck behind the mover.
    visited: Vec<(TrainId, bool)>,
}

impl<'a> Foresight<'a> {
    fn stuck_behind(&mut self, id: TrainId, place: (&'a Arc<Leg>, usize)) -> Option<TrainId> {
        let game = self.game;
        let is_end = place.1 == place.0.ways.len()
            && game.service(id.line)?.line.turns_back_at(place.0.call);
        if is_end && self.counts_on_ends {
            return None;
        }
        let mut culprit = None;
        for claim in game.claims(id, place) {
            let needed = claim.ways().flat_map(|way| game.layout.needs(way));
            let mut standing: Blockers =
                needed.filter_map(|piece| self.standing_on(piece)).collect();
            standing.dedup();
            culprit =
                Some(standing.into_iter().find(|&other| other != id && self.is_stuck(other))?);
        }
        culprit
    }

    fn is_stuck(&mut self, id: TrainId) -> bool {
        if id == self.mover {
            return true;
        } else if let Some(&(_, is_stuck)) = self.visited.iter().find(|(other, _)| *other == id) {
            return is_stuck;
        }
        let index = self.visited.len();
        self.visited.push((id, false));
        let run = self.game.run(id).filter(|run| !run.is_adrift);
        let is_stuck = run.is_some_and(|run| {
            self.stuck_behind(id, (&run.cursor.leg, run.cursor.taken)).is_some()
        });
        self.visited[index].1 = is_stuck;
        is_stuck
    }

    fn standing_on(&self, piece: PieceId) -> Option<TrainId> {
        if self.standing.contains(&piece) {
            return Some(self.mover);
        }
        self.game.will_stand_on(piece).filter(|&train| train != self.mover)
    }
}

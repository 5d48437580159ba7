//! Who may go where. A train holds all the track from its rear to a place where it can wait without
//! blocking opposing or crossing trains, and takes the track to the next such place all at once.
//!
//! ```text
//!  ══A══▷═╗                    ╔═▷══A══     A takes the single track only together with its
//!         ╠════════════════════╣            berth in the far loop. That locks it against B,
//!  ═══════╝                    ╚◁═══B══     which waits clear of the switch.
//! ```

use std::ops::Range;
use std::sync::Arc;

use ensen_world::TILE_METRES;
use ensen_world::track::{PieceId, Way};
use smallvec::SmallVec;

use crate::dynamics::HAIR_M;
use crate::plan::Leg;
use crate::train::{Cursor, Halt};
use crate::{Game, Plan, TrainId};

/// More choices than this are not tried.
const MAX_CLAIMS: usize = 12;

/// The track from one waiting place to the next: parts of one leg or of several in a row.
#[derive(Clone, Default)]
struct Claim<'a>(SmallVec<[(&'a Arc<Leg>, Range<usize>); 2]>);

type Claims<'a> = SmallVec<[Claim<'a>; 2]>;
pub(crate) type Blockers = SmallVec<[TrainId; 2]>;

impl Claim<'_> {
    fn ways(&self) -> impl DoubleEndedIterator<Item = Way> {
        self.0.iter().flat_map(|(leg, part)| leg.ways[part.clone()].iter().copied())
    }

    fn end(&self) -> (&Arc<Leg>, usize) {
        let (leg, part) = &self.0[self.0.len() - 1];
        (leg, part.end)
    }
}

impl Game {
    /// Reserves up to the next waiting place, turning the train first if its leg calls for that.
    /// Otherwise names who is in the way of each choice.
    pub(crate) fn reserve_onward(
        &mut self,
        id: TrainId,
        is_preferred: impl Fn(&Self, &Leg) -> bool,
    ) -> Result<(), Blockers> {
        let Some(run) = self.run(id) else { return Ok(()) };
        let mut claims = self.claims(id, (&run.cursor.leg, run.cursor.taken));
        if claims.iter().any(|claim| is_preferred(self, claim.end().0)) {
            claims.retain(|claim| is_preferred(self, claim.end().0));
        }
        let mut blockers = Blockers::new();
        let free = claims.iter().find(|claim| {
            let mut holders = claim
                .ways()
                .flat_map(|way| self.layout.needs(way))
                .filter_map(|p| self.layout.holder(p));
            let blocker = holders.find(|&holder| holder != id).or_else(|| {
                let is_plain = claim.ways().all(|way| self.layout.is_refuge(way));
                if is_plain { None } else { self.would_jam(id, claim.end()) }
            });
            blockers.extend(blocker);
            blocker.is_none()
        });
        let parts: SmallVec<[(Arc<Leg>, Range<usize>); 2]> = free
            .ok_or(blockers)?
            .0
            .iter()
            .map(|(leg, part)| (Arc::clone(leg), part.clone()))
            .collect();
        drop(claims);

        let Some(run) = &mut self.state.train_mut(id).run else { return Ok(()) };
        for (leg, part) in parts {
            if leg.reverses && part.start == 0 {
                run.reverse();
            }
            for &way in &leg.ways[part.clone()] {
                self.layout.reserve(way.piece(), id);
                run.motion.extend(self.layout.stretch(way), way);
            }
            if part.end == leg.ways.len() {
                run.halts.push_back(Halt::at_end_of(
                    &leg,
                    run.motion.end(),
                    run.motion.traction.length,
                ));
            }
            run.cursor = Cursor { leg, taken: part.end };
        }
        Ok(())
    }

    /// Each way to go on from a place on a leg, the preferred first.
    fn claims<'a>(&'a self, id: TrainId, (leg, taken): (&'a Arc<Leg>, usize)) -> Claims<'a> {
        let mut claims = Claims::new();
        let Some(service) = self.service(id.line) else { return claims };
        let Ok(plan) = &service.plan else { return claims };
        let length = self.train_length(id);
        if taken == leg.ways.len() {
            plan.after(leg).for_each(|next| {
                self.extend_claim(plan, Claim::default(), (next, 0), length, &mut claims)
            });
        } else {
            // Other platforms stay open for as long as the way to them is the same.
            let others = plan.legs.get(leg.call).into_iter().flatten().filter(|other| {
                other.last() != leg.last()
                    && (other.from, other.reverses) == (leg.from, leg.reverses)
                    && other.ways.starts_with(&leg.ways[..taken])
            });
            let mut legs: SmallVec<[&Arc<Leg>; 4]> = std::iter::once(leg).chain(others).collect();
            legs.sort_by_key(|leg| {
                plan.legs
                    .get(leg.call)
                    .and_then(|all| all.iter().position(|l| l.last() == leg.last()))
            });
            legs.into_iter().for_each(|leg| {
                self.extend_claim(plan, Claim::default(), (leg, taken), length, &mut claims)
            });
        }
        claims
    }

    fn extend_claim<'a>(
        &'a self,
        plan: &'a Plan,
        mut claim: Claim<'a>,
        (leg, from): (&'a Arc<Leg>, usize),
        length: f64,
        claims: &mut Claims<'a>,
    ) {
        let layout = &self.layout;
        // Metres of refuge behind the point reached. A train that waits here has enough already.
        let mut room = if claim.0.is_empty() && from > 0 && layout.is_refuge(leg.ways[from - 1]) {
            length
        } else {
            0.0
        };
        let before_berth = from..leg.ways.len() - leg.berth_ways;
        let signal = before_berth.into_iter().find(|&index| {
            let way = leg.ways[index];
            room = if layout.is_refuge(way) { room + layout.stretch(way).length } else { 0.0 };
            room >= length - HAIR_M && layout.has_signal(way, leg.ways[index + 1])
        });
        claim.0.push((leg, from..signal.map_or(leg.ways.len(), |index| index + 1)));
        if signal.is_some() || self.can_wait_at(plan, leg) || claim.0.len() >= plan.legs.len() {
            claims.push(claim);
            return;
        }
        for next in plan.after(leg) {
            if claims.len() < MAX_CLAIMS {
                self.extend_claim(plan, claim.clone(), (next, 0), length, claims);
            }
        }
    }

    /// Whether a train may stand at the end of a leg without holding the track beyond.
    pub(crate) fn can_wait_at(&self, plan: &Plan, leg: &Leg) -> bool {
        let is_refuge = leg.berth().iter().all(|&way| self.layout.is_refuge(way));
        (is_refuge && !self.layout.is_signal_removed(leg.last()))
            || plan.after(leg).all(|next| next.reverses)
    }

    fn train_length(&self, id: TrainId) -> f64 {
        let of_line = || {
            self.service(id.line).map_or(0.0, |service| {
                let formation = service.line.formation;
                formation.stock(self.world.catalogue()).car_length_m * f64::from(formation.cars)
            })
        };
        self.run(id).map_or_else(of_line, |run| run.motion.traction.length)
    }

    /// If `id` came to wait at a place, would it close a ring of trains that wait for each other?
    /// Gives the train that it would be waiting for.
    pub(crate) fn would_jam(
        &self,
        id: TrainId,
        (leg, taken): (&Arc<Leg>, usize),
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
        Foresight { game: self, mover: id, standing, visited: Vec::new() }
            .stuck_behind(id, (leg, taken))
    }
}

/// Looks at every train as it will stand when it has used up the track that it holds.
struct Foresight<'a> {
    game: &'a Game,
    mover: TrainId,
    standing: SmallVec<[PieceId; 16]>,
    /// With whether each turned out to be stuck behind the mover.
    visited: Vec<(TrainId, bool)>,
}

impl<'a> Foresight<'a> {
    fn stuck_behind(&mut self, id: TrainId, place: (&'a Arc<Leg>, usize)) -> Option<TrainId> {
        let game = self.game;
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
        let holder = self.game.layout.holder(piece).filter(|&holder| holder != self.mover)?;
        let run = self.game.run(holder)?;
        let rear = match run.halts.back().filter(|_| run.cursor.is_at_berth()) {
            Some(halt) => halt.berth_from,
            None => run.motion.end() - run.motion.traction.length,
        };
        let mut under =
            run.motion.sections().iter().rev().take_while(|section| section.end > rear + HAIR_M);
        under.any(|section| section.tag.piece() == piece).then_some(holder)
    }
}

impl Halt {
    /// `end` is the position of the leg's end.
    pub(crate) fn at_end_of(leg: &Leg, end: f64, train_length: f64) -> Self {
        Self {
            call: leg.call,
            station: leg.station,
            platform: leg.platform,
            at: end - leg.stop_short(train_length),
            berth_from: end - leg.berth_ways as f64 * TILE_METRES,
            arrived: None,
        }
    }
}

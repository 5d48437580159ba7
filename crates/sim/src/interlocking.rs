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
use ensen_world::track::Way;
use smallvec::SmallVec;

use crate::dynamics::HAIR_M;
use crate::plan::Leg;
use crate::train::{Halt, Run};
use crate::{Game, Hold, Plan, TrainId};

/// More choices than this are not tried.
const MAX_CLAIMS: usize = 12;

/// The track from one waiting place to the next: parts of one leg or of several in a row.
#[derive(Clone, Default)]
pub(crate) struct Claim<'a>(SmallVec<(&'a Arc<Leg>, Range<usize>), 2>);

type Claims<'a> = SmallVec<Claim<'a>, 2>;
pub(crate) type Blockers = SmallVec<TrainId, 2>;

impl Claim<'_> {
    pub fn ways(&self) -> impl DoubleEndedIterator<Item = Way> {
        self.0.iter().flat_map(|(leg, part)| leg.ways[part.clone()].iter().copied())
    }

    pub fn parts(&self) -> SmallVec<(Arc<Leg>, Range<usize>), 2> {
        self.0.iter().map(|(leg, part)| (Arc::clone(leg), part.clone())).collect()
    }

    pub fn end(&self) -> (&Arc<Leg>, usize) {
        let (leg, part) = &self.0[self.0.len() - 1];
        (leg, part.end)
    }
}

impl Game {
    /// Reserves up to the next waiting place, turning the train first if its leg calls for that.
    /// Otherwise names who is in the way of each choice.
    pub(crate) fn reserve_onward(&mut self, id: TrainId) -> Result<(), Blockers> {
        let Some(run) = self.run(id) else { return Ok(()) };
        let claims = self.choices(id, run);
        let mut blockers = Blockers::new();
        let free = claims.iter().find(|claim| {
            let needed = || claim.ways().flat_map(|way| self.layout.needs(way));
            let holder =
                needed().filter_map(|piece| self.layout.holder(piece)).find(|&holder| holder != id);
            // One that will stand in the way matters more than one that is only passing.
            let lasting = || {
                needed().filter_map(|piece| self.will_stand_on(piece)).find(|&other| other != id)
            };
            let blocker = holder.map(|holder| lasting().unwrap_or(holder)).or_else(|| {
                let is_contested = !claim.ways().all(|way| self.layout.is_refuge(way));
                let check = || {
                    self.would_jam(id, claim.end(), self.has_lost_patience(id))
                        .or_else(|| self.first_in_turn(id, claim))
                };
                is_contested.then(check)?
            });
            blockers.extend(blocker.filter(|blocker| !blockers.contains(blocker)));
            blocker.is_none()
        });
        let parts = free.ok_or(blockers)?.parts();
        drop(claims);

        let Some(run) = &mut self.state.train_mut(id).run else { return Ok(()) };
        for (leg, part) in parts {
            leg.ways[part.clone()].iter().for_each(|way| self.layout.reserve(way.piece(), id));
            run.take(leg, part, &self.layout);
        }
        Ok(())
    }

    /// The ways on that a train would take. One that is to be overtaken keeps off the faster
    /// train's track, if it can.
    pub(crate) fn choices<'a>(&'a self, id: TrainId, run: &'a Run) -> Claims<'a> {
        let mut claims = self.claims(id, (&run.cursor.leg, run.cursor.taken));
        let is_preferred =
            |leg: &Leg| match self.service(id.line).and_then(|s| s.line.call(leg.call).hold) {
                Some(Hold::ToBeOvertakenBy(other)) => {
                    !self.layout.lines_on(leg.last().piece()).contains(&other)
                }
                _ => true,
            };
        if claims.len() > 1 && claims.iter().any(|claim| is_preferred(claim.end().0)) {
            claims.retain(|claim| is_preferred(claim.end().0));
        }
        claims
    }

    /// Each way to go on from a place on a leg, the preferred first.
    pub(crate) fn claims<'a>(
        &'a self,
        id: TrainId,
        (leg, taken): (&'a Arc<Leg>, usize),
    ) -> Claims<'a> {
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
            let mut legs: SmallVec<&Arc<Leg>, 4> = std::iter::once(leg).chain(others).collect();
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

    pub(crate) fn train_length(&self, id: TrainId) -> f64 {
        let of_line = || {
            self.service(id.line).map_or(0.0, |service| {
                let formation = service.line.formation;
                formation.stock(self.world.catalogue()).car_length_m * f64::from(formation.cars)
            })
        };
        self.run(id).map_or_else(of_line, |run| run.motion.traction.length)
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
            crush: 0,
        }
    }
}

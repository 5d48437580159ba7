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

use ensen_world::track::Way;
use smallvec::SmallVec;

use super::{Dispatcher, RailView};
use crate::dynamics::HAIR_M;
use crate::ids::{LineId, VehicleId};
use crate::service::Hold;
use crate::track::{Leg, Route, Run};

/// More choices than this are not tried.
const MAX_CLAIMS: usize = 12;

/// The track from one waiting place to the next: parts of one leg or of several in a row.
#[derive(Clone, Default)]
pub struct Claim<'a>(SmallVec<(&'a Arc<Leg>, Range<usize>), 2>);

type Claims<'a> = SmallVec<Claim<'a>, 2>;
type Parts = SmallVec<(Arc<Leg>, Range<usize>), 2>;
pub(super) type Blockers = SmallVec<VehicleId, 2>;

impl<'a> Claim<'a> {
    pub fn legs(&self) -> impl Iterator<Item = &Arc<Leg>> {
        self.0.iter().map(|(leg, _)| *leg)
    }

    pub(super) fn ways(&self) -> impl DoubleEndedIterator<Item = Way> + Clone {
        self.0.iter().flat_map(|(leg, part)| leg.ways[part.clone()].iter().copied())
    }

    /// What a train reserves of it. All must be free, but it holds no track beyond a switchback
    /// until it has turned there.
    pub fn parts(&self) -> Parts {
        let mut parts = Parts::new();
        for (leg, part) in &self.0 {
            let turn = (part.start + 1..part.end).find(|&ways| leg.turns_after(ways));
            parts.push((Arc::clone(leg), part.start..turn.unwrap_or(part.end)));
            if turn.is_some() {
                break;
            }
        }
        parts
    }

    pub fn end(&self) -> (&'a Arc<Leg>, usize) {
        let (leg, part) = &self.0[self.0.len() - 1];
        (leg, part.end)
    }
}

impl Dispatcher<'_> {
    /// Reserves up to the next waiting place, turning the train first if its leg calls for that.
    /// Otherwise names who is in the way of each choice.
    pub(super) fn reserve_onward(&mut self, id: VehicleId) -> Result<(), Blockers> {
        let parts = self.view().free_claim(id)?;
        let (Some(run), usage) = (&mut self.fleet[id].place, &mut self.railway.usage) else {
            return Ok(());
        };
        let (is_by_street, held) = (
            parts.iter().any(|(leg, part)| {
                [part.start, part.end - 1].iter().any(|&it| leg.ways[it].piece().is_lane())
            }),
            run.motion.sections().len(),
        );
        for (leg, part) in parts {
            let added = run.take(leg, part, usage);
            run.cursor.leg.ways[added].iter().for_each(|way| usage.reserve(way.piece(), id));
        }
        if is_by_street {
            let added: SmallVec<Way, 4> = run.ways().skip(held).collect();
            self.drive_for_traffic(id, &added);
        }
        self.place_stop(id);
        Ok(())
    }
}

impl<'a> RailView<'a> {
    #[inline]
    fn free_claim(&self, id: VehicleId) -> Result<Parts, Blockers> {
        let (vehicle, usage) = (&self.fleet[id], self.usage());
        let Some(run) = &vehicle.place else { return Ok(Parts::new()) };
        let claims = self.choices(vehicle.duty.pattern, run);
        let mut blockers = Blockers::new();
        let is_closed = |way: Way| self.railway.closed.binary_search(&way.piece()).is_ok();
        let must_keep_out = !self.railway.closed.is_empty() && !run.ways().any(is_closed);
        let mut open = claims.iter().filter(|claim| !must_keep_out || !claim.ways().any(is_closed));
        let free = open.find(|claim| {
            let needed = || claim.ways().flat_map(|way| usage.needs(way));
            let (leg, taken) = claim.end();
            let host = (taken == leg.ways.len()).then(|| self.host_at(vehicle, leg)).flatten();
            let holder = needed()
                .filter_map(|piece| usage.holder(piece))
                .find(|&holder| holder != id && Some(holder) != host);
            // One that will stand in the way matters more than one that is only passing.
            let lasting = || {
                needed().filter_map(|piece| self.will_stand_on(piece)).find(|&other| other != id)
            };
            let at_crossing = || {
                usage
                    .has_road_users()
                    .then(|| claim.ways().find_map(|way| self.crossing_holder(way, id)))?
            };
            let blocker = holder
                .map(|holder| lasting().unwrap_or(holder))
                .or_else(at_crossing)
                .or_else(|| {
                    let is_contested =
                        host.is_none() && !claim.ways().all(|way| usage.is_refuge(way));
                    let check =
                        || self.jam_ahead(vehicle, claim).or_else(|| self.first_in_turn(id, claim));
                    is_contested.then(check)?
                });
            blockers.extend(blocker.filter(|blocker| !blockers.contains(blocker)));
            blocker.is_none()
        });
        Ok(free.ok_or(blockers)?.parts())
    }

    /// The ways on that a train of a line would take. One that is to be overtaken keeps off the
    /// faster train's track, if it can.
    pub fn choices(&self, line: LineId, run: &'a Run) -> Claims<'a> {
        let mut claims =
            self.claims((line, run.motion.traction.length), (&run.cursor.leg, run.cursor.taken));
        let is_preferred = |leg: &Leg| match self
            .service(line)
            .and_then(|service| service.line.arrival(leg.call).hold)
        {
            Some(Hold::ToBeOvertakenBy(other)) => {
                !self.usage().lines_on(leg.last().piece()).contains(&other)
            }
            _ => true,
        };
        if claims.len() > 1 && claims.iter().any(|claim| is_preferred(claim.end().0)) {
            claims.retain(|claim| is_preferred(claim.end().0));
        }
        claims
    }

    /// Each way for a train of some length to go on from a place on a leg, the preferred first.
    pub(super) fn claims(
        &self,
        (line, length): (LineId, f64),
        (leg, taken): (&'a Arc<Leg>, usize),
    ) -> Claims<'a> {
        let mut claims = Claims::new();
        let Some(Ok(route)) = self.route(line) else { return claims };
        if taken == leg.ways.len() {
            for next in route.after(leg) {
                self.extend_claim(route, Claim::default(), (next, 0), length, &mut claims);
            }
            return claims;
        }
        // Other platforms stay open for as long as the way to them is the same. A train on a detour
        // may not hold the whole berth that their legs turn back from.
        let same = &leg.ways[..taken.max(usize::from(leg.is_detour && leg.reverses))];
        let others = route.legs.get(leg.call).into_iter().flatten().filter(|other| {
            other.last() != leg.last()
                && other.station == leg.station
                && (other.from, other.reverses) == (leg.from, leg.reverses)
                && other.ways.starts_with(same)
        });
        let mut legs = SmallVec::<&Arc<Leg>, 4>::new();
        legs.push(leg);
        others.for_each(|other| legs.push(other));
        legs.sort_by_key(|leg| {
            route
                .legs
                .get(leg.call)
                .and_then(|all| all.iter().position(|it| it.last() == leg.last()))
        });
        for leg in legs {
            self.extend_claim(route, Claim::default(), (leg, taken), length, &mut claims);
        }
        claims
    }

    fn extend_claim(
        &self,
        route: &'a Route,
        mut claim: Claim<'a>,
        (leg, from): (&'a Arc<Leg>, usize),
        length: f64,
        claims: &mut Claims<'a>,
    ) {
        if length > leg.berth_metres + HAIR_M {
            return;
        }
        let usage = self.usage();
        // Metres of refuge behind the point reached. A train that waits here has enough already.
        let mut room = if claim.0.is_empty() && from > 0 && usage.is_refuge(leg.ways[from - 1]) {
            length
        } else {
            0.0
        };
        let signal = (from..leg.ways.len() - leg.berth_ways).find(|&index| {
            let way = leg.ways[index];
            if let Some(lane) = way.lane() {
                let is_safe = usage.is_refuge(way) && self.world.level_crossing(lane.at).is_none();
                room = if is_safe { room + lane.length_m() } else { 0.0 };
                return room >= length - HAIR_M;
            }
            // No line knows of a detour, so another may come the other way over track that none uses.
            let is_safe = usage.is_refuge(way) && (!leg.is_detour || usage.is_used(way));
            room = if is_safe { room + usage.stretch(way).length } else { 0.0 };
            room >= length - HAIR_M && usage.has_signal(way, leg.ways[index + 1])
        });
        claim.0.push((leg, from..signal.map_or(leg.ways.len(), |index| index + 1)));
        if signal.is_some() || self.can_wait_at(route, leg) || claim.0.len() >= route.legs.len() {
            claims.push(claim);
            return;
        }
        for next in route.after(leg) {
            if claims.len() < MAX_CLAIMS {
                self.extend_claim(route, claim.clone(), (next, 0), length, claims);
            }
        }
    }

    /// Whether a train may stand at the end of a leg without holding the track beyond.
    pub(super) fn can_wait_at(&self, route: &Route, leg: &Leg) -> bool {
        let is_refuge = leg.berth().iter().all(|&way| self.usage().is_refuge(way));
        (is_refuge && !self.usage().is_signal_removed(leg.last()))
            || route.after(leg).all(|next| next.reverses)
            || route.junctions.contains(&leg.call)
    }
}

//! Trains that split and join. While two portions are coupled, the host's vehicle has the place of
//! both. While they share a platform uncoupled, the one that stands still holds it.

use std::sync::Arc;

use super::{Dispatcher, RailView};
use crate::dynamics::{HAIR_M, Traction};
use crate::events::Event;
use crate::fleet::{Tie, Vehicle, Wait};
use crate::ids::VehicleId;
use crate::service::TripId;
use crate::track::{Leg, Run};

impl<'a> RailView<'a> {
    /// With any portion that it carries.
    pub(crate) fn traction_of(&self, vehicle: &Vehicle) -> Traction {
        let own = |it: &Vehicle| it.traction(self.world.catalogue());
        match vehicle.portion() {
            Some(other) => own(vehicle).coupled_with(&own(&self.fleet[other])),
            None => own(vehicle),
        }
    }

    /// The call of its trip that it stands at or is bound for, counting on to the trip's end.
    pub fn progress(&self, vehicle: &Vehicle) -> usize {
        let Some(service) = self.service(vehicle.duty.pattern) else { return 0 };
        match (&vehicle.place, vehicle.carrier().map(|it| &self.fleet[it])) {
            (Some(run), _) if run.call() == 0 && run.standing_at().is_none() => {
                service.line.call_count()
            }
            (Some(run), _) => run.call(),
            (_, Some(host)) => {
                let own = |call| service.coupled()?.own_call(call);
                let theirs = self.progress(host);
                own(theirs).or_else(|| Some(own(theirs.checked_sub(1)?)? + 1)).unwrap_or(0)
            }
            _ => vehicle.returns_at.filter(|&call| call < service.line.call_count()).unwrap_or(0),
        }
    }

    /// The vehicle on a trip, if it has yet to leave one of its calls.
    fn train_before(&self, trip: TripId, call: usize) -> Option<&'a Vehicle> {
        Some(&self.fleet[self.train_for(trip)?]).filter(|it| self.progress(it) <= call)
    }

    /// Whether a train of its host is still to come and take a portion's trip on from a call.
    pub(super) fn will_be_carried(&self, trip: TripId, call: usize) -> bool {
        let host = || {
            let portion = self.service(trip.line)?;
            let (line, call) = (portion.line.coupled_to?, portion.coupled()?.host_call(call)?);
            let service = self.service(line)?;
            let is_open = service.done_until(self.clock) < trip.start
                && service.line.has_start(trip.start)
                && !self.fleet.roster(self.lines.head(line)).is_empty();
            Some(
                is_open
                    || self
                        .train_before(TripId { line, ..trip }, call)
                        .is_some_and(|it| it.portion().is_none()),
            )
        };
        host().unwrap_or(false)
    }

    /// The other portion that a train is to join at a call, and that one's own number for the call.
    pub(super) fn partner_at(
        &self,
        vehicle: &Vehicle,
        call: usize,
    ) -> Option<(&'a Vehicle, usize)> {
        let service = self.service(vehicle.duty.pattern).filter(|it| it.has_partners)?;
        let start = vehicle.duty.timetabled_start().filter(|_| vehicle.portion().is_none())?;
        let host = service.line.coupled_to.zip(service.coupled().filter(|it| it.joins_at(call)));
        let host = host.and_then(|(line, coupling)| Some((line, coupling.host_call(call)?)));
        let portions = self.portions_of(vehicle.duty.pattern).filter_map(|line| {
            let coupling = self.service(line)?.coupled()?;
            Some((line, coupling.own_call(call).filter(|&own| coupling.joins_at(own))?))
        });
        host.into_iter().chain(portions).find_map(|(line, call)| {
            let other = self.train_before(TripId { line, start }, call)?;
            other.tie.is_none_or(|tie| tie.other() == vehicle.id).then_some((other, call))
        })
    }

    /// The train that stands at the end of a leg, if this one may draw up behind it.
    pub(super) fn host_at(&self, vehicle: &Vehicle, leg: &Leg) -> Option<VehicleId> {
        let (other, call) = self.partner_at(vehicle, leg.call)?;
        let run = other.place.as_ref().filter(|it| it.holds_only_a_berth() && it.call() == call)?;
        let room = run.motion.rear() - run.halts[0].berth_from;
        let fits = room > vehicle.formation.length_m(self.world.catalogue()) - HAIR_M;
        (fits && other.tie.is_none() && run.ways().eq(leg.berth().iter().copied()))
            .then_some(other.id)
    }

    fn berths_of(&self, vehicle: &Vehicle, call: usize) -> Vec<Arc<Leg>> {
        let route = self.route(vehicle.duty.pattern).and_then(Result::ok);
        route.and_then(|it| it.legs.get(call).cloned()).unwrap_or_default()
    }
}

impl Dispatcher<'_> {
    /// Once a train has been given a platform: it stops behind its other portion, or leaves room for it.
    pub(super) fn place_stop(&mut self, id: VehicleId) {
        let (rail, vehicle) = (self.view(), &self.fleet[id]);
        let Some(run) = vehicle.place.as_ref().filter(|run| run.cursor.is_at_berth()) else {
            return;
        };
        let (leg, motion) = (&run.cursor.leg, &run.motion);
        let Some((other, _)) = rail.partner_at(vehicle, leg.call) else { return };
        let (is_there, other_id) = (rail.holder(leg.last().piece()) == Some(other.id), other.id);
        let short = match other.place.as_ref().filter(|_| is_there) {
            Some(first) => first.motion.end() - first.motion.rear(),
            None => leg.stop_short(
                motion.traction.length + other.formation.length_m(self.world.catalogue()),
            ),
        };
        let (at, vehicle) = (motion.end() - short, &mut self.fleet[id]);
        if let Some(halt) = vehicle.place.as_mut().and_then(|run| run.halts.back_mut()) {
            halt.at = at;
        }
        if is_there {
            (vehicle.tie, self.fleet[other_id].tie) =
                (Some(Tie::Visits(other_id)), Some(Tie::Hosts(id)));
        }
    }

    /// Makes one train of a host that stands at a platform and a portion that has no place.
    fn couple(
        &mut self,
        [host, other]: [VehicleId; 2],
        (is_ahead, is_turned): (bool, bool),
        position: f64,
    ) {
        let turn = self.fleet.run(host).is_some_and(|run| run.is_turned);
        self.fleet[host].tie =
            Some(Tie::Carries { other, is_ahead: is_ahead != turn, is_turned: is_turned != turn });
        self.set_wait(other, None, 0);
        (self.fleet[other].tie, self.fleet[other].returns_at) = (Some(Tie::CarriedBy(host)), None);
        let traction = self.view().traction_of(&self.fleet[host]);
        if let Some(run) = &mut self.fleet[host].place {
            run.re_form(traction, position);
        }
    }

    /// Leaves the host on its own. Gives the run that its portion would have.
    pub(super) fn uncouple(&mut self, host: VehicleId) -> Option<(VehicleId, Run)> {
        let Some(Tie::Carries { other, is_ahead, is_turned }) = self.fleet[host].tie else {
            return None;
        };
        (self.fleet[host].tie, self.fleet[other].tie) = (None, None);
        let [own, theirs] = [host, other].map(|id| self.view().traction_of(&self.fleet[id]));
        let run = self.fleet[host].place.as_mut()?;
        let (mut parted, front, is_ahead) =
            (run.clone(), run.motion.position, is_ahead != run.is_turned);
        let [own_front, their_front] =
            if is_ahead { [front - theirs.length, front] } else { [front, front - own.length] };
        run.re_form(own, own_front);
        parted.re_form(theirs, their_front);
        Some((other, Run { is_turned: is_turned != run.is_turned, ..parted }))
    }

    /// A train has drawn up behind its other portion.
    pub(super) fn join(&mut self, id: VehicleId, first: VehicleId) {
        let is_host = self
            .view()
            .service(self.fleet[id].duty.pattern)
            .is_some_and(|it| it.coupling.is_none());
        let pair = if is_host { [id, first] } else { [first, id] };
        let Some((front, host)) = self.fleet.run(first).zip(self.fleet.run(pair[0])) else {
            return;
        };
        let position = host.motion.end() - (front.motion.end() - front.motion.position);
        pair.into_iter().for_each(|it| self.railway.release_for(&self.fleet[it]));
        let is_turned = self.fleet[pair[1]].place.take().is_some_and(|run| run.is_turned);
        self.couple(pair, (is_host, is_turned), position);
        self.railway.reserve_for(&self.fleet[pair[0]]);
        self.set_wait(pair[0], Some(Wait::Boarding), 1);
    }

    /// A train that carries a portion has come to a stop. They go on as one, or split.
    pub(super) fn bring_in_portion(&mut self, id: VehicleId, other: VehicleId) {
        let (rail, host) = (self.view(), &self.fleet[id]);
        let Some((&halt, service)) = host.halt().zip(rail.service(self.fleet[other].duty.pattern))
        else {
            return;
        };
        let left = halt
            .call
            .checked_sub(1)
            .or(rail.service(host.duty.pattern).map(|it| it.line.call_count() - 1));
        let coupling =
            service.coupled().filter(|_| service.line.coupled_to == Some(host.duty.pattern));
        let Some((coupling, own)) = coupling.and_then(|it| Some((it, it.own_call(left?)?))) else {
            return self.withdraw(other);
        };
        let call = (own + 1) % service.line.call_count();
        let (stays, is_left) =
            (coupling.host_call(call) == Some(halt.call), service.line.turns_back_at(call));
        let berths = rail.berths_of(&self.fleet[other], call);
        self.note_arrival(other, call, &halt);
        if stays {
            return;
        }
        let parted = if is_left { None } else { self.uncouple(id) };
        let Some(run) =
            parted.and_then(|(_, mut run)| run.take_berth(&berths, false).then_some(run))
        else {
            self.uncouple(id);
            self.events.report(Event::LeftTrack { vehicle: other, station: Some(halt.station) });
            self.fleet[other].returns_at = Some(call);
            return;
        };
        let is_ahead =
            self.fleet.run(id).is_some_and(|own| own.motion.position < run.motion.position);
        let [front, rear] = if is_ahead { [other, id] } else { [id, other] };
        self.railway.release_for(&self.fleet[id]);
        self.fleet[other].place = Some(run);
        (self.fleet[front].tie, self.fleet[rear].tie) =
            (Some(Tie::Visits(rear)), Some(Tie::Hosts(front)));
        self.railway.reserve_for(&self.fleet[rear]);
        self.set_wait(other, Some(Wait::Boarding), 1);
    }

    /// For a train at a platform: takes on the portion that its trip has from here, and leaves one
    /// that it has not.
    pub(super) fn see_to_portions(&mut self, id: VehicleId) {
        if let Some(other) =
            self.fleet[id].portion().filter(|&it| self.fleet[it].duty.trip.is_none())
        {
            match self.view().trip_for_portion(&self.fleet[id], &self.fleet[other]) {
                Some(trip) => self.give_trip(other, trip),
                None => self.stable(other),
            }
        }
        let (rail, host) = (self.view(), &self.fleet[id]);
        let Some(run) = host.place.as_ref().filter(|_| host.tie.is_none()) else { return };
        let found = rail
            .portions_of(host.duty.pattern)
            .flat_map(|line| rail.fleet.on_line(line))
            .filter(|it| it.is_resting() && !it.is_stopped())
            .find_map(|it| Some((it, rail.trip_for_portion(host, it)?)));
        let Some((other, trip)) = found else { return };
        let (halt, added) = (run.halts[0], other.formation.length_m(self.world.catalogue()));
        // The host is to be in front when they leave, so that it is the first away when they split.
        let route =
            rail.route(host.duty.pattern).and_then(Result::ok).filter(|_| run.holds_only_a_berth());
        let is_ahead = route.is_some_and(|it| it.after(&run.cursor.leg).any(|leg| leg.reverses));
        let berth_end = if run.holds_only_a_berth() {
            run.motion.end()
        } else {
            2.0 * halt.at - halt.berth_from - run.motion.traction.length
        };
        let least = halt.berth_from + run.motion.traction.length + added;
        let (other, position) =
            (other.id, (halt.at + if is_ahead { added } else { 0.0 }).max(least).min(berth_end));
        if least < berth_end + HAIR_M {
            self.give_trip(other, trip);
            self.couple([id, other], (is_ahead, false), position);
        }
    }

    /// Ends the sharing of a platform, unless the guest is still in it or on its way. Gives that guest.
    pub(super) fn guest_of(&mut self, id: VehicleId) -> Option<VehicleId> {
        let Some(Tie::Hosts(guest)) = self.fleet[id].tie else { return None };
        let mut ways = self.fleet.run(guest).into_iter().flat_map(|run| run.ways());
        if ways.any(|way| self.railway.usage.holder(way.piece()) == Some(id)) {
            return Some(guest);
        }
        drop(ways);
        (self.fleet[id].tie, self.fleet[guest].tie) = (None, None);
        None
    }

    /// Frees a vehicle that is about to leave the track from its other portion.
    pub(super) fn untie(&mut self, id: VehicleId) {
        match self.fleet[id].tie {
            Some(Tie::Carries { other, .. }) => {
                let call = self.view().progress(&self.fleet[other]);
                self.stable(other);
                self.fleet[other].returns_at = Some(call);
            }
            Some(Tie::CarriedBy(host)) => drop(self.uncouple(host)),
            Some(Tie::Hosts(other) | Tie::Visits(other)) => {
                [id, other].into_iter().for_each(|it| self.railway.release_for(&self.fleet[it]));
                (self.fleet[id].tie, self.fleet[id].place, self.fleet[other].tie) =
                    (None, None, None);
                self.railway.reserve_for(&self.fleet[other]);
            }
            None => {}
        }
    }
}

impl RailView<'_> {
    /// The trip that a portion would make with a train that stands at a platform.
    fn trip_for_portion(&self, host: &Vehicle, portion: &Vehicle) -> Option<TripId> {
        let (line, start) = (portion.duty.line, host.duty.timetabled_start()?);
        let service =
            self.service(line).filter(|it| it.line.coupled_to == Some(host.duty.pattern))?;
        let call = service.coupled()?.own_call(host.halt()?.call)?;
        let is_meant = match portion.duty.timetabled_start() {
            Some(own) => own == start && portion.returns_at.unwrap_or(0) == call,
            None => call == 0 && start > service.last_trip && service.line.has_start(start),
        };
        is_meant.then_some(TripId { line, start })
    }
}

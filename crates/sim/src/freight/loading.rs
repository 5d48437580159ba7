//! Loading, unloading and delivering.

use ensen_world::StationId;

use super::ways::rides_from;
use super::{Carried, Consignment, Shipper};
use crate::events::{Event, Payment};
use crate::fleet::{Vehicle, Wait};
use crate::ids::VehicleId;
use crate::ledger::{AccountId, LedgerCategory};
use crate::service::Stop;

/// Loading takes so many times as long where there is no crane.
const BY_HAND: f64 = 3.0;
/// Of its price, for cargo that is late.
const LATE: f64 = 0.5;

impl Shipper<'_> {
    /// As a train with wagons comes to a stop.
    pub fn receive(&mut self, id: VehicleId, here: StationId, call: usize) {
        self.catch_up_on_ways();
        let moved = self.unload(id, here) + self.load(id, here, call);
        let (formation, pattern) = (self.fleet[id].formation, self.fleet[id].duty.pattern);
        let wagons = formation.wagon_count() as f64 * f64::from(moved)
            / f64::from(formation.tonnes(self.world.catalogue()).max(1));
        let seconds = Stop::DWELL_SECONDS
            + Stop::WAGON_SECONDS * wagons / 2.0
                * if self.world.is_terminal(here) { 1.0 } else { BY_HAND };
        let boarding =
            self.railway.service(pattern).map_or(0, |it| it.line.boarding(call, self.clock));
        let driver = self.weigh(id);
        if let Some(halt) = self.fleet[driver]
            .place
            .as_mut()
            .and_then(|run| run.halts.front_mut())
            .filter(|_| moved > 0)
        {
            halt.crush = halt
                .crush
                .max((self.clock.on_face(seconds) - boarding).clamp(0, u16::MAX.into()) as u16);
        }
    }

    /// While it stands there, and as it leaves.
    pub fn top_up(&mut self, id: VehicleId, here: StationId, call: usize) {
        self.catch_up_on_ways();
        if self.load(id, here, call) > 0 {
            self.weigh(id);
        }
    }

    fn catch_up_on_ways(&mut self) {
        if self.freight.ways.is_none() {
            self.catch_up();
        }
    }

    pub(super) fn load_standing_trains(&mut self) {
        let lines = self.lines.iter().filter(|(_, line)| line.formation.has_wagons());
        let standing =
            lines.flat_map(|(id, _)| self.fleet.on_line(id)).filter(|it| it.duty.yard.is_none());
        let standing: Vec<_> = standing.filter_map(|it| Some((it.id, *it.halt()?))).collect();
        for (id, halt) in standing {
            self.top_up(id, halt.station, halt.call);
        }
    }

    /// Gives the vehicle that drives it, which now has the weight of all that is aboard.
    fn weigh(&mut self, id: VehicleId) -> VehicleId {
        let driver = self.fleet[id].carrier().unwrap_or(id);
        let traction = self.rail().traction_of(&self.fleet[driver]);
        if let Some(run) = &mut self.fleet[driver].place {
            run.motion.re_form(traction, run.motion.position);
        }
        driver
    }

    fn unload(&mut self, id: VehicleId, here: StationId) -> u32 {
        let Some(aboard) = self.freight.aboard.get_mut(&id) else { return 0 };
        let line = self.railway.service(self.fleet[id].duty.pattern).map(|it| &it.line);
        // Its line may no longer go where it was bound.
        let is_off_route = |it: &Carried| {
            line.is_none_or(|line| line.stops.iter().all(|stop| stop.station != it.until))
        };
        let leaving: Vec<Carried> =
            aboard.extract_if(.., |it| it.until == here || is_off_route(it)).collect();
        if aboard.is_empty() {
            self.freight.aboard.remove(&id);
        }
        let (line, company, tonnes) = (
            self.fleet[id].duty.line,
            self.fleet[id].owner,
            leaving.iter().map(|it| it.consignment.tonnes).sum(),
        );
        for Carried { mut consignment, from, seconds, .. } in leaving {
            self.fleet[id].unstow(consignment.cargo, consignment.tonnes);
            match consignment.rides.iter_mut().find(|ride| ride.0 == line) {
                Some(ride) => ride.2 = ride.2.saturating_add(seconds),
                None => consignment.rides.push((line, company, seconds)),
            }
            if self
                .freight
                .ways
                .as_ref()
                .and_then(|it| it.seconds(consignment.cargo, consignment.to, here))
                == Some(0)
            {
                self.deliver(&consignment, from);
                self.count_towards_contracts(&consignment, company);
            } else {
                self.freight.waiting.entry(here).or_default().push(consignment);
            }
        }
        tonnes
    }

    fn deliver(&mut self, consignment: &Consignment, loaded_at: StationId) {
        self.freight.note_delivery(consignment);
        let price = f64::from(consignment.price)
            * f64::from(self.earnings)
            * f64::from(consignment.tonnes)
            * if self.clock.tick > consignment.due { LATE } else { 1.0 };
        let all: f64 = consignment.rides.iter().map(|ride| f64::from(ride.2)).sum();
        for &(line, company, seconds) in &consignment.rides {
            self.events.report(Event::Paid(Payment {
                accounts: [AccountId::Line(line), AccountId::Station(loaded_at)].map(Some),
                ..Payment::new(
                    company,
                    LedgerCategory::Freight,
                    (price * f64::from(seconds) / all.max(1.0)) as i64,
                )
            }));
        }
    }

    fn load(&mut self, id: VehicleId, here: StationId, call: usize) -> u32 {
        let is_out = is_on_track(&self.fleet[id]);
        let (vehicle, freight, mut loaded) = (&mut self.fleet[id], &mut *self.freight, 0);
        let service = self
            .railway
            .service(vehicle.duty.pattern)
            .filter(|it| is_out && it.line.call(call).station == here);
        let (Some(service), Some(heap), Some(ways)) =
            (service, freight.waiting.get_mut(&here), &freight.ways)
        else {
            return 0;
        };
        let rides: Vec<_> = rides_from(service, call).collect();
        for waiting in heap.iter_mut() {
            let Some((until, seconds)) = ways.best_ride((waiting.cargo, waiting.to), here, &rides)
            else {
                continue;
            };
            // On a line that turns back, it waits for the train to come by again instead of riding there and back.
            if rides.iter().take_while(|it| it.0 != until).any(|it| it.0 == here) {
                continue;
            }
            let tonnes = vehicle.stow(self.world.catalogue(), waiting.cargo, waiting.tonnes);
            if tonnes > 0 {
                (waiting.tonnes, loaded) = (waiting.tonnes - tonnes, loaded + tonnes);
                let consignment = Consignment { tonnes, ..waiting.clone() };
                freight.aboard.entry(id).or_default().push(Carried {
                    consignment,
                    from: here,
                    until,
                    seconds,
                });
            }
        }
        heap.retain(|it| it.tonnes > 0);
        loaded
    }

    /// Cargo goes back to where it was loaded if its train has been sold, changed or taken off the track.
    pub(super) fn take_back_stranded(&mut self) {
        let is_stranded = |id: &VehicleId, aboard: &mut Vec<Carried>| {
            let tonnes =
                aboard.iter().fold(0, |sum: u32, it| sum.saturating_add(it.consignment.tonnes));
            self.fleet.get(*id).is_none_or(|it| !is_on_track(it) || it.tonnes() != tonnes)
        };
        for (id, aboard) in self.freight.aboard.extract_if(.., is_stranded).collect::<Vec<_>>() {
            for Carried { consignment, from, .. } in aboard {
                self.freight.waiting.entry(from).or_default().push(consignment);
            }
            if self.fleet.get(id).is_some() {
                self.fleet[id].wagon_loads.clear();
                self.weigh(id);
            }
        }
    }
}

fn is_on_track(vehicle: &Vehicle) -> bool {
    vehicle.place.is_some()
        || vehicle.carrier().is_some()
        || matches!(vehicle.wait, Some(Wait::Beyond(_)))
}

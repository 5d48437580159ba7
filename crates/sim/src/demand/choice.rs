//! Who sets out, when, and for where.
//!
//! Residents choose among the places that the railway reaches, by their size and their distance,
//! or else stay near home. Each kind of rider then picks the journey that suits it, and takes that as
//! far as it beats going by road.

use ensen_world::{StationId, Use};
use rand::RngExt;
use smallvec::SmallVec;

use super::journey::{EARLY_SECONDS, Journey};
use super::riders::{Demands, Rider};
use super::{CYCLE_SECONDS, CYCLE_SHARE, CYCLE_TICKS, Demand, StationDemand};
use crate::clock::{Clock, DAY, TICKS_PER_SECOND};
use crate::fleet::Load;
use crate::road::Drive;
use crate::service::Days;

/// The usual fare: for a journey, and for each tile as the crow flies.
const FARE: [f32; 2] = [6.0, 0.2];
/// To get a car out, and to park it.
const PARKING_SECONDS: f32 = 155.0;
/// Beyond the map a tile costs less, and the road is a motorway.
const FARE_BEYOND: f32 = 0.08;
const ROAD_BEYOND: f32 = 1.1;
/// A place this many tiles away draws half as many.
const FAR: f32 = 160.0;
/// Far more than any town sends to one place in a cycle.
const MAX_CROWD: u32 = 50_000;
/// A crowd for one journey comes in at most so many parties.
const PARTIES: u32 = 6;

pub(crate) fn tiles_between(from: &StationDemand, to: &StationDemand) -> f32 {
    by_the_tile([from, to], [1.0; 2])
}

/// At one rate on the map, and another beyond it.
fn by_the_tile([from, to]: [&StationDemand; 2], rates: [f32; 2]) -> f32 {
    rates[0] * (to.at - from.at).as_vec2().length()
        + rates[1] * (from.tiles_beyond() + to.tiles_beyond())
}

/// Of those who make a trip, the share that takes the train.
fn rail_share(by_road: f32, by_rail: f32) -> f32 {
    let advantage = by_road / by_rail.max(1.0);
    let odds = advantage * advantage * advantage * advantage;
    odds / (1.0 + odds)
}

/// The ways from one station to another.
pub(super) struct Connection<'a> {
    pub to: &'a StationDemand,
    /// From 1 next door towards 0.
    pub nearness: f32,
    /// Seconds, and how many of those go to queues and level crossings.
    pub by_road: f32,
    pub in_queues: f32,
    pub ways: SmallVec<(&'a Journey, Demands), 2>,
}

impl Connection<'_> {
    /// The way that a rider likes best, and the share of such riders who take it.
    pub fn choice_of(&self, rider: Rider) -> (usize, f32) {
        let weights = self.ways.iter().map(|(_, demands)| demands.weight(rider)).enumerate();
        let (way, weight) = weights.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f32::MAX));
        (way, rail_share(self.by_road, weight))
    }

    pub fn on_average(mut self) -> Self {
        self.ways.iter_mut().for_each(|(journey, demands)| *demands = demands.on_average(journey));
        self
    }
}

impl Demand {
    /// For one person's whole journey, at `fares` per cent of the usual.
    fn fare(&self, [from, to]: [&StationDemand; 2], journey: &Journey, fares: f32) -> f32 {
        let usual = |from, to| FARE[0] + by_the_tile([from, to], [FARE[1], FARE_BEYOND]);
        let dearer = journey.rides.iter().filter(|ride| ride.surcharge > 0);
        let surcharges = dearer.filter_map(|ride| {
            Some(
                usual(self.at(ride.from)?, self.at(ride.until)?) * f32::from(ride.surcharge)
                    / 100.0,
            )
        });
        let foreign =
            journey.rides.iter().filter(|ride| self.rival_lines.contains(&ride.line)).count();
        let fares = fares + (100.0 - fares) * foreign as f32 / journey.rides.len() as f32;
        (usual(from, to) + surcharges.sum::<f32>()) * fares / 100.0
    }

    /// `journeys` are from that station, in order of their destinations.
    pub(super) fn connections<'a>(
        &'a self,
        from: &'a StationDemand,
        journeys: &'a [Journey],
        fares: f32,
    ) -> impl Iterator<Item = Connection<'a>> {
        journeys.chunk_by(|a, b| a.destination == b.destination).filter_map(move |ways| {
            let id = ways[0].destination;
            let to = self.at(id)?;
            let (tiles, walks) = (tiles_between(from, to), from.mean_walk + to.mean_walk);
            let ways = ways
                .iter()
                .map(|way| (way, Demands::of(way, walks, self.fare([from, to], way, fares))));
            let nearness = 1.0 / (1.0 + tiles * tiles / (FAR * FAR));
            let drive = from
                .drives
                .to(id)
                .unwrap_or_else(|| Drive::by_back_ways(by_the_tile([from, to], [1.0, 0.0])));
            let beyond = by_the_tile([from, to], [0.0, ROAD_BEYOND]);
            let by_road =
                (PARKING_SECONDS + drive.seconds(self.rush) + beyond) * self.slowness_of_roads;
            let in_queues = drive.seconds(self.rush) - drive.free;
            Some(Connection { to, nearness, by_road, in_queues, ways: ways.collect() })
        })
    }

    /// Adds up what can be reached from a station.
    pub(super) fn assess(&mut self, id: StationId, journeys: &[Journey], fares: f32) {
        let Some(station) = self.at(id) else { return };
        let riders = [Rider::Commuter, Rider::Shopper, Rider::Pupil, Rider::Tourist];
        let trips = riders.map(|rider| rider.habits().trips[0]);
        let at_home = |index: usize| {
            0.3 * station.attraction(Use::PURPOSES[index])
                + 0.4 * trips[index] * station.residents()
                + 1.0
        };
        let (mut choice, mut by_rail, mut access): ([f32; 4], _, _) =
            (std::array::from_fn(at_home), [0.0; 4], 0.0);
        for connection in self.connections(station, journeys, fares.max(self.fares_lately as f32)) {
            let connection = connection.on_average();
            let (to, nearness, shares) =
                (connection.to, connection.nearness, riders.map(|it| connection.choice_of(it).1));
            for (index, purpose) in Use::PURPOSES.into_iter().enumerate() {
                choice[index] += to.attraction(purpose) * nearness;
                by_rail[index] += to.attraction(purpose) * nearness * shares[index];
            }
            access += to.draw.iter().sum::<f32>() * nearness * shares[0];
        }
        access *= self.prosperity;
        let rail_trips = (0..4).map(|index| trips[index] * by_rail[index] / choice[index]);
        let rail_share = rail_trips.sum::<f32>() / trips.iter().sum::<f32>();
        if let Some(station) = self.at_mut(id) {
            // These fade only slowly, so that a night without trains does not count against a place.
            let cycles = if station.plans_ahead { super::CYCLES_PER_SURVEY } else { 1 };
            let fading = 1.0 - 0.4 * CYCLE_SHARE * cycles as f32;
            (station.access, station.rail_share) =
                (access.max(station.access * fading), rail_share.max(station.rail_share * fading));
            station.choice = choice;
        }
    }

    /// All the trips that people wish to begin at a station in the next `cycles`, out from home and back to it.
    pub(crate) fn set_out(
        &mut self,
        id: StationId,
        (journeys, cycles): (&[Journey], u64),
        clock: &Clock,
        fares: f32,
    ) -> Vec<Load> {
        let mut owed = self.chance.random::<f32>();
        let Some(station) = self.at(id) else { return Vec::new() };
        let time = clock.now() + clock.on_face((cycles * CYCLE_SECONDS) as f64 / 2.0);
        let (hour, day) = (
            (time.rem_euclid(DAY) / 3600) as usize,
            usize::from(Days::Holidays.includes(time.div_euclid(DAY))),
        );
        let rates = Rider::ALL.map(Rider::habits).map(|it| {
            it.hours.map(|hours| it.trips[day] * f32::from(hours[hour]) * 0.24 * CYCLE_SHARE)
        });
        let mut crowds = Vec::new();
        for connection in self.connections(station, journeys, fares) {
            let mut takers: SmallVec<f32, 2> = connection.ways.iter().map(|_| 0.0).collect();
            for (rider, [out, back]) in
                Rider::ALL.into_iter().zip(rates).filter(|it| it.1 != [0.0; 2])
            {
                let from = |home: &StationDemand, place: &StationDemand| {
                    let attraction = place.attraction(rider.purpose()) * connection.nearness;
                    home.residents() * attraction
                        / home.choice[rider.habits().purpose].max(attraction).max(1.0)
                };
                let (way, share) = connection.choice_of(rider);
                takers[way] += share
                    * (out * from(station, connection.to) + back * from(connection.to, station));
            }
            if let Some(festival) = self.festival {
                let ([out, back], (way, share)) =
                    (festival.trips(time), connection.choice_of(Rider::Tourist));
                let visitors = match festival.station {
                    place if place == id => back * connection.to.residents(),
                    place if place == connection.ways[0].0.destination => out * station.residents(),
                    _ => 0.0,
                };
                takers[way] += share * visitors * connection.nearness * CYCLE_SHARE;
            }
            for (takers, (journey, demands)) in takers.into_iter().zip(connection.ways) {
                owed += takers * cycles as f32 * (0.4 + 0.6 * station.content);
                crowds.extend((owed >= 1.0).then(|| {
                    (journey.clone(), (owed as u32).min(MAX_CROWD), demands.fare * self.earnings)
                }));
                owed = owed.fract();
            }
        }
        let (mut loads, ticks) =
            (Vec::new(), |seconds: f32| (seconds * TICKS_PER_SECOND as f32) as u64);
        for (journey, crowd, each) in crowds {
            let (parties, first) = (crowd.div_ceil(4).min(PARTIES), journey.rides[0]);
            for count in (0..parties).map(|party| (crowd + party) / parties) {
                let since = match first.leaves {
                    Some(leaves) => leaves
                        .saturating_sub(self.chance.random_range(1..ticks(2.0 * EARLY_SECONDS)))
                        .max(clock.tick),
                    None => {
                        clock.tick
                            + ticks(journey.at_home + first.walk)
                            + self.chance.random_range(0..cycles * CYCLE_TICKS)
                    }
                };
                let (destination, fare, plan) =
                    (journey.destination, (each * count as f32).round() as u32, journey.plan());
                loads.push(Load { destination, count, since, due: since, fare, plan });
            }
        }
        loads
    }
}

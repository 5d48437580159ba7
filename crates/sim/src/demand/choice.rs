//! Who sets out, when, and for where.
//!
//! Residents choose among the places that the railway reaches, by their size and their distance,
//! or else stay near home. They then take the train as far as it beats going by road.

use ensen_world::{StationId, Use};
use rand::RngExt;

use super::{CYCLE_SECONDS, CYCLE_SHARE, CYCLE_TICKS, Demand, StationDemand};
use crate::clock::{Clock, DAY};
use crate::fleet::{Cargo, Load};
use crate::service::Days;

/// The usual fare: for a journey, and for each tile as the crow flies.
const FARE: [f32; 2] = [6.0, 0.2];
/// Seconds that people would give to save one unit of money.
const SECONDS_PER_COIN: f32 = 5.0;
/// By road, in seconds: to get going, and for each tile.
const ROAD: [f32; 2] = [110.0, 4.6];
/// A place this many tiles away draws half as many.
const FAR: f32 = 160.0;
/// Far more than any town sends to one place in a cycle.
const MAX_CROWD: u32 = 50_000;
/// A crowd for one place comes in at most so many parties.
const PARTIES: u32 = 6;

/// Round trips that a resident makes in a day, for each of [`Use::PURPOSES`]: on weekdays, and on holidays.
const TRIPS: [[f32; 4]; 2] = [[0.5, 0.22, 0.14, 0.05], [0.1, 0.42, 0.0, 0.3]];
/// For each purpose, the per cent of trips out and of trips home that begin in each hour.
#[rustfmt::skip]
const HOURS: [[[u8; 24]; 2]; 4] = [
    [[0,0,0,0,0,3,12,28,26,12,5,3,3,3,2,1,1,1,0,0,0,0,0,0], [1,0,0,0,0,0,0,0,0,0,0,1,2,2,2,4,8,22,24,14,8,6,4,2]],
    [[0,0,0,0,0,0,0,1,3,8,13,13,10,10,10,9,8,7,5,2,1,0,0,0], [0,0,0,0,0,0,0,0,0,1,4,8,10,10,10,10,11,11,10,7,5,2,1,0]],
    [[0,0,0,0,0,0,10,48,36,4,1,1,0,0,0,0,0,0,0,0,0,0,0,0], [0,0,0,0,0,0,0,0,0,0,0,0,3,4,10,30,28,15,7,3,0,0,0,0]],
    [[0,0,0,0,0,1,2,5,10,17,17,12,8,8,6,4,3,3,3,1,0,0,0,0], [0,0,0,0,0,0,0,0,0,0,1,3,5,6,9,13,15,14,11,8,7,5,2,1]],
];

pub(crate) fn tiles_between(from: &StationDemand, to: &StationDemand) -> f32 {
    (to.at - from.at).as_vec2().length()
}

/// One way between two stations.
#[derive(Clone, Copy)]
struct Connection {
    /// From 1 next door towards 0.
    nearness: f32,
    /// Of those who make the trip, the share that takes the train.
    rail_share: f32,
}

/// For one person's whole journey, at `fares` per cent of the usual.
fn fare(from: &StationDemand, to: &StationDemand, fares: f32) -> f32 {
    (FARE[0] + FARE[1] * tiles_between(from, to)) * fares / 100.0
}

impl Demand {
    /// Every other station that can be reached from one, but not on foot.
    fn connections<'a>(
        &'a self,
        id: StationId,
        from: &'a StationDemand,
        fares: f32,
    ) -> impl Iterator<Item = (StationId, &'a StationDemand, Connection)> {
        self.stations().filter_map(move |(other, to)| {
            let (.., seconds) = to.way_from(id, from).filter(|(start, ..)| *start != other)?;
            let tiles = tiles_between(from, to);
            let by_rail =
                from.mean_walk + seconds + to.mean_walk + SECONDS_PER_COIN * fare(from, to, fares);
            let advantage = (ROAD[0] + ROAD[1] * tiles) / by_rail;
            let odds = advantage * advantage * advantage * advantage;
            let nearness = 1.0 / (1.0 + tiles * tiles / (FAR * FAR));
            Some((other, to, Connection { nearness, rail_share: odds / (1.0 + odds) }))
        })
    }

    /// Adds up what can be reached from a station.
    pub(super) fn assess(&mut self, id: StationId, fares: f32) {
        let Some(station) = self.at(id) else { return };
        let at_home = |(purpose, trips): (Use, f32)| {
            0.3 * station.attraction(purpose) + 0.4 * trips * station.residents() + 1.0
        };
        let mut choice: [f32; 4] =
            std::array::from_fn(|index| at_home((Use::PURPOSES[index], TRIPS[0][index])));
        let (mut by_rail, mut access) = ([0.0; 4], 0.0);
        for (_, to, Connection { nearness, rail_share }) in self.connections(id, station, fares) {
            for (index, purpose) in Use::PURPOSES.into_iter().enumerate() {
                choice[index] += to.attraction(purpose) * nearness;
                by_rail[index] += to.attraction(purpose) * nearness * rail_share;
            }
            access += to.draw.iter().sum::<f32>() * nearness * rail_share;
        }
        let trips = (0..4).map(|index| TRIPS[0][index] * by_rail[index] / choice[index]);
        let rail_share = trips.sum::<f32>() / TRIPS[0].iter().sum::<f32>();
        if let Some(station) = self.at_mut(id) {
            // These fade only slowly, so that a night without trains does not count against a place.
            let fading = 1.0 - 0.4 * CYCLE_SHARE;
            (station.access, station.rail_share) =
                (access.max(station.access * fading), rail_share.max(station.rail_share * fading));
            station.choice = choice;
        }
    }

    /// All the trips that begin at a station in the next cycle, out from home and back to it.
    pub(crate) fn set_out(&mut self, id: StationId, clock: &Clock, fares: f32) -> Vec<Load> {
        let mut owed = self.chance.random::<f32>();
        let Some(station) = self.at(id) else { return Vec::new() };
        let time = clock.now() + clock.on_face(CYCLE_SECONDS as f64 / 2.0);
        let (hour, trips) = (
            (time.rem_euclid(DAY) / 3600) as usize,
            TRIPS[usize::from(Days::Holidays.includes(time.div_euclid(DAY)))],
        );
        let rate = |purpose: usize, leg: usize| {
            trips[purpose] * f32::from(HOURS[purpose][leg][hour]) * 0.24 * CYCLE_SHARE
        };
        let mut crowds = Vec::new();
        for (to, there, Connection { nearness, rail_share }) in self.connections(id, station, fares)
        {
            let wishing = Use::PURPOSES.into_iter().enumerate().map(|(index, purpose)| {
                let from = |home: &StationDemand, place: &StationDemand| {
                    let attraction = place.attraction(purpose) * nearness;
                    home.residents() * attraction / home.choice[index].max(attraction).max(1.0)
                };
                rate(index, 0) * from(station, there) + rate(index, 1) * from(there, station)
            });
            owed += wishing.sum::<f32>() * rail_share * (0.4 + 0.6 * station.content);
            crowds.extend(
                (owed >= 1.0)
                    .then(|| (to, (owed as u32).min(MAX_CROWD), fare(station, there, fares))),
            );
            owed = owed.fract();
        }
        let mut loads = Vec::new();
        for (destination, crowd, each) in crowds {
            let parties = crowd.div_ceil(4).min(PARTIES);
            let counts = (0..parties).map(|party| (crowd + party) / parties);
            loads.extend(counts.map(|count| Load {
                cargo: Cargo::Passengers,
                destination,
                count,
                since: clock.tick + self.chance.random_range(0..CYCLE_TICKS),
                fare: (each * count as f32).round() as u32,
            }));
        }
        loads
    }
}

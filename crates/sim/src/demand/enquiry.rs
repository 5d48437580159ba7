//! What players and goals can ask about journeys. The answers are for leaving now.

use ensen_world::{StationId, TilePos};

use super::journey::Journey;
use super::riders::{Burden, Demands, Rider};
use super::{Demand, MAX_DESTINATIONS};

/// How one kind of rider goes from one station to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Itinerary {
    pub journey: Journey,
    pub demands: Demands,
    /// The usual walks to its first station, and from its last.
    pub walks: [f32; 2],
    pub seconds_by_road: f32,
    /// Of those, in queues and at level crossings.
    pub seconds_in_queues: f32,
    /// Of such riders who make the trip.
    pub rail_share: f32,
    /// What keeps most of the others away, leaving out the ride itself.
    pub worst: Burden,
}

fn quickest<'a>(journeys: impl Iterator<Item = &'a Journey>) -> Option<f32> {
    journeys.map(Journey::usual_seconds).min_by(f32::total_cmp)
}

impl Demand {
    fn all_journeys_from(&self, from: StationId) -> Vec<Journey> {
        self.journeys_from(from, self.guide.made_at, usize::MAX)
    }

    /// The usual train time to every station that can be reached from one, on foot or by rail.
    pub fn seconds_from(&self, from: StationId) -> Vec<(StationId, f32)> {
        let footpaths = self
            .at(from)
            .into_iter()
            .flat_map(|it| [(from, 0)].into_iter().chain(it.footpaths.iter().copied()));
        let journeys = self.all_journeys_from(from);
        let by_rail = journeys.chunk_by(|a, b| a.destination == b.destination);
        let by_rail =
            by_rail.filter_map(|ways| Some((ways[0].destination, quickest(ways.iter())?)));
        footpaths.map(|(to, walk)| (to, walk.into())).chain(by_rail).collect()
    }

    pub fn seconds_between(&self, from: StationId, to: StationId) -> Option<f32> {
        self.seconds_from(from).into_iter().find(|it| it.0 == to).map(|it| it.1)
    }

    /// The quickest way by rail from one tile to another: its stations, and its train time with the walks at both ends.
    pub fn quickest_link(&self, from: TilePos, to: TilePos) -> Option<([StationId; 2], f32)> {
        let within_walk = |at: TilePos| {
            self.stations()
                .filter_map(move |(id, it)| Some((id, f32::from(it.catchment.walk(at)?))))
        };
        let ends: Vec<_> = within_walk(to).collect();
        let links = within_walk(from).filter(|_| !ends.is_empty()).flat_map(|(start, first)| {
            let journeys = self.all_journeys_from(start);
            ends.iter().filter_map(move |&(end, last)| {
                Some((
                    [start, end],
                    first + quickest(journeys.iter().filter(|it| it.destination == end))? + last,
                ))
            })
        });
        links.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// At `fares` per cent of the usual.
    pub fn itinerary(
        &self,
        [from, to]: [StationId; 2],
        rider: Rider,
        (tick, fares): (u64, u16),
    ) -> Option<Itinerary> {
        let (station, mut journeys) = (self.at(from)?, self.journeys_from(from, tick, usize::MAX));
        journeys.retain(|journey| journey.destination == to);
        let connection = self.connections(station, &journeys, fares.into()).next()?.on_average();
        let (way, rail_share) = connection.choice_of(rider);
        let (journey, demands) = connection.ways[way];
        let burdens =
            Burden::ALL.into_iter().zip(demands.burdens(rider)).filter(|it| it.0 != Burden::Ride);
        Some(Itinerary {
            journey: journey.clone(),
            demands,
            walks: [station.mean_walk, connection.to.mean_walk],
            seconds_by_road: connection.by_road,
            seconds_in_queues: connection.in_queues,
            rail_share,
            worst: burdens.max_by(|a, b| a.1.total_cmp(&b.1))?.0,
        })
    }

    /// The stations that people go to from one, the most attractive first.
    pub fn destinations(&self, from: StationId, tick: u64) -> Vec<StationId> {
        let journeys = self.journeys_from(from, tick, MAX_DESTINATIONS);
        let connections = self
            .at(from)
            .into_iter()
            .flat_map(|station| self.connections(station, &journeys, 100.0));
        let mut places: Vec<_> = connections
            .map(|it| (it.ways[0].0.destination, it.to.draw.iter().sum::<f32>() * it.nearness))
            .collect();
        places.sort_by(|a, b| b.1.total_cmp(&a.1));
        places.into_iter().map(|it| it.0).collect()
    }
}

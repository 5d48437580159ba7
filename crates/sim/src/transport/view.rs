//! What can be seen of passengers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ensen_world::track::{Sides, Way};
use ensen_world::{Crowd, StationId, TileRect, Uses, World};

use super::{Census, Transport};
use crate::demand::Demand;
use crate::fleet::{Fleet, Load};

/// What a station's panel tells of its people.
#[derive(Clone, Debug, PartialEq)]
pub struct StationLife {
    pub uses: Uses,
    /// On the platforms, by destination, most first.
    pub waiting: Vec<(StationId, u32)>,
    pub footfall: u32,
    pub content: f32,
    pub rail_share: f32,
}

#[derive(Clone, Copy)]
pub struct Passengers<'a> {
    pub(crate) tick: u64,
    pub(crate) world: &'a World,
    pub(crate) fleet: &'a Fleet,
    pub(crate) demand: &'a Demand,
    pub(crate) transport: &'a Transport,
}

impl Transport {
    pub(super) fn on_platform(&self, station: StationId, tick: u64) -> impl Iterator<Item = &Load> {
        self.queue(station)
            .into_iter()
            .flat_map(|queue| &queue.waiting)
            .filter(move |load| load.since <= tick)
    }

    pub(super) fn crowd(&self, station: StationId, tick: u64) -> u32 {
        self.on_platform(station, tick).map(|load| load.count).sum()
    }
}

impl Passengers<'_> {
    pub fn census(&self) -> Census {
        self.transport.census
    }

    /// On their way to a platform, on one, or aboard.
    pub fn travelling(&self) -> u64 {
        let waiting = self.transport.queues.iter().flat_map(|queue| &queue.waiting);
        let loads = waiting.chain(self.transport.stranded.iter().map(|(_, load)| load));
        loads
            .map(|load| load.count)
            .chain(self.fleet.iter().map(|vehicle| vehicle.load()))
            .map(u64::from)
            .sum()
    }

    /// The people on its platforms.
    pub fn crowd(&self, station: StationId) -> u32 {
        self.transport.crowd(station, self.tick)
    }

    /// How full a station's platforms are, where 1 is packed.
    pub fn crowding(&self, station: StationId) -> f32 {
        const PACKED_PER_TILE: f32 = 50.0;
        let pieces = self.world.network().at_station(station).iter();
        let tiles: f32 =
            pieces.map(|&id| self.world.network()[id].centreline().length() as f32).sum();
        self.crowd(station) as f32 / (PACKED_PER_TILE * tiles.max(1.0))
    }

    pub fn life_at(&self, id: StationId) -> Option<StationLife> {
        let (station, mut by_destination) = (self.demand.at(id)?, BTreeMap::new());
        for load in self.transport.on_platform(id, self.tick) {
            *by_destination.entry(load.destination).or_insert(0) += load.count;
        }
        let mut waiting: Vec<_> = by_destination
            .into_iter()
            .filter(|(to, _)| self.world.station(*to).is_some())
            .collect();
        waiting.sort_by_key(|&(_, count)| Reverse(count));
        Some(StationLife {
            uses: station.uses,
            waiting,
            footfall: station.footfall as u32,
            content: station.content,
            rail_share: station.rail_share,
        })
    }

    /// Each station's, spread over its platforms from their middles outwards.
    pub fn crowds(&self, area: TileRect) -> Vec<Crowd> {
        /// People to a tile of platform at which each thickness begins.
        const THICKNESSES: [u32; 4] = [1, 5, 14, 36];
        let (network, mut crowds) = (self.world.network(), Vec::new());
        for (station, it) in self.demand.stations().filter(|(_, it)| area.grown(16).contains(it.at))
        {
            let faces = network.at_station(station).iter().flat_map(|&id| {
                let sides = network[id].platform.map(|platform| platform.sides);
                let is_there = [sides != Some(Sides::Right), sides != Some(Sides::Left)];
                [false, true]
                    .into_iter()
                    .zip(is_there)
                    .filter(|side| side.1)
                    .map(move |side| Way::new(id, side.0))
            });
            let mut faces: Vec<Way> = faces.collect();
            faces.sort_by_key(|way| {
                Reverse((network[way.piece()].start.tile() - it.at).length_squared())
            });
            let (people, count) = (self.crowd(station), faces.len() as u32);
            crowds.extend((0..).zip(faces).filter_map(|(index, way)| {
                let thickness =
                    THICKNESSES.iter().rposition(|&least| least <= (people + index) / count)?;
                Some(Crowd { way, thickness: thickness as u8 })
            }));
        }
        crowds
    }
}

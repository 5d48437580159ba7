//! A station as people see it.

use super::drives::Drives;
use ensen_world::{StationId, TILE_METRES, TilePos, Use, Uses, World};
use serde::{Deserialize, Serialize};

use super::{CYCLE_SHARE, Catchment, Demand, closeness};
use crate::audit::{is_amount, is_count};
use crate::places::Gateway;

/// People change between stations that are no further apart on foot than this many seconds.
const LONGEST_CHANGE: u8 = 60;

/// People walk so many seconds further to a railway station than to a stop in the street.
const LIKING_FOR_STATIONS: u8 = 40;
/// The mean walk to the station, in a city beyond the map.
const CITY_WALK: u8 = 60;

/// The footfalls at which a station gets a footbridge, a booking hall, a large building and a store.
const BUILDINGS: [f32; 4] = [500.0, 2000.0, 6000.0, 15_000.0];

/// What has happened at a station since its last visit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turnover {
    pub boarded: u32,
    pub alighted: u32,
    pub left_behind: u32,
}

impl Turnover {
    /// Being left behind is less of one than giving up.
    pub fn grievance(self, gave_up: u32) -> f32 {
        gave_up as f32 + 0.3 * self.left_behind as f32
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StationDemand {
    pub at: TilePos,
    pub platforms: Vec<TilePos>,
    /// It has only stops in the street.
    pub is_stop: bool,
    /// Whether builders there get their materials by rail.
    pub has_materials: bool,
    /// The people of the city beyond a gateway, and its kilometres. Only they use such a station.
    pub city: Option<(u32, u8)>,
    pub catchment: Catchment,
    /// Of the land as it was surveyed.
    pub surveyed: u64,
    /// Those whose catchments may overlap its own, the nearest first.
    pub neighbours: Vec<StationId>,
    /// To the nearest of them, in seconds.
    pub footpaths: Vec<(StationId, u8)>,
    /// Whether a line with trains calls.
    pub is_served: bool,
    /// Whether its journeys are planned only as it is surveyed.
    pub(crate) plans_ahead: bool,
    /// Of all the buildings that have no nearer station.
    pub uses: Uses,
    /// The same by [`Use`], with each counted by how near it is.
    pub draw: [f32; 5],
    pub mean_walk: f32,
    pub drives: Drives,

    /// For each purpose, all that its residents choose from.
    pub choice: [f32; 4],
    /// The people and places that can be reached from it, each counted by how easily.
    pub access: f32,
    /// Follows its access over days. Land prices go by this.
    pub repute: f32,
    /// Of its residents' trips, the share that goes by train.
    pub rail_share: f32,

    /// People on and off trains in a usual day.
    pub footfall: f32,
    /// From 0 to 1: how sure its passengers are of getting on.
    pub content: f32,
    /// How many of [`BUILDINGS`] its footfall has ever passed.
    pub building: u8,
}

impl StationDemand {
    pub(super) fn is_sound(&self, world: &World) -> bool {
        /// More than play can make by adding up sound amounts over every station.
        const MAX_SUM: f32 = 1e17;
        let (uses, sums) = (self.uses, [self.access, self.repute, self.footfall]);
        self.platforms.iter().chain([&self.at]).all(|&at| world.area().contains(at))
            && self.catchment.lies_within(world.area())
            && [self.mean_walk, self.rail_share]
                .iter()
                .chain(&self.draw)
                .all(|&amount| is_amount(amount))
            && sums.iter().chain(&self.choice).all(|sum| (0.0..MAX_SUM).contains(sum))
            && (0.0..=1.0).contains(&self.content)
            && self.drives.is_sound()
            && is_count(uses.homes | uses.jobs | uses.shops | uses.school | uses.sights)
    }

    #[inline]
    pub(super) fn tiles_beyond(&self) -> f32 {
        self.city.map_or(0.0, |(_, km)| f32::from(km) * (1000.0 / TILE_METRES as f32))
    }

    /// What draws people from elsewhere. Some visit other people's homes.
    #[inline]
    pub fn attraction(&self, purpose: Use) -> f32 {
        self.draw[purpose as usize]
            + if purpose == Use::Sights { 0.08 * self.residents() } else { 0.0 }
    }

    /// People walk to the station for which this is least.
    #[inline]
    fn rank(&self, id: StationId, walk: u8) -> (bool, u8, StationId) {
        (!self.is_served, walk + if self.is_stop { LIKING_FOR_STATIONS } else { 0 }, id)
    }

    #[inline]
    pub fn residents(&self) -> f32 {
        self.draw[Use::Homes as usize]
    }
}

/// People walk past a station that has no trains.
pub(super) fn nearest<'a>(
    stations: impl Iterator<Item = (StationId, &'a StationDemand)>,
    at: TilePos,
) -> Option<(StationId, &'a StationDemand, u8)> {
    let walks =
        stations.filter_map(|(id, station)| Some((id, station, station.catchment.walk(at)?)));
    walks.min_by_key(|&(id, station, walk)| station.rank(id, walk))
}

fn city_of(homes: u64) -> Uses {
    Uses { homes, jobs: homes / 2, shops: homes / 8, school: homes / 10, sights: homes / 20 }
}

fn platform_tiles(world: &World, id: StationId) -> Vec<TilePos> {
    let network = world.network();
    network
        .at_station(id)
        .iter()
        .map(|&id| network[id].start.tile())
        .chain(world.stops_of(id).iter().copied())
        .collect()
}

fn longest_walk(is_stop: bool) -> u8 {
    if is_stop { Catchment::LONGEST_TO_STOP } else { Catchment::LONGEST_WALK }
}

impl Demand {
    /// As it is now, even while the game is paused.
    pub fn catchment(&self, id: StationId, world: &World) -> Catchment {
        let platforms = platform_tiles(world, id);
        match self.at(id) {
            Some(station)
                if station.platforms == platforms
                    && station.surveyed == world.hash_around(station.catchment.area) =>
            {
                station.catchment.clone()
            }
            _ => Catchment::around(world, &platforms, longest_walk(world.is_street_stop(id))),
        }
    }

    /// Catches up with stations that were built, changed or closed.
    pub(super) fn find_stations(&mut self, world: &World, gateways: &[Gateway]) {
        let count = world.stations().last().map_or(0, |(id, _)| id.0 as usize + 1);
        let mut stations = std::mem::take(&mut self.stations);
        stations.resize(count.max(stations.len()), None);
        for (id, slot) in (0..).map(StationId).zip(&mut stations) {
            let Some(middle) =
                world.station_position(id).filter(|_| !world.is_yard(id) && !world.is_terminal(id))
            else {
                *slot = None;
                continue;
            };
            let (station, platforms) = (
                slot.get_or_insert_with(|| StationDemand {
                    content: 1.0,
                    ..StationDemand::default()
                }),
                platform_tiles(world, id),
            );
            let city = Gateway::of(gateways, id, world).map(|it| (it.people, it.km));
            if std::mem::replace(&mut station.city, city) != city {
                (station.catchment, station.surveyed) = Default::default();
                station.footpaths.clear();
            }
            station.is_stop = world.is_street_stop(id);
            if station.platforms != platforms {
                (station.at, station.platforms, station.surveyed) =
                    (TilePos::containing(middle.truncate()), platforms, 0);
            }
        }
        stations.truncate(count);

        let reach = |(id, station): (StationId, &Option<StationDemand>)| {
            station
                .as_ref()
                .map(|it| (Catchment::reach(world, &it.platforms, longest_walk(it.is_stop)), id))
        };
        let mut reaches: Vec<_> = (0..).map(StationId).zip(&stations).filter_map(reach).collect();
        reaches.sort_by_key(|(area, id)| (area.min.x, *id));
        stations.iter_mut().flatten().for_each(|station| station.neighbours.clear());
        for (index, &(area, id)) in reaches.iter().enumerate() {
            let abreast =
                reaches[index + 1..].iter().take_while(|(other, _)| other.min.x < area.max.x);
            for &(_, other) in
                abreast.filter(|(other, _)| other.intersection(area).size().min_element() > 0)
            {
                for (own, far) in [(id, other), (other, id)] {
                    stations[own.0 as usize]
                        .iter_mut()
                        .for_each(|station| station.neighbours.push(far));
                }
            }
        }
        let places: Vec<_> =
            stations.iter().map(|it| it.as_ref().map_or_default(|it| it.at)).collect();
        for StationDemand { at, neighbours, .. } in stations.iter_mut().flatten() {
            neighbours.sort_by_key(|other| (places[other.0 as usize] - *at).length_squared());
        }
        self.stations = stations;
    }

    /// Walks its catchment again, if the land has changed.
    pub(super) fn walk_catchment(&mut self, id: StationId, world: &World) {
        let Some(station) = self.at_mut(id).filter(|it| it.city.is_none()) else { return };
        let hash = world.hash_around(Catchment::reach(
            world,
            &station.platforms,
            longest_walk(station.is_stop),
        ));
        if std::mem::replace(&mut station.surveyed, hash) != hash {
            station.catchment =
                Catchment::around(world, &station.platforms, longest_walk(station.is_stop));
        }
        let Some(station) = self.at(id) else { return };
        let footpaths = station.neighbours.iter().filter_map(|&other| {
            let walk = self
                .at(other)
                .filter(|it| it.city.is_none())?
                .platforms
                .iter()
                .filter_map(|&at| station.catchment.walk(at))
                .min();
            Some((other, walk.filter(|&walk| walk <= LONGEST_CHANGE)?))
        });
        let footpaths = footpaths.collect();
        if let Some(station) = self.at_mut(id) {
            station.footpaths = footpaths;
        }
    }

    /// Takes stock of a station's last cycle.
    pub(crate) fn take_stock(&mut self, id: StationId, turnover: Turnover, gave_up: u32) {
        let Some(station) = self.at_mut(id) else { return };
        let Turnover { boarded, alighted, .. } = turnover;
        station.footfall += ((boarded + alighted) as f32 - station.footfall * CYCLE_SHARE) * 1.5;
        station.building = station
            .building
            .max(BUILDINGS.partition_point(|&least| least <= station.footfall) as u8);
        station.repute += (station.access - station.repute) * 0.3 * CYCLE_SHARE;
        let asked = boarded as f32 + turnover.grievance(gave_up);
        let content = if asked > 0.0 { boarded as f32 / asked } else { 1.0 };
        station.content += (content - station.content) * (asked / 400.0).clamp(CYCLE_SHARE, 0.08);
    }

    /// Whether a tile is nearer to this station than to any other, and if so how far.
    pub fn own_walk(&self, id: StationId, at: TilePos) -> Option<u8> {
        let station = self.at(id)?;
        let walk = station.catchment.walk(at)?;
        let is_better = |&other: &StationId| {
            self.at(other).is_some_and(|rival| {
                rival
                    .catchment
                    .walk(at)
                    .is_some_and(|its| rival.rank(other, its) < station.rank(id, walk))
            })
        };
        (!station.neighbours.iter().any(is_better)).then_some(walk)
    }

    pub(super) fn count_people(&mut self, id: StationId, world: &World) {
        let Some(station) = self.at(id) else { return };
        let (mut uses, mut draw, mut walked) = (Uses::default(), [0.0; 5], 0.0);
        let buildings =
            station.catchment.buildings(world).filter(|(at, ..)| self.own_walk(id, *at).is_some());
        let city = station.city.map(|(people, _)| (station.at, city_of(people.into()), CITY_WALK));
        for (_, own, walk) in buildings.chain(city) {
            uses += own;
            for which in Use::PURPOSES.into_iter().chain([Use::Homes]) {
                draw[which as usize] += own[which] as f32 * closeness(walk);
            }
            walked += own.total() as f32 * closeness(walk) * f32::from(walk);
        }
        if let Some(station) = self.at_mut(id) {
            (station.uses, station.draw, station.mean_walk) =
                (uses, draw, walked / draw.iter().sum::<f32>().max(1.0));
        }
    }
}

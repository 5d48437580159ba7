//! Who a firm's customers are, and how the freight lines lead to them.

use std::collections::{BTreeMap, BTreeSet};

use ensen_world::{CargoId, StationId, Structure, TilePos, TileRect, World};
use pathfinding::directed::dijkstra::dijkstra_all;
use serde::{Deserialize, Serialize};

use crate::places::Gateway;
use crate::rail::{RailView, Service};

/// A station serves an industry from so many tiles away.
const REACH: i32 = 4;
/// What it is worth to save cargo a change of trains.
const CHANGE_SECONDS: u32 = 300;
/// A lorry asks as much for loading as for so many tiles, and no more for going beyond the second.
const TILES: [f32; 2] = [30.0, 250.0];

/// Where a firm's cargo goes by rail.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Outlet {
    pub station: StationId,
    pub customer: TilePos,
    pub price: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ways {
    /// By cargo and customer: the seconds from each station that leads there.
    to_go: BTreeMap<(CargoId, TilePos), BTreeMap<StationId, u32>>,
    /// By firm.
    pub outlets: BTreeMap<TilePos, Outlet>,
}

fn stations_around(world: &World, plot: TileRect) -> BTreeSet<StationId> {
    let pieces = plot.grown(REACH).tiles().flat_map(|at| world.network().on_tile(at));
    pieces
        .filter_map(|&id| world.network()[id].platform.filter(|it| !it.is_siding()))
        .map(|it| it.station)
        .collect()
}

/// Of the industry or the gateway on a tile.
pub fn stations_serving(world: &World, at: TilePos) -> BTreeSet<StationId> {
    let industry = world.structure_at(at).filter(|it| world.industry(it).is_some());
    stations_around(world, industry.map_or(TileRect::of(at), |it| it.footprint(world.catalogue())))
}

/// All who take what a firm makes. No firm buys from one of its own kind.
pub(super) fn customers<'a>(
    world: &'a World,
    gateways: &'a [Gateway],
    maker: Structure,
    cargo: CargoId,
) -> impl Iterator<Item = TilePos> + 'a {
    let takes = move |it: &Structure| {
        it.kind != maker.kind && world.industry(it).is_some_and(|it| it.takes.contains(&cargo))
    };
    let gateways = gateways.iter().filter(move |_| world.catalogue().cargo(cargo).leaves_map);
    world.industries().filter(takes).map(|it| it.at).chain(gateways.map(|it| it.at))
}

pub(super) fn nearest(from: TilePos, places: impl Iterator<Item = TilePos>) -> Option<TilePos> {
    places.min_by_key(|&at| (at - from).length_squared())
}

/// For a tonne. The railway is paid what a lorry to the nearest customer would be, wherever it takes it.
pub(super) fn lorry_price(world: &World, cargo: CargoId, [from, to]: [TilePos; 2]) -> f32 {
    world.catalogue().cargo(cargo).price * (TILES[0] + (to - from).as_vec2().length().min(TILES[1]))
        / 100.0
}

/// The stations that cargo can ride to from a call, up to the end of the trip, with the seconds to each.
pub(super) fn rides_from(service: &Service, call: usize) -> impl Iterator<Item = (StationId, u32)> {
    let (line, count) = (&service.line, service.line.call_count());
    let route = service.route.as_ref().ok().filter(|_| !line.call(call).is_wait_only);
    let rides = route.into_iter().flat_map(move |route| {
        (call + 1..=count).scan(0, move |seconds: &mut u32, next| {
            *seconds = seconds.saturating_add(1 + route.running_seconds[next % count] as u32);
            Some((line.call(next), *seconds))
        })
    });
    rides.filter(|(stop, _)| !stop.is_wait_only).map(|(stop, seconds)| (stop.station, seconds))
}

/// By the station that each leads to: where from, and in how many seconds.
type Rides = BTreeMap<StationId, Vec<(StationId, u32)>>;

fn rides_by_cargo(rail: RailView) -> BTreeMap<CargoId, Rides> {
    let (catalogue, mut all) = (rail.world.catalogue(), BTreeMap::<CargoId, Rides>::new());
    for (id, service) in rail.railway.services().filter(|(_, it)| it.line.formation.has_wagons()) {
        let wagons = service
            .line
            .formation
            .rakes()
            .filter(|_| !rail.fleet.roster(rail.lines.head(id)).is_empty());
        let cargoes: BTreeSet<CargoId> =
            wagons.flat_map(|it| &catalogue.wagon(it.wagon).loads).map(|load| load.0).collect();
        for (cargo, call) in cargoes
            .into_iter()
            .flat_map(|it| (0..service.line.call_count()).map(move |call| (it, call)))
        {
            for (to, seconds) in rides_from(service, call) {
                all.entry(cargo)
                    .or_default()
                    .entry(to)
                    .or_default()
                    .push((service.line.call(call).station, seconds));
            }
        }
    }
    all
}

impl Ways {
    pub fn of(rail: RailView, gateways: &[Gateway]) -> Self {
        let (world, rides, mut ways) = (rail.world, rides_by_cargo(rail), Self::default());
        if rides.is_empty() {
            return ways;
        }
        let takers = world.industries().flat_map(|it| {
            world
                .industry(&it)
                .into_iter()
                .flat_map(|it| &it.takes)
                .map(move |&cargo| (cargo, it.at))
        });
        let exports = rides.keys().filter(|&&it| world.catalogue().cargo(it).leaves_map);
        let mut reached = BTreeMap::<(CargoId, StationId), Vec<TilePos>>::new();
        for (cargo, at) in
            takers.chain(exports.flat_map(|&cargo| gateways.iter().map(move |it| (cargo, it.at))))
        {
            let Some(rides) = rides.get(&cargo) else { continue };
            let ends = stations_serving(world, at);
            let back = |station: &Option<StationId>| -> Vec<(Option<StationId>, u32)> {
                match station {
                    None => ends
                        .iter()
                        .filter(|it| rides.contains_key(it))
                        .map(|&it| (Some(it), 0))
                        .collect(),
                    Some(to) => rides
                        .get(to)
                        .into_iter()
                        .flatten()
                        .map(|&(from, seconds)| (Some(from), seconds + CHANGE_SECONDS))
                        .collect(),
                }
            };
            let to_go = dijkstra_all(&None, back)
                .into_iter()
                .filter_map(|(station, (_, seconds))| Some((station?, seconds)));
            let to_go: BTreeMap<StationId, u32> = to_go.collect();
            to_go.keys().for_each(|&station| reached.entry((cargo, station)).or_default().push(at));
            ways.to_go.insert((cargo, at), to_go);
        }
        for maker in world.industries() {
            let Some(cargo) =
                world.industry(&maker).and_then(|it| it.makes).filter(|it| rides.contains_key(it))
            else {
                continue;
            };
            let stations = stations_serving(world, maker.at).into_iter();
            let choices = stations.flat_map(|station| {
                reached.get(&(cargo, station)).into_iter().flatten().map(move |&at| (station, at))
            });
            let choices = choices
                .filter(|&(_, at)| world.structure_at(at).is_none_or(|it| it.kind != maker.kind))
                .filter_map(|(station, at)| {
                    Some((
                        (at - maker.at).length_squared(),
                        ways.seconds(cargo, at, station).filter(|&it| it > 0)?,
                        station,
                        at,
                    ))
                });
            let Some((.., station, customer)) = choices.min() else { continue };
            let next_door =
                nearest(maker.at, customers(world, gateways, maker, cargo)).unwrap_or(customer);
            ways.outlets.insert(
                maker.at,
                Outlet {
                    station,
                    customer,
                    price: lorry_price(world, cargo, [maker.at, next_door]),
                },
            );
        }
        ways
    }

    pub fn seconds(&self, cargo: CargoId, customer: TilePos, from: StationId) -> Option<u32> {
        self.to_go.get(&(cargo, customer))?.get(&from).copied()
    }

    /// Of the rides that a train offers, the one to take, if any brings cargo nearer without a long way round.
    pub fn best_ride(
        &self,
        (cargo, customer): (CargoId, TilePos),
        here: StationId,
        rides: &[(StationId, u32)],
    ) -> Option<(StationId, u32)> {
        let least = self.seconds(cargo, customer, here)?;
        let onwards = rides.iter().filter_map(|&(station, seconds)| {
            let left = self.seconds(cargo, customer, station).filter(|&left| left < least)?;
            Some((seconds.saturating_add(left), station, seconds))
        });
        onwards
            .min()
            .filter(|best| best.0 / 2 <= least)
            .map(|(_, station, seconds)| (station, seconds))
    }
}

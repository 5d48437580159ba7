//! From trips to systems, sites and corridors.

use std::collections::{BTreeMap, BTreeSet};

use ensen_sim::Days;
use glam::DVec2;
use pathfinding::prelude::astar;

use crate::earth::Frame;
use crate::osm::Level;
use crate::place::framing::STATION_MARGIN;
use crate::place::grid::{clipped, stakes};
use crate::place::halts::{Halts, Run, edge_name};
use crate::place::tracks::{Guide, Tracks};
use crate::report::{Change, Report};
use crate::transit::{Mode, Transit};

/// In tiles: stops of one name are one place up to so far apart.
const SAME_PLACE: f64 = 14.0;
/// A hop that passes stations follows the stopping trains, if their way is at most so much longer.
const DETOUR: f64 = 1.3;
/// Routes get track of their own if more than this share of their trains would be within so many seconds of another.
const CLASHES: f64 = 0.04;
const HEADWAY: i32 = 75;
/// In tiles, from the map's edge to the middle of a gateway's platforms.
pub const GATEWAY_INSET: f64 = 4.0;

pub struct Site {
    pub halt: usize,
    pub at: DVec2,
    /// For a gateway, the tiles to the next station.
    pub beyond: Option<f64>,
    pub trips: usize,
    /// For each two corridors, the trips that go through from one to the other.
    pub through: BTreeMap<[usize; 2], usize>,
    pub corridors: Vec<usize>,
}

pub struct Corridor {
    pub ends: [usize; 2],
    /// Points about a tile apart.
    pub guide: Guide,
    /// It follows real track, and not a straight line.
    pub is_surveyed: bool,
    /// In steps, of its tunnels.
    pub depth: f32,
}

/// The busiest corridors come first.
pub struct Network {
    pub sites: Vec<Site>,
    pub corridors: Vec<Corridor>,
}

struct Place {
    name: String,
    at: DVec2,
    is_on_map: bool,
}

/// The places that a trip passes, each with its time if it calls there.
type Path = Vec<(usize, Option<i32>)>;

/// With the place of each stop.
fn places(transit: &Transit, frame: &Frame) -> (Vec<Place>, BTreeMap<usize, usize>) {
    let (mut places, mut by_name) = (Vec::<Place>::new(), BTreeMap::<&str, Vec<usize>>::new());
    let stops: BTreeSet<usize> = transit.calls_by(Mode::is_railway).collect();
    let of_stops = stops.into_iter().map(|index| {
        let stop = &transit.stops[index];
        let (at, namesakes) = (frame.point(stop.at), by_name.entry(&stop.name).or_default());
        let known = namesakes.iter().copied().find(|&it| places[it].at.distance(at) < SAME_PLACE);
        (
            index,
            known.unwrap_or_else(|| {
                namesakes.push(places.len());
                places.push(Place {
                    name: stop.name.clone(),
                    at,
                    is_on_map: frame.holds(at, STATION_MARGIN - 2.0),
                });
                places.len() - 1
            }),
        )
    });
    let of_stops = of_stops.collect();
    (places, of_stops)
}

/// By trip.
fn paths(
    transit: &Transit,
    places: &[Place],
    of_stops: &BTreeMap<usize, usize>,
) -> BTreeMap<usize, Path> {
    let trips =
        transit.trips.iter().enumerate().filter(|(_, trip)| transit.mode(trip).is_railway());
    let (mut paths, mut neighbours) = (BTreeMap::new(), BTreeMap::<_, BTreeSet<usize>>::new());
    for (index, trip) in trips {
        let mut path: Path =
            trip.calls.iter().map(|call| (of_stops[&call.stop], Some(call.time))).collect();
        path.dedup_by_key(|call| call.0);
        for [(a, _), (b, _)] in path.array_windows() {
            neighbours.entry((transit.mode(trip), *a)).or_default().insert(*b);
            neighbours.entry((transit.mode(trip), *b)).or_default().insert(*a);
        }
        paths.insert(index, path);
    }
    let mut passed = BTreeMap::new();
    for (&trip, path) in &mut paths {
        let mode = transit.mode(&transit.trips[trip]);
        let mut whole = vec![path[0]];
        for &[(from, _), call] in path.array_windows() {
            let between = passed.entry((mode, from, call.0)).or_insert_with(|| {
                places_between([from, call.0], places, |it| &neighbours[&(mode, it)])
            });
            whole.extend(between.iter().map(|&it| (it, None)).chain([call]));
        }
        *path = whole;
    }
    paths
}

fn places_between<'a>(
    [from, to]: [usize; 2],
    places: &[Place],
    neighbours: impl Fn(usize) -> &'a BTreeSet<usize>,
) -> Vec<usize> {
    let apart = |a: usize, b: usize| places[a].at.distance(places[b].at);
    let most = DETOUR * apart(from, to);
    // By squares, many short hops beat one long one.
    let hops = |&at: &usize| {
        let ahead = neighbours(at).iter().filter(move |&&next| {
            apart(from, next) + apart(next, to) <= most && apart(next, to) < apart(at, to)
        });
        ahead.map(move |&next| (next, apart(at, next).powi(2) as u64))
    };
    astar(&from, hops, |_| 0, |&at| at == to)
        .map_or_default(|(path, _)| path[1..path.len().max(2) - 1].to_vec())
}

/// When a weekday's trains take each hop, by its two places.
type Usage = BTreeMap<[usize; 2], BTreeSet<i32>>;

/// The system of each route, with the busiest route's first.
fn systems(
    transit: &Transit,
    places: &[Place],
    paths: &BTreeMap<usize, Path>,
) -> BTreeMap<usize, usize> {
    let mut usages = BTreeMap::<usize, Usage>::new();
    for (&trip, path) in paths {
        let trip = &transit.trips[trip];
        for &[from, to] in path.array_windows() {
            let Some(on_map) = [from, to].into_iter().find(|it| places[it.0].is_on_map) else {
                continue;
            };
            let times = usages.entry(trip.route).or_default().entry([from.0, to.0]).or_default();
            times.extend(on_map.1.filter(|_| trip.days.is_some_and(|it| it != Days::Holidays)));
        }
    }
    let (mut usages, mut systems) = (Vec::from_iter(usages), Vec::<(Mode, Usage)>::new());
    usages.sort_by_key(|(_, usage)| {
        std::cmp::Reverse(usage.values().map(BTreeSet::len).sum::<usize>())
    });
    let of_routes = usages.into_iter().map(|(route, usage)| {
        let mode = transit.routes[route].mode;
        let fit = |(own, theirs): &(Mode, Usage)| {
            let shared = usage.iter().filter_map(|(hop, times)| Some((times, theirs.get(hop)?)));
            let clashes = shared.clone().flat_map(|(ours, theirs)| {
                ours.iter().map(|&it| theirs.range(it - HEADWAY..it + HEADWAY).next().is_some())
            });
            let has_room =
                clashes.clone().filter(|&it| it).count() as f64 <= CLASHES * clashes.count() as f64;
            if *own == mode && has_room { shared.count() } else { 0 }
        };
        let best = (0..systems.len()).map(|it| (fit(&systems[it]), it)).max().filter(|it| it.0 > 0);
        let system = best.map_or(systems.len(), |it| it.1);
        systems.extend(best.is_none().then(|| (mode, Usage::new())));
        for (hop, times) in usage {
            systems[system].1.entry(hop).or_default().extend(times);
        }
        (route, system)
    });
    of_routes.collect()
}

/// From a place on the map to another, or else to the map's edge.
fn guide([from, to]: [&Place; 2], mode: Mode, (tracks, frame): (&Tracks, &Frame)) -> (Guide, bool) {
    let level = if mode == Mode::Metro { Level::Tunnel } else { Level::Ground };
    let real = tracks.guide(from.at, to.at, mode);
    let mut guide = real.clone().unwrap_or(vec![(from.at, level)]);
    let (last, level) = guide[guide.len() - 1];
    let rest = clipped([last, to.at], frame.area(), 0.0).filter(|_| last.distance(to.at) > 8.0);
    guide.extend(rest.into_iter().flat_map(|ends| stakes(&ends)).skip(1).map(|at| (at, level)));
    if !to.is_on_map {
        // One that is only too near the edge for a station is passed, and the line goes straight on.
        let (last, level) = guide[guide.len() - 1];
        let outwards = (last - frame.clamped(last, STATION_MARGIN)).normalize_or(DVec2::X);
        guide.extend(
            (1..3 * STATION_MARGIN as i32).map(|tiles| (last + outwards * f64::from(tiles), level)),
        );
        guide.truncate(
            guide
                .iter()
                .position(|it| !frame.holds(it.0, GATEWAY_INSET))
                .map_or(guide.len(), |it| it + 1),
        );
    }
    guide.iter_mut().for_each(|it| it.0 = frame.clamped(it.0, GATEWAY_INSET));
    (guide, real.is_some())
}

impl Network {
    /// Adds a halt for each site, and the runs of the railway's trips.
    pub fn of(
        transit: &Transit,
        tracks: &Tracks,
        frame: &Frame,
        halts: &mut Halts,
        report: &mut Report,
    ) -> Self {
        let (places, of_stops) = places(transit, frame);
        let paths = paths(transit, &places, &of_stops);
        let systems = systems(transit, &places, &paths);
        let mut counts = BTreeMap::<_, usize>::new();
        let key = |system: usize, a: usize, b: usize| {
            // A place on the map comes first.
            if (!places[a].is_on_map, a) < (!places[b].is_on_map, b) {
                (system, a, b)
            } else {
                (system, b, a)
            }
        };
        let system_of = |trip: usize| systems.get(&transit.trips[trip].route).copied();
        for (&trip, path) in &paths {
            for &[(a, _), (b, _)] in path.array_windows() {
                if let Some(system) =
                    system_of(trip).filter(|_| places[a].is_on_map || places[b].is_on_map)
                {
                    *counts
                        .entry((key(system, a, b), transit.mode(&transit.trips[trip])))
                        .or_default() += 1;
                }
            }
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(((system, ..), _), trips)| (system, std::cmp::Reverse(trips)));

        let mut network = Self { sites: Vec::new(), corridors: Vec::new() };
        let (mut sites, mut corridors, mut metros) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for (((system, a, b), mode), trips) in counts {
            let (guide, is_surveyed) = guide([&places[a], &places[b]], mode, (tracks, frame));
            if !is_surveyed && !tracks.is_empty() {
                let words = format!(
                    "the map has no track from {} towards {}, so the line goes straight",
                    places[a].name, places[b].name
                );
                report.note(Change::Simplified, Some(places[a].at), words);
            }
            let ends = [(a, guide[0].0), (b, guide[guide.len() - 1].0)].map(|(place, end)| {
                let Place { name, at, is_on_map } = &places[place];
                let site =
                    *sites.entry((system, place, (!is_on_map).then_some(a))).or_insert_with(|| {
                        let name = if *is_on_map {
                            name.clone()
                        } else {
                            edge_name(name, &places[a].name)
                        };
                        let halt = halts.add(name, *at, !is_on_map);
                        let beyond = (!is_on_map).then(|| at.distance(end));
                        let at = if *is_on_map { *at } else { end };
                        network.sites.push(Site {
                            halt,
                            at,
                            beyond,
                            trips: 0,
                            through: BTreeMap::new(),
                            corridors: Vec::new(),
                        });
                        network.sites.len() - 1
                    });
                network.sites[site].trips += trips;
                network.sites[site].corridors.push(network.corridors.len());
                site
            });
            // Each metro lies at a depth of its own, so that they cross without ramps.
            let count = metros.len();
            let layer =
                if mode == Mode::Metro { *metros.entry(system).or_insert(count) % 4 } else { 0 };
            corridors.insert((system, a, b), network.corridors.len());
            network.corridors.push(Corridor {
                ends,
                guide,
                is_surveyed,
                depth: 5.0 + 4.0 * layer as f32,
            });
        }

        for (&trip, path) in &paths {
            let Some(system) = system_of(trip) else { continue };
            let (mut calls, mut came_by) = (Vec::new(), None);
            for (index, &[(a, leaves), (b, due)]) in path.array_windows().enumerate() {
                let Some(&corridor) = corridors.get(&key(system, a, b)) else { continue };
                let mut ends = network.corridors[corridor].ends;
                ends.rotate_left(usize::from(key(system, a, b).1 != a));
                match came_by.replace(corridor).filter(|_| places[a].is_on_map) {
                    Some(before) => {
                        *network.sites[ends[0]]
                            .through
                            .entry([corridor.min(before), corridor.max(before)])
                            .or_default() += 1
                    }
                    None => {
                        calls = vec![(
                            network.sites[ends[0]].halt,
                            leaves.filter(|_| places[a].is_on_map),
                        )]
                    }
                }
                if due.is_some() || !places[b].is_on_map {
                    calls.push((network.sites[ends[1]].halt, due.filter(|_| places[b].is_on_map)));
                }
                if (!places[b].is_on_map || index + 2 == path.len())
                    && calls.iter().any(|call| call.1.is_some())
                {
                    halts.runs.push(Run { trip, calls: std::mem::take(&mut calls) });
                }
            }
        }
        network
    }
}

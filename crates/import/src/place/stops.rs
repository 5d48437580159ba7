//! Stops in the street for a feed's buses and trams, and the roads and rails that join them.

use std::collections::{BTreeMap, BTreeSet};

use ensen_files::{FileError, Progress};
use ensen_world::road::{Course, Lane, RoadKind};
use ensen_world::{Builder, Direction, TilePos, TileRect, World, limits};
use glam::DVec2;
use pathfinding::prelude::astar;

use super::grid::clipped;
use super::halts::{Halts, Run, edge_name};
use super::roads::join;
use crate::earth::Frame;
use crate::report::{Change, Report, reach};
use crate::transit::{Mode, Transit};

/// In tiles: from the map's edge to its outermost stops, and from a stop's real place to its tile.
const INSET: f64 = 2.5;
const REACH: i32 = 4;
/// One side of a street takes so many buses in a day. A busier stop has several bays, each for some of its routes.
const BAY_CALLS: usize = 150;
const MOST_BAYS: usize = 6;
/// Of finding sites. The later ones look further.
const ROUNDS: i32 = 5;
/// A hop gets a new road if the way by those that are there is this much longer than the crow flies, plus so many tiles.
const DETOUR: (f64, f64) = (1.6, 10.0);

/// By stop and route. The busiest route takes the first that has room.
fn bays(transit: &Transit) -> BTreeMap<(usize, usize), usize> {
    let (mut calls, mut loads) =
        (BTreeMap::<_, usize>::new(), BTreeMap::<usize, Vec<usize>>::new());
    for trip in transit.trips.iter().filter(|trip| transit.mode(trip) == Mode::Bus) {
        for call in &trip.calls {
            *calls.entry((call.stop, trip.route)).or_default() += usize::from(trip.is_counted);
        }
    }
    let mut calls = Vec::from_iter(calls);
    calls.sort_by_key(|it| std::cmp::Reverse(it.1));
    let bays = calls.into_iter().map(|(key, calls)| {
        let own = loads.entry(key.0).or_default();
        let least = (0..own.len())
            .min_by_key(|&bay| own[bay])
            .filter(|&bay| own[bay] + calls <= BAY_CALLS || own.len() == MOST_BAYS);
        let bay = least.unwrap_or(own.len());
        own.resize(own.len().max(bay + 1), 0);
        own[bay] += calls;
        (key, bay)
    });
    bays.collect()
}

/// Adds a halt for each stop on the map, and for each way off it. Gives the first of the runs that it adds.
fn add_runs(transit: &Transit, frame: &Frame, halts: &mut Halts) -> usize {
    let (first, mut known, bays) = (halts.runs.len(), BTreeMap::new(), bays(transit));
    let place = |stop: usize| frame.point(transit.stops[stop].at);
    for (index, trip) in
        transit.trips.iter().enumerate().filter(|(_, trip)| transit.mode(trip).is_by_street())
    {
        // A bus would stand in the way of trams at their stop.
        let mode = transit.mode(trip);
        let mut halt = |stop: usize, beyond: Option<usize>| {
            let bay = bays.get(&(stop, trip.route)).filter(|_| beyond.is_none());
            *known.entry((mode, stop, beyond, bay)).or_insert_with(|| {
                let name = &transit.stops[stop].name;
                let Some(beyond) = beyond else {
                    return halts.add(name.clone(), place(stop), false);
                };
                let edge = clipped([place(stop), place(beyond)], frame.area(), -INSET)
                    .map_or(place(stop), |it| it[1]);
                halts.add(edge_name(&transit.stops[beyond].name, name), edge, true)
            })
        };
        let (mut runs, mut from) = (Vec::new(), 0);
        for calls in trip
            .calls
            .chunk_by(|a, b| frame.holds(place(a.stop), INSET) == frame.holds(place(b.stop), INSET))
        {
            let (before, after) = (trip.calls[..from].last(), trip.calls.get(from + calls.len()));
            from += calls.len();
            if frame.holds(place(calls[0].stop), INSET) {
                let mut run =
                    Vec::from_iter(before.map(|it| (halt(calls[0].stop, Some(it.stop)), None)));
                run.extend(calls.iter().map(|it| (halt(it.stop, None), Some(it.time))));
                run.extend(
                    after.map(|it| (halt(calls[calls.len() - 1].stop, Some(it.stop)), None)),
                );
                runs.push(Run { trip: index, calls: run });
            }
        }
        halts.runs.extend(runs);
    }
    first
}

/// The cheapest way from one lane to another that is not too long, with no turning round.
fn drive(world: &World, from: &[Lane], to: &[Lane], most_tiles: f64) -> Option<Vec<Lane>> {
    let (start, goal) = (from.first()?.at.centre(), to.first()?.at.centre());
    let onwards = |lane: &Option<Lane>| -> Vec<_> {
        let Some(lane) = lane else { return from.iter().map(|&it| (Some(it), 0)).collect() };
        let is_near = |it: &Lane| {
            it.at.centre().distance(start) + it.at.centre().distance(goal) <= most_tiles
        };
        let lanes = world
            .lanes_after(*lane, false)
            .into_iter()
            .filter(|it| it.turn().abs() < 4 && is_near(it));
        let has_rails = |it: Lane| world.tramway(it.at).is_some_and(|rails| rails.leads(it.exit));
        lanes
            .map(|it| {
                (
                    Some(it),
                    it.length_m() as u32 * (4 - u32::from(has_rails(it)))
                        + 25 * u32::from(it.turn().unsigned_abs()),
                )
            })
            .collect()
    };
    let to_go =
        |lane: &Option<Lane>| lane.map_or(0, |it| (60.0 * it.at.centre().distance(goal)) as u32);
    let (lanes, _) = astar(&None, onwards, to_go, |lane| lane.is_some_and(|it| to.contains(&it)))?;
    let lanes: Vec<Lane> = lanes.into_iter().flatten().collect();
    (lanes.iter().map(|it| it.length_m()).sum::<f64>() <= most_tiles * ensen_world::TILE_METRES)
        .then_some(lanes)
}

/// What trips ask of one halt.
#[derive(Default)]
struct Demand {
    calls: usize,
    /// The sum of their directions there, with angles doubled so that both ways agree.
    axis: DVec2,
    way: DVec2,
    is_for_trams: bool,
    /// Sites that turned out to have no way to the next stop.
    cut_off: Vec<TilePos>,
}

impl Demand {
    /// From 0 along its trips' way to 1 across it.
    fn askew(&self, heading: Direction) -> f64 {
        let way = heading.step().as_dvec2().normalize();
        (1.0 - way.rotate(way).dot(self.axis.normalize_or_zero())) / 2.0
    }
}

/// A tile that has a stop.
struct Kerb {
    halt: usize,
    is_for_trams: bool,
    /// Of each halt there, its way and its calls.
    loads: Vec<(DVec2, usize)>,
}

impl Kerb {
    fn has_room_for(&self, demand: &Demand) -> bool {
        let same_side = self
            .loads
            .iter()
            .filter(|it| it.0.dot(demand.way) >= 0.0)
            .map(|it| it.1)
            .sum::<usize>();
        self.is_for_trams == demand.is_for_trams
            && (same_side == 0 || same_side + demand.calls <= BAY_CALLS)
    }
}

/// On a road that is there, or else on three tiles of new one.
fn site(
    world: &mut World,
    (halt, demand): (usize, &Demand),
    halts: &Halts,
    kerbs: &BTreeMap<TilePos, Kerb>,
    round: i32,
) -> Option<TilePos> {
    let own = &halts.all[halt];
    let reach = REACH * if own.is_edge { 2 } else { round.max(1) };
    let tiles = TileRect::of(TilePos::containing(own.real))
        .grown(reach)
        .intersection(world.area().grown(-1))
        .tiles()
        .filter(|&at| demand.cut_off.iter().all(|&it| (it - at).abs().max_element() > 2));
    let is_free = |at: &TilePos| {
        kerbs
            .get(at)
            .is_none_or(|it| halts.all[it.halt].name == own.name && it.has_room_for(demand))
    };
    let on_roads = tiles.clone().filter(is_free).filter_map(|at| {
        let road = world.tile(at)?.ground.road()?;
        // A tram turns back only along the grid.
        let headings = world
            .stop_headings(at)
            .map(|it| 3.0 * demand.askew(it) + f64::from(it.is_diagonal() && demand.is_for_trams));
        let is_on_rails = !demand.is_for_trams && world.tramway(at).is_some();
        let cost = at.centre().distance(own.real)
            + headings.reduce(f64::min)?
            + 2.0 * f64::from(road.links.count_ones() > 2)
            + f64::from(is_on_rails);
        (at.centre().distance(own.real) < f64::from(reach) + 0.5)
            .then_some(((64.0 * cost) as u32, at))
    });
    if let Some((_, at)) = on_roads.min() {
        return Some(at);
    }
    let heading =
        if demand.askew(Direction::EAST) <= 0.5 { Direction::EAST } else { Direction::SOUTH };
    let mut tiles: Vec<TilePos> = tiles.filter(|at| !kerbs.contains_key(at)).collect();
    tiles.sort_by_key(|at| (64.0 * at.centre().distance(own.real)) as u32);
    tiles.into_iter().find(|&at| {
        let is_open = Builder::on(world)
            .is_vacant(TileRect::spanning(at + -heading.step(), at + heading.step()));
        is_open && world.build(|builder| builder.pave(at + -heading.step(), heading, 2)).is_ok()
    })
}

fn lanes_at(world: &World, at: TilePos) -> Vec<Lane> {
    world.stop_headings(at).map(|way| Lane::straight(at, way, Course::Through)).collect()
}

/// Makes sure of a road from one stop to the next, each with the way that its trips go there. Gives it, if there is one.
fn connect(world: &mut World, ends: [(TilePos, DVec2); 2], is_tram: bool) -> Option<Vec<Lane>> {
    let along = |(at, way): (TilePos, DVec2)| {
        lanes_at(world, at)
            .into_iter()
            .max_by_key(|it| (64.0 * it.heading.step().as_dvec2().normalize().dot(way)) as i32)
    };
    let ([from, to], tiles) =
        ([along(ends[0])?, along(ends[1])?], ends[0].0.centre().distance(ends[1].0.centre()));
    let most = DETOUR.0 * tiles + DETOUR.1;
    let any_way = |world: &World, most| {
        drive(world, &lanes_at(world, from.at), &lanes_at(world, to.at), most)
    };
    let found = if is_tram { drive(world, &[from], &[to], most) } else { any_way(world, most) };
    found.or_else(|| {
        let ends = [from.at + from.heading.step(), to.at + -to.heading.step()];
        let kind = if is_tram { RoadKind::Street } else { RoadKind::Lane };
        // A long way is found in parts.
        let parts = (tiles / 150.0).ceil().max(1.0) as i32;
        let stakes: Vec<TilePos> =
            (0..=parts).map(|part| ends[0] + (ends[1] - ends[0]) * part / parts).collect();
        for &part in stakes.array_windows() {
            join(world, part, kind, 3.0);
        }
        drive(world, &[from], &[to], 2.0 * most).or_else(|| any_way(world, 4.0 * most))
    })
}

/// With no map, the town that will be made up around them would hold them up.
fn lay_rails(world: &mut World, lanes: &[Lane], has_map: bool) {
    world.change(|builder| {
        let on_land = lanes.iter().filter(|it| it.course != Course::Deck);
        for link in
            on_land.map(|it| (it.at, it.exit)).chain([(lanes[0].at, lanes[0].heading.opposite())])
        {
            let is_wide = builder.road_at(link.0).is_some_and(|road| road.kind == RoadKind::Avenue);
            builder.lay_rails(link, is_wide || !has_map).ok();
        }
    });
}

pub fn build(
    world: &mut World,
    (transit, frame, has_map): (&Transit, &Frame, bool),
    halts: &mut Halts,
    (report, progress): (&mut Report, &Progress),
) -> Result<(), FileError> {
    let first = add_runs(transit, frame, halts);
    let (mut demands, mut patterns) = (BTreeMap::<usize, Demand>::new(), BTreeSet::new());
    let way_at = |halts: &Halts, pattern: &[usize], index: usize| {
        let [before, after] = [index.saturating_sub(1), (index + 1).min(pattern.len() - 1)]
            .map(|it| halts.all[pattern[it]].real);
        (after - before).normalize_or_zero()
    };
    for run in &halts.runs[first..] {
        let (trip, pattern) =
            (&transit.trips[run.trip], Vec::from_iter(run.calls.iter().map(|call| call.0)));
        for (index, &halt) in pattern.iter().enumerate() {
            let (demand, way) = (demands.entry(halt).or_default(), way_at(halts, &pattern, index));
            demand.calls += usize::from(trip.is_counted);
            demand.way += way;
            (demand.axis, demand.is_for_trams) =
                (demand.axis + way.rotate(way), transit.mode(trip) == Mode::Tram);
        }
        patterns.insert((transit.mode(trip), pattern));
    }

    let (mut demands, mut kerbs, mut sites) =
        (Vec::from_iter(demands), BTreeMap::new(), BTreeMap::<usize, TilePos>::new());
    demands.sort_by_key(|(halt, it)| {
        (halts.all[*halt].is_edge, !it.is_for_trams, std::cmp::Reverse(it.calls))
    });
    let (mut done, mut cut_off) = (BTreeSet::new(), BTreeSet::new());
    // A new bridge may take the road from under a stop, which then needs another place. So does one
    // at the map's edge that cannot be reached.
    for round in 0..ROUNDS {
        sites.retain(|_, at| world.stop_headings(*at).next().is_some());
        for (halt, demand) in &mut demands {
            reach(progress, 0.67)?;
            if halts.all[*halt].is_edge && sites.get(halt).is_some_and(|at| cut_off.contains(at)) {
                demand.cut_off.extend(sites.remove(halt));
            }
            if !sites.contains_key(halt)
                && let Some(at) = site(world, (*halt, demand), halts, &kerbs, round)
            {
                let kerb = kerbs.entry(at).or_insert(Kerb {
                    halt: *halt,
                    is_for_trams: demand.is_for_trams,
                    loads: Vec::new(),
                });
                kerb.loads.push((demand.way, demand.calls));
                sites.insert(*halt, at);
            }
        }
        for (number, (mode, pattern)) in patterns.iter().enumerate() {
            reach(progress, 0.68 + 0.07 * number as f32 / patterns.len() as f32)?;
            let pattern: Vec<usize> =
                pattern.iter().copied().filter(|it| sites.contains_key(it)).collect();
            for index in 1..pattern.len() {
                let ends =
                    [index - 1, index].map(|it| (sites[&pattern[it]], way_at(halts, &pattern, it)));
                if ends[0].0 != ends[1].0 && done.insert((*mode, ends.map(|it| it.0))) {
                    match connect(world, ends, *mode == Mode::Tram) {
                        Some(lanes) if *mode == Mode::Tram => lay_rails(world, &lanes, has_map),
                        Some(_) => {}
                        None => cut_off.extend(ends.map(|it| it.0)),
                    }
                }
            }
        }
    }
    sites.retain(|&halt, at| !(halts.all[halt].is_edge && cut_off.contains(at)));

    let mut built = BTreeMap::new();
    for (halt, _) in demands {
        let Some(&at) = sites.get(&halt).filter(|&&at| world.stop_headings(at).next().is_some())
        else {
            let own = &halts.all[halt];
            report.note(
                Change::Dropped,
                Some(own.real),
                format!("there is no room for a road at the stop {}", own.name),
            );
            continue;
        };
        let own = built.entry(at).or_insert_with(|| {
            let station = world.change(|builder| {
                let station = halts.station_for(halt, at, builder);
                builder.change_stops(station, |stops| {
                    stops.extend((stops.len() < limits::MAX_STOPS).then_some(at))
                });
                station
            });
            let number = world.network().platforms(station).len() + world.stops_of(station).len();
            Some((station, at.centre(), vec![u8::try_from(number).ok()?]))
        });
        halts.all[halt].built = own.clone();
    }
    Ok(())
}

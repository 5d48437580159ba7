//! The names of a real place's towns, or whole towns at the stops of a feed that comes without a map.

use std::collections::BTreeMap;

use ensen_formats::scenario::TownSpec;
use ensen_world::TilePos;
use ensen_world::generate::TownPlan;

use super::halts::{Halts, Names};
use crate::earth::Frame;
use crate::osm::{Feature, Kind};
use crate::transit::Transit;

/// In tiles, between two names, and between two made-up towns.
const NAMES_APART: i32 = 24;
const TOWNS_APART: i32 = 16;

/// Keeps each that is far enough from all before it.
fn spaced(towns: impl Iterator<Item = TownSpec>, apart: i32) -> Vec<TownSpec> {
    let (mut kept, mut names, mut taken) = (Vec::new(), Names::default(), rstar::RTree::new());
    for town in towns.take(ensen_world::limits::MAX_TOWNS) {
        let at = [town.at.x, town.at.y];
        if taken.locate_within_distance(at, apart * apart).next().is_none() {
            taken.insert(at);
            kept.push(TownSpec { name: town.name.as_deref().map(|it| names.unique(it)), ..town });
        }
    }
    kept
}

/// The greatest first.
pub fn named(features: &[Feature], frame: &Frame) -> Vec<TownSpec> {
    let places =
        features.iter().filter(|it| !it.name.trim().is_empty() && frame.holds(it.middle(), 1.0));
    let mut places: Vec<_> = places
        .filter_map(|it| if let Kind::Town { rank } = it.kind { Some((rank, it)) } else { None })
        .collect();
    places.sort_by_key(|it| it.0);
    let towns = places.into_iter().map(|(_, it)| TownSpec {
        name: Some(it.name.clone()),
        at: TilePos::containing(it.middle()),
        ..TownSpec::default()
    });
    spaced(towns, NAMES_APART)
}

/// Each with the calls of a day there, the busiest first.
pub fn by_calls(halts: &Halts, is_counted: impl Fn(usize) -> bool) -> Vec<(usize, &str, TilePos)> {
    let mut calls = BTreeMap::new();
    for run in &halts.runs {
        for halt in run.calls.iter().map(|call| &halts.all[call.0]).filter(|it| !it.is_edge) {
            if let Some((station, at, _)) = &halt.built {
                calls
                    .entry(*station)
                    .or_insert((0, halt.name.as_str(), TilePos::containing(*at)))
                    .0 += usize::from(is_counted(run.trip));
            }
        }
    }
    let mut calls = Vec::from_iter(calls.into_values());
    calls.sort_by_key(|it| std::cmp::Reverse(it.0));
    calls
}

/// The more trips call at a stop, the greater its town.
pub fn made_up(stations: &[(usize, &str, TilePos)]) -> Vec<TownSpec> {
    let towns = stations.iter().map(|&(calls, name, at)| {
        let size = (calls as f32 / 900.0).sqrt().min(1.0);
        TownSpec {
            name: Some(name.to_owned()),
            at,
            radius: Some((5.0 + 10.0 * size).round()),
            density: (80.0 * size).round() / 100.0,
            generator: Some(TownPlan::GENERATOR),
            ..TownSpec::default()
        }
    });
    spaced(towns, TOWNS_APART)
}

/// The same for stops that are not built.
pub fn of_stops<'a>(transit: &'a Transit, frame: &Frame) -> Vec<(usize, &'a str, TilePos)> {
    let mut calls = BTreeMap::<usize, usize>::new();
    for call in transit.trips.iter().filter(|trip| trip.is_counted).flat_map(|trip| &trip.calls) {
        *calls.entry(call.stop).or_default() += 1;
    }
    let stops = calls
        .into_iter()
        .map(|(stop, calls)| (calls, &transit.stops[stop], frame.point(transit.stops[stop].at)));
    let on_map = stops.filter(|it| frame.holds(it.2, 1.0));
    let mut stops: Vec<_> = on_map
        .map(|(calls, stop, at)| (calls, stop.name.as_str(), TilePos::containing(at)))
        .collect();
    stops.sort_by_key(|it| std::cmp::Reverse(it.0));
    stops
}

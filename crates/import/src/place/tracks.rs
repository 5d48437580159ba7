//! The real track as a graph: the way that a hop takes, and lines for a place that has no feed.
//! Ways have no direction here, and those that merely cross are not joined.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use pathfinding::prelude::{astar, build_path, dijkstra_all};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;

use super::grid::{clipped, stakes};
use crate::earth::Frame;
use crate::osm::{Feature, Kind, Level};
use crate::transit::{Call, Mode, Route, Stop, Transit, Trip};

/// In tiles, from a station to its track.
const REACH: f64 = 9.0;
/// Going across country costs so many times as much as following track.
const ASTRAY: f64 = 3.0;
/// Track is kept so far beyond the map.
const BEYOND: f64 = 3.0;

pub type Guide = Vec<(DVec2, Level)>;

struct Point {
    at: DVec2,
    level: Level,
    mode: Mode,
    next: Vec<usize>,
}

pub struct Tracks {
    points: Vec<Point>,
    index: RTree<GeomWithData<[f64; 2], usize>>,
}

fn cost(tiles: f64) -> u64 {
    (tiles * 64.0) as u64
}

impl Tracks {
    pub fn new(features: &[Feature], frame: &Frame) -> Self {
        let (mut points, mut by_node) = (Vec::<Point>::new(), FxHashMap::default());
        for feature in features {
            let Kind::Track(mode, level) = feature.kind else { continue };
            for &[a, b] in feature.lines.iter().flat_map(|line| line.array_windows()) {
                let Some(ends) = clipped([a.at, b.at], frame.area(), BEYOND) else { continue };
                let mut last = None;
                for at in stakes(&ends) {
                    let node = [a, b].into_iter().find(|node| node.at == at);
                    let own = node.map_or(points.len(), |node| {
                        *by_node.entry(node.id).or_insert(points.len())
                    });
                    if own == points.len() {
                        points.push(Point { at, level, mode, next: Vec::new() });
                    }
                    if let Some(last) = last.replace(own) {
                        points[own].next.push(last);
                        points[last].next.push(own);
                    }
                }
            }
        }
        let entries =
            points.iter().enumerate().map(|(index, it)| GeomWithData::new(it.at.to_array(), index));
        Self { index: RTree::bulk_load(entries.collect()), points }
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    fn near(&self, at: DVec2, reach: f64) -> impl Iterator<Item = usize> {
        self.index.locate_within_distance(at.to_array(), reach * reach).map(|it| it.data)
    }

    fn steps_from(&self, point: usize) -> impl Iterator<Item = (usize, u64)> {
        let from = &self.points[point];
        from.next.iter().map(move |&next| (next, cost(from.at.distance(self.points[next].at))))
    }

    /// From a station towards another place, along real track for as far as that helps.
    pub fn guide(&self, from: DVec2, to: DVec2, mode: Mode) -> Option<Guide> {
        let (start, end) = (usize::MAX, usize::MAX - 1);
        let successors = |&point: &usize| -> Vec<(usize, u64)> {
            match self.points.get(point) {
                Some(it) => self
                    .steps_from(point)
                    .chain([(end, cost(ASTRAY * it.at.distance(to)))])
                    .collect(),
                None => {
                    let entry = |it: &Point| {
                        ASTRAY * it.at.distance(from)
                            + if it.mode == mode { 0.0 } else { ASTRAY * REACH }
                    };
                    self.near(from, REACH).map(|it| (it, cost(entry(&self.points[it])))).collect()
                }
            }
        };
        let to_go =
            |&point: &usize| self.points.get(point).map_or(0, |it| cost(it.at.distance(to)));
        let (path, _) = astar(&start, successors, to_go, |&point| point == end)?;
        let guide: Guide =
            path.iter().filter_map(|&it| self.points.get(it)).map(|it| (it.at, it.level)).collect();
        (guide.len() > 3).then_some(guide)
    }

    /// Adds evenly spaced lines that call at every station of one mode, and go on to the map's edge where the track does.
    pub fn add_lines(
        &self,
        mode: Mode,
        (features, frame): (&[Feature], &Frame),
        transit: &mut Transit,
    ) {
        let first = transit.stops.len();
        let mut places = self.stations(mode, features, frame);
        let is_exit =
            |it: &Point| it.mode == mode && it.next.len() == 1 && !frame.holds(it.at, 6.0);
        for exit in self.points.iter().filter(|it| is_exit(it)) {
            if places.iter().all(|it| it.1.distance(exit.at) > 6.0) {
                places.push((String::new(), exit.at));
            }
        }
        for path in through_paths(self.hops(mode, &places), &places) {
            let named = || path.iter().map(|&it| places[it].0.as_str()).filter(|it| !it.is_empty());
            let Some((from, to)) = named().next().zip(named().next_back()) else { continue };
            let calls = path.iter().map(|&it| Call { stop: first + it, time: 0 }).collect();
            transit.trips.push(Trip {
                route: transit.routes.len(),
                days: None,
                is_counted: false,
                calls,
            });
            let name = if from == to { from.to_owned() } else { format!("{from} – {to}") };
            transit.routes.push(Route { name, colour: None, mode });
        }
        transit.stops.extend(places.into_iter().map(|(name, at)| {
            // An exit stands for a stop just beyond the map.
            let outwards = (at - frame.clamped(at, 6.0)).normalize_or_zero()
                * 12.0
                * f64::from(name.is_empty());
            Stop { name, at: frame.degrees(at + outwards) }
        }));
    }

    /// Each once, on its nearest track.
    fn stations(&self, mode: Mode, features: &[Feature], frame: &Frame) -> Vec<(String, DVec2)> {
        let mut places = Vec::<(String, DVec2)>::new();
        for feature in
            features.iter().filter(|it| !it.name.is_empty() && frame.holds(it.middle(), 1.0))
        {
            let Kind::Station { is_tram_stop } = feature.kind else { continue };
            let distance = |point: &usize| cost(self.points[*point].at.distance(feature.middle()));
            let own = self
                .near(feature.middle(), REACH)
                .filter(|&it| !is_tram_stop || self.points[it].mode == Mode::Tram);
            let Some(point) = own.min_by_key(|it| (distance(it), *it)).map(|it| &self.points[it])
            else {
                continue;
            };
            let nearest = if mode == Mode::Tram { 3.0 } else { 10.0 };
            let is_same = |(name, at): &(String, DVec2)| {
                at.distance(point.at) < if *name == feature.name { 25.0 } else { nearest }
            };
            if point.mode == mode && !places.iter().any(is_same) {
                places.push((feature.name.clone(), point.at));
            }
        }
        places
    }

    /// The pairs of places that track joins with no other between them, and without turning back.
    fn hops(&self, mode: Mode, places: &[(String, DVec2)]) -> BTreeSet<[usize; 2]> {
        let reach = if mode == Mode::Tram { 1.5 } else { 4.0 };
        let own = |at: DVec2| self.near(at, reach).filter(|&it| self.points[it].mode == mode);
        let claimed = places
            .iter()
            .enumerate()
            .flat_map(|(place, it)| own(it.1).map(move |point| (point, place)));
        let (claimed, mut hops) = (claimed.collect::<FxHashMap<usize, usize>>(), BTreeSet::new());
        for (place, (_, at)) in places.iter().enumerate() {
            // A state is a point and the one before it.
            let reached = dijkstra_all(&None, |&state: &Option<[usize; 2]>| -> Vec<_> {
                let Some([before, point]) = state else {
                    return own(*at).map(|it| (Some([it, it]), 0)).collect();
                };
                let way = |from: usize, to: usize| self.points[to].at - self.points[from].at;
                let is_on = claimed.get(&point).is_none_or(|&it| it == place);
                let steps = self.steps_from(point).filter(|&(next, _)| {
                    is_on && next != before && way(before, point).dot(way(point, next)) >= 0.0
                });
                steps.map(|(next, cost)| (Some([point, next]), cost)).collect()
            });
            for state in reached.keys() {
                let other = state
                    .and_then(|[_, point]| claimed.get(&point))
                    .filter(|&&other| other > place);
                hops.extend(
                    other
                        .filter(|_| build_path(state, &reached).len() > 2)
                        .map(|&other| [place, other]),
                );
            }
        }
        hops
    }
}

/// Paths that take in every hop, each going as straight on as it can at both its ends.
fn through_paths(hops: BTreeSet<[usize; 2]>, places: &[(String, DVec2)]) -> Vec<Vec<usize>> {
    let mut neighbours = BTreeMap::<usize, Vec<usize>>::new();
    for &[a, b] in &hops {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let (mut left, mut paths) = (hops, Vec::new());
    while let Some(hop) = left.pop_first() {
        let mut path = hop.to_vec();
        for _ in 0..2 {
            while let [.., before, last] = path[..]
                && !places[last].0.is_empty()
            {
                let way =
                    |from: usize, to: usize| (places[to].1 - places[from].1).normalize_or_zero();
                let straightness = |next: usize| way(before, last).dot(way(last, next));
                let ahead = neighbours[&last].iter().copied().filter(|&next| {
                    !path.contains(&next)
                        && (neighbours[&last].len() == 2 || straightness(next) > -0.3)
                });
                let hop = |next: usize| [last.min(next), last.max(next)];
                let Some(next) = ahead.max_by_key(|&next| {
                    (left.contains(&hop(next)), (straightness(next) * 100.0) as i32)
                }) else {
                    break;
                };
                left.remove(&hop(next));
                path.push(next);
            }
            path.reverse();
        }
        paths.push(path);
    }
    paths
}

//! Real roads on the grid. Ways are joined into long *strokes*, and each is traced over tile and
//! heading, the widest first. One that would run beside another takes that instead.

use std::collections::BTreeMap;

use ensen_files::{FileError, Progress};
use ensen_world::road::{Link, RoadKind};
use ensen_world::track::Bed;
use ensen_world::{Builder, Direction, Order, TilePos, TileRect, World};
use glam::DVec2;
use pathfinding::prelude::astar;
use rustc_hash::FxHashMap;

use super::grid::{Band, Grid, clipped, stakes};
use crate::osm::{Feature, Kind, Level, Node};
use crate::report::{Change, Report, reach};
use crate::transit::Mode;

/// Costs are in tiles of new road. Those of turns are by their eighths.
const TURNS: [f32; 3] = [0.0, 1.3, 2.4];
const BUILT: f32 = 0.45;
const DIAGONAL: f32 = 1.85;
const ALONGSIDE: f32 = 1.6;
const PER_TILE_ASTRAY: f32 = 0.3;
const CLIFF: f32 = 6.0;
/// In tiles: the longest part that is traced at once, the run-up to a bridge, and the longest tunnel that is kept.
const SECTION: usize = 48;
const RUN_UP: usize = 4;
const LONGEST_TUNNEL: f64 = 8.0;

struct Stroke {
    kind: RoadKind,
    nodes: Vec<Node>,
}

fn length(nodes: &[Node]) -> f64 {
    nodes.array_windows().map(|[a, b]| a.at.distance(b.at)).sum()
}

/// The runs of a way that are on the map.
fn on_map(nodes: &[Node], map: TileRect) -> Vec<Vec<Node>> {
    let mut runs = Vec::<Vec<Node>>::new();
    for &[a, b] in nodes.array_windows() {
        let Some([from, to]) = clipped([a.at, b.at], map, -1.5) else { continue };
        match runs.last_mut().filter(|run| run[run.len() - 1].at == from) {
            Some(run) => run.push(Node { at: to, ..b }),
            None => runs.push(vec![Node { at: from, ..a }, Node { at: to, ..b }]),
        }
    }
    runs
}

/// The widest first, and of those the longest.
fn strokes(
    features: &[Feature],
    map: TileRect,
    has_trams: bool,
    report: &mut Report,
) -> Vec<Stroke> {
    let (mut ways, mut tunnels) = (Vec::new(), 0);
    for feature in features {
        let (kind, level) = match feature.kind {
            Kind::Road(kind, level) => (kind, level),
            Kind::Track(Mode::Tram, level) if has_trams => (RoadKind::Street, level),
            _ => continue,
        };
        for nodes in feature.lines.iter().flat_map(|line| on_map(line, map)) {
            match level == Level::Tunnel && length(&nodes) > LONGEST_TUNNEL {
                true => tunnels += 1,
                false => ways.push(Some(Stroke { kind, nodes })),
            }
        }
    }
    report.count(Change::Dropped, tunnels, "road tunnels are over 160 m long");
    let mut by_end = FxHashMap::<i64, Vec<usize>>::default();
    for (index, way) in ways.iter().flatten().enumerate() {
        for end in [way.nodes[0], way.nodes[way.nodes.len() - 1]] {
            by_end.entry(end.id).or_default().push(index);
        }
    }
    let mut strokes = Vec::new();
    for index in 0..ways.len() {
        let Some(mut stroke) = ways[index].take() else { continue };
        for _ in 0..2 {
            while let [.., before, end] = stroke.nodes[..] {
                let onward = by_end[&end.id].iter().filter_map(|&other| {
                    let nodes = &ways[other].as_ref().filter(|it| it.kind == stroke.kind)?.nodes;
                    let next =
                        if nodes[0].id == end.id { nodes[1] } else { nodes[nodes.len() - 2] };
                    let straightness = (end.at - before.at)
                        .normalize_or_zero()
                        .dot((next.at - end.at).normalize_or_zero());
                    (straightness > 0.7).then_some(((straightness * 1000.0) as i32, other))
                });
                let Some(mut next) = onward.max().and_then(|(_, other)| ways[other].take()) else {
                    break;
                };
                if next.nodes[0].id != end.id {
                    next.nodes.reverse();
                }
                stroke.nodes.extend(&next.nodes[1..]);
            }
            stroke.nodes.reverse();
        }
        strokes.push(stroke);
    }
    strokes.sort_by_cached_key(|it| std::cmp::Reverse((it.kind, length(&it.nodes) as u32)));
    strokes
}

#[derive(Clone, Copy, PartialEq)]
enum Footing {
    Open,
    /// Only the builder knows what may be laid there.
    Track,
    Water,
}

struct Paver<'a> {
    builder: Builder<'a>,
    footing: Grid<Footing>,
    links: Grid<u8>,
    /// The tile that each node has come to lie on.
    placed: FxHashMap<i64, TilePos>,
    /// Those that need a bridge or a tunnel.
    gaps: BTreeMap<[TilePos; 2], RoadKind>,
}

impl Paver<'_> {
    fn has_link(&self, (at, way): Link) -> bool {
        self.links[at] & way.bit() != 0
    }

    fn cost(&self, (at, way): Link) -> Option<f32> {
        let (world, next) = (self.builder.world(), at + way.step());
        if self.has_link((at, way)) {
            return Some(BUILT * way.step().as_vec2().length());
        }
        let verges =
            [1, -1].map(|turn| if way.is_diagonal() { at + way.turned(turn).step() } else { next });
        let footings = [at, next, verges[0], verges[1]].map(|it| self.footing[it]);
        let is_crossed = way.is_diagonal() && self.has_link((verges[0], way.turned(-2)));
        let is_barred = footings.contains(&Footing::Track)
            && Builder::on(world).link_roads((at, way), RoadKind::Lane).is_err();
        (!footings.contains(&Footing::Water) && !is_crossed && !is_barred).then_some(())?;
        let sides = if way.is_diagonal() { [1, -1, 2, -2] } else { [2, -2, 2, -2] };
        let is_alongside =
            sides.into_iter().any(|turn| self.has_link((at + way.turned(turn).step(), way)));
        let is_cliff = world.tile(at)?.base.abs_diff(world.tile(next)?.base) > 2;
        Some(
            if way.is_diagonal() { DIAGONAL } else { 1.0 }
                + ALONGSIDE * f32::from(is_alongside)
                + CLIFF * f32::from(is_cliff),
        )
    }

    /// The nearest open tile, or a road that is not much further.
    fn landing(&self, point: DVec2) -> Option<TilePos> {
        let tiles =
            TileRect::of(TilePos::containing(point)).grown(2).intersection(self.links.area).tiles();
        let cost = |&at: &TilePos| {
            (100.0 * at.centre().distance(point)) as i32 - 80 * i32::from(self.links[at] != 0)
        };
        tiles.filter(|&at| self.footing[at] == Footing::Open).min_by_key(cost)
    }

    fn trace(
        &mut self,
        [from, to]: [TilePos; 2],
        points: &[DVec2],
        kind: RoadKind,
    ) -> Vec<TilePos> {
        let band = Band::along(points, 3);
        let successors = |&(at, heading): &(TilePos, Option<Direction>)| {
            let (this, band) = (&*self, &band);
            Direction::all().filter_map(move |way| {
                let bend = TURNS
                    .get(usize::from(heading.map_or(0, |it| it.turn_to(way).unsigned_abs())))?;
                let astray =
                    (band.0.get(&(at + way.step()))?.1 - 0.6).max(0.0).powi(2) * PER_TILE_ASTRAY;
                Some((
                    (at + way.step(), Some(way)),
                    (16.0 * (this.cost((at, way))? + bend + astray)) as u32,
                ))
            })
        };
        let to_go = |(at, _): &(TilePos, _)| {
            band.0.get(at).map_or(0, |it| 16 * (points.len() - 1 - it.0) as u32)
        };
        let Some((path, _)) = astar(&(from, None), successors, to_go, |state| state.0 == to) else {
            self.gaps.insert([from, to], kind);
            return vec![from, to];
        };
        for &[(at, _), (next, way)] in path.array_windows() {
            if let Some(way) = way.filter(|&way| self.builder.link_roads((at, way), kind).is_ok()) {
                self.links[at] |= way.bit();
                self.links[next] |= way.opposite().bit();
            }
        }
        path.into_iter().map(|state| state.0).collect()
    }

    fn pave(&mut self, Stroke { kind, nodes }: &Stroke) {
        let points = stakes(&Vec::from_iter(nodes.iter().map(|node| node.at)));
        let (last, mut cuts) = (points.len() - 1, vec![0]);
        // Sections end a little before water or track and a little after it, which is where a bridge would.
        let near = |index: usize| &points[index.saturating_sub(RUN_UP)..(index + RUN_UP).min(last)];
        let is_clear: Vec<bool> = (0..=last)
            .map(|it| near(it).iter().all(|&at| self.footing.at(at) == Footing::Open))
            .collect();
        for index in 3..last.saturating_sub(2) {
            let (since, is_edge) =
                (index - cuts[cuts.len() - 1], !is_clear[index - 1] || !is_clear[index + 1]);
            cuts.extend(
                (is_clear[index] && (is_edge && since > 2 || since >= SECTION)
                    || since >= 3 * SECTION)
                    .then_some(index),
            );
        }
        cuts.push(last);
        let end = |index: usize| {
            let node =
                (index == 0).then(|| nodes[0]).or((index == last).then(|| nodes[nodes.len() - 1]));
            let known = node
                .and_then(|node| self.placed.get(&node.id))
                .filter(|at| at.centre().distance(points[index]) < 3.0);
            Some((index, known.copied().or_else(|| self.landing(points[index]))?))
        };
        let (ends, mut tiles) = (cuts.into_iter().filter_map(end).collect::<Vec<_>>(), Vec::new());
        for &[(first, from), (last, to)] in ends.array_windows() {
            tiles.extend(self.trace([from, to], &points[first..=last], *kind));
        }
        for node in nodes {
            let open = tiles.iter().copied().filter(|&at| {
                self.footing[at] == Footing::Open && at.centre().distance_squared(node.at) < 9.0
            });
            let Some(nearest) =
                open.min_by_key(|at| (100.0 * at.centre().distance_squared(node.at)) as i32)
            else {
                continue;
            };
            // An earlier road that ended at this node is brought the rest of the way.
            let earlier = *self.placed.entry(node.id).or_insert(nearest);
            if earlier != nearest
                && self.links[earlier].count_ones() == 1
                && !tiles.contains(&earlier)
            {
                self.trace(
                    [earlier, nearest],
                    &[earlier.centre(), nearest.centre()],
                    RoadKind::Lane,
                );
            }
        }
    }
}

pub fn pave(
    world: &mut World,
    features: &[Feature],
    has_trams: bool,
    (report, progress): (&mut Report, &Progress),
) -> Result<(), FileError> {
    let map = world.area();
    let footing = Grid::new(map, |at| {
        let has_track =
            world.network().on_tile(at).iter().any(|&id| world.network()[id].bed != Bed::Tunnel);
        if world.tile(at).is_none_or(|it| it.is_wet()) {
            Footing::Water
        } else if has_track {
            Footing::Track
        } else {
            Footing::Open
        }
    });
    let mut paver = Paver {
        builder: Builder::on(world),
        footing,
        links: Grid::new(map, |_| 0),
        placed: FxHashMap::default(),
        gaps: BTreeMap::new(),
    };
    let strokes = strokes(features, map, has_trams, report);
    for (index, stroke) in strokes.iter().enumerate().filter(|(_, it)| length(&it.nodes) >= 2.0) {
        reach(progress, 0.55 + 0.08 * index as f32 / strokes.len() as f32)?;
        paver.pave(stroke);
    }
    let (edit, mut gaps) = (paver.builder.finish(), Vec::from_iter(paver.gaps));
    world.apply(&edit);
    gaps.sort_by_key(|(_, kind)| std::cmp::Reverse(*kind));
    for (ends, kind) in gaps {
        reach(progress, 0.65)?;
        if !join(world, ends, kind, 2.5) {
            report.note(
                Change::Dropped,
                Some(ends[0].centre()),
                "a road is cut where no bridge, tunnel or crossing fits",
            );
        }
    }
    Ok(())
}

/// Builds whatever it takes, if that is at most about so many times as long as the crow flies.
pub fn join(world: &mut World, [from, to]: [TilePos; 2], kind: RoadKind, detour: f64) -> bool {
    let most = detour * from.centre().distance(to.centre()) + 12.0;
    let plan = world.find_road_quickly(from, to, kind).ok().filter(|plan| plan.length() <= most);
    from == to
        || plan.is_some_and(|plan| {
            world.build(|builder| builder.carry_out(&Order::Roadway(plan))).is_ok()
        })
}

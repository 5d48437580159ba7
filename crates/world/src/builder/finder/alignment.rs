//! The course of new track as seen from above: as straight as can be, on the widest curves.

use crate::road::{Deck, ROAD_HEADROOM};
use glam::IVec2;
use pathfinding::directed::astar::astar;

use super::Ends;
use super::direct::Direct;
use super::moves::{CURVES, Move, TILE};
use crate::track::{HEADROOM, Node, Piece, Shape};
use crate::{Cover, Direction, Height, Tile, TilePos, World};

/// Trusting the estimate this much, in per cent, keeps a long drag quick.
const HASTE: u32 = 150;
const MAX_VISITS: usize = 800;
/// Within this many tiles of the end, the search tries to finish with a direct course.
const HOME_STRETCH: i32 = 32;
/// A toll this high is an obstacle, which a direct course may not cross.
const OBSTACLE: u32 = 6 * TILE;
const MAX_FINISHES: usize = 150;
const DIRECT_TRIES: usize = 3;
const CANDIDATES: usize = 48;
/// What a tile of tunnel or bridge adds to a course.
const HEAVY_WORKS: u32 = TILE;

impl Ends {
    fn past_aprons(&self) -> impl Iterator<Item = Node> {
        self.nodes.iter().map(|node| node.shifted(node.heading.step() * self.apron).at_level(0))
    }
}

/// Which obstacles a course keeps clear of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Care {
    None,
    OneTrack,
    /// Leaves room for a second track on the right.
    TwoTracks,
}

/// Level pieces from one of `starts` to one of `goals`. They keep the levels of neither.
pub(super) fn find(world: &World, starts: &Ends, goals: &Ends, care: Care) -> Option<Vec<Piece>> {
    let arrivals = goals.past_aprons().map(Node::reversed).collect();
    let (first, last) = (starts.nodes[0].level, goals.nodes[0].level);
    let search = Search { world, care, level: first.max(last), lowest: first.min(last), arrivals };
    let course = search
        .direct(starts.past_aprons(), CANDIDATES)
        .or_else(|| search.round_obstacles(starts))?;
    let apron = |from: Node, tiles: std::ops::Range<i32>| {
        tiles.map(move |tile| Piece::new(from.shifted(from.heading.step() * tile), Shape::UNIT, 0))
    };
    let (first, last) = (course.first()?.start, course.last()?.end());
    Some(apron(first, -starts.apron..0).chain(course).chain(apron(last, 0..goals.apron)).collect())
}

struct Search<'a> {
    world: &'a World,
    care: Care,
    /// What obstacles are judged from.
    level: Height,
    /// The level of its lower end.
    lowest: Height,
    arrivals: Vec<Node>,
}

impl Search<'_> {
    /// Of the shortest few courses that are clear, the one that is cheapest to build.
    fn direct(&self, starts: impl Iterator<Item = Node>, tries: usize) -> Option<Vec<Piece>> {
        let courses = starts.flat_map(|start| {
            self.arrivals.iter().flat_map(move |&end| Direct::between(start, end))
        });
        let mut courses: Vec<Direct> = courses.collect();
        courses.sort_by_key(|course| course.cost);
        let is_clear = |course: &&Direct| {
            course
                .moves()
                .all(|(node, step)| self.toll(node, step).is_some_and(|toll| toll < OBSTACLE))
        };
        let clear = courses
            .iter()
            .take(tries)
            .filter(is_clear)
            .min_by_key(|course| course.cost + self.builder(course))?;
        Some(clear.moves().map(|(node, step)| Piece::new(node, step.shape, 0)).collect())
    }

    fn builder(&self, course: &Direct) -> u32 {
        let tiles = course.moves().flat_map(|(node, step)| {
            step.footprint.iter().map(move |&offset| node.tile() + offset)
        });
        let (low, high) = (self.lowest - HEADROOM, self.level + HEADROOM);
        let is_heavy = |at: &TilePos| {
            self.world
                .tile(*at)
                .is_some_and(|tile| tile.is_wet() || tile.base >= high || tile.top() <= low)
        };
        HEAVY_WORKS * tiles.filter(is_heavy).count() as u32
    }

    fn round_obstacles(&self, starts: &Ends) -> Option<Vec<Piece>> {
        let (mut visits, mut finish, mut tries) = (0, None, 0..MAX_FINISHES);
        let successors = |node: &Option<Node>| -> Vec<(Option<Node>, u32)> {
            visits += 1;
            let Some(node) = *node else {
                return starts.past_aprons().map(|start| (Some(start), 0)).collect();
            };
            let moves = Move::all(node.heading).iter().filter(|_| visits < MAX_VISITS);
            moves
                .filter_map(|step| {
                    Some((Some(step.after(node)), step.cost + self.toll(node, step)?))
                })
                .collect()
        };
        let is_home = |node: &Option<Node>| {
            let is_near = |node: &Node| {
                (self.arrivals[0].tile() - node.tile()).abs().max_element() <= HOME_STRETCH
            };
            finish = node
                .filter(|node| is_near(node) && tries.next().is_some())
                .and_then(|node| self.direct([node].into_iter(), DIRECT_TRIES));
            finish.is_some()
        };
        let (nodes, _) =
            astar(&None, successors, |node| node.map_or(0, |node| self.estimate(node)), is_home)?;
        let pieces = nodes[1..].windows(2).filter_map(|pair| {
            let (from, to) = pair[0].zip(pair[1])?;
            Move::all(from.heading)
                .iter()
                .find(|step| step.after(from) == to)
                .map(|step| Piece::new(from, step.shape, 0))
        });
        Some(pieces.chain(finish?).collect())
    }

    fn estimate(&self, node: Node) -> u32 {
        let to = |arrival: &Node| {
            let offset = ((arrival.point() - node.point()) * 2.0).as_ivec2();
            let (far, near) =
                (offset.abs().max_element() as u32, offset.abs().min_element() as u32);
            let is_ahead = offset == IVec2::ZERO
                || Direction::of(offset).is_some_and(|(way, _)| way == node.heading);
            let turns = u32::from(node.heading.turn_to(arrival.heading).unsigned_abs());
            let turns = if turns == 0 && !is_ahead { 2 } else { turns };
            (far * TILE + near * 41) / 2 * HASTE / 100 + turns * CURVES[0].2
        };
        self.arrivals.iter().map(to).min().unwrap_or(0)
    }

    /// For all the tiles of one move; `None` if it cannot be made.
    fn toll(&self, node: Node, step: &Move) -> Option<u32> {
        let square =
            if node.heading.is_diagonal() { step.after(node).heading } else { node.heading };
        let beside = (self.care == Care::TwoTracks)
            .then(|| square.turned(if square.is_diagonal() { -1 } else { -2 }).step());
        let tiles = step
            .footprint
            .iter()
            .flat_map(|&offset| [Some(offset), beside.map(|beside| offset + beside)]);
        let tolls = tiles.flatten().map(|offset| {
            let (at, tile) = (node.tile() + offset, self.world.tile(node.tile() + offset)?);
            if self.care == Care::None {
                Some(0)
            } else {
                toll(self.world, (at, tile), (node, step.shape), self.level)
            }
        });
        tolls.sum()
    }
}

/// What it costs to run over what is on a tile; `None` where that cannot be done.
fn toll(
    world: &World,
    (at, tile): (TilePos, Tile),
    (start, shape): (Node, Shape),
    level: Height,
) -> Option<u32> {
    let is_square = shape == Shape::UNIT && !start.heading.is_diagonal();
    if tile.base - level >= HEADROOM {
        return Some(0);
    } else if tile.cover == Cover::BUILT {
        return None;
    } else if tile.ground.is_road() && level - tile.top() < 2 {
        let is_across = is_square
            && tile
                .ground
                .road()
                .is_some_and(|road| !road.leads(start.heading) && road.is_square());
        return Some(if is_across { TILE / 2 } else { OBSTACLE });
    }
    let is_low =
        |(deck, _): (Deck, _)| deck.low() - level < HEADROOM && level - deck.high() < ROAD_HEADROOM;
    if world.decks_on(at).any(is_low) {
        return Some(OBSTACLE);
    }
    let network = world.network();
    let others = network.on_tile(at).iter().map(|&id| &network[id]);
    let tolls = others.filter(|other| (other.start.level - level).abs() < HEADROOM).map(|other| {
        let is_along = shape == other.shape && other.start.heading.turn_to(start.heading) % 4 == 0;
        let is_barrier = other.rise != 0 || (other.platform.is_some() && !is_along);
        if is_barrier { OBSTACLE } else { 0 }
    });
    Some(tolls.sum())
}

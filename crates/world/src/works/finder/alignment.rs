//! The course of new track as seen from above: as straight as can be, on the widest curves.

use std::sync::LazyLock;

use glam::IVec2;
use pathfinding::directed::astar::astar;

use super::Ends;
use crate::track::{HEADROOM, Node, Piece, Shape};
use crate::{Cover, Direction, Height, Tile, TilePos, World};

/// Costs are hundredths of a tile.
const TILE: u32 = 100;
/// Tiles along a square heading and along a diagonal, and the price of slowing for it.
const CURVES: [(u8, u8, u32); 3] = [(3, 2, 2 * TILE), (1, 1, 4 * TILE), (1, 0, 8 * TILE)];
/// Trusting the estimate this much, in per cent, keeps a long drag quick.
const HASTE: u32 = 125;
const MAX_VISITS: usize = 6000;

struct Move {
    shape: Shape,
    cost: u32,
    /// Its end and its footprint, for a start on tile (0, 0).
    end: Node,
    footprint: Vec<IVec2>,
}

static MOVES: LazyLock<Vec<Vec<Move>>> = LazyLock::new(|| Direction::all().map(moves).collect());

fn moves(heading: Direction) -> Vec<Move> {
    let curves = [1, -1].into_iter().flat_map(|turn| {
        CURVES.map(|(square, diagonal, price)| {
            let (before, after) =
                if heading.is_diagonal() { (diagonal, square) } else { (square, diagonal) };
            (Shape::Curve { turn, before, after }, price)
        })
    });
    let made = [(Shape::UNIT, 0)].into_iter().chain(curves).map(|(shape, price)| {
        let piece = Piece::new(Node::entering(TilePos::default(), heading, 0), shape, 0);
        let footprint = piece.footprint().iter().map(|&at| at - TilePos::default()).collect();
        let cost = (piece.centreline().length() * f64::from(TILE)) as u32 + price;
        Move { shape, cost, end: piece.end(), footprint }
    });
    made.collect()
}

impl Ends {
    fn past_aprons(&self) -> impl Iterator<Item = Node> {
        self.nodes.iter().map(|node| node.shifted(node.heading.step() * self.apron).at_level(0))
    }
}

/// Level pieces from one of `starts` to one of `goals`. They keep the levels of neither.
pub(super) fn find(
    world: &World,
    starts: &Ends,
    goals: &Ends,
    avoids_obstacles: bool,
) -> Option<Vec<Piece>> {
    let arrivals: Vec<Node> = goals.past_aprons().map(Node::reversed).collect();
    let highest = starts.nodes[0].level.max(goals.nodes[0].level);
    let estimate = |node: &Option<Node>| {
        let Some(node) = node else { return 0 };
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
        arrivals.iter().map(to).min().unwrap_or(0)
    };
    let mut visits = 0;
    let successors = |node: &Option<Node>| -> Vec<(Option<Node>, u32)> {
        visits += 1;
        let Some(node) = *node else {
            return starts.past_aprons().map(|start| (Some(start), 0)).collect();
        };
        let moves =
            MOVES[usize::from(node.heading.eighths())].iter().filter(|_| visits < MAX_VISITS);
        let priced = moves.filter_map(|step| {
            let mut tolls = step.footprint.iter().map(|&offset| {
                let tile = world.tile(node.tile() + offset)?;
                if avoids_obstacles {
                    toll(world, (node.tile() + offset, tile), (node, step.shape), highest)
                } else {
                    Some(0)
                }
            });
            let cost = tolls.try_fold(step.cost, |sum, toll| Some(sum + toll?))?;
            Some((Some(step.end.shifted(node.tile() - TilePos::default())), cost))
        });
        priced.collect()
    };
    let (nodes, _) = astar(&None, successors, estimate, |node| {
        node.is_some_and(|node| arrivals.contains(&node))
    })?;
    let nodes: Vec<Node> = nodes.into_iter().flatten().collect();
    let pieces = nodes.windows(2).filter_map(|pair| {
        let shapes = MOVES[usize::from(pair[0].heading.eighths())].iter();
        shapes.map(|step| Piece::new(pair[0], step.shape, 0)).find(|piece| piece.end() == pair[1])
    });
    let apron = |from: Node, tiles: std::ops::Range<i32>| {
        tiles.map(move |tile| Piece::new(from.shifted(from.heading.step() * tile), Shape::UNIT, 0))
    };
    let pieces = apron(nodes[0], -starts.apron..0)
        .chain(pieces)
        .chain(apron(nodes[nodes.len() - 1], 0..goals.apron));
    Some(pieces.collect()).filter(|pieces: &Vec<Piece>| !pieces.is_empty())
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
        let is_across = is_square && tile.ground.with_road(start.heading) != tile.ground;
        return Some(if is_across { TILE / 2 } else { 6 * TILE });
    }
    let network = world.network();
    let others = network.on_tile(at).iter().map(|&id| &network[id]);
    let tolls = others.filter(|other| (other.start.level - level).abs() < HEADROOM).map(|other| {
        let is_along = shape == other.shape && other.start.heading.turn_to(start.heading) % 4 == 0;
        match () {
            () if is_along && other.rise == 0 => 0,
            () if other.platform.is_some() || other.rise != 0 => 8 * TILE,
            () => TILE / 8,
        }
    });
    Some(tolls.sum())
}

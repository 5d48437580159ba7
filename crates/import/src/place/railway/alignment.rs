//! Finds double track from port to port, over tile, heading and level, that keeps near its real line.

use ensen_files::{FileError, Progress};
use ensen_world::track::{Node, Piece, Shape};
use ensen_world::{Direction, TilePos, chain};
use glam::IVec2;
use pathfinding::prelude::astar;

use super::clearance::Clearance;
use super::profile::Line;
use crate::place::grid::Band;
use crate::place::land::Land;
use crate::report::reach;

/// Costs are in tiles of plain track. Each curve has the tiles that it takes along the grid and on the diagonal.
const CURVES: [(u8, u8, f32); 4] = [(7, 5, 3.0), (3, 2, 6.0), (1, 1, 14.0), (0, 0, 40.0)];
const RAMPS: [(u8, f32); 2] = [(4, 0.5), (2, 3.0)];
const PER_STEP_ASTRAY: f32 = 0.3;
/// How far it may stray, how far the estimate is trusted, and the moves that it may look at: at first, and if that fails.
const EFFORTS: [(i32, f32, usize); 2] = [(9, 1.7, 60_000), (28, 3.0, 400_000)];
const TRIES: usize = 2;

/// For both tracks, from a left one that enters tile (0, 0) at level 0.
struct Move {
    pieces: [Vec<Piece>; 2],
    end: Node,
    tiles: Vec<IVec2>,
    length: f32,
    penalty: f32,
}

impl Move {
    /// On a diagonal the right track is half a tile ahead, so at some curves one of them has a tile more.
    fn new(heading: Direction, shape: Shape, rise: i8, penalty: f32) -> Self {
        let (start, own, unit) =
            (Node::entering(TilePos::default(), heading, 0), (shape, rise), (Shape::UNIT, 0));
        let parts = match (shape, heading.is_diagonal()) {
            (Shape::Curve { turn: 1, .. }, false) => [vec![own], vec![own, unit]],
            (Shape::Curve { turn: -1, .. }, true) => [vec![unit, own], vec![own]],
            _ => [vec![own], vec![own]],
        };
        let pieces = [0, 1].map(|track| chain(start.beside(track), parts[track as usize].clone()));
        let mut tiles: Vec<TilePos> = pieces.iter().flatten().flat_map(Piece::footprint).collect();
        tiles.sort_unstable();
        tiles.dedup();
        Self {
            end: pieces[0][pieces[0].len() - 1].end(),
            tiles: tiles.into_iter().map(|at| at - TilePos::default()).collect(),
            length: pieces[0].iter().map(|it| it.centreline().length() as f32).sum(),
            pieces,
            penalty,
        }
    }

    fn all(heading: Direction) -> Vec<Self> {
        let mut moves = vec![Self::new(heading, Shape::UNIT, 0, 0.0)];
        for side in [1, -1] {
            moves.extend(RAMPS.map(|(tiles, penalty)| {
                Self::new(heading, Shape::Straight { tiles }, side, penalty)
            }));
            for (along, across, penalty) in CURVES {
                let (before, after) =
                    if heading.is_diagonal() { (across, along) } else { (along, across) };
                let rises = [0, 1, -1].into_iter().take(if along > 1 { 3 } else { 1 });
                moves.extend(rises.map(|rise| {
                    Self::new(
                        heading,
                        Shape::Curve { turn: side, before, after },
                        rise,
                        penalty + 0.5 * f32::from(rise.abs()),
                    )
                }));
            }
        }
        moves
    }
}

fn placed(node: Node, from: Node) -> Node {
    node.shifted(from.tile() - TilePos::default()).at_level(from.level + node.level)
}

/// For each corridor's line, in their order. Those that others have walled in go first in another try.
pub fn find_all(
    lines: &[(usize, Line)],
    land: &Land,
    stations: &Clearance,
    progress: &Progress,
) -> Result<Vec<Option<[Vec<Piece>; 2]>>, FileError> {
    let (mut order, mut tries) = (Vec::from_iter(0..lines.len()), Vec::new());
    for _ in 0..TRIES {
        let (mut clearance, mut courses) = (stations.clone(), vec![None; lines.len()]);
        for (done, &index) in order.iter().enumerate() {
            reach(progress, 0.35 + 0.15 * done as f32 / lines.len() as f32)?;
            courses[index] = find(lines[index].0, &lines[index].1, land, &clearance);
            courses[index].iter().flatten().flatten().for_each(|piece| clearance.take(piece, None));
        }
        let is_last = order.is_sorted_by_key(|&index| courses[index].is_some());
        order.sort_by_key(|&index| courses[index].is_some());
        tries.push(courses);
        if is_last {
            break;
        }
    }
    Ok(tries
        .into_iter()
        .min_by_key(|it| it.iter().filter(|it| it.is_none()).count())
        .unwrap_or_default())
}

/// Its left track and its right.
fn find(
    corridor: usize,
    line: &Line,
    land: &Land,
    clearance: &Clearance,
) -> Option<[Vec<Piece>; 2]> {
    let moves: Vec<Vec<Move>> = Direction::all().map(Move::all).collect();
    let moves_from = |node: Node| moves[usize::from(node.heading.eighths())].iter();
    let goal = line.ports[1].beside(1).reversed();
    let per_tile_astray = if line.is_surveyed { 0.08 } else { 0.01 };
    let nodes = EFFORTS.into_iter().find_map(|(reach, haste, most)| {
        let (band, mut visits) =
            (Band::along(&line.points, reach), 0..most + 400 * line.points.len());
        let astray = |at: TilePos, level: f32| {
            let &(index, distance) = band.0.get(&at)?;
            let off = ((distance - 1.0).max(0.0).powi(2) * per_tile_astray).min(1.5);
            Some(off + PER_STEP_ASTRAY * ((line.levels[index] - level).abs() - 0.5).max(0.0))
                .filter(|&it| it < 5.0)
        };
        let successors = |&from: &Node| {
            let is_allowed = visits.next().is_some();
            let costs = moves_from(from).take_while(|_| is_allowed).filter_map(|it| {
                let end = placed(it.end, from);
                let levels = (from.level.min(end.level), from.level.max(end.level));
                let middle = from.tile() + (end.tile() - from.tile()) / 2;
                let astray = astray(end.tile(), end.level.into())?
                    .midpoint(astray(middle, from.level.into())?);
                let is_clear = it
                    .tiles
                    .iter()
                    .all(|&by| clearance.admits(from.tile() + by, levels, Some(corridor), land));
                is_clear.then_some((end, (16.0 * (it.length * (1.0 + astray) + it.penalty)) as u32))
            });
            costs.collect::<Vec<_>>()
        };
        let estimate = |node: &Node| {
            let along = band
                .0
                .get(&node.tile())
                .map_or(0.0, |&(index, _)| (line.points.len() - 1 - index) as f32);
            let tiles = along.max(node.point().distance(goal.point()) as f32);
            (16.0 * haste * tiles.max(2.0 * f32::from(node.level.abs_diff(goal.level)))) as u32
        };
        astar(&line.ports[0], successors, estimate, |&node| node == goal).map(|it| it.0)
    })?;
    let mut course = [Vec::new(), Vec::new()];
    for &[from, to] in nodes.array_windows() {
        let taken = moves_from(from).find(|it| placed(it.end, from) == to)?;
        for (track, pieces) in course.iter_mut().zip(&taken.pieces) {
            track.extend(
                pieces.iter().map(|piece| Piece { start: placed(piece.start, from), ..*piece }),
            );
        }
    }
    Some(course)
}

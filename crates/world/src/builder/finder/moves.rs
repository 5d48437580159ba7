//! The pieces that a course is made of, and what each costs to run.

use std::sync::LazyLock;

use glam::IVec2;

use crate::track::{Node, Piece, Shape};
use crate::{Direction, TilePos};

/// Costs are hundredths of a tile.
pub(super) const TILE: u32 = 100;
/// From wide to tight: tiles along a square heading and along a diagonal, and the price of slowing.
pub(super) const CURVES: [(u8, u8, u32); 3] =
    [(3, 2, 2 * TILE), (1, 1, 6 * TILE), (1, 0, 12 * TILE)];

pub(super) struct Move {
    pub shape: Shape,
    pub cost: u32,
    /// For a start on tile (0, 0).
    end: Node,
    pub footprint: Vec<IVec2>,
}

static MOVES: LazyLock<Vec<Vec<Move>>> =
    LazyLock::new(|| Direction::all().map(Move::make_all).collect());

impl Move {
    /// A straight, then the curves to the left, then those to the right.
    pub fn all(heading: Direction) -> &'static [Self] {
        &MOVES[usize::from(heading.eighths())]
    }

    pub fn straight(heading: Direction) -> &'static Self {
        &Self::all(heading)[0]
    }

    /// `width` indexes [`CURVES`].
    pub fn curve(heading: Direction, turn: i8, width: usize) -> &'static Self {
        &Self::all(heading)[1 + width + if turn < 0 { CURVES.len() } else { 0 }]
    }

    pub fn after(&self, start: Node) -> Node {
        self.end.shifted(start.tile() - TilePos::default())
    }

    fn make_all(heading: Direction) -> Vec<Self> {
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
            Self { shape, cost, end: piece.end(), footprint }
        });
        made.collect()
    }
}

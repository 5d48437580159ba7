//! The track as it would be with all that is planned, and the switches that join it.

use smallvec::SmallVec;

use super::{Builder, Refusal};
use crate::track::{Node, Piece, Shape, Way};

/// Tiles along the line that a switch to the next track takes.
pub(super) const TURNOUT: u8 = 4;

/// From one track to a parallel one that is so many tracks to its right, or to its left if negative.
pub fn turnout(from: Node, tracks: i32) -> Vec<Piece> {
    let turn = -tracks.signum() as i8;
    let between = (1..tracks.abs()).map(|_| (Shape::UNIT, 0));
    let first = (Shape::Curve { turn, before: 1, after: 0 }, 0);
    let last = (Shape::Curve { turn: -turn, before: 0, after: 1 }, 0);
    chain(from, [first].into_iter().chain(between).chain([last]))
}

/// Pieces end to end, each with its shape and its rise.
pub fn chain(mut from: Node, parts: impl IntoIterator<Item = (Shape, i8)>) -> Vec<Piece> {
    let piece = |(shape, rise)| {
        let piece = Piece::new(from, shape, rise);
        from = piece.end();
        piece
    };
    parts.into_iter().map(piece).collect()
}

/// The same course from its other end.
pub(super) fn backwards(course: &[Piece]) -> Vec<Piece> {
    course.iter().rev().map(Piece::reversed).collect()
}

/// Where a second track can leave a first one: the switch, and how many pieces of each it stands in for.
pub(super) fn parting(first: &[Piece], second: &[Piece]) -> Option<(Vec<Piece>, [usize; 2])> {
    let is_plain =
        |piece: &Piece| piece.shape == Shape::UNIT && piece.rise == 0 && piece.platform.is_none();
    first.windows(TURNOUT.into()).enumerate().filter(|(_, it)| it.iter().all(is_plain)).find_map(
        |(index, plain)| {
            [1, -1].into_iter().find_map(|side| {
                let pieces = turnout(plain[0].start, side);
                let end = pieces[1].end();
                let skipped = second.iter().position(|it| it.start.at_level(end.level) == end)?;
                Some((pieces, [index + usize::from(TURNOUT), skipped]))
            })
        },
    )
}

impl Builder<'_> {
    /// Each with its piece as it runs from there.
    pub(super) fn ways_from(&self, node: Node) -> SmallVec<(Way, Piece), 2> {
        let ways = self.pieces_on(node.tile()).flat_map(|(id, piece)| {
            [(Way::new(id, false), piece), (Way::new(id, true), piece.reversed())]
        });
        ways.filter(|(_, piece)| piece.start == node).collect()
    }

    /// The way that already runs the course of a piece, and its own piece.
    pub(super) fn find(&self, piece: &Piece) -> Option<(Way, Piece)> {
        self.ways_from(piece.start).into_iter().find(|(_, other)| other.runs_like(piece))
    }

    /// As [`crate::track::Network::straight_on`].
    pub(super) fn straight_on(&self, from: Node) -> impl Iterator<Item = (Way, Piece)> {
        let straightest = |node| {
            self.ways_from(node).into_iter().min_by_key(|(way, it)| (it.radius_m().is_some(), *way))
        };
        std::iter::successors(straightest(from), move |(_, piece)| straightest(piece.end()))
    }

    pub(super) fn lay_all(&mut self, pieces: &[Piece]) -> Result<(), Refusal> {
        pieces.iter().try_for_each(|&piece| self.lay(piece).map(drop))
    }

    /// Those that lead from a node across to the next track.
    pub(super) fn crossovers_from(&self, node: Node) -> Vec<[(Way, Piece); 2]> {
        let crossovers = [1, -1].into_iter().filter_map(|side| {
            let pieces = turnout(node, side);
            let found = [self.find(&pieces[0])?, self.find(&pieces[1])?];
            (self.ways_from(pieces[1].end().reversed()).len() > 1).then_some(found)
        });
        crossovers.collect()
    }
}

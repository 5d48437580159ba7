//! Courses that need no search: up to three curves, with the straights between them solved for.

use glam::IVec2;
use smallvec::SmallVec;

use super::moves::{CURVES, Move};
use crate::Direction;
use crate::track::Node;

const TURNS: [&[i8]; 11] = [
    &[],
    &[1],
    &[-1],
    &[1, 1],
    &[-1, -1],
    &[1, -1],
    &[-1, 1],
    &[1, 1, -1],
    &[-1, -1, 1],
    &[1, -1, -1],
    &[-1, 1, 1],
];

pub(super) struct Direct {
    pub cost: u32,
    start: Node,
    curves: SmallVec<&'static Move, 3>,
    /// Tiles before each curve, and after the last.
    straights: [i32; 4],
}

impl Direct {
    pub fn between(start: Node, arrival: Node) -> impl Iterator<Item = Self> {
        let fitting = TURNS
            .into_iter()
            .filter(move |turns| start.heading.turned(turns.iter().sum()) == arrival.heading);
        fitting.flat_map(move |turns| {
            (0..CURVES.len()).flat_map(move |width| Self::solve(start, arrival, turns, width))
        })
    }

    fn solve(start: Node, arrival: Node, turns: &[i8], width: usize) -> SmallVec<Self, 2> {
        let mut end = start;
        let mut headings: SmallVec<Direction, 4> = [start.heading].into_iter().collect();
        let curves = turns.iter().map(|&turn| {
            let curve = Move::curve(end.heading, turn, width);
            end = curve.after(end);
            headings.push(end.heading);
            curve
        });
        let curves: SmallVec<&Move, 3> = curves.collect();
        let left = arrival.tile() - end.tile();
        let pairs =
            (0..headings.len()).flat_map(|second| (0..=second).map(move |first| (first, second)));
        let solved = pairs.filter_map(|(first, second)| {
            let mut straights = [0; 4];
            [straights[second], straights[first]] =
                split(left, headings[second].step(), headings[first].step())?;
            let costs = headings
                .iter()
                .zip(straights)
                .map(|(&heading, tiles)| Move::straight(heading).cost * tiles as u32);
            let cost = costs.chain(curves.iter().map(|curve| curve.cost)).sum();
            Some(Self { cost, start, curves: curves.clone(), straights })
        });
        solved.collect()
    }

    /// Each move with the node that it starts from.
    pub fn moves(&self) -> impl Iterator<Item = (Node, &'static Move)> {
        let legs = self.straights.iter().enumerate().take(self.curves.len() + 1);
        let curves = legs.flat_map(|(leg, &tiles)| {
            (0..tiles).map(|_| None).chain(self.curves.get(leg).copied().map(Some))
        });
        curves.scan(self.start, |node, curve| {
            let step = curve.unwrap_or(Move::straight(node.heading));
            Some((std::mem::replace(node, step.after(*node)), step))
        })
    }
}

/// How many of each of two steps make up `offset`. Of two parallel ones, all are the second.
fn split(offset: IVec2, a: IVec2, b: IVec2) -> Option<[i32; 2]> {
    let counts = match a.perp_dot(b) {
        0 => [0, offset.dot(b) / b.length_squared()],
        area => [offset.perp_dot(b) / area, a.perp_dot(offset) / area],
    };
    (counts[0].min(counts[1]) >= 0 && a * counts[0] + b * counts[1] == offset).then_some(counts)
}

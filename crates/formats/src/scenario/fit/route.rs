//! Writes a chain of pieces as a person would: as the points where it turns and changes level.

use ensen_world::World;
use ensen_world::track::{Piece, Shape};

use crate::scenario::{Point, Skip, TrackSpec};

/// No curve is wide enough to need more.
const WIDEST_RADIUS: u8 = 30;

fn is_plain(piece: &Piece) -> bool {
    piece.shape == Shape::UNIT && piece.rise == 0
}

fn corner(piece: &Piece) -> Option<(ensen_world::TilePos, (u8, u8))> {
    let Shape::Curve { before, after, .. } = piece.shape else { return None };
    Some((piece.start.tile() + piece.start.heading.step() * i32::from(before), (before, after)))
}

pub(super) fn gives(spec: &TrackSpec, pieces: &[Piece], world: &World) -> bool {
    spec.plan(world).is_ok_and(|plan| {
        plan.len() == pieces.len() && plan.iter().zip(pieces).all(|(a, b)| a.1.runs_like(b))
    })
}

/// `None` if it cannot be said in one entry, as where it crosses itself.
pub(super) fn describe(pieces: &[Piece], world: &World) -> Option<TrackSpec> {
    let (first, last) = (pieces[0], pieces[pieces.len() - 1]);
    let skips = [!is_plain(&first), !is_plain(&last) || pieces.len() == 1];
    let [lead_in, lead_out] =
        [first.start.reversed(), last.end()].map(|node| Piece::new(node, Shape::UNIT, 0));
    let padded = skips[0].then(|| lead_in.reversed()).into_iter().chain(pieces.iter().copied());
    let padded: Vec<Piece> = padded.chain(skips[1].then_some(lead_out)).collect();

    [true, false].into_iter().find_map(|has_levels| {
        let points = padded.iter().enumerate().filter_map(|(index, piece)| {
            let mut beside =
                [index.wrapping_sub(1), index + 1].into_iter().filter_map(|at| padded.get(at));
            let is_landing = has_levels && piece.rise == 0 && beside.any(|it| it.rise != 0);
            let is_point = is_landing || index == 0 || index + 1 == padded.len();
            let at = corner(piece).map(|it| it.0).or(is_point.then(|| piece.start.tile()))?;
            Some(Point(at, (is_landing || index == 0).then_some(piece.start.level)))
        });
        let ramps = pieces.iter().filter(|_| !has_levels).filter_map(|piece| match piece.shape {
            Shape::Straight { tiles } if !is_plain(piece) => {
                Some((piece.start.tile(), (tiles, piece.rise)))
            }
            _ => (piece.rise != 0).then(|| (piece.start.tile(), (1, piece.rise))),
        });
        let spec = TrackSpec {
            through: points.collect(),
            curves: pieces.iter().filter_map(corner).collect(),
            ramps: ramps.collect(),
            skip: Skip::of(skips),
            ..TrackSpec::default()
        };
        gives(&spec, pieces, world).then(|| with_fewest_curves(spec, pieces, world))
    })
}

/// With the radius that gives the most of its curves.
fn with_fewest_curves(exact: TrackSpec, pieces: &[Piece], world: &World) -> TrackSpec {
    let mut best = exact.clone();
    let through = exact.through.iter().map(|point| Point(point.0, None)).collect();
    let mut level = TrackSpec { through, skip: exact.skip, ..TrackSpec::default() };
    for radius in [None].into_iter().chain((0..=WIDEST_RADIUS).map(|radius| Some(radius.into()))) {
        if best.curves.is_empty() {
            break;
        }
        level.radius = radius;
        let mut curves = exact.curves.clone();
        for (at, arms) in level.plan(world).iter().flatten().filter_map(|(_, piece)| corner(piece))
        {
            if curves.get(&at) == Some(&arms) {
                curves.remove(&at);
            }
        }
        let spec = TrackSpec { radius, curves, ..exact.clone() };
        if spec.curves.len() < best.curves.len() && gives(&spec, pieces, world) {
            best = spec;
        }
    }
    best
}

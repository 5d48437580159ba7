//! Turns a run between points, as an author writes it, into pieces: corners are rounded and
//! changes of level become ramps.

use super::{Centreline, Node, Piece, Shape, TILES_PER_STEP};
use crate::{Direction, Height, TilePos};

const MAX_CURVE_TILES: i32 = 12;
const GENTLEST_RAMP_TILES: u8 = 5;

/// A tile that the run passes through or turns at, and the level it should have there.
#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub at: TilePos,
    pub level: Option<Height>,
    /// The tiles that its curve takes before and after it, whatever the radius.
    pub arms: Option<(u8, u8)>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CourseError {
    #[error("a run needs at least two points")]
    TooShort,
    #[error("the way here from {0} is not along a row, a column or a diagonal")]
    Askew(TilePos),
    #[error("track turns by 90 degrees at most")]
    TooSharp,
    #[error(
        "there is too little track before this point to change level by {0}; \
         each step takes {TILES_PER_STEP} tiles, or 1 with `steep: true`"
    )]
    TooSteep(Height),
    #[error("there is no room before this point for the curves that are asked for")]
    Crowded,
}

struct Stretch {
    shape: Shape,
    rise: i8,
    /// The waypoint that it leads to.
    waypoint: usize,
}

/// The pieces from the near edge of the first point's tile to the far edge of the last one's, each
/// with the index of the waypoint it leads to. Curves have about `radius` tiles, where they fit.
/// An error comes with the index of its waypoint too.
pub fn course(
    points: &[Waypoint],
    first_level: Height,
    (radius, is_steep): (f64, bool),
) -> Result<Vec<(usize, Piece)>, (usize, CourseError)> {
    let leg = |index: usize| {
        let from = points[index - 1].at;
        Direction::of(points[index].at - from).ok_or((index, CourseError::Askew(from)))
    };
    let legs: Vec<(Direction, i32)> = (1..points.len()).map(leg).collect::<Result<_, _>>()?;
    let &(heading, _) = legs.first().ok_or((0, CourseError::TooShort))?;
    let mut corners = corners(&legs, radius)?;
    for (corner, point) in corners.iter_mut().zip(points) {
        if let (Shape::Curve { before, after, .. }, Some(arms)) = (corner, point.arms) {
            (*before, *after) = arms;
        }
    }

    let mut stretches = Vec::new();
    let (mut level, mut settled) = (first_level, 0);
    let unit = |waypoint| Stretch { shape: Shape::UNIT, rise: 0, waypoint };
    for (index, point) in points.iter().enumerate() {
        if index > 0 {
            let taken = reach(corners[index - 1]).1 + reach(corners[index]).0;
            (taken < legs[index - 1].1).ok_or((index, CourseError::Crowded))?;
            stretches.extend((0..legs[index - 1].1 - 1 - taken).map(|_| unit(index)));
        }
        if let Some(wanted) = point.level {
            let span = stretches.split_off(settled);
            let ramps = grade(&span, wanted - level, is_steep);
            stretches.extend(ramps.ok_or((index, CourseError::TooSteep(wanted - level)))?);
            (level, settled) = (wanted, stretches.len() + 1);
        }
        stretches.push(Stretch { shape: corners[index], ..unit(index) });
    }

    let mut node = Node::entering(points[0].at, heading, first_level);
    let pieces = stretches.into_iter().map(|stretch| {
        let piece = Piece::new(node, stretch.shape, stretch.rise);
        node = piece.end();
        (stretch.waypoint, piece)
    });
    Ok(pieces.collect())
}

/// The tiles that a waypoint's shape takes before and after its own.
fn reach(shape: Shape) -> (i32, i32) {
    match shape {
        Shape::Curve { before, after, .. } => (before.into(), after.into()),
        Shape::Straight { .. } => (0, 0),
    }
}

/// The shape at each waypoint. Two corners share the leg between them equally.
fn corners(legs: &[(Direction, i32)], radius: f64) -> Result<Vec<Shape>, (usize, CourseError)> {
    let turn_at = |point: usize| match (legs.get(point.wrapping_sub(1)), legs.get(point)) {
        (Some(before), Some(after)) => before.0.turn_to(after.0),
        _ => 0,
    };
    let corner = |point: usize| {
        let turn = turn_at(point);
        match turn.abs() {
            0 => return Ok(Shape::UNIT),
            3.. => return Err((point, CourseError::TooSharp)),
            _ => {}
        }
        let sides = [(legs[point - 1], point - 1), (legs[point], point + 1)];
        let sides = sides.map(|((heading, steps), far_end)| {
            let room = if turn_at(far_end) == 0 { steps - 1 } else { (steps - 1) / 2 };
            (heading.step().as_dvec2().length(), room.min(MAX_CURVE_TILES))
        });
        let fitting = sides.map(|(stride, room)| (f64::from(room) + 0.5) * stride);
        let tangent =
            (radius / Centreline::radius_per_tangent(turn)).min(fitting[0].min(fitting[1]));
        let [before, after] =
            sides.map(|(stride, room)| ((tangent / stride) as i32).clamp(0, room) as u8);
        Ok(Shape::Curve { turn, before, after })
    };
    (0..=legs.len()).map(corner).collect()
}

/// Spreads `rise` over a span, as gently as it allows. Curves climb only if they must.
fn grade(span: &[Stretch], rise: Height, is_steep: bool) -> Option<Vec<Stretch>> {
    let on_straights = (TILES_PER_STEP..=GENTLEST_RAMP_TILES).rev().map(|tiles| (tiles, false));
    on_straights.chain([(TILES_PER_STEP, true)]).chain(is_steep.then_some((1, true))).find_map(
        |(tiles, on_curves)| {
            let (mut graded, mut rest, mut left) = (Vec::new(), span, rise);
            while let Some(next) = rest.first() {
                let straight =
                    rest.iter().take(tiles.into()).take_while(|s| s.shape == Shape::UNIT);
                let (before, after) = reach(next.shape);
                let (shape, taken, climbs) = if left != 0 && straight.count() == usize::from(tiles)
                {
                    (Shape::Straight { tiles }, usize::from(tiles), true)
                } else {
                    (next.shape, 1, on_curves && before + after >= TILES_PER_STEP.into())
                };
                let step = if climbs { left.signum() } else { 0 };
                graded.push(Stretch { shape, rise: step as i8, waypoint: next.waypoint });
                (rest, left) = (&rest[taken..], left - step);
            }
            (left == 0).then_some(graded)
        },
    )
}

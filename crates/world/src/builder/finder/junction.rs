//! Where new track meets old. Both tracks of a double line must be joined, and facing the right way.
//!
//! ```text
//!        ╔══════╗              A flying junction: the far track turns out, climbs, and crosses
//!  ══════╩══════╬═════════     over the line, to come down beside the near one.
//!  ═════════╦═══╬═════════
//!           ╚══╗║
//! ```

use super::{Anchor, Drag, Ends, TrackWish, outwards};
use crate::builder::rails::{backwards, chain, parting, turnout};
use crate::builder::{Builder, Obstacle, Refusal};
use crate::track::{HEADROOM, Node, Piece, Shape, TILES_PER_STEP, Way};
use crate::{TilePos, World};

/// A junction that does not fit is tried so many pieces along the line.
const SLIDES: [usize; 3] = [3, 6, 10];
/// Tiles along the line from a flying junction's first switch to where its branch turns away.
const FLYING_LEAD: i32 = 9;

pub(super) fn find(
    world: &World,
    ends: [Anchor; 2],
    pins: &[TilePos],
    wish: TrackWish,
) -> Result<Vec<Piece>, Refusal> {
    let is_double = |end: Anchor| is_mid_line(world, end) && second_track(world, end).is_some();
    if wish.is_flying && wish.is_double && is_double(ends[0]) {
        return flying(world, ends, pins, wish);
    } else if wish.is_flying && wish.is_double && is_double(ends[1]) {
        let pins: Vec<TilePos> = pins.iter().rev().copied().collect();
        return flying(world, [ends[1], ends[0]], &pins, wish);
    }
    let attempt = |ends: [Anchor; 2]| {
        let tracks = Drag::between(world, ends, pins, wish)?.find(&Builder::on(world))?;
        Ok(([0, 1].map(|end| flaws(world, &tracks, (ends, pins), end)), tracks))
    };
    let (mut ends, mut best) = (ends, attempt(ends));
    let count = |it: &Result<([u8; 2], _), Refusal>| {
        it.as_ref().map_or(u8::MAX, |(flaws, _)| flaws[0] + flaws[1])
    };
    for end in [0, 1].into_iter().filter(|&end| is_mid_line(world, ends[end])).collect::<Vec<_>>() {
        for anchor in slides(world, ends[end]) {
            if best.as_ref().is_ok_and(|(flaws, _)| flaws[end] == 0) {
                break;
            }
            let mut moved = ends;
            moved[end] = anchor;
            let trial = attempt(moved);
            if count(&trial) < count(&best) {
                (ends, best) = (moved, trial);
            }
        }
    }
    merged(world, best?.1, [true; 2])
}

fn is_mid_line(world: &World, anchor: Anchor) -> bool {
    let network = world.network();
    world.way_at(anchor).map(|way| network.along(way)).is_some_and(|piece| {
        (piece.start.level - anchor.level).abs() <= 1
            && [piece.start, piece.end().reversed()]
                .iter()
                .all(|&node| network.straight_on(node).nth(3).is_some())
    })
}

/// The side that it is on, from the way there.
fn second_track(world: &World, anchor: Anchor) -> Option<(Way, i32)> {
    let way = world.way_at(anchor)?;
    let side = [1, -1]
        .into_iter()
        .find(|&side| world.network().alongside(&world.network().along(way), side).is_some());
    Some((way, side?))
}

fn slides(world: &World, anchor: Anchor) -> Vec<Anchor> {
    let network = world.network();
    let ways = world.way_at(anchor).into_iter().flat_map(|way| {
        SLIDES.into_iter().flat_map(move |pieces| [(way, pieces), (way.reversed(), pieces)])
    });
    let there =
        ways.filter_map(|(way, pieces)| network.straight_on(network.along(way).start).nth(pieces));
    there
        .map(|way| network.along(way).start)
        .map(|node| Anchor { at: node.tile(), level: node.level })
        .collect()
}

/// At one end: setting off backwards, and leaving one of two tracks unjoined.
fn flaws(
    world: &World,
    [first, second]: &[Vec<Piece>; 2],
    (ends, pins): ([Anchor; 2], &[TilePos]),
    end: usize,
) -> u8 {
    let towards = [pins.first(), pins.last()][end].unwrap_or(&ends[1 - end].at);
    let is_backward = outwards(first)[end].heading.step().dot(*towards - ends[end].at) > 0;
    let is_loose = !second.is_empty()
        && second_track(world, ends[end]).is_some()
        && world.network().leaving(outwards(second)[end]).is_empty();
    2 * u8::from(is_backward && is_mid_line(world, ends[end])) + u8::from(is_loose)
}

/// Where only the first track meets a line, the second is led into the first.
fn merged(
    world: &World,
    [mut first, mut second]: [Vec<Piece>; 2],
    may_merge: [bool; 2],
) -> Result<Vec<Piece>, Refusal> {
    let mut switches = Vec::new();
    for may_merge in may_merge {
        let is_joined = |course: &[Piece]| {
            !course.is_empty() && !world.network().leaving(outwards(course)[0]).is_empty()
        };
        if may_merge && is_joined(&first) && !second.is_empty() && !is_joined(&second) {
            let refusal = Obstacle::NeedsPlainTrack.at(first[0].start.tile());
            let mut places =
                (0..first.len()).filter_map(|skipped| parting(&first[skipped..], &second));
            let (pieces, [_, skipped]) = places
                .find(|(it, [_, skipped])| second[*skipped].start == it[1].end())
                .ok_or(refusal)?;
            second.drain(..skipped);
            switches.extend(pieces);
        }
        (first, second) = (backwards(&first), backwards(&second));
    }
    Ok([first, second, switches].concat())
}

/// Its two tracks from left to right. `far` is where the first switch begins, and the branch
/// lies to the right for a `side` of 1. It ends square to the line, or else parallel to it.
fn flying_junction(far: Node, side: i32, rise: i8, is_square: bool) -> [Vec<Piece>; 2] {
    let turn = -side as i8;
    let ramp = |rise: i8| [(Shape::Straight { tiles: TILES_PER_STEP }, rise); HEADROOM as usize];
    let curve = |turn: i8, before: u8| [(Shape::Curve { turn, before, after: 1 }, 0)];
    let (unit, away) = ((Shape::UNIT, 0), curve(if is_square { turn } else { -turn }, 1));
    let mut over = turnout(far, -side);
    over.extend(chain(
        over[1].end(),
        [&ramp(rise)[..], &curve(turn, 1), &[unit; 2], &away, &ramp(-rise)].concat(),
    ));
    let rest = vec![unit; if is_square { 5 } else { 7 }];
    let near = chain(
        far.beside(side).ahead(FLYING_LEAD - 1),
        [&curve(turn, 3)[..], &[unit], &away, &rest].concat(),
    );
    if side == 1 { [over, near] } else { [near, over] }
}

fn flying(
    world: &World,
    [from, to]: [Anchor; 2],
    pins: &[TilePos],
    wish: TrackWish,
) -> Result<Vec<Piece>, Refusal> {
    let (network, towards) = (world.network(), *pins.first().unwrap_or(&to.at));
    let attempt = |anchor: Anchor, rise: i8| {
        let refusal = Obstacle::NeedsDoubleTrack.at(anchor.at);
        let (way, second) = second_track(world, anchor).ok_or(refusal)?;
        let ahead = network.along(way).start;
        let is_back = ahead.heading.step().dot(towards - from.at) < 0;
        let (own, second) =
            if is_back { (network.along(way.reversed()).start, -second) } else { (ahead, second) };
        let side = if own.tracks_to(towards) < 0 { -1 } else { 1 };
        let far = (if second == side { own } else { own.beside(second) }).ahead(-FLYING_LEAD);
        let is_plain = |node: Node| network.find(&Piece::new(node, Shape::UNIT, 0)).is_some();
        let mut switches = (0..4)
            .flat_map(|tile| [far.ahead(tile), far.beside(side).ahead(FLYING_LEAD - 1 + tile)]);
        (!own.heading.is_diagonal() && switches.all(is_plain)).ok_or(refusal)?;
        let is_square =
            own.tracks_to(towards).abs() > 14.max(own.heading.step().dot(towards - own.tile()) - 8);
        let [left, right] = flying_junction(far, side, rise, is_square);
        let mut builder = Builder::on(world).clearing();
        builder.lay_all(&[&left[..], &right].concat())?;
        let end = outwards(&left)[1];
        let starts =
            Ends { nodes: [end].into_iter().collect(), is_fixed: true, is_aloof: false, apron: 0 };
        let drag = Drag {
            starts,
            goals: world.ends(to)?,
            ends: [end.tile(), to.at],
            pins,
            wish,
            sides: &[-2],
        };
        let branch = merged(world, drag.find(&builder)?, [false, true])?;
        Ok([left, right, branch].concat())
    };
    let anchors = [from].into_iter().chain(slides(world, from));
    let mut attempts = anchors
        .flat_map(|anchor| [1, -1].map(|rise| (anchor, rise)))
        .map(|(anchor, rise)| attempt(anchor, rise));
    let first = attempts.next().expect("there is at least one place");
    first.or_else(|refusal| attempts.find_map(Result::ok).ok_or(refusal))
}

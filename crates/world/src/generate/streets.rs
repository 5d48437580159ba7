//! The streets of generator 2. They grow from the centre, a block at a time. *Long* streets keep to
//! the contours and the shore, and short ones join those up. On open, level land that gives a grid.

use std::collections::{BTreeSet, VecDeque};

use glam::IVec2;

use super::TownPlan;
use crate::road::RoadKind;
use crate::{Builder, Direction, TilePos, World};

/// The lie of the land is felt this many tiles away.
const FEELERS: [i32; 2] = [3, 6];
/// Water counts as land this many steps lower, so that a shore is a strong contour.
const SHORE: i32 = 5;
/// Of [`fall`]: about a step in nine tiles.
const GENTLE: i32 = 50;
/// From this density on, the two streets through the centre are avenues.
const AVENUES: f32 = 0.55;
/// Where density times closeness to the centre is less, streets are lanes.
const LANES: f32 = 0.2;

#[derive(Clone, Copy)]
struct Street {
    at: TilePos,
    heading: Direction,
    is_long: bool,
    /// It began at the centre.
    is_main: bool,
}

struct Growth<'a, 'w, F> {
    plan: &'a TownPlan,
    builder: &'a mut Builder<'w>,
    is_in_town: F,
    paved: BTreeSet<TilePos>,
}

/// Points downhill, and is longer on steeper land.
fn fall(world: &World, at: TilePos) -> IVec2 {
    let height = |at: TilePos| {
        let tile = world.tile(at)?;
        let sum: i32 = tile.corners().into_iter().map(i32::from).sum();
        Some(if tile.is_wet() { 4 * (i32::from(tile.water) - SHORE) } else { sum })
    };
    let pairs = Direction::all().flat_map(|way| FEELERS.map(|tiles| (way.step(), tiles)));
    pairs.filter_map(|(step, tiles)| Some(step * (height(at)? - height(at + step * tiles)?))).sum()
}

/// Of some headings, the one that climbs least. A diagonal leaves awkward plots, so it must be clearly better.
fn along_contour(fall: IVec2, headings: impl IntoIterator<Item = Direction>) -> Option<Direction> {
    let climb = |way: &Direction| {
        let climb = fall.dot(way.step()).abs();
        if way.is_diagonal() { climb + GENTLE } else { climb.max(GENTLE) }
    };
    headings.into_iter().min_by_key(climb)
}

pub(super) fn grow(plan: &TownPlan, builder: &mut Builder, is_in_town: impl Fn(TilePos) -> bool) {
    let world = builder.world();
    let first = along_contour(fall(world, plan.at), [Direction::EAST, Direction::SOUTH])
        .unwrap_or_default();
    let main = |turn: i8| Street {
        at: plan.at,
        heading: first.turned(turn),
        is_long: turn % 4 == 0,
        is_main: true,
    };
    let mut growth = Growth { plan, builder, is_in_town, paved: BTreeSet::from([plan.at]) };
    // Long streets come first, so that short ones do not stand in their way.
    let mut waiting = VecDeque::from([0, 4, 2, 6].map(main));
    while let Some(mut street) = waiting.pop_front() {
        let fall = fall(world, street.at);
        let turns: &[i8] = if street.is_long { &[0, 1, -1] } else { &[0] };
        let headings = turns.iter().map(|&turn| street.heading.turned(turn));
        let open = headings.filter(|&heading| growth.may_go(street.at, heading));
        let Some(heading) = along_contour(fall, open) else { continue };
        street.heading = heading;
        let Some(at) = growth.lay_block(street) else { continue };
        let onwards = Street { at, ..street };
        if street.is_long {
            waiting.push_front(onwards)
        } else {
            waiting.push_back(onwards)
        }
        let across = heading.turned(if heading.is_diagonal() && street.is_long { 1 } else { 2 });
        let side = |heading| Street { at, heading, is_long: !street.is_long, is_main: false };
        waiting.extend([across, across.opposite()].map(side));
    }
}

impl<F: Fn(TilePos) -> bool> Growth<'_, '_, F> {
    fn may_go(&self, at: TilePos, heading: Direction) -> bool {
        let (world, next) = (self.builder.world(), at + heading.step());
        let is_doubled = |(side, tiles): (Direction, i32)| {
            let beside = next + side.step() * tiles;
            let road =
                self.builder.road_at(beside).filter(|_| tiles == 1 || self.paved.contains(&beside));
            road.is_some_and(|road| road.leads(heading) || road.leads(heading.opposite()))
        };
        let (turn, room) =
            if heading.is_diagonal() { (1, 4) } else { (2, self.plan.block.min_element().min(2)) };
        let sides = [turn, -turn].map(|turn| heading.turned(turn));
        let is_level = match heading.is_diagonal() {
            true => sides.iter().all(|&side| {
                world.is_passable(at, side) && world.is_passable(next, side.opposite())
            }),
            false => world.is_passable(at, heading),
        };
        let is_sharp =
            self.builder.road_at(at).filter(|_| self.paved.contains(&at)).is_some_and(|road| {
                heading.is_diagonal() && sides.iter().any(|&side| road.leads(side))
            });
        let mut beside =
            sides.into_iter().flat_map(|side| (1..=room).map(move |tiles| (side, tiles)));
        (self.is_in_town)(next) && is_level && !is_sharp && !beside.any(is_doubled)
    }

    /// Gives the next corner, unless the street has met another or has had to stop.
    fn lay_block(
        &mut self,
        Street { mut at, heading, is_long, is_main }: Street,
    ) -> Option<TilePos> {
        let plan = self.plan;
        let closeness = 1.0 - (at - plan.at).as_vec2().length() / plan.radius;
        let kind = match closeness * plan.density {
            _ if is_main && plan.density >= AVENUES => RoadKind::Avenue,
            ..LANES if !is_main => RoadKind::Lane,
            _ => RoadKind::Street,
        };
        for _ in 0..=if is_long { plan.block.x } else { plan.block.y } {
            self.may_go(at, heading).then_some(())?;
            self.builder.link_roads((at, heading), kind).ok()?;
            at = at + heading.step();
            self.paved.insert(at).then_some(())?;
        }
        Some(at)
    }
}

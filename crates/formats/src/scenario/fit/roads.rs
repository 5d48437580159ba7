//! Roads as *links*, each from a tile to the one east or south of it, and back to lists of corners.

use std::collections::{BTreeMap, BTreeSet};

use ensen_world::{Builder, Direction, TilePos, World};

pub(super) type Link = (TilePos, Direction);

pub(super) const WAYS: [Direction; 2] = [Direction::EAST, Direction::SOUTH];

pub(super) fn has_link(world: &World, (at, side): Link) -> bool {
    let leaves = |at, side| world.tile(at).is_some_and(|tile| tile.ground.has_road_to(side));
    leaves(at, side) && leaves(at + side.step(), side.opposite())
}

pub(super) fn can_link(world: &World, (at, side): Link) -> bool {
    Builder::on(world).link_roads(at, side).is_ok()
}

pub(super) fn links_of(points: &[TilePos]) -> impl Iterator<Item = Link> {
    points.windows(2).flat_map(|leg| {
        let (from, to) = (leg[0].min(leg[1]), leg[0].max(leg[1]));
        let way = Direction::of(to - from).into_iter();
        way.flat_map(move |(side, steps)| {
            (0..steps).map(move |step| (from + side.step() * step, side))
        })
    })
}

/// The longest straight legs, joined end to end.
pub(super) fn roads_of(links: &BTreeSet<Link>) -> Vec<Vec<TilePos>> {
    let starts = links.iter().filter(|&&(at, side)| !links.contains(&(at + -side.step(), side)));
    let legs = starts.map(|&(from, side)| {
        let steps = (1..).find(|&step| !links.contains(&(from + side.step() * step, side)));
        [from, from + side.step() * steps.unwrap_or(1)]
    });
    let mut ends = BTreeMap::<TilePos, BTreeSet<TilePos>>::new();
    for [from, to] in legs {
        ends.entry(from).or_default().insert(to);
        ends.entry(to).or_default().insert(from);
    }
    let (tiles, mut roads): (Vec<TilePos>, _) = (ends.keys().copied().collect(), Vec::new());
    let mut take_leg = |from: &TilePos| {
        let to = ends.get_mut(from)?.pop_first()?;
        ends.get_mut(&to)?.remove(from).then_some(to)
    };
    for at in tiles {
        let mut road: Vec<TilePos> = std::iter::successors(Some(at), &mut take_leg).collect();
        road.reverse();
        road.extend(std::iter::successors(Some(at), &mut take_leg).skip(1));
        road.reverse();
        roads.extend((road.len() > 1).then_some(road));
    }
    roads
}

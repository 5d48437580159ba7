//! Gives each line one platform in each direction, so that its trains' track is known beforehand.

use std::collections::BTreeMap;

use ensen_world::track::PieceId;

use super::Wish;
use ensen_sim::{Game, LineId, Stop};

/// Lines with fewer stops choose first, and the slower ones keep out of their way where they can.
pub(super) fn assign(game: &mut Game, wish: &Wish) {
    game.adapt();
    let mut order: Vec<LineId> = wish.intervals.keys().copied().collect();
    order.sort_by_key(|&id| game.line(id).map(|line| line.stops.len()));
    for &id in &order {
        let Some(mut line) = game.line(id).cloned() else { continue };
        line.stops.iter_mut().for_each(|stop| *stop = Stop::at(stop.station));
        super::try_line(game, id, line);
    }
    let mut traffic = BTreeMap::new();
    let others = game.lines().filter(|(id, _)| !order.contains(id));
    others.for_each(|(id, _)| count(game, id, &mut traffic));
    for id in order {
        let (Some(mut line), Some(Ok(route))) = (game.line(id).cloned(), game.rail().route(id))
        else {
            continue;
        };
        for (call, legs) in route.legs.iter().enumerate() {
            let quietest = legs.iter().min_by_key(|leg| traffic.get(&leg.last().piece()));
            let stop = line.stop_of(call);
            let platforms = &mut line.stops[stop].platforms;
            platforms
                .extend(quietest.map(|leg| leg.platform).filter(|new| !platforms.contains(new)));
        }
        super::try_line(game, id, line);
        count(game, id, &mut traffic);
    }
}

/// A train that runs through counts double, as it cannot take another platform.
fn count(game: &Game, id: LineId, traffic: &mut BTreeMap<PieceId, u32>) {
    for leg in game
        .rail()
        .route(id)
        .into_iter()
        .flatten()
        .flat_map(|route| &route.legs)
        .map(|legs| &legs[0])
    {
        for (behind, way) in leg.ways.iter().rev().enumerate() {
            *traffic.entry(way.piece()).or_default() += if behind < leg.berth_ways { 1 } else { 2 };
        }
    }
}

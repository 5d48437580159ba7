//! Gives each line one platform in each direction, so that its trains' track is known beforehand.

use std::collections::BTreeMap;

use ensen_sim::{Game, LineId, Stop};
use ensen_world::track::PieceId;

use super::Wish;
use super::pattern::is_rigid;
use crate::services::Trial;

impl Wish {
    /// Those whose waits and platforms the solver sets, the lines with fewest stops first.
    pub(super) fn free_lines(&self, game: &Game) -> Vec<LineId> {
        let mut lines: Vec<LineId> =
            self.intervals.keys().copied().filter(|&id| !is_rigid(game, id)).collect();
        lines.sort_by_key(|&id| {
            game.line(id).map(|line| line.stops.iter().filter(|it| !it.is_wait_only).count())
        });
        lines
    }

    /// Of each stop's settings, only the train that it waits for and its shut doors stay.
    pub(super) fn clear_stops(&self, trial: &mut Trial) {
        let cleared = |stop: &mut Stop| {
            let (hold, is_wait_only) = (stop.hold, stop.is_wait_only);
            *stop = Stop {
                hold,
                is_wait_only,
                dwell: is_wait_only.then_some(0),
                full_load: stop.full_load,
                ..Stop::at(stop.station)
            };
        };
        for id in self.free_lines(&trial.game) {
            trial.change(id, |line| line.stops.iter_mut().for_each(cleared)).ok();
        }
        for portion in self
            .intervals
            .keys()
            .flat_map(|&id| trial.game.rail().portions_of(id))
            .collect::<Vec<_>>()
        {
            trial.fit_portion(portion).ok();
        }
    }

    /// A first guess: each line in turn keeps out of the way of those before it, where it can.
    pub(super) fn guess_platforms(&self, trial: &mut Trial) {
        let (order, mut traffic) = (self.free_lines(&trial.game), BTreeMap::new());
        let others = trial.game.lines().filter(|(id, _)| !order.contains(id));
        others.for_each(|(id, _)| count(&trial.game, id, &mut traffic));
        for id in order {
            pin(trial, id, |_, platforms| {
                platforms.iter().min_by_key(|it| traffic.get(&it.1)).map(|it| it.0)
            });
            count(&trial.game, id, &mut traffic);
        }
    }
}

/// `choose` is given each call, and its platforms with a piece of each. By default it takes the usual one.
pub(super) fn pin(
    trial: &mut Trial,
    id: LineId,
    choose: impl Fn(usize, &[(u8, PieceId)]) -> Option<u8>,
) {
    let Some(Ok(route)) = trial.game.rail().route(id).map(|route| route.cloned()) else { return };
    let outcome = trial.change(id, |line| {
        for call in 0..line.call_count() + usize::from(line.is_one_way) {
            let legs = if call == line.call_count() { &route.legs[0] } else { route.berths(call) };
            let platforms: Vec<_> =
                legs.iter().map(|leg| (leg.platform, leg.last().piece())).collect();
            line.set_platforms(call, vec![choose(call, &platforms).unwrap_or(platforms[0].0)]);
        }
    });
    // Two platforms that it can each take may have no way between them. It then keeps its choice of all.
    outcome.ok();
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

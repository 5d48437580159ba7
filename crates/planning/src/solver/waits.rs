//! More places for trains to wait: loops with no station, and stations that a line runs through.

use ensen_sim::{Game, LineId};
use ensen_world::StationId;

use super::Wish;
use crate::loops::add_wait;
use crate::services::Trial;
use crate::{Loop, Schedule};

const TURN_TRIES: i64 = 8;

/// On single track every line may have to wait. Elsewhere only one that a faster may overtake.
fn places_passed(game: &Game, id: LineId, is_fastest: bool) -> Vec<(usize, StationId)> {
    let Some(schedule) = Schedule::of(game, id) else { return Vec::new() };
    let (network, usage) = (game.world().network(), game.rail().usage());
    let passed = (0..schedule.line.legs_out()).flat_map(|stop| {
        let timings = &schedule.passage.timings[stop];
        timings[..timings.len() - 1].iter().map(move |timing| (stop, timing.0))
    });
    let has_use = |&(stop, station): &(usize, StationId)| {
        let ways = &schedule.route.legs[(stop + 1) % schedule.route.legs.len()][0].ways;
        let is_single =
            2 * ways.iter().filter(|way| usage.is_used(way.reversed())).count() > ways.len() / 2;
        let needed = if is_single || game.world().is_yard(station) { 2 } else { 3 };
        (is_single || !is_fastest) && network.platforms(station).len() >= needed
    };
    passed.filter(has_use).collect()
}

impl Wish {
    /// A train with a portion keeps its times, but for the wait at its far end. Each of these has it
    /// wait a little longer there.
    pub(super) fn with_longer_turns(&self, trial: &Trial) -> impl Iterator<Item = Trial> {
        let (clock, free) = (trial.game.clock(), self.free_lines(&trial.game));
        let rigid: Vec<LineId> =
            self.intervals.keys().copied().filter(|id| !free.contains(id)).collect();
        (1..=if rigid.is_empty() { 0 } else { TURN_TRIES }).map(move |tries| {
            let mut longer = trial.clone();
            for &id in &rigid {
                let more = tries * self.seconds(id) / (2 * TURN_TRIES);
                longer
                    .change(id, |line| {
                        line.set_dwell(
                            line.legs_out(),
                            line.dwell(line.legs_out(), &clock) + more,
                            &clock,
                        )
                    })
                    .ok();
            }
            longer
        })
    }

    /// Says whether there were any to add.
    pub(super) fn add_waits(&self, trial: &mut Trial) -> bool {
        let lines = self.free_lines(&trial.game);
        for (rank, &id) in lines.iter().enumerate() {
            for place in
                Loop::along(&trial.game, id).iter().filter(|it| it.is_on_single_track || rank > 0)
            {
                trial.apply(place.naming(&trial.game).0).ok();
            }
        }
        let before = trial.commands.len();
        for (rank, &id) in lines.iter().enumerate() {
            // From the last, so that the numbers of the earlier stops hold. A platform may be too short.
            for (stop, station) in places_passed(&trial.game, id, rank == 0).into_iter().rev() {
                trial.change(id, |line| add_wait(line, stop, station)).ok();
            }
        }
        trial.commands.len() > before
    }
}

//! Trains that would wait for ever. One that stands empty at the end of its line steps aside, off
//! the track, until there is room again. Anything that this cannot cure is reported.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::train::Train;
use crate::{Game, TICKS_PER_SECOND, TrainId, Wait};

/// Trains in a ring have all been refused track for this long before anything is done.
const RING_TICKS: u64 = 30 * TICKS_PER_SECOND;
/// After this long, trains at the end of their line make way for a waiting one.
pub(crate) const IMPATIENT_TICKS: u64 = 5 * 60 * TICKS_PER_SECOND;
/// After this long, it is reported.
const SHUT_OUT_TICKS: u64 = 30 * 60 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JamKind {
    /// The last train waits for the first.
    Deadlock,
    /// The last keeps moving, but never leaves the first room to go on.
    ShutOut,
    /// The first cannot enter service: the layout has no room for it beside the last.
    NoRoom,
}

/// Each train waits for the next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Jam {
    pub kind: JamKind,
    pub trains: Vec<TrainId>,
}

impl Train {
    /// Those in its way, if it has been refused track for more than `ticks` by tick `now`.
    pub(crate) fn blockers_after(&self, ticks: u64, now: u64) -> Option<&[TrainId]> {
        let has_waited =
            !self.is_held && self.blocked_since.is_some_and(|since| since + ticks < now);
        match &self.wait {
            Some(Wait::Track(blockers)) if has_waited && !blockers.is_empty() => Some(blockers),
            _ => None,
        }
    }
}

impl Game {
    pub(crate) fn clear_jams(&mut self) {
        let (mut jams, mut making_way) = (Vec::new(), Vec::new());
        let stuck = self.stuck_trains();
        for ring in rings(stuck.clone()) {
            // Any train that the ring waits for, by any of its choices, could free it.
            let mut involved = ring.clone();
            let mut next = 0;
            while let Some(blockers) = involved.get(next).map(|id| stuck[id]) {
                let new: Vec<TrainId> =
                    blockers.iter().copied().filter(|id| !involved.contains(id)).collect();
                involved.extend(new);
                next += 1;
            }
            match involved.into_iter().find(|&id| self.is_at_end_of_line(id)) {
                Some(id) => making_way.push(id),
                None => jams.push(Jam { kind: JamKind::Deadlock, trains: ring }),
            }
        }
        jams.extend(self.train_ids().filter_map(|id| self.long_wait(id)));
        making_way.into_iter().for_each(|id| self.step_aside(id));
        let is_new = |jam: &&Jam| {
            jam.kind == JamKind::Deadlock
                && self.state.jams.iter().all(|old| old.trains[0] != jam.trains[0])
        };
        self.tally.deadlocks += jams.iter().filter(is_new).count() as u64;
        self.state.jams = jams;
    }

    /// Those of which every choice is barred by another of them, each with those others.
    fn stuck_trains(&self) -> BTreeMap<TrainId, &[TrainId]> {
        let waits = self.train_ids().filter_map(|id| {
            let train = self
                .train(id)
                .filter(|train| train.run.as_ref().is_some_and(|run| run.motion.speed == 0.0))?;
            Some((id, train.blockers_after(RING_TICKS, self.state.clock.tick)?))
        });
        let mut stuck: BTreeMap<TrainId, &[TrainId]> = waits.collect();
        loop {
            let can_move =
                |blockers: &[TrainId]| blockers.iter().any(|other| !stuck.contains_key(other));
            let freed: Vec<TrainId> =
                stuck.iter().filter(|(_, b)| can_move(b)).map(|(id, _)| *id).collect();
            if freed.is_empty() {
                return stuck;
            }
            for id in freed {
                stuck.remove(&id);
            }
        }
    }

    /// Only the first of a queue is reported, and not one behind a train that has its own reason.
    fn long_wait(&self, id: TrainId) -> Option<Jam> {
        let (train, now) = (self.train(id)?, self.state.clock.tick);
        let (kind, ticks) = if train.run.is_some() {
            (JamKind::ShutOut, SHUT_OUT_TICKS)
        } else {
            (JamKind::NoRoom, IMPATIENT_TICKS)
        };
        let blocker = train.blockers_after(ticks, now)?[0];
        let other = self.train(blocker)?;
        let is_explained = other.is_held
            || other.wait == Some(Wait::NoRoute)
            || other.blockers_after(SHUT_OUT_TICKS, now).is_some();
        (!is_explained).then(|| Jam { kind, trains: vec![id, blocker] })
    }

    pub(crate) fn is_at_end_of_line(&self, id: TrainId) -> bool {
        let halt = self.run(id).and_then(|run| run.standing_at());
        halt.zip(self.service(id.line))
            .is_some_and(|(halt, service)| service.line.turns_back_at(halt.call))
    }

    /// Takes a train off the track, to come back at the same stop.
    pub(crate) fn step_aside(&mut self, id: TrainId) {
        let call = self.run(id).map(|run| run.call());
        self.stable(id);
        self.state.train_mut(id).returns_at = call;
    }
}

/// A chain that runs into an earlier one is only queueing behind it.
fn rings(mut stuck: BTreeMap<TrainId, &[TrainId]>) -> Vec<Vec<TrainId>> {
    let mut rings = Vec::new();
    while let Some((&first, _)) = stuck.first_key_value() {
        let (mut chain, mut next) = (Vec::new(), first);
        while let Some(blockers) = stuck.remove(&next) {
            chain.push(std::mem::replace(&mut next, blockers[0]));
        }
        rings.extend(chain.iter().position(|&id| id == next).map(|start| chain.split_off(start)));
    }
    rings
}

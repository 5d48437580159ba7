//! Finds trains that wait for each other and so will wait for ever.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Game, TrainId, Wait};

/// Each train waits for the next, and the last for the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deadlock {
    pub trains: Vec<TrainId>,
}

impl Game {
    pub(crate) fn find_deadlocks(&mut self) {
        let waits = self.train_ids().filter_map(|id| {
            let train = self.train(id)?;
            match (&train.wait, &train.run) {
                (Some(Wait::Track(blockers)), Some(run))
                    if run.motion.speed == 0.0 && !train.is_held =>
                {
                    Some((id, &blockers[..]))
                }
                _ => None,
            }
        });
        let mut stuck: BTreeMap<TrainId, &[TrainId]> = waits.collect();
        // Whoever waits for a train that can move, can move.
        loop {
            let can_move =
                |blockers: &[TrainId]| blockers.iter().any(|other| !stuck.contains_key(other));
            let freed: Vec<TrainId> =
                stuck.iter().filter(|(_, b)| can_move(b)).map(|(id, _)| *id).collect();
            if freed.is_empty() {
                break;
            }
            for id in freed {
                stuck.remove(&id);
            }
        }
        let mut deadlocks = Vec::new();
        while let Some((&first, _)) = stuck.first_key_value() {
            let (mut chain, mut next) = (Vec::new(), first);
            while let Some(blockers) = stuck.remove(&next) {
                chain.push(std::mem::replace(&mut next, blockers[0]));
            }
            // A chain that runs into an earlier one is only queueing behind it.
            if let Some(start) = chain.iter().position(|&id| id == next) {
                deadlocks.push(Deadlock { trains: chain.split_off(start) });
            }
        }
        self.tally.deadlocks +=
            deadlocks.iter().filter(|found| !self.state.deadlocks.contains(found)).count() as u64;
        self.state.deadlocks = deadlocks;
    }
}

//! What is worth telling the player, and where it happened.

use std::collections::VecDeque;

use ensen_world::TilePos;
use serde::{Deserialize, Serialize};

use crate::clock::{ClockTime, DAY};
use crate::events::Story;

const KEPT: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct News {
    /// Counts up from 1.
    pub number: u64,
    pub time: ClockTime,
    pub story: Story,
    pub place: Option<TilePos>,
}

/// Oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Newspaper(pub VecDeque<News>);

impl Newspaper {
    pub fn hear(&mut self, story: Story, place: Option<TilePos>, now: ClockTime) {
        let repeats = |old: &News| match (&story, &old.story) {
            (Story::Crowded(here, _), Story::Crowded(there, _))
            | (Story::SteppedAside(here), Story::SteppedAside(there)) => {
                now - old.time <= if here == there { DAY } else { 3 * 3600 }
            }
            (Story::Failure(..), Story::Failure(..)) => now - old.time <= 1800,
            (Story::Decline(_), Story::Decline(_)) => now - old.time <= 2 * DAY,
            (Story::ShutCrossing(here), Story::ShutCrossing(there)) => {
                here == there && now - old.time <= 5 * DAY
            }
            (Story::GoalMet(goal), Story::GoalMet(told)) => goal == told,
            _ => false,
        };
        if !self.0.iter().any(repeats) {
            let number = self.0.back().map_or(1, |last| last.number + 1);
            self.0.push_back(News { number, time: now, story, place });
            self.0.drain(..self.0.len().saturating_sub(KEPT));
        }
    }
}

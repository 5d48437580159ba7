//! What is worth telling the player, and where it happened.

use ensen_world::{StationId, StructureId, TilePos};
use serde::{Deserialize, Serialize};

use crate::{ClockTime, Game};

const KEPT: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Story {
    FirstPassengers(StationId),
    /// So many have lately been left behind there, or given up.
    Crowded(StationId, u32),
    /// The first building of its zone near a station is finished.
    Landmark(StationId, StructureId),
    Population(u64),
    Decline(String),
    /// With the days that are left to get out of it.
    InDebt(u8),
    OutOfDebt,
    GoalMet(usize),
    DaysLeft(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct News {
    /// Counts up from 1.
    pub number: u64,
    pub time: ClockTime,
    pub story: Story,
    pub place: Option<TilePos>,
}

impl Game {
    /// Oldest first.
    pub fn news(&self) -> impl DoubleEndedIterator<Item = &News> {
        self.state.news.iter()
    }

    pub(crate) fn tell(&mut self, story: Story, place: Option<TilePos>) {
        let news = &mut self.state.news;
        let number = news.back().map_or(1, |last| last.number + 1);
        news.push_back(News { number, time: self.state.clock.now(), story, place });
        news.drain(..news.len().saturating_sub(KEPT));
    }

    pub(crate) fn has_told(&self, since: ClockTime, is_meant: impl Fn(&Story) -> bool) -> bool {
        self.news().rev().take_while(|news| news.time >= since).any(|news| is_meant(&news.story))
    }
}

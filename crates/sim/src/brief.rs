//! What a scenario asks of the player, and what it starts them with.

use std::collections::BTreeMap;

use ensen_world::{TilePos, World};
use serde::{Deserialize, Serialize};

use crate::{Clock, DAY, Goal, TimeOfDay};

/// Where the camera starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Outset {
    /// By default, the middle of the map.
    pub at: Option<TilePos>,
    pub rotation: u8,
    /// A tile's width in pixels.
    pub zoom: u32,
}

impl Default for Outset {
    fn default() -> Self {
        Self { at: None, rotation: 0, zoom: 64 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub title: String,
    #[serde(default)]
    pub description: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub title: String,
    pub description: String,
    /// Those two in other languages, by such tags as `"ja"`.
    pub translations: BTreeMap<String, Words>,
    /// Decides all that happens by chance.
    pub seed: u64,
    /// Day 1 is a Monday.
    pub day: u32,
    pub start: TimeOfDay,
    pub clock_rate: u16,
    pub money: i64,
    /// The most that the company may owe.
    pub credit: i64,
    pub camera: Outset,
    /// What can be bought, from the catalogue. None listed means all.
    pub stock: Vec<u8>,
    /// All must hold at once. Without any, the game is a sandbox.
    pub goals: Vec<Goal>,
    /// The last day for that.
    pub deadline: Option<u32>,
    pub is_tutorial: bool,
}

impl Default for Brief {
    fn default() -> Self {
        Self {
            title: "Untitled".to_owned(),
            description: String::new(),
            translations: BTreeMap::new(),
            seed: 0,
            day: 1,
            start: TimeOfDay(9 * 60),
            clock_rate: 6,
            money: 2_000_000,
            credit: 500_000,
            camera: Outset::default(),
            stock: Vec::new(),
            goals: Vec::new(),
            deadline: None,
            is_tutorial: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BriefError {
    #[error("the day is 1 to {}", Brief::LAST_DAY)]
    Day,
    #[error("the clock rate is 1 to 60")]
    ClockRate,
    #[error("at most 100 of every hundred can be carried")]
    Share,
    #[error("credit cannot be negative")]
    Credit,
    #[error("the deadline is before the first day")]
    Deadline,
}

impl Brief {
    pub const LAST_DAY: u32 = 100_000;

    pub fn faults(&self) -> impl Iterator<Item = BriefError> {
        let checks = [
            ((1..=Self::LAST_DAY).contains(&self.day), BriefError::Day),
            ((1..=60).contains(&self.clock_rate), BriefError::ClockRate),
            (self.credit >= 0, BriefError::Credit),
            (
                !self.goals.iter().any(|goal| matches!(goal, Goal::Carried(101..))),
                BriefError::Share,
            ),
            (self.deadline.is_none_or(|last| last >= self.day), BriefError::Deadline),
        ];
        checks.into_iter().filter_map(|(holds, fault)| (!holds).then_some(fault))
    }

    pub(crate) fn clock(&self) -> Clock {
        let start = (i64::from(self.day) - 1) * DAY + self.start.seconds();
        Clock { tick: 0, start, rate: self.clock_rate }
    }

    pub fn words_in(&self, language: &str) -> Words {
        let own = || Words { title: self.title.clone(), description: self.description.clone() };
        self.translations.get(language).cloned().unwrap_or_else(own)
    }

    pub fn offers(&self, stock: u8) -> bool {
        self.stock.is_empty() || self.stock.contains(&stock)
    }

    /// Each town that a goal names but the map does not have, with that goal's index.
    pub fn missing_towns<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (usize, &'a str)> {
        let named = self
            .goals
            .iter()
            .enumerate()
            .flat_map(|(index, goal)| goal.towns().map(move |name| (index, name)));
        named.filter(|(_, name)| world.towns().iter().all(|town| town.name != *name))
    }
}

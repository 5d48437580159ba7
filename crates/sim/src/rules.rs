//! What a scenario asks of the player, and what it starts them with.

use crate::places::{Gateway, SpeedLimit};
use ensen_world::{TilePos, TileRect, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use crate::clock::{Clock, DAY, TimeOfDay};

/// Where the camera starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StartCamera {
    /// By default, the middle of the map.
    pub at: Option<TilePos>,
    pub rotation: u8,
    /// A tile's width in pixels.
    pub zoom: u32,
}

impl Default for StartCamera {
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

/// Of double track and of loops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    #[default]
    Left,
    Right,
}

/// How often trains break down, snow falls and festivals draw crowds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mishaps {
    #[default]
    Never,
    Seldom,
    Often,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScenarioRules {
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
    pub camera: StartCamera,
    /// What can be bought, from the catalogue. None listed means all.
    pub stock: Vec<u8>,
    /// All must hold at once. Without any, the game is a sandbox.
    pub goals: Vec<Goal>,
    /// The last day for that.
    pub deadline: Option<u32>,
    pub is_tutorial: bool,
    #[serde(default)]
    pub keep: Side,
    #[serde(default)]
    pub mishaps: Mishaps,
    #[serde(default)]
    pub gateways: Vec<Gateway>,
    #[serde(default)]
    pub speed_limits: Vec<SpeedLimit>,
}

impl Default for ScenarioRules {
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
            camera: StartCamera::default(),
            stock: Vec::new(),
            goals: Vec::new(),
            deadline: None,
            is_tutorial: false,
            keep: Side::Left,
            mishaps: Mishaps::Never,
            gateways: Vec::new(),
            speed_limits: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Goal {
    Population(u64),
    Town {
        name: String,
        population: u64,
    },
    /// Who arrived in the last 24 hours.
    Passengers(u64),
    /// Cash less the loan.
    Money(i64),
    /// Over the last 24 hours, leaving out what was built, bought and sold.
    Profit(i64),
    /// From the middle of one town to that of another, with walks, waits and changes.
    Link {
        from: String,
        to: String,
        minutes: u32,
    },
    /// Of every hundred who set out in the last 24 hours, at least so many did not give up.
    Carried(u8),
    /// Tonnes that were delivered by rail in the last 24 hours.
    Freight(u64),
}

impl Goal {
    pub fn towns(&self) -> impl Iterator<Item = &str> {
        let names = match self {
            Self::Town { name, .. } => [Some(name), None],
            Self::Link { from, to, .. } => [Some(from), Some(to)],
            _ => [None, None],
        };
        names.into_iter().flatten().map(String::as_str)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    #[error("the day is 1 to {}", ScenarioRules::LAST_DAY)]
    Day,
    #[error("the clock rate is 1 to 60")]
    ClockRate,
    #[error("at most 100 of every hundred can be carried")]
    Share,
    #[error("credit cannot be negative")]
    Credit,
    #[error("the deadline is before the first day")]
    Deadline,
    #[error("the catalogue has no such trains")]
    Stock,
    #[error("the camera is off the map")]
    Camera,
    #[error("a time is at most 47:59")]
    Start,
    #[error(
        "a gateway is within {} tiles of the map's edge, and its city has 1 to {} people and is 1 to {} km away",
        Gateway::REACH,
        Gateway::MAX_PEOPLE,
        Gateway::MAX_KM
    )]
    Gateway(usize),
    #[error("a speed limit is on the map, and is {} to {} km/h", SpeedLimit::KMH.start(), SpeedLimit::KMH.end())]
    SpeedLimit(usize),
    #[error(
        "there are at most {} gateways and {} speed limits",
        Gateway::MAX_COUNT,
        SpeedLimit::MAX_COUNT
    )]
    TooManyPlaces,
}

impl ScenarioRules {
    pub const LAST_DAY: u32 = 100_000;

    pub fn faults(&self) -> impl Iterator<Item = RulesError> {
        let checks = [
            ((1..=Self::LAST_DAY).contains(&self.day), RulesError::Day),
            ((1..=60).contains(&self.clock_rate), RulesError::ClockRate),
            (self.credit >= 0, RulesError::Credit),
            (
                !self.goals.iter().any(|goal| matches!(goal, Goal::Carried(101..))),
                RulesError::Share,
            ),
            (self.deadline.is_none_or(|last| last >= self.day), RulesError::Deadline),
        ];
        checks.into_iter().filter_map(|(holds, fault)| (!holds).then_some(fault))
    }

    /// Those of its gateways and speed limits.
    pub fn faults_of_places(&self, map: TileRect) -> impl Iterator<Item = RulesError> {
        let gateways = self.gateways.iter().map(move |it| it.is_sound() && it.is_at_edge_of(map));
        let limits = self.speed_limits.iter().map(move |it| {
            SpeedLimit::KMH.contains(&it.kmh) && map.contains(it.from) && map.contains(it.to)
        });
        let is_few = self.gateways.len() <= Gateway::MAX_COUNT
            && self.speed_limits.len() <= SpeedLimit::MAX_COUNT;
        let checks = gateways
            .zip((0..).map(RulesError::Gateway))
            .chain(limits.zip((0..).map(RulesError::SpeedLimit)));
        checks
            .chain([(is_few, RulesError::TooManyPlaces)])
            .filter_map(|(holds, fault)| (!holds).then_some(fault))
    }

    /// Whether trains would take the same ways, as fast.
    pub(crate) fn has_same_track_rules(&self, other: &Self) -> bool {
        (self.keep, &self.gateways, &self.speed_limits)
            == (other.keep, &other.gateways, &other.speed_limits)
    }

    /// The first, counting what it asks of a map.
    pub(crate) fn fault_on(&self, world: &World) -> Option<RulesError> {
        let is_stock = |&stock: &u8| usize::from(stock) < world.catalogue().stock.len();
        let checks = [
            (self.stock.iter().all(is_stock), RulesError::Stock),
            (self.camera.at.is_none_or(|at| world.area().contains(at)), RulesError::Camera),
            (self.start <= TimeOfDay::LATEST, RulesError::Start),
        ];
        self.faults()
            .chain(checks.into_iter().filter_map(|(holds, fault)| (!holds).then_some(fault)))
            .chain(self.faults_of_places(world.area()))
            .next()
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

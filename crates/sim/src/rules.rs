//! What a scenario asks of the player, and what it starts them with.

use std::collections::BTreeMap;

use ensen_world::{TilePos, TileRect, World};
use serde::{Deserialize, Serialize};

use crate::career::{Difficulty, Era, Strength};
use crate::clock::{Clock, DAY, TimeOfDay};
use crate::goal::Goal;
use crate::places::{Gateway, GrowthLimit, SpeedLimit};
use crate::storyline::{Consequence, ScenarioEvent, Trigger};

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

/// Where on the earth the middle of the map is, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Location {
    pub latitude: f64,
    pub longitude: f64,
    /// How far the top of the map is clockwise from north.
    #[serde(default)]
    pub turn: f64,
}

impl Location {
    pub fn is_sound(self) -> bool {
        self.latitude.abs() <= 85.0 && self.longitude.abs() <= 180.0 && self.turn.abs() <= 360.0
    }
}

/// What is left empty stays as the scenario has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Words {
    pub title: String,
    pub description: String,
    /// Of towns and stations.
    pub names: BTreeMap<String, String>,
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
    /// All must hold at once.
    pub goals: Vec<Goal>,
    /// The last day for that.
    pub deadline: Option<u32>,
    /// It has the built-in tutorial's lessons.
    pub is_tutorial: bool,
    #[serde(default)]
    pub keep: Side,
    #[serde(default)]
    pub mishaps: Mishaps,
    #[serde(default)]
    pub gateways: Vec<Gateway>,
    #[serde(default)]
    pub speed_limits: Vec<SpeedLimit>,
    #[serde(default)]
    pub growth_limits: Vec<GrowthLimit>,
    /// They decide the grade.
    #[serde(default)]
    pub optional_goals: Vec<Goal>,
    #[serde(default)]
    pub events: Vec<ScenarioEvent>,
    #[serde(default)]
    pub author: String,
    #[serde(default)]
    pub licence: String,
    /// For the data that the map was made from.
    #[serde(default)]
    pub credits: Vec<String>,
    #[serde(default)]
    pub location: Option<Location>,
    /// Without one, every train is on sale and none grows old.
    #[serde(default)]
    pub era: Option<Era>,
    #[serde(default)]
    pub difficulty: Difficulty,
    #[serde(default)]
    pub rivals: Vec<Strength>,
    /// Whether the world asks for things.
    #[serde(default)]
    pub offers: bool,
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
            growth_limits: Vec::new(),
            optional_goals: Vec::new(),
            events: Vec::new(),
            author: String::new(),
            licence: String::new(),
            credits: Vec::new(),
            location: None,
            era: None,
            difficulty: Difficulty::default(),
            rivals: Vec::new(),
            offers: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    #[error("the day is 1 to {}", ScenarioRules::LAST_DAY)]
    Day,
    #[error("the clock rate is 1 to 60")]
    ClockRate,
    #[error("a share is at most 100 of every hundred")]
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
    #[error("a growth limit is on the map, and there are at most {}", GrowthLimit::MAX_COUNT)]
    GrowthLimit(usize),
    #[error(
        "there are at most {} events, and {} triggers, consequences or goals in a list",
        ScenarioEvent::MAX_COUNT,
        ScenarioEvent::MAX_PARTS
    )]
    LongStory,
    #[error("an era begins in {} to {}, and has {} to {} days in a year", Era::YEARS.start(), Era::YEARS.end(), Era::DAYS_PER_YEAR.start(), Era::DAYS_PER_YEAR.end())]
    Era,
    #[error("there are at most {} rivals", ScenarioRules::MOST_RIVALS)]
    Rivals,
    #[error("a latitude is -85 to 85, a longitude -180 to 180, and a turn -360 to 360")]
    Location,
}

impl ScenarioRules {
    pub const LAST_DAY: u32 = 100_000;
    pub const MOST_RIVALS: usize = 3;
    /// More than can be spent.
    pub const UNLIMITED_MONEY: i64 = 1_000_000_000_000_000;

    pub fn faults(&self) -> impl Iterator<Item = RulesError> {
        let checks = [
            ((1..=Self::LAST_DAY).contains(&self.day), RulesError::Day),
            ((1..=60).contains(&self.clock_rate), RulesError::ClockRate),
            (self.credit >= 0, RulesError::Credit),
            (self.era.is_none_or(Era::is_sound), RulesError::Era),
            (self.location.is_none_or(Location::is_sound), RulesError::Location),
            (self.rivals.len() <= Self::MOST_RIVALS, RulesError::Rivals),
            (self.is_story_short(), RulesError::LongStory),
            (self.goals.iter().chain(&self.optional_goals).all(Goal::is_sound), RulesError::Share),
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
            .chain(limits.zip((0..).map(RulesError::SpeedLimit)))
            .chain(self.growth_limits.iter().enumerate().map(move |(index, it)| {
                let holds =
                    index < GrowthLimit::MAX_COUNT && map.contains(it.from) && map.contains(it.to);
                (holds, RulesError::GrowthLimit(index))
            }));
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
        let mut words = self.translations.get(language).cloned().unwrap_or_default();
        for (text, own) in
            [(&mut words.title, &self.title), (&mut words.description, &self.description)]
        {
            if text.is_empty() {
                text.clone_from(own);
            }
        }
        words
    }

    pub fn event(&self, name: &str) -> Option<&ScenarioEvent> {
        self.events.iter().find(|event| event.name == name)
    }

    /// Those that it begins with, the optional ones, and then those that its events set.
    pub fn all_goals(&self) -> impl Iterator<Item = &Goal> {
        let later = self.events.iter().flat_map(|event| &event.then).flat_map(Consequence::goals);
        self.goals.iter().chain(&self.optional_goals).chain(later)
    }

    /// Without any, now or later, the game is a sandbox.
    pub fn has_goals(&self) -> bool {
        self.all_goals().next().is_some()
    }

    fn is_story_short(&self) -> bool {
        let lengths = self.events.iter().flat_map(|event| {
            event.then.iter().map(|it| it.goals().len()).chain([event.when.len(), event.then.len()])
        });
        let mut lengths = lengths.chain([self.optional_goals.len()]);
        self.events.len() <= ScenarioEvent::MAX_COUNT
            && lengths.all(|it| it <= ScenarioEvent::MAX_PARTS)
    }

    /// With a town's new name, or a station's, wherever the old one stood for it. `is_shared` says
    /// that the old name still belongs to a place of the other kind.
    pub fn with_renamed(&self, [old, new]: [&str; 2], is_town: bool, is_shared: bool) -> Self {
        let mut rules = self.clone();
        let rename = |name: &mut String| {
            if name == old {
                new.clone_into(name);
            }
        };
        let rename_in = |goal: &mut Goal| match goal {
            _ if !is_town => {}
            Goal::Town { name, .. } | Goal::Frequency { town: name, .. } => rename(name),
            Goal::Link { from, to, .. } => [from, to].into_iter().for_each(rename),
            _ => {}
        };
        rules.goals.iter_mut().chain(&mut rules.optional_goals).for_each(rename_in);
        for ScenarioEvent { when, then, .. } in &mut rules.events {
            when.iter_mut().for_each(|trigger| match trigger {
                Trigger::Met(goal) => rename_in(goal),
                Trigger::StationOpens(name) if !is_shared => rename(name),
                _ => {}
            });
            then.iter_mut().for_each(|consequence| match consequence {
                Consequence::Goals(goals) => goals.iter_mut().for_each(rename_in),
                Consequence::AddGoal(goal) | Consequence::AddOptionalGoal(goal) => rename_in(goal),
                _ => {}
            });
        }
        for Words { names, .. } in rules.translations.values_mut().filter(|_| !is_shared) {
            let translated = names.remove(old);
            names.extend(translated.map(|it| (new.to_owned(), it)));
        }
        rules
    }

    /// As the game opens, but for what an event unlocks.
    pub fn offers(&self, stock: u8) -> bool {
        self.stock.is_empty() || self.stock.contains(&stock)
    }
}

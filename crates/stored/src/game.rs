//! The simulation, as far as it must outlast the build that saved it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    Career, CareerNews, Freight, IndustryNews, Jam, Line, Load, Terms, Tile, Time, Vehicle,
};

#[derive(Serialize, Deserialize)]
pub struct Game {
    pub rules: Rules,
    pub clock: Clock,
    pub outcome: Option<Outcome>,
    pub next_ids: NextIds,
    /// By id. The first is the player's.
    pub companies: Vec<Company>,
    pub businesses: Vec<Business>,
    /// The tick at which costs last fell due.
    pub meters_read_at: u64,
    pub lines: Vec<Line>,
    /// Those of one line are in the order of their numbers.
    pub vehicles: Vec<Vehicle>,
    pub jams: Vec<Jam>,
    pub stations: Vec<StationDemand>,
    pub census: Census,
    /// In per cent of the usual fare, over about the last day.
    pub fares_lately: f64,
    pub festival: Option<Festival>,
    pub sites: Vec<Site>,
    #[serde(default)]
    pub roads: Roads,
    #[serde(default)]
    pub works: Vec<Work>,
    #[serde(default)]
    pub freight: Freight,
    #[serde(default)]
    pub story: Progress,
    #[serde(default)]
    pub career: Career,
    pub news: Vec<News>,
    /// The states of two xoshiro256++ generators.
    pub demand_chance: [u64; 4],
    pub growth_chance: [u64; 4],
}

/// Building that has been paid for, and waits for trains to pass.
#[derive(Serialize, Deserialize)]
pub struct Work {
    pub company: u8,
    /// In RON, as a script has one.
    pub order: String,
    pub paid: i64,
    pub pieces: Vec<u32>,
    pub ordered_at_tick: u64,
}

/// Traffic is worked out anew. This is what it remembers.
#[derive(Default, Serialize, Deserialize)]
pub struct Roads {
    /// Each with the share of the time that it has lately been shut.
    pub crossings: Vec<(Tile, f32)>,
    /// From 0 to 1, by the town's id.
    pub anger: BTreeMap<u32, f32>,
}

/// Lower ones have been given, and are never given again.
#[derive(Serialize, Deserialize)]
pub struct NextIds {
    pub line: u32,
    pub vehicle: u32,
    pub facility: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Business {
    pub id: u32,
    pub at: Tile,
}

#[derive(Serialize, Deserialize)]
pub struct Rules {
    pub words: Words,
    pub translations: BTreeMap<String, Words>,
    pub seed: u64,
    pub day: u32,
    /// Minutes since midnight.
    pub start: u16,
    pub clock_rate: u16,
    pub money: i64,
    pub credit: i64,
    pub camera_at: Option<Tile>,
    pub camera_rotation: u8,
    pub camera_zoom: u32,
    pub stock: Vec<String>,
    pub goals: Vec<Goal>,
    pub deadline: Option<u32>,
    pub is_tutorial: bool,
    pub keep: Side,
    pub mishaps: Mishaps,
    pub gateways: Vec<Gateway>,
    pub speed_limits: Vec<SpeedLimit>,
    #[serde(default)]
    pub growth_limits: Vec<GrowthLimit>,
    #[serde(default)]
    pub optional_goals: Vec<Goal>,
    /// Each in RON, as a scenario has it.
    #[serde(default)]
    pub events: Vec<String>,
    #[serde(default)]
    pub author: String,
    #[serde(default)]
    pub licence: String,
    #[serde(default)]
    pub credits: Vec<String>,
    /// Latitude, longitude and turn, in degrees.
    #[serde(default)]
    pub location: Option<(f64, f64, f64)>,
    #[serde(default)]
    pub terms: Terms,
}

#[derive(Serialize, Deserialize)]
pub struct GrowthLimit {
    pub from: Tile,
    pub to: Tile,
    pub up_to: Zone,
}

/// How far the scenario's story has come.
#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    /// By the events' names, in order.
    pub happened: Vec<(String, Time)>,
    /// So many of those have been carried out.
    pub performed: usize,
    /// The optional goals that have been met, counting all the goals in the rules.
    pub achieved: Vec<usize>,
    /// For each of the last 24 hours: the departures by a timetable, and those of them on time.
    pub punctuality: Vec<[u64; 2]>,
    /// Of the last 24 hours, by the town's name.
    pub departures: BTreeMap<String, Vec<Time>>,
}

#[derive(Serialize, Deserialize)]
pub struct Gateway {
    pub name: String,
    pub at: Tile,
    pub people: u32,
    pub km: u8,
}

#[derive(Serialize, Deserialize)]
pub struct SpeedLimit {
    pub from: Tile,
    pub to: Tile,
    pub kmh: u16,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Mishaps {
    Never,
    Seldom,
    Often,
}

#[derive(Serialize, Deserialize)]
pub struct Festival {
    pub station: u32,
    pub day: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Words {
    pub title: String,
    pub description: String,
    #[serde(default)]
    pub names: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub enum Goal {
    Population(u64),
    Town { name: String, population: u64 },
    Passengers(u64),
    Money(i64),
    Profit(i64),
    Link { from: String, to: String, minutes: u32 },
    Carried(u8),
    Freight(u64),
    Punctual(u8),
    Frequency { town: String, minutes: u32 },
    WonBy(u32),
}

#[derive(Serialize, Deserialize)]
pub struct Clock {
    pub tick: u64,
    pub start: Time,
    pub rate: u16,
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Won { day: u32 },
    TooLate,
    Bankrupt,
}

#[derive(Serialize, Deserialize)]
pub struct Company {
    pub cash: i64,
    pub loan: i64,
    /// In per cent of the usual fare.
    pub fares: u16,
    pub profit: i64,
    pub nights_in_debt: Option<u8>,
    pub land: Vec<Tile>,
    /// Oldest first, and today's last.
    pub books: Vec<Books>,
    pub samples: Vec<Sample>,
    pub accounts: Vec<Account>,
    /// What it will owe or earn on the hour, beyond its present rates for the whole hour.
    pub meters: Vec<(Meter, f64)>,
}

#[derive(Serialize, Deserialize)]
pub enum Meter {
    Trains { line: u32 },
    Platforms { station: u32 },
    Track,
    Takings { business: u32 },
    Staff { business: u32 },
    Interest,
}

#[derive(Serialize, Deserialize)]
pub struct Books {
    pub fares: i64,
    #[serde(default)]
    pub freight: i64,
    pub takings: i64,
    pub running: i64,
    pub upkeep: i64,
    pub staff: i64,
    pub interest: i64,
    pub building: i64,
    pub trains: i64,
    pub land: i64,
    #[serde(default)]
    pub grants: i64,
}

#[derive(Serialize, Deserialize)]
pub struct Sample {
    pub time: Time,
    pub worth: i64,
    pub population: u64,
    pub profit: i64,
    pub arrived: u64,
    pub gave_up: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Account {
    pub of: AccountId,
    /// Oldest first, and today's last.
    pub days: Vec<Figures>,
}

#[derive(Serialize, Deserialize)]
pub enum AccountId {
    Line(u32),
    Station(u32),
    Business(u32),
}

#[derive(Serialize, Deserialize)]
pub struct Figures {
    pub income: i64,
    pub costs: i64,
    pub people: u64,
}

/// Who waits at a station, and what its town remembers of it.
#[derive(Serialize, Deserialize)]
pub struct StationDemand {
    pub station: u32,
    pub waiting: Vec<Load>,
    pub access: f32,
    pub repute: f32,
    pub rail_share: f32,
    pub footfall: f32,
    pub content: f32,
    pub vigour: f32,
    pub highest_zone: Option<Zone>,
    pub let_down: u32,
    /// These three count since its last turn.
    pub boarded: u32,
    pub alighted: u32,
    pub left_behind: u32,
    /// The size that its building has grown to.
    #[serde(default)]
    pub building: u8,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Zone {
    Farm,
    Houses,
    Shops,
    Blocks,
    Towers,
}

#[derive(Serialize, Deserialize)]
pub struct Census {
    pub set_out: u64,
    pub arrived: u64,
    pub gave_up: u64,
    pub left_behind: u64,
}

/// A building that is going up.
#[derive(Serialize, Deserialize)]
pub struct Site {
    pub kind: String,
    pub at: Tile,
    pub facing: u8,
    pub variant: u8,
    pub station: u32,
    pub done_at_tick: u64,
}

#[derive(Serialize, Deserialize)]
pub struct News {
    pub number: u64,
    pub time: Time,
    pub story: Story,
    pub place: Option<Tile>,
}

#[derive(Serialize, Deserialize)]
pub enum Story {
    FirstPassengers { station: u32 },
    Crowded { station: u32, people: u32 },
    Landmark { station: u32, kind: String },
    Population(u64),
    Decline { town: String },
    InDebt { nights_left: u8 },
    OutOfDebt,
    GoalMet(usize),
    DaysLeft(u32),
    SteppedAside { station: u32 },
    Failure { train: String, minutes: u16 },
    Snow,
    Festival { station: u32 },
    ShutCrossing { town: String },
    WorkDropped,
    Industry { news: IndustryNews, kind: String },
    Event { name: String },
    PlanDropped,
    Career(CareerNews),
}

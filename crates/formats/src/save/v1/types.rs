//! Version 1 of a save, frozen. Postcard reads by position, so nothing here may ever change: not a
//! type, not the order of fields, not the order of variants. What starts with `_` is only read past.

use std::collections::BTreeMap;

use ensen_stored::at_most;
use serde::Deserialize;

pub type Tile = (i32, i32);
/// A line, and a number within it.
pub type TrainId = (u16, u16);
/// Twice a piece's id, and one more against the way that it was laid.
pub type Way = u32;

#[derive(Deserialize)]
pub struct Label {
    pub title: String,
    pub time: i64,
    pub population: u64,
    pub money: i64,
    pub picture: (u32, Vec<u8>),
}

#[derive(Deserialize)]
pub struct File {
    pub origin: String,
    /// Where it looks, its rotation and its zoom.
    pub camera: ((f64, f64), u8, u32),
    pub size: (i32, i32),
    #[serde(deserialize_with = "at_most::<10_000, _, _>")]
    pub structure_kinds: Vec<(String, (i32, i32))>,
    #[serde(deserialize_with = "at_most::<10_000, _, _>")]
    pub tree_kinds: Vec<String>,
    #[serde(deserialize_with = "at_most::<10_000, _, _>")]
    pub stock_kinds: Vec<String>,
    pub structures: Vec<Structure>,
    #[serde(deserialize_with = "at_most::<2_000_000, _, _>")]
    pub pieces: Vec<Option<Piece>>,
    #[serde(deserialize_with = "at_most::<50_000, _, _>")]
    pub stations: Vec<Option<String>>,
    #[serde(deserialize_with = "at_most::<50_000, _, _>")]
    pub towns: Vec<(String, Tile)>,
    pub state: State,
}

#[derive(Deserialize)]
pub struct Structure {
    pub at: Tile,
    pub level: i16,
    pub kind: u16,
    pub facing: u8,
    pub variant: u8,
    pub is_owned: bool,
}

/// A tile, a heading and a level.
pub type Node = (Tile, u8, i16);

#[derive(Deserialize)]
pub struct Piece {
    pub start: Node,
    pub shape: Shape,
    pub rise: i8,
    pub bed: Bed,
    pub platform: Option<(u32, PlatformStyle, Sides)>,
    /// With whether the way is barred.
    pub rules: [(Signal, bool); 2],
}

#[derive(Deserialize)]
pub enum Shape {
    Straight { tiles: u8 },
    Curve { turn: i8, before: u8, after: u8 },
}

/// Each is frozen, and converts to the stored enum of its name.
macro_rules! plain_enums {
    ($($name:ident { $($variant:ident),* })*) => {$(
        #[derive(Clone, Copy, PartialEq, Deserialize)]
        pub enum $name { $($variant),* }

        impl From<$name> for ensen_stored::$name {
            fn from(old: $name) -> Self {
                match old { $($name::$variant => Self::$variant),* }
            }
        }
    )*};
}

plain_enums! {
    Bed { Ground, Viaduct, Bridge, Tunnel }
    PlatformStyle { Open, Canopy, Shed }
    Sides { Left, Right, Both }
    Signal { Automatic, Always, Never }
    Zone { Farm, Houses, Shops, Blocks, Towers }
    Days { Daily, Weekdays, Holidays }
    JamKind { Deadlock, ShutOut, NoRoom }
}

#[derive(Deserialize)]
pub struct State {
    pub brief: Brief,
    /// Its tick, its start and its rate.
    pub clock: (u64, i64, u16),
    pub company: Company,
    pub people: People,
    /// Each with its station, and the tick at which it is done.
    pub sites: Vec<(Structure, u32, u64)>,
    pub growth_chance: [u64; 4],
    /// Each with its number, its time and its place.
    pub news: Vec<(u64, i64, Story, Option<Tile>)>,
    pub outcome: Option<Outcome>,
    #[serde(deserialize_with = "at_most::<30_000, _, _>")]
    pub lines: Vec<Option<Line>>,
    #[serde(deserialize_with = "at_most::<30_000, _, _>")]
    pub services: Vec<Option<Service>>,
    _disturbances: Vec<(Disturbance, u64)>,
    pub jams: Vec<(JamKind, Vec<TrainId>)>,
}

#[derive(Deserialize)]
pub struct Brief {
    /// A title and a description.
    pub words: (String, String),
    pub translations: BTreeMap<String, (String, String)>,
    pub seed: u64,
    pub day: u32,
    pub start: Minutes,
    pub clock_rate: u16,
    pub money: i64,
    pub credit: i64,
    pub camera: (Option<Tile>, u8, u32),
    pub stock: Vec<u8>,
    pub goals: Vec<Goal>,
    pub deadline: Option<u32>,
    pub is_tutorial: bool,
}

/// Written `"HH:MM"`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Minutes(pub u16);

impl TryFrom<String> for Minutes {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (hours, minutes) = text.split_once(':').unwrap_or_default();
        Ok(Self(u16::from(hours.parse::<u8>()?) * 60 + u16::from(minutes.parse::<u8>()?)))
    }
}

#[derive(Deserialize)]
pub enum Goal {
    Population(u64),
    Town(String, u64),
    Passengers(u64),
    Money(i64),
    Profit(i64),
    Link(String, String, u32),
    Carried(u8),
}

#[derive(Deserialize)]
pub enum Outcome {
    Won(u32),
    TooLate,
    Bankrupt,
}

#[derive(Deserialize)]
pub enum Story {
    FirstPassengers(u32),
    Crowded(u32, u32),
    Landmark(u32, u16),
    Population(u64),
    Decline(String),
    InDebt(u8),
    OutOfDebt,
    GoalMet(usize),
    DaysLeft(u32),
}

/// Income, costs and people.
pub type Figures = (i64, i64, u64);

#[derive(Deserialize)]
pub struct Company {
    pub cash: i64,
    pub loan: i64,
    pub fares: u16,
    pub today: [i64; 9],
    pub days: Vec<[i64; 9]>,
    pub samples: Vec<(i64, i64, u64, i64, u64, u64)>,
    /// Each with today's figures, and then earlier days'.
    pub accounts: Vec<(Holder, Figures, Vec<Figures>)>,
    pub nights_in_debt: Option<u8>,
    pub land: Vec<Tile>,
    pub profit: i64,
}

#[derive(Deserialize)]
pub enum Holder {
    Line(u16),
    Station(u32),
    Business(Tile),
}

#[derive(Deserialize)]
pub struct People {
    #[serde(deserialize_with = "at_most::<50_000, _, _>")]
    pub hubs: Vec<Option<Hub>>,
    _calls_by_station: Vec<u32>,
    _calls: Vec<(u32, u32, [f32; 3], bool)>,
    pub census: [u64; 4],
    _since_change: usize,
    pub chance: [u64; 4],
}

#[derive(Deserialize)]
pub struct Hub {
    pub at: Tile,
    _platforms: Vec<Tile>,
    _catchment: ([Tile; 2], Vec<u8>),
    _surveyed: u64,
    _neighbours: Vec<u32>,
    _footpaths: Vec<(u32, u8)>,
    _is_served: bool,
    _uses: [u64; 5],
    _draw: [f32; 5],
    _mean_walk: f32,
    _seconds_from: Vec<u16>,
    _choice: [f32; 4],
    pub access: f32,
    pub repute: f32,
    pub rail_share: f32,
    pub waiting: Vec<Party>,
    /// Boarded, alighted and left behind.
    pub turnover: [u32; 3],
    pub footfall: f32,
    pub content: f32,
    pub let_down: u32,
    pub vigour: f32,
    pub highest_zone: Option<Zone>,
}

#[derive(Deserialize)]
pub struct Party {
    pub to: u32,
    pub count: u32,
    pub since: u64,
    pub has_ridden: bool,
}

#[derive(Deserialize)]
pub struct Line {
    pub name: String,
    pub colour: [u8; 3],
    pub stops: Vec<Stop>,
    pub is_circular: bool,
    /// Its stock and its cars.
    pub formation: (u8, u8),
    pub trains: u16,
    pub timetable: Option<Timetable>,
}

#[derive(Deserialize)]
pub struct Stop {
    pub station: u32,
    pub dwell: Option<u16>,
    pub dwell_back: Option<u16>,
    pub platforms: Vec<u8>,
    pub hold: Option<Hold>,
}

#[derive(Deserialize)]
pub enum Hold {
    ToBeOvertakenBy(u16),
    ToConnectWith(u16),
}

#[derive(PartialEq, Deserialize)]
pub struct Timetable {
    /// With the first, the last and the interval.
    pub periods: Vec<(Days, Minutes, Minutes, u16)>,
    pub singles: Vec<(Days, Minutes)>,
}

#[derive(Deserialize)]
pub struct Service {
    /// As of the last tick.
    pub line: Line,
    _plan: Result<Plan, PlanError>,
    #[serde(deserialize_with = "at_most::<500, _, _>")]
    pub trains: Vec<Train>,
    pub last_slot: i64,
    pub last_departures: Vec<Option<i64>>,
    pub running_seconds: f64,
    pub timings: Vec<[f32; 2]>,
}

type Plan = (Vec<Vec<Leg>>, Vec<f64>);

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is only read past")]
enum PlanError {
    NoPlatform(u32, u8),
    NoRoute(u32, u32),
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is only read past")]
enum Disturbance {
    Line(u16),
    Track(Vec<(u32, [Node; 2])>),
}

#[derive(Deserialize)]
pub struct Leg {
    pub call: usize,
    pub station: u32,
    _from: Way,
    _reverses: bool,
    pub ways: Vec<Way>,
    _berth_ways: usize,
    _platform: u8,
    _is_detour: bool,
}

#[derive(Deserialize)]
pub struct Train {
    pub run: Option<Run>,
    pub wait: Option<Wait>,
    pub slot: Option<i64>,
    _asleep_until: u64,
    pub blocked_since: Option<u64>,
    pub returns_at: Option<usize>,
    pub is_held: bool,
    /// With where each got on, and gets off.
    pub riders: Vec<(Party, u32, u32)>,
    _timed_from: Option<u64>,
}

#[derive(Deserialize)]
pub enum Wait {
    Boarding,
    Departure(i64),
    Spacing,
    Track(Vec<TrainId>),
    Overtaking(TrainId),
    Connection(TrainId),
    NoRoute,
    Held,
    NoService,
}

#[derive(Deserialize)]
pub struct Run {
    _traction: ([f64; 8], Effort),
    pub position: f64,
    pub speed: f64,
    pub sections: Vec<Section>,
    _front: usize,
    _limit: [f64; 2],
    _previous: f64,
    pub halts: Vec<Halt>,
    pub leg: Leg,
    pub taken: usize,
    _is_adrift: bool,
    _formation: (u8, u8),
    pub is_turned: bool,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "it is only read past")]
enum Effort {
    Rated(f64, f64),
    Curve(Vec<(f64, f64)>),
}

#[derive(Deserialize)]
pub struct Section {
    pub length: f64,
    _limit: f64,
    _gradient: f64,
    pub end: f64,
    _brake_point: f64,
    pub way: Way,
}

#[derive(Deserialize)]
pub struct Halt {
    pub call: usize,
    pub station: u32,
    pub platform: u8,
    pub at: f64,
    pub berth_from: f64,
    pub arrived: Option<i64>,
    pub crush: u16,
}

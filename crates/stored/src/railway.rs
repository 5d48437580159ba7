//! Lines, vehicles and loads. Routes are not among them: they are planned anew.

use serde::{Deserialize, Serialize};

use crate::Time;

#[derive(Serialize, Deserialize)]
pub struct Line {
    pub id: u32,
    pub owner: u8,
    pub name: String,
    pub colour: [u8; 3],
    pub stops: Vec<Stop>,
    pub is_circular: bool,
    pub formation: Formation,
    pub trains: u16,
    pub timetable: Option<Timetable>,
    /// In per cent.
    pub surcharge: u16,
    pub is_one_way: bool,
    pub pattern_of: Option<u32>,
    pub coupled_to: Option<u32>,
    /// A station with sidings.
    pub yard: Option<u32>,
    pub cancelled: Vec<Time>,
    pub extras: Vec<Time>,
    /// Missing if it has not run as it now is.
    pub record: Option<LineRecord>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Stop {
    pub station: u32,
    pub dwell: Option<u16>,
    pub dwell_back: Option<u16>,
    pub platforms: Vec<u8>,
    pub platforms_back: Vec<u8>,
    pub hold: Option<Hold>,
    /// Seconds after the start of a trip.
    pub leaves: Option<u32>,
    pub leaves_back: Option<u32>,
    pub is_wait_only: bool,
    /// The most minutes that it waits for a full load.
    #[serde(default)]
    pub full_load: Option<u16>,
}

#[derive(Serialize, Deserialize)]
pub enum Hold {
    ToBeOvertakenBy { line: u32 },
    ToConnectWith { line: u32 },
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Formation {
    pub stock: String,
    pub cars: u8,
    /// Each kind, with how many.
    #[serde(default)]
    pub wagons: Vec<(String, u8)>,
}

/// Times are minutes since midnight.
#[derive(Serialize, Deserialize)]
pub struct Timetable {
    pub periods: Vec<Period>,
    pub singles: Vec<Single>,
}

#[derive(Serialize, Deserialize)]
pub struct Period {
    pub days: Days,
    pub first: u16,
    pub last: u16,
    pub every: u16,
}

#[derive(Serialize, Deserialize)]
pub struct Single {
    pub days: Days,
    pub at: u16,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Days {
    Daily,
    Weekdays,
    Holidays,
}

/// How a line has been running.
#[derive(Serialize, Deserialize)]
pub struct LineRecord {
    /// The latest departure of its timetable that a vehicle has taken on.
    pub last_trip: Time,
    /// By call.
    pub last_departures: Vec<Option<Time>>,
    /// By call: the seconds lately taken to get there, and lately spent there.
    pub timings: Vec<[f32; 2]>,
    /// By call: how full its trains have lately been as they leave.
    pub fullness: Vec<f32>,
    /// The seconds by which they have lately left behind their timetable.
    pub lateness: f32,
    /// Running that is on no meter yet. Version 1 kept this, and not what it costs.
    pub unbilled_seconds: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Vehicle {
    pub id: u32,
    pub owner: u8,
    pub formation: Formation,
    pub bought: Time,
    pub line: u32,
    /// The line or the pattern that it runs.
    pub pattern: u32,
    /// When its trip leaves the line's first stop, by the timetable.
    pub trip: Option<Time>,
    /// Missing while it is off the track.
    pub place: Option<Place>,
    pub aboard: Vec<Aboard>,
    pub is_held: bool,
    pub repaired_at: Option<Time>,
    pub wait: Option<Wait>,
    pub blocked_since_tick: Option<u64>,
    /// The call at which it stepped off the track.
    pub returns_at: Option<usize>,
    /// The station at which it last left its line, and from when it is free there.
    pub rest: Option<(u32, Time)>,
    pub yard: Option<YardMove>,
    pub portion: Option<Portion>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum YardMove {
    Going,
    Standing,
    Leaving,
}

/// A vehicle that is coupled to another, whose place is that of both.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Portion {
    pub vehicle: u32,
    /// Both as they are while the other is not turned.
    pub is_ahead: bool,
    pub is_turned: bool,
}

/// Metres count from the start of its `track`.
#[derive(Serialize, Deserialize)]
pub struct Place {
    /// All that it holds, from its rear: each piece's id, and whether it runs against that.
    /// An id from 2³⁰ on spells out a lane of a road, as `ensen_world::road::Lane` has it.
    pub track: Vec<(u32, bool)>,
    pub front_m: f64,
    pub speed_ms: f64,
    /// Whether its first car is at the back.
    pub is_turned: bool,
    /// The stops along its track.
    pub halts: Vec<Halt>,
    /// The call that the end of its track leads to, and whether it reaches that far.
    pub bound_for: Call,
    pub reaches_platform: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Call {
    /// Counted along one round of its line.
    pub number: usize,
    pub station: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Halt {
    pub call: Call,
    pub platform: u8,
    pub platform_from_m: f64,
    pub stop_at_m: f64,
    pub arrived: Option<Time>,
    /// That crowds add to the stop.
    pub extra_seconds: u16,
}

#[derive(Serialize, Deserialize)]
pub enum Wait {
    Boarding,
    Departure(Time),
    Spacing,
    Track { vehicles: Vec<u32> },
    Overtaking { vehicle: u32 },
    Connection { vehicle: u32 },
    Joining { vehicle: u32 },
    Beyond(Time),
    NoRoute,
    Held,
    Repair(Time),
    Turning,
    NoService,
    Loading(Time),
}

#[derive(Serialize, Deserialize)]
pub struct Jam {
    pub kind: JamKind,
    pub vehicles: Vec<u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum JamKind {
    Deadlock,
    ShutOut,
    NoRoom,
}

#[derive(Serialize, Deserialize)]
pub struct Load {
    pub destination: u32,
    pub count: u32,
    /// When it reached, or will reach, its platform.
    pub since_tick: u64,
    /// What all of it still has to pay.
    pub fare: u32,
    /// When it expects to leave its platform.
    pub due_tick: u64,
    /// What is left of its journey, if it has planned one.
    pub plan: Vec<PlannedRide>,
}

#[derive(Serialize, Deserialize)]
pub struct PlannedRide {
    pub line: u32,
    pub from: u32,
    pub until: u32,
    pub leaves_tick: Option<u64>,
    pub wait_seconds: u16,
    pub ride_seconds: u16,
    pub surcharge: u16,
}

#[derive(Serialize, Deserialize)]
pub struct Aboard {
    pub load: Load,
    /// The stations at which it got on, and gets off.
    pub from: u32,
    pub until: u32,
}

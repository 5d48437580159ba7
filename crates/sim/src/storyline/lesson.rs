//! One step of a tutorial. The window shows it, and judges when it is done.

use ensen_world::TilePos;
use serde::{Deserialize, Serialize};

use super::Text;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub say: Text,
    #[serde(default)]
    pub point_at: Option<Button>,
    /// Each goes once there is a platform near it.
    #[serde(default)]
    pub marks: Vec<(TilePos, Text)>,
    /// Any one is enough. The player can always go on with a click.
    #[serde(default)]
    pub until: Vec<Sign>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Button {
    Track,
    Station,
    Loop,
    Signals,
    Demolish,
    NewLine,
    Bus,
    Road,
    Land,
    Build,
    Select,
    Lines,
    Company,
    History,
    /// It is in use from 16 times on.
    Speed,
    Maps,
    Diagram,
    Solver,
    Rehearsal,
    Delays,
}

/// What shows that the player has done as told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sign {
    /// Reading it is enough.
    Next,
    /// That tool is in hand, or that panel is open.
    Using(Button),
    /// There are at least so many.
    TrackPieces(u32),
    Stations(u32),
    Lines(u32),
    Arrivals(u32),
    /// Some line has one.
    Timetable,
    FreightLine,
    /// A building has been finished near a station.
    Growth,
    StationPanel,
    PlotPanel,
    FreightMap,
    Undone,
    Draft,
    NoDraft,
    /// That event has happened.
    After(String),
    /// The game is won or lost.
    End,
}

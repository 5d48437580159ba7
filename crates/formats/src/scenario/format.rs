//! A scenario as it is written. `docs/scenarios.md` describes each field.

use std::collections::BTreeMap;
use std::fmt;

use ensen_art::Colour;
use ensen_mapgen::{LandStyle, Shaping, Waterworks};
use ensen_sim::{
    Difficulty, Era, Gateway, Goal, GrowthLimit, Line, Location, Mishaps, ScenarioEvent,
    ScenarioRules, Side, SpeedLimit, StartCamera, Strength, TimeOfDay, Timetable, Words,
};
use ensen_stored::at_most;
use ensen_world::generate::{Area, GroundKind};
use ensen_world::limits::{MAX_SPANS, MAX_STATIONS, MAX_STOPS, MAX_TOWNS};
use ensen_world::road::RoadKind;
use ensen_world::track::{Bed, PlatformStyle, Sides};
use ensen_world::{Facing, Height, TilePos};
use serde::de::{Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Edits, Painting};

pub const VERSION: u32 = 2;

/// For any list that has no limit of its own.
const MAX_ITEMS: usize = 100_000;
/// For the lists that the editor adds to.
const MAX_BUILT: usize = 2_000_000;
const MAX_WATERS: usize = 500;
const MAX_GOALS: usize = 50;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub version: u32,
    #[serde(default = "Scenario::title")]
    pub title: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub translations: BTreeMap<String, Words>,
    #[serde(default)]
    pub author: String,
    #[serde(default)]
    pub licence: String,
    #[serde(default, deserialize_with = "at_most::<MAX_GOALS, _, _>")]
    pub credits: Vec<String>,
    #[serde(default)]
    pub location: Option<Location>,
    pub size: (i32, i32),
    #[serde(default)]
    pub seed: u64,
    #[serde(default = "Scenario::day")]
    pub day: u32,
    #[serde(default = "Scenario::start")]
    pub start: TimeOfDay,
    #[serde(default = "Scenario::clock_rate")]
    pub clock_rate: u16,
    #[serde(default = "Scenario::money")]
    pub money: i64,
    #[serde(default = "Scenario::credit")]
    pub credit: i64,
    #[serde(default)]
    pub camera: StartCamera,
    #[serde(default, deserialize_with = "at_most::<MAX_ITEMS, _, _>")]
    pub stock: Vec<String>,
    #[serde(default, deserialize_with = "at_most::<MAX_GOALS, _, _>")]
    pub goals: Vec<Goal>,
    #[serde(default, deserialize_with = "at_most::<MAX_GOALS, _, _>")]
    pub optional_goals: Vec<Goal>,
    #[serde(default)]
    pub deadline: Option<u32>,
    #[serde(default)]
    pub tutorial: bool,
    #[serde(default)]
    pub keep: Side,
    #[serde(default)]
    pub mishaps: Mishaps,
    #[serde(default)]
    pub era: Option<Era>,
    #[serde(default)]
    pub difficulty: Difficulty,
    #[serde(default, deserialize_with = "at_most::<{ ScenarioRules::MOST_RIVALS }, _, _>")]
    pub rivals: Vec<Strength>,
    #[serde(default)]
    pub offers: bool,
    #[serde(default, deserialize_with = "at_most::<{ Gateway::MAX_COUNT }, _, _>")]
    pub gateways: Vec<Gateway>,
    #[serde(default, deserialize_with = "at_most::<{ SpeedLimit::MAX_COUNT }, _, _>")]
    pub speed_limits: Vec<SpeedLimit>,
    #[serde(default, deserialize_with = "at_most::<{ GrowthLimit::MAX_COUNT }, _, _>")]
    pub growth_limits: Vec<GrowthLimit>,
    #[serde(default, deserialize_with = "at_most::<{ ScenarioEvent::MAX_COUNT }, _, _>")]
    pub events: Vec<ScenarioEvent>,
    #[serde(default)]
    pub woods: f32,
    #[serde(default)]
    pub snow_line: Option<Height>,
    #[serde(default)]
    pub terrain: Terrain,
    #[serde(default, deserialize_with = "at_most::<MAX_ITEMS, _, _>")]
    pub shaping: Vec<Shaping>,
    #[serde(default, deserialize_with = "at_most::<MAX_WATERS, _, _>")]
    pub waters: Vec<Waterworks>,
    #[serde(default, deserialize_with = "at_most::<MAX_BUILT, _, _>")]
    pub tracks: Vec<TrackSpec>,
    #[serde(default, deserialize_with = "at_most::<MAX_STATIONS, _, _>")]
    pub stations: Vec<StationSpec>,
    #[serde(default, deserialize_with = "at_most::<MAX_BUILT, _, _>")]
    pub signals: Vec<SignalSpec>,
    #[serde(default, deserialize_with = "at_most::<MAX_BUILT, _, _>")]
    pub roads: Vec<Vec<TilePos>>,
    #[serde(default, deserialize_with = "at_most::<MAX_BUILT, _, _>")]
    pub lanes: Vec<Vec<TilePos>>,
    #[serde(default, deserialize_with = "at_most::<MAX_BUILT, _, _>")]
    pub avenues: Vec<Vec<TilePos>>,
    #[serde(default, deserialize_with = "at_most::<{ MAX_SPANS / 2 }, _, _>")]
    pub road_bridges: Vec<SpanSpec>,
    #[serde(default, deserialize_with = "at_most::<{ MAX_SPANS / 2 }, _, _>")]
    pub road_tunnels: Vec<SpanSpec>,
    #[serde(default, deserialize_with = "at_most::<MAX_BUILT, _, _>")]
    pub tramways: Vec<Vec<TilePos>>,
    #[serde(default, deserialize_with = "at_most::<MAX_BUILT, _, _>")]
    pub tram_lanes: Vec<Vec<TilePos>>,
    #[serde(default, deserialize_with = "at_most::<MAX_BUILT, _, _>")]
    pub structures: Vec<StructureSpec>,
    #[serde(default, deserialize_with = "at_most::<MAX_ITEMS, _, _>")]
    pub planting: Vec<PlantingSpec>,
    #[serde(default, deserialize_with = "at_most::<MAX_TOWNS, _, _>")]
    pub towns: Vec<TownSpec>,
    #[serde(default, deserialize_with = "at_most::<{ Line::MAX_LINES }, _, _>")]
    pub lines: Vec<LineSpec>,
    #[serde(default)]
    pub painted: Painting,
    #[serde(default)]
    pub retouched: Painting,
    #[serde(default)]
    pub underneath: Painting,
    /// In version 1 only.
    #[serde(default)]
    pub edits: Edits,
}

impl Scenario {
    /// Flat, bare and empty.
    pub fn new(size: (i32, i32)) -> Self {
        let least = format!("(version: {VERSION}, size: {size:?})");
        ron::from_str(&least).expect("all other fields have defaults")
    }

    /// Flat land and rows name none, and so mean the first.
    pub(crate) fn generator(&self) -> u32 {
        if let Terrain::Generated { generator, .. } = self.terrain { generator } else { 1 }
    }

    fn title() -> String {
        ScenarioRules::default().title
    }

    fn start() -> TimeOfDay {
        ScenarioRules::default().start
    }

    fn clock_rate() -> u16 {
        ScenarioRules::default().clock_rate
    }

    fn money() -> i64 {
        ScenarioRules::default().money
    }

    fn credit() -> i64 {
        ScenarioRules::default().credit
    }

    fn day() -> u32 {
        ScenarioRules::default().day
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Terrain {
    Flat {
        height: Height,
    },
    Generated {
        generator: u32,
        style: LandStyle,
        #[serde(default, skip_serializing_if = "is_default")]
        rivers: f32,
    },
    /// A height for each tile, north first. `3*12` is twelve tiles of height 3.
    Rows(Vec<String>),
}

impl Default for Terrain {
    fn default() -> Self {
        Self::Flat { height: 1 }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrackSpec {
    #[serde(deserialize_with = "at_most::<MAX_ITEMS, _, _>")]
    pub through: Vec<Point>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub one_way: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub closed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unwired: bool,
    /// It may climb a step in one tile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steep: bool,
    /// By their corners.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub curves: BTreeMap<TilePos, (u8, u8)>,
    /// By their first tiles: the tiles of a straight one, and the steps that it climbs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ramps: BTreeMap<TilePos, (u8, i8)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beds: Vec<(Bed, TilePos, TilePos)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub skip: Skip,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dead_end: bool,
}

/// The end points of a run whose own tiles get no track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Skip {
    #[default]
    Neither,
    First,
    Last,
    Both,
}

/// `(x, y)` or `(x, y, level)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point(pub TilePos, pub Option<Height>);

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self(at, None) => at.serialize(writer),
            Self(at, Some(level)) => (at.x, at.y, level).serialize(writer),
        }
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_tuple(3, PointVisitor)
    }
}

struct PointVisitor;

impl<'de> Visitor<'de> for PointVisitor {
    type Value = Point;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("(x, y) or (x, y, level)")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Point, A::Error> {
        let wrong = || A::Error::custom("a point is (x, y) or (x, y, level)");
        let at = TilePos::new(
            items.next_element()?.ok_or_else(wrong)?,
            items.next_element()?.ok_or_else(wrong)?,
        );
        let level = items.next_element()?;
        if level.is_some() && items.next_element::<IgnoredAny>()?.is_some() {
            Err(wrong())
        } else {
            Ok(Point(at, level))
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StationSpec {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: PlatformStyle,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub platforms: Vec<PlatformSpec>,
    /// In the street.
    #[serde(
        default,
        skip_serializing_if = "Vec::is_empty",
        deserialize_with = "at_most::<MAX_STOPS, _, _>"
    )]
    pub stops: Vec<TilePos>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlatformSpec {
    pub from: Point,
    pub to: TilePos,
    #[serde(default, skip_serializing_if = "is_default")]
    pub side: Sides,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub style: Option<PlatformStyle>,
}

/// At the edge of the tile `at`, for trains that are heading `towards`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignalSpec {
    pub at: Point,
    pub towards: TilePos,
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: bool,
    /// The two tiles between which the piece begins, if several end there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<(TilePos, Point)>,
}

/// A road's bridge or tunnel, between two tiles on the land.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpanSpec {
    pub from: TilePos,
    pub to: TilePos,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: RoadKind,
    /// Without one, it just clears all that is in its way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Height>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steep: bool,
    /// With the heights of its ends, nothing is in its way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ends: Option<(Height, Height)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StructureSpec {
    pub kind: String,
    pub at: TilePos,
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Facing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub variant: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Height>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub owned: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum PlantingSpec {
    Ground { area: Area, kind: GroundKind },
    Trees { area: Area, kinds: Vec<String>, share: f32 },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TownSpec {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub at: TilePos,
    /// Without one, it is only a name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub density: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block: Option<(u8, u8)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<Area>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Without one, that of the terrain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cleared: Vec<TilePos>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineSpec {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
    #[serde(deserialize_with = "at_most::<MAX_ITEMS, _, _>")]
    pub stops: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub circular: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub one_way: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pattern_of: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coupled_to: Option<String>,
    /// A pattern has neither this nor the next four.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stock: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cars: u8,
    /// Each kind, with how many.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wagons: Vec<(String, u8)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub yard: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trains: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dwell: Option<u16>,
    /// By the station's name, or by `"Name #2"` for just the second stop there.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub at: BTreeMap<String, StopSpec>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timetable: Option<Timetable>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub surcharge: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StopSpec {
    #[serde(skip_serializing_if = "is_default")]
    pub dwell: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub dwell_back: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub platforms: Vec<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub platforms_back: Vec<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub leaves: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub leaves_back: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub wait_only: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub full_load: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub overtaken_by: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub connects_with: Option<String>,
}

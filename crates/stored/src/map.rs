//! All that stands on the land. The tiles have a section of their own.

use serde::{Deserialize, Serialize};

use crate::Tile;
use crate::columns::columns;

#[derive(Serialize, Deserialize)]
pub struct Map {
    pub size: (i32, i32),
    pub kinds: Kinds,
    pub buildings: Buildings,
    pub track: Pieces,
    #[serde(default)]
    pub road_spans: Vec<RoadSpan>,
    #[serde(default)]
    pub tramways: Vec<Tramway>,
    pub stations: Vec<Station>,
    pub towns: Vec<Town>,
    /// Lower ids have been given, and are never given again.
    pub next_station: u32,
    pub next_town: u32,
}

/// The catalogue that the save was made with. Buildings and tiles count in these lists.
#[derive(Serialize, Deserialize)]
pub struct Kinds {
    pub structures: Vec<StructureKind>,
    pub trees: Vec<String>,
    pub stock: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct StructureKind {
    pub name: String,
    pub size: (i32, i32),
}

columns!(Buildings of Building {
    x: i32,
    y: i32,
    level: i16,
    kind: u16,
    /// Quarter turns anticlockwise from south.
    facing: u8,
    variant: u8,
    /// The company that runs it as a business.
    owner: Option<u8>,
});

columns!(Pieces of Piece {
    id: u32,
    x: i32,
    y: i32,
    /// Eighths of a turn anticlockwise from east.
    heading: u8,
    level: i16,
    /// Eighths to the left. At 0 it is a straight of `before` tiles.
    turn: i8,
    before: u8,
    after: u8,
    rise: i8,
    bed: Bed,
    platform: Option<Platform>,
    /// As it was laid, and against that.
    signals: [Signal; 2],
    barred: [bool; 2],
    unwired: bool,
    owner: u8,
});

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Bed {
    Ground,
    Viaduct,
    Bridge,
    Tunnel,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Signal {
    Automatic,
    Always,
    Never,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Platform {
    pub station: u32,
    pub style: PlatformStyle,
    pub sides: Sides,
    /// Platforms are numbered in this order, and those with 0 last.
    #[serde(default)]
    pub rank: u8,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum PlatformStyle {
    Open,
    Canopy,
    Shed,
    Siding,
    Freight,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Sides {
    Left,
    Right,
    Both,
}

/// A road's bridge or tunnel.
#[derive(Serialize, Deserialize)]
pub struct RoadSpan {
    pub from: Tile,
    pub to: Tile,
    pub kind: RoadKind,
    pub ends: [i16; 2],
    pub level: i16,
    pub steep: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum RoadKind {
    Lane,
    Street,
    Avenue,
}

#[derive(Serialize, Deserialize)]
pub struct Station {
    pub id: u32,
    pub name: String,
    pub owner: u8,
    /// In the street.
    #[serde(default)]
    pub stops: Vec<Tile>,
}

#[derive(Serialize, Deserialize)]
pub struct Tramway {
    pub at: Tile,
    /// A bit for each eighth of a turn anticlockwise from east, and for those that cars keep off.
    pub links: u8,
    pub reserved: u8,
    pub owner: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Town {
    pub id: u32,
    pub name: String,
    pub at: Tile,
}

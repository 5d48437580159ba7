//! Industries and cargo. Cargoes go by their names, and amounts are in tonnes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Tile;

#[derive(Default, Serialize, Deserialize)]
pub struct Freight {
    pub firms: Vec<Firm>,
    /// By station.
    pub waiting: Vec<(u32, Consignment)>,
    pub aboard: Vec<Carried>,
    pub tonnage: BTreeMap<String, Tonnage>,
    pub contracts: Vec<Contract>,
    /// All that had been delivered at each of the last hours, oldest first.
    pub hourly: Vec<u64>,
}

/// The industry whose north-west tile is `at`.
#[derive(Serialize, Deserialize)]
pub struct Firm {
    pub at: Tile,
    /// Its output, as a multiple of what it began with.
    pub size: f32,
    /// That came by rail, and is yet to be used.
    pub stock: f32,
    /// The part of a tonne that it has made so far.
    pub unfinished: f32,
    /// Today and yesterday: what it made, and what the railway delivered of that.
    pub days: [(u32, u32); 2],
    pub bad_days: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Consignment {
    pub cargo: String,
    pub tonnes: u32,
    pub from: Tile,
    pub to: Tile,
    /// For a tonne.
    pub price: f32,
    pub due_tick: u64,
    /// The lines that have carried it: each with its company, and the seconds of its ride.
    pub rides: Vec<(u32, u8, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct Carried {
    pub vehicle: u32,
    pub consignment: Consignment,
    /// The stations at which it was loaded and is to be unloaded, and the seconds between.
    pub from: u32,
    pub until: u32,
    pub seconds: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Tonnage {
    pub made: u64,
    pub by_rail: u64,
    pub by_lorry: u64,
    pub lost: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Contract {
    pub cargo: String,
    pub from: Tile,
    pub to: Tile,
    pub tonnes: u32,
    pub delivered: u32,
    pub due_tick: u64,
    pub bonus: i64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum IndustryNews {
    Grows,
    Warns,
    Shrinks,
    Offers,
    Pays,
}

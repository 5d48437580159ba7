//! Where trips call on the map. A *halt* is one set of platforms or one stop in the street, and a
//! station has all those of one name that are near each other. A *run* is the part of a trip that is on the map.

use std::collections::BTreeMap;

use ensen_world::{Builder, StationId, TilePos};
use glam::DVec2;

/// In tiles, between the parts of one station.
const WIDEST_GAP: i32 = 10;

pub struct Halt {
    pub name: String,
    /// Where it really is, in tiles.
    pub real: DVec2,
    /// It stands for whatever lies beyond the map.
    pub is_edge: bool,
    /// Its station, its middle and the numbers of its platforms.
    pub built: Option<(StationId, DVec2, Vec<u8>)>,
}

pub struct Run {
    pub trip: usize,
    /// Each halt, with the time of leaving it unless it is at the edge.
    pub calls: Vec<(usize, Option<i32>)>,
}

#[derive(Default)]
pub struct Halts {
    pub all: Vec<Halt>,
    pub runs: Vec<Run>,
    /// By their real names, each with the tiles that it has so far.
    stations: BTreeMap<String, Vec<(StationId, Vec<TilePos>)>>,
    names: Names,
}

/// Those that are taken.
#[derive(Default)]
pub struct Names(BTreeMap<String, usize>);

impl Names {
    pub fn unique(&mut self, name: &str) -> String {
        let count = self.0.entry(name.trim().to_owned()).or_default();
        *count += 1;
        match *count {
            1 => name.trim().to_owned(),
            count => self.unique(&format!("{} ({count})", name.trim())),
        }
    }
}

impl Halts {
    pub fn add(&mut self, name: String, real: DVec2, is_edge: bool) -> usize {
        self.all.push(Halt { name, real, is_edge, built: None });
        self.all.len() - 1
    }

    /// The station of that name which is near a tile.
    pub fn station_near(&self, name: &str, at: TilePos) -> Option<StationId> {
        let is_near =
            |tiles: &[TilePos]| tiles.iter().any(|&it| (it - at).abs().max_element() <= WIDEST_GAP);
        self.stations.get(name)?.iter().find(|(_, tiles)| is_near(tiles)).map(|it| it.0)
    }

    /// For a halt that is about to be built on a tile.
    pub fn station_for(&mut self, halt: usize, at: TilePos, builder: &mut Builder) -> StationId {
        let name = self.all[halt].name.clone();
        let id = self
            .station_near(&name, at)
            .unwrap_or_else(|| builder.found_station(self.names.unique(&name)));
        let namesakes = self.stations.entry(name).or_default();
        match namesakes.iter_mut().find(|it| it.0 == id) {
            Some((_, tiles)) => tiles.push(at),
            None => namesakes.push((id, vec![at])),
        }
        id
    }
}

/// For the halt at the edge, on the way from one stop on the map to one beyond it, which may have no name.
pub fn edge_name(beyond: &str, last: &str) -> String {
    if beyond.is_empty() { format!("{last} →") } else { format!("→ {beyond}") }
}

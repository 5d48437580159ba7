//! The kinds of thing that a map can hold. Each is drawn with the model of the same name.

use glam::IVec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Cargo, CargoId, Height, Industry, Uses, Wagon};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StructureId(pub u16);

/// The part of a town where a building belongs, from its edge to its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Zone {
    Farm,
    Houses,
    Shops,
    Blocks,
    Towers,
}

impl Zone {
    pub const ALL: [Self; 5] = [Self::Farm, Self::Houses, Self::Shops, Self::Blocks, Self::Towers];
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StructureKind {
    pub name: String,
    /// In tiles, when it faces south.
    pub size: IVec2,
    pub height: Height,
    /// Towns build only what has a zone.
    pub zone: Option<Zone>,
    pub floats: bool,
    pub uses: Uses,
    /// The company can build only what has a price, and then runs it as a business unless it is an industry.
    pub price: Option<i64>,
    pub industry: Option<Industry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TreeKind {
    pub name: String,
    pub height: Height,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum RunsOn {
    #[default]
    Railway,
    Road,
    Tramway,
    TramwayAndRailway,
}

/// A type of train, tram or bus. Figures are for one car, except where a locomotive does all the pulling.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stock {
    pub name: String,
    #[serde(default)]
    pub runs_on: RunsOn,
    pub cab_model: String,
    pub car_model: String,
    pub car_length_m: f64,
    pub car_mass_t: f64,
    pub top_speed_kmh: f64,
    pub power_kw: f64,
    pub effort_kn: f64,
    pub braking_ms2: f64,
    /// Only the first car pulls, and the last has no cab.
    #[serde(default)]
    pub hauled: bool,
    /// It can pull wagons.
    #[serde(default)]
    pub locomotive: bool,
    /// It needs no wire, and sounds of an engine.
    #[serde(default)]
    pub diesel: bool,
    pub car_price: i64,
    /// Passengers in a full car.
    pub car_capacity: u32,
    /// The year in which it comes on sale, in a game with an era.
    #[serde(default)]
    pub since: Option<u32>,
    /// Built in since the first release, so a player's own stock may have the same name.
    #[serde(skip)]
    pub is_later: bool,
}

impl Stock {
    pub const BUILT_IN: &str = "built-in ";

    /// The same whatever content there is.
    pub fn saved_name(&self) -> String {
        let is_ambiguous = self.is_later && !self.name.starts_with(Self::BUILT_IN);
        [if is_ambiguous { Self::BUILT_IN } else { "" }, &self.name].concat()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalogue {
    pub structures: Vec<StructureKind>,
    pub trees: Vec<TreeKind>,
    pub stock: Vec<Stock>,
    pub cargoes: Vec<Cargo>,
    pub wagons: Vec<Wagon>,
    /// The files that a pack has added to the built-in kinds. Saves carry them, and so never need the pack.
    pub bundle: Bundle,
}

/// Files of content, by their names.
pub type Bundle = Arc<BTreeMap<String, Vec<u8>>>;

impl Catalogue {
    /// The most tiles along a structure's side.
    pub const MAX_SIDE: i32 = 34;

    #[inline]
    pub fn structure(&self, id: StructureId) -> &StructureKind {
        &self.structures[usize::from(id.0)]
    }

    pub fn structure_kinds(&self) -> impl Iterator<Item = (StructureId, &StructureKind)> {
        (0..).map(StructureId).zip(&self.structures)
    }

    pub fn zoned(&self, zone: Zone) -> impl Iterator<Item = (StructureId, &StructureKind)> {
        self.structure_kinds().filter(move |(_, kind)| kind.zone == Some(zone))
    }

    pub fn find_structure(&self, name: &str) -> Option<StructureId> {
        self.structure_kinds().find(|(_, kind)| kind.name == name).map(|(id, _)| id)
    }

    pub fn find_tree(&self, name: &str) -> Option<u8> {
        self.trees.iter().position(|kind| kind.name == name).map(|species| species as u8)
    }

    pub fn find_saved_stock(&self, name: &str) -> Option<u8> {
        self.stock.iter().position(|stock| stock.saved_name() == name).map(|index| index as u8)
    }

    pub fn find_stock(&self, name: &str) -> Option<u8> {
        self.stock.iter().position(|stock| stock.name == name).map(|index| index as u8)
    }

    pub fn cargo(&self, id: CargoId) -> &Cargo {
        &self.cargoes[usize::from(id.0)]
    }

    pub fn find_cargo(&self, name: &str) -> Option<CargoId> {
        self.cargoes.iter().position(|cargo| cargo.name == name).map(|index| CargoId(index as u8))
    }

    pub fn wagon(&self, index: u8) -> &Wagon {
        &self.wagons[usize::from(index)]
    }

    pub fn find_wagon(&self, name: &str) -> Option<u8> {
        self.wagons.iter().position(|wagon| wagon.name == name).map(|index| index as u8)
    }

    /// The most that trees or a street lamp stand above their tile.
    pub fn cover_height(&self) -> Height {
        self.trees.iter().map(|kind| kind.height).fold(2, Height::max)
    }
}

//! Cargoes, the industries that make and take them, and the wagons that carry them.

use serde::{Deserialize, Serialize};

use crate::{Obstacle, Structure, TileRect, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CargoId(pub u8);

#[derive(Clone, Debug, PartialEq)]
pub struct Cargo {
    pub name: String,
    pub colour: [u8; 3],
    /// What a lorry asks for a tonne over 70 tiles.
    pub price: f32,
    /// Of a usual day, from when it is made to when it is due.
    pub keeps_hours: u16,
    /// Towns are built of it.
    pub builds: bool,
    /// The city beyond a gateway takes it.
    pub leaves_map: bool,
    /// The models of a little and of a lot of it on a platform.
    pub heaps: [String; 2],
}

/// A vehicle that a locomotive pulls.
#[derive(Clone, Debug, PartialEq)]
pub struct Wagon {
    pub name: String,
    pub model: String,
    pub length_m: f64,
    pub mass_t: f64,
    pub top_speed_kmh: f64,
    pub price: i64,
    pub tonnes: u32,
    pub seats: u32,
    /// What it can carry, one at a time, each with its model when it does.
    pub loads: Vec<(CargoId, String)>,
}

impl Wagon {
    pub fn carries(&self, cargo: CargoId) -> bool {
        self.loads.iter().any(|load| load.0 == cargo)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Industry {
    pub makes: Option<CargoId>,
    pub takes: Vec<CargoId>,
    /// That it makes in a usual day at first, or else uses up.
    pub tonnes: u32,
    pub site: Setting,
}

/// The land that an industry needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Setting {
    #[default]
    Anywhere,
    Hills,
    Woods,
    Shore,
    Town,
}

impl Setting {
    pub(crate) fn lack(self) -> Obstacle {
        match self {
            Self::Hills => Obstacle::NeedsHills,
            Self::Woods => Obstacle::NeedsWoods,
            Self::Shore => Obstacle::NeedsShore,
            Self::Town | Self::Anywhere => Obstacle::NeedsTown,
        }
    }

    pub fn suits(self, world: &World, plot: TileRect) -> bool {
        let around = |reach| plot.grown(reach).tiles().filter_map(|at| world.tile(at));
        match self {
            Self::Anywhere => true,
            Self::Hills => {
                let level = world.ground_level(plot.min).unwrap_or(0);
                around(5).any(|tile| tile.top() >= level + 3)
            }
            Self::Woods => around(3).filter(|tile| tile.cover.as_trees().is_some()).count() >= 20,
            Self::Shore => around(2).any(|tile| tile.is_wet()),
            Self::Town => world.towns().iter().any(|town| plot.grown(22).contains(town.at)),
        }
    }
}

impl World {
    pub fn industry(&self, structure: &Structure) -> Option<&Industry> {
        self.catalogue().structure(structure.kind).industry.as_ref()
    }
}

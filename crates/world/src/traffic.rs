//! Cars, signals, gates and crowds at one moment: what the simulation hands to whatever draws them.

use glam::{DVec2, DVec3};

use crate::CargoId;
use crate::road::Lane;
use crate::track::{PieceId, Way};

/// In steps above the level of track. A car in the street is given as that much lower than the road.
pub const RAIL_TOP: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Car {
    pub train: u32,
    /// Its place in the train, from the front.
    pub index: u8,
    /// In the catalogue.
    pub stock: u8,
    pub has_cab: bool,
    /// If the stock pulls it: the wagon in the catalogue, and what it holds.
    pub wagon: Option<(u8, Option<CargoId>)>,
    pub livery: [u8; 3],
    /// Its middle, as if on track: tiles east, tiles south and steps up.
    pub position: DVec3,
    /// Where its model's nose points; a unit vector.
    pub heading: DVec2,
    /// Steps that it rises in a tile, along its heading.
    pub climb: f64,
}

/// It stands at the end of its way, on the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    pub way: Way,
    pub is_clear: bool,
}

/// People on the platform to the left of a way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crowd {
    pub way: Way,
    /// From 0 for a few to 3 for a packed platform.
    pub thickness: u8,
}

/// The gates of a level crossing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    pub piece: PieceId,
    /// From 0 when raised to 1 when lowered.
    pub closure: f32,
}

/// A car or a lorry. Its fields are as a [`Car`]'s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    /// Chooses its kind and its colour.
    pub luck: u8,
    pub position: DVec3,
    pub heading: DVec2,
    pub climb: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixtureKind {
    /// One tile of a building over the tracks, from 0 for a footbridge to 3.
    Concourse(u8),
    /// Stairs down from the street.
    Entrance,
    /// On the left footway: 0 for a pole, 1 for a shelter and 2 for a station's forecourt.
    Stop(u8),
    /// People beside that, from 0 for a few to 2.
    Queue(u8),
    /// Where trams change to their own side of the street, with whether that is the left.
    Crossover(Lane, bool),
    /// Over a freight terminal's track.
    Crane,
    /// On the platform to the left: 0 for a little, and 1 for a lot.
    Heap(CargoId, u8),
}

/// Part of a station that takes no land.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fixture {
    pub kind: FixtureKind,
    /// A platform of its station, unless it is in the street.
    pub piece: Option<PieceId>,
    pub position: DVec3,
    pub heading: DVec2,
}

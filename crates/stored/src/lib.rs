//! What a save holds: version 2, as plain data with named fields.
//!
//! These types are the format. They depend on no other crate of the game, so a change to the
//! simulation cannot change a save by accident. `docs/architecture.md` says how to change them.

mod career;
mod columns;
mod freight;
mod game;
mod limit;
mod map;
mod railway;

pub use career::*;
pub use freight::*;
pub use game::*;
pub use limit::at_most;
pub use map::*;
pub use railway::*;
use serde::{Deserialize, Serialize};

/// `(x, y)`.
pub type Tile = (i32, i32);
/// Seconds on the clock face since the first Monday began.
pub type Time = i64;

/// For lists of saves, which read nothing else.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Label {
    pub title: String,
    pub time: Time,
    pub population: u64,
    pub money: i64,
    pub picture: Picture,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub width: u32,
    /// Row by row. It may be empty.
    #[serde(with = "serde_bytes")]
    pub rgba: Vec<u8>,
}

/// Where the player was, which is no part of the simulation.
#[derive(Serialize, Deserialize)]
pub struct Session {
    /// The text of the scenario that the game began as.
    pub origin: String,
    pub camera: Camera,
    /// The tutorial's step, from 0.
    pub lesson: u16,
    /// The steps in a draft. Its own map, tiles and game then follow those that it was begun on.
    pub draft_steps: Option<u32>,
    /// The content that came in the scenario's pack.
    #[serde(default)]
    pub content: Vec<ContentFile>,
}

#[derive(Serialize, Deserialize)]
pub struct ContentFile {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Camera {
    /// In tiles.
    pub at: (f64, f64),
    pub rotation: u8,
    /// A tile's width in pixels.
    pub zoom: u32,
}

/// Converts both ways between a stored enum and one of the game's, whose variants match by name.
#[macro_export]
macro_rules! same_variants {
    ($store:ident, $restore:ident: $own:ident <=> $stored:ident { $($variant:ident),* }) => {
        pub(crate) fn $store(value: $own) -> $crate::$stored {
            match value { $($own::$variant => $crate::$stored::$variant,)* }
        }

        pub(crate) fn $restore(value: $crate::$stored) -> $own {
            match value { $($crate::$stored::$variant => $own::$variant,)* }
        }
    };
}

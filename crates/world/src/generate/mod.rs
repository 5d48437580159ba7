//! Towns and planting that are laid out by chance: the part of making a map that the editor's tools
//! use too. The same numbers always give the same result.

mod area;
mod dice;
mod districts;
pub mod palette;
mod planting;
mod streets;
mod town;

pub use area::Area;
pub use dice::{Dice, Noise};
pub use planting::{GroundKind, Planting};
pub use town::TownPlan;

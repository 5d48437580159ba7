//! Makes land, woods and towns from a few numbers. The same numbers always give the same map, on
//! any machine and with any number of threads.

mod area;
mod dice;
mod landform;
mod nature;
mod palette;
mod rivers;
mod survey;
mod town;

pub use area::Area;
pub use dice::Dice;
pub use landform::{LandStyle, Landform, Shaping};
pub use nature::{GroundKind, Nature, Planting, Waterworks};
pub use town::TownPlan;

/// Goes up whenever a seed would give other land, so that files keep the land they were made on.
pub const GENERATOR_VERSION: u32 = 1;

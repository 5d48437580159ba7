//! Makes land, rivers and woods from a few numbers. The same numbers always give the same map, on
//! any machine and with any number of threads. Generator 1 is frozen.

mod landform;
mod nature;
mod rivers;
mod tiles;
mod valleys;

pub use landform::{LandStyle, Landform, Shaping};
pub use nature::{Nature, Waterworks};

/// Goes up whenever a seed would give other land, so that files keep the land they were made on.
pub const GENERATOR_VERSION: u32 = ensen_world::generate::TownPlan::GENERATOR;

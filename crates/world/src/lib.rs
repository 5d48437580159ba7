//! The map: terrain, track and structures, and the reversible edits that change them.
//!
//! World space has x to the east and y to the south, in tiles, and heights in steps.

mod catalogue;
mod chunk;
mod edit;
pub mod generate;
mod names;
mod relief;
mod structure;
mod tile;
pub mod track;
mod traffic;
mod units;
mod works;
mod world;

pub use catalogue::{Catalogue, Habitat, Stock, StructureId, StructureKind, TreeKind, Zone};
pub use chunk::{CHUNK, Chunk};
pub use edit::{Change, Edit, set_slot};
pub use names::place_name;
pub use relief::{BLOCK, CHUNK_LEVEL, Extent, Relief};
pub use structure::{Facing, Structure};
pub use tile::{Cover, Ground, MAX_RISE, Slope, Soil, Surface, Tile};
pub use traffic::{Car, Signal};
pub use units::*;
pub use works::{Anchor, Obstacle, Order, Platforms, Refusal, Works, Yard};
pub use world::{Station, StationId, Town, World, WorldParts};

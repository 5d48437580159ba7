//! The map: terrain, track and structures, and the reversible edits that change them.
//!
//! World space has x to the east and y to the south, in tiles, and heights in steps.

mod blueprint;
mod builder;
mod catalogue;
mod chunk;
mod company;
mod edit;
pub mod generate;
mod industry;
pub mod limits;
mod names;
mod relief;
pub mod road;
mod structure;
mod tile;
pub mod track;
mod traffic;
mod units;
mod uses;
mod world;

pub use blueprint::Blueprint;
pub use builder::{
    Anchor, Brush, Builder, Dab, Layout, Obstacle, Order, Paste, Platforms, Rebuild, Refusal,
    RoadPlan, RoadWish, Rubble, Separation, StationTemplate, TrackWish, chain, turnout,
};
pub use catalogue::{Bundle, Catalogue, RunsOn, Stock, StructureId, StructureKind, TreeKind, Zone};
pub use chunk::{CHUNK, CHUNK_TILES, Chunk};
pub use company::{CompanyId, Prices};
pub use edit::{Change, Edit, Stroke, set_slot};
pub use industry::{Cargo, CargoId, Industry, Setting, Wagon};
pub use names::place_name;
pub use relief::{BLOCK, CHUNK_LEVEL, Extent, Relief};
pub use structure::{Facing, Structure};
pub use tile::{Cover, Ground, MAX_RISE, Slope, Soil, Surface, Tile};
pub use traffic::{Car, Crowd, Fixture, FixtureKind, Gate, Motor, RAIL_TOP, Signal};
pub use units::*;
pub use uses::{Use, Uses};
pub use world::{Alteration, Station, StationId, Town, TownId, World, WorldIds, WorldParts};

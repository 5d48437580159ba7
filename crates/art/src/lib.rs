//! Solid models, and the baker that turns them into sprites.
//!
//! Everything here is in *model units* of view space: a tile is [`TILE`] units wide, +x runs up
//! and to the right on the screen, +y up and to the left, and +z up. The sun is fixed to the view,
//! so a turned view needs only a turned model.

mod assemble;
mod bake;
mod colour;
mod depth_map;
mod draft;
mod library;
mod material;
mod model;
pub mod noise;
mod normals;
mod patch;
mod rect;
mod season;
mod shadow;
mod solid;
mod sprite;
mod sunlight;
pub mod texel;
mod tint;
mod zoom;

pub use bake::{Baked, Surface, bake, bake_surface};
pub use colour::Colour;
pub use library::{Dress, Library, ModelError, ModelId};
pub use material::{Glow, Material, Paint, SNOW, Texture};
pub use model::{Axis, Model, Part};
pub use patch::{DEPTH_ZERO, Face, Patch, ROWS, RUN, Shade};
pub use rect::Rect;
pub use season::Season;
pub use shadow::{Setting, onto_floor};
pub use solid::{Bounds, Figure, Lamp, Shape, Solid};
pub use sprite::{BLOCK, Block, Place, Sprite};
pub use sunlight::SHADOW_PER_HEIGHT;
pub use tint::Tint;
pub use zoom::{DEPTH_PER_STEP, DEPTH_PER_UNIT, SAMPLE, STEP, TILE, Zoom};

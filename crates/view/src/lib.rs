//! From a world to a picture, in four stages: the visible [`Region`], its [`Occupancy`] map, the
//! front-to-back cull onto a [`Stack`], and a painter that draws the stack back to front.
//!
//! *World* space is the map's. *View* space is that, turned so that +x and +y lead away from the
//! viewer; its unit squares are *cells*. *Screen* space is pixels, fixed to the land and not to
//! the window, so panning only moves a *viewport* over it.

mod camera;
mod contours;
mod coverage;
mod crags;
mod cull;
mod frame;
mod hillshade;
pub mod inspect;
pub mod looks;
mod occupancy;
pub mod paint;
mod pick;
pub mod plan;
mod projection;
mod region;
mod scene;
mod silhouette;
mod spans;
mod sprites;
mod survey;
mod terrain;
mod things;
mod tramways;
mod weather;
pub mod wireframe;

pub use camera::Camera;
pub use contours::contours;
pub use cull::{Counts, Cull, Stack};
pub use frame::{Frame, Layers, Pass};
pub use occupancy::{Occupancy, Role};
pub use pick::{Picked, pick};
pub use projection::{Projection, Rotation};
pub use region::Region;
pub use scene::{Scene, Sheer};
pub use silhouette::silhouette;
pub use sprites::{Atlas, Quad, Rows, SpriteFolder, SpriteId, Sprites};
pub use survey::cover_of;
pub use things::{Owner, Placement, placements};
pub use weather::Weather;

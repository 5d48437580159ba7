//! The pseudo-3D wireframe minimap: a line drawing of the map in perspective.

mod clip;
mod eye;
mod picture;
mod sketch;

pub use clip::clip;
pub use eye::{Eye, Lens};
pub use picture::Minimap;
pub use sketch::Sketch;

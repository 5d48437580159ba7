//! Makes scenarios from other programs' files.

mod height_colours;
mod heightmap;
mod picture;

pub use heightmap::{Heightmap, Import, export_heightmap};
pub use picture::read_picture;

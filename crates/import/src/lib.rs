//! Makes scenarios from other programs' files.

mod height_colours;
mod heightmap;

pub use heightmap::{Heightmap, Import, export_heightmap};

//! Makes scenarios from other programs' files, and writes timetables for them.

mod earth;
mod elevation;
mod gtfs;
mod height_colours;
mod heightmap;
mod osm;
mod picture;
mod place;
mod report;
mod transit;

pub use earth::Bounds;
pub use gtfs::export_gtfs;
pub use heightmap::{Heightmap, Import, export_heightmap};
pub use picture::read_picture;
pub use place::{Imported, Overview, PlaceFiles, PlaceWish};
pub use report::{Change, Note, Report};

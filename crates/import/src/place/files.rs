//! The files of a real place, and a first look at them.

use std::path::{Path, PathBuf};

use ensen_files::{FileError, Progress, has_extension};
use glam::DVec2;
use jiff::civil::Date;

use crate::earth::Bounds;
use crate::elevation::Elevation;
use crate::{gtfs, osm};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlaceFiles {
    pub osm: Option<PathBuf>,
    pub feeds: Vec<PathBuf>,
    pub elevations: Vec<PathBuf>,
}

/// Enough to choose a box and a date by. Points are in degrees.
#[derive(Clone, Debug)]
pub struct Overview {
    /// What all the files have in common.
    pub bounds: Bounds,
    /// An even sample of the map's.
    pub nodes: Vec<DVec2>,
    pub stops: Vec<DVec2>,
    /// Squares of the land, from the lowest at 0 to the highest at 1.
    pub heights: Vec<(Bounds, f32)>,
    /// The first day that all feeds have, and the last.
    pub dates: Option<[Date; 2]>,
}

impl PlaceFiles {
    pub const EXTENSIONS: [&str; 9] =
        ["pbf", "osm", "gz", "xml", "zip", "hgt", "tif", "tiff", "asc"];

    /// Whether it is one of these kinds of file, and not one of the game's own.
    pub fn takes(path: &Path) -> bool {
        let is_zipped_tile =
            path.file_stem().is_some_and(|stem| has_extension(Path::new(stem), "hgt"));
        let is_listed = Self::EXTENSIONS.iter().any(|&it| it != "zip" && has_extension(path, it));
        is_listed || is_zipped_tile || gtfs::is_feed(path)
    }

    /// As whatever its name shows it to be. A zip or a folder is a feed if it has a feed's tables.
    pub fn add(&mut self, path: PathBuf) {
        let is_any = |extensions: &[&str]| extensions.iter().any(|it| has_extension(&path, it));
        if is_any(&["pbf", "osm", "gz", "xml"]) {
            self.osm = Some(path);
        } else if !self.all().any(|it| it == path) {
            if path.is_dir() || gtfs::is_feed(&path) {
                &mut self.feeds
            } else {
                &mut self.elevations
            }
            .push(path);
        }
    }

    pub fn remove(&mut self, path: &Path) {
        self.osm.take_if(|it| it == path);
        self.feeds.retain(|it| it != path);
        self.elevations.retain(|it| it != path);
    }

    pub fn all(&self) -> impl Iterator<Item = &Path> {
        self.osm.iter().chain(&self.feeds).chain(&self.elevations).map(PathBuf::as_path)
    }

    pub fn overview(&self, progress: &Progress) -> Result<Overview, FileError> {
        const SQUARES: i32 = 128;
        let map = self.osm.as_deref().map(|path| osm::overview(path, progress)).transpose()?;
        let (mut stops, mut dates) = (Vec::new(), None::<[Date; 2]>);
        for path in &self.feeds {
            let (own, span) = gtfs::overview(path)?;
            stops.extend(own);
            dates = dates.into_iter().chain(span).reduce(|a, b| [a[0].max(b[0]), a[1].min(b[1])]);
        }
        let (mut corners, mut heights) = (Vec::new(), Vec::new());
        for path in &self.elevations {
            let elevation = Elevation::read(path)?;
            let whole = elevation.bounds();
            corners.extend([whole.south_west, whole.north_east]);
            let near = map.as_ref().map(|(it, _)| it.grown(it.size_in_tiles().max_element() / 3.0));
            let Some(Bounds { south_west, north_east }) = whole.intersection(near.unwrap_or(whole))
            else {
                continue;
            };
            let side = (north_east - south_west) / f64::from(SQUARES);
            let squares = (0..SQUARES * SQUARES).map(|it| {
                south_west + side * DVec2::new((it % SQUARES).into(), (it / SQUARES).into())
            });
            heights.extend(squares.filter_map(|at| {
                Some((
                    Bounds { south_west: at, north_east: at + side },
                    elevation.metres_at(at + side / 2.0)?,
                ))
            }));
        }
        let (low, high) = heights
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it.1), high.max(it.1)));
        heights.iter_mut().for_each(|it| it.1 = (it.1 - low) / (high - low).max(1.0));

        let extents = [
            ("the map", map.as_ref().map(|it| it.0)),
            ("the stops", Bounds::around(stops.iter().copied()).map(|it| it.grown(10.0))),
            ("the elevation", Bounds::around(corners)),
        ];
        let mut extents = extents.into_iter().filter_map(|(what, bounds)| Some((what, bounds?)));
        let (first, mut bounds) = extents.next().ok_or_else(|| {
            FileError::new("the import", "it needs a map, a feed with stops, or elevation")
        })?;
        for (what, other) in extents {
            let apart = || {
                FileError::new(
                    "the files",
                    format!("they do not overlap: {first} in {bounds}, and {what} in {other}"),
                )
            };
            let common = bounds.intersection(other).ok_or_else(apart)?;
            // A map is not cut down to its one bus line.
            bounds = if map.is_some() { bounds } else { common };
        }
        Ok(Overview { bounds, nodes: map.map_or_default(|it| it.1), stops, heights, dates })
    }
}

//! The heights and the water of a real place, in steps.

use ensen_formats::scenario::Terrain;
use ensen_world::generate::Dice;
use ensen_world::{Direction, Height, TilePos, TileRect};
use glam::DVec2;

use super::coast::sea_by_coast;
use super::grid::{Band, Grid, clipped, inside, stakes};
use crate::earth::Frame;
use crate::elevation::Elevation;
use crate::osm::{Feature, Kind};
use crate::report::{Change, Report};

/// A step is drawn this high, so land at this scale looks as it is.
const METRES_PER_STEP: f32 = 5.0;
/// Land is flattened until all but its steepest twentieth climbs at most so many steps in a tile.
const STEEP: f32 = 1.6;
const SEA_BED: f32 = -4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Water {
    None,
    Sea,
    /// Its surface is at the tile's height.
    Fresh,
}

pub struct Land {
    pub heights: Grid<f32>,
    pub water: Grid<Water>,
}

/// Fills in the tiles that no other file has given a height.
pub fn sample(frame: &Frame, elevation: &Elevation, metres: &mut Grid<Option<f32>>) {
    *metres = Grid::new(frame.area(), |at| {
        metres[at].or_else(|| elevation.metres_at(frame.degrees(at.centre())))
    });
}

impl Land {
    /// Without `metres` it is gentle. With `features`, those alone decide where the water is.
    pub fn new(
        map: TileRect,
        metres: Option<Grid<Option<f32>>>,
        features: Option<&[Feature]>,
        report: &mut Report,
    ) -> Self {
        let is_surveyed = metres.is_some();
        let metres = match metres {
            Some(metres) => {
                let voids = metres.cells.iter().filter(|it| it.is_none()).count();
                report.count(
                    Change::Simplified,
                    voids,
                    "tiles have no elevation, and take that of the nearest that has",
                );
                let filled = metres.filled();
                Grid::new(map, |at| filled[at].unwrap_or(0.0))
            }
            None => {
                let swell = Dice(0).noise(160.0, 2);
                Grid::new(map, |at| 5.0 + 4.0 * swell.at(at))
            }
        };
        let sea = match features {
            Some(features) => sea_by_coast(features, map),
            None => Some(Grid::new(map, |at| metres[at] <= 0.0)),
        };
        let mut water = Grid::new(map, |at| {
            if sea.as_ref().is_some_and(|it| it[at]) { Water::Sea } else { Water::None }
        });
        for feature in features.unwrap_or_default() {
            let tiles = match feature.kind {
                Kind::Water => Some(inside(&feature.outline(), map))
                    .filter(|it| it.len() > 2)
                    .unwrap_or_default(),
                Kind::River => {
                    let segments = feature.segments().filter_map(|ends| clipped(ends, map, 0.0));
                    let bands = segments.flat_map(|ends| Band::along(&stakes(&ends), 1).0);
                    bands.filter(|(_, near)| near.1 < 0.8).map(|it| it.0).collect()
                }
                _ => continue,
            };
            for at in tiles {
                if water[at] == Water::None {
                    water[at] = Water::Fresh;
                }
            }
        }
        // Roofs and treetops make coarse elevation lumpy, which shows most where land is nearly flat.
        let (fine, broad) = (metres.blurred(1), metres.blurred(6).blurred(6));
        let metres = Grid::new(map, |at| {
            let slope =
                Direction::SIDES.map(|side| (broad[at + side.step() * 4] - broad[at]).abs() / 4.0);
            let detail = (slope.into_iter().fold(0.0, f32::max) / 2.0 - 0.4).clamp(0.0, 1.0);
            broad[at] + detail * (fine[at] - broad[at])
        });
        let mut land = Self { heights: metres, water };
        let scale = land.scale_to_steps();
        if is_surveyed {
            report.note(
                Change::Simplified,
                None,
                format!("the land is smoothed, and a step of it stands for {scale:.1} m"),
            );
        }
        land.settle_water();
        land
    }

    /// Gives the metres in a step.
    fn scale_to_steps(&mut self) -> f32 {
        let (map, metres) = (self.heights.area, &self.heights);
        let dry = || map.tiles().filter(|&at| self.water[at] != Water::Sea);
        let rise = |at: TilePos, way: Direction| metres[at + way.step()] - metres[at];
        let mut slopes: Vec<f32> =
            dry().map(|at| rise(at, Direction::EAST).hypot(rise(at, Direction::SOUTH))).collect();
        let rank = slopes.len() * 19 / 20;
        let steep = if slopes.is_empty() {
            0.0
        } else {
            *slopes.select_nth_unstable_by(rank, f32::total_cmp).1
        };
        let has_sea = self.water.cells.contains(&Water::Sea);
        let lowest =
            if has_sea { 0.0 } else { dry().map(|at| metres[at]).fold(f32::MAX, f32::min) };
        let scale = METRES_PER_STEP.max(steep / STEEP);
        for height in &mut self.heights.cells {
            *height = 1.0 + (*height - lowest).max(0.0) / scale;
        }
        scale
    }

    /// The sea bed shelves from the shore, and fresh water lies at the level of its lowest bank.
    fn settle_water(&mut self) {
        let (map, heights, water) = (self.heights.area, &self.heights, &self.water);
        let depth = Grid::new(map, |at| f32::from(water[at] == Water::Sea)).blurred(3);
        let near = |at: TilePos| TileRect::of(at).grown(3).tiles();
        self.heights = Grid::new(map, |at| match water[at] {
            Water::Sea => (SEA_BED * (2.0 * depth[at] - 1.0)).min(-1.0),
            Water::Fresh if near(at).any(|it| water[it] == Water::Sea) => 0.0,
            Water::Fresh => near(at).map(|it| heights[it]).fold(f32::MAX, f32::min).round(),
            // Low land slopes down to the sea, and only high land ends in a cliff.
            Water::None => heights[at] - (heights[at] - 0.4).min(2.5) * (2.5 * depth[at]).min(1.0),
        });
    }

    /// The levels at which track would be in a tile's water, or too near its bed, if it has any.
    pub fn flooded_levels(&self, at: TilePos) -> Option<std::ops::RangeInclusive<Height>> {
        let height = self.heights[at].round() as Height;
        match self.water[at] {
            Water::None => None,
            Water::Sea => Some(height - 3..=0),
            Water::Fresh => Some(height - 3..=height - 1),
        }
    }

    /// Of the land, or of the water's surface.
    pub fn surface(&self, point: DVec2) -> f32 {
        self.heights.at(point).max(0.0)
    }

    /// Brings the dry land along a line to its levels, and slopes that off to each side.
    pub fn grade(&mut self, line: &[(DVec2, Height)]) {
        const REACH: i32 = 6;
        let points: Vec<DVec2> = line.iter().map(|it| it.0).collect();
        for (at, (index, distance)) in Band::along(&points, REACH).0 {
            if self.heights.area.contains(at) && self.water[at] == Water::None {
                let kept = ((distance - 1.5) / (REACH as f32 - 1.5)).clamp(0.0, 1.0);
                let level = f32::from(line[index].1.max(0));
                self.heights[at] =
                    level + (self.heights[at] - level) * kept * kept * (3.0 - 2.0 * kept);
            }
        }
    }

    pub fn terrain(&self) -> Terrain {
        let heights: Vec<Height> =
            self.heights.cells.iter().map(|it| it.round() as Height).collect();
        Terrain::from_heights(&heights, self.heights.area.size().x as usize)
    }
}

//! A few words can ask for a great deal of work, so that is added up before any of it is done.

use ensen_files::ron_text::{Fault, place};
use ensen_mapgen::Shaping;
use ensen_world::generate::Area;
use ensen_world::limits::MAX_PIECES;
use ensen_world::{TilePos, TileRect};

use super::Scenario;
use super::tramways::TRAMWAY_LISTS;

/// Four times the largest map.
const MAX_TILES: u64 = 4 * 4096 * 4096;
/// Land is quick to shape, and a path counts once for each of its points.
const MAX_SHAPED_TILES: u64 = 16 * MAX_TILES;

impl Scenario {
    /// Its size must be that of a map.
    pub(super) fn check_work(&self) -> Result<(), Vec<Fault>> {
        let map = TileRect::new(TilePos::default(), self.size.into());
        let length = |points: &mut dyn Iterator<Item = TilePos>| -> u64 {
            let points: Vec<TilePos> = points.filter(|&at| map.contains(at)).collect();
            points.windows(2).map(|leg| (leg[1] - leg[0]).abs().max_element() as u64).sum()
        };
        let shaped = self.shaping.iter().map(
            |(Shaping::Level { area, blend, rough, .. }
             | Shaping::Raise { area, blend, rough, .. })| {
                area.measurements(blend + rough, map)
            },
        );
        let planted = self.planting.iter().map(|planting| planting.area().measurements(0.0, map));
        let settled = self.towns.iter().map(|town| {
            town.area
                .clone()
                .unwrap_or(Area::Circle(town.at, town.radius.unwrap_or(0.0)))
                .measurements(0.0, map)
        });
        let sums = [
            ("shaping", shaped.sum::<u64>(), MAX_SHAPED_TILES),
            ("planting", planted.sum(), MAX_TILES),
            ("towns", settled.sum(), MAX_TILES),
            (
                "tracks",
                self.tracks
                    .iter()
                    .map(|track| length(&mut track.through.iter().map(|point| point.0)))
                    .sum(),
                MAX_PIECES as u64,
            ),
        ];
        let roads = self.road_lists().map(|(list, _, roads)| {
            (list, roads.iter().map(|road| length(&mut road.iter().copied())).sum(), MAX_TILES / 4)
        });
        let tramways = TRAMWAY_LISTS.into_iter().zip(self.tramway_lists()).map(|(list, all)| {
            (
                list,
                all.iter().map(|points| length(&mut points.iter().copied())).sum(),
                MAX_PIECES as u64,
            )
        });
        let over =
            sums.into_iter().chain(roads).chain(tramways).filter(|(_, tiles, most)| tiles > most);
        let faults = over.map(|(list, tiles, most)| {
            (place![list], format!("these cover {tiles} tiles in all, over the limit of {most}"))
        });
        Some(faults.collect::<Vec<_>>()).filter(|faults| !faults.is_empty()).map_or(Ok(()), Err)
    }
}

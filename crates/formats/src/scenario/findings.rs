//! What is wrong with a scenario's entries, with where each is in the text and on the map.

use ensen_files::Problem;
use ensen_files::ron_text::{MAX_PROBLEMS, Source, Step};
use ensen_mapgen::Shaping;
use ensen_world::TilePos;
use ensen_world::generate::Area;

use super::Scenario;
use super::site::Findings;

/// Finding a line means reading the text up to it, so no more bytes than this are read for that.
const MAX_SEARCH: usize = 50 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub problem: Problem,
    pub at: Option<TilePos>,
    /// It keeps the scenario from being played.
    pub is_error: bool,
}

impl Findings {
    /// Errors first, and then in the order of the text.
    pub(super) fn located(&self, source: &Source, scenario: &Scenario) -> Vec<Finding> {
        let most = (MAX_SEARCH / source.text().len().max(1)).max(MAX_PROBLEMS);
        let all = self
            .errors
            .iter()
            .map(|it| (it, true))
            .chain(self.warnings.iter().map(|it| (it, false)));
        let found = all.enumerate().map(|(index, ((path, cause), is_error))| Finding {
            problem: Problem {
                place: (index < most).then(|| source.place_of(path)).flatten(),
                cause: cause.clone(),
            },
            at: scenario.tile_of(path),
            is_error,
        });
        let mut found: Vec<Finding> = found.collect();
        found.sort_by_key(|it| (!it.is_error, it.problem.place.is_none(), it.problem.place));
        found
    }
}

fn first_tile(area: &Area) -> Option<TilePos> {
    match area {
        Area::Box(at, _) | Area::Circle(at, _) => Some(*at),
        Area::Path(points, _) => points.first().copied(),
    }
}

impl Scenario {
    fn tile_of(&self, path: &[Step]) -> Option<TilePos> {
        let mut items = path
            .iter()
            .filter_map(|step| if let Step::Item(index) = step { Some(*index) } else { None });
        let (index, inner) = (items.next()?, items.next().unwrap_or(0));
        let field = |depth: usize| {
            if let Some(Step::Field(name)) = path.get(depth) { name.as_str() } else { "" }
        };
        match field(0) {
            "shaping" => {
                let (Shaping::Level { area, .. } | Shaping::Raise { area, .. }) =
                    self.shaping.get(index)?;
                first_tile(area)
            }
            "waters" => Some(self.waters.get(index)?.source()),
            "tracks" => Some(self.tracks.get(index)?.through.get(inner)?.0),
            "stations" => {
                let station = self.stations.get(index)?;
                station
                    .platforms
                    .get(inner)
                    .map(|it| it.from.0)
                    .or(station.stops.get(inner).copied())
            }
            "tramways" => self.tramways.get(index)?.get(inner).copied(),
            "tram_lanes" => self.tram_lanes.get(index)?.get(inner).copied(),
            "signals" => Some(self.signals.get(index)?.at.0),
            "roads" => self.roads.get(index)?.get(inner).copied(),
            "lanes" => self.lanes.get(index)?.get(inner).copied(),
            "avenues" => self.avenues.get(index)?.get(inner).copied(),
            "road_bridges" => Some(self.road_bridges.get(index)?.from),
            "road_tunnels" => Some(self.road_tunnels.get(index)?.from),
            "structures" => Some(self.structures.get(index)?.at),
            "planting" => first_tile(self.planting.get(index)?.area()),
            "towns" => Some(self.towns.get(index)?.at),
            "lines" => {
                let mut stops = self.lines.get(index)?.stops.iter();
                let station =
                    stops.find_map(|name| self.stations.iter().find(|it| it.name == *name))?;
                station.platforms.first().map(|it| it.from.0).or(station.stops.first().copied())
            }
            "painted" => self.painted.start_of(field(1), index),
            "retouched" => self.retouched.start_of(field(1), index),
            "underneath" => self.underneath.start_of(field(1), index),
            _ => None,
        }
    }
}

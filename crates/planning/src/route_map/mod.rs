//! A route map, as a railway prints one: stations evenly spaced, on lines that keep to eight headings.
//! Its unit is the distance from one station to the next.

mod placing;

use std::collections::BTreeMap;

use ensen_sim::{Game, LineId, VehicleId};
use ensen_world::StationId;
use glam::{IVec2, Vec2};

pub use self::placing::Label;

#[derive(Clone, Debug)]
pub struct MapStation {
    pub id: StationId,
    pub at: Vec2,
    /// More than one line calls.
    pub is_interchange: bool,
    /// Of a ring round all the lines there.
    pub radius: f32,
    pub label: Label,
    /// Where it really is.
    place: Vec2,
}

/// One line between two stations that it calls at or passes.
#[derive(Clone, Debug)]
pub struct Section {
    /// Patterns are drawn as their line.
    pub line: LineId,
    /// In [`RouteMap::stations`], and whether it calls at each.
    pub ends: [usize; 2],
    pub calls: [bool; 2],
    pub points: [Vec2; 3],
    /// The patterns and calls whose trains run over it.
    legs: Vec<(LineId, usize)>,
}

#[derive(Clone, Debug, Default)]
pub struct RouteMap {
    pub stations: Vec<MapStation>,
    /// Those between the same two stations come together.
    pub sections: Vec<Section>,
    /// It reaches from the origin to here, leaving out its labels.
    pub size: Vec2,
}

type Runs = BTreeMap<([StationId; 2], LineId), Vec<(LineId, usize)>>;

/// From each station to the next that a line's trains pass.
fn runs(game: &Game) -> Runs {
    let (world, mut runs) = (game.world(), Runs::new());
    for (id, line) in game.lines() {
        let Some(Ok(route)) = game.rail().route(id) else { continue };
        let mut last = Some(line.call(0).station).filter(|&it| !world.is_yard(it));
        for call in 0..line.call_count() {
            let leg = &route.legs[(call + 1) % route.legs.len()][0];
            let platforms =
                leg.ways.iter().filter_map(|way| world.network().get(way.piece())?.platform);
            for station in platforms
                .filter(|it| !it.is_siding())
                .map(|it| it.station)
                .chain(leg.last().lane().map(|_| leg.station))
            {
                if let Some(from) = last.replace(station).filter(|&from| from != station) {
                    let key =
                        ([from.min(station), from.max(station)], line.pattern_of.unwrap_or(id));
                    runs.entry(key).or_default().push((id, call));
                }
            }
        }
    }
    runs
}

/// Straight along the grid first, and then diagonal.
fn bend(from: IVec2, to: IVec2) -> IVec2 {
    to - (to - from).signum() * (to - from).abs().min_element()
}

impl RouteMap {
    /// From one line to the next beside it.
    pub const LINE_PITCH: f32 = 0.14;

    pub fn of(game: &Game) -> Self {
        let runs = runs(game);
        let mut ids: Vec<StationId> = runs.keys().flat_map(|(ends, _)| *ends).collect();
        ids.sort_unstable();
        ids.dedup();
        let index = |id: StationId| ids.partition_point(|&other| other < id);
        let places: Vec<Vec2> = ids
            .iter()
            .map(|&id| game.world().station_position(id).unwrap_or_default().truncate().as_vec2())
            .collect();
        let mut pairs: Vec<[usize; 2]> = runs.keys().map(|(ends, _)| ends.map(index)).collect();
        pairs.dedup();
        let cells = placing::cells(&places, &pairs);
        let labels = placing::labels(
            &cells,
            pairs.iter().map(|&[a, b]| [cells[a], bend(cells[a], cells[b]), cells[b]]),
        );
        let stations =
            ids.iter().zip(&cells).zip(places).zip(labels).map(|(((&id, cell), place), label)| {
                MapStation {
                    id,
                    at: cell.as_vec2(),
                    is_interchange: false,
                    radius: 0.0,
                    label,
                    place,
                }
            });
        let size = cells.iter().fold(IVec2::ZERO, |most, &cell| most.max(cell)).as_vec2();
        let mut map = Self { stations: stations.collect(), sections: Vec::new(), size };
        let (runs, mut first_callers): (Vec<_>, _) = (runs.into_iter().collect(), BTreeMap::new());
        for bundle in runs.chunk_by(|a, b| a.0.0 == b.0.0) {
            for (number, ((stations, line), legs)) in bundle.iter().enumerate() {
                let stops = || {
                    game.rail()
                        .family(*line)
                        .filter_map(|id| game.line(id))
                        .flat_map(|it| &it.stops)
                };
                let calls = stations
                    .map(|station| stops().any(|it| it.station == station && !it.is_wait_only));
                let (ends, lane) =
                    (stations.map(index), number as f32 - (bundle.len() - 1) as f32 / 2.0);
                for (end, calls) in ends.into_iter().zip(calls) {
                    let station = &mut map.stations[end];
                    station.radius = station.radius.max((lane.abs() + 0.8) * Self::LINE_PITCH);
                    station.is_interchange |=
                        calls && first_callers.entry(end).or_insert(*line) != line;
                }
                let [from, to] = ends.map(|end| cells[end]);
                let points = shifted(
                    [from, bend(from, to), to].map(|it| it.as_vec2()),
                    lane * Self::LINE_PITCH,
                );
                map.sections.push(Section { line: *line, ends, calls, points, legs: legs.clone() });
            }
        }
        map
    }

    /// Each train that is out, on the section of its line that it is nearest to.
    pub fn trains<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = (VehicleId, LineId, Vec2)> {
        let mut by_line = BTreeMap::<LineId, Vec<&Section>>::new();
        self.sections
            .iter()
            .for_each(|section| by_line.entry(section.line).or_default().push(section));
        game.fleet().iter().filter_map(move |train| {
            let at = game.rail().front_car(train.id, 1.0)?.position.truncate().as_vec2();
            let distances =
                |section: &Section| section.ends.map(|end| self.stations[end].place.distance(at));
            let detour = |section: &Section| {
                let [from, to] = section.ends.map(|end| self.stations[end].place);
                distances(section).iter().sum::<f32>() - from.distance(to)
            };
            let section = by_line
                .get(&train.duty.line)?
                .iter()
                .min_by(|a, b| detour(a).total_cmp(&detour(b)))?;
            let [behind, ahead] = distances(section);
            Some((train.id, train.duty.line, section.point(behind / (behind + ahead).max(1e-3))))
        })
    }

    /// For each two neighbouring stations, a point between them and the load of the fullest trains there.
    pub fn loads<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = (Vec2, f32)> {
        self.sections.chunk_by(|a, b| a.ends == b.ends).map(|bundle| {
            let legs = bundle.iter().flat_map(|section| &section.legs);
            let loads =
                legs.filter_map(|&(line, call)| Some(game.rail().service(line)?.fullness(call)));
            (
                bundle[0].point(0.5).midpoint(bundle[bundle.len() - 1].point(0.5)),
                loads.fold(0.0, f32::max),
            )
        })
    }
}

impl Section {
    fn point(&self, share: f32) -> Vec2 {
        let [from, bend, to] = self.points;
        let (first, along) =
            (from.distance(bend), share * (from.distance(bend) + bend.distance(to)));
        if along <= first {
            from.move_towards(bend, along)
        } else {
            bend.move_towards(to, along - first)
        }
    }
}

/// To the same side of the map, whichever way the points run.
fn shifted([from, bend, to]: [Vec2; 3], by: f32) -> [Vec2; 3] {
    let whole = (to - from).normalize_or_zero();
    let sign = if whole.dot(Vec2::new(1.0, 0.4)) < 0.0 { -1.0 } else { 1.0 };
    let [first, last] = [bend - from, to - bend].map(|leg| leg.normalize_or(whole).perp() * sign);
    [from + first * by, bend + (first + last) * by / (1.0 + first.dot(last)), to + last * by]
}

//! Makes a scenario of a real place. Its map is built as the editor would build it, and then written as the editor writes one.

mod buildings;
mod coast;
mod cover;
mod files;
mod framing;
mod grid;
mod halts;
mod land;
mod lines;
mod railway;
mod roads;
mod stops;
mod towns;
mod tracks;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ensen_files::{FileError, Progress, write_atomically};
use ensen_formats::Opened;
use ensen_formats::scenario::Scenario;
use ensen_sim::{Game, ScenarioRules, Side, StartCamera, TimeOfDay};
use ensen_world::{Catalogue, TILE_METRES};
use jiff::civil::Date;

pub use self::files::{Overview, PlaceFiles};
use self::grid::Grid;
use self::halts::Halts;
use self::land::Land;
use self::railway::Railway;
use self::tracks::Tracks;
use crate::earth::{Bounds, Frame};
use crate::elevation::Elevation;
use crate::gtfs;
use crate::osm::{self, Feature, Kind};
use crate::report::{Change, Report, reach};
use crate::transit::{Mode, Transit};

const OSM_CREDIT: &str = "© OpenStreetMap contributors";
/// A stop that has moved further than this is reported.
const NOTED_SHIFT_M: f64 = 60.0;

#[derive(Clone, Debug, PartialEq)]
pub struct PlaceWish {
    pub files: PlaceFiles,
    /// By default, what the files have in common.
    pub bounds: Option<Bounds>,
    /// By default, a usual weekday near `today`.
    pub date: Option<Date>,
    pub today: Date,
    pub has_railway: bool,
}

pub struct Imported {
    pub scenario: Scenario,
    pub report: Report,
    /// Of those in the box: how many were found, and how many kept.
    pub stations: [usize; 2],
    pub trips: [usize; 2],
    pub worst_shift_m: f64,
}

impl Imported {
    /// With its report beside it, whose path it gives.
    pub fn write(&self, path: &Path) -> Result<PathBuf, FileError> {
        let report = path.with_extension("report.txt");
        self.scenario.write(path)?;
        write_atomically(&report, |file| write!(file, "{}", self.report))?;
        Ok(report)
    }
}

/// All that the files have for the box. Features are in tiles.
struct Sources {
    bounds: Bounds,
    frame: Frame,
    features: Vec<Feature>,
    transit: Transit,
    tracks: Tracks,
    land: Land,
}

impl PlaceWish {
    /// Why a box cannot be imported, if it cannot.
    pub fn check_box(bounds: Bounds) -> Result<(), String> {
        framing::check_size(bounds)
    }

    fn read(&self, report: &mut Report, progress: &Progress) -> Result<Sources, FileError> {
        let bounds =
            self.bounds.map_or_else(|| self.files.overview(progress).map(|it| it.bounds), Ok)?;
        Self::check_box(bounds).map_err(|cause| FileError::new("the box", cause))?;
        let (mut features, mut transit) = (Vec::new(), Transit::default());
        if let Some(path) = &self.files.osm {
            // A map that is turned has corners beyond the box.
            let margin = framing::STATION_MARGIN + 0.3 * bounds.size_in_tiles().min_element();
            features = osm::read(path, bounds.grown(margin), report, progress)?;
            if !features
                .iter()
                .flat_map(|it| it.lines.iter().flatten())
                .any(|node| bounds.contains(node.at))
            {
                let covered = osm::overview(path, progress)?.0;
                return Err(FileError::new(
                    path.display(),
                    format!("it has nothing in the box {bounds}; it covers {covered}"),
                ));
            }
            transit.credits.push(OSM_CREDIT.to_owned());
        }
        let wanted = gtfs::Wanted { bounds, date: self.date, today: self.today };
        for path in &self.files.feeds {
            gtfs::read(path, &wanted, &mut transit, report, progress)?;
        }

        let has_feed = |is_meant: fn(Mode) -> bool| transit.calls_by(is_meant).next().is_some();
        let (has_trains, has_trams) =
            (has_feed(Mode::is_railway), has_feed(|mode| mode == Mode::Tram));
        let mapped = features
            .iter()
            .filter(|it| !has_trains && it.kind == Kind::Station { is_tram_stop: false });
        let served = BTreeSet::from_iter(transit.calls_by(Mode::is_railway))
            .into_iter()
            .map(|it| transit.stops[it].at);
        let stations: Vec<_> = served
            .chain(mapped.map(Feature::middle))
            .filter(|&at| self.has_railway && bounds.contains(at))
            .collect();
        let frame = framing::frame(bounds, &features, &stations);
        report.frame = Some(frame);
        for node in features.iter_mut().flat_map(|it| it.lines.iter_mut().flatten()) {
            node.at = frame.point(node.at);
        }
        let tracks = Tracks::new(&features, &frame);
        for (mode, is_served) in
            [(Mode::Rail, has_trains), (Mode::Metro, has_trains), (Mode::Tram, has_trams)]
        {
            if self.has_railway && !is_served {
                tracks.add_lines(mode, (&features, &frame), &mut transit);
            }
        }

        let mut metres = None;
        for path in &self.files.elevations {
            reach(progress, 0.26)?;
            let elevation = Elevation::read(path)?;
            if elevation.bounds().intersection(bounds).is_some() {
                land::sample(
                    &frame,
                    &elevation,
                    metres.get_or_insert_with(|| Grid::new(frame.area(), |_| None)),
                );
            } else if metres.is_none() && Some(path) == self.files.elevations.last() {
                return Err(FileError::new(
                    path.display(),
                    format!("it lies outside the box {bounds}; it covers {}", elevation.bounds()),
                ));
            }
        }
        let names = self
            .files
            .elevations
            .iter()
            .filter_map(|it| it.file_name())
            .map(|it| it.to_string_lossy());
        transit.credits.extend(
            metres.is_some().then(|| format!("Elevation: {}", Vec::from_iter(names).join(", "))),
        );
        let land =
            Land::new(frame.area(), metres, self.files.osm.as_ref().map(|_| &features[..]), report);
        Ok(Sources { bounds, frame, features, transit, tracks, land })
    }

    /// The map before anything is built on it.
    fn bare(&self, Sources { bounds, frame, transit, land, .. }: &Sources) -> Scenario {
        let (usual, has_map) = (Scenario::new(frame.size.into()), self.files.osm.is_some());
        let is_timetabled = self.has_railway && !self.files.feeds.is_empty();
        Scenario {
            description: format!("A real place, in {bounds}."),
            licence: if has_map { "ODbL 1.0".to_owned() } else { String::new() },
            credits: transit.credits.iter().take(50).cloned().collect(),
            location: Some(frame.location()),
            day: if self.date.is_some_and(gtfs::is_weekend) { 6 } else { 1 },
            start: TimeOfDay(8 * 60),
            clock_rate: 1,
            // A real timetable was not written to pay its way on this map.
            money: if is_timetabled { ScenarioRules::UNLIMITED_MONEY } else { usual.money },
            keep: if framing::keeps_left(bounds.centre()) { Side::Left } else { Side::Right },
            woods: if has_map { 0.06 } else { 0.25 },
            terrain: land.terrain(),
            ..usual
        }
    }

    pub fn import(
        &self,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
    ) -> Result<Imported, FileError> {
        let (mut report, mut halts) = (Report::default(), Halts::default());
        let mut sources = self.read(&mut report, progress)?;
        let Sources { frame, transit, tracks, land, .. } = &mut sources;
        let none = Transit::default();
        let running = if self.has_railway { &*transit } else { &none };
        let railway =
            Railway::plan((running, tracks, frame), land, &mut halts, (&mut report, progress))?;
        reach(progress, 0.5)?;

        let Sources { frame, features, transit, land, .. } = &sources;
        let Opened { game, origin, .. } =
            self.bare(&sources).draft(catalogue, &Progress::default())?;
        let (mut world, mut rules) = (game.world().clone(), game.rules().clone());
        let uses = cover::land_uses(features, frame.area());
        cover::paint(&mut world, land, &uses);
        rules.gateways = railway.build(&mut world, rules.keep, &mut halts);
        roads::pave(&mut world, features, self.has_railway, (&mut report, progress))?;
        if self.has_railway {
            stops::build(
                &mut world,
                (transit, frame, self.files.osm.is_some()),
                &mut halts,
                (&mut report, progress),
            )?;
        }
        buildings::raise_all(&mut world, features, &uses, &mut report);
        let (lines, kept) =
            lines::lines((&world, &rules), (transit, &halts), (&mut report, progress))?;
        reach(progress, 0.88)?;

        let stations = towns::by_calls(&halts, |trip| transit.trips[trip].is_counted);
        let towns = match (&self.files.osm, self.has_railway) {
            (Some(_), _) => towns::named(features, frame),
            (None, true) => towns::made_up(&stations),
            (None, false) => towns::made_up(&towns::of_stops(transit, frame)),
        };
        let name = towns
            .first()
            .and_then(|it| it.name.clone())
            .or(stations.first().map(|it| it.1.to_owned()));
        let file = self
            .files
            .all()
            .next()
            .and_then(|it| it.file_prefix())
            .map(|it| it.to_string_lossy().into_owned());
        rules.title = name.or(file).unwrap_or(rules.title);
        let platforms = world
            .stations()
            .map(|(id, _)| (world.station_name(id), world.network().at_station(id).len()));
        let platforms = BTreeMap::from_iter(platforms);
        let at = stations.iter().min_by_key(|it| Reverse(platforms.get(it.1))).map(|it| it.2);
        rules.camera = StartCamera { at, zoom: 32, ..StartCamera::default() };
        let scenario =
            Scenario { lines, towns, ..origin.fitted_to(&Game::draft(world, rules, Vec::new()))? };
        reach(progress, 0.96)?;
        Ok(tally(scenario, report, &sources, (&halts, &kept)))
    }
}

/// Counts what was kept, and reports the rest.
fn tally(
    scenario: Scenario,
    mut report: Report,
    sources: &Sources,
    (halts, kept): (&Halts, &BTreeSet<usize>),
) -> Imported {
    let Sources { bounds, frame, transit, .. } = sources;
    let (mut trips, mut lost) = ([0; 2], BTreeMap::<usize, usize>::new());
    for (index, trip) in transit.trips.iter().enumerate().filter(|(_, trip)| trip.is_counted) {
        trips = [trips[0] + 1, trips[1] + usize::from(kept.contains(&index))];
        *lost.entry(trip.route).or_default() += usize::from(!kept.contains(&index));
    }
    for (route, count) in lost.into_iter().map(|(route, count)| (&transit.routes[route], count)) {
        match route.mode {
            Mode::Other(kind) => report.count(
                Change::Dropped,
                count,
                format_args!("trips of {}, since the game has no {kind}", route.name),
            ),
            _ if scenario.lines.is_empty() => {}
            _ => report.count(
                Change::Dropped,
                count,
                format_args!(
                    "trips of {} do not run, for want of a way or of two stops on the map",
                    route.name
                ),
            ),
        }
    }
    let (mut stations, mut worst_shift_m) = (BTreeMap::<&str, bool>::new(), 0.0_f64);
    for halt in halts.all.iter().filter(|it| !it.is_edge && bounds.contains(frame.degrees(it.real)))
    {
        *stations.entry(&halt.name).or_default() |= halt.built.is_some();
        let metres = halt.built.as_ref().map_or(0.0, |it| it.1.distance(halt.real) * TILE_METRES);
        worst_shift_m = worst_shift_m.max(metres);
        if metres > NOTED_SHIFT_M {
            report.note(
                Change::Moved,
                Some(halt.real),
                format!(
                    "{} is {metres:.0} m from its place, where there is room for it",
                    halt.name
                ),
            );
        }
    }
    report.notes.sort_by_key(|note| note.change);
    let stations = [stations.len(), stations.values().filter(|&&it| it).count()];
    Imported { scenario, report, stations, trips, worst_shift_m }
}

//! `ensen import` and `ensen export-gtfs`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use ensen_content::Content;
use ensen_files::Progress;
use ensen_import::{Bounds, Change, PlaceFiles, PlaceWish, export_gtfs};
use ensen_sim::Location;
use jiff::civil::Date;
use serde_json::{Value, json};

#[derive(Args)]
#[command(group(ArgGroup::new("files").required(true).multiple(true)))]
pub struct Import {
    /// The scenario. Its report is written beside it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// OpenStreetMap data: .osm.pbf, .osm or .osm.gz
    #[arg(long, value_name = "FILE", group = "files")]
    osm: Option<PathBuf>,
    /// A timetable, as a zip or a folder. There may be several
    #[arg(long, value_name = "FILE", group = "files")]
    gtfs: Vec<PathBuf>,
    /// Heights: .hgt, .hgt.zip, GeoTIFF in degrees, or .asc. There may be several
    #[arg(long, value_name = "FILE", group = "files")]
    elevation: Vec<PathBuf>,
    /// In degrees [default: what the files cover]
    #[arg(long = "box", value_name = "W,S,E,N", allow_hyphen_values = true)]
    bounds: Option<Bounds>,
    /// The day whose timetable to take [default: a busy weekday]
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<Date>,
    /// Leave out all track, stops and lines
    #[arg(long)]
    no_railway: bool,
}

impl Import {
    pub fn run(self) -> anyhow::Result<Value> {
        let files = PlaceFiles { osm: self.osm, feeds: self.gtfs, elevations: self.elevation };
        files
            .all()
            .try_for_each(|input| super::values::check_not_replacing(input, &self.output))?;
        let (today, catalogue) =
            (jiff::ZonedDateTime::now().date(), Content::built_in()?.catalogue);
        let wish = PlaceWish {
            files,
            bounds: self.bounds,
            date: self.date,
            today,
            has_railway: !self.no_railway,
        };
        let imported = wish.import(&catalogue, &Progress::default())?;
        let report = imported.write(&self.output)?;
        for note in imported.report.notes.iter().filter(|note| note.change == Change::Warning) {
            eprintln!("warning: {}", note.words);
        }
        Ok(json!({
            "width": imported.scenario.size.0,
            "height": imported.scenario.size.1,
            "stations_found": imported.stations[0],
            "stations_kept": imported.stations[1],
            "worst_shift_m": imported.worst_shift_m.round(),
            "trips_found": imported.trips[0],
            "trips_kept": imported.trips[1],
            "report": report.to_string_lossy(),
        }))
    }
}

#[derive(Args)]
pub struct ExportGtfs {
    file: PathBuf,
    #[arg(short, long, value_name = "ZIP")]
    output: PathBuf,
    /// Where the middle of the map is [default: where the scenario says, or else 0,0]
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, value_parser = location)]
    origin: Option<Location>,
}

fn location(text: &str) -> Result<Location, &'static str> {
    let degrees = text
        .split_once(',')
        .and_then(|(north, east)| north.trim().parse().ok().zip(east.trim().parse().ok()));
    let location = degrees.map(|(latitude, longitude)| Location { latitude, longitude, turn: 0.0 });
    location
        .filter(|it| it.is_sound())
        .ok_or("give a latitude of -85 to 85 and a longitude of -180 to 180, like 35.68,139.77")
}

impl ExportGtfs {
    pub fn run(self, content: &Content) -> anyhow::Result<Value> {
        super::values::check_not_replacing(&self.file, &self.output)?;
        let game = ensen_formats::open(&self.file, &content.catalogue)?.game;
        Ok(json!({ "trips": export_gtfs(&game, self.origin, &self.output)? }))
    }
}

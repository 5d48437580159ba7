//! A game's timetable as a GTFS feed. Each way of a line is a trip, in a block with its way back.

use std::collections::BTreeSet;
use std::io::{self, Cursor};
use std::ops::Range;
use std::path::Path;

use ensen_files::{FileError, write_atomically};
use ensen_sim::{ClockTime, DAY, Days, Game, Line, Location, Service, Timetable};
use ensen_world::RunsOn;
use zip::write::SimpleFileOptions;

use crate::earth::Frame;

/// A game has no dates, so its weeks are repeated between these.
const DATES: [&str; 2] = ["20000103", "20991231"];
const SERVICES: [(Days, &str); 3] =
    [(Days::Daily, "daily"), (Days::Weekdays, "weekdays"), (Days::Holidays, "holidays")];

struct Table(&'static str, Vec<Vec<String>>);

impl Table {
    fn new(name: &'static str, columns: &str) -> Self {
        Self(name, vec![columns.split(',').map(String::from).collect()])
    }

    fn add(&mut self, row: &[&dyn ToString]) {
        self.1.push(row.iter().map(|it| it.to_string()).collect());
    }
}

fn clock_face(time: ClockTime) -> String {
    format!("{:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60)
}

/// The calls that each way leaves from.
fn ways(line: &Line) -> impl Iterator<Item = Range<usize>> {
    [0..line.legs_out(), line.legs_out()..line.call_count()]
        .into_iter()
        .filter(|way| !way.is_empty())
}

/// Each start, as of the day that it belongs to, with the name of its days.
fn starts(timetable: &Timetable) -> Vec<(ClockTime, &'static str)> {
    let on = |days: Days| -> BTreeSet<ClockTime> {
        let is_meant = |own: Days| own == days || own == Days::Daily;
        let periods = timetable.periods.iter().filter(|it| is_meant(it.days)).flat_map(|it| {
            let last = it.last.seconds() + if it.last < it.first { DAY } else { 0 };
            (it.first.seconds()..=last).step_by(60 * usize::from(it.every))
        });
        periods
            .chain(
                timetable.singles.iter().filter(|it| is_meant(it.days)).map(|it| it.at.seconds()),
            )
            .collect()
    };
    let [weekdays, holidays] = [Days::Weekdays, Days::Holidays].map(on);
    let name = |start| {
        SERVICES
            [2 * usize::from(!weekdays.contains(start)) + usize::from(!holidays.contains(start))]
        .1
    };
    weekdays.union(&holidays).map(|start| (*start, name(start))).collect()
}

/// Gives the number of trips. Without an `origin`, the map is where its scenario says, or else at 0, 0.
pub fn export_gtfs(game: &Game, origin: Option<Location>, path: &Path) -> Result<usize, FileError> {
    let (game, mut served) = (game.adapted(), BTreeSet::new());
    let (world, rules) = (game.world(), game.rules());
    let frame = Frame::new(origin.or(rules.location).unwrap_or_default(), world.area().size());
    let mut agency = Table::new("agency.txt", "agency_id,agency_name,agency_url,agency_timezone");
    agency.add(&[&"1", &rules.title, &"https://example.com/", &"Etc/UTC"]);
    let mut calendar = Table::new(
        "calendar.txt",
        "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date",
    );
    for (days, name) in SERVICES {
        let week = (0..7).map(|day| u8::from(days.includes(day)).to_string());
        calendar.1.push(
            [name.to_owned()].into_iter().chain(week).chain(DATES.map(String::from)).collect(),
        );
    }
    let mut routes =
        Table::new("routes.txt", "route_id,agency_id,route_long_name,route_type,route_color");
    let mut trips =
        Table::new("trips.txt", "route_id,service_id,trip_id,trip_headsign,direction_id,block_id");
    let mut times =
        Table::new("stop_times.txt", "trip_id,arrival_time,departure_time,stop_id,stop_sequence");
    let mut frequencies =
        Table::new("frequencies.txt", "trip_id,start_time,end_time,headway_secs,exact_times");
    for (id, line) in
        game.lines().filter(|(_, line)| line.formation.capacity(world.catalogue()) > 0)
    {
        let route = line.pattern_of.unwrap_or(id).0;
        if line.pattern_of.is_none() {
            let kind = match line.formation.stock(world.catalogue()).runs_on {
                RunsOn::Road => 3,
                _ if line.is_by_street(world) => 0,
                _ => 2,
            };
            let [red, green, blue] = line.colour;
            routes.add(&[
                &route,
                &"1",
                &line.name,
                &kind,
                &format!("{red:02X}{green:02X}{blue:02X}"),
            ]);
        }
        let is_running =
            |it: &&Service| it.route.is_ok() && (line.trains > 0 || line.pattern_of.is_some());
        let Some(service) = game.rail().service(id).filter(is_running) else { continue };
        let starts = line.timetable.as_ref().map_or(vec![(0, SERVICES[0].1)], starts);
        for (number, (start, days)) in starts.into_iter().enumerate() {
            for (direction, way) in ways(line).enumerate() {
                let calls = (way.start..=way.end).filter(|&call| !line.call(call).is_wait_only);
                if calls.clone().count() < 2 {
                    continue;
                }
                let trip = format!("{}-{number}-{direction}", id.0);
                let block =
                    line.timetable.as_ref().map_or_default(|_| format!("{}-{number}", id.0));
                trips.add(&[
                    &route,
                    &days,
                    &trip,
                    &world.station_name(line.call(way.end).station),
                    &direction,
                    &block,
                ]);
                for call in calls {
                    let arrives = if call == way.start {
                        service.offsets[call]
                    } else {
                        service.arrival(call)
                    };
                    let leaves = if call == way.end { arrives } else { service.offsets[call] };
                    let station = line.call(call).station;
                    served.insert(station);
                    times.add(&[
                        &trip,
                        &clock_face(start + arrives),
                        &clock_face(start + leaves),
                        &station.0,
                        &call,
                    ]);
                }
                if line.timetable.is_none() {
                    let every = (service.round_time() / ClockTime::from(line.trains)).max(1);
                    frequencies.add(&[&trip, &clock_face(0), &clock_face(DAY), &every, &0]);
                }
            }
        }
    }
    let mut stops = Table::new("stops.txt", "stop_id,stop_name,stop_lat,stop_lon");
    for id in served {
        let at = frame.degrees(world.station_position(id).unwrap_or_default().truncate());
        stops.add(&[
            &id.0,
            &world.station_name(id),
            &format!("{:.6}", at.y),
            &format!("{:.6}", at.x),
        ]);
    }
    let mut credits = Table::new("attributions.txt", "organization_name,is_producer");
    for credit in &rules.credits {
        credits.add(&[credit, &1]);
    }

    let count = trips.1.len() - 1;
    (count > 0).ok_or_else(|| {
        FileError::new(
            &rules.title,
            "it has no passenger line that runs, so there is nothing to export",
        )
    })?;
    let tables = [agency, calendar, routes, trips, times, frequencies, stops, credits];
    write_atomically(path, |file| file.write_all(&zipped(&tables)?))?;
    Ok(count)
}

fn zipped(tables: &[Table]) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for Table(name, rows) in tables.iter().filter(|table| table.1.len() > 1) {
        zip.start_file(*name, SimpleFileOptions::default())?;
        let mut sheet = csv::Writer::from_writer(&mut zip);
        for row in rows {
            // The specification allows no line break or tab in a field.
            sheet.write_record(row.iter().map(|it| it.replace(['\n', '\r', '\t'], " ")))?;
        }
        sheet.flush()?;
    }
    Ok(zip.finish()?.into_inner())
}

//! The trips of a GTFS feed that call within a box.

mod calendar;
mod export;
mod tables;

use std::collections::BTreeMap;
use std::path::Path;

use ensen_files::{FileError, Progress};
use ensen_sim::Days;
use glam::DVec2;
use jiff::civil::Date;
use rustc_hash::FxHashMap;

use self::calendar::Calendar;
pub use self::calendar::is_weekend;
pub use self::export::export_gtfs;
use self::tables::Tables;
use crate::earth::Bounds;
use crate::report::{Change, Report};
use crate::transit::{Call, Mode, Route, Stop, Transit, Trip};

/// Of stops, of routes and of trips, in a whole feed.
const MAX_ROWS: usize = 5_000_000;
/// Of the trips that call in the box.
const MAX_CALLS: usize = 20_000_000;
/// Trams whose stops are mostly further apart than so many tiles have a railway of their own.
const LIGHT_RAILWAY_TILES: f64 = 50.0;

pub fn is_feed(path: &Path) -> bool {
    Tables::open(path).is_ok()
}

/// A feed's stops, and its first and last day.
pub fn overview(path: &Path) -> Result<(Vec<DVec2>, Option<[Date; 2]>), FileError> {
    let (mut tables, mut transit) = (Tables::open(path)?, Transit::default());
    read_stops(&mut tables, &mut transit)?;
    Ok((transit.stops.iter().map(|stop| stop.at).collect(), Calendar::read(&mut tables)?.span()))
}

fn mode_of(route_type: u32) -> Mode {
    match route_type {
        0 | 5 | 900..=999 => Mode::Tram,
        1 | 400..=404 | 500..=699 => Mode::Metro,
        2 | 7 | 12 | 100..=199 | 300..=499 | 1400..=1499 => Mode::Rail,
        3 | 11 | 200..=299 | 700..=899 => Mode::Bus,
        4 | 1000..=1099 | 1200..=1299 => Mode::Other("ferries"),
        6 | 1300..=1399 => Mode::Other("cable cars"),
        _ => Mode::Other("vehicles of that kind"),
    }
}

fn seconds(text: &str) -> Result<Option<i32>, String> {
    let parts: Result<Vec<u8>, _> = text.split(':').map(str::parse).collect();
    match parts.as_deref() {
        _ if text.is_empty() => Ok(None),
        Ok(parts @ ([_, ..60] | [_, ..60, ..=60])) => Ok(Some(
            parts.iter().zip([3600, 60, 1]).map(|(&part, unit)| i32::from(part) * unit).sum(),
        )),
        _ => Err(format!("{text:?} is not a time like 07:30:00")),
    }
}

fn number<T: std::str::FromStr>(text: &str, column: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("{text:?} is not a number for `{column}`"))
}

fn has_room(rows: usize) -> Result<(), String> {
    (rows < MAX_ROWS).ok_or_else(|| format!("the table is over the limit of {MAX_ROWS} rows"))
}

type Ids = FxHashMap<String, usize>;

fn read_stops(tables: &mut Tables, transit: &mut Transit) -> Result<Ids, FileError> {
    let mut ids = Ids::default();
    tables.each_row(
        "stops.txt",
        (["stop_id", "stop_lon", "stop_lat", "stop_name"], 3),
        |[id, x, y, name]| {
            if !x.is_empty() && !y.is_empty() {
                let at = DVec2::new(number(&x, "stop_lon")?, number(&y, "stop_lat")?);
                if Bounds::is_on_earth(at) && at != DVec2::ZERO {
                    ids.insert(id.to_string(), transit.stops.len());
                    transit.stops.push(Stop {
                        name: if name.is_empty() { id } else { name }.into_owned(),
                        at,
                    });
                }
            }
            has_room(transit.stops.len())
        },
    )?;
    Ok(ids)
}

fn read_routes(tables: &mut Tables, transit: &mut Transit) -> Result<Ids, FileError> {
    let columns = ["route_id", "route_type", "route_short_name", "route_long_name", "route_color"];
    let mut ids = Ids::default();
    tables.each_row("routes.txt", (columns, 2), |[id, kind, short, long, colour]| {
        let colour = u32::from_str_radix(colour.trim_start_matches('#'), 16)
            .ok()
            .filter(|&it| it < 0xff_ffff);
        let name =
            [&short, &long, &id].into_iter().find(|it| !it.is_empty()).unwrap_or(&id).to_string();
        ids.insert(id.into_owned(), transit.routes.len());
        transit.routes.push(Route {
            name,
            colour: colour.map(|it| [16, 8, 0].map(|shift| (it >> shift) as u8)),
            mode: mode_of(number(&kind, "route_type")?),
        });
        has_room(transit.routes.len())
    })?;
    Ok(ids)
}

fn read_credit(tables: &mut Tables) -> Result<String, FileError> {
    let mut names = Vec::new();
    for (table, column) in [
        ("attributions.txt", "organization_name"),
        ("feed_info.txt", "feed_publisher_name"),
        ("agency.txt", "agency_name"),
    ] {
        if tables.has(table) {
            tables.each_row(table, ([column], 0), |[name]| {
                if name.contains(char::is_alphanumeric)
                    && names.len() < 3
                    && !names.contains(&name.to_string())
                {
                    names.push(name.into_owned());
                }
                Ok(())
            })?;
        }
    }
    Ok(names.join(", "))
}

/// A row of `trips.txt`.
struct Listed {
    route: usize,
    service: usize,
    is_in_box: bool,
    days: Option<Days>,
    /// Each with its place in the sequence, its stop, and its time if it has one.
    calls: Vec<(u32, usize, Option<i32>)>,
    /// From `frequencies.txt`.
    starts: Vec<i32>,
}

impl Listed {
    /// Blank times are spread by distance.
    fn timed_calls(&mut self, stops: &[Stop]) -> Option<Vec<Call>> {
        self.calls.sort_by_key(|call| call.0);
        let mut along = vec![0.0];
        for [from, to] in self.calls.array_windows() {
            let tiles =
                Bounds::around([stops[from.1].at, stops[to.1].at])?.size_in_tiles().length();
            along.push(along[along.len() - 1] + tiles.max(0.01));
        }
        let timed =
            self.calls.iter().enumerate().filter_map(|(index, call)| Some((index, call.2?)));
        let timed: Vec<_> = timed.collect();
        let mut calls = vec![Call { stop: self.calls[timed.first()?.0].1, time: timed[0].1 }];
        for &[(from, left), (to, due)] in timed.array_windows() {
            calls.extend((from + 1..=to).map(|index| {
                let share = (along[index] - along[from]) / (along[to] - along[from]);
                Call {
                    stop: self.calls[index].1,
                    time: left + (f64::from(due - left) * share).round() as i32,
                }
            }));
        }
        (calls.len() > 1).then_some(calls)
    }
}

pub struct Wanted {
    pub bounds: Bounds,
    pub date: Option<Date>,
    pub today: Date,
}

/// The date to import, and one for the rest of the week.
fn choose_dates(
    (calendar, path): (&Calendar, &Path),
    trips: &BTreeMap<usize, usize>,
    wanted: &Wanted,
    report: &mut Report,
) -> Result<(Date, Option<Date>), FileError> {
    let fault = |cause: String| FileError::new(path.display(), cause);
    let [first, last] = calendar.span().ok_or_else(|| fault("its calendar has no days".into()))?;
    let usual = || calendar.usual_day(trips, wanted.today);
    let Some(date) = wanted.date.or_else(usual).filter(|&date| calendar.trips_on(trips, date) > 0)
    else {
        let when = wanted.date.map_or_default(|date| format!(" on {date}"));
        let expired = if wanted.date > Some(last) { "it has expired, and " } else { "" };
        let hint = usual().map_or_default(|date| format!("; try {date}"));
        return Err(fault(format!(
            "{expired}it has no trips in the box{when}. It runs from {first} to {last}{hint}"
        )));
    };
    let name = path.file_name().unwrap_or_default().display();
    if wanted.date.is_none() && last < wanted.today {
        report.note(
            Change::Warning,
            None,
            format!("{name} expired on {last}, so this is its timetable of {date}"),
        );
    }
    let other = calendar.counterpart(trips, date);
    report.note(Change::Simplified, None, match other {
        Some(other) => format!("{name}: every week is made of the timetables of {date} and {other}"),
        None => format!("{name}: every day has the timetable of {date}, since it has none for the rest of the week"),
    });
    Ok((date, other))
}

/// Adds a feed's trips to those of others.
pub fn read(
    path: &Path,
    wanted: &Wanted,
    transit: &mut Transit,
    report: &mut Report,
    progress: &Progress,
) -> Result<(), FileError> {
    let mut tables = Tables::open(path)?;
    let name = path.file_name().unwrap_or_default().display();
    let first_route = transit.routes.len();
    let (stops, routes) = (read_stops(&mut tables, transit)?, read_routes(&mut tables, transit)?);
    let (calendar, credit) = (Calendar::read(&mut tables)?, read_credit(&mut tables)?);
    report.count(
        Change::Warning,
        tables.garbled,
        format_args!("rows of {name} are not UTF-8, so some letters of their names are lost"),
    );
    transit
        .credits
        .push(format!("Timetables: {}", if credit.is_empty() { name.to_string() } else { credit }));

    let (mut ids, mut trips, mut orphans) = (Ids::default(), Vec::new(), 0);
    tables.each_row(
        "trips.txt",
        (["trip_id", "route_id", "service_id"], 3),
        |[id, route, service]| {
            match routes.get(&*route).zip(calendar.find(&service)) {
                Some((&route, service)) => {
                    ids.insert(id.into_owned(), trips.len());
                    trips.push(Listed {
                        route,
                        service,
                        is_in_box: false,
                        days: None,
                        calls: Vec::new(),
                        starts: Vec::new(),
                    });
                }
                None => orphans += 1,
            }
            has_room(trips.len())
        },
    )?;
    report.count(
        Change::Dropped,
        orphans,
        format_args!("trips of {name} have no route or no calendar"),
    );

    let go_on = |share| progress.report(share).ok_or_else(|| "it was cancelled".to_owned());
    let passes = |pickup: &str, drop_off: &str| pickup == "1" && drop_off == "1";
    tables.each_row(
        "stop_times.txt",
        (["trip_id", "stop_id", "pickup_type", "drop_off_type"], 2),
        |[trip, stop, pickup, drop_off]| {
            let is_in_box =
                stops.get(&*stop).is_some_and(|&it| wanted.bounds.contains(transit.stops[it].at));
            if is_in_box
                && !passes(&pickup, &drop_off)
                && let Some(&trip) = ids.get(&*trip)
            {
                trips[trip].is_in_box = true;
            }
            go_on(0.18)
        },
    )?;
    let mut counts = BTreeMap::new();
    for trip in trips.iter().filter(|trip| trip.is_in_box) {
        *counts.entry(trip.service).or_default() += 1;
    }
    if counts.is_empty() {
        let all = Bounds::around(stops.values().map(|&it| transit.stops[it].at));
        let lie = all.map_or_default(|it| format!("; its stops lie in {it}"));
        return Err(FileError::new(
            path.display(),
            format!("none of its trips calls in the box {}{lie}", wanted.bounds),
        ));
    }
    let (date, other) = choose_dates((&calendar, path), &counts, wanted, report)?;
    let days_of = |date| if is_weekend(date) { Days::Holidays } else { Days::Weekdays };
    for trip in trips.iter_mut().filter(|trip| trip.is_in_box) {
        trip.days = match (
            calendar.runs(trip.service, date),
            other.filter(|&it| calendar.runs(trip.service, it)),
        ) {
            (true, None) if other.is_some() => Some(days_of(date)),
            (true, _) => Some(Days::Daily),
            (false, other) => other.map(days_of),
        };
    }
    ids.retain(|_, trip| trips[*trip].days.is_some());

    let (mut total, mut strays) = (0, 0);
    let mut count_calls = |more: usize| {
        total += more;
        (total <= MAX_CALLS).ok_or_else(|| {
            format!("the box's trips make over {MAX_CALLS} calls; choose a smaller one")
        })
    };
    let columns = [
        "trip_id",
        "stop_id",
        "stop_sequence",
        "departure_time",
        "arrival_time",
        "pickup_type",
        "drop_off_type",
    ];
    tables.each_row(
        "stop_times.txt",
        (columns, 3),
        |[trip, stop, sequence, leaves, arrives, pickup, drop_off]| {
            if let Some(&trip) = ids.get(&*trip)
                && !passes(&pickup, &drop_off)
            {
                let (sequence, time) =
                    (number(&sequence, "stop_sequence")?, seconds(&leaves)?.or(seconds(&arrives)?));
                match stops.get(&*stop) {
                    Some(&stop) => trips[trip].calls.push((sequence, stop, time)),
                    None => strays += 1,
                }
                count_calls(1)?;
            }
            go_on(0.22)
        },
    )?;
    report.count(
        Change::Dropped,
        strays,
        format_args!("calls of {name} are at stops that it gives no place for"),
    );
    if tables.has("frequencies.txt") {
        tables.each_row(
            "frequencies.txt",
            (["trip_id", "start_time", "end_time", "headway_secs"], 4),
            |[trip, first, end, every]| {
                let Some(trip) = ids.get(&*trip).map(|&it| &mut trips[it]) else { return Ok(()) };
                let every: std::num::NonZeroUsize = number(&every, "headway_secs")?;
                let starts = (seconds(&first)?.unwrap_or(0)..seconds(&end)?.unwrap_or(0))
                    .step_by(every.get());
                count_calls(starts.len() * trip.calls.len().max(1))?;
                trip.starts.extend(starts);
                Ok(())
            },
        )?;
    }

    let (first_trip, mut untimed) = (transit.trips.len(), 0);
    for trip in trips.iter_mut().filter(|trip| trip.days.is_some()) {
        let Some(calls) = trip.timed_calls(&transit.stops) else {
            untimed += 1;
            continue;
        };
        trip.starts.extend(trip.starts.is_empty().then_some(calls[0].time));
        transit.trips.extend(trip.starts.iter().map(|start| {
            Trip {
                route: trip.route,
                days: trip.days,
                is_counted: calendar.runs(trip.service, date),
                calls: calls
                    .iter()
                    .map(|&call| Call { time: call.time - calls[0].time + start, ..call })
                    .collect(),
            }
        }));
    }
    report.count(
        Change::Dropped,
        untimed,
        format_args!("trips of {name} have fewer than two stops with a time"),
    );
    find_light_railways(transit, [first_route, first_trip]);
    Ok(())
}

/// Feeds have one type for trams in the street and for light railways.
fn find_light_railways(transit: &mut Transit, [first_route, first_trip]: [usize; 2]) {
    let mut long_hops = vec![0; transit.routes.len() - first_route];
    for trip in transit.trips[first_trip..].iter().filter(|trip| transit.mode(trip) == Mode::Tram) {
        let hops = trip
            .calls
            .array_windows()
            .filter_map(|hop: &[Call; 2]| Bounds::around(hop.map(|it| transit.stops[it.stop].at)));
        long_hops[trip.route - first_route] += hops
            .map(|hop| (hop.size_in_tiles().length() - LIGHT_RAILWAY_TILES).signum() as i64)
            .sum::<i64>();
    }
    for (route, _) in transit.routes[first_route..].iter_mut().zip(long_hops).filter(|it| it.1 > 0)
    {
        route.mode = Mode::Rail;
    }
}

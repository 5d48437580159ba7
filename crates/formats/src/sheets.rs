//! A day's timetables as CSV, for spreadsheets.

use std::path::Path;

use ensen_planning::Schedule;
use ensen_sim::{ClockTime, Game, Stop};
use ensen_world::StationId;

use crate::diagram::day_of;
use ensen_files::{FileError, write_atomically};

/// A spreadsheet would take these for the start of a formula. It shows the apostrophe, so no other
/// name gets one.
fn as_text(name: &str) -> String {
    let is_formula = name.starts_with(['\t', '\r'])
        || name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{name}") } else { name.to_owned() }
}

fn clock_face(time: ClockTime) -> String {
    format!("{}:{:02}", ensen_sim::TimeOfDay::of(time), time.rem_euclid(60))
}

fn write(path: &Path, rows: impl IntoIterator<Item = Vec<String>>) -> Result<(), FileError> {
    write_atomically(path, |file| {
        // Without the byte-order mark, Excel reads Japanese in the machine's old code page.
        file.write_all("\u{feff}".as_bytes())?;
        let mut sheet =
            csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(file);
        rows.into_iter().try_for_each(|row| sheet.write_record(row))?;
        sheet.flush()
    })
}

/// A row for each call, and a column for each trip that starts today.
pub fn write_line_sheet(path: &Path, game: &Game, schedule: &Schedule) -> Result<(), FileError> {
    let (line, day) = (&schedule.line, day_of(game));
    let starts: Vec<_> =
        schedule.starts(&day).into_iter().filter(|start| day.contains(start)).collect();
    let trips = (1..=starts.len()).map(|number| format!("Trip {number}"));
    let mut rows = vec![[as_text(&line.name), String::new()].into_iter().chain(trips).collect()];
    for call in 0..=line.call_count() {
        let arrival = (call > 0).then(|| ("arrives", schedule.arrival(call)));
        let departure = (call < line.call_count()).then(|| ("leaves", schedule.offsets[call]));
        for (what, after) in arrival.into_iter().chain(departure) {
            let heading =
                [as_text(game.world().station_name(line.call(call).station)), what.to_owned()];
            rows.push(
                heading
                    .into_iter()
                    .chain(starts.iter().map(|start| clock_face(start + after)))
                    .collect(),
            );
        }
    }
    write(path, rows)
}

/// A row for each of today's timetabled departures.
pub fn write_station_sheet(path: &Path, game: &Game, station: StationId) -> Result<(), FileError> {
    let (game, day, mut departures) = (game.adapted(), day_of(game), Vec::new());
    let name = |station| as_text(game.world().station_name(station));
    for (id, line) in game.lines() {
        let Some((service, Ok(route))) = game.rail().service(id).map(|it| (it, &it.route)) else {
            continue;
        };
        let is_here = |stop: &Stop| stop.station == station && !stop.is_wait_only;
        for call in (0..line.call_count()).filter(|&call| is_here(line.call(call))) {
            let after = service.offsets[call];
            let starts = line.starts_after(day.start - after - 1);
            departures.extend(
                starts.map(|start| start + after).take_while(|time| day.contains(time)).map(
                    |time| {
                        let platform = route.platform(call).to_string();
                        (
                            time,
                            vec![
                                name(station),
                                clock_face(time),
                                as_text(&line.name),
                                name(line.destination(call)),
                                platform,
                            ],
                        )
                    },
                ),
            );
        }
    }
    departures.sort();
    let heading = ["Station", "Leaves", "Line", "For", "Platform"].map(String::from).to_vec();
    write(path, [heading].into_iter().chain(departures.into_iter().map(|row| row.1)))
}

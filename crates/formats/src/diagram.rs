//! A time–distance diagram as SVG, for print.

use std::path::Path;

use ensen_planning::{Journal, Survey};
use ensen_sim::{ClockTime, DAY, Game, TimeOfDay};
use svg::Document;
use svg::node::element::path::Data;
use svg::node::element::{self, Circle, ClipPath, Group, Rectangle, Text};

use ensen_files::{FileError, write_atomically};

const HOUR: ClockTime = 3600;
/// A row of the page shows this long.
const BAND: ClockTime = 6 * HOUR;
/// The railway's day begins in the small hours.
const DAY_BEGINS: ClockTime = 4 * HOUR;
/// In points, on a page as wide as A3.
const PAGE_WIDTH: f64 = 1191.0;
const MARGIN: f64 = 36.0;
const NAMES: f64 = 130.0;
pub(crate) const INK: &str = "#1c2533";

/// XML has no way to write most control characters.
pub(crate) fn text(words: &str, [x, y]: [f64; 2], size: f64) -> Text {
    let words = words
        .replace(|letter: char| letter.is_control() || "\u{fffe}\u{ffff}".contains(letter), " ");
    Text::new(words).set("x", x as f32).set("y", y as f32).set("font-size", size)
}

fn strokes(ends: impl Iterator<Item = [[f64; 2]; 2]>, colour: &str, width: f64) -> element::Path {
    let point = |at: [f64; 2]| at.map(|part| ((part * 100.0).round() / 100.0) as f32).to_vec();
    let data =
        ends.fold(Data::new(), |data, [from, to]| data.move_to(point(from)).line_to(point(to)));
    element::Path::new()
        .set("d", data)
        .set("stroke", colour)
        .set("stroke-width", width)
        .set("stroke-linecap", "round")
}

pub(crate) fn rectangle([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Rectangle {
    Rectangle::new()
        .set("x", x as f32)
        .set("y", y as f32)
        .set("width", width as f32)
        .set("height", height as f32)
}

pub(crate) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The railway's day that the game's clock is in, or is about to begin.
pub(crate) fn day_of(game: &Game) -> std::ops::Range<ClockTime> {
    let start = game.clock().now().div_euclid(DAY) * DAY + DAY_BEGINS;
    start..start + DAY
}

/// Lines with no timetable are drawn as the journal saw them run.
pub fn write_diagram(
    path: &Path,
    game: &Game,
    survey: &Survey,
    journal: &Journal,
) -> Result<(), FileError> {
    let (corridor, world, day) = (&survey.corridor, game.world(), day_of(game));
    let (left, width) = (MARGIN + NAMES, PAGE_WIDTH - 2.0 * MARGIN - NAMES);
    let height = (corridor.stations.len() as f64 * 18.0).max(140.0);
    let ends = [corridor.stations.first(), corridor.stations.last()]
        .map(|end| end.map_or("", |end| world.station_name(end.0)));
    let heading = format!("{} – {}, day {}", ends[0], ends[1], game.clock().day());
    let mut page = Group::new().set("font-family", "sans-serif").set("fill", INK).add(text(
        &heading,
        [MARGIN, 46.0],
        18.0,
    ));
    let mut top = 46.0;
    for (index, (_, schedule)) in survey.schedules().enumerate() {
        top += if index % 6 == 0 { 18.0 } else { 0.0 };
        let x = MARGIN + (index % 6) as f64 * 185.0;
        let sample = strokes(
            [[[x, top - 3.5], [x + 18.0, top - 3.5]]].into_iter(),
            &hex(schedule.line.colour),
            2.0,
        );
        page = page.add(sample).add(text(&schedule.line.name, [x + 24.0, top], 10.0));
    }
    top += 30.0;
    let conflicts = survey.conflicts(day.clone());
    for start in day.step_by(BAND as usize) {
        let span = start..start + BAND;
        let at = |time: ClockTime, metres: f64| {
            [
                left + width * (time - start) as f64 / BAND as f64,
                top + height * metres / corridor.length(),
            ]
        };
        let mut trains = Group::new().set("clip-path", format!("url(#band{start})"));
        for (id, schedule) in survey.schedules() {
            let (starts, trip) = (schedule.starts(&span), corridor.strokes(schedule));
            let planned = starts.iter().flat_map(|start| {
                trip.iter()
                    .map(move |stroke| (stroke.times.map(|time| start + time), stroke.metres))
            });
            let ran = journal
                .strokes(survey, id, &span)
                .into_iter()
                .filter(|_| schedule.line.timetable.is_none());
            let all = planned.chain(ran.map(|(_, stroke)| (stroke.times, stroke.metres)));
            let ends = all.map(|(times, metres)| [0, 1].map(|end| at(times[end], metres[end])));
            trains = trains.add(strokes(ends, &hex(schedule.line.colour), 1.0));
        }
        for conflict in conflicts.iter().filter(|conflict| span.contains(&conflict.time)) {
            let [x, y] =
                at(conflict.time, survey.metres_of(conflict).unwrap_or(-corridor.length()));
            trains = trains.add(
                Circle::new()
                    .set("cx", x as f32)
                    .set("cy", y as f32)
                    .set("r", 3.5)
                    .set("fill", "none")
                    .set("stroke", "#d01818"),
            );
        }
        for single in &corridor.single_track {
            let [from, to] = [single.start, single.end].map(|metres| at(start, metres));
            page = page.add(rectangle(from, [width, to[1] - from[1]]).set("fill", "#f3efe4"));
        }
        for (step, colour, thickness) in [(600, "#d5d9e0", 0.3), (HOUR, "#8b94a3", 0.5)] {
            let times = (start..=span.end).step_by(step as usize);
            page = page.add(strokes(
                times.map(|time| [at(time, 0.0), at(time, corridor.length())]),
                colour,
                thickness,
            ));
        }
        for time in (start..=span.end).step_by(HOUR as usize) {
            let label = text(&TimeOfDay::of(time).to_string(), [at(time, 0.0)[0], top - 6.0], 9.0);
            page = page.add(label.set("text-anchor", "middle"));
        }
        let rows = corridor.stations.iter().map(|row| [at(start, row.1), at(span.end, row.1)]);
        page = page.add(strokes(rows, "#8b94a3", 0.5));
        for &(station, metres) in &corridor.stations {
            let label = format!("{}  {:.1} km", world.station_name(station), metres / 1000.0);
            page = page.add(
                text(&label, [left - 6.0, at(start, metres)[1] + 3.0], 8.5)
                    .set("text-anchor", "end"),
            );
        }
        let frame = ClipPath::new()
            .set("id", format!("band{start}"))
            .add(rectangle([left, top - 5.0], [width, height + 10.0]));
        page = page.add(frame).add(trains);
        top += height + 34.0;
    }
    let document = Document::new()
        .set("viewBox", (0.0, 0.0, PAGE_WIDTH, top))
        .set("width", format!("{PAGE_WIDTH}pt"))
        .set("height", format!("{top}pt"))
        .add(rectangle([0.0; 2], [PAGE_WIDTH, top]).set("fill", "white"))
        .add(page);
    write_atomically(path, |file| svg::write(file, &document))
}

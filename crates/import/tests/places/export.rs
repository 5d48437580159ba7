//! A game's timetable as a feed.

use std::collections::BTreeSet;
use std::io::Read;

use ensen_import::{PlaceFiles, PlaceWish, export_gtfs};
use ensen_sim::Game;

use crate::{CATALOGUE, departures, import, open};

const AWKWARD: &str = "=Mid, \"the\" 駅";

fn railway(clock_rate: u16, timetable: &str) -> Game {
    let text = format!(
        r#"(version: 2, size: (200, 40), start: "08:00", clock_rate: {clock_rate}, tracks: [(through: [(4, 20), (190, 20)])],
        stations: [
            (name: "West", platforms: [(from: (4, 20), to: (7, 20))]),
            (name: {AWKWARD:?}, platforms: [(from: (90, 20), to: (93, 20))]),
            (name: "East", platforms: [(from: (187, 20), to: (190, 20))]),
        ],
        lines: [(name: "Local", stops: ["West", {AWKWARD:?}, "East"], stock: "railcar", cars: 1, dwell: 70, {timetable})])"#
    );
    ensen_formats::scenario::read("railway", text, &CATALOGUE).unwrap().game
}

#[test]
fn a_game_that_is_exported_and_imported_again_has_the_same_departures() {
    for clock_rate in [1, 6] {
        let mut game = railway(
            clock_rate,
            r#"timetable: (periods: [(first: "08:30", last: "10:30", every: 60)])"#,
        );
        let folder = tempfile::tempdir().unwrap();
        let feed = folder.path().join("feed.zip");
        assert_eq!(export_gtfs(&game, None, &feed).unwrap(), 6);
        let files = PlaceFiles { feeds: vec![feed], ..PlaceFiles::default() };
        let wish = PlaceWish {
            files,
            bounds: None,
            date: None,
            today: jiff::civil::date(2027, 1, 4),
            has_railway: true,
        };
        let [before, after] = [&mut game, &mut open(&import(&wish))].map(|game| {
            BTreeSet::from_iter(
                departures(game, 12)
                    .into_iter()
                    .map(|(line, station, time)| (time / 60, line, station)),
            )
        });
        assert_eq!(before.len(), 12);
        assert_eq!(before, after);
    }
}

#[test]
fn an_evenly_spaced_line_becomes_frequencies() {
    let (game, folder) = (railway(1, ""), tempfile::tempdir().unwrap());
    let path = folder.path().join("feed.zip");
    export_gtfs(&game, None, &path).unwrap();
    let (mut zip, mut text) =
        (zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap(), String::new());
    zip.by_name("frequencies.txt").unwrap().read_to_string(&mut text).unwrap();
    let round = game.rail().service(ensen_sim::LineId(0)).unwrap().round_time();
    assert_eq!(
        text.lines().filter(|row| row.ends_with(&format!(",00:00:00,24:00:00,{round},0"))).count(),
        2,
        "{text}"
    );
}

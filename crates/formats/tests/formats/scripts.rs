//! Scripts can do what the mouse can, and no more.

use std::path::Path;

use ensen_formats::{Script, open};
use ensen_sim::Game;

use crate::{CATALOGUE, fixture, read};

fn play(path: &Path, mut game: Game, ticks: u64) -> Result<Game, String> {
    let mut script = Script::read(path).map_err(|error| error.to_string())?;
    for _ in 0..ticks {
        script.play(&mut game).map_err(|error| error.to_string())?;
        game.tick();
    }
    Ok(game)
}

pub fn play_on_flat_land(moves: &str) -> Result<Game, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("moves.ron");
    std::fs::write(&path, format!("(version: 1, moves: [\n{moves}\n])")).unwrap();
    play(&path, read("(version: 1, size: (96, 48))").unwrap().game, 2000)
}

#[test]
fn a_script_gets_the_sites_the_trains_and_the_timetable_that_the_window_gives() {
    let game = play_on_flat_land(
        r#"Track(from: (8, 20), to: (80, 20)), StationAt(name: "A", at: (9, 20)),
        StationAt(name: "B", at: (79, 20), length: 3), LoopAt((44, 20)),
        UsualLine(name: "Main", stops: ["A", "B"]), UsualTimetable("Main")"#,
    )
    .unwrap();
    let (id, line) = game.lines().next().unwrap();
    assert_eq!(line.formation.cars, 3, "it suits the shorter platform");
    assert!(line.timetable.is_some() && game.rail().service(id).unwrap().route.is_ok());
    assert_eq!(
        [19, 21]
            .map(|y| game.world().network().on_tile((44, y).into()).len())
            .iter()
            .sum::<usize>(),
        1
    );
}

#[test]
fn a_forged_or_malformed_command_is_refused_by_name() {
    let done = |command: &str| format!("Do(tick: 0, editing: false, command: {command})");
    let rules = "(signal: Automatic, is_barred: false)";
    for (moves, cause) in [
        (done("Revert(Deeds(tiles: [(2, 3)], is_purchase: true, price: -900000))"), "`Revert`"),
        (done("Borrow(5)") + "," + &done("Revert(Loan(500))"), "`Revert`"),
        (done("Build(Raise(first: (at: (5, 5), level: 0, kind: (9999), facing: South, variant: 0, is_owned: false), last: (5, 5)))"), "(5, 5)"),
        (done(&format!("Build(Track([(start: (tile: (9, 9), heading: 0, level: 1), shape: Straight(tiles: 1), rise: 7, bed: Ground, platform: None, rules: ({rules}, {rules}))]))")), "(9, 9)"),
        (r#"Station(name: "A", from: (9, 9), to: (12, 9)), Station(name: "A", from: (9, 30), to: (12, 30))"#.to_owned(), "name"),
    ] {
        let error = play_on_flat_land(&moves).map(drop).unwrap_err();
        assert!(error.contains("moves.ron:2:") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_version_1_crash_report_builds_what_it_built_then() {
    ["player", "editor"].into_iter().for_each(replay);
}

fn replay(name: &str) {
    let file = |ending: &str| fixture(&format!("reports/{name}{ending}"));
    let game = play(&file(".ron"), open(&file(".ensen"), &CATALOGUE).unwrap().game, 1000).unwrap();
    let released = std::fs::read_to_string(file(".txt")).unwrap();
    let lines = game.lines().map(|(_, line)| {
        let stops: Vec<_> =
            line.stops.iter().map(|stop| game.world().station_name(stop.station)).collect();
        format!("{} {stops:?} {}", line.name, line.trains)
    });
    let company = game.company();
    let counts = [
        game.world().network().pieces().count(),
        game.world().structures().count(),
        company.land.len(),
    ];
    let mut found = vec![format!(
        "{} {} {} {counts:?} {}",
        company.cash,
        company.loan,
        company.fares,
        game.rules().title
    )];
    found.extend(lines);
    found.extend(game.world().stations().map(|(_, it)| it.name.clone()));
    found.extend(game.world().towns().iter().map(|it| it.name.clone()));
    assert_eq!(found, released.lines().collect::<Vec<_>>());
}

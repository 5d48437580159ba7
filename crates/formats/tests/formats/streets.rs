//! Buses and trams in every kind of file.

use std::sync::Arc;

use ensen_content::Content;
use ensen_formats::{read_blueprint, write_blueprint};
use ensen_sim::{Actor, Command};
use ensen_world::{Blueprint, Direction, Order, Paste, RunsOn, TileRect, World};

use crate::scripts::play_on_flat_land;
use crate::{CATALOGUE, anchor, draft, fixture};

/// Tiles with rails, those of them that cars keep off, and stops.
fn census(world: &World) -> [usize; 3] {
    let reserved =
        world.tramways().filter(|(_, it)| Direction::all().any(|way| it.is_reserved(way)));
    let stops = world.area().tiles().filter_map(|at| world.stop_at(at));
    [world.tramways().count(), reserved.count(), stops.count()]
}

#[test]
fn a_script_opens_a_tram_line_that_meets_a_train() {
    let game = play_on_flat_land(
        r#"Track(from: (8, 10), to: (80, 10)), StationAt(name: "A", at: (10, 10)),
        StationAt(name: "B", at: (79, 10)), UsualLine(name: "Main", stops: ["A", "B"]), UsualTimetable("Main"),
        Road((10, 12), (10, 44)), Stop("Forecourt", (10, 14)), Stop("Suburb", (10, 40)),
        Tramway(from: (10, 14), to: (10, 40)),
        Line((name: "Tram", stops: ["Suburb", "A"], stock: "tram", cars: 3)),
        Meet(line: "Tram", trains: "Main", towards: "B")"#,
    )
    .unwrap();
    let (id, line) = game.lines().last().unwrap();
    assert!(line.timetable.is_some() && game.rail().service(id).unwrap().route.is_ok());
    assert_eq!((game.world().stations().count(), census(game.world())[2]), (3, 2));
}

#[test]
fn a_blueprint_keeps_rails_and_stops_any_way_round() {
    let source = draft(
        r#"(version: 2, size: (32, 32), roads: [[(6, 4), (6, 20)]], avenues: [[(4, 12), (20, 12)]],
        tramways: [[(6, 5), (6, 18)]], tram_lanes: [[(8, 12), (18, 12)]],
        stations: [(name: "A", stops: [(6, 7)]), (name: "B", stops: [(15, 12)])])"#,
    )
    .game;
    let (area, folder) =
        (TileRect::spanning((2, 2).into(), (22, 22).into()), tempfile::tempdir().unwrap());
    let (path, level) = (folder.path().join("trams.ron"), anchor(source.world(), (6, 6)).level);
    write_blueprint(&path, &Blueprint::of(source.world(), area, level), &CATALOGUE).unwrap();
    let mut held = read_blueprint(&path, &CATALOGUE).unwrap();
    assert_eq!(census(source.world()), [25, 11, 2]);
    for way_round in 0..8 {
        held = if way_round == 4 { held.mirrored(&CATALOGUE) } else { held.turned(&CATALOGUE) };
        let mut game = draft("(version: 2, size: (32, 32))").game;
        let (blueprint, at) = (Arc::new(held.clone()), anchor(game.world(), (5, 5)));
        let paste = Paste { blueprint, at, with_land: false, moved_from: None };
        game.apply(Actor::Editor, &Command::Build(Order::Paste(paste))).unwrap();
        assert_eq!(census(game.world()), census(source.world()), "{way_round}");
    }
}

#[test]
fn a_players_own_train_keeps_its_name_though_a_built_in_tram_has_it_too() {
    let catalogue = Content::with_folder(&fixture("content")).unwrap().catalogue;
    let runs_on = |name| catalogue.stock[usize::from(catalogue.find_stock(name).unwrap())].runs_on;
    assert_eq!(["tram", "built-in tram"].map(runs_on), [RunsOn::Railway, RunsOn::Tramway]);
}

#[test]
fn a_bus_line_is_no_portion() {
    let line = |name, more| {
        format!(
            r#"(name: "{name}", stops: ["A", "B"], stock: "bus", cars: 1, timetable: (), {more})"#
        )
    };
    let error = crate::read(format!(
        r#"(version: 2, size: (32, 32), roads: [[(6, 2), (6, 28)]], lines: [{}, {}],
        stations: [(name: "A", stops: [(6, 7)]), (name: "B", stops: [(6, 22)])])"#,
        line("One", ""),
        line("Two", r#"coupled_to: "One""#),
    ));
    assert!(error.map(drop).unwrap_err().contains("is no portion"));
}

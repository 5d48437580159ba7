//! Files of version 1, which every later Ensen must open whole. They are never written again.

use ensen_art::Season;
use ensen_files::{Content, Preferences, Script, open, read_blueprint};
use ensen_sim::Game;

use crate::{fixture, read};

fn summary(game: &Game) -> String {
    let world = game.world();
    let stations: Vec<_> = world.stations().map(|(_, station)| station.name.as_str()).collect();
    let lines: Vec<_> = game
        .lines()
        .map(|(_, line)| {
            (line.name.as_str(), line.formation.stock(world.catalogue()).name.as_str())
        })
        .collect();
    let counts = [
        world.network().pieces().count(),
        world.structures().count(),
        world.towns().len(),
        game.train_ids().count(),
    ];
    format!(
        "{} {stations:?} {lines:?} {counts:?} {} {}",
        game.brief().title,
        game.clock().now(),
        game.money()
    )
}

#[test]
fn the_scenario_and_the_save_open_with_their_content_and_run() {
    let content = Content::with_folder(&fixture("content")).unwrap();
    assert_eq!(content.skipped, []);
    let railway = r#"Fixture ["West", "Middle", "North", "South", "East"] [("Local", "railcar"), ("Tram", "tram")]"#;
    for (file, figures) in [
        ("scenario.ron", "[101, 75, 3, 3] 198600 300000"),
        ("game.ensen", "[101, 83, 3, 3] 213360 300320"),
    ] {
        let mut game = open(&fixture(file), &content.catalogue).unwrap().game;
        assert_eq!(summary(&game), format!("{railway} {figures}"));
        let arrived = game.census().arrived;
        (0..8000).for_each(|_| game.tick());
        assert!(game.census().arrived > arrived, "{file}");
    }
}

#[test]
fn the_blueprint_and_the_settings_open() {
    let blueprint = read_blueprint(&fixture("blueprint.ron"), &crate::CATALOGUE).unwrap();
    let parts = &blueprint.parts;
    assert_eq!(
        [parts.pieces.len(), parts.structures.len(), parts.stations.len(), blueprint.tiles.len()],
        [6, 1, 1, 18]
    );
    let settings = Preferences::read(&fixture("settings.ron")).unwrap();
    assert_eq!(
        (settings.season, settings.volumes.building, settings.keys["tool-track"].as_str()),
        (Some(Season::Winter), 20, "Shift+R")
    );
}

#[test]
fn the_script_opens_and_each_of_its_moves_is_made_in_its_time() {
    let mut script = Script::read(&fixture("script.ron")).unwrap();
    let mut game =
        read(r#"(version: 1, size: (160, 64), money: 1000000000, start: "07:00")"#).unwrap().game;
    let terms = [300; 3].map(|ticks| {
        for _ in 0..ticks {
            script.play(&mut game).unwrap_or_else(|error| panic!("{error}"));
            game.tick();
        }
        (game.company().fares, game.company().loan)
    });
    assert_eq!(terms, [(100, 5000), (120, 5000), (120, 6000)]);
    let world = game.world();
    let stations: Vec<_> = world.stations().map(|(_, station)| station.name.as_str()).collect();
    let lines: Vec<_> = game.lines().map(|(_, line)| (line.name.as_str(), line.trains)).collect();
    assert_eq!((stations, lines), (vec!["West", "East", "Farm", "Mill"], vec![("Main", 2)]));
    let has_track = |at: (i32, i32)| !world.network().on_tile(at.into()).is_empty();
    assert_eq!([(72, 41), (30, 55)].map(has_track), [true, false]);
    assert_eq!([(41, 27), (42, 27)].map(|at| game.owns_land(at.into())), [false, true]);
    assert!(world.tile((25, 32).into()).unwrap().ground.is_road());
    assert_eq!(world.businesses().count(), 1);
}

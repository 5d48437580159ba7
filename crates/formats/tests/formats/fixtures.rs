//! Files of version 1, which every later Ensen must open whole. They are never written again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ensen_art::Season;
use ensen_content::Content;
use ensen_files::has_extension;
use ensen_formats::{Preferences, Script, open, read_blueprint, write_save};
use ensen_sim::{DAY, Game};
use ensen_world::{Catalogue, StructureKind, TreeKind, Zone};

use crate::{CATALOGUE, fixture, inventory, read};

fn fixtures(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fixture(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| has_extension(path, extension)).collect()
}

/// What the released program found in a file.
fn as_released(path: &Path) -> Vec<String> {
    std::fs::read_to_string(path.with_extension("txt"))
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect()
}

/// Each line of `released` is in `found`, and the other way round.
#[track_caller]
fn assert_same(found: &[String], released: &[String], path: &Path) {
    let only_in = |one: &[String], other: &[String]| -> Vec<String> {
        one.iter().filter(|line| !other.contains(line)).cloned().collect()
    };
    assert_eq!(only_in(found, released), only_in(released, found), "{}", path.display());
}

#[test]
fn each_save_opens_whole_runs_a_day_and_saves_and_opens_again() {
    let catalogue = Content::with_folder(&fixture("content")).unwrap().catalogue;
    let (folder, saves) = (
        tempfile::tempdir().unwrap(),
        [fixtures("", "ensen"), fixtures("saves", "ensen")].concat(),
    );
    assert_eq!(saves.len(), 14);
    for path in saves {
        let (mut opened, mut released) = (open(&path, &catalogue).unwrap(), as_released(&path));
        if path.ends_with("pending.ensen") {
            // Opening it carries out what the released program left to its next tick: a line
            // loses its last stop, and another gets its train.
            released =
                released.iter().map(|line| line.replace("km/h for 駅前", "km/h for B")).collect();
            released.push(r#"train "New #1": None, 0 aboard, held false"#.to_owned());
        }
        assert_same(&inventory::game(&opened.game), &released, &path);

        let (before, had_jams) = (opened.game.clone(), opened.game.rail().jams().next().is_some());
        assert_eq!(had_jams, path.ends_with("jam.ensen") || path.ends_with("debt.ensen"));
        while opened.game.clock().now() < before.clock().now() + DAY {
            opened.game.tick();
        }
        let (game, census) = (&opened.game, opened.game.passengers().census());
        assert_eq!(
            census.set_out,
            census.arrived + census.gave_up + game.passengers().travelling()
        );
        let is_blocked = path.ends_with("jam.ensen") || path.ends_with("detour.ensen");
        assert!(
            is_blocked || census.arrived > before.passengers().census().arrived + 100,
            "{path:?}"
        );
        assert!(had_jams || game.rail().tally().deadlocks == 0, "{path:?}");

        let again = folder.path().join("again.ensen");
        write_save(&again, &opened, Default::default()).unwrap();
        assert_eq!(
            open(&again, &catalogue).unwrap().game.state_hash(),
            game.state_hash(),
            "{path:?}"
        );
        // With its stock in another order, it cannot resume exactly, as in any later build.
        let mut other = Catalogue::clone(&catalogue);
        other.stock.reverse();
        let later = open(&again, &other.into()).unwrap().game;
        assert_same(&inventory::game(&later), &inventory::game(game), &path);
    }
}

#[test]
fn each_scenario_gives_the_same_map_with_a_new_building_a_new_tree_and_a_larger_model() {
    let mansion =
        r#"(version: 1, parts: [Box(from: (-25, -14, 0), to: (25, 14, 20), material: "white")])"#;
    let larger =
        Content::with_models(vec![("house_gabled".into(), ron::from_str(mansion).unwrap())])
            .unwrap();
    let model = larger.library.bounds(larger.library.find("house_gabled").unwrap());
    assert!(model.max.abs_diff_eq(glam::Vec3::new(10.0, 5.6, 8.0), 1e-3), "{model:?}");
    let mut grown = Catalogue::clone(&larger.catalogue);
    for zone in Zone::ALL {
        let like = grown.zoned(zone).next().unwrap().1.clone();
        grown.structures.insert(0, StructureKind { name: format!("new {zone:?}"), ..like });
    }
    grown.trees.insert(0, TreeKind { name: "new".into(), ..grown.trees[0].clone() });

    let (grown, scenarios) = (Arc::new(grown), fixtures("scenarios", "ron"));
    assert_eq!(scenarios.len(), 16);
    for path in scenarios {
        for catalogue in [&*CATALOGUE, &grown] {
            let map = inventory::map(open(&path, catalogue).unwrap().game.world());
            assert_same(&map, &as_released(&path), &path);
        }
    }
}

#[test]
fn every_released_structure_keeps_its_footprint() {
    for line in as_released(&fixture("footprints")) {
        let name = line.split(' ').next().unwrap();
        let size = CATALOGUE.structure(CATALOGUE.find_structure(name).unwrap()).size;
        assert_eq!(format!("{name} {}x{}", size.x, size.y), line);
    }
}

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
        game.fleet().ids().count(),
    ];
    format!(
        "{} {stations:?} {lines:?} {counts:?} {} {}",
        game.rules().title,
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
        let arrived = game.passengers().census().arrived;
        (0..8000).for_each(|_| game.tick());
        assert!(game.passengers().census().arrived > arrived, "{file}");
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
    assert_eq!(
        [(41, 27), (42, 27)].map(|at| game.company().land.contains(&at.into())),
        [false, true]
    );
    assert!(world.tile((25, 32).into()).unwrap().ground.is_road());
    assert_eq!(world.businesses().count(), 1);
}

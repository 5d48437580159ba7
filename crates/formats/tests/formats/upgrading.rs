//! Version 1 files keep their maps, say what their `edits` have harmed, and convert as they are saved.

use ensen_formats::scenario::{check, upgrade};
use ensen_formats::{open, open_draft};

use crate::inventory::assert_same_scenario;
use crate::{CATALOGUE, fixture, layers, read};

const HARMED: &str = r#"(
    version: 1, size: (32, 24), // a comment
    tracks: [(through: [(2, 4), (28, 4)]), (through: [(24, 8), (24, 20)])],
    stations: [
        (name: "Kept", platforms: [(from: (2, 4), to: (5, 4))]),
        (name: "Typed later", platforms: [(from: (12, 4), to: (15, 4))]),
    ],
    roads: [[(28, 8), (28, 20)]],
    structures: [(kind: "barn", at: (20, 12))],
    towns: [(name: "Zushi", at: (9, 12), radius: 6)],
    edits: (
        heights: [((0, 12), "-2*32"), ((0, 13), "-2*32")],
        water: [((0, 12), "1*32"), ((0, 13), "1*32")],
        stations: ["Kept"],
    ),
)"#;

#[test]
fn each_entry_that_is_drowned_or_dropped_is_named_and_the_file_still_opens() {
    let warnings = check("map.ron", HARMED, &CATALOGUE).unwrap();
    let told: Vec<_> = warnings
        .iter()
        .map(|it| (it.problem.place.unwrap().0, it.problem.cause.contains("under water")))
        .collect();
    assert_eq!(told, [(3, true), (6, false), (8, true), (9, true), (10, true)], "{warnings:#?}");
    assert_eq!(crate::draft(HARMED).origin.findings(), warnings);
    assert!(read(HARMED).is_ok());
}

#[test]
fn even_a_harmed_map_converts_to_the_same_map() {
    let converted = layers::edited(HARMED, |_| {});
    assert!(
        converted.contains("version: 2, size: (32, 24), // a comment")
            && !converted.contains("edits")
    );
    assert!(read(&converted).is_ok(), "{converted}");
}

#[test]
fn every_released_scenario_converts_to_the_same_map_with_its_original_beside_it() {
    let (folder, mut count) = (tempfile::tempdir().unwrap(), 0);
    for entry in fixture("scenarios").read_dir().unwrap() {
        let released = entry.unwrap().path();
        if !ensen_files::has_extension(&released, "ron") {
            continue;
        }
        let path = folder.path().join(released.file_name().unwrap());
        std::fs::copy(&released, &path).unwrap();
        let original = upgrade(&path, &CATALOGUE).unwrap().unwrap();
        assert_eq!(std::fs::read(original).unwrap(), std::fs::read(&released).unwrap());
        let [found, wanted] = [&path, &released].map(|path| open(path, &CATALOGUE).unwrap().game);
        assert_same_scenario(&found, &wanted, &path.display().to_string());

        assert_eq!(upgrade(&path, &CATALOGUE).unwrap(), None);
        let again = open_draft(&path, &CATALOGUE, &Default::default()).unwrap();
        assert_eq!(again.origin.revised(&again.game).unwrap(), again.origin.text(), "{path:?}");
        count += 1;
    }
    assert_eq!(count, 16);
}

#[test]
fn an_earlier_original_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let copies = [16, 17].map(|side| {
        let path = folder.path().join("map.ron");
        std::fs::write(&path, format!("(version: 1, size: ({side}, 16))")).unwrap();
        upgrade(&path, &CATALOGUE).unwrap().unwrap()
    });
    assert_eq!(
        copies.map(|copy| open(&copy, &CATALOGUE).unwrap().game.world().area().max.x),
        [16, 17]
    );
}

#[test]
fn a_field_of_the_other_version_is_refused() {
    assert!(
        read(HARMED.replace("version: 1", "version: 2"))
            .err()
            .unwrap()
            .starts_with("map.ron:11:12: only version 1 has `edits`")
    );
    let painted = r#"(version: 1, size: (16, 16), painted: (water: [((1, 1), "3")]))"#;
    assert_eq!(read(painted).err().unwrap(), "map.ron:1:39: this needs `version: 2`");
}

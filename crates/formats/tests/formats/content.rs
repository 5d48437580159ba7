//! Players' own models and catalogues.

use std::path::Path;

use ensen_art::{Dress, Glow};
use ensen_content::{Content, content_files};
use ensen_formats::{Preset, Recipe, open, write_save};
use glam::{IVec2, Vec3};
use tempfile::TempDir;

use crate::{CATALOGUE, fixture};

fn pack() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in content_files(&fixture("content")) {
        std::fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
    }
    folder
}

fn change(path: &Path, from: &str, to: &str) {
    std::fs::write(path, std::fs::read_to_string(path).unwrap().replace(from, to)).unwrap();
}

#[test]
fn a_model_that_nothing_else_names_becomes_a_structure_and_a_part_does_not() {
    let catalogue = Content::with_folder(&fixture("content")).unwrap().catalogue;
    let added: Vec<_> = catalogue
        .structures
        .iter()
        .filter(|kind| CATALOGUE.find_structure(&kind.name).is_none())
        .map(|kind| (kind.name.as_str(), kind.price))
        .collect();
    assert_eq!(added, [("kiosk", Some(3000)), ("hut", None)]);
    assert!(catalogue.find_tree("topiary").is_some() && catalogue.find_stock("tram").is_some());
}

#[test]
fn voxels_are_placed_by_their_scene_merged_into_boxes_and_fitted_to_the_track() {
    let library = Content::with_folder(&fixture("content")).unwrap().library;
    let figure = |name: &str| library.figure(library.find(name).unwrap(), Dress::default());
    // A block of 8 x 6 x 4, under a glowing bar of 6 x 2 x 2 that is turned to lie along its east edge.
    let corners = |solid: &ensen_art::Solid| {
        [Vec3::ZERO, Vec3::ONE].map(|corner| solid.place.transform_point3(corner).to_array())
    };
    let boxes: Vec<_> = figure("hut")
        .solids
        .iter()
        .map(|solid| (corners(solid), solid.material.colour.0, solid.material.glow))
        .collect();
    assert_eq!(
        boxes,
        [
            ([[-4.0, -3.0, 0.0], [4.0, 3.0, 4.0]], [230, 220, 200], Glow::Dark),
            ([[2.0, -3.0, 4.0], [4.0, 3.0, 6.0]], [180, 60, 50], Glow::Warm),
        ]
    );
    assert!(figure("tram_car").bounds().max.abs_diff_eq(Vec3::new(5.5, 3.2, 8.0), 1e-3));
}

#[test]
fn a_broken_file_is_named_and_skipped_with_whatever_needs_it() {
    let folder = pack();
    change(&folder.path().join("post.ron"), "steel", "stele");
    change(&folder.path().join("catalogue.ron"), "braking_ms2: 1.3", "braking_ms2: 0");
    std::fs::write(folder.path().join("barn.ron"), "(version: 1, parts: [])").unwrap();
    std::fs::write(
        folder.path().join("cut.vox"),
        &std::fs::read(fixture("content/hut.vox")).unwrap()[..200],
    )
    .unwrap();
    let content = Content::with_folder(folder.path()).unwrap();
    let told: String = content.skipped.iter().map(|error| format!("{error}\n")).collect();
    for words in [
        "post.ron: there is no material called \"stele\"",
        "kiosk.ron: there is no material",
        "barn.ron: there is already a model",
        "cut.vox: this is not a whole",
        "catalogue.ron:3:18: there is no model called \"kiosk\"",
        "catalogue.ron:5:13: braking_ms2 is 0.1 to 3",
    ] {
        assert!(told.contains(words), "{told}");
    }
    assert!(
        content.catalogue.find_structure("hut").is_some()
            && content.catalogue.find_tree("topiary").is_some()
    );
}

#[test]
fn a_save_names_all_the_content_that_it_lacks_and_needs_none_that_it_does_not_use() {
    let error = open(&fixture("game.ensen"), &CATALOGUE).err().unwrap();
    assert!(
        error.to_string().ends_with(r#"content folder: "hut", "kiosk", "topiary", "tram""#),
        "{error}"
    );
    assert!(!error.is_damaged_save);

    let (folder, content) =
        (tempfile::tempdir().unwrap(), Content::with_folder(&fixture("content")).unwrap());
    let (path, opened) =
        (folder.path().join("plain.ensen"), open("seaside".as_ref(), &content.catalogue).unwrap());
    write_save(&path, &opened, Default::default()).unwrap();
    assert_eq!(open(&path, &CATALOGUE).unwrap().game.state_hash(), opened.game.state_hash());
}

#[test]
fn a_model_that_has_grown_takes_its_new_plot_or_else_says_what_is_in_the_way() {
    let with_kiosk_to = |corner: &str| {
        let folder = pack();
        change(&folder.path().join("kiosk.ron"), "to: (6, 5, 8)", corner);
        let game =
            open(&fixture("game.ensen"), &Content::with_folder(folder.path()).unwrap().catalogue)?
                .game;
        Ok::<_, ensen_files::FileError>(
            game.world().structure_at((34, 17).into()).map(|kiosk| kiosk.at),
        )
    };
    assert_eq!(with_kiosk_to("to: (6, 5, 8)"), Ok(None));
    assert_eq!(with_kiosk_to("to: (16, 5, 8)"), Ok(Some((33, 17).into())));
    assert!(
        with_kiosk_to("to: (6, 55, 8)")
            .unwrap_err()
            .to_string()
            .contains("was 1x1 tiles in this game and is now 1x6")
    );
}

#[test]
fn a_scenario_makes_the_same_towns_whatever_content_a_player_has() {
    let city = Recipe::new(Preset::City, IVec2::splat(64), 3)
        .scenario(&CATALOGUE, &Default::default())
        .unwrap();
    let [plain, added] =
        [CATALOGUE.clone(), Content::with_folder(&fixture("content")).unwrap().catalogue];
    assert_eq!(
        city.open(&plain).unwrap().game.state_hash(),
        city.open(&added).unwrap().game.state_hash()
    );
}

#[test]
fn a_trains_new_figures_reach_the_trains_of_a_save() {
    let fastest = |catalogue: &std::sync::Arc<ensen_world::Catalogue>, path: &Path| {
        let mut game = open(path, catalogue).unwrap().game;
        let tram = game.fleet().ids().find(|&id| game.rail().train_name(id) == "Tram #1").unwrap();
        let speeds = (0..2000).map(|_| {
            game.tick();
            game.rail().status(tram).unwrap().speed_kmh.round() as u32
        });
        speeds.max().unwrap()
    };
    let folder = pack();
    let (usual, path) =
        (Content::with_folder(folder.path()).unwrap().catalogue, folder.path().join("now.ensen"));
    write_save(&path, &open(&fixture("game.ensen"), &usual).unwrap(), Default::default()).unwrap();
    change(&folder.path().join("catalogue.ron"), "top_speed_kmh: 60", "top_speed_kmh: 20");
    let slowed = Content::with_folder(folder.path()).unwrap().catalogue;
    assert!(fastest(&usual, &path) > 40);
    assert_eq!([&path, &fixture("game.ensen")].map(|path| fastest(&slowed, path)), [20; 2]);
}

//! `ensen check`, `ensen upgrade` and `ensen info`.

use std::path::{Path, PathBuf};

use ensen_content::Content;
use ensen_files::{FileError, Problem};
use ensen_formats::scenario::{self, Finding};
use ensen_formats::{Opened, open};
use ensen_import::export_heightmap;
use ensen_world::{Cover, Height, Tile};
use serde_json::{Value, json};

/// A folder is checked as content, and a catalogue with its folder.
pub fn check(files: &[PathBuf], content: &Content) -> anyhow::Result<Value> {
    let files = files.iter().map(|file| match file.is_file() && file.ends_with("catalogue.ron") {
        true => std::path::absolute(file)
            .ok()
            .and_then(|file| Some(file.parent()?.into()))
            .unwrap_or_default(),
        false => file.clone(),
    });
    let files: Vec<PathBuf> = files.collect();
    let mut warnings = Vec::new();
    let errors = files.iter().flat_map(|file| match file.is_dir() {
        true => {
            Content::with_folder(file).map_or_else(|error| vec![error], |content| content.skipped)
        }
        false => {
            let warn = |found: Vec<Finding>| {
                warnings.extend(found.into_iter().map(|it| as_warning(file, it.problem)))
            };
            Vec::from_iter(ensen_formats::check(file, &content.catalogue).map(warn).err())
        }
    });
    let errors: Vec<String> = errors.map(|error| error.to_string()).collect();
    warnings.iter().for_each(|warning| eprintln!("{warning}"));
    anyhow::ensure!(errors.is_empty(), errors.join("\n"));
    Ok(json!({ "valid_files": files.len(), "warnings": warnings.len() }))
}

fn as_warning(file: &Path, Problem { place, cause }: Problem) -> FileError {
    let problems = vec![Problem { place, cause: format!("warning: {cause}") }];
    FileError { problems, ..FileError::new(file.display(), "") }
}

pub fn upgrade(file: &Path, content: &Content) -> anyhow::Result<Value> {
    let original = scenario::upgrade(file, &content.catalogue)?;
    Ok(
        json!({ "version": scenario::VERSION, "original": original.map(|path| path.display().to_string()) }),
    )
}

pub fn heightmap(file: &Path, output: &Path, content: &Content) -> anyhow::Result<Value> {
    let game = open(file, &content.catalogue)?.game;
    let [black, white] = export_heightmap(game.world(), output)?;
    let sea_level = (100.0 * (-0.2 - black) / (white - black)).clamp(0.0, 100.0);
    Ok(
        json!({ "black_height": black, "white_height": white, "sea_level": sea_level, "relief": white.round().max(1.0) as i32 }),
    )
}

pub fn info(file: &Path, content: &Content) -> anyhow::Result<Value> {
    let Opened { game, .. } = open(file, &content.catalogue)?;
    let world = game.world();
    let tiles = || world.area().tiles().filter_map(|at| world.tile(at));
    let count = |is_counted: fn(&Tile) -> bool| tiles().filter(is_counted).count();
    let names: Vec<&str> = world.stations().map(|(_, station)| station.name.as_str()).collect();
    let kinds: std::collections::BTreeSet<u16> =
        world.structures().map(|structure| structure.kind.0).collect();
    Ok(json!({
        "title": game.rules().title,
        "author": game.rules().author,
        "licence": game.rules().licence,
        "width": world.area().size().x,
        "height": world.area().size().y,
        "min_height": tiles().map(|tile| tile.base).fold(Height::MAX, Height::min),
        "max_height": tiles().map(Tile::top).fold(Height::MIN, Height::max),
        "water_tiles": count(|tile| tile.is_wet()),
        "wooded_tiles": count(|tile| tile.cover.as_trees().is_some()),
        "built_tiles": count(|tile| tile.cover == Cover::BUILT),
        "road_tiles": count(|tile| tile.ground.is_road()),
        "sloped_tiles": count(|tile| tile.top() > tile.base),
        "structure_kinds": kinds.len(),
        "track_pieces": world.network().pieces().count(),
        "stations": names.len(),
        "station_names": names,
        "lines": game.lines().count(),
        "trains": game.fleet().ids().count(),
        "towns": world.towns().len(),
        "population": game.population(),
        "seconds": game.clock().seconds(),
        "state_hash": super::report::hash(&game),
    }))
}

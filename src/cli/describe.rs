//! `ensen check` and `ensen info`.

use std::path::{Path, PathBuf};

use ensen_files::{Content, Opened, export_heightmap, open};
use ensen_world::{Cover, Height, Tile};
use serde_json::{Value, json};

pub fn check(files: &[PathBuf]) -> anyhow::Result<Value> {
    let catalogue = Content::built_in()?.catalogue;
    let errors: Vec<String> =
        files.iter().filter_map(|file| Some(open(file, &catalogue).err()?.to_string())).collect();
    anyhow::ensure!(errors.is_empty(), errors.join("\n"));
    Ok(json!({ "valid_files": files.len() }))
}

pub fn heightmap(file: &Path, output: &Path) -> anyhow::Result<Value> {
    let game = open(file, &Content::built_in()?.catalogue)?.game;
    let [black, white] = export_heightmap(game.world(), output)?;
    let sea_level = (100.0 * (-0.2 - black) / (white - black)).clamp(0.0, 100.0);
    Ok(json!({ "black_height": black, "white_height": white, "sea_level": sea_level }))
}

pub fn info(file: &Path) -> anyhow::Result<Value> {
    let Opened { game, .. } = open(file, &Content::built_in()?.catalogue)?;
    let world = game.world();
    let tiles = || world.area().tiles().filter_map(|at| world.tile(at));
    let count = |is_counted: fn(&Tile) -> bool| tiles().filter(is_counted).count();
    let names: Vec<&str> = world.stations().map(|(_, station)| station.name.as_str()).collect();
    let kinds: std::collections::BTreeSet<u16> =
        world.structures().map(|structure| structure.kind.0).collect();
    Ok(json!({
        "title": game.brief().title,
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
        "trains": game.train_ids().count(),
    "towns": world.towns().len(),
    "population": game.population(),
        "state_hash": super::report::hash(&game),
    }))
}

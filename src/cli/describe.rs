//! `ensen check` and `ensen info`.

use std::path::{Path, PathBuf};

use ensen_files::{Content, Opened, open};
use ensen_world::{Cover, Height, Tile};
use serde_json::{Value, json};

pub fn check(files: &[PathBuf]) -> anyhow::Result<Value> {
    let catalogue = Content::built_in()?.catalogue;
    let errors: Vec<String> =
        files.iter().filter_map(|file| Some(open(file, &catalogue).err()?.to_string())).collect();
    anyhow::ensure!(errors.is_empty(), errors.join("\n"));
    Ok(json!({ "valid_files": files.len() }))
}

pub fn info(file: &Path) -> anyhow::Result<Value> {
    let Opened { title, game, .. } = open(file, &Content::built_in()?.catalogue)?;
    let world = game.world();
    let tiles = || world.area().tiles().filter_map(|at| world.tile(at));
    let count = |is_counted: fn(&Tile) -> bool| tiles().filter(is_counted).count();
    let names: Vec<&str> = world.stations().map(|(_, station)| station.name.as_str()).collect();
    let kinds: std::collections::BTreeSet<u16> =
        world.structures().map(|structure| structure.kind.0).collect();
    Ok(json!({
        "title": title,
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
        "state_hash": super::report::hash(&game),
    }))
}

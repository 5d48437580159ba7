//! Files as authors write them, and as things go wrong with them.

mod author;
mod blueprints;
mod brushes;
mod career;
mod content;
mod editor;
mod fixtures;
mod generator;
mod goals;
mod heightmaps;
mod inventory;
mod layers;
mod limits;
mod logbook;
mod merging;
mod revisions;
mod roads;
mod saves;
mod scenarios;
mod scripts;
mod stories;
mod streets;
mod typist;
mod upgrading;

use std::sync::{Arc, LazyLock};

use ensen_content::Content;
use ensen_files::Progress;
use ensen_formats::{Opened, Preset, Recipe, scenario};
use ensen_world::{Anchor, Catalogue, TilePos, World};

static CATALOGUE: LazyLock<Arc<Catalogue>> =
    LazyLock::new(|| Content::built_in().unwrap().catalogue);

const RAILWAY: &str = r#"(
    version: 1, size: (64, 48), woods: 0.3,
    shaping: [Level(area: Box((0, 42), (63, 47)), height: -3, blend: 4)],
    tracks: [(through: [(4, 20), (58, 20)]), (through: [(24, 20), (26, 20), (27, 21), (34, 21), (35, 20), (37, 20)])],
    stations: [
        (name: "東 end", platforms: [(from: (55, 20), to: (58, 20))]),
        (name: "West", platforms: [(from: (4, 20), to: (7, 20))]),
        (name: "Spare", platforms: [(from: (29, 21), to: (32, 21)), (from: (29, 20), to: (32, 20))]),
    ],
    towns: [(name: "West", at: (12, 26), radius: 7, density: 0.8)],
    lines: [(name: "Main", stops: ["West", "東 end"], stock: "railcar", cars: 2)],
)"#;

fn fixture(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/v1").join(name)
}

fn read(text: impl AsRef<[u8]>) -> Result<Opened, String> {
    scenario::read("map.ron", text.as_ref(), &CATALOGUE).map_err(|error| error.to_string())
}

fn draft(text: &str) -> Opened {
    scenario::read_draft("map.ron", text.as_bytes(), &CATALOGUE, &Progress::default())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn anchor(world: &World, at: impl Into<TilePos>) -> Anchor {
    let at = at.into();
    Anchor { at, level: world.ground_level(at).unwrap_or(0) }
}

fn generate(preset: Preset, size: (i32, i32), seed: u64) -> World {
    world_of(Recipe::new(preset, size.into(), seed))
}

fn world_of(recipe: Recipe) -> World {
    let scenario = recipe.scenario(&CATALOGUE, &Default::default()).unwrap();
    scenario.open(&CATALOGUE).unwrap().game.world().clone()
}

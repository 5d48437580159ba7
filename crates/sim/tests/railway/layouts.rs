//! Small railways to test on.

use std::sync::{Arc, LazyLock};

use ensen_content::Content;
use ensen_sim::{Game, VehicleId};
use ensen_world::Catalogue;

use crate::player::Player;

pub static CATALOGUE: LazyLock<Arc<Catalogue>> =
    LazyLock::new(|| Content::built_in().unwrap().catalogue);

/// A flat map at height 1, with any further fields of a scenario.
pub fn map(fields: &str) -> Game {
    let text = format!("(version: 1, size: (160, 64), money: 1000000000, {fields})");
    ensen_formats::scenario::read("test", text.as_bytes(), &CATALOGUE)
        .unwrap_or_else(|error| panic!("{error}"))
        .game
}

/// In the order that they were bought, from 0.
pub fn train(number: u16) -> VehicleId {
    VehicleId(number.into())
}

/// `A ═══════ B` along row 20, with `tracks` platforms at each end.
pub fn single_track(tracks: u8) -> Game {
    let mut game = map("");
    game.lay((4, 20), (150, 20), false).unwrap();
    game.station("A", (4, 20), tracks).unwrap();
    game.station("B", (147, 20), tracks).unwrap();
    game
}

/// `A ═══════ B` on two tracks, with crossovers at each end.
pub fn double_track() -> Game {
    let mut game = map("");
    game.lay((4, 20), (150, 20), true).unwrap();
    game.station("A", (4, 20), 2).unwrap();
    game.station("B", (147, 20), 2).unwrap();
    game
}

/// `A ══ B ══ C ══ D` on two tracks along row 20, with a town of some density beside each station.
pub fn corridor(density: f32) -> Game {
    let places = [("A", 8), ("B", 52), ("C", 98), ("D", 146)];
    let town = |(name, x): (&str, i32)| {
        format!(
            "(name: {name:?}, at: ({x}, 24), radius: 9, density: {density}, area: Box(({}, 23), ({}, 31))),",
            x - 7,
            x + 7
        )
    };
    let mut game = map(&format!("start: \"05:00\", towns: [{}]", places.map(town).concat()));
    game.lay((6, 20), (149, 20), true).unwrap();
    for (name, x) in [("A", 6), ("B", 50), ("C", 96), ("D", 146)] {
        game.station(name, (x, 20), 2).unwrap();
    }
    game
}

/// Through a file, as a new process would.
pub fn save_and_load(game: &Game) -> Game {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ensen");
    let opened = ensen_formats::Opened {
        game: game.clone(),
        ..ensen_formats::scenario::Scenario::new((16, 16)).open(&CATALOGUE).unwrap()
    };
    ensen_formats::write_save(&path, &opened, Default::default()).unwrap();
    ensen_formats::open(&path, &CATALOGUE).unwrap().game
}

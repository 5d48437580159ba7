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

/// ```text
///  A ══ B ══ Junction ══╦══ Far
///                       ╚══ Branch
/// ```
/// All double, with platforms of six tiles and a town of some density beside each station.
pub fn junction(density: f32, fields: &str) -> Game {
    let places =
        [("A", 6, 20), ("B", 40, 20), ("Junction", 74, 20), ("Far", 146, 20), ("Branch", 146, 51)];
    let town = |(name, x, y): (&str, i32, i32)| {
        let area = format!("Box(({}, {}), ({}, {}))", x - 4, y + 3, x + 8, y + 10);
        format!(
            "(name: {name:?}, at: ({}, {}), radius: 8, density: {density}, area: {area}),",
            x + 2,
            y + 5
        )
    };
    let towns = if density > 0.0 { places.map(town).concat() } else { String::new() };
    let mut game = map(&format!(
        r#"start: "05:00", towns: [{towns}], {fields}
        tracks: [(through: [(6, 20), (151, 20)]), (through: [(6, 21), (151, 21)]),
            (through: [(92, 20), (97, 20), (128, 51), (151, 51)]), (through: [(91, 21), (96, 21), (127, 52), (151, 52)]),
            (through: [(81, 21), (83, 21), (84, 20), (87, 20)])]"#
    ));
    for (name, x, y) in places {
        game.template(Some(name), (x, y), 6, 2).unwrap();
    }
    game
}

//! Real places, as small files of our own.

mod country;
mod export;
mod files;
mod running;

use std::sync::{Arc, LazyLock};

use ensen_files::Progress;
use ensen_import::{Imported, PlaceWish};
use ensen_sim::{Event, Game};
use ensen_world::Catalogue;

static CATALOGUE: LazyLock<Arc<Catalogue>> =
    LazyLock::new(|| ensen_content::Content::built_in().unwrap().catalogue);

fn import(wish: &PlaceWish) -> Imported {
    wish.import(&CATALOGUE, &Progress::default()).unwrap()
}

fn refusal(wish: &PlaceWish) -> String {
    wish.import(&CATALOGUE, &Progress::default()).err().expect("it is refused").to_string()
}

fn open(imported: &Imported) -> Game {
    imported.scenario.open(&CATALOGUE).unwrap().game
}

/// Each with its line, its station and its time, until an hour on the clock.
fn departures(game: &mut Game, until: i64) -> Vec<(String, String, i64)> {
    let mut log = Vec::new();
    while game.clock().now() < until * 3600 {
        game.tick();
        for event in game.events() {
            if let &Event::Departed { vehicle, station, .. } = event {
                let line = game.line(game.fleet()[vehicle].duty.line).unwrap();
                log.push((
                    line.name.clone(),
                    game.world().station_name(station).to_owned(),
                    game.clock().now(),
                ));
            }
        }
    }
    assert_eq!(game.rail().tally().deadlocks, 0);
    log
}

fn count_from(variable: &str, usual: u64) -> u64 {
    std::env::var(variable).map_or(usual, |count| count.parse().unwrap())
}

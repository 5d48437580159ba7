//! Any run of the editor's commands can be undone, redone, saved and loaded.

use ensen_formats::{Opened, Preset, Recipe};
use ensen_sim::History;
use glam::IVec2;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::author::Author;
use crate::inventory::assert_same_scenario;
use crate::{RAILWAY, draft};

#[test]
fn any_run_of_commands_is_undone_redone_saved_and_loaded_exactly() {
    let seeds = std::env::var("ENSEN_EDITS").map_or(24, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut author = Author(Xoshiro256PlusPlus::seed_from_u64(seed));
        let generated = || {
            Recipe::new(Preset::Coast, IVec2::new(72, 64), seed)
                .scenario(&crate::CATALOGUE, &Default::default())
                .unwrap()
                .to_ron()
        };
        let mut text =
            if seed % 2 == 0 { RAILWAY.replace("version: 1", "version: 2") } else { generated() };
        // The second round edits a file that has edits already.
        for _ in 0..2 {
            let (Opened { mut game, origin, .. }, mut history) = (draft(&text), History::default());
            let first = game.state_hash();
            author.work(&mut game, &mut history);
            let (last, steps) = (game.state_hash(), history.done().count());
            assert!(steps > 10, "seed {seed}: only {steps} steps");
            (0..steps).for_each(|_| {
                history.undo(&mut game).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
            });
            assert_eq!(game.state_hash(), first, "seed {seed}");
            assert_eq!(origin.revised(&game).unwrap(), text, "seed {seed}");
            (0..steps).for_each(|_| {
                history.redo(&mut game).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
            });
            assert_eq!(game.state_hash(), last, "seed {seed}");

            text = origin.revised(&game).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            let loaded = draft(&text);
            assert_same_scenario(&loaded.game, &game, &format!("seed {seed}: {text}"));
            assert_eq!(loaded.origin.revised(&loaded.game).unwrap(), text, "seed {seed}");
        }
    }
}

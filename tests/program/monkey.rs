//! Random clicks and keys in the real window. `ENSEN_MONKEY_SECONDS` says for how long.

use std::time::Instant;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::desktop::{Desktop, SIZE};
use crate::{Folder, setting};

const STARTS: [&str; 4] =
    ["play showcase", "edit seaside", "play tutorial", "play gorge --painter gpu"];
/// After this long it starts afresh, since it may have wandered into a corner.
const LIFE_SECONDS: u64 = 100;
const KEYS: &str = "t t p p o g x n h b k i l c y j j r f q e u v m z shift+m shift+t Tab space 1 3 5 plus minus \
    Prior Next w d ctrl+z ctrl+z ctrl+y ctrl+c ctrl+x ctrl+v ctrl+s Delete Return Escape Escape Escape F1 F3 F5 BackSpace";

fn place(random: &mut Random) -> String {
    let (across, down) = match random.random_range(0..10) {
        0 | 1 => (100..SIZE.0 - 100, SIZE.1 - 140..SIZE.1 - 10),
        2 => (0..SIZE.0, 10..50),
        3..6 => (10..360, 60..SIZE.1 - 140),
        _ => (0..SIZE.0, 0..SIZE.1),
    };
    format!("mousemove {} {} sleep 0.04", random.random_range(across), random.random_range(down))
}

fn gesture(random: &mut Random) -> String {
    let key = format!("key {}", KEYS.split(' ').collect::<Vec<_>>().choose(random).unwrap());
    let button = [1, 1, 1, 1, 1, 1, 3, 2, 4, 5].choose(random).unwrap();
    match random.random_range(0..10) {
        0..3 => key,
        3..8 => format!("{} click {button}", place(random)),
        8 => format!("{} mousedown {button} {} mouseup {button}", place(random), place(random)),
        _ => format!(
            "{} mousedown 1 {} {key} {} mouseup 1",
            place(random),
            place(random),
            place(random)
        ),
    }
}

#[test]
fn the_window_only_ever_ends_by_being_asked_to() {
    let (seconds, started, mut gestures) = (setting("ENSEN_MONKEY_SECONDS", 20), Instant::now(), 0);
    for seed in
        (setting("ENSEN_MONKEY_SEED", 0)..).take_while(|_| started.elapsed().as_secs() < seconds)
    {
        // Deep down, so that the file browser's "up" stays among its own folders.
        let outer = Folder::new();
        let deep = outer.path(&"a/".repeat(20));
        std::fs::create_dir_all(&deep).unwrap();
        let (folder, mut random) =
            (Folder(tempfile::tempdir_in(deep).unwrap()), Random::seed_from_u64(seed));
        let mut desktop = Desktop::start(&folder, STARTS[seed as usize % STARTS.len()]);
        desktop.hover((0, 0));
        let born = Instant::now();
        while born.elapsed().as_secs() < LIFE_SECONDS.min(seconds) && desktop.ending().is_none() {
            // A key must end its command, or it takes what follows for more keys.
            for command in gesture(&mut random).replace(" mousemove", "\nmousemove").lines() {
                desktop.try_xdotool(command);
            }
            gestures += 1;
        }
        assert!(desktop.ending().is_none_or(|status| status.success()), "seed {seed} ended it");
    }
    println!("{gestures} gestures");
}

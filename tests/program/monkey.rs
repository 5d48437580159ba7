//! Random clicks and keys in the real window. `ENSEN_MONKEY_SECONDS` says for how long,
//! shared evenly among the ways to start.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use ensen_formats::Preferences;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::controls::Control;
use crate::desktop::{Desktop, SIZE, wait_for};
use crate::{Folder, setting};

const STARTS: [&str; 4] =
    ["play showcase", "edit seaside", "play tutorial", "play gorge --painter gpu"];
/// After at most this long it starts afresh, since it may have wandered into a corner.
const LIFE_SECONDS: u64 = 100;
const KEYS: &str = "t t p p o g x n h b k i l c y j j r f q e u v m z shift+m shift+t Tab space 1 3 5 plus minus \
    Prior Next w d ctrl+z ctrl+z ctrl+y ctrl+c ctrl+x ctrl+v ctrl+s Delete Return Escape Escape Escape F1 F3 F5 BackSpace";

/// The Quit button is the one way out that is no fault, so the monkey keeps off it.
#[derive(Default)]
struct Exits {
    seen: Vec<Control>,
    /// The window lags, so a button may have been pointed at before it was seen.
    pointed_at: Vec<(i32, i32)>,
}

impl Exits {
    fn look(&mut self, desktop: &Desktop) {
        let exits =
            desktop.controls().into_iter().filter(|it| ["Quit", "終了"].contains(&&*it.name));
        for exit in exits {
            if !self.seen.contains(&exit) {
                self.seen.push(exit);
            }
        }
    }

    fn are_at(&self, at: (i32, i32)) -> bool {
        self.seen.iter().any(|exit| exit.covers(at))
    }

    fn may_have_been_taken(&self) -> bool {
        self.pointed_at.iter().rev().take(40).any(|&at| self.are_at(at))
    }
}

fn place(random: &mut Random, exits: &mut Exits) -> String {
    let (across, down) = match random.random_range(0..10) {
        0 | 1 => (100..SIZE.0 - 100, SIZE.1 - 140..SIZE.1 - 10),
        2 => (0..SIZE.0, 10..50),
        3..6 => (10..360, 60..SIZE.1 - 140),
        _ => (0..SIZE.0, 0..SIZE.1),
    };
    let at = (random.random_range(across), random.random_range(down));
    if exits.are_at(at) {
        return place(random, exits);
    }
    exits.pointed_at.push(at);
    format!("mousemove {} {} sleep 0.04", at.0, at.1)
}

fn gesture(random: &mut Random, exits: &mut Exits) -> String {
    let key = format!("key {}", KEYS.split(' ').collect::<Vec<_>>().choose(random).unwrap());
    let button = [1, 1, 1, 1, 1, 1, 3, 2, 4, 5].choose(random).unwrap();
    match random.random_range(0..10) {
        0..3 => key,
        3..8 => format!("{} click {button}", place(random, exits)),
        8 => format!(
            "{} mousedown {button} {} mouseup {button}",
            place(random, exits),
            place(random, exits)
        ),
        _ => format!(
            "{} mousedown 1 {} {key} {} mouseup 1",
            place(random, exits),
            place(random, exits),
            place(random, exits)
        ),
    }
}

/// A frozen window has not ended either, so one that is still there must give a screenshot.
fn wait_for_a_frame_or_the_end(desktop: &mut Desktop, folder: &Folder, seed: u64) {
    // In the settings, the monkey can give the screenshot another key.
    let is_key_changed = || {
        Preferences::read(&folder.path("config/ensen/settings.ron")).is_ok_and(|settings| {
            settings.keys.get("control-screenshot").is_some_and(|key| key != "F12")
        })
    };
    desktop.try_xdotool("key F12");
    wait_for(&format!("a frame after seed {seed}"), || {
        let has_drawn = desktop.find_file("screenshots").is_some();
        (has_drawn || desktop.ending().is_some() || is_key_changed()).then_some(())
    });
}

#[test]
fn the_window_never_freezes_and_only_ever_ends_by_being_asked_to() {
    let (seconds, starts) = (setting("ENSEN_MONKEY_SECONDS", 20), STARTS.len() as u64);
    let lives = seconds.div_ceil(LIFE_SECONDS * starts).max(1) * starts;
    let (life, mut gestures) = (Duration::from_secs(seconds) / lives as u32, 0);
    for seed in (setting("ENSEN_MONKEY_SEED", 0)..).take(lives as usize) {
        // Deep down, so that the file browser's "up" stays among its own folders.
        let outer = Folder::new();
        let deep = outer.path(&"a/".repeat(20));
        std::fs::create_dir_all(&deep).unwrap();
        let (folder, mut random) =
            (Folder(tempfile::tempdir_in(deep).unwrap()), Random::seed_from_u64(seed));
        let mut desktop = Desktop::start(&folder, STARTS[seed as usize % STARTS.len()]);
        desktop.hover((0, 0));
        let (born, mut exits) = (Instant::now(), Exits::default());
        while born.elapsed() < life && desktop.ending().is_none() {
            // A key must end its command, or it takes what follows for more keys.
            for command in
                gesture(&mut random, &mut exits).replace(" mousemove", "\nmousemove").lines()
            {
                desktop.try_xdotool(command);
            }
            gestures += 1;
            exits.look(&desktop);
        }
        wait_for_a_frame_or_the_end(&mut desktop, &folder, seed);
        let is_asked = |status: ExitStatus| status.success() && exits.may_have_been_taken();
        assert!(desktop.ending().is_none_or(is_asked), "seed {seed} ended it");
    }
    println!("{gestures} gestures");
}

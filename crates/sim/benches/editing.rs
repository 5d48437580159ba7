//! Times the preview of a long drag, an edit on a small and a large network, brush strokes,
//! and how long a save holds the game up.

use ensen_sim::{Actor, Command, Game, History};
use std::time::Instant;

use ensen_content::Content;
use ensen_formats::{Preset, Recipe};
use ensen_world::track::{SignalRule, Way};
use ensen_world::{Anchor, Brush, Dab, Direction, Order, TilePos};
use glam::DVec2;

fn open(preset: Preset, trains: u32) -> Game {
    let recipe = Recipe { trains, ..Recipe::new(preset, (1024, 1024).into(), 11) };
    let catalogue = Content::built_in().expect("the content loads").catalogue;
    recipe
        .scenario(&catalogue, &Default::default())
        .expect("it fits")
        .open(&catalogue)
        .expect("presets are valid")
        .game
}

fn report(what: &str, mut milliseconds: Vec<f64>) {
    milliseconds.sort_by(f64::total_cmp);
    let (median, worst) =
        (milliseconds[milliseconds.len() / 2], milliseconds[milliseconds.len() - 1]);
    println!("{what}: median {median:.2} ms, worst {worst:.2} ms");
}

/// The best of three, since other processes only ever add time.
fn time(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let started = Instant::now();
        work();
        started.elapsed().as_secs_f64() * 1000.0
    };
    (0..3).map(once).fold(f64::MAX, f64::min)
}

fn previews(preset: Preset, is_double: bool) {
    let game = open(preset, 5000);
    let (world, mut refused) = (game.world(), 0);
    let drags = (0..64).map(|drag| {
        let from = TilePos::new(300, 300) + Direction::from(drag).step() * i32::from(drag);
        let to =
            TilePos::containing(from.centre() + DVec2::from_angle(f64::from(drag) * 0.7) * 200.0);
        let [from, to] =
            [from, to].map(|at| Anchor { at, level: world.ground_level(at).unwrap_or(0) });
        let mut is_refused = false;
        let milliseconds = time(|| {
            let order = world
                .find_track(from, to, ensen_world::TrackWish::usual(is_double))
                .map(Order::Track);
            is_refused = !order
                .is_ok_and(|order| game.prepare(Actor::PLAYER, &Command::Build(order)).is_ok());
        });
        refused += usize::from(is_refused);
        milliseconds
    });
    let milliseconds = drags.collect();
    let kind = if is_double { "double" } else { "single" };
    report(&format!("200-tile {kind} drag on {preset:?} ({refused} of 64 refused)"), milliseconds);
}

/// A signal on a running line, with the replanning that follows.
fn edits(trains: u32) {
    let mut game = open(Preset::Loops, trains);
    (0..2000).for_each(|_| game.tick());
    let mut milliseconds = Vec::new();
    for x in 20..110 {
        let piece = game.world().network().on_tile(TilePos::new(x, 16))[0];
        let command = Command::Build(Order::Signal(Way::new(piece, false), SignalRule::Always));
        let started = Instant::now();
        if game.apply(Actor::PLAYER, &command).is_ok() {
            game.tick();
            // Less a tick with no edit before it.
            let with_edit = started.elapsed();
            game.tick();
            milliseconds
                .push((2.0 * with_edit.as_secs_f64() - started.elapsed().as_secs_f64()) * 1000.0);
        }
    }
    report(
        &format!(
            "an edit and its replanning, among {} pieces",
            game.world().network().pieces().count()
        ),
        milliseconds,
    );
}

/// A populated 4096 x 4096 map, in the editor.
fn largest_map() -> Game {
    let catalogue = Content::built_in().expect("the content loads").catalogue;
    let scenario = Recipe::new(Preset::Hills, (4096, 4096).into(), 11)
        .scenario(&catalogue, &Default::default())
        .expect("it fits");
    scenario.open(&catalogue).expect("presets are valid").game
}

/// Of sixty dabs each, through a town.
fn strokes(game: &mut Game) {
    let mut history = History::default();
    let start = game.world().towns()[1000].at + glam::IVec2::new(-30, 0);
    for (brush, size) in [
        (Brush::Raise, 2),
        (Brush::Raise, 8),
        (Brush::Raise, 32),
        (Brush::Smooth, 32),
        (Brush::Water, 32),
        (Brush::Forest(0), 32),
    ] {
        let anchor = |at: TilePos| Anchor { at, level: game.world().ground_level(at).unwrap_or(0) };
        let dab = |count: u32| Dab {
            brush,
            from: anchor(start),
            at: anchor(start + glam::IVec2::X * count as i32),
            size,
            strength: 2,
            count,
        };
        let (dabs, before): (Vec<Dab>, _) = ((0..60).map(dab).collect(), game.world().clone());
        let milliseconds = dabs.into_iter().map(|dab| {
            let started = Instant::now();
            history.apply(game, Actor::Editor, &Command::Build(Order::Brush(dab))).ok();
            started.elapsed().as_secs_f64() * 1000.0
        });
        let milliseconds = milliseconds.collect();
        let changed = ensen_world::TileRect::spanning(start, start)
            .grown(100)
            .tiles()
            .filter(|&at| before.tile(at) != game.world().tile(at))
            .count();
        let kilobytes = history.bytes_of_last_step() / 1024;
        report(
            &format!(
                "a dab of {brush:?}, size {size} (the stroke changed {changed} tiles, and its undo takes {kilobytes} KiB)"
            ),
            milliseconds,
        );
        history.undo(game).expect("a stroke can be undone");
    }
}

/// The writing is on another thread, so only the copy holds the game up.
fn saves(mut game: Game) {
    let copy_and_go_on = |_| {
        let started = Instant::now();
        let copy = game.clone();
        game.tick();
        (copy, started.elapsed().as_secs_f64() * 1000.0).1
    };
    report(
        "the copy that a save is written from, and the next tick",
        (0..20).map(copy_and_go_on).collect(),
    );
}

fn main() {
    let mut largest = largest_map();
    strokes(&mut largest);
    saves(largest);
    for preset in [Preset::Flat, Preset::Hills, Preset::Mountains, Preset::City, Preset::Loops] {
        [false, true].into_iter().for_each(|is_double| previews(preset, is_double));
    }
    [100, 5000].into_iter().for_each(edits);
}

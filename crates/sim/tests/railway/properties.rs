//! Seeded random networks, and random meddling with them while trains run.

use ensen_sim::{Actor, Command, Formation, Game, History};
use std::collections::BTreeMap;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use crate::inspector;
use crate::layouts::{map, save_and_load};
use crate::meddler::random_command;
use crate::player::Player;

pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("ENSEN_NETWORKS").map_or(24, |count| count.parse().unwrap())
}

#[derive(Clone, Copy, PartialEq)]
enum Room {
    /// Every station of the main line has a loop, and its termini have a platform for each line.
    Ample,
    Scarce,
}

/// A main line with stations and loops, a branch off it, and a line that crosses it on the level.
/// One of its lines turns back short of the ends.
fn network(random: &mut Random, room: Room) -> Game {
    let (mut game, is_double) = (map(""), random.random_bool(0.4));
    let tracks = |random: &mut Random| {
        if is_double {
            2
        } else {
            random.random_range(if room == Room::Ample { 2..=3 } else { 1..=3 })
        }
    };
    let terminus = |random: &mut Random| if room == Room::Ample { 3 } else { tracks(random) };
    game.lay((4, 20), (155, 20), is_double).unwrap();
    game.station("West", (4, 20), terminus(random)).unwrap();
    game.station("East", (152, 20), terminus(random)).unwrap();
    let mut stops = vec!["West"];
    for (name, x) in [("P", 30), ("Q", 75), ("R", 122)] {
        let x = x + random.random_range(0..4);
        if random.random_bool(0.7) {
            game.station(name, (x, 20), tracks(random)).unwrap();
            stops.push(name);
        } else if !is_double {
            game.passing_loop((x, 20)).unwrap();
        }
    }
    stops.push("East");
    game.station("Branch", (140, 50), 1).unwrap();
    game.lay((95, 20 + i32::from(is_double)), (140, 50), false).unwrap();
    game.station("North", (40, 4), 1).unwrap();
    game.station("South", (70, 55), 1).unwrap();
    game.lay((43, 4), (54, 14), false).unwrap();
    game.lay((54, 14), (70, 55), false).unwrap();

    let mut lines = vec![stops.clone(), vec!["West", "Branch"], vec!["North", "South"]];
    let first = random.random_range(0..stops.len() - 1);
    lines.push(vec![stops[random.random_range(first + 1..stops.len())], stops[first]]);
    for (stops, ample) in lines.into_iter().zip([2, 1, 1, 1]) {
        let trains = random.random_range(1..=if room == Room::Ample { ample } else { 4 });
        let formation =
            Formation { stock: random.random_range(0..10), cars: random.random_range(1..=4) };
        let outcome = game.line_with(&stops, trains, |line| line.formation = formation);
        // Between two stations of a double line there is no crossover, but the termini have them.
        assert!(outcome.is_ok() || is_double, "{stops:?}: {outcome:?}");
    }
    game
}

#[test]
fn on_a_workable_network_every_train_keeps_arriving() {
    for seed in seeds() {
        let mut game = network(&mut Random::seed_from_u64(seed), Room::Ample);
        game.run(1500);
        let log = game.run(4000);
        assert!(
            game.rail().jams().next().is_none() && game.rail().tally().deadlocks == 0,
            "seed {seed}: {:?}{}",
            game.rail().jams().collect::<Vec<_>>(),
            inspector::describe(&game)
        );
        for id in game.fleet().ids() {
            assert!(
                log.arrivals(id).len() >= 2,
                "seed {seed}: {id:?} is left waiting: {}",
                inspector::describe(&game)
            );
        }
    }
}

#[test]
fn with_too_many_trains_the_rest_wait_off_the_track_and_none_deadlocks() {
    for seed in seeds() {
        let mut game = network(&mut Random::seed_from_u64(seed), Room::Scarce);
        game.run(1500);
        let log = game.run(4000);
        assert_eq!(
            game.rail().tally().deadlocks,
            0,
            "seed {seed}: {:?}{}",
            game.rail().jams().collect::<Vec<_>>(),
            inspector::describe(&game)
        );
        assert!(
            game.fleet().ids().filter(|&id| log.arrivals(id).len() >= 2).count() >= 2,
            "seed {seed}"
        );
    }
}

#[test]
fn under_random_edits_trains_never_touch_and_none_is_stuck_without_a_report() {
    let mut accepted = 0;
    for seed in seeds() {
        let mut random = Random::seed_from_u64(seed);
        let (mut game, mut history) = (network(&mut random, Room::Scarce), History::default());
        if seed % 2 == 1 {
            game.apply(Actor::PLAYER, &Command::SetMishaps(ensen_sim::Mishaps::Often)).unwrap();
        }
        for _ in 0..70 {
            let outcome = match random.random_range(0..10) {
                0..3 => history.undo(&mut game).ok(),
                3 => history.redo(&mut game).ok(),
                _ => random_command(&game, &mut random)
                    .and_then(|command| history.apply(&mut game, Actor::PLAYER, &command).ok()),
            };
            accepted += usize::from(outcome.is_some());
            inspector::check_no_overlap(&game);
            game.rail().signals(game.world().area());
            game.run([0, 1, 5, 40][random.random_range(0..4)]);
        }
        let mut loaded = save_and_load(&game);
        game.run(600);
        loaded.run(600);
        assert_eq!(game.state_hash(), loaded.state_hash(), "seed {seed}");

        let places = |game: &Game| -> BTreeMap<_, _> {
            game.fleet()
                .ids()
                .filter_map(|id| Some((id, game.rail().front_car(id, 1.0)?.position)))
                .collect()
        };
        let (before, log) = (places(&game), game.run(2500));
        for (id, place) in places(&game) {
            let is_stuck = before.get(&id) == Some(&place) && log.arrivals(id).is_empty();
            assert!(
                !is_stuck || inspector::is_reported(&game, id),
                "seed {seed}: {id:?} at {place} is stuck: {}",
                inspector::describe(&game)
            );
        }
        assert!(
            game.fleet()
                .ids()
                .filter_map(|id| game.rail().status(id))
                .all(|status| status.speed_kmh > 0.0 || status.wait.is_some()),
            "seed {seed}"
        );
    }
    assert!(accepted > 20 * seeds().count());
}

#[test]
fn undoing_everything_gives_the_first_hash_and_redoing_gives_the_last() {
    for seed in seeds() {
        let mut random = Random::seed_from_u64(seed);
        let (mut game, mut history) = (network(&mut random, Room::Scarce), History::default());
        game.run(100);
        let first = game.state_hash();
        for _ in 0..40 {
            let command = random_command(&game, &mut random)
                .filter(|command| matches!(command, Command::Build(_) | Command::SetLine(..)));
            command.map(|command| history.apply(&mut game, Actor::PLAYER, &command));
        }
        let last = game.state_hash();
        while history.can_undo() {
            history.undo(&mut game).unwrap();
        }
        assert!(game.state_hash() == first && first != last, "seed {seed}");
        while history.can_redo() {
            history.redo(&mut game).unwrap();
        }
        assert_eq!(game.state_hash(), last, "seed {seed}");
    }
}

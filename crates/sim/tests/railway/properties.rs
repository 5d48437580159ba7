//! Seeded random networks, and random meddling with them while trains run.

use ensen_planning::services::Addition;
use ensen_planning::warnings;
use ensen_sim::{Actor, Command, Formation, Game, History, LineId, Tie, Vehicle, Wait};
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
        let formation = Formation::new(random.random_range(0..10), random.random_range(1..=4));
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

/// A line that turns back on double track with no crossover shuts the others out, and is warned of.
#[test]
fn on_a_workable_network_no_train_leaves_the_track_to_make_way() {
    let mut workable = 0;
    for seed in seeds() {
        let mut game = network(&mut Random::seed_from_u64(seed), Room::Ample);
        game.adapt();
        if game
            .lines()
            .all(|(id, _)| warnings(&game, game.rail().service(id).unwrap(), None).is_empty())
        {
            game.pass(24);
            assert_eq!(game.rail().tally().stepped_aside, 0, "seed {seed}");
            workable += 1;
        }
    }
    assert!(2 * workable > seeds().count(), "{workable}");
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

fn reopens_and_reports_jams(mut game: Game, seed: u64) {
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
        let is_off_duty = |it: &Vehicle| {
            it.is_resting() && matches!(it.wait, Some(Wait::Departure(_) | Wait::NoService))
        };
        let is_stuck = before.get(&id) == Some(&place)
            && log.arrivals(id).is_empty()
            && !is_off_duty(&game.fleet()[id]);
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
        reopens_and_reports_jams(game, seed);
    }
    assert!(accepted > 20 * seeds().count());
}

/// With people, a yard, and some of every kind of service, timed without regard for each other.
fn busy_junction(random: &mut Random) -> Game {
    let mut game = crate::services::main_line(0.3);
    crate::yards::build_yard(&mut game, random.random_range(2..=3));
    game.lay((70, 20), (62, 21), false).unwrap();
    let portion = [Addition::Portion(LineId(1)), Addition::Portion(LineId(1)), Addition::PeakCars]
        [random.random_range(0..3)];
    let patterns = [
        Addition::Rapid,
        Addition::ShortWorking(2),
        Addition::EarlyTrain(2),
        Addition::Through(LineId(1)),
        Addition::WayBack,
    ];
    for addition in
        [portion].into_iter().chain(patterns.into_iter().filter(|_| random.random_bool(0.4)))
    {
        crate::services::add(&mut game, addition);
    }
    game.apply(Actor::PLAYER, &Command::SetMishaps(ensen_sim::Mishaps::Often)).unwrap();
    game
}

fn inspect(game: &Game) {
    inspector::check_no_overlap(game);
    inspector::check_no_car_is_lost(game);
    inspector::check_all_accounted_for(game);
    game.audit().unwrap();
}

#[test]
fn with_splits_yards_and_failures_nothing_is_lost_and_no_jam_is_silent() {
    let (mut coupled, mut sharing, mut in_yard) = (0, 0, 0);
    for seed in seeds() {
        println!("seed {seed}");
        let (mut random, mut history) = (Random::seed_from_u64(seed), History::default());
        let mut game = busy_junction(&mut random);
        for step in 0..150 {
            game.run([1, 5, 20, 60][random.random_range(0..4)]);
            inspect(&game);
            coupled += game.fleet().iter().filter(|it| it.carrier().is_some()).count();
            sharing +=
                game.fleet().iter().filter(|it| matches!(it.tie, Some(Tie::Visits(_)))).count();
            in_yard += game.fleet().iter().filter(|it| it.duty.yard.is_some()).count();
            let command = random_command(&game, &mut random).filter(|_| step > 40 && step % 3 == 0);
            let before = game.state_hash();
            if command.is_some_and(|it| {
                history.apply(&mut game, Actor::PLAYER, &it).is_ok()
                    && matches!(it, Command::Build(_) | Command::SetLine(..))
            }) {
                inspect(&game);
                if random.random() {
                    history.undo(&mut game).unwrap();
                    assert_eq!(game.state_hash(), before);
                    inspector::check_reservations(&game);
                }
            }
        }
        Game::from_stored(game.world().clone(), game.to_stored()).unwrap().run(60);
        reopens_and_reports_jams(game, seed);
    }
    assert!(
        [coupled, sharing, in_yard].iter().all(|&count| count > seeds().count()),
        "{coupled} {sharing} {in_yard}"
    );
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

//! Trains that reverse between stops.

use ensen_planning::Survey;
use ensen_sim::{Actor, CommandError, Game, History, LineId, RouteError, Wait};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use crate::inspector;
use crate::journeys::{every, timetable};
use crate::layouts::{map, save_and_load, train};
use crate::meddler::random_command;
use crate::player::Player;
use crate::properties::seeds;

/// ```text
///            ═════╗═══════ Top
///                  ╚══════╗
///  Foot ═══════════════════╩═══
/// ```
/// With `room` tiles beyond each switch.
fn zigzag(room: i32, platforms: u8) -> Game {
    let mut game = map(&format!(
        "tracks: [(through: [(4, 40), ({0}, 40)]), (through: [({0}, 40), (80, 40), (76, 36), ({1}, 36)]),
            (through: [({1}, 36), (40, 36), (44, 32), (120, 32)])]",
        80 + room,
        40 - room
    ));
    game.station("Foot", (4, 40), platforms).unwrap();
    game.station("Top", (117, 32), platforms).unwrap();
    game
}

#[test]
fn a_train_climbs_a_zigzag_on_time_and_says_why_it_stands() {
    let mut game = zigzag(8, 1);
    game.line_with(&["Foot", "Top"], 1, |line| {
        line.timetable = timetable([every(90, "09:10", "23:00")])
    })
    .unwrap();
    game.run_until(|game| {
        game.rail().status(train(0)).is_some_and(|it| it.wait == Some(Wait::Turning))
    });
    assert!(game.east(train(0)) > 83.0, "its tail is clear of the switch");

    let mut reopened = Game::from_stored(game.world().clone(), game.to_stored()).unwrap();
    let (top, log) = (game.id("Top"), game.run(1700));
    assert_eq!(reopened.run(1700).arrivals(train(0)).len(), log.arrivals(train(0)).len());
    let service = game.rail().service(LineId(0)).unwrap();
    let running = &service.route.as_ref().unwrap().running_seconds;
    let due = 9 * 3600 + 600 + service.offsets[1];
    assert!((due..due + 10).contains(&log.departures(0, top)[0]));
    let (arrived, taken) = (log.arrivals(train(0))[0].0, game.clock().on_face(running[1]));
    assert!((arrived - 9 * 3600 - 600 - taken).abs() < 20, "{arrived} {taken}");
    assert!(
        Survey::along(&game, LineId(0)).is_some_and(|survey| survey.schedule(LineId(0)).is_some())
    );
}

#[test]
fn a_switchback_must_hold_the_whole_train() {
    let fits = |room, cars| match zigzag(room, 1)
        .line_with(&["Foot", "Top"], 1, |line| line.formation.cars = cars)
    {
        Err(CommandError::Route(RouteError::NoRoute { .. })) => false,
        outcome => outcome.map(|_| true).unwrap(),
    };
    let longest = [4, 5, 6].map(|room| (1..=4).filter(|&cars| fits(room, cars)).count());
    assert_eq!(longest, [2, 3, 4], "the curve takes two tiles");
}

#[test]
fn trains_take_turns_on_a_zigzag() {
    let mut game = zigzag(8, 2);
    game.open_line(&["Foot", "Top"], 3);
    let log = game.run(6000);
    let arrivals = [0, 1, 2].map(|number| log.arrivals(train(number)).len());
    assert!(arrivals.iter().all(|&count| count >= 3), "{arrivals:?}{}", inspector::describe(&game));
    assert_eq!(game.rail().tally().deadlocks, 0);
}

#[test]
fn under_random_edits_trains_on_a_zigzag_never_touch() {
    for seed in seeds() {
        let mut random = Random::seed_from_u64(seed);
        let (mut game, mut history) = (zigzag(random.random_range(7..10), 2), History::default());
        let cars = random.random_range(1..5);
        game.line_with(&["Foot", "Top"], 2, |line| line.formation.cars = cars).unwrap();
        for _ in 0..60 {
            game.run(random.random_range(0..80));
            match random_command(&game, &mut random).filter(|_| random.random_bool(0.5)) {
                Some(command) => drop(history.apply(&mut game, Actor::PLAYER, &command)),
                None => drop(history.undo(&mut game)),
            }
        }
        assert_eq!(save_and_load(&game).state_hash(), game.state_hash(), "seed {seed}");
    }
}

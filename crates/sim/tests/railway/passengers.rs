//! Who travels, how they choose, and that nobody is lost.

use ensen_sim::{AccountId, Actor, Command, Event, Game, Line, LineId, TimeOfDay};
use ensen_world::Order;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::inspector;
use crate::layouts::{corridor, save_and_load, train};
use crate::player::Player;

const ALL_STOPS: [&str; 4] = ["A", "B", "C", "D"];

fn riders(game: &Game, line: u16) -> u64 {
    game.company().accounts[&AccountId::Line(LineId(line))].today.people
}

fn arrivals_by_evening(prepare: impl FnOnce(&mut Game)) -> u64 {
    let mut game = corridor(0.5);
    prepare(&mut game);
    game.pass(16);
    game.passengers().census().arrived
}

#[test]
fn everyone_is_accounted_for_whatever_the_player_does() {
    for seed in 0..4 {
        let (mut game, mut random) = (corridor(1.0), Xoshiro256PlusPlus::seed_from_u64(seed));
        game.line_with(&ALL_STOPS, 2, |line| line.formation.cars = 1).unwrap();
        game.open_line(&["B", "D"], 1);
        for _ in 0..60 {
            let (id, victim) = (
                LineId(random.random_range(0..2)),
                game.fleet()
                    .roster(LineId(random.random_range(0..2)))
                    .get(random.random_range(0..2))
                    .copied()
                    .unwrap_or(train(0)),
            );
            let changed = |change: &dyn Fn(&mut Line)| {
                Command::SetLine(
                    id,
                    game.line(id).cloned().map(|mut line| {
                        change(&mut line);
                        line
                    }),
                )
            };
            let (trains, stop, x) =
                (random.random_range(0..4), random.random_range(0..2), random.random_range(0..150));
            let command = match random.random_range(0..7) {
                0 => Command::Withdraw(victim),
                1 => Command::Reverse(victim),
                2 => changed(&|line| line.trains = trains),
                3 => changed(&|line| drop(line.stops.remove(stop))),
                4 => changed(&|line| line.stops.reverse()),
                5 => Command::Hold(victim, random.random_ratio(1, 3)),
                _ => Command::Build(Order::Demolish {
                    area: ensen_world::TileRect::spanning((x, 20).into(), (x + 6, 21).into()),
                    underground: false,
                }),
            };
            // Many of these are refused, as a player's would be.
            game.apply(Actor::PLAYER, &command).ok();
            for _ in 0..400 {
                game.tick();
                inspector::check_all_accounted_for(&game);
            }
        }
        assert!(
            game.passengers().census().arrived > 0 && game.passengers().census().gave_up > 0,
            "{:?}",
            game.passengers().census()
        );
    }
}

#[test]
fn twice_the_frequency_draws_more_riders_and_dear_fares_fewer() {
    let with = |trains, fares| {
        arrivals_by_evening(|game| {
            game.open_line(&ALL_STOPS, trains);
            game.apply(Actor::PLAYER, &Command::SetFares(fares)).ok();
        })
    };
    let (usual, frequent, dear) = (with(1, 100), with(2, 100), with(1, 200));
    assert!(frequent * 10 > usual * 12 && dear * 10 < usual * 8, "{usual} {frequent} {dear}");
}

#[test]
fn an_express_takes_the_long_trips_from_the_local() {
    let mean_fare_and_riders = |has_express: bool| {
        let mut game = corridor(0.5);
        game.line_with(&ALL_STOPS, 2, |line| {
            line.stops[1..3].iter_mut().for_each(|stop| stop.dwell = Some(150))
        })
        .unwrap();
        if has_express {
            game.lay((6, 17), (149, 17), true).unwrap();
            game.station("Fast A", (6, 17), 2)
                .and_then(|_| game.station("Fast D", (146, 17), 2))
                .unwrap();
            game.open_line(&["Fast A", "Fast D"], 2);
        }
        game.pass(14);
        let lines = game.lines().map(|(id, _)| game.company().accounts[&AccountId::Line(id)].today);
        lines.map(|day| (day.income as f64 / day.people as f64, day.people)).collect::<Vec<_>>()
    };
    let (alone, together) = (mean_fare_and_riders(false), mean_fare_and_riders(true));
    // A fare goes by distance, so a line's mean fare tells how long its trips are.
    assert!(
        together[0].0 < 0.97 * alone[0].0 && together[1].0 > 1.3 * alone[0].0,
        "{alone:?} {together:?}"
    );
    assert!(together[1].1 > 100, "{together:?}");
}

#[test]
fn people_change_trains() {
    let mut game = corridor(0.5);
    game.open_line(&["A", "B"], 1);
    game.open_line(&["B", "C", "D"], 2);
    game.pass(14);
    let [a, b, d] = ["A", "B", "D"].map(|name| game.id(name));
    let legs =
        game.demand().seconds_between(a, b).unwrap() + game.demand().seconds_between(b, d).unwrap();
    assert!((legs..legs + 40.0).contains(&game.demand().seconds_between(a, d).unwrap()));
    assert!(riders(&game, 0) + riders(&game, 1) > game.passengers().census().arrived + 50);
}

#[test]
fn a_full_train_leaves_people_behind_and_in_the_end_they_give_up() {
    let mut game = corridor(1.0);
    game.line_with(&ALL_STOPS, 1, |line| (line.formation.stock, line.formation.cars) = (9, 1))
        .unwrap();
    let capacity = game.line(LineId(0)).unwrap().formation.capacity(game.world().catalogue());
    let mut most = 0;
    while game.clock().now() < 11 * 3600 {
        game.tick();
        most = most.max(game.fleet()[train(0)].load());
    }
    assert_eq!(most, capacity);
    assert!(game.passengers().census().left_behind > 0 && game.passengers().census().gave_up > 0);
    let station = game.id("B");
    assert!(
        game.passengers().life_at(station).unwrap().content < 0.9
            && !game.passengers().crowds(game.world().area()).is_empty()
    );
}

#[test]
fn weekdays_have_rush_hours_and_holidays_do_not() {
    let mut game = corridor(0.5);
    // Enough that the peak is not capped by the room in them.
    game.open_line(&ALL_STOPS, 5);
    game.pass(7 * 24 - 5);
    let samples = &game.company().samples;
    let during = |day: i64, hour: i64| {
        let index =
            samples.iter().position(|sample| sample.time / 3600 == day * 24 + hour).unwrap();
        samples[index + 1].since(&samples[index]).arrived
    };
    assert!(
        during(4, 8) > 2 * during(4, 13) && during(4, 18) > during(4, 13) && during(4, 3) == 0,
        "{:?}",
        Vec::from_iter((0..23).map(|hour| during(4, hour)))
    );
    assert!(during(5, 8) * 2 < during(4, 8) && during(5, 13) > during(4, 13));
}

#[test]
fn nobody_sets_out_while_the_timetable_has_no_trains() {
    let mut game = corridor(0.5);
    let evening = ensen_sim::Period {
        days: Default::default(),
        first: TimeOfDay(18 * 60),
        last: TimeOfDay(22 * 60),
        every: 20,
    };
    game.line_with(&ALL_STOPS, 3, |line| {
        line.timetable = Some(ensen_sim::Timetable { periods: vec![evening], singles: Vec::new() })
    })
    .unwrap();
    game.pass(10);
    assert_eq!(game.passengers().census().set_out, 0);
    game.pass(7);
    assert!(game.passengers().census().arrived > 100);
}

#[test]
fn a_game_saved_in_the_rush_with_buildings_going_up_goes_on_the_same_on_every_tick() {
    let mut game = corridor(0.6);
    game.open_line(&ALL_STOPS, 3);
    game.pass(3);
    game.run_until(|game| {
        game.events().iter().any(|event| matches!(event, Event::Arrived { .. }))
            && game.fleet()[train(0)].load() > 0
    });
    game.lay((30, 10), (70, 10), false).unwrap();
    let (mut loaded, population) = (save_and_load(&game), game.population());
    for tick in 0..12_000 {
        if tick >= 3000 && game.population() > population {
            break;
        }
        [&mut game, &mut loaded].into_iter().for_each(Game::tick);
        assert_eq!(game.state_hash(), loaded.state_hash());
    }
    assert!(game.population() > population);
}

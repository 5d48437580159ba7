//! Changing the railway while trains run, and undoing that.

use ensen_sim::{Actor, Command, CommandError, History, RouteError, Wait};
use ensen_world::track::{SignalRule, Way};
use ensen_world::{Order, TileRect};

use crate::layouts::{single_track, train};
use crate::player::{Player, east};

#[test]
fn track_under_a_train_or_within_its_braking_distance_cannot_be_touched() {
    let mut game = single_track(1);
    game.open_line(&["A", "B"], 1);
    game.run_until(|game| east(game, train(0)) > 60.0);
    for x in [58, 60, 70] {
        let piece = game.piece((x, 20));
        for order in [Order::Lift(piece), Order::Signal(Way::new(piece, false), SignalRule::Always)]
        {
            assert_eq!(
                game.build(order).map(drop),
                Err(CommandError::TrainTooNear(train(0), (x, 20).into()))
            );
        }
    }
}

#[test]
fn an_undo_is_refused_under_a_train_and_works_once_it_has_gone() {
    let (mut game, mut history) = (single_track(1), History::default());
    game.open_line(&["A", "B"], 1);
    let order = Order::Signal(Way::new(game.piece((60, 20)), false), SignalRule::Always);
    history.apply(&mut game, Actor::PLAYER, &Command::Build(order)).unwrap();
    game.run_until(|game| east(game, train(0)) > 55.0);
    assert!(matches!(history.undo(&mut game), Err(CommandError::TrainTooNear(..))));
    game.run_until(|game| east(game, train(0)) > 70.0);
    assert_eq!(history.undo(&mut game), Ok(()));
}

#[test]
fn a_train_stops_short_of_a_gap_and_goes_on_when_it_is_mended() {
    let mut game = single_track(1);
    game.open_line(&["A", "B"], 1);
    game.run_until(|game| east(game, train(0)) > 40.0);
    let piece = game.piece((100, 20));
    let mut mend = game.build(Order::Lift(piece)).unwrap().unwrap();
    game.run(200);
    assert_eq!(
        (game.east(train(0)), game.rail().status(train(0)).unwrap().wait),
        (99.5, Some(Wait::NoRoute))
    );
    assert!(matches!(
        game.rail().route(ensen_sim::LineId(0)),
        Some(Err(RouteError::NoRoute { .. }))
    ));
    game.undo(&mut mend).unwrap();
    assert_eq!(game.run(100).arrivals(train(0))[0].1, game.id("B"));
}

#[test]
fn track_that_is_lifted_and_relaid_far_ahead_costs_a_train_no_time() {
    let arrival = |is_relaid: bool| {
        let mut game = single_track(1);
        game.open_line(&["A", "B"], 1);
        game.run(30);
        if is_relaid {
            game.build(Order::Demolish {
                area: TileRect::spanning((100, 20).into(), (110, 20).into()),
                underground: false,
            })
            .unwrap();
            game.lay((99, 20), (111, 20), false).unwrap();
        }
        game.run(150).arrivals(train(0))[0]
    };
    assert_eq!(arrival(true), arrival(false));
}

#[test]
fn a_new_loop_is_taken_into_use_and_lets_a_waiting_train_out() {
    let mut game = single_track(1);
    game.open_line(&["A", "B"], 2);
    game.run(20);
    game.passing_loop((70, 20)).unwrap();
    assert!(game.run(900).arrivals(train(1)).len() >= 3);
}

#[test]
fn a_reversed_train_goes_back_to_the_stop_it_came_from() {
    let mut game = single_track(1);
    game.open_line(&["A", "B"], 1);
    game.run(60);
    assert_eq!(
        game.apply(Actor::PLAYER, &Command::Reverse(train(0))).map(drop),
        Err(CommandError::NotStanding)
    );
    game.apply(Actor::PLAYER, &Command::Hold(train(0), true)).unwrap();
    game.run(60);
    game.apply(Actor::PLAYER, &Command::Reverse(train(0))).unwrap();
    game.apply(Actor::PLAYER, &Command::Hold(train(0), false)).unwrap();
    let stations: Vec<_> =
        game.run(300).arrivals(train(0)).iter().map(|arrival| arrival.1).collect();
    assert_eq!(stations[..2], [game.id("A"), game.id("B")]);
}

#[test]
fn a_station_that_a_line_calls_at_cannot_be_demolished() {
    let mut game = single_track(1);
    game.open_line(&["A", "B"], 1);
    let area = TileRect::spanning((140, 15).into(), (155, 25).into());
    assert!(matches!(
        game.build(Order::Demolish { area, underground: false }),
        Err(CommandError::StationInUse(..))
    ));
}

#[test]
fn what_cannot_be_paid_for_is_refused_and_an_undo_refunds_in_full() {
    let mut game = single_track(1);
    let before = game.money();
    let mut undo = game.lay((10, 40), (60, 50), true).unwrap().unwrap();
    assert!(game.money() < before);
    game.run(10);
    game.undo(&mut undo).unwrap();
    assert_eq!(game.money(), before);

    let text = "(version: 1, size: (64, 64), money: 1000)";
    let mut poor =
        ensen_formats::scenario::read("poor", text.as_bytes(), &crate::layouts::CATALOGUE)
            .unwrap()
            .game;
    assert_eq!(poor.lay((10, 10), (19, 10), false).map(drop), Err(CommandError::TooDear(3000)));
}

#[test]
fn a_train_whose_platform_grows_behind_it_leaves_along_the_new_part() {
    let mut game = crate::layouts::map("");
    game.lay((4, 20), (150, 20), false).unwrap();
    game.station("A", (4, 20), 1).unwrap();
    game.template(Some("B"), (149, 20), 2, 1).unwrap();
    game.line_with(&["A", "B"], 1, |line| {
        (line.formation.cars, line.stops[1].dwell) = (1, Some(120))
    })
    .unwrap();
    let (train, end) = (crate::layouts::train(0), game.id("B"));
    game.run_until(|game| game.fleet()[train].halt().is_some_and(|halt| halt.station == end));
    game.template(Some("B"), (147, 20), 2, 1).unwrap();
    assert_eq!(game.world().network().platforms(end).concat().len(), 4);
    let places: Vec<f64> = (0..60).map(|_| (game.run(1), game.east(train)).1).collect();
    assert!(
        places[59] < 140.0 && places.array_windows().all(|[a, b]| (a - b).abs() < 1.5),
        "{places:?}"
    );
}

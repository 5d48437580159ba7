//! Automatic signalling, and what a player may change about it.

use ensen_sim::{Actor, Command, CommandError, Game, Jam, JamKind, RouteError, Wait};
use ensen_world::Order;
use ensen_world::track::{SignalRule, Way};

use crate::layouts::{double_track, map, single_track, train};
use crate::player::{Player, east};

/// ```text
/// A ══╦═══════╦══ B
///     ╚═loop══╝
/// ```
#[test]
fn opposing_trains_meet_at_the_loop_and_keep_left() {
    let mut game = single_track(1);
    game.passing_loop((70, 20)).unwrap();
    game.open_line(&["A", "B"], 2);
    game.run_until(|game| east(game, train(0)) > east(game, train(1)));
    let [eastbound, westbound] =
        [0, 1].map(|number| game.rail().front_car(train(number), 1.0).unwrap().position);
    assert!(
        (66.0..79.0).contains(&eastbound.x) && eastbound.y < westbound.y,
        "{eastbound} {westbound}"
    );
    let log = game.run(1200);
    assert!(log.arrivals(train(0)).len() >= 6 && log.arrivals(train(1)).len() >= 6);
}

#[test]
fn two_trains_from_each_end_wait_outside_one_loop_and_all_arrive() {
    let mut game = single_track(2);
    game.passing_loop((70, 20)).unwrap();
    [["A", "B"], ["A", "B"], ["B", "A"], ["B", "A"]]
        .iter()
        .for_each(|stops| game.open_line(stops, 1));
    game.run(1);
    assert!(game.fleet().ids().all(|id| game.rail().status(id).unwrap().is_on_track));
    let log = game.run(3000);
    assert!(game.fleet().ids().all(|id| log.arrivals(id).len() >= 6));
    assert_eq!(game.rail().tally().deadlocks, 0);
}

#[test]
fn a_train_that_could_never_leave_stays_off_the_track_and_says_who_is_in_its_way() {
    let mut game = single_track(1);
    game.open_line(&["A", "B"], 2);
    assert!(game.run(1000).arrivals(train(0)).len() >= 6);
    let status = game.rail().status(train(1)).unwrap();
    assert_eq!((status.is_on_track, status.wait.unwrap().other_train()), (false, Some(train(0))));
}

#[test]
fn when_the_loop_is_taken_away_one_train_steps_aside_and_the_game_says_why() {
    let mut game = single_track(1);
    let mut undo_loop = game.passing_loop((70, 20)).unwrap().unwrap();
    game.open_line(&["A", "B"], 2);
    game.run(1);
    game.undo(&mut undo_loop).unwrap();
    assert!(game.run(700).arrivals(train(1)).len() >= 3);
    assert_eq!(
        game.rail().jams().cloned().collect::<Vec<_>>(),
        [Jam { kind: JamKind::NoRoom, trains: vec![train(0), train(1)] }]
    );
}

#[test]
fn trains_that_face_each_other_are_named_and_withdrawing_one_frees_the_other() {
    let mut game = double_track();
    game.open_line(&["A", "B"], 1);
    game.run_until(|game| east(game, train(0)) > 60.0);
    game.apply(Actor::PLAYER, &Command::Hold(train(0), true)).unwrap();
    game.open_line(&["A", "B"], 1);
    game.run(200);
    game.apply(Actor::PLAYER, &Command::Reverse(train(0))).unwrap();
    game.apply(Actor::PLAYER, &Command::Hold(train(0), false)).unwrap();
    game.run(60);
    assert_eq!(
        game.rail().jams().cloned().collect::<Vec<_>>(),
        [Jam { kind: JamKind::Deadlock, trains: vec![train(0), train(1)] }]
    );
    game.apply(Actor::PLAYER, &Command::Withdraw(train(0))).unwrap();
    assert!(game.run(600).arrivals(train(1)).len() >= 3 && game.rail().jams().next().is_none());
}

#[test]
fn a_halt_on_single_track_is_no_place_to_wait() {
    let mut game = single_track(2);
    game.station("Halt", (70, 20), 1).unwrap();
    game.open_line(&["A", "Halt", "B"], 3);
    let log = game.run(3000);
    assert!(game.fleet().ids().all(|id| log.arrivals(id).len() >= 6));
    assert_eq!(game.rail().tally().deadlocks, 0);
}

#[test]
fn trains_follow_each_other_on_double_track_and_use_both_platforms() {
    let mut game = double_track();
    game.line_with(&["A", "B"], 6, |line| {
        line.stops.iter_mut().for_each(|stop| stop.dwell = Some(300))
    })
    .unwrap();
    let (log, terminus) = (game.run(2000), game.id("B"));
    let platforms = game
        .fleet()
        .ids()
        .flat_map(|id| log.arrivals(id))
        .filter(|arrival| arrival.1 == terminus)
        .map(|arrival| arrival.2);
    assert_eq!(platforms.collect::<std::collections::BTreeSet<_>>().len(), 2);
    game.run_until(|game| {
        let fronts = game
            .fleet()
            .ids()
            .filter_map(|id| game.rail().front_car(id, 1.0))
            .filter(|car| (20.0..135.0).contains(&car.position.x));
        let fronts: Vec<_> = fronts
            .inspect(|car| {
                assert_eq!(car.position.y, if car.heading.x > 0.0 { 20.5 } else { 21.5 })
            })
            .collect();
        fronts.iter().filter(|car| car.heading.x > 0.0).count() >= 2
    });
}

#[test]
fn two_lines_share_a_diamond() {
    let mut game = map(r#"
        tracks: [(through: [(10, 30), (50, 30)]), (through: [(30, 10), (30, 50)])],
        stations: [
            (name: "W", platforms: [(from: (10, 30), to: (13, 30))]), (name: "E", platforms: [(from: (47, 30), to: (50, 30))]),
            (name: "N", platforms: [(from: (30, 10), to: (30, 13))]), (name: "S", platforms: [(from: (30, 47), to: (30, 50))]),
        ],
    "#);
    [["W", "E"], ["N", "S"]].iter().for_each(|stops| game.open_line(stops, 1));
    game.run_until(|game| {
        game.rail()
            .status(train(1))
            .is_some_and(|status| status.wait.and_then(|wait| wait.other_train()) == Some(train(0)))
    });
    let log = game.run(900);
    assert!(game.fleet().ids().all(|id| log.arrivals(id).len() >= 8));
}

fn signals_on_row(game: &Game, y: i32) -> Vec<(i32, bool)> {
    let signals = game
        .rail()
        .signals(game.world().area())
        .into_iter()
        .map(|signal| (game.world().network().along(signal.way).end().tile(), signal.is_clear));
    let mut signals: Vec<_> =
        signals.filter(|(at, _)| at.y == y).map(|(at, is_clear)| (at.x, is_clear)).collect();
    signals.sort_unstable();
    signals
}

#[test]
fn signals_clear_just_ahead_of_a_train_and_fall_behind_it() {
    let mut game = double_track();
    game.open_line(&["A", "B"], 1);
    game.run_until(|game| east(game, train(0)) > 70.0);
    let clear: Vec<i32> = signals_on_row(&game, 20)
        .into_iter()
        .filter(|signal| signal.1)
        .map(|signal| signal.0)
        .collect();
    assert!(
        signals_on_row(&game, 20).len() > 15
            && !clear.is_empty()
            && clear.iter().all(|x| (70..110).contains(x)),
        "{clear:?}"
    );
}

#[test]
fn a_follower_waits_at_a_signal_that_the_player_added_and_not_at_one_removed() {
    let stops_at = |change: &dyn Fn(&mut Game)| {
        let mut game = double_track();
        change(&mut game);
        game.open_line(&["A", "B"], 1);
        game.run_until(|game| east(game, train(0)) > 60.0);
        game.apply(Actor::PLAYER, &Command::Hold(train(0), true)).unwrap();
        game.open_line(&["A", "B"], 1);
        game.run(200);
        assert_eq!(
            game.rail().status(train(1)).unwrap().wait,
            Some(Wait::Track([train(0)].into_iter().collect()))
        );
        (game.east(train(1)) + 0.5, game.east(train(0)) - 3.5)
    };
    let set = |game: &mut Game, x: f64, rule| {
        let way = Way::new(game.piece((x as i32 - 1, 20)), false);
        game.build(Order::Signal(way, rule)).unwrap();
    };
    let (usual, rear) = stops_at(&|_| {});
    assert!(usual <= rear && usual > rear - 6.0);
    assert_eq!(stops_at(&|game| set(game, usual, SignalRule::Never)).0, usual - 6.0);
    let moved = |game: &mut Game| {
        [(usual, SignalRule::Never), (usual - 2.0, SignalRule::Always)]
            .into_iter()
            .for_each(|(x, rule)| set(game, x, rule))
    };
    assert_eq!(stops_at(&moved).0, usual - 2.0);
}

#[test]
fn one_way_track_makes_trains_keep_right_or_leaves_them_no_route() {
    let mut game = double_track();
    let westwards = Way::new(game.piece((70, 20)), true);
    game.build(Order::OneWay(westwards, true)).unwrap();
    game.open_line(&["A", "B"], 1);
    game.run_until(|game| east(game, train(0)) > 70.0);
    assert_eq!(game.rail().front_car(train(0), 1.0).unwrap().position.y, 21.5);

    let mut game = single_track(1);
    let westwards = Way::new(game.piece((70, 20)), true);
    game.build(Order::OneWay(westwards, true)).unwrap();
    assert!(matches!(
        game.line_with(&["A", "B"], 1, |_| {}),
        Err(CommandError::Route(RouteError::NoRoute { .. }))
    ));
}

#[test]
fn a_train_that_leaves_the_track_to_make_way_is_counted_and_told_of() {
    for (platforms, is_told) in [(1, true), (2, false)] {
        let mut game = crate::layouts::map("");
        game.lay((4, 20), (150, 20), false).unwrap();
        game.station("A", (4, 20), 2).unwrap();
        game.station("B", (147, 20), platforms).unwrap();
        for _ in 0..2 {
            game.line_with(&["A", "B"], 1, |line| line.stops[1].dwell = Some(7200)).unwrap();
        }
        game.run(3000);
        let told =
            game.news().filter(|news| matches!(news.story, ensen_sim::Story::SteppedAside(_)));
        assert_eq!([told.count() > 0, game.rail().tally().stepped_aside > 0], [is_told; 2]);
    }
}

/// Three branches join one after another, into a terminus that cannot take them all.
#[test]
fn lines_get_fair_turns_at_a_crowded_terminus() {
    let mut game = crate::layouts::map("");
    game.lay((4, 10), (155, 10), true).unwrap();
    game.station("Central", (4, 10), 2).unwrap();
    for branch in 0..4 {
        let (name, x, y) = (format!("End {branch}"), 24 + 22 * branch, 56 - 10 * branch);
        let far = if branch == 3 { 10 } else { y };
        if branch < 3 {
            game.lay((x, 11), (150, y + 1), false).unwrap();
            game.lay((x + 4, 10), (150, y), false).unwrap();
        }
        game.station(&name, (151, far), 2).unwrap();
        let slow = |line: &mut ensen_sim::Line| {
            (line.stops[0].dwell, line.formation.cars) = (Some(600), 2)
        };
        game.line_with(&["Central", &name], 6, slow).unwrap();
    }
    game.run(3000);
    let (central, log) = (game.id("Central"), game.run(9000));
    let departures = [0, 1, 2, 3].map(|line| log.departures(line, central).len());
    let (least, most) = (departures.iter().min().unwrap(), departures.iter().max().unwrap());
    assert!(*least > 10 && 2 * most < 3 * least, "{departures:?}");
}

/// The last two stations have one platform each, and three other lines are always after them.
#[test]
fn a_line_gets_its_turn_to_start_on_a_crowded_single_track() {
    let mut game = crate::layouts::map(r#"start: "05:00""#);
    game.lay((10, 20), (142, 20), false).unwrap();
    for (name, x, tracks) in [("A", 10, 2), ("B", 43, 2), ("C", 89, 1), ("D", 139, 1)] {
        game.station(name, (x, 20), tracks).unwrap();
    }
    game.open_line(&["A", "B", "C", "D"], 2);
    let lines: [(&[&str], _, _); 3] =
        [(&["B", "C"], 20, "05:06"), (&["A", "C", "D"], 30, "05:32"), (&["C", "D"], 20, "05:03")];
    for (stops, minutes, first) in lines {
        let timetable =
            crate::journeys::timetable([crate::journeys::every(minutes, first, "28:00")]);
        game.line_with(stops, 1, |line| line.timetable = timetable).unwrap();
    }
    let (station, log) = (game.id("C"), game.run(14_400));
    let departures = [0, 1, 2, 3].map(|line| log.departures(line, station).len());
    assert!(
        departures.iter().all(|&count| count >= 4),
        "{departures:?}{}",
        crate::inspector::describe(&game)
    );
}

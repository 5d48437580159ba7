//! What the solver must find: platforms, loops, overtakes, connections and peaks.

use std::time::Instant;

use ensen_planning::services::{self, Addition};
use ensen_planning::{Answer, Loop, Survey, Wish};
use ensen_sim::{Actor, Command, DAY, Game, History, Hold, Line, LineId};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::journeys::{every, timetable};
use crate::layouts::{CATALOGUE, single_track};
use crate::player::Player;
use crate::services::{MAIN, add, change, keeps_its_timetables, main_line};
use crate::workbench::{adopt, kinds, railway, wish};

/// Takes up the answer, and checks it in the diagram and on the track.
fn solve_and_run(game: &mut Game, wish: &Wish) {
    let answer = wish.attempt(game);
    let Answer::Solved(solution) = answer else { panic!("{answer:?}") };
    adopt(game, solution);
    assert_eq!(kinds(game).first(), None);
    game.pass(1);
    keeps_its_timetables(game, if game.clock().rate == 1 { 2 } else { 6 });
}

/// Single track with loops at stations and between them, or double with stations of four tracks.
fn random_layout(random: &mut Random) -> Game {
    let (is_double, count, mut x) = (random.random(), random.random_range(4..=7), 6);
    let stations: Vec<_> = (0..count)
        .map(|number| {
            let tracks = match is_double {
                _ if number == 0 || number + 1 == count => 2,
                true => *[2, 4, 4].choose(random).unwrap(),
                false => *[1, 2, 2, 3].choose(random).unwrap(),
            };
            let next = x + random.random_range(34..56);
            (std::mem::replace(&mut x, next), tracks)
        })
        .collect();
    let mut game = railway(
        6,
        is_double,
        &stations,
        &[1, 3, 2][..random.random_range(1..=2) + usize::from(is_double)],
    );
    for [from, to] in stations.array_windows().filter(|_| !is_double && random.random()) {
        game.passing_loop(((from.0 + to.0) / 2, 20)).unwrap();
    }
    game
}

/// Lines that run on time at an interval, found by trial and error with no help from the solver.
fn has_a_timetable(game: &Game, minutes: u16, random: &mut Random) -> bool {
    let mut game = game.adapted().into_owned();
    for place in Loop::along(&game, MAIN).iter().rev().filter(|_| random.random_bool(0.8)) {
        let commands = services::wait_at(&game, MAIN, place).unwrap();
        History::default().apply_all(&mut game, Actor::PLAYER, &commands).unwrap();
        game.adapt();
    }
    let ids: Vec<LineId> = game.lines().map(|it| it.0).collect();
    for &id in &ids {
        let route = game.rail().route(id).unwrap().unwrap().clone();
        let mut line = Line {
            timetable: timetable([every(minutes, "06:00", "23:00")]),
            trains: 40,
            ..game.line(id).unwrap().clone()
        };
        (0..line.call_count()).for_each(|call| {
            line.set_platforms(call, vec![route.berths(call).choose(random).unwrap().platform])
        });
        if game.apply(Actor::PLAYER, &Command::SetLine(id, Some(line))).is_err() {
            return false;
        }
        game.adapt();
    }
    let (mut survey, noon) =
        (Survey::along(&game, MAIN).unwrap(), 14 * 3600..14 * 3600 + 60 * i64::from(minutes));
    let mut fewest = usize::MAX;
    for _ in 0..300 {
        let id = *ids.choose(random).unwrap();
        let before = survey.schedule(id).unwrap().line.clone();
        let mut line = before.clone();
        match random.random_range(0..line.call_count()) {
            0 => {
                line.timetable = timetable([every(
                    minutes,
                    &format!("06:{:02}", random.random_range(0..minutes.min(60))),
                    "23:00",
                )])
            }
            call => line.set_dwell(
                call,
                random.random_range(60..=20 * i64::from(minutes)),
                &game.clock(),
            ),
        }
        survey.retime(id, line);
        match survey.conflicts(noon.clone()).len() {
            count if count <= fewest => fewest = count,
            _ => survey.retime(id, before),
        }
        if fewest == 0 {
            break;
        }
    }
    if fewest > 0 {
        return false;
    }
    for (id, schedule) in survey.schedules() {
        game.apply(Actor::PLAYER, &Command::SetLine(id, Some(schedule.line.clone()))).ok();
    }
    game.pass(8);
    let tally = game.rail().tally();
    tally.timed > 30 && tally.on_time == tally.timed && tally.stepped_aside == 0
}

#[test]
fn a_request_is_solved_if_a_timetable_for_it_has_run_on_time() {
    let (mut solved, mut slowest, mut failed) = (0, 0.0_f64, Vec::new());
    for seed in 0.. {
        let mut random = Random::seed_from_u64(seed);
        let mut game = random_layout(&mut random);
        let mut intervals = [10, 12, 15, 20, 24, 30, 40, 50, 60, 80].into_iter();
        let Some(minutes) = intervals.find(|&minutes| has_a_timetable(&game, minutes, &mut random))
        else {
            continue;
        };
        let started = Instant::now();
        let answer = wish(&vec![minutes; game.lines().count()]).attempt(&game);
        slowest = slowest.max(started.elapsed().as_secs_f64());
        let Answer::Solved(solution) = answer else {
            failed.push((seed, minutes, format!("{answer:?}")[..150].to_owned()));
            continue;
        };
        adopt(&mut game, solution);
        assert_eq!(kinds(&game).first(), None, "seed {seed}");
        game.pass(6);
        assert_eq!(game.rail().tally().on_time, game.rail().tally().timed, "seed {seed}");
        solved += 1;
        if solved == 100 {
            break;
        }
    }
    println!("the slowest took {slowest:.2} s");
    assert_eq!(failed, []);
}

#[test]
fn a_local_and_an_express_share_the_metropolis_every_half_hour() {
    let mut game = ensen_formats::open("metropolis".as_ref(), &CATALOGUE).unwrap().game;
    let local = game.line(MAIN).unwrap().clone();
    let stops = [0, 3, 5, 7].map(|stop| local.stops[stop].clone()).into();
    game.apply(
        Actor::Editor,
        &Command::SetLine(LineId(1), Some(Line { name: "Express".into(), stops, ..local })),
    )
    .unwrap();
    let answer = wish(&[30, 30]).attempt(&game);
    assert!(matches!(answer, Answer::Solved(_)), "{answer:?}");
}

#[test]
fn three_lines_every_twenty_minutes_share_stations_of_four_tracks() {
    let stations = [6, 50, 90, 130, 174].map(|x| (x, 4));
    solve_and_run(&mut railway(6, true, &stations, &[1, 2, 4]), &wish(&[20, 20, 20]));
}

#[test]
fn loops_with_no_station_are_used_and_cost_nothing() {
    let mut game = railway(6, false, &[(6, 1), (150, 1)], &[1]);
    assert!(matches!(wish(&[20]).attempt(&game), Answer::Impossible { .. }));
    [42, 78, 114].into_iter().for_each(|x| drop(game.passing_loop((x, 20)).unwrap()));
    let Answer::Solved(solution) = wish(&[20]).attempt(&game) else { panic!("unsolved") };
    assert!(
        !solution.namings.is_empty()
            && solution
                .namings
                .iter()
                .all(|it| game.prepare(Actor::PLAYER, it).unwrap().price() == 0)
    );
    solve_and_run(&mut game, &wish(&[20]));
}

#[test]
fn connections_are_kept_all_day_when_half_the_trains_run_only_in_the_peaks() {
    let mut game = main_line(0.0);
    game.template(Some("Junction"), (74, 20), 6, 4).unwrap();

    change(&mut game, LineId(1), |line| line.stops[0].hold = Some(Hold::ToConnectWith(MAIN)));
    solve_and_run(&mut game, &Wish { off_peak: 2, ..wish(&[30, 30]) });
    let (junction, log) = (game.id("Junction"), game.run(8 * 600));
    let arrivals: Vec<_> = game
        .fleet()
        .roster(MAIN)
        .iter()
        .flat_map(|&it| log.arrivals(it))
        .filter(|it| it.1 == junction)
        .collect();
    let left = log.departures(1, junction);
    assert!(
        left[1..].iter().all(|time| arrivals.iter().any(|it| (60..=420).contains(&(time - it.0)))),
        "{left:?} {arrivals:?}"
    );
    let trips = |from: i64| {
        game.line(MAIN)
            .unwrap()
            .starts_after(from * 3600)
            .take_while(|&it| it <= (from + 2) * 3600)
            .count()
    };
    assert_eq!([trips(7), trips(12), trips(5 * 24 + 7)], [4, 2, 2]);
}

#[test]
fn a_local_that_is_to_be_overtaken_at_a_stop_is() {
    let mut game = railway(6, true, &[(6, 2), (50, 2), (90, 4), (130, 2), (174, 2)], &[1, 4]);
    change(&mut game, MAIN, |line| line.stops[2].hold = Some(Hold::ToBeOvertakenBy(LineId(1))));
    solve_and_run(&mut game, &wish(&[60, 60]));
    let (ends, log) = (["S0", "S4"].map(|it| game.id(it)), game.run(3000));
    let arrivals = |line| {
        game.fleet()
            .roster(line)
            .iter()
            .flat_map(|&it| log.arrivals(it))
            .filter(|it| it.1 == ends[1])
            .map(|it| it.0)
            .collect::<Vec<_>>()
    };
    let local = log.departures(0, ends[0])[0];
    let express = log.departures(1, ends[0]).into_iter().find(|&time| time > local).unwrap();
    let first_after =
        |line, time: i64| arrivals(line).into_iter().filter(|&at| at > time).min().unwrap();
    assert!(first_after(LineId(1), express) < first_after(MAIN, local + 1200));
}

#[test]
fn patterns_and_portions_are_solved_with_their_lines() {
    for addition in
        [Addition::WayBack, Addition::Rapid, Addition::PeakCars, Addition::Portion(LineId(1))]
    {
        println!("{addition:?}");
        let mut game = main_line(0.0);
        let id = add(&mut game, addition);
        game.apply(Actor::PLAYER, &Command::SetLine(LineId(1), None)).unwrap();
        solve_and_run(&mut game, &Wish { intervals: [(MAIN, 24), (id, 24)].into(), ..wish(&[]) });
        let line = game.line(id).unwrap();
        let starts: Vec<_> = line.starts_after(DAY + 7 * 3600).take(2).collect();
        assert_eq!(starts[1] - starts[0], 24 * 60);
    }
}

#[test]
fn the_bottleneck_is_where_more_track_would_help_and_the_nearest_request_fits() {
    let mut game = single_track(2);
    game.station("Middle", (40, 20), 2).unwrap();
    game.open_line(&["A", "Middle", "B"], 0);
    let Answer::Impossible { bottleneck, nearest, .. } = wish(&[15]).solve(&game) else {
        panic!("it fits")
    };
    let (mut between, expected) = (bottleneck.between, ["B", "Middle"].map(|it| game.id(it)));
    between.sort();
    assert_eq!(between, expected);
    let (nearest, solution) = nearest.unwrap();
    assert!(
        (15..nearest.intervals[&MAIN] - 1)
            .all(|minutes| !matches!(wish(&[minutes]).attempt(&game), Answer::Solved(_)))
    );
    adopt(&mut game, solution);
    keeps_its_timetables(&mut game, 4);
}

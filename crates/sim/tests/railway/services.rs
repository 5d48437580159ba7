//! Patterns of a line, the times of its calls, and the trains that they take.

use ensen_planning::services::{self, Addition};
use ensen_planning::{Answer, Duties, Loop, Turn, Warning, warnings};
use ensen_sim::{Actor, Command, CommandError, DAY, Event, Game, History, Line, LineError, LineId};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use crate::inspector;
use crate::journeys::{every, timetable};
use crate::layouts::{double_track, junction, map, save_and_load, single_track};
use crate::player::{Log, Player};
use crate::properties::seeds;

pub const MAIN: LineId = LineId(0);

/// Every 30 minutes to Far, with trains of three cars, and a line to Branch that has none.
pub fn main_line(density: f32) -> Game {
    let mut game = junction(density, "");
    game.line_with(&["A", "B", "Junction", "Far"], 3, |line| {
        (line.formation.cars, line.timetable) = (3, timetable([every(30, "05:30", "22:00")]));
    })
    .unwrap();
    game.open_line(&["Junction", "Branch"], 0);
    game
}

pub fn add(game: &mut Game, addition: Addition) -> LineId {
    let id = game.next_line();
    let commands = addition.commands(game, MAIN, format!("Added {}", id.0)).unwrap();
    History::default().apply_all(game, Actor::PLAYER, &commands).unwrap();
    id
}

pub fn change(game: &mut Game, id: LineId, change: impl FnOnce(&mut Line)) {
    let mut line = game.line(id).unwrap().clone();
    change(&mut line);
    game.apply(Actor::PLAYER, &Command::SetLine(id, Some(line))).unwrap();
}

/// Runs for some hours, and checks that each trip of them leaves each call within a minute of its time.
pub fn keeps_its_timetables(game: &mut Game, hours: i64) -> Log {
    let (start, log) =
        (game.clock().now(), game.run(hours as u64 * 3600 / u64::from(game.clock().rate)));
    for (id, line) in game.lines() {
        let (offsets, end) = (&game.rail().service(id).unwrap().offsets, game.clock().now() - 60);
        for trip in line.starts_after(start).take_while(|&trip| trip < end) {
            for (call, due) in (0..line.call_count())
                .map(|call| (call, trip + offsets[call]))
                .filter(|it| it.1 < end)
            {
                let left = log.departures(id.0, line.call(call).station);
                assert!(
                    left.iter().any(|at| (due..=due + 60).contains(at)),
                    "{}: call {call} of {trip}, due {due}: {left:?}{}",
                    line.name,
                    inspector::describe(game)
                );
            }
        }
    }
    assert_eq!(game.rail().tally().stepped_aside, 0);
    inspector::check_no_car_is_lost(game);
    inspector::check_all_accounted_for(game);
    game.audit().unwrap();
    log
}

#[test]
fn each_ready_made_pattern_runs_on_time_with_the_lines_own_trains() {
    for addition in [
        Addition::Rapid,
        Addition::EarlyTrain(3),
        Addition::EarlyTrain(2),
        Addition::WayBack,
        Addition::Through(LineId(1)),
    ] {
        let mut game = main_line(0.4);
        let id = add(&mut game, addition);
        assert_eq!((game.line(id).unwrap().trains, game.fleet().roster(id).len()), (0, 0));
        let log = keeps_its_timetables(&mut game, 5);
        let first = game.line(id).unwrap().stops[0].station;
        assert!(!log.departures(id.0, first).is_empty(), "{addition:?}");
        let mut reopened = save_and_load(&game);
        game.run(600);
        reopened.run(600);
        assert_eq!(game.state_hash(), reopened.state_hash(), "{addition:?}");
    }
}

#[test]
fn a_short_working_needs_a_crossover_and_then_turns_back_there() {
    let mut game = main_line(0.4);
    let (junction, id) = (game.id("Junction"), add(&mut game, Addition::ShortWorking(2)));
    let warned = |game: &Game| warnings(game, game.adapted().rail().service(id).unwrap(), None);
    assert!(
        matches!(warned(&game)[..], [Warning::NoCrossover(station, _)] if station == junction),
        "{:?}",
        warned(&game)
    );
    game.lay((70, 20), (62, 21), false).unwrap();
    assert_eq!(warned(&game), []);
    // Its minute was chosen for the track as it was.
    game.apply(Actor::PLAYER, &Command::SetLine(id, None)).unwrap();
    let id = add(&mut game, Addition::ShortWorking(2));
    let log = keeps_its_timetables(&mut game, 4);
    assert!(
        log.departures(id.0, junction).len() > 3 && log.departures(id.0, game.id("Far")).is_empty()
    );
}

#[test]
fn a_train_that_comes_in_one_way_stays_at_its_platform_to_go_back() {
    let mut game = main_line(0.0);
    add(&mut game, Addition::WayBack);
    game.pass(3);
    let (far, mut left) = (game.id("Far"), 0);
    for _ in 0..8000 {
        game.tick();
        left += game
            .events()
            .iter()
            .filter(|it| matches!(it, Event::LeftTrack { station, .. } if *station == Some(far)))
            .count();
    }
    assert_eq!(left, 0);
}

#[test]
fn people_ride_a_through_train_without_changing() {
    let mut game = main_line(0.6);
    let (through, [from, to]) =
        (add(&mut game, Addition::Through(LineId(1))), ["Branch", "A"].map(|it| game.id(it)));
    game.pass(3);
    let journeys = game.demand().journeys_from(from, game.clock().tick, 10);
    let journey = journeys.iter().find(|it| it.destination == to).unwrap();
    assert!(matches!(journey.rides[..], [ride] if ride.line == through));
    game.run_until(|game| {
        game.fleet().iter().flat_map(|it| &it.aboard).any(|it| (it.from, it.until) == (from, to))
    });
}

#[test]
fn a_call_keeps_the_time_that_it_is_given_and_shut_doors_take_nobody() {
    let mut game = main_line(0.6);
    change(&mut game, MAIN, |line| {
        line.set_departure(2, Some(20 * 60));
        line.stops[1].is_wait_only = true;
    });
    let (b, junction, log) =
        (game.id("B"), game.id("Junction"), keeps_its_timetables(&mut game, 4));
    assert!((0..10).contains(&(log.departures(0, junction)[0] - (5 * 60 + 50) * 60)));
    assert!(game.passengers().census().arrived > 50 && !log.departures(0, b).is_empty());
    assert_eq!(
        (game.passengers().life_at(b).unwrap().footfall, game.rail().departures(b, 5)),
        (0, Vec::new())
    );
}

#[test]
fn a_trip_is_cancelled_or_added_for_one_day_only() {
    let mut game = main_line(0.0);
    game.pass(2);
    let (now, [cancelled, extra]) = (game.clock().now(), [8 * 3600, 7 * 3600 + 900]);
    change(&mut game, MAIN, |line| {
        [cancelled, extra].into_iter().for_each(|start| line.toggle_trip(start, now))
    });
    let (a, log) = (game.id("A"), game.run(26 * 600));
    let left = |time: i64| log.departures(0, a).iter().any(|at| (time..time + 600).contains(at));
    assert_eq!(
        [cancelled, extra, cancelled + DAY, extra + DAY].map(left),
        [false, true, true, false]
    );
}

#[test]
fn a_line_keeps_its_patterns_whole() {
    let mut game = main_line(0.0);
    let id = add(&mut game, Addition::Rapid);
    game.pass(1);
    change(&mut game, MAIN, |line| line.formation.cars = 5);
    assert_eq!(game.line(id).unwrap().formation.cars, 5);
    let even = Line { timetable: None, ..game.line(MAIN).unwrap().clone() };
    for (new, error) in [(None, LineError::HasPatterns), (Some(even), LineError::NeedsTimetable)] {
        assert_eq!(
            game.prepare(Actor::PLAYER, &Command::SetLine(MAIN, new)),
            Err(CommandError::Line(error))
        );
    }
    game.pass(1);
    let (before, mut history, closing) =
        (game.state_hash(), History::default(), services::closing(&game, MAIN));
    history.apply_all(&mut game, Actor::PLAYER, &closing).unwrap();
    assert_eq!(game.lines().count(), 1);
    history.undo(&mut game).unwrap();
    assert_eq!(game.state_hash(), before);
}

/// The trips, less the most pairs of them that one train can make in a row.
fn fewest_trains(turns: &[&Turn], transfer: i64) -> usize {
    fn pair(
        from: usize,
        follows: &[Vec<usize>],
        before: &mut [Option<usize>],
        seen: &mut [bool],
    ) -> bool {
        follows[from].iter().any(|&next| {
            let is_free = !std::mem::replace(&mut seen[next], true)
                && before[next].is_none_or(|other| pair(other, follows, before, seen));
            before[next] = if is_free { Some(from) } else { before[next] };
            is_free
        })
    }
    let can_follow = |a: &Turn, b: &Turn| {
        a.span.end + transfer * i64::from(a.ends[1] != b.ends[0]) <= b.span.start
    };
    let follows: Vec<Vec<usize>> = turns
        .iter()
        .map(|a| (0..turns.len()).filter(|&b| can_follow(a, turns[b])).collect())
        .collect();
    let mut before = vec![None; turns.len()];
    turns.len()
        - (0..turns.len())
            .filter(|&from| pair(from, &follows, &mut before, &mut vec![false; turns.len()]))
            .count()
}

#[test]
fn duties_take_the_fewest_trains_that_any_chaining_could_and_those_are_enough() {
    let mut moved_empty = 0;
    for seed in seeds() {
        let (mut random, mut game) = (Random::seed_from_u64(seed), map(r#"start: "04:00""#));
        // Each pattern has a track of its own, so that only the want of a train can make one late.
        for row in 20..24 {
            game.lay((4, row), (150, row), false).unwrap();
        }
        for (name, x) in [("A", 30), ("B", 70), ("C", 120)] {
            game.station(name, (x, 20), 4).unwrap();
        }
        for track in 0..4 {
            let stops = [["A", "B"], ["B", "A"], ["B", "C"], ["C", "A"], ["A", "C"]]
                [random.random_range(0..5)];
            let first = format!("0{}:{}", random.random_range(5..9), random.random_range(10..60));
            let (period, is_one_way) =
                (every(random.random_range(35..120), &first, "13:00"), random.random());
            game.line_with(&stops, 0, |line| {
                (line.timetable, line.is_one_way, line.pattern_of) =
                    (timetable([period]), is_one_way, (track > 0).then_some(MAIN));
                line.stops.iter_mut().for_each(|stop| stop.platforms = vec![track + 1]);
            })
            .unwrap();
        }
        game.adapt();
        let family =
            game.lines().map(|(id, _)| (id, game.rail().service(id).unwrap())).collect::<Vec<_>>();
        let duties = Duties::of(family.into_iter(), (0..DAY, &game.clock()), usize::MAX);
        let turns: Vec<&Turn> = duties.trains.iter().flatten().collect();
        assert_eq!(duties.trains.len(), fewest_trains(&turns, duties.transfer), "seed {seed}");
        moved_empty += duties
            .trains
            .iter()
            .flat_map(|it| it.array_windows())
            .filter(|[a, b]| a.ends[1] != b.ends[0])
            .count();
        println!("seed {seed}");
        change(&mut game, MAIN, |line| line.trains = duties.trains.len() as u16);
        keeps_its_timetables(&mut game, 10);
    }
    assert!(moved_empty > seeds().count());
}

#[test]
fn a_train_waits_for_its_time_at_a_loop_with_no_station() {
    let mut game = single_track(1);
    game.passing_loop((72, 20)).unwrap();
    game.line_with(&["A", "B"], 1, |line| {
        line.timetable = timetable([every(90, "09:10", "23:00")])
    })
    .unwrap();
    let (money, [place]) = (game.money(), &Loop::along(&game.adapted(), MAIN)[..]) else {
        panic!("it has one loop")
    };
    let commands = services::wait_at(&game, MAIN, place).unwrap();
    History::default().apply_all(&mut game, Actor::PLAYER, &commands).unwrap();
    assert_eq!(game.money(), money);
    change(&mut game, MAIN, |line| line.set_departure(1, Some(25 * 60)));
    let (station, log) =
        (game.line(MAIN).unwrap().stops[1].station, keeps_its_timetables(&mut game, 2));
    assert!(
        game.world().is_yard(station)
            && (0..10).contains(&(log.departures(0, station)[0] - (9 * 60 + 35) * 60))
    );
}

#[test]
fn a_line_that_cannot_turn_back_is_told_where_it_needs_a_crossover() {
    let mut game = double_track();
    game.station("Middle", (70, 20), 2).unwrap();
    for (row, is_backward) in [(20, false), (21, true)] {
        let way = ensen_world::track::Way::new(game.piece((60, row)), is_backward);
        game.build(ensen_world::Order::OneWay(way, true)).unwrap();
    }
    let (middle, far) = (game.id("Middle"), game.piece((110, 20)));
    game.build(ensen_world::Order::Lift(far)).unwrap();
    let error = game.line_with(&["A", "Middle"], 1, |_| {}).unwrap_err();
    assert_eq!(error, CommandError::Route(ensen_sim::RouteError::NoCrossover { station: middle }));
}

#[test]
fn a_way_back_on_a_single_line_keeps_to_its_own_side_of_the_loop_and_its_times() {
    let mut game = crate::workbench::railway(10, false, &[(4, 1), (76, 2), (147, 1)], &[1]);
    let Answer::Solved(solution) = crate::workbench::wish(&[45]).solve(&game) else {
        panic!("unsolved")
    };
    crate::workbench::adopt(&mut game, solution);
    let back = add(&mut game, Addition::WayBack);
    game.adapt();
    let platforms = [MAIN, back].map(|id| {
        game.rail()
            .route(id)
            .unwrap()
            .unwrap()
            .berths(1)
            .iter()
            .map(|leg| leg.platform)
            .collect::<Vec<_>>()
    });
    assert!(platforms[0].iter().all(|it| !platforms[1].contains(it)), "{platforms:?}");
    keeps_its_timetables(&mut game, 5);
}

#[test]
fn patterns_that_are_added_one_after_another_leave_at_different_times() {
    let mut game = main_line(0.0);
    let ids = [MAIN, add(&mut game, Addition::Rapid), add(&mut game, Addition::Through(LineId(1)))];
    let mut starts = ids.map(|id| game.line(id).unwrap().next_start(12 * 3600).unwrap());
    starts.sort_unstable();
    assert!(starts.array_windows().all(|[first, next]| next - first >= 120), "{starts:?}");
}

#[test]
fn cars_for_the_peak_keep_their_trips_when_the_host_is_moved_back_and_forth() {
    let mut game = main_line(0.0);
    change(&mut game, MAIN, |line| line.formation.cars = 4);
    let id = add(&mut game, Addition::PeakCars);
    let trips =
        |game: &Game| game.line(id).unwrap().starts_after(0).take_while(|&it| it < DAY).count();
    let before = trips(&game);
    for minutes in [-11, 7, 13, -9] {
        let mut line = game.line(MAIN).unwrap().clone();
        line.timetable.as_mut().unwrap().shift(minutes);
        let commands = services::change_with_portions(&game, MAIN, line);
        History::default().apply_all(&mut game, Actor::PLAYER, &commands).unwrap();
        assert_eq!(trips(&game), before, "{minutes}");
    }
}

#[test]
fn a_stations_sheet_leaves_out_trains_that_only_wait_there() {
    let (mut game, folder) = (main_line(0.0), tempfile::tempdir().unwrap());
    change(&mut game, MAIN, |line| line.stops[1].is_wait_only = true);
    let (path, station) = (folder.path().join("b.csv"), game.id("B"));
    ensen_formats::write_station_sheet(&path, &game, station).unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap().lines().count(), 1);
}

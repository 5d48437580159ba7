//! Spacing, timetables, and waiting for other trains.

use ensen_sim::{
    Actor, ClockTime, Command, DAY, Days, Event, Game, Hold, LineId, Period, Single,
    TICKS_PER_SECOND, Timetable, Wait,
};

use crate::layouts::{double_track, map, save_and_load, single_track, train};
use crate::player::Player;

const MINUTE: ClockTime = 60;
const HOUR: ClockTime = 3600;

fn period(days: Days, first: &str, last: &str, every: u16) -> Period {
    Period { days, first: first.parse().unwrap(), last: last.parse().unwrap(), every }
}

fn every(minutes: u16, first: &str) -> Option<Timetable> {
    Some(Timetable {
        periods: vec![period(Days::Daily, first, "23:59", minutes)],
        singles: Vec::new(),
    })
}

#[test]
fn trains_with_no_timetable_space_themselves_evenly() {
    let mut game = double_track();
    game.open_line(&["A", "B"], 3);
    game.run(1500);
    let departures = game.run(1500).departures(0, game.id("A"));
    let gaps: Vec<ClockTime> = departures.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let mean = gaps.iter().sum::<ClockTime>() / gaps.len() as ClockTime;
    assert!(gaps.len() > 12 && gaps.iter().all(|gap| (gap - mean).abs() * 5 < mean), "{gaps:?}");
}

#[test]
fn departures_follow_the_periods_the_days_and_the_single_times() {
    let timetable = Timetable {
        periods: vec![
            period(Days::Weekdays, "07:00", "07:45", 20),
            period(Days::Holidays, "23:30", "00:30", 60),
        ],
        singles: vec![
            Single { days: Days::Daily, at: "12:07".parse().unwrap() },
            Single { days: Days::Daily, at: "07:20".parse().unwrap() },
        ],
    };
    let on = |day: i64| -> Vec<String> {
        let departures = timetable.after(day * DAY - 1).take_while(|&time| time < (day + 1) * DAY);
        departures.map(|time| ensen_sim::TimeOfDay::of(time).to_string()).collect()
    };
    assert_eq!(on(4), ["07:00", "07:20", "07:40", "12:07"]);
    assert_eq!(on(5), ["07:20", "12:07", "23:30"]);
    assert_eq!(on(7), ["00:30", "07:00", "07:20", "07:40", "12:07"]);
}

#[test]
fn the_trains_that_a_timetable_is_said_to_need_keep_it_and_fewer_do_not() {
    let lateness = |spare: i32| {
        let mut game = double_track();
        game.line_with(&["A", "B"], 0, |line| line.timetable = every(12, "00:00")).unwrap();
        game.tick();
        let mut line = game.line(LineId(0)).unwrap().clone();
        let service = game.rail().service(LineId(0)).unwrap();
        let needed =
            ensen_planning::Duties::needed([(LineId(0), service)].into_iter(), &game.clock());
        line.trains = (needed as i32 + spare) as u16;
        game.apply(Actor::PLAYER, &Command::SetLine(LineId(0), Some(line))).unwrap();
        let departures = game.run(3000).departures(0, game.id("A"));
        departures
            .iter()
            .zip(0..)
            .map(|(time, n)| time - (9 * HOUR + n * 12 * MINUTE))
            .skip(3)
            .max()
            .unwrap()
    };
    assert!(lateness(0) <= 1 && lateness(-1) > 10 * MINUTE, "{} {}", lateness(0), lateness(-1));
}

#[test]
fn a_twenty_minute_cycle_never_drifts_after_a_hold_and_a_save() {
    let mut game = map("");
    game.lay((4, 20), (48, 20), false).unwrap();
    game.station("A", (4, 20), 1).unwrap();
    game.station("B", (45, 20), 1).unwrap();
    game.line_with(&["A", "B"], 1, |line| line.timetable = every(20, "00:10")).unwrap();
    game.tick();
    let round = game.rail().service(LineId(0)).unwrap().round_time();
    assert!((13 * MINUTE..=15 * MINUTE).contains(&round), "{round}");

    let (start, mut departures) = (game.id("A"), Vec::new());
    while departures.len() < 1000 {
        game.tick();
        match game.clock().tick / TICKS_PER_SECOND {
            2030 | 2430 if game.clock().tick.is_multiple_of(TICKS_PER_SECOND) => {
                drop(game.apply(
                    Actor::PLAYER,
                    &Command::Hold(train(0), game.clock().seconds() < 2400.0),
                ))
            }
            2500 => game = save_and_load(&game),
            _ => {}
        }
        if game.events().contains(&Event::Departed { vehicle: train(0), station: start, call: 0 }) {
            departures.push(game.clock().now());
        }
    }
    let late: Vec<usize> = (0..1000)
        .filter(|&n| departures[n] != 9 * HOUR + 10 * MINUTE + n as i64 * 20 * MINUTE)
        .collect();
    assert!(
        !late.is_empty() && late.len() < 10 && late.iter().all(|n| (10..20).contains(n)),
        "{late:?}"
    );
}

#[test]
fn a_train_out_of_service_leaves_its_platform_to_others_and_comes_back_in_time() {
    let mut game = single_track(1);
    let singles =
        ["09:05", "14:00"].map(|at| Single { days: Days::Daily, at: at.parse().unwrap() }).into();
    game.line_with(&["A", "B"], 1, |line| {
        line.timetable = Some(Timetable { periods: Vec::new(), singles })
    })
    .unwrap();
    game.run(600);
    let status = game.rail().status(train(0)).unwrap();
    assert_eq!(
        (status.is_on_track, status.wait, game.rail().reservation(train(0)).count()),
        (false, Some(Wait::Departure(14 * HOUR)), 0)
    );
    assert_eq!(game.run(3000).departures(0, game.id("A")), [14 * HOUR]);
}

#[test]
fn a_train_that_is_back_in_time_takes_the_next_departure_instead_of_a_spare() {
    let mut game = single_track(1);
    game.line_with(&["A", "B"], 3, |line| line.timetable = every(40, "00:00")).unwrap();
    let log = game.run(3000);
    assert!(log.arrivals(train(0)).len() > 10 && log.arrivals(train(1)).is_empty());
}

/// ```text
///        ╔══ M ══╗
/// A ═════╩═══════╩═════ B     and a second track for the way back
/// ```
fn main_line() -> Game {
    let mut game = double_track();
    game.station("M", (70, 19), 1).unwrap();
    game.lay((60, 20), (70, 19), false).unwrap();
    game.lay((73, 19), (84, 20), false).unwrap();
    game
}

#[test]
fn a_local_waits_to_be_overtaken_only_if_told_to() {
    let first_at_terminus = |hold: Option<Hold>| {
        let mut game = main_line();
        game.line_with(&["A", "M", "B"], 1, |line| {
            (line.is_circular, line.timetable, line.stops[1].hold) =
                (true, every(60, "00:05"), hold)
        })
        .unwrap();
        game.line_with(&["A", "B"], 1, |line| line.timetable = every(60, "00:12")).unwrap();
        let (log, terminus) = (game.run(400), game.id("B"));
        (0..2)
            .min_by_key(|&line| {
                log.arrivals(train(line)).iter().find(|arrival| arrival.1 == terminus).unwrap().0
            })
            .unwrap()
    };
    assert_eq!([None, Some(Hold::ToBeOvertakenBy(LineId(1)))].map(first_at_terminus), [0, 1]);
}

#[test]
fn a_train_waits_for_its_connection_but_not_for_one_that_is_far_off() {
    let leaves = |feeder_leaves: &str| {
        let mut game = map(r#"
            tracks: [(through: [(4, 20), (60, 20)]), (through: [(57, 21), (120, 21)])],
            stations: [
                (name: "A", platforms: [(from: (4, 20), to: (7, 20))]), (name: "C", platforms: [(from: (117, 21), to: (120, 21))]),
                (name: "B", platforms: [(from: (57, 20), to: (60, 20)), (from: (57, 21), to: (60, 21))]),
            ],
        "#);
        game.line_with(&["A", "B"], 1, |line| line.timetable = every(120, feeder_leaves)).unwrap();
        game.line_with(&["B", "C"], 1, |line| {
            (line.timetable, line.stops[0].hold) =
                (every(120, "09:10"), Some(Hold::ToConnectWith(LineId(0))))
        })
        .unwrap();
        let log = game.run(500);
        (log.arrivals(train(0))[0].0, log.departures(1, game.id("B"))[0])
    };
    let (feeder_arrives, connection_leaves) = leaves("09:07");
    assert!(
        feeder_arrives > 9 * HOUR + 10 * MINUTE
            && (feeder_arrives..feeder_arrives + 2 * MINUTE).contains(&connection_leaves)
    );
    assert_eq!(leaves("09:30").1, 9 * HOUR + 10 * MINUTE);
}

#[test]
fn the_departure_board_is_kept() {
    let mut game = double_track();
    game.station("M", (70, 20), 2).unwrap();
    game.line_with(&["A", "M", "B"], 3, |line| line.timetable = every(15, "00:00")).unwrap();
    game.run(500);
    let station = game.id("M");
    let board: Vec<ClockTime> =
        game.rail().departures(station, 8).iter().map(|departure| departure.time).collect();
    let departures = game.run(900).departures(0, station);
    assert!(
        board
            .iter()
            .zip(&departures)
            .filter(|(promised, kept)| (0..=2).contains(&(*kept - *promised)))
            .count()
            == 8,
        "{board:?} {departures:?}"
    );
}

#[test]
fn the_board_keeps_a_departure_that_is_overdue_and_will_still_run() {
    let mut game = double_track();
    game.line_with(&["A", "B"], 1, |line| line.timetable = every(20, "00:00")).unwrap();
    game.run_until(|game| {
        game.rail().status(train(0)).is_some_and(|status| status.speed_kmh > 0.0)
    });
    game.apply(Actor::PLAYER, &Command::Hold(train(0), true)).unwrap();
    game.run(300);
    let (station, now) = (game.id("A"), game.clock().now());
    let next = game.rail().departures(station, 1)[0];
    assert!(next.time < now && next.delay == now - next.time, "{next:?} at {now}");
}

#[test]
fn a_game_that_opens_in_the_day_finds_its_trains_where_the_timetable_has_them() {
    let mut game = crate::layouts::corridor(0.0);
    let times = crate::journeys::timetable([crate::journeys::every(15, "05:30", "23:00")]);
    game.line_with(&["A", "B", "C", "D"], 6, |line| line.timetable = times).unwrap();
    let [mut early, late] = ["05:00", "07:07"].map(|start| {
        let rules =
            ensen_sim::ScenarioRules { start: start.parse().unwrap(), ..game.rules().clone() };
        let lines = game.lines().map(|(_, line)| line.clone()).collect();
        ensen_sim::Game::draft(game.world().clone(), rules, lines).started()
    });
    early.run_until(|game| game.clock().now() >= late.clock().now());
    let [expected, found] = [&early, &late].map(|game| {
        let trips = game.fleet().iter().filter(|it| {
            it.place.is_some() && it.duty.timetabled_start() < Some(late.clock().now())
        });
        let places = trips.map(|it| (it.duty.timetabled_start(), crate::player::east(game, it.id)));
        places.collect::<std::collections::BTreeMap<_, _>>()
    });
    assert!(found.len() >= 3 && found.keys().eq(expected.keys()), "{found:?} {expected:?}");
    assert!(
        found.iter().all(|(trip, east)| (east - expected[trip]).abs() < 3.0),
        "{found:?} {expected:?}"
    );
    assert_eq!((late.clock().tick, late.money()), (0, late.rules().money));
}

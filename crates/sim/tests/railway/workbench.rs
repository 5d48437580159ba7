//! The workbench's predictions, checked against the running game.

use ensen_sim::{
    Actor, ClockTime, Command, DAY, Days, Game, Line, LineId, Period, TimeOfDay, Timetable,
};
use std::collections::BTreeMap;

use ensen_planning::{Answer, Cause, ConflictKind, Forecast, Journal, Solution, Survey, Wish};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::layouts::{CATALOGUE, corridor, single_track, train};
use crate::player::Player;

const FIRST: TimeOfDay = TimeOfDay(6 * 60);

fn every(minutes: u16) -> Option<Timetable> {
    let period =
        Period { days: Days::Daily, first: FIRST, last: TimeOfDay(23 * 60), every: minutes };
    Some(Timetable { periods: vec![period], singles: Vec::new() })
}

pub fn wish(intervals: &[u16]) -> Wish {
    Wish {
        intervals: (0..).map(LineId).zip(intervals.iter().copied()).collect(),
        first: FIRST,
        last: TimeOfDay(23 * 60),
        off_peak: 1,
    }
}

/// Stations at these places along one row, with so many tracks each. Line `n` calls at each
/// station that `calls[n]` divides the number of, and at the last.
pub fn railway(rate: u16, is_double: bool, stations: &[(i32, u8)], calls: &[usize]) -> Game {
    let end = stations[stations.len() - 1].0 + 3;
    let text = format!(
        "(version: 1, size: ({}, 32), money: 1000000000, start: \"05:00\", clock_rate: {rate})",
        end + 8
    );
    let mut game = ensen_formats::scenario::read("test", text.as_bytes(), &CATALOGUE).unwrap().game;
    for from in (stations[0].0..end).step_by(100) {
        game.lay((from, 20), ((from + 100).min(end), 20), is_double).unwrap();
    }
    let names: Vec<String> = (0..stations.len()).map(|number| format!("S{number}")).collect();
    for (name, &(x, tracks)) in names.iter().zip(stations) {
        game.station(name, (x, if tracks == 4 { 19 } else { 20 }), tracks).unwrap();
    }
    for &step in calls {
        let stops = names
            .iter()
            .enumerate()
            .filter(|(number, _)| number % step == 0 || number + 1 == names.len());
        game.open_line(&stops.map(|(_, name)| name.as_str()).collect::<Vec<_>>(), 0);
    }
    game
}

pub fn adopt(game: &mut Game, solution: Solution) {
    solution.commands().for_each(|command| drop(game.apply(Actor::PLAYER, &command).unwrap()));
}

pub fn kinds(game: &Game) -> Vec<ConflictKind> {
    let conflicts = Survey::along(game, LineId(0)).unwrap().conflicts(0..DAY);
    conflicts.iter().map(|conflict| conflict.kind).collect()
}

pub fn worst_delay(game: &Game) -> ClockTime {
    let lines = Forecast::of(game.clone(), |_| true).unwrap().lines;
    let punctuality: Vec<_> = lines.values().map(|line| line.punctuality.unwrap()).collect();
    assert!(punctuality.iter().all(|line| line.departures >= 16), "{punctuality:?}");
    punctuality.iter().map(|line| line.worst).max().unwrap()
}

#[test]
fn solved_timetables_run_a_day_within_a_minute() {
    let mut solved = BTreeMap::new();
    for seed in 0..48 {
        let mut chance = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (rate, is_double) = (if seed % 2 == 0 { 1 } else { 6 }, seed % 4 < 2);
        let (count, mut x) = (chance.random_range(3..=7), 6);
        let stations = (0..count).map(|number| {
            let is_end = number == 0 || number + 1 == count;
            let tracks = match is_double {
                true => {
                    if is_end || chance.random_bool(0.5) {
                        2
                    } else {
                        4
                    }
                }
                false => 1 + u8::from(chance.random_bool(0.8)),
            };
            let next = x + chance.random_range(26..50);
            (std::mem::replace(&mut x, next), tracks)
        });
        let stations: Vec<_> = stations.collect();
        let calls = &[1, 3][..chance.random_range(1..=2)];
        let mut game = railway(rate, is_double, &stations, calls);
        let local =
            [[3, 4, 5, 10], [15, 20, 30, 60]][usize::from(rate == 6)][chance.random_range(0..4)];
        let Answer::Solved(lines) = wish(&[local, 2 * local][..calls.len()]).attempt(&game) else {
            continue;
        };
        adopt(&mut game, lines);
        assert_eq!(kinds(&game).first(), None, "seed {seed}");
        let worst = worst_delay(&game);
        assert!(worst <= 60, "seed {seed}: {worst} s late");
        *solved.entry((rate, is_double)).or_insert(0) += 1;
    }
    assert!(solved.len() == 4 && solved.values().all(|&count| count >= 4), "{solved:?}");
}

#[test]
fn twenty_stations_are_solved_where_a_timetable_is_known() {
    for is_double in [false, true] {
        let stations: Vec<_> = (0..20).map(|number| (6 + 36 * number, 2)).collect();
        let mut game = railway(1, is_double, &stations, &[1]);
        // Found by trying one length of stop after another, with no help from the solver.
        let mut line = Line {
            timetable: every(if is_double { 3 } else { 6 }),
            trains: 60,
            ..game.line(LineId(0)).unwrap().clone()
        };
        let mut survey = Survey::along(&game, LineId(0)).unwrap();
        let dwells = (15..200)
            .step_by(5)
            .flat_map(|dwell| (15..200).step_by(15).map(move |turn| (dwell, turn)));
        let known = dwells.into_iter().find(|&(dwell, turn)| {
            line.stops.iter_mut().for_each(|stop| stop.dwell = Some(dwell));
            (line.stops[0].dwell, line.stops[19].dwell) = (None, Some(turn));
            survey.retime(LineId(0), line.clone());
            survey.conflicts(12 * 3600..13 * 3600).is_empty()
        });
        assert!(known.is_some());
        let Answer::Solved(lines) = wish(&[if is_double { 3 } else { 6 }]).attempt(&game) else {
            panic!("unsolved")
        };
        adopt(&mut game, lines);
        assert!(worst_delay(&game) <= 60);
    }
}

/// Tries every time on the solver's grid at each of the three calls after the first.
fn exists(game: &Game, minutes: u16) -> bool {
    let (mut survey, grid) = (Survey::along(game, LineId(0)).unwrap(), wish(&[minutes]).grid());
    let plain = survey.schedule(LineId(0)).unwrap().clone();
    let steps = ClockTime::from(minutes) * 60 / grid;
    (0..steps.pow(3)).any(|choice| {
        let mut line = Line { timetable: every(minutes), trains: 50, ..plain.line.clone() };
        for call in 1..=3 {
            let to_grid = (plain.offsets[call - 1] - plain.offsets[call]).rem_euclid(grid);
            let wait = choice / steps.pow(call as u32 - 1) % steps * grid;
            line.set_dwell(
                call,
                plain.line.dwell(call, &game.clock()) + to_grid + wait,
                &game.clock(),
            );
        }
        survey.retime(LineId(0), line);
        survey.conflicts(12 * 3600..12 * 3600 + 600).is_empty()
    })
}

#[test]
fn impossible_agrees_with_trying_everything_and_the_remedy_works() {
    let mut outcomes = [0; 2];
    for (middle, tracks) in [(50, 1), (70, 1), (36, 2), (70, 2)] {
        for minutes in 2..=6 {
            let mut game = railway(1, false, &[(6, 1), (middle, tracks), (120, 1)], &[1]);
            let answer = wish(&[minutes]).solve(&game);
            let is_solved = matches!(answer, Answer::Solved(_));
            assert_eq!(
                is_solved,
                exists(&game, minutes),
                "{middle}, {tracks}, every {minutes}: {answer:?}"
            );
            outcomes[usize::from(is_solved)] += 1;
            if let (Answer::Impossible { remedy, bottleneck, .. }, 3..) = (answer, minutes) {
                let remedy = remedy
                    .unwrap_or_else(|| panic!("{middle}, {tracks}, {minutes}: {bottleneck:?}"));
                let money = game.money();
                remedy
                    .commands()
                    .for_each(|command| drop(game.apply(Actor::PLAYER, &command).unwrap()));
                assert!(remedy.price > 0 && money - game.money() > remedy.price);
                assert!(worst_delay(&game) <= 60);
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count >= 5), "{outcomes:?}");
}

#[test]
fn each_kind_of_conflict_is_named_and_does_delay_a_train() {
    let timed = |mut game: Game, lines: &[(u16, u16, i64)], dwell: Option<u16>| {
        for &(minutes, trains, shift) in lines {
            let change = |line: &mut Line| {
                line.timetable = every(minutes);
                line.timetable.iter_mut().for_each(|timetable| timetable.shift(shift));
                line.stops[1].dwell = dwell;
            };
            game.line_with(&["A", "B"], trains, change).unwrap();
        }
        game
    };
    let double = || crate::layouts::double_track();
    let cases = [
        (ConflictKind::Opposing, timed(single_track(2), &[(90, 2, 0), (90, 2, 25)], None)),
        (ConflictKind::Headway, timed(double(), &[(90, 2, 0), (90, 2, 1)], None)),
        (ConflictKind::Platform, timed(double(), &[(20, 9, 0)], Some(3000))),
        (ConflictKind::TurnRound, timed(double(), &[(20, 1, 0)], None)),
    ];
    for (kind, game) in cases {
        assert!(kinds(&game).contains(&kind), "{kind:?}: {:?}", kinds(&game));
        assert!(worst_delay(&game) > 60, "{kind:?}");
    }
    assert_eq!(kinds(&timed(single_track(2), &[(120, 1, 0), (120, 1, 60)], None)), []);
}

#[test]
fn a_rehearsal_ends_as_the_real_day_does() {
    let mut game = corridor(0.5);
    game.open_line(&["A", "B", "C", "D"], 2);
    game.pass(2);
    let today = Forecast::of(game.clone(), |_| true).unwrap();
    let line = Line { timetable: every(20), trains: 4, ..game.line(LineId(0)).unwrap().clone() };
    let draft = |game: &mut Game| {
        game.lay((20, 50), (60, 50), false).unwrap();
        game.apply(Actor::PLAYER, &Command::SetLine(LineId(0), Some(line.clone()))).unwrap();
    };
    let mut copy = game.clone();
    draft(&mut copy);
    let forecast = Forecast::of(copy, |_| true).unwrap();
    draft(&mut game);
    let arrived = game.passengers().census().arrived;
    game.pass(24);
    assert_eq!(
        (game.state_hash(), game.passengers().census().arrived - arrived),
        (forecast.state_hash, forecast.census.arrived)
    );
    assert_ne!(today.state_hash, forecast.state_hash);
}

#[test]
fn every_delay_after_a_train_is_held_leads_back_to_it() {
    for is_double in [false, true] {
        let mut game =
            railway(6, is_double, &[(6, 2), (40, 2), (76, 2), (110, 2), (150, 2)], &[1, 2]);
        let Answer::Solved(lines) =
            wish(if is_double { &[20, 40] } else { &[60, 60] }).attempt(&game)
        else {
            panic!("unsolved")
        };
        adopt(&mut game, lines);
        let (mut journal, held) = (Journal::default(), train(0));
        let mut pass = |game: &mut Game, until: ClockTime| {
            while game.clock().now() < until {
                journal.tick(game);
            }
        };
        pass(&mut game, 6 * 3600 + 900);
        game.apply(Actor::PLAYER, &Command::Hold(held, true)).unwrap();
        pass(&mut game, 7 * 3600 + 900);
        game.apply(Actor::PLAYER, &Command::Hold(held, false)).unwrap();
        pass(&mut game, 12 * 3600);
        let late =
            journal.visits().flat_map(|(id, visits)| visits.iter().map(move |visit| (id, visit)));
        let late: Vec<_> = late.filter(|(_, visit)| visit.delay > Some(60)).collect();
        assert!(late.iter().filter(|(id, _)| *id != held).count() > 8);
        for (id, visit) in late {
            let chain = journal.explain(id, visit.departed.unwrap());
            assert_eq!(
                chain.last().map(|first| (first.train, first.cause)),
                Some((held, Cause::Held)),
                "{id:?} {visit:?}: {chain:?}"
            );
            assert!(
                chain[0].train == id
                    && chain.windows(2).all(|pair| pair[0].cause.train() == Some(pair[1].train))
            );
        }
    }
}

#[test]
fn moving_one_departure_leaves_the_others() {
    let day = |timetable: &Timetable| {
        timetable.after(DAY - 1).take_while(|&time| time < 2 * DAY).collect::<Vec<_>>()
    };
    let before = every(30).unwrap();
    for (index, &time) in day(&before).iter().enumerate() {
        let (mut after, mut expected) = (before.clone(), day(&before));
        after.shift_one(time, 7);
        after.shift_one(time + 7 * 60, -9);
        expected[index] -= 120;
        assert_eq!(day(&after), expected);
    }
    let mut early = before.clone();
    early.shift(-370);
    assert_eq!(day(&early).len(), day(&before).len());
    assert_eq!(day(&early).last(), Some(&(2 * DAY - 600)));
}

#[test]
fn moving_one_trip_makes_conflicts_only_near_it() {
    let mut game = railway(6, false, &[(6, 1), (24, 2), (46, 1)], &[1]);
    let Answer::Solved(mut lines) = wish(&[12]).attempt(&game) else { panic!("unsolved") };
    lines.lines[0].1.timetable.iter_mut().for_each(|timetable| timetable.shift_one(12 * 3600, 7));
    adopt(&mut game, lines);
    let conflicts = Survey::along(&game, LineId(0)).unwrap().conflicts(0..DAY);
    assert!(
        !conflicts.is_empty()
            && conflicts.iter().all(|conflict| conflict.time.abs_diff(12 * 3600) < 3600),
        "{conflicts:?}"
    );
}

#[test]
fn a_stop_is_toggled_off_and_on_again_but_an_end_stays() {
    let mut game = railway(6, true, &[(6, 2), (50, 2), (90, 2)], &[1]);
    let (before, middle, end) =
        (game.line(LineId(0)).unwrap().clone(), game.id("S1"), game.id("S2"));
    let toggled = |game: &Game, station| {
        let survey = Survey::along(game, LineId(0)).unwrap();
        survey.corridor.with_stop_toggled(survey.schedule(LineId(0)).unwrap(), station)
    };
    let express = toggled(&game, middle).unwrap();
    assert_eq!(express.stops, [0, 2].map(|stop| before.stops[stop].clone()));
    game.apply(Actor::PLAYER, &Command::SetLine(LineId(0), Some(express))).unwrap();
    assert_eq!([toggled(&game, middle), toggled(&game, end)], [Some(before), None]);
}

#[test]
fn a_timetable_that_is_left_alone_is_kept_clear_of() {
    for is_double in [false, true] {
        let mut game = railway(1, is_double, &[(6, 2), (40, 2), (76, 2), (110, 2)], &[1, 2]);
        let Answer::Solved(mut lines) = wish(&[10, 10]).attempt(&game) else { panic!("unsolved") };
        lines.lines.truncate(1);
        lines.lines[0].1.timetable.iter_mut().for_each(|timetable| timetable.shift(3));
        adopt(&mut game, lines);
        let second = Wish { intervals: [(LineId(1), 20)].into(), ..wish(&[]) };
        let Answer::Solved(lines) = second.attempt(&game) else { panic!("unsolved") };
        assert_eq!(lines.lines.len(), 1);
        adopt(&mut game, lines);
        assert_eq!(kinds(&game), []);
        assert!(worst_delay(&game) <= 60);
    }
}

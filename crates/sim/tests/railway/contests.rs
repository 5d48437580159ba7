//! Running a railway well must pay. Both sides of a contest get the same map and the same money.

use std::ops::RangeInclusive;

use ensen_sim::{AccountId, Actor, Command, Event, Game, Line, LineId, Stop};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use crate::journeys::{every, timetable};
use crate::layouts::CATALOGUE;
use crate::player::Player;

/// `ENSEN_CONTESTS` says how many.
pub fn seeds() -> std::ops::Range<u64> {
    100..100 + std::env::var("ENSEN_CONTESTS").map_or(3, |count| count.parse().unwrap())
}

/// Flat land with a town south of each place, whose size goes by the seed. It opens before dawn on a Monday.
fn country(seed: u64, width: i32, towns: &[((i32, i32), RangeInclusive<u8>, f32)]) -> Game {
    let mut random = Random::seed_from_u64(seed);
    let towns = towns.iter().map(|((x, y), radius, density)| {
        let (radius, density) = (i32::from(random.random_range(radius.clone())), density + random.random_range(-0.05..0.05));
        let area = format!("Box(({}, {}), ({}, {}))", x - radius, y + 5, x + radius, y + 5 + radius);
        format!("(name: \"{x} {y}\", at: ({x}, {}), radius: {radius}, density: {density}, area: {area}),", y + 6)
    });
    let towns: String = towns.collect();
    let text = format!(
        "(version: 2, size: ({width}, 96), seed: {seed}, start: \"03:00\", money: 9000000, towns: [{towns}])"
    );
    ensen_formats::scenario::read("contest", text.as_bytes(), &CATALOGUE).unwrap().game
}

pub fn after_a_day(map: &Game, open: impl FnOnce(&mut Game)) -> Game {
    let mut game = map.clone();
    open(&mut game);
    game.pass(24);
    game
}

#[track_caller]
pub fn assert_wins(results: impl Iterator<Item = [f64; 2]>) {
    let results: Vec<_> = results.collect();
    println!(
        "{:.2?}",
        results.iter().map(|[winner, loser]| (winner / loser, winner.round())).collect::<Vec<_>>()
    );
    assert!(
        results.iter().all(|&[winner, loser]| loser > 0.0 && winner >= 1.15 * loser),
        "{results:?}"
    );
}

pub fn riders(game: &Game) -> f64 {
    game.passengers().census().arrived as f64
}

pub fn profit(game: &Game) -> f64 {
    game.company().profit as f64
}

fn round_minutes(game: &Game, stops: &[&str]) -> u16 {
    let mut game = game.clone();
    let id = game.next_line();
    game.open_line(stops, 1);
    (game.adapted().rail().service(id).unwrap().round_time() / 60 + 1) as u16
}

#[test]
fn on_a_rural_line_with_one_train_a_clock_face_timetable_beats_even_spacing() {
    assert_wins(seeds().map(|seed| {
        let places = [10, 45, 82];
        let mut map = country(seed, 128, &places.map(|x| ((x, 20), 6..=8, 0.35)));
        map.lay((8, 20), (83, 20), false).unwrap();
        let stops = ["A", "B", "C"];
        stops
            .iter()
            .zip(places)
            .for_each(|(name, x)| drop(map.station(name, (x - 2, 20), 1).unwrap()));
        let half_hourly = timetable([every(30, "05:00", "23:30")]);
        [half_hourly, None].map(|times| {
            riders(&after_a_day(&map, |game| {
                drop(game.line_with(&stops, 1, |line| line.timetable = times).unwrap())
            }))
        })
    }));
}

#[test]
fn on_a_commuter_line_more_trains_in_the_peaks_and_none_at_night_beat_even_spacing() {
    assert_wins(seeds().map(|seed| {
        let mut map = country(
            seed,
            160,
            &[
                ((14, 20), 11..=12, 0.9),
                ((56, 20), 8..=10, 0.4),
                ((100, 20), 8..=10, 0.4),
                ((146, 20), 8..=10, 0.4),
            ],
        );
        map.lay((12, 20), (147, 20), true).unwrap();
        let stops = ["City", "B", "C", "D"];
        stops
            .iter()
            .zip([12, 54, 98, 144])
            .for_each(|(name, x)| drop(map.station(name, (x, 20), 2).unwrap()));
        let peak = round_minutes(&map, &stops).div_ceil(4);
        let peaks = timetable([
            every(2 * peak, "05:00", "23:30"),
            every(2 * peak, &format!("06:{peak:02}"), "09:30"),
            every(2 * peak, "16:00", "19:30"),
        ]);
        let peaks = peaks.map(|mut times| {
            // Halfway between the trains that run all day.
            for period in &mut times.periods[1..] {
                period.first.0 -= (period.first.0 - 300 + peak) % (2 * peak);
            }
            times
        });
        let run = |trains, times| {
            profit(&after_a_day(&map, |game| {
                drop(game.line_with(&stops, trains, |line| line.timetable = times).unwrap())
            }))
        };
        [run(4, peaks), (1..=4).map(|trains| run(trains, None)).fold(f64::MIN, f64::max)]
    }));
}

/// ```text
///  City ═════ Junction ═════ Far
///                  ╚═════════ Branch
/// ```
fn trunk_and_branch(seed: u64) -> Game {
    let mut map = country(
        seed,
        160,
        &[((14, 20), 11..=12, 0.9), ((146, 20), 5..=6, 0.4), ((125, 55), 10..=12, 0.6)],
    );
    map.lay((12, 20), (147, 20), true).unwrap();
    for (name, at, tracks) in [
        ("City", (12, 20), 2),
        ("Junction", (78, 20), 2),
        ("Far", (144, 20), 2),
        ("Junction", (78, 22), 1),
        ("Branch", (123, 55), 1),
    ] {
        map.station(name, at, tracks).unwrap();
    }
    for (from, to) in [((81, 22), (123, 55)), ((70, 21), (78, 22)), ((62, 20), (69, 21))] {
        map.lay(from, to, false).unwrap();
    }
    // Nobody is to come and live at the junction.
    let fields = ensen_world::TileRect::spanning((48, 0).into(), (108, 45).into());
    map.apply(Actor::PLAYER, &Command::BuyLand(fields)).unwrap();
    map
}

/// Every 30 minutes, so that trains leave the junction for home on the hour and the half hour, plus `offset`.
fn open_meeting(game: &mut Game, stops: &[&str], offset: i64) {
    let (trains, dwell) = match stops {
        [_, _] => (1, 480),
        // Nobody has to change to it.
        [.., "Branch"] => (2, 60),
        _ => (2, 240),
    };
    let (id, junction) = (game.next_line(), game.id("Junction"));
    game.line_with(stops, trains, |line| {
        line.stops
            .iter_mut()
            .for_each(|stop| stop.dwell = (stop.station == junction).then_some(dwell))
    })
    .unwrap();
    let mut service = game.adapted().rail().service(id).unwrap().clone();
    let mut line: Line = service.line.clone();
    let calls: Vec<usize> =
        (1..=line.call_count()).filter(|&call| line.call(call).station == junction).collect();
    if let ([out, back], [.., "Far"]) = (&calls[..], stops) {
        // It turns at its far end so as to be back just half an hour, or an hour, later.
        let away = service.offsets[*back] - service.offsets[*out];
        let far: &mut Stop = line.stops.last_mut().unwrap();
        far.dwell = Some((60 + (-away).rem_euclid(1800)) as u16);
    }
    service.retime(line.clone(), None, game.world().catalogue());
    let first = 300 + (offset - service.offsets[calls[calls.len() - 1]] / 60).rem_euclid(30);
    line.timetable = timetable([every(30, &format!("05:{:02}", first - 300), "23:00")]);
    game.apply(Actor::PLAYER, &Command::SetLine(id, Some(line))).unwrap();
}

/// They are few, so they are counted over two more days.
fn from_the_branch(game: &mut Game) -> f64 {
    game.pass(48);
    let account = AccountId::Station(game.id("Branch"));
    let account = &game.company().accounts[&account];
    account.days.iter().chain([&account.today]).map(|day| day.people as f64).sum()
}

#[test]
fn a_timed_connection_beats_the_same_trips_a_quarter_of_an_hour_apart() {
    assert_wins(seeds().map(|seed| {
        [0, 15].map(|offset| {
            from_the_branch(&mut after_a_day(&trunk_and_branch(seed), |game| {
                open_meeting(game, &["City", "Junction", "Far"], 0);
                open_meeting(game, &["Branch", "Junction"], 2 + offset);
            }))
        })
    }));
}

#[test]
fn through_trains_beat_even_a_timed_change() {
    assert_wins(seeds().map(|seed| {
        [(&["City", "Junction", "Branch"][..], 25), (&["Branch", "Junction"], 2)].map(
            |(stops, offset)| {
                from_the_branch(&mut after_a_day(&trunk_and_branch(seed), |game| {
                    open_meeting(game, &["City", "Junction", "Far"], 0);
                    open_meeting(game, stops, offset);
                }))
            },
        )
    }));
}

#[test]
fn between_two_large_towns_locals_and_expresses_beat_locals_only() {
    assert_wins(seeds().map(|seed| {
        let places: [i32; 10] = std::array::from_fn(|index| 16 + 28 * index as i32);
        let towns = places.map(|x| {
            if x == 16 || x == 268 { ((x, 20), 14..=15, 0.9) } else { ((x, 20), 3..=4, 0.3) }
        });
        let mut map = country(seed, 288, &towns);
        map.lay((14, 20), (269, 20), true).unwrap();
        let names = places.map(|x| x.to_string());
        names
            .iter()
            .zip(places)
            .for_each(|(name, x)| drop(map.station(name, (x - 2, 20), 2).unwrap()));
        let (stops, ends) = (names.each_ref().map(String::as_str), ["16", "268"]);
        // Both sides have a fast pair of tracks from one end station to the other.
        map.lay((14, 18), (269, 18), true).unwrap();
        ends.iter()
            .zip([14, 266])
            .for_each(|(name, x)| drop(map.station(name, (x, 18), 2).unwrap()));
        assert_eq!(map.world().stations().count(), 10);
        let run = |locals: u16, expresses: u16| {
            profit(&after_a_day(&map, |game| {
                let round = round_minutes(game, &stops);
                let all_day = |round: u16, trains| {
                    timetable([every(round.div_ceil(trains), "05:00", "23:00")])
                };
                game.line_with(&stops, locals, |line| line.timetable = all_day(round, locals))
                    .unwrap();
                if expresses > 0 {
                    let round = round_minutes(game, &ends);
                    let express = |line: &mut Line| {
                        (line.timetable, line.surcharge, line.formation.stock) =
                            (all_day(round, expresses), 30, 5)
                    };
                    game.line_with(&ends, expresses, express).unwrap();
                }
            }))
        };
        [
            run(3, 3).max(run(3, 4)).max(run(4, 4)),
            [3, 4, 6, 8].map(|locals| run(locals, 0)).into_iter().fold(f64::MIN, f64::max),
        ]
    }));
}

#[test]
fn on_a_busy_single_line_a_timetable_with_slack_recovers_from_a_failure() {
    assert_wins(seeds().map(|seed| {
        let mut map = country(seed, 128, &[10, 62, 115].map(|x| ((x, 20), 6..=8, 0.5)));
        map.lay((8, 20), (116, 20), false).unwrap();
        let stops = ["A", "B", "C"];
        stops
            .iter()
            .zip([8, 60, 113])
            .for_each(|(name, x)| drop(map.station(name, (x, 20), 2).unwrap()));
        [240, 60].map(|turning| {
            let mut game = map.clone();
            let dwell = |line: &mut Line| {
                line.stops.iter_mut().step_by(2).for_each(|stop| stop.dwell = Some(turning))
            };
            game.line_with(&stops, 2, dwell).unwrap();
            let (mut line, round) = (
                game.line(LineId(0)).unwrap().clone(),
                game.adapted().rail().service(LineId(0)).unwrap().round_time(),
            );
            line.timetable = timetable([every((round as u16).div_ceil(120), "05:00", "12:00")]);
            game.apply(Actor::PLAYER, &Command::SetLine(LineId(0), Some(line))).unwrap();
            let (failure, mut on_time) = (7 * 3600 + 700 * seed as i64 % 3600, Vec::new());
            while game.clock().now() < 11 * 3600 {
                let is_failed = (failure..failure + 1500).contains(&game.clock().now());
                game.apply(
                    Actor::PLAYER,
                    &Command::Hold(game.fleet().roster(LineId(0))[0], is_failed),
                )
                .unwrap();
                game.tick();
                let delays = game.events().iter().filter_map(|event| match *event {
                    Event::Departed { vehicle, call, .. } => {
                        game.rail().delay_leaving(vehicle, call)
                    }
                    _ => None,
                });
                on_time.extend(delays.map(|delay| delay <= 180));
            }
            100.0 * on_time.iter().filter(|it| **it).count() as f64 / on_time.len() as f64
        })
    }));
}

#[test]
fn the_timetable_that_the_game_offers_earns_more_than_even_spacing() {
    let mut gains = Vec::new();
    for (seed, (trains, density, is_double)) in seeds().flat_map(|seed| {
        [(1, 0.4, false), (2, 0.5, false), (3, 0.8, true), (6, 0.6, true)].map(|it| (seed, it))
    }) {
        let places = [14, 60, 106];
        let mut game = country(seed, 128, &places.map(|x| ((x, 20), 8..=12, density)));
        game.lay((12, 20), (107, 20), is_double).unwrap();
        let stops = ["A", "B", "C"];
        stops
            .iter()
            .zip(places)
            .for_each(|(name, x)| drop(game.station(name, (x - 2, 20), 2).unwrap()));
        game.open_line(&stops, trains);
        game.pass(24);
        let fitted = ensen_planning::timetable_for_demand(&game, LineId(0));
        let [with, without] = [fitted, None].map(|timetable| {
            let line = Line { timetable, ..game.line(LineId(0)).unwrap().clone() };
            let later = after_a_day(&game, |game| {
                drop(game.apply(Actor::PLAYER, &Command::SetLine(LineId(0), Some(line))))
            });
            profit(&later) - profit(&game)
        });
        gains.push((trains, with, without));
    }
    println!("{gains:?}");
    assert!(gains.iter().all(|(_, with, without)| with > without), "{gains:?}");
}

//! The journey planner against an exhaustive search, and riders who go by it.

use std::collections::BTreeSet;

use ensen_sim::{CHANGE_SECONDS, Game, MAX_RIDES, Period, TimeOfDay, Timetable};
use ensen_world::StationId;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use crate::layouts::{corridor, map};
use crate::player::Player;

/// A second on the clock is then a tick.
const RATE: i64 = 4;

pub fn every(minutes: u16, first: &str, last: &str) -> Period {
    let [first, last]: [TimeOfDay; 2] = [first, last].map(|time| time.parse().unwrap());
    Period { days: Default::default(), first, last, every: minutes }
}

pub fn timetable(periods: impl Into<Vec<Period>>) -> Option<Timetable> {
    Some(Timetable { periods: periods.into(), singles: Vec::new() })
}

/// Two railways side by side, so that some of their stations are a walk apart.
fn random_network(random: &mut Random) -> Game {
    let mut game = map(&format!(
        r#"clock_rate: {RATE}, start: "08:00", towns: [(name: "T", at: (80, 50), radius: 4)]"#
    ));
    for (row, places) in [(20, &[4, 26, 50, 72, 100, 124, 150][..]), (23, &[27, 60, 101, 140])] {
        game.lay((4, row), (153, row), false).unwrap();
        let names: Vec<String> = places.iter().map(|x| format!("{x} {row}")).collect();
        for (name, &x) in names.iter().zip(places) {
            game.station(name, (x, row), 1).unwrap();
        }
        for _ in 0..random.random_range(1..places.len()) {
            let mut stops: Vec<&str> =
                names.iter().map(String::as_str).filter(|_| random.random()).collect();
            if stops.len() < 2 {
                continue;
            } else if random.random() {
                stops.reverse();
            }
            let period = every(
                random.random_range(7..30),
                &format!("06:{}", random.random_range(10..60)),
                "22:00",
            );
            let (dwell, stock) = (random.random_range(20..200), random.random_range(0..8));
            game.line_with(&stops, 1, |line| {
                (line.timetable, line.formation.stock, line.stops[0].dwell) =
                    (timetable([period]), stock, Some(dwell));
                line.stops.iter_mut().skip(1).step_by(2).for_each(|stop| stop.dwell = Some(dwell));
            })
            .ok();
        }
    }
    game.tick();
    game
}

/// Every ride on every trip of the morning: where and when it leaves, and where and when it arrives.
fn all_rides(game: &Game) -> Vec<[(StationId, i64); 2]> {
    let (clock, mut rides) = (game.clock(), Vec::new());
    for (id, line) in game.lines() {
        let offsets = &game.rail().service(id).unwrap().offsets;
        let turn = line.stops.len() - 1;
        for start in line
            .timetable
            .as_ref()
            .unwrap()
            .after(0)
            .take_while(|&time| time < clock.now() + 3000 * RATE)
        {
            for on in 0..2 * turn {
                for off in on + 1..=if on < turn { turn } else { 2 * turn } {
                    let arrives = start + offsets[off] - line.dwell(off, &clock);
                    rides.push([
                        (line.call(on).station, start + offsets[on]),
                        (line.call(off).station, arrives),
                    ]);
                }
            }
        }
    }
    rides
}

/// Each destination with each number of trains that gets there sooner than fewer do, and when.
fn exhaustive(game: &Game, origin: StationId, now: i64) -> BTreeSet<(StationId, usize, i64)> {
    let walks = |(station, time): (StationId, i64)| {
        let footpaths = game.demand().at(station).unwrap().footpaths.iter();
        footpaths
            .map(move |&(to, seconds)| (to, time + i64::from(seconds) * RATE))
            .chain([(station, time)])
    };
    let (rides, mut best) = (all_rides(game), BTreeSet::new());
    let mut reached: BTreeSet<_> = walks((origin, now)).collect();
    let on_foot: Vec<StationId> = reached.iter().map(|it| it.0).collect();
    for count in 1..=MAX_RIDES {
        let change = if count == 1 { 0 } else { i64::from(CHANGE_SECONDS) * RATE };
        let can_catch = |&&[(from, leaves), _]: &&[(StationId, i64); 2]| {
            reached.iter().any(|&(at, time)| at == from && time + change <= leaves)
        };
        reached = rides.iter().filter(can_catch).flat_map(|ride| walks(ride[1])).collect();
        for &(station, time) in reached.iter().filter(|it| !on_foot.contains(&it.0)) {
            if !best.iter().any(|&(other, _, sooner)| other == station && sooner <= time) {
                best.insert((station, count, time));
            }
        }
    }
    best
}

#[test]
fn planned_journeys_equal_an_exhaustive_searchs() {
    let mut with_changes = 0;
    for seed in crate::properties::seeds() {
        let mut random = Random::seed_from_u64(seed);
        let mut game = random_network(&mut random);
        // Until every station has found its footpaths.
        (0..40).for_each(|_| game.tick());
        for (origin, _) in game.world().stations() {
            let (clock, later) = (game.clock(), random.random_range(0..900));
            let journeys = game.demand().journeys_from(origin, clock.tick + later, usize::MAX);
            let ends = |tick: u64| clock.now() + (tick - clock.tick) as i64;
            let planned: BTreeSet<_> =
                journeys.iter().map(|it| (it.destination, it.rides.len(), ends(it.ends))).collect();
            assert_eq!(
                planned,
                exhaustive(&game, origin, clock.now() + later as i64),
                "seed {seed}, from {origin:?}"
            );
            with_changes += planned.iter().filter(|it| it.1 > 1).count();
        }
    }
    assert!(with_changes > 200, "{with_changes}");
}

#[test]
fn on_a_sparse_but_punctual_line_people_wait_at_home_and_do_not_give_up() {
    for minutes in [90, 120] {
        let mut game = corridor(0.4);
        game.line_with(&["A", "B"], 1, |line| {
            line.timetable = timetable([every(minutes, "05:00", "23:00")])
        })
        .unwrap();
        let (station, mut crowded_ticks) = (game.id("A"), 0);
        for _ in 0..57_600 {
            game.tick();
            crowded_ticks += u32::from(game.passengers().crowd(station) > 0);
        }
        let census = game.passengers().census();
        assert!(census.arrived > 200 && census.gave_up * 20 < census.set_out, "{census:?}");
        assert!(crowded_ticks < 57_600 / 10, "{crowded_ticks}");
    }
}

#[test]
fn people_stop_going_by_a_timetable_that_is_not_kept() {
    let mut game = corridor(0.4);
    game.line_with(&["A", "B", "C", "D"], 1, |line| {
        line.timetable = timetable([every(10, "05:00", "23:00")])
    })
    .unwrap();
    let origin = game.id("A");
    let is_published = |game: &Game| {
        game.demand().journeys_from(origin, game.clock().tick, 9)[0].rides[0].leaves.is_some()
    };
    game.run(10);
    assert!(is_published(&game));
    game.pass(5);
    assert!(!is_published(&game));
}

#[test]
fn only_so_many_destinations_are_looked_for_and_they_are_the_soonest() {
    let mut game = corridor(0.4);
    game.open_line(&["A", "B", "C", "D"], 2);
    game.run(10);
    let [a, b, c] = ["A", "B", "C"].map(|name| game.id(name));
    let journeys = game.demand().journeys_from(a, game.clock().tick, 2);
    assert_eq!(journeys.iter().map(|it| it.destination).collect::<Vec<_>>(), [b, c]);
}

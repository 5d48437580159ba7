//! A random player builds, demolishes, undoes, changes timetables, saves and loads, day after day.
//! It is a program of its own, so that all the memory that it measures is the game's.
//!
//! `ENSEN_DAYS` is the number of days, shared among the maps. Each gets at least two.

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "railway/inspector.rs"]
mod inspector;
#[path = "railway/meddler.rs"]
mod meddler;

use ensen_sim::{
    Actor, Command, Days, Formation, Game, History, Line, Period, ScenarioRules, TimeOfDay,
    Timetable,
};
use std::path::Path;

use ensen_content::Content;
use ensen_formats::{Opened, Script, open, write_save};
use ensen_planning::Journal;
use ensen_world::{Facing, Order, Structure, TilePos, TileRect};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;
const MAPS: [&str; 5] = ["tutorial", "seaside", "gorge", "islands", "showcase"];

/// With money to spend and a quick clock, and with the railway of its recorded game.
fn begin(name: &str) -> Opened {
    let mut opened = open(name.as_ref(), &Content::built_in().unwrap().catalogue).unwrap();
    let recorded =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../formats/tests/wins/{name}.ron"));
    if recorded.exists() {
        Script::read(&recorded).unwrap().play(&mut opened.game).unwrap();
    }
    let rules = ScenarioRules {
        money: 1 << 32,
        stock: Vec::new(),
        clock_rate: 24,
        mishaps: ensen_sim::Mishaps::Often,
        ..opened.game.rules().clone()
    };
    let lines = opened.game.lines().map(|(_, line)| line.clone()).collect();
    Opened { game: Game::draft(opened.game.world().clone(), rules, lines).started(), ..opened }
}

/// To timetables, money and land.
fn random_business(game: &Game, random: &mut Random) -> Option<Command> {
    let world = game.world();
    let station = world.station_position(world.stations().choose(random)?.0)?;
    let mut near = || {
        TilePos::containing(station.truncate())
            + glam::IVec2::from_array([0; 2].map(|_| random.random_range(-8..=8)))
    };
    let (from, to) = (near(), near());
    Some(match random.random_range(0..10) {
        0..4 => {
            let (id, old) = game.lines().choose(random)?;
            let period = |_| Period {
                days: [Days::Daily, Days::Weekdays, Days::Holidays][random.random_range(0..3)],
                first: TimeOfDay(random.random_range(0..900)),
                last: TimeOfDay(random.random_range(600..1600)),
                every: random.random_range(1..120),
            };
            let timetable =
                Some(Timetable { periods: (0..2).map(period).collect(), singles: Vec::new() });
            let formation = Formation::new(random.random_range(0..10), random.random_range(1..4));
            let formation = if random.random_ratio(1, 4) { formation } else { old.formation };
            let timetable = timetable.filter(|_| random.random_ratio(2, 3));
            Command::SetLine(
                id,
                Some(Line {
                    timetable,
                    formation,
                    trains: random.random_range(1..4),
                    ..old.clone()
                }),
            )
        }
        4 => Command::SetFares(random.random_range(0..400)),
        5 => Command::Borrow(random.random_range(-100_000..100_000)),
        6 => Command::BuyLand(TileRect::spanning(from, from).grown(1)),
        7 => Command::SellLand(TileRect::spanning(from, to)),
        8 => Command::Build(Order::Road { from, to }),
        _ => {
            let (kind, _) = world
                .catalogue()
                .structure_kinds()
                .filter(|(_, kind)| kind.price.is_some())
                .choose(random)?;
            Command::Build(Order::Raise {
                first: Structure::new(kind, from, Facing::South, 0),
                last: from,
            })
        }
    })
}

fn check(game: &Game) {
    inspector::check_no_overlap(game);
    inspector::check_reservations(game);
    inspector::check_all_accounted_for(game);
    assert_eq!(game.audit(), Ok(()));
    assert_eq!(
        game.population(),
        game.world()
            .structures()
            .map(|s| game.world().catalogue().structure(s.kind).uses.homes)
            .sum::<u64>()
    );
    if game.company().days.len() < 366 {
        inspector::check_books(game);
    }
}

/// Says how many commands were accepted.
fn play_a_day(
    game: &mut Game,
    (history, journal): (&mut History, &mut Journal),
    random: &mut Random,
) -> usize {
    let (day, mut accepted) = (game.clock().day(), 0);
    while game.clock().day() == day {
        let (command, is_regretted) = match random.random_range(0..3) {
            0 => (random_business(game, random), random.random_ratio(1, 5)),
            // Most changes to the railway are taken back, or there would soon be none.
            _ => (meddler::random_command(game, random), random.random_ratio(5, 6)),
        };
        let steps = history.done().count();
        accepted += usize::from(
            command.is_some_and(|command| history.apply(game, Actor::PLAYER, &command).is_ok()),
        );
        for ticks in [[0, 1, 30, 200][random.random_range(0..4)], 400] {
            check(game);
            (0..ticks).for_each(|_| journal.tick(game));
            if is_regretted
                && history.done().count() > steps
                && history.undo(game).is_ok()
                && random.random_ratio(1, 10)
            {
                history.redo(game).and_then(|()| history.undo(game)).ok();
            }
        }
    }
    for id in game.fleet().ids().collect::<Vec<_>>() {
        game.apply(Actor::PLAYER, &Command::Hold(id, false)).ok();
    }
    accepted
}

#[test]
fn nothing_breaks_and_memory_stays_flat() {
    let days = std::env::var("ENSEN_DAYS").map_or(20, |days| days.parse().unwrap());
    // Memory is compared between two halves, so each needs a day.
    let days = (days / MAPS.len()).max(2);
    let folder = tempfile::tempdir().unwrap();
    for (seed, name) in (0..).zip(MAPS) {
        let (mut opened, mut random) = (begin(name), Random::seed_from_u64(seed));
        let (mut history, mut journal) = (History::default(), Journal::default());
        let (mut accepted, mut carried, mut megabytes, mut working) =
            (0, 0, Vec::new(), opened.clone());
        for day in 0..days {
            let morning = opened.clone();
            accepted += play_a_day(&mut opened.game, (&mut history, &mut journal), &mut random);
            let today = opened.game.passengers().census().arrived
                - morning.game.passengers().census().arrived;
            carried += today;
            let path = folder.path().join("game.ensen");
            write_save(&path, &opened, Default::default()).unwrap();
            let mut loaded = open(&path, opened.game.world().catalogue()).unwrap();
            for game in [&mut opened.game, &mut loaded.game] {
                (0..200).for_each(|_| game.tick());
            }
            assert_eq!(loaded.game.state_hash(), opened.game.state_hash(), "{name}, day {day}");
            // An evening's play is ten days, and the next begins from the save. One who has ruined the
            // railway goes back to the last morning on which it worked.
            working = if today >= 20 { morning } else { working };
            if day % 10 == 9 || today < 20 {
                let loaded = if today < 20 { working.clone() } else { loaded };
                (opened, history, journal) = (loaded, History::default(), Journal::default());
            } else {
                drop(loaded);
            }
            megabytes.push(MEMORY.current_usage_as_mb());
        }
        let [early, late] = [&megabytes[..days / 2], &megabytes[days / 2..]]
            .map(|half| half.iter().copied().fold(0.0, f32::max));
        let pieces = opened.game.world().network().pieces().count();
        println!(
            "{name}: {days} days, {accepted} commands, {carried} passengers, {pieces} pieces, {early:.1} then {late:.1} MB"
        );
        assert!(accepted > 2 * days && carried > 0, "{name} saw too little play");
        assert!(late < 1.5 * early + 0.5, "{name}: memory grew from {early} to {late} MB");
    }
}

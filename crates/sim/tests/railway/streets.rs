//! Buses and trams.

use ensen_planning::{Answer, Meeting, StreetMode, Survey};
use ensen_sim::{
    Actor, Command, CommandError, Event, Formation, Game, History, LineId, Rider, RouteError,
    VehicleId, Wait,
};
use ensen_world::road::{Course, Lane};
use ensen_world::{Direction, Order, Rubble, TilePos, TileRect};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use crate::inspector;
use crate::journeys::{every, timetable};
use crate::layouts::{CATALOGUE, map, save_and_load};
use crate::player::Player;
use crate::services::{change, keeps_its_timetables};

pub fn open(
    game: &mut Game,
    mode: StreetMode,
    stops: &[(i32, i32)],
) -> Result<LineId, CommandError> {
    let (id, tiles) = (game.next_line(), Vec::from_iter(stops.iter().map(|&at| TilePos::from(at))));
    let line = mode.line(game, Actor::PLAYER, format!("Street {}", id.0), (&tiles, false))?;
    let money = game.money();
    History::default().apply_all(game, Actor::PLAYER, &line.commands)?;
    assert_eq!(money - game.money(), line.price);
    Ok(id)
}

pub fn meet(game: &mut Game, id: LineId) {
    let commands = Meeting::all_for(game, id)[0].commands(game, id).unwrap();
    History::default().apply_all(game, Actor::PLAYER, &commands).unwrap();
}

/// ```text
///  village                     suburb
///     │ bus                       │ tram
///   West ═══════════════════════ East
/// ```
fn feeders() -> (Game, [LineId; 3]) {
    let mut game = map(r#"start: "05:00", roads: [[(10, 12), (10, 60)], [(146, 12), (146, 60)]],
        towns: [(name: "Village", at: (10, 50), radius: 7, density: 0.6), (name: "Suburb", at: (146, 50), radius: 7, density: 0.9)]"#);
    game.lay((8, 10), (149, 10), true).unwrap();
    game.station("West", (8, 10), 2).unwrap();
    game.station("East", (146, 10), 2).unwrap();
    game.line_with(&["West", "East"], 2, |line| {
        line.timetable = timetable([every(30, "05:30", "23:00")])
    })
    .unwrap();
    let bus = open(&mut game, StreetMode::Bus, &[(10, 51), (10, 14)]).unwrap();
    let tram = open(&mut game, StreetMode::Tram, &[(146, 14), (146, 51)]).unwrap();
    (game, [LineId(0), bus, tram])
}

/// No two that go the same way in one file touch.
fn check_spacing(game: &Game) {
    let cars = game.rail().cars(game.world().area(), 1.0);
    for (a, b) in cars
        .iter()
        .flat_map(|a| cars.iter().map(move |b| (a, b)))
        .filter(|(a, b)| a.train < b.train)
    {
        let apart = b.position - a.position;
        let is_in_file = a.heading.dot(b.heading) > 0.99
            && a.heading.perp_dot(apart.truncate()).abs() < 0.02
            && apart.z.abs() < 1.0;
        assert!(!is_in_file || apart.truncate().length() > 0.45, "{a:?} {b:?}");
    }
}

#[test]
fn every_lane_has_a_way_of_its_own() {
    let at = TilePos::new(4095, 2077);
    let through = Direction::all().flat_map(|heading| {
        [0, 1, -1, 2, -2, 4].map(|turn| Lane {
            at,
            heading,
            exit: heading.turned(turn),
            course: Course::Through,
        })
    });
    let bays = Direction::all().map(|way| Lane::straight(at, way, Course::Bay));
    let others = Direction::SIDES
        .into_iter()
        .flat_map(|way| [Course::Deck, Course::Crossover].map(|it| Lane::straight(at, way, it)));
    for lane in through.chain(bays).chain(others) {
        assert_eq!([lane.way().lane(), lane.way().reversed().lane()], [Some(lane); 2]);
    }
    // Saves hold these numbers.
    assert_eq!(
        Lane::straight((1, 2).into(), Direction::EAST, Course::Bay).way().piece().0,
        0x4004_00b0
    );
}

#[test]
fn a_passenger_goes_by_bus_train_and_tram_on_one_fare() {
    let (mut game, [train, bus, tram]) = feeders();
    [bus, tram].into_iter().for_each(|id| meet(&mut game, id));
    keeps_its_timetables(&mut game, 3);
    let [from, to] = [(10, 51), (146, 51)].map(|at| game.world().stop_at(at.into()).unwrap());
    let journey = game
        .demand()
        .itinerary([from, to], Rider::Commuter, (game.clock().tick, 100))
        .unwrap()
        .journey;
    assert_eq!(journey.rides.iter().map(|it| it.line).collect::<Vec<_>>(), [bus, train, tram]);

    // What a party still has to pay only ever falls, and the last vehicle takes the rest.
    let mut fares = [f64::MAX; 3];
    for _ in 0..40_000 {
        game.tick();
        for (index, line) in [bus, train, tram].into_iter().enumerate() {
            let aboard = game.fleet().on_line(line).flat_map(|it| &it.aboard);
            let through = aboard.filter(|it| {
                it.load.destination == to && (index == 0 || it.load.plan.len() == 3 - index)
            });
            fares[index] = through
                .map(|it| f64::from(it.load.fare) / f64::from(it.load.count))
                .fold(fares[index], f64::min);
        }
    }
    let usual = 6.0 + 0.2 * 136.0;
    let [first, second, last] = fares;
    assert!(
        (first - usual).abs() < 1.0 && second < 0.85 * first && last < 0.3 * first,
        "{fares:?}"
    );
    inspector::check_all_accounted_for(&game);
}

#[test]
fn a_line_that_meets_a_train_is_there_just_before_it_leaves_and_just_after_it_comes() {
    let (mut game, [train, bus, tram]) = feeders();
    [bus, tram].into_iter().for_each(|id| meet(&mut game, id));
    let log = game.run(3000);
    for (feeder, name) in [(bus, "West"), (tram, "East")] {
        let station = game.id(name);
        let arrivals = |line| {
            log.0
                .iter()
                .filter(move |it| {
                    it.1 == line
                        && matches!(it.2, Event::Arrived { station: at, .. } if at == station)
                })
                .map(|it| it.0)
        };
        for leaves in log.departures(train.0, station).into_iter().skip(2) {
            assert!(
                arrivals(feeder).any(|at| (60..420).contains(&(leaves - at))),
                "{name} {leaves}"
            );
        }
        let departures = log.departures(feeder.0, station);
        let met = arrivals(train)
            .filter(|at| departures.iter().any(|leaves| (60..420).contains(&(leaves - at))))
            .count();
        assert!(met > 4 && met + 2 >= arrivals(train).count(), "{name} {met}");
    }
}

#[test]
fn vehicles_follow_each_other_by_sight_round_bends_over_bridges_and_through_a_save() {
    for mode in [StreetMode::Bus, StreetMode::Tram, StreetMode::TramInOwnLane] {
        let mut game = map(
            "roads: [[(4, 10), (40, 10), (52, 22), (52, 40), (20, 40)]], road_bridges: [(from: (14, 10), to: (26, 10), level: 4)]",
        );
        let id = open(&mut game, mode, &[(7, 10), (46, 16), (52, 30), (24, 40)]).unwrap();
        change(&mut game, id, |line| line.trains = 7);
        let (mut last, mut highest, mut arrivals) = (Vec::<ensen_world::Car>::new(), 0.0_f64, 0);
        for _ in 0..6000 {
            game.tick();
            check_spacing(&game);
            let cars = game.rail().cars(game.world().area(), 1.0);
            for car in &cars {
                let mut before = last.iter().filter(|it| it.train == car.train).peekable();
                assert!(
                    before.peek().is_none()
                        || before.any(|it| it.position.distance(car.position) < 0.35),
                    "{mode:?} {car:?}"
                );
                highest = highest.max(car.position.z);
            }
            arrivals +=
                game.events().iter().filter(|it| matches!(it, Event::Arrived { .. })).count();
            last = cars;
        }
        assert!(
            highest > 3.5 && arrivals > 80 && game.rail().tally().stepped_aside == 0,
            "{mode:?} {highest} {arrivals}"
        );
        let (mut same, mut durable) = (
            save_and_load(&game),
            Game::from_stored(game.world().clone(), game.to_stored()).unwrap(),
        );
        assert_eq!(durable.rail().cars(game.world().area(), 1.0).len(), last.len());
        for game in [&mut game, &mut same, &mut durable] {
            game.check_service();
        }
        assert_eq!(game.state_hash(), same.state_hash());
    }
}

#[test]
fn a_tram_train_runs_from_the_street_on_to_the_railway() {
    let mut game = map("roads: [[(4, 20), (40, 20)]], tracks: [(through: [(41, 20), (120, 20)])]");
    game.station("Far", (117, 20), 1).unwrap();
    let street = open(&mut game, StreetMode::Tram, &[(8, 20), (30, 20)]).unwrap();
    let plan =
        game.world().find_road((30, 20).into(), (40, 20).into(), Default::default()).unwrap();
    game.build(StreetMode::Tram.rails(plan)).unwrap();
    let mut line = game.line(street).unwrap().clone();
    line.stops.push(ensen_sim::Stop::at(game.id("Far")));
    let refused = game.prepare(Actor::PLAYER, &Command::SetLine(street, Some(line.clone())));
    assert!(matches!(refused, Err(CommandError::Route(RouteError::NoStop { .. }))));
    (line.formation, line.trains) =
        (Formation::new(CATALOGUE.find_stock("tram_train").unwrap(), 2), 3);
    game.apply(Actor::PLAYER, &Command::SetLine(street, Some(line))).unwrap();
    game.check_service();
    let (far, log) = (game.id("Far"), game.run(1000));
    assert!(log.departures(street.0, far).len() > 2 && game.rail().jams().next().is_none());
}

#[test]
fn a_bus_line_has_a_diagram_and_can_be_solved_and_given_patterns() {
    let (mut game, [_, bus, tram]) = feeders();
    let survey = Survey::along(&game, bus).unwrap();
    assert!(
        survey.corridor.stations.len() == 2 && (700.0..900.0).contains(&survey.corridor.length())
    );
    assert_eq!(survey.corridor.strokes(survey.schedule(bus).unwrap()).len(), 3);
    for id in [bus, tram] {
        let wish =
            ensen_planning::Wish { intervals: [(id, 15)].into(), ..crate::workbench::wish(&[]) };
        let Answer::Solved(solution) = wish.solve(&game) else { panic!("unsolved") };
        crate::workbench::adopt(&mut game, solution);
    }
    let commands =
        ensen_planning::services::Addition::WayBack.commands(&game, bus, "Back".into()).unwrap();
    History::default().apply_all(&mut game, Actor::PLAYER, &commands).unwrap();
    keeps_its_timetables(&mut game, 3);
    assert_eq!(ensen_planning::RouteMap::of(&game).sections.len(), 3);
}

#[test]
fn towns_grow_at_a_stop_but_less_than_at_a_station() {
    let grown = [true, false].map(|is_bus| {
        let mut game = map(
            r#"roads: [[(10, 24), (70, 24)]], towns: [(name: "A", at: (16, 28), radius: 4, density: 0.3), (name: "B", at: (64, 28), radius: 8, density: 0.8)]"#,
        );
        if is_bus {
            let id = open(&mut game, StreetMode::Bus, &[(17, 24), (63, 24)]).unwrap();
            change(&mut game, id, |line| line.trains = 6);
        } else {
            game.lay((14, 14), (65, 14), false).unwrap();
            game.station("A", (14, 14), 1).unwrap();
            game.station("B", (62, 14), 1).unwrap();
            game.open_line(&["A", "B"], 1);
        }
        let before = game.world().uses().total();
        game.pass(72);
        game.world().uses().total() as i64 - before as i64
    });
    assert!(0 < grown[0] && grown[0] < grown[1], "{grown:?}");
}

/// It moves, waits for its time, has no route, or waits for one that is not for ever in its way.
fn check_none_is_stuck(game: &Game, last_moved: &[u64]) {
    for vehicle in
        game.fleet().iter().filter(|it| game.clock().tick > last_moved[it.id.0 as usize] + 9000)
    {
        let is_broken = game.rail().route(vehicle.duty.line).is_some_and(|it| it.is_err());
        let waits_for_another = matches!(vehicle.wait, Some(Wait::Track(_)))
            && (game.rail().jams().next().is_some() || game.rail().broken_lines().next().is_some());
        assert!(is_broken || waits_for_another, "{vehicle:?}");
    }
}

#[test]
fn under_random_edits_no_road_vehicle_meets_a_train_and_none_is_stuck_unreported() {
    let (mut waits_for_trains, mut edits) = (0, 0);
    for seed in 0..std::env::var("ENSEN_NETWORKS").map_or(6, |count| count.parse().unwrap()) {
        let mut random = Random::seed_from_u64(seed);
        let streets = (0..5).flat_map(|n| {
            [
                format!("[({0}, 6), ({0}, 46)]", 50 + 9 * n),
                format!("[(50, {0}), (86, {0})]", 6 + 10 * n),
            ]
        });
        let keep = ["Left", "Right"][seed as usize % 2];
        let mut game = map(&format!(
            "keep: {keep}, mishaps: Seldom, roads: [{}]",
            streets.collect::<Vec<_>>().join(",")
        ));
        game.lay((20, 20), (120, 20), true).unwrap();
        game.station("A", (20, 20), 2).unwrap();
        game.station("B", (117, 20), 2).unwrap();
        game.open_line(&["A", "B"], 3);
        let (mut history, mut last_moved, mut places) =
            (History::default(), vec![0; 4000], vec![None; 4000]);
        for step in 0..60 {
            let mut tile = || TilePos::new(random.random_range(48..89), random.random_range(4..49));
            let (from, to, third) = (tile(), tile(), tile());
            let stops =
                [from, to, third].map(|at| game.world().stop_site_near(at, 5).unwrap_or(at));
            let commands = match if step < 5 { 0 } else { random.random_range(0..9) } {
                0 => {
                    let mode = [StreetMode::Bus, StreetMode::Tram, StreetMode::TramInOwnLane]
                        [random.random_range(0..3)];
                    mode.line(&game, Actor::PLAYER, format!("{step}"), (&stops, random.random()))
                        .map_or_default(|it| it.commands)
                }
                1 | 2 => Vec::from_iter(
                    game.world()
                        .find_road(from, to, crate::roads::random_wish(&mut random))
                        .map(|it| Command::Build(Order::Roadway(it))),
                ),
                3 | 4 => {
                    let what = [Rubble::Roads, Rubble::Tramways, Rubble::Platforms]
                        [random.random_range(0..3)];
                    vec![Command::Build(Order::DemolishOnly {
                        area: TileRect::of(stops[0]),
                        what,
                        underground: false,
                    })]
                }
                5 => Vec::from_iter(game.fleet().ids().choose(&mut random).map(Command::Withdraw)),
                6 => {
                    let ends = [(40, from.y), (96, from.y)].map(|at| game.anchor(at));
                    Vec::from_iter(
                        game.world()
                            .find_track(ends[0], ends[1], Default::default())
                            .map(|it| Command::Commission(Order::Track(it))),
                    )
                }
                _ => {
                    history.undo(&mut game).ok();
                    Vec::new()
                }
            };
            let hash = game.state_hash();
            if commands.len() == 1
                && !matches!(commands[0], Command::Withdraw(_))
                && let Ok(Some(mut undo)) = game.apply(Actor::PLAYER, &commands[0])
            {
                game.undo(&mut undo).unwrap();
                assert_eq!(game.state_hash(), hash, "seed {seed}, step {step}");
            }
            edits += usize::from(history.apply_all(&mut game, Actor::PLAYER, &commands).is_ok());
            game.audit().unwrap_or_else(|part| panic!("seed {seed}, step {step}: {part}"));
            for _ in 0..400 {
                game.tick();
                inspector::check_no_overlap(&game);
                for vehicle in game.fleet().iter() {
                    let (index, place) = (
                        vehicle.id.0 as usize,
                        game.rail().front_car(vehicle.id, 1.0).map(|it| it.position),
                    );
                    if std::mem::replace(&mut places[index], place) != place
                        || last_moved[index] == 0
                    {
                        last_moved[index] = game.clock().tick;
                    }
                    let is_train = |id: VehicleId| {
                        game.fleet().get(id).is_some_and(|it| it.duty.line == LineId(0))
                    };
                    waits_for_trains += usize::from(
                        !is_train(vehicle.id)
                            && vehicle
                                .wait
                                .as_ref()
                                .and_then(Wait::other_train)
                                .is_some_and(is_train),
                    );
                }
            }
            check_none_is_stuck(&game, &last_moved);
        }
        assert_eq!(save_and_load(&game).state_hash(), game.state_hash());
        Game::from_stored(game.world().clone(), game.to_stored()).unwrap().pass(1);
    }
    assert!(waits_for_trains > 500 && edits > 100, "{waits_for_trains} {edits}");
}

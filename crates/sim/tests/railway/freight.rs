//! Industries, cargo and freight trains.

use ensen_planning::freight::{Haul, find_a_path};
use ensen_planning::services::Addition;
use ensen_planning::{Survey, defaults};
use ensen_sim::{
    Actor, Command, CommandError, DAY, Formation, Game, History, IndustryNews, LedgerCategory,
    Line, LineId, Rake, RouteError, Story, Tonnage, Wait,
};
use ensen_world::{Anchor, Facing, Order, Structure, TileRect};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use crate::contests::{after_a_day, assert_wins, profit, seeds};
use crate::layouts::{CATALOGUE, save_and_load};
use crate::player::Player;
use crate::services::change;

fn country(fields: &str) -> Game {
    let text = format!("(version: 2, size: (200, 64), start: \"03:00\", money: 9000000, {fields})");
    ensen_formats::scenario::read("freight", text.as_bytes(), &CATALOGUE).unwrap().game
}

/// Terminals A to D along one track, with an industry beside each that is given one.
fn valley(industries: [&str; 4], more: &str) -> Game {
    let places = [("A", 10), ("B", 70), ("C", 130), ("D", 180)];
    let stations = places.map(|(name, x)| {
        format!(
            "(name: {name:?}, style: Freight, platforms: [(from: ({x}, 20), to: ({}, 20))]),",
            x + 7
        )
    });
    let structures = places.iter().zip(industries).filter(|it| !it.1.is_empty());
    let structures: String = structures
        .map(|((_, x), kind)| format!("(kind: \"industry/{kind}\", at: ({x}, 23)),"))
        .collect();
    country(&format!(
        "tracks: [(through: [(10, 20), (187, 20)])], stations: [{}], structures: [{structures}], {more}",
        stations.concat()
    ))
}

fn train(engine: &str, engines: u8, wagon: &str, count: u8) -> Formation {
    let rake = Rake { wagon: CATALOGUE.find_wagon(wagon).unwrap(), count };
    Formation::new(CATALOGUE.find_stock(engine).unwrap(), engines).pulling([rake])
}

fn usual(game: &Game, stops: &[&str]) -> Line {
    let stations: Vec<_> = stops
        .iter()
        .map(|name| game.world().stations().find(|it| it.1.name == *name).unwrap().0)
        .collect();
    defaults::line(game, format!("Goods {}", game.next_line().0), &stations, false)
}

fn open(
    game: &mut Game,
    stops: &[&str],
    change: impl FnOnce(&mut Line),
) -> Result<LineId, CommandError> {
    let (id, mut line) = (game.next_line(), usual(game, stops));
    change(&mut line);
    game.apply(Actor::PLAYER, &Command::SetLine(id, Some(line))).map(|_| id)
}

fn tonnage(game: &Game, cargo: &str) -> Tonnage {
    game.freight().tonnage().get(&CATALOGUE.find_cargo(cargo).unwrap()).copied().unwrap_or_default()
}

/// Leaving out the bonuses of contracts.
fn takings(game: &Game) -> f64 {
    let lines = game
        .company()
        .accounts
        .iter()
        .filter(|(id, _)| matches!(id, ensen_sim::AccountId::Line(_)));
    lines.flat_map(|(_, it)| it.days.iter().chain([&it.today])).map(|day| day.income as f64).sum()
}

#[track_caller]
fn check_every_tonne(game: &Game) {
    for (&cargo, it) in game.freight().tonnage() {
        let on_its_way: u64 = game
            .freight()
            .on_its_way()
            .filter(|it| it.cargo == cargo)
            .map(|it| u64::from(it.tonnes))
            .sum();
        assert_eq!(it.made, on_its_way + it.by_rail + it.by_lorry + it.lost, "{cargo:?}: {it:?}");
    }
    for vehicle in game.fleet().iter() {
        assert_eq!(
            vehicle.tonnes(),
            game.freight().aboard(vehicle.id).map(|it| it.tonnes).sum::<u32>()
        );
        for ((_, wagon), load) in vehicle.formation.wagons(&CATALOGUE).zip(&vehicle.wagon_loads) {
            assert!(
                load.is_none_or(|(cargo, tonnes)| wagon.carries(cargo) && tonnes <= wagon.tonnes)
            );
        }
    }
}

#[test]
fn lorries_take_it_all_until_a_train_does_and_then_the_works_makes_more() {
    let mut game = valley(["quarry", "", "cement_works", ""], "");
    game.pass(24);
    let (stone, cement) = (tonnage(&game, "limestone"), tonnage(&game, "cement"));
    assert!(
        stone.made.abs_diff(1400) <= 1
            && stone.by_lorry == stone.made
            && cement.made.abs_diff(600) <= 1
    );
    assert_eq!(usual(&game, &["A", "C"]).formation, train("electric_loco", 1, "hopper", 11));
    open(&mut game, &["A", "C"], |_| {}).unwrap();
    game.pass(24);
    let delivered = tonnage(&game, "limestone").by_rail as f64;
    assert!(delivered > 1300.0 && tonnage(&game, "cement").made > 1750);
    // 8 for a tonne, over 120 tiles and 30 for loading.
    assert!((takings(&game) / delivered - 12.0).abs() < 0.1);
    assert!(game.company().today[LedgerCategory::Freight] > 0);
    assert!(game.last_day().profit > 5_000 && game.freight().delivered_lately() > 1200);
    check_every_tonne(&game);
}

#[test]
fn neither_a_detour_nor_a_farther_twin_earns_more_for_a_tonne() {
    let routes: [&[&str]; 4] = [&["A", "B"], &["A", "D", "B"], &["A", "D"], &["A", "C", "A", "B"]];
    let prices = routes.map(|stops| {
        let game =
            after_a_day(&valley(["quarry", "cement_works", "", "cement_works"], ""), |game| {
                _ = open(game, stops, |_| {}).unwrap()
            });
        assert!(tonnage(&game, "limestone").by_rail > 1000, "{stops:?}");
        takings(&game) / tonnage(&game, "limestone").by_rail as f64
    });
    assert!(prices.iter().all(|price| (price - 7.2).abs() < 0.1), "{prices:?}");
}

#[test]
fn cargo_changes_trains_and_both_lines_are_paid() {
    let mut game = country(
        r#"tracks: [(through: [(10, 20), (77, 20)]), (through: [(70, 21), (137, 21)])], stations: [
        (name: "A", style: Freight, platforms: [(from: (10, 20), to: (17, 20))]),
        (name: "B", style: Freight, platforms: [(from: (70, 20), to: (77, 20)), (from: (70, 21), to: (77, 21))]),
        (name: "C", style: Freight, platforms: [(from: (130, 21), to: (137, 21))])],
        structures: [(kind: "industry/forestry", at: (10, 23)), (kind: "industry/sawmill", at: (130, 24))]"#,
    );
    let lines = [["A", "B"], ["B", "C"]].map(|stops| {
        open(&mut game, &stops, |line| line.formation = train("diesel_loco", 1, "stake_wagon", 6))
            .unwrap()
    });
    game.pass(20);
    assert!(tonnage(&game, "logs").by_rail > 550);
    let [first, second] = lines
        .map(|id| game.company().accounts[&ensen_sim::AccountId::Line(id)].today.income as f64);
    assert!(first > 3500.0 && (first / second - 1.0).abs() < 0.1, "{first} {second}");
    check_every_tonne(&game);
}

#[test]
fn a_heavy_train_is_slow_on_a_climb_and_a_heavier_one_needs_a_second_engine() {
    let mut game = country(
        r#"tracks: [(through: [(4, 20, 1), (30, 20, 1), (96, 20, 31), (130, 20, 31)])], stations: [
        (name: "A", style: Freight, platforms: [(from: (4, 20), to: (23, 20))]),
        (name: "B", style: Freight, platforms: [(from: (110, 20), to: (129, 20))])],
        structures: [(kind: "industry/quarry", at: (10, 23)), (kind: "industry/cement_works", at: (120, 23))]"#,
    );
    let with = |formation| Line { formation, ..usual(&game, &["A", "B"]) };
    let haul = |formation| Haul::of(&game, LineId(0), &with(formation));
    let [light, heavy] =
        [2, 6].map(|wagons| haul(train("diesel_loco", 1, "hopper", wagons)).unwrap());
    assert!(
        heavy.tonnes == 62 + 6 * 49 && heavy.steepest == 40.0 && heavy.kmh < 0.6 * light.kmh,
        "{heavy:?} {light:?}"
    );
    assert!(matches!(
        haul(train("diesel_loco", 1, "hopper", 14)),
        Err(CommandError::Route(RouteError::TooSteep { .. }))
    ));
    assert!(haul(train("diesel_loco", 2, "hopper", 14)).is_ok());

    let id =
        open(&mut game, &["A", "B"], |line| line.formation = train("diesel_loco", 1, "hopper", 6))
            .unwrap();
    let climb = |game: &mut Game| {
        let has_left = |game: &Game| {
            game.fleet().on_line(id).any(|it| it.halt().is_none() && game.rail().progress(it) == 1)
        };
        game.run_until(|game| !has_left(game));
        game.run_until(has_left);
        let (start, tonnes) =
            (game.clock().tick, game.fleet().on_line(id).next().unwrap().tonnes());
        game.run_until(|game| !has_left(game));
        (game.clock().tick - start, tonnes)
    };
    let nearly_empty = climb(&mut game);
    change(&mut game, id, |line| line.stops[0].full_load = Some(600));
    game.run_until(|game| {
        game.fleet().on_line(id).any(|it| matches!(it.wait, Some(Wait::Loading(_))))
    });
    let full = climb(&mut game);
    assert!(
        nearly_empty.1 < 50 && full.1 == 210 && full.0 > nearly_empty.0 * 3 / 2,
        "{full:?} {nearly_empty:?}"
    );
}

#[test]
fn a_train_waits_for_a_full_load_no_longer_than_its_limit() {
    let mut game = valley(["fishing_port", "market", "", ""], "");
    open(&mut game, &["A", "B"], |line| line.stops[0].full_load = Some(60)).unwrap();
    game.pass(12);
    let delivered = tonnage(&game, "fish").by_rail;
    assert!((110..150).contains(&delivered), "{delivered}");
}

#[test]
fn only_diesels_run_where_there_is_no_wire() {
    let mut game = valley(["quarry", "cement_works", "", ""], "");
    let id = open(&mut game, &["A", "B"], |_| {}).unwrap();
    let ends: [Anchor; 2] = [(30, 20), (49, 20)].map(|at| game.anchor(at));
    game.build(Order::Wire(ends, false)).unwrap();
    game.run(5);
    assert!(matches!(game.rail().route(id), Some(Err(RouteError::NoWire { .. }))));
    assert_eq!(usual(&game, &["A", "B"]).formation.stock(&CATALOGUE).name, "diesel_loco");
    assert_eq!(save_and_load(&game).state_hash(), game.state_hash());
    let money = game.money();
    game.build(Order::Wire(ends, true)).unwrap();
    assert_eq!(money - game.money(), 20 * 150);
    game.pass(6);
    assert!(tonnage(&game, "limestone").by_rail > 200);
}

#[test]
fn a_firm_grows_while_it_is_served_pays_for_its_contract_and_shrinks_after_a_warning() {
    let mut game = valley(["oil_port", "oil_depot", "", ""], "");
    let id = open(&mut game, &["A", "B"], |_| {}).unwrap();
    let size = |game: &Game| game.freight().firm(&game.world().industries().next().unwrap()).size;
    let news = |game: &Game| {
        Vec::from_iter(game.news().filter_map(|it| {
            if let Story::Industry(news, _) = it.story { Some(news) } else { None }
        }))
    };
    game.pass(3 * 24);
    let freight: i64 = game
        .company()
        .days
        .iter()
        .chain([&game.company().today])
        .map(|day| day[LedgerCategory::Freight])
        .sum();
    assert!(
        size(&game) > 1.25
            && news(&game).contains(&IndustryNews::Pays)
            && freight as f64 > takings(&game) + 10_000.0
    );
    game.apply(Actor::PLAYER, &Command::SetLine(id, None)).unwrap();
    let grown = size(&game);
    game.pass(2 * 24);
    assert!(size(&game) == grown && news(&game).contains(&IndustryNews::Warns));
    game.pass(6 * 24);
    assert!(size(&game) == 1.0 && news(&game).contains(&IndustryNews::Shrinks));
    check_every_tonne(&game);
}

#[test]
fn wagons_are_dropped_at_a_stop_and_picked_up_on_the_way_back() {
    let mut game = valley(["quarry", "cement_works", "", ""], "");
    let id = open(&mut game, &["A", "B", "D"], |_| {}).unwrap();
    let commands = Addition::Drop(1).commands(&game, id, "For B".into()).unwrap();
    History::default().apply_all(&mut game, Actor::PLAYER, &commands).unwrap();
    let mut seen = [false; 3];
    for _ in 0..30_000 {
        game.tick();
        for wagons in game.fleet().on_line(LineId(1)) {
            let (is_carried, call) = (wagons.carrier().is_some(), game.rail().progress(wagons));
            seen[0] |= is_carried && call == 1;
            seen[1] |= !is_carried
                && wagons.returns_at == Some(1)
                && game.fleet().on_line(id).any(|it| game.rail().progress(it) == 2);
            seen[2] |= is_carried && call == 2;
            assert!(
                wagons.place.as_ref().is_none_or(|run| run.motion.speed < 8.0),
                "they run alone at tick {}",
                game.clock().tick
            );
        }
    }
    assert_eq!(seen, [true; 3]);
    assert!(tonnage(&game, "limestone").by_rail > 400);
    check_every_tonne(&game);
}

#[test]
fn under_random_play_every_tonne_is_accounted_for() {
    let mut delivered = 0;
    for seed in 0..std::env::var("ENSEN_NETWORKS").map_or(6, |count| count.parse().unwrap()) {
        let mut random = Random::seed_from_u64(seed);
        let (mut game, mut history) =
            (valley(["forestry", "sawmill", "builders_yard", "sawmill"], ""), History::default());
        for _ in 0..60 {
            let mut stops =
                ["A", "B", "C", "D"].sample(&mut random, 3).copied().collect::<Vec<_>>();
            stops.truncate(random.random_range(2..=3));
            let (line, vehicle) = (
                game.lines().map(|it| it.0).choose(&mut random),
                game.fleet().ids().choose(&mut random),
            );
            let at = (*[10, 70, 130, 180].choose(&mut random).unwrap(), 23).into();
            let kind = CATALOGUE
                .find_structure(["industry/sawmill", "industry/forestry"][seed as usize % 2])
                .unwrap();
            let command = match (random.random_range(0..12), line, vehicle) {
                (0..3, Some(id), _) => {
                    let mut line = game.line(id).unwrap().clone();
                    match random.random_range(0..3) {
                        0 => {
                            line.formation =
                                train("diesel_loco", 1, "stake_wagon", random.random_range(1..9))
                        }
                        1 => line.stops = usual(&game, &stops).stops,
                        _ => line.trains = random.random_range(0..3),
                    }
                    Command::SetLine(id, Some(line))
                }
                (3, Some(id), _) => Command::SetLine(id, None),
                (4, _, Some(id)) => Command::Withdraw(id),
                (5, _, Some(id)) => Command::Reverse(id),
                (6, ..) => {
                    Command::Build(Order::Demolish { area: TileRect::of(at), underground: false })
                }
                (7 | 8, ..) => Command::Build(Order::Raise {
                    first: Structure::new(kind, at, Facing::South, 0),
                    last: at,
                }),
                _ if game.lines().count() < 2 => {
                    Command::SetLine(game.next_line(), Some(usual(&game, &stops)))
                }
                _ => Command::Borrow(1),
            };
            let hash = game.state_hash();
            if history.apply(&mut game, Actor::Editor, &command).is_ok()
                && command.order().is_some()
                && random.random()
            {
                history.undo(&mut game).unwrap();
                assert_eq!(game.state_hash(), hash);
            }
            if random.random_ratio(1, 8) {
                assert_eq!(save_and_load(&game).state_hash(), game.state_hash());
                game = Game::from_stored(game.world().clone(), game.to_stored()).unwrap();
            }
            game.run(random.random_range(1..500));
            check_every_tonne(&game);
            game.audit().unwrap();
        }
        delivered += game.freight().tonnage().values().map(|it| it.by_rail).sum::<u64>();
    }
    assert!(delivered > 500, "{delivered}");
}

#[test]
fn a_town_that_gets_its_materials_by_rail_grows_faster_than_its_twin() {
    let results = seeds().map(|seed| {
        let mut map = valley(["cement_works", "builders_yard", "", ""], &format!(
            r#"seed: {seed}, towns: [(name: "Near", at: (72, 46), radius: 6, density: 0.5, area: Box((62, 43), (82, 56))),
            (name: "Far", at: (150, 46), radius: 9, density: 0.8, area: Box((138, 43), (162, 58)))]"#
        ));
        map.lay((70, 40), (153, 40), false).unwrap();
        map.station("Near", (70, 40), 1).unwrap();
        map.station("Far", (150, 40), 1).unwrap();
        map.open_line(&["Near", "Far"], 1);
        let size = |game: &Game| game.world().structures_in(TileRect::spanning((40, 30).into(), (105, 63).into())).map(|it| CATALOGUE.structure(it.kind).uses.total() as f64).sum::<f64>();
        [true, false].map(|has_freight| {
            let mut game = map.clone();
            has_freight.then(|| open(&mut game, &["A", "B"], |_| {}).unwrap());
            game.pass(4 * 24);
            assert_eq!(game.freight().has_materials((72, 46).into()), has_freight);
            let [from, to] = [(60, 10), (79, 10)].map(|at| game.anchor(at));
let order = game.world().find_track(from, to, ensen_world::TrackWish::usual(false)).unwrap();
            let price = game.prepare(Actor::PLAYER, &Command::Build(Order::Track(order))).unwrap().price();
            assert_eq!(price, if has_freight { 6800 } else { 8000 });
            size(&game) - size(&map)
        })
    });
    assert_wins(results);
}

/// A single line with loops between two towns, with more trains in the peaks, and a quarry and its works beyond them.
fn shared_line(seed: u64) -> Game {
    let mut random = Random::seed_from_u64(seed);
    let towns = [62, 132].map(|x| format!("(name: \"{x}\", at: ({x}, 28), radius: {}, density: 0.6, area: Box(({}, 25), ({}, 40))),", random.random_range(7..=8), x - 12, x + 12));
    let mut game = country(&format!(
        r#"seed: {seed}, towns: [{}], tracks: [(through: [(4, 20), (195, 20)])], stations: [
        (name: "Quarry", style: Freight, platforms: [(from: (4, 20), to: (9, 20))]),
        (name: "Works", style: Freight, platforms: [(from: (190, 20), to: (195, 20))])],
        structures: [(kind: "industry/quarry", at: (5, 23)), (kind: "industry/cement_works", at: (191, 23))]"#,
        towns.concat()
    ));
    for (name, x) in [("West", 62), ("Middle", 97), ("East", 132)] {
        let (at, design) = (
            game.anchor((x, 20)),
            ensen_planning::StationDesign {
                layout: ensen_world::Layout::Loop,
                length: 6,
                ..Default::default()
            },
        );
        game.commission(design.near(game.world(), at, game.world().way_at(at)).unwrap()).unwrap();
        game.build(Order::Rename(game.world().stations().last().unwrap().0, name.into())).unwrap();
    }
    game.open_line(&["West", "Middle", "East"], 1);
    let wish = ensen_planning::Wish {
        intervals: [(LineId(0), 15)].into(),
        first: defaults::FIRST_TRAIN,
        last: defaults::LAST_TRAIN,
        off_peak: 4,
    };
    let ensen_planning::Answer::Solved(solution) = wish.attempt(&game) else {
        panic!("the passenger trains fit")
    };
    solution.commands().for_each(|it| _ = game.apply(Actor::PLAYER, &it).unwrap());
    game
}

fn with_a_path(game: &mut Game) -> LineId {
    let id = open(game, &["Quarry", "Works"], |_| {}).unwrap();
    let commands = find_a_path(game, id).unwrap();
    History::default().apply_all(game, Actor::PLAYER, &commands).unwrap();
    id
}

#[test]
fn a_path_is_found_between_the_passenger_trains_and_all_keep_their_times() {
    let mut game = shared_line(1);
    let id = with_a_path(&mut game);
    assert_eq!(Survey::along(&game, id).unwrap().conflicts(0..7 * DAY), []);
    game.pass(48);
    let tally = game.rail().tally();
    assert!(tally.on_time * 100 >= tally.timed * 98 && tally.stepped_aside == 0, "{tally:?}");
    assert!(tonnage(&game, "limestone").by_rail > 2000);
}

#[test]
fn beside_a_passenger_line_freight_in_the_off_peak_beats_freight_at_any_time() {
    assert_wins(seeds().map(|seed| {
        let map = shared_line(seed);

        let off_peak = after_a_day(&map, |game| _ = with_a_path(game));
        // As often as it can, or whenever it is full.
        let any_time = [None, Some(600)].map(|limit| {
            profit(&after_a_day(&map, |game| {
                _ = open(game, &["Quarry", "Works"], |line| line.stops[0].full_load = limit)
                    .unwrap()
            }))
        });
        [profit(&off_peak), any_time[0].max(any_time[1])]
    }));
}

//! How trains move.

use ensen_sim::dynamics::{Effort, Stalled, Stretch, Traction, running_time};
use ensen_sim::{Event, Formation, Game, TICK_SECONDS};

use crate::layouts::{CATALOGUE, map, save_and_load, single_track, train};
use crate::player::Player;

/// Accelerates at 0.5 and brakes at 1, with no resistance.
fn ideal_train() -> Traction {
    let effort = Effort::Curve(vec![(0.0, 50_000.0)]);
    Traction {
        length: 100.0,
        mass: 100_000.0,
        rotating_mass_factor: 1.0,
        top_speed: 40.0,
        braking: 1.0,
        resistance: [0.0; 3],
        effort,
    }
}

fn level(length: f64, limit: f64) -> Stretch {
    Stretch { length, limit, gradient: 0.0 }
}

#[test]
fn times_agree_with_school_physics() {
    // 40 s up to 20 m/s, 20 s down, and the other 2400 m at 20 m/s.
    assert!(
        (running_time(&ideal_train(), [level(3000.0, 20.0)], 0.0, 3000.0).unwrap() - 180.0).abs()
            <= 0.5
    );
    // And 10 m/s for 500 m and the train's own 100: 10 s down, 60 s through and 20 s up, for 1050 m.
    let restricted = [level(1000.0, 20.0), level(500.0, 10.0), level(1500.0, 20.0)];
    assert!(
        (running_time(&ideal_train(), restricted, 0.0, 3000.0).unwrap() - (180.0 + 90.0 - 52.5))
            .abs()
            <= 0.75
    );
}

#[test]
fn a_hill_that_is_too_steep_stalls_the_train() {
    let line = [level(200.0, 20.0), Stretch { gradient: 100.0, ..level(3000.0, 20.0) }];
    assert!(
        matches!(running_time(&ideal_train(), line, 0.0, 3200.0), Err(Stalled(at)) if (400.0..420.0).contains(&at))
    );
}

#[test]
fn every_formation_can_start_on_the_steepest_ramp() {
    assert!(CATALOGUE.stock.len() >= 8);
    for (stock, cars) in (0..CATALOGUE.stock.len() as u8)
        .flat_map(|stock| (1..=Formation::MAX_CARS).map(move |cars| (stock, cars)))
    {
        assert!(
            Formation::new(stock, cars).traction(&CATALOGUE).acceleration(0.0, 40.0) > 0.0,
            "{stock} x {cars}"
        );
    }
}

fn winding_line() -> Game {
    map(r#"
        tracks: [(through: [(4, 20, 1), (40, 20, 1), (60, 40), (75, 40, 5), (90, 40, 5), (90, 10), (120, 10, 1), (130, 10)], radius: 4)],
        stations: [(name: "A", platforms: [(from: (4, 20), to: (9, 20))]), (name: "B", platforms: [(from: (125, 10), to: (130, 10))])],
        lines: [(name: "L", stops: ["A", "B"], stock: "express", cars: 4)],
    "#)
}

#[test]
fn a_train_in_the_game_takes_the_time_that_running_time_predicts() {
    let mut game = winding_line();
    let network = game.world().network();
    let line = network.pieces().map(|(_, piece)| Stretch {
        length: piece.length_m(),
        limit: piece.speed_limit(),
        gradient: piece.gradient(),
    });
    let line: Vec<Stretch> = line.collect();
    let length: f64 = line.iter().map(|stretch| stretch.length).sum();
    let traction = game.lines().next().unwrap().1.formation.traction(&CATALOGUE);
    let predicted = running_time(&traction, line, 100.0, length - 20.0).unwrap();

    game.run_until(|game| matches!(game.events(), [Event::Departed { .. }]));
    let left = game.clock().seconds() - TICK_SECONDS;
    game.run_until(|game| matches!(game.events(), [Event::Arrived { .. }]));
    assert_eq!(game.clock().seconds() - left, predicted);
}

#[test]
fn a_train_stops_exactly_in_the_middle_of_the_platform_and_turns_back() {
    let mut game = single_track(1);
    game.line_with(&["A", "B"], 1, |line| line.formation.cars = 2).unwrap();
    for (first, second) in [(149.5, 148.5), (5.5, 6.5), (149.5, 148.5)] {
        game.run_until(|game| matches!(game.events(), [Event::Arrived { .. }]));
        let cars = game.rail().cars(game.world().area(), 1.0);
        assert!(
            (cars[0].position.x - first).abs() < 1e-9 && (cars[1].position.x - second).abs() < 1e-9,
            "{cars:?}"
        );
        assert!(cars.iter().all(|car| car.has_cab
            && car.heading.x.signum() == (car.position.x - first.midpoint(second)).signum()));
    }
}

#[test]
fn cars_move_smoothly_between_ticks_and_stay_coupled_on_curves_and_ramps() {
    let mut game = winding_line();
    game.run_until(|game| matches!(game.events(), [Event::Departed { .. }]));
    let (area, mut steepest) = (game.world().area(), 0.0_f64);
    let mut before = game.rail().cars(area, 1.0);
    while !matches!(game.events(), [Event::Arrived { .. }]) {
        game.tick();
        let speed = game.rail().status(train(0)).unwrap().speed_kmh / 3.6;
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let cars = game.rail().cars(area, share);
            for (car, before) in cars.iter().zip(&before) {
                assert!(
                    car.position.truncate().distance(before.position.truncate()) * 20.0
                        <= (speed + 0.3) * TICK_SECONDS / 4.0 + 1e-6
                );
                steepest = steepest.max(car.climb.abs());
            }
            assert!(cars.windows(2).all(|pair| {
                (0.97..1.001)
                    .contains(&pair[0].position.truncate().distance(pair[1].position.truncate()))
            }));
            before = cars;
        }
    }
    assert!(steepest > 0.15);
}

#[test]
fn a_loaded_game_has_the_same_hash_on_every_tick() {
    let mut game = single_track(2);
    game.passing_loop((70, 20)).unwrap();
    game.open_line(&["A", "B"], 3);
    for round in 0..12 {
        game.run(23);
        game.lay((10 + 10 * round, 40), (14 + 10 * round, 40), false).unwrap();
        let mut loaded = save_and_load(&game);
        for _ in 0..120 {
            assert_eq!(game.state_hash(), loaded.state_hash());
            game.tick();
            loaded.tick();
        }
    }
}

//! Trains that split and join, and cars that are added for the peak.

use ensen_planning::services::Addition;
use ensen_planning::{Survey, Warning, warnings};
use ensen_sim::{Actor, Command, CouplingFault, DAY, Game, LineId, Vehicle, Wait};

use crate::inspector;
use crate::layouts::save_and_load;
use crate::player::Player;
use crate::services::{MAIN, add, change, keeps_its_timetables, main_line};

fn with_portion(density: f32) -> (Game, LineId) {
    let mut game = main_line(density);
    let id = add(&mut game, Addition::Portion(LineId(1)));
    (game, id)
}

/// How far east each vehicle of a line is that is under way, and whether it is coupled.
fn watch(game: &mut Game, id: LineId, seconds: u64) -> Vec<(f64, bool)> {
    let mut seen = Vec::new();
    for _ in 0..seconds / 5 {
        game.run(5);
        inspector::check_no_car_is_lost(game);
        let moving = game
            .fleet()
            .on_line(id)
            .filter(|it| game.rail().status(it.id).unwrap().speed_kmh > 0.0);
        seen.extend(moving.map(|it| (crate::player::east(game, it.id), it.carrier().is_some())));
    }
    seen
}

#[test]
fn a_portion_runs_coupled_to_the_junction_and_back_and_alone_beyond_it() {
    let (mut game, id) = with_portion(0.5);
    assert_eq!(Survey::along(&game, MAIN).unwrap().conflicts(0..DAY), []);
    let (branch, log) = (game.id("Branch"), keeps_its_timetables(&mut game, 5));
    assert!(log.departures(id.0, branch).len() > 6);
    let seen = watch(&mut game, id, 1500);
    assert!(
        seen.iter().any(|it| it.1)
            && seen
                .iter()
                .all(|&(east, is_coupled)| (72.0..82.0).contains(&east)
                    || is_coupled == (east < 72.0))
    );
    let a = game.id("A");
    game.run_until(|game| {
        game.fleet().on_line(id).any(|it| {
            it.carrier().is_some() && it.aboard.iter().any(|it| (it.from, it.until) == (branch, a))
        })
    });
}

#[test]
fn the_cars_of_both_portions_stay_where_they_are_as_they_split_and_join() {
    let (mut game, _) = with_portion(0.0);
    let cars = |game: &Game| game.rail().cars(game.world().area(), 1.0);
    let (mut before, mut changes) = (cars(&game), 0);
    for _ in 0..12_000 {
        let carried = game.fleet().iter().filter_map(Vehicle::carrier).count();
        game.tick();
        changes += carried.abs_diff(game.fleet().iter().filter_map(Vehicle::carrier).count());
        let now = cars(&game);
        for car in now.iter().filter(|it| it.position.x > 30.0) {
            let is_same = |it: &ensen_world::Car| {
                it.train == car.train
                    && it.position.distance(car.position) < 0.5
                    && it.heading.dot(car.heading) > 0.5
            };
            assert!(before.iter().any(is_same), "at tick {}: {car:?}", game.clock().tick);
        }
        before = now;
    }
    assert!(changes > 12);
}

#[test]
fn a_train_waits_a_while_for_its_late_portion_and_then_both_come_home_alone() {
    let (mut game, id) = with_portion(0.5);
    let branch = game.id("Branch");
    let is_there = |it: &&Vehicle| it.halt().is_some_and(|halt| halt.station == branch);
    game.run_until(|game| game.fleet().on_line(id).any(|it| is_there(&it)));
    let late = game.fleet().on_line(id).find(is_there).unwrap().id;
    game.apply(Actor::PLAYER, &Command::Hold(late, true)).unwrap();
    game.run_until(|game| game.fleet().iter().any(|it| it.wait == Some(Wait::Joining(late))));
    game.run_until(|game| game.fleet().iter().all(|it| it.wait != Some(Wait::Joining(late))));
    game.apply(Actor::PLAYER, &Command::Hold(late, false)).unwrap();
    let (a, log) = (game.id("A"), game.run(400));
    assert!(log.arrivals(late).iter().any(|it| it.1 == a));
    game.run(3000);
    keeps_its_timetables(&mut game, 3);
}

#[test]
fn cars_for_the_peak_run_only_then_and_leave_fewer_behind() {
    let left_behind = |has_cars: bool| {
        let mut game = main_line(1.0);
        change(&mut game, MAIN, |line| line.formation.cars = 1);
        if has_cars {
            let id = add(&mut game, Addition::PeakCars);
            change(&mut game, id, |line| line.formation.cars = 4);
            let (a, log) = (game.id("A"), game.clone().run(9 * 600));
            let hours: Vec<i64> = log.departures(id.0, a).iter().map(|time| time / 3600).collect();
            assert!(
                hours.len() > 6 && hours.iter().all(|hour| (6..=10).contains(hour)),
                "{hours:?}"
            );
            assert!(watch(&mut game.clone(), id, 3000).iter().all(|it| it.1));
        }
        game.pass(5);
        game.passengers().census().left_behind
    };
    let [without, with] = [false, true].map(left_behind);
    assert!(without > 100 && 3 * with < without, "{without} and {with}");
}

#[test]
fn cars_are_left_at_a_station_and_picked_up_on_the_way_back() {
    let mut game = main_line(0.5);
    game.lay((70, 20), (62, 21), false).unwrap();
    let id = add(&mut game, Addition::PeakCars);
    change(&mut game, id, |line| line.stops.truncate(3));
    keeps_its_timetables(&mut game.clone(), 5);
    assert!(watch(&mut game, id, 3000).iter().all(|&(east, is_coupled)| is_coupled && east < 82.0));
}

#[test]
fn a_portion_says_why_it_runs_alone() {
    let (mut game, id) = with_portion(0.0);
    let warned = |game: &Game| {
        let game = game.adapted();
        warnings(&game, game.rail().service(id).unwrap(), game.rail().service(MAIN))
    };
    assert_eq!(warned(&game), []);
    change(&mut game, id, |line| line.stops[3].dwell = Some(1200));
    assert!(matches!(warned(&game)[..], [Warning::TooLateToJoin(600..)]), "{:?}", warned(&game));
    change(&mut game, id, |line| line.formation.cars = 4);
    assert_eq!(warned(&game), [Warning::RunsAlone(CouplingFault::TooLong(game.id("A")))]);
}

#[test]
fn a_save_from_any_moment_goes_on_the_same_and_keeps_its_portions_in_another_build() {
    let (mut game, id) = with_portion(0.4);
    for _ in 0..60 {
        game.run(17);
        let mut reopened = save_and_load(&game);
        let mut rebuilt = Game::from_stored(game.world().clone(), game.to_stored()).unwrap();
        let carried =
            |game: &Game| game.fleet().on_line(id).map(Vehicle::carrier).collect::<Vec<_>>();
        assert_eq!(carried(&rebuilt), carried(&game));
        let mut ahead = game.clone();
        for game in [&mut ahead, &mut reopened, &mut rebuilt] {
            game.run(40);
        }
        assert_eq!(ahead.state_hash(), reopened.state_hash());
        inspector::check_all_accounted_for(&rebuilt);
    }
}

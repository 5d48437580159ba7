//! What must hold at every moment, checked from outside the simulation.

use std::collections::BTreeSet;

use ensen_sim::{Census, Game, Tie, VehicleId, Wait};
use ensen_world::{Car, TILE_METRES};
use glam::DVec2;

/// In tiles, and in steps.
const CAR_WIDTH: f64 = 0.32;
const CAR_HEIGHT: f64 = 1.7;

/// Points down a car's middle, such that circles of its width about them fill its body.
fn spine(game: &Game, car: &Car) -> [DVec2; 5] {
    let length = game.world().catalogue().stock[usize::from(car.stock)].car_length_m / TILE_METRES;
    let reach = (0.96 * length - CAR_WIDTH) / 2.0;
    [-1.0, -0.5, 0.0, 0.5, 1.0].map(|part| car.position.truncate() + car.heading * reach * part)
}

/// From the cars' positions alone.
pub fn check_no_overlap(game: &Game) {
    let mut cars = game.rail().cars(game.world().area(), 1.0);
    cars.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
    for (index, a) in cars.iter().enumerate() {
        for b in cars[index + 1..].iter().take_while(|b| b.position.x < a.position.x + 1.1) {
            let apart = (a.position - b.position).abs();
            // In the street they pass closer, and cross each other's ways by sight.
            let is_in_street = |car: &Car| {
                game.rail()
                    .run_of(VehicleId(car.train))
                    .is_some_and(|run| run.ways().any(|way| way.piece().is_lane()))
            };
            if !(is_in_street(a) && is_in_street(b))
                && a.train != b.train
                && apart.y < 1.1
                && apart.z < CAR_HEIGHT
            {
                let touch = spine(game, a)
                    .iter()
                    .any(|p| spine(game, b).iter().any(|q| p.distance(*q) < CAR_WIDTH));
                assert!(!touch, "at tick {}, {a:?} touches {b:?}", game.clock().tick);
            }
        }
    }
}

/// Every held piece is in its holder's path, and every piece of a path is held by its train.
pub fn check_reservations(game: &Game) {
    let held: BTreeSet<_> = game
        .world()
        .network()
        .pieces()
        .filter_map(|(id, _)| Some((id, game.rail().holder(id)?)))
        .collect();
    let in_paths: BTreeSet<_> = game
        .fleet()
        .ids()
        .flat_map(|train| game.rail().reservation(train).map(move |way| (way.piece(), train)))
        .collect();
    // A portion that shares a platform runs over track that the other holds.
    let is_guest = |&(piece, train): &(_, VehicleId)| matches!(game.fleet()[train].tie, Some(Tie::Visits(host)) if held.contains(&(piece, host)));
    assert_eq!(held, in_paths.into_iter().filter(|it| !is_guest(it)).collect());
}

/// A command may cut a train's track, until the next tick.
pub fn check_tracks_are_unbroken(game: &Game) {
    for train in game.fleet().ids() {
        let ways: Vec<_> = game.rail().reservation(train).collect();
        let is_joined = |[way, next]: &[_; 2]| game.world().network().after(*way).contains(next);

        assert!(ways.array_windows().all(is_joined), "{train:?} holds {ways:?}");
    }
}

pub fn check_all_accounted_for(game: &Game) {
    let Census { set_out, arrived, gave_up, .. } = game.passengers().census();
    assert_eq!(
        set_out,
        arrived + game.passengers().travelling() + gave_up,
        "at tick {}",
        game.clock().tick
    );
}

/// Each vehicle that is on the track, or coupled to one that is, shows all its cars and no more.
pub fn check_no_car_is_lost(game: &Game) {
    let cars = game.rail().cars(game.world().area(), 1.0);
    for train in game.fleet().iter() {
        let is_out = game.rail().status(train.id).is_some_and(|it| it.is_on_track);
        let shown = cars.iter().filter(|car| car.train == train.id.0).count();
        assert_eq!(
            shown,
            (usize::from(train.formation.cars) + train.formation.wagon_count())
                * usize::from(is_out),
            "{:?}",
            train.id
        );
        assert!(
            is_out || train.aboard.is_empty(),
            "{:?} has people aboard off the track",
            train.id
        );
    }
    let bought: usize = game.lines().map(|(_, line)| usize::from(line.trains)).sum();
    assert_eq!(game.fleet().ids().count(), bought);
}

/// Only within a year of the start, since older days are forgotten.
pub fn check_books(game: &Game) {
    let company = game.company();
    let booked: i128 =
        company.days.iter().chain([&company.today]).map(|day| i128::from(day.total())).sum();
    assert_eq!(
        i128::from(game.rules().money) + booked + i128::from(company.loan),
        game.money().into()
    );
}

/// Where every train is and what it is doing, for the message of a failure.
pub fn describe(game: &Game) -> String {
    let line = |id| {
        format!(
            "\n{id:?} at {:?}: {:?}",
            game.rail().front_car(id, 1.0).map(|car| (car.position.round(), car.heading.round())),
            game.rail().status(id)
        )
    };
    game.fleet().ids().map(line).collect()
}

/// Whether following what a train waits for leads to something that the player is told of.
pub fn is_reported(game: &Game, train: VehicleId) -> bool {
    let (mut seen, mut frontier) = (BTreeSet::new(), vec![train]);
    while let Some(train) = frontier.pop() {
        match game.rail().status(train).and_then(|status| status.wait) {
            _ if game.rail().jams().any(|jam| jam.trains.contains(&train)) => return true,
            Some(Wait::NoRoute | Wait::Held | Wait::Repair(_)) => return true,
            Some(Wait::Joining(other)) => frontier.extend(seen.insert(other).then_some(other)),
            Some(Wait::Track(blockers)) => {
                frontier.extend(blockers.into_iter().filter(|&other| seen.insert(other)))
            }
            _ => {}
        }
    }
    false
}

//! Trains that rest in sidings.

use ensen_planning::{Warning, warnings};
use ensen_sim::{AccountId, Actor, Command, Event, Game, YardMove};
use ensen_world::track::{Node, PlatformStyle};
use ensen_world::{Direction, Order, Platforms, StationTemplate};

use crate::player::Player;
use crate::services::{MAIN, change, keeps_its_timetables, main_line};

/// North of the main line, with its lead facing A.
pub fn build_yard(game: &mut Game, tracks: u8) {
    let platforms =
        Some(Platforms { name: "Yard".into(), style: PlatformStyle::Siding, is_island: false });
    let start = Node::entering((46, 8).into(), Direction::EAST, 1);
    game.build(Order::Station(StationTemplate {
        layout: None,
        start,
        length: 5,
        tracks,
        is_terminus: true,
        platforms,
    }))
    .unwrap();
    game.lay((24, 20), (44 - i32::from(tracks), 8), false).unwrap();
    let yard = game.id("Yard");
    change(game, MAIN, |line| line.yard = Some(yard));
}

fn in_the_yard(game: &Game) -> usize {
    let is_in = |id| {
        game.rail()
            .cars_of(id, 1.0)
            .iter()
            .filter(|it| it.position.y < 14.0 && it.position.x > 46.0)
            .count()
            == 3
    };
    game.fleet()
        .iter()
        .filter(|it| it.duty.yard == Some(YardMove::Standing) && is_in(it.id))
        .count()
}

#[test]
fn trains_stand_in_their_yard_at_night_and_never_leave_the_track() {
    let mut game = main_line(0.3);
    build_yard(&mut game, 3);
    assert_eq!(warnings(&game, game.adapted().rail().service(MAIN).unwrap(), None), []);
    game.pass(20);
    assert_eq!(in_the_yard(&game), 3);
    let mut watched = game.clone();
    keeps_its_timetables(&mut game, 24);
    assert_eq!(in_the_yard(&game), 3);
    while watched.clock().now() < game.clock().now() {
        watched.tick();
        assert!(!watched.events().iter().any(|it| matches!(it, Event::LeftTrack { .. })));
    }
}

#[test]
fn trains_that_a_yard_has_no_room_for_rest_off_the_map() {
    let mut game = main_line(0.0);
    build_yard(&mut game, 2);
    assert_eq!(
        warnings(&game, game.adapted().rail().service(MAIN).unwrap(), None),
        [Warning::YardTooSmall(2)]
    );
    keeps_its_timetables(&mut game, 44);
    assert_eq!(
        (in_the_yard(&game), game.fleet().iter().filter(|it| it.place.is_none()).count()),
        (2, 1)
    );
}

#[test]
fn a_yard_makes_trains_cheaper_to_keep() {
    let costs = |has_yard: bool| {
        let mut game = main_line(0.0);
        if has_yard {
            build_yard(&mut game, 3);
        }
        game.pass(3 * 24);
        game.company().accounts[&AccountId::Line(MAIN)].days.back().unwrap().costs
    };
    assert!(costs(true) < costs(false), "{} and {}", costs(true), costs(false));
}

#[test]
fn a_line_whose_yard_is_cut_off_is_told_so_and_still_runs() {
    let mut game = main_line(0.0);
    build_yard(&mut game, 3);
    game.pass(20);
    let yard = game.id("Yard");
    let (lead, _) = game
        .world()
        .network()
        .pieces()
        .find(|it| it.1.footprint().iter().any(|at| at.y == 14))
        .unwrap();
    game.apply(Actor::PLAYER, &Command::Build(Order::Lift(lead))).unwrap();
    assert_eq!(
        warnings(&game, game.adapted().rail().service(MAIN).unwrap(), None),
        [Warning::NoWayToYard(yard)]
    );
    keeps_its_timetables(&mut game, 8);
}

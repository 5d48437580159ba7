//! Copying, turning, mirroring and moving a piece of a map.

use ensen_sim::{Actor, Command, Game, LineId};
use std::sync::Arc;

use ensen_formats::{read_blueprint, write_blueprint};
use ensen_world::track::Way;
use ensen_world::{Blueprint, Direction, Order, Paste, TilePos, TileRect, World};

use crate::{CATALOGUE, RAILWAY, anchor, draft};

fn station_and_town() -> (Game, Blueprint) {
    let game = draft(RAILWAY).game;
    let blueprint =
        Blueprint::of(game.world(), TileRect::spanning((6, 16).into(), (39, 33).into()), 1);
    (game, blueprint)
}

#[test]
fn four_turns_or_two_mirrors_give_a_blueprint_back() {
    let (_, blueprint) = station_and_town();
    assert_eq!((0..4).fold(blueprint.clone(), |held, _| held.turned(&CATALOGUE)), blueprint);
    assert_eq!(blueprint.mirrored(&CATALOGUE).mirrored(&CATALOGUE), blueprint);
}

#[test]
fn a_blueprint_from_a_file_builds_the_same_railway_and_town_on_another_map_any_way_round() {
    let (folder, (_, blueprint)) = (tempfile::tempdir().unwrap(), station_and_town());
    let path = folder.path().join("駅 1.ron");
    write_blueprint(&path, &blueprint, &CATALOGUE).unwrap();
    let mut held = read_blueprint(&path, &CATALOGUE).unwrap();
    let census = |world: &World| {
        let joints: usize = world
            .network()
            .pieces()
            .map(|(id, _)| {
                [false, true]
                    .map(|back| world.network().after(Way::new(id, back)).len())
                    .iter()
                    .sum::<usize>()
            })
            .sum();
        let has_link = |at: TilePos, side: Direction| {
            world.tile(at).is_some_and(|tile| tile.ground.has_road_to(side))
        };
        let streets = world.area().tiles().flat_map(|at| {
            Direction::SIDES
                .map(|side| has_link(at, side) && has_link(at + side.step(), side.opposite()))
        });
        (
            joints,
            streets.filter(|&is_linked| is_linked).count(),
            world.uses(),
            world.stations().count(),
        )
    };
    let original = census(
        &World::new(CATALOGUE.clone(), blueprint.size, |at| blueprint.tile(at))
            .with_parts(blueprint.parts),
    );
    assert!(original.0 > 70 && original.1 > 50 && original.2.homes > 100);
    for way_round in 0..8 {
        held = if way_round == 4 { held.mirrored(&CATALOGUE) } else { held.turned(&CATALOGUE) };
        let mut game = draft("(version: 1, size: (48, 48), terrain: Flat(height: 7))").game;
        let at = anchor(game.world(), (5, 5));
        game.apply(
            Actor::Editor,
            &Command::Build(Order::Paste(Paste {
                blueprint: Arc::new(held.clone()),
                at,
                with_land: false,
                moved_from: None,
            })),
        )
        .unwrap();
        assert_eq!(census(game.world()), original, "{way_round}");
    }
}

#[test]
fn a_moved_station_is_still_its_lines_station() {
    let mut game = draft(RAILWAY).game;
    let area = TileRect::spanning((4, 20).into(), (7, 20).into());
    let paste = Paste {
        blueprint: Arc::new(Blueprint::of(game.world(), area, 1)),
        at: anchor(game.world(), (42, 20)),
        with_land: false,
        moved_from: Some(area),
    };
    game.apply(Actor::Editor, &Command::Build(Order::Paste(paste))).unwrap();
    let game = game.afresh();
    let station = game.line(LineId(0)).unwrap().stops[0].station;
    assert_eq!(
        (game.world().station_name(station), game.world().station_position(station).unwrap().x),
        ("West", 44.0)
    );
    assert!(
        game.rail().route(LineId(0)).unwrap().is_ok()
            && game.world().network().on_tile((5, 20).into()).is_empty()
    );
}

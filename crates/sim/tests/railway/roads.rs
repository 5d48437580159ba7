//! Dragging roads, and how they share the land with water and track.

use std::collections::BTreeSet;

use ensen_formats::{Preset, Recipe};
use ensen_sim::{Actor, Command, CommandError, Game};
use ensen_world::road::{DeckBed, Road, RoadKind};
use ensen_world::track::Bed;
use ensen_world::{
    Anchor, Brush, Cover, Dab, Direction, Obstacle, Order, RoadWish, Separation, TilePos, TileRect,
    World,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use crate::layouts::{CATALOGUE, double_track, map, save_and_load};
use crate::player::{Outcome, Player};

pub fn random_wish(random: &mut impl Rng) -> RoadWish {
    RoadWish {
        kind: *RoadKind::ALL.choose(random).unwrap(),
        separation: *[Separation::Level, Separation::Over, Separation::Under]
            .choose(random)
            .unwrap(),
    }
}

pub fn drag(
    game: &mut Game,
    ends: [(i32, i32); 2],
    kind: RoadKind,
    separation: Separation,
) -> Outcome {
    let plan =
        game.world().find_road(ends[0].into(), ends[1].into(), RoadWish { kind, separation })?;
    game.build(Order::Roadway(plan))
}

pub fn is_joined(world: &World, from: TilePos, to: TilePos) -> bool {
    let (mut reached, mut frontier) = (BTreeSet::from([from]), vec![from]);
    while let Some(at) = frontier.pop() {
        let onwards = Direction::all().filter_map(|way| world.road_after((at, way)));
        frontier.extend(onwards.filter(|&next| reached.insert(next)));
    }
    reached.contains(&to)
}

fn crossings(world: &World) -> usize {
    world.area().tiles().filter(|&at| world.level_crossing(at).is_some()).count()
}

#[test]
fn on_open_land_a_road_is_one_straight_and_one_diagonal() {
    let plan =
        map("").world().find_road((10, 10).into(), (50, 22).into(), RoadWish::default()).unwrap();
    assert_eq!(plan.links.chunk_by(|a, b| a.1 == b.1).count(), 2);
    assert!((plan.length() - 28.0 - 12.0 * 2_f64.sqrt()).abs() < 1e-9 && plan.spans.is_empty());
}

#[test]
fn a_road_meets_track_as_it_is_asked_to_and_a_bridge_replaces_a_crossing() {
    let ends = [(60, 8), (60, 34)];
    for (separation, bed) in
        [(Separation::Over, DeckBed::Bridge), (Separation::Under, DeckBed::Tunnel)]
    {
        let mut game = double_track();
        drag(&mut game, ends, RoadKind::Street, Separation::Level).unwrap();
        assert_eq!((crossings(game.world()), game.world().spans().count()), (2, 0));
        drag(&mut game, ends, RoadKind::Street, separation).unwrap();
        let world = game.world();
        assert!(crossings(world) == 0 && is_joined(world, ends[0].into(), ends[1].into()));
        assert_eq!(world.decks_on((60, 21).into()).map(|it| it.1).collect::<Vec<_>>(), [bed]);
        assert_eq!(save_and_load(&game).world().content_hash(), world.content_hash());
        assert_eq!(
            drag(&mut game, ends, RoadKind::Street, separation).unwrap_err(),
            CommandError::Nothing
        );
    }
}

#[test]
fn demolishing_a_bridge_spares_the_track_under_it() {
    let mut game = double_track();
    drag(&mut game, [(60, 8), (60, 34)], RoadKind::Avenue, Separation::Over).unwrap();
    let pieces = game.world().network().pieces().count();
    let area = TileRect::spanning((60, 19).into(), (60, 22).into());
    game.build(Order::Demolish { area, underground: false }).unwrap();
    assert_eq!(
        (game.world().spans().count(), game.world().network().pieces().count()),
        (0, pieces)
    );
}

#[test]
fn a_road_into_the_sea_is_refused_at_the_water() {
    let mut game =
        map("terrain: Flat(height: -3), shaping: [Level(area: Circle((20, 20), 9), height: 1)]");
    let refused = drag(&mut game, [(20, 20), (90, 20)], RoadKind::Lane, Separation::Level);
    assert_eq!(refused.unwrap_err(), Obstacle::Water.at((90, 20).into()).into());
}

/// Written from the rules, and not from the builder's checks.
fn inspect(world: &World) {
    for span in world.spans() {
        for ((at, way), height) in span.entrances().into_iter().zip(span.ends) {
            let tile = world.tile(at).unwrap();
            assert!(tile.ground.has_road_to(way), "{span:?}");
            assert!(tile.edge(way).iter().all(|corner| (corner - height).abs() <= 1), "{span:?}");
        }
        for deck in span.decks() {
            let tile = world.tile(deck.at).unwrap();
            let is_buried = tile.base >= deck.high() + 2;
            assert!(
                is_buried || (tile.top() <= deck.high() && tile.water <= deck.low()),
                "{span:?} {tile:?}"
            );
            assert!(is_buried || tile.cover == Cover::BARE, "{span:?} {tile:?}");
            assert!(
                is_buried || !tile.ground.is_road() || tile.top() + 2 <= deck.low(),
                "{span:?}"
            );
            for &id in world.network().on_tile(deck.at) {
                let piece = world.network()[id];
                let is_above =
                    piece.levels().0 >= deck.high() + 2 && (is_buried || piece.bed != Bed::Ground);
                assert!(is_above || piece.levels().1 + 3 <= deck.low(), "{span:?} {piece:?}");
            }
        }
    }
    for at in world.area().tiles() {
        let road = world.tile(at).unwrap().ground.road();
        for way in Road::WAYS
            .into_iter()
            .filter(|it| it.is_diagonal() && world.link_kind((at, *it)).is_some())
        {
            let sides = [1, -1].map(|turn| world.tile(at + way.turned(turn).step()).unwrap());
            assert!(
                sides.iter().all(|tile| tile.ground.road().is_some_and(|it| it.verges != 0)),
                "{at}"
            );
        }
        assert!(road.is_none() || !world.tile(at).unwrap().is_wet(), "{at}");
    }
}

#[test]
fn random_roads_join_their_ends_cost_what_was_said_clear_everything_and_are_undone_exactly() {
    let (mut roads, mut beds) = (0, Vec::new());
    for seed in 0..std::env::var("ENSEN_NETWORKS").map_or(6, |count| count.parse().unwrap()) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let preset = [Preset::Hills, Preset::Coast, Preset::Mountains][seed as usize % 3];
        let mut scenario = Recipe::new(preset, (80, 64).into(), seed)
            .scenario(&CATALOGUE, &Default::default())
            .unwrap();
        scenario.money = 1_000_000_000;
        let mut game = scenario.open(&CATALOGUE).unwrap().game;
        for _ in 0..80 {
            let [from, to] = [(); 2]
                .map(|()| TilePos::new(random.random_range(0..80), random.random_range(0..64)));
            let anchor = |at| Anchor { at, level: game.world().ground_level(at).unwrap() };
            let order = match random.random_range(0..10) {
                0..5 => {
                    game.world().find_road(from, to, random_wish(&mut random)).map(Order::Roadway)
                }
                5 | 6 => game
                    .world()
                    .find_track(anchor(from), anchor(to), Default::default())
                    .map(Order::Track),
                7 => Ok(Order::Demolish {
                    area: TileRect::of(from).grown(2),
                    underground: random.random(),
                }),
                _ => {
                    let brush =
                        *[Brush::Raise, Brush::Lower, Brush::Water].choose(&mut random).unwrap();
                    Ok(Order::Brush(Dab {
                        brush,
                        from: anchor(from),
                        at: anchor(from),
                        size: 6,
                        strength: 2,
                        count: 0,
                    }))
                }
            };
            let Ok(command) = order.map(Command::Build) else { continue };
            let effect = match game.prepare(Actor::PLAYER, &command) {
                Ok(effect) => effect,
                Err(CommandError::Refused(why))
                    if matches!(command, Command::Build(Order::Roadway(_))) =>
                {
                    panic!("seed {seed}: {why}")
                }
                Err(_) => continue,
            };
            let (before, money) = (game.state_hash(), game.money());
            let mut undo = game.apply(Actor::PLAYER, &command).unwrap().unwrap();
            assert_eq!(game.money(), money - effect.price());
            game.undo(&mut undo).unwrap();
            assert_eq!(game.state_hash(), before);
            game.undo(&mut undo).unwrap();
            if let Command::Build(Order::Roadway(_)) = command {
                assert!(is_joined(game.world(), from, to), "seed {seed}: {from} to {to}");
                roads += 1;
            }
            inspect(game.world());
        }
        let world = game.world();
        beds.extend(world.area().tiles().flat_map(|at| world.decks_on(at)).map(|it| it.1));
    }
    let all = [DeckBed::Ground, DeckBed::Embankment, DeckBed::Bridge, DeckBed::Tunnel];
    assert!(roads > 80 && all.iter().all(|bed| beds.contains(bed)), "{roads}");
}

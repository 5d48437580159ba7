//! Roads in scenarios and blueprints, and those of generator 2.

use std::collections::BTreeSet;

use ensen_formats::{Preset, Recipe, read_blueprint, scenario, write_blueprint};
use ensen_world::road::{DeckBed, RoadKind};
use ensen_world::{Anchor, Blueprint, Direction, Order, Paste, Tile, TilePos, TileRect, World};

use crate::{CATALOGUE, generate, world_of};

const TOWN_AND_RIVER: &str = r#"
    painted: (heights: [((20, 10), "-2*3")], water: [((20, 10), "1*3")]),
    tracks: [(through: [(40, 2), (40, 30)])],"#;

fn read(fields: &str) -> Result<World, String> {
    let text = format!("(version: 2, size: (64, 32), {TOWN_AND_RIVER} {fields})");
    let opened = scenario::read("map.ron", text.as_bytes(), &CATALOGUE);
    opened.map(|it| it.game.world().clone()).map_err(|error| error.to_string())
}

fn reached_by_road(world: &World, from: TilePos) -> BTreeSet<TilePos> {
    let (mut reached, mut frontier) = (BTreeSet::from([from]), vec![from]);
    while let Some(at) = frontier.pop() {
        let onwards = Direction::all().filter_map(|way| world.road_after((at, way)));
        frontier.extend(onwards.filter(|&next| reached.insert(next)));
    }
    reached
}

fn reached_over_land(world: &World, from: TilePos) -> BTreeSet<TilePos> {
    let (mut reached, mut frontier) = (BTreeSet::from([from]), vec![from]);
    while let Some(at) = frontier.pop() {
        let dry = Direction::SIDES
            .map(|way| at + way.step())
            .into_iter()
            .filter(|&next| world.tile(next).is_some_and(|tile| !tile.is_wet()));
        frontier.extend(dry.filter(|&next| reached.insert(next)));
    }
    reached
}

fn typed_roads() -> World {
    read(
        "avenues: [[(4, 10), (50, 10)]], lanes: [[(50, 10), (58, 18), (58, 24), (30, 24)]],
        road_bridges: [(from: (19, 10), to: (23, 10), kind: Avenue), (from: (44, 10), to: (36, 10))],
        road_tunnels: [(from: (37, 24), to: (43, 24), kind: Lane)]",
    )
    .unwrap()
}

#[test]
fn a_road_is_typed_straight_through_its_bridges_and_tunnels_which_find_their_own_levels() {
    let world = typed_roads();
    assert!(reached_by_road(&world, (4, 10).into()).contains(&(30, 24).into()));
    let deck =
        |at: (i32, i32)| world.decks_on(at.into()).map(|(deck, bed)| (deck.heights, bed)).next();
    assert_eq!(deck((21, 10)), Some(([1, 1], DeckBed::Bridge)));
    assert_eq!(deck((40, 10)), Some(([4, 4], DeckBed::Bridge)));
    assert_eq!(deck((40, 24)), Some(([-1, -1], DeckBed::Tunnel)));
    assert!(world.area().tiles().all(|at| world.level_crossing(at).is_none()));
    assert_eq!(world.link_kind(((52, 12).into(), Direction::SOUTH_EAST)), Some(RoadKind::Lane));
}

#[test]
fn a_road_that_cannot_be_built_is_named_with_its_cause() {
    for (fields, cause) in [
        ("lanes: [[(4, 4), (9, 6)]]", "not along a row, a column or a diagonal"),
        ("avenues: [[(4, 10), (30, 10)]]", "(20, 10): water"),
        ("lanes: [[(36, 4), (44, 12)]]", "squarely"),
        ("lanes: [[(4, 4), (7, 7)], [(4, 7), (7, 4)]]", "a road is in the way"),
        ("road_bridges: [(from: (38, 10), to: (42, 10))]", "(40, 10): track"),
        ("road_bridges: [(from: (4, 4), to: (8, 8))]", "along a row or a column"),
        ("road_tunnels: [(from: (4, 4), to: (2000000000, 4))]", "off the map"),
        ("road_tunnels: [(from: (4, 4), to: (8, 4), ends: (1, 9))]", "too short to join heights"),
        ("road_bridges: [(from: (4, 4), to: (8, 4), level: 30000)]", "out of range"),
        ("towns: [(at: (9, 20), radius: 4, generator: 3)]", "generator is 1 or 2"),
        (r#"retouched: (ground: [((3, 3), "lane:ne:ne:grass")])"#, "links, verges and soil"),
    ] {
        let error = read(fields).map(drop).unwrap_err();
        assert!(error.contains(cause) && error.starts_with("map.ron:3:"), "{fields}: {error}");
    }
}

#[test]
fn a_blueprint_keeps_its_roads_through_a_file_a_turn_and_a_mirror() {
    let (world, folder) = (typed_roads(), tempfile::tempdir().unwrap());
    let path = folder.path().join("roads.ron");
    let area = TileRect::spanning((28, 6).into(), (60, 27).into());
    write_blueprint(&path, &Blueprint::of(&world, area, 1), &CATALOGUE).unwrap();
    let copy = read_blueprint(&path, &CATALOGUE).unwrap().turned(&CATALOGUE).mirrored(&CATALOGUE);
    let mut other = World::new(CATALOGUE.clone(), (48, 48).into(), |_| Tile::flat(7));
    let at = Anchor { at: TilePos::default(), level: 7 };
    let paste = Paste { blueprint: copy.into(), at, with_land: false, moved_from: None };
    other.build(|builder| builder.carry_out(&Order::Paste(paste))).unwrap();
    let moved = |at: TilePos| TilePos::new(27 - at.y, 60 - at.x);
    let wanted =
        reached_by_road(&world, (30, 24).into()).into_iter().filter(|&at| area.contains(at));
    assert_eq!(reached_by_road(&other, moved((30, 24).into())), wanted.map(moved).collect());
    assert_eq!(other.spans().map(|span| span.level).collect::<BTreeSet<_>>(), [5, 10].into());
}

#[test]
fn generator_2_joins_its_towns_by_road_and_generator_1_does_not() {
    let (mut bridges, mut diagonals) = (0, 0);
    for (preset, seed) in [(Preset::Plains, 3), (Preset::Hills, 4), (Preset::Hills, 5)] {
        let world = generate(preset, (256, 200), seed);
        let towns: Vec<TilePos> = world.towns().iter().map(|town| town.at).collect();
        // The first may be on an island.
        let (reached, land) =
            (reached_by_road(&world, towns[1]), reached_over_land(&world, towns[1]));
        let on_land: Vec<_> = towns.iter().filter(|at| land.contains(at)).collect();
        let apart: Vec<_> = on_land.iter().filter(|at| !reached.contains(at)).collect();
        assert!(on_land.len() > 6 && apart.is_empty(), "{preset:?} {seed}: {apart:?}");
        bridges += world.spans().count();
        diagonals += reached
            .iter()
            .filter(|&&at| world.link_kind((at, Direction::NORTH_EAST)).is_some())
            .count();
    }
    assert!(bridges >= 3 && diagonals > 50, "{bridges} {diagonals}");
    let old =
        world_of(Recipe { generator: 1, ..Recipe::new(Preset::Plains, (256, 200).into(), 3) });
    assert_eq!(
        old.towns()
            .iter()
            .filter(|it| reached_by_road(&old, old.towns()[0].at).contains(&it.at))
            .count(),
        1
    );
}

#[test]
fn streets_keep_to_the_contours_in_generator_2() {
    // The land rises to the south-east, so its contours run to the north-east.
    let rows: Vec<String> = (0..48)
        .map(|y| {
            let heights: Vec<String> = (0..48).map(|x| (1 + (x + y) / 4).to_string()).collect();
            format!("{:?}", heights.join(" "))
        })
        .collect();
    let [grid, natural] = [1, 2].map(|generator| {
        let text = format!(
            "(version: 2, size: (48, 48), terrain: Rows([{}]),
            towns: [(at: (24, 24), radius: 16, density: 0.4, generator: {generator})])",
            rows.join(",")
        );
        let world =
            scenario::read("map.ron", text.as_bytes(), &CATALOGUE).unwrap().game.world().clone();
        let count =
            |way| world.area().tiles().filter(|&at| world.link_kind((at, way)).is_some()).count();
        assert!(world.uses().homes > 300);
        [count(Direction::NORTH_EAST), count(Direction::SOUTH_EAST)]
    });
    assert!(grid == [0, 0] && natural[0] > 30 && natural[1] < natural[0] / 5, "{natural:?}");
}

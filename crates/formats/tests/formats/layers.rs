//! What is typed and what is made in the editor are one map.

use ensen_formats::Opened;
use ensen_formats::scenario::check;
use ensen_sim::{Actor, Command, Game};
use ensen_world::generate::TownPlan;
use ensen_world::track::{Bed, Node, PlatformStyle};
use ensen_world::{
    Anchor, Direction, Order, Platforms, StationId, StationTemplate, Structure, TileRect,
};

use crate::inventory::assert_same_scenario;
use crate::{CATALOGUE, anchor, draft, read};

/// With a painted river across it, from row 12 to row 15.
fn by_the_river(entries: &str) -> String {
    let rows =
        |word: &str| (12..16).map(|y| format!("((0, {y}), \"{word}*48\"), ")).collect::<String>();
    format!(
        "(\n    version: 2, size: (48, 32), woods: 0.5,\n{entries}\n    painted: (heights: [{}], water: [{}]),\n)\n",
        rows("-2"),
        rows("1")
    )
}

/// The text that saving gives, once it is seen to give the same map.
pub fn edited(text: &str, change: impl FnOnce(&mut Game)) -> String {
    let Opened { mut game, origin, .. } = draft(text);
    change(&mut game);
    let saved = origin.revised(&game).unwrap();
    assert_same_scenario(&draft(&saved).game, &game, &saved);
    saved
}

pub fn build(game: &mut Game, order: Order) {
    game.apply(Actor::Editor, &Command::Build(order)).unwrap();
}

pub fn lay(game: &mut Game, from: (i32, i32), to: (i32, i32)) {
    let pieces = game.world().find_track(
        anchor(game.world(), from),
        anchor(game.world(), to),
        ensen_world::TrackWish::usual(false),
    );
    build(game, Order::Track(pieces.unwrap()));
}

fn demolish(game: &mut Game, from: (i32, i32), to: (i32, i32)) {
    build(
        game,
        Order::Demolish { area: TileRect::spanning(from.into(), to.into()), underground: false },
    );
}

#[test]
fn what_is_typed_sees_the_painted_land() {
    let text = by_the_river(
        r#"tracks: [(through: [(30, 4), (30, 24)])], towns: [(name: "Zushi", at: (12, 11), radius: 8)],"#,
    );
    let game = read(text).unwrap().game;
    let (world, river) = (game.world(), TileRect::spanning((0, 12).into(), (47, 15).into()));
    let tiles = || river.tiles().map(|at| world.tile(at).unwrap());
    assert!(
        tiles().all(|tile| tile.is_wet()
            && tile.cover == Default::default()
            && !tile.ground.is_road())
    );
    assert!(world.structures().count() > 10);
    let bridged = world.network().pieces().filter(|(_, piece)| piece.bed == Bed::Bridge);
    assert!(bridged.map(|(_, piece)| piece.start.tile().y).eq(12..16));
}

#[test]
fn an_entry_that_cannot_stand_is_an_error_and_one_that_comes_to_nothing_is_a_warning() {
    let error = read(by_the_river(r#"structures: [(kind: "barn", at: (9, 13))],"#)).err().unwrap();
    assert_eq!(error, "map.ron:3:33: cannot build at (9, 13): water is in the way");
    for (entry, words) in [
        (r#"towns: [(name: "Atlantis", at: (20, 13), radius: 1)],"#, "no building"),
        ("planting: [Ground(area: Box((3, 13), (9, 14)), kind: Paddy)],", "no open, dry land"),
        ("shaping: [Raise(area: Circle((90, 90), 4), by: 3)],", "off the map"),
        ("waters: [Lake(at: (3, 3), level: 0)],", "dry"),
        ("roads: [[(3, 3)]],", "two tiles"),
    ] {
        let warnings = check("map.ron", by_the_river(entry), &CATALOGUE).unwrap();
        assert!(
            matches!(&warnings[..], [only] if only.problem.cause.contains(words) && only.problem.place.unwrap().0 == 3),
            "{entry}: {warnings:?}"
        );
    }
}

#[test]
fn the_editor_writes_the_entries_that_a_person_would_type() {
    let saved = edited("(\n    version: 2,\n    size: (64, 48),\n)\n", |game| {
        lay(game, (4, 20), (40, 20));
        let platforms =
            Some(Platforms { name: "West".into(), style: PlatformStyle::Open, is_island: false });
        let start = Node::entering((4, 20).into(), Direction::EAST, 1);
        build(
            game,
            Order::Station(StationTemplate {
                layout: None,
                start,
                length: 4,
                tracks: 1,
                is_terminus: false,
                platforms,
            }),
        );
        build(game, Order::Road { from: (30, 4).into(), to: (50, 8).into() });
        let first = Structure::new(
            CATALOGUE.find_structure("shrine").unwrap(),
            (55, 40).into(),
            Default::default(),
            0,
        );
        build(game, Order::Raise { first, last: first.at });
        build(game, Order::FoundTown(TownPlan::brushed("Aono".into(), (12, 30).into(), 7, None)));
    });
    let typed = r#"(
    version: 2,
    size: (64, 48),
    tracks: [
        (through: [(4, 20, 1), (40, 20)]),
    ],
    stations: [
        (name: "West", style: Open, platforms: [(from: (4, 20), to: (7, 20), side: Left)]),
    ],
    roads: [
        [(30, 4), (50, 4), (50, 8)],
    ],
    structures: [
        (kind: "shrine", at: (55, 40)),
    ],
    towns: [
        (name: "Aono", at: (12, 30), radius: 7.0, density: 0.35, generator: 2),
    ],
)
"#;
    assert_eq!(saved, typed);
}

#[test]
fn taking_part_of_a_thing_away_changes_only_its_entry() {
    let text = by_the_river(
        r#"    tracks: [
        (through: [(2, 4), (40, 4)]), // north
        (through: [(2, 8), (40, 8)]), // south
    ],
    roads: [[(2, 28), (20, 28)]],
    towns: [(name: "Zushi", at: (34, 24), radius: 6)],"#,
    )
    .replace("woods: 0.5", "woods: 0");
    let cut = edited(&text, |game| demolish(game, (30, 8), (40, 8)));
    assert_eq!(cut, text.replace("(2, 8), (40, 8)", "(2, 8, 1), (29, 8)"));
    let house = *draft(&text).game.world().structures().next().unwrap();
    let razed = edited(&text, |game| demolish(game, house.at.into(), house.at.into()));
    assert_eq!(razed, text.replace("radius: 6", &format!("radius: 6, cleared: [{}]", house.at)));
}

#[test]
fn track_that_climbs_and_bends_takes_one_entry() {
    let saved = edited("(version: 2, size: (96, 64))", |game| {
        let ends = [((4, 10), 1), ((80, 50), 6)].map(|(at, level)| Anchor { at: at.into(), level });
        let pieces = game
            .world()
            .find_track(ends[0], ends[1], ensen_world::TrackWish::usual(false))
            .unwrap();
        build(game, Order::Track(pieces));
    });
    assert_eq!((saved.matches("through").count(), saved.lines().count()), (1, 5), "{saved}");
}

#[test]
fn platforms_are_numbered_as_they_are_listed() {
    let text = |version: u32| {
        format!(
            r#"(version: {version}, size: (32, 16), tracks: [(through: [(2, 4), (20, 4)]), (through: [(2, 8), (20, 8)])],
            stations: [(name: "A", platforms: [(from: (4, 8), to: (7, 8)), (from: (4, 4), to: (7, 4))])])"#
        )
    };
    let first_row = |text: &str| {
        let game = read(text).unwrap().game;
        let network = game.world().network();
        network.along(network.platforms(StationId(0))[0][0]).start.tile().y
    };
    assert_eq!(
        [text(1), text(2), edited(&text(1), |_| {})].map(|text| first_row(&text)),
        [4, 8, 4]
    );
}

const FAULTY: &str = r#"(
    version: 2, size: (48, 32),
    tracks: [
        (through: [(4, 6), (40, 7)]), // askew
        (through: [(4, 16), (40, 16)]),
    ],
    stations: [
        (name: "Lost", platforms: [(from: (4, 6), to: (7, 6))]),
        (name: "West", platforms: [(from: (4, 16), to: (7, 16))]),
        (name: "East", platforms: [(from: (37, 16), to: (40, 16))]),
    ],
    structures: [(kind: "barn", at: (20, 16))],
    lines: [
        (name: "Branch", stops: ["Lost", "West"], stock: "railcar", cars: 1),
        (name: "Main", stops: ["West", "East"], stock: "railcar", cars: 1, at: {"West": (connects_with: "Branch")}),
    ],
)"#;

#[test]
fn a_fault_is_told_once_at_the_entry_that_causes_it() {
    let error = read(FAULTY).err().unwrap();
    let lines: Vec<_> = error.lines().map(|told| told.split(':').nth(1).unwrap()).collect();
    assert_eq!(lines, ["4", "12"], "{error}");
}

#[test]
fn a_map_with_faults_opens_in_the_editor_and_keeps_the_entries_that_it_leaves_out() {
    let Opened { game, origin, .. } = draft(FAULTY);
    let marks: Vec<_> = origin.findings().iter().map(|it| (it.at.unwrap(), it.is_error)).collect();
    assert_eq!(marks, [((40, 7).into(), true), ((20, 16).into(), true)]);
    assert_eq!((game.world().stations().count(), game.lines().count()), (2, 1));
    let saved = edited(FAULTY, |game| build(game, Order::Rename(StationId(0), "Nishi".into())));
    assert_eq!(saved, FAULTY.replace("West", "Nishi"));
}

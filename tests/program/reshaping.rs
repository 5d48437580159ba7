//! Beyond a first line, with the mouse: reshaping, feeders and freight.

use ensen_content::Content;
use ensen_sim::{Game, LineId};
use ensen_world::track::Network;
use ensen_world::{StationId, TilePos};

use crate::Folder;
use crate::desktop::{Desktop, SIZE, write};

const IN_SERVICE: &str = r#"
    tracks: [
        (through: [(2, 48), (93, 48)]),
        (through: [(2, 49), (93, 49)]),
        (through: [(7, 48), (9, 48), (10, 49), (12, 49)]),
        (through: [(83, 48), (85, 48), (86, 49), (88, 49)]),
        (through: [(24, 48), (26, 48), (27, 47), (36, 47), (37, 48), (39, 48)]),
        (through: [(24, 49), (26, 49), (27, 50), (36, 50), (37, 49), (39, 49)]),
        (through: [(8, 28), (44, 28), (62, 10), (80, 10)]),
        (through: [(28, 36, -4), (28, 70)]),
    ],
    stations: [
        (name: "West", platforms: [(from: (2, 48), to: (5, 48)), (from: (2, 49), to: (5, 49), side: Right)]),
        (name: "Town", platforms: [
            (from: (30, 47), to: (33, 47), side: Right), (from: (30, 48), to: (33, 48)),
            (from: (30, 49), to: (33, 49), side: Right), (from: (30, 50), to: (33, 50)),
        ]),
        (name: "East", platforms: [(from: (90, 48), to: (93, 48)), (from: (90, 49), to: (93, 49), side: Right)]),
        (name: "Mill", platforms: [(from: (8, 28), to: (11, 28))]),
        (name: "Farm", platforms: [(from: (26, 28), to: (29, 28))]),
        (name: "Hill", platforms: [(from: (77, 10), to: (80, 10))]),
        (name: "Deep", platforms: [(from: (28, 54), to: (28, 57))]),
        (name: "South", platforms: [(from: (28, 67), to: (28, 70))]),
    ],
    towns: [(name: "Aoba", at: (32, 52), radius: 13, density: 0.7)],
    lines: [
        (name: "Main", stops: ["West", "Town", "East"], stock: "commuter", cars: 4, trains: 3),
        (name: "Branch", stops: ["Mill", "Farm", "Hill"], stock: "railcar", cars: 2),
        (name: "Subway", stops: ["Deep", "South"], stock: "subway", cars: 4),
    ]"#;

const BETWEEN_SUBURBS: &str = r#"
    tracks: [(through: [(14, 30), (66, 30)])],
    stations: [
        (name: "West", platforms: [(from: (14, 30), to: (17, 30))]),
        (name: "East", platforms: [(from: (63, 30), to: (66, 30))]),
    ],
    roads: [[(16, 32), (16, 70)], [(64, 32), (64, 66)]],
    towns: [(name: "Village", at: (16, 62), radius: 7, density: 0.6), (name: "Suburb", at: (64, 58), radius: 7, density: 0.9)],
    lines: [(name: "Main", stops: ["West", "East"], stock: "commuter", cars: 4)]"#;

/// Flat land, seen from far above a tile. Gives where each tile is in the window.
fn map(
    folder: &Folder,
    fields: &str,
    middle: (i32, i32),
) -> impl Fn(i32, i32) -> (i32, i32) + use<> {
    let head = r#"version: 2, size: (96, 96), money: 9000000, start: "06:00""#;
    write(folder, "map.ron", format!("({head}, camera: (at: {middle:?}, zoom: 16), {fields})"));
    move |x, y| {
        let (east, south) = (x - middle.0, y - middle.1);
        (SIZE.0 / 2 + 8 * (east + south), SIZE.1 / 2 + 4 * (south - east))
    }
}

/// What the window holds, once the trains have let all work be done.
fn saved(desktop: &mut Desktop) -> Game {
    desktop.save_as("now.ensen");
    let catalogue = Content::built_in().unwrap().catalogue;
    let mut game = ensen_formats::open(&desktop.folder.path("now.ensen"), &catalogue).unwrap().game;
    (0..3000).for_each(|_| game.tick());
    assert!(game.works().is_empty() && game.rail().broken_lines().count() == 0);
    game
}

fn station(game: &Game, name: &str) -> Option<StationId> {
    game.world().stations().find(|(_, it)| it.name == name).map(|(id, _)| id)
}

fn platform_lengths(game: &Game, name: &str) -> Vec<usize> {
    game.world().network().platforms(station(game, name).unwrap()).iter().map(Vec::len).collect()
}

fn tracks_across(network: &Network, x: i32, rows: std::ops::Range<i32>) -> usize {
    rows.map(|y| network.on_tile(TilePos::new(x, y)).len()).sum()
}

#[test]
fn stations_are_lengthened_moved_and_joined_in_a_few_clicks() {
    let folder = Folder::new();
    let tile = map(&folder, IN_SERVICE, (34, 40));
    let mut desktop = Desktop::play(&folder, "map.ron --paused");
    desktop.click(tile(31, 48), 1);
    desktop.push("Rebuild");
    desktop.push("Join to Deep");
    let game = saved(&mut desktop);
    assert_eq!((station(&game, "Town"), platform_lengths(&game, "Deep")), (None, vec![4; 5]));
    desktop.push("Undo");

    desktop.click(tile(31, 48), 1);
    desktop.push("+");
    desktop.push("Build it");
    assert_eq!(platform_lengths(&saved(&mut desktop), "Town"), [5; 4]);

    desktop.click(tile(27, 28), 1);
    desktop.wait_for_words("1 platform*");
    desktop.push("Move…");
    desktop.click(tile(38, 28), 1);
    let game = saved(&mut desktop);
    let moved = TilePos::containing(
        game.world().station_position(station(&game, "Farm").unwrap()).unwrap().truncate(),
    );
    assert!((35..42).contains(&moved.x) && moved.y == 28, "{moved}");
}

#[test]
fn a_branch_is_doubled_and_gets_a_diagonal_station_and_the_main_line_a_flying_junction() {
    let folder = Folder::new();
    let tile = map(&folder, IN_SERVICE, (50, 37));
    let mut desktop = Desktop::play(&folder, "map.ron --paused");
    desktop.push("Track");
    desktop.push("Add a track");
    desktop.drag(tile(32, 28), tile(74, 10), 1);
    let game = saved(&mut desktop);
    let network = game.world().network();
    assert_eq!([30, 40, 66, 78].map(|x| tracks_across(network, x, 5..35)), [1, 2, 2, 2]);
    assert_eq!(platform_lengths(&game, "Hill"), [4, 4], "a drag to near the end goes all the way");

    desktop.push("Track");
    desktop.push("Double");
    desktop.push("Fly over");
    desktop.drag(tile(60, 49), tile(80, 22), 1);
    let game = saved(&mut desktop);
    let network = game.world().network();
    let over_the_line = (45..80).flat_map(|x| network.on_tile(TilePos::new(x, 48)));
    assert!(
        over_the_line.map(|&id| network[id].levels().0).max()
            >= game.world().ground_level((60, 48).into()).map(|it| it + 3)
    );

    desktop.push("Station");
    desktop.click(tile(53, 19), 1);
    let game = saved(&mut desktop);
    let (network, (new, _)) = (game.world().network(), game.world().stations().last().unwrap());
    assert_eq!(network.platforms(new).len(), 2);
    assert!(network.at_station(new).iter().all(|&id| network[id].start.heading.is_diagonal()));
}

#[test]
fn a_bus_line_meets_a_train_and_people_go_on_by_tram() {
    let folder = Folder::new();
    let tile = map(&folder, BETWEEN_SUBURBS, (36, 46));
    let mut desktop = Desktop::play(&folder, "map.ron --paused");
    for (mode, stops) in [("Bus", [(16, 63), (16, 34)]), ("Tram", [(64, 34), (64, 59)])] {
        desktop.push("Bus, tram");
        desktop.push(mode);
        stops.into_iter().for_each(|(x, y)| desktop.click(tile(x, y), 1));
        desktop.push("Start the line*");
        if mode == "Bus" {
            desktop.push("Meet a train");
            desktop.push("Main from West to East");
        }
    }
    let mut game = saved(&mut desktop);
    let [train, bus, tram] = [0, 1, 2].map(LineId);
    let [first, last] = [bus, tram].map(|id| game.line(id).unwrap().clone());
    assert!(first.timetable.is_some() && last.timetable.is_none());
    // The fare that a party agreed to on the bus is all that it pays, so less is left on each vehicle.
    let mut to_pay = [f64::MAX; 3];
    for _ in 0..40_000 {
        game.tick();
        for (index, line) in [bus, train, tram].into_iter().enumerate() {
            let loads = game.fleet().on_line(line).flat_map(|it| &it.aboard).map(|it| &it.load);
            let through = loads
                .filter(|it| it.destination == last.stops[1].station && it.plan.len() == 3 - index);
            to_pay[index] = through
                .map(|it| f64::from(it.fare) / f64::from(it.count))
                .fold(to_pay[index], f64::min);
        }
    }
    assert!(to_pay[0] < 30.0 && to_pay.is_sorted_by(|a, b| a > b), "{to_pay:?}");
}

#[test]
fn a_first_freight_train_takes_ten_actions_and_the_map_shows_its_flow() {
    let folder = Folder::new();
    let industries = r#"structures: [(kind: "industry/quarry", at: (30, 42)), (kind: "industry/cement_works", at: (70, 42))]"#;
    let tile = map(&folder, industries, (48, 44));
    let mut desktop = Desktop::play(&folder, "map.ron --paused");
    desktop.push("Track");
    desktop.drag(tile(29, 40), tile(73, 40), 1);
    desktop.push("Station");
    desktop.push("Freight");
    [31, 71].into_iter().for_each(|x| desktop.click(tile(x, 40), 1));
    desktop.push("New line");
    [31, 71].into_iter().for_each(|x| desktop.click(tile(x, 40), 1));
    desktop.wait_for_words("*Hopper × 5*");
    desktop.push("Start the line*");
    assert!(saved(&mut desktop).freight().delivered_lately() > 30);

    desktop.push("Find a path");
    assert!(saved(&mut desktop).line(LineId(0)).unwrap().timetable.is_some());
    ["Close", "Maps of*", "Freight"].into_iter().for_each(|name| desktop.push(name));
    desktop.wait_for_words("*Makes: Limestone");
}

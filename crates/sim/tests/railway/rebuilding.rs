//! Stations as things that are edited.

use ensen_planning::{StationDesign, anchor_of_part};
use ensen_sim::{Actor, Command, CommandError, Game, Rider};
use ensen_world::track::{Bed, Node};
use ensen_world::{
    Anchor, Direction, FixtureKind, Height, Layout, Obstacle, Order, Rubble, TileRect,
};

use crate::layouts::{corridor, map, save_and_load, single_track};
use crate::player::{Outcome, Player};

pub fn rebuild(
    game: &mut Game,
    name: &str,
    (to, rise): (Option<Anchor>, Height),
    change: impl FnOnce(&mut StationDesign),
) -> Outcome {
    let id = game.id(name);
    let part = game.world().station_parts(id).remove(0);
    let mut design = StationDesign::of(game.world(), &part);
    change(&mut design);
    let order = design.rebuild(game.world(), anchor_of_part(game.world(), &part), to, rise)?;
    game.commission(order)
}

fn click(game: &mut Game, at: (i32, i32), design: StationDesign) -> Outcome {
    let anchor = game.anchor(at);
    let order = design.near(game.world(), anchor, game.world().way_at(anchor))?;
    game.commission(order)
}

/// The row and the tiles of each, by its number.
fn platforms(game: &mut Game, name: &str) -> Vec<(i32, usize)> {
    let (id, network) = (game.id(name), game.world().network());
    network
        .platforms(id)
        .iter()
        .map(|ways| (network[ways[0].piece()].start.tile().y, ways.len()))
        .collect()
}

/// Double track through the middle of a city.
fn city_line() -> Game {
    let mut game = map(
        r#"tracks: [(through: [(6, 20), (149, 20)]), (through: [(6, 21), (149, 21)])],
        towns: [(name: "City", at: (76, 26), radius: 30, density: 0.8, area: Box((50, 8), (104, 34)))]"#,
    );
    let area = TileRect::spanning((74, 20).into(), (77, 21).into());
    game.build(Order::DemolishOnly { area, what: Rubble::Roads, underground: false }).unwrap();
    for (name, x) in [("A", 6), ("B", 74), ("C", 146)] {
        game.station(name, (x, 20), 2).unwrap();
    }
    game.line_with(&["A", "B", "C"], 4, |line| {
        (line.stops[1].platforms, line.stops[1].platforms_back) = (vec![1], vec![2])
    })
    .unwrap();
    game.run(200);
    game
}

#[test]
fn a_station_in_a_city_is_widened_on_both_sides_and_then_lengthened_and_keeps_its_numbers() {
    let mut game = city_line();
    let (id, homes) = (game.id("B"), game.population());
    rebuild(&mut game, "B", (None, 0), |it| it.layout = Layout::Overtaking).unwrap();
    assert_eq!(platforms(&mut game, "B"), [(20, 4), (21, 4), (19, 4), (22, 4)]);
    game.check_service();
    rebuild(&mut game, "B", (None, 0), |it| it.length = 10).unwrap();
    assert_eq!(platforms(&mut save_and_load(&game), "B"), [(20, 10), (21, 10), (19, 10), (22, 10)]);
    assert!(game.id("B") == id && game.population() < homes);
    game.check_service();
    rebuild(&mut game, "B", (None, 0), |it| (it.layout, it.tracks) = (Layout::Halt, 1)).unwrap();
    assert_eq!(platforms(&mut game, "B"), [(20, 10), (21, 10)]);
    assert!(game.world().network().pieces().all(|(_, it)| (20..=21).contains(&it.start.tile().y)));
}

#[test]
fn a_station_is_moved_raised_and_buried_under_traffic() {
    for (to, rise, bed) in
        [(Some((100, 20)), 0, Bed::Ground), (None, 3, Bed::Viaduct), (None, -4, Bed::Tunnel)]
    {
        let mut game = city_line();
        let to = to.map(|at| game.anchor(at));
        rebuild(&mut game, "B", (to, rise), |_| {}).unwrap();
        let (id, network) = (game.id("B"), game.world().network());
        assert!(
            network
                .at_station(id)
                .iter()
                .all(|&it| network[it].bed == bed && network[it].start.level == 1 + rise)
        );
        let middle = game.world().station_position(id).unwrap().x;
        assert!((middle - to.map_or(76.0, |it| it.at.centre().x)).abs() < 4.0, "{middle}");
        assert_eq!(platforms(&mut game, "B"), [(20, 4), (21, 4)]);
        game.check_service();
    }
}

#[test]
fn a_terminus_keeps_its_crossovers_when_it_grows_over_them() {
    let mut game = corridor(0.0);
    game.open_line(&["A", "B", "C", "D"], 4);
    for name in ["A", "D"] {
        rebuild(&mut game, name, (None, 0), |it| (it.length, it.tracks) = (9, 3)).unwrap();
        assert_eq!(platforms(&mut game, name).iter().map(|it| it.1).collect::<Vec<_>>(), [9; 3]);
    }
    game.check_service();
}

#[test]
fn each_layout_is_built_with_one_click_along_the_grid_and_on_a_diagonal() {
    for (layout, is_double) in Layout::ALL.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        for [from, middle, to] in [[(4, 30), (40, 30), (76, 30)], [(4, 4), (30, 30), (56, 56)]] {
            let mut game = map("");
            game.lay(from, to, is_double).unwrap();
            for (at, layout) in [(from, Layout::Terminus), (middle, layout), (to, Layout::Terminus)]
            {
                click(&mut game, at, StationDesign { layout, ..Default::default() })
                    .unwrap_or_else(|why| panic!("{layout:?} {at:?} {why}"));
            }
            let names: Vec<String> =
                game.world().stations().map(|(_, it)| it.name.clone()).collect();
            let tracks = layout.tracks(1 + u8::from(is_double));
            assert_eq!(platforms(&mut game, &names[1]).len(), tracks.into());
            game.open_line(&[&names[0], &names[1], &names[2]], 2);
            game.check_service();
        }
    }
}

#[test]
fn a_platform_follows_a_gentle_curve_and_holds_a_train_by_its_length() {
    let mut game = map("");
    game.lay((4, 10), (90, 50), true).unwrap();
    let network = game.world().network();
    let (_, curve) =
        network.pieces().find(|(_, it)| it.radius_m().is_some() && it.takes_platform()).unwrap();
    let middle = ensen_world::TilePos::containing(curve.position(0.5).truncate());
    for at in [(5, 10), middle.into(), (89, 50)] {
        click(&mut game, at, StationDesign { length: 6, ..Default::default() }).unwrap();
    }
    let stations: Vec<_> = game.world().stations().map(|(id, it)| (id, it.name.clone())).collect();
    let curved = game.world().network().platforms(stations[1].0);
    assert!(curved.len() == 2 && curved.iter().all(|ways| ways.len() < 6));
    game.line_with(&[&stations[0].1, &stations[1].1, &stations[2].1], 2, |line| {
        line.formation.cars = 6
    })
    .unwrap();
    game.check_service();
}

#[test]
fn demolition_takes_a_station_without_its_line_and_never_scatters_one() {
    let mut game = single_track(1);
    let pieces = game.world().network().pieces().count();
    game.template(Some("M"), (60, 20), 40, 3).unwrap();
    let middle = TileRect::spanning((65, 18).into(), (94, 24).into());
    let refused = game.build(Order::DemolishOnly {
        area: middle,
        what: Rubble::Platforms,
        underground: false,
    });
    assert!(matches!(refused, Err(CommandError::Refused(it)) if it.why == Obstacle::Scattered));
    let part = game.anchor((70, 21));
    game.build(Order::RemoveStation(part)).unwrap();
    assert_eq!(
        (game.world().network().pieces().count(), game.world().stations().count()),
        (pieces, 2)
    );
}

#[test]
fn the_far_end_of_a_long_platform_is_a_walk_away() {
    let mut game = single_track(1);
    game.template(Some("M"), (60, 20), 40, 1).unwrap();
    let id = game.id("M");
    let walks = [80, 90, 99]
        .map(|x| game.demand().catchment(id, game.world()).walk((x, 21).into()).unwrap());
    assert!(walks[0] < 10 && walks[1] > 25 && walks[2] > 70, "{walks:?}");
}

#[test]
fn a_subway_station_joins_the_one_above_and_a_change_takes_the_walk_between_them() {
    let mut game = corridor(0.6);
    let [north, south] = [2, 60].map(|y| Anchor { at: (60, y).into(), level: -5 });
    let track = game.world().find_track(north, south, Default::default()).unwrap();
    game.build(Order::Track(track)).unwrap();
    for (name, y) in [("Deep", 24), ("South", 57)] {
        let platforms = Some(ensen_world::Platforms {
            name: name.into(),
            style: Default::default(),
            is_island: false,
        });
        let start = Node::entering((60, y).into(), Direction::SOUTH, -5);
        let template = ensen_world::StationTemplate {
            start,
            length: 4,
            tracks: 1,
            is_terminus: false,
            platforms,
            layout: None,
        };
        game.build(Order::Station(template)).unwrap();
    }
    game.open_line(&["A", "B", "C", "D"], 3);
    game.line_with(&["Deep", "South"], 1, |line| line.stops[0].platforms = vec![1]).unwrap();
    game.run(300);
    let [a, b, deep, south] = ["A", "B", "Deep", "South"].map(|name| game.id(name));
    assert!(game.prepare(Actor::PLAYER, &Command::JoinStations(deep, a)).is_err());
    let before = game.state_hash();
    let mut undo = game.apply(Actor::PLAYER, &Command::JoinStations(deep, b)).unwrap().unwrap();
    game.undo(&mut undo).unwrap();
    assert_eq!(game.state_hash(), before);
    game.undo(&mut undo).unwrap();
    game.check_service();
    assert_eq!(
        game.lines().nth(1).map(|(_, it)| (it.stops[0].station, &it.stops[0].platforms[..])),
        Some((b, &[3][..]))
    );
    let trip =
        game.demand().itinerary([a, south], Rider::Commuter, (game.clock().tick, 100)).unwrap();
    assert!((25.0..60.0).contains(&trip.journey.rides[1].walk), "{trip:?}");
    let kinds: Vec<_> =
        game.passengers().fixtures(game.world().area()).iter().map(|it| it.kind).collect();
    assert!(kinds.contains(&FixtureKind::Entrance) && game.audit().is_ok());
}

#[test]
fn a_station_building_grows_with_traffic_and_stays_through_the_night() {
    let mut game = corridor(0.9);
    game.open_line(&["A", "B", "C", "D"], 5);
    let sizes = [0, 14, 8].map(|hours| {
        game.pass(hours);
        let fixtures = game.passengers().fixtures(game.world().area());
        fixtures
            .iter()
            .filter_map(
                |it| if let FixtureKind::Concourse(size) = it.kind { Some(size) } else { None },
            )
            .max()
    });
    assert!(sizes[0].is_none() && sizes[1] >= Some(1) && sizes[2] >= sizes[1], "{sizes:?}");
}

#[test]
fn towns_leave_room_for_a_longer_platform() {
    let mut game = map(r#"tracks: [(through: [(16, 30), (80, 30)])],
        stations: [(name: "West", platforms: [(from: (16, 30), to: (19, 30))]), (name: "East", platforms: [(from: (77, 30), to: (80, 30))])],
        towns: [(name: "W", at: (18, 35), radius: 3, density: 0.3), (name: "E", at: (78, 35), radius: 9, density: 0.8)]"#);
    game.open_line(&["West", "East"], 1);
    game.pass(7 * 24);
    assert!(
        game.world().tile((22, 32).into()).unwrap().ground.is_road(),
        "the town has come up to the line"
    );
    game.template(Some("West"), (20, 30), 8, 1).unwrap();
}

//! A scenario's gateways and speed limits, and steep ramps.

use ensen_sim::{AccountId, CommandError, Formation, Game, RouteError, Wait};
use ensen_world::{Anchor, Order, TrackWish};

use crate::journeys::{every, timetable};
use crate::layouts::{CATALOGUE, map, train};
use crate::player::Player;
use crate::services::{MAIN, keeps_its_timetables};

const GATEWAY: &str = r#"gateways: [(name: "Capital", at: (159, 20), people: 30000, km: 6)],"#;

/// From a town to the map's edge.
fn to_the_edge(fields: &str, stock: &str, is_timed: bool) -> Game {
    let town =
        r#"(name: "T", at: (102, 25), radius: 8, density: 0.7, area: Box((94, 23), (110, 33)))"#;
    let mut game = map(&format!(r#"start: "05:00", towns: [{town}], {fields}"#));
    game.lay((100, 20), (159, 20), true).unwrap();
    game.station("Town", (100, 20), 2).unwrap();
    game.station("Edge", (156, 20), 2).unwrap();
    game.line_with(&["Town", "Edge"], 6, |line| {
        line.formation.stock = CATALOGUE.find_stock(stock).unwrap();
        line.timetable = timetable([every(40, "05:30", "22:00")]).filter(|_| is_timed);
    })
    .unwrap();
    game
}

#[test]
fn trains_and_people_come_and_go_through_a_gateway() {
    let (mut game, mut without) =
        (to_the_edge(GATEWAY, "express", true), to_the_edge("", "express", true));
    let (edge, log) = (game.id("Edge"), keeps_its_timetables(&mut game, 6));
    let (came, left) = (log.arrivals(train(0))[0].0, log.departures(0, edge)[0]);
    let top_speed = game.line(MAIN).unwrap().formation.traction(&CATALOGUE).top_speed;
    let least = game.clock().on_face(12_000.0 / top_speed);
    assert!((least..least * 3 / 2).contains(&(left - came)), "{least} and {}", left - came);
    game.run_until(|game| {
        game.fleet().iter().any(|it| matches!(it.wait, Some(Wait::Beyond(_))) && it.place.is_none())
    });
    game.run_until(|game| game.fleet().iter().flat_map(|it| &it.aboard).any(|it| it.from == edge));
    without.pass(6);
    let [with, without] = [game, without].map(|it| it.passengers().census().arrived);
    assert!(with > 200 && 10 * without < with, "{with} and {without}");
}

#[test]
fn a_line_that_only_calls_at_a_gateway_carries_nobody_to_its_city() {
    let mut game = to_the_edge(GATEWAY, "express", false);
    game.station("Near", (140, 20), 2).unwrap();
    let near = game.id("Near");
    crate::services::change(&mut game, MAIN, |line| line.stops.push(ensen_sim::Stop::at(near)));
    game.pass(8);
    assert_eq!(
        game.passengers().life_at(game.line(MAIN).unwrap().stops[1].station).unwrap().footfall,
        0
    );
}

#[test]
fn a_gateway_gives_fast_trains_a_reason() {
    let takings = |stock| {
        let mut game = to_the_edge(GATEWAY, stock, false);
        game.pass(44);
        game.company().accounts[&AccountId::Line(MAIN)].days.back().unwrap().income
    };
    let [slow, fast] = ["subway", "express"].map(takings);
    assert!(slow > 0 && fast * 100 > slow * 115, "{slow} and {fast}");
}

#[test]
fn a_speed_limit_holds_in_its_area_and_is_in_the_timetable() {
    let mut game =
        to_the_edge("speed_limits: [(from: (125, 18), to: (130, 24), kmh: 25)],", "express", true);
    keeps_its_timetables(&mut game, 2);
    let mut fastest = [0.0_f64; 2];
    for _ in 0..6000 {
        game.tick();
        for id in game.fleet().ids() {
            let is_inside = game
                .rail()
                .cars_of(id, 1.0)
                .iter()
                .any(|car| (125.5..130.5).contains(&car.position.x));
            let fastest = &mut fastest[usize::from(is_inside)];
            *fastest = fastest.max(game.rail().status(id).unwrap().speed_kmh);
        }
    }
    assert!(fastest[0] > 50.0 && (24.0..25.01).contains(&fastest[1]), "{fastest:?}");
}

#[test]
fn a_steep_ramp_is_laid_only_if_asked_for_and_only_some_trains_climb_it() {
    let mut game = map(r#"
        tracks: [(through: [(4, 20), (22, 20)]), (through: [(51, 20, 26), (72, 20)])],
        stations: [(name: "Foot", platforms: [(from: (4, 20), to: (19, 20))]), (name: "Top", platforms: [(from: (57, 20), to: (72, 20))])],
    "#);
    let ends = [(22, 1), (51, 26)].map(|(x, level)| Anchor { at: (x, 20).into(), level });
    let found = |is_steep| {
        game.world().find_track(ends[0], ends[1], TrackWish { is_steep, ..TrackWish::default() })
    };
    assert!(found(false).is_err());
    let pieces = found(true).unwrap();
    assert_eq!(pieces.iter().map(|it| it.gradient().round() as i32).max(), Some(80));
    game.build(Order::Track(pieces)).unwrap();
    let mut open = |stock: &str| {
        let formation = Formation::new(CATALOGUE.find_stock(stock).unwrap(), 14);
        game.line_with(&["Foot", "Top"], 1, |line| line.formation = formation)
    };
    assert!(matches!(open("diesel"), Err(CommandError::Route(RouteError::TooSteep { .. }))));
    open("commuter").unwrap();
    assert!(game.run(900).arrivals(train(0)).len() > 2);
}

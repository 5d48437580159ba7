//! Cars as the railway's rival, at level crossings, and as they are seen.

use ensen_sim::{Game, Motors, Rider, RoadTraffic, Story};
use ensen_world::road::RoadKind;
use ensen_world::{CHUNK, CHUNK_LEVEL, Motor, Separation, TilePos};

use crate::layouts::{corridor, map, save_and_load};
use crate::player::Player;
use crate::roads::drag;

/// A town on both sides of a busy railway, joined by one street.
fn divided_town(trains: u16) -> Game {
    let mut game = map(r#"start: "06:00", roads: [[(64, 4), (64, 40)]],
        towns: [(name: "Split", at: (64, 28), radius: 20, density: 0.8, area: Box((44, 27), (84, 40))),
                (at: (64, 12), radius: 20, density: 0.8, area: Box((44, 2), (84, 14)))]"#);
    game.lay((30, 20), (110, 20), true).unwrap();
    game.station("A", (30, 20), 2).unwrap();
    game.station("B", (107, 20), 2).unwrap();
    game.open_line(&["A", "B"], trains);
    game
}

fn by_road(game: &mut Game) -> (f32, f32, f32) {
    let (ends, now) = ([game.id("A"), game.id("D")], (game.clock().tick, 100));
    let trip = game.demand().itinerary(ends, Rider::Commuter, now).unwrap();
    (trip.seconds_by_road, trip.seconds_in_queues, trip.rail_share)
}

#[test]
fn a_better_road_is_quicker_and_takes_riders_from_the_railway() {
    let [none, lane, avenue] = [None, Some(RoadKind::Lane), Some(RoadKind::Avenue)].map(|kind| {
        let mut game = corridor(0.5);
        if let Some(kind) = kind {
            drag(&mut game, [(8, 30), (146, 30)], kind, Separation::Level).unwrap();
        }
        game.open_line(&["A", "B", "C", "D"], 3);
        game.pass(8);
        by_road(&mut game)
    });
    assert!(none.0 > 1.05 * lane.0 && lane.0 > 1.2 * avenue.0, "{none:?} {lane:?} {avenue:?}");
    assert!(none.2 > lane.2 && lane.2 > avenue.2, "{none:?} {lane:?} {avenue:?}");
}

#[test]
fn a_lane_between_cities_is_slow_in_the_rush_hour_and_quick_at_night() {
    let mut game = corridor(1.0);
    drag(&mut game, [(8, 30), (146, 30)], RoadKind::Lane, Separation::Level).unwrap();
    game.open_line(&["A", "B", "C", "D"], 1);
    game.pass(12);
    let rush = by_road(&mut game);
    game.pass(6);
    let night = by_road(&mut game);
    assert!(rush.1 > 20.0 && night.1 < rush.1 / 10.0 && rush.0 > night.0, "{rush:?} {night:?}");
}

#[test]
fn a_crossing_that_is_often_shut_angers_the_town_until_it_is_bridged() {
    let at = TilePos::new(64, 20);
    let [mut quiet, mut busy] = [1, 7].map(divided_town);
    let mut shut = 0;
    quiet.pass(48);
    busy.pass(40);
    for _ in 0..19_200 {
        busy.tick();
        shut += u32::from(busy.rail().gates(ensen_world::TileRect::of(at))[0].closure > 0.0);
    }
    let (seen, known) = (shut as f32 / 19_200.0, busy.traffic().crossing(at).unwrap().shut);
    assert!(seen > 0.2 && (seen - known).abs() < 0.05, "{seen} {known}");
    let anger = |game: &Game| game.traffic().anger_at(game.world(), at);
    assert!(anger(&quiet) == 0.0 && anger(&busy) > RoadTraffic::ANGRY, "{}", anger(&busy));
    assert!(busy.news().any(|news| news.story == Story::ShutCrossing("Split".into())));
    let kept = Game::from_stored(busy.world().clone(), busy.to_stored()).unwrap();
    assert_eq!([anger(&kept), anger(&save_and_load(&busy))], [anger(&busy); 2]);

    drag(&mut busy, [(64, 14), (64, 27)], RoadKind::Street, Separation::Over).unwrap();
    busy.pass(72);
    assert!(anger(&busy) < 0.05 && busy.traffic().crossing(at).is_none());
}

fn look(game: &Game, motors: &mut Motors) -> Vec<Motor> {
    let world = game.world();
    let chunks =
        world.area().in_squares_of(CHUNK).tiles().map(|it| world.square_area(CHUNK_LEVEL, it));
    game.move_motors(motors, chunks);
    motors.within(world.area(), 1.0).collect()
}

#[test]
fn cars_queue_at_shut_gates_and_are_never_on_the_crossing_with_a_train() {
    let (mut game, mut motors) = (divided_town(4), Motors::default());
    let (mut crossing, mut longest_queue) = (0, 0);
    game.pass(1);
    for _ in 0..3000 {
        game.tick();
        let (seen, trains) = (look(&game, &mut motors), game.rail().cars(game.world().area(), 1.0));
        for motor in &seen {
            let at = TilePos::containing(motor.position.truncate() + motor.heading * 1e-6);
            assert!(game.world().tile(at).unwrap().ground.is_road(), "{motor:?}");
            assert!(
                trains.iter().all(|car| car.position.distance(motor.position) > 0.6),
                "{motor:?}"
            );
            crossing += usize::from(game.world().level_crossing(at).is_some());
        }
        let is_near = |it: &&Motor| it.heading.y > 0.9 && (18.0..20.0).contains(&it.position.y);
        longest_queue = longest_queue.max(seen.iter().filter(is_near).count());
    }
    assert!(crossing > 300 && longest_queue >= 3, "{crossing} {longest_queue}");
}

#[test]
fn cars_are_as_thick_as_the_traffic_and_drive_from_one_chunk_to_the_next() {
    let mut game = corridor(0.8);
    drag(&mut game, [(8, 30), (146, 30)], RoadKind::Lane, Separation::Level).unwrap();
    drag(&mut game, [(8, 60), (146, 60)], RoadKind::Lane, Separation::Level).unwrap();
    game.pass(3);
    let mut motors = Motors::default();
    let (mut before, mut over_edges) = (look(&game, &mut motors), 0);
    let in_country = |seen: &[Motor], rows: std::ops::Range<f64>| {
        seen.iter()
            .filter(|it| (64.0..88.0).contains(&it.position.x) && rows.contains(&it.position.y))
            .count()
    };
    let (mut busy, mut idle) = (0, 0);
    for _ in 0..1000 {
        game.tick();
        let seen = look(&game, &mut motors);
        let has_crossed = |now: &&Motor| {
            (64.0..64.2).contains(&now.position.x)
                && before
                    .iter()
                    .any(|it| it.luck == now.luck && (63.8..64.0).contains(&it.position.x))
        };
        over_edges += seen.iter().filter(has_crossed).count();
        (busy, idle) = (busy + in_country(&seen, 22.0..45.0), idle + in_country(&seen, 55.0..64.0));
        before = seen;
    }
    assert!(over_edges > 5 && busy > 3 * idle, "{over_edges} {busy} {idle}");
    game.pass(18);
    assert!(2 * look(&game, &mut Motors::default()).len() < before.len());
}

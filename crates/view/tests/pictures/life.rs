//! Seasons, street traffic, gates, and seeing through things.

use ensen_art::texel::Daylight;
use ensen_art::{Season, Zoom};
use ensen_sim::{Game, Motors};
use ensen_view::paint::Bands;
use ensen_view::{Atlas, Camera, Cull, Frame, Rotation, Scene, Sheer, silhouette};
use ensen_world::road::RoadKind;
use ensen_world::{
    Car, Cover, Facing, Motor, Order, RoadWish, Separation, Structure, Tile, TilePos, World,
};
use glam::{DVec2, DVec3, IVec2};

use crate::studio::{STUDIO, car_at, lay_track, motors_of, plain, views};

fn middle(world: &World, zoom: usize) -> Camera {
    Camera::over(world, world.area().centre(), Rotation::default(), Zoom::ALL[zoom])
}

#[test]
fn cherries_blossom_then_are_green_then_turn_and_then_stand_in_snow() {
    let cherry = Cover::trees(STUDIO.catalogue.find_tree("tree_cherry").unwrap(), 4);
    let world = World::new(STUDIO.catalogue.clone(), IVec2::splat(16), |_| Tile {
        cover: cherry,
        ..Tile::flat(0)
    });
    let [spring, summer, autumn, winter] = Season::ALL.map(|season| {
        let (camera, mut atlas) =
            (middle(&world, 2), Atlas::new(STUDIO.art.in_season(season), Zoom::ALL[2]));
        let (mut frame, mut pixels) = (
            Frame::whole(camera.projection(), camera.viewport(IVec2::splat(100))),
            vec![0; 10_000],
        );
        frame.stack(&Scene::of(&world), &mut atlas, Cull::DropHidden);
        Bands::default().paint(&frame.passes()[0], &atlas, &Daylight::at(12.0, 0.0), &mut pixels);
        [0, 1, 2].map(|channel| {
            pixels.iter().map(|pixel: &u32| u32::from(pixel.to_le_bytes()[channel])).sum::<u32>()
                / 10_000
        })
    });
    assert!(spring[0] > spring[1] && spring[2] > summer[2] + 40, "{spring:?}");
    assert!(
        summer[1] > summer[0] + 30 && autumn[0] > autumn[1] + 20 && autumn[2] < spring[2],
        "{summer:?} {autumn:?}"
    );
    let is_grey = winter.iter().all(|channel| channel.abs_diff(winter[0]) < 12);
    assert!(is_grey && winter[2] > summer[2] + 40, "{winter:?}");
    assert_eq!(
        [1, 7, 8, 15, 28, 29].map(Season::on_day),
        [0, 0, 1, 2, 3, 0].map(|index| Season::ALL[index])
    );
}

#[test]
fn motors_keep_to_the_roads_and_never_jump() {
    let (mut game, mut motors) = (STUDIO.showcase(), Motors::default());
    for _ in 0..60 {
        game.tick();
        let (now, world) = (motors_of(&game, &mut motors), game.world());
        assert!(now.len() > 200);
        for (was, is) in motors.within(world.area(), 0.0).zip(&now) {
            let at =
                TilePos::containing((is.position.truncate() + is.heading * 1e-6).max(DVec2::ZERO));
            assert!(
                was.position.truncate().distance(is.position.truncate()) < 0.25,
                "{was:?} {is:?}"
            );
            assert!(
                world.tile(at).unwrap().ground.is_road() || world.decks_on(at).count() > 0,
                "{is:?}"
            );
        }
    }
}

#[test]
fn gates_are_down_whenever_a_train_is_on_their_crossing_and_up_most_of_the_time() {
    let mut game = STUDIO.showcase();
    let (mut passing, mut between, mut raised, mut all) = (0, 0, 0, 0);
    for _ in 0..600 {
        (0..2).for_each(|_| game.tick());
        let cars = game.rail().cars(game.world().area(), 1.0);
        for gate in game.rail().gates(game.world().area()) {
            let is_passing = cars.iter().any(|car| {
                car.position.distance(game.world().network()[gate.piece].position(0.5)) < 0.6
            });
            assert!(!is_passing || gate.closure == 1.0, "{gate:?} at tick {}", game.clock().tick);
            (passing, all) = (passing + usize::from(is_passing), all + 1);
            raised += usize::from(gate.closure == 0.0);
            between += usize::from(gate.closure.fract() > 0.0);
        }
    }
    assert!(
        passing > 0 && between > 0 && raised > all / 2,
        "{passing} {between} {raised} of {all}"
    );
}

#[test]
fn street_traffic_gates_and_what_is_seen_through_have_no_wrong_pixel() {
    let mut game = STUDIO.showcase();
    (0..300).for_each(|_| game.tick());
    let (world, area) = (game.world(), game.world().area());
    let (motors, gates) = (motors_of(&game, &mut Motors::default()), game.rail().gates(area));
    let focus = world.network()[gates[0].piece].position(0.5);
    let scene = Scene { motors: &motors, gates: &gates, ..Scene::of(world) };
    for projection in views().skip(8).step_by(5) {
        let viewport = Camera { focus, rotation: projection.rotation(), zoom: projection.zoom() }
            .viewport(IVec2::new(400, 260));
        STUDIO.check("streets", &scene, &STUDIO.oracle(&scene, projection), projection, viewport);
        let [culled, whole] = [Cull::DropHidden, Cull::KeepHidden].map(|cull| {
            STUDIO.picture(&STUDIO.frame(
                &Scene { sheer: Sheer::Buildings, ..scene },
                projection,
                viewport,
                cull,
            ))
        });
        assert!(culled == whole);
    }
}

#[test]
fn a_car_behind_a_tower_is_outlined_and_shows_through_it_once_that_is_sheer() {
    let mut world = plain(32);
    let tower = STUDIO.catalogue.find_structure("tower_glass").unwrap();
    world
        .build(|builder| {
            builder.raise(Structure::new(tower, TilePos::new(14, 16), Facing::South, 0))
        })
        .unwrap();
    let (camera, size) = (middle(&world, 3), IVec2::new(400, 300));
    let (projection, viewport) = (camera.projection(), camera.viewport(size));
    let car = |x: f64, y: f64| [Car { has_cab: true, ..car_at(DVec3::new(x, y, 0.0), DVec2::X) }];
    let (behind, in_front) = (car(17.0, 15.0), car(13.0, 19.0));
    let scene = |cars, sheer| Scene { cars, sheer, ..Scene::of(&world) };
    let outlined = |cars| {
        silhouette(
            &scene(cars, Sheer::Nothing),
            &mut STUDIO.atlas(camera.zoom),
            (projection, viewport),
        )
    };
    assert!(outlined(&in_front).is_none());
    assert!(outlined(&behind).unwrap().1.iter().filter(|pixel| pixel[3] > 0).count() > 400);
    let depths = |cars, sheer| {
        STUDIO.solids(&STUDIO.frame(&scene(cars, sheer), projection, viewport, Cull::DropHidden))
    };
    let showing = |sheer| {
        let (with, without) = (depths(&behind, sheer), depths(&[], sheer));
        viewport.points().filter(|&at| with.pixel(at) != without.pixel(at)).count()
    };
    assert!(showing(Sheer::Trees) == 0 && showing(Sheer::Buildings) > 400);
}

#[test]
fn roads_over_and_under_track_have_no_wrong_pixel() {
    let mut world = plain(32);
    lay_track(&mut world, [TilePos::new(1, 16), TilePos::new(30, 16)], 0);
    for (ends, kind, separation) in [
        ([(10, 8), (10, 24)], RoadKind::Avenue, Separation::Over),
        ([(13, 8), (13, 24)], RoadKind::Street, Separation::Under),
        ([(15, 8), (15, 24)], RoadKind::Lane, Separation::Over),
        ([(2, 3), (15, 8)], RoadKind::Lane, Separation::Level),
    ] {
        let plan =
            world.find_road(ends[0].into(), ends[1].into(), RoadWish { kind, separation }).unwrap();
        world.build(|builder| builder.carry_out(&Order::Roadway(plan))).unwrap();
    }
    lay_track(&mut world, [TilePos::new(1, 14), TilePos::new(30, 14)], 6);
    assert_eq!(world.spans().count(), 3);
    let game = Game::draft(world, Default::default(), Vec::new());
    let motors: Vec<Motor> = (0..12)
        .flat_map(|step| {
            let heading = [DVec2::Y, DVec2::NEG_Y][step % 2];
            let y = 12.3 + 0.7 * step as f64;
            game.world().spans().filter_map(move |span| {
                let deck = span.deck_at(TilePos::new(span.from.x, y as i32))?;
                let [near, far] = deck.heights.map(f64::from);
                let position = DVec3::new(
                    span.from.centre().x + 0.12 * heading.y,
                    y,
                    near + (far - near) * y.fract(),
                );
                Some(Motor { luck: step as u8, position, heading, climb: (far - near) * heading.y })
            })
        })
        .collect();
    let cars = [car_at(DVec3::new(10.6, 16.5, 0.0), DVec2::X)];
    for (projection, cut) in views().zip([None, None, Some(-1)].into_iter().cycle()) {
        let scene = Scene { motors: &motors, cars: &cars, cut, ..Scene::of(game.world()) };
        let camera = Camera {
            focus: DVec3::new(12.0, 16.0, 1.0),
            rotation: projection.rotation(),
            zoom: projection.zoom(),
        };
        let viewport = camera.viewport(IVec2::new(360, 240));
        STUDIO.check(
            "road spans",
            &scene,
            &STUDIO.oracle(&scene, projection),
            projection,
            viewport,
        );
    }
}

#[test]
fn buses_trams_their_rails_and_their_stops_have_no_wrong_pixel() {
    let text = r#"(version: 2, size: (32, 32), start: "08:00",
        tracks: [(through: [(2, 12), (29, 12)])],
        roads: [[(14, 3), (14, 28)]], avenues: [[(3, 16), (28, 16)]],
        tram_lanes: [[(6, 16), (22, 16)]], tramways: [[(14, 5), (14, 26)]],
        stations: [
            (name: "A", platforms: [(from: (8, 12), to: (11, 12))], stops: [(11, 16)]),
            (name: "B", stops: [(20, 16)]), (name: "C", stops: [(14, 7)]), (name: "D", stops: [(14, 19)]),
        ],
        lines: [
            (name: "Tram", stops: ["A", "B"], stock: "tram", cars: 3),
            (name: "Old tram", stops: ["C", "D"], stock: "bogie_tram", cars: 1),
            (name: "Bus", stops: ["A", "D"], stock: "double_decker", cars: 1, trains: 2),
        ])"#;
    let mut game =
        ensen_formats::scenario::read("streets", text.as_bytes(), &STUDIO.catalogue).unwrap().game;
    for projection in views() {
        (0..23).for_each(|_| game.tick());
        let area = game.world().area();
        let (cars, mut fixtures) = (game.rail().cars(area, 1.0), game.passengers().fixtures(area));
        fixtures.extend(game.rail().crossovers(area));
        assert!(cars.len() >= 5 && fixtures.len() >= 8, "{cars:?} {fixtures:?}");
        let scene = Scene { cars: &cars, fixtures: &fixtures, ..Scene::of(game.world()) };
        let focus = DVec3::new(13.0, 16.0, cars[0].position.z);
        let camera = Camera { focus, rotation: projection.rotation(), zoom: projection.zoom() };
        let viewport = camera.viewport(IVec2::new(360, 240));
        STUDIO.check("trams", &scene, &STUDIO.oracle(&scene, projection), projection, viewport);
    }
}

#[test]
fn freight_trains_their_loads_and_their_terminals_have_no_wrong_pixel() {
    let text = r#"(version: 2, size: (64, 32), tracks: [(through: [(4, 16), (60, 16)], unwired: true)],
        stations: [
            (name: "A", style: Freight, platforms: [(from: (4, 16), to: (9, 16))]),
            (name: "B", style: Freight, platforms: [(from: (55, 16), to: (60, 16))]),
        ],
        structures: [
            (kind: "industry/quarry", at: (4, 12)), (kind: "industry/forestry", at: (8, 18)),
            (kind: "industry/cement_works", at: (55, 13)), (kind: "industry/sawmill", at: (55, 18)),
        ],
        lines: [(
            name: "Goods", stops: ["A", "B"], stock: "diesel_loco", cars: 1,
            wagons: [("stake_wagon", 2), ("tank_wagon", 1), ("hopper", 1)], at: {"A": (dwell: 7200)},
        )])"#;
    let mut game =
        ensen_formats::scenario::read("goods", text.as_bytes(), &STUDIO.catalogue).unwrap().game;
    (0..3000).for_each(|_| game.tick());
    let (cars, fixtures) =
        (game.rail().cars(game.world().area(), 1.0), game.freight().fixtures(game.world().area()));
    assert_eq!(cars.iter().filter(|it| matches!(it.wagon, Some((_, Some(_))))).count(), 3);
    assert!(fixtures.iter().any(|it| matches!(it.kind, ensen_world::FixtureKind::Heap(..))));
    let scene = Scene { cars: &cars, fixtures: &fixtures, ..Scene::of(game.world()) };
    for projection in views() {
        let camera = Camera {
            focus: cars[2].position,
            rotation: projection.rotation(),
            zoom: projection.zoom(),
        };
        let viewport = camera.viewport(IVec2::new(360, 240));
        STUDIO.check("freight", &scene, &STUDIO.oracle(&scene, projection), projection, viewport);
    }
}

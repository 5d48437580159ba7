//! The painters: pages against whole frames, light, shadows, glass and animation.

use ensen_art::texel::{Daylight, SUN_BITS};
use ensen_art::{Rect, Zoom};
use ensen_sim::{Actor, Command};
use ensen_view::paint::{Canvas, Pages};
use ensen_view::{Camera, Cull, Frame, Projection, Rotation, Scene};
use ensen_world::track::{Bed, Node, PlatformStyle};
use ensen_world::{
    Car, Direction, Facing, Order, Platforms, StationTemplate, Tile, TilePos, TileRect, World,
};
use glam::{DVec2, DVec3, IVec2};

use crate::random::random_game;
use crate::studio::{STUDIO, car_at, lay_track, plain};

fn with_structure(name: &str) -> World {
    let mut world = plain(32);
    world
        .build(|builder| {
            builder.raise(ensen_world::Structure::new(
                STUDIO.catalogue.find_structure(name).unwrap(),
                TilePos::new(12, 16),
                Facing::South,
                0,
            ))
        })
        .unwrap();
    world
}

fn middle_frame(scene: &Scene, rotation: Rotation) -> Frame {
    let camera = Camera { focus: DVec3::new(16.0, 16.0, 2.0), rotation, zoom: Zoom::default() };
    STUDIO.frame(
        scene,
        camera.projection(),
        camera.viewport(IVec2::new(501, 400)),
        Cull::DropHidden,
    )
}

fn canvas(frame: &Frame) -> Canvas {
    Canvas::of(&frame.passes()[0], &STUDIO.atlas(frame.projection.zoom()))
}

fn differing(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).filter(|(a, b)| a != b).count()
}

/// Whether the two nearest sprites at a pixel have the very same depth, so that either is right.
fn is_tie(frame: &Frame, at: IVec2) -> bool {
    let atlas = STUDIO.atlas(frame.projection.zoom());
    let solids = frame.passes()[0].stack.solids.iter();
    let depths: Vec<i32> = solids
        .filter_map(|quad| Some(atlas.get(quad.sprite).body.pixel(at - quad.at)?.1 + quad.depth))
        .collect();
    depths.iter().filter(|&depth| Some(depth) == depths.iter().max()).count() > 1
}

#[test]
fn cached_pages_show_the_same_as_a_whole_frame_while_all_moves_and_changes() {
    let mut game = random_game(2);
    let mut camera = Camera::over(
        game.world(),
        DVec2::new(8.0, 12.0),
        Rotation::default(),
        Zoom::from_tile_width(32).unwrap(),
    );
    let (mut pages, mut frame) =
        (Pages::default(), Frame::whole(camera.projection(), Rect::default()));
    let mut passes = Vec::new();
    for step in 0..40 {
        (0..3).for_each(|_| game.tick());
        camera.pan(DVec2::new(13.0, if step < 20 { -7.0 } else { 9.0 }), game.world());
        camera.rotation = camera.rotation.turned(i32::from(step == 25));
        if step == 12 {
            let area =
                TileRect::new(TilePos::containing(camera.focus.truncate()), IVec2::ONE).grown(6);
            let clear = |at| {
                Command::Build(Order::Demolish {
                    area: TileRect::spanning(at, at),
                    underground: false,
                })
            };
            assert!(
                area.tiles()
                    .filter(|&at| game.world().network().on_tile(at).is_empty())
                    .collect::<Vec<_>>()
                    .into_iter()
                    .filter(|&at| game.apply(Actor::PLAYER, &clear(at)).is_ok())
                    .count()
                    > 0
            );
        }
        let (cars, viewport) =
            (game.rail().cars(game.world().area(), 0.5), camera.viewport(IVec2::new(555, 333)));
        let scene = Scene {
            cars: &cars,
            cut: (step > 34).then_some(3),
            seconds: step.into(),
            ..Scene::of(game.world())
        };
        let mut paged = vec![0; viewport.area()];
        {
            let atlas = &mut STUDIO.atlas(camera.zoom);
            pages.begin(&mut frame, &scene, atlas, (camera.projection(), viewport));
            frame.stack(&scene, atlas, Cull::DropHidden);
            pages.paint(&frame, atlas, &Daylight::at(18.5, 0.0), &mut paged);
        }
        passes.push(frame.passes().len());
        let whole = STUDIO.frame(&scene, camera.projection(), viewport, Cull::DropHidden);
        for (at, _) in viewport
            .points()
            .zip(paged.iter().zip(STUDIO.picture(&whole)))
            .filter(|(_, (a, b))| *a != b)
        {
            assert!(is_tie(&whole, at), "step {step}, pixel {at}");
        }
    }
    assert!(
        passes.iter().filter(|&&count| count == 1).count() > 20,
        "most frames reuse every page"
    );
}

#[test]
fn the_vector_loop_lights_each_texel_by_the_plain_rule() {
    let game = random_game(4);
    let frame = middle_frame(&Scene::of(game.world()), Rotation::default());
    let canvas = canvas(&frame);
    for hour in [0.0, 5.2, 12.0, 18.4] {
        let (daylight, mut picture) = (
            Daylight { backdrop: 0xff12_3456, ..Daylight::at(hour, 1.0) },
            vec![0; frame.viewport.area()],
        );
        canvas.develop(&daylight, frame.viewport, &mut picture);
        let expected: Vec<u32> = frame
            .viewport
            .points()
            .map(|at| daylight.shade(canvas.pixel(at).map_or(0, |pixel| pixel.0)))
            .collect();
        assert_eq!(differing(&picture, &expected), 0);
    }
}

#[test]
fn a_tower_shades_the_ground_and_a_car_on_its_far_side_only() {
    let world = with_structure("tower_slim");
    let is_sunny = |scene: &Scene, point: DVec3| {
        let frame = middle_frame(scene, Rotation::default());
        canvas(&frame).pixel(frame.projection.snap(point).0).unwrap().0 & SUN_BITS != 0
    };
    let (shaded, open) = (DVec3::new(14.5, 17.2, 0.0), DVec3::new(14.5, 19.5, 0.0));
    for (place, expected) in [(shaded, false), (open, true)] {
        let cars = [car_at(place, DVec2::X)];
        assert_eq!(is_sunny(&Scene::of(&world), place), expected);
        assert_eq!(
            is_sunny(
                &Scene { cars: &cars, ..Scene::of(&world) },
                place + DVec3::new(0.35, 0.0, 1.45)
            ),
            expected
        );
    }
}

#[test]
fn windows_are_brighter_at_night_and_walls_darker() {
    let world = with_structure("flats_balcony");
    let frame = middle_frame(&Scene::of(&world), Rotation::default());
    let canvas = canvas(&frame);
    let red = |hour: f32, at: IVec2| {
        Daylight::at(hour, 0.0).shade(canvas.pixel(at).map_or(0, |pixel| pixel.0)) & 255
    };
    let brighter = frame.viewport.points().filter(|&at| red(0.0, at) > red(12.0, at) + 60).count();
    assert!((20..2000).contains(&brighter), "{brighter} lit pixels");
    // The grass darkens too, so only what stands above it counts.
    let is_raised = |at: &IVec2| canvas.pixel(*at).is_some_and(|(_, depth)| depth > 256);
    let building = frame.viewport.points().filter(is_raised);
    let darker = building.clone().filter(|&at| 4 * red(0.0, at) < 3 * red(12.0, at)).count();
    assert!(darker > building.count() / 2, "{darker} darker pixels");
}

#[test]
fn a_car_shows_through_a_glass_roof_and_is_tinted_by_it() {
    let mut world = plain(32);
    let platforms =
        Some(Platforms { name: "A".into(), style: PlatformStyle::Shed, is_island: false });
    let template = StationTemplate {
        layout: None,
        start: Node::entering(TilePos::new(14, 16), Direction::EAST, 0),
        length: 5,
        tracks: 1,
        is_terminus: false,
        platforms,
    };
    world.build(|builder| builder.carry_out(&Order::Station(template))).unwrap();
    let cars = [car_at(DVec3::new(16.5, 16.5, 0.0), DVec2::X)];
    let [empty, occupied] = [&[][..], &cars]
        .map(|cars| middle_frame(&Scene { cars, ..Scene::of(&world) }, Rotation::default()));
    let (bare, glazed, without_car) = (STUDIO.solids(&occupied), canvas(&occupied), canvas(&empty));
    let colour = |canvas: &Canvas, at: IVec2| canvas.pixel(at).map(|pixel| pixel.0 & 0xff_ffff);
    let seen_through = |&at: &IVec2| {
        colour(&glazed, at) != colour(&without_car, at) && colour(&glazed, at) != colour(&bare, at)
    };
    assert!(occupied.viewport.points().filter(seen_through).count() > 100);
}

#[test]
fn the_ferris_wheel_turns_as_one_sprite_and_comes_round_again() {
    let world = with_structure("ferris_wheel");
    let [first, later, again] = [0.0, 1.0, 4.0]
        .map(|seconds| middle_frame(&Scene { seconds, ..Scene::of(&world) }, Rotation::default()));
    assert_eq!(first.passes()[0].region.object_count(), 1);
    assert!(differing(&STUDIO.picture(&first), &STUDIO.picture(&later)) > 500);
    assert_eq!(differing(&STUDIO.picture(&first), &STUDIO.picture(&again)), 0);
}

#[test]
fn a_car_vanishes_gradually_at_a_portal_with_the_least_cover() {
    let hill = TileRect::new(TilePos::new(13, 13), IVec2::splat(7));
    for heading in Direction::SIDES {
        let mut world = World::new(STUDIO.catalogue.clone(), IVec2::splat(32), |at| {
            Tile::flat(if hill.contains(at) { 3 } else { 0 })
        });
        lay_track(
            &mut world,
            [-9, 0].map(|tiles| TilePos::new(16, 16) + heading.step() * tiles),
            0,
        );
        assert!(world.network().pieces().any(|(_, piece)| piece.bed == Bed::Tunnel));
        for rotation in Rotation::ALL {
            let (projection, along) =
                (Projection::new(rotation, Zoom::default()), heading.step().as_dvec2());
            let viewport = Rect::new(
                projection.snap((DVec2::splat(16.5) - along * 3.5).extend(0.0)).0 - 120,
                IVec2::splat(240),
            );
            let solids = |cars: &[Car]| {
                STUDIO.solids(&STUDIO.frame(
                    &Scene { cars, ..Scene::of(&world) },
                    projection,
                    viewport,
                    Cull::DropHidden,
                ))
            };
            let empty = solids(&[]);
            let showing = |eighths: i32| {
                let canvas = solids(&[car_at(
                    (DVec2::splat(16.5) + along * (f64::from(eighths) / 8.0 - 5.5)).extend(0.0),
                    along,
                )]);
                viewport.points().filter(|&at| canvas.pixel(at) != empty.pixel(at)).count()
            };
            let counts: Vec<usize> = (0..=28).map(showing).collect();
            assert!(counts[0] > 300 && counts[28] == 0, "{counts:?}");
            assert!(
                counts.windows(2).all(|pair| pair[0].abs_diff(pair[1]) < counts[0] / 4),
                "{counts:?}"
            );
        }
    }
}

#[test]
fn a_cut_at_or_just_above_a_tunnel_shows_the_train_in_it() {
    let mut world = World::new(STUDIO.catalogue.clone(), IVec2::splat(32), |_| Tile::flat(9));
    lay_track(&mut world, [4, 28].map(|x| TilePos::new(x, 16)), 1);
    let cars = [car_at(DVec3::new(16.5, 16.5, 1.0), DVec2::X)];
    let pixels_of_car = |cut| {
        let [with, without] = [&cars[..], &[]].map(|cars| {
            STUDIO.picture(&middle_frame(
                &Scene { cars, cut, ..Scene::of(&world) },
                Rotation::default(),
            ))
        });
        differing(&with, &without)
    };
    assert_eq!([None, Some(0)].map(pixels_of_car), [0, 0]);
    assert!((1..=2).all(|cut| pixels_of_car(Some(cut)) > 300));
}

#[test]
fn a_wide_view_of_a_busy_city_is_the_same_in_bands_in_pages_and_in_halves() {
    let game = STUDIO.showcase();
    let (world, zoom) = (game.world(), Zoom::from_tile_width(32).unwrap());
    let (cars, motors) = (
        game.rail().cars(world.area(), 1.0),
        crate::studio::motors_of(&game, &mut Default::default()),
    );
    let scene = Scene { cars: &cars, motors: &motors, ..Scene::of(world) };
    let camera = Camera::over(world, DVec2::new(128.0, 195.0), Rotation::default(), zoom);
    let (projection, viewport) = (camera.projection(), camera.viewport(IVec2::new(2203, 150)));
    let whole = STUDIO.frame(&scene, projection, viewport, Cull::DropHidden);
    assert!(!whole.passes()[0].stack.glass.is_empty());
    let picture = STUDIO.picture(&whole);
    let agrees = |part: Rect, pixels: &[u32]| {
        let mut pixels = part.points().zip(pixels);
        pixels.all(|(at, &pixel)| pixel == picture[viewport.index(at)] || is_tie(&whole, at))
    };

    let middle = viewport.min.x + 1100;
    let halves = [viewport.max.with_x(middle), viewport.max];
    for (min, max) in [viewport.min, viewport.min.with_x(middle)].into_iter().zip(halves) {
        let half = STUDIO.frame(&scene, projection, Rect { min, max }, Cull::DropHidden);
        assert!(agrees(half.viewport, &STUDIO.picture(&half)));
    }

    let (mut pages, mut frame) = (Pages::default(), Frame::whole(projection, Rect::default()));
    let mut paged = vec![0; viewport.area()];
    {
        let atlas = &mut STUDIO.atlas(zoom);
        pages.begin(&mut frame, &scene, atlas, (projection, viewport));
        frame.stack(&scene, atlas, Cull::DropHidden);
        pages.paint(&frame, atlas, &Daylight::at(18.5, 0.0), &mut paged);
    }
    assert!(agrees(viewport, &paged));
}

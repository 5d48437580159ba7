//! The arrangements that defeat any one order of whole sprites, and any guess at the region.

use ensen_art::{Rect, Zoom};
use ensen_view::{Camera, Cull, Owner, Projection, Rotation, Scene};
use ensen_world::track::{Bed, Way};
use ensen_world::{Car, Facing, Signal, Structure, Tile, TilePos, World, WorldParts};
use glam::{DVec2, DVec3, IVec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::oracle::{Hit, SAMPLE};
use crate::studio::{STUDIO, Studio, TIE, car_at, grazing_hits, lay_track, plain, views};

/// Two opposite corners in view space at rotation 0, with heights in tiles.
type Cuboid = [f64; 6];
const SIDE: i32 = 16;

/// Boxes on a flat map. Each of `sprites` is one structure, however many boxes it has.
struct Arrangement {
    studio: Studio,
    world: World,
    cars: Vec<Car>,
}

fn bounds(boxes: &[Cuboid]) -> (DVec3, DVec3) {
    let corners =
        boxes.iter().flat_map(|b| [DVec3::from_slice(&b[..3]), DVec3::from_slice(&b[3..])]);
    corners.fold((DVec3::MAX, DVec3::MIN), |(min, max), corner| (min.min(corner), max.max(corner)))
}

fn model(name: &str, boxes: &[Cuboid], origin: DVec3, colour: usize) -> (String, ensen_art::Model) {
    let material = ["vermilion", "yellow", "white", "steel", "lawn", "brick"][colour % 6];
    let corner =
        |corner: &[f64]| <(f64, f64, f64)>::from((DVec3::from_slice(corner) - origin) * 20.0);
    let parts: String = boxes
        .iter()
        .map(|b| {
            format!(
                "Box(from: {:?}, to: {:?}, material: {material:?}),",
                corner(&b[..3]),
                corner(&b[3..])
            )
        })
        .collect();
    (name.to_owned(), ron::from_str(&format!("(version: 1, parts: [{parts}])")).unwrap())
}

impl Arrangement {
    fn new(sprites: &[&[Cuboid]], car: Option<Cuboid>) -> Self {
        let middle = |boxes: &[Cuboid]| bounds(boxes).0.midpoint(bounds(boxes).1).with_z(0.0);
        let mut models: Vec<_> = sprites
            .iter()
            .enumerate()
            .map(|(i, boxes)| model(&format!("case{i}"), boxes, middle(boxes), i))
            .collect();
        // A car rides a fifth of a step above its position.
        models.extend(car.map(|car| model("commuter_car", &[car], middle(&[car]).with_z(0.05), 5)));
        let studio = Studio::with(models);
        let structures = sprites.iter().enumerate().map(|(index, boxes)| Structure {
            at: TilePos::new(bounds(boxes).0.x as i32, SIDE - bounds(boxes).1.y as i32),
            level: 0,
            kind: studio.catalogue.find_structure(&format!("case{index}")).unwrap(),
            facing: Facing::South,
            variant: 0,
            owner: None,
        });
        let parts = WorldParts { structures: structures.collect(), ..WorldParts::default() };
        let world = World::new(studio.catalogue.clone(), IVec2::splat(SIDE), |_| Tile::flat(0))
            .with_parts(parts);
        let cars = car.map(|car| Car {
            stock: studio.catalogue.find_stock("commuter").unwrap(),
            livery: [0; 3],
            ..car_at(middle(&[car]).with_y(f64::from(SIDE) - middle(&[car]).y), DVec2::X)
        });
        Self { studio, world, cars: cars.into_iter().collect() }
    }

    fn scene(&self) -> Scene<'_> {
        Scene { cars: &self.cars, ..Scene::of(&self.world) }
    }

    /// In every rotation and zoom, looking at `focus` in view space.
    fn check_around(&self, focus: DVec2, tiles: i32) {
        for projection in views() {
            let (rotation, zoom) = (projection.rotation(), projection.zoom());
            let camera = Camera {
                focus: DVec3::new(focus.x, f64::from(SIDE) - focus.y, 3.0),
                rotation,
                zoom,
            };
            let viewport = camera.viewport(IVec2::new(tiles, tiles * 3 / 4) * zoom.tile_width());
            let oracle = self.studio.oracle(&self.scene(), projection);
            assert!(self.studio.check("boxes", &self.scene(), &oracle, projection, viewport) > 0);
        }
    }

    fn check(&self) {
        self.check_around(DVec2::splat(2.5), 4);
    }
}

fn cube(x: i32, y: i32, z: i32) -> Cuboid {
    [x, y, z, x + 1, y + 1, z + 1].map(f64::from)
}

#[test]
fn two_cubes_that_are_each_in_front_of_the_other_have_no_wrong_pixel() {
    Arrangement::new(&[&[cube(1, 0, 0)], &[cube(0, 1, 0)]], None).check();
}

#[test]
fn two_hundred_random_cubes_have_no_wrong_pixel() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let cubes: Vec<[Cuboid; 1]> = (0..200)
        .map(|_| {
            [cube(random.random_range(0..8), random.random_range(0..8), random.random_range(0..4))]
        })
        .collect();
    Arrangement::new(&cubes.iter().map(|cube| &cube[..]).collect::<Vec<_>>(), None)
        .check_around(DVec2::splat(4.0), 6);
}

#[test]
fn three_boxes_in_a_cycle_each_hide_the_next() {
    Arrangement::new(
        &[&[[1., 1., 0., 2., 3., 1.]], &[[2., 1., 0., 3., 2., 2.]], &[[1., 2., 1., 3., 3., 2.]]],
        None,
    )
    .check();
}

#[test]
fn a_car_shows_between_the_floor_and_the_roof_of_one_sprite() {
    let station = [[2., 2., 0., 5., 3., 0.125], [2., 2., 0.875, 5., 3., 1.]];
    Arrangement::new(&[&station], Some([2.75, 2.25, 0.125, 4.25, 2.75, 0.75])).check();
}

#[test]
fn objects_that_share_a_key_cell_are_all_drawn() {
    Arrangement::new(&[&[cube(2, 2, 0)], &[cube(2, 2, 1)], &[[1., 2., 1., 3., 3., 2.]]], None)
        .check();
}

#[test]
fn ground_shows_under_a_deck() {
    Arrangement::new(&[&[[2., 2., 1., 3., 3., 1.25]]], None).check();
}

#[test]
fn a_roof_covers_the_cube_under_it() {
    Arrangement::new(&[&[cube(2, 2, 0)], &[[2., 1., 1., 3., 4., 1.25]]], None).check();
}

#[test]
fn a_bridge_passes_over_a_long_box() {
    Arrangement::new(&[&[[1., 2., 1., 4., 3., 2.]], &[[2., 1., 0., 3., 4., 1.]]], None).check();
}

#[test]
fn a_car_across_two_track_tiles_covers_both() {
    let track = [[2., 2., 0., 3., 3., 0.125], [3., 2., 0., 4., 3., 0.125]];
    Arrangement::new(&[&track[..1], &track[1..]], Some([2.5, 2.25, 0.125, 3.5, 2.75, 0.75]))
        .check();
}

#[test]
fn long_buildings_hide_one_row_of_cubes_and_not_the_other() {
    for swap in [|b: Cuboid| b, |b: Cuboid| [b[1], b[0], b[2], b[4], b[3], b[5]]] {
        let cubes = (1..11).flat_map(|y| [cube(1, y, 0), cube(3, y, 0)]);
        let boxes: Vec<[Cuboid; 1]> =
            cubes.chain([[2., 1., 0., 3., 11., 1.]]).map(|b| [swap(b)]).collect();
        let arrangement = Arrangement::new(&boxes.iter().map(|b| &b[..]).collect::<Vec<_>>(), None);
        arrangement.check_around(DVec2::from_slice(&swap([2.5, 6., 0., 0., 0., 0.])), 7);
    }
}

/// ```text
///       ║
///  ════s║═════    s is a signal.
///       ║▒▒▒
///       ║▒▒▒
/// ```
#[test]
fn trains_over_and_under_a_viaduct_by_a_building_and_a_signal_change_only_the_pixels_they_cover() {
    let mut world = plain(SIDE);
    lay_track(&mut world, [2, 14].map(|x| TilePos::new(x, 8)), 0);
    lay_track(&mut world, [2, 14].map(|y| TilePos::new(8, y)), 4);
    assert!(world.network().pieces().any(|(_, piece)| piece.bed == Bed::Viaduct));
    let (kind, _) = (STUDIO.catalogue.structure_kinds())
        .find(|(_, kind)| kind.size == IVec2::new(3, 2) && !kind.floats)
        .unwrap();
    world
        .build(|builder| builder.raise(Structure::new(kind, TilePos::new(9, 9), Facing::South, 0)))
        .unwrap();
    let way = Way::new(world.network().on_tile(TilePos::new(7, 8))[0], false);
    let signals = [Signal { way, is_clear: true }];
    let empty = Scene { signals: &signals, ..Scene::of(&world) };
    let mut pixels_of_trains = [0; 2];
    for projection in views() {
        let size = IVec2::new(5, 3) * projection.zoom().tile_width();
        let viewport = Rect::new(projection.snap(DVec3::new(9.0, 9.0, 2.0)).0 - size / 2, size);
        let solids = |scene: &Scene| {
            STUDIO.solids(&STUDIO.frame(scene, projection, viewport, Cull::DropHidden))
        };
        let before = solids(&empty);
        for front in [7.75, 9.0, 10.25] {
            let cars = [(0, front), (1, front - 1.0)].map(|(index, along)| {
                [
                    Car { index, ..car_at(DVec3::new(along, 8.5, 0.0), DVec2::X) },
                    Car { index, train: 1, ..car_at(DVec3::new(8.5, along, 4.0), DVec2::Y) },
                ]
            });
            let scene = Scene { cars: cars.as_flattened(), ..empty };
            let (oracle, after) = (STUDIO.oracle(&scene, projection), solids(&scene));
            STUDIO.check("viaduct", &scene, &oracle, projection, viewport);
            let train_of = |hit: Hit| match oracle.things[hit.thing].owner {
                Owner::Car { train, .. } => Some(train as usize),
                _ => None,
            };
            let may_change =
                |hit: Hit| train_of(hit).is_some() || hit.height - hit.runner_up <= TIE;
            for (pixel, hit) in viewport.points().zip(oracle.draw(viewport, SAMPLE)) {
                if let Some(train) = hit.and_then(train_of) {
                    pixels_of_trains[train] += 1;
                } else if after.pixel(pixel) != before.pixel(pixel) {
                    assert!(
                        grazing_hits(&oracle, pixel).chain([hit]).flatten().any(may_change),
                        "{projection:?}: {pixel} changed with the trains at {front}"
                    );
                }
            }
        }
    }
    assert!(pixels_of_trains.iter().all(|&count| count > 1000), "{pixels_of_trains:?}");
}

#[test]
fn a_building_is_drawn_though_its_key_cell_is_off_the_screen() {
    let arrangement = Arrangement::new(&[&[[1., 1., 0., 11., 2., 1.]]], None);
    let projection = Projection::new(Rotation::default(), Zoom::from_tile_width(32).unwrap());
    let origin = projection.snap(DVec3::new(0.0, SIDE.into(), 0.0)).0;
    let viewport = Rect { min: origin + IVec2::new(-100, -160), max: origin + IVec2::new(80, 20) };
    let (studio, scene) = (&arrangement.studio, arrangement.scene());
    assert!(
        studio.check("key cell", &scene, &studio.oracle(&scene, projection), projection, viewport)
            > 10_000
    );
}

#[test]
fn no_viewport_position_around_a_small_map_has_a_wrong_pixel() {
    let world = World::new(STUDIO.catalogue.clone(), IVec2::splat(10), |at| {
        Tile::flat((at.x * at.y % 3) as i16)
    });
    let (scene, size) = (Scene::of(&world), IVec2::new(21, 13));
    for projection in views().take(4) {
        let (oracle, map) = (STUDIO.oracle(&scene, projection), scene.on_screen(&projection));
        let everywhere = Rect { min: map.min - 2 * size, max: map.max + 2 * size };
        let hits = oracle.draw(everywhere, SAMPLE);
        for corner in (Rect { min: map.min - size - 1, max: map.max + 1 }).points() {
            let frame = STUDIO.frame(&scene, projection, Rect::new(corner, size), Cull::DropHidden);
            let hits: Vec<_> =
                frame.viewport.points().map(|pixel| hits[everywhere.index(pixel)]).collect();
            assert_eq!(
                STUDIO.wrong_pixels(&frame, &oracle, &hits),
                [""; 0],
                "viewport at {corner}"
            );
        }
    }
}

#[test]
fn nothing_is_cut_off_with_a_thousand_steps_of_relief() {
    let world = World::new(STUDIO.catalogue.clone(), IVec2::new(72, 40), |at| match (at.x, at.y) {
        (8..20, 10..30) => Tile::flat(-500),
        (60..63, 3..6) => Tile::flat(500),
        (30..50, y) => Tile::flat((at.x - 40) as i16 * 40 + (y % 5) as i16),
        (x, y) => Tile::flat(0).with_corners([0, x % 3, y % 4, 1].map(|rise| rise as i16)),
    });
    let (scene, mut random) = (Scene::of(&world), Xoshiro256PlusPlus::seed_from_u64(2));
    for projection in views() {
        let (oracle, map) = (STUDIO.oracle(&scene, projection), scene.on_screen(&projection));
        let mut pixels_of_map = 0;
        for view in 0..16 {
            let at = DVec2::new(random.random_range(0.0..72.0), random.random_range(0.0..40.0));
            let anywhere = IVec2::new(
                random.random_range(map.min.x..map.max.x),
                random.random_range(map.min.y..map.max.y),
            );
            let on_land = projection.snap(at.extend(world.surface_at(at))).0;
            let viewport =
                Rect::new(if view % 2 == 0 { on_land } else { anywhere } - 60, IVec2::splat(120));
            pixels_of_map += STUDIO.check("relief", &scene, &oracle, projection, viewport);
        }
        assert!(pixels_of_map > 80_000);
    }
}

#[test]
fn the_oracle_notices_a_missing_sprite_and_a_wrong_depth() {
    let arrangement =
        Arrangement::new(&[&[cube(2, 2, 0)]], Some([2.5, 1.25, 0.125, 3.5, 1.75, 0.75]));
    let (studio, projection) =
        (&arrangement.studio, Projection::new(Rotation::default(), Zoom::default()));
    let (oracle, viewport) = (
        studio.oracle(&arrangement.scene(), projection),
        arrangement.scene().on_screen(&projection),
    );
    let sunk =
        [Car { position: arrangement.cars[0].position - DVec3::Z * 0.05, ..arrangement.cars[0] }];
    for cars in [&[][..], &sunk] {
        let frame = studio.frame(
            &Scene { cars, ..arrangement.scene() },
            projection,
            viewport,
            Cull::DropHidden,
        );
        assert!(!studio.wrong_pixels(&frame, &oracle, &oracle.draw(viewport, SAMPLE)).is_empty());
    }
}

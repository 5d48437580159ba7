//! The camera, and picking the land.

use ensen_art::Zoom;
use ensen_view::{Camera, Owner, Rotation, Scene, pick};
use ensen_world::{Height, Slope, Tile, TilePos, World};
use glam::{DVec2, IVec2};

use crate::oracle::SAMPLE;
use crate::studio::{STUDIO, grazing_hits, views};

fn cliff_and_valley() -> World {
    World::new(STUDIO.catalogue.clone(), IVec2::new(64, 256), |at| {
        Tile::flat([0, 40, 0, -30][at.y as usize / 64])
    })
}

#[test]
fn turning_keeps_the_point_in_focus_and_four_turns_come_back_exactly() {
    let world = cliff_and_valley();
    for start in [DVec2::new(30.3, 100.7), DVec2::new(20.1, 230.9), DVec2::ZERO] {
        let mut camera = Camera::over(&world, start, Rotation::default(), Zoom::default());
        camera.pan(DVec2::new(3.3, -1.7), &world);
        let (before, size) = (camera, IVec2::new(801, 600));
        for _ in 0..4 {
            camera.rotation = camera.rotation.turned(1);
            assert_eq!(
                camera.projection().snap(before.focus).0 - camera.viewport(size).min,
                size / 2
            );
        }
        assert_eq!((camera, camera.viewport(size)), (before, before.viewport(size)));
    }
}

#[test]
fn panning_over_a_cliff_moves_the_picture_evenly_and_lands_the_focus() {
    let world = cliff_and_valley();
    let mut camera =
        Camera::over(&world, DVec2::new(32.0, 150.0), Rotation::default(), Zoom::default());
    for _ in 0..200 {
        let before = camera.projection().to_screen(camera.focus);
        camera.pan(DVec2::new(-8.0, -5.5), &world);
        assert!(
            camera.projection().to_screen(camera.focus).distance(before + DVec2::new(-8.0, -5.5))
                < 1e-6
        );
    }
    assert!((camera.focus.z - 40.0).abs() < 0.01, "{camera:?}");
}

#[test]
fn zooming_keeps_what_is_under_the_cursor() {
    let (world, size, cursor) = (cliff_and_valley(), IVec2::new(800, 600), IVec2::new(610, 170));
    let mut camera =
        Camera::over(&world, DVec2::new(20.0, 100.0), Rotation::default(), Zoom::ALL[1]);
    let point =
        camera.projection().from_screen((camera.viewport(size).min + cursor).as_dvec2(), 40.0);
    for zoom in [Zoom::ALL[2], Zoom::ALL[4], Zoom::ALL[1]] {
        camera.zoom_towards(zoom, (cursor - size / 2).as_dvec2(), &world);
        assert!(
            (camera.projection().snap(point).0 - camera.viewport(size).min - cursor)
                .abs()
                .max_element()
                <= 1
        );
    }
}

fn lone_slope(base: Height, slope: Slope) -> (TilePos, World) {
    let at = TilePos::new(8, 8);
    let world = World::new(STUDIO.catalogue.clone(), IVec2::splat(16), |here| Tile {
        slope: if here == at { slope } else { Slope::FLAT },
        ..Tile::flat(base)
    });
    (at, world)
}

#[test]
fn every_gentle_slope_is_picked_at_its_own_tile_and_corner() {
    let shapes: Vec<Slope> = (0..=255)
        .map(Slope)
        .filter(|slope| slope.rises().contains(&0) && slope.top() <= 1)
        .collect();
    for (base, &slope) in
        [-2000, 1997].into_iter().flat_map(|base| shapes.iter().map(move |slope| (base, slope)))
    {
        let (at, world) = lone_slope(base, slope);
        for (projection, (corner, offset)) in views().flat_map(|view| {
            Tile::CORNERS.into_iter().enumerate().map(move |corner| (view, corner))
        }) {
            let point = at.centre() + (offset.as_dvec2() - 0.5) / 2.0;
            let pixel =
                projection.to_screen(point.extend(world.surface_at(point))).floor().as_ivec2();
            let picked = pick(
                &Scene::of(&world),
                &mut STUDIO.atlas(projection.zoom()),
                projection,
                pixel,
                |_| true,
            )
            .unwrap();
            // At the smallest zoom a quarter of a tile is only four pixels, and may have none here.
            if projection.zoom() > Zoom::ALL[0] {
                assert_eq!(
                    (picked.owner, picked.corner()),
                    (Owner::Land(at), corner),
                    "{slope:?} {projection:?}"
                );
            }
            assert!(
                picked.point.truncate().distance(point)
                    < 4.0 / f64::from(projection.zoom().tile_width())
            );
        }
    }
}

/// A steep face can turn away from the camera or hide another, so the oracle says which points show.
#[test]
fn every_steep_slope_is_picked_at_its_own_tile_and_corner_wherever_that_shows() {
    let shapes = (0..=255).map(Slope).filter(|slope| slope.rises().contains(&0) && slope.top() > 1);
    for (base, slope) in shapes.flat_map(|slope| [(-2000, slope), (1997, slope)]) {
        let (at, world) = lone_slope(base, slope);
        let (scene, mut has_shown) = (Scene::of(&world), [false; 4]);
        for projection in views() {
            let oracle = STUDIO.oracle(&scene, projection);
            for (corner, offset) in Tile::CORNERS.into_iter().enumerate() {
                let point = at.centre() + (offset.as_dvec2() - 0.5) / 2.0;
                let pixel =
                    projection.to_screen(point.extend(world.surface_at(point))).floor().as_ivec2();
                let shows = grazing_hits(&oracle, pixel).all(|hit| {
                    hit.is_some_and(|hit| {
                        let seen = projection.from_screen(pixel.as_dvec2() + SAMPLE, hit.height);
                        oracle.things[hit.thing].owner == Owner::Land(at)
                            && (seen.truncate() - point).abs().max_element() < 0.2
                    })
                });
                if shows {
                    let atlas = &mut STUDIO.atlas(projection.zoom());
                    let picked = pick(&scene, atlas, projection, pixel, |_| true).unwrap();
                    assert_eq!(
                        (picked.owner, picked.corner()),
                        (Owner::Land(at), corner),
                        "{slope:?} at {base}, {projection:?}"
                    );
                    has_shown[corner] = true;
                }
            }
        }
        assert_eq!(has_shown, [true; 4], "{slope:?} at {base}");
    }
}

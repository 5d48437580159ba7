//! The minimap's clipping, perspective and picture.

use ensen_view::wireframe::{Eye, Lens, Minimap, Sketch, clip};
use ensen_world::{Car, World};
use glam::{DVec2, DVec3, Vec2, Vec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::studio::{car_at, plain};

const LENS: Lens = Lens { size: Vec2::new(400.0, 240.0), magnification: 1.0, far: 5000.0 };
const SIZE: [u32; 2] = [320, 200];

fn picture(world: &World, eye: Eye, trains: &[Car]) -> Vec<u32> {
    let sketch = Sketch::of(world);
    let bytes = Minimap { world, sketch: &sketch, eye, view: None, trains, seconds: 0.0 }
        .draw(SIZE[0], SIZE[1]);
    bytes.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel)).collect()
}

#[test]
fn clipping_at_the_near_plane_clips_the_height_too() {
    // The ends are 100 and 0 below the eye.
    let [start, _] =
        LENS.segment([Vec3::new(50.0, -100.0, -1001.0), Vec3::new(50.0, 0.0, 999.0)]).unwrap();
    assert_eq!(start.y.round(), 170.0);
}

#[test]
fn a_line_that_starts_just_outside_is_brought_inside() {
    let ends = [Vec3::new(-0.4, 10.0, 0.0), Vec3::new(100.0, 10.0, 0.0)];
    assert_eq!(clip(ends, Vec3::ZERO, LENS.size.extend(0.0)), Some([ends[0].with_x(0.0), ends[1]]));
}

#[test]
fn clipping_keeps_just_the_points_that_are_inside() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    for _ in 0..3000 {
        // Whole coordinates make many segments parallel to a side.
        let ends =
            [0; 2].map(|_| Vec3::from_array([0; 3].map(|_| random.random_range(-3..8) as f32)));
        let clipped = clip(ends, Vec3::splat(0.25), Vec3::splat(4.25));
        for point in (0..=97).map(|part| ends[0].lerp(ends[1], part as f32 / 97.0)) {
            let outside = (0.25 - point).max(point - 4.25).max_element();
            let is_kept = clipped
                .is_some_and(|[a, b]| a.distance(point) + point.distance(b) < a.distance(b) + 1e-3);
            assert!(outside.abs() < 0.01 || is_kept == (outside < 0.0), "{ends:?} at {point}");
        }
    }
}

#[test]
fn flying_low_draws_nothing_above_the_horizon() {
    let world = plain(128);
    for bearing in [0.0, 0.7, 2.9] {
        let picture = picture(
            &world,
            Eye { position: Vec3::new(61.3, 66.1, 0.8), bearing, pitch: 0.0, reach: 10.0 },
            &[],
        );
        let (sky, land) = picture.split_at((SIZE[0] * (SIZE[1] / 2 - 1)) as usize);
        assert!(sky.iter().all(|&pixel| pixel == sky[0]));
        assert!(
            land[land.len() - SIZE[0] as usize..].iter().any(|&pixel| pixel != sky[0]),
            "lines run on under the eye"
        );
    }
}

#[test]
fn a_train_shrinks_with_distance_and_is_not_drawn_from_behind() {
    let (world, eye) = (
        plain(128),
        Eye { position: Vec3::new(64.0, 100.0, 1.0), bearing: 0.0, pitch: 0.0, reach: 10.0 },
    );
    let empty = picture(&world, eye, &[]);
    let [near, far, behind] = [94.0, 40.0, 106.0].map(|y| {
        let car = Car { has_cab: true, ..car_at(DVec3::new(64.0, y, 0.0), DVec2::X) };
        picture(&world, eye, &[car]).iter().zip(&empty).filter(|(a, b)| a != b).count()
    });
    assert!(near > 4 * far && far > 20 && behind == 0, "{near}, {far}, {behind}");
}

#[test]
fn the_middle_of_the_picture_stays_on_its_target_while_the_eye_orbits_and_closes_in() {
    let (world, size, target) = (plain(128), Vec2::new(320.0, 200.0), DVec2::new(30.0, 90.0));
    let mut eye = Eye::towards(target.extend(0.0), 0.3, 0.6, 150.0);
    for _ in 0..8 {
        eye.orbit(0.9, 0.05);
        eye.close_in(0.8, size / 2.0, size);
        assert!(eye.ground_at(size / 2.0, size, &world).unwrap().distance(target) < 0.5);
    }
}

//! The light of the land, its contours, and the weather.

use ensen_art::texel::Daylight;
use ensen_art::{Rect, Zoom};
use ensen_mapgen::{LandStyle, Landform};
use ensen_view::paint::{Bands, Pages};
use ensen_view::{Cull, Frame, Projection, Rotation, Scene, Weather, contours};
use ensen_world::road::RoadKind;
use ensen_world::{Direction, Tile, TilePos, World};
use glam::{DVec2, IVec2};

use crate::studio::STUDIO;

const SIDE: i32 = 96;

fn bare(land: &Landform) -> World {
    World::new(STUDIO.catalogue.clone(), IVec2::splat(SIDE), |at| land.tile(at))
}

/// A cone of 16 steps over 24 tiles.
fn hill(top: DVec2) -> World {
    let height =
        |at: TilePos| 1.0 + 16.0 * (1.0 - at.centre().distance(top) / 24.0).max(0.0) as f32;
    bare(&Landform::new(IVec2::splat(SIDE), height))
}

/// At noon, at any point of the map.
fn brightness(world: &World, projection: Projection) -> impl Fn(DVec2) -> f64 {
    let viewport = Scene::of(world).on_screen(&projection);
    let frame = STUDIO.frame(&Scene::of(world), projection, viewport, Cull::DropHidden);
    let (mut pixels, atlas) = (vec![0; viewport.area()], STUDIO.atlas(projection.zoom()));
    Bands::default().paint(&frame.passes()[0], &atlas, &Daylight::at(12.0, 0.0), &mut pixels);
    move |at| {
        let pixel = projection.to_screen(at.extend(world.surface_at(at))).floor().as_ivec2();
        let luma = |at| {
            let [red, green, blue, _] = pixels[viewport.index(at)].to_le_bytes().map(f64::from);
            0.299 * red + 0.587 * green + 0.114 * blue
        };
        Rect::new(pixel - 1, IVec2::splat(3)).points().map(luma).sum::<f64>() / 9.0
    }
}

#[test]
fn a_hill_is_far_brighter_on_its_sunny_side_from_every_direction() {
    let top = DVec2::splat(48.0);
    let world = hill(top);
    for (rotation, zoom) in Rotation::ALL.into_iter().zip([0, 1, 0, 1]) {
        let projection = Projection::new(rotation, Zoom::ALL[zoom]);
        let (brightness, sunwards) =
            (brightness(&world, projection), projection.to_world(DVec2::new(-0.936, 0.351)));
        let side = |sign: f64| {
            (6..20).map(|tiles| brightness(top + sunwards * sign * f64::from(tiles))).sum::<f64>()
        };
        let ratio = side(1.0) / side(-1.0);
        println!("{rotation:?}: {ratio:.2}");
        assert!(ratio >= 1.7, "{ratio}");
    }
}

#[test]
fn an_even_slope_has_no_stripes_and_no_seams_between_chunks() {
    let world = bare(&Landform::new(IVec2::splat(SIDE), |at| 1.0 + at.x as f32 / 3.0));
    let brightness = brightness(&world, Projection::new(Rotation::default(), Zoom::ALL[1]));
    let along: Vec<f64> =
        (20..76).map(|x| brightness(DVec2::new(f64::from(x) + 0.5, 40.5))).collect();
    assert!(along.array_windows().all(|[a, b]| (a / b - 1.0).abs() < 0.025), "{along:.0?}");
}

#[test]
fn brightness_follows_a_plain_hillshade() {
    let land = Landform::generate(2, IVec2::splat(SIDE), (LandStyle::Mountains, 0.0), 3);
    let world = bare(&land);
    let brightness = brightness(&world, Projection::new(Rotation::default(), Zoom::ALL[0]));
    let pair = |at: TilePos| {
        let gain = |step: IVec2| f64::from(land.height(at + step) - land.height(at + -step)) / 8.0;
        let normal = glam::DVec3::new(-gain(IVec2::X), -gain(IVec2::Y), 1.0).normalize();
        DVec2::new(normal.dot(glam::DVec3::new(-0.8, -0.3, 0.6)), brightness(at.centre()))
    };
    let pairs: Vec<DVec2> = world.area().grown(-4).tiles().map(pair).collect();
    let mean = pairs.iter().sum::<DVec2>() / pairs.len() as f64;
    let moments = pairs
        .iter()
        .map(|pair| (pair - mean).extend(1.0))
        .map(|it| glam::DVec3::new(it.x * it.x, it.y * it.y, it.x * it.y));
    let moments: glam::DVec3 = moments.sum();
    let correlation = moments.z / (moments.x * moments.y).sqrt();
    assert!(correlation > 0.8, "{correlation}");
}

#[test]
fn a_new_hill_out_of_view_shades_the_pages_that_its_shadow_reaches() {
    let mut world = crate::studio::plain(SIDE);
    let projection = Projection::new(Rotation::default(), Zoom::ALL[2]);
    let middle = projection.to_screen(DVec2::new(43.0, 48.0).extend(0.0)).as_ivec2();
    let viewport = Rect::new(middle, IVec2::new(200, 60));
    let (mut pages, mut frame) = (Pages::default(), Frame::whole(projection, viewport));
    let mut pictures = Vec::new();
    for height in [0, 30, 0] {
        let area = ensen_world::TileRect::new(TilePos::new(24, 34), IVec2::new(7, 20));
        area.tiles().for_each(|at| world.set_tile(at, Tile::flat(height)));
        // Any building brings the map up to date.
        world
            .build(|builder| {
                builder.link_roads(
                    (TilePos::new(1, 1 + pictures.len() as i32), Direction::EAST),
                    RoadKind::Street,
                )
            })
            .unwrap();
        let (scene, mut paged) = (Scene::of(&world), vec![0; viewport.area()]);
        {
            let atlas = &mut STUDIO.atlas(projection.zoom());
            pages.begin(&mut frame, &scene, atlas, (projection, viewport));
            frame.stack(&scene, atlas, Cull::DropHidden);
            pages.paint(&frame, atlas, &Daylight::at(18.5, 0.0), &mut paged);
        }
        assert!(
            paged == STUDIO.picture(&STUDIO.frame(&scene, projection, viewport, Cull::DropHidden))
        );
        pictures.push(paged);
    }
    assert!(pictures[0] != pictures[1] && pictures[0] == pictures[2]);
}

#[test]
fn the_contours_of_a_cone_are_rings_at_their_heights() {
    let top = DVec2::splat(48.0);
    let (world, mut lengths) = (hill(top), [0.0; 4]);
    for [from, to] in contours(&world, world.area(), 4) {
        let radius = 24.0 * (17.0 - from.z) / 16.0;
        assert!((from.truncate().distance(top) - radius).abs() < 1.2, "{from}");
        lengths[from.z as usize / 4] += from.distance(to) / (std::f64::consts::TAU * radius);
    }
    assert!(lengths[..3].iter().all(|turns| (0.95..1.15).contains(turns)), "{lengths:?}");
}

#[test]
fn the_weather_is_fair_at_first_and_mostly_and_never_jumps() {
    let at = |minute: u32| Weather::at(1 + minute / 1440, (minute % 1440) as f32 / 60.0);
    assert!((0..1440).all(|minute| at(minute) == Weather::default()));
    let year: Vec<[f32; 3]> =
        (0..365 * 1440).map(at).map(|it| [it.clouds, it.rain, it.mist]).collect();
    for kind in 0..3 {
        let share = year.iter().map(|it| it[kind]).sum::<f32>() / year.len() as f32;
        assert!((0.02..0.3).contains(&share), "{kind}: {share}");
        assert!(year.array_windows().all(|[a, b]| (a[kind] - b[kind]).abs() < 0.04));
    }
}

//! Land from pictures.

use ensen_files::import_heightmap;
use ensen_files::scenario::Scenario;
use ensen_world::{TilePos, World};
use glam::IVec2;
use image::{DynamicImage, ImageBuffer, Luma};

use crate::CATALOGUE;

fn import(
    image: impl Into<DynamicImage>,
    size: Option<IVec2>,
    relief: Option<i16>,
) -> Result<World, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("land.png");
    image.into().save(&path).unwrap();
    let (size, terrain) =
        import_heightmap(&path, size, relief).map_err(|error| error.to_string())?;
    Ok(Scenario { terrain, ..Scenario::new(size.into()) }
        .open(&CATALOGUE)
        .unwrap()
        .game
        .world()
        .clone())
}

/// Sea in the west and in one inland pixel, low land beside it, and a peak in the north-east.
fn coast() -> ImageBuffer<Luma<u8>, Vec<u8>> {
    ImageBuffer::from_fn(40, 24, |x, y| match (x, y) {
        (..10, _) | (15, 12) => Luma([0]),
        (..20, _) => Luma([1]),
        _ => Luma([((x - 19) * (24 - y) / 2).max(1) as u8]),
    })
}

#[test]
fn north_is_up_and_only_value_zero_is_sea_however_low_the_relief() {
    for relief in [None, Some(2)] {
        let world = import(coast(), None, relief).unwrap();
        assert!(
            world.area().tiles().all(|at| world.tile(at).unwrap().is_wet()
                == (coast()[(at.x as u32, at.y as u32)].0 == [0]))
        );
        assert_eq!(world.tile(TilePos::new(39, 0)).unwrap().top(), world.relief().whole().high);
    }
}

#[test]
fn grey_colour_and_sixteen_bits_agree() {
    let grey = DynamicImage::from(coast());
    let hash = |image: DynamicImage| import(image, None, None).unwrap().content_hash();
    assert_eq!(
        [grey.to_rgb8().into(), grey.to_luma16().into(), grey.to_rgba8().into()].map(hash),
        [hash(grey); 3]
    );
}

#[test]
fn a_dark_picture_in_metres_keeps_its_relief() {
    let metres: ImageBuffer<Luma<u16>, _> =
        ImageBuffer::from_fn(64, 64, |x, _| Luma([300 + x as u16]));
    let world = import(metres, None, Some(30)).unwrap();
    let heights: Vec<i16> =
        (0..64).map(|x| world.tile(TilePos::new(x, 9)).unwrap().top()).collect();
    assert!(
        heights.is_sorted()
            && heights[0] <= 1
            && heights[63] == 30
            && heights[32].abs_diff(15) <= 1,
        "{heights:?}"
    );
}

#[test]
fn resizing_keeps_the_coast_in_place() {
    let world = import(coast(), Some(IVec2::new(160, 96)), None).unwrap();
    assert_eq!((0..160).filter(|&x| world.tile(TilePos::new(x, 5)).unwrap().is_wet()).count(), 40);
}

#[test]
fn a_picture_too_small_for_a_map_says_what_to_do() {
    assert!(
        import(ImageBuffer::from_pixel(4, 4, Luma([9_u8])), None, None)
            .err()
            .unwrap()
            .ends_with("give a --size")
    );
}

//! Land from pictures.

use ensen_formats::Preset;
use ensen_import::{Heightmap, Import, export_heightmap};
use ensen_world::{TilePos, World};
use glam::IVec2;
use image::{DynamicImage, ImageBuffer, Luma};

use crate::{CATALOGUE, generate};

fn import(
    image: impl Into<DynamicImage>,
    size: Option<IVec2>,
    relief: Option<i16>,
) -> Result<World, String> {
    import_as(image, Import { size, relief, ..Import::default() })
}

fn import_as(image: impl Into<DynamicImage>, import: Import) -> Result<World, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("land.png");
    image.into().save(&path).unwrap();
    let scenario = Heightmap::read(&path)
        .and_then(|heightmap| heightmap.scenario(&import))
        .map_err(|error| error.to_string())?;
    Ok(scenario.open(&CATALOGUE).unwrap().game.world().clone())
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

#[test]
fn a_quarter_turn_puts_the_western_sea_in_the_north_and_a_higher_sea_drowns_the_low_land() {
    let turned = import_as(coast(), Import { quarters: 1, ..Import::default() }).unwrap();
    let is_wet = |world: &World, x, y| world.tile(TilePos::new(x, y)).unwrap().is_wet();
    assert!(
        turned.area().size() == IVec2::new(24, 40)
            && is_wet(&turned, 3, 9)
            && !is_wet(&turned, 3, 10)
    );
    let drowned = import_as(coast(), Import { sea_level: 1.0, ..Import::default() }).unwrap();
    assert!(is_wet(&drowned, 19, 3) && !is_wet(&drowned, 21, 3));
}

#[test]
fn an_export_is_sixteen_bits_north_up_and_linear_in_height() {
    let world = generate(Preset::Coast, (80, 48), 3);
    let folder = tempfile::tempdir().unwrap();
    let [black, white] = export_heightmap(&world, &folder.path().join("out.png")).unwrap();
    let DynamicImage::ImageLuma16(picture) = image::open(folder.path().join("out.png")).unwrap()
    else {
        panic!("it is not 16-bit grey")
    };
    assert!(picture.dimensions() == (80, 48) && white > black + 10.0);
    for at in world.area().tiles() {
        let height =
            world.tile(at).unwrap().corners().into_iter().map(f32::from).sum::<f32>() / 4.0;
        assert!(
            (black
                + (white - black) * f32::from(picture[(at.x as u32, at.y as u32)][0]) / 65_535.0
                - height)
                .abs()
                < 0.01
        );
    }
}

#[test]
fn heights_packed_into_colours_are_read_as_heights_and_what_is_transparent_is_sea() {
    let metres = |x: u32, y: u32| (x * 37 + y * 11) as f32 - 300.0;
    let land = |picture: image::DynamicImage| {
        let folder = tempfile::tempdir().unwrap();
        picture.save(folder.path().join("land.png")).unwrap();
        let import = ensen_import::Import { relief: Some(60), ..Default::default() };
        let scenario = ensen_import::Heightmap::read(&folder.path().join("land.png"))
            .unwrap()
            .scenario(&import)
            .unwrap();
        crate::inventory::map(scenario.open(&crate::CATALOGUE).unwrap().game.world())
    };
    let packed = |pack: fn(f32) -> f32| {
        image::RgbImage::from_fn(32, 32, |x, y| {
            let [_, digits @ ..] = (pack(metres(x, y)) as u32).to_be_bytes();
            digits.into()
        })
    };
    let grey =
        land(image::ImageBuffer::from_fn(32, 32, |x, y| image::Luma([metres(x, y) as u16])).into());
    assert_eq!(land(packed(|metres| (metres + 32_768.0) * 256.0).into()), grey);
    assert_eq!(land(packed(|metres| (metres + 10_000.0) * 10.0).into()), grey);
    let cut_out = |x, y| {
        image::LumaA(if metres(x, y) > 0.0 { [metres(x, y) as u16, u16::MAX] } else { [999, 0] })
    };
    assert_eq!(land(image::ImageBuffer::from_fn(32, 32, cut_out).into()), grey);
}

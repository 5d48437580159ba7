//! Models unfold as written, bad ones are refused, and sprites have hard outlines.

use std::collections::BTreeMap;

use ensen_art::{Colour, Dress, Figure, Library, Material, ModelError, Zoom, bake};
use glam::{IVec2, Vec3};

fn library(fields: &str) -> Result<Library, ModelError> {
    let materials = [("red", 0xff0000), ("blue", 0x0000ff), ("livery", 0x00ff00)];
    let materials =
        materials.map(|(name, rgb)| (name.to_owned(), Material::plain(Colour::hex(rgb))));
    let options =
        ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let model = options.from_str(&format!("(version: 1, {fields})")).unwrap();
    let (library, mut refused) =
        Library::new(materials.into(), BTreeMap::from([("it".to_owned(), model)]));
    refused.remove("it").map_or(Ok(library), Err)
}

fn figure(fields: &str, dress: Dress) -> Figure {
    let library = library(fields).unwrap();
    library.figure(library.find("it").unwrap(), dress)
}

const CUBE: &str = r#"Box(from: (0, 0, 0), to: (20, 20, 20), material: "red")"#;

#[test]
fn repeats_and_mirrors_multiply_parts() {
    let parts = format!(
        "parts: [Mirror(axis: X, parts: [Repeat(count: 3, step: (0, 0, 30), parts: [{CUBE}])])]"
    );
    let figure = figure(&parts, Dress::default());
    assert_eq!(
        (figure.solids.len(), figure.bounds().min, figure.bounds().max),
        (6, Vec3::new(-20.0, 0.0, 0.0), Vec3::new(20.0, 20.0, 80.0))
    );
}

#[test]
fn a_hung_part_goes_round_with_the_frames_and_stays_upright() {
    let ring = format!(
        "frames: 4, parts: [Ring(count: 1, axis: Y, spin: 360, hang: (0, 0, 50), parts: [{CUBE}])]"
    );
    let bounds = figure(&ring, Dress { frame: 1, ..Dress::default() }).bounds();
    assert!(
        bounds.min.distance(Vec3::X * 50.0) < 1e-3
            && bounds.max.distance(Vec3::new(70.0, 20.0, 20.0)) < 1e-3
    );
}

#[test]
fn variants_and_liveries_change_materials() {
    let model = format!(r#"variants: [{{"red": "blue"}}, {{"red": "livery"}}], parts: [{CUBE}]"#);
    let colour = |variant| {
        figure(&model, Dress { variant, frame: 0, livery: Some(Colour([1, 2, 3])) }).solids[0]
            .material
            .colour
            .0
    };
    assert_eq!([0, 1, 2].map(colour), [[255, 0, 0], [0, 0, 255], [1, 2, 3]]);
}

#[test]
fn bad_models_are_refused() {
    let error = |parts: &str| library(&format!("parts: [{parts}]")).unwrap_err();
    assert_eq!(error(&CUBE.replace("red", "rouge")), ModelError::UnknownMaterial("rouge".into()));
    assert_eq!(error(&CUBE.replace("20, 20, 20", "20, 0, 20")), ModelError::NoVolume("red".into()));
    assert_eq!(error(&CUBE.replace("20, 20, 20", "20, 20, 9000")), ModelError::TooLarge);
    assert_eq!(error(r#"Use(model: "it")"#), ModelError::TooDeep);
    assert_eq!(
        error("Repeat(count: 4000000000, step: (0, 0, 0), parts: [])"),
        ModelError::TooDetailed
    );
}

#[test]
fn a_cube_covers_exactly_its_hexagon_at_every_zoom_and_its_mask_agrees() {
    let cube = figure(&format!("parts: [{CUBE}]"), Dress::default());
    for zoom in Zoom::ALL {
        let (sprite, width) = (bake(&cube, zoom, Default::default()).body, zoom.tile_width());
        assert_eq!(
            (sprite.pixel_count(), sprite.pixels().count()),
            ((width * width * 3 / 4) as usize, (width * width * 3 / 4) as usize)
        );
        for at in sprite.rect().points() {
            let IVec2 { x, y } = at - sprite.rect().min;
            let is_masked = sprite.mask()[(y / 16 * ((width + 15) / 16) + x / 16) as usize]
                [y as usize % 16]
                >> (x % 16)
                & 1
                == 1;
            assert_eq!(is_masked, sprite.pixel(at).is_some());
        }
    }
}

#[test]
fn colours_blend_inside_the_outline() {
    let stripes = r#"parts: [Box(from: (0, 0, 0), to: (20, 20, 1), material: "red"),
        Repeat(count: 5, step: (4, 0, 0), parts: [Box(from: (0, 0, 0), to: (1.7, 20, 1), material: "blue")])]"#;
    let sprite = bake(&figure(stripes, Dress::default()), Zoom::default(), Default::default()).body;
    assert!(
        sprite
            .pixels()
            .filter(|(_, texel, _)| texel & 0xff > 40 && texel >> 16 & 0xff > 40)
            .count()
            > 100
    );
}

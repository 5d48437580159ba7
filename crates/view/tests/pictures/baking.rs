//! Baking in the background, within a budget.

use ensen_art::texel::Daylight;
use ensen_art::{Season, Zoom};
use ensen_view::paint::Bands;
use ensen_view::{Atlas, Camera, Cull, Frame, Rotation, Scene, SpriteFolder, Sprites};
use glam::{DVec2, IVec2};

use crate::studio::STUDIO;

#[test]
fn background_bakers_give_the_same_pictures_and_keep_within_their_budget() {
    // The budget holds for views that need up to half of it.
    const BUDGET: usize = 16_000_000;
    let (game, size) = (STUDIO.showcase(), IVec2::new(320, 200));
    let (scene, mut sprites) = (Scene::of(game.world()), Sprites::new(&STUDIO.art, BUDGET));
    let (mut held, mut most, mut drops) = (0, 0, 0);
    for step in 0..24 {
        let (zoom, rotation) = (Zoom::ALL[[3, 2, 3, 3, 3, 3][step / 4]], Rotation::ALL[step % 4]);
        let camera = Camera::over(
            game.world(),
            DVec2::new(110.0 + 2.0 * step as f64, 184.0),
            rotation,
            zoom,
        );
        let (projection, viewport) = (camera.projection(), camera.viewport(size));
        // Twice, since the second frame is the one that shows what is still in use.
        for _ in 0..2 {
            let atlas = sprites.at(Season::Spring, zoom);
            let frame = loop {
                let mut frame = Frame::whole(projection, viewport);
                frame.stack(&scene, atlas, Cull::DropHidden);
                if !frame.passes().is_empty() {
                    break frame;
                }
                held += 1;
            };
            let mut pixels = vec![0; viewport.area()];
            Bands::default().paint(
                &frame.passes()[0],
                atlas,
                &Daylight::at(18.5, 0.0),
                &mut pixels,
            );
            assert!(
                pixels
                    == STUDIO.picture(&STUDIO.frame(
                        &scene,
                        projection,
                        viewport,
                        Cull::DropHidden
                    )),
                "step {step}"
            );
            let before = sprites.bytes();
            sprites.trim();
            (most, drops) = (most.max(before), drops + usize::from(sprites.bytes() < before));
        }
        sprites.look_ahead(&scene, (camera, size), [Season::Spring; 2]);
    }
    assert!(held > 0 && drops > 0, "held {held} times, and dropped sprites {drops} times");
    assert!(most <= BUDGET, "{most} bytes");
}

/// With the bytes that its folder then holds.
fn picture_through(folder: &std::path::Path, most_bytes: u64) -> (Vec<u32>, u64) {
    let (game, zoom) = (STUDIO.showcase(), Zoom::ALL[2]);
    let art = (*STUDIO.art).clone().kept_in(Some(SpriteFolder::new(folder.to_owned(), most_bytes)));
    let camera = Camera::over(game.world(), DVec2::new(128.0, 190.0), Rotation::default(), zoom);
    let (mut atlas, viewport) =
        (Atlas::new(art.into(), zoom), camera.viewport(IVec2::new(200, 120)));
    let (mut frame, mut pixels) =
        (Frame::whole(camera.projection(), viewport), vec![0; viewport.area()]);
    frame.stack(&Scene::of(game.world()), &mut atlas, Cull::DropHidden);
    Bands::default().paint(&frame.passes()[0], &atlas, &Daylight::at(18.5, 0.0), &mut pixels);
    let files = folder.read_dir().into_iter().flatten();
    (pixels, files.map(|it| it.unwrap().metadata().unwrap().len()).sum())
}

#[test]
fn sprites_on_the_disk_change_no_pixel_whether_whole_damaged_full_or_out_of_reach() {
    let (folder, room) = (tempfile::tempdir().unwrap(), SpriteFolder::USUAL_BYTES);
    let (baked, bytes) = picture_through(folder.path(), room);
    assert!(
        bytes > 0 && picture_through(folder.path(), room) == (baked.clone(), bytes),
        "nothing is baked twice"
    );

    let path = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read(&path).unwrap();
    for place in [3, 20, 26, whole.len() / 3, whole.len() - 1] {
        let mut spoilt = whole.clone();
        spoilt[place] ^= 0x10;
        std::fs::write(&path, spoilt).unwrap();
        assert!(picture_through(folder.path(), room).0 == baked, "byte {place}");
    }
    std::fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    assert!(picture_through(folder.path(), room).0 == baked);
    assert!(picture_through(&path.join("no folder"), room).0 == baked);

    let (pixels, kept) = picture_through(folder.path(), bytes / 2);
    assert!(pixels == baked && (1..=bytes / 2).contains(&kept), "{kept} of {bytes} bytes");
}

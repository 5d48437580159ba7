//! The cull drops what is hidden, and nothing else.

use ensen_art::Zoom;
use ensen_formats::Preset;
use ensen_view::{Camera, Cull, Quad, Rotation, Scene};
use glam::{DVec2, IVec2};

use crate::studio::STUDIO;

#[test]
fn the_cull_drops_nearly_all_hidden_sprites_and_changes_nothing() {
    let scenes = [
        ("mountains", STUDIO.preset(Preset::Mountains, 192), DVec2::splat(96.0)),
        ("city", STUDIO.preset(Preset::City, 192), DVec2::splat(96.0)),
        ("showcase", STUDIO.showcase(), DVec2::new(128.0, 195.0)),
    ];
    for (name, game, focus) in scenes {
        let cars = game.rail().cars(game.world().area(), 1.0);
        let scene = Scene { cars: &cars, ..Scene::of(game.world()) };
        for (zoom, rotation) in Zoom::ALL.into_iter().zip(Rotation::ALL) {
            let camera = Camera::over(game.world(), focus, rotation, zoom);
            let [all, culled] = [Cull::KeepHidden, Cull::DropHidden].map(|cull| {
                STUDIO.frame(
                    &scene,
                    camera.projection(),
                    camera.viewport(IVec2::new(800, 500)),
                    cull,
                )
            });
            assert!(STUDIO.picture(&all) == STUDIO.picture(&culled), "{name} at {zoom:?}");

            let (canvas, atlas) = (STUDIO.solids(&all), STUDIO.atlas(zoom));
            let shows = |quad: &&Quad| {
                let mut pixels = atlas.get(quad.sprite).body.pixels().map(|(at, texel, depth)| {
                    (at + quad.at, (quad.tint.apply(texel, at, zoom), depth + quad.depth))
                });
                pixels
                    .any(|(at, pixel)| all.viewport.contains(at) && canvas.pixel(at) == Some(pixel))
            };
            let hidden =
                all.counts().drawn - all.passes()[0].stack.solids.iter().filter(shows).count();
            let dropped = all.counts().drawn - culled.counts().drawn;
            println!(
                "{name} at {} px: {dropped} of {hidden} hidden sprites dropped",
                zoom.tile_width()
            );
            assert!(
                hidden > 0 && dropped * 100 >= hidden * 95,
                "{name} at {zoom:?}: {dropped} of {hidden}"
            );
        }
    }
}

#[test]
fn the_region_does_not_grow_with_the_map() {
    let cells = [256, 1024].map(|side| {
        let game = STUDIO.preset(Preset::Flat, side);
        let camera = Camera::over(
            game.world(),
            game.world().area().centre(),
            Rotation::default(),
            Zoom::default(),
        );
        let frame = STUDIO.frame(
            &Scene::of(game.world()),
            camera.projection(),
            camera.viewport(IVec2::new(640, 320)),
            Cull::DropHidden,
        );
        frame.passes()[0].region.cell_count()
    });
    assert_eq!(cells[0], cells[1]);
    assert!((200..400).contains(&cells[0]), "{} cells for a view of 200 tiles", cells[0]);
}

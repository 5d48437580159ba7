//! The window with the player's own keys, language, content and display scale.

use image::RgbaImage;

use crate::Folder;
use crate::desktop::{Desktop, MAP, SIZE, difference, tile, write};

#[test]
fn a_chosen_key_works_in_japanese_and_changed_content_shows_at_once() {
    let folder = Folder::new();
    let model = |colour: &str| {
        format!(
            r#"(version: 1, materials: {{"own": (colour: "{colour}")}}, parts: [Box(from: (-9, -9, 0), to: (9, 9, 30), material: "own")])"#
        )
    };
    write(
        &folder,
        "config/ensen/settings.ron",
        r#"(language: "ja", keys: {"tool-track": "Ctrl+Shift+G"})"#,
    );
    write(&folder, "data/ensen/content/block.ron", model("#ff0000"));
    write(
        &folder,
        "own.ron",
        r#"(version: 1, size: (64, 64), structures: [(kind: "block", at: (32, 32))])"#,
    );
    let mut desktop = Desktop::play(&folder, "own.ron --paused");
    let on_block = |channel: usize| {
        move |picture: &RgbaImage| picture[(570, 300)][channel] > 150 && picture[(570, 300)][1] < 20
    };
    desktop.wait_until("a red block", on_block(0));
    desktop.key("ctrl+shift+g");
    desktop.drag(tile(26, 36), tile(36, 36), 1);
    write(&folder, "data/ensen/content/block.ron", model("#0000ff"));
    write(&folder, "data/ensen/content/broken.ron", "(version: 1, parts: [Bx()])");
    write(&folder, "data/ensen/content/another.ron", model("#00ff00"));
    desktop.wait_until("a blue block", on_block(2));
    desktop.wait_for_words("*broken.ron*");
    desktop.save_as("built.ensen");
    let info = folder.json("info built.ensen");
    assert_eq!([&info["track_pieces"], &info["built_tiles"]], [11, 1]);
}

fn rendered_hills() -> Folder {
    let folder = Folder::new();
    folder.run("new -o hills.ron --size 128x128 --towns 0").success();
    folder.run(&format!("render hills.ron -o render.png --size {}x{}", SIZE.0, SIZE.1)).success();
    folder
}

#[test]
fn at_a_fractional_display_scale_every_pixel_is_as_rendered_and_a_tiny_window_plays_on() {
    let folder = rendered_hills();
    for scale in [1.25, 2.0] {
        let (mut desktop, rendered) = (
            Desktop::start_scaled(&folder, "play hills.ron --paused", scale),
            folder.picture("render.png"),
        );
        let part = (MAP.0.start..600, 130..380);
        desktop.wait_until("the very picture", |picture| {
            difference(picture, &rendered, part.clone()) == 0.0
        });
        for size in ["1 1", "40 600", "200 30", &format!("{} {}", SIZE.0, SIZE.1)] {
            assert!(
                desktop.try_xdotool(&format!("search --name ^Ensen$ windowsize --sync {size}"))
            );
            ["l", "j", "b", "F1", "Escape", "i", "shift+m", "Tab", "Tab", "shift+m"]
                .into_iter()
                .for_each(|key| desktop.key(key));
        }
        assert!(desktop.try_xdotool(
            "search --name ^Ensen$ windowunmap --sync sleep 0.5 windowmap --sync windowfocus --sync"
        ));
        desktop.wait_until("the picture again", |picture| {
            difference(picture, &rendered, part.clone()) == 0.0
        });
    }
}

#[test]
fn at_a_display_scale_of_one_and_a_half_every_pixel_is_as_rendered() {
    let folder = rendered_hills();
    let (mut desktop, rendered) = (
        Desktop::start_scaled(&folder, "play hills.ron --paused", 1.5),
        folder.picture("render.png"),
    );
    // No whole number of points gives this size.
    assert!(
        desktop.try_xdotool(&format!("search --name ^Ensen$ windowsize {} {}", SIZE.0, SIZE.1))
    );
    desktop.wait_until("the very picture", |picture| {
        difference(picture, &rendered, (MAP.0.start..600, 130..380)) == 0.0
    });
}

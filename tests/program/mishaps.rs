//! The window when things go wrong, and with settings and content of the player's own.

use image::RgbaImage;

use crate::desktop::{Desktop, SIZE, has_dialog, is_coloured, wait_for};
use crate::window::{MAP, difference, flat_map, tile};
use crate::{Folder, PROGRAM};

const WARNING: [u8; 3] = [176, 44, 40];

fn write(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    std::fs::write(folder.path(name), bytes).unwrap();
}

/// Its plate lets a little of the map through.
fn has_warning(picture: &RgbaImage) -> bool {
    let is_red = |at: &(u32, u32)| {
        picture[*at].0.iter().zip(WARNING).all(|(found, wanted)| found.abs_diff(wanted) < 25)
    };
    (60..90).flat_map(|y| (400..700).map(move |x| (x, y))).filter(is_red).count() > 2500
}

#[test]
fn a_damaged_save_is_left_alone_and_the_newest_good_autosave_is_offered() {
    let folder = flat_map();
    let saves = folder.path("data/ensen/saves");
    std::fs::create_dir_all(&saves).unwrap();
    let hashes = [1, 2, 3].map(|slot| {
        let hash =
            folder.json(&format!("simulate flat.ron --seconds {slot} -o slot.ensen"))["state_hash"]
                .clone();
        std::fs::rename(folder.path("slot.ensen"), saves.join(format!("Autosave {slot}.ensen")))
            .unwrap();
        hash
    });
    let cut = std::fs::read(saves.join("Autosave 3.ensen")).unwrap()[..400].to_vec();
    ["data/ensen/saves/Autosave 3.ensen", "mine.ensen"]
        .into_iter()
        .for_each(|name| write(&folder, name, &cut));
    let mut desktop = Desktop::start_with_dialog(&folder, "play mine.ensen");
    let picture = desktop.hover((0, 0));
    let button = (300..450)
        .map(|y| (348, y))
        .find(|&at| is_coloured(&picture, at, crate::desktop::ACCENT))
        .unwrap();
    desktop.click((button.0 + 10, button.1 + 5), 1);
    desktop.wait_for_map();
    std::fs::remove_dir_all(saves).unwrap();
    desktop.save_as("taken.ensen");
    assert_eq!(folder.json("info taken.ensen")["state_hash"], hashes[1]);
    assert_eq!(std::fs::read(folder.path("mine.ensen")).unwrap(), cut);
}

#[test]
fn broken_settings_are_kept_aside_and_a_save_that_cannot_be_written_is_told_of() {
    let folder = flat_map();
    write(&folder, "config/ensen/settings.ron", "(autosave_minutes: lots)");
    write(&folder, "data/ensen/saves", "a file, where the folder should be");
    let mut desktop = Desktop::play(&folder, "flat.ron --paused");
    assert_eq!(
        std::fs::read_to_string(folder.path("config/ensen/settings.broken.ron")).unwrap(),
        "(autosave_minutes: lots)"
    );
    desktop.key("t");
    desktop.drag(tile(26, 30), tile(36, 30), 1);
    desktop.key("ctrl+s");
    desktop.wait_until("the error", has_dialog);
    desktop.key("Escape");
    std::fs::remove_file(folder.path("data/ensen/saves")).unwrap();
    desktop.save_as("later.ensen");
    assert_eq!(folder.json("info later.ensen")["track_pieces"], 11);
}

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
    // Word of each screenshot takes the warning's place, so the file is saved anew until one catches it.
    wait_for("word of the broken file", || {
        write(&folder, "data/ensen/content/broken.ron", "(version: 1, parts: [Bxx()])");
        has_warning(&desktop.hover((0, 0))).then_some(())
    });
    desktop.save_as("built.ensen");
    let info = folder.json("info built.ensen");
    assert_eq!([&info["track_pieces"], &info["built_tiles"]], [11, 1]);
}

#[test]
fn at_a_fractional_display_scale_every_pixel_is_as_rendered_and_a_tiny_window_plays_on() {
    let folder = Folder::new();
    folder.run("new -o hills.ron --size 128x128 --towns 0").success();
    folder.run(&format!("render hills.ron -o render.png --size {}x{}", SIZE.0, SIZE.1)).success();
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
fn without_a_display_or_an_adapter_there_is_one_plain_line() {
    let folder = Folder::new();
    assert!(folder.failure("play showcase", 1).starts_with("there is no display"));
    let no_adapter =
        [("DISPLAY", "unix:99999"), ("VK_ICD_FILENAMES", "none"), ("WGPU_BACKEND", "vulkan")];
    for (variables, words) in [
        (&no_adapter[..], "there is no graphics adapter"),
        (&no_adapter[..1], "the window could not be opened"),
    ] {
        let mut command = assert_cmd::Command::new(PROGRAM);
        command
            .env_remove("WAYLAND_DISPLAY")
            .env("RUST_BACKTRACE", "1")
            .envs(variables.iter().copied());
        let command = command.envs(
            ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"]
                .map(|name| (name, folder.path(""))),
        );
        let said =
            String::from_utf8(command.assert().failure().get_output().stderr.clone()).unwrap();
        assert!(said.starts_with(words) && said.lines().count() == 1, "{said}");
    }
}

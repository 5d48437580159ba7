//! The window when things go wrong.

use crate::desktop::{Desktop, flat_map, tile, wait_for, write};
use crate::{Folder, PROGRAM};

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
    let mut desktop = Desktop::start(&folder, "play mine.ensen");
    desktop.push("Open that one");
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
    desktop.wait_for_words("That did not work");
    desktop.key("Escape");
    std::fs::remove_file(folder.path("data/ensen/saves")).unwrap();
    desktop.save_as("later.ensen");
    assert_eq!(folder.json("info later.ensen")["track_pieces"], 11);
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
            .envs([("RUST_BACKTRACE", "1"), ("TERM", "dumb")])
            .envs(variables.iter().copied());
        let command = command.envs(
            ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"]
                .map(|name| (name, folder.path(""))),
        );
        let said =
            String::from_utf8(command.assert().failure().get_output().stderr.clone()).unwrap();
        assert!(said.starts_with(words) && said.lines().count() == 1, "{said}");
    }
}

#[test]
fn however_the_game_is_ended_its_unsaved_work_is_rescued() {
    // No device has textures this wide.
    let gpu_error = |desktop: &Desktop| {
        assert!(desktop.try_xdotool("search --name ^Ensen$ windowsize 30000 100"))
    };
    type Ending = fn(&Desktop);
    let endings: [(&str, Ending); 3] = [
        ("a GPU error", gpu_error),
        ("a signal", |desktop| desktop.signal("TERM", true)),
        ("the loss of the display", |desktop| desktop.signal("TERM", false)),
    ];
    for (name, end) in endings {
        let folder = flat_map();
        let mut desktop = Desktop::play(&folder, "flat.ron --paused");
        desktop.key("t");
        desktop.drag(tile(26, 30), tile(36, 30), 1);
        // It can be clicked once the track is built.
        desktop.find("Undo");
        end(&desktop);
        assert!(!wait_for(name, || desktop.ending()).success());
        std::fs::copy(folder.path("data/ensen/saves/Rescue 1.ensen"), folder.path("rescue.ensen"))
            .expect(name);
        assert_eq!(folder.json("info rescue.ensen")["track_pieces"], 11, "{name}");
        assert!(folder.path("data/ensen/rescued.txt").exists(), "{name}");
    }
}

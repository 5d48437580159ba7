//! The window under a headless Wayland compositor.

use std::os::unix::{
    fs::{MetadataExt, chown},
    process::CommandExt,
};
use std::process::{Command, Stdio};

use image::RgbaImage;

use crate::desktop::{MAP, Process, SIZE, difference, wait_for, write};
use crate::{Folder, PROGRAM};

#[test]
fn under_wayland_it_starts_draws_and_takes_a_key() {
    let folder = Folder::new();
    let size = format!("{}x{}", SIZE.0, SIZE.1);
    write(
        &folder,
        "sway",
        format!("xwayland disable\ndefault_border none\noutput * resolution {size}\n"),
    );
    let command = |program: &str, arguments: &str| {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&folder.0).env_remove("DISPLAY");
        command.envs(
            ["HOME", "XDG_RUNTIME_DIR", "XDG_DATA_HOME", "XDG_CONFIG_HOME"]
                .map(|name| (name, folder.path(""))),
        );
        command.envs([("WAYLAND_DISPLAY", "wayland-1"), ("TERM", "dumb")]);
        command
    };
    let headless = [
        ("WLR_BACKENDS", "headless"),
        ("WLR_RENDERER", "pixman"),
        ("WLR_LIBINPUT_NO_DEVICES", "1"),
    ];
    let mut sway = command("sway", "--unsupported-gpu --config sway");
    // It does not run as root, which is the user in most containers.
    if folder.path("").metadata().unwrap().uid() == 0 {
        const NOBODY: u32 = 65534;
        chown(folder.path(""), Some(NOBODY), Some(NOBODY)).unwrap();
        sway.uid(NOBODY).gid(NOBODY);
    }
    let sway = sway.envs(headless).stderr(Stdio::null()).spawn();
    let _sway = Process(sway.expect("sway is installed; scripts/test does that"));
    wait_for("the compositor", || folder.path("wayland-1").exists().then_some(()));
    folder.run("new -o hills.ron --size 128x128 --towns 0").success();
    let mut game = Process(command(PROGRAM, "play hills.ron --paused").spawn().unwrap());

    // The keyboard exists only while wtype runs, and the window needs a moment to take it up.
    let strike = |key: &str| {
        assert!(command("wtype", &format!("-s 400 -k {key} -s 100")).status().unwrap().success())
    };
    let mut screenshot = || -> Option<RgbaImage> {
        assert!(game.0.try_wait().unwrap().is_none(), "the game has ended");
        strike("F12");
        let path = folder.path("ensen/screenshots").read_dir().ok()?.next()?.ok()?.path();
        let picture = image::open(&path).ok()?.to_rgba8();
        std::fs::remove_file(path).ok().map(|()| picture)
    };
    for (rotation, key) in [(0, "q"), (1, "e")] {
        folder
            .run(&format!("render hills.ron -o render.png --size {size} --rotation {rotation}"))
            .success();
        let rendered = folder.picture("render.png");
        wait_for("the very picture", || {
            screenshot().filter(|shown| {
                shown.dimensions() == rendered.dimensions()
                    && difference(shown, &rendered, MAP) == 0.0
            })
        });
        strike(key);
    }
}

//! The real window on a virtual display of its own, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use image::RgbaImage;

use crate::{Folder, PROGRAM, setting};

pub type Part = (Range<u32>, Range<u32>);

pub const SIZE: (i32, i32) = (1100, 640);
/// Clear of the bars, the notices and the minimap.
pub const MAP: Part = (0..850, 100..560);

/// Over the game bar, where nothing lights up or shows a tip.
const RESTING_PLACE: (i32, i32) = (140, 28);
/// The end of the menu button's name, in any language.
const MENU: &str = "*(Esc)";

pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub struct Desktop<'a> {
    game: Process,
    server: Process,
    display: String,
    pub folder: &'a Folder,
    last_frame: RgbaImage,
}

impl Drop for Desktop<'_> {
    fn drop(&mut self) {
        let test = std::thread::current().name().unwrap_or_default().replace(':', "-");
        let path = format!("{}/{test}.png", env!("CARGO_TARGET_TMPDIR"));
        if std::thread::panicking() && self.last_frame.save(&path).is_ok() {
            eprintln!("the window last showed {path}");
        }
    }
}

pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(
            started.elapsed().as_secs() < setting("ENSEN_PATIENCE_SECONDS", 120),
            "gave up waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The share of a part's pixels that differ by more than rounding.
pub fn difference(a: &RgbaImage, b: &RgbaImage, (columns, rows): Part) -> f64 {
    let pixels = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
    let differs =
        |&at: &(u32, u32)| (0..3).any(|channel| a[at][channel].abs_diff(b[at][channel]) > 2);
    pixels.clone().filter(differs).count() as f64 / pixels.count() as f64
}

/// Where the middle of a tile is in the window, on a flat map of 64 by 64 as it opens.
pub fn tile(x: i32, y: i32) -> (i32, i32) {
    let (east, south) = (x - 32, y - 32);
    (SIZE.0 / 2 + 32 * (east + south + 1), SIZE.1 / 2 + 16 * (south - east))
}

pub fn flat_map() -> Folder {
    let folder = Folder::new();
    folder.run("new -o flat.ron --size 64x64 --preset flat").success();
    folder
}

pub fn write(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    std::fs::write(folder.path(name), bytes).unwrap();
}

impl<'a> Desktop<'a> {
    pub fn play(folder: &'a Folder, arguments: &str) -> Self {
        let mut desktop = Self::start(folder, &format!("play {arguments}"));
        desktop.wait_for_map();
        desktop
    }

    pub fn start(folder: &'a Folder, command: &str) -> Self {
        Self::start_scaled(folder, command, 1.0)
    }

    /// On a display that has so many pixels to a point. The window has [`SIZE`] pixels all the same.
    pub fn start_scaled(folder: &'a Folder, command: &str, scale: f64) -> Self {
        let (width, height) = SIZE;
        let server = Command::new("Xvfb")
            .args(["-noreset", "-displayfd", "1", "-screen", "0", &format!("{width}x{height}x24")])
            .stdout(Stdio::piped())
            .spawn();
        let (mut server, mut number) =
            (Process(server.expect("Xvfb is installed; scripts/test does that")), String::new());
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        let game = Command::new(PROGRAM)
            .args(
                format!(
                    "{command} --list-controls controls.json --size {}x{}",
                    (f64::from(width) / scale).round(),
                    (f64::from(height) / scale).round()
                )
                .split_whitespace(),
            )
            .current_dir(&folder.0)
            .envs([("XDG_DATA_HOME", folder.path("data")), ("XDG_RUNTIME_DIR", folder.path(""))])
            .env("XDG_CONFIG_HOME", folder.path("config"))
            .env("XDG_CACHE_HOME", crate::CACHE)
            .envs([("DISPLAY", display.as_str()), ("WINIT_X11_SCALE_FACTOR", &scale.to_string())])
            .envs([("HOME", folder.path(""))])
            .envs([("LANGUAGE", "en"), ("TERM", "dumb")])
            // The desktop's file dialog is only ever one that a test puts in this folder.
            .env("PATH", folder.path("bin"))
            .env_remove("DBUS_SESSION_BUS_ADDRESS")
            .env_remove("WAYLAND_DISPLAY")
            .spawn();
        let mut desktop = Self {
            game: Process(game.unwrap()),
            server,
            display,
            folder,
            last_frame: RgbaImage::default(),
        };
        wait_for("the window", || {
            desktop.check_running();
            desktop
                .try_xdotool("search --onlyvisible --name ^Ensen$ windowfocus --sync")
                .then_some(())
        });
        desktop
    }

    pub fn wait_until(&mut self, what: &str, is_shown: impl Fn(&RgbaImage) -> bool) {
        wait_for(what, || is_shown(&self.hover(RESTING_PLACE)).then_some(()));
    }

    /// Pipelines compile in the background, and until then the map or the bars are missing.
    pub fn wait_for_map(&mut self) {
        let menu = self.find(MENU);
        wait_for("the map and the bars", || {
            let (pointed_at, picture) = (self.hover(menu), self.hover(RESTING_PLACE));
            let at = (menu.0 as u32 - 10, menu.1 as u32 - 10);
            let has_map = (0..50).any(|x| picture[(x, 300)] != picture[(0, 300)]);
            (has_map && pointed_at[at] != picture[at]).then_some(())
        });
    }

    pub fn check_running(&mut self) {
        assert!(self.game.0.try_wait().unwrap().is_none(), "the game has ended");
    }

    /// `None` while it runs.
    pub fn ending(&mut self) -> Option<ExitStatus> {
        self.game.0.try_wait().unwrap()
    }

    /// Sends a signal to the game, or else to its X server.
    pub fn signal(&self, name: &str, is_for_game: bool) {
        let id = if is_for_game { &self.game } else { &self.server }.0.id();
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {id}")])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn try_xdotool(&self, script: &str) -> bool {
        Command::new("xdotool")
            .args(script.split(' '))
            .env("DISPLAY", &self.display)
            .stdout(Stdio::null())
            .status()
            .unwrap()
            .success()
    }

    /// Returns once the game has drawn a frame after this input.
    fn send(&mut self, script: &str) -> RgbaImage {
        assert!(self.try_xdotool(&format!("{script} key F12")), "xdotool {script}");
        let path = self.wait_for_file("screenshots");
        self.last_frame = image::open(&path).unwrap().to_rgba8();
        std::fs::remove_file(path).unwrap();
        self.last_frame.clone()
    }

    pub fn find_file(&self, kind: &str) -> Option<PathBuf> {
        let entries = self.folder.path("data/ensen").join(kind).read_dir();
        entries.into_iter().flatten().map(|entry| entry.unwrap().path()).find(|path| {
            path.extension().is_some_and(|extension| {
                ["png", "ensen", "ron"].map(Some).contains(&extension.to_str())
            })
        })
    }

    pub fn wait_for_file(&mut self, kind: &str) -> PathBuf {
        wait_for(kind, || {
            self.find_file(kind).or_else(|| {
                self.check_running();
                None
            })
        })
    }

    /// The window of a paused game once it has come to rest, with the mouse out of the way.
    pub fn look(&mut self) -> RgbaImage {
        let mut before = self.hover(RESTING_PLACE);
        wait_for("a still picture", || {
            let earlier = std::mem::replace(&mut before, self.hover(RESTING_PLACE));
            (earlier == before).then_some(earlier)
        })
    }

    pub fn next_frame(&mut self) {
        self.send("sleep 0");
    }

    pub fn hover(&mut self, (x, y): (i32, i32)) -> RgbaImage {
        self.send(&format!("mousemove {x} {y}"))
    }

    pub fn key(&mut self, key: &str) {
        self.send(&format!("key {key}"));
    }

    /// Buttons 4 and 5 are the wheel.
    pub fn click(&mut self, at: (i32, i32), button: u8) {
        self.hover(at);
        self.send(&format!("click {button}"));
    }

    pub fn press(&mut self, at: (i32, i32), button: u8) {
        self.hover(at);
        self.send(&format!("mousedown {button}"));
    }

    pub fn release(&mut self, at: (i32, i32), button: u8) {
        self.hover(at);
        self.send(&format!("mouseup {button}"));
    }

    pub fn drag(&mut self, from: (i32, i32), to: (i32, i32), button: u8) {
        self.press(from, button);
        self.release(to, button);
    }

    /// Saves the game, and moves the save to `name` in the folder.
    pub fn save_as(&mut self, name: &str) {
        self.send("key ctrl+s");
        self.take_save(name);
    }

    pub fn take_save(&mut self, name: &str) {
        std::fs::rename(self.wait_for_file("saves"), self.folder.path(name)).unwrap();
    }

    /// Clicks something that ends the game.
    pub fn push_to_quit(mut self, name: &str) -> Self {
        let at = self.find(name);
        self.hover(at);
        assert!(self.try_xdotool("click 1"));
        assert!(wait_for("the game to end", || self.game.0.try_wait().unwrap()).success());
        self
    }
}

pub fn build_a_line(desktop: &mut Desktop) {
    desktop.push("Track");
    desktop.drag(tile(21, 28), tile(42, 28), 1);
    desktop.push("Station");
    desktop.click(tile(23, 28), 1);
    desktop.click(tile(40, 28), 1);
    desktop.push("New line");
    let beside_platform = |(x, y): (i32, i32)| (x, y - 2);
    desktop.click(beside_platform(tile(23, 28)), 1);
    desktop.click(beside_platform(tile(40, 28)), 1);
    desktop.push("Start the line*");
}

pub fn assert_has_a_running_line(folder: &Folder, file: &str) {
    let (info, run) = (
        folder.json(&format!("info {file}")),
        folder.json(&format!("simulate {file} --seconds 300")),
    );
    assert_eq!([&info["stations"], &info["lines"], &info["trains"]], [2, 1, 1]);
    assert!(run["train_tiles"].as_f64() > Some(4.0 * 17.0), "{run}");
}

//! Photo mode, the weather, and time-lapses.

use image::RgbaImage;

use crate::Folder;
use crate::desktop::{Desktop, SIZE, difference, wait_for};

/// Each frame of an animated picture, as it is shown.
fn frames_of(path: &std::path::Path) -> Vec<RgbaImage> {
    use image::AnimationDecoder as _;
    let file = std::io::BufReader::new(std::fs::File::open(path).unwrap());
    let frames = image::codecs::png::PngDecoder::new(file).unwrap().apng().unwrap().into_frames();
    frames.map(|frame| frame.unwrap().into_buffer()).collect()
}

#[test]
fn a_time_lapse_ends_on_the_picture_of_the_game_at_that_time() {
    let (folder, view) = (Folder::new(), "--size 320x200 --zoom 8 --center 131,192 --time 12:00");
    folder.json(&format!("time-lapse showcase --seconds 36 --frames 4 -o lapse.png {view}"));
    folder.json("simulate showcase --seconds 36 -o later.ensen");
    folder.json(&format!("render later.ensen -o later.png {view}"));
    let (frames, whole) = (frames_of(&folder.path("lapse.png")), || (0..320, 0..200));
    assert_eq!(frames.len(), 4);
    assert!(difference(&frames[0], &frames[3], whole()) > 0.0);
    assert_eq!(difference(&frames[3], &folder.picture("later.png"), whole()), 0.0);
    let error = folder.failure("time-lapse showcase --seconds 1 --frames 999 -o a.png", 1);
    assert!(error.contains("over the limit"), "{error}");
}

#[test]
fn a_photo_has_no_interface_and_the_season_and_weather_that_were_chosen() {
    let folder = Folder::new();
    folder.run("new -o hills.ron --size 128x128 --seed 2").success();
    let mut desktop = Desktop::play(&folder, "hills.ron --paused");
    ["Menu*", "Photo mode", "Winter"].into_iter().for_each(|button| desktop.push(button));
    let size = format!("--size {}x{}", SIZE.0, SIZE.1);
    folder.json(&format!("render hills.ron --season winter -o winter.png {size}"));
    let expected = folder.picture("winter.png");
    // All but the screenshot's own notice, and the card at the bottom.
    let differs = |picture: RgbaImage| {
        [0..55, 90..520].map(|rows| difference(&picture, &expected, (0..SIZE.0 as u32, rows)))
    };
    wait_for("a bare map", || differs(desktop.look()).iter().all(|&it| it < 0.002).then_some(()));
    desktop.push("Snow");
    assert!(differs(desktop.look())[1] > 0.3);
    desktop.key("Escape");
    desktop.wait_for_map();
}

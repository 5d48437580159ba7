//! An author's tools, in the real window.

use crate::Folder;
use crate::desktop::{Desktop, SIZE, wait_for};
use crate::packs::authors_machine;

#[test]
fn a_story_is_written_with_the_mouse_packed_and_played_on_another_machine() {
    let (author, player) = (authors_machine(), Folder::new());
    let mut desktop = Desktop::start(&author, "edit map.ron");
    desktop.wait_for_map();
    for button in ["Scenario", "Story (1)", "Add an event", "Add a consequence", "Grant money"] {
        desktop.push(button);
    }
    for button in ["Menu*", "Share as one file…", "CC0-1.0", "Make the pack…"] {
        desktop.push(button);
    }
    desktop.find("Up");
    desktop.key("Return");
    wait_for("the pack", || {
        std::fs::copy(author.path("Kiosk line.ensenpack"), player.path("a.ensenpack")).ok()
    });
    drop(desktop);

    assert_eq!(player.json("info a.ensenpack")["licence"], "CC0-1.0");
    let mut desktop = Desktop::start(&player, "a.ensenpack");
    desktop.wait_for_words("Welcome aboard");
    desktop.push("Play on");
    desktop.wait_for_words("You receive ¥100,000.");
    desktop.push("Play on");
    ["Menu*", "Title screen"].into_iter().for_each(|button| desktop.push(button));
    desktop.push("Tutorial");
    desktop.wait_for_map();
}

#[test]
fn track_is_laid_and_measured_in_the_plan_view() {
    let folder = crate::desktop::flat_map();
    let mut desktop = Desktop::start(&folder, "edit flat.ron");
    desktop.wait_for_map();
    let (from, to) = ((SIZE.0 / 2 - 100, SIZE.1 / 2 - 60), (SIZE.0 / 2 + 60, SIZE.1 / 2 - 60));
    desktop.key("Tab");
    desktop.push("Ruler");
    desktop.drag(from, to, 1);
    desktop.wait_for_words("20.0 tiles*");
    desktop.push("Track");
    desktop.drag(from, to, 1);
    desktop.key("ctrl+s");
    wait_for("the track", || (folder.json("info flat.ron")["track_pieces"] == 21).then_some(()));
}

//! The editor in its real window.

use crate::Folder;
use crate::desktop::{
    Desktop, MAP, assert_has_a_running_line, build_a_line, difference, flat_map, tile, wait_for,
    write,
};

fn edit<'a>(folder: &'a Folder, file: &str) -> Desktop<'a> {
    let mut desktop = Desktop::start(folder, &format!("edit {file}"));
    desktop.wait_for_map();
    desktop
}

fn saved_text(desktop: &mut Desktop, folder: &Folder, is_saved: impl Fn(&str) -> bool) -> String {
    desktop.key("ctrl+s");
    wait_for("the file", || {
        std::fs::read_to_string(folder.path("flat.ron")).ok().filter(|text| is_saved(text))
    })
}

#[test]
fn a_new_map_gets_a_line_and_is_saved_reopened_and_played() {
    let folder = Folder::new();
    let mut desktop = Desktop::start(&folder, "edit");
    ["Flat", "64", "Edit this map"].into_iter().for_each(|button| desktop.push(button));
    desktop.wait_for_words("Save");
    desktop.wait_for_map();
    build_a_line(&mut desktop);
    desktop.key("ctrl+s");
    desktop.find("Up");
    desktop.key("m i n e Return");
    let saved = desktop.wait_for_file("scenarios");
    assert!(saved.ends_with("mine.ron"));
    drop(desktop);

    std::fs::copy(saved, folder.path("mine.ron")).unwrap();
    assert_has_a_running_line(&folder, "mine.ron");
    let mut desktop = edit(&folder, "mine.ron");
    let before = desktop.look();
    desktop.key("F5");
    let along_the_line = |picture: &_| difference(&before, picture, (320..520, 190..330));
    desktop.wait_until("the train to come by", |picture| along_the_line(picture) > 0.02);
    desktop.key("x");
    desktop.drag(tile(30, 27), tile(34, 29), 1);
    desktop.key("t");
    desktop.drag(tile(27, 30), tile(34, 30), 1);
    desktop.key("F5");
    assert_eq!(along_the_line(&desktop.look()), 0.0);
}

#[test]
fn undo_in_the_middle_of_a_stroke_loses_nothing() {
    let folder = flat_map();
    let (first, mut desktop) =
        (std::fs::read_to_string(folder.path("flat.ron")).unwrap(), edit(&folder, "flat.ron"));
    desktop.key("h");
    desktop.press(tile(28, 30), 1);
    desktop.key("ctrl+z");
    desktop.release(tile(36, 33), 1);
    desktop.drag(tile(26, 34), tile(28, 34), 1);
    let last = saved_text(&mut desktop, &folder, |text| text.contains("heights"));
    desktop.key("ctrl+z ctrl+z");
    saved_text(&mut desktop, &folder, |text| text == first);
    desktop.key("ctrl+y ctrl+y");
    saved_text(&mut desktop, &folder, |text| text == last);
}

#[test]
fn a_changed_file_reloads_and_a_broken_one_leaves_the_map_open() {
    let folder = flat_map();
    let (text, mut desktop) =
        (std::fs::read_to_string(folder.path("flat.ron")).unwrap(), edit(&folder, "flat.ron"));
    let bare = desktop.look();
    std::fs::write(folder.path("flat.ron"), text.replace("woods: 0.0", "woods: 1")).unwrap();
    desktop.wait_until("the woods", |picture| difference(&bare, picture, MAP) > 0.8);
    wait_for("the end of loading", || (!desktop.shows("Cancel")).then_some(()));
    let wooded = desktop.look();
    std::fs::write(folder.path("flat.ron"), text.replace("woods", "wodos")).unwrap();
    desktop.wait_for_words("*wodos*");
    desktop.key("Escape");
    assert_eq!(difference(&wooded, &desktop.look(), MAP), 0.0);
}

#[test]
fn unsaved_work_outlives_a_crash_and_is_asked_about_on_leaving() {
    let folder = flat_map();
    let mut desktop = edit(&folder, "flat.ron");
    desktop.key("t");
    desktop.drag(tile(26, 30), tile(36, 30), 1);
    desktop.wait_for_file("recovery");
    drop(desktop);

    let mut desktop = Desktop::start(&folder, "edit flat.ron");
    desktop.push("Recover them");
    desktop.wait_for_map();
    desktop.key("Escape");
    desktop.push("Quit");
    assert_eq!(folder.json("info flat.ron")["track_pieces"], 0);
    desktop.push_to_quit("Save");
    assert_eq!(folder.json("info flat.ron")["track_pieces"], 11);
    assert_eq!(folder.path("data/ensen/recovery").read_dir().unwrap().count(), 0);
}

#[test]
fn a_file_is_chosen_in_the_desktops_own_dialog_where_there_is_one() {
    use std::os::unix::fs::PermissionsExt;

    let folder = flat_map();
    write(
        &folder,
        "bin/zenity",
        format!("#!/bin/sh\necho '{}'\n", folder.path("chosen.ron").display()),
    );
    std::fs::set_permissions(folder.path("bin/zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut desktop = edit(&folder, "flat.ron");
    desktop.push("Menu (Esc)");
    desktop.push("Save scenario as…");
    wait_for("the file", || folder.path("chosen.ron").exists().then_some(()));
    assert_eq!(folder.json("info chosen.ron")["width"], 64);
}

#[test]
fn saving_takes_what_is_being_typed_and_asks_before_it_replaces_what_was_typed_elsewhere() {
    let folder = flat_map();
    let mut desktop = edit(&folder, "flat.ron");
    desktop.push("Scenario");
    desktop.push("Flat");
    desktop.key("End t e r");
    let text = saved_text(&mut desktop, &folder, |text| text.contains("\"Flatter\""));

    write(&folder, "flat.ron", text.replace("woods", "wodos"));
    desktop.wait_for_words("*wodos*");
    desktop.key("Escape");
    desktop.key("ctrl+s");
    desktop.wait_for_words("*has been changed in another program*");
    desktop.push("Cancel");
    assert!(std::fs::read_to_string(folder.path("flat.ron")).unwrap().contains("wodos"));
}

#[test]
fn a_file_with_a_fault_opens_marked_and_what_is_typed_meanwhile_joins_unsaved_work() {
    let folder = Folder::new();
    let text = "(\n    version: 1, size: (64, 64),\n    structures: [(kind: \"baarn\", at: (30, 36))],\n)\n";
    write(&folder, "flat.ron", text);
    let mut desktop = edit(&folder, "flat.ron");
    desktop.wait_for_words("1 problem in the file");
    let (mark, on_tile) = (desktop.controls(), tile(30, 36));
    assert!(
        mark.iter().any(|it| it.name == "File line 3" && it.covers((on_tile.0, on_tile.1 - 24)))
    );

    desktop.key("t");
    desktop.drag(tile(26, 30), tile(36, 30), 1);
    let mended = text.replace("baarn", "barn");
    write(&folder, "flat.ron", &mended);
    // The notice is gone by the time that the picture has settled.
    wait_for("the notice", || desktop.shows("*still your own*").then_some(()));
    assert!(!desktop.shows("*problem*"));
    let saved = saved_text(&mut desktop, &folder, |text| text.contains("tracks"));
    assert!(saved.contains("version: 2") && saved.contains("(kind: \"barn\", at: (30, 36))"));
    assert_eq!(std::fs::read_to_string(folder.path("flat.v1.ron")).unwrap(), mended);

    desktop.key("x");
    desktop.drag(tile(34, 30), tile(36, 30), 1);
    write(&folder, "flat.ron", saved.replace("(36, 30)", "(40, 30)"));
    desktop.push("Take the file's");
    wait_for("the merge", || desktop.shows("Save").then_some(()));
    assert_eq!(folder.json("info flat.ron")["track_pieces"], 15);
}

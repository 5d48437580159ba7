//! The whole tutorial, from the title screen to the verdict, by doing what it says.

use crate::Folder;
use crate::desktop::{Desktop, wait_for};

/// A mark's words stand this far above its tile.
const ABOVE_MARK: i32 = 24;

fn reach(desktop: &mut Desktop, step: u8) {
    desktop.wait_for_words(&format!("Step {step} of 20"));
}

fn mark(desktop: &mut Desktop, words: &str) -> (i32, i32) {
    let (x, y) = desktop.wait_for_words(words);
    (x, y + ABOVE_MARK)
}

#[test]
fn a_newcomer_who_does_as_told_finishes_every_step_and_wins() {
    let folder = Folder::new();
    let mut desktop = Desktop::start(&folder, "");
    desktop.push("Tutorial");
    desktop.push("Next");
    build(&mut desktop);
    watch(&mut desktop);
    write_a_timetable(&mut desktop);

    reach(&mut desktop, 15);
    desktop.push("Rehearsal");
    desktop.push("Begin a draft");
    reach(&mut desktop, 16);
    desktop.push("Company");
    desktop.push("Borrow*");
    desktop.save_as("draft.ensen");
    drop(desktop);

    // The step and the draft are both in the save, and nothing of the draft has been paid for.
    let mut desktop = Desktop::play(&folder, "draft.ensen --paused");
    reach(&mut desktop, 16);
    desktop.wait_for_words("Draft: 1 change*");
    desktop.push("Discard");
    reach(&mut desktop, 17);
    desktop.save_as("discarded.ensen");
    assert_eq!(folder.json("info discarded.ensen"), folder.json("info draft.ensen"));
    ["Lines", "Diagram*", "Delays"].into_iter().for_each(|button| desktop.push(button));
    desktop.push("Close");
    carry_goods(&mut desktop);
    desktop.push("Max");
    desktop.wait_for_words("Well run!");
}

fn build(desktop: &mut Desktop) {
    reach(desktop, 2);
    desktop.push("Track");
    let ends = ["Drag from here", "to here"].map(|words| mark(desktop, words));
    desktop.drag(ends[0], ends[1], 1);
    reach(desktop, 3);
    desktop.push("Station");
    ends.into_iter().for_each(|at| desktop.click(at, 1));
    reach(desktop, 4);
    desktop.push("New line");
    ends.into_iter().for_each(|(x, y)| desktop.click((x, y - 2), 1));
    desktop.push("Start the line*");
}

fn watch(desktop: &mut Desktop) {
    reach(desktop, 5);
    desktop.push("16×");
    reach(desktop, 7);
    let (x, y) = desktop.wait_for_words("Minato");
    desktop.click((x, y), 1);
    reach(desktop, 9);
    desktop.click((x + 60, y + 110), 1);
    reach(desktop, 10);
    desktop.push("Maps of*");
    reach(desktop, 11);
    desktop.push("Maps of*");
    desktop.push("Company");
}

fn write_a_timetable(desktop: &mut Desktop) {
    reach(desktop, 12);
    ["Pause*", "Lines", "Diagram*"].into_iter().for_each(|button| desktop.push(button));
    reach(desktop, 13);
    ["Solver", "Solve", "Use this timetable*"].into_iter().for_each(|button| desktop.push(button));
    reach(desktop, 14);
    desktop.push("Move one");
    let ((_, top), (_, bottom)) = (desktop.find("Now"), desktop.find("Solver"));
    let (row, mut across) = ((top + bottom) / 2 + 30, (400..700).step_by(5));
    let x = wait_for("a trip", || {
        let x = across.next().expect("the diagram shows a trip");
        desktop.hover((x, row));
        desktop.shows("*drag to move it*").then_some(x)
    });
    desktop.press((x, row), 1);
    desktop.hover((x + 15, row));
    desktop.release((x + 30, row), 1);
    desktop.push("Undo");
}

fn carry_goods(desktop: &mut Desktop) {
    reach(desktop, 18);
    ["Maps of*", "Freight"].into_iter().for_each(|button| desktop.push(button));
    reach(desktop, 19);
    // Each tag stands over its industry, and the track goes three tiles north of those.
    let ends = ["Farm co-op*", "Wholesale market*"]
        .map(|words| mark(desktop, words))
        .map(|(x, y)| (x - 48, y - 20));
    ["Maps of*", "Track"].into_iter().for_each(|button| desktop.push(button));
    desktop.drag(ends[0], ends[1], 1);
    ["Station", "Freight"].into_iter().for_each(|button| desktop.push(button));
    ends.into_iter().for_each(|at| desktop.click(at, 1));
    desktop.push("New line");
    ends.into_iter().for_each(|at| desktop.click(at, 1));
    desktop.push("Start the line*");
    reach(desktop, 20);
}

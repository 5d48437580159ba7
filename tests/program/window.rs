//! The game in its real window.

use crate::Folder;
use crate::desktop::{
    Desktop, MAP, Part, SIZE, assert_has_a_running_line, build_a_line, difference, flat_map, tile,
};

/// What to do, and the part of the window that it must change.
type Step<'a> = (&'a str, &'a dyn Fn(&mut Desktop), Part);

const MINIMAP: Part = (931..1087, 468..562);
const IN_MINIMAP: (i32, i32) = (1005, 525);

#[test]
fn both_painters_show_the_same_through_turning_zooming_panning_and_the_minimap() {
    let folder = Folder::new();
    let steps: [Step; 9] = [
        ("turn", &|desktop| desktop.key("q"), MAP),
        ("zoom", &|desktop| desktop.click((300, 400), 5), MAP),
        ("pan", &|desktop| desktop.drag((500, 300), (363, 391), 3), MAP),
        ("cut", &|desktop| desktop.key("Next Next"), MAP),
        (
            "orbit",
            &|desktop| desktop.drag(IN_MINIMAP, (IN_MINIMAP.0 + 60, IN_MINIMAP.1 + 20), 1),
            MINIMAP,
        ),
        ("close in", &|desktop| desktop.click(IN_MINIMAP, 4), MINIMAP),
        ("go there", &|desktop| desktop.click(IN_MINIMAP, 1), MAP),
        ("enlarge", &|desktop| desktop.key("shift+m"), MAP),
        ("plan", &|desktop| desktop.key("Tab"), MAP),
    ];
    let [cpu, gpu] = ["cpu", "gpu"].map(|painter| {
        let mut desktop = Desktop::play(&folder, &format!("showcase --paused --painter {painter}"));
        let mut pictures = vec![desktop.look()];
        for (name, step, part) in &steps {
            step(&mut desktop);
            pictures.push(desktop.look());
            let changed = difference(
                &pictures[pictures.len() - 2],
                &pictures[pictures.len() - 1],
                part.clone(),
            );
            assert!(changed > 0.1, "{painter}: {name} changed {changed} of the picture");
        }
        pictures
    });
    // The plan is left out: neither painter draws it.
    for (step, (cpu, gpu)) in cpu.iter().zip(&gpu).enumerate().take(steps.len()) {
        let differing = difference(cpu, gpu, MAP).max(difference(cpu, gpu, MINIMAP));
        assert!(differing < 1e-4, "after {step} steps, {differing} of the pixels differ");
    }

    // But for the names of stations, the window shows what `render` does.
    folder.run(&format!("render showcase -o render.png --size {}x{}", SIZE.0, SIZE.1)).success();
    assert!(difference(&cpu[0], &folder.picture("render.png"), MAP) < 0.03);
}

#[test]
fn nine_clicks_and_drags_make_a_line_that_runs() {
    let folder = flat_map();
    let mut desktop = Desktop::play(&folder, "flat.ron");
    build_a_line(&mut desktop);
    desktop.save_as("built.ensen");
    assert_has_a_running_line(&folder, "built.ensen");
}

#[test]
fn undo_in_the_middle_of_a_drag_loses_nothing_and_quitting_saves() {
    let folder = flat_map();
    let mut desktop = Desktop::play(&folder, "flat.ron --paused");
    let saved = |desktop: &mut Desktop| {
        desktop.save_as("now.ensen");
        folder.json("info now.ensen")
    };
    let first = saved(&mut desktop);
    desktop.key("t");
    desktop.drag(tile(26, 30), tile(36, 30), 1);
    desktop.drag(tile(26, 33), tile(36, 33), 1);
    desktop.press(tile(36, 33), 1);
    desktop.hover(tile(38, 33));
    desktop.key("ctrl+z");
    desktop.release(tile(40, 33), 1);
    let last = saved(&mut desktop);
    assert_eq!(last["track_pieces"], 11 + 5);

    ["ctrl+z"; 3].into_iter().for_each(|key| desktop.key(key));
    assert_eq!(saved(&mut desktop), first);
    ["ctrl+y", "ctrl+y", "ctrl+y", "Escape", "Escape"].into_iter().for_each(|key| desktop.key(key));
    desktop.push_to_quit("Quit").take_save("left.ensen");
    assert_eq!(folder.json("info left.ensen"), last);
}

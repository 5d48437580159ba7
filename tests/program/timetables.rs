//! The diagram and the timetables: exported, and in the real window.

use crate::Folder;

/// Two lines take turns on one track.
fn shared_track(names: [&str; 3]) -> Folder {
    let [west, east, first] = names;
    let line = |name: &str, colour: &str, start: &str| {
        let timetable = format!("(periods: [(first: {start:?}, last: \"22:50\", every: 60)])");
        format!(
            "(name: {name:?}, colour: {colour:?}, stops: [{west:?}, {east:?}], stock: \"railcar\", cars: 2, timetable: {timetable})"
        )
    };
    let text = format!(
        "(version: 1, size: (64, 64), tracks: [(through: [(10, 30), (50, 30)])], lines: [{}, {}], stations: [
            (name: {west:?}, platforms: [(from: (10, 30), to: (13, 30))]),
            (name: {east:?}, platforms: [(from: (47, 30), to: (50, 30))]),
        ])",
        line(first, "#ffff00", "06:10"),
        line("Second", "#00ff00", "06:40"),
    );
    let folder = Folder::new();
    std::fs::write(folder.path("map.ron"), text).unwrap();
    folder
}

#[test]
fn names_stay_text_in_a_diagram_and_in_a_spreadsheet() {
    let folder = shared_track(["=1+1", "青海, \"港\"", "<b>&"]);
    let read = |name: &str| std::fs::read_to_string(folder.path(name)).unwrap();
    let summary = folder.json("diagram map.ron -o map.svg");
    assert_eq!([&summary["stations"], &summary["lines"], &summary["conflicts"]], [2, 2, 0]);
    let picture = read("map.svg");
    let document = roxmltree::Document::parse(&picture).unwrap();
    let texts: Vec<_> = document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .map(str::trim)
        .collect();
    assert!(texts.contains(&"<b>&") && texts.contains(&"=1+1 – 青海, \"港\", day 1"), "{texts:?}");

    folder.run("timetable map.ron --station =1+1 -o station.csv").success();
    let sheet = read("station.csv");
    let rows: Vec<_> = sheet.split_terminator("\r\n").collect();
    assert_eq!(
        rows[..2],
        ["\u{feff}Station,Leaves,Line,For,Platform", "'=1+1,06:10:00,<b>&,\"青海, \"\"港\"\"\",1"]
    );
    assert_eq!(rows.len(), 1 + 2 * 17);
    folder.run("timetable map.ron --line Second -o line.csv").success();
    assert!(read("line.csv").contains("\r\n'=1+1,leaves,06:40:00,07:40:00,"));
    assert!(folder.failure("diagram map.ron --line Secnod -o map.svg", 1).contains("\"Second\""));
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
fn dragging_a_train_shows_a_conflict_and_undo_takes_it_away() {
    use crate::desktop::Desktop;

    const ROW: i32 = 250;
    let has_conflict = |desktop: &Desktop| desktop.shows("Conflicts (*");
    let folder = shared_track(["West", "East", "First"]);
    let mut desktop = Desktop::play(&folder, "map.ron --paused");
    let before = folder.json("info map.ron");
    desktop.key("j");
    let picture = desktop.look();
    assert!(desktop.shows("Conflicts") && !has_conflict(&desktop));
    let is_green =
        |x: &i32| matches!(picture[(*x as u32, ROW as u32)].0, [0..=80, 180..=255, 0..=80, _]);
    let x = (300..600).find(is_green).expect("a line of the second train");
    desktop.press((x, ROW), 1);
    desktop.hover((x + 60, ROW));
    desktop.hover((x + 130, ROW));
    desktop.hover((x + 131, ROW));
    assert!(has_conflict(&desktop));
    desktop.release((x + 131, ROW), 1);
    desktop.look();
    assert!(has_conflict(&desktop));
    desktop.save_as("dragged.ensen");
    assert_ne!(folder.json("diagram dragged.ensen -o map.svg")["conflicts"], 0);
    desktop.key("ctrl+z");
    desktop.wait_for_words("Conflicts");
    desktop.save_as("undone.ensen");
    assert_eq!(folder.json("info undone.ensen"), before);
}

//! Importing a real place, and exporting a timetable.

use crate::Folder;

/// A feed of the showcase.
fn with_feed() -> Folder {
    let folder = Folder::new();
    assert!(
        folder.json("export-gtfs showcase -o feed.zip --origin -33.9,151.2")["trips"].as_u64()
            > Some(0)
    );
    folder
}

#[test]
fn a_feed_becomes_a_scenario_with_a_report_and_is_never_replaced_by_it() {
    let folder = with_feed();
    let result = folder.json("import --gtfs feed.zip --date 2027-01-04 -o town.ron");
    assert!(result["trips_found"].as_u64() > Some(100));
    assert_eq!(
        [&result["trips_kept"], &result["stations_kept"]],
        [&result["trips_found"], &result["stations_found"]]
    );
    assert!(
        folder.json("simulate town.ron --seconds 3600")["passengers_delivered"].as_u64() > Some(0)
    );
    assert!(
        std::fs::read_to_string(folder.path("town.report.txt")).unwrap().contains("2027-01-04")
    );
    assert!(folder.failure("import --gtfs feed.zip -o feed.zip", 1).contains("would replace"));
    assert!(
        folder
            .failure("import --gtfs feed.zip --box -1,-1,0,x -o a.ron", 2)
            .contains("west, south, east and north")
    );
    assert!(folder.failure("import -o a.ron", 2).contains("--gtfs"));
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
fn in_the_window_a_box_is_dragged_on_a_feed_and_its_map_is_played() {
    let folder = with_feed();
    let mut desktop = crate::desktop::Desktop::start(&folder, "edit");
    ["Import a real place…", "Add a file…", "Working folder", "*feed.zip"]
        .into_iter()
        .for_each(|button| desktop.push(button));
    desktop.wait_for_words("*Drag a box*");
    let (x, y) = desktop.wait_for_words("The box to import");
    desktop.drag((x - 195, y - 195), (x + 60, y + 195), 1);
    desktop.push("Import");
    desktop.wait_for_words("*stations and stops");
    desktop.push("Play this map");
    desktop.find("Company");
    let path = std::fs::read_dir(folder.path("data/ensen/scenarios"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .find(|it| it.extension().unwrap() == "ron");
    std::fs::copy(path.unwrap(), folder.path("part.ron")).unwrap();
    let whole = folder.json("import --gtfs feed.zip -o whole.ron")["width"].as_u64();
    assert!(folder.json("info part.ron")["width"].as_u64() < whole);
}

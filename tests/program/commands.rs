//! The commands that need no window.

use crate::Folder;

#[test]
fn every_preset_gives_a_valid_scenario_and_the_same_one_twice() {
    let folder = Folder::new();
    for preset in
        ["flat", "plains", "hills", "coast", "islands", "mountains", "city", "loops --trains 15"]
    {
        let [first, second] = ["a.ron", "b.ron"].map(|name| {
            folder
                .run(&format!("new -o {name} --size 160x96 --seed 9 --preset {preset}"))
                .success();
            folder.json(&format!("info {name}"))
        });
        assert_eq!((&first, &first["width"], &first["height"]), (&second, &160.into(), &96.into()));
        folder.run("check a.ron b.ron showcase").success();
    }
    assert_eq!(folder.json("info a.ron")["trains"], 15);
}

#[test]
fn bare_land_has_no_trees_or_towns() {
    let folder = Folder::new();
    let counts = ["", " --bare"].map(|bare| {
        folder.run(&format!("new -o a.ron --size 96x96 --preset hills{bare}")).success();
        let info = folder.json("info a.ron");
        [&info["wooded_tiles"], &info["built_tiles"]].map(|count| count != 0)
    });
    assert_eq!(counts, [[true; 2], [false; 2]]);
}

#[test]
fn a_bad_file_is_status_one_and_wrong_usage_is_status_two() {
    let folder = Folder::new();
    std::fs::write(folder.path("bad.ron"), "(\n  version: 1,\n  sise: (64, 64),\n)").unwrap();
    for command in ["check", "info", "simulate --seconds 1", "render -o a.png", "bench"] {
        assert!(
            folder
                .failure(&format!("{command} bad.ron"), 1)
                .starts_with("bad.ron:3:3: there is no field called \"sise\"")
        );
    }
    assert!(folder.failure("check missing.ron", 1).starts_with("missing.ron: cannot read it"));
    assert!(
        folder
            .failure("render showcase -o nowhere/a.png --size 8x8", 1)
            .starts_with("nowhere/a.png: cannot write it")
    );
    assert!(
        folder.failure("render showcase -o a.png --zoom 48", 2).contains("8, 16, 32, 64 or 128")
    );
    assert!(folder.failure("new -o a.ron --size 8x8", 2).contains("16 to 4096"));
    assert!(folder.failure("play showcase", 1).contains("window"));
    assert!(!folder.path("a.png").exists() && !folder.path("a.ron").exists());
}

#[test]
fn render_and_a_cold_benchmark_draw_the_same_picture_with_and_without_the_cull() {
    let folder = Folder::new();
    let culled = folder.json("render showcase -o culled.png --size 333x250 --zoom 16");
    let all = folder.json("render showcase -o all.png --size 333x250 --zoom 16 --no-cull");
    assert_eq!(
        folder.json("bench showcase -o bench.png --size 333x250 --zoom 16 --frames 2")["frames"],
        2
    );
    assert!(
        folder.picture("culled.png") == folder.picture("all.png")
            && folder.picture("all.png") == folder.picture("bench.png")
    );
    assert_eq!(all["sprites_drawn"], culled["sprites_considered"]);
    assert!(
        culled["sprites_drawn"].as_u64() < all["sprites_drawn"].as_u64()
            && culled["overdraw"].as_f64() < all["overdraw"].as_f64()
    );
}

#[test]
fn the_whole_map_fits_with_transparent_corners_and_the_night_is_darker() {
    let folder = Folder::new();
    folder.run("new -o a.ron --size 32x16 --preset flat").success();
    let [day, night] = ["12:00", "23:00"].map(|time| {
        folder.run(&format!("render a.ron -o a.png --whole-map --zoom 16 --time {time}")).success();
        folder.picture("a.png")
    });
    assert_eq!((day.width(), day[(0, 0)].0), ((32 + 16) * 8, [0; 4]));
    assert!(day.pixels().filter(|pixel| pixel[3] == 255).count() > 32 * 16 * 64);
    let middle = (day.width() / 2, day.height() / 2);
    assert!(night[middle][1] < day[middle][1] / 2);
}

#[test]
fn the_minimap_and_a_model_can_be_drawn() {
    let folder = Folder::new();
    folder.run("render showcase -o map.png --minimap --size 300x200").success();
    std::fs::write(
        folder.path("hut.ron"),
        r#"(version: 1, parts: [Box(from: (-15, -5, 0), to: (15, 5, 9), material: "vermilion")])"#,
    )
    .unwrap();
    assert_eq!(folder.json("model hut.ron -o hut.png --zoom 32")["width_tiles"], 2);
    let reddish = |name| {
        folder.picture(name).pixels().filter(|pixel| pixel[0] > 120 && pixel[0] > pixel[1]).count()
    };
    assert!(reddish("map.png") > 100 && reddish("hut.png") > 1000);
}

#[test]
fn simulating_in_two_halves_through_a_save_ends_as_one_run_does() {
    let folder = Folder::new();
    let whole = folder.json("simulate showcase --seconds 600");
    let first = folder.json("simulate showcase --seconds 300 -o half.ensen");
    assert_eq!(folder.json("simulate half.ensen --seconds 300")["state_hash"], whole["state_hash"]);
    assert!(
        first["state_hash"] != whole["state_hash"] && whole["train_tiles"].as_f64() > Some(1000.0)
    );
}

#[test]
fn a_game_that_is_edited_and_goes_on_in_one_new_process_after_another_never_diverges() {
    let folder = Folder::new();
    let map = r#"(version: 1, size: (160, 64), money: 1000000000, start: "07:00", towns: [
        (name: "A", at: (8, 24), radius: 9, density: 0.6, area: Box((1, 23), (15, 31))),
        (name: "B", at: (146, 24), radius: 9, density: 0.6, area: Box((139, 23), (153, 31))),
    ])"#;
    let opening = r#"Track(from: (6, 20), to: (149, 20), double: true),
        Station(name: "A", from: (6, 20), to: (9, 20), tracks: 2),
        Station(name: "B", from: (146, 20), to: (149, 20), tracks: 2),
        Line((name: "Main", stops: ["A", "B"], stock: "commuter", cars: 4)),"#;
    // After 300 seconds, which is in the second leg.
    let edit = r#"Until(1, "07:30"), Track(from: (6, 50), to: (60, 50)),
        Station(name: "C", from: (6, 50), to: (9, 50)),
        Station(name: "D", from: (57, 50), to: (60, 50)),
        Line((name: "Branch", stops: ["C", "D"], stock: "commuter", cars: 2)),
        Line((name: "Main", stops: ["A", "B"], stock: "commuter", cars: 4, trains: 2)),"#;
    let simulate = |arguments: String, moves: &str| {
        std::fs::write(folder.path("moves.ron"), format!("(version: 1, moves: [{moves}])"))
            .unwrap();
        folder.json(&format!("simulate {arguments} --script moves.ron"))
    };
    std::fs::write(folder.path("map.ron"), map).unwrap();
    let (mut file, mut total) = ("map.ron", 0);
    for (seconds, moves, trains) in
        [(137, opening, 1), (164, edit, 3), (41, "", 3), (59, "", 3), (400, "", 3)]
    {
        let leg = simulate(format!("{file} --seconds {seconds} -o leg.ensen"), moves);
        (file, total) = ("leg.ensen", total + seconds);
        let unbroken = simulate(format!("map.ron --seconds {total}"), &[opening, edit].concat());
        assert_eq!(leg["state_hash"], unbroken["state_hash"], "after {total} seconds");
        assert_eq!(leg["trains"], trains, "after {total} seconds");
    }
}

#[test]
fn one_thread_and_four_give_the_same_game() {
    let folder = Folder::new();
    folder.run("new -o coast.ron --size 160x96 --preset coast").success();
    for file in ["showcase", "coast.ron"] {
        let [one, four] = ["1", "4"].map(|threads| {
            let mut command = folder.command(&format!("simulate {file} --seconds 300 --json"));
            let run = command.env("RAYON_NUM_THREADS", threads).assert().success();
            let said: serde_json::Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
            said["state_hash"].as_str().unwrap().to_owned()
        });
        assert_eq!(one, four, "{file}");
    }
}

#[test]
fn running_time_reads_a_train_and_a_line() {
    let folder = Folder::new();
    let run = "(train: (length_m: 100, mass_t: 100, rotating_mass_factor: 1, top_speed_kmh: 144, braking_ms2: 1,
        resistance_n: (0, 0, 0), effort_kn: [(0, 50)]),
        length_m: 3000, sections: [(start_m: 0, limit_kmh: 72, gradient_permille: 0)])";
    std::fs::write(folder.path("run.ron"), run).unwrap();
    assert!(
        (folder.json("running-time run.ron")["seconds"].as_f64().unwrap() - 180.0).abs() <= 0.5
    );
    std::fs::write(folder.path("run.ron"), run.replace("limit_kmh: 72", "limit_kmh: 0")).unwrap();
    assert!(
        folder
            .failure("running-time run.ron", 1)
            .starts_with("run.ron:3:60: this must be a number above 0")
    );
}

#[test]
fn an_exported_heightmap_comes_back_with_its_coast() {
    let folder = Folder::new();
    folder.run("new -o a.ron --size 96x64 --preset coast --rivers 0 --bare").success();
    let sea_level = &folder.json("export-heightmap a.ron -o a.png")["sea_level"];
    folder
        .run(&format!("new -o b.ron --heightmap a.png --sea-level {sea_level} --rotation 1"))
        .success();
    let [before, after] = ["a.ron", "b.ron"].map(|file| folder.json(&format!("info {file}")));
    assert_eq!(
        [&after["width"], &after["height"], &after["water_tiles"]],
        [&before["height"], &before["width"], &before["water_tiles"]]
    );
}

#[test]
fn a_script_is_played_and_a_move_that_is_refused_is_named() {
    let folder = Folder::new();
    let script = include_str!("../../crates/formats/tests/wins/tutorial.ron");
    std::fs::write(folder.path("win.ron"), script).unwrap();
    let run = folder.json("simulate tutorial --script win.ron --seconds 14400");
    assert!(
        run["outcome"] == "won on day 1" && run["passengers_delivered"].as_u64() > Some(400),
        "{run}"
    );
    std::fs::write(folder.path("win.ron"), script.replace("cars: 4", "cars: 9")).unwrap();
    assert!(
        folder
            .failure("simulate tutorial --script win.ron --seconds 1", 1)
            .starts_with("win.ron:8:9: \"Sakurano\" has no platform")
    );
}

#[test]
fn a_mistake_at_the_start_of_a_file_is_told_for_the_kind_that_it_is() {
    let folder = Folder::new();
    let said = |text: &str, command: &str| {
        std::fs::write(folder.path("file.ron"), text).unwrap();
        folder.failure(&format!("{command} file.ron"), 1)
    };
    for (kind, body) in
        [("script", "moves: [Fares(120)]"), ("model", "parts: []"), ("scenario", "size: (16, 16)")]
    {
        std::fs::write(
            folder.path("file.ron"),
            format!("// Old Mac.\r(\rversion: 1,\r{body},\r)\r"),
        )
        .unwrap();
        folder.run("check file.ron").success();
        let error = said(&format!("# Mine\n(version: 1, {body})"), "check");
        assert!(
            error.starts_with("file.ron:1:")
                && error.contains(&format!("a {kind} begins with `(`")),
            "{error}"
        );
        assert!(
            said(&format!("(version: 9, {body})"), "check")
                .contains(&format!("this {kind} is version 9, from a newer Ensen"))
        );
        assert!(!said(&format!("(version: 0, {body})"), "check").contains("newer"));
    }
    assert!(said("(version: 1, moves: [])", "info").contains("this is a script, not a scenario"));
}

#[test]
fn a_file_alone_is_played_and_a_mistyped_command_is_not_taken_for_one() {
    let folder = Folder::new();
    assert!(folder.failure("simulat", 2).contains("the nearest is \"simulate\""));
    let wanted =
        if cfg!(feature = "window") { "there is no display" } else { "without its window" };
    assert!(folder.failure("tutorial", 1).contains(wanted));
}

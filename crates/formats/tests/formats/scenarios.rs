//! Scenarios: what they build, and how their faults are told.

use ensen_formats::Preset;
use ensen_world::{Cover, Tile, TilePos, World};

use crate::{generate, read};

const CLEAN: &str = r#"(
    version: 1,
    size: (32, 24),
    woods: 0.0,
    tracks: [(through: [(2, 5), (20, 5)])],
    stations: [
        (name: "青海 port", platforms: [(from: (2, 5), to: (4, 5))]),
        (name: "Hill", platforms: [(from: (18, 5), to: (20, 5))]),
    ],
    structures: [(kind: "castle", at: (10, 10))],
    lines: [(name: "Main", stops: ["青海 port", "Hill"], stock: "railcar", cars: 2)],
)"#;

fn error(from: &str, to: &str) -> String {
    assert!(CLEAN.contains(from));
    read(CLEAN.replacen(from, to, 1)).err().expect("it is refused")
}

fn share(world: &World, is_counted: impl Fn(Tile) -> bool) -> f64 {
    world.area().tiles().filter(|&at| is_counted(world.tile(at).unwrap())).count() as f64
        / world.area().tiles().count() as f64
}

#[test]
fn a_file_as_people_save_it_gives_the_same_game() {
    let hash = |bytes: Vec<u8>| read(bytes).unwrap().game.state_hash();
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let reordered = CLEAN
        .replace("    version: 1,\n", "")
        .replace("cars: 2)],", "cars: 2,),], /* last */ version: 1");
    let variants = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', " // note\r\n"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace("0.0", "0"),
        reordered,
    ];
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(hash(bytes), hash(CLEAN.into()));
    }
}

#[test]
fn an_error_names_the_file_the_line_the_column_and_the_cause() {
    assert_eq!(
        error("woods", "wods"),
        r#"map.ron:4:5: there is no field called "wods"; the nearest is "woods""#
    );
    assert_eq!(
        error("castle", "casle"),
        r#"map.ron:10:25: there is no structure called "casle"; the nearest is "castle". If that is no slip, this needs content that is not in your content folder"#
    );
    assert_eq!(
        error(r#""Hill"]"#, r#""Hil"]"#),
        r#"map.ron:11:47: there is no station called "Hil"; the nearest is "Hill""#
    );
    assert_eq!(error("(32, 24)", "(32, 5000)"), "map.ron:3:11: a map is 16 to 4096 tiles a side");
    assert_eq!(error("0.0", "NaN"), "map.ron:4:12: this is a share, from 0 to 1");
    assert_eq!(
        error("(10, 10)", "(10, 4)"),
        "map.ron:10:39: cannot build at (10, 5): track is in the way"
    );
    assert!(
        error("(20, 5)])", "(20, 6)])")
            .starts_with("map.ron:5:33: the way here from (2, 5) is not along")
    );
    assert!(
        error("(20, 5)])", "(20, 5, 30)])").starts_with("map.ron:5:33: there is too little track")
    );
    assert!(
        error("cars: 2", "cars: 4").starts_with("map.ron:11:35: \"青海 port\" has no platform")
    );
    assert!(error("woods: 0.0,", "woods: 0.0").starts_with("map.ron:5:5: "));
    assert!(
        error("woods: 0.0", "shaping: [Raise(area: Circle((1, 1), -2), by: 3)]")
            .starts_with("map.ron:4:15: a radius")
    );
    assert!(
        error(
            "woods: 0.0",
            "planting: [Trees(area: Box((1, 1), (2, 2)), kinds: [\"oak\"], share: 1)]"
        )
        .starts_with("map.ron:4:57: there is no tree")
    );
}

#[test]
fn every_fault_of_a_file_is_told_at_once_in_the_order_of_its_lines() {
    // A change to the text, and the line and the words of its fault.
    let unjoined = ("(20, 5)])]", "(20, 5)]), (through: [(8, 9), (8, 5)])]", 5, "without joining");
    let askew = ("to: (4, 5)", "to: (4, 6)", 7, "");
    let no_structure = ("castle", "keep", 10, "no structure called \"keep\"");
    let overlapping = (
        "at: (10, 10))",
        "at: (10, 10)), (kind: \"shrine\", at: (11, 11))",
        10,
        "a building is in the way",
    );
    let no_stock = ("railcar", "rickshaw", 11, "");
    let no_station = ("\"Hill\"]", "\"Dale\"]", 11, "no station called \"Dale\"");
    for faults in
        [&[unjoined][..], &[askew, no_structure, no_stock], &[unjoined, overlapping, no_station]]
    {
        let text =
            faults.iter().fold(CLEAN.to_owned(), |text, (from, to, ..)| text.replace(from, to));
        let error = read(text).err().unwrap();
        assert_eq!(error.lines().count(), faults.len(), "{error}");
        for (told, (.., line, cause)) in error.lines().zip(faults) {
            assert!(
                told.starts_with(&format!("map.ron:{line}:")) && told.contains(cause),
                "{error}"
            );
        }
    }
}

#[test]
fn a_newer_file_says_so_before_anything_else() {
    assert_eq!(
        error("version: 1,", "version: 3, airports: [],"),
        "map.ron:2:14: this scenario is version 3, from a newer Ensen; this one reads up to version 2"
    );
}

#[test]
fn rows_give_slopes_cliffs_sea_and_dry_land_below_it() {
    let rows = |row: &str| {
        format!(
            "(version: 1, size: (16, 16), terrain: Rows([\n{}]), waters: [Drain(at: (14, 3))])",
            format!("{row:?},\n").repeat(16)
        )
    };
    let game = read(rows("-2*3 0 1 2 2 40*4 2 2 -5*3")).unwrap().game;
    let tile = |x| game.world().tile(TilePos::new(x, 8)).unwrap();
    assert!(tile(0).is_wet() && tile(4).top() > tile(4).base);
    assert_eq!([tile(6).top(), tile(7).base, tile(14).base], [2, 40, -5]);
    assert!(!tile(14).is_wet());
    assert_eq!(
        read(rows("1*15")).err().unwrap(),
        "map.ron:2:1: this row has 15 heights, but the map is 16 tiles wide"
    );
}

#[test]
fn a_seed_gives_the_land_that_it_always_has() {
    let checksum = |style: &str| {
        let text = format!(
            "(version: 1, size: (96, 64), seed: 7, terrain: Generated(generator: 1, style: {style}))"
        );
        let game = read(text).unwrap().game;
        let heights =
            game.world().area().tiles().flat_map(|at| game.world().tile(at).unwrap().corners());
        heights.fold(0_u32, |sum, height| sum.wrapping_mul(31).wrapping_add(height as u32))
    };
    assert_eq!(
        ["Plains", "Hills", "Mountains", "Islands"].map(checksum),
        [3725727264, 1577174870, 1638175307, 3140826745]
    );
}

#[test]
fn the_benchmark_presets_are_as_full_as_their_workloads() {
    let (mountains, city) =
        (generate(Preset::Mountains, (544, 544), 1), generate(Preset::City, (256, 256), 1));
    let shares = [
        share(&mountains, |tile| tile.top() > tile.base),
        share(&mountains, |tile| tile.cover.as_trees().is_some()),
        share(&city, |tile| tile.cover == Cover::BUILT),
        share(&city, |tile| tile.ground.is_road()),
    ];
    assert!(
        shares.iter().zip([0.73, 0.6, 0.56, 0.4375]).all(|(share, least)| *share >= least),
        "{shares:?}"
    );
    assert!(mountains.relief().whole().high >= 47);
}

#[test]
fn every_example_in_the_manual_loads() {
    let manual = concat!(
        include_str!("../../../../docs/scenarios.md"),
        include_str!("../../../../docs/edits.md"),
        include_str!("../../../../docs/stories.md"),
        include_str!("../../../../docs/long-game.md")
    );
    let examples: Vec<&str> =
        manual.split("```ron").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        read(example).unwrap();
    }
}

#[test]
fn faults_in_goals_stock_and_edits_have_their_places() {
    let with = |field: &str| error("woods: 0.0", field);
    assert_eq!(
        with(r#"stock: ["railcat"]"#),
        r#"map.ron:4:13: there is no stock called "railcat"; the nearest is "railcar". If that is no slip, this needs content that is not in your content folder"#
    );
    assert_eq!(
        with(r#"goals: [Town(name: "X", population: 1)]"#),
        r#"map.ron:4:13: there is no town called "X""#
    );
    assert_eq!(with("day: 5, deadline: 4"), "map.ron:4:23: the deadline is before the first day");
    assert!(
        with(r#"edits: (ground: [((1, 1), "snad")])"#).starts_with(
            r#"map.ron:4:22: there is no ground called "snad"; the nearest is "sand""#
        )
    );
    assert!(
        with(r#"edits: (heights: [((30, 1), "2*9")])"#)
            .starts_with("map.ron:4:23: (32, 1) is off the map")
    );
    assert!(
        with("edits: (track: [(from: (1, 20, 1), heading: East, steps: [Straight(40)])])")
            .starts_with("map.ron:4:21: this run leaves the map")
    );
}

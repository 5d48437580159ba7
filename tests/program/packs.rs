//! One file to share: made on one machine, and opened on another that has nothing.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::Folder;

pub const SCENARIO: &str = r#"(version: 2, title: "Kiosk line", author: "An author", size: (48, 32),
    tracks: [(through: [(4, 20), (40, 20)])],
    stations: [
        (name: "West", platforms: [(from: (4, 20), to: (7, 20))]),
        (name: "East", platforms: [(from: (37, 20), to: (40, 20))]),
    ],
    structures: [(kind: "kiosk", at: (22, 15))],
    lines: [(name: "Main", stops: ["West", "East"], stock: "own_train", cars: 2)],
    events: [(name: "Hello", then: [Say("Welcome aboard")])],
)"#;
const CATALOGUE: &str = r#"(version: 1,
    structures: [(name: "kiosk", price: 3000), (name: "secret")],
    stock: [(name: "own_train", cab_model: "railcar_cab", car_model: "railcar_car", car_length_m: 18, car_mass_t: 30,
        top_speed_kmh: 90, power_kw: 300, effort_kn: 40, braking_ms2: 1, car_price: 1000, car_capacity: 80)],
)"#;

/// With the author's content in the usual folder.
pub fn authors_machine() -> Folder {
    let (folder, fixtures) =
        (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/content"));
    let content = folder.path("data/ensen/content");
    std::fs::create_dir_all(content.join("parts")).unwrap();
    for (from, to) in [
        ("kiosk.ron", "kiosk.ron"),
        ("parts/post.ron", "parts/post.ron"),
        ("kiosk.ron", "secret.ron"),
    ] {
        std::fs::copy(format!("{fixtures}/{from}"), content.join(to)).unwrap();
    }
    std::fs::write(content.join("catalogue.ron"), CATALOGUE).unwrap();
    std::fs::write(folder.path("map.ron"), SCENARIO).unwrap();
    folder
}

fn write_zip(folder: &Folder, files: &[(&str, &[u8])]) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("a.zip")).unwrap());
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_pack_opens_on_a_bare_machine_and_its_saves_outlive_it() {
    let (author, player) = (authors_machine(), Folder::new());
    let made = author.json("pack map.ron -o a.ensenpack --licence CC0-1.0");
    assert_eq!(made["content"], serde_json::json!(["catalogue.ron", "kiosk.ron", "post.ron"]));
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(author.path("a.ensenpack")).unwrap()).unwrap();
    assert!(
        !std::io::read_to_string(zip.by_name("content/catalogue.ron").unwrap())
            .unwrap()
            .contains("secret")
    );
    assert!(zip.by_name("picture.png").unwrap().size() > 10_000);

    std::fs::write(player.path("map.ron"), SCENARIO).unwrap();
    assert!(
        player
            .failure("check map.ron", 1)
            .contains("needs content that is not in your content folder")
    );
    std::fs::copy(author.path("a.ensenpack"), player.path("download")).unwrap();
    player.json("check download");
    let about = player.json("info download");
    assert_eq!([&about["author"], &about["licence"]], ["An author", "CC0-1.0"]);
    author.json("render map.ron -o a.png --size 400x300");
    player.json("render download -o a.png --size 400x300");
    assert!(author.picture("a.png") == player.picture("a.png"));

    let whole = player.json("simulate download --seconds 200");
    player.json("simulate download --seconds 100 -o half.ensen");
    std::fs::remove_file(player.path("download")).unwrap();
    assert_eq!(player.json("simulate half.ensen --seconds 100")["state_hash"], whole["state_hash"]);
    player.json("render half.ensen -o b.png --size 200x100");
    assert!(
        author
            .failure("pack map.ron -o map.ron", 1)
            .contains("would replace a file that it is made from")
    );
}

#[test]
fn a_folder_that_someone_has_zipped_is_a_pack_too() {
    let (folder, model) = (Folder::new(), include_bytes!("../fixtures/v1/content/parts/post.ron"));
    let scenario = br#"(version: 2, size: (16, 16), structures: [(kind: "post", at: (3, 3))])"#;
    let files: [(_, &[u8]); 4] = [
        ("__MACOSX/My map/content/._post.ron", b"\0\x05"),
        ("My map/scenario.ron", scenario),
        ("My map\\content\\post.ron", model),
        ("My map/read me.txt", b"Hello"),
    ];
    write_zip(&folder, &files);
    assert_eq!(folder.json("info a.zip")["structure_kinds"], 1);
}

#[test]
fn a_pack_that_is_too_large_or_leads_out_is_refused_with_the_reason() {
    let (folder, scenario) =
        (Folder::new(), ("scenario.ron", &b"(version: 2, size: (16, 16))"[..]));
    let (large, names) = (
        vec![b' '; (8 << 20) + 1],
        Vec::from_iter((0..2001).map(|it| format!("content/{it}.ron"))),
    );
    let several = |count: usize, bytes| {
        names.iter().take(count).map(|name| (name.as_str(), bytes)).chain([scenario]).collect()
    };
    let packs: [(Vec<_>, &str); 7] = [
        (vec![scenario, ("content/../../a.ron", b"")], "leads out of the pack"),
        (vec![scenario, ("/a.ron", b"")], "leads out of the pack"),
        (vec![("map.ron", &b""[..])], "it has no scenario.ron"),
        (vec![scenario, ("content/a.ron", b"(")], "a.zip: a.ron:1:1"),
        (several(1, &large[..]), "over the limit of 8 MiB"),
        (several(5, &large[1..]), "2000 files or 32 MiB"),
        (several(2001, b""), "2000 files or 32 MiB"),
    ];
    for (files, cause) in packs {
        write_zip(&folder, &files);
        let error = folder.failure("info a.zip", 1);
        assert!(error.contains(cause), "{error}");
    }
    std::fs::write(folder.path("cut.ensenpack"), b"PK\x03\x04 and no more").unwrap();
    assert!(folder.failure("info cut.ensenpack", 1).contains("this pack is damaged"));
}

//! Past a limit, the refusal names it.

use ensen_content::Content;
use ensen_formats::open;
use ensen_import::Heightmap;

use crate::{CATALOGUE, fixture, read};

#[test]
fn a_scenario_is_refused_for_its_size_its_lists_and_its_work() {
    let map =
        |fields: String| read(format!("(version: 1, size: (4096, 4096), {fields})")).err().unwrap();
    let lines = r#"(name: "", stops: [], stock: "", cars: 1),"#;
    let cases = [
        (read("(version: 1, size: (4097, 16))").err().unwrap(), "16 to 4096"),
        (map(format!("roads: [{}]", "[],".repeat(2_000_001))), "limit of 2000000 items"),
        (map(format!("stock: [{}]", "\"\",".repeat(100_001))), "limit of 100000 items"),
        (map(format!("lines: [{}]", lines.repeat(30_001))), "limit of 30000 items"),
        (
            map(format!(
                "planting: [{}]",
                "Ground(area: Circle((0, 0), 9000), kind: Sand),".repeat(5)
            )),
            "limit of 67108864",
        ),
        (
            map(format!("tracks: [(through: [{}])]", "(0, 0), (4000, 0),".repeat(300))),
            "limit of 2000000",
        ),
    ];
    cases.iter().for_each(|(error, limit)| assert!(error.contains(limit), "{error}"));
}

#[test]
fn a_model_is_refused_for_its_detail() {
    let ball = r#"Ball(at: (0, 0, 0), radii: (90, 90, 90), material: "white")"#;
    let cases = [
        (
            format!("{}{}", "Move(by: (0, 0, 0), parts: [".repeat(5000), "])".repeat(5000)),
            "deeper than the limit of 128",
        ),
        (r#"Use(model: "big")"#.to_owned(), "24 deep"),
        (format!("Repeat(count: 4000000000, step: (0, 0, 0), parts: [{ball}])"), "100000 parts"),
        (format!("Repeat(count: 100, step: (0, 0, 0), parts: [{ball}])"), "square units"),
        (
            "Repeat(count: 201, step: (0, 0, 0), parts: [Light(at: (0, 0, 0), radius: 1)])"
                .to_owned(),
            "200 lights",
        ),
        (format!("Move(by: (300, 0, 0), parts: [{ball}])"), "340 units"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (parts, limit) in cases {
        std::fs::write(folder.path().join("big.ron"), format!("(version: 1, parts: [{parts}])"))
            .unwrap();
        let error = Content::with_model(&folder.path().join("big.ron")).err().unwrap().to_string();
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn a_file_is_refused_for_its_length_and_for_what_it_would_unpack_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::File::create(path("long.ron")).unwrap().set_len(1 << 32).unwrap();
    let mut save = std::fs::read(fixture("game.ensen")).unwrap();
    save[15..23].copy_from_slice(&(1_u64 << 40).to_le_bytes());
    std::fs::write(path("bomb.ensen"), save).unwrap();
    image::GrayImage::new(8201, 1).save(path("wide.png")).unwrap();
    let errors = [
        open(&path("long.ron"), &CATALOGUE).err(),
        open(&path("bomb.ensen"), &CATALOGUE).err(),
        Heightmap::read(&path("wide.png")).err(),
    ];
    for (error, limit) in
        errors.into_iter().zip(["limit of 90 MiB", "limit of 4 MiB", "limit of 8200"])
    {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(limit)), "{error:?}");
    }
}

#[test]
fn a_name_in_a_file_is_never_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("pack");
    std::fs::create_dir(&inner).unwrap();
    std::fs::copy(fixture("content/parts/post.ron"), folder.path().join("outside.ron")).unwrap();
    for name in ["../outside".to_owned(), folder.path().join("outside").display().to_string()] {
        std::fs::write(
            inner.join("thief.ron"),
            format!("(version: 1, parts: [Use(model: {name:?})])"),
        )
        .unwrap();
        let errors = [
            Content::with_model(&inner.join("thief.ron")).err(),
            Content::with_folder(&inner).unwrap().skipped.pop(),
        ];
        assert!(errors.iter().all(|error| {
            error
                .as_ref()
                .is_some_and(|error| error.to_string().contains("there is no model called"))
        }));
    }
}

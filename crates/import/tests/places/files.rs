//! Files as people really have them, and files that are wrong.

use std::io::Write;
use std::path::Path;

use ensen_files::Progress;
use ensen_import::{PlaceFiles, PlaceWish};
use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::GrayI16;
use tiff::tags::Tag;

use crate::country::{Country, Map, write_all};
use crate::{CATALOGUE, count_from, import, refusal};

fn zipped(path: &Path, files: impl IntoIterator<Item = (String, Vec<u8>)>) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(path).unwrap());
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
}

/// Only as much of the format as a map needs.
fn pbf(map: &Map) -> Vec<u8> {
    fn varint(value: u64) -> Vec<u8> {
        let count = (value.max(1).ilog2() / 7) as usize;
        (0..=count)
            .map(|index| (value >> (7 * index)) as u8 & 127 | u8::from(index < count) << 7)
            .collect()
    }
    let signed = |value: i64| (value << 1 ^ value >> 63) as u64;
    let number = |field: u64, value: u64| [varint(field << 3), varint(value)].concat();
    let nested = |field: u64, bytes: &[u8]| {
        [&varint(field << 3 | 2), &varint(bytes.len() as u64), bytes].concat()
    };
    let mut strings = vec![""];
    let mut tagged = |tags: &[(&'static str, &'static str)]| {
        let first = strings.len() as u64;
        strings.extend(tags.iter().flat_map(|tag| [tag.0, tag.1]));
        [0, 1]
            .map(|part| {
                nested(
                    2 + part,
                    &Vec::from_iter(
                        (0..tags.len() as u64).flat_map(|tag| varint(first + 2 * tag + part)),
                    ),
                )
            })
            .concat()
    };
    let mut elements = Vec::new();
    for (id, &(at, name)) in (1..).zip(&map.nodes) {
        let [x, y] = (at * 1e7).round().to_array().map(|it| signed(it as i64));
        let tags =
            tagged(&[("railway", "station"), ("name", name)][..2 * usize::from(!name.is_empty())]);
        elements
            .extend(nested(1, &[number(1, signed(id)), tags, number(8, y), number(9, x)].concat()));
    }
    for (id, (nodes, tags)) in (1..).zip(&map.ways) {
        let steps = nodes
            .iter()
            .zip([&0].into_iter().chain(nodes))
            .flat_map(|(&node, &last)| varint(signed(node as i64 - last as i64)));
        elements.extend(nested(
            3,
            &[number(1, id), tagged(tags), nested(8, &Vec::from_iter(steps))].concat(),
        ));
    }
    let table = Vec::from_iter(strings.iter().flat_map(|it| nested(1, it.as_bytes())));
    let blob = nested(1, &[nested(1, &table), nested(2, &elements)].concat());
    let header = [nested(1, b"OSMData"), number(3, blob.len() as u64)].concat();
    [&(header.len() as u32).to_be_bytes()[..], &header, &blob].concat()
}

fn geotiff(path: &Path, [x, y, step]: [f64; 3], keys: &[u16], (side, metres): (u32, &[i16])) {
    let mut tiff = TiffEncoder::new(std::fs::File::create(path).unwrap()).unwrap();
    let mut image = tiff.new_image::<GrayI16>(side, side).unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[step, step, 0.0][..]).unwrap();
    image.encoder().write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..]).unwrap();
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, keys).unwrap();
    image.write_data(metres).unwrap();
}

#[test]
fn a_map_is_the_same_as_xml_in_any_order_gzipped_or_as_pbf() {
    let (country, folder) = (Country::upright(), tempfile::tempdir().unwrap());
    let (mut wish, osm) = (country.write(folder.path()), country.osm());
    let usual = import(&wish).scenario.to_ron();
    let (nodes, ways) = (osm.find("<node").unwrap(), osm.find("<way").unwrap());
    let ways_first =
        ["\u{feff}", &osm[..nodes], &osm[ways..osm.len() - 7], &osm[nodes..ways], "</osm>"]
            .concat()
            .replace('\n', "\r\n");
    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzipped.write_all(osm.as_bytes()).unwrap();
    for (name, bytes) in [
        ("map.OSM", ways_first.into_bytes()),
        ("map.osm.gz", gzipped.finish().unwrap()),
        ("map.osm.pbf", pbf(&country.map())),
    ] {
        std::fs::write(wish.files.osm.insert(folder.path().join(name)), bytes).unwrap();
        assert!(import(&wish).scenario.to_ron() == usual, "{name}");
    }
}

#[test]
fn a_feed_is_the_same_zipped_in_a_subfolder_with_all_the_usual_quirks() {
    let (country, folder) = (Country::upright(), tempfile::tempdir().unwrap());
    let mut wish = country.write(folder.path());
    let usual = import(&wish).scenario.to_ron();
    let tables = country.feed().into_iter().map(|(name, text)| {
        let text = text
            .replace(",08:", ",8:")
            .replace(",2,2F7D4F", ",106,2f7d4f")
            .replace(",3,2F7D4F", ",704,2F7D4F");
        let mut rows: Vec<String> =
            text.lines().map(|row| format!("\"{}\"\r\n", row.replace(',', " \",\""))).collect();
        if name == "stop_times.txt" {
            rows[1..].reverse();
        }
        (format!("export/{name}"), format!("\u{feff}{}\r\n", rows.concat()).into_bytes())
    });
    wish.files.feeds = vec![folder.path().join("feed.zip")];
    zipped(
        &wish.files.feeds[0],
        tables.chain([("__MACOSX/export/._stop_times.txt".to_owned(), vec![0])]),
    );
    assert!(import(&wish).scenario.to_ron() == usual);
}

#[test]
fn frequencies_blank_times_and_times_past_midnight_are_read() {
    let (country, folder) = (Country::upright(), tempfile::tempdir().unwrap());
    let wish = country.write(folder.path());
    let times = "trip_id,departure_time,stop_id,stop_sequence\n0,00:00:00,West,1\n0,,Central,2\n0,00:07:30,East,3\n";
    let frequencies = "trip_id,start_time,end_time,headway_secs\n0,23:30:00,24:30:00,900\n";
    write_all(
        &wish.files.feeds[0],
        &[("stop_times.txt", times.into()), ("frequencies.txt", frequencies.into())],
    );
    let line = import(&wish).scenario.lines.remove(0);
    let period = line.timetable.unwrap().periods[0];
    assert_eq!(
        (period.first.to_string(), period.last.to_string(), period.every),
        ("23:30".into(), "24:15".into(), 15)
    );
    assert_eq!(line.at["Central"].leaves, Some(220), "1,100 of 2,250 m");
}

#[test]
fn one_land_is_the_same_as_hgt_zipped_geotiff_and_esri() {
    let folder = tempfile::tempdir().unwrap();
    let (side, path) = (241, |name: &str| folder.path().join(name));
    let metres: Vec<i16> = (0..side * side)
        .map(|cell| {
            if cell == 29_040 {
                i16::MIN
            } else {
                (100 + cell / side * 9 + cell % side % 5 * 20) as i16
            }
        })
        .collect();
    let bytes: Vec<u8> = metres.iter().flat_map(|it| it.to_be_bytes()).collect();
    std::fs::write(path("S34W071.hgt"), &bytes).unwrap();
    zipped(&path("tile.zip"), [("srtm/s34w071.hgt".to_owned(), bytes)]);
    geotiff(
        &path("land.tif"),
        [-71.0, -33.0, 1.0 / 240.0],
        &[1, 1, 0, 2, 1024, 0, 1, 2, 1025, 0, 1, 2],
        (side, &metres),
    );
    let cells: String = metres.iter().map(|it| format!("{it} ")).collect();
    let header = format!(
        "NCOLS {side}\r\nNROWS {side}\r\nXLLCENTER -71\r\nYLLCENTER -34\r\nCELLSIZE {}\r\n",
        1.0 / 240.0
    );
    std::fs::write(path("land.asc"), header + &cells).unwrap();
    let lands = ["S34W071.hgt", "tile.zip", "land.tif", "land.asc"].map(|name| {
        let mut files = PlaceFiles::default();
        files.add(path(name));
        let wish = PlaceWish {
            files,
            bounds: "-70.51,-33.51,-70.49,-33.49".parse().ok(),
            date: None,
            today: Default::default(),
            has_railway: true,
        };
        format!("{:?}", import(&wish).scenario.terrain)
    });
    assert!(lands.iter().all(|it| *it == lands[0]) && lands[0].contains("12"));
}

#[test]
fn what_cannot_be_imported_is_refused_with_its_cause() {
    let (country, folder) = (Country::upright(), tempfile::tempdir().unwrap());
    let wish = country.write(folder.path());
    let says = |wish: PlaceWish, words: &str| {
        assert!(refusal(&wish).contains(words), "{}", refusal(&wish))
    };
    says(
        PlaceWish { bounds: "7,46,9,47".parse().ok(), ..wish.clone() },
        "153 x 111 km, but a map is at most 80 km a side",
    );
    says(
        PlaceWish { bounds: "9,46,9.1,46.1".parse().ok(), ..wish.clone() },
        "map.osm: it has nothing in the box",
    );
    let late = jiff::civil::date(2027, 1, 5);
    says(
        PlaceWish { date: Some(late), ..wish.clone() },
        "it has expired, and it has no trips in the box on 2027-01-05. It runs from 2024-01-01 to 2024-12-31",
    );
    assert!(
        import(&PlaceWish { today: late, ..wish.clone() }).report.notes[0]
            .words
            .starts_with("feed expired on 2024-12-31")
    );

    let with = |files: PlaceFiles| PlaceWish { files, bounds: None, ..wish.clone() };
    let elsewhere = Country { centre: DVec2::new(100.0, 10.0), ..Country::upright() }
        .write(&folder.path().join("elsewhere"));
    says(
        with(PlaceFiles { feeds: elsewhere.files.feeds, ..wish.files.clone() }),
        "they do not overlap",
    );
    let projected = folder.path().join("utm.tif");
    geotiff(
        &projected,
        [5e5, 5e6, 30.0],
        &[1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32632],
        (2, &[1; 4]),
    );
    says(
        with(PlaceFiles { elevations: vec![projected], ..PlaceFiles::default() }),
        "its projection is EPSG:32632",
    );

    let osm = country.osm();
    write_all(folder.path(), &[("map.osm", osm[..osm.len() - 7].into())]);
    says(wish.clone(), "it ends before </osm>");
    write_all(
        &wish.files.feeds[0],
        &[("stop_times.txt", country.feed()[4].1.replacen("08:13:00", "8.13", 2))],
    );
    says(
        with(PlaceFiles { osm: None, ..wish.files.clone() }),
        "stop_times.txt:3:1: \"8.13\" is not a time",
    );
}

#[test]
fn an_import_can_be_cancelled() {
    let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
    progress.cancel();
    let error =
        Country::upright().write(folder.path()).import(&CATALOGUE, &progress).err().unwrap();
    assert!(error.to_string().contains("cancelled"));
}

#[test]
fn spoilt_files_are_refused_or_give_a_scenario_that_opens() {
    const WORDS: [&str; 12] = [
        "", "0", "-1", "1e308", "NaN", "99:59:59", "47:59:00", "\"", "<", "Central", "46.5", "7.5",
    ];
    let (country, folder) =
        (Country { reach: 300.0, ..Country::upright() }, tempfile::tempdir().unwrap());
    let (wish, mut opened) = (country.write(folder.path()), 0);
    let tables = country.feed().into_iter().map(|(name, _)| wish.files.feeds[0].join(name));
    let paths: Vec<_> =
        tables.chain(wish.files.osm.clone()).chain(wish.files.elevations.clone()).collect();
    let cases = count_from("ENSEN_SPOILT", 40);
    for seed in 0..cases {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let path = &paths[random.random_range(0..paths.len())];
        let whole = std::fs::read_to_string(path).unwrap();
        let is_gap = |letter: char| ",' \n".contains(letter);
        let mut words: Vec<String> = whole.split_inclusive(is_gap).map(String::from).collect();
        for _ in 0..random.random_range(1..4) {
            // Half of them are near the start, where the header is.
            let near = if random.random() { words.len() } else { words.len().min(60) };
            let (index, other) =
                (random.random_range(0..near), words[random.random_range(0..words.len())].clone());
            let new = if random.random() {
                WORDS[random.random_range(0..WORDS.len())]
            } else {
                other.trim_end_matches(is_gap)
            };
            words[index] = new.chars().chain(words[index].chars().last()).collect();
        }
        std::fs::write(path, words.concat()).unwrap();
        if let Ok(imported) = wish.import(&CATALOGUE, &Progress::default()) {
            imported
                .scenario
                .open(&CATALOGUE)
                .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            opened += 1;
        }
        std::fs::write(path, whole).unwrap();
    }
    assert!((1..cases).contains(&opened), "{opened} opened");
}

#[test]
fn a_coastline_that_is_cut_off_in_a_river_mouth_floods_no_land() {
    let (country, folder) = (Country::upright(), tempfile::tempdir().unwrap());
    let points = [(-800.0, 200.0), (-800.0, 0.0), (800.0, 0.0), (800.0, 200.0)];
    let (mut nodes, mut way) = (String::new(), String::new());
    for (id, point) in (1..).zip(points) {
        let at = country.degrees(point.into());
        nodes += &format!("<node id='{id}' lon='{:.7}' lat='{:.7}'/>", at.x, at.y);
        way += &format!("<nd ref='{id}'/>");
    }
    let path = folder.path().join("coast.osm");
    let osm = format!("<osm>{nodes}<way id='1'>{way}<tag k='natural' v='coastline'/></way></osm>");
    std::fs::write(&path, osm).unwrap();
    let files = PlaceFiles { osm: Some(path), feeds: Vec::new(), elevations: Vec::new() };
    let game = crate::open(&import(&PlaceWish { files, ..country.write(folder.path()) }));
    let (world, size) = (game.world(), game.world().area().size());
    for x in 0..size.x {
        let is_wet = |y| world.tile((x, y).into()).unwrap().is_wet();
        assert!(!is_wet(size.y / 4) && is_wet(size.y * 3 / 4), "column {x}");
    }
}

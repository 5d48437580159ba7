//! A made-up place with all its files: a coast, a town, a main line with a branch, a metro under
//! it, a tram, a bus and a ferry. It is drawn in metres, and turned by any angle.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use ensen_import::{Bounds, PlaceFiles, PlaceWish};
use glam::DVec2;

/// Each has its name, its type, its stops, and the seconds from one stop to the next.
pub const ROUTES: [(&str, u32, &[&str], i64); 7] = [
    ("Coast", 2, &["Far West", "West", "Central", "East", "Far East"], 180),
    ("Express", 2, &["Far West", "Central", "Far East"], 300),
    ("Branch", 2, &["West", "Central", "Hill"], 180),
    ("Metro", 1, &["Quay", "Central", "Market", "Far North"], 120),
    ("Tram", 0, &["Baths", "Library", "Theatre"], 120),
    ("Bus", 3, &["Far Farm", "School", "Chapel", "Mill"], 120),
    ("Ferry", 4, &["Quay", "Far Island"], 900),
];
const STOPS: [(&str, f64, f64); 18] = [
    ("Far West", -6000.0, 0.0),
    ("West", -1100.0, 0.0),
    ("Central", 0.0, 0.0),
    ("East", 1150.0, 0.0),
    ("Far East", 6000.0, 0.0),
    ("Hill", 900.0, 800.0),
    ("Quay", -60.0, -600.0),
    ("Market", 40.0, 700.0),
    ("Far North", 0.0, 5000.0),
    ("Baths", -750.0, 300.0),
    ("Library", -450.0, 300.0),
    ("Theatre", -300.0, 550.0),
    ("Far Farm", -5000.0, 600.0),
    ("School", -800.0, 600.0),
    ("Chapel", -600.0, 450.0),
    ("Mill", -600.0, -250.0),
    ("Far Island", 0.0, -5000.0),
    ("Unserved", 300.0, 300.0),
];
/// The sea is further south than this.
pub const SHORE: f64 = -800.0;
/// Each route leaves each end so often, from 08:10 on.
pub const EVERY: i64 = 1200;
pub const TRIPS: i64 = 4;

pub struct Country {
    pub centre: DVec2,
    pub turn: DVec2,
    /// In metres, from the middle to the edge of its streets.
    pub reach: f64,
}

pub struct Departure {
    pub route: &'static str,
    pub stop: &'static str,
    pub time: i64,
}

/// Each trip's calls.
pub fn trips() -> Vec<Vec<Departure>> {
    let mut trips = Vec::new();
    for (number, (route, _, stops, hop)) in (0..).zip(ROUTES) {
        for (start, is_back) in (0..TRIPS)
            .flat_map(|trip| [false, true].map(|way| (29_400 + 420 * number + EVERY * trip, way)))
        {
            let stop = |index: usize| stops[if is_back { stops.len() - 1 - index } else { index }];
            trips.push(
                (0..stops.len())
                    .map(|index| Departure {
                        route,
                        stop: stop(index),
                        time: start + hop * index as i64,
                    })
                    .collect(),
            );
        }
    }
    trips
}

pub fn place_of(stop: &str) -> DVec2 {
    STOPS.iter().find(|it| it.0 == stop).map(|it| DVec2::new(it.1, it.2)).unwrap()
}

pub type Way = (Vec<usize>, Vec<(&'static str, &'static str)>);

#[derive(Default)]
pub struct Map {
    /// In degrees, each with its station's name if it has one. Ids count from 1.
    pub nodes: Vec<(DVec2, &'static str)>,
    pub ways: Vec<Way>,
}

impl Country {
    pub fn upright() -> Self {
        Self { centre: DVec2::new(7.5, 46.5), turn: DVec2::X, reach: 900.0 }
    }

    fn per_metre(&self) -> DVec2 {
        DVec2::new(1.0 / self.centre.y.to_radians().cos(), 1.0) / 111_195.0
    }

    pub fn degrees(&self, metres: DVec2) -> DVec2 {
        self.centre + self.turn.rotate(metres) * self.per_metre()
    }

    pub fn bounds(&self) -> Bounds {
        let half = self.per_metre() * (self.reach + 450.0);
        Bounds { south_west: self.centre - half, north_east: self.centre + half }
    }

    pub fn map(&self) -> Map {
        let (mut map, mut known) = (Map::default(), std::collections::BTreeMap::new());
        let mut way = |points: &[(f64, f64)], tags: &[(&'static str, &'static str)]| {
            let nodes = points.iter().map(|&(x, y)| {
                *known.entry((x as i64, y as i64)).or_insert_with(|| {
                    map.nodes.push((self.degrees(DVec2::new(x, y)), ""));
                    map.nodes.len()
                })
            });
            map.ways.push((nodes.collect(), tags.to_vec()));
        };
        let steps = |by: f64, from: f64| {
            (-200..=200)
                .map(move |it| f64::from(it) * by)
                .filter(move |it| (from..=self.reach).contains(it))
        };
        let along = |y: f64| Vec::from_iter((-70..=70).map(|it| (f64::from(it) * 100.0, y)));
        way(&along(SHORE), &[("natural", "coastline")]);
        // Its two tracks share no switch.
        way(&along(2.0), &[("railway", "rail")]);
        way(&along(-2.0), &[("railway", "rail")]);
        way(&[(300.0, 2.0), (450.0, 60.0), (600.0, 250.0), (900.0, 800.0)], &[("railway", "rail")]);
        for y in steps(150.0, SHORE + 150.0).filter(|&y| y != 0.0) {
            way(
                &Vec::from_iter(steps(150.0, -self.reach).map(|x| (x, y))),
                &[("highway", "residential")],
            );
            for x in steps(50.0, -self.reach) {
                let corners = [(0.0, 0.0), (16.0, 0.0), (16.0, 14.0), (0.0, 14.0), (0.0, 0.0)];
                way(
                    &corners.map(|(east, north)| (x + 17.0 + east, y + 20.0 + north)),
                    &[("building", "house")],
                );
            }
        }
        for x in steps(300.0, -self.reach).filter(|&x| x != 0.0) {
            way(
                &Vec::from_iter(
                    steps(150.0, SHORE + 150.0).map(|y| (x, y + f64::from(y == 0.0) * 9.0)),
                ),
                &[("highway", "tertiary")],
            );
        }
        way(
            &[
                (-200.0, 950.0),
                (-9000.0, 950.0),
                (-9000.0, 9000.0),
                (-200.0, 9000.0),
                (-200.0, 950.0),
            ],
            &[("landuse", "forest")],
        );
        map.nodes.extend(
            ["West", "Central", "East", "Hill"].map(|name| (self.degrees(place_of(name)), name)),
        );
        map
    }

    pub fn osm(&self) -> String {
        let (map, mut text) =
            (self.map(), String::from("<?xml version='1.0'?>\n<osm version='0.6'>\n"));
        for (id, (at, station)) in (1..).zip(&map.nodes) {
            let tags = format!("<tag k='railway' v='station'/><tag k='name' v='{station}'/>");
            let tags = if station.is_empty() { "" } else { &tags };
            writeln!(text, "<node id='{id}' lon='{:.7}' lat='{:.7}'>{tags}</node>", at.x, at.y)
                .unwrap();
        }
        for (id, (nodes, tags)) in (1..).zip(&map.ways) {
            let nodes = nodes.iter().map(|node| format!("<nd ref='{node}'/>"));
            let parts: String = nodes
                .chain(tags.iter().map(|(key, value)| format!("<tag k='{key}' v='{value}'/>")))
                .collect();
            writeln!(text, "<way id='{id}'>{parts}</way>").unwrap();
        }
        text + "</osm>\n"
    }

    /// Each table, by its name. The bus does not run on Sundays.
    pub fn feed(&self) -> Vec<(&'static str, String)> {
        let stops = STOPS.map(|(name, ..)| (name, self.degrees(place_of(name))));
        let stops =
            stops.map(|(name, at)| format!("{name},{name},{:.6},{:.6}\n", at.y, at.x)).concat();
        let routes =
            ROUTES.map(|(name, kind, ..)| format!("{name},{name},{kind},2F7D4F\n")).concat();
        let (mut listed, mut times) = (String::new(), String::new());
        for (id, calls) in trips().iter().enumerate() {
            writeln!(
                listed,
                "{},{},{id}",
                calls[0].route,
                if calls[0].route == "Bus" { "work" } else { "all" }
            )
            .unwrap();
            for (index, Departure { stop, time, .. }) in calls.iter().enumerate() {
                writeln!(
                    times,
                    "{id},{0:02}:{1:02}:00,{0:02}:{1:02}:00,{stop},{index}",
                    time / 3600,
                    time / 60 % 60
                )
                .unwrap();
            }
        }
        let weeks = "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date";
        vec![
            ("agency.txt", "agency_name\nCoast Transit\n".to_owned()),
            ("stops.txt", format!("stop_id,stop_name,stop_lat,stop_lon\n{stops}")),
            ("routes.txt", format!("route_id,route_short_name,route_type,route_color\n{routes}")),
            ("trips.txt", format!("route_id,service_id,trip_id\n{listed}")),
            (
                "stop_times.txt",
                format!("trip_id,arrival_time,departure_time,stop_id,stop_sequence\n{times}"),
            ),
            (
                "calendar.txt",
                format!(
                    "{weeks}\nall,1,1,1,1,1,1,1,20240101,20241231\nwork,1,1,1,1,1,1,0,20240101,20241231\n"
                ),
            ),
        ]
    }

    /// An Esri grid. The land climbs 3 m in 100 from the shore.
    pub fn elevation(&self) -> String {
        let (corner, cells) = (self.centre - 0.1, 200);
        let mut text = format!(
            "ncols {cells}\nnrows {cells}\nxllcorner {}\nyllcorner {}\ncellsize 0.001\nNODATA_value -9999\n",
            corner.x, corner.y
        );
        for (row, column) in
            (0..cells).rev().flat_map(|row| (0..cells).map(move |column| (row, column)))
        {
            let metres = (corner + (DVec2::new(column.into(), row.into()) + 0.5) * 0.001
                - self.centre)
                / self.per_metre();
            write!(text, "{:.0} ", (0.03 * (metres.dot(self.turn.perp()) - SHORE)).max(0.0))
                .unwrap();
        }
        text
    }

    pub fn write(&self, folder: &Path) -> PlaceWish {
        let feed = write_all(&folder.join("feed"), &self.feed());
        write_all(folder, &[("map.osm", self.osm()), ("land.asc", self.elevation())]);
        let files = PlaceFiles {
            osm: Some(folder.join("map.osm")),
            feeds: vec![feed],
            elevations: vec![folder.join("land.asc")],
        };
        PlaceWish {
            files,
            bounds: Some(self.bounds()),
            date: None,
            today: jiff::civil::date(2024, 6, 3),
            has_railway: true,
        }
    }
}

pub fn write_all(folder: &Path, files: &[(&str, String)]) -> PathBuf {
    std::fs::create_dir_all(folder).unwrap();
    for (name, text) in files {
        std::fs::write(folder.join(name), text).unwrap();
    }
    folder.to_owned()
}

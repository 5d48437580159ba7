//! What an imported place has, and how it runs.

use ensen_import::{Change, PlaceFiles, PlaceWish};
use ensen_sim::{Days, Game};
use ensen_world::TilePos;
use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::country::{Country, SHORE, TRIPS, place_of, trips};
use crate::{count_from, departures, import, open};

/// Worked out from the scenario's own `location`.
fn on_map(game: &Game, country: &Country, metres: DVec2) -> DVec2 {
    let (location, at) = (game.rules().location.unwrap(), country.degrees(metres));
    let [east, north] =
        [(at.x - location.longitude) * at.y.to_radians().cos(), at.y - location.latitude]
            .map(|it| it * 111_195.0 / 20.0);
    let (sin, cos) = location.turn.to_radians().sin_cos();
    game.world().area().centre() + DVec2::new(east * cos - north * sin, -(east * sin + north * cos))
}

#[test]
fn turned_and_shifted_by_chance_every_trip_runs_on_time_from_stations_in_their_places() {
    for seed in 0..count_from("ENSEN_PLACES", 6) {
        let (mut random, folder) =
            (Xoshiro256PlusPlus::seed_from_u64(seed), tempfile::tempdir().unwrap());
        let centre =
            DVec2::new(random.random_range(-170.0..170.0), random.random_range(-60.0..60.0));
        let country = Country {
            centre,
            turn: DVec2::from_angle(random.random_range(0.0..6.3)),
            ..Country::upright()
        };
        let mut wish = country.write(folder.path());
        if seed % 3 == 2 {
            wish.files = PlaceFiles { feeds: wish.files.feeds, ..PlaceFiles::default() };
        }
        let (imported, ferries) = (import(&wish), 2 * TRIPS as usize);
        assert_eq!(
            imported.trips,
            [trips().len(), trips().len() - ferries],
            "seed {seed}: {}",
            imported.report
        );
        let dropped = format!("{ferries} trips of Ferry, since the game has no ferries");
        assert!(
            imported
                .report
                .notes
                .iter()
                .any(|it| it.change == Change::Dropped && it.words == dropped)
        );

        let mut game = open(&imported);
        let log = departures(&mut game, 11);
        for trip in trips().iter().filter(|trip| trip[0].route != "Ferry") {
            for call in trip[..trip.len() - 1].iter().filter(|call| !call.stop.starts_with("Far")) {
                let is_it = |(line, stop, time): &(String, String, i64)| {
                    line == call.route && stop == call.stop && time.abs_diff(call.time) <= 60
                };
                assert!(
                    log.iter().any(is_it),
                    "seed {seed}: {} from {} at {}",
                    call.route,
                    call.stop,
                    call.time
                );
                let (id, _) = game.world().stations().find(|it| it.1.name == call.stop).unwrap();
                let tiles = game.world().station_position(id).unwrap().truncate().distance(on_map(
                    &game,
                    &country,
                    place_of(call.stop),
                ));
                assert!(tiles <= 5.0, "seed {seed}: {} is {tiles} tiles away", call.stop);
            }
        }
        assert_eq!(game.rules().gateways.len(), 3, "seed {seed}");
        assert!(game.passengers().census().arrived > 0, "seed {seed}");
    }
}

#[test]
fn the_sea_the_wood_the_houses_and_the_slope_are_where_the_files_have_them() {
    let (country, folder) = (
        Country { turn: DVec2::from_angle(0.3), ..Country::upright() },
        tempfile::tempdir().unwrap(),
    );
    let imported = import(&PlaceWish { has_railway: false, ..country.write(folder.path()) });
    let game = open(&imported);
    let tile = |x: f64, y: f64| {
        game.world().tile(TilePos::containing(on_map(&game, &country, DVec2::new(x, y)))).unwrap()
    };
    for x in [-900.0, 0.0, 900.0] {
        assert!(tile(x, SHORE - 50.0).is_wet() && !tile(x, SHORE + 50.0).is_wet());
    }
    assert!(
        tile(-600.0, 1100.0).cover.as_trees().is_some_and(|(_, count)| count > 2),
        "its corners are far outside the box"
    );
    assert_eq!(tile(0.0, 1000.0).base - tile(0.0, 0.0).base, 6, "30 m, at 5 m a step");
    let houses = country.map().ways.iter().filter(|way| way.1[0].0 == "building").count();
    assert!((houses * 8 / 10..=houses * 3 / 2).contains(&game.world().structures().count()));
    assert_eq!(game.rules().location.unwrap().turn, -17.0, "its streets lie along the grid");
    assert_eq!(
        game.rules().credits[..2],
        ["© OpenStreetMap contributors", "Timetables: Coast Transit"]
    );
    assert_eq!(
        game.world().network().pieces().count()
            + game.world().stations().count()
            + game.lines().count(),
        0
    );
}

#[test]
fn a_map_with_no_feed_gets_lines_that_serve_all_its_stations() {
    let folder = tempfile::tempdir().unwrap();
    let mut wish = Country::upright().write(folder.path());
    wish.files.feeds.clear();
    let log = departures(&mut open(&import(&wish)), 9);
    for station in ["West", "Central", "East", "Hill"] {
        assert!(log.iter().filter(|it| it.1 == station).count() > 2, "{station}");
    }
}

#[test]
fn holidays_have_the_feeds_sunday() {
    let folder = tempfile::tempdir().unwrap();
    let game = open(&import(&Country::upright().write(folder.path())));
    let days = |name: &str| {
        game.lines().find(|it| it.1.name == name).unwrap().1.timetable.as_ref().unwrap().periods[0]
            .days
    };
    assert_eq!([days("Bus"), days("Tram")], [Days::Weekdays, Days::Daily]);
}

#[test]
fn elevation_alone_gives_land_and_sea() {
    let folder = tempfile::tempdir().unwrap();
    let mut wish = Country::upright().write(folder.path());
    wish.files = PlaceFiles { elevations: wish.files.elevations, ..PlaceFiles::default() };
    let game = open(&import(&wish));
    let [north, south] =
        [2, game.world().area().max.y - 2].map(|y| game.world().tile(TilePos::new(50, y)).unwrap());
    assert!(north.base > 10 && south.is_wet());
}

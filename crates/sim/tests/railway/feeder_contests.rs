//! Where a bus or a tram is the right answer, it must pay.

use ensen_planning::StreetMode;
use ensen_sim::{Actor, Command, Formation, Game};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use crate::contests::{after_a_day, assert_wins, profit, riders, seeds};
use crate::journeys::{every, timetable};
use crate::layouts::CATALOGUE;
use crate::player::Player;
use crate::services::change;
use crate::streets::{meet, open};

fn country(seed: u64, fields: &str) -> Game {
    let text = format!(
        "(version: 2, size: (160, 96), seed: {seed}, start: \"03:00\", money: 9000000, {fields})"
    );
    ensen_formats::scenario::read("contest", text.as_bytes(), &CATALOGUE).unwrap().game
}

#[test]
fn for_a_suburb_beyond_a_walk_a_feeder_bus_beats_no_bus_and_a_rail_branch() {
    let results: Vec<[f64; 3]> = seeds().map(|seed| {
        let mut random = Random::seed_from_u64(seed);
        let [city, suburb] = [random.random_range(11..=12), random.random_range(7..=8)];
        let mut map = country(seed, &format!(
            r#"roads: [[(144, 23), (144, 70)]], towns: [
            (name: "City", at: (14, 26), radius: {city}, density: 0.9, area: Box((2, 25), (26, 37))),
            (name: "Halt", at: (152, 27), radius: 4, density: 0.4, area: Box((146, 25), (157, 31))),
            (name: "Suburb", at: (144, 56), radius: {suburb}, density: 0.5, area: Box((139, 50), (152, 64)))]"#
        ));
        map.lay((12, 20), (147, 20), false).unwrap();
        map.station("City", (12, 20), 1).unwrap();
        map.station("Halt", (144, 20), 1).unwrap();
        map.line_with(&["City", "Halt"], 1, |line| line.timetable = timetable([every(40, "05:30", "23:00")])).unwrap();
        let choices: [fn(&mut Game); 3] = [
            |game| {
                let id = open(game, StreetMode::Bus, &[(144, 61), (144, 53), (144, 24)]).unwrap();
                meet(game, id);
            },
            |_| {},
            |game| {
                game.lay((137, 22), (137, 58), false).unwrap();
                for (name, y) in [("Junction", 22), ("Suburb", 56)] {
                    let at = game.anchor((137, y));
                    let design = ensen_planning::StationDesign { length: 2, ..Default::default() };
                    game.commission(design.near(game.world(), at, game.world().way_at(at)).unwrap()).unwrap();
                    let id = game.world().stations().last().unwrap().0;
                    game.build(ensen_world::Order::Rename(id, name.into())).ok();
                }
                let (id, stations) = (game.next_line(), ["Junction", "Halt"].map(|name| game.id(name)));
                game.apply(Actor::PLAYER, &Command::JoinStations(stations[0], stations[1])).unwrap();
                let formation = Formation::new(CATALOGUE.find_stock("railcar").unwrap(), 1);
                game.line_with(&["Suburb", "Halt"], 1, |line| line.formation = formation).unwrap();
                meet(game, id);
            },
        ];
        // What is built is paid off over 50 days.
        choices.map(|choice| {
            let mut game = map.clone();
            choice(&mut game);
            profit(&after_a_day(&game, |_| {})) - (map.money() - game.money()) as f64 / 50.0
        })
    }).collect();
    println!("{results:.0?}");
    assert_wins(results.iter().map(|&[bus, none, branch]| [bus, none.max(branch)]));
}

#[test]
fn on_a_crowded_avenue_a_tram_in_its_own_lane_beats_buses_in_traffic() {
    assert_wins(seeds().map(|seed| {
        let mut random = Random::seed_from_u64(seed);
        let towns = [28, 100].map(|x| {
            let radius = random.random_range(23..=24);
            format!("(name: \"{x}\", at: ({x}, 48), radius: {radius}, density: 0.95, area: Box(({}, 24), ({}, 72))),", x - 23, x + 23)
        });
        let map = country(seed, &format!("avenues: [[(2, 48), (125, 48)]], towns: [{}]", towns.concat()));
        let stops = [17, 37, 91, 111].map(|x| map.world().stop_site_near((x, 48).into(), 1).filter(|at| at.y == 48).map_or((x, 48), Into::into));
        // The buses are as many as the trams and their rails would pay for, or fewer if that does better.
        let mut spent = 0;
        let trams = riders(&after_a_day(&map, |game| {
            let id = open(game, StreetMode::TramInOwnLane, &stops).unwrap();
            change(game, id, |line| (line.trains, line.formation.cars) = (10, 4));
            spent = map.money() - game.money();
        }));
        let stock = CATALOGUE.find_stock("double_decker").unwrap();
        let most = (spent / CATALOGUE.stock[usize::from(stock)].car_price) as u16;
        let buses = [most, most / 2].map(|count| {
            riders(&after_a_day(&map, |game| {
                let id = open(game, StreetMode::Bus, &stops).unwrap();
                change(game, id, |line| (line.trains, line.formation.stock) = (count, stock));
            }))
        });
        [trams, buses[0].max(buses[1])]
    }));
}

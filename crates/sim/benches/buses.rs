//! Times half a day of 2,000 buses at 5,000 stops, with their passengers, in 100 towns.
//!
//! Each town has five lines east and west and five north and south, with five stops each. People
//! change on foot where lines cross. Given a path, it also writes the scenario there.

use cpu_time::ThreadTime;
use ensen_content::Content;
use ensen_sim::{DAY, TICK_SECONDS};

/// As the program has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const TOWNS: i32 = 10;
const TOWN_PITCH: i32 = 96;
const STOP_PITCH: i32 = 12;

fn scenario() -> String {
    let (mut roads, mut stations, mut lines, mut towns) =
        <(String, String, String, String)>::default();
    for (x, y) in
        (0..TOWNS).flat_map(|x| (0..TOWNS).map(move |y| (20 + x * TOWN_PITCH, 20 + y * TOWN_PITCH)))
    {
        towns += &format!(
            "(name: \"{x} {y}\", at: ({}, {}), radius: 32, density: 0.3),\n",
            x + 24,
            y + 24
        );
        for (is_across, route) in [false, true]
            .into_iter()
            .flat_map(|it| (0..5).map(move |route| (it, route * STOP_PITCH)))
        {
            let tile = |along: i32| {
                if is_across { (x + route, y + along) } else { (x + along, y + route) }
            };
            roads += &format!("[{:?}, {:?}],\n", tile(-4), tile(4 * STOP_PITCH + 6));
            let stops = (0..5).map(|stop| tile(stop * STOP_PITCH + 2));
            stations
                .extend(stops.clone().map(|at| format!("(name: \"{at:?}\", stops: [{at:?}]),\n")));
            let names: Vec<String> = stops.map(|at| format!("{at:?}")).collect();
            lines += &format!(
                "(name: \"{}\", stops: {names:?}, stock: \"bus\", cars: 1, trains: 2),\n",
                names[0]
            );
        }
    }
    let side = TOWNS * TOWN_PITCH;
    format!(
        "(version: 2, size: ({side}, {side}), start: \"06:00\", money: 100000000, roads: [{roads}], stations: [{stations}], towns: [{towns}], lines: [{lines}])"
    )
}

fn main() {
    let (catalogue, text) = (Content::built_in().expect("the content loads").catalogue, scenario());
    if let Some(path) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        std::fs::write(path, &text).expect("the path can be written");
    }
    let opened = ensen_formats::scenario::read("buses", text.as_bytes(), &catalogue);
    let mut game = opened.unwrap_or_else(|error| panic!("{error}")).game;
    let (end, started) = (game.clock().now() + DAY / 2, ThreadTime::now());
    while game.clock().now() < end {
        game.tick();
    }
    let seconds = started.elapsed().as_secs_f64();
    println!(
        "{} people, {} stops, {} buses out, {} arrivals: {seconds:.2} s, {:.0} times train time",
        game.population(),
        game.world().stations().count(),
        game.fleet().iter().filter(|it| it.place.is_some()).count(),
        game.passengers().census().arrived,
        game.clock().tick as f64 * TICK_SECONDS / seconds,
    );
}

//! Times a day with 200 stations and 500 trains, in a city of 86,184 people and in one of
//! 1,583,954. Given a path, it also writes the larger one's scenario there.
//!
//! Ten routes run east and west on the ground, and ten north and south on viaducts. Each has a local
//! and an express on the same two tracks, and people change on foot where routes cross.

use cpu_time::ThreadTime;
use ensen_content::Content;
use ensen_sim::{DAY, TICK_SECONDS};

/// As the program has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUTES: i32 = 10;
const PITCH: i32 = 40;
const MARGIN: i32 = 40;

fn scenario(radius: f32, density: f32) -> String {
    let (mut tracks, mut stations, mut lines, mut towns) =
        <(String, String, String, String)>::default();
    let place = |index: i32| MARGIN + index * PITCH;
    for (is_raised, route) in [false, true]
        .into_iter()
        .flat_map(|is_raised| (0..ROUTES).map(move |route| (is_raised, route)))
    {
        // Along the route, and across it from its outward track.
        let tile = |along: i32, across: i32| match is_raised {
            false => format!("{along}, {}", place(route) + across),
            true => format!("{}, {along}", place(route) - across),
        };
        let (level, first, last) =
            (if is_raised { 5 } else { 1 }, place(0) - 12, place(ROUTES - 1) + 24);
        let corners =
            [(first + 6, 0), (last, 0), (last, 3), (first, 3), (first, 0), (first + 5, 0)];
        let through =
            corners.map(|(along, across)| format!("({}, {level}),", tile(along, across))).concat();
        tracks += &format!("(through: [{through}], one_way: true),\n");
        let name = |stop: i32| format!("\"{}{route}-{stop}\"", if is_raised { 'N' } else { 'E' });
        for stop in 0..ROUTES {
            let platform = |across: i32| {
                format!(
                    "(from: ({}), to: ({})),",
                    tile(place(stop) + 5, across),
                    tile(place(stop) + 12, across)
                )
            };
            stations +=
                &format!("(name: {}, platforms: [{}{}]),\n", name(stop), platform(0), platform(3));
        }
        for (kind, every, trains) in [("local", 1, 18), ("express", 3, 7)] {
            let stops: Vec<String> = (0..ROUTES).step_by(every).map(name).collect();
            lines += &format!(
                "(name: \"{is_raised} {route} {kind}\", stops: [{}], stock: \"subway\", cars: 8, trains: {trains}),\n",
                stops.join(", ")
            );
        }
    }
    for (x, y) in (0..ROUTES).flat_map(|x| (0..ROUTES).map(move |y| (place(x) + 5, place(y) + 6))) {
        towns += &format!(
            "(name: \"{x} {y}\", at: ({x}, {y}), radius: {radius}, density: {density}),\n"
        );
    }
    let side = place(ROUTES);
    format!(
        "(version: 1, size: ({side}, {side}), start: \"05:00\", tracks: [{tracks}], stations: [{stations}], towns: [{towns}], lines: [{lines}])"
    )
}

fn main() {
    let catalogue = Content::built_in().expect("the content loads").catalogue;
    let texts = [scenario(8.4, 0.3), scenario(21.0, 0.95)];
    if let Some(path) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        std::fs::write(path, &texts[1]).expect("the path can be written");
    }
    for text in texts {
        let opened = ensen_formats::scenario::read("city", text.as_bytes(), &catalogue);
        let mut game = opened.unwrap_or_else(|error| panic!("{error}")).game;
        let (people, end) = (game.population(), game.clock().now() + DAY);
        let (started, mut worst) = (ThreadTime::now(), 0.0_f64);
        let mut lap = started;
        while game.clock().now() < end {
            game.tick();
            let before = std::mem::replace(&mut lap, ThreadTime::now());
            worst = worst.max(lap.duration_since(before).as_secs_f64());
        }
        let (seconds, census) = (started.elapsed().as_secs_f64(), game.passengers().census());
        let on_track =
            game.fleet().ids().filter(|&id| game.rail().reservation(id).next().is_some()).count();
        println!(
            "{people} people growing to {}, {} stations, {on_track} trains, {} arrivals: {seconds:.2} s, {:.0} times train time, worst tick {:.2} ms",
            game.population(),
            game.world().stations().count(),
            census.arrived,
            game.clock().tick as f64 * TICK_SECONDS / seconds,
            worst * 1000.0,
        );
    }
}

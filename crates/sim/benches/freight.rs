//! How fast a game runs with 250 and with 1,000 freight lines, each from a quarry to a cement works.

use std::time::Instant;

use ensen_content::Content;
use ensen_sim::TICKS_PER_SECOND;

/// As the program has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SECONDS: u64 = 3600;

fn main() {
    let catalogue = Content::built_in().unwrap().catalogue;
    for count in [250, 1000] {
        let mut lists = [const { String::new() }; 4];
        for index in 0..count {
            let (x, y) = (8 + index % 10 * 100, 8 + index / 10 * 10);
            lists[0] += &format!("(through: [({x}, {y}), ({}, {y})]),", x + 87);
            for (end, x, kind) in [("A", x, "quarry"), ("B", x + 80, "cement_works")] {
                lists[1] += &format!(
                    "(name: \"{index}{end}\", style: Freight, platforms: [(from: ({x}, {y}), to: ({}, {y}))]),",
                    x + 7
                );
                lists[2] += &format!("(kind: \"industry/{kind}\", at: ({x}, {})),", y + 2);
            }
            lists[3] += &format!(
                "(name: \"{index}\", stops: [\"{index}A\", \"{index}B\"], stock: \"electric_loco\", cars: 1, wagons: [(\"hopper\", 10)]),"
            );
        }
        let [tracks, stations, structures, lines] = lists;
        let text = format!(
            "(version: 2, size: (1024, 1024), tracks: [{tracks}], stations: [{stations}], structures: [{structures}], lines: [{lines}])"
        );
        let mut game =
            ensen_formats::scenario::read("bench", text.as_bytes(), &catalogue).unwrap().game;
        let (started, mut slowest) = (Instant::now(), 0.0_f64);
        for _ in 0..SECONDS * TICKS_PER_SECOND {
            let tick = Instant::now();
            game.tick();
            slowest = slowest.max(tick.elapsed().as_secs_f64());
        }
        let (pace, tonnes) =
            (SECONDS as f64 / started.elapsed().as_secs_f64(), game.freight().delivered_lately());
        println!(
            "{count} lines: {pace:.0} times train time, slowest tick {:.1} ms, {tonnes} t delivered",
            1000.0 * slowest
        );
    }
}

//! Times what the window works out for one preview, in a dense city with lines in service.

use cpu_time::ThreadTime;
use ensen_content::Content;
use ensen_planning::{StationDesign, anchor_of_part};
use ensen_sim::{Actor, Command, Game};
use ensen_world::{Anchor, Layout, Order, Refusal, RoadWish, TileRect, TrackWish};

/// As the program has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const CITY: &str = r#"(version: 2, size: (256, 256), money: 1000000000,
    tracks: [(through: [(20, 128), (236, 128)]), (through: [(20, 129), (236, 129)]),
        (through: [(29, 128), (31, 128), (32, 129), (34, 129)]), (through: [(222, 128), (224, 128), (225, 129), (227, 129)])],
    stations: [
        (name: "A", platforms: [(from: (20, 128), to: (25, 128)), (from: (20, 129), to: (25, 129), side: Right)]),
        (name: "B", platforms: [(from: (125, 128), to: (130, 128)), (from: (125, 129), to: (130, 129), side: Right)]),
        (name: "C", platforms: [(from: (231, 128), to: (236, 128)), (from: (231, 129), to: (236, 129), side: Right)])],
    towns: [(name: "City", at: (128, 128), radius: 120, density: 1.0)],
    lines: [(name: "Line", stops: ["A", "B", "C"], stock: "subway", cars: 6, trains: 8)])"#;

/// `propose` is asked for each of 40 places of the pointer.
fn time(game: &Game, name: &str, propose: impl Fn(i32) -> Result<Order, Refusal>) {
    let mut accepted = 0;
    let mut times: Vec<f64> = (0..40)
        .map(|step| {
            let started = ThreadTime::now();
            if let Ok(command) = propose(step).map(Command::Commission) {
                match game.prepare(Actor::PLAYER, &command) {
                    Ok(effect) => {
                        accepted += usize::from(
                            effect.edit().is_some_and(|it| game.lines_cut_by(it).is_empty()),
                        )
                    }
                    Err(_) => drop(std::hint::black_box(game.obstacles(&command))),
                }
            }
            started.elapsed().as_secs_f64() * 1000.0
        })
        .collect();
    times.sort_by(f64::total_cmp);
    println!(
        "{name}: median {:.1} ms, worst {:.1} ms, {accepted} of 40 can be built",
        times[20], times[39]
    );
}

fn main() {
    let catalogue = Content::built_in().expect("the content loads").catalogue;
    let opened = ensen_formats::scenario::read("city", CITY.as_bytes(), &catalogue);
    let mut game = opened.unwrap_or_else(|error| panic!("{error}")).game;
    (0..400).for_each(|_| game.tick());
    let (world, at) = (game.world(), |x, y| Anchor { at: (x, y).into(), level: 1 });
    println!("{} people", game.population());
    let wish = TrackWish { is_double: true, may_rework: true, ..TrackWish::default() };
    let track = |ends, wish| world.find_track_by(ends, &[], wish).map(Order::Track);
    time(&game, "double track", |step| track([at(90, 90), at(110 + step, 70 + step)], wish));
    time(&game, "double junction", |step| {
        track([at(70, 129), at(90 + step, 170 - step / 2)], wish)
    });
    time(&game, "flying junction", |step| {
        track([at(70, 129), at(100 + step, 175 - step / 2)], TrackWish { is_flying: true, ..wish })
    });
    time(&game, "add a track", |step| Ok(Order::Widen([at(50, 128), at(75 + step, 128)])));
    time(&game, "raise", |step| Ok(Order::RaiseStretch([at(50, 128), at(70 + step, 128)], 3)));
    let design =
        StationDesign { layout: Layout::Overtaking, length: 8, ..StationDesign::default() };
    time(&game, "new station", |step| {
        design.near(world, at(160 + step, 128), world.way_at(at(160 + step, 128)))
    });
    let part = anchor_of_part(world, &world.station_parts(ensen_world::StationId(1))[0]);
    time(&game, "rebuild", |step| {
        StationDesign { length: 6 + step as u8 / 4, ..design }.rebuild(
            world,
            part,
            None,
            3 * (step % 2) as i16,
        )
    });
    time(&game, "move", |step| design.rebuild(world, part, Some(at(140 + step, 128)), 0));
    let street = |x, y| {
        let mut near = TileRect::of((x, y).into()).grown(4).tiles();
        near.find(|&at| world.tile(at).is_some_and(|it| it.ground.is_road()))
            .expect("a city has streets")
    };
    let avenue = RoadWish { kind: ensen_world::road::RoadKind::Avenue, ..RoadWish::default() };
    time(&game, "avenue", |step| {
        world.find_road(street(90, 90), street(110 + step, 140 + step), avenue).map(Order::Roadway)
    });
}

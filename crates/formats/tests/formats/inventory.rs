//! All that a game holds, as lines of text that do not depend on how the catalogue is numbered.
//! The `.txt` files among the fixtures are these lines, as the released program gave them.

use std::collections::BTreeMap;

use ensen_sim::{AccountId, Game, LedgerCategory};
use ensen_world::{Cover, World};

/// FNV-1a, which no upgrade of a library can change.
fn checksum(items: impl Iterator<Item = String>) -> String {
    let mut count = 0;
    let bytes = items.inspect(|_| count += 1).flat_map(String::into_bytes);
    let sum = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |sum, byte| {
        (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{count}, checksum {sum:016x}")
}

pub fn map(world: &World) -> Vec<String> {
    let catalogue = world.catalogue();
    let tiles = world.area().tiles().filter_map(|at| world.tile(at)).map(|tile| {
        let trees = tile.cover.as_trees();
        let trees = trees.map(|(kind, count)| (&catalogue.trees[usize::from(kind)].name, count));
        let is_built = tile.cover == Cover::BUILT;
        format!("{:?} {} {} {trees:?} {is_built}", tile.corners(), tile.water, tile.ground.0)
    });
    let buildings = world.structures().map(|it| {
        let (name, plot) = (&catalogue.structure(it.kind).name, it.footprint(catalogue));
        let (from, to) = (plot.min, plot.max);
        format!(
            "{name} {from} {to} {} {:?} {} {}",
            it.level,
            it.facing,
            it.variant,
            it.owner.is_some()
        )
    });
    let track = world.network().pieces().map(|(_, it)| {
        let ends = [it.start, it.end()]
            .map(|end| format!("{} {} {}", end.tile(), end.heading.eighths(), end.level));
        let platform = it.platform.map(|it| (world.station_name(it.station), it.style, it.sides));
        let rules = it.rules.map(|rules| (rules.signal, rules.is_barred));
        format!("{ends:?} {:.3} {:?} {platform:?} {rules:?}", it.length_m(), it.bed)
    });
    let mut lines = vec![
        format!("land: {}", checksum(tiles)),
        format!("buildings: {}", checksum(buildings)),
        format!("track: {}", checksum(track)),
    ];
    lines.extend(world.towns().iter().map(|town| format!("town {:?} at {}", town.name, town.at)));
    lines.extend(world.stations().map(|(id, station)| {
        format!("station {:?}: {} platforms", station.name, world.network().platforms(id).len())
    }));
    lines
}

pub fn game(game: &Game) -> Vec<String> {
    [map(game.world()), rules(game), railway(game), people(game), money(game)].concat()
}

fn rules(game: &Game) -> Vec<String> {
    let (rules, clock, stock) = (game.rules(), game.clock(), &game.world().catalogue().stock);
    let offered: Vec<_> = rules.stock.iter().map(|&kind| &stock[usize::from(kind)].name).collect();
    let titles: Vec<_> =
        rules.translations.iter().map(|(tag, words)| (tag, &words.title)).collect();
    let news = game.news().map(|news| format!("{} {}", news.number, news.time));
    vec![
        format!("title: {:?} {titles:?} {:?}", rules.title, rules.description),
        format!("clock: tick {}, at {}, rate {}", clock.tick, clock.now(), clock.rate),
        format!("goals: {:?} by day {:?}: {:?}", rules.goals, rules.deadline, game.outcome()),
        format!("offered: {offered:?}, credit {}", rules.credit),
        format!("news: {}", checksum(news)),
    ]
}

fn railway(game: &Game) -> Vec<String> {
    let world = game.world();
    let lines = game.lines().map(|(_, line)| {
        let stops = line.stops.iter().map(|stop| {
            let name = world.station_name(stop.station);
            (name, stop.dwell, stop.dwell_back, &stop.platforms, stop.hold.is_some())
        });
        let departures = line.timetable.iter().flat_map(|timetable| timetable.after(0));
        let week = departures.take_while(|&time| time < 7 * 86_400).map(|time| time.to_string());
        format!(
            "line {:?} {:?}: {} of {} x {}, circular {}, {:?}, departures {}",
            line.name,
            line.colour,
            line.trains,
            line.formation.stock(world.catalogue()).name,
            line.formation.cars,
            line.is_circular,
            stops.collect::<Vec<_>>(),
            checksum(week),
        )
    });
    let trains = game.fleet().ids().map(|id| {
        let (status, front) = (game.rail().status(id).unwrap(), game.rail().front_car(id, 1.0));
        let place = front.map(|car| {
            let (at, bound_for) = (car.position, world.station_name(status.station));
            format!("({:.2}, {:.2}) at {:.1} km/h for {bound_for}", at.x, at.y, status.speed_kmh)
        });
        let (name, load) = (game.rail().train_name(id), game.fleet()[id].load());
        format!("train {name:?}: {place:?}, {load} aboard, held {}", status.is_held)
    });
    lines.chain(trains).collect()
}

fn people(game: &Game) -> Vec<String> {
    let (world, census) = (game.world(), game.passengers().census());
    let waiting = world.stations().filter_map(|(id, station)| {
        let life = game.passengers().life_at(id)?;
        let by_name = life.waiting.iter().map(|&(to, count)| (world.station_name(to), count));
        let by_name: BTreeMap<_, _> = by_name.collect();
        Some(format!("waiting at {:?}: {by_name:?}, footfall {}", station.name, life.footfall))
    });
    let counts = format!(
        "people: {} live here, {} set out, {} arrived, {} gave up, {} travelling",
        game.population(),
        census.set_out,
        census.arrived,
        census.gave_up,
        game.passengers().travelling()
    );
    waiting.chain([counts]).collect()
}

fn money(game: &Game) -> Vec<String> {
    let company = game.company();
    // Version 1 had no freight and no grants.
    let is_used = |it: &LedgerCategory| {
        ![LedgerCategory::Freight, LedgerCategory::Grants].contains(it) || company.today[*it] != 0
    };
    let categories = Vec::from_iter(LedgerCategory::ALL.into_iter().filter(is_used));
    let books = company.days.iter().chain([&company.today]);
    let books =
        books.map(|day| format!("{:?}", categories.iter().map(|&it| day[it]).collect::<Vec<_>>()));
    let hours = company.samples.iter().map(|it| {
        format!("{:?}", (it.time, it.worth, it.population, it.profit, it.arrived, it.gave_up))
    });
    let accounts = company.accounts.iter().filter_map(|(holder, account)| {
        let name = match *holder {
            AccountId::Line(id) => game.line(id)?.name.clone(),
            AccountId::Station(id) => game.world().station(id)?.name.clone(),
            AccountId::Business(id) => game.economy().place_of(id)?.to_string(),
        };
        let days = account.days.iter().chain([&account.today]);
        let days: Vec<_> = days.map(|day| (day.income, day.costs, day.people)).collect();
        Some(format!("{name} {days:?}"))
    });
    vec![
        format!("cash {}, loan {}, fares {}", game.money(), company.loan, company.fares),
        format!("nights in debt: {:?}", company.nights_in_debt),
        format!("days in the books: {}", checksum(books)),
        format!("hours in the books: {}", checksum(hours)),
        format!("accounts: {}", checksum(accounts)),
        format!("land owned: {}", checksum(company.land.iter().map(|at| at.to_string()))),
    ]
}

/// All that a scenario decides, whatever the order and the direction in which its track was laid.
pub fn scenario(game: &Game) -> std::collections::BTreeSet<String> {
    let (world, network) = (game.world(), game.world().network());
    let tiles = world.area().tiles().map(|at| format!("{at} {:?}", world.tile(at).unwrap()));
    let buildings = world.structures().map(|it| format!("{it:?}"));
    let track = network.pieces().flat_map(|(_, it)| [*it, it.reversed()]).map(|it| {
        let platform = it.platform.map(|it| (world.station_name(it.station), it.style, it.sides));
        format!(
            "{:?} {:?} {} {:?} {:?} {platform:?}",
            it.start, it.shape, it.rise, it.bed, it.rules
        )
    });
    let platforms = world.stations().flat_map(|(id, station)| {
        network.platforms(id).into_iter().enumerate().map(move |(number, ways)| {
            let first = ways
                .iter()
                .map(|way| network[way.piece()].start)
                .map(|it| (it.tile(), it.level))
                .min();
            format!("platform {number} of {:?} at {first:?}", station.name)
        })
    });
    let towns = world.towns().iter().map(|town| format!("town {:?} at {}", town.name, town.at));
    let fresh = game.afresh();
    let lines = fresh.lines().map(|(_, line)| {
        let stops: Vec<_> = line
            .stops
            .iter()
            .map(|it| {
                (
                    fresh.world().station_name(it.station),
                    it.dwell,
                    it.dwell_back,
                    &it.platforms,
                    it.hold,
                )
            })
            .collect();
        format!("{:?} {stops:?}", ensen_sim::Line { stops: Vec::new(), ..line.clone() })
    });
    let all = tiles.chain(buildings).chain(track).chain(platforms).chain(towns).chain(lines);
    all.chain([format!("{:?}", game.rules())]).collect()
}

#[track_caller]
pub fn assert_same_scenario(found: &Game, wanted: &Game, context: &str) {
    let [found, wanted] = [found, wanted].map(scenario);
    let unlike: Vec<_> = found.symmetric_difference(&wanted).take(6).collect();
    assert!(unlike.is_empty(), "{unlike:#?}\n{context}");
}

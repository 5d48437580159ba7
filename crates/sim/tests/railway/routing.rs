//! The ways that lines are given, and the order of their stops.

use ensen_sim::{Actor, Command, Game, LineId, Stop};
use ensen_world::Order;
use ensen_world::track::Way;
use pathfinding::directed::dijkstra::dijkstra;

use crate::layouts::{corridor, map, save_and_load, train};
use crate::player::Player;

/// Six one-way rows and six columns, each way in turn, with a turn into the other at each crossing.
/// Every row has a station in each block.
fn grid() -> Game {
    let (mut tracks, mut stations) = (String::new(), String::new());
    let (place, sense) = (|route: i32| 20 + 40 * route, |route: i32| 1 - route % 2 * 2);
    let mut lay =
        |points: &[(i32, i32)]| tracks += &format!("(through: {points:?}, one_way: true),");
    for route in 0..6 {
        let [from, to] = [120 - 112 * sense(route), 120 + 112 * sense(route)];
        lay(&[(from, place(route)), (to, place(route))]);
        lay(&[(place(route), to), (place(route), from)]);
    }
    for (column, row) in (0..6).flat_map(|column| (0..6).map(move |row| (column, row))) {
        let (x, y) = (place(column), place(row));
        for turn in [[(-10, 0), (-6, 0), (0, 6), (0, 10)], [(0, -10), (0, -6), (6, 0), (10, 0)]] {
            lay(&turn.map(|(along, down)| (x + sense(row) * along, y - sense(column) * down)));
        }
        if column < 5 {
            let platform = format!("(from: ({}, {y}), to: ({}, {y}))", x + 18, x + 22);
            stations += &format!("(name: \"{}\", platforms: [{platform}]),", column * 6 + row);
        }
    }
    let text =
        format!("(version: 1, size: (240, 240),  tracks: [{tracks}], stations: [{stations}])");
    ensen_formats::scenario::read("grid", text.as_bytes(), map("").world().catalogue())
        .unwrap()
        .game
}

#[test]
fn a_round_among_many_junctions_is_as_short_as_a_plain_search_finds() {
    let empty = grid();
    let network = empty.world().network();
    let metres = |way: Way| network[way.piece()].length_m() as u64;
    let is_open = |way: &Way| !network.rules(*way).is_barred;
    let berth = |name: &str| {
        let first = network.platforms(empty.clone().id(name))[0][0];
        [first, first.reversed()].into_iter().find(is_open).unwrap()
    };
    let shortest = |from: &str, to: &str| {
        let onward = |way: &Way| {
            network.after(*way).iter().copied().filter(is_open).map(|next| (next, metres(next)))
        };
        let goal = berth(to);
        dijkstra(&berth(from), onward, |way| *way == goal).unwrap().1
    };
    for (from, to) in (0..30).map(|from| (from.to_string(), ((from * 7 + 11) % 30).to_string())) {
        let mut game = empty.clone();
        game.line_with(&[&from, &to], 0, |line| line.is_circular = true).unwrap();
        game.tick();
        let round: u64 = game.rail().route(LineId(0)).unwrap().unwrap().ways().map(metres).sum();
        let least = shortest(&from, &to) + shortest(&to, &from);
        // Curves are worth a few metres' detour.
        assert!((least..least * 103 / 100).contains(&round), "{from} and {to}: {round}, {least}");
    }
}

#[test]
fn an_added_stop_goes_where_it_lies_along_the_line() {
    let mut game = corridor(0.1);
    game.open_line(&["B", "D"], 0);
    let mut line = game.line(LineId(0)).unwrap().clone();
    for name in ["C", "A"] {
        line.add_stop(game.id(name), game.world());
    }
    let names = line.stops.iter().map(|stop| game.world().station_name(stop.station));
    assert_eq!(names.collect::<String>(), "ABCD");
}

#[test]
fn a_line_that_is_changed_while_paused_shows_the_plan_that_it_will_get() {
    let mut game = corridor(0.1);
    game.open_line(&["A", "B"], 1);
    game.tick();
    assert_eq!(game.rail().services_ahead(LineId(0)), None);
    let mut line = game.line(LineId(0)).unwrap().clone();
    line.add_stop(game.id("D"), game.world());
    game.apply(Actor::PLAYER, &Command::SetLine(LineId(0), Some(line))).unwrap();
    let ahead = game.rail().services_ahead(LineId(0)).unwrap()[&LineId(0)].route.clone().unwrap();
    assert_ne!(game.rail().route(LineId(0)), Some(Ok(&ahead)));
    game.tick();
    assert_eq!(game.rail().route(LineId(0)), Some(Ok(&ahead)));
}

#[test]
fn many_lines_go_round_a_gap_at_once_and_all_come_back_soon_after_it_is_mended() {
    let mut game = grid();
    (0..40).for_each(|_| {
        drop(game.line_with(&["2", "26"], 0, |line| line.is_circular = true).unwrap())
    });
    game.tick();
    let gap = game.piece((113, 100));
    let crossing = |game: &Game| {
        let plans = game.lines().map(|(id, _)| game.rail().route(id).unwrap().unwrap());
        plans.filter(|plan| plan.ways().any(|way| way.piece() == gap)).count()
    };
    assert_eq!(crossing(&game), 40);
    let mut undo = game.build(Order::Lift(gap)).unwrap().unwrap();
    game.tick();
    assert_eq!(crossing(&game), 0);
    game.undo(&mut undo).unwrap();
    game.tick();
    assert!((1..40).contains(&crossing(&game)));
    let mut game = save_and_load(&game);
    game.run(1);
    assert_eq!(crossing(&game), 40);
}

#[test]
fn a_train_on_a_detour_never_takes_lifted_track_however_many_lines_are_to_be_planned() {
    let mut game = grid();
    for (stops, trains) in [(["2", "26"], 0); 20].into_iter().chain([(["0", "6"], 1)]) {
        game.line_with(&stops, trains, |line| line.is_circular = true).unwrap();
    }
    game.run(20);
    let stray = train(0);
    let mut line = game.line(LineId(20)).unwrap().clone();
    line.stops = ["23", "29"].map(|name| Stop::at(game.id(name))).into();
    game.apply(Actor::PLAYER, &Command::SetLine(LineId(20), Some(line))).unwrap();
    let busy = game.piece((113, 100));
    for _ in 0..200 {
        game.tick();
        let mut trial = game.clone();
        let last = game.rail().reservation(stray).last().unwrap();
        let ahead: Vec<_> =
            game.world().network().after(last).iter().map(|way| way.piece()).collect();
        for &piece in ahead.iter().chain([&busy]) {
            trial.build(Order::Lift(piece)).unwrap();
        }
        trial.tick();
        assert!(ahead.iter().all(|&piece| trial.rail().holder(piece).is_none()));
    }
}

#[test]
fn a_route_that_its_train_cannot_run_is_refused_with_the_reason() {
    use ensen_sim::{Actor, Command, CommandError, RouteError};

    let spiral = "tracks: [(through: [(2, 30), (33, 30), (33, 27), (30, 27), (30, 60)], radius: 1)], stations: [
        (name: \"A\", platforms: [(from: (2, 30), to: (17, 30))]), (name: \"B\", platforms: [(from: (30, 45), to: (30, 60))])]";
    let outcomes = [4, 16].map(|cars| {
        map(spiral).line_with(&["A", "B"], 1, |line| line.formation.cars = cars).map(drop)
    });
    assert!(
        matches!(outcomes, [Ok(()), Err(CommandError::Route(RouteError::TooTight { .. }))]),
        "{outcomes:?}"
    );

    let mut weak = ensen_world::Catalogue::clone(map("").world().catalogue());
    weak.stock[0].effort_kn = 8.0;
    let hill = |version: u32| {
        let text = format!(
            "(version: {version}, size: (120, 30), tracks: [(through: [(2, 10, 1), (20, 10, 1), (90, 10, 34), (115, 10, 34)])],
            stations: [(name: \"Foot\", platforms: [(from: (2, 10), to: (9, 10))]), (name: \"Top\", platforms: [(from: (100, 10), to: (107, 10))])],
            lines: [(name: \"L\", stops: [\"Foot\", \"Top\"], stock: \"commuter\", cars: 4)])"
        );
        ensen_formats::scenario::read("hill", text.as_bytes(), &weak.clone().into())
    };
    assert!(
        hill(2)
            .err()
            .unwrap()
            .to_string()
            .contains("too weak for the climb from \"Foot\" to \"Top\"")
    );
    // A version 1 file still opens, with its line reported, and stronger trains mend that.
    let mut game = hill(1).unwrap().game;
    let (id, error) = game.rail().broken_lines().next().unwrap();
    assert!(matches!(error, RouteError::TooSteep { .. }));
    let mut line = game.line(id).unwrap().clone();
    line.formation.stock = 1;
    game.apply(Actor::PLAYER, &Command::SetLine(id, Some(line))).unwrap();
    assert_eq!(game.rail().broken_lines().count(), 0);
}

#[test]
fn trains_keep_to_the_side_that_the_scenario_says() {
    let mut game = crate::layouts::double_track();
    game.open_line(&["A", "B"], 1);
    let rows = [ensen_sim::Side::Left, ensen_sim::Side::Right].map(|keep| {
        let rules = ensen_sim::ScenarioRules { keep, ..game.rules().clone() };
        game.apply(Actor::Editor, &Command::SetRules(rules.into())).ok();
        let mut game =
            Game::from_stored(game.world().clone(), game.afresh().started().to_stored()).unwrap();
        game.run_until(|game| crate::player::east(game, train(0)) > 75.0);
        game.rail().front_car(train(0), 1.0).unwrap().position.y as i32
    });
    assert_eq!(rows, [20, 21], "going east, north is on the left");
}

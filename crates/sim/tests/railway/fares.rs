//! People pay what they agreed to, once for the whole journey.

use ensen_sim::{Actor, Command, Event, Game, LedgerCategory, Payment};
use ensen_world::TileRect;

use crate::layouts::{corridor, map};
use crate::player::Player;

fn set_fares(game: &mut Game, percent: u16) {
    game.apply(Actor::PLAYER, &Command::SetFares(percent)).ok();
}

fn fares_paid(game: &Game) -> impl Iterator<Item = &Payment> {
    game.events().iter().filter_map(|event| match event {
        Event::Paid(payment) if payment.category == LedgerCategory::Fares => Some(payment),
        _ => None,
    })
}

/// Two towns 46 tiles apart, with the railway between them going far round by `Mid`.
fn horseshoe(lines: &[&[&str]]) -> Game {
    let town = |y| format!("(name: \"{y}\", at: (14, {y}), radius: 6, density: 1)");
    let mut game = map(&format!("start: \"06:00\", towns: [{}, {}]", town(15), town(47)));
    game.lay((10, 8), (103, 8), false).unwrap();
    game.lay((10, 54), (50, 54), false).unwrap();
    game.lay((50, 54), (88, 8), false).unwrap();
    for (name, at, tracks) in [("A", (10, 8), 1), ("Mid", (100, 8), 2), ("B", (10, 54), 1)] {
        game.station(name, at, tracks).unwrap();
    }
    // So that nobody comes to live at Mid.
    let fields = TileRect::spanning((70, 0).into(), (133, 63).into());
    game.apply(Actor::PLAYER, &Command::BuyLand(fields)).unwrap();
    lines.iter().for_each(|stops| game.open_line(stops, 1));
    game
}

#[test]
fn a_journey_costs_the_same_with_a_change_as_without() {
    for lines in [&[&["A", "Mid", "B"][..]][..], &[&["A", "Mid"], &["Mid", "B"]]] {
        let mut game = horseshoe(lines);
        // Nobody sets out in the small hours, so every journey is over by then.
        game.pass(22);
        let (census, paid) = (
            game.passengers().census(),
            game.company().days[0][LedgerCategory::Fares]
                + game.company().today[LedgerCategory::Fares],
        );
        let each = paid as f64 / census.arrived as f64;
        assert!(census.arrived > 30, "{lines:?}: {census:?}");
        assert!((each - (6.0 + 0.2 * 46.0)).abs() < 1.0, "{lines:?}: {each} from {census:?}");
    }
}

#[test]
fn those_on_their_way_do_not_pay_a_new_fare() {
    let mut game = corridor(0.6);
    game.open_line(&["A", "B", "C", "D"], 3);
    set_fares(&mut game, 25);
    game.pass(2);
    let mut paid = 0;
    for _ in 0..6000 {
        // As dear as can be, for just the ticks in which a train arrives.
        let mut dear = game.clone();
        game.tick();
        if fares_paid(&game).next().is_some() {
            set_fares(&mut dear, 300);
            dear.tick();
            assert!(fares_paid(&dear).eq(fares_paid(&game)));
            paid += fares_paid(&game).map(|payment| payment.sum).sum::<i64>();
        }
    }
    assert!(paid > 500, "{paid}");
}

#[test]
fn a_moment_of_cheap_fares_makes_no_place_more_attractive() {
    let mut steady = corridor(0.6);
    steady.open_line(&["A", "B", "C", "D"], 3);
    set_fares(&mut steady, 300);
    steady.pass(72);
    let mut cheating = steady.clone();
    set_fares(&mut cheating, 25);
    let access = [&mut steady, &mut cheating].map(|game| {
        game.run(120);
        game.demand().stations().map(|(_, station)| station.access).sum::<f32>()
    });
    assert!(access[1] < 1.1 * access[0], "{access:?}");
}

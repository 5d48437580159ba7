//! Every cost follows the time for which a thing was held, not what there was on the hour.

use ensen_sim::{Actor, Command, Game, History, LedgerCategory, Line, LineId, Timetable};
use ensen_world::{Order, Structure, TileRect};

use crate::layouts::{CATALOGUE, corridor, save_and_load};
use crate::player::Player;

const HOUR_TICKS: u64 = 2400;

/// What a command costs in a category over ten hours, if it holds for only some ticks of each.
fn cost(
    command: impl Fn(&Game) -> Command,
    category: LedgerCategory,
    held: std::ops::Range<u64>,
) -> i64 {
    let (mut game, mut history) = (corridor(0.0), History::default());
    game.line_with(&["A", "D"], 0, |line| line.timetable = Some(Timetable::default())).unwrap();
    let mut without = game.clone();
    for tick in 0..10 * HOUR_TICKS {
        if tick % HOUR_TICKS == held.start {
            let command = command(&game);
            history.apply(&mut game, Actor::PLAYER, &command).unwrap();
        }
        game.tick();
        without.tick();
        if (tick + 1) % HOUR_TICKS == held.end % HOUR_TICKS && history.can_undo() {
            history.undo(&mut game).unwrap();
        }
        if tick == 3 * HOUR_TICKS + 1300 {
            game = save_and_load(&game);
        }
    }
    without.company().today[category] - game.company().today[category]
}

#[track_caller]
fn check_follows_time(command: impl Fn(&Game) -> Command, category: LedgerCategory) -> i64 {
    let whole = cost(&command, category, 0..HOUR_TICKS);
    assert!(whole > 300, "{whole}");
    // Given up just before each hour, held only just before it, and held only in between.
    for held in [0..HOUR_TICKS - 40, HOUR_TICKS - 40..HOUR_TICKS, 600..1200] {
        let fair = whole * (held.end - held.start) as i64 / HOUR_TICKS as i64;
        let paid = cost(&command, category, held.clone());
        // Each hour's bills are rounded.
        assert!((paid - fair).abs() <= 20, "{held:?}: {paid} in place of {fair}");
    }
    whole
}

#[test]
fn interest_runs_for_as_long_as_the_loan() {
    let interest = check_follows_time(|_| Command::Borrow(480_000), LedgerCategory::Interest);
    assert_eq!(interest, 480_000 / 100 * 10 / 24);
}

#[test]
fn trains_cost_money_for_as_long_as_they_are_owned() {
    let buy = |game: &Game| {
        let line = Line { trains: 9, ..game.line(LineId(0)).unwrap().clone() };
        Command::SetLine(LineId(0), Some(line))
    };
    check_follows_time(buy, LedgerCategory::Running);
}

#[test]
fn track_is_kept_up_for_as_long_as_it_lies() {
    let lay = |game: &Game| {
        let [from, to] =
            [(4, 50), (150, 50)].map(|at| ensen_world::Anchor { at: at.into(), level: 1 });
        Command::Build(Order::Track(
            game.world().find_track(from, to, ensen_world::TrackWish::usual(true)).unwrap(),
        ))
    };
    check_follows_time(lay, LedgerCategory::Upkeep);
}

#[test]
fn staff_are_paid_for_as_long_as_their_shop_stands() {
    let kind = CATALOGUE.find_structure("supermarket").unwrap();
    let first = Structure::new(kind, (70, 50).into(), Default::default(), 0);
    check_follows_time(
        |_| Command::Build(Order::Raise { first, last: first.at }),
        LedgerCategory::Staff,
    );
}

#[test]
fn a_sold_train_frees_its_track_at_once() {
    let mut game = corridor(0.0);
    game.open_line(&["A", "D"], 1);
    game.run(60);
    let area = TileRect::spanning((12, 20).into(), (45, 21).into());
    assert!(game.build(Order::Demolish { area, underground: false }).is_err());
    game.apply(Actor::PLAYER, &Command::SetLine(LineId(0), None)).unwrap();
    game.build(Order::Demolish { area, underground: false }).unwrap();
}

//! The books, the bank and the businesses.

use ensen_sim::{AccountId, Actor, Command, CommandError, Game, LedgerCategory, Outcome, Story};
use ensen_world::{Obstacle, Order, Structure, TileRect};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::inspector;
use crate::layouts::{CATALOGUE, corridor, save_and_load};
use crate::player::Player;

fn with_money(mut game: Game, money: i64) -> Game {
    game.apply(
        Actor::Editor,
        &Command::SetRules(Box::new(ensen_sim::ScenarioRules { money, ..game.rules().clone() })),
    )
    .unwrap();
    game.afresh().started()
}

fn busy(money: i64) -> Game {
    let mut game = corridor(0.6);
    game.open_line(&["A", "B", "C", "D"], 3);
    with_money(game, money)
}

fn raise(name: &str, at: (i32, i32)) -> Command {
    let first =
        Structure::new(CATALOGUE.find_structure(name).unwrap(), at.into(), Default::default(), 0);
    Command::Build(Order::Raise { first, last: first.at })
}

#[test]
fn the_books_add_up_to_the_cash_and_the_accounts_to_the_books() {
    let mut game = busy(500_000);
    for command in [
        Command::Borrow(80_000),
        raise("supermarket", (50, 16)),
        Command::BuyLand(TileRect::spanning((90, 10).into(), (94, 14).into())),
    ] {
        game.apply(Actor::PLAYER, &command).unwrap();
    }
    game.pass(40);
    inspector::check_books(&game);
    let company = game.company();
    let income = |is_meant: fn(&AccountId) -> bool| -> i64 {
        company
            .accounts
            .iter()
            .filter(|(holder, _)| is_meant(holder))
            .map(|(_, account)| account.today.income)
            .sum()
    };
    assert_eq!(
        [
            income(|h| matches!(h, AccountId::Line(_))),
            income(|h| matches!(h, AccountId::Station(_)))
        ],
        [company.today[LedgerCategory::Fares]; 2]
    );
    assert_eq!(
        income(|holder| matches!(holder, AccountId::Business(_))),
        company.today[LedgerCategory::Takings]
    );
    assert!(
        LedgerCategory::ALL
            .into_iter()
            .filter(|&heading| heading.is_running() && heading != LedgerCategory::Freight)
            .all(|heading| company.today[heading] != 0)
    );
}

#[test]
fn money_never_wraps_at_32_bits_or_at_the_edge_of_64() {
    for start in [(1 << 32) - 1000, i64::MAX - 1000] {
        let mut game = busy(start);
        game.pass(30);
        let game = save_and_load(&game);
        inspector::check_books(&game);
        assert!(
            game.money() > start - 1000
                && game.company().samples.iter().all(|sample| sample.worth > start - 5000)
        );
    }
    let mut game = with_money(corridor(0.0), i64::MIN + 1000);
    game.pass(30);
    assert_eq!((game.money(), game.company().worth()), (i64::MIN, i64::MIN));
    inspector::check_books(&game);
}

#[test]
fn a_company_in_the_red_is_warned_on_three_days_before_it_is_bankrupt() {
    let mut game = with_money(corridor(0.0), 100);
    game.pass(24 * 2 + 18);
    let warnings: Vec<_> = game
        .news()
        .filter_map(|news| if let Story::InDebt(nights) = news.story { Some(nights) } else { None })
        .collect();
    assert_eq!((warnings, game.outcome()), (vec![3, 2, 1], None));
    let mut rescued = game.clone();
    assert_eq!(
        rescued.apply(Actor::PLAYER, &Command::Borrow(game.rules().credit + 1)).map(drop),
        Err(CommandError::NoCredit)
    );
    rescued.apply(Actor::PLAYER, &Command::Borrow(50_000)).unwrap();
    [&mut game, &mut rescued].into_iter().for_each(|game| game.pass(2));
    assert_eq!([game.outcome(), rescued.outcome()], [Some(Outcome::Bankrupt), None]);
}

#[test]
fn a_business_earns_by_a_busy_station_and_loses_in_a_field() {
    let mut game = busy(1_000_000);
    [(50, 17), (75, 55)]
        .into_iter()
        .for_each(|at| drop(game.apply(Actor::PLAYER, &raise("supermarket", at)).unwrap()));
    game.pass(66);
    let profit = |at: (i32, i32)| {
        game.company().accounts
            [&AccountId::Business(game.economy().business_at(at.into()).unwrap())]
            .days[1]
            .profit()
    };
    assert!(profit((50, 17)) > 0 && profit((75, 55)) < 0);
    let cash = game.money();
    game.build(Order::Sell((75, 55).into())).unwrap();
    assert_eq!((game.money() - cash, game.world().businesses().count()), (35_000, 1));
    assert!(
        matches!(game.apply(Actor::PLAYER, &raise("castle", (100, 40))), Err(CommandError::Refused(refusal)) if refusal.why == Obstacle::EditorOnly)
    );
}

#[test]
fn land_sells_at_a_loss_at_once_and_at_a_gain_once_trains_have_come() {
    let (mut game, plot) = (busy(100_000), TileRect::spanning((50, 15).into(), (54, 18).into()));
    let price = |game: &Game, command| game.prepare(Actor::PLAYER, &command).unwrap().price();
    let paid = price(&game, Command::BuyLand(plot));
    game.apply(Actor::PLAYER, &Command::BuyLand(plot)).unwrap();
    assert!(-price(&game, Command::SellLand(plot)) < paid);
    game.pass(72);
    assert!(-price(&game, Command::SellLand(plot)) > 2 * paid);
}

#[test]
fn building_at_random_loses_money() {
    for seed in 0..8 {
        let mut game = ensen_formats::open("seaside".as_ref(), &CATALOGUE).unwrap().game;
        let (mut random, size, start) =
            (Xoshiro256PlusPlus::seed_from_u64(seed), game.world().area().size(), game.money());
        for attempt in 0..40 {
            let (x, y, length) = (
                random.random_range(0..size.x - 50),
                random.random_range(0..size.y),
                random.random_range(12..46),
            );
            let names = ["west", "east"].map(|end| format!("{end} {attempt}"));
            let built = game
                .lay((x, y), (x + length, y), false)
                .and_then(|_| game.station(&names[0], (x, y), 1));
            if built.and_then(|_| game.station(&names[1], (x + length - 3, y), 1)).is_ok() {
                game.line_with(&[&names[0], &names[1]], 1, |_| {}).ok();
            }
        }
        game.pass(24 * 4);
        assert!(game.company().worth() < start / 2, "seed {seed}: {}", game.company().worth());
    }
}

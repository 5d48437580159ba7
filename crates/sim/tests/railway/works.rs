//! Work that waits for a train.

use ensen_sim::{Actor, Command, Game, History};
use ensen_world::Order;

use crate::layouts::{double_track, save_and_load, train};
use crate::player::{Player, east};

/// With a train in the middle of the stretch that the command raises.
fn under_a_train() -> (Game, Command) {
    let mut game = double_track();
    game.open_line(&["A", "B"], 6);
    game.run_until(|game| (70.0..75.0).contains(&east(game, train(0))));
    let ends = [(50, 20), (100, 20)].map(|at| game.anchor(at));
    (game, Command::Commission(Order::RaiseStretch(ends, 3)))
}

fn is_raised(game: &Game) -> bool {
    game.world().track_level((75, 20).into()) == Some(4)
}

#[test]
fn work_is_paid_for_at_once_and_done_once_the_trains_have_passed_also_after_a_save() {
    let (mut game, command) = under_a_train();
    let (money, price) = (game.money(), game.prepare(Actor::PLAYER, &command).unwrap().price());
    game.apply(Actor::PLAYER, &command).unwrap();
    assert!(price > 0 && game.money() == money - price && !is_raised(&game));
    let durable = Game::from_stored(game.world().clone(), game.to_stored()).unwrap();
    for mut game in [save_and_load(&game), durable, game] {
        let built = game.company().today[ensen_sim::LedgerCategory::Building];
        game.run(100);
        assert!(is_raised(&game) && game.works().is_empty());
        assert_eq!(game.company().today[ensen_sim::LedgerCategory::Building], built);
        game.check_service();
    }
}

#[test]
fn undo_cancels_work_that_waits_and_takes_down_work_that_is_done() {
    let (mut game, command) = under_a_train();
    let (mut history, before) = (History::default(), game.state_hash());
    history.apply(&mut game, Actor::PLAYER, &command).unwrap();
    history.undo(&mut game).unwrap();
    assert_eq!(game.state_hash(), before);

    let (map, spent) = (game.world().content_hash(), |game: &Game| {
        game.company().today[ensen_sim::LedgerCategory::Building]
    });
    let built = spent(&game);
    history.redo(&mut game).unwrap();
    game.run_until(is_raised);
    while history.undo(&mut game).is_err() {
        assert!(history.can_undo());
        game.run(1);
    }
    assert_eq!((game.world().content_hash(), spent(&game)), (map, built));
}

#[test]
fn a_train_that_never_leaves_is_taken_off_for_the_work() {
    let (mut game, command) = under_a_train();
    game.apply(Actor::PLAYER, &Command::Hold(train(0), true)).unwrap();
    game.apply(Actor::PLAYER, &command).unwrap();
    game.run(200);
    assert!(!is_raised(&game));
    game.run(60);
    assert!(is_raised(&game));
}

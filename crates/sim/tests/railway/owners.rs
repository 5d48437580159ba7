//! Everything has an owner, and an id that nothing else ever gets.

use ensen_sim::{AccountId, Actor, Command, CommandError, Hold, LedgerCategory, Line, LineId};
use ensen_world::{CompanyId, Order, TileRect};

use crate::layouts::{corridor, save_and_load, train};
use crate::player::Player;

const RIVAL: Actor = Actor::Company(CompanyId(1));

#[test]
fn a_company_cannot_change_what_is_anothers() {
    let mut game = corridor(0.0);
    game.open_line(&["A", "D"], 1);
    let mut game = game.with_rival();
    let (station, piece) = (game.id("B"), game.piece((70, 20)));
    for command in [
        Command::SetLine(LineId(0), None),
        Command::Hold(train(0), true),
        Command::Build(Order::Lift(piece)),
        Command::Build(Order::Rename(station, "Mine".into())),
    ] {
        assert!(game.prepare(RIVAL, &command).is_err(), "{command:?}");
        assert!(game.prepare(Actor::PLAYER, &command).is_ok(), "{command:?}");
        assert!(game.prepare(Actor::Editor, &command).is_ok(), "{command:?}");
    }
    let rules = Command::SetRules(game.rules().clone().into());
    assert_eq!(game.prepare(Actor::PLAYER, &rules), Err(CommandError::EditorOnly));
}

#[test]
fn a_line_pays_and_costs_its_own_company() {
    let mut game = corridor(0.6);
    game.open_line(&["A", "B", "C", "D"], 2);
    let line = game.line(LineId(0)).cloned();
    game.apply(Actor::PLAYER, &Command::SetLine(LineId(0), None)).unwrap();
    let mut game = game.with_rival();
    game.apply(RIVAL, &Command::SetLine(game.next_line(), line)).unwrap();
    game.pass(6);
    let game = save_and_load(&game);
    let signs = |category| {
        let companies = game.economy().companies();
        companies.map(|(_, company)| company.today[category].signum()).collect::<Vec<_>>()
    };
    assert_eq!(
        [LedgerCategory::Fares, LedgerCategory::Running, LedgerCategory::Upkeep].map(signs),
        [[0, 1], [0, -1], [-1, 0]]
    );
}

#[test]
fn a_new_line_or_station_inherits_nothing_from_a_closed_one() {
    let mut game = corridor(0.6);
    game.open_line(&["A", "B"], 1);
    game.open_line(&["B", "C", "D"], 1);
    let mut waiting: Line = game.line(LineId(0)).unwrap().clone();
    waiting.stops[1].hold = Some(Hold::ToConnectWith(LineId(1)));
    game.apply(Actor::PLAYER, &Command::SetLine(LineId(0), Some(waiting))).unwrap();
    game.pass(6);
    let old_station = game.id("D");
    let accounts = [AccountId::Line(LineId(1)), AccountId::Station(old_station)];
    assert!(accounts.iter().all(|id| game.company().accounts[id].today.income > 0));

    game.apply(Actor::PLAYER, &Command::SetLine(LineId(1), None)).unwrap();
    let area = TileRect::spanning((140, 19).into(), (149, 22).into());
    game.build(Order::Demolish { area, underground: false }).unwrap();
    let mut game = save_and_load(&game);
    game.station("E", (120, 20), 2).unwrap();
    game.open_line(&["B", "C"], 1);
    let new_station = game.id("E");
    assert!(new_station > old_station && game.line(LineId(1)).is_none());
    assert_eq!(game.fleet().roster(LineId(2)), [train(2)]);
    let accounts = [AccountId::Line(LineId(2)), AccountId::Station(new_station)];
    assert!(accounts.iter().all(|id| !game.company().accounts.contains_key(id)));
}

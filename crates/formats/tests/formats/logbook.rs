//! What is left after a panic.

use ensen_formats::{Logbook, Script, open};
use ensen_sim::{Actor, Command};
use ensen_world::track::{Node, Piece, Shape};
use ensen_world::{Direction, Order, TileRect};

use crate::CATALOGUE;

#[test]
fn the_rescue_stops_short_of_the_fatal_command_and_the_report_replays_it() {
    let (folder, mut opened) =
        (tempfile::tempdir().unwrap(), open("showcase".as_ref(), &CATALOGUE).unwrap());
    let (mut logbook, game) = (Logbook::new(opened.clone(), Actor::PLAYER), &mut opened.game);
    let area = TileRect::spanning((140, 180).into(), (142, 182).into());

    let piece = Piece::new(Node::entering((141, 181).into(), Direction::EAST, 9), Shape::UNIT, 0);
    for command in [
        Command::Build(Order::Track(vec![piece])),
        Command::Build(Order::Demolish { area, underground: false }),
        Command::Borrow(i64::MAX),
        Command::BuyLand(area),
        Command::SetFares(150),
    ] {
        logbook.note(game.clock().tick, command.clone());
        game.apply(Actor::PLAYER, &command).ok();
        (0..50).for_each(|_| game.tick());
        logbook.reach(game.clock().tick);
    }
    logbook.note(game.clock().tick, Command::SetFares(200));
    let report =
        logbook.write(&folder.path().join("Rescue 1.ensen"), "it broke\n(version: 2)").unwrap();
    let saved = |name: &str| open(&folder.path().join(name), &CATALOGUE).unwrap().game;
    assert_eq!(saved("Rescue 1.ensen").state_hash(), game.state_hash());

    game.apply(Actor::PLAYER, &Command::SetFares(200)).unwrap();
    game.tick();
    let (mut replay, mut script) = (saved("Rescue 1 start.ensen"), Script::read(&report).unwrap());
    while replay.clock().tick < game.clock().tick {
        script.play(&mut replay).unwrap();
        replay.tick();
    }
    assert_eq!(replay.state_hash(), game.state_hash());
}

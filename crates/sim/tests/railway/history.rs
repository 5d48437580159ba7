//! One action of the player's is one step, and the list says what it was.

use ensen_sim::{
    Action, Actor, Command, Game, History, Line, LineId, ScenarioRules, Step, Timetable,
};

use crate::layouts::corridor;
use crate::player::Player;

fn two_lines() -> Game {
    let mut game = corridor(0.0);
    game.open_line(&["A", "B"], 1);
    game.open_line(&["C", "D"], 1);
    game.run(30);
    game
}

fn timetables(game: &Game) -> Vec<Command> {
    let timed = |line: &Line| Line { timetable: Some(Timetable::default()), ..line.clone() };
    game.lines().map(|(id, line)| Command::SetLine(id, Some(timed(line)))).collect()
}

#[test]
fn a_timetable_for_several_lines_is_undone_as_one() {
    let (mut game, mut history) = (two_lines(), History::default());
    let commands = timetables(&game);
    history.apply_all(&mut game, Actor::PLAYER, &commands).unwrap();
    let step = Step { action: Action::Timetable, subjects: vec!["Test 0".into(), "Test 1".into()] };
    assert_eq!(history.done().collect::<Vec<_>>(), [&step]);

    let timed = |game: &Game| game.lines().filter(|(_, line)| line.timetable.is_some()).count();
    game.run(30);
    history.undo(&mut game).unwrap();
    assert_eq!((timed(&game), history.can_undo()), (0, false));
    history.redo(&mut game).unwrap();
    assert_eq!((timed(&game), history.can_redo()), (2, false));
}

#[test]
fn if_one_command_of_an_action_is_refused_none_is_carried_out() {
    let (mut game, mut history) = (two_lines(), History::default());
    let (mut commands, before) = (timetables(&game), game.state_hash());
    commands.push(Command::Borrow(i64::MAX));
    assert!(history.apply_all(&mut game, Actor::PLAYER, &commands).is_err());
    assert_eq!((game.state_hash(), history.can_undo()), (before, false));
}

#[test]
fn a_new_clock_rate_holds_while_paused_and_the_face_does_not_jump() {
    let mut game = two_lines();
    let round = |game: &Game| game.adapted().rail().service(LineId(0)).unwrap().round_time();
    let (now, before) = (game.clock().now(), round(&game));
    let rules = ScenarioRules { clock_rate: 2 * game.clock().rate, ..game.rules().clone() };
    game.apply(Actor::Editor, &Command::SetRules(rules.into())).unwrap();
    assert_eq!(game.clock().now(), now);
    assert!((round(&game) - 2 * before).abs() < before / 10, "{before} {}", round(&game));
}

//! Failures, snow and festivals.

use ensen_planning::{Cause, Journal};
use ensen_sim::{Actor, Command, CommandError, Game, Goal, Mishaps, ScenarioRules, Story, Wait};

use crate::inspector;
use crate::journeys::{every, timetable};
use crate::layouts::{corridor, double_track, save_and_load, train};
use crate::player::Player;

fn reopened(game: &Game, change: impl FnOnce(&mut ScenarioRules)) -> Game {
    let mut rules = game.rules().clone();
    change(&mut rules);
    Game::draft(game.world().clone(), rules, game.lines().map(|(_, line)| line.clone()).collect())
        .started()
}

fn run_until(game: &mut Game, journal: &mut Journal, is_done: impl Fn(&Game) -> bool) {
    let mut ticks = 0..3_000_000;
    assert!(ticks.any(|_| {
        journal.tick(game);
        is_done(game)
    }));
}

#[test]
fn a_failed_train_is_told_of_stands_until_its_repair_and_explains_its_delay() {
    let (mut game, mut journal) = (double_track(), Journal::default());
    game.line_with(&["A", "B"], 1, |line| {
        line.timetable = timetable([every(45, "00:00", "23:15")])
    })
    .unwrap();
    game.apply(Actor::PLAYER, &Command::SetMishaps(Mishaps::Often)).unwrap();
    let wait = |game: &Game| game.rail().status(train(0)).and_then(|it| it.wait);
    run_until(&mut game, &mut journal, |game| matches!(wait(game), Some(Wait::Repair(_))));
    assert!(
        matches!(game.news().next_back(), Some(news) if matches!(news.story, Story::Failure(..)))
    );
    let (Some(Wait::Repair(time)), place) = (wait(&game), game.east(train(0))) else { panic!() };

    let stored = Game::from_stored(game.world().clone(), game.to_stored()).unwrap();
    assert_eq!([wait(&stored), wait(&save_and_load(&game))], [wait(&game), wait(&game)]);
    let mut towed = game.clone();
    towed.apply(Actor::PLAYER, &Command::Withdraw(train(0))).unwrap();
    towed.run_until(|game| game.clock().now() >= time - 1);
    assert!(towed.fleet().run(train(0)).is_none(), "withdrawing it is no repair");

    run_until(&mut game, &mut journal, |game| game.clock().now() >= time - 1);
    assert_eq!(game.east(train(0)), place);
    assert_eq!(journal.explain(train(0), time).last().map(|it| it.cause), Some(Cause::Failure));
    assert!(!game.run(600).arrivals(train(0)).is_empty());
}

#[test]
fn snow_is_forecast_falls_only_in_winter_and_slows_trains_for_the_day() {
    let mut game = double_track();
    game.open_line(&["A", "B"], 1);
    assert!((1..200).all(|day| !game.is_snowing(day)));
    let game = reopened(&game, |rules| rules.mishaps = Mishaps::Often);
    assert!((1..200).all(|day| !game.is_snowing(day) || (day - 1) / 7 % 4 == 3));
    let day = (2..200)
        .find(|&day| [day - 1, day, day + 1].map(|it| game.is_snowing(it)) == [false, true, false])
        .unwrap();
    let mut game = reopened(&game, |rules| rules.day = day - 1);
    let fastest = [(); 3].map(|()| {
        let speeds = (0..4000).map(|_| {
            game.tick();
            game.rail().status(train(0)).unwrap().speed_kmh.round() as u32
        });
        let fastest = speeds.max().unwrap();
        game.pass(23);
        fastest
    });
    assert!(fastest[0] > 70 && fastest[1] == 60 && fastest[2] == fastest[0], "{fastest:?}");
    assert!(
        game.news().any(|news| news.story == Story::Snow && news.time / 86_400 + 2 == day.into())
    );
}

#[test]
fn a_festival_is_announced_and_fills_the_evening() {
    let mut game = corridor(0.6);
    game.open_line(&["A", "B", "C", "D"], 4);
    let [quiet, festive] = [Mishaps::Never, Mishaps::Often].map(|mishaps| {
        let mut game = reopened(&game, |rules| (rules.mishaps, rules.day) = (mishaps, 5));
        game.pass(34);
        let is_told = game.news().any(|news| matches!(news.story, Story::Festival(_)));
        assert_eq!(is_told, mishaps == Mishaps::Often);
        let mut game = Game::from_stored(game.world().clone(), game.to_stored()).unwrap();
        let before = game.passengers().census().set_out;
        game.pass(8);
        inspector::check_all_accounted_for(&game);
        game.passengers().census().set_out - before
    });
    assert!(festive * 10 > quiet * 13, "{quiet} {festive}");
}

#[test]
fn a_scenario_with_goals_keeps_its_authors_setting() {
    let mut game = reopened(&double_track(), |rules| {
        (rules.goals, rules.mishaps) = (vec![Goal::Money(i64::MAX)], Mishaps::Often)
    });
    let refusal = game.apply(Actor::PLAYER, &Command::SetMishaps(Mishaps::Never)).err();
    assert_eq!(refusal, Some(CommandError::EditorOnly));
}

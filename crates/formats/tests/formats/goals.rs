//! The built-in scenarios with goals: each can be won, and is lost by doing nothing.

use std::path::Path;

use ensen_formats::{Script, built_in_names, open};
use ensen_sim::{Game, Grade, Outcome, Story};

use crate::CATALOGUE;

const WITH_DEADLINES: [&str; 12] = [
    "rush",
    "rural",
    "junction",
    "seaside",
    "feeders",
    "gorge",
    "quarry",
    "metropolis",
    "islands",
    "expresses",
    "rival",
    "century",
];

fn win_of(name: &str) -> Script {
    Script::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/wins/{name}.ron")))
        .unwrap()
}

fn play(name: &str, mut script: Option<Script>, is_over: impl Fn(&Game) -> bool) -> Game {
    let mut game = open(name.as_ref(), &CATALOGUE).unwrap().game;
    while !is_over(&game) {
        script
            .iter_mut()
            .for_each(|script| script.play(&mut game).unwrap_or_else(|error| panic!("{error}")));
        game.tick();
    }
    game
}

#[test]
fn each_is_won_by_its_recorded_game_which_has_gold_by_the_deadline() {
    for name in WITH_DEADLINES {
        let is_over = |game: &Game| {
            game.grade() == Some(Grade::Gold) || Some(game.clock().day()) > game.deadline()
        };
        let game = play(name, Some(win_of(name)), is_over);
        assert_eq!(game.grade(), Some(Grade::Gold), "{name}: {:?}", game.outcome());
    }
}

#[test]
fn each_is_lost_by_doing_nothing_and_not_before_its_deadline() {
    for name in WITH_DEADLINES {
        let game = play(name, None, |game| game.outcome().is_some());
        assert_eq!(
            (game.outcome(), game.clock().day() - 1),
            (Some(Outcome::TooLate), game.rules().deadline.unwrap()),
            "{name}"
        );
    }
}

#[test]
fn every_built_in_scenario_with_a_deadline_is_among_them() {
    let has_deadline =
        |name: &&str| open(name.as_ref(), &CATALOGUE).unwrap().game.rules().deadline.is_some();
    assert!(built_in_names().filter(has_deadline).all(|name| WITH_DEADLINES.contains(&name)));
}

#[test]
fn in_the_tutorial_buildings_are_finished_near_a_station_within_five_minutes_at_the_slowest_speed()
{
    let game = play("tutorial", Some(win_of("tutorial")), |game| game.clock().seconds() >= 300.0);
    let is_near = |news: &ensen_sim::News| matches!(news.story, Story::Landmark(station, _) if game.demand().catchment(station, game.world()).walk(news.place.unwrap()).is_some());
    assert!(
        game.news().any(is_near)
            && game.population() > open("tutorial".as_ref(), &CATALOGUE).unwrap().game.population()
    );
    let game = play("tutorial", Some(win_of("tutorial")), |game| {
        game.outcome().is_some() || game.clock().day() > 1
    });
    assert_eq!(game.outcome(), Some(Outcome::Won { day: 1 }));
}

//! What saving from the editor does to a file's text.

use ensen_formats::{Opened, open, write_save};
use ensen_sim::{Actor, Command, Game, Goal, Line, LineId, ScenarioRules};
use ensen_world::{Brush, Dab, Order};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::inventory::assert_same_scenario;
use crate::{CATALOGUE, anchor, draft};

const SHOWCASE: &str = include_str!("../../../../maps/showcase.ron");

const SMALL: &str = include_str!("small.ron");

fn revised(text: &str, change: impl FnOnce(&ensen_sim::Game) -> Command) -> String {
    let Opened { mut game, origin, .. } = draft(text);
    game.apply(Actor::Editor, &change(&game)).unwrap();
    origin.revised(&game).unwrap()
}

fn retitle(game: &ensen_sim::Game) -> Command {
    Command::SetRules(Box::new(ScenarioRules { title: "青海".into(), ..game.rules().clone() }))
}

#[test]
fn a_small_edit_adds_a_few_lines_and_leaves_every_other_as_it_was_typed() {
    let text = revised(SHOWCASE, |game| {
        let at = anchor(game.world(), (20, 20));
        Command::Build(Order::Brush(Dab {
            brush: Brush::Corner { corner: 0, is_up: true },
            from: at,
            at,
            size: 1,
            strength: 1,
            count: 0,
        }))
    });
    let kept = SHOWCASE.trim_end().strip_suffix(')').unwrap();
    let added = text.strip_prefix(kept).expect("nothing before the end has changed");
    assert!(added.contains("heights") && added.lines().count() <= 8, "{added}");
    assert_eq!(
        revised(SHOWCASE, retitle),
        SHOWCASE.replace("title: \"Aomi Bay\"", "title: \"青海\"")
    );
}

#[test]
fn a_field_is_added_however_the_file_ends() {
    let files = [
        ("(version: 2, size: (16, 16))", "(version: 2, size: (16, 16),\n    title: \"青海\",\n)"),
        (
            "(\r\nversion: 2, size: (16, 16) // small\r\n)",
            "(\r\nversion: 2, size: (16, 16), // small\r\n    title: \"青海\",\r\n)",
        ),
        (
            "// a)\n(version: 2, size: (16, 16) /* ) */ ,\n) // b)",
            "// a)\n(version: 2, size: (16, 16) /* ) */ ,\n    title: \"青海\",\n) // b)",
        ),
    ];
    for (before, after) in files {
        assert_eq!(revised(before, retitle), after);
    }
}

#[test]
fn a_town_that_has_grown_in_a_saved_game_can_be_kept_as_a_scenario() {
    let (folder, mut opened) =
        (tempfile::tempdir().unwrap(), open("showcase".as_ref(), &CATALOGUE).unwrap());
    (0..15_000).for_each(|_| opened.game.tick());
    write_save(&folder.path().join("a.ensen"), &opened, Default::default()).unwrap();
    let loaded = open(&folder.path().join("a.ensen"), &CATALOGUE).unwrap();
    let kept = draft(&loaded.origin.revised(&loaded.game).unwrap()).game;
    assert_same_scenario(&kept, &opened.game, "");
    assert!(kept.population() > draft(SHOWCASE).game.population());
}

fn with_goals(game: &Game, change: impl FnOnce(&mut Vec<Goal>)) -> Command {
    let mut rules = game.rules().clone();
    change(&mut rules.goals);
    Command::SetRules(Box::new(rules))
}

#[test]
fn a_change_touches_only_its_own_values() {
    assert_eq!(revised(SMALL, retitle), SMALL.replace("\"Small\"", "\"青海\""));
    assert_eq!(
        revised(SMALL, |game| with_goals(game, |goals| goals[1] = Goal::Money(70))),
        SMALL.replace("Money(5)", "Money(70)")
    );
    assert_eq!(
        revised(SMALL, |game| with_goals(game, |goals| goals.insert(1, Goal::Carried(90)))),
        SMALL.replace("        Money(5)", "        Carried(90),\n        Money(5)")
    );
    assert_eq!(
        revised(SMALL, |game| with_goals(game, |goals| drop(goals.remove(0)))),
        SMALL.replace("Passengers(100), ", "")
    );
    let rename = |id, name: &str| {
        revised(SMALL, |_| Command::Build(Order::Rename(ensen_world::StationId(id), name.into())))
    };
    assert_eq!(rename(2, "Port"), SMALL.replace("\"East\"", "\"Port\""));
    assert_eq!(rename(1, "Halt"), SMALL.replace("\"Mid\"", "\"Halt\""));
}

#[test]
fn no_comment_is_lost_wherever_it_stands_and_whatever_is_changed() {
    for seed in 0..150 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut text, mut count) = (String::new(), 0);
        for part in SMALL.split_inclusive(['(', '[', '{', ',', ':', ')', ']']) {
            text += part;
            if random.random_ratio(1, 4) {
                text += &[format!(" /* <{count}>, /* ] */ */ "), format!(" // <{count}>, )\n")]
                    [random.random_range(0..2)];
                count += 1;
            }
        }
        let text = if seed % 2 == 0 { text.replace('\n', "\r\n") } else { text };
        let Opened { mut game, origin, .. } = draft(&text);
        for step in 0..random.random_range(1..6) {
            let lines: Vec<(LineId, Line)> =
                game.lines().map(|(id, line)| (id, line.clone())).collect();
            let (id, mut line) = lines[random.random_range(0..lines.len())].clone();
            let command = match random.random_range(0..8) {
                0 => with_goals(&game, |goals| {
                    goals.insert(random.random_range(0..=goals.len()), Goal::Profit(step))
                }),
                1 => with_goals(&game, |goals| goals.retain(|_| random.random())),
                2 => Command::SetRules(Box::new(ScenarioRules {
                    translations: Default::default(),
                    camera: Default::default(),
                    ..game.rules().clone()
                })),
                3 if lines.len() > 1 => Command::SetLine(id, None),
                4 => Command::SetLine(
                    game.next_line(),
                    Some(Line { name: format!("New {step}"), ..line }),
                ),
                5 => Command::SetLine(
                    id,
                    Some(Line { name: format!("Renamed {step}"), trains: 3, ..line }),
                ),
                _ => {
                    line.stops.reverse();
                    line.stops.iter_mut().for_each(|stop| {
                        (stop.dwell, stop.platforms) =
                            (random.random_bool(0.5).then_some(90), Vec::new())
                    });
                    Command::SetLine(id, Some(line))
                }
            };
            game.apply(Actor::Editor, &command).ok();
        }
        let saved = origin.revised(&game).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let comments = (0..count)
            .map(|number| format!("<{number}>"))
            .chain(["A", "B", "C", "D"].map(|note| format!("// note {note}")));
        for comment in comments {
            assert_eq!(saved.matches(&comment).count(), 1, "seed {seed}: {comment} in {saved}");
        }
        assert_eq!(
            draft(&saved).game.state_hash(),
            game.afresh().state_hash(),
            "seed {seed}: {saved}"
        );
    }
}

//! What saving from the editor does to a file's text.

use ensen_files::{Opened, open, write_save};
use ensen_sim::{Brief, Command};
use ensen_world::{Brush, Dab, Order};

use crate::{CATALOGUE, anchor, draft};

const SHOWCASE: &str = include_str!("../../../../maps/showcase.ron");

fn revised(text: &str, change: impl FnOnce(&ensen_sim::Game) -> Command) -> String {
    let Opened { mut game, origin, .. } = draft(text);
    game.apply(&change(&game)).unwrap();
    origin.revised(&game).unwrap()
}

fn retitle(game: &ensen_sim::Game) -> Command {
    Command::SetBrief(Box::new(Brief { title: "青海".into(), ..game.brief().clone() }))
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
        ("(version: 1, size: (16, 16))", "(version: 1, size: (16, 16),\n    title: \"青海\",\n)"),
        (
            "(\r\nversion: 1, size: (16, 16) // small\r\n)",
            "(\r\nversion: 1, size: (16, 16), // small\r\n    title: \"青海\",\r\n)",
        ),
        (
            "// a)\n(version: 1, size: (16, 16) /* ) */ ,\n) // b)",
            "// a)\n(version: 1, size: (16, 16) /* ) */ ,\n    title: \"青海\",\n) // b)",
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
    (0..5000).for_each(|_| opened.game.tick());
    write_save(&folder.path().join("a.ensen"), &opened, Default::default()).unwrap();
    let loaded = open(&folder.path().join("a.ensen"), &CATALOGUE).unwrap();
    let kept = draft(&loaded.origin.revised(&loaded.game).unwrap()).game;
    assert_eq!(kept.state_hash(), opened.game.afresh().state_hash());
    assert!(kept.population() > draft(SHOWCASE).game.population());
}

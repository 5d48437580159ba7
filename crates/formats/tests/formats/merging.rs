//! The editor and a text editor at work on one file.

use ensen_formats::Opened;
use ensen_formats::scenario::{Merged, Side, merge};
use ensen_sim::History;
use ensen_world::{Order, StationId};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::author::Author;
use crate::inventory::assert_same_scenario;
use crate::layers::{build, edited, lay};
use crate::typist::Typist;
use crate::{CATALOGUE, RAILWAY, draft};

const SMALL: &str = include_str!("small.ron");

fn merged([before, edited, typed]: [&str; 3], preferred: Side) -> Merged {
    merge("map.ron", [before, edited, typed].map(str::as_bytes), preferred, &CATALOGUE).unwrap()
}

#[test]
fn changes_to_different_entries_are_both_kept() {
    let editor = |game: &mut _| {
        build(game, Order::Rename(StationId(0), "Nishi".into()));
        lay(game, (6, 26), (30, 26));
    };
    let typed = SMALL.replace("cars: 2, trains: 1", "cars: 3, trains: 1 /* longer */").replace(
        "    tracks: [\n",
        "    money: 7,\n    tracks: [\n        (through: [(6, 4), (30, 4)]), // typed\n",
    );
    let Merged { text, conflicts } = merged([SMALL, &edited(SMALL, editor), &typed], Side::File);
    assert_eq!((text, conflicts), (edited(&typed, editor), vec![]));
}

#[test]
fn a_change_to_one_entry_on_both_sides_is_a_conflict_that_either_can_win() {
    let ours =
        SMALL.replace("cars: 2, trains: 1", "cars: 4, trains: 1").replace("\"Small\"", "\"Ours\"");
    let typed =
        SMALL.replace("cars: 2, trains: 1", "cars: 3, trains: 1").replace("Money(5)", "Money(6)");
    for (side, cars) in [(Side::Editor, "cars: 4"), (Side::File, "cars: 3")] {
        let Merged { text, conflicts } = merged([SMALL, &ours, &typed], side);
        assert_eq!(text, typed.replace("cars: 3", cars).replace("\"Small\"", "\"Ours\""));
        assert!(
            matches!(&conflicts[..], [only] if only.starts_with("lines: (name: \"Other\"")),
            "{conflicts:?}"
        );
    }
}

#[test]
fn a_version_1_file_merges_too() {
    let old = SMALL.replace("version: 2", "version: 1");
    let ours = edited(&old, |game| lay(game, (6, 26), (30, 26)));
    let Merged { text, conflicts } =
        merged([&old, &ours, &old.replace("Money(5)", "Money(6)")], Side::File);
    assert_eq!((text, conflicts), (ours.replace("Money(5)", "Money(6)"), vec![]));
}

#[test]
fn under_random_editing_and_typing_nothing_is_lost_and_the_file_gives_the_map_on_screen() {
    let (mut compared, mut with_faults) = (0, 0);
    for seed in 0..std::env::var("ENSEN_EDITS").map_or(24, |count| count.parse().unwrap()) {
        let random = Xoshiro256PlusPlus::seed_from_u64;
        let (mut author, mut typist) =
            (Author(random(seed)), Typist { random: random(!seed), notes: 0 });
        let mut text = RAILWAY.replace("version: 1", "version: 2");
        for round in 0..6 {
            let (context, Opened { mut game, origin, .. }) =
                (format!("seed {seed}, round {round}"), draft(&text));
            author.make(12, &mut game, &mut History::default());
            let saved =
                origin.revised(&game).unwrap_or_else(|error| panic!("{context}: {error}\n{text}"));
            // An entry that was left out keeps its text. It may have room now, and change the map.
            let Opened { game: loaded, origin: reread, .. } = draft(&saved);
            if origin.left_out() == reread.left_out() {
                assert_same_scenario(&loaded, &game, &format!("{context}: {text}\n{saved}"));
                (compared, with_faults) =
                    (compared + 1, with_faults + usize::from(!origin.left_out().is_empty()));
            }

            // In every other round, the typing is done before the editor has saved.
            let mut typed = if round % 2 == 0 { saved.clone() } else { text.clone() };
            let entries: Vec<String> = (0..3).filter_map(|_| typist.change(&mut typed)).collect();
            if round % 2 == 1 {
                let both = merged([&text, &saved, &typed], Side::File);
                assert_eq!(both.conflicts, [""; 0], "{context}");
                typed = both.text;
            }
            text = typed;
            for kept in
                entries.into_iter().chain((1..=typist.notes).map(|note| format!("<{note}>")))
            {
                assert!(text.contains(&kept), "{context}: {kept} is not in {text}");
            }
        }
    }
    assert!(compared > 100 && with_faults > 20, "{compared} {with_faults}");
}

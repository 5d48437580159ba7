//! Saves, and writing that fails.

use std::io;
use std::sync::Arc;

use ensen_files::write_atomically;
use ensen_formats::{Opened, Picture, SavedDraft, next_autosave, open, read_label, write_save};
use ensen_sim::{Actor, Command, LineId};
use ensen_world::{Catalogue, World};

use crate::CATALOGUE;

fn saved_showcase(folder: &tempfile::TempDir) -> (std::path::PathBuf, ensen_sim::Game) {
    let (mut opened, path) =
        (open("showcase".as_ref(), &CATALOGUE).unwrap(), folder.path().join("青海 1.ensen"));
    (0..500).for_each(|_| opened.game.tick());
    write_save(&path, &opened, Picture { width: 1, rgba: vec![9; 4] }).unwrap();
    (path, opened.game)
}

#[test]
fn a_save_opens_whole_with_a_catalogue_in_another_order() {
    let folder = tempfile::tempdir().unwrap();
    let (path, game) = saved_showcase(&folder);
    assert_eq!(open(&path, &CATALOGUE).unwrap().game.state_hash(), game.state_hash());

    let mut other = Catalogue::clone(&CATALOGUE);
    other.structures.reverse();
    other.trees.reverse();
    other.stock.reverse();
    let loaded = open(&path, &Arc::new(other)).unwrap().game;
    let names = |world: &World| -> Vec<String> {
        let trees = world.area().tiles().filter_map(|at| world.tile(at)?.cover.as_trees());
        let trees =
            trees.map(|(species, _)| world.catalogue().trees[usize::from(species)].name.clone());
        world
            .structures()
            .map(|structure| world.catalogue().structure(structure.kind).name.clone())
            .chain(trees)
            .collect()
    };
    let stock = |game: &ensen_sim::Game| -> Vec<String> {
        game.rail()
            .cars(game.world().area(), 1.0)
            .iter()
            .map(|car| game.world().catalogue().stock[usize::from(car.stock)].name.clone())
            .collect()
    };
    assert!(names(loaded.world()) == names(game.world()) && stock(&loaded) == stock(&game));
}

#[test]
fn a_damaged_or_newer_save_is_refused_in_plain_words() {
    let folder = tempfile::tempdir().unwrap();
    let (path, _) = saved_showcase(&folder);
    let whole = std::fs::read(&path).unwrap();
    let error = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = whole.clone();
        change(&mut bytes);
        std::fs::write(&path, bytes).unwrap();
        open(&path, &CATALOGUE).err().unwrap().to_string()
    };
    assert!(error(&|bytes| bytes.truncate(whole.len() / 2)).contains("damaged"));
    assert!(error(&|bytes| bytes[whole.len() / 2] ^= 1).contains("damaged"));
    assert!(error(&|bytes| bytes[11] = 3).contains("version 3, from a newer Ensen"));
    assert!(error(&|bytes| bytes[11] = 0).contains("damaged"));
}

#[test]
fn a_write_that_fails_leaves_the_earlier_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.ron");
    std::fs::write(&path, "earlier").unwrap();
    let outcome = write_atomically(&path, |file| {
        file.write_all(&[0; 100_000]).and(Err(io::Error::other("the disk is full")))
    });
    assert!(outcome.unwrap_err().to_string().ends_with("cannot write it: the disk is full"));
    assert_eq!(
        (
            std::fs::read_to_string(&path).unwrap().as_str(),
            folder.path().read_dir().unwrap().count()
        ),
        ("earlier", 1)
    );
}

#[test]
fn a_label_is_read_without_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let (path, game) = saved_showcase(&folder);
    std::fs::File::options().write(true).open(&path).unwrap().set_len(300).unwrap();
    let label = read_label(&path).unwrap();
    assert_eq!(
        (label.title.as_str(), label.population, label.picture),
        ("Aomi Bay", game.population(), Picture { width: 1, rgba: vec![9; 4] })
    );
}

#[test]
fn an_autosave_that_fails_at_any_byte_spoils_none_and_the_oldest_is_replaced_next() {
    let folder = tempfile::tempdir().unwrap();
    let (first, game) = saved_showcase(&folder);
    let whole = std::fs::read(first).unwrap();
    let slots = [3, 1, 4, 5, 2].map(|age| {
        let slot = next_autosave(folder.path(), None);
        std::fs::write(&slot, &whole).unwrap();
        let then = std::time::SystemTime::now() - std::time::Duration::from_secs(age * 100);
        std::fs::File::open(&slot).unwrap().set_modified(then).unwrap();
        slot
    });
    for written in [0, whole.len() / 2, whole.len() - 1] {
        assert_eq!(next_autosave(folder.path(), None), slots[3]);
        let fail = |file: &mut dyn io::Write| {
            file.write_all(&whole[..written]).and(Err(io::Error::other("the disk is full")))
        };
        assert!(write_atomically(&slots[3], fail).is_err());
        assert_eq!(open(&slots[3], &CATALOGUE).unwrap().game.state_hash(), game.state_hash());
    }
    write_atomically(&slots[3], |file| file.write_all(&whole)).unwrap();
    assert_eq!(next_autosave(folder.path(), None), slots[2]);
    assert_eq!(next_autosave(folder.path(), Some(&slots[2])), slots[0]);
}

#[cfg(unix)]
#[test]
fn writing_through_a_link_replaces_the_file_that_it_points_to() {
    let folder = tempfile::tempdir().unwrap();
    let [link, file] = ["link.ron", "map.ron"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("map.ron", &link).unwrap();
    for text in ["first", "second"] {
        write_atomically(&link, |out| out.write_all(text.as_bytes())).unwrap();
        assert_eq!(
            (link.is_symlink(), std::fs::read_to_string(&file).unwrap().as_str()),
            (true, text)
        );
    }
}

#[test]
fn a_change_to_a_trains_figures_reaches_the_trains_of_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let (path, game) = saved_showcase(&folder);
    let mut slower = Catalogue::clone(&CATALOGUE);
    slower.stock.iter_mut().for_each(|stock| stock.top_speed_kmh = 30.0);
    let top_speeds = [game, open(&path, &Arc::new(slower)).unwrap().game].map(|mut game| {
        (0..200).for_each(|_| game.tick());
        let statuses = game.fleet().ids().filter_map(|id| game.rail().status(id));
        statuses.map(|status| status.speed_kmh).fold(0.0, f64::max)
    });
    assert!(top_speeds[0] > 50.0 && (25.0..30.1).contains(&top_speeds[1]), "{top_speeds:?}");
}

#[test]
fn a_draft_and_the_tutorials_step_are_saved_and_the_draft_is_not_paid_for() {
    let (folder, opened) =
        (tempfile::tempdir().unwrap(), open("showcase".as_ref(), &CATALOGUE).unwrap());
    let (path, mut game) = (folder.path().join("draft.ensen"), opened.game.clone());
    game.apply(Actor::PLAYER, &Command::SetLine(LineId(0), None)).unwrap();
    let hashes = [opened.game.state_hash(), game.state_hash()];
    let draft = Some(Box::new(SavedDraft { game, steps: 1 }));
    write_save(&path, &Opened { draft, lesson: 7, ..opened }, Picture::default()).unwrap();
    let Opened { game, draft, lesson, .. } = open(&path, &CATALOGUE).unwrap();
    let draft = draft.unwrap();
    assert_eq!(([game.state_hash(), draft.game.state_hash()], draft.steps, lesson), (hashes, 1, 7));
}

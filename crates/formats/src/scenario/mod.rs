//! A scenario: a map and its railway, in RON that a person can write.

mod edits;
mod format;
mod land;
mod limits;
pub(crate) mod lines;
mod origin;
mod railway;
mod rows;
mod rules;
mod splice;

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

pub use edits::Edits;
use ensen_sim::Game;
use ensen_world::{Catalogue, TilePos, World};
pub use format::*;
pub use origin::Origin;

use crate::{Opened, SavedCamera};
use ensen_files::error::unknown;
use ensen_files::ron_text::{Fault, Source, Step, options, place};
use ensen_files::{FileError, Progress, write_atomically};

/// `name` is what errors call the file.
pub fn read(
    name: impl Display,
    bytes: impl Into<Vec<u8>>,
    catalogue: &Arc<Catalogue>,
) -> Result<Opened, FileError> {
    let source = Source::new(name, bytes)?;
    let draft = draft(&source, catalogue, &Progress::default())?;
    let faults: Vec<Fault> = unfinished(&draft.game).collect();
    if faults.is_empty() {
        Ok(Opened { game: draft.game.started(), ..draft })
    } else {
        Err(source.locate(faults))
    }
}

/// For the editor, which can mend a line with no route or a goal with no town.
pub fn read_draft(
    name: impl Display,
    bytes: impl Into<Vec<u8>>,
    catalogue: &Arc<Catalogue>,
    progress: &Progress,
) -> Result<Opened, FileError> {
    draft(&Source::new(name, bytes)?, catalogue, progress)
}

fn draft(
    source: &Source,
    catalogue: &Arc<Catalogue>,
    progress: &Progress,
) -> Result<Opened, FileError> {
    let scenario = source.parse_versioned("scenario", |scenario: &Scenario| scenario.version)?;
    let (game, base) =
        scenario.build(catalogue, progress).map_err(|faults| source.locate(faults))?;
    Ok(Opened::new(
        SavedCamera::at_start_of(&game),
        game,
        Origin::with(source.text().to_owned(), base),
    ))
}

fn unfinished(game: &Game) -> impl Iterator<Item = Fault> {
    let towns = || game.world().towns().iter().map(|town| town.name.as_str());
    let goals = game
        .rules()
        .missing_towns(game.world())
        .map(move |(goal, name)| (place!["goals", goal], unknown("town", name, towns())));
    lines::unworkable(game).chain(goals)
}

/// What keeps the draft from being played, in words.
pub fn what_is_unfinished(draft: &Game) -> Vec<String> {
    unfinished(draft).map(|(_, cause)| cause).collect()
}

/// A world under construction, and all that has gone wrong so far.
struct Site<'a> {
    scenario: &'a Scenario,
    world: World,
    faults: Vec<Fault>,
}

impl Site<'_> {
    /// Notes an error, and carries on so that the author hears of them all at once.
    fn note<T, E: Display>(&mut self, place: Vec<Step>, outcome: Result<T, E>) -> Option<T> {
        outcome.map_err(|error| self.faults.push((place, error.to_string()))).ok()
    }

    fn is_on_map(&mut self, place: Vec<Step>, at: TilePos) -> bool {
        let size = self.world.area().size();
        let off_map = || {
            format!(
                "{at} is off the map, which runs from (0, 0) to ({}, {})",
                size.x - 1,
                size.y - 1
            )
        };
        let outcome = self.world.tile(at).ok_or_else(off_map);
        self.note(place, outcome).is_some()
    }
}

impl Scenario {
    pub fn to_ron(&self) -> String {
        let layout = ron::ser::PrettyConfig::new()
            .depth_limit(if matches!(self.terrain, Terrain::Rows(_)) { 3 } else { 2 })
            .new_line("\n");
        options()
            .to_string_pretty(self, layout)
            .expect("a scenario holds nothing that RON cannot write")
            + "\n"
    }

    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        write_atomically(path, |file| file.write_all(self.to_ron().as_bytes()))
    }

    pub fn open(&self, catalogue: &Arc<Catalogue>) -> Result<Opened, FileError> {
        read(&self.title, self.to_ron().as_bytes(), catalogue)
    }

    pub fn draft(
        &self,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
    ) -> Result<Opened, FileError> {
        read_draft(&self.title, self.to_ron().as_bytes(), catalogue, progress)
    }

    fn build(
        &self,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
    ) -> Result<(Game, World), Vec<Fault>> {
        let rules = self.rules(catalogue)?;
        self.check_work()?;
        let mut site =
            Site { scenario: self, world: self.grow(catalogue, progress)?, faults: Vec::new() };
        progress.reach(70)?;
        self.camera.at.map(|at| site.is_on_map(place!["camera", "at"], at));
        site.check_waters();
        site.lay_tracks();
        site.open_stations();
        site.set_signals();
        site.pave_roads();
        site.raise_structures();
        site.plant();
        site.found_towns(progress)?;
        let base = site.world.clone();
        site.faults.extend(self.edits.apply(&mut site.world));
        let lines = site.lines();
        if !site.faults.is_empty() {
            return Err(site.faults);
        }
        Ok((Game::draft(site.world, rules, lines), base))
    }
}

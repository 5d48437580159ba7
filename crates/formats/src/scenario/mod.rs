//! A scenario: a map and its railway, in RON that a person can write.

mod edits;
mod findings;
mod fit;
mod format;
mod industries;
mod joining;
mod land;
mod limits;
pub(crate) mod lines;
mod losses;
mod merge;
mod origin;
mod painting;
mod places;
mod roads;
mod rows;
mod rules;
mod site;
mod splice;
mod stations;
mod story;
mod text;
mod track;
pub(crate) mod tramways;
mod tree;
mod upgrade;

use std::fmt::Display;
use std::sync::Arc;

use ensen_files::ron_text::{Fault, Source, place};
use ensen_files::{FileError, Progress};
use ensen_sim::Game;
use ensen_world::Catalogue;

pub use self::edits::Edits;
pub use self::findings::Finding;
pub use self::format::*;
pub use self::lines::describe;
pub use self::merge::{Merged, Side, merge};
pub use self::origin::Origin;
pub use self::painting::Painting;
use self::site::{Built, Findings};
pub use self::upgrade::{upgrade, write_revised};
use crate::{Opened, SavedCamera};

fn parse(source: &Source) -> Result<Scenario, FileError> {
    source.parse_up_to(VERSION, "scenario", |scenario: &Scenario| scenario.version)
}

fn build(
    source: &Source,
    catalogue: &Arc<Catalogue>,
    (progress, is_for_editing): (&Progress, bool),
) -> Result<(Scenario, Built), FileError> {
    let scenario = parse(source)?;
    let built = scenario.build(catalogue, progress, is_for_editing);
    let mut built = built.map_err(|faults| source.locate(faults))?;
    // With an entry left out, these would mostly follow from that.
    if built.findings.errors.is_empty() {
        for (fault, is_unsuited) in unfinished(&built.game) {
            // Version 1 let such a line or station be.
            let Findings { errors, warnings } = &mut built.findings;
            if is_unsuited && scenario.version == 1 { warnings } else { errors }.push(fault);
        }
    }
    Ok((scenario, built))
}

/// `name` is what errors call the file.
pub fn read(
    name: impl Display,
    bytes: impl Into<Vec<u8>>,
    catalogue: &Arc<Catalogue>,
) -> Result<Opened, FileError> {
    let source = Source::new(name, bytes)?;
    let (_, built) = build(&source, catalogue, (&Progress::default(), false))?;
    if !built.findings.errors.is_empty() {
        return Err(source.locate(built.findings.errors));
    }
    let (camera, origin) =
        (SavedCamera::at_start_of(&built.game), Origin::of(source.text().to_owned()));
    Ok(Opened::new(camera, built.game.started(), origin))
}

/// For the editor. Entries with faults are left out of the map, and its [`Origin`] lists them.
pub fn read_draft(
    name: impl Display,
    bytes: impl Into<Vec<u8>>,
    catalogue: &Arc<Catalogue>,
    progress: &Progress,
) -> Result<Opened, FileError> {
    let source = Source::new(name, bytes)?;
    let (scenario, built) = build(&source, catalogue, (progress, true))?;
    let (game, origin) = Origin::with(&source, scenario, built);
    Ok(Opened::new(SavedCamera::at_start_of(&game), game, origin))
}

/// Gives the warnings of one that can be played.
pub fn check(
    name: impl Display,
    bytes: impl Into<Vec<u8>>,
    catalogue: &Arc<Catalogue>,
) -> Result<Vec<Finding>, FileError> {
    let source = Source::new(name, bytes)?;
    let (scenario, built) = build(&source, catalogue, (&Progress::default(), false))?;
    match built.findings.errors.is_empty() {
        true => Ok(built.findings.located(&source, &scenario)),
        false => Err(source.locate(built.findings.errors)),
    }
}

fn unfinished(game: &Game) -> impl Iterator<Item = (Fault, bool)> {
    let stations = game.world().stations().enumerate();
    let scattered = stations.filter(|(_, (id, _))| !game.world().is_station_together(*id)).map(
        |(index, (_, it))| {
            (
                place!["stations", index],
                format!("the platforms of {:?} are more than 12 tiles apart", it.name),
            )
        },
    );
    lines::unworkable(game)
        .chain(story::faults(game).into_iter().map(|fault| (fault, false)))
        .chain(scattered.map(|fault| (fault, true)))
}

/// What keeps the draft from being played, in words.
pub fn what_is_unfinished(draft: &Game) -> Vec<String> {
    unfinished(draft).map(|((_, cause), _)| cause).collect()
}

impl Scenario {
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
}

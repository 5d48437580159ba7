//! A scenario: a map and its railway, in RON that a person can write.

mod format;
mod land;
mod lines;
mod railway;
mod rows;

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use ensen_art::Zoom;
use ensen_sim::{Clock, Game};
use ensen_world::{Catalogue, MAP_SIDES, TilePos, World};
pub use format::*;

use crate::ron_text::{Fault, Source, Step, options, place};
use crate::{FileError, Opened, Outlook, write_atomically};

/// `name` is what errors call the file.
pub fn read(
    name: impl Display,
    bytes: &[u8],
    catalogue: &Arc<Catalogue>,
) -> Result<Opened, FileError> {
    let source = Source::new(name, bytes)?;
    let scenario = source.parse_versioned(|scenario: &Scenario| scenario.version)?;
    scenario.build(catalogue).map_err(|faults| source.locate(faults))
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

    fn build(&self, catalogue: &Arc<Catalogue>) -> Result<Opened, Vec<Fault>> {
        let mut faults = Vec::new();
        let mut require =
            |holds: bool, place, cause: String| faults.extend((!holds).then_some((place, cause)));
        let (least, most) = MAP_SIDES.into_inner();
        let is_map = MAP_SIDES.contains(&self.size.0) && MAP_SIDES.contains(&self.size.1);
        require(is_map, place!["size"], format!("a map is {least} to {most} tiles a side"));
        require(
            (1..=60).contains(&self.clock_rate),
            place!["clock_rate"],
            "the clock rate is 1 to 60".into(),
        );
        require(
            (0.0..=1.0).contains(&self.woods),
            place!["woods"],
            "this is a share, from 0 to 1".into(),
        );
        let CameraSpec { at, rotation, zoom } = self.camera;
        require(rotation < 4, place!["camera", "rotation"], "the rotation is 0, 1, 2 or 3".into());
        require(
            Zoom::from_tile_width(zoom).is_some(),
            place!["camera", "zoom"],
            "the zoom is 8, 16, 32, 64 or 128".into(),
        );
        if !faults.is_empty() {
            return Err(faults);
        }

        let mut site = Site { scenario: self, world: self.grow(catalogue)?, faults };
        at.map(|at| site.is_on_map(place!["camera", "at"], at));
        site.check_waters();
        site.lay_tracks();
        site.open_stations();
        site.set_signals();
        site.pave_roads();
        site.raise_structures();
        site.plant();
        site.found_towns();
        let lines = site.lines();
        let Site { world, mut faults, .. } = site;
        if !faults.is_empty() {
            return Err(faults);
        }
        let at = at.map_or(world.area().centre(), TilePos::centre).into();
        let clock = Clock { tick: 0, start: self.start.seconds(), rate: self.clock_rate };
        let game = Game::new(world, clock, self.money, lines);
        faults.extend(lines::unworkable(&game));
        let opened =
            Opened { title: self.title.clone(), outlook: Outlook { at, rotation, zoom }, game };
        if faults.is_empty() { Ok(opened) } else { Err(faults) }
    }
}

//! Builds a scenario's map, layer by layer. An entry with a fault is left out whole, and so is what
//! depends on it, but only the first is reported.

use std::collections::BTreeSet;
use std::sync::Arc;

use ensen_files::Progress;
use ensen_files::ron_text::{Fault, Step, place};
use ensen_sim::Game;
use ensen_world::track::Piece;
use ensen_world::{Catalogue, StationId, Structure, TilePos, TileRect, World};

use super::painting::Reach;
use super::places::raised_by;
use super::roads::{pave, spanned};
use super::track::ends_against_track;
use super::{Painting, Scenario, TownSpec};
use ensen_world::road::RoadSpan;

pub(super) fn on_map(map: TileRect, at: TilePos) -> Result<(), String> {
    let last = map.max + glam::IVec2::NEG_ONE;
    map.contains(at).ok_or_else(|| format!("{at} is off the map, which runs from (0, 0) to {last}"))
}

/// Makes a fault's place count from further out.
pub(super) fn within(outer: Vec<Step>) -> impl Fn(Fault) -> Fault {
    move |(inner, cause)| ([outer.clone(), inner].concat(), cause)
}

#[derive(Default)]
pub(super) struct Findings {
    /// With any of these, it cannot be played.
    pub errors: Vec<Fault>,
    /// Entries that come to nothing.
    pub warnings: Vec<Fault>,
}

impl Findings {
    pub fn warn(&mut self, place: Vec<Step>, cause: impl ToString) {
        self.warnings.push((place, cause.to_string()));
    }
}

/// What became of each entry of a list: `None` if it was left out.
#[derive(Default)]
pub(super) struct Made {
    pub tracks: Vec<Option<Vec<Piece>>>,
    pub stations: Vec<Option<StationId>>,
    pub signals: Vec<Option<()>>,
    /// As [`Scenario::road_lists`], and as [`Scenario::span_lists`].
    pub roads: [Vec<Option<()>>; 3],
    pub spans: [Vec<Option<RoadSpan>>; 2],
    /// As [`Scenario::tramway_lists`].
    pub tramways: [Vec<Option<()>>; 2],
    pub structures: Vec<Option<Structure>>,
    pub planting: Vec<Option<()>>,
    pub towns: Vec<Option<()>>,
    pub lines: Vec<Option<()>>,
}

/// The map as it grew, which is what the editor's changes are measured from.
pub(super) struct Stages {
    pub nature: World,
    pub painted: World,
    pub railway: World,
    /// Without a version 1 file's `edits`.
    pub whole: World,
}

pub(super) struct Built {
    pub game: Game,
    pub made: Made,
    pub findings: Findings,
    pub stages: Option<Stages>,
}

pub(super) struct Site<'a> {
    pub scenario: &'a Scenario,
    pub world: World,
    pub made: Made,
    pub findings: Findings,
    /// Where the runs that were left out would have gone.
    missing_track: Vec<TileRect>,
}

impl Scenario {
    /// Fails only if there is no map to show. Stages cost memory, so they are kept only if wanted.
    pub(super) fn build(
        &self,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
        keeps_stages: bool,
    ) -> Result<Built, Vec<Fault>> {
        let (rules, mut findings) = (self.rules(catalogue)?, Findings::default());
        self.check_work()?;
        let world = self.grow(catalogue, (&mut findings, progress))?;
        let mut site = Site {
            scenario: self,
            world,
            made: Made::default(),
            findings,
            missing_track: Vec::new(),
        };
        progress.reach(70)?;
        let stage = |site: &Site| keeps_stages.then(|| site.world.clone());
        let nature = stage(&site);
        site.paint("painted", &self.painted, Reach::Everywhere);
        let painted = stage(&site);
        site.lay_tracks();
        site.equip_tracks();
        let railway = stage(&site);
        site.build_roads();
        site.build_places(progress)?;
        site.retouch();
        site.equip_streets();
        let whole = stage(&site);
        site.findings.errors.extend(self.edits.apply(&mut site.world));
        if self.version == 1 {
            site.name_losses();
        }
        let (lines, stages) = (site.lines(), nature.zip(painted).zip(railway.zip(whole)));
        Ok(Built {
            game: Game::draft(site.world, rules, lines),
            made: site.made,
            findings: site.findings,
            stages: stages.map(|((nature, painted), (railway, whole))| Stages {
                nature,
                painted,
                railway,
                whole,
            }),
        })
    }
}

impl Site<'_> {
    pub(super) fn note<T>(
        &mut self,
        list: &str,
        index: usize,
        outcome: Result<T, Fault>,
    ) -> Option<T> {
        outcome.map_err(|fault| self.findings.errors.push(within(place![list, index])(fault))).ok()
    }

    fn paint(&mut self, name: &str, painting: &Painting, reach: Reach) {
        let faults = painting.apply(&mut self.world, reach);
        self.findings.errors.extend(faults.into_iter().map(within(place![name])));
    }

    fn lay_tracks(&mut self) {
        let tracks = &self.scenario.tracks;
        for (index, spec) in tracks.iter().enumerate() {
            let laid = spec.lay(&mut self.world);
            let laid = self.note("tracks", index, laid);
            self.missing_track
                .extend(spec.meant_tiles(self.world.area()).filter(|_| laid.is_none()));
            self.made.tracks.push(laid);
        }
        for (index, (spec, pieces)) in tracks.iter().zip(&self.made.tracks).enumerate() {
            let Some(pieces) = pieces.as_ref().filter(|_| !spec.dead_end) else { continue };
            let ends = [0, spec.through.len() - 1]
                .into_iter()
                .zip(ends_against_track(&self.world, pieces));
            let cause = "this run ends on other track without joining it; end it on a straight, in that track's direction";
            let faults = ends
                .filter(|end| end.1)
                .map(|(point, _)| (place!["tracks", index, "through", point], cause.to_owned()));
            self.findings.errors.extend(faults);
        }
    }

    fn lacks_track(&self, at: TilePos) -> bool {
        self.missing_track.iter().any(|leg| leg.contains(at))
    }

    fn equip_tracks(&mut self) {
        let (scenario, mut names) = (self.scenario, BTreeSet::new());
        for (index, spec) in scenario.stations.iter().enumerate() {
            let opened = match names.insert(&spec.name) {
                true => spec.open(&mut self.world, scenario.version),
                false => {
                    Err((Vec::new(), format!("there is already a station called {:?}", spec.name)))
                }
            };
            let follows = |(path, _): &Fault| match path[..] {
                [_, Step::Item(number)] if *path == place!["platforms", number] => {
                    [spec.platforms[number].from.0, spec.platforms[number].to]
                        .iter()
                        .any(|&at| self.lacks_track(at))
                }
                _ => false,
            };
            let opened = if opened.as_ref().is_err_and(follows) {
                None
            } else {
                self.note("stations", index, opened)
            };
            self.made.stations.push(opened);
        }
        for (index, spec) in scenario.signals.iter().enumerate() {
            let set = spec.set(&mut self.world);
            let set = if set.is_err() && self.lacks_track(spec.at.0) {
                None
            } else {
                self.note("signals", index, set)
            };
            self.made.signals.push(set);
        }
    }

    fn build_roads(&mut self) {
        let spans = self.scenario.span_lists();
        let ends = spans.iter().flat_map(|(_, specs)| specs.iter().map(|it| [it.from, it.to]));
        let spanned = spanned(&self.world, ends);
        for (number, (list, kind, roads)) in self.scenario.road_lists().into_iter().enumerate() {
            for (index, points) in roads.iter().enumerate() {
                if points.len() < 2 {
                    self.findings
                        .warn(place![list, index], "a road needs two tiles, so this is none");
                }
                let paved = pave(points, kind, &spanned, &mut self.world);
                let paved = self.note(list, index, paved);
                self.made.roads[number].push(paved);
            }
        }
        for (number, (list, specs)) in spans.into_iter().enumerate() {
            for (index, spec) in specs.iter().enumerate() {
                let built = spec.build(&mut self.world, number == 1);
                let built = self.note(list, index, built);
                self.made.spans[number].push(built);
            }
        }
    }

    fn build_places(&mut self, progress: &Progress) -> Result<(), Vec<Fault>> {
        let scenario = self.scenario;
        for (index, spec) in scenario.structures.iter().enumerate() {
            let raised = spec.raise(&mut self.world);
            let raised = self.note("structures", index, raised);
            self.made.structures.push(raised);
        }
        for (index, spec) in scenario.planting.iter().enumerate() {
            let planted = spec.plant(&mut self.world, scenario.seed);
            let planted = self.note("planting", index, planted);
            if planted == Some(false) {
                self.findings
                    .warn(place!["planting", index], "there is no open, dry land here to plant");
            }
            self.made.planting.push(planted.map(drop));
        }
        for (index, spec) in scenario.towns.iter().enumerate() {
            progress.reach(80 + 20 * index / scenario.towns.len())?;
            let founded = self.found_town(index, spec);
            let founded = self.note("towns", index, founded);
            self.made.towns.push(founded);
        }
        Ok(())
    }

    fn found_town(&mut self, index: usize, spec: &TownSpec) -> Result<(), Fault> {
        let plan = spec.plan(&self.world, self.scenario)?;
        if let Some(other) = self.world.town_at(spec.at).filter(|_| spec.name.is_some()) {
            let cause =
                format!("this takes the name from {:?}, which has the same centre", other.name);
            self.findings.warn(place!["towns", index, "at"], cause);
        }
        if spec.radius.is_some() && raised_by(&plan).next().is_none() {
            self.findings.warn(
                place!["towns", index],
                "this town has no building, since no land near it is open, dry and gentle",
            );
        }
        spec.found(&mut self.world, &plan);
        Ok(())
    }

    fn retouch(&mut self) {
        let Scenario { retouched, underneath, .. } = self.scenario;
        if [retouched, underneath] != [&Painting::default(); 2] {
            let built = self.world.clone();
            self.paint("retouched", retouched, Reach::Open(&built));
            self.paint("underneath", underneath, Reach::Taken(&built));
        }
    }
}

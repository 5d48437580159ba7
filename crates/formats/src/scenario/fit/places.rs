//! The `structures` and `towns` of a changed map.
//!
//! Towns grow round whatever is there, so each thing that gets an entry of its own may change them.
//! They are built again until nothing is missing.

use std::collections::{BTreeMap, BTreeSet};

use ensen_world::generate::{TownPlan, palette};
use ensen_world::{Builder, Edit, Structure, TilePos, Town, World};

use super::roads::missing_links;
use super::{Typed, cannot_say};
use crate::scenario::places::{raised_by, taken_by};
use crate::scenario::{Scenario, SpanSpec, StructureSpec, TownSpec};

/// After so many, houses no longer wait for roads and landmarks.
const PATIENT_ROUNDS: usize = 2;

#[derive(Default)]
pub(super) struct Places {
    pub roads: [Vec<Vec<TilePos>>; 3],
    pub spans: [Vec<SpanSpec>; 2],
    pub structures: Vec<StructureSpec>,
    pub towns: Vec<TownSpec>,
}

fn stands_in(world: &World, structure: &Structure) -> bool {
    world.structure_at(structure.at) == Some(*structure)
}

impl Typed {
    pub(super) fn build_places(
        &self,
        railway: &World,
        wanted: &World,
    ) -> Result<(World, Places), String> {
        let (mut links, mut structures) = (BTreeMap::new(), BTreeMap::new());
        let zoned = palette::buildings(wanted.catalogue()).concat();
        for round in 0.. {
            let (mut world, mut places) = (railway.clone(), Places::default());
            places.roads = self.pave_roads(&mut world, wanted, &links);
            places.spans = self.build_spans(&mut world, wanted)?;
            places.structures = self.raise_structures(&mut world, wanted, structures.values())?;
            self.plant(&mut world);
            places.towns = self.found_towns(&mut world, wanted);

            let unpaved = missing_links(&world, wanted, railway);
            let chunks = wanted.chunks_unlike(&world);
            let standing = chunks.iter().flat_map(|&chunk| wanted.chunk(chunk).structures());
            let mut missing: Vec<Structure> =
                standing.filter(|it| !stands_in(&world, it)).copied().collect();
            if unpaved.is_empty() && missing.is_empty() {
                return Ok((world, places));
            }
            // With its roads and landmarks in place, a town may raise the rest by itself.
            let has_cause =
                !unpaved.is_empty() || missing.iter().any(|it| !zoned.contains(&it.kind));
            missing.retain(|it| !(has_cause && round < PATIENT_ROUNDS && zoned.contains(&it.kind)));
            let before = links.len() + structures.len();
            links.extend(unpaved.iter().copied());
            structures.extend(missing.iter().map(|it| (it.at, *it)));
            if links.len() + structures.len() == before && round >= PATIENT_ROUNDS {
                // No list can say a road that runs along under a bridge, so that is left to `underneath`.
                return missing
                    .first()
                    .map_or(Ok((world, places)), |it| Err(cannot_say("building", it.at)));
            }
        }
        unreachable!("each round adds one of a limited number of things")
    }

    fn raise_structures<'a>(
        &self,
        world: &mut World,
        wanted: &World,
        added: impl Iterator<Item = &'a Structure>,
    ) -> Result<Vec<StructureSpec>, String> {
        let mut specs = Vec::new();
        for (typed, made) in self.scenario.structures.iter().zip(&self.made.structures) {
            let Some(made) = made else {
                specs.push(typed.clone());
                continue;
            };
            let is_same =
                |it: &Structure| Structure { level: it.level, owner: it.owner, ..*made } == *it;
            if let Some(standing) = wanted.structure_at(made.at).filter(is_same) {
                specs.push(raise(world, standing, typed.level)?);
            }
        }
        for &structure in added {
            specs.push(raise(world, structure, None)?);
        }
        Ok(specs)
    }

    pub(super) fn plant(&self, world: &mut World) {
        for (spec, _) in
            self.scenario.planting.iter().zip(&self.made.planting).filter(|it| it.1.is_some())
        {
            spec.plant(world, self.scenario.seed).expect("it has been planted before");
        }
    }

    fn found_towns(&self, world: &mut World, wanted: &World) -> Vec<TownSpec> {
        let (scenario, mut towns) = (&self.scenario, Vec::new());
        let typed = || self.scenario.towns.iter().zip(&self.made.towns);
        let last_at: BTreeMap<TilePos, usize> = typed()
            .enumerate()
            .filter_map(|(index, (it, made))| made.map(|()| (it.at, index)))
            .collect();
        for (index, (typed, made)) in typed().enumerate() {
            let name = wanted.town_at(typed.at).map(|town| town.name.clone());
            let is_kept = name.is_some() && last_at.get(&typed.at) != Some(&index)
                || name.as_deref() == typed.name.as_deref().map(str::trim);
            match made {
                None => towns.push(typed.clone()),
                Some(()) if is_kept => towns.extend(found(world, wanted, typed.clone(), scenario)),
                Some(()) => {
                    towns.extend(found(world, wanted, TownSpec { name, ..typed.clone() }, scenario))
                }
            }
        }
        for town in wanted.towns().iter().filter(|town| !last_at.contains_key(&town.at)) {
            let spec = as_brushed(world, wanted, town, scenario);
            towns.extend(found(world, wanted, spec, scenario));
        }
        towns
    }
}

/// It is told its level only if the land would not give that.
fn raise(
    world: &mut World,
    wanted: Structure,
    typed_level: Option<i16>,
) -> Result<StructureSpec, String> {
    let mut trial = Builder::on(world);
    let suits =
        trial.raise_at(wanted, typed_level).is_ok() && raised_by(&trial.finish()).eq([wanted]);
    let Structure { at, level, kind, facing, variant, owner } = wanted;
    let kind = world.catalogue().structure(kind).name.clone();
    let level = if suits { typed_level } else { Some(level) };
    let spec = StructureSpec { kind, at, facing, variant, level, owned: owner.is_some() };
    spec.raise(world).map_err(|_| cannot_say("building", at))?;
    Ok(spec)
}

/// How many of the buildings that a plan raises are wanted, and how many are not.
fn tally(plan: &Edit, wanted: &World) -> (usize, usize) {
    let right = raised_by(plan).filter(|it| stands_in(wanted, it)).count();
    (right, raised_by(plan).count() - right)
}

/// With the setting of the Town brush that gives the most of it, or else as only a name.
fn as_brushed(world: &World, wanted: &World, town: &Town, scenario: &Scenario) -> TownSpec {
    let named = TownSpec { name: Some(town.name.clone()), at: town.at, ..TownSpec::default() };
    let densities = TownPlan::BRUSH_DENSITIES.map(Some).into_iter().chain([None]);
    let settings =
        densities.flat_map(|density| (1..=TownPlan::WIDEST_BRUSH).map(move |size| (size, density)));
    let choices = settings.filter_map(|(size, density)| {
        let TownPlan { radius, density, generator, .. } =
            TownPlan::brushed(String::new(), town.at, size, density);
        // The brush's seed is always 0.
        let spec = TownSpec {
            radius: Some(radius),
            density,
            seed: (scenario.seed != 0).then_some(0),
            generator: (scenario.generator() != generator).then_some(generator),
            ..named.clone()
        };
        let (right, wrong) = tally(&spec.plan(world, scenario).ok()?, wanted);
        Some((right.checked_sub(wrong).filter(|&lead| lead > 0)?, spec))
    });
    choices.max_by_key(|(lead, _)| *lead).map_or_else(|| named.clone(), |(_, spec)| spec)
}

/// Clears what is not wanted of it. One that is mostly gone becomes only a name, or nothing.
fn found(
    world: &mut World,
    wanted: &World,
    mut spec: TownSpec,
    scenario: &Scenario,
) -> Option<TownSpec> {
    let mut plan = spec.plan(world, scenario).ok()?;
    let (right, wrong) = tally(&plan, wanted);
    if 3 * right < wrong {
        (spec, plan) = (
            TownSpec { name: Some(spec.name?), at: spec.at, ..TownSpec::default() },
            Edit::default(),
        );
    }
    let is_road = |at: TilePos| wanted.tile(at).is_some_and(|tile| tile.ground.is_road());
    let plots = raised_by(&plan)
        .flat_map(|it| it.footprint(wanted.catalogue()).tiles().map(move |at| (at, it)));
    let plots: BTreeMap<TilePos, Structure> = plots.collect();
    // For each tile, the one that stands for its building, and whether that is wanted.
    let taken = taken_by(&plan).map(|at| {
        (at, plots.get(&at).map_or((at, is_road(at)), |it| (it.at, stands_in(wanted, it))))
    });
    let taken: BTreeMap<TilePos, (TilePos, bool)> = taken.collect();
    spec.cleared.retain(|at| taken.get(at).is_none_or(|&(_, is_wanted)| !is_wanted));
    let mut cleared: BTreeSet<TilePos> =
        spec.cleared.iter().filter_map(|at| Some(taken.get(at)?.0)).collect();
    spec.cleared.extend(
        taken
            .into_values()
            .filter(|&(at, is_wanted)| !is_wanted && cleared.insert(at))
            .map(|it| it.0),
    );
    spec.found(world, &plan);
    Some(spec)
}

//! One structure, planting or town. Each is built whole, or not at all.

use std::collections::BTreeSet;

use ensen_files::error::missing;
use ensen_files::ron_text::{Fault, place};
use ensen_world::generate::{Area, Planting, TownPlan};
use ensen_world::{
    Builder, Change, CompanyId, Cover, Edit, HEIGHTS, Structure, TilePos, TileRect, World,
};
use glam::IVec2;

use super::site::on_map;
use super::{PlantingSpec, Scenario, StructureSpec, TownSpec};

/// The side of a square, in tiles.
const PLANTED_AT_ONCE: i32 = 64;

impl StructureSpec {
    pub(super) fn raise(&self, world: &mut World) -> Result<Structure, Fault> {
        let catalogue = world.catalogue();
        let names = catalogue.structures.iter().map(|kind| kind.name.as_str());
        let kind = catalogue.find_structure(&self.kind);
        let kind = kind.ok_or_else(|| (place!["kind"], missing("structure", &self.kind, names)))?;
        let is_level = self.level.is_none_or(|level| HEIGHTS.contains(&level));
        is_level.ok_or((place!["level"], "this level is out of range".to_owned()))?;
        let owner = self.owned.then_some(CompanyId::PLAYER);
        let structure =
            Structure { owner, ..Structure::new(kind, self.at, self.facing, self.variant) };
        let raised = world.build(|builder| builder.raise_at(structure, self.level));
        raised.map_err(|refusal| (place!["at"], refusal.to_string()))?;
        Ok(world.structure_at(self.at).unwrap_or(structure))
    }
}

impl PlantingSpec {
    pub(super) fn area(&self) -> &Area {
        let (Self::Ground { area, .. } | Self::Trees { area, .. }) = self;
        area
    }

    /// Says whether it found any open land.
    pub(super) fn plant(&self, world: &mut World, seed: u64) -> Result<bool, Fault> {
        let (catalogue, area) = (world.catalogue(), self.area());
        let planting = match self {
            Self::Ground { kind, .. } => Planting::Ground(*kind),
            Self::Trees { kinds, share, .. } => {
                let species = kinds.iter().enumerate().map(|(index, name)| {
                    let names = catalogue.trees.iter().map(|kind| kind.name.as_str());
                    catalogue
                        .find_tree(name)
                        .ok_or_else(|| (place!["kinds", index], missing("tree", name, names)))
                });
                let species = species.collect::<Result<_, _>>()?;
                (0.0..=1.0)
                    .contains(share)
                    .ok_or((place!["share"], "this is a share, from 0 to 1".to_owned()))?;
                Planting::Trees(species, *share)
            }
        };
        area.fault().map_or(Ok(()), |cause| Err((place!["area"], cause.to_owned())))?;
        let mut tiles =
            area.reach(0.0, world.area()).tiles().filter(|&at| area.distance(at) <= 0.0);
        // One change of a whole map would take gigabytes.
        let map = world.area();
        for square in area.reach(2.0, map).in_squares_of(PLANTED_AT_ONCE).tiles() {
            let part = TileRect::new(
                TilePos::new(square.x * PLANTED_AT_ONCE, square.y * PLANTED_AT_ONCE),
                IVec2::splat(PLANTED_AT_ONCE),
            );
            world.change(|builder| planting.plan_within(builder, area, part, seed));
        }
        let builder = Builder::on(world);
        Ok(tiles.any(|at| builder.is_vacant(TileRect::of(at))))
    }
}

pub(super) fn raised_by(edit: &Edit) -> impl Iterator<Item = Structure> + Clone {
    edit.changes.iter().filter_map(|change| match change {
        Change::Structure(None, new) => *new,
        _ => None,
    })
}

/// The tiles that get a building or a street.
pub(super) fn taken_by(edit: &Edit) -> impl Iterator<Item = TilePos> {
    let is_taken = |tile: &ensen_world::Tile| tile.cover == Cover::BUILT || tile.ground.is_road();
    edit.changes.iter().filter_map(move |change| match change {
        Change::Tile(at, old, new) if is_taken(new) && !is_taken(old) => Some(*at),
        _ => None,
    })
}

impl TownSpec {
    /// `None` if it is only a name.
    pub(super) fn layout(&self, scenario: &Scenario) -> Option<TownPlan> {
        let generator = self.generator.unwrap_or(scenario.generator());
        let (across, down) = self.block.unwrap_or(TownPlan::usual_block(generator));
        self.radius.map(|radius| TownPlan {
            name: String::new(),
            at: self.at,
            radius,
            area: self.area.clone(),
            density: self.density,
            block: IVec2::new(across.into(), down.into()),
            generator,
        })
    }

    /// Its streets and buildings, before any is cleared.
    pub(super) fn plan(&self, world: &World, scenario: &Scenario) -> Result<Edit, Fault> {
        let plan = self.layout(scenario);
        let is_bare = self.area.is_none() && self.block.is_none() && self.density == 0.0;
        let lack = (!is_bare || self.name.is_none()).then_some("this town needs a `radius`");
        plan.as_ref()
            .map_or(lack, TownPlan::fault)
            .map_or(Ok(()), |cause| Err((Vec::new(), cause.to_owned())))?;
        on_map(world.area(), self.at).map_err(|cause| (place!["at"], cause))?;
        let mut builder = Builder::on(world);
        plan.iter().for_each(|plan| plan.build(&mut builder, self.seed.unwrap_or(scenario.seed)));
        Ok(builder.finish())
    }

    pub(super) fn found(&self, world: &mut World, plan: &Edit) {
        world.apply(plan);
        let cleared: BTreeSet<&TilePos> = self.cleared.iter().collect();
        world.change(|builder| {
            let mut gone = BTreeSet::new();
            for at in taken_by(plan).filter(|at| cleared.contains(at)) {
                // A building is razed once, however many of its tiles are named.
                if gone.insert(builder.world().structure_at(at).map_or(at, |it| it.at)) {
                    builder.clear(at).expect("it has just been built on");
                }
            }
            self.name.iter().for_each(|name| builder.name_town(self.at, Some(name)));
        });
    }
}

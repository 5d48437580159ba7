//! Exact changes on top of a map: a version 1 scenario's `edits`, and all that a blueprint holds.

mod runs;

use std::collections::BTreeMap;

use ensen_world::limits::{MAX_STATIONS, MAX_TOWNS};
use ensen_world::{
    Change, CompanyId, Cover, Facing, HEIGHTS, Height, Structure, Tile, TilePos, Town, TownId,
    World,
};
use serde::{Deserialize, Serialize};

use self::runs::Run;
use super::format::is_default;
use super::painting::{Layer, Strip, apply};
use super::site::within;
use ensen_files::error::missing;
use ensen_files::ron_text::{Fault, place};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Edits {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    razed: Vec<TilePos>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    heights: Vec<Strip>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    water: Vec<Strip>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ground: Vec<Strip>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    trees: Vec<Strip>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    structures: Vec<Placed>,
    /// Without a name, the town at that tile is struck off.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    towns: Vec<(TilePos, Option<String>)>,
    /// All of them, in order, if they differ at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    stations: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lifted: Vec<Run>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    track: Vec<Run>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Placed {
    kind: String,
    at: TilePos,
    level: Height,
    #[serde(default, skip_serializing_if = "is_default")]
    facing: Facing,
    #[serde(default, skip_serializing_if = "is_default")]
    variant: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    owned: bool,
}

/// Gives each tile of a structure's plot a cover.
fn cover(world: &World, structure: &Structure, cover: Cover) -> impl Iterator<Item = Change> {
    let plot = structure.footprint(world.catalogue()).tiles();
    plot.filter_map(move |at| {
        world.tile(at).map(|tile| Change::Tile(at, tile, Tile { cover, ..tile }))
    })
}

impl Edits {
    /// What turns `base` into `world`. Neither may have gaps in its ids.
    pub(crate) fn between(base: &World, world: &World) -> Self {
        let catalogue = world.catalogue();
        let chunks = world.chunks_unlike(base);
        let only_in = |one: &World, other: &World| {
            let unlike = chunks.iter().flat_map(|&chunk| {
                let theirs = other.chunk(chunk).structures();
                one.chunk(chunk).structures().iter().filter(|structure| !theirs.contains(structure))
            });
            unlike.copied().collect::<Vec<Structure>>()
        };
        let placed = only_in(world, base).into_iter().map(
            |Structure { at, level, kind, facing, variant, owner }| Placed {
                kind: catalogue.structure(kind).name.clone(),
                at,
                level,
                facing,
                variant,
                owned: owner.is_some(),
            },
        );
        let mut towns: BTreeMap<TilePos, Option<String>> = BTreeMap::new();
        towns.extend(
            base.towns()
                .iter()
                .filter(|town| world.town_at(town.at).is_none())
                .map(|town| (town.at, None)),
        );
        let changed = world
            .towns()
            .iter()
            .filter(|town| base.town_at(town.at).is_none_or(|old| old.name != town.name));
        towns.extend(changed.map(|town| (town.at, Some(town.name.clone()))));
        let names = |world: &World| {
            world.stations().map(|(_, station)| station.name.clone()).collect::<Vec<_>>()
        };
        let [heights, water, ground, trees] =
            Layer::ALL.map(|layer| layer.strips(base, world, |_| true));
        let (lifted, track) = runs::between(base, world);
        Self {
            razed: only_in(base, world).into_iter().map(|structure| structure.at).collect(),
            heights,
            water,
            ground,
            trees,
            structures: placed.collect(),
            towns: towns.into_iter().collect(),
            stations: Some(names(world)).filter(|stations| *stations != names(base)),
            lifted,
            track,
        }
    }

    /// Whatever is at fault is left out.
    pub(crate) fn apply(&self, world: &mut World) -> Vec<Fault> {
        let counts = [
            ("stations", self.stations.as_ref().map_or(0, Vec::len), MAX_STATIONS),
            ("towns", world.towns().len() + self.towns.len(), MAX_TOWNS),
        ];
        if let Some((list, _, most)) = counts.into_iter().find(|(_, count, most)| count > most) {
            return vec![(
                place!["edits", list],
                format!("this is over the limit of {most} {list}"),
            )];
        }
        let mut faults = Vec::new();
        for (index, &at) in self.razed.iter().enumerate() {
            match world.structure_at(at) {
                Some(old) => apply(
                    world,
                    cover(world, &old, Cover::BARE)
                        .chain([Change::Structure(Some(old), None)])
                        .collect(),
                ),
                None => faults
                    .push((place!["edits", "razed", index], format!("nothing stands at {at}"))),
            }
        }
        for (layer, strips) in
            Layer::ALL.into_iter().zip([&self.heights, &self.water, &self.ground, &self.trees])
        {
            faults.extend(
                layer.apply(strips, world, |_| true).into_iter().map(within(place!["edits"])),
            );
        }
        for (index, placed) in self.structures.iter().enumerate() {
            faults.extend(
                placed
                    .raise(world)
                    .err()
                    .map(|cause| (place!["edits", "structures", index], cause)),
            );
        }
        for (index, (at, name)) in self.towns.iter().enumerate() {
            let town = Change::Town(
                world.town_at(*at).cloned(),
                name.clone().map(|name| Town { id: TownId::default(), name, at: *at }),
            );
            match world.tile(*at) {
                Some(_) => apply(world, vec![town]),
                None => {
                    faults.push((place!["edits", "towns", index], format!("{at} is off the map")))
                }
            }
        }
        if self.stations.is_some() || !self.lifted.is_empty() || !self.track.is_empty() {
            runs::apply(self, world, &mut faults);
        }
        world.renumber_towns();
        faults
    }
}

impl Placed {
    fn raise(&self, world: &mut World) -> Result<(), String> {
        let (catalogue, &Self { at, level, facing, variant, owned, .. }) =
            (world.catalogue(), self);
        let names = catalogue.structures.iter().map(|kind| kind.name.as_str());
        let kind = catalogue
            .find_structure(&self.kind)
            .ok_or_else(|| missing("structure", &self.kind, names))?;
        let new = Structure {
            at,
            level,
            kind,
            facing,
            variant,
            owner: owned.then_some(CompanyId::PLAYER),
        };
        if !world.area().contains(at) || !world.area().encloses(new.footprint(catalogue)) {
            return Err(format!("at {at} it is off the map"));
        } else if !HEIGHTS.contains(&level) {
            return Err("this level is out of range".to_owned());
        } else if let Some(other) =
            new.footprint(catalogue).tiles().find_map(|at| world.structure_at(at))
        {
            return Err(format!(
                "the {} at {} is in the way",
                catalogue.structure(other.kind).name,
                other.at
            ));
        }
        apply(
            world,
            cover(world, &new, Cover::BUILT).chain([Change::Structure(None, Some(new))]).collect(),
        );
        Ok(())
    }
}

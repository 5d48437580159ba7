//! A save counts structures, trees and stock in the catalogue that it was made with, which content
//! may since have changed. Only the kinds that it really uses must still be there.

use std::collections::BTreeSet;

use ensen_sim::State;
use ensen_world::limits::at_most;
use ensen_world::{
    Catalogue, Change, Cover, Edit, Structure, StructureId, Tile, TileRect, World, WorldParts,
};
use glam::{IVec2, Vec2Swizzles};
use serde::{Deserialize, Serialize};

use super::{Refusal, damaged};

const MAX_KINDS: usize = 10_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Kinds {
    #[serde(deserialize_with = "at_most::<MAX_KINDS, _, _>")]
    structures: Vec<(String, IVec2)>,
    #[serde(deserialize_with = "at_most::<MAX_KINDS, _, _>")]
    trees: Vec<String>,
    #[serde(deserialize_with = "at_most::<MAX_KINDS, _, _>")]
    stock: Vec<String>,
}

/// One list's new numbers by its old.
struct Renumbering<'a> {
    known: Vec<Result<usize, &'a str>>,
    /// Those that were asked for in vain. `None` is a number that the save itself has no name for.
    missing: BTreeSet<Option<&'a str>>,
}

impl<'a> Renumbering<'a> {
    fn new(names: impl Iterator<Item = &'a String>, find: impl Fn(&str) -> Option<usize>) -> Self {
        Self {
            known: names.map(|name| find(name).ok_or(name.as_str())).collect(),
            missing: BTreeSet::new(),
        }
    }

    #[inline]
    fn now(&mut self, saved: usize) -> usize {
        match self.known.get(saved) {
            Some(Ok(now)) => *now,
            other => {
                self.missing.insert(other.and_then(|missing| missing.err()));
                0
            }
        }
    }
}

pub(super) struct Numbers<'a> {
    kinds: &'a Kinds,
    catalogue: &'a Catalogue,
    structures: Renumbering<'a>,
    trees: Renumbering<'a>,
    stock: Renumbering<'a>,
}

impl Kinds {
    pub fn of(catalogue: &Catalogue) -> Self {
        Self {
            structures: catalogue
                .structures
                .iter()
                .map(|kind| (kind.name.clone(), kind.size))
                .collect(),
            trees: catalogue.trees.iter().map(|kind| kind.name.clone()).collect(),
            stock: catalogue.stock.iter().map(|stock| stock.name.clone()).collect(),
        }
    }

    pub fn numbers_in<'a>(&'a self, catalogue: &'a Catalogue) -> Numbers<'a> {
        let structures = self.structures.iter().map(|(name, _)| name);
        Numbers {
            kinds: self,
            catalogue,
            structures: Renumbering::new(structures, |name| {
                Some(catalogue.find_structure(name)?.0.into())
            }),
            trees: Renumbering::new(self.trees.iter(), |name| {
                catalogue.find_tree(name).map(usize::from)
            }),
            stock: Renumbering::new(self.stock.iter(), |name| {
                catalogue.find_stock(name).map(usize::from)
            }),
        }
    }
}

impl Numbers<'_> {
    pub fn replant(&mut self, tiles: &mut [Tile]) {
        for tile in tiles {
            if let Some((species, count)) = tile.cover.as_trees() {
                tile.cover = Cover::trees(self.trees.now(species.into()) as u8, count);
            }
        }
    }

    /// Takes out the structures whose models have changed size, and gives each with its old size.
    pub fn restock(
        &mut self,
        parts: &mut WorldParts,
        state: &mut State,
    ) -> Vec<(Structure, IVec2)> {
        let mut resized = Vec::new();
        parts.structures.retain_mut(|structure| {
            let was = self.kinds.structures.get(usize::from(structure.kind.0)).map(|kind| kind.1);
            structure.kind = StructureId(self.structures.now(structure.kind.0.into()) as u16);
            let was = was.filter(|&was| was != self.catalogue.structure(structure.kind).size);
            resized.extend(was.map(|was| (*structure, was)));
            was.is_none()
        });
        let structure = |saved: StructureId| {
            Some(StructureId(self.structures.known.get(usize::from(saved.0))?.ok()? as u16))
        };
        state.restock(structure, |saved| self.stock.now(saved.into()) as u8);
        resized
    }

    pub fn check(self) -> Result<(), Refusal> {
        let missing =
            [self.structures, self.trees, self.stock].into_iter().flat_map(|list| list.missing);
        let names: Option<Vec<String>> = missing.map(|name| Some(format!("{:?}", name?))).collect();
        match names.ok_or_else(|| damaged("it holds something that it has no name for"))?.join(", ")
        {
            names if names.is_empty() => Ok(()),
            names => Err(Refusal::Other(format!(
                "this game needs content that is not in your content folder: {names}"
            ))),
        }
    }
}

/// On their new plots, unless something else stands there.
pub(super) fn raise_again(
    world: &mut World,
    resized: Vec<(Structure, IVec2)>,
) -> Result<(), Refusal> {
    let mut changes = Vec::new();
    for &(structure, was) in &resized {
        if !world.area().contains(structure.at)
            || was.max_element() > Catalogue::MAX_SIDE
            || was.min_element() < 1
        {
            return Err(damaged("its buildings cannot be as it says"));
        }
        let plot = TileRect::new(
            structure.at,
            if structure.facing as u8 % 2 == 1 { was.yx() } else { was },
        );
        let bare = |at| {
            world.tile(at).map(|tile| Change::Tile(at, tile, Tile { cover: Cover::BARE, ..tile }))
        };
        changes.extend(plot.tiles().filter_map(bare));
    }
    world.apply(&Edit { changes, price: 0 });
    resized.into_iter().try_for_each(|(structure, was)| {
        world.build(|works| works.raise(structure)).map_err(|refusal| {
            let kind = world.catalogue().structure(structure.kind);
            Refusal::Other(format!(
                "{:?} was {}x{} tiles in this game and is now {}x{}, which does not fit: {refusal}",
                kind.name, was.x, was.y, kind.size.x, kind.size.y
            ))
        })
    })
}

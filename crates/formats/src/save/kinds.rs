//! A save counts structures, trees and stock in the catalogue that it was made with, which content
//! may since have changed. Only the kinds that it really uses must still be there.

use std::collections::BTreeSet;

use ensen_stored::{self as stored, Kinds};
use ensen_world::{
    Catalogue, Change, Cover, Edit, Structure, StructureId, Tile, TileRect, World, WorldParts,
};
use glam::{IVec2, Vec2Swizzles};

use super::envelope::{Refusal, damaged};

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
}

pub(super) fn of(catalogue: &Catalogue) -> Kinds {
    let structures = catalogue.structures.iter();
    Kinds {
        structures: structures
            .map(|kind| stored::StructureKind { name: kind.name.clone(), size: kind.size.into() })
            .collect(),
        trees: catalogue.trees.iter().map(|kind| kind.name.clone()).collect(),
        stock: catalogue.stock.iter().map(|stock| stock.saved_name()).collect(),
    }
}

impl<'a> Numbers<'a> {
    pub fn new(kinds: &'a Kinds, catalogue: &'a Catalogue) -> Self {
        let structures = kinds.structures.iter().map(|kind| &kind.name);
        Self {
            kinds,
            catalogue,
            structures: Renumbering::new(structures, |name| {
                Some(catalogue.find_structure(name)?.0.into())
            }),
            trees: Renumbering::new(kinds.trees.iter(), |name| {
                catalogue.find_tree(name).map(usize::from)
            }),
        }
    }

    /// Whether each number that a game uses means the same in both catalogues. It is read only if some do not.
    pub fn are_unchanged(&self, game: impl FnOnce() -> Option<stored::Game>) -> bool {
        let (saved, now) = (self.kinds, self.catalogue);
        let structures = saved
            .structures
            .iter()
            .zip(&now.structures)
            .filter(|(saved, now)| saved.name != now.name);
        let stock =
            saved.stock.iter().zip(&now.stock).filter(|(saved, now)| **saved != now.saved_name());
        let moved: BTreeSet<&String> =
            structures.map(|it| &it.0.name).chain(stock.map(|it| it.0)).collect();
        moved.is_empty()
            || game().is_some_and(|game| {
                let news = game.news.iter().filter_map(|it| match &it.story {
                    stored::Story::Landmark { kind, .. } | stored::Story::Industry { kind, .. } => {
                        Some(kind)
                    }
                    _ => None,
                });
                let stock =
                    game.lines.iter().map(|it| &it.formation.stock).chain(&game.rules.stock);
                let mut used = stock.chain(game.sites.iter().map(|it| &it.kind)).chain(news);
                game.freight.firms.is_empty()
                    && game.works.is_empty()
                    && used.all(|name| !moved.contains(name))
            })
    }

    pub fn replant(&mut self, tiles: &mut [Tile]) {
        for tile in tiles {
            if let Some((species, count)) = tile.cover.as_trees() {
                tile.cover = Cover::trees(self.trees.now(species.into()) as u8, count);
            }
        }
    }

    /// Takes out the structures whose models have changed size, and gives each with its old size.
    pub fn renumber(&mut self, parts: &mut WorldParts) -> Vec<(Structure, IVec2)> {
        let mut resized = Vec::new();
        parts.structures.retain_mut(|structure| {
            let was = self
                .kinds
                .structures
                .get(usize::from(structure.kind.0))
                .map(|kind| IVec2::from(kind.size));
            structure.kind = StructureId(self.structures.now(structure.kind.0.into()) as u16);
            let was = was.filter(|&was| was != self.catalogue.structure(structure.kind).size);
            resized.extend(was.map(|was| (*structure, was)));
            was.is_none()
        });
        resized
    }

    /// The names of the structures and trees that were asked for in vain.
    pub fn missing(&self) -> Result<Vec<String>, Refusal> {
        let names = self.structures.missing.iter().chain(&self.trees.missing);
        let names: Option<_> = names.map(|name| name.map(str::to_owned)).collect();
        names.ok_or_else(|| damaged("it holds something that it has no name for"))
    }
}

pub(super) fn missing_stock(game: &stored::Game, catalogue: &Catalogue) -> Vec<String> {
    let names = game.lines.iter().map(|line| &line.formation.stock).chain(&game.rules.stock);
    let wagons = game.lines.iter().flat_map(|line| &line.formation.wagons).map(|it| &it.0);
    let missing = names.filter(|name| catalogue.find_saved_stock(name).is_none());
    let missing: BTreeSet<_> =
        missing.chain(wagons.filter(|name| catalogue.find_wagon(name).is_none())).collect();
    missing.into_iter().cloned().collect()
}

pub(super) fn lacking(names: Vec<String>) -> Refusal {
    let names: Vec<String> = names.iter().map(|name| format!("{name:?}")).collect();
    Refusal::Other(format!(
        "this game needs content that is not in your content folder: {}",
        names.join(", ")
    ))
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
        world.build(|builder| builder.raise(structure)).map_err(|refusal| {
            let kind = world.catalogue().structure(structure.kind);
            Refusal::Other(format!(
                "{:?} was {}x{} tiles in this game and is now {}x{}, which does not fit: {refusal}",
                kind.name, was.x, was.y, kind.size.x, kind.size.y
            ))
        })
    })
}

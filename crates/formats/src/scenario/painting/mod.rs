//! The part of a map that is kept tile by tile, as the editor's brushes leave it.

mod layers;

use std::collections::BTreeSet;

use ensen_files::ron_text::Fault;
use ensen_world::track::Bed;
use ensen_world::{Change, Cover, Edit, Tile, TilePos, World};
use glam::IVec2;
use serde::{Deserialize, Serialize};

pub(super) use self::layers::{Layer, Strip};
use super::rows;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Painting {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    heights: Vec<Strip>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    water: Vec<Strip>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ground: Vec<Strip>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    trees: Vec<Strip>,
}

/// Which tiles a painting changes.
#[derive(Clone, Copy)]
pub(super) enum Reach<'a> {
    /// It is the land that all else is built on.
    Everywhere,
    /// Those on which nothing stands in this map, so that it drowns and buries nothing.
    Open(&'a World),
    Taken(&'a World),
}

impl Reach<'_> {
    fn includes(self, at: TilePos) -> bool {
        match self {
            Self::Everywhere => true,
            Self::Open(world) => !is_taken(world, at),
            Self::Taken(world) => is_taken(world, at),
        }
    }
}

/// By a building, a road or its span, or track in the open.
pub(super) fn is_taken(world: &World, at: TilePos) -> bool {
    let network = world.network();
    world.tile(at).is_some_and(|tile| tile.cover == Cover::BUILT || tile.ground.is_road())
        || network.on_tile(at).iter().any(|&id| network[id].bed != Bed::Tunnel)
        || world.spans_on(at).next().is_some()
}

pub(super) fn apply(world: &mut World, changes: Vec<Change>) {
    if !changes.is_empty() {
        world.apply(&Edit { changes, price: 0 });
    }
}

impl Painting {
    fn layers(&self) -> impl Iterator<Item = (Layer, &Vec<Strip>)> {
        Layer::ALL.into_iter().zip([&self.heights, &self.water, &self.ground, &self.trees])
    }

    pub(super) fn start_of(&self, layer: &str, index: usize) -> Option<TilePos> {
        Some(self.layers().find(|(it, _)| it.name() == layer)?.1.get(index)?.0)
    }

    pub(super) fn apply(&self, world: &mut World, reach: Reach) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (layer, strips) in self.layers() {
            self.prepare_for(layer, world, reach);
            faults.extend(layer.apply(strips, world, |at| reach.includes(at)));
        }
        faults
    }

    /// Trees do not outlive the flooding of their land.
    fn prepare_for(&self, layer: Layer, world: &mut World, reach: Reach) {
        if !matches!((layer, reach), (Layer::Ground, Reach::Everywhere)) {
            return;
        }
        let area = world.area();
        let strips = self.heights.iter().chain(&self.water).filter(|strip| area.contains(strip.0));
        let tiles = strips.flat_map(|(first, text)| {
            let count =
                rows::split(text).fold(0_usize, |sum, (_, times)| sum.saturating_add(times));
            (0..area.max.x - first.x).take(count).map(|step| *first + IVec2::X * step)
        });
        let drowned = tiles.filter_map(|at| {
            let tile = world.tile(at).filter(|it| it.is_wet() && it.cover.as_trees().is_some())?;
            Some(Change::Tile(at, tile, Tile { cover: Cover::BARE, ..tile }))
        });
        apply(world, drowned.collect());
    }

    /// The painting that turns `world` into `wanted`, which it also does. Rows that need no change
    /// keep their strips as they are.
    pub(super) fn revised(&self, world: &mut World, wanted: &World, reach: Reach) -> Self {
        let (mut revised, is_meant) = (Self::default(), |at| reach.includes(at));
        for (layer, typed) in self.layers() {
            revised.prepare_for(layer, world, reach);
            let mut painted = world.clone();
            layer.apply(typed, &mut painted, is_meant);
            let stale: BTreeSet<i32> =
                layer.strips(&painted, wanted, is_meant).iter().map(|(at, _)| at.y).collect();
            let mut strips = typed.clone();
            if !stale.is_empty() {
                strips.retain(|(at, _)| !stale.contains(&at.y));
                strips.extend(
                    layer.strips(world, wanted, |at| stale.contains(&at.y) && is_meant(at)),
                );
                if typed.is_sorted_by_key(|(at, _)| at.y) {
                    strips.sort_by_key(|(at, _)| at.y);
                }
            }
            layer.apply(&strips, world, is_meant);
            let Self { heights, water, ground, trees } = &mut revised;
            *[heights, water, ground, trees][layer as usize] = strips;
        }
        revised
    }
}

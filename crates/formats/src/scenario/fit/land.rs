//! Tells what the editor has painted from what the things on the land have done to it.

use ensen_world::{Soil, Surface};
use std::cell::LazyCell;
use std::collections::BTreeSet;

use ensen_world::{Builder, Change, Cover, Tile, TilePos, World};

use super::Typed;
use super::track::Beds;
use crate::scenario::painting::apply;
use crate::scenario::places::raised_by;

fn shape(tile: Tile) -> impl PartialEq {
    (tile.corners(), tile.water)
}

/// Whether a wanted building would level this tile by itself.
fn is_levelled(trial: &World, wanted: &World, at: TilePos) -> bool {
    let standing =
        wanted.structure_at(at).filter(|it| !wanted.catalogue().structure(it.kind).floats);
    standing.is_some_and(|structure| {
        let mut builder = Builder::on(trial);
        builder.raise(structure).is_ok() && raised_by(&builder.finish()).eq([structure])
    })
}

impl Typed {
    /// The bare land to build `wanted` on.
    pub(super) fn land_for(&self, wanted: &World) -> Result<World, String> {
        let (stages, mut trial) = (&self.stages, self.stages.painted.clone());
        self.lay_tracks(&mut trial, wanted, Beds::AsTheLandSuits)?;
        let planted = LazyCell::new(|| {
            let mut planted = trial.clone();
            self.plant(&mut planted);
            planted
        });
        let mut tiles: Vec<TilePos> = wanted.tiles_unlike(&stages.whole).collect();
        let chunks: BTreeSet<TilePos> = wanted.chunks_unlike(&stages.whole).into_iter().collect();
        let chunk_of =
            |at: &TilePos| TilePos::new(at.x / ensen_world::CHUNK, at.y / ensen_world::CHUNK);
        tiles.extend(
            trial.tiles_unlike(&stages.railway).filter(|at| !chunks.contains(&chunk_of(at))),
        );

        let changes = tiles.into_iter().filter_map(|at| {
            let (old, want, tried) = (stages.painted.tile(at)?, wanted.tile(at)?, trial.tile(at)?);
            let (was_built, was_tried) = (stages.whole.tile(at)?, stages.railway.tile(at)?);
            // What was right before is left alone, since a later layer makes it so.
            macro_rules! is_astray {
                ($part:expr) => {
                    $part(tried) != $part(want)
                        && ($part(want) != $part(was_built) || $part(tried) != $part(was_tried))
                };
            }
            let is_reshaped = is_astray!(shape) && !is_levelled(&trial, wanted, at);
            let is_bare = |tile: Tile| tile.cover != Cover::BUILT && !tile.ground.is_road();
            let is_unplanted = || is_reshaped || planted.tile(at) == Some(tried);
            let has_own_ground = want.ground.is_natural()
                || is_bare(want)
                || (is_reshaped && !want.ground.is_road());
            let was_cleared = !is_bare(was_built) && !is_reshaped;

            // A new town plants its own gardens. Whatever else differs there is retouched.
            let is_new = |town: &ensen_world::Town| stages.whole.town_at(town.at).is_none();
            let is_lawn = want.ground == Surface::Natural([Soil::Grass; 4]).into();
            if is_lawn && is_bare(want) && !is_reshaped && wanted.town_of(at).is_some_and(is_new) {
                return None;
            }

            let mut new = if is_reshaped {
                Tile { ground: old.ground, cover: old.cover, ..want }
            } else {
                old
            };
            if is_astray!(|tile: Tile| tile.ground)
                && has_own_ground
                && !was_cleared
                && is_unplanted()
            {
                new.ground = want.ground;
            }
            if is_astray!(|tile: Tile| tile.cover)
                && is_bare(want)
                && !was_cleared
                && is_unplanted()
            {
                new.cover = want.cover;
            } else if is_reshaped && new.is_wet() {
                new.cover = Cover::BARE;
            }
            (new != old).then_some(Change::Tile(at, old, new))
        });
        let mut land = stages.painted.clone();
        apply(&mut land, changes.collect());
        Ok(land)
    }
}

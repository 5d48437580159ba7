//! Keeps the relief in step with the map, and remembers where the map has changed.

use crate::road::{ROAD_HEADROOM, RoadSpan};
use glam::IVec2;
use rayon::prelude::*;

use super::World;
use crate::track::HEADROOM;
use crate::{BLOCK, CHUNK_LEVEL, Extent, Height, TilePos, TileRect};

/// So many changed chunks are remembered.
const ALTERATIONS_KEPT: usize = 256;

/// A box that holds all of a chunk, as it was and as it is.
#[derive(Clone, Copy, Debug)]
pub struct Alteration {
    pub chunk: TilePos,
    pub area: TileRect,
    pub low: Height,
    pub high: Height,
}

impl World {
    /// Brings the relief up to date with all changes so far.
    pub(crate) fn settle(&mut self) {
        let across = self.chunks_across;
        let square = |index: usize| TilePos::new(index as i32 % across, index as i32 / across);
        let stale: Vec<TilePos> =
            std::mem::take(&mut self.unsettled).into_iter().map(square).collect();
        let measure = |&chunk: &TilePos| {
            let blocks = self.chunk_area(chunk).in_squares_of(BLOCK).tiles();
            let blocks: Vec<_> = blocks.map(|block| (block, self.measure_block(block))).collect();
            (chunk, blocks, self.measure_things(chunk))
        };
        let measured: Vec<_> = stale.par_iter().with_min_len(8).map(measure).collect();
        for (chunk, blocks, things) in measured {
            blocks.into_iter().for_each(|(block, extent)| self.relief.set(0, block, extent));
            let before = self.relief.extent(CHUNK_LEVEL, chunk);
            self.relief.gather(chunk, things);
            let Extent { low, high, spill } = before.union(self.relief.extent(CHUNK_LEVEL, chunk));
            let area = self.chunk_area(chunk).grown(i32::from(spill) + 1);
            self.alterations.push_back((self.revision, Alteration { chunk, area, low, high }));
        }
        self.alterations.drain(..self.alterations.len().saturating_sub(ALTERATIONS_KEPT));
        self.revision += 1;
    }

    /// The tiles of a square of the relief.
    pub fn square_area(&self, level: usize, square: TilePos) -> TileRect {
        let side = BLOCK << level;
        let first = TilePos::new(square.x * side, square.y * side);
        TileRect::new(first, IVec2::splat(side)).intersection(self.area)
    }

    pub(super) fn chunk_area(&self, chunk: TilePos) -> TileRect {
        self.square_area(CHUNK_LEVEL, chunk)
    }

    fn measure_block(&self, block: TilePos) -> Extent {
        // The ring around the block holds the feet of its cliffs.
        let tiles = self.square_area(0, block).grown(1).tiles().filter_map(|at| self.tile(at));
        let extents =
            tiles.map(|tile| Extent { low: tile.base, high: tile.surface_top(), spill: 0 });
        extents.fold(Extent::EMPTY, Extent::union)
    }

    fn measure_things(&self, chunk: TilePos) -> Extent {
        let area = self.chunk_area(chunk);
        let extent = |low: Height, high: Height, over: TileRect| {
            let spill = (area.min - over.min).max(over.max - area.max).max_element().max(0);
            Extent { low, high, spill: spill as i16 }
        };
        let structures = self.chunk(chunk).structures.iter().map(|structure| {
            let top = structure.top(&self.catalogue);
            extent(structure.level - 1, top, structure.footprint(&self.catalogue))
        });
        let pieces = self.chunk(chunk).pieces.iter().map(|&id| {
            let piece = &self.network[id];
            let over = piece.bounding_tiles().grown(1);
            let ground = over.tiles().filter_map(|at| self.tile(at)).map(|tile| tile.base);
            let (low, high) = piece.levels();
            extent(ground.fold(low - 1, Height::min), high + HEADROOM + 1, over)
        });
        let decks = self.chunk(chunk).spans.iter().flat_map(RoadSpan::decks);
        let decks = decks.filter(|deck| area.contains(deck.at)).map(|deck| {
            let ground = self.tile(deck.at).map_or(deck.low(), |tile| tile.base);
            let low = ground.min(deck.low()) - ROAD_HEADROOM;
            extent(low, deck.high() + ROAD_HEADROOM + 1, TileRect::of(deck.at).grown(1))
        });
        let tramways = self.chunk(chunk).tramways.iter().filter_map(|&(at, _)| {
            self.tile(at)
                .map(|tile| extent(tile.base, tile.top() + HEADROOM, TileRect::of(at).grown(1)))
        });
        structures.chain(pieces).chain(decks).chain(tramways).fold(Extent::EMPTY, Extent::union)
    }
}

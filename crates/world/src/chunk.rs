//! A square of the map: the unit that is shared between snapshots and hashed once.

use std::hash::Hash;
use std::sync::OnceLock;

use xxhash_rust::xxh3::Xxh3Default;

use crate::road::{RoadGraph, RoadSpan, Tramway};
use crate::track::PieceId;
use crate::{Structure, Tile, TilePos};

/// Tiles along a chunk's side.
pub const CHUNK: i32 = 32;
pub const CHUNK_TILES: usize = (CHUNK * CHUNK) as usize;

#[derive(Clone, Debug)]
pub struct Chunk {
    pub(crate) tiles: [Tile; CHUNK_TILES],
    /// Those whose north-west tile is here, in order of that tile.
    pub(crate) structures: Vec<Structure>,
    /// Those whose first tile is here, in order.
    pub(crate) pieces: Vec<PieceId>,
    /// Those that have a deck or an end here, in order.
    pub(crate) spans: Vec<RoadSpan>,
    /// In order of their tiles.
    pub(crate) tramways: Vec<(TilePos, Tramway)>,
    hash: OnceLock<u64>,
    walking_hash: OnceLock<u64>,
    height_hash: OnceLock<u64>,
    pub(crate) road_graph: OnceLock<Box<RoadGraph>>,
}

impl Chunk {
    /// Its tiles go row by row.
    pub fn new(tiles: [Tile; CHUNK_TILES]) -> Self {
        Self {
            tiles,
            structures: Vec::new(),
            pieces: Vec::new(),
            hash: OnceLock::new(),
            walking_hash: OnceLock::new(),
            height_hash: OnceLock::new(),
            spans: Vec::new(),
            tramways: Vec::new(),
            road_graph: OnceLock::new(),
        }
    }

    /// Drops all that was worked out from it.
    pub(crate) fn touch(&mut self) {
        self.hash.take();
        self.walking_hash.take();
        self.height_hash.take();
        self.road_graph.take();
    }

    #[inline]
    pub(crate) fn index(at: TilePos) -> usize {
        ((at.y & (CHUNK - 1)) * CHUNK + (at.x & (CHUNK - 1))) as usize
    }

    pub fn tiles(&self) -> &[Tile; CHUNK_TILES] {
        &self.tiles
    }

    pub fn structures(&self) -> &[Structure] {
        &self.structures
    }

    pub fn pieces(&self) -> &[PieceId] {
        &self.pieces
    }

    pub fn spans(&self) -> &[RoadSpan] {
        &self.spans
    }

    pub fn tramways(&self) -> &[(TilePos, Tramway)] {
        &self.tramways
    }

    /// Of the shape of its land and the level of its water.
    pub fn height_hash(&self) -> u64 {
        *self.height_hash.get_or_init(|| {
            let tiles = self.tiles.map(|it| [it.base, it.water, it.slope.0.into()]);
            xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&tiles))
        })
    }

    /// Of all that a walk depends on: heights, water and roads.
    pub(crate) fn walking_hash(&self) -> u64 {
        *self.walking_hash.get_or_init(|| {
            let road = |tile: Tile| if tile.ground.is_road() { tile.ground.0 } else { 0 };
            let tiles = self.tiles.map(|it| [it.base as u16, it.is_wet().into(), road(it)]);
            let mut hasher = Xxh3Default::new();
            hasher.update(bytemuck::cast_slice(&tiles));
            self.spans.iter().for_each(|span| span.hash(&mut hasher));
            hasher.digest()
        })
    }

    pub(crate) fn content_hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            let mut hasher = Xxh3Default::new();
            hasher.update(bytemuck::cast_slice(&self.tiles));
            self.structures.iter().for_each(|structure| structure.hash(&mut hasher));
            self.spans.iter().for_each(|span| span.hash(&mut hasher));
            self.tramways.iter().for_each(|tramway| tramway.hash(&mut hasher));
            hasher.digest()
        })
    }
}

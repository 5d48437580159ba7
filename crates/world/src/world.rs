//! The map as one value. Cloning it shares its chunks and its track until either copy changes.

use std::hash::Hash;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::track::{HEADROOM, Network, Piece, PieceId};
use crate::{
    BLOCK, CHUNK, CHUNK_LEVEL, Catalogue, Chunk, Cover, Extent, Height, Relief, Structure, Tile,
    TilePos, TileRect,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StationId(pub u32);

/// A name for the platforms that carry its id.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Station {
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Town {
    pub name: String,
    pub at: TilePos,
}

/// All that a world holds besides its tiles. The rest is derived.
#[derive(Default, Serialize, Deserialize)]
pub struct WorldParts {
    pub structures: Vec<Structure>,
    pub pieces: Vec<Option<Piece>>,
    pub stations: Vec<Option<Station>>,
    pub towns: Vec<Town>,
}

#[derive(Clone, Debug)]
pub struct World {
    catalogue: Arc<Catalogue>,
    area: TileRect,
    chunks_across: i32,
    chunks: Vec<Arc<Chunk>>,
    relief: Relief,
    /// Chunks whose relief is out of date until [`World::settle`].
    unsettled: Vec<bool>,
    network: Arc<Network>,
    pub(crate) stations: Vec<Option<Station>>,
    pub towns: Vec<Town>,
    revision: u64,
}

impl World {
    pub fn new(
        catalogue: Arc<Catalogue>,
        size: IVec2,
        tile: impl Fn(TilePos) -> Tile + Sync,
    ) -> Self {
        let area = TileRect::new(TilePos::default(), size);
        let squares: Vec<TilePos> = area.in_squares_of(CHUNK).tiles().collect();
        let chunk = |square: &TilePos| {
            Arc::new(Chunk::new(|x, y| {
                let at = TilePos::new(square.x * CHUNK + x, square.y * CHUNK + y);
                if area.contains(at) { tile(at) } else { Tile::flat(0) }
            }))
        };
        let mut world = Self {
            catalogue,
            area,
            chunks_across: area.in_squares_of(CHUNK).max.x,
            chunks: squares.par_iter().map(chunk).collect(),
            relief: Relief::new(area),
            unsettled: vec![true; squares.len()],
            network: Arc::default(),
            stations: Vec::new(),
            towns: Vec::new(),
            revision: 0,
        };
        world.settle();
        world
    }

    /// Fills a world that has only its tiles so far.
    pub fn with_parts(mut self, parts: WorldParts) -> Self {
        parts.structures.into_iter().for_each(|structure| self.put_structure(structure));
        let pieces = (0..).map(PieceId).zip(parts.pieces);
        pieces.for_each(|(id, piece)| self.set_piece(id, piece));
        (self.stations, self.towns) = (parts.stations, parts.towns);
        self.settle();
        self
    }

    pub fn parts(&self) -> WorldParts {
        WorldParts {
            structures: self.structures().copied().collect(),
            pieces: self.network.slots().to_vec(),
            stations: self.stations.clone(),
            towns: self.towns.clone(),
        }
    }

    #[inline]
    pub fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    #[inline]
    pub fn area(&self) -> TileRect {
        self.area
    }

    pub fn relief(&self) -> &Relief {
        &self.relief
    }

    #[inline]
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Goes up with every change, so that pictures know when they are stale. Not part of the state.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    #[inline]
    pub fn tile(&self, at: TilePos) -> Option<Tile> {
        self.area.contains(at).then(|| self.chunks[self.chunk_index(at)].tiles[Chunk::index(at)])
    }

    /// The height of land or water at a point, or at the nearest point of the map.
    pub fn surface_at(&self, point: DVec2) -> f64 {
        let point = point.clamp(DVec2::ZERO, self.area.size().as_dvec2() - 1e-6);
        let tile = self.tile(TilePos::containing(point));
        tile.map_or(0.0, |tile| tile.surface_at(point.fract()))
    }

    /// `square` counts in chunks.
    pub fn chunk(&self, square: TilePos) -> &Chunk {
        &self.chunks[(square.y * self.chunks_across + square.x) as usize]
    }

    pub fn structures(&self) -> impl Iterator<Item = &Structure> {
        self.chunks.iter().flat_map(|chunk| &chunk.structures)
    }

    pub fn structure_at(&self, at: TilePos) -> Option<Structure> {
        self.tile(at).filter(|tile| tile.cover == Cover::BUILT)?;
        let anchors = TileRect::spanning(at + IVec2::splat(-Catalogue::MAX_SIDE), at);
        let chunks = anchors.intersection(self.area).in_squares_of(CHUNK).tiles();
        let mut nearby = chunks.flat_map(|square| &self.chunk(square).structures);
        nearby.find(|structure| structure.footprint(&self.catalogue).contains(at)).copied()
    }

    pub fn station(&self, id: StationId) -> Option<&Station> {
        self.stations.get(id.0 as usize)?.as_ref()
    }

    /// Empty if there is no such station.
    pub fn station_name(&self, id: StationId) -> &str {
        self.station(id).map_or("", |station| &station.name)
    }

    /// The middle of its platforms, at the level of the highest.
    pub fn station_position(&self, id: StationId) -> Option<DVec3> {
        let pieces = self.network.at_station(id).iter().map(|&piece| self.network[piece].start);
        let level = pieces.clone().map(|start| start.level).max()?;
        let sum: DVec2 = pieces.clone().map(|start| start.tile().centre()).sum();
        Some((sum / pieces.count() as f64).extend(level.into()))
    }

    pub fn stations(&self) -> impl Iterator<Item = (StationId, &Station)> {
        let slots = (0..).map(StationId).zip(&self.stations);
        slots.filter_map(|(id, station)| Some((id, station.as_ref()?)))
    }

    pub fn content_hash(&self) -> u64 {
        let chunks: Vec<u64> = self.chunks.par_iter().map(|chunk| chunk.content_hash()).collect();
        let mut hasher = Xxh3Default::new();
        (self.area.max, chunks, self.network.slots(), &self.stations, &self.towns)
            .hash(&mut hasher);
        hasher.digest()
    }

    #[inline]
    fn chunk_index(&self, at: TilePos) -> usize {
        ((at.y >> CHUNK.ilog2()) * self.chunks_across + (at.x >> CHUNK.ilog2())) as usize
    }

    fn chunk_mut(&mut self, at: TilePos) -> &mut Chunk {
        let index = self.chunk_index(at);
        self.unsettled[index] = true;
        let chunk = Arc::make_mut(&mut self.chunks[index]);
        chunk.hash.take();
        chunk
    }

    pub(crate) fn set_tile(&mut self, at: TilePos, tile: Tile) {
        let old = std::mem::replace(&mut self.chunk_mut(at).tiles[Chunk::index(at)], tile);
        if old.base != tile.base {
            // Cliffs next door, and piers of track that starts next door, reach down to this tile.
            let around = TileRect::spanning(at, at).grown(1).intersection(self.area).tiles();
            let pieces = self.network.on_tile(at).iter().map(|&id| self.network[id].start.tile());
            let stale: Vec<usize> = around.chain(pieces).map(|at| self.chunk_index(at)).collect();
            stale.into_iter().for_each(|index| self.unsettled[index] = true);
        }
    }

    /// Changes every tile at once.
    pub(crate) fn map_tiles(&mut self, change: impl Fn(TilePos, Tile) -> Tile + Sync) {
        let areas: Vec<TileRect> =
            self.area.in_squares_of(CHUNK).tiles().map(|chunk| self.chunk_area(chunk)).collect();
        self.chunks.par_iter_mut().zip(areas).for_each(|(chunk, area)| {
            let chunk = Arc::make_mut(chunk);
            chunk.hash.take();
            for at in area.tiles() {
                chunk.tiles[Chunk::index(at)] = change(at, chunk.tiles[Chunk::index(at)]);
            }
        });
        self.unsettled.fill(true);
        self.settle();
    }

    pub(crate) fn put_structure(&mut self, structure: Structure) {
        let structures = &mut self.chunk_mut(structure.at).structures;
        let place = structures.partition_point(|other| other.at < structure.at);
        structures.insert(place, structure);
    }

    pub(crate) fn take_structure(&mut self, structure: Structure) {
        self.chunk_mut(structure.at).structures.retain(|other| *other != structure);
    }

    pub(crate) fn set_piece(&mut self, id: PieceId, piece: Option<Piece>) {
        if let Some(old) = Arc::make_mut(&mut self.network).set(id, piece) {
            self.chunk_mut(old.start.tile()).pieces.retain(|&other| other != id);
        }
        if let Some(piece) = piece {
            let pieces = &mut self.chunk_mut(piece.start.tile()).pieces;
            pieces.insert(pieces.partition_point(|&other| other < id), id);
        }
    }

    /// Brings the relief up to date with all changes so far.
    pub(crate) fn settle(&mut self) {
        let squares = self.area.in_squares_of(CHUNK).tiles().zip(&self.unsettled);
        let stale: Vec<TilePos> = squares.filter(|(_, stale)| **stale).map(|(at, _)| at).collect();
        let measure = |&chunk: &TilePos| {
            let blocks = self.chunk_area(chunk).in_squares_of(BLOCK).tiles();
            let blocks: Vec<_> = blocks.map(|block| (block, self.measure_block(block))).collect();
            (chunk, blocks, self.measure_things(chunk))
        };
        let measured: Vec<_> = stale.par_iter().with_min_len(8).map(measure).collect();
        for (chunk, blocks, things) in measured {
            blocks.into_iter().for_each(|(block, extent)| self.relief.set(0, block, extent));
            self.relief.gather(chunk, things);
        }
        self.unsettled.fill(false);
        self.revision += 1;
    }

    /// The tiles of a square of the relief.
    pub fn square_area(&self, level: usize, square: TilePos) -> TileRect {
        let side = BLOCK << level;
        let first = TilePos::new(square.x * side, square.y * side);
        TileRect::new(first, IVec2::splat(side)).intersection(self.area)
    }

    fn chunk_area(&self, chunk: TilePos) -> TileRect {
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
        structures.chain(pieces).fold(Extent::EMPTY, Extent::union)
    }
}

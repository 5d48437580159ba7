//! The few changes that every edit comes down to. Each leaves its chunks to be settled.

use crate::road::{RoadSpan, Tramway};
use std::sync::Arc;

use rayon::prelude::*;

use super::World;
use crate::track::{Piece, PieceId};
use crate::{CHUNK, Chunk, Structure, Tile, TilePos, TileRect};

impl World {
    pub(super) fn chunk_mut(&mut self, at: TilePos) -> &mut Chunk {
        let index = self.chunk_index(at);
        self.unsettled.insert(index);
        let chunk = Arc::make_mut(&mut self.chunks[index]);
        chunk.touch();
        chunk
    }

    /// For a map that is being made, which [`World::map_tiles`] then settles.
    pub fn set_tile(&mut self, at: TilePos, tile: Tile) {
        let old = std::mem::replace(&mut self.chunk_mut(at).tiles[Chunk::index(at)], tile);
        if old.base != tile.base {
            // Cliffs next door, and piers of track that starts next door, reach down to this tile.
            let around = TileRect::of(at).grown(1).intersection(self.area).tiles();
            let pieces = self.network.on_tile(at).iter().map(|&id| self.network[id].start.tile());
            let others = around.chain(pieces).map(|at| self.chunk_index(at));
            let stale: Vec<usize> = others.filter(|&index| index != self.chunk_index(at)).collect();
            self.unsettled.extend(stale);
        }
    }

    /// Changes every tile at once.
    pub fn map_tiles(&mut self, change: impl Fn(TilePos, Tile) -> Tile + Sync) {
        let areas: Vec<TileRect> =
            self.area.in_squares_of(CHUNK).tiles().map(|chunk| self.chunk_area(chunk)).collect();
        self.chunks.par_iter_mut().zip(areas).for_each(|(chunk, area)| {
            let chunk = Arc::make_mut(chunk);
            chunk.touch();
            for at in area.tiles() {
                chunk.tiles[Chunk::index(at)] = change(at, chunk.tiles[Chunk::index(at)]);
            }
        });
        self.unsettled.extend(0..self.chunks.len());
        self.settle();
    }

    pub(crate) fn put_structure(&mut self, structure: Structure) {
        self.uses += self.catalogue.structure(structure.kind).uses;
        self.businesses.extend(structure.owner.map(|_| structure.at));
        if self.industry(&structure).is_some() {
            self.industries.insert(structure.at);
        }
        let structures = &mut self.chunk_mut(structure.at).structures;
        let place = structures.partition_point(|other| other.at < structure.at);
        structures.insert(place, structure);
    }

    pub(crate) fn take_structure(&mut self, structure: Structure) {
        self.uses -= self.catalogue.structure(structure.kind).uses;
        self.businesses.remove(&structure.at);
        self.industries.remove(&structure.at);
        self.chunk_mut(structure.at).structures.retain(|other| *other != structure);
    }

    pub(crate) fn set_span(&mut self, span: RoadSpan, is_present: bool) {
        for square in span.area().in_squares_of(CHUNK).tiles() {
            let spans = &mut self.chunk_mut(TilePos::new(square.x * CHUNK, square.y * CHUNK)).spans;
            spans.retain(|other| *other != span);
            if is_present {
                spans.insert(spans.partition_point(|other| *other < span), span);
            }
        }
    }

    pub(crate) fn set_tramway(&mut self, at: TilePos, tramway: Option<Tramway>) {
        let tramways = &mut self.chunk_mut(at).tramways;
        tramways.retain(|it| it.0 != at);
        if let Some(tramway) = tramway {
            tramways.insert(tramways.partition_point(|it| it.0 < at), (at, tramway));
        }
        // Its rails go on across any span that begins here.
        for far in self.spans_on(at).map(|span| span.area()).collect::<Vec<_>>() {
            far.in_squares_of(CHUNK)
                .tiles()
                .for_each(|it| _ = self.chunk_mut(TilePos::new(it.x * CHUNK, it.y * CHUNK)));
        }
    }

    pub(crate) fn set_piece(&mut self, id: PieceId, piece: Option<Piece>) {
        let old = Arc::make_mut(&mut self.network).set(id, piece);
        // A road graph knows its level crossings, whose track may start in another chunk.
        for at in old.iter().chain(&piece).flat_map(Piece::footprint) {
            if self.tile(at).is_some_and(|tile| tile.ground.is_road()) {
                self.chunk_mut(at);
            }
        }
        if let Some(old) = old {
            self.chunk_mut(old.start.tile()).pieces.retain(|&other| other != id);
        }
        if let Some(piece) = piece {
            let pieces = &mut self.chunk_mut(piece.start.tile()).pieces;
            pieces.insert(pieces.partition_point(|&other| other < id), id);
        }
    }
}

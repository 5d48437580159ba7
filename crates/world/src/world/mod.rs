//! The map as one value. Cloning it shares its chunks and its track until either copy changes.

mod change;
mod parts;
mod settle;

use crate::road::{Deck, DeckBed, RoadSpan};
use std::collections::{BTreeSet, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2};
use rayon::prelude::*;

use xxhash_rust::xxh3::Xxh3Default;

pub use self::parts::{Station, StationId, Town, TownId, WorldIds, WorldParts};
pub use self::settle::Alteration;

use crate::track::{Network, PieceId, PlatformStyle};
use crate::{
    CHUNK, CHUNK_TILES, Catalogue, Chunk, Cover, Relief, Structure, Tile, TilePos, TileRect, Uses,
};

#[derive(Clone, Debug)]
pub struct World {
    catalogue: Arc<Catalogue>,
    area: TileRect,
    chunks_across: i32,
    chunks: Vec<Arc<Chunk>>,
    relief: Relief,
    /// The indices of chunks whose relief is out of date until [`World::settle`].
    unsettled: BTreeSet<usize>,
    network: Arc<Network>,
    pub(crate) stations: Vec<Option<Station>>,
    /// In order of their tiles.
    pub(crate) towns: Vec<Town>,
    pub(crate) next_ids: WorldIds,
    uses: Uses,
    businesses: BTreeSet<TilePos>,
    industries: BTreeSet<TilePos>,
    revision: u64,
    /// The latest, each with the revision that it led away from.
    alterations: VecDeque<(u64, Alteration)>,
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
            Arc::new(Chunk::new(std::array::from_fn(|index| {
                let at = TilePos::new(
                    square.x * CHUNK + index as i32 % CHUNK,
                    square.y * CHUNK + index as i32 / CHUNK,
                );
                if area.contains(at) { tile(at) } else { Tile::flat(0) }
            })))
        };
        Self::of_chunks(catalogue, size, squares.par_iter().map(chunk).collect())
    }

    /// From bare chunks, row by row.
    pub fn of_chunks(catalogue: Arc<Catalogue>, size: IVec2, chunks: Vec<Arc<Chunk>>) -> Self {
        let area = TileRect::new(TilePos::default(), size);
        let mut world = Self {
            catalogue,
            area,
            chunks_across: area.in_squares_of(CHUNK).max.x,

            relief: Relief::new(area),
            unsettled: (0..chunks.len()).collect(),
            chunks,
            network: Arc::default(),
            stations: Vec::new(),
            towns: Vec::new(),
            next_ids: WorldIds::default(),
            uses: Uses::default(),
            businesses: BTreeSet::new(),
            industries: BTreeSet::new(),
            revision: 0,
            alterations: VecDeque::new(),
        };
        world.settle();
        world
    }

    /// Fills a world that has only its tiles so far.
    pub fn with_parts(mut self, parts: WorldParts) -> Self {
        parts.structures.into_iter().for_each(|structure| self.put_structure(structure));
        parts.spans.into_iter().for_each(|span| self.set_span(span, true));
        parts.tramways.into_iter().for_each(|(at, tramway)| self.set_tramway(at, Some(tramway)));
        let pieces = (0..).map(PieceId).zip(parts.pieces);
        pieces.for_each(|(id, piece)| self.set_piece(id, piece));
        (self.stations, self.towns) = (parts.stations, parts.towns);
        let town = self.towns.iter().map(|town| town.id.0.saturating_add(1)).max().unwrap_or(0);
        self.next_ids = WorldIds { station: self.stations.len() as u32, town };
        self.settle();
        self
    }

    /// The same world without gaps in its ids, and each station's new id by its old.
    pub fn renumbered(&self) -> (Self, Vec<Option<StationId>>) {
        let (pieces, stations) = (self.network.slots().to_vec(), self.stations.clone());
        let mut parts =
            WorldParts { pieces, stations, towns: self.towns.clone(), ..WorldParts::default() };
        let ids = parts.renumber();
        let mut world = self.clone();
        self.network.pieces().for_each(|(id, _)| world.set_piece(id, None));
        (world.with_parts(parts), ids)
    }

    /// Numbers its towns by their places, so that the order of their founding leaves no trace.
    pub fn renumber_towns(&mut self) {
        (0..).zip(&mut self.towns).for_each(|(id, town)| town.id = TownId(id));
        self.next_ids =
            WorldIds { station: self.stations.len() as u32, town: self.towns.len() as u32 };
    }

    pub fn next_ids(&self) -> WorldIds {
        self.next_ids
    }

    /// For a save, or an undo that takes back ids that nothing has used. None may be in use.
    pub fn set_next_ids(&mut self, ids: WorldIds) {
        self.next_ids = ids;
    }

    pub fn parts(&self) -> WorldParts {
        WorldParts {
            structures: self.structures().copied().collect(),
            pieces: self.network.slots().to_vec(),
            spans: self.spans().collect(),
            tramways: self.tramways().collect(),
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

    /// Where it has changed since a revision. `None` if that is too long ago to say.
    pub fn altered_since(&self, revision: u64) -> Option<impl Iterator<Item = &Alteration>> {
        let is_known = self.alterations.front().is_some_and(|(first, _)| *first < revision);
        let later = self.alterations.iter().filter(move |(from, _)| *from >= revision);
        (is_known || revision == self.revision).then(|| later.map(|(_, alteration)| alteration))
    }

    /// Of all its structures.
    pub fn uses(&self) -> Uses {
        self.uses
    }

    /// The structures that companies own.
    pub fn businesses(&self) -> impl Iterator<Item = Structure> {
        self.businesses.iter().filter_map(|&at| self.structure_at(at))
    }

    pub fn towns(&self) -> &[Town] {
        &self.towns
    }

    pub fn town_at(&self, at: TilePos) -> Option<&Town> {
        self.towns.get(self.towns.binary_search_by_key(&at, |town| town.at).ok()?)
    }

    /// The towns whose centres lie in an area.
    pub fn towns_in(&self, area: TileRect) -> impl Iterator<Item = &Town> {
        let first = self.towns.partition_point(|town| town.at.x < area.min.x);
        let columns = self.towns[first..].iter().take_while(move |town| town.at.x < area.max.x);
        columns.filter(move |town| area.contains(town.at))
    }

    /// The town that a place belongs to: the nearest within [`Town::REACH`].
    pub fn town_of(&self, at: TilePos) -> Option<&Town> {
        let reach = Town::REACH;
        let distance = |town: &&Town| (town.at - at).length_squared();
        let nearest = self.towns_in(TileRect::of(at).grown(reach)).min_by_key(distance);
        nearest.filter(|town| distance(town) <= reach * reach)
    }

    #[inline]
    pub fn tile(&self, at: TilePos) -> Option<Tile> {
        self.area.contains(at).then(|| self.chunks[self.chunk_index(at)].tiles[Chunk::index(at)])
    }

    /// Adds `count` tiles to a list: the one at `from`, and on by a `step` along one axis.
    pub fn read_line(
        &self,
        from: TilePos,
        step: IVec2,
        count: i32,
        outside: Tile,
        tiles: &mut Vec<Tile>,
    ) {
        let mut done = 0;
        while done < count {
            let at = from + step * done;
            if !self.area.contains(at) {
                tiles.push(outside);
                done += 1;
                continue;
            }
            let chunk = self.chunk_area(TilePos::new(at.x / CHUNK, at.y / CHUNK));
            let ahead = if step.element_sum() > 0 { chunk.max - at } else { chunk.min - at - 1 };
            let run = ahead.dot(step).min(count - done);
            let (held, first) = (&self.chunks[self.chunk_index(at)].tiles, Chunk::index(at) as i32);
            let stride = step.y * CHUNK + step.x;
            tiles.extend(
                (0..run).map(|index| held[(first + index * stride) as usize % CHUNK_TILES]),
            );
            done += run;
        }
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

    /// Those whose north-west tile lies in an area.
    pub fn structures_in(&self, area: TileRect) -> impl Iterator<Item = &Structure> {
        let chunks = area.intersection(self.area).in_squares_of(CHUNK).tiles();
        let nearby = chunks.flat_map(move |square| {
            let all = &self.chunk(square).structures;
            let west_of = |x: i32| all.partition_point(|it| it.at.x < x);
            &all[west_of(area.min.x)..west_of(area.max.x.max(area.min.x))]
        });
        nearby.filter(move |structure| area.contains(structure.at))
    }

    pub fn structure_at(&self, at: TilePos) -> Option<Structure> {
        self.tile(at).filter(|tile| tile.cover == Cover::BUILT)?;
        let own = &self.chunks[self.chunk_index(at)].structures;
        let starting_here = own.binary_search_by_key(&at, |structure| structure.at).ok();
        starting_here.map(|index| own[index]).or_else(|| {
            let anchors = TileRect::spanning(at + IVec2::splat(-Catalogue::MAX_SIDE), at);
            let mut nearby = self.structures_in(anchors);
            nearby.find(|structure| structure.footprint(&self.catalogue).contains(at)).copied()
        })
    }

    /// All the bridges and tunnels of roads.
    pub fn spans(&self) -> impl Iterator<Item = RoadSpan> {
        self.chunks.iter().enumerate().flat_map(move |(index, chunk)| {
            chunk.spans.iter().copied().filter(move |span| self.chunk_index(span.from) == index)
        })
    }

    /// Those that have a deck or an end on a tile.
    #[inline]
    pub fn spans_on(&self, at: TilePos) -> impl Iterator<Item = RoadSpan> {
        let near =
            if self.area.contains(at) { &self.chunks[self.chunk_index(at)].spans[..] } else { &[] };
        near.iter().copied().filter(move |span| span.area().contains(at))
    }

    /// With what carries each.
    pub fn decks_on(&self, at: TilePos) -> impl Iterator<Item = (Deck, DeckBed)> {
        let decks = self.spans_on(at).filter_map(move |span| span.deck_at(at));
        decks.filter_map(move |deck| Some((deck, deck.bed(self.tile(at)?))))
    }

    pub fn station(&self, id: StationId) -> Option<&Station> {
        self.stations.get(id.0 as usize)?.as_ref()
    }

    /// Whether a station has sidings and no platform.
    pub fn is_yard(&self, id: StationId) -> bool {
        let pieces = self.network.at_station(id);
        let is_siding = |&piece| self.network[piece].platform.is_some_and(|it| it.is_siding());
        !pieces.is_empty() && pieces.iter().all(is_siding)
    }

    /// Whether all its platforms are for freight.
    pub fn is_terminal(&self, id: StationId) -> bool {
        let pieces = self.network.at_station(id);
        let is_apron = |&piece| {
            self.network[piece].platform.is_some_and(|it| it.style == PlatformStyle::Freight)
        };
        !pieces.is_empty() && pieces.iter().all(is_apron)
    }

    /// In order of their tiles.
    pub fn industries(&self) -> impl Iterator<Item = Structure> {
        self.industries.iter().filter_map(|&at| self.structure_at(at))
    }

    /// Empty if there is no such station.
    pub fn station_name(&self, id: StationId) -> &str {
        self.station(id).map_or("", |station| &station.name)
    }

    /// The middle of its platforms, at the level of the highest, or else its first stop.
    pub fn station_position(&self, id: StationId) -> Option<DVec3> {
        let pieces = self.network.at_station(id).iter().map(|&piece| self.network[piece].start);
        let Some(level) = pieces.clone().map(|start| start.level).max() else {
            return self
                .stops_of(id)
                .first()
                .map(|at| at.centre().extend(self.surface_at(at.centre())));
        };
        let sum: DVec2 = pieces.clone().map(|start| start.tile().centre()).sum();
        Some((sum / pieces.count() as f64).extend(level.into()))
    }

    pub fn stations(&self) -> impl Iterator<Item = (StationId, &Station)> {
        let slots = (0..).map(StationId).zip(&self.stations);
        slots.filter_map(|(id, station)| Some((id, station.as_ref()?)))
    }

    /// The chunks whose land or buildings differ from those of another world of its size, row by row.
    pub fn chunks_unlike(&self, other: &Self) -> Vec<TilePos> {
        let pairs =
            self.area.in_squares_of(CHUNK).tiles().zip(self.chunks.iter().zip(&other.chunks));
        let differ = |ours: &Arc<Chunk>, theirs: &Arc<Chunk>| {
            !Arc::ptr_eq(ours, theirs)
                && (ours.tiles != theirs.tiles
                    || ours.structures != theirs.structures
                    || ours.spans != theirs.spans
                    || ours.tramways != theirs.tramways)
        };
        pairs.filter(|(_, (ours, theirs))| differ(ours, theirs)).map(|(square, _)| square).collect()
    }

    /// All the tiles of those chunks.
    pub fn tiles_unlike(&self, other: &Self) -> impl Iterator<Item = TilePos> {
        self.chunks_unlike(other).into_iter().flat_map(|chunk| self.chunk_area(chunk).tiles())
    }

    /// Changes whenever the heights, the water or the roads in or near an area do.
    pub fn hash_around(&self, area: TileRect) -> u64 {
        let chunks = area.intersection(self.area).in_squares_of(CHUNK).tiles();
        chunks.fold(0, |hash, square| hash.rotate_left(7) ^ self.chunk(square).walking_hash())
    }

    pub fn content_hash(&self) -> u64 {
        let chunks: Vec<u64> = self.chunks.par_iter().map(|chunk| chunk.content_hash()).collect();
        let mut hasher = Xxh3Default::new();
        (self.area.max, chunks, self.network.slots(), &self.stations, &self.towns, self.next_ids)
            .hash(&mut hasher);
        hasher.digest()
    }

    #[inline]
    fn chunk_index(&self, at: TilePos) -> usize {
        ((at.y >> CHUNK.ilog2()) * self.chunks_across + (at.x >> CHUNK.ilog2())) as usize
    }
}

//! All the track of a map, with the look-ups that routes and edits need.

use crate::road::Lane;
use std::collections::BTreeMap;
use std::ops::Index;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Node, Piece, Rules};
use crate::{StationId, TilePos, set_slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceId(pub u32);

/// A piece, travelled as it was laid or against that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Way(u32);

impl Way {
    pub fn new(piece: PieceId, is_backward: bool) -> Self {
        Self(piece.0 << 1 | u32::from(is_backward))
    }

    #[inline]
    pub fn piece(self) -> PieceId {
        PieceId(self.0 >> 1)
    }

    #[inline]
    pub fn is_backward(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Every list is kept in order, and no hash map is iterated, so history cannot change a result.
#[derive(Clone, Debug, Default)]
pub struct Network {
    pieces: Vec<Option<Piece>>,
    leaving: FxHashMap<Node, SmallVec<Way, 4>>,
    on_tile: FxHashMap<TilePos, SmallVec<PieceId, 4>>,
    at_station: BTreeMap<StationId, SmallVec<PieceId, 4>>,
}

impl Index<PieceId> for Network {
    type Output = Piece;

    #[inline]
    fn index(&self, id: PieceId) -> &Piece {
        self.get(id).expect("ids are dropped along with their pieces")
    }
}

impl Network {
    #[inline]
    pub fn get(&self, id: PieceId) -> Option<&Piece> {
        self.pieces.get(id.0 as usize)?.as_ref()
    }

    /// The pieces by id. The next one laid takes the id after the last.
    pub fn slots(&self) -> &[Option<Piece>] {
        &self.pieces
    }

    pub fn pieces(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        (0..).map(PieceId).zip(&self.pieces).filter_map(|(id, piece)| Some((id, piece.as_ref()?)))
    }

    /// A way's piece, as if laid in the direction of travel.
    pub fn along(&self, way: Way) -> Piece {
        let piece = &self[way.piece()];
        if way.is_backward() { piece.reversed() } else { *piece }
    }

    pub fn rules(&self, way: Way) -> Rules {
        self.get(way.piece()).map_or_default(|piece| piece.rules[usize::from(way.is_backward())])
    }

    pub fn leaving(&self, node: Node) -> &[Way] {
        self.leaving.get(&node).map_or(&[], |ways| ways)
    }

    /// The ways on from the end of `way`. A lane has none here.
    pub fn after(&self, way: Way) -> &[Way] {
        let Some(piece) = self.get(way.piece()) else { return &[] };
        self.leaving(if way.is_backward() { piece.start.reversed() } else { piece.end() })
    }

    /// The ways before and after `way`, in order, as far as a switch or the end of the track.
    pub fn plain_run(&self, way: Way) -> Vec<Way> {
        let onwards = |from: Way| {
            let next = move |last: &Way| match *self.after(*last) {
                [only] if self.after(only.reversed()).len() == 1 && only != from => Some(only),
                _ => None,
            };
            std::iter::successors(self.get(from.piece()).map(|_| from), next)
        };
        onwards(way.reversed())
            .last()
            .into_iter()
            .flat_map(|first| onwards(first.reversed()))
            .collect()
    }

    /// The ways on from a node, keeping straight at switches. On a circle it never ends.
    pub fn straight_on(&self, from: Node) -> impl Iterator<Item = Way> {
        let straightest = |ways: &[Way]| {
            ways.iter().copied().min_by_key(|way| self[way.piece()].radius_m().is_some())
        };
        std::iter::successors(straightest(self.leaving(from)), move |&way| {
            straightest(self.after(way))
        })
    }

    /// The way that already runs the course of `piece`.
    pub fn find(&self, piece: &Piece) -> Option<Way> {
        self.leaving(piece.start).iter().copied().find(|&way| self.along(way).runs_like(piece))
    }

    pub fn on_tile(&self, at: TilePos) -> &[PieceId] {
        self.on_tile.get(&at).map_or(&[], |pieces| pieces)
    }

    /// The pieces whose trains could touch one on `id`, in order.
    pub fn fouling(&self, id: PieceId) -> SmallVec<PieceId, 4> {
        let piece = &self[id];
        let mut nearby: SmallVec<PieceId, 4> =
            piece.footprint().iter().flat_map(|&at| self.on_tile(at)).copied().collect();
        nearby.sort_unstable();
        nearby.dedup();
        nearby.retain(|other| *other != id && piece.fouls(&self[*other]));
        nearby
    }

    /// The pieces that have a platform of `station`.
    pub fn at_station(&self, station: StationId) -> &[PieceId] {
        self.at_station.get(&station).map_or(&[], |pieces| pieces)
    }

    /// Each platform of a station, from one end to the other, in the order of their numbers.
    pub fn platforms(&self, station: StationId) -> Vec<Vec<Way>> {
        let pieces = self.at_station(station);
        let next = |way: &Way| {
            self.after(*way)
                .iter()
                .copied()
                .find(|next| pieces.binary_search(&next.piece()).is_ok())
        };
        let mut platforms: Vec<Vec<Way>> = Vec::new();
        for &id in pieces {
            if !platforms.iter().flatten().any(|way| way.piece() == id) {
                let backwards = std::iter::successors(Some(Way::new(id, true)), next);
                let first = backwards.last().map(Way::reversed);
                platforms.push(std::iter::successors(first, next).collect());
            }
        }
        let rank = |way: &Way| self[way.piece()].platform.map_or(0, |it| it.rank).wrapping_sub(1);
        platforms.sort_by_key(|ways| ways.iter().map(rank).min());
        platforms
    }

    pub fn length_m(&self, ways: &[Way]) -> f64 {
        ways.iter()
            .map(|way| way.lane().map_or_else(|| self[way.piece()].length_m(), Lane::length_m))
            .sum()
    }

    /// Of a station's longest platform.
    pub fn longest_platform_m(&self, station: StationId) -> f64 {
        self.platforms(station).iter().map(|ways| self.length_m(ways)).fold(0.0, f64::max)
    }

    /// The straight track that runs abreast of a straight piece: on its right for 1, and its left for -1.
    pub fn alongside(&self, piece: &Piece, side: i32) -> Option<Way> {
        let start = piece.start.beside(side);
        let ways = self
            .on_tile(start.tile())
            .iter()
            .flat_map(|&id| [Way::new(id, false), Way::new(id, true)]);
        ways.filter(|_| piece.radius_m().is_none()).find(|&way| {
            let other = self.along(way);
            other.radius_m().is_none()
                && other.start.heading == start.heading
                && start.tracks_to(other.start.tile()) == 0
                && (other.start.level - start.level).abs() <= 1
        })
    }

    pub(crate) fn set(&mut self, id: PieceId, piece: Option<Piece>) -> Option<Piece> {
        let old = set_slot(&mut self.pieces, id.0 as usize, piece);
        old.iter().for_each(|old| self.list(id, old, false));
        piece.iter().for_each(|new| self.list(id, new, true));
        old
    }

    fn list(&mut self, id: PieceId, piece: &Piece, is_present: bool) {
        for (node, is_backward) in [(piece.start, false), (piece.end().reversed(), true)] {
            mark(self.leaving.entry(node).or_default(), Way::new(id, is_backward), is_present);
        }
        for at in piece.footprint() {
            mark(self.on_tile.entry(at).or_default(), id, is_present);
        }
        if let Some(platform) = piece.platform {
            mark(self.at_station.entry(platform.station).or_default(), id, is_present);
        }
    }
}

fn mark<T: Ord>(list: &mut SmallVec<T, 4>, item: T, is_present: bool) {
    match (list.binary_search(&item), is_present) {
        (Err(place), true) => list.insert(place, item),
        (Ok(place), false) => drop(list.remove(place)),
        _ => {}
    }
}

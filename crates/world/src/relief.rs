//! The lowest and highest point of each part of the map, at every scale, so that finding what a
//! viewport shows costs the same on any map.

use glam::IVec2;

use crate::{Height, TilePos, TileRect};

/// Tiles along the side of a square of the finest level. Each further level doubles it.
pub const BLOCK: i32 = 8;
/// The level whose squares are chunks. From here up, extents hold structures and track too.
pub const CHUNK_LEVEL: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub low: Height,
    pub high: Height,
    /// How many tiles the things that belong to this square reach beyond it.
    pub spill: i16,
}

impl Extent {
    pub(crate) const EMPTY: Self = Self { low: Height::MAX, high: Height::MIN, spill: 0 };

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            spill: self.spill.max(other.spill),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Relief {
    /// Each level's squares and their extents. The last level is one square.
    levels: Vec<(TileRect, Vec<Extent>)>,
}

impl Relief {
    pub(crate) fn new(map: TileRect) -> Self {
        let mut levels = Vec::new();
        loop {
            let squares = map.in_squares_of(BLOCK << levels.len());
            let count = squares.size().element_product() as usize;
            levels.push((squares, vec![Extent::EMPTY; count]));
            if count == 1 && levels.len() > CHUNK_LEVEL {
                return Self { levels };
            }
        }
    }

    pub fn top_level(&self) -> usize {
        self.levels.len() - 1
    }

    pub fn whole(&self) -> Extent {
        self.extent(self.top_level(), TilePos::default())
    }

    #[inline]
    pub fn extent(&self, level: usize, square: TilePos) -> Extent {
        let (squares, extents) = &self.levels[level];
        extents[(square.y * squares.max.x + square.x) as usize]
    }

    /// The squares one level down that make up `square`.
    pub fn children(&self, level: usize, square: TilePos) -> impl Iterator<Item = TilePos> + use<> {
        let first = TilePos::new(square.x * 2, square.y * 2);
        TileRect::new(first, IVec2::splat(2)).intersection(self.levels[level - 1].0).tiles()
    }

    pub(crate) fn set(&mut self, level: usize, square: TilePos, extent: Extent) {
        let (squares, extents) = &mut self.levels[level];
        extents[(square.y * squares.max.x + square.x) as usize] = extent;
    }

    /// Brings every level above the blocks up to date with one chunk, which holds `things`.
    pub(crate) fn gather(&mut self, chunk: TilePos, things: Extent) {
        for square in self.children(CHUNK_LEVEL, chunk) {
            self.sum(1, square, Extent::EMPTY);
        }
        self.sum(CHUNK_LEVEL, chunk, things);
        for level in CHUNK_LEVEL + 1..self.levels.len() {
            let up = level - CHUNK_LEVEL;
            self.sum(level, TilePos::new(chunk.x >> up, chunk.y >> up), Extent::EMPTY);
        }
    }

    fn sum(&mut self, level: usize, square: TilePos, own: Extent) {
        let children = self.children(level, square).map(|child| self.extent(level - 1, child));
        self.set(level, square, children.fold(own, Extent::union));
    }
}

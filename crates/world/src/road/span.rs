//! A road's bridge or tunnel, with its ramps.
//!
//! ```text
//!            ___________          level
//!  ▁▁▁▁▁▁╱╱╱  │       │ ╲╲╲▁▁▁▁▁▁ ends
//!    from     decks          to
//! ```

use serde::{Deserialize, Serialize};

use super::{Link, RoadKind};
use crate::track::{Bed, HEADROOM, Piece};
use crate::{Direction, HEIGHTS, Height, Tile, TilePos, TileRect};

/// Steps from a road to whatever passes over it.
pub const ROAD_HEADROOM: Height = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RoadSpan {
    /// These two tiles have road on the land. The second is due east or due south of the first.
    pub from: TilePos,
    pub to: TilePos,
    pub kind: RoadKind,
    /// The heights at which it leaves those tiles.
    pub ends: [Height; 2],
    /// It keeps as near to this as its ramps allow.
    pub level: Height,
    /// Its ramps climb two steps in a tile instead of one.
    pub is_steep: bool,
}

/// One tile of a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deck {
    pub at: TilePos,
    /// At the edge nearer to the span's `from`, and at the other.
    pub heights: [Height; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeckBed {
    /// On the land, or in a cutting.
    Ground,
    Embankment,
    Bridge,
    Tunnel,
}

impl Deck {
    pub fn low(self) -> Height {
        self.heights[0].min(self.heights[1])
    }

    pub fn high(self) -> Height {
        self.heights[0].max(self.heights[1])
    }

    /// It follows from the tile, which may not change so far that this would.
    pub fn bed(self, tile: Tile) -> DeckBed {
        match () {
            () if tile.base - self.high() >= ROAD_HEADROOM => DeckBed::Tunnel,
            () if tile.is_wet() || self.low() - tile.base >= ROAD_HEADROOM => DeckBed::Bridge,
            () if tile.base >= self.low() && tile.top() >= self.high() => DeckBed::Ground,
            () => DeckBed::Embankment,
        }
    }

    /// Whether a road can lie on its tile, below it or above.
    pub fn admits_road(self, tile: Tile) -> bool {
        self.bed(tile) == DeckBed::Tunnel || self.low() - tile.top() >= ROAD_HEADROOM
    }

    pub fn admits_track(self, tile: Tile, piece: &Piece) -> bool {
        let (low, high) = piece.levels();
        let has_support = piece.bed != Bed::Ground || self.bed(tile) == DeckBed::Tunnel;
        self.low() - high >= HEADROOM || (low - self.high() >= ROAD_HEADROOM && has_support)
    }

    pub fn admits_deck(self, other: Self) -> bool {
        (self.low() - other.high()).max(other.low() - self.high()) >= ROAD_HEADROOM
    }
}

impl RoadSpan {
    /// In decks.
    pub const LONGEST: i32 = 128;

    pub fn heading(&self) -> Direction {
        if self.from.y == self.to.y { Direction::EAST } else { Direction::SOUTH }
    }

    /// In decks.
    pub fn length(&self) -> i32 {
        (self.to - self.from).max_element() - 1
    }

    /// With the tiles at its ends.
    pub fn area(&self) -> TileRect {
        TileRect::spanning(self.from, self.to)
    }

    pub fn entrances(&self) -> [Link; 2] {
        [(self.from, self.heading()), (self.to, self.heading().opposite())]
    }

    pub fn other_end(&self, end: TilePos) -> TilePos {
        if end == self.from { self.to } else { self.from }
    }

    /// With its ends in order, whichever way it was given.
    pub fn ordered(self) -> Self {
        match self.from <= self.to {
            true => self,
            false => {
                Self { from: self.to, to: self.from, ends: [self.ends[1], self.ends[0]], ..self }
            }
        }
    }

    /// Whether it is straight, of a sound length, and able to join its ends.
    pub fn is_sound(&self, map: TileRect) -> bool {
        map.contains(self.from)
            && map.contains(self.to)
            && (self.to - self.from).min_element() == 0
            && (1..=Self::LONGEST).contains(&self.length())
            && self.ends.iter().chain([&self.level]).all(|height| HEIGHTS.contains(height))
            && (self.ends[0] - self.ends[1]).abs() <= self.climb(self.length())
    }

    fn climb(&self, tiles: i32) -> Height {
        tiles as Height * (1 + Height::from(self.is_steep))
    }

    /// After so many decks.
    fn height(&self, decks: i32) -> Height {
        let reaches = [self.climb(decks), self.climb(self.length() - decks)];
        let ends = self.ends.into_iter().zip(reaches);
        ends.fold(self.level, |height, (end, reach)| height.clamp(end - reach, end + reach))
    }

    pub fn deck_at(&self, at: TilePos) -> Option<Deck> {
        let number = (at - self.from).max_element();
        (self.area().contains(at) && at != self.from && at != self.to)
            .then(|| Deck { at, heights: [self.height(number - 1), self.height(number)] })
    }

    pub fn decks(&self) -> impl Iterator<Item = Deck> + Clone {
        self.area().tiles().filter_map(|at| self.deck_at(at))
    }
}

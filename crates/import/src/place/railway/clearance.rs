//! The room that planned track takes, so that other track keeps beside, above or below it.

use ensen_world::track::{HEADROOM, Piece};
use ensen_world::{Height, TilePos, TileRect};
use rustc_hash::FxHashMap;

use crate::place::grid::Grid;
use crate::place::land::Land;

/// Levels, with the corridor that they are kept for, if any.
type Claim = ((Height, Height), Option<usize>);

#[derive(Clone)]
pub struct Clearance {
    is_taken: Grid<bool>,
    taken: FxHashMap<TilePos, Vec<Claim>>,
}

impl Clearance {
    pub fn new(map: TileRect) -> Self {
        Self { is_taken: Grid::new(map, |_| false), taken: FxHashMap::default() }
    }

    pub fn take(&mut self, piece: &Piece, corridor: Option<usize>) {
        for at in piece.footprint() {
            self.take_tile(at, piece.levels(), corridor);
        }
    }

    pub fn take_tile(&mut self, at: TilePos, levels: (Height, Height), corridor: Option<usize>) {
        self.is_taken[at] = true;
        self.taken.entry(at).or_default().push((levels, corridor));
    }

    /// On the map, out of the water, and clear of all track but that corridor's own.
    #[inline]
    pub fn admits(
        &self,
        at: TilePos,
        (low, high): (Height, Height),
        corridor: Option<usize>,
        land: &Land,
    ) -> bool {
        let is_clear = |&((their_low, their_high), owner): &((Height, Height), Option<usize>)| {
            low - their_high >= HEADROOM
                || their_low - high >= HEADROOM
                || (owner.is_some() && owner == corridor)
        };
        self.is_taken.area.contains(at)
            && land.flooded_levels(at).is_none_or(|it| low > *it.end() || high < *it.start())
            && (!self.is_taken[at] || self.taken.get(&at).into_iter().flatten().all(is_clear))
    }
}

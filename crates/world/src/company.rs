//! Who owns things, and what building them costs.

use serde::{Deserialize, Serialize};

use crate::track::{Bed, Piece};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct CompanyId(pub u8);

impl CompanyId {
    /// What a scenario has built is this one's.
    pub const PLAYER: Self = Self(0);
}

/// The economy sets these. A map is made without any.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prices {
    /// For a tile's length, by [`Bed`].
    pub track: [i64; 4],
    /// Of that, what its wire costs.
    pub wire: i64,
    /// For a tile, besides the track that it doubles.
    pub platform: i64,
    pub lifting: i64,
    pub clearing: i64,
    /// For each tile and step of a structure.
    pub pulling_down: i64,
    /// For each corner and step.
    pub earth: i64,
    pub grove: i64,
    pub road: i64,
    /// For a tile of rails in the street, and for a stop there.
    pub tramway: i64,
    pub stop: i64,
    /// What a business fetches, in per cent of its price.
    pub resale: i64,
}

impl Prices {
    pub fn of_track(&self, bed: Bed) -> i64 {
        self.track[bed as usize]
    }

    pub fn of_piece(&self, piece: &Piece) -> i64 {
        self.of_track(piece.bed) - self.wire * i64::from(piece.is_unwired)
    }
}

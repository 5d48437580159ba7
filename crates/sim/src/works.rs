//! Building that has been paid for, and waits for trains to pass.

use ensen_world::track::{Piece, PieceId};
use ensen_world::{CompanyId, Order};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub company: CompanyId,
    pub order: Order,
    pub paid: i64,
    /// The track that it changes, as that was when it was ordered.
    pub pieces: Vec<(PieceId, Piece)>,
    pub ordered_at: u64,
}

impl Work {
    /// At once.
    pub(crate) const MOST: usize = 64;

    pub(crate) fn is_sound(&self) -> bool {
        (0..1 << 40).contains(&self.paid)
    }
}

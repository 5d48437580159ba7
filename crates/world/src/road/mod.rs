//! Roads. One on the land is part of its tiles: each has *links* to the tiles around it. A *span*
//! is a straight bridge or tunnel from one such tile to another, with levels of its own.

mod graph;
mod lane;
mod span;
mod surface;
mod tramway;

pub use graph::{Junction, RoadGraph, Stretch};
pub use lane::{Course, Lane};
pub use span::{Deck, DeckBed, ROAD_HEADROOM, RoadSpan};
pub use surface::{Road, RoadKind};
pub use tramway::Tramway;

use crate::track::{Bed, PieceId};
use crate::{Direction, TilePos, World};

/// From a tile to the next one in a direction.
pub type Link = (TilePos, Direction);

impl World {
    pub fn link_kind(&self, (at, way): Link) -> Option<RoadKind> {
        self.tile(at)?.ground.road()?.link_to(self.tile(at + way.step())?.ground.road()?, way)
    }

    /// The span that begins at the edge of a tile.
    pub fn span_from(&self, (at, way): Link) -> Option<RoadSpan> {
        self.spans_on(at).find(|span| span.entrances().contains(&(at, way)))
    }

    /// Where a road comes to the land next.
    pub fn road_after(&self, (at, way): Link) -> Option<TilePos> {
        match self.span_from((at, way)) {
            Some(span) => Some(span.other_end(at)),
            None => self.link_kind((at, way)).map(|_| at + way.step()),
        }
    }

    /// The track that a road crosses on the level there.
    pub fn level_crossing(&self, at: TilePos) -> Option<PieceId> {
        self.tile(at).filter(|tile| tile.ground.is_road())?;
        let network = self.network();
        network.on_tile(at).iter().copied().find(|&id| network[id].bed == Bed::Ground)
    }
}

//! What a world holds besides its tiles, as files have it.

use crate::road::{RoadSpan, Tramway};
use serde::{Deserialize, Serialize};

use crate::track::{Piece, Platform};
use crate::{CompanyId, Structure, TilePos};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StationId(pub u32);

/// A name for the platforms that carry its id, and for some stops in the street.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Station {
    pub name: String,
    #[serde(default)]
    pub owner: CompanyId,
    #[serde(default)]
    pub stops: Vec<TilePos>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TownId(pub u32);

/// The next of each. An id is never given twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WorldIds {
    pub station: u32,
    pub town: u32,
}

impl WorldIds {
    pub fn max(self, other: Self) -> Self {
        Self { station: self.station.max(other.station), town: self.town.max(other.town) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Town {
    #[serde(default)]
    pub id: TownId,
    pub name: String,
    pub at: TilePos,
}

/// All that a world holds besides its tiles. The rest is derived.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorldParts {
    pub structures: Vec<Structure>,
    pub pieces: Vec<Option<Piece>>,
    pub stations: Vec<Option<Station>>,
    pub towns: Vec<Town>,
    #[serde(default)]
    pub spans: Vec<RoadSpan>,
    #[serde(default)]
    pub tramways: Vec<(TilePos, Tramway)>,
}

impl WorldParts {
    /// Closes the gaps in the ids of pieces, stations and towns. Gives each station's new id by its old.
    pub fn renumber(&mut self) -> Vec<Option<StationId>> {
        let mut free = (0..).map(StationId);
        let ids: Vec<_> =
            self.stations.iter().map(|slot| slot.as_ref().and_then(|_| free.next())).collect();
        (0..).zip(&mut self.towns).for_each(|(id, town)| town.id = TownId(id));
        self.stations.retain(Option::is_some);
        self.pieces.retain(Option::is_some);
        for piece in self.pieces.iter_mut().flatten() {
            piece.platform = piece.platform.and_then(|platform| {
                Some(Platform { station: (*ids.get(platform.station.0 as usize)?)?, ..platform })
            });
        }
        ids
    }
}

impl Town {
    /// In tiles from its centre.
    pub const REACH: i32 = 40;
}

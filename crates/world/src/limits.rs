//! The most that a file may hold, and the check that a map from one is whole.

use crate::track::{Piece, Shape};
use crate::{Catalogue, HEIGHTS, Tile, TileRect, WorldParts};

pub const MAX_PIECES: usize = 2_000_000;
pub const MAX_STATIONS: usize = 50_000;
/// Of one station.
pub const MAX_STOPS: usize = 200;
pub const MAX_SPANS: usize = 100_000;
pub const MAX_TOWNS: usize = 50_000;

impl Tile {
    #[inline]
    pub fn is_sound(self) -> bool {
        HEIGHTS.contains(&self.base) && (self.water == Self::DRY || HEIGHTS.contains(&self.water))
    }
}

impl Shape {
    /// In tiles: a straight, or either arm of a curve.
    const LONGEST: u8 = 12;

    pub fn is_sound(self) -> bool {
        match self {
            Self::Straight { tiles } => (1..=Self::LONGEST).contains(&tiles),
            Self::Curve { turn, before, after } => {
                matches!(turn, -2 | -1 | 1 | 2) && before.max(after) <= Self::LONGEST
            }
        }
    }
}

impl Piece {
    pub fn lies_within(&self, map: TileRect) -> bool {
        let is_on_map =
            |node: crate::track::Node| map.contains(node.tile()) && HEIGHTS.contains(&node.level);
        is_on_map(self.start) && is_on_map(self.end().reversed())
    }
}

impl WorldParts {
    /// What is wrong with parts that come from a file, if anything.
    pub fn fault(&self, map: TileRect, catalogue: &Catalogue) -> Option<&'static str> {
        let has_station =
            |id: crate::StationId| self.stations.get(id.0 as usize).is_some_and(Option::is_some);
        let is_track = |piece: &Piece| {
            piece.shape.is_sound()
                && (-1..=1).contains(&piece.rise)
                && piece.lies_within(map)
                && piece
                    .platform
                    .is_none_or(|platform| piece.takes_platform() && has_station(platform.station))
        };
        let stands = |structure: &crate::Structure| {
            map.contains(structure.at)
                && (HEIGHTS.start() - 8..=HEIGHTS.end() + 8).contains(&structure.level)
                && map.encloses(structure.footprint(catalogue))
        };
        let are_towns = self.towns.is_sorted_by_key(|town| town.at)
            && self.towns.iter().all(|town| map.contains(town.at));
        let checks = [
            (self.pieces.iter().flatten().all(is_track), "its track"),
            (self.structures.iter().all(stands), "its buildings"),
            (are_towns, "its towns"),
            (self.tramways.iter().all(|it| map.contains(it.0)), "its tramways"),
            (
                self.stations.iter().flatten().all(|it| {
                    it.stops.len() <= MAX_STOPS && it.stops.iter().all(|&at| map.contains(at))
                }),
                "its stops",
            ),
            (
                self.spans.len() <= MAX_SPANS && self.spans.iter().all(|span| span.is_sound(map)),
                "its roads",
            ),
        ];
        checks.into_iter().find(|(holds, _)| !holds).map(|(_, what)| what)
    }
}

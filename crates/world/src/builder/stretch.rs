//! The track that a drag runs along, and what can be done to all of it at once.

use std::collections::BTreeSet;

use pathfinding::directed::dijkstra::dijkstra;

use super::regrade::Regrading;
use super::{Anchor, Builder, Obstacle, Platforms, Refusal};
use crate::track::{Piece, PieceId, Way};
use crate::{Height, TileRect, World};

/// Pieces that the search for a stretch looks at.
const MAX_VISITS: usize = 4000;
/// A stretch that cannot be raised is shortened at each end by these numbers of pieces in turn.
const TRIMS: [usize; 4] = [0, 3, 6, 10];

/// Its tracks from left to right, all running the same way.
pub struct Stretch(pub Vec<Vec<Way>>);

impl Stretch {
    /// Its pieces, and those that lead across from one of its tracks to the other.
    pub(super) fn with_crossovers(&self, world: &World) -> BTreeSet<PieceId> {
        let own: BTreeSet<PieceId> = self.0.iter().flatten().map(|way| way.piece()).collect();
        let after = |way: Way| world.network().after(way).iter().copied();
        let off = |way: Way| after(way).filter(|next| !own.contains(&next.piece()));
        let firsts = self.0.iter().flatten().flat_map(|&way| off(way).chain(off(way.reversed())));
        let pairs = firsts.flat_map(|first| off(first).map(move |second| [first, second]));
        let crossovers =
            pairs.filter(|&[_, second]| after(second).any(|it| own.contains(&it.piece())));
        crossovers.flatten().map(Way::piece).chain(own.iter().copied()).collect()
    }
}

impl World {
    /// The track through a tile that is nearest to a level.
    pub fn way_at(&self, Anchor { at, level }: Anchor) -> Option<Way> {
        let network = self.network();
        let pieces = network.on_tile(at).iter().filter(|&&id| network[id].runs_through(at));
        let off = |piece: &Piece| ((piece.start.level - level).abs(), piece.radius_m().is_some());
        pieces.min_by_key(|&&id| off(&network[id])).map(|&id| Way::new(id, false))
    }

    /// With a second track, if there is one for most of the way. The drag may end on either.
    pub fn stretch(&self, from: Anchor, to: Anchor) -> Result<Stretch, Refusal> {
        let (network, mut visits) = (self.network(), 0..MAX_VISITS);
        let first = self.way_at(from).ok_or(Obstacle::NeedsStretch.at(from.at))?;
        let last = self.way_at(to).ok_or(Obstacle::NeedsStretch.at(to.at))?;
        let beside = [-1, 1].map(|side| network.alongside(&network.along(last), side));
        let goals: Vec<_> = beside.into_iter().flatten().chain([last]).map(Way::piece).collect();
        let onwards = |way: &Option<Way>| -> Vec<(Option<Way>, u32)> {
            let ways = way.map_or(vec![first, first.reversed()], |way| network.after(way).to_vec());
            // Curves count double, which keeps it off loops and crossovers.
            let cost = |piece: &Piece| {
                piece.length_m() as u32 * (1 + u32::from(piece.radius_m().is_some()))
            };
            ways.into_iter()
                .filter(|_| visits.next().is_some())
                .map(|way| (Some(way), cost(&network[way.piece()])))
                .collect()
        };
        let found =
            dijkstra(&None, onwards, |way| way.is_some_and(|way| goals.contains(&way.piece())));
        let (ways, _) = found.ok_or(Obstacle::NeedsStretch.at(to.at))?;
        Ok(self.with_second_track(ways.into_iter().flatten().collect()))
    }

    fn with_second_track(&self, ways: Vec<Way>) -> Stretch {
        let network = self.network();
        let straights = ways.iter().filter(|way| network[way.piece()].radius_m().is_none()).count();
        let pair = [1, -1].into_iter().find_map(|side| {
            let abreast = ways.iter().enumerate().filter_map(|(index, &way)| {
                Some((index, network.alongside(&network.along(way), side)?))
            });
            let abreast: Vec<(usize, Way)> = abreast.collect();
            let (&(first, start), &(last, end)) = abreast
                .first()
                .zip(abreast.last())
                .filter(|_| 4 * abreast.len() > 3 * straights)?;
            let mut other: Vec<Way> =
                network.straight_on(network.along(start).start).take(2 * ways.len()).collect();
            other.truncate(other.iter().position(|&way| way == end)? + 1);
            let own = ways[first..=last].to_vec();
            Some(if side == 1 { vec![own, other] } else { vec![other, own] })
        });
        Stretch(pair.unwrap_or_else(|| vec![ways]))
    }
}

impl Builder<'_> {
    /// Its ramps lie beyond its ends, or as far within them as keeps them clear of stations and switches.
    pub(super) fn raise_stretch(
        &mut self,
        ends: [Anchor; 2],
        steps: Height,
    ) -> Result<(), Refusal> {
        let Stretch(tracks) = self.world.stretch(ends[0], ends[1])?;
        let trims = TRIMS.into_iter().flat_map(|first| TRIMS.map(|last| [first, last]));
        let mut trims: Vec<_> = trims
            .filter(|[first, last]| tracks.iter().all(|ways| first + last < ways.len()))
            .collect();
        trims.sort_by_key(|[first, last]| first + last);
        let mut trials = trims.into_iter().map(|[first, last]| {
            let mut trial = self.clone();
            trial
                .raise_ways(tracks.iter().map(|ways| &ways[first..ways.len() - last]), steps)
                .map(|()| trial)
        });
        let whole = trials.next().unwrap_or(Err(Obstacle::TooShort.at(ends[1].at)));
        *self = whole.or_else(|refusal| trials.find_map(Result::ok).ok_or(refusal))?;
        Ok(())
    }

    fn raise_ways<'w>(
        &mut self,
        tracks: impl Iterator<Item = &'w [Way]>,
        steps: Height,
    ) -> Result<(), Refusal> {
        let tracks = tracks.map(|ways| {
            let old: Vec<_> =
                ways.iter().map(|&way| (way, self.world.network().along(way))).collect();
            Regrading { new: old.iter().map(|(_, piece)| piece.lifted(steps)).collect(), old }
        });
        let crossovers = self.regrade(tracks.collect())?;
        for &[first, last] in crossovers.as_chunks().0 {
            let [first, last] = [first, last].map(|piece| piece.lifted(steps));
            let is_joined = [first.start.reversed(), last.end()]
                .iter()
                .all(|&end| !self.ways_from(end).is_empty());
            is_joined.ok_or(Obstacle::Track.at(first.start.tile()))?;
            self.lay_all(&[first, last])?;
        }
        Ok(())
    }

    /// Beside the track that is there, however it bends.
    pub(super) fn add_platforms_along(
        &mut self,
        ends: [Anchor; 2],
        platforms: &Platforms,
    ) -> Result<(), Refusal> {
        let Stretch(tracks) = self.world.stretch(ends[0], ends[1])?;
        let station = self.station_for(platforms, TileRect::spanning(ends[0].at, ends[1].at))?;
        for (track, ways) in tracks.iter().enumerate() {
            let platform = platforms.beside(station, [track, tracks.len()]);
            ways.iter().try_for_each(|&way| self.put_platform(way, platform))?;
        }
        Ok(())
    }
}

//! One more track beside a single one, or two beside a double one, joined to it at both ends.

use super::finder::{beside, follow_levels};
use super::rails::{backwards, parting};
use super::stretch::Stretch;
use super::{Anchor, Builder, Obstacle, Refusal};
use crate::track::{Piece, Platform, Sides, Way};

/// A drag that ends within so many pieces of the end of the track goes all the way.
const NEAR_END: usize = 12;

impl Builder<'_> {
    pub(super) fn widen(&mut self, ends: [Anchor; 2]) -> Result<(), Refusal> {
        let Stretch(tracks) = self.world.stretch(ends[0], ends[1])?;
        if let [left, right] = &tracks[..] {
            return self.add_track(left, -1).and_then(|()| self.add_track(right, 1));
        }
        let [right, left] = [1, -1].map(|side| {
            let mut trial = self.clone();
            trial.add_track(&tracks[0], side)?;
            trial.join_at_termini(&tracks[0], side);
            Ok(trial)
        });
        *self = match (right, left) {
            (Ok(right), Ok(left)) => {
                if left.price < right.price {
                    left
                } else {
                    right
                }
            }
            (right, left) => right.or_else(|refusal: Refusal| left.or(Err(refusal)))?,
        };
        Ok(())
    }

    /// Some ways' pieces, and on to the end of the track where that is near.
    fn to_near_ends(&self, ways: &[Way]) -> Vec<Piece> {
        let network = self.world.network();
        let own: Vec<Piece> = ways.iter().map(|&way| network.along(way)).collect();
        let [behind, ahead] = [own[0].start.reversed(), own[own.len() - 1].end()].map(|node| {
            let rest: Vec<Piece> = network
                .straight_on(node)
                .take(NEAR_END + 1)
                .map(|way| network.along(way))
                .collect();
            if rest.len() > NEAR_END { Vec::new() } else { rest }
        });
        [backwards(&behind), own, ahead].concat()
    }

    /// On the right for a `side` of 1, and on the left for -1.
    fn add_track(&mut self, ways: &[Way], side: i32) -> Result<(), Refusal> {
        let mut old = self.to_near_ends(ways);
        let no_way = Obstacle::NoWay.at(old[0].start.tile());
        let (mut new, mut switches) = (beside(&old, -2 * side as i8).ok_or(no_way)?, Vec::new());
        for _ in 0..2 {
            let (first, start) = old.first().zip(new.first()).ok_or(no_way)?;
            let is_terminus = self.ways_from(first.start.reversed()).is_empty();
            let goes_on =
                !self.ways_from(start.start.at_level(first.start.level).reversed()).is_empty();
            if !is_terminus && !goes_on {
                let (pieces, taken) =
                    parting(&old, &new).ok_or(Obstacle::NeedsPlainTrack.at(first.start.tile()))?;
                old.drain(..taken[0]);
                new.drain(..taken[1]);
                switches.extend(pieces);
            }
            (old, new) = (backwards(&old), backwards(&new));
        }
        (!old.is_empty() && !new.is_empty()).ok_or(Obstacle::TooShort.at(no_way.at))?;
        self.lay_all(&switches)?;
        for piece in follow_levels(self, &new, &old)? {
            let way = self.lay(piece)?;
            let middle = piece.position(0.5);
            let abreast = old
                .iter()
                .filter(|it| it.position(0.5).distance(middle) < 1.05)
                .find_map(|it| it.platform);
            let is_bare = self.piece(way.piece()).is_some_and(|it| it.platform.is_none());
            if let Some(platform) =
                abreast.filter(|it| is_bare && !it.is_siding() && piece.takes_platform())
            {
                // A platform that faces the new track becomes an island.
                let outer = if side == 1 { Sides::Right } else { Sides::Left };
                let sides =
                    if platform.sides == outer.mirrored() { outer } else { outer.mirrored() };
                // Where a switch is in the way, the new platform is that much shorter.
                self.put_platform(way, Platform { sides, rank: 0, ..platform }).ok();
            }
        }
        Ok(())
    }

    /// Trains must be able to change tracks where they turn back.
    fn join_at_termini(&mut self, ways: &[Way], side: i32) {
        let old = self.to_near_ends(ways);
        for (inwards, side) in [(old[0].start, side), (old[old.len() - 1].end().reversed(), -side)]
        {
            if self.ways_from(inwards.reversed()).is_empty() {
                let platforms = self
                    .straight_on(inwards)
                    .take(2 * NEAR_END)
                    .enumerate()
                    .filter(|(_, (_, it))| it.platform.is_some());
                let clear_of = platforms.last().map_or(0, |(index, _)| index as u8 + 1);
                self.add_crossovers([inwards, inwards.beside(side)], clear_of, true);
            }
        }
    }
}

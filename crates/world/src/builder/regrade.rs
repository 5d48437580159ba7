//! Moving track that is there up or down, with ramps that lead back to the rest of it.

use super::rails::backwards;
use super::{Builder, Obstacle, Refusal};
use crate::Height;
use crate::track::{Node, Piece, Rules, Shape, TILES_PER_STEP, Way};

/// In pieces.
const LONGEST_RAMP: usize = 80;

/// A part of one track, as it is and as it is to be.
pub(super) struct Regrading {
    pub old: Vec<(Way, Piece)>,
    pub new: Vec<Piece>,
}

/// Level, and a tile at a time where it is straight.
pub(super) fn flattened(piece: Piece, level: Height) -> impl Iterator<Item = Piece> {
    let (count, shape) = match piece.shape {
        Shape::Straight { tiles } => (tiles, Shape::UNIT),
        curve => (1, curve),
    };
    let start = piece.start.at_level(level);
    (0..count).map(move |tile| Piece { start: start.ahead(tile.into()), shape, rise: 0, ..piece })
}

impl Builder<'_> {
    /// Gives the crossovers that it has had to lift.
    pub(super) fn regrade(&mut self, mut tracks: Vec<Regrading>) -> Result<Vec<Piece>, Refusal> {
        for Regrading { old, new } in &mut tracks {
            let [first, last] = [old[0].1.start.reversed(), old[old.len() - 1].1.end()];
            let [behind, ahead] = [
                self.ramp(first, new[0].start.level)?,
                self.ramp(last, new[new.len() - 1].end().level)?,
            ];
            *new = [backwards(&behind.new), std::mem::take(new), ahead.new].concat();
            let behind =
                behind.old.into_iter().rev().map(|(way, piece)| (way.reversed(), piece.reversed()));
            *old = behind.chain(std::mem::take(old)).chain(ahead.old).collect();
        }
        let old = || tracks.iter().flat_map(|track| track.old.iter().copied());
        let crossovers = self.lift_crossovers(old().map(|(_, piece)| piece));
        for (_, piece) in old() {
            let has_switch = [piece.start, piece.end().reversed()]
                .iter()
                .any(|&node| self.ways_from(node).len() > 1);
            self.unless_surveying((!has_switch).ok_or(Obstacle::Track.at(piece.start.tile())), ())?;
        }
        let stations = self.stations.clone();
        old().for_each(|(way, _)| self.replace(way.piece(), None));
        self.stations = stations;
        for piece in tracks.iter().flat_map(|track| &track.new) {
            let way = self.lay(Piece { platform: None, ..*piece })?;
            piece.platform.map_or(Ok(()), |platform| self.put_platform(way, platform))?;
        }
        Ok(crossovers)
    }

    /// Those that part from some pieces.
    pub(super) fn lift_crossovers(&mut self, pieces: impl Iterator<Item = Piece>) -> Vec<Piece> {
        let mut lifted = Vec::new();
        for node in pieces.flat_map(|piece| [piece.start, piece.end().reversed()]) {
            for (way, piece) in self.crossovers_from(node).into_iter().flatten() {
                self.replace(way.piece(), None);
                lifted.push(piece);
            }
        }
        lifted
    }

    /// Along the track that leaves a node, from another level back to that track's own.
    fn ramp(&self, from: Node, mut level: Height) -> Result<Regrading, Refusal> {
        let old: Vec<(Way, Piece)> = self.straight_on(from).take(LONGEST_RAMP).collect();
        let parts = old
            .iter()
            .enumerate()
            .flat_map(|(index, (_, piece))| flattened(*piece, 0).map(move |part| (index, part)));
        let parts: Vec<(usize, Piece)> = parts.collect();
        let (mut rest, mut new, mut reached) = (&parts[..], Vec::new(), (from, 0));
        while reached.0.level != level
            || new.last().is_some_and(|last: &Piece| last.end() != reached.0)
        {
            let Some(&(index, part)) = rest.first() else {
                (old.len() < LONGEST_RAMP).ok_or(Obstacle::TooSteep.at(from.tile()))?;
                break;
            };
            part.platform.is_none().ok_or(Obstacle::AtPlatform.at(part.start.tile()))?;
            let tiles = usize::from(TILES_PER_STEP);
            let is_straight = rest
                .iter()
                .take(tiles)
                .filter(|(_, it)| it.shape == Shape::UNIT && it.platform.is_none())
                .count()
                == tiles;
            let rise = (old[if is_straight { rest[tiles - 1].0 } else { index }].1.end().level
                - level)
                .signum() as i8;
            let (shape, taken, rise) = match part.shape {
                _ if is_straight && rise != 0 => {
                    (Shape::Straight { tiles: TILES_PER_STEP }, tiles, rise)
                }
                shape => {
                    (shape, 1, if part.centreline().length() >= tiles as f64 { rise } else { 0 })
                }
            };
            let rules =
                part.rules.map(|rules| Rules { is_barred: rules.is_barred, ..Rules::default() });
            new.push(Piece { start: part.start.at_level(level), shape, rise, rules, ..part });
            let last = rest[taken - 1].0;
            (level, rest, reached) =
                (level + Height::from(rise), &rest[taken..], (old[last].1.end(), last + 1));
        }
        Ok(Regrading { old: old[..reached.1].to_vec(), new })
    }
}

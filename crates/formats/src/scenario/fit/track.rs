//! The `tracks` of a changed map.

use std::collections::{BTreeSet, VecDeque};

use ensen_world::track::{Bed, Piece, PieceId, Way};
use ensen_world::{Builder, World};

use super::route::{describe, gives};
use super::{Typed, cannot_say, twin};
use crate::scenario::TrackSpec;
use crate::scenario::track::ends_against_track;

/// A longer chain takes several entries, so that none is too long to read.
const MAX_BENDS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Beds {
    AsWanted,
    /// For a trial on land that is yet to be painted.
    AsTheLandSuits,
}

/// Ahead, and back.
fn bars(piece: &Piece) -> [bool; 2] {
    piece.rules.map(|rules| rules.is_barred)
}

struct Platelayer<'a> {
    world: &'a mut World,
    wanted: &'a World,
    beds: Beds,
    /// Each with its pieces, if it is to be checked for a dead end.
    entries: Vec<(TrackSpec, Option<Vec<Piece>>)>,
}

impl Typed {
    pub(super) fn lay_tracks(
        &self,
        world: &mut World,
        wanted: &World,
        beds: Beds,
    ) -> Result<Vec<TrackSpec>, String> {
        let mut layer = Platelayer { world, wanted, beds, entries: Vec::new() };
        for (spec, made) in self.scenario.tracks.iter().zip(&self.made.tracks) {
            let Some(pieces) = made else {
                layer.entries.push((spec.clone(), None));
                continue;
            };
            if let Some(kept) = layer.keep(spec, pieces, &self.stages.railway) {
                let was_sound = ends_against_track(&self.stages.railway, pieces) == [false; 2];
                layer.entries.push((kept, was_sound.then(|| pieces.clone())));
            } else {
                layer.lay_anew(
                    pieces.iter().filter_map(|piece| Some(twin(wanted, piece)?.0.piece())),
                )?;
            }
        }
        layer.lay_anew(wanted.network().pieces().map(|(id, _)| id))?;
        let entries = layer.entries.into_iter().map(|(spec, pieces)| {
            let is_against =
                pieces.is_some_and(|pieces| ends_against_track(world, &pieces) != [false; 2]);
            TrackSpec { dead_end: spec.dead_end || is_against, ..spec }
        });
        Ok(entries.collect())
    }
}

impl Platelayer<'_> {
    /// Lays a typed run, if all of it is still there. `before` is the railway that was typed.
    fn keep(&mut self, typed: &TrackSpec, pieces: &[Piece], before: &World) -> Option<TrackSpec> {
        let wanted: Vec<Piece> =
            pieces.iter().map(|piece| Some(twin(self.wanted, piece)?.1)).collect::<Option<_>>()?;
        let bars_in =
            |world: &World, piece| twin(world, piece).map_or([false; 2], |(_, it)| bars(&it));
        let is_right = |&(one_way, closed): &(bool, bool)| {
            wanted.iter().all(|piece| {
                let given =
                    if one_way || closed { [closed, true] } else { bars_in(self.world, piece) };
                // A later run may bar it.
                let is_as_typed = (one_way, closed) == (typed.one_way, typed.closed)
                    && bars_in(before, piece) == bars(piece);
                given == bars(piece) || (is_as_typed && bars(piece) != [false; 2])
            })
        };
        let (one_way, closed) = [(typed.one_way, typed.closed), (false, false), (true, false)]
            .into_iter()
            .find(is_right)?;
        let mut spec = TrackSpec {
            one_way,
            closed,
            unwired: wanted.iter().all(|it| it.is_unwired),
            ..typed.clone()
        };
        if !gives(&spec, pieces, self.world) {
            // The land that it took its level from has changed.
            spec.through[0].1 = Some(pieces[0].start.level);
        }
        gives(&spec, pieces, self.world).then(|| self.lay(spec, &wanted))?
    }

    /// Tells it the beds that the land would not give.
    fn lay(&mut self, mut spec: TrackSpec, wanted: &[Piece]) -> Option<TrackSpec> {
        let (given, mut builder) = (spec.given_beds(wanted).ok()?, Builder::on(self.world));
        let beds = wanted.iter().zip(&given).map(|(piece, &given)| {
            let is_right = |bed: Bed| {
                let has_viaduct = bed == Bed::Bridge && piece.platform.is_some();
                self.beds == Beds::AsTheLandSuits
                    || piece.bed == if has_viaduct { Bed::Viaduct } else { bed }
            };
            let suits = twin(self.world, piece).is_some()
                || given
                    .or_else(|| builder.choose_bed(piece, &piece.footprint()).ok())
                    .is_some_and(is_right);
            let bed = if suits { given } else { Some(piece.bed) };
            builder.lay_on(Piece::new(piece.start, piece.shape, piece.rise), bed).ok().map(|_| bed)
        });
        let beds: Vec<Option<Bed>> = beds.collect::<Option<_>>()?;
        if beds != given {
            let tiles: Vec<_> =
                beds.iter().zip(wanted).map(|(bed, piece)| (*bed, piece.start.tile())).collect();
            let stretches = tiles.chunk_by(|a, b| a.0 == b.0);
            spec.beds =
                stretches.filter_map(|it| Some((it[0].0?, it[0].1, it[it.len() - 1].1))).collect();
        }
        (spec.given_beds(wanted).ok()? == beds && spec.lay(self.world).is_ok()).then_some(spec)
    }

    /// Adds entries for those of some wanted pieces that are not as wanted yet.
    fn lay_anew(&mut self, pieces: impl Iterator<Item = PieceId>) -> Result<(), String> {
        let network = self.wanted.network();
        let is_done = |piece: &Piece| {
            twin(self.world, piece).is_some_and(|(_, it)| {
                (bars(&it), it.is_unwired) == (bars(piece), piece.is_unwired)
            })
        };
        let mut left: BTreeSet<PieceId> = pieces.filter(|&id| !is_done(&network[id])).collect();
        while let Some(first) = left.pop_first() {
            let first = Way::new(first, bars(&network[first]) == [true, false]);
            let mut chain = VecDeque::from([first]);
            while let Some(next) = self.next(chain[chain.len() - 1], &mut left) {
                chain.push_back(next);
            }
            while let Some(before) = self.next(chain[0].reversed(), &mut left) {
                chain.push_front(before.reversed());
            }
            self.add(&chain.into_iter().map(|way| network.along(way)).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Takes the way on that was laid along with this one, or else the straightest.
    fn next(&self, way: Way, left: &mut BTreeSet<PieceId>) -> Option<Way> {
        let network = self.wanted.network();
        let is_alike = |next: &&Way| {
            left.contains(&next.piece())
                && bars(&network.along(**next)) == bars(&network.along(way))
                && network[next.piece()].is_unwired == network[way.piece()].is_unwired
        };
        let distance = |next: &&Way| {
            (next.piece().0.abs_diff(way.piece().0) > 1, network[next.piece()].radius_m().is_some())
        };
        let next = *network.after(way).iter().filter(is_alike).min_by_key(distance)?;
        left.remove(&next.piece());
        Some(next)
    }

    fn add(&mut self, pieces: &[Piece]) -> Result<(), String> {
        let [closed, is_barred_back] = bars(&pieces[0]);
        let bends = pieces.iter().filter(|it| it.rise != 0 || it.radius_m().is_some()).count();
        let spec = (bends <= MAX_BENDS).then(|| describe(pieces, self.world)).flatten();
        let spec = spec.map(|spec| TrackSpec {
            one_way: is_barred_back && !closed,
            closed,
            unwired: pieces[0].is_unwired,
            ..spec
        });
        match spec.and_then(|spec| self.lay(spec, pieces)) {
            Some(spec) => self.entries.push((spec, Some(pieces.to_vec()))),
            None if pieces.len() == 1 => return Err(cannot_say("track", pieces[0].start.tile())),
            None => {
                let (first, second) = pieces.split_at(pieces.len() / 2);
                self.add(first).and_then(|()| self.add(second))?;
            }
        }
        Ok(())
    }
}

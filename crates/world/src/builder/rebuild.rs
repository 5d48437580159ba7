//! A station as one thing: taking it off its line, and building it again in another shape or place.
//!
//! A *part* of a station is its platforms that lie side by side on one level. Most have only one.

use serde::{Deserialize, Serialize};

use super::rails::TURNOUT;
use super::regrade::{Regrading, flattened};
use super::{Anchor, Builder, Obstacle, Refusal, StationTemplate};
use crate::track::{Node, Piece, Platform, Way};
use crate::{Height, StationId, TilePos, World};

/// A track that joins another within so many pieces of its platform is the station's own.
const THROAT: usize = 16;
/// No platform of a station is more tiles than this from all the others.
const WIDEST_GAP: i32 = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rebuild {
    /// On a platform of the part that is to go.
    pub part: Anchor,
    /// At the level that the line has there now.
    pub template: StationTemplate,
    /// Steps by which it is raised, along with the line.
    pub rise: Height,
}

/// In pieces.
const LONGEST_RAMP: usize = 64;

/// Whether one can walk from each tile to the next, and so to all.
fn are_together(mut apart: Vec<TilePos>) -> bool {
    let mut frontier = Vec::from_iter(apart.pop());
    while let Some(at) = frontier.pop() {
        frontier
            .extend(apart.extract_if(.., |other| (*other - at).abs().max_element() <= WIDEST_GAP));
    }
    apart.is_empty()
}

impl World {
    pub fn is_station_together(&self, id: StationId) -> bool {
        let pieces = self.network().at_station(id).iter().map(|&piece| &self.network()[piece]);
        are_together(
            pieces
                .flat_map(|it| [it.start.tile(), it.last_tile()])
                .chain(self.stops_of(id).iter().copied())
                .collect(),
        )
    }

    /// Each part's platforms from left to right, all running the way of its first.
    pub fn station_parts(&self, id: StationId) -> Vec<Vec<Vec<Way>>> {
        let (network, mut parts) = (self.network(), Vec::<Vec<Vec<Way>>>::new());
        let course = |ways: &[Way]| {
            let start = network.along(ways[0]).start;
            (
                start.level,
                (network.along(ways[ways.len() - 1]).end().point() - start.point())
                    .normalize_or_zero(),
            )
        };
        for mut ways in network.platforms(id) {
            let (level, along) = course(&ways);
            let is_abreast = |(other_level, other): (Height, glam::DVec2)| {
                level == other_level && along.dot(other).abs() > 0.9
            };
            match parts.iter_mut().find(|part| is_abreast(course(&part[0]))) {
                Some(part) => {
                    if along.dot(course(&part[0]).1) < 0.0 {
                        ways = ways.into_iter().rev().map(Way::reversed).collect();
                    }
                    part.push(ways);
                }
                None => parts.push(vec![ways]),
            }
        }
        for part in &mut parts {
            let first = network.along(part[0][0]).start;
            part.sort_by_key(|ways| first.tracks_to(network.along(ways[0]).start.tile()));
        }
        parts
    }

    pub fn station_part(&self, anchor: Anchor) -> Result<(StationId, Vec<Vec<Way>>), Refusal> {
        let found = self.way_at(anchor).and_then(|way| {
            let station = self.network()[way.piece()].platform?.station;
            let mut parts = self.station_parts(station).into_iter();
            Some((
                station,
                parts.find(|part| part.iter().flatten().any(|it| it.piece() == way.piece()))?,
            ))
        });
        found.ok_or(Obstacle::NeedsPlainTrack.at(anchor.at))
    }

    /// The track from the end of a platform to where it joins another, or stops. `None` if it is a line that goes on.
    pub fn station_lead(&self, exit: Node) -> Option<Vec<Way>> {
        let (network, mut lead) = (self.network(), Vec::new());
        for way in network.straight_on(exit) {
            let piece = network.along(way);
            if lead.len() == THROAT || piece.platform.is_some() {
                return None;
            }
            lead.push(way);
            let is_straight = |other: &Way| network[other.piece()].radius_m().is_none();
            if !is_straight(&way) && network.leaving(piece.end().reversed()).iter().any(is_straight)
            {
                break;
            }
        }
        Some(lead)
    }
}

impl Builder<'_> {
    /// Takes a part's platforms, loops and bays, and leaves the line.
    pub(super) fn remove_part(&mut self, anchor: Anchor) -> Result<(), Refusal> {
        let (world, network) = (self.world, self.world.network());
        let tracks = world.station_part(anchor)?.1.into_iter().map(|ways| {
            let exits = [
                network.along(ways[0]).start.reversed(),
                network.along(ways[ways.len() - 1]).end(),
            ];
            (ways, exits.map(|exit| world.station_lead(exit)))
        });
        let tracks: Vec<_> = tracks.collect();
        let own =
            tracks.iter().flat_map(|(ways, leads)| leads.iter().flatten().flatten().chain(ways));
        let own: Vec<_> = own.map(|way| way.piece()).collect();
        let is_on_line = tracks.iter().any(|(_, leads)| leads.contains(&None));
        for (ways, leads) in tracks {
            // At the end of a short branch, the line is the track that leads to the junction.
            let leads_away = |lead: &Vec<Way>| {
                lead.last().is_some_and(|&last| {
                    network.after(last).iter().any(|it| !own.contains(&it.piece()))
                })
            };
            let inner =
                leads.iter().flatten().flat_map(|lead| &lead[..lead.len().saturating_sub(1)]);
            let has_branch = inner
                .chain(&ways)
                .flat_map(|&way| [way, way.reversed()])
                .chain(leads.iter().flatten().filter_map(|lead| Some(lead.last()?.reversed())))
                .any(|way| network.after(way).iter().any(|it| !own.contains(&it.piece())));
            let is_line = has_branch
                || leads.contains(&None)
                || (!is_on_line && leads.iter().flatten().any(leads_away));
            for way in &ways {
                let left = is_line.then(|| Piece { platform: None, ..network[way.piece()] });
                self.replace(way.piece(), left);
            }
            let own = leads.into_iter().flatten().flatten().filter(|_| !is_line);
            own.for_each(|way| self.replace(way.piece(), None));
        }
        Ok(())
    }

    pub(super) fn rebuild(
        &mut self,
        Rebuild { part, template, rise }: &Rebuild,
    ) -> Result<(), Refusal> {
        let (station, old) = self.world.station_part(*part)?;
        let numbers = self.rank_platforms(station, 0);
        self.remove_part(*part)?;
        self.stations.remove(&station);
        let raised = StationTemplate {
            start: template.start.at_level(template.start.level + rise),
            ..template.clone()
        };
        let crossovers = self.prepare_line(template, raised.start.level)?;
        let tracks = self.build_station(&raised, Some(station))?;
        crossovers.chunks(2).for_each(|pieces| self.put_back(pieces));
        for exits in [false, true].map(|at_far_end| raised.exits(at_far_end)) {
            let is_beyond = |it: &Piece| {
                (it.start.tile() - raised.area().min - raised.area().size() / 2)
                    .dot(exits[0].heading.step())
                    > 0
            };
            let mut mains = exits.iter().copied().filter(|&exit| self.is_line(exit));
            if let Some(pair) =
                mains.next().zip(mains.next()).filter(|_| crossovers.iter().any(is_beyond))
            {
                self.add_crossovers(
                    pair.into(),
                    if exits.len() > 2 { TURNOUT + raised.tracks } else { 0 },
                    true,
                );
            }
        }
        // A ramp that ends within a switch would cut its track off.
        let exits = [false, true].into_iter().flat_map(|at_far_end| raised.exits(at_far_end));
        for (_, last) in exits.filter_map(|exit| self.straight_on(exit).take(LONGEST_RAMP).last()) {
            let is_new_bend = last.radius_m().is_some();
            if is_new_bend
                && self.world.network().find(&last).is_none()
                && self.ways_from(last.end()).is_empty()
            {
                return Err(Obstacle::NeedsPlainTrack.at(last.start.tile()));
            }
        }
        self.keep_numbers(&old, &numbers, (&raised, &tracks));
        Ok(())
    }

    /// Lays a crossover again where it was, if both its tracks are still there and no platform is.
    fn put_back(&mut self, pieces: &[Piece]) {
        let (ends, mut trial) =
            ([pieces[0].start.reversed(), pieces[pieces.len() - 1].end()], self.clone());
        let is_clear = |it: &Piece| {
            it.footprint()
                .into_iter()
                .flat_map(|at| self.pieces_on(at))
                .all(|(_, other)| other.platform.is_none())
        };
        if ends.iter().all(|&end| !self.ways_from(end).is_empty())
            && pieces.iter().all(is_clear)
            && trial.lay_all(pieces).is_ok()
        {
            *self = trial;
        }
    }

    fn is_line(&self, exit: Node) -> bool {
        self.straight_on(exit)
            .take(TURNOUT.into())
            .filter(|(_, it)| exit.tracks_to(it.last_tile()) == 0)
            .count()
            == TURNOUT.into()
            && !self.ends_soon(exit)
    }

    /// Makes the line level and free of crossovers, as far as the station's switches reach.
    fn prepare_line(
        &mut self,
        template: &StationTemplate,
        level: Height,
    ) -> Result<Vec<Piece>, Refusal> {
        let along = |start: Node, reach: i32| {
            let tiles =
                (-reach..i32::from(template.length) + reach).map(|tile| start.ahead(tile).tile());
            let ways = tiles.flat_map(|at| self.pieces_on(at)).flat_map(|(id, it)| {
                [(Way::new(id, false), it), (Way::new(id, true), it.reversed())]
            });
            let mut ways: Vec<(Way, Piece)> = ways
                .filter(|(_, it)| {
                    it.radius_m().is_none()
                        && it.start.heading == start.heading
                        && start.tracks_to(it.start.tile()) == 0
                        && (it.start.level - start.level).abs() <= 2
                })
                .collect();
            ways.sort_by_key(|(_, it)| (it.start.tile() - start.tile()).dot(start.heading.step()));
            ways.dedup();
            ways
        };
        let mains: Vec<Node> = (0..template.tracks)
            .map(|track| template.track(track))
            .filter(|&it| !along(it, 0).is_empty())
            .collect();
        let extra = i32::from(template.tracks) - mains.len() as i32;
        let reach = if extra > 0 { i32::from(TURNOUT) + extra - 1 } else { 0 };
        let tracks = mains.iter().map(|&start| {
            let old = along(start, reach);
            Regrading {
                new: old.iter().flat_map(|(_, piece)| flattened(*piece, level)).collect(),
                old,
            }
        });
        let tracks: Vec<Regrading> = tracks.collect();
        let pieces = || tracks.iter().flat_map(|it| it.old.iter().map(|(_, piece)| *piece));
        match pieces().all(|piece| piece.levels() == (level, level)) {
            true => Ok(self.lift_crossovers(pieces())),
            false => self.regrade(tracks),
        }
    }

    /// Fixes the order of a station's platforms, after so many others. Gives them in that order.
    fn rank_platforms(&mut self, station: StationId, after: u8) -> Vec<Vec<Way>> {
        let platforms = self.world.network().platforms(station);
        for (rank, ways) in (after.saturating_add(1)..=u8::MAX).zip(&platforms) {
            self.alter_platform(ways, |platform| platform.rank = rank);
        }
        platforms
    }

    fn alter_platform(&mut self, ways: &[Way], change: impl Fn(&mut Platform)) {
        for way in ways {
            if let Some(mut piece) = self.piece(way.piece()) {
                piece.platform.iter_mut().for_each(&change);
                self.pieces.insert(way.piece(), Some(piece));
            }
        }
    }

    /// A platform that is where an old one was takes its number. The others take what is left, from left to right.
    fn keep_numbers(
        &mut self,
        old: &[Vec<Way>],
        numbered: &[Vec<Way>],
        (template, new): (&StationTemplate, &[Vec<Way>]),
    ) {
        let network = self.world.network();
        let number = |ways: &Vec<Way>| {
            numbered.iter().position(|it| it.iter().any(|way| way.piece() == ways[0].piece()))
        };
        let mut left: Vec<(Node, usize)> = old
            .iter()
            .filter_map(|ways| Some((network.along(ways[0]).start, number(ways)?)))
            .collect();
        if left
            .first()
            .is_some_and(|(start, _)| start.heading.step().dot(template.start.heading.step()) < 0)
        {
            left.reverse();
        }
        let in_place = (0..template.tracks).map(|track| {
            let here = template.track(track);
            let is_same = |(start, _): &(Node, usize)| {
                start.heading.turn_to(here.heading) % 4 == 0 && here.tracks_to(start.tile()) == 0
            };
            left.iter().position(is_same).map(|index| left.remove(index).1)
        });
        let in_place: Vec<Option<usize>> = in_place.collect();
        let mut spare = left.into_iter().map(|(_, number)| number).chain(numbered.len()..);
        for (ways, number) in new.iter().zip(in_place) {
            let rank = number.or_else(|| spare.next()).map_or(0, |number| number + 1);
            self.alter_platform(ways, |platform| platform.rank = rank.try_into().unwrap_or(0));
        }
    }

    /// The platforms of one station become those of another, numbered after its own.
    pub fn join_stations(&mut self, from: StationId, into: StationId) -> Result<(), Refusal> {
        let (world, at) = (self.world, self.station_tile(from));
        let is_station = |id| world.station(id).is_some() && !world.is_yard(id);
        (from != into && is_station(from) && is_station(into)).ok_or(Obstacle::Malformed.at(at))?;
        let before = self.rank_platforms(into, 0).len();
        let ways = self.rank_platforms(from, before.try_into().unwrap_or(u8::MAX)).concat();
        self.alter_platform(&ways, |platform| platform.station = into);
        self.stations.insert(from, None);
        self.change_stops(into, |stops| stops.extend(world.stops_of(from)));
        self.is_together(into).ok_or(Obstacle::Scattered.at(at))?;
        self.check_owners()
    }

    fn is_together(&self, station: StationId) -> bool {
        let ids = self.world.network().at_station(station).iter().chain(self.pieces.keys());
        let own = ids
            .filter_map(|&id| self.piece(id))
            .filter(|it| it.platform.is_some_and(|it| it.station == station));
        let stops = self.station(station).into_iter().flat_map(|it| &it.stops).copied();
        are_together(own.flat_map(|it| [it.start.tile(), it.last_tile()]).chain(stops).collect())
    }

    /// A station goes when another takes its last platform.
    pub(super) fn close_empty_stations(&mut self) {
        let losers = self.pieces.iter().filter_map(|(&id, new)| {
            let old = self.world.network().get(id)?.platform?.station;
            (new.and_then(|it| it.platform).map(|it| it.station) != Some(old)).then_some(old)
        });
        for id in losers.collect::<std::collections::BTreeSet<_>>() {
            self.change_stops(id, |_| {});
        }
    }

    /// No station that has lost a platform may be left in scattered pieces, unless it was so before.
    pub(super) fn check_stations(&self) -> Result<(), Refusal> {
        let touched = self
            .pieces
            .keys()
            .filter_map(|&id| Some(self.world.network().get(id)?.platform?.station));
        let touched: std::collections::BTreeSet<StationId> = touched.collect();
        let scattered = touched
            .into_iter()
            .find(|&id| !self.is_together(id) && self.world.is_station_together(id));
        scattered.map_or(Ok(()), |id| Err(Obstacle::Scattered.at(self.station_tile(id))))
    }
}

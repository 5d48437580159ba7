//! Ready-made stations, passing loops and termini, joined to whatever track is there.
//!
//! ```text
//!  ═══╦══════════════╦═══      ═══╦═╦════════╣      Tracks that end are led into one that goes on.
//!     ╚══════════════╝         ═══╩═╩════════╣      Two that go on from a terminus get crossovers.
//! ```

use serde::{Deserialize, Serialize};

use super::{Builder, Obstacle, Refusal};
use crate::track::{Node, Piece, PlatformStyle, Shape, Sides, Way};
use crate::{Direction, StationId, TileRect, World};

/// Tiles along the line that a switch to the next track takes.
const TURNOUT: u8 = 4;
/// A click finds room for a station up to this many pieces away.
const SITE_REACH: usize = 12;
/// And crossovers are laid up to this many from a terminus.
const CROSSOVER_REACH: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StationTemplate {
    /// Where its first track begins, along a row or a column. The others lie to the right.
    pub start: Node,
    pub length: u8,
    pub tracks: u8,
    /// On open land, only the start gets switches.
    pub is_terminus: bool,
    /// Without them it is a passing loop.
    pub platforms: Option<Platforms>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Platforms {
    /// Not used if they adjoin a station, which they then extend.
    pub name: String,
    pub style: PlatformStyle,
    /// Between pairs of tracks, instead of outside them.
    pub is_island: bool,
}

impl StationTemplate {
    pub const MAX_TRACKS: u8 = 64;

    pub fn area(&self) -> TileRect {
        let last = self.track(self.tracks.saturating_sub(1)).tile();
        TileRect::spanning(
            self.start.tile(),
            last + self.start.heading.step() * (i32::from(self.length) - 1),
        )
    }

    fn track(&self, index: u8) -> Node {
        self.start.shifted(self.start.heading.turned(-2).step() * i32::from(index))
    }

    /// The node that leads out of each track, at the far end or at the start.
    fn exits(&self, at_far_end: bool) -> Vec<Node> {
        let along = self.start.heading.step() * i32::from(self.length);
        let exit = |track: Node| if at_far_end { track.shifted(along) } else { track.reversed() };
        (0..self.tracks).map(|index| exit(self.track(index))).collect()
    }
}

impl World {
    /// Where a station of `length` tiles goes for a click on `way`: on the nearest plain track that
    /// has room, and on its left-hand track if that is double. Gives the number of tracks too.
    pub fn station_site(&self, way: Way, length: u8, has_switches: bool) -> Option<(Node, u8)> {
        let network = self.network();
        let plain = |node: Node| {
            network.find(&Piece::new(node, Shape::UNIT, 0)).filter(|_| !node.heading.is_diagonal())
        };
        let is_free =
            |node: Node| plain(node).is_some_and(|way| network.fouling(way.piece()).is_empty());
        let along = |from: Way| {
            network.straight_on(network.along(from).start).take(usize::from(length) + SITE_REACH)
        };
        let starts = along(way).chain(along(way.reversed())).map(|way| {
            let piece = network.along(way);
            if matches!(piece.start.heading, Direction::EAST | Direction::SOUTH) {
                piece.start
            } else {
                piece.end().reversed()
            }
        });
        let free_tiles = |start: Node| {
            (0..length)
                .take_while(|&tile| is_free(start.shifted(start.heading.step() * i32::from(tile))))
                .count()
        };
        let has_throats = |start: Node| {
            let exits = [start.reversed(), start.shifted(start.heading.step() * i32::from(length))];
            let mut nodes = exits.into_iter().flat_map(|exit| {
                (0..TURNOUT).map(move |tile| exit.shifted(exit.heading.step() * i32::from(tile)))
            });
            nodes.all(|node| is_free(node) || network.leaving(node).is_empty())
        };
        let clicked = network.along(way).end().point();
        let nearness = |start: Node| {
            -(clicked.distance(
                start.point() + start.heading.step().as_dvec2() * f64::from(length) / 2.0,
            ) * 4.0) as i32
        };
        let start = starts.filter(|&start| is_free(start)).max_by_key(|&start| {
            (free_tiles(start), !has_switches || has_throats(start), nearness(start))
        })?;
        let right = start.heading.turned(-2).step();
        Some(match [-right, right].map(|side| plain(start.shifted(side)).is_some()) {
            [true, _] => (start.shifted(-right), 2),
            [_, is_double] => (start, 1 + u8::from(is_double)),
        })
    }
}

impl Builder<'_> {
    pub(super) fn build_station(&mut self, template: &StationTemplate) -> Result<(), Refusal> {
        if template.start.heading.is_diagonal() {
            return Err(Obstacle::NeedsPlainTrack.at(template.start.tile()));
        }
        let network = self.world.network();
        let ends = [false, true].map(|at_far_end| {
            let exits = template.exits(at_far_end);
            let going_on: Vec<usize> =
                (0..exits.len()).filter(|&i| !network.leaving(exits[i]).is_empty()).collect();
            (exits, going_on)
        });
        for track in 0..template.tracks {
            self.straight(template.track(track), template.length)?;
        }
        let is_open_land = ends.iter().all(|(_, going_on)| going_on.is_empty());
        for (end, (exits, going_on)) in ends.iter().enumerate() {
            let wants_switches = is_open_land && (end == 0 || !template.is_terminus);
            self.throat(exits, if wants_switches { &[0] } else { going_on })?;
            if let [first, second, ..] = going_on[..]
                && ends[1 - end].1.iter().all(|&track| self.ends_soon(ends[1 - end].0[track]))
                && !self.ends_soon(exits[first])
                && second == first + 1
            {
                self.crossovers(
                    [exits[first], exits[second]],
                    if exits.len() > 2 { TURNOUT + template.tracks } else { 0 },
                );
            }
        }
        template
            .platforms
            .as_ref()
            .map_or(Ok(()), |platforms| self.add_platforms(template, platforms))
    }

    /// A station near the end of its track is a terminus too.
    fn ends_soon(&self, exit: Node) -> bool {
        self.world.network().straight_on(exit).nth(SITE_REACH).is_none()
    }

    fn add_platforms(
        &mut self,
        template: &StationTemplate,
        platforms: &Platforms,
    ) -> Result<(), Refusal> {
        let station =
            match self.station_beside(template, platforms.style == PlatformStyle::Siding) {
                Some(station) => station,
                None => self
                    .found_station(self.free_station_name(&platforms.name, template.start.tile())?),
            };
        for track in 0..template.tracks {
            let sides = match (track % 2 == 0, platforms.is_island) {
                _ if template.tracks == 1
                    && (platforms.is_island || platforms.style == PlatformStyle::Shed) =>
                {
                    Sides::Both
                }
                (true, false) | (false, true) => Sides::Left,
                _ => Sides::Right,
            };
            let Node { heading, level, .. } = template.start;
            for step in 0..template.length {
                let at = template.track(track).tile() + heading.step() * i32::from(step);
                self.add_platform(station, (at, heading, Some(level)), platforms.style, sides)?;
            }
        }
        Ok(())
    }

    /// Sidings and platforms never make one station.
    fn station_beside(&self, template: &StationTemplate, is_siding: bool) -> Option<StationId> {
        let mut pieces = template.area().grown(1).tiles().flat_map(|at| self.pieces_on(at));
        pieces.find_map(|(_, piece)| {
            let platform = piece.platform.filter(|it| it.is_siding() == is_siding)?;
            (piece.owner == self.owner()).then_some(platform.station)
        })
    }

    /// Lays plain tiles where nothing else runs, and gives the node after them.
    fn straight(&mut self, mut from: Node, tiles: u8) -> Result<Node, Refusal> {
        for _ in 0..tiles {
            let piece = Piece::new(from, Shape::UNIT, 0);
            let onwards = self.world.network().leaving(from);
            if !onwards.is_empty() && self.world.network().find(&piece).is_none() {
                return Err(Obstacle::NeedsPlainTrack.at(from.tile()));
            }
            self.lay(piece)?;
            from = piece.end();
        }
        Ok(from)
    }

    /// Leads each track that ends into the nearest that goes on.
    fn throat(&mut self, exits: &[Node], going_on: &[usize]) -> Result<(), Refusal> {
        let widest = (0..exits.len())
            .filter_map(|track| going_on.iter().map(|main| main.abs_diff(track)).min())
            .max();
        for track in (0..exits.len()).filter(|track| !going_on.contains(track)) {
            let Some(&main) = going_on.iter().min_by_key(|main| main.abs_diff(track)) else {
                break;
            };
            let (across, widest) = (main.abs_diff(track) as u8, widest.unwrap_or(0) as u8);
            // All meet the main track at one switch, by way of one diagonal.
            let from = self.straight(exits[track], widest - across)?;
            self.shift_over(from, exits[main], across)?;
            self.straight(exits[main], TURNOUT + widest - 1)?;
        }
        Ok(())
    }

    /// From one track to a parallel one that is `across` tiles away.
    fn shift_over(&mut self, from: Node, onto: Node, across: u8) -> Result<(), Refusal> {
        let side: Direction = from.heading.turned(2);
        let turn = (onto.tile() - from.tile()).dot(side.step()).signum() as i8;
        let diagonal = (1..across).map(|_| Shape::UNIT);
        let shapes = [Shape::Curve { turn, before: 1, after: 0 }].into_iter().chain(diagonal);
        let mut shapes = shapes.chain([Shape::Curve { turn: -turn, before: 0, after: 1 }]);
        shapes.try_fold(from, |from, shape| {
            let piece = Piece::new(from, shape, 0);
            self.lay(piece).map(|_| piece.end())
        })?;
        Ok(())
    }

    /// Scissors at the first place outside a terminus where both tracks are plain, if there is one.
    fn crossovers(&mut self, exits: [Node; 2], clear_of: u8) {
        let network = self.world.network();
        let is_plain = |node: Node| {
            let way = network
                .find(&Piece::new(node, Shape::UNIT, 0))
                .filter(|_| !node.heading.is_diagonal());
            way.is_some_and(|way| network[way.piece()].platform.is_none())
        };
        let side =
            if exits[0].shifted(exits[0].heading.turned(2).step()) == exits[1] { 2 } else { -2 };
        let nodes = network
            .straight_on(exits[0])
            .skip(clear_of.into())
            .take(CROSSOVER_REACH)
            .map(|way| network.along(way).start);
        let mut pairs = nodes.map(|node| [node, node.shifted(node.heading.turned(side).step())]);
        let fits = |pair: &[Node; 2]| {
            (0..TURNOUT).all(|tile| {
                pair.iter()
                    .all(|node| is_plain(node.shifted(node.heading.step() * i32::from(tile))))
            })
        };
        if let Some([first, second]) = pairs.find(fits) {
            let mut trial = self.clone();
            if trial
                .shift_over(first, second, 1)
                .and_then(|()| trial.shift_over(second, first, 1))
                .is_ok()
            {
                *self = trial;
            }
        }
    }
}

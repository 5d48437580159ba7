//! Ready-made stations, passing loops and termini, joined to whatever track is there.
//!
//! ```text
//!  ═══╦══════════════╦═══      ═══╦═╦════════╣      Tracks that end are led into one that goes on.
//!     ╚══════════════╝         ═══╩═╩════════╣      Two that go on from a terminus get crossovers.
//! ```

use serde::{Deserialize, Serialize};

use super::rails::{TURNOUT, turnout};
use super::{Builder, Obstacle, Refusal};
use crate::track::{Node, Piece, Platform, PlatformStyle, Shape, Sides, Way};
use crate::{Direction, StationId, TileRect, World};

/// A click finds room for a station up to this many pieces away.
const SITE_REACH: usize = 12;
/// And crossovers are laid up to this many from a terminus.
const CROSSOVER_REACH: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StationTemplate {
    /// Where its first track begins. The others lie to the right.
    pub start: Node,
    pub length: u8,
    pub tracks: u8,
    /// On open land, only the start gets switches.
    pub is_terminus: bool,
    /// Without them it is a passing loop.
    pub platforms: Option<Platforms>,
    #[serde(default)]
    pub layout: Option<Layout>,
}

/// ```text
///  Halt  ══════     Island ══╦═══╦══    Bay      ═══════    Overtaking  ═╦═══╦═
///                            ╚═══╝               ═╦═════                ═╩═══╩═
///  Loop ═╦═══╦═                                   ╚══╡                  ═╦═══╦═
///        ╚═══╝                          Terminus ═╦═══╡                 ═╩═══╩═
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    #[default]
    Halt,
    Loop,
    Island,
    Overtaking,
    Bay,
    Terminus,
}

impl Layout {
    pub const ALL: [Self; 6] =
        [Self::Halt, Self::Loop, Self::Island, Self::Overtaking, Self::Bay, Self::Terminus];

    /// The fewest that it has, on a line of so many. Open land has none.
    pub fn tracks(self, mains: u8) -> u8 {
        match self {
            Self::Halt => mains.max(1),
            Self::Loop | Self::Bay => mains.max(1) + 1,
            Self::Island | Self::Terminus => mains.max(2),
            Self::Overtaking => 2 + if mains == 0 { 2 } else { mains },
        }
    }

    pub fn has_islands(self) -> bool {
        matches!(self, Self::Island | Self::Overtaking | Self::Terminus)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Platforms {
    /// Not used if they adjoin a station, which they then extend.
    pub name: String,
    pub style: PlatformStyle,
    /// Between pairs of tracks, instead of outside them.
    pub is_island: bool,
}

impl Platforms {
    /// For one of so many tracks, counted from the left.
    pub(super) fn beside(&self, station: StationId, [track, tracks]: [usize; 2]) -> Platform {
        let sides = match (track % 2 == 0, self.is_island) {
            _ if tracks == 1 && (self.is_island || self.style == PlatformStyle::Shed) => {
                Sides::Both
            }
            (true, false) | (false, true) => Sides::Left,
            _ => Sides::Right,
        };

        Platform { station, style: self.style, sides, rank: 0 }
    }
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

    pub fn track(&self, index: u8) -> Node {
        self.start.beside(index.into())
    }

    /// The node that leads out of each track, at the far end or at the start.
    pub(super) fn exits(&self, at_far_end: bool) -> Vec<Node> {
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
    /// Gives each track's platform. Without a `station`, it extends one beside it or founds one.
    pub(super) fn build_station(
        &mut self,
        template: &StationTemplate,
        station: Option<StationId>,
    ) -> Result<Vec<Vec<Way>>, Refusal> {
        let (before, count) = (self.clone(), usize::from(template.tracks));
        let ends = [false, true].map(|at_far_end| {
            let exits = template.exits(at_far_end);
            let going_on: Vec<usize> =
                (0..count).filter(|&track| !before.ways_from(exits[track]).is_empty()).collect();
            (exits, going_on)
        });
        let tracks = (0..template.tracks)
            .map(|track| self.straight(template.track(track), template.length, &before));
        let tracks: Vec<Vec<Way>> = tracks.collect::<Result<_, _>>()?;
        let is_open_land = ends.iter().all(|(_, going_on)| going_on.is_empty());
        let mains = match template.layout {
            Some(Layout::Overtaking) if count >= 4 => vec![count / 2 - 1, count / 2],
            _ => vec![0],
        };
        let stops_soon = ends
            .each_ref()
            .map(|(exits, going_on)| going_on.iter().all(|&track| before.ends_soon(exits[track])));
        // A bay that faced the end of the line could never be entered.
        let bay_mouth = usize::from(stops_soon == [true, false]);
        for (end, (exits, going_on)) in ends.iter().enumerate() {
            let wants_switches = is_open_land && (end == 0 || !template.is_terminus);
            let has_bay = template.layout == Some(Layout::Bay)
                && end != bay_mouth
                && count > 1
                && !going_on.contains(&(count - 1));
            self.throat(
                &exits[..count - usize::from(has_bay)],
                if wants_switches { &mains } else { going_on },
                &before,
            )?;
            let turns_back = stops_soon[1 - end]
                || (end == bay_mouth && template.layout == Some(Layout::Bay))
                || (end == 0 && template.layout == Some(Layout::Terminus));
            if let [first, second, ..] = going_on[..]
                && turns_back
                && !before.ends_soon(exits[first])
                && second == first + 1
            {
                let clear_of = if count > 2 { TURNOUT + template.tracks } else { 0 };
                self.add_crossovers(
                    [exits[first], exits[second]],
                    clear_of,
                    template.layout.is_some(),
                );
            }
        }
        if let Some(platforms) = &template.platforms {
            self.add_platforms(template, platforms, &tracks, station)?;
        }
        Ok(tracks)
    }

    /// A station near the end of its track is a terminus too.
    pub(super) fn ends_soon(&self, exit: Node) -> bool {
        self.straight_on(exit).nth(SITE_REACH).is_none()
    }

    fn add_platforms(
        &mut self,
        template: &StationTemplate,
        platforms: &Platforms,
        tracks: &[Vec<Way>],
        station: Option<StationId>,
    ) -> Result<(), Refusal> {
        let station = station.map_or_else(|| self.station_for(platforms, template.area()), Ok)?;
        for (track, ways) in tracks.iter().enumerate() {
            let platform = platforms.beside(station, [track, tracks.len()]);
            ways.iter().try_for_each(|&way| self.put_platform(way, platform))?;
        }
        Ok(())
    }

    /// One that adjoins an area, or else a new one. Sidings and platforms never make one station.
    pub(super) fn station_for(
        &mut self,
        platforms: &Platforms,
        area: TileRect,
    ) -> Result<StationId, Refusal> {
        let is_siding = platforms.style == PlatformStyle::Siding;
        let beside =
            area.grown(1).tiles().flat_map(|at| self.pieces_on(at)).find_map(|(_, piece)| {
                let platform = piece.platform.filter(|it| it.is_siding() == is_siding)?;
                (piece.owner == self.owner()).then_some(platform.station)
            });
        match beside {
            Some(station) => Ok(station),
            None => Ok(self.found_station(self.free_station_name(&platforms.name, area.min)?)),
        }
    }

    /// Lays plain tiles where nothing else ran `before`.
    fn straight(&mut self, from: Node, tiles: u8, before: &Self) -> Result<Vec<Way>, Refusal> {
        let pieces = (0..tiles).map(|tile| Piece::new(from.ahead(tile.into()), Shape::UNIT, 0));
        let ways = pieces.map(|piece| {
            let is_free = before.ways_from(piece.start).is_empty() || before.find(&piece).is_some();
            self.unless_surveying(
                is_free.ok_or(Obstacle::NeedsPlainTrack.at(piece.start.tile())),
                (),
            )?;
            self.lay(piece)
        });
        ways.collect()
    }

    /// Leads each track that ends into the nearest that goes on.
    fn throat(&mut self, exits: &[Node], going_on: &[usize], before: &Self) -> Result<(), Refusal> {
        let nearest =
            |track: usize| going_on.iter().copied().min_by_key(|main| main.abs_diff(track));
        let widest =
            (0..exits.len()).filter_map(|track| Some(nearest(track)?.abs_diff(track))).max();
        for track in (0..exits.len()).filter(|track| !going_on.contains(track)) {
            let Some((main, widest)) = nearest(track).zip(widest) else { break };
            // All meet the main track at one switch, by way of one diagonal.
            let lead = (widest - main.abs_diff(track)) as u8;
            self.straight(exits[track], lead, before)?;
            let pieces = turnout(
                exits[track].ahead(lead.into()),
                exits[track].tracks_to(exits[main].tile()),
            );
            self.lay_all(&pieces)?;
            let tiles =
                (pieces[pieces.len() - 1].end().tile() - exits[main].tile()).abs().max_element();
            self.straight(exits[main], tiles as u8, before)?;
        }
        Ok(())
    }

    /// Scissors at the first place outside a terminus where both tracks are plain, if there is one.
    /// A `thorough` search takes diagonals too, and adds none where there are some.
    pub(super) fn add_crossovers(&mut self, exits: [Node; 2], clear_of: u8, is_thorough: bool) {
        let is_plain = |node: Node| {
            let found = self.find(&Piece::new(node, Shape::UNIT, 0));
            found.is_some_and(|(_, piece)| {
                piece.platform.is_none() && (is_thorough || !node.heading.is_diagonal())
            })
        };
        let side = exits[0].tracks_to(exits[1].tile()).signum();
        let nodes = || {
            self.straight_on(exits[0])
                .take(usize::from(clear_of) + CROSSOVER_REACH)
                .map(|(_, it)| it.start)
        };
        let has_one = |node: Node| !self.crossovers_from(node).is_empty();
        if is_thorough && nodes().any(has_one) && nodes().any(|node| has_one(node.reversed())) {
            return;
        }
        let fits = |node: &Node| {
            let tiles = i32::from(TURNOUT) + i32::from(node.heading.is_diagonal());
            (0..tiles)
                .all(|tile| is_plain(node.ahead(tile)) && is_plain(node.beside(side).ahead(tile)))
        };
        let Some(node) = nodes().skip(clear_of.into()).find(fits) else { return };
        let mut trial = self.clone();
        if trial.lay_all(&[turnout(node, side), turnout(node.beside(side), -side)].concat()).is_ok()
        {
            *self = trial;
        }
    }
}

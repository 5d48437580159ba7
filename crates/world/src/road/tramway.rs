//! Rails in the street, and the stops that buses and trams call at.

use pathfinding::directed::astar::astar;
use serde::{Deserialize, Serialize};

use super::{Course, Lane, Link, Road};
use crate::track::{Bed, Node, Way};
use crate::{CHUNK, CompanyId, Direction, RoadPlan, StationId, TilePos, TileRect, World};

/// A search for a way along streets looks at no more lanes than this.
const MAX_VISITS: usize = 60_000;

/// A track for each direction, along some of a road's links. It goes over a span from end to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tramway {
    /// As a [`Road`]'s.
    pub links: u8,
    /// Those of them that cars keep off.
    pub reserved: u8,
    pub owner: CompanyId,
}

impl Tramway {
    pub fn leads(self, way: Direction) -> bool {
        self.links & way.bit() != 0
    }

    pub fn is_reserved(self, way: Direction) -> bool {
        self.reserved & way.bit() != 0
    }

    pub(crate) fn rearranged(self, to: impl Fn(Direction) -> Direction) -> Self {
        let moved = |bits: u8| {
            Direction::all().filter(|way| bits & way.bit() != 0).map(|way| to(way).bit()).sum()
        };
        Self { links: moved(self.links), reserved: moved(self.reserved), ..self }
    }
}

impl Road {
    /// The ways in which it runs straight through its tile.
    pub fn straights(self) -> impl Iterator<Item = Direction> {
        self.ways().filter(move |way| self.leads(way.opposite()))
    }
}

impl World {
    #[inline]
    pub fn tramway(&self, at: TilePos) -> Option<Tramway> {
        let all = self
            .area()
            .contains(at)
            .then(|| self.chunk(TilePos::new(at.x / CHUNK, at.y / CHUNK)).tramways())?;
        all.binary_search_by_key(&at, |it| it.0).ok().map(|index| all[index].1)
    }

    pub fn tramways(&self) -> impl Iterator<Item = (TilePos, Tramway)> {
        self.area()
            .in_squares_of(CHUNK)
            .tiles()
            .flat_map(|square| self.chunk(square).tramways())
            .copied()
    }

    /// Railway track that ends at the edge of a tramway's tile is joined to it.
    pub fn track_from(&self, (at, way): Link) -> Option<Way> {
        let (network, tile) = (self.network(), self.tramway(at).and(self.tile(at))?);
        let levels = (-1..=1).map(|step| tile.edge(way)[0] + step).filter(|_| !way.is_diagonal());
        let mut ways =
            levels.flat_map(|level| network.leaving(Node::entering(at + way.step(), way, level)));
        ways.find(|it| {
            network[it.piece()].bed == Bed::Ground && network.after(it.reversed()).is_empty()
        })
        .copied()
    }

    /// With those that lead on to the railway.
    pub fn tram_links(&self, at: TilePos) -> u8 {
        let gates =
            Direction::SIDES.into_iter().filter(|&way| self.track_from((at, way)).is_some());
        self.tramway(at).map_or(0, |it| gates.fold(it.links, |links, way| links | way.bit()))
    }

    pub fn stop_at(&self, at: TilePos) -> Option<StationId> {
        self.stations().find(|(_, station)| station.stops.contains(&at)).map(|(id, _)| id)
    }

    /// Whether a station has stops in the street and no platform.
    pub fn is_street_stop(&self, id: StationId) -> bool {
        self.network().at_station(id).is_empty()
    }

    pub fn stops_of(&self, id: StationId) -> &[TilePos] {
        self.station(id).map_or(&[], |station| &station.stops)
    }

    /// The ways in which a stop on a tile is served.
    pub fn stop_headings(&self, at: TilePos) -> impl Iterator<Item = Direction> + use<> {
        let road = self.tile(at).and_then(|tile| tile.ground.road());
        road.filter(|_| self.level_crossing(at).is_none()).into_iter().flat_map(Road::straights)
    }

    /// The nearest straight tile of road, clear of junctions if that is not much further.
    pub fn stop_site_near(&self, at: TilePos, reach: i32) -> Option<TilePos> {
        let sites = TileRect::of(at)
            .grown(reach)
            .tiles()
            .filter(|&it| self.stop_headings(it).next().is_some());
        let links = |it| {
            self.tile(it)
                .and_then(|tile| tile.ground.road())
                .map_or(0, |road| road.links.count_ones())
        };
        sites.min_by_key(|&it| (it - at).length_squared() + 9 * (links(it) as i32 - 2))
    }

    /// The shortest way from one stop to another along the roads that are there.
    pub fn street_between(&self, from: TilePos, to: TilePos) -> Option<RoadPlan> {
        let mut visits = 0..MAX_VISITS;
        let onwards = |lane: &Option<Lane>| {
            let starts = || {
                self.stop_headings(from)
                    .map(|way| Lane::straight(from, way, Course::Through))
                    .collect()
            };
            let lanes = lane.map_or_else(starts, |lane| self.lanes_after(lane, false));
            let cost = |it: Lane| {
                let has_rails = self.tramway(it.at).is_some_and(|tramway| tramway.leads(it.exit));
                it.length_m() as u32 * (3 - u32::from(has_rails))
                    + 20 * u32::from(it.turn().unsigned_abs())
            };
            let is_allowed = visits.next().is_some();
            lanes
                .into_iter()
                .filter(move |it| is_allowed && it.turn().abs() < 4)
                .map(move |it| (Some(it), cost(it)))
        };
        let to_go =
            |lane: &Option<Lane>| lane.map_or(0, |it| 36 * (to - it.at).abs().max_element() as u32);
        let is_goal = |lane: &Option<Lane>| {
            lane.is_some_and(|it| it == Lane::straight(to, it.heading, Course::Through))
        };
        let (lanes, _) = astar(&None, onwards, to_go, is_goal)?;
        let mut plan = RoadPlan::default();
        for lane in lanes[..lanes.len() - 1].iter().flatten().filter(|it| it.course != Course::Deck)
        {
            match self.span_from((lane.at, lane.exit)) {
                Some(span) => plan.spans.push(span),
                None => plan.links.push((lane.at, lane.exit)),
            }
        }
        Some(plan)
    }
}

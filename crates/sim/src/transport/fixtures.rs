//! What stations have besides their platforms: a building that grows with their traffic, and
//! entrances in the street where they are underground. Stops have shelters.

use ensen_world::road::RoadKind;
use ensen_world::track::{Bed, Piece, PlatformStyle, Way};
use ensen_world::{Fixture, FixtureKind, RunsOn, StationId, Tile, TilePos, TileRect};
use glam::DVec2;

use super::Passengers;

/// An entrance is in a street within so many tiles of the end of a platform.
const ENTRANCE_REACH: i32 = 3;
/// From the middle of a street to the middle of its footway.
const FOOTWAY: f64 = 0.4;
/// The people at which each length of queue begins.
const QUEUES: [u32; 3] = [1, 8, 20];

impl Passengers<'_> {
    pub fn fixtures(&self, area: TileRect) -> Vec<Fixture> {
        let (network, mut fixtures) = (self.world.network(), Vec::new());
        let is_near = |id: &StationId| {
            network
                .at_station(*id)
                .first()
                .is_some_and(|&piece| area.grown(16).contains(network[piece].start.tile()))
        };
        for id in self.world.stations().map(|(id, _)| id).filter(is_near) {
            let size = self.demand.at(id).and_then(|it| it.building.checked_sub(1));
            let is_buried = |&piece| network[piece].bed == Bed::Tunnel;
            if size.is_none() && !network.at_station(id).iter().any(is_buried) {
                continue;
            }
            for part in self.world.station_parts(id) {
                match network[part[0][part[0].len() / 2].piece()].bed {
                    Bed::Tunnel => fixtures.extend(self.entrances(&part[0])),
                    _ => fixtures.extend(
                        size.into_iter().flat_map(|size| self.concourse(&part, size.min(3))),
                    ),
                }
            }
        }
        for (id, station) in self.world.stations() {
            station
                .stops
                .iter()
                .filter(|&&at| area.contains(at))
                .for_each(|&at| self.add_stop(id, at, &mut fixtures));
        }
        fixtures
    }

    /// On each footway that no side street cuts.
    fn add_stop(&self, id: StationId, at: TilePos, fixtures: &mut Vec<Fixture>) {
        let Some(road) = self.world.tile(at).and_then(|tile| tile.ground.road()) else { return };
        let size =
            if self.world.is_street_stop(id) { u8::from(road.kind != RoadKind::Lane) } else { 2 };
        let queue = QUEUES.iter().rposition(|&least| least <= self.crowd_in_street(id));
        for way in road.straights().filter(|way| !road.leads(way.turned(2))) {
            let heading = way.step().as_dvec2().normalize();
            let point = at.centre()
                - heading.perp() * (f64::from(road.kind.half_width()) + 0.08).clamp(0.33, 0.47);
            let position = point.extend(self.world.surface_at(point));
            let kinds = [FixtureKind::Stop(size)]
                .into_iter()
                .chain(queue.map(|it| FixtureKind::Queue(it as u8)));
            fixtures.extend(kinds.map(|kind| Fixture { kind, piece: None, position, heading }));
        }
    }

    /// Those of a station's crowd who wait for a bus or a tram.
    fn crowd_in_street(&self, id: StationId) -> u32 {
        let is_by_street = |line| {
            self.fleet.on_line(line).next().is_some_and(|it| {
                it.formation.stock(self.world.catalogue()).runs_on != RunsOn::Railway
            })
        };
        let waiting = self
            .transport
            .on_platform(id, self.tick)
            .filter(|load| load.plan.first().is_some_and(|ride| is_by_street(ride.line)));
        waiting.map(|load| load.count).sum()
    }

    /// Across all the tracks near one end, so that it hides little of a train.
    fn concourse(&self, part: &[Vec<Way>], size: u8) -> impl Iterator<Item = Fixture> {
        let network = self.world.network();
        let first = network.along(part[0][0]);
        let (start, along) =
            (first.start.point(), first.start.heading.step().as_dvec2().normalize());
        let reach = first.start.heading.step().as_dvec2().length()
            * if size >= 2 && part[0].len() > 5 { 2.0 } else { 1.0 };
        let has_sky = |piece: &Piece| {
            let (at, level) = (piece.start.tile(), piece.start.level);
            piece.bed != Bed::Tunnel
                && piece.platform.is_some_and(|it| it.style != PlatformStyle::Shed)
                && network.on_tile(at).iter().all(|&id| network[id].start.level <= level)
                && self.world.decks_on(at).all(|(deck, _)| deck.high() < level)
        };
        part.iter().flatten().filter_map(move |&way| {
            let piece = network.along(way);
            let position = piece.position(
                (0.5 / piece.centreline().length()).max(if piece.radius_m().is_none() {
                    0.5
                } else {
                    0.0
                }),
            );
            let is_abreast = (0.1..reach + 0.1).contains(&(position.truncate() - start).dot(along));
            let kind = FixtureKind::Concourse(size);
            (is_abreast && has_sky(&piece)).then_some(Fixture {
                kind,
                piece: Some(way.piece()),
                position,
                heading: along,
            })
        })
    }

    fn entrances(&self, platform: &[Way]) -> impl Iterator<Item = Fixture> {
        let world = self.world;
        let is_open = |tile: Tile| {
            !tile.is_wet() && tile.cover == Default::default() && tile.slope.top() <= 1
        };
        [platform[0], platform[platform.len() - 1]].into_iter().filter_map(move |way| {
            let end = world.network()[way.piece()].start.tile();
            let is_free = |&at: &TilePos| {
                world.tile(at).is_some_and(is_open)
                    && world
                        .network()
                        .on_tile(at)
                        .iter()
                        .all(|&id| world.network()[id].bed == Bed::Tunnel)
            };
            let links = |at| {
                world.tile(at).and_then(|tile| tile.ground.road()).map_or(0, |road| road.links)
            };
            let unfitness =
                |&at: &TilePos| (![0x11, 0x44].contains(&links(at)), (at - end).length_squared());
            let at = TileRect::of(end)
                .grown(ENTRANCE_REACH)
                .tiles()
                .filter(is_free)
                .min_by_key(unfitness)?;
            let heading = if links(at) == 0x44 { DVec2::Y } else { DVec2::X };
            let point = at.centre() + heading.perp() * FOOTWAY;
            let position = point.extend(world.surface_at(point));
            Some(Fixture {
                kind: FixtureKind::Entrance,
                piece: Some(way.piece()),
                position,
                heading,
            })
        })
    }
}

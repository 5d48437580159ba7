//! Laying roads on the land, and taking them up.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Builder, Obstacle, Refusal};
use crate::road::{Link, Road, RoadKind, RoadSpan};
use crate::{Cover, Direction, Soil, Surface, Tile, TilePos};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoadPlan {
    pub kind: RoadKind,
    /// From one end to the other.
    pub links: Vec<Link>,
    pub spans: Vec<RoadSpan>,
}

impl RoadPlan {
    /// In tiles.
    pub fn length(&self) -> f64 {
        let links = self.links.iter().map(|(_, way)| way.step().as_dvec2().length());
        links.chain(self.spans.iter().map(|span| f64::from(span.length() + 1))).sum()
    }
}

/// The two tiles that have a diagonal link's verges, each with the direction of that corner.
fn verges_of((at, way): Link) -> impl Iterator<Item = Link> {
    let turns = [1, -1].into_iter().filter(move |_| way.is_diagonal());
    turns.map(move |turn| (at + way.turned(turn).step(), way.turned(-2 * turn)))
}

impl Builder<'_> {
    pub(super) fn build_road(&mut self, plan: &RoadPlan) -> Result<(), Refusal> {
        plan.spans.iter().try_for_each(|&span| self.build_span(span))?;
        plan.links.iter().try_for_each(|&link| self.link_roads(link, plan.kind))
    }

    pub(super) fn pave_between(&mut self, from: TilePos, to: TilePos) -> Result<(), Refusal> {
        self.tile(from).and(self.tile(to))?;
        let offset = to - from;
        let corner = from
            + if offset.x.abs() >= offset.y.abs() { offset.with_y(0) } else { offset.with_x(0) };
        let legs = [(from, corner), (corner, to)]
            .map(|(from, to)| Some((from, Direction::of(to - from)?)));
        legs.into_iter()
            .flatten()
            .try_for_each(|(from, (heading, steps))| self.pave(from, heading, steps))
    }

    /// Lays a straight street from `from`, for `steps` more tiles.
    pub fn pave(&mut self, from: TilePos, heading: Direction, steps: i32) -> Result<(), Refusal> {
        (0..steps).try_for_each(|step| {
            self.link_roads((from + heading.step() * step, heading), RoadKind::Street)
        })
    }

    /// Makes road of a tile and the next one, or of neither. What is wider already stays so.
    pub fn link_roads(&mut self, link: Link, kind: RoadKind) -> Result<(), Refusal> {
        self.linked(link, kind)?.into_iter().try_for_each(|(at, road)| self.resurface(at, road))
    }

    pub(super) fn resurface(&mut self, at: TilePos, new: Tile) -> Result<(), Refusal> {
        let worth = |tile: Tile| {
            tile.ground
                .road()
                .map_or(0, |road| road.kind.price() / if road.links == 0 { 4 } else { 1 })
        };
        self.price += (worth(new) - worth(self.tile(at)?)).max(0) * self.prices.road / 100;
        self.tiles.insert(at, new);
        Ok(())
    }

    /// The tiles that a link would change, as they would be.
    pub(super) fn linked(
        &self,
        (at, way): Link,
        kind: RoadKind,
    ) -> Result<SmallVec<(TilePos, Tile), 4>, Refusal> {
        let mut tiles = SmallVec::new();
        for (at, way) in [(at, way), (at + way.step(), way.opposite())] {
            tiles.push((at, self.with_link((at, way), kind)?));
        }
        for (at, corner) in verges_of((at, way)) {
            let verge = |road: Road| {
                let kind = if road.links == 0 { road.kind.max(kind) } else { road.kind };
                Road { kind, verges: road.verges | corner.bit(), ..road }
            };
            tiles.push((at, self.with_road(at, verge)?));
        }
        Ok(tiles)
    }

    pub(super) fn with_link(&self, (at, way): Link, kind: RoadKind) -> Result<Tile, Refusal> {
        self.with_road(at, |road| Road {
            kind: road.kind.max(kind),
            links: road.links | way.bit(),
            ..road
        })
    }

    fn with_road(&self, at: TilePos, change: impl Fn(Road) -> Road) -> Result<Tile, Refusal> {
        let tile = self.tile(at)?;
        let road = change(match tile.ground.surface() {
            Surface::Road(road) => road,
            Surface::Natural([a, b, c, _]) => Road::new(RoadKind::Lane, if b == c { b } else { a }),
            _ => Road::new(RoadKind::Lane, Soil::Grass),
        });
        let paved = Tile { ground: Surface::Road(road).into(), cover: Cover::BARE, ..tile };
        let obstacle = match () {
            () if tile.cover == Cover::BUILT => Obstacle::Building,
            () if tile.is_wet() => Obstacle::Water,
            // Two diagonals cross in the middle of a tile, never at a corner.
            () if road.links & road.verges != 0 => Obstacle::Road,
            () if self.pieces_on(at).any(|(_, piece)| !piece.admits_road(paved)) => {
                Obstacle::NoCrossing
            }
            () if self.decks_on(at).any(|deck| !deck.admits_road(tile)) => Obstacle::Span,
            () => return Ok(paved),
        };
        Err(obstacle.at(at))
    }

    pub(super) fn link_kind(&self, (at, way): Link) -> Option<RoadKind> {
        self.road_at(at)?.link_to(self.road_at(at + way.step())?, way)
    }

    pub fn road_at(&self, at: TilePos) -> Option<Road> {
        self.tile(at).ok()?.ground.road()
    }

    pub fn is_road(&self, at: TilePos) -> bool {
        self.tile(at).is_ok_and(|tile| tile.ground.is_road())
    }

    /// Takes away a tile's link or verge in one direction. With the last, the road goes.
    pub(super) fn trim_road(&mut self, (at, way): Link) {
        let road = self.road_at(at).filter(|road| road.leads(way) || road.has_verge(way));
        let (Ok(tile), Some(road)) = (self.tile(at), road) else { return };
        let road =
            Road { links: road.links & !way.bit(), verges: road.verges & !way.bit(), ..road };
        let surface = match road.links | road.verges {
            0 => Surface::Natural([road.soil; 4]),
            _ => Surface::Road(road),
        };
        self.tiles.insert(at, Tile { ground: surface.into(), ..tile });
    }

    /// The spans that end on a tile, and the diagonals that it has a part of.
    pub(super) fn remove_what_leans_on(&mut self, at: TilePos) {
        let Some(road) = self.road_at(at) else { return };
        let spans: Vec<_> = self.spans_on(at).filter(|span| span.deck_at(at).is_none()).collect();
        spans.into_iter().for_each(|span| self.remove_span(span));
        let corners = Direction::all().filter(|way| way.is_diagonal());
        for corner in corners.filter(|&way| road.leads(way) || road.has_verge(way)) {
            let across = (at + corner.step(), corner.opposite());
            for part in verges_of((at, corner)).chain([across]) {
                self.trim_road(part);
            }
        }
    }
}

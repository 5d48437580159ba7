//! Building a blueprint, and moving part of a map.

use crate::road::{Road, RoadSpan};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Builder, Obstacle, Refusal};
use crate::track::{Piece, Platform, Way};
use crate::{Anchor, Blueprint, Cover, HEIGHTS, StationId, Structure, Tile, TileRect, Town};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paste {
    pub blueprint: Arc<Blueprint>,
    /// Its north-west tile, and the level that its heights count from.
    pub at: Anchor,
    /// Whether its heights, water and ground replace those of the map.
    pub with_land: bool,
    /// Where it was copied, if it is to go from there. Its stations then stay the same stations.
    pub moved_from: Option<TileRect>,
}

impl Paste {
    pub fn area(&self) -> TileRect {
        TileRect::new(self.at.at, self.blueprint.size)
    }
}

impl Builder<'_> {
    pub(super) fn paste(&mut self, paste: &Paste) -> Result<(), Refusal> {
        let (blueprint, area) = (&*paste.blueprint, paste.area());
        self.tile(area.min).and(self.tile(area.max + glam::IVec2::NEG_ONE))?;
        if !HEIGHTS.contains(&paste.at.level) {
            return Err(Obstacle::OutOfRange.at(area.min));
        }
        paste.moved_from.map_or(Ok(()), |from| self.vacate(from))?;
        let copies = || {
            area.tiles().zip(&blueprint.tiles).map(|(at, tile)| (at, tile.lifted(paste.at.level)))
        };
        if paste.with_land {
            let land = |(at, copy): (_, Tile)| {
                Ok((at, Tile { water: copy.water, ..self.tile(at)?.with_corners(copy.corners()) }))
            };
            let wanted = copies().map(land).collect::<Result<_, Refusal>>()?;
            self.reshape(&wanted)?;
            for (at, copy) in copies().filter(|(_, copy)| !copy.ground.is_road()) {
                self.cultivate(TileRect::of(at), |_, tile| Tile {
                    ground: copy.ground,
                    cover: Cover::BARE,
                    ..tile
                });
            }
        }
        self.move_town_names(paste);
        self.paste_railway(paste)?;
        self.paste_roads(paste)?;
        self.paste_stops_and_rails(paste)?;
        for structure in &blueprint.parts.structures {
            if self.company.is_none()
                || self.world.catalogue().structure(structure.kind).price.is_some()
            {
                self.raise(Structure {
                    at: area.min + (structure.at - Default::default()),
                    ..*structure
                })?;
            }
        }
        for (at, copy) in copies().filter(|(_, copy)| copy.cover.as_trees().is_some()) {
            self.cultivate(TileRect::of(at), |_, tile| Tile { cover: copy.cover, ..tile });
        }
        Ok(())
    }

    /// A town's name goes with its middle. Only the editor moves its houses.
    fn move_town_names(&mut self, paste: &Paste) {
        let Some(from) = paste.moved_from.filter(|_| self.company.is_none()) else { return };
        let (world, shift) = (self.world, paste.at.at - Default::default());
        let moved = paste.blueprint.parts.towns.iter().filter_map(|copy| {
            let old = world.towns().iter().find(|it| it.id == copy.id && from.contains(it.at))?;
            let at = paste.blueprint.area().contains(copy.at).then(|| copy.at + shift)?;
            (from.contains(at) || world.town_at(at).is_none()).then_some((old, at))
        });
        let moved: Vec<_> = moved.collect();
        self.towns.extend(moved.iter().map(|(old, _)| (old.at, None)));
        self.towns
            .extend(moved.into_iter().map(|(old, at)| (at, Some(Town { at, ..old.clone() }))));
    }

    fn paste_roads(&mut self, paste: &Paste) -> Result<(), Refusal> {
        let (blueprint, shift) = (&*paste.blueprint, paste.at.at - Default::default());
        let road = |at| blueprint.area().contains(at).then(|| blueprint.tile(at).ground.road())?;
        for (at, way) in blueprint.area().tiles().flat_map(|at| Road::WAYS.map(|way| (at, way))) {
            let is_spanned = blueprint.parts.spans.iter().any(|it| it.entrances()[0] == (at, way));
            if let Some(kind) = road(at).and_then(|here| here.link_to(road(at + way.step())?, way))
                && !is_spanned
            {
                self.link_roads((at + shift, way), kind)?;
            }
        }
        for copy in &blueprint.parts.spans {
            let span = self.span_between(copy.from + shift, copy.to + shift, copy.kind)?;
            self.build_span(RoadSpan {
                level: copy.level + paste.at.level,
                is_steep: copy.is_steep,
                ..span
            })?;
        }
        Ok(())
    }

    fn paste_stops_and_rails(&mut self, paste: &Paste) -> Result<(), Refusal> {
        let (blueprint, shift) = (&*paste.blueprint, paste.at.at - Default::default());
        for &(at, tramway) in &blueprint.parts.tramways {
            for way in Road::WAYS.into_iter().filter(|&way| tramway.leads(way)) {
                self.lay_rails((at + shift, way), tramway.is_reserved(way))?;
            }
        }
        for (name, at) in &blueprint.stops {
            let is_taken = |name: &String| {
                let planned = self.stations.values().flatten();
                planned.chain(self.world.stations().map(|it| it.1)).any(|it| it.name == *name)
            };
            let mut names =
                [name.clone()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
            let name = names.find(|it| !is_taken(it)).unwrap_or_default();
            self.build_stop(*at + shift, &name)?;
        }
        Ok(())
    }

    /// Takes away all that a blueprint of the area holds and can be built again.
    fn vacate(&mut self, area: TileRect) -> Result<(), Refusal> {
        let world = self.world;
        let area = area.intersection(world.area());
        world.pieces_within(area).into_iter().for_each(|id| self.replace(id, None));
        let is_movable =
            |structure: &&Structure| self.company.is_none() || structure.owner == self.company;
        let plots: Vec<_> =
            world.structures_within(area).filter(is_movable).map(|s| s.at).collect();
        let open = area
            .tiles()
            .filter(|&at| world.tile(at).is_some_and(|tile| tile.cover != Cover::BUILT));
        plots.into_iter().chain(open).try_for_each(|at| self.clear(at))
    }

    fn paste_railway(&mut self, paste: &Paste) -> Result<(), Refusal> {
        let (parts, shift) = (&paste.blueprint.parts, paste.at.at - Default::default());
        let placed = |piece: &Piece| Piece {
            start: piece.start.shifted(shift).at_level(piece.start.level + paste.at.level),
            ..*piece
        };
        for piece in parts.pieces.iter().flatten().map(placed) {
            if !HEIGHTS.contains(&piece.start.level) {
                return Err(Obstacle::OutOfRange.at(piece.start.tile()));
            }
            let way = self.lay(Piece { platform: None, ..piece })?;
            for (way, rules) in [way, Way::reversed(way)].into_iter().zip(piece.rules) {
                self.set_rules(way, |old| *old = rules);
            }
        }
        let mut names: BTreeSet<String> =
            self.world.stations().map(|(_, station)| station.name.clone()).collect();
        let mut stations = BTreeMap::<StationId, StationId>::new();
        for piece in parts.pieces.iter().flatten().map(placed) {
            let Some(platform) = piece.platform else { continue };
            let Some(Some(copied)) = parts.stations.get(platform.station.0 as usize) else {
                continue;
            };
            let station = *stations.entry(platform.station).or_insert_with(|| {
                if paste.moved_from.is_some()
                    && self.world.station(platform.station) == Some(copied)
                {
                    self.stations.remove(&platform.station);
                    return platform.station;
                }
                let after_place = self.world.name_for_station(piece.start.tile());
                let numbered = (2..).map(|number| format!("{after_place} {number}"));
                let mut choices =
                    [copied.name.clone(), after_place.clone()].into_iter().chain(numbered);
                self.found_station(
                    choices.find(|name| names.insert(name.clone())).unwrap_or_default(),
                )
            });
            let way = self.find(&piece).ok_or(Obstacle::NeedsPlainTrack.at(piece.start.tile()))?.0;
            self.put_platform(way, Platform { station, ..platform })?;
        }
        Ok(())
    }
}

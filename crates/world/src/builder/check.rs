//! An order may come from a script, so it is checked as strictly as a file.

use super::{Anchor, Builder, Obstacle, Order, Paste, Rebuild, Refusal, StationTemplate};
use crate::generate::TownPlan;
use crate::track::Piece;
use crate::{Blueprint, Brush, CompanyId, HEIGHTS, Structure, TilePos, World};

/// Steps by which track is raised or sunk at once.
const MAX_RISE: u16 = 30;

impl Order {
    /// Whether it makes sense at all. What is in its way comes to light as it is carried out.
    pub(super) fn check(&self, world: &World) -> Result<(), Refusal> {
        let on_map = |at: TilePos| world.area().contains(at).ok_or(Obstacle::OffMap.at(at));
        let sound = |is_sound: bool, at: TilePos| is_sound.ok_or(Obstacle::Malformed.at(at));
        let is_level = |anchor: &Anchor| HEIGHTS.contains(&anchor.level);
        let is_tree = |species: u8| usize::from(species) < world.catalogue().trees.len();
        match self {
            Self::Track(pieces) => {
                pieces.iter().try_for_each(|piece| sound(piece.is_layable(), piece.start.tile()))
            }
            Self::Station(template) => template.check(world),
            Self::Rebuild(Rebuild { part, template, rise }) => {
                template.check(world)?;
                sound(
                    template.platforms.is_some()
                        && is_level(part)
                        && rise.unsigned_abs() <= MAX_RISE,
                    part.at,
                )
            }
            Self::RemoveStation(part) => sound(is_level(part), part.at),
            Self::PlatformsAlong(ends, _) | Self::Widen(ends) | Self::Wire(ends, _) => {
                sound(ends.iter().all(is_level), ends[0].at)
            }
            Self::RaiseStretch(ends, steps) => sound(
                ends.iter().all(is_level) && (1..=MAX_RISE).contains(&steps.unsigned_abs()),
                ends[0].at,
            ),
            Self::Brush(dab) => {
                let is_known = !matches!(dab.brush, Brush::Forest(species) if !is_tree(species));
                sound(
                    is_known && [dab.from, dab.at].iter().all(|end| HEIGHTS.contains(&end.level)),
                    dab.at.at,
                )
            }
            Self::Raise { first, .. } => sound(is_known(first, world), first.at),
            Self::Plant { species, area } => sound(is_tree(*species), area.min),
            Self::FoundTown(plan) => on_map(plan.at).and(sound(plan.fault().is_none(), plan.at)),
            Self::NameTown(at, name) => sound(name.iter().all(|name| !name.trim().is_empty()), *at),
            Self::Paste(Paste { blueprint, at, .. }) => {
                on_map(at.at).and(sound(blueprint.is_sound(world), at.at))
            }
            Self::Stop(at, _) => on_map(*at),
            Self::Roadway(plan) | Self::Tramway { plan, .. } => {
                plan.links.iter().try_for_each(|&(at, _)| on_map(at))?;
                plan.spans.iter().try_for_each(|span| sound(span.is_sound(world.area()), span.from))
            }
            Self::Rename(..)
            | Self::Sidings(..)
            | Self::Lift(_)
            | Self::Demolish { .. }
            | Self::DemolishOnly { .. }
            | Self::Signal(..)
            | Self::OneWay(..)
            | Self::Sell(_)
            | Self::Road { .. } => Ok(()),
        }
    }
}

impl StationTemplate {
    fn check(&self, world: &World) -> Result<(), Refusal> {
        let at = self.start.tile();
        world.area().contains(at).ok_or(Obstacle::OffMap.at(at))?;
        HEIGHTS.contains(&self.start.level).ok_or(Obstacle::OutOfRange.at(at))?;
        (self.length > 0 && (1..=Self::MAX_TRACKS).contains(&self.tracks))
            .ok_or(Obstacle::Malformed.at(at))
    }
}

fn is_known(structure: &Structure, world: &World) -> bool {
    usize::from(structure.kind.0) < world.catalogue().structures.len()
}

impl Piece {
    fn is_layable(&self) -> bool {
        self.shape.is_sound() && (-1..=1).contains(&self.rise)
    }
}

impl TownPlan {
    const MAX_RADIUS: f32 = 500.0;

    pub fn fault(&self) -> Option<&'static str> {
        let checks = [
            ((1.0..=Self::MAX_RADIUS).contains(&self.radius), "a town's radius is 1 to 500 tiles"),
            ((0.0..=1.0).contains(&self.density), "a town's density is 0 to 1"),
            ((1..=Self::GENERATOR).contains(&self.generator), "a town's generator is 1 or 2"),
            (self.block.min_element() > 0, "a block is at least one tile each way"),
            (self.block.max_element() < 256, "a block is at most 255 tiles each way"),
        ];
        let fault = checks.into_iter().find(|(holds, _)| !holds).map(|(_, why)| why);
        fault.or_else(|| self.area.as_ref()?.fault())
    }
}

impl Blueprint {
    fn is_sound(&self, world: &World) -> bool {
        // Its heights count from its middle, so they may be twice as far from 0 as a map's.
        let is_level = |level: i16| level.unsigned_abs() <= 2 * HEIGHTS.end().unsigned_abs() + 16;
        let is_tile = |tile: &crate::Tile| {
            is_level(tile.base)
                && (tile.water == crate::Tile::DRY || is_level(tile.water))
                && tile
                    .cover
                    .as_trees()
                    .is_none_or(|(species, _)| usize::from(species) < world.catalogue().trees.len())
        };
        let is_piece = |piece: &Piece| {
            piece.is_layable()
                && is_level(piece.start.level)
                && self.area().contains(piece.start.tile())
        };
        self.size.min_element() > 0
            && self.size.max_element() <= Self::MAX_SIDE
            && self.tiles.len() == self.size.element_product() as usize
            && self.tiles.iter().all(is_tile)
            && self.parts.spans.iter().all(|span| span.is_sound(self.area()))
            && self.parts.pieces.iter().flatten().all(is_piece)
            && self
                .parts
                .tramways
                .iter()
                .map(|it| it.0)
                .chain(self.stops.iter().map(|it| it.1))
                .all(|at| self.area().contains(at))
            && self
                .parts
                .structures
                .iter()
                .all(|it| is_known(it, world) && self.area().contains(it.at))
    }
}

impl Builder<'_> {
    /// Nothing that another company owns may have changed.
    pub(super) fn check_owners(&self) -> Result<(), Refusal> {
        let Some(company) = self.company else { return Ok(()) };
        let is_foreign = |owner: CompanyId| owner != company;
        let pieces = self.pieces.iter().filter_map(|(&id, new)| {
            let old = self.world.network().get(id)?;
            (is_foreign(old.owner) && Some(old) != new.as_ref()).then(|| old.start.tile())
        });
        let stations = self
            .stations
            .keys()
            .filter(|&&id| self.world.station(id).is_some_and(|old| is_foreign(old.owner)));
        let businesses = self.razed.iter().filter(|old| old.owner.is_some_and(is_foreign));
        let tramways = self.tramways.iter().filter(|&(&at, new)| {
            self.world.tramway(at).is_some_and(|old| is_foreign(old.owner) && Some(old) != *new)
        });
        let mut foreign = pieces
            .chain(tramways.map(|(&at, _)| at))
            .chain(stations.map(|&id| self.station_tile(id)))
            .chain(businesses.map(|old| old.at));
        foreign.next().map_or(Ok(()), |at| Err(Obstacle::NotYours.at(at)))
    }
}

//! Moving earth, and what becomes of all that stands on it.

use std::collections::BTreeMap;

use super::{Builder, Obstacle, Refusal};
use crate::track::{Bed, HEADROOM};
use crate::{
    Cover, Direction, Ground, HEIGHTS, Height, MAX_RISE, Slope, Soil, Structure, Surface, Tile,
    TilePos,
};

/// Land that is further than this from a new level is held back by a wall instead of a bank.
const BANK: Height = 2;

impl Builder<'_> {
    /// Makes a tile flat and dry at `level`.
    pub(super) fn level(&mut self, at: TilePos, level: Height) -> Result<(), Refusal> {
        let tile = self.tile(at)?;
        self.move_earth(at, tile, Tile { water: Tile::DRY, ..tile.with_corners([level; 4]) });
        Ok(())
    }

    /// Slopes the open land around a levelled tile to meet it.
    pub(super) fn bank(&mut self, at: TilePos, level: Height) {
        for beside in Direction::all().map(|way| at + way.step()) {
            let Ok(tile) = self.tile(beside) else { continue };
            let mut corners = tile.corners();
            for (corner, offset) in corners.iter_mut().zip(Tile::CORNERS) {
                let is_shared = Tile::CORNERS.contains(&(beside + offset - at));
                if is_shared && (*corner - level).abs() <= BANK {
                    *corner = level;
                }
            }
            let banked = tile.with_corners(corners);
            let is_open = tile.ground.is_natural() && tile.cover != Cover::BUILT && !tile.is_wet();
            if banked != tile
                && is_open
                && corners.iter().all(|corner| corner - banked.base <= MAX_RISE)
                && self.pieces_on(beside).next().is_none()
                && self.spans_on(beside).next().is_none()
            {
                self.tiles.insert(beside, Tile { water: Tile::DRY, ..banked });
            }
        }
    }

    pub(super) fn move_earth(&mut self, at: TilePos, old: Tile, new: Tile) {
        let moved =
            old.corners().into_iter().zip(new.corners()).map(|(a, b)| i64::from(a.abs_diff(b)));
        self.price += moved.sum::<i64>() * self.prices.earth;
        self.tiles.insert(at, new);
    }

    /// Gives tiles the heights and the water that are wanted, as far as what stands there allows.
    /// Buildings ride up and down with the land, and track keeps its level. If that leaves nothing
    /// to change, it says what is in the way.
    pub(super) fn reshape(&mut self, wanted: &BTreeMap<TilePos, Tile>) -> Result<(), Refusal> {
        let (mut refusal, mut has_changed) = (None, false);
        let mut riders = BTreeMap::new();
        for (&at, &new) in wanted {
            let old = self.tile(at)?;
            let allowed = match () {
                () if (old.corners(), old.water) == (new.corners(), new.water) => continue,
                () if !HEIGHTS.contains(&new.base) || !HEIGHTS.contains(&new.top()) => {
                    Err(Obstacle::OutOfRange)
                }
                () if old.cover == Cover::BUILT => {
                    riders.extend(
                        self.world.structure_at(at).map(|structure| (structure.at, structure)),
                    );
                    continue;
                }
                () if old.ground.is_road() && new.is_wet() => Err(Obstacle::Road),
                () if !self.suits_spans(at, old, new) => Err(Obstacle::Span),
                () => self.clear_of_track(at, old, new),
            };
            match allowed {
                Ok(new) => {
                    self.move_earth(at, old, weathered(new));
                    has_changed = true;
                }
                Err(obstacle) => refusal = refusal.or(Some(obstacle.at(at))),
            }
        }
        for structure in riders.into_values() {
            match self.carry(structure, wanted) {
                Ok(has_moved) => has_changed |= has_moved,
                Err(why) => refusal = refusal.or(Some(why)),
            }
        }
        refusal.filter(|_| !has_changed).map_or(Ok(()), Err)
    }

    /// As much of a change as leaves tunnels their cover and viaducts their air.
    fn clear_of_track(&self, at: TilePos, old: Tile, mut new: Tile) -> Result<Tile, Obstacle> {
        for (_, piece) in self.pieces_on(at) {
            let ((low, high), before, mut corners) = (piece.levels(), old.corners(), new.corners());
            let underside = low - if old.ground.is_road() { 2 } else { 0 };
            for (corner, before) in corners.iter_mut().zip(before) {
                *corner = match piece.bed {
                    Bed::Tunnel => (*corner).max(before.min(high + HEADROOM)),
                    Bed::Viaduct | Bed::Bridge if new.water <= low => {
                        (*corner).min(before.max(underside))
                    }
                    _ => return Err(Obstacle::Track),
                };
            }
            new = new.with_corners(corners);
            if new.corners() != corners {
                return Err(Obstacle::Track);
            }
        }
        if (new.corners(), new.water) == (old.corners(), old.water) {
            Err(Obstacle::Track)
        } else {
            Ok(new)
        }
    }

    /// Sets a building to the mean height that is wanted of its plot. Says whether it moved.
    fn carry(
        &mut self,
        structure: Structure,
        wanted: &BTreeMap<TilePos, Tile>,
    ) -> Result<bool, Refusal> {
        let catalogue = self.world.catalogue();
        let plot = structure.footprint(catalogue);
        let tiles =
            || plot.tiles().filter_map(|at| wanted.get(&at).copied().or(self.world.tile(at)));
        let total: i32 = tiles().flat_map(Tile::corners).map(i32::from).sum();
        let level =
            (f64::from(total) / f64::from(4 * plot.size().element_product())).round() as Height;
        if catalogue.structure(structure.kind).floats || tiles().any(Tile::is_wet) {
            return Err(Obstacle::Building.at(structure.at));
        } else if level == structure.level {
            return Ok(false);
        } else if let Some(refusal) =
            plot.tiles().find_map(|at| Some(self.right_of_way(at, level)?.at(at)))
        {
            return Err(refusal);
        }
        plot.tiles().try_for_each(|at| self.level(at, level))?;
        self.razed.push(structure);
        self.raised.push(Structure { level, ..structure });
        Ok(true)
    }
}

/// Drowned trees die, shores turn to sand, and crops give way to grass on a slope.
fn weathered(tile: Tile) -> Tile {
    let ground: Ground = match tile.ground.surface() {
        Surface::Natural(mut soils) if tile.is_wet() => {
            let drowned =
                soils.iter_mut().zip(tile.corners()).filter(|(_, corner)| *corner < tile.water);
            drowned.for_each(|(soil, _)| *soil = Soil::Sand);
            Surface::Natural(soils).into()
        }
        _ if tile.is_wet() => Surface::Natural([Soil::Sand; 4]).into(),
        Surface::Paddy if tile.slope != Slope::FLAT => Ground::default(),
        Surface::Field(_) if tile.slope.top() > 1 => Ground::default(),
        _ => tile.ground,
    };
    match tile.is_wet() {
        true => Tile { ground, cover: Cover::BARE, ..tile },
        false => Tile { ground, water: Tile::DRY, ..tile },
    }
}

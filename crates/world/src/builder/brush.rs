//! The brushes that shape and cover the land. A stroke is many dabs.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::{Builder, Refusal};
use crate::generate::{Area, Dice, GroundKind, Planting};
use crate::{Anchor, Direction, HEIGHTS, Height, MAX_RISE, Tile, TilePos, TileRect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Brush {
    Raise,
    Lower,
    /// To the level at which the stroke began.
    Level,
    Smooth,
    /// An even slope from where the stroke began to where it is.
    Ramp,
    /// A flat top with sheer sides, `strength` steps above where the stroke began.
    Cliff,
    /// One of a tile's [`Tile::CORNERS`], and those that meet it, by a step.
    Corner {
        corner: u8,
        is_up: bool,
    },
    /// At the level at which the stroke began, and `strength` steps deep.
    Water,
    Ground(GroundKind),
    /// Of a species.
    Forest(u8),
    /// At sea level wherever the stroke began, `strength` steps deep, with a shore that slopes to it.
    Sea,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dab {
    pub brush: Brush,
    /// Where the stroke began.
    pub from: Anchor,
    pub at: Anchor,
    /// In tiles. 1 is a single tile.
    pub size: u8,
    pub strength: u8,
    /// Its place in the stroke. Heights are whole steps, so a brush's soft edge acts on only some dabs.
    pub count: u32,
}

impl Dab {
    pub const MAX_SIZE: u8 = 32;
    pub const MAX_STRENGTH: u8 = 8;

    /// From the middle of its tile. At size 1 it just takes in that tile's corners.
    pub fn radius(&self) -> f64 {
        f64::from(self.size.clamp(1, Self::MAX_SIZE)) - 0.25
    }

    /// How far a point is from the brush, and the share of a ramp that lies behind it.
    fn measure(&self, point: DVec2) -> (f64, f64) {
        let end = self.at.at.centre();
        let start = if self.brush == Brush::Ramp { self.from.at.centre() } else { end };
        let share = ((point - start).dot(end - start) / start.distance_squared(end).max(1.0))
            .clamp(0.0, 1.0);
        (point.distance(start.lerp(end, share)), share)
    }

    /// Whole steps that it moves the land at some distance from its middle.
    fn steps(&self, distance: f64) -> Height {
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let near = (1.0 - (distance - 0.75).max(0.0) / self.radius()).max(0.0);
        let weight = if distance > self.radius() { 0.0 } else { near * near * (3.0 - 2.0 * near) };
        let steps = f64::from(self.strength.min(Self::MAX_STRENGTH)) * weight;
        (steps + (0.5 + f64::from(self.count) * GOLDEN).fract()) as Height
    }
}

impl Builder<'_> {
    pub(super) fn brush(&mut self, dab: &Dab) -> Result<(), Refusal> {
        self.tile(dab.from.at).and(self.tile(dab.at.at))?;
        let from = if dab.brush == Brush::Ramp { dab.from.at } else { dab.at.at };
        let area = TileRect::spanning(from, dab.at.at)
            .grown(dab.radius() as i32 + 2)
            .intersection(self.world.area());
        match dab.brush {
            Brush::Ground(kind) => Planting::Ground(kind).plan(
                self,
                &Area::Circle(dab.at.at, dab.radius() as f32 - 0.25),
                0,
            ),
            Brush::Forest(species) => self.plant(area, |at| {
                let is_lucky = Dice(dab.count.into()).share(at) * f32::from(Dab::MAX_STRENGTH)
                    < dab.strength.into();
                (is_lucky && dab.measure(at.centre()).0 <= dab.radius()).then_some(species)
            }),
            _ => {
                let near =
                    area.tiles().filter(|at| dab.measure(at.centre()).0 <= dab.radius() + 2.5);
                let shaped =
                    near.filter_map(|at| Some((at, self.shaped(dab, at, self.world.tile(at)?))));
                let mut wanted = shaped.collect();
                self.let_water_in(&mut wanted);
                self.reshape(&wanted)?;
            }
        }
        Ok(())
    }

    fn shaped(&self, dab: &Dab, at: TilePos, tile: Tile) -> Tile {
        let level = if dab.brush == Brush::Sea {
            0
        } else {
            dab.from.level.clamp(*HEIGHTS.start(), *HEIGHTS.end())
        };
        let (strength, radius) = (Height::from(dab.strength.min(Dab::MAX_STRENGTH)), dab.radius());
        let mut corners = tile.corners();
        for (height, offset) in corners.iter_mut().zip(Tile::CORNERS) {
            let (old, vertex) = (*height, at + offset);
            let (distance, share) = dab.measure(vertex.centre() - 0.5);
            let towards = |target: Height, steps: Height| old + (target - old).clamp(-steps, steps);
            *height = match dab.brush {
                Brush::Raise | Brush::Lower if dab.steps(distance) == 0 => old,
                Brush::Raise => {
                    towards(self.range_beside(vertex, old).0 + MAX_RISE, dab.steps(distance))
                }
                Brush::Lower => {
                    towards(self.range_beside(vertex, old).1 - MAX_RISE, dab.steps(distance))
                }
                Brush::Level if distance <= radius => towards(level, strength),
                Brush::Smooth if distance <= radius => {
                    towards(self.mean_around(vertex), dab.steps(distance))
                }
                Brush::Ramp if distance <= radius => (f64::from(level)
                    + (f64::from(dab.at.level) - f64::from(level)) * share)
                    .round() as Height,
                Brush::Cliff if dab.measure(at.centre()).0 <= radius => level + strength,
                Brush::Corner { corner, is_up } => {
                    let corner = usize::from(corner % 4);
                    let own = self.world.tile(dab.at.at).map(|tile| tile.corners()[corner]);
                    let is_meant = vertex == dab.at.at + Tile::CORNERS[corner] && own == Some(old);
                    old + Height::from(is_meant) * if is_up { 1 } else { -1 }
                }
                Brush::Water | Brush::Sea if distance <= radius => {
                    old.min(level - strength.min(1 + (radius - distance) as Height))
                }
                Brush::Sea if distance <= radius + 1.5 => {
                    old.min(((distance - radius) * 1.5) as Height)
                }
                // A bank keeps the water in, where the land is lower.
                Brush::Water if distance <= radius + 1.5 && !tile.is_wet() => old.max(level),
                _ => old,
            };
        }
        let is_dug = Tile::CORNERS
            .iter()
            .any(|&offset| dab.measure((at + offset).centre() - 0.5).0 <= radius);
        let water = if matches!(dab.brush, Brush::Water | Brush::Sea) && is_dug {
            tile.water.max(level)
        } else {
            tile.water
        };
        Tile { water, ..tile.with_corners(corners) }
    }

    /// The lowest and highest corner of the tiles that meet at a vertex at some height. Keeping
    /// within a slope of them keeps the land from tearing into cliffs.
    fn range_beside(&self, vertex: TilePos, height: Height) -> (Height, Height) {
        let tiles = Tile::CORNERS.into_iter().enumerate().filter_map(|(corner, offset)| {
            self.world.tile(vertex + -offset).filter(|tile| tile.corners()[corner] == height)
        });
        tiles.fold((height, height), |(low, high), tile| (low.min(tile.base), high.max(tile.top())))
    }

    /// Of all the corners of the tiles around a vertex, and of those around them.
    fn mean_around(&self, vertex: TilePos) -> Height {
        let tiles = TileRect::new(vertex, IVec2::ZERO)
            .grown(2)
            .tiles()
            .filter_map(|at| self.world.tile(at));
        let (sum, count) = tiles
            .flat_map(Tile::corners)
            .fold((0, 0), |(sum, count), height| (sum + i32::from(height), count + 1));
        (f64::from(sum) / f64::from(count)).round() as Height
    }

    /// Floods what has been lowered beside water.
    fn let_water_in(&self, wanted: &mut BTreeMap<TilePos, Tile>) {
        let mut wet: Vec<(TilePos, Height)> = wanted
            .iter()
            .filter(|(_, tile)| tile.is_wet())
            .map(|(at, tile)| (*at, tile.water))
            .collect();
        while let Some((at, level)) = wet.pop() {
            for next in Direction::SIDES.map(|side| at + side.step()) {
                let was_above = self.world.tile(next).is_some_and(|tile| tile.base >= level);
                if let Some(tile) = wanted
                    .get_mut(&next)
                    .filter(|tile| was_above && !tile.is_wet() && tile.base < level)
                {
                    tile.water = level;
                    wet.push((next, level));
                }
            }
        }
    }
}

//! Soils, fields and trees that are put on an area.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Area, Dice};
use crate::{Builder, Cover, Slope, Soil, Surface, Tile, TilePos};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GroundKind {
    Grass,
    Meadow,
    Woodland,
    Heath,
    Dirt,
    Sand,
    Rock,
    Snow,
    Paving,
    Paddy,
    /// A patchwork of crops and paddies.
    Farmland,
}

pub enum Planting {
    Ground(GroundKind),
    /// The species to mix, and the share of tiles that get any.
    Trees(Vec<u8>, f32),
}

impl Planting {
    pub fn plan(&self, builder: &mut Builder, area: &Area, seed: u64) {
        self.plan_within(builder, area, builder.world().area(), seed);
    }

    pub fn plan_within(
        &self,
        builder: &mut Builder,
        area: &Area,
        part: crate::TileRect,
        seed: u64,
    ) {
        let dice = Dice(seed).for_("planting");
        builder.cultivate(
            area.reach(2.0, builder.world().area()).intersection(part),
            |at, tile| match self {
                Self::Ground(kind) => kind.spread(area, at, tile, dice),
                Self::Trees(..) if area.distance(at) > 0.0 => tile,
                Self::Trees(species, share) => {
                    let species = dice.for_("species").choose(at, species);
                    let count = (1.0 + 3.6 * share * dice.for_("count").share(at).sqrt()) as u8;
                    let species = species.filter(|_| dice.share(at) < *share);
                    Tile { cover: species.map_or(Cover::BARE, |&s| Cover::trees(s, count)), ..tile }
                }
            },
        );
    }
}

impl GroundKind {
    fn spread(self, area: &Area, at: TilePos, tile: Tile, dice: Dice) -> Tile {
        let soil = match self {
            Self::Grass => Soil::Grass,
            Self::Meadow => Soil::Meadow,
            Self::Woodland => Soil::Woodland,
            Self::Heath => Soil::Heath,
            Self::Dirt => Soil::Dirt,
            Self::Sand => Soil::Sand,
            Self::Rock => Soil::Rock,
            Self::Snow => Soil::Snow,
            Self::Paving | Self::Paddy | Self::Farmland => {
                let surface =
                    self.worked_surface(at, tile, dice).filter(|_| area.distance(at) <= 0.0);
                let worked =
                    |surface: Surface| Tile { ground: surface.into(), cover: Cover::BARE, ..tile };
                return surface.map_or(tile, worked);
            }
        };
        let is_inside = area.distance(at) <= 0.0;
        let mut soils = match tile.ground.surface() {
            Surface::Natural(soils) => soils,
            _ if is_inside => [soil; 4],
            _ => return tile,
        };
        for (old, offset) in soils.iter_mut().zip(Tile::CORNERS) {
            let mut sharing = Tile::CORNERS.iter().map(|&to| at + (offset + to - IVec2::ONE));
            if sharing.any(|tile| area.distance(tile) <= 0.0) {
                *old = soil;
            }
        }
        let cover = if is_inside { Cover::BARE } else { tile.cover };
        Tile { ground: Surface::Natural(soils).into(), cover, ..tile }
    }

    fn worked_surface(self, at: TilePos, tile: Tile, dice: Dice) -> Option<Surface> {
        let plot = TilePos::new(at.x.div_euclid(3), (at.y + at.x.div_euclid(3)).div_euclid(2));
        let crop = if self == Self::Paddy { 0 } else { dice.bits(plot) % 11 };
        match crop {
            _ if self == Self::Paving => Some(Surface::Paving),
            0..5 if tile.slope == Slope::FLAT => Some(Surface::Paddy),
            5..9 if tile.slope.top() <= 1 => Some(Surface::Field(crop as u8)),
            _ => None,
        }
    }
}

//! What lies on the land: soils, water, woods and fields.

use std::sync::Arc;

use ensen_world::generate::palette::{self, Habitat};
use ensen_world::generate::{Dice, Noise};
use ensen_world::{Catalogue, Cover, Height, Soil, Surface, Tile, TilePos, World};
use glam::IVec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Landform;

/// Tiles whose corners differ by this much are too steep for trees.
const BARE_SLOPE: Height = 3;

#[derive(Clone, Copy, Debug)]
pub struct Nature {
    pub seed: u64,
    /// About this share of the land is wooded.
    pub woods: f32,
    pub snow_line: Height,
}

/// Water that is not the sea as it comes. Both spread from one tile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Waterworks {
    /// Fills the hollow around `at`.
    Lake { at: TilePos, level: Height },
    /// Dries out the water around `at`, which may leave land below sea level.
    Drain { at: TilePos },
}

impl Nature {
    /// Fails with the index of the water at which too much has been flooded and drained.
    pub fn grow(
        &self,
        land: &Landform,
        waters: &[Waterworks],
        catalogue: Arc<Catalogue>,
    ) -> Result<World, usize> {
        let mut world = World::new(catalogue.clone(), land.map.size(), |at| land.tile(at));
        Waterworks::spread_all(waters, &mut world)?;
        let climate = Climate::new(self, &catalogue);
        let corners_across = land.map.max.x + 1;
        let corner = |index: i32| TilePos::new(index % corners_across, index / corners_across);
        let (soils, forests): (Vec<Soil>, Vec<f32>) = (0..corners_across * (land.map.max.y + 1))
            .into_par_iter()
            .map(|index| {
                let forest = climate.forest(corner(index));
                (climate.soil(land, &world, corner(index), forest), forest)
            })
            .unzip();
        world.map_tiles(|at, tile| {
            let soils = Tile::CORNERS.map(|offset| {
                let corner = at + offset;
                soils[(corner.y * corners_across + corner.x) as usize]
            });
            let cover =
                climate.trees(at, tile, soils, forests[(at.y * corners_across + at.x) as usize]);
            Tile { ground: Surface::Natural(soils).into(), cover, ..tile }
        });
        Ok(world)
    }
}

impl Waterworks {
    pub fn source(self) -> TilePos {
        let (Self::Lake { at, .. } | Self::Drain { at }) = self;
        at
    }

    /// Sixteen times the largest map.
    pub const MAX_TILES: usize = 16 * 4096 * 4096;

    fn spread_all(waters: &[Self], world: &mut World) -> Result<(), usize> {
        if waters.is_empty() {
            return Ok(());
        }
        let (size, mut changed) = (world.area().size().as_usizevec2(), 0);
        let mut tiles: Vec<[Height; 2]> = world
            .area()
            .tiles()
            .filter_map(|at| world.tile(at))
            .map(|it| [it.base, it.water])
            .collect();
        for (index, water) in waters.iter().enumerate() {
            changed += water.spread(&mut tiles, size.x);
            (changed <= Self::MAX_TILES).ok_or(index)?;
        }
        world.map_tiles(|at, tile| Tile {
            water: tiles[at.y as usize * size.x + at.x as usize][1],
            ..tile
        });
        Ok(())
    }

    /// Over the base and the water of each tile, a run of a row at a time. Gives how many it changed.
    fn spread(self, tiles: &mut [[Height; 2]], width: usize) -> usize {
        type Takes = fn(&[Height; 2], Height) -> bool;
        let (new, takes): (Height, Takes) = match self {
            Self::Lake { level, .. } => {
                (level, |&[base, water], level| base < level && water < level)
            }
            Self::Drain { .. } => (Tile::DRY, |&[base, water], _| water > base),
        };
        let (at, height, mut changed) = (self.source(), tiles.len() / width, 0);
        let mut seeds = vec![(at.y as usize, at.x as usize..at.x as usize + 1)];
        while let Some((y, mut columns)) = seeds.pop() {
            let row = &mut tiles[y * width..][..width];
            while let Some(x) = columns.find(|&x| takes(&row[x], new)) {
                let from = x - row[..x].iter().rev().take_while(|it| takes(it, new)).count();
                let to = x + row[x..].iter().take_while(|it| takes(it, new)).count();
                row[from..to].iter_mut().for_each(|tile| tile[1] = new);
                (changed, columns.start) = (changed + to - from, to);
                let beside = [y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < height);
                seeds.extend(beside.map(|y| (y, from.saturating_sub(1)..width.min(to + 1))));
            }
        }
        changed
    }
}

struct Climate {
    nature: Nature,
    dice: Dice,
    patches: Noise,
    forests: Noise,
    stands: Noise,
    /// Species by [`Habitat`].
    species: [Vec<u8>; 3],
}

impl Climate {
    fn new(nature: &Nature, catalogue: &Catalogue) -> Self {
        let dice = Dice(nature.seed).for_("nature");
        let species = palette::trees(catalogue);
        Self {
            nature: *nature,
            dice,
            patches: dice.for_("patches").noise(6.0, 2),
            forests: dice.for_("forests").noise(15.0, 2),
            stands: dice.for_("stands").noise(7.0, 1),
            species,
        }
    }

    /// Above zero in a wood, and more so towards its heart.
    fn forest(&self, at: TilePos) -> f32 {
        match self.nature.woods {
            ..=0.0 => -1.0,
            woods => self.forests.at(at) + (woods - 0.5) * 1.35,
        }
    }

    fn soil(&self, land: &Landform, world: &World, corner: TilePos, forest: f32) -> Soil {
        let around = land.around(corner);
        let height = around.iter().sum::<f32>() / 4.0;
        let spread = around.iter().fold(0.0_f32, |most, other| most.max((other - height).abs()));
        let beside = Tile::CORNERS.iter().filter_map(|&to| world.tile(corner + (to - IVec2::ONE)));
        let shore = beside.filter(|tile| tile.is_wet()).map(|tile| tile.water).min();
        // Low and gentle shores and woods come out the same whatever the patch, which is dear.
        let is_settled = spread < 1.3
            && height + 12.0 < f32::from(self.nature.snow_line)
            && (shore.is_some() || forest > 0.04);
        let patch = if is_settled { 0.0 } else { self.patches.at(corner) };
        let above_snow = height + 3.0 * patch - f32::from(self.nature.snow_line);
        match () {
            () if above_snow > 0.0 && spread < 2.2 => Soil::Snow,
            () if spread + 0.45 * patch > 1.75 || above_snow > -4.0 => Soil::Rock,
            () if shore.is_some_and(|level| level <= 0) => Soil::Sand,
            () if shore.is_some() => Soil::Meadow,
            () if above_snow > -9.0 => Soil::Heath,
            () if forest > 0.04 => Soil::Woodland,
            () if patch > 0.14 => Soil::Meadow,
            () => Soil::Grass,
        }
    }

    fn trees(&self, at: TilePos, tile: Tile, soils: [Soil; 4], forest: f32) -> Cover {
        let barren = soils.iter().filter(|soil| matches!(soil, Soil::Rock | Soil::Snow)).count();
        if self.nature.woods <= 0.0 || tile.is_wet() || barren > 2 || tile.slope.top() >= BARE_SLOPE
        {
            return Cover::BARE;
        }
        let chance = self.dice.share(at);
        let depth = forest + 0.3 * (chance - 0.5);
        let count = match depth {
            0.0.. => 1 + (depth * 14.0) as u8,
            _ if chance < 0.06 * self.nature.woods => 1,
            _ => return Cover::BARE,
        };
        let stand = self.stands.at(at) + 0.5 * (self.dice.for_("mix").share(at) - 0.5);
        let habitat = match () {
            () if soils.contains(&Soil::Sand) => Habitat::Shore,
            () if f32::from(tile.base) + 14.0 * stand > 13.0 => Habitat::Upland,
            () => Habitat::Lowland,
        };

        let species = &self.species[habitat as usize];
        let is_common = self.dice.for_("common").share(at) < 0.72;
        let species = if is_common { species.first() } else { self.dice.choose(at, species) };
        species.map_or(Cover::BARE, |&species| Cover::trees(species, count))
    }
}

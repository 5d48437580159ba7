//! What lies on a real place's land: rivers, woods, fields and parks.

use ensen_world::generate::Dice;
use ensen_world::{Change, Cover, Edit, Height, Soil, Surface, Tile, TilePos, TileRect, World};
use glam::IVec2;
use rayon::prelude::*;

use super::grid::{Grid, inside};
use super::land::{Land, Water};
use crate::osm::{Feature, Kind, LandUse};

/// A small area lies on top of a large one, as a park does in a town.
pub fn land_uses(features: &[Feature], map: TileRect) -> Grid<LandUse> {
    let areas = features.par_iter().filter_map(|it| match it.kind {
        Kind::Land(land_use) => Some((land_use, inside(&it.outline(), map))),
        _ => None,
    });
    let (mut areas, mut uses) = (areas.collect::<Vec<_>>(), Grid::new(map, |_| LandUse::Unknown));
    areas.sort_by_key(|(_, tiles)| std::cmp::Reverse(tiles.len()));
    for (land_use, tiles) in areas {
        for at in tiles {
            uses[at] = land_use;
        }
    }
    uses
}

fn soil_of(land_use: LandUse) -> Option<Soil> {
    Some(match land_use {
        LandUse::Wood => Soil::Woodland,
        LandUse::Scrub => Soil::Heath,
        LandUse::Sand => Soil::Sand,
        LandUse::Rock => Soil::Rock,
        LandUse::Grass | LandUse::Field | LandUse::Orchard => Soil::Meadow,
        LandUse::Park | LandUse::Homes | LandUse::Commerce => Soil::Grass,
        LandUse::Unknown | LandUse::Industry | LandUse::Paving => return None,
    })
}

/// The four tiles that meet at one corner of a tile.
fn around(at: TilePos, corner: IVec2) -> [TilePos; 4] {
    Tile::CORNERS.map(|to| at + (corner + to - IVec2::ONE))
}

fn flooded(at: TilePos, tile: Tile, land: &Land) -> Tile {
    let water = land.heights[at].round() as Height;
    let is_open = Tile::CORNERS
        .map(|corner| around(at, corner).iter().all(|&it| land.water[it] != Water::None));
    let mut corners = tile.corners();
    for (corner, is_deep) in corners.iter_mut().zip(is_open) {
        *corner = if is_deep || is_open == [false; 4] { water - 1 } else { (*corner).max(water) };
    }
    Tile { water, cover: Cover::BARE, ..tile.with_corners(corners) }
}

pub fn paint(world: &mut World, land: &Land, uses: &Grid<LandUse>) {
    let (dice, catalogue) = (Dice(0), world.catalogue().clone());
    let stands = dice.noise(14.0, 1);
    let trees = |name: &str, count: u8| {
        catalogue.find_tree(name).map_or(Cover::BARE, |it| Cover::trees(it, count))
    };
    let changes = world.area().tiles().filter_map(|at| {
        let old = world.tile(at)?;
        let Surface::Natural(mut soils) = old.ground.surface() else { return None };
        if land.water[at] == Water::Fresh {
            return Some(Change::Tile(at, old, flooded(at, old, land)));
        }
        for (soil, corner) in soils.iter_mut().zip(Tile::CORNERS) {
            *soil = around(at, corner)
                .into_iter()
                .filter_map(|it| soil_of(uses[it]))
                .next()
                .unwrap_or(*soil);
        }
        let plot = TilePos::new(at.x / 6, (at.y + at.x / 6) / 4);
        let ground = match uses[at] {
            LandUse::Field if old.slope.top() <= 1 => Surface::Field(dice.bits(plot) as u8 % 4),
            LandUse::Paving => Surface::Paving,
            _ => Surface::Natural(soils),
        };
        let cover = match (uses[at], dice.share(at)) {
            (LandUse::Unknown, _) => old.cover,
            (LandUse::Wood, _) => {
                trees(if stands.at(at) > 0.15 { "tree_cedar" } else { "tree_broadleaf" }, 3)
            }
            (LandUse::Orchard, _) => trees("tree_orchard", 4),
            (LandUse::Park, ..0.6) => trees("tree_broadleaf", 2),
            (LandUse::Scrub, ..0.3) => trees("tree_pine", 1),
            (LandUse::Homes, ..0.25) => trees("tree_broadleaf", 1),
            _ => Cover::BARE,
        };
        let new = Tile { ground: ground.into(), cover, ..old };
        (!old.is_wet() && new != old).then_some(Change::Tile(at, old, new))
    });
    let edit = Edit { changes: changes.collect(), price: 0 };
    world.apply(&edit);
}

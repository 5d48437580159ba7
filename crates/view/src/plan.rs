//! The map from straight above: a coloured symbol for each tile, or for each square of tiles.

use ensen_world::{Cover, Surface, Tile, TilePos, World};
use glam::{IVec2, Vec3};

use crate::looks::{surface_colour, water_colour};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Plain,
    Wood,
    Building,
}

/// The square of `stride` tiles whose north-west tile is `at`, lit from the north-west.
pub fn swatch(world: &World, at: TilePos, stride: i32) -> Option<(Symbol, Vec3)> {
    let tile = world.tile(at)?;
    if tile.is_wet() {
        return Some((Symbol::Plain, water_colour(f32::from(tile.water - tile.base) - 0.5)));
    } else if tile.cover == Cover::BUILT {
        return Some((Symbol::Building, Vec3::new(0.86, 0.56, 0.45)));
    }
    let height = |tile: Tile| tile.corners().into_iter().map(f32::from).sum::<f32>() / 4.0;
    let beside = |step: IVec2| world.tile(at + step * stride).map_or(height(tile), height);
    let facing = (beside(IVec2::ONE) - beside(IVec2::NEG_ONE)) / stride as f32;
    let colour = match tile.ground.surface() {
        Surface::Road(_) => Vec3::splat(0.94),
        surface => surface_colour(surface) * (1.0 + (0.075 * facing).clamp(-0.4, 0.3)),
    };
    Some((if tile.cover.as_trees().is_some() { Symbol::Wood } else { Symbol::Plain }, colour))
}

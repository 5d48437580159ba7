//! The map from straight above: a coloured symbol for each tile, or for each square of tiles.

use ensen_world::road::DeckBed;
use ensen_world::{Cover, Surface, Tile, TilePos, World};
use glam::{IVec2, Vec3};

use crate::looks::{surface_colour, water_colour};

/// High land is tinted towards this, fully on the highest peak if that is at least so high.
const UPLAND: Vec3 = Vec3::new(0.86, 0.72, 0.52);
const LOWEST_PEAK: i16 = 24;
const ROAD: Vec3 = Vec3::splat(0.94);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Plain,
    Wood,
    Building,
}

/// The square of `stride` tiles whose north-west tile is `at`, lit from the north-west.
pub fn swatch(world: &World, at: TilePos, stride: i32) -> Option<(Symbol, Vec3)> {
    let tile = world.tile(at)?;
    if world.decks_on(at).any(|(_, bed)| bed != DeckBed::Tunnel) {
        return Some((Symbol::Plain, ROAD));
    } else if tile.is_wet() {
        return Some((Symbol::Plain, water_colour(f32::from(tile.water - tile.base) - 0.5)));
    } else if tile.cover == Cover::BUILT {
        return Some((Symbol::Building, Vec3::new(0.86, 0.56, 0.45)));
    }
    let height = |tile: Tile| tile.corners().into_iter().map(f32::from).sum::<f32>() / 4.0;
    let beside = |step: IVec2| world.tile(at + step * stride).map_or(height(tile), height);
    let facing = (beside(IVec2::ONE) - beside(IVec2::NEG_ONE)) / stride as f32;
    let altitude =
        (height(tile) / f32::from(world.relief().whole().high.max(LOWEST_PEAK))).max(0.0);
    let colour = match tile.ground.surface() {
        Surface::Road(road) if road.links != 0 || road.is_square() => ROAD,
        Surface::Road(road) => surface_colour(Surface::Natural([road.soil; 4])),
        surface => {
            let tinted = surface_colour(surface);
            let tinted = tinted.lerp(UPLAND.max(tinted * 0.95), 0.85 * altitude);
            tinted * (1.0 + (0.075 * facing).clamp(-0.4, 0.3))
        }
    };
    // One tree says little about a large square.
    let is_wood = stride <= 2 && tile.cover.as_trees().is_some();
    Some((if is_wood { Symbol::Wood } else { Symbol::Plain }, colour))
}

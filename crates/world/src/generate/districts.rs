//! What generator 2 adds to a town: parks, gardens behind the houses, and districts that each keep
//! to a few kinds of building.

use super::TownPlan;
use super::dice::{Dice, Noise};
use crate::{
    Builder, Cover, Direction, Soil, StructureId, Surface, Tile, TilePos, TileRect, World, Zone,
};

/// Tiles along the side of a district.
const DISTRICT: i32 = 6;
/// The kinds of building that one keeps to, and the share of its plots that do.
const KINDS: u64 = 3;
const CONFORMING: f32 = 0.75;
/// Parks are where the noise is above this: about a twelfth of a town.
const PARK: f32 = 0.68;
/// The share of the plots off the street, among houses, that are gardens.
const GARDENS: f32 = 0.7;

pub(super) struct Districts {
    centre: TilePos,
    dice: Dice,
    parks: Noise,
    /// For parks, and for gardens.
    trees: [Vec<u8>; 2],
}

impl Districts {
    pub fn new(plan: &TownPlan, world: &World, dice: Dice) -> Self {
        let trees = [
            ["tree_cherry", "tree_broadleaf", "tree_maple"],
            ["tree_broadleaf", "tree_orchard", "tree_pine"],
        ];
        let find = |names: [&str; 3]| {
            names.iter().filter_map(|name| world.catalogue().find_tree(name)).collect()
        };
        let dice = dice.for_("districts");
        Self { centre: plan.at, dice, parks: dice.noise(4.0, 1), trees: trees.map(find) }
    }

    /// Makes a plot a park or a garden, if it is to be one.
    pub fn plant(&self, builder: &mut Builder, at: TilePos, zone: Zone) -> bool {
        let is_park = self.parks.at(at) > PARK && (at - self.centre).length_squared() > 9;
        let is_on_street = Direction::SIDES.iter().any(|side| builder.is_road(at + side.step()));
        let is_garden = zone <= Zone::Houses && !is_on_street && self.dice.share(at) < GARDENS;
        let is_green = (is_park || is_garden) && builder.is_vacant(TileRect::of(at));
        if is_green {
            let species = self.dice.for_("trees").choose(at, &self.trees[usize::from(!is_park)]);
            let count = (self.dice.for_("count").bits(at) % 3) as u8;
            let cover =
                species.filter(|_| count > 0).map_or(Cover::BARE, |&it| Cover::trees(it, count));
            let ground = Surface::Natural([Soil::Grass; 4]).into();
            builder.cultivate(TileRect::of(at), |_, tile| Tile { ground, cover, ..tile });
        }
        is_green
    }

    /// The kinds of building to draw a plot's from, and its colouring if the district has one.
    pub fn style(&self, at: TilePos, kinds: &[StructureId]) -> (Vec<StructureId>, Option<u8>) {
        if self.dice.for_("odd").share(at) > CONFORMING {
            return (kinds.to_vec(), None);
        }
        let district =
            TilePos::default() + (at - self.centre).div_euclid(glam::IVec2::splat(DISTRICT));
        let bits = self.dice.bits(district);
        let chosen =
            (0..KINDS).filter_map(|index| Dice(bits.wrapping_add(index)).choose(district, kinds));
        // Often enough to be drawn, with the rest for a plot that none of them fits.
        let chosen = chosen.cycle().take(4 * kinds.len());
        (chosen.chain(kinds).copied().collect(), Some(bits as u8))
    }
}

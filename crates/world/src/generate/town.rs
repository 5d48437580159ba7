//! Lays out a town: a grid of streets, with buildings that get taller towards the centre.

use glam::{IVec2, Vec2Swizzles};

use super::Area;
use super::dice::Dice;
use crate::{
    Cover, Direction, Facing, Soil, StructureId, Surface, Tile, TilePos, TileRect, Town, Works,
    World, Zone,
};

pub struct TownPlan {
    pub name: String,
    /// Two streets cross here.
    pub at: TilePos,
    /// Buildings get lower out to this many tiles from the centre.
    pub radius: f32,
    /// Built up to its very edge. Without one, the town frays out at about its radius.
    pub area: Option<Area>,
    /// From 0 for a village to 1 for a city.
    pub density: f32,
    /// Tiles between streets.
    pub block: IVec2,
}

impl TownPlan {
    pub fn build(&self, world: &mut World, seed: u64) {
        let dice = Dice(seed).for_("town");
        let round = Area::Circle(self.at, self.radius);
        let area = self.area.as_ref().unwrap_or(&round);
        let fray = if self.area.is_some() { 0.0 } else { 0.3 * self.radius };
        let outline = dice.noise(6.0, 1);
        let is_beach = |at: TilePos| {
            world
                .tile(at)
                .is_some_and(|tile| tile.ground == Surface::Natural([Soil::Sand; 4]).into())
        };
        let is_in_town = |at: TilePos| {
            let is_gentle = world.tile(at).is_some_and(|tile| tile.slope.top() <= 1);
            is_gentle && !is_beach(at) && area.distance(at) + fray * outline.at(at) <= 0.0
        };
        let tiles: Vec<TilePos> =
            area.reach(fray, world.area()).tiles().filter(|&at| is_in_town(at)).collect();

        let mut works = Works::on(world);
        for &at in tiles.iter().filter(|&&at| self.is_street(at)) {
            for side in Direction::SIDES {
                let next = at + side.step();
                let carries_on = is_in_town(next) || (self.area.is_some() && works.is_road(next));
                if carries_on && self.is_street(next) && is_passable(world, at, side) {
                    // A street simply stops at whatever is in its way.
                    works.link_roads(at, side).ok();
                }
            }
        }
        let zones = [Zone::Farm, Zone::Houses, Zone::Shops, Zone::Blocks, Zone::Towers];
        let kinds = zones.map(|zone| {
            let kinds = world.catalogue().structure_kinds();
            kinds.filter(|(_, kind)| kind.zone == Some(zone)).map(|(id, _)| id).collect::<Vec<_>>()
        });
        for &at in &tiles {
            if let Some(zone) = self.zone(at, dice) {
                self.fill_plot(&mut works, world, at, (zone, &kinds[zone as usize]), dice);
            }
        }
        let edit = works.finish();
        world.apply(&edit);
        world.towns.push(Town { name: self.name.clone(), at: self.at });
    }

    fn is_street(&self, at: TilePos) -> bool {
        (at - self.at).rem_euclid(self.block + 1).min_element() == 0
    }

    /// `None` leaves a plot empty.
    fn zone(&self, at: TilePos, dice: Dice) -> Option<Zone> {
        let closeness = 1.0 - (at - self.at).as_vec2().length() / self.radius;
        let is_gap = self.area.is_none() && dice.for_("gaps").share(at) > 0.5 + 1.6 * closeness;
        let value = closeness.max(0.0) * self.density + 0.3 * (dice.share(at) - 0.5);
        let zone = match value {
            0.68.. => Zone::Towers,
            0.4.. => Zone::Blocks,
            0.27.. => Zone::Shops,
            ..0.0 if self.density < 0.3 => Zone::Farm,
            _ => Zone::Houses,
        };
        (!is_gap).then_some(zone)
    }

    /// Raises a building of the zone that fits a plot, facing a street if there is one.
    fn fill_plot(
        &self,
        works: &mut Works,
        world: &World,
        at: TilePos,
        (zone, kinds): (Zone, &[StructureId]),
        dice: Dice,
    ) {
        if !works.is_vacant(TileRect::spanning(at, at)) {
            return;
        }
        let bits = dice.for_("plot").bits(at);
        let facings = [0, 1, 2, 3].map(|turn| Facing::ALL[(bits as usize % 4 + turn) % 4]);
        let faces_road = |facing: &Facing| works.is_road(at + facing.direction().step());
        let facing = facings.into_iter().find(faces_road).unwrap_or(facings[0]);
        if !TileRect::spanning(at, at).grown(2).tiles().any(|near| works.is_road(near)) {
            return;
        }
        let by_chance =
            (0..4).filter_map(|attempt| Dice(bits.wrapping_add(attempt)).choose(at, kinds));
        for &kind in by_chance.chain(kinds) {
            let size = world.catalogue().structure(kind).size;
            let plot = TileRect::new(at, if facing as u8 % 2 == 1 { size.yx() } else { size });
            let is_clear = plot.tiles().all(|at| !self.is_street(at));
            if is_clear && works.is_vacant(plot) {
                if zone as u8 >= Zone::Shops as u8 {
                    let paved = Surface::Paving.into();
                    works.cultivate(plot, |_, tile| Tile {
                        ground: paved,
                        cover: Cover::BARE,
                        ..tile
                    });
                }
                if works.raise(kind, at, facing, (bits >> 8) as u8).is_ok() {
                    return;
                }
            }
        }
    }
}

/// Whether a tile meets the next one without a cliff.
fn is_passable(world: &World, at: TilePos, side: Direction) -> bool {
    let (Some(here), Some(there)) = (world.tile(at), world.tile(at + side.step())) else {
        return false;
    };
    let first = usize::from(side.eighths() / 2) + 1;
    let (here, there) = (here.corners(), there.corners());
    here[first % 4] == there[(first + 3) % 4] && here[(first + 1) % 4] == there[(first + 2) % 4]
}

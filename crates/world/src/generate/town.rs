//! Lays out a town: its streets, with buildings that get taller towards the centre.

use crate::road::RoadKind;
use glam::IVec2;

use serde::{Deserialize, Serialize};

use super::Area;
use super::dice::Dice;
use super::districts::Districts;
use crate::{
    Builder, Cover, Direction, Facing, Soil, Structure, StructureId, Surface, Tile, TilePos,
    TileRect, World, Zone,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Streets are a grid in generator 1. From 2 on they follow the land.
    #[serde(default = "TownPlan::first_generator")]
    pub generator: u32,
}

impl TownPlan {
    /// The latest.
    pub const GENERATOR: u32 = 2;

    /// Of the editor's Town brush.
    pub const WIDEST_BRUSH: u8 = 24;
    /// What that brush can be set to: a hamlet, a village, a town and a city.
    pub const BRUSH_DENSITIES: [f32; 4] = [0.05, 0.3, 0.6, 1.0];

    pub fn usual_block(generator: u32) -> (u8, u8) {
        if generator == 1 { (3, 2) } else { (5, 3) }
    }

    fn first_generator() -> u32 {
        1
    }

    /// As that brush makes one. Without a density, a larger town is a denser one.
    pub fn brushed(name: String, at: TilePos, radius: u8, density: Option<f32>) -> Self {
        let (radius, (across, down)) = (f32::from(radius), Self::usual_block(Self::GENERATOR));
        let block = IVec2::new(across.into(), down.into());
        Self {
            name,
            at,
            radius,
            area: None,
            density: density.unwrap_or((radius / 20.0).min(1.0)),
            block,
            generator: Self::GENERATOR,
        }
    }

    pub fn lay_out(&self, builder: &mut Builder, seed: u64) {
        self.build(builder, seed);
        builder.name_town(self.at, Some(&self.name));
    }

    /// Its streets and buildings, without its name.
    pub fn build(&self, builder: &mut Builder, seed: u64) {
        let (tiles, dice) = (self.lay_streets(builder, seed), Dice(seed).for_("town"));
        let kinds = super::palette::buildings(builder.world().catalogue());
        let districts = (self.generator > 1).then(|| Districts::new(self, builder.world(), dice));
        for at in tiles {
            let Some(zone) = self.zone(at, dice) else { continue };
            let kinds = &kinds[zone as usize];
            match &districts {
                Some(districts) if districts.plant(builder, at, zone) => {}
                Some(districts) => {
                    let (kinds, variant) = districts.style(at, kinds);
                    self.fill_plot(builder, at, (zone, &kinds, variant), dice);
                }
                None => self.fill_plot(builder, at, (zone, kinds, None), dice),
            }
        }
    }

    /// Gives all the tiles of the town.
    pub fn lay_streets(&self, builder: &mut Builder, seed: u64) -> Vec<TilePos> {
        let (world, dice) = (builder.world(), Dice(seed).for_("town"));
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

        if self.generator > 1 {
            super::streets::grow(self, builder, is_in_town);
        }
        for &at in tiles.iter().filter(|&&at| self.is_street(at)) {
            for side in Direction::SIDES {
                let next = at + side.step();
                let carries_on = is_in_town(next) || (self.area.is_some() && builder.is_road(next));
                if carries_on && self.is_street(next) && world.is_passable(at, side) {
                    // A street simply stops at whatever is in its way.
                    builder.link_roads((at, side), RoadKind::Street).ok();
                }
            }
        }
        tiles
    }

    /// On the grid of generator 1.
    fn is_street(&self, at: TilePos) -> bool {
        self.generator == 1 && (at - self.at).rem_euclid(self.block + 1).min_element() == 0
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
        builder: &mut Builder,
        at: TilePos,
        (zone, kinds, variant): (Zone, &[StructureId], Option<u8>),
        dice: Dice,
    ) {
        if !builder.is_vacant(TileRect::of(at)) {
            return;
        }
        let bits = dice.for_("plot").bits(at);
        let facings = [0, 1, 2, 3].map(|turn| Facing::ALL[(bits as usize % 4 + turn) % 4]);
        let faces_road = |facing: &Facing| builder.is_road(at + facing.direction().step());
        let facing = facings.into_iter().find(faces_road).unwrap_or(facings[0]);
        if !TileRect::of(at).grown(2).tiles().any(|near| builder.is_road(near)) {
            return;
        }
        let by_chance =
            (0..4).filter_map(|attempt| Dice(bits.wrapping_add(attempt)).choose(at, kinds));
        for &kind in by_chance.chain(kinds) {
            let structure = Structure::new(kind, at, facing, variant.unwrap_or((bits >> 8) as u8));
            let plot = structure.footprint(builder.world().catalogue());
            let is_clear = plot.tiles().all(|at| !self.is_street(at));
            if is_clear && builder.is_vacant(plot) {
                if zone >= Zone::Shops {
                    let paved = Surface::Paving.into();
                    builder.cultivate(plot, |_, tile| Tile {
                        ground: paved,
                        cover: Cover::BARE,
                        ..tile
                    });
                }
                if builder.raise(structure).is_ok() {
                    return;
                }
            }
        }
    }
}

impl World {
    /// Whether a tile meets the next one without a cliff.
    pub fn is_passable(&self, at: TilePos, side: Direction) -> bool {
        self.tile(at)
            .zip(self.tile(at + side.step()))
            .is_some_and(|(here, there)| here.meets(there, side))
    }
}

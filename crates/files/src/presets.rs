//! The scenarios that `ensen new` writes.

use ensen_world::TilePos;
use ensen_world::generate::{Area, GENERATOR_VERSION, GroundKind, LandStyle, Landform};
use ensen_world::track::{PlatformStyle, Sides};
use glam::IVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::scenario::{
    LineSpec, PlantingSpec, PlatformSpec, Point, Scenario, StationSpec, Terrain, TownSpec,
    TrackSpec,
};

const CITY_TILES: i32 = 32;
/// One town to a square of this many tiles, where the land allows.
const COUNTRY_TILES: i32 = 80;
/// A loop is the outline of this many tiles, 200 in all, and the next one starts this far on.
const LOOP: IVec2 = IVec2::new(98, 4);
const LOOP_PITCH: IVec2 = IVec2::new(100, 5);
const LOOP_MARGIN: i32 = 16;
const TRAINS_PER_LOOP: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Flat,
    Hills,
    Islands,
    Mountains,
    City,
    Loops,
}

impl Preset {
    pub const ALL: [Self; 6] =
        [Self::Flat, Self::Hills, Self::Islands, Self::Mountains, Self::City, Self::Loops];

    pub fn name(self) -> &'static str {
        ["flat", "hills", "islands", "mountains", "city", "loops"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub preset: Preset,
    pub size: IVec2,
    pub seed: u64,
    /// Without trees and towns.
    pub is_bare: bool,
    /// For [`Preset::Loops`].
    pub trains: u32,
}

impl Recipe {
    pub fn scenario(&self) -> Result<Scenario, String> {
        let mut scenario = Scenario {
            title: format!("{:?}", self.preset),
            seed: self.seed,
            ..Scenario::new(self.size.into())
        };
        let generated = |style| Terrain::Generated { generator: GENERATOR_VERSION, style };
        match self.preset {
            Preset::Flat => {}
            Preset::Hills | Preset::Islands => {
                let style = if self.preset == Preset::Hills {
                    LandStyle::Hills
                } else {
                    LandStyle::Islands
                };
                (scenario.terrain, scenario.woods) = (generated(style), 0.35);
                self.settle(&mut scenario, style);
            }
            Preset::Mountains => {
                (scenario.terrain, scenario.woods) = (generated(LandStyle::Mountains), 0.72);
                scenario.snow_line = Some(44);
            }
            Preset::City => scenario.towns = self.city(),
            Preset::Loops => self.loops(&mut scenario)?,
        }
        if self.is_bare {
            (scenario.woods, scenario.towns, scenario.planting) = (0.0, Vec::new(), Vec::new());
        }
        Ok(scenario)
    }

    fn squares(&self, side: i32) -> impl Iterator<Item = TilePos> {
        let squares = ensen_world::TileRect::new(TilePos::default(), self.size).in_squares_of(side);
        squares.tiles().map(move |square| TilePos::new(square.x * side, square.y * side))
    }

    fn last_tile(&self, corner: TilePos, side: i32) -> TilePos {
        TilePos::new((corner.x + side).min(self.size.x) - 1, (corner.y + side).min(self.size.y) - 1)
    }

    /// Puts a town, with fields around it, on the most level of a few sites in each square.
    fn settle(&self, scenario: &mut Scenario, style: LandStyle) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let height = Landform::sampler(style, self.seed);
        for corner in self.squares(COUNTRY_TILES) {
            let last = self.last_tile(corner, COUNTRY_TILES);
            let inland = |from: i32, to: i32| from + (to - from) / 6..=to - (to - from) / 6;
            let sites = (0..24).map(|_| {
                TilePos::new(
                    random.random_range(inland(corner.x, last.x)),
                    random.random_range(inland(corner.y, last.y)),
                )
            });
            let unevenness = |at: &TilePos| {
                let around = ensen_world::Direction::all().map(|way| height(*at + way.step() * 6));
                around
                    .map(|other| (other - height(*at)).abs() + 3.0 * f32::from(other < 0.0))
                    .sum::<f32>()
            };
            let site = sites
                .filter(|&at| height(at) >= 0.5)
                .min_by(|a, b| unevenness(a).total_cmp(&unevenness(b)));
            let Some(at) = site else { continue };
            let radius = random.random_range(6..14) as f32;
            let name = ensen_world::place_name(self.seed as usize % 97 + scenario.towns.len());
            scenario.towns.push(TownSpec {
                name,
                at,
                radius,
                density: (radius * 5.0).round() / 100.0,
                block: None,
                area: None,
            });
            scenario.planting.push(PlantingSpec::Ground {
                area: Area::Circle(at, radius + 6.0),
                kind: GroundKind::Farmland,
            });
        }
    }

    /// Blocks of 3 x 3 between streets make 56% buildings and 44% roads.
    fn city(&self) -> Vec<TownSpec> {
        let town = |(index, corner): (usize, TilePos)| {
            let last = self.last_tile(corner, CITY_TILES);
            let at = corner + (last - corner + 1) / 8 * 4;
            let area = Some(Area::Box(corner, last));
            TownSpec {
                name: ensen_world::place_name(index),
                at,
                radius: 21.0,
                density: 0.85,
                block: Some((3, 3)),
                area,
            }
        };
        self.squares(CITY_TILES).enumerate().map(town).collect()
    }

    fn loops(&self, scenario: &mut Scenario) -> Result<(), String> {
        let room =
            ((self.size - 2 * LOOP_MARGIN + LOOP_PITCH - LOOP) / LOOP_PITCH).max(IVec2::ZERO);
        let count = self.trains.div_ceil(TRAINS_PER_LOOP) as i32;
        if count > room.element_product() {
            let most = room.element_product() as u32 * TRAINS_PER_LOOP;
            return Err(format!(
                "a {}x{} map has room for {most} trains; give a larger --size",
                self.size.x, self.size.y
            ));
        }
        let columns = ((count + room.y - 1) / room.y.max(1)).max(5).min(room.x);
        for index in 0..count {
            let corner = TilePos::new(LOOP_MARGIN, LOOP_MARGIN)
                + IVec2::new(index % columns, index / columns) * LOOP_PITCH;
            let at = |x: i32, y: i32| corner + IVec2::new(x, y);
            let (right, bottom) = (LOOP.x - 1, LOOP.y - 1);
            let through = [(10, 0), (right, 0), (right, bottom), (0, bottom), (0, 0), (9, 0)];
            let through = through.map(|(x, y)| Point(at(x, y), None)).into();
            scenario.tracks.push(TrackSpec { through, radius: None, one_way: true });
            let stops = [("A", at(49, 0), at(52, 0)), ("B", at(48, bottom), at(45, bottom))].map(
                |(end, from, to)| {
                    let (name, platforms) = (
                        format!("{}{end}", index + 1),
                        vec![PlatformSpec { from: Point(from, None), to, side: Sides::Left }],
                    );
                    scenario.stations.push(StationSpec {
                        name: name.clone(),
                        style: PlatformStyle::Open,
                        platforms,
                    });
                    name
                },
            );
            scenario.lines.push(LineSpec {
                name: format!("Loop {}", index + 1),
                stops: stops.into(),
                circular: true,
                stock: "light".to_owned(),
                cars: 8,
                trains: Some(
                    (self.trains - index as u32 * TRAINS_PER_LOOP).min(TRAINS_PER_LOOP) as u16
                ),
                dwell: Some(12),
                ..LineSpec::default()
            });
        }
        scenario.camera.at = (count > 0).then_some(TilePos::new(LOOP_MARGIN + 50, LOOP_MARGIN + 2));
        Ok(())
    }
}

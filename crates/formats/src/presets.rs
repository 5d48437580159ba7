//! The scenarios that `ensen new` writes.

use std::sync::Arc;

use ensen_files::Progress;
use ensen_mapgen::{GENERATOR_VERSION, LandStyle, Landform};
use ensen_world::generate::{Area, GroundKind};
use ensen_world::track::{PlatformStyle, Sides};
use ensen_world::{Catalogue, TilePos};
use glam::IVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::scenario::{
    LineSpec, PlantingSpec, PlatformSpec, Point, Scenario, StationSpec, Terrain, TownSpec,
    TrackSpec,
};

const CITY_TILES: i32 = 32;
/// One town to a square of this many tiles, where the land allows and towns are as common as can be.
const COUNTRY_TILES: f32 = 48.0;
/// A loop is the outline of this many tiles, 200 in all, and the next one starts this far on.
const LOOP: IVec2 = IVec2::new(98, 4);
const LOOP_PITCH: IVec2 = IVec2::new(100, 5);
const LOOP_MARGIN: i32 = 16;
const TRAINS_PER_LOOP: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Flat,
    Plains,
    Hills,
    Coast,
    Islands,
    Mountains,
    City,
    Loops,
}

impl Preset {
    pub const ALL: [Self; 8] = [
        Self::Flat,
        Self::Plains,
        Self::Hills,
        Self::Coast,
        Self::Islands,
        Self::Mountains,
        Self::City,
        Self::Loops,
    ];

    pub fn name(self) -> &'static str {
        ["flat", "plains", "hills", "coast", "islands", "mountains", "city", "loops"][self as usize]
    }

    fn style(self) -> Option<LandStyle> {
        match self {
            Self::Plains => Some(LandStyle::Plains),
            Self::Hills => Some(LandStyle::Hills),
            Self::Coast => Some(LandStyle::Coast),
            Self::Islands => Some(LandStyle::Islands),
            Self::Mountains => Some(LandStyle::Mountains),
            Self::Flat | Self::City | Self::Loops => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub preset: Preset,
    pub size: IVec2,
    pub seed: u64,
    /// How much there is of each, from 0 to 1.
    pub woods: f32,
    pub rivers: f32,
    pub towns: f32,
    /// Only where it [places any](Self::places_industries).
    pub industries: f32,
    /// For [`Preset::Loops`].
    pub trains: u32,
    pub generator: u32,
}

impl Recipe {
    /// With as much of everything as is usual for the preset.
    pub fn new(preset: Preset, size: IVec2, seed: u64) -> Self {
        let [woods, rivers, towns] = match preset {
            Preset::Flat | Preset::Loops => [0.0; 3],
            Preset::Plains => [0.2, 0.3, 0.6],
            Preset::Hills | Preset::Coast | Preset::Islands => [0.35, 0.4, 0.5],
            Preset::Mountains => [0.72, 0.0, 0.0],
            Preset::City => [0.0, 0.0, 1.0],
        };
        // Benchmarks are run on the others, so those stay as they are.
        let is_country = preset.style().is_some() && preset != Preset::Mountains;
        let generator = if is_country { GENERATOR_VERSION } else { 1 };
        Self {
            preset,
            size,
            seed,
            woods,
            rivers,
            towns,
            industries: if is_country { 0.5 } else { 0.0 },
            trains: 0,
            generator,
        }
    }

    pub fn scenario(
        &self,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
    ) -> Result<Scenario, String> {
        let mut scenario = self.without_roads()?;
        let (has_roads, has_industries) =
            (scenario.generator() > 1, self.industries >= 0.01 && self.places_industries());
        // Whatever stops these also stops the map from being made, which then says why.
        let world = match () {
            () if has_roads && (has_industries || scenario.towns.len() > 1) => {
                scenario.join_towns(catalogue, progress)
            }
            () if has_industries => scenario.bare_land(catalogue, progress),
            () => None,
        };
        if let Some(world) = world.filter(|_| has_industries) {
            scenario.place_industries(&world, self.industries);
        }
        Ok(scenario)
    }

    pub fn places_industries(&self) -> bool {
        self.generator > 1 || matches!(self.preset, Preset::Flat | Preset::Mountains)
    }

    fn without_roads(&self) -> Result<Scenario, String> {
        let (title, style) = (format!("{:?}", self.preset), self.preset.style());
        let mut scenario = Scenario {
            title,
            seed: self.seed,
            woods: self.woods,
            ..Scenario::new(self.size.into())
        };
        if let Some(style) = style {
            scenario.terrain =
                Terrain::Generated { generator: self.generator, style, rivers: self.rivers };
        }
        scenario.snow_line = (self.preset == Preset::Mountains).then_some(44);
        match self.preset {
            Preset::Loops => self.loops(&mut scenario)?,
            _ if self.towns < 0.01 => {}
            Preset::City => scenario.towns = self.city(),
            _ => self.settle(&mut scenario, style),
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

    /// Puts a town, with fields around it, on the best of a few sites in each square.
    fn settle(&self, scenario: &mut Scenario, style: Option<LandStyle>) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let sampler = style.map(|style| Landform::sampler(self.size, style, self.seed));
        let land = style.filter(|_| self.generator > 1).map(|style| {
            Landform::generate(self.generator, self.size, (style, self.rivers), self.seed)
        });
        let height = |at: TilePos| match (&land, &sampler) {
            (Some(land), _) if land.is_wet(at) => -1.0,
            (Some(land), _) => land.height(at),
            (None, sampler) => sampler.as_ref().map_or(1.0, |height| height(at)),
        };
        // People settle low down, and a short walk from a river or the sea.
        let appeal = |at: TilePos| {
            land.as_ref().map_or(0.0, |land| {
                let mut around = ensen_world::Direction::all()
                    .flat_map(|way| [8, 11].map(|tiles| at + way.step() * tiles));
                4.0 * f32::from(around.any(|near| land.is_wet(near))) - 0.25 * land.height(at)
            })
        };
        let side = (COUNTRY_TILES / self.towns.sqrt()) as i32;
        for corner in self.squares(side) {
            let last = self.last_tile(corner, side);
            if (last - corner + 1).cmplt(self.size.min(IVec2::splat(side)) / 2).any() {
                continue;
            }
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
                    - appeal(*at)
            };
            let site = sites
                .filter(|&at| height(at) >= 0.5)
                .min_by(|a, b| unevenness(a).total_cmp(&unevenness(b)));
            let Some(at) = site else { continue };
            let radius = random.random_range(6..14) as f32;
            let name = ensen_world::place_name(self.seed as usize % 97 + scenario.towns.len());
            scenario.towns.push(TownSpec {
                name: Some(name),
                at,
                radius: Some(radius),
                density: (radius * 5.0).round() / 100.0,
                ..TownSpec::default()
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
                name: Some(ensen_world::place_name(index)),
                at,
                radius: Some(21.0),
                density: 0.85,
                block: Some((3, 3)),
                area,
                ..TownSpec::default()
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
            scenario.tracks.push(TrackSpec { through, one_way: true, ..TrackSpec::default() });
            let stops = [("A", at(49, 0), at(52, 0)), ("B", at(48, bottom), at(45, bottom))].map(
                |(end, from, to)| {
                    let (name, platforms) = (
                        format!("{}{end}", index + 1),
                        vec![PlatformSpec {
                            from: Point(from, None),
                            to,
                            side: Sides::Left,
                            style: None,
                        }],
                    );
                    scenario.stations.push(StationSpec {
                        stops: Vec::new(),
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

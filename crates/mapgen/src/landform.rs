//! The lie of the land before it is cut into tiles: one height for each tile's middle.

use glam::IVec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use ensen_world::generate::{Area, Dice};
use ensen_world::{HEIGHTS, Height, TilePos, TileRect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LandStyle {
    Plains,
    Hills,
    Mountains,
    Islands,
    /// Land in the north, and the sea in the south.
    Coast,
}

/// A change to the land. It fades out over `blend` tiles, so 0 leaves a cliff, and its outline
/// wanders by up to `rough` tiles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Shaping {
    Level {
        area: Area,
        height: f32,
        #[serde(default)]
        blend: f32,
        #[serde(default)]
        rough: f32,
    },
    /// `crags` is the share of the rise that comes and goes in ridges.
    Raise {
        area: Area,
        by: f32,
        #[serde(default)]
        blend: f32,
        #[serde(default)]
        rough: f32,
        #[serde(default)]
        crags: f32,
    },
}

pub struct Landform {
    pub(crate) map: TileRect,
    pub(crate) heights: Vec<f32>,
    /// The level of the river at each tile, or nothing at all if there are no rivers.
    pub(crate) fresh_water: Vec<Height>,
}

impl Landform {
    pub fn new(size: IVec2, height: impl Fn(TilePos) -> f32 + Sync) -> Self {
        let map = TileRect::new(TilePos::default(), size);
        let mut land = Self {
            map,
            heights: vec![0.0; size.element_product() as usize],
            fresh_water: Vec::new(),
        };
        land.change(map, |at, _| height(at));
        land
    }

    /// `rivers` is how common they are, from 0 to 1.
    pub fn generate(
        generator: u32,
        size: IVec2,
        (style, rivers): (LandStyle, f32),
        seed: u64,
    ) -> Self {
        let mut land = match generator {
            1 => Self::new(size, Self::sampler(size, style, seed)),
            _ => Self::with_valleys(size, style, seed),
        };
        land.cut_rivers(rivers, seed, generator > 1);
        land
    }

    /// Whether a tile is under the sea or a river.
    pub fn is_wet(&self, at: TilePos) -> bool {
        self.tile(at).is_wet()
    }

    /// The height of generator 1's land at any tile, before its rivers.
    pub fn sampler(size: IVec2, style: LandStyle, seed: u64) -> impl Fn(TilePos) -> f32 + Sync {
        let dice = Dice(seed).for_("land");
        let (broad, fine) = (dice.noise(70.0, 3), dice.for_("fine").noise(16.0, 2));
        let ridges = dice.for_("ridges").noise(42.0, 2);
        move |at| {
            let broad = broad.at(at);
            match style {
                LandStyle::Plains => (2.2 + 2.6 * broad).max(0.6),
                LandStyle::Hills if broad + 0.3 <= 0.0 => 1.5 + 6.0 * broad,
                LandStyle::Hills => {
                    let upland = broad + 0.3;
                    1.5 + 6.0 * broad + upland * (13.0 * upland + 5.0 * fine.at(at))
                }
                LandStyle::Mountains => {
                    let (ridge, fine) = (1.0 - ridges.at(at).abs(), fine.at(at));
                    let height = 9.0 + 13.0 * broad + 22.0 * ridge * ridge + 3.6 * fine;
                    // Above a wandering line the rock breaks off in a scarp.
                    let scarp = if broad + 0.25 * fine > 0.42 { 6.0 } else { 0.0 };
                    height + scarp
                }
                LandStyle::Islands => {
                    let shelf = broad + 0.16 * fine.at(at) - 0.08;
                    if shelf < 0.0 { 16.0 * shelf } else { shelf * (7.0 + 26.0 * shelf) }
                }
                LandStyle::Coast => {
                    let fine = fine.at(at);
                    let inland =
                        (0.72 - at.y as f32 / size.y as f32) * (size.y as f32 / 110.0).max(1.5);
                    let shelf = inland.min(1.1) + 0.42 * broad + 0.07 * fine;
                    let hills = (shelf - 0.45).max(0.0) * (16.0 + 9.0 * ridges.at(at) + 4.0 * fine);
                    if shelf < 0.0 { (20.0 * shelf).max(-12.0) } else { 6.0 * shelf + hills }
                }
            }
        }
    }

    pub fn shape(&mut self, shaping: &Shaping, seed: u64) {
        let (Shaping::Level { area, blend, rough, .. } | Shaping::Raise { area, blend, rough, .. }) =
            shaping;
        let dice = Dice(seed).for_("shaping");
        let (outline, ridges) = (dice.noise(9.0, 3), dice.for_("crags").noise(15.0, 2));
        self.change(area.reach(blend + rough.abs(), self.map), |at, old| {
            let distance = area.distance(at) + rough * outline.at(at);
            let near = if distance <= 0.0 { 1.0 } else { (1.0 - distance / blend).max(0.0) };
            let weight = near * near * (3.0 - 2.0 * near);
            match shaping {
                Shaping::Level { height, .. } => old + (height - old) * weight,
                Shaping::Raise { by, crags, .. } => {
                    old + by * weight * (1.0 - crags * ridges.at(at).abs())
                }
            }
        });
    }

    /// Off the map, the height of the nearest tile.
    #[inline]
    pub fn height(&self, at: TilePos) -> f32 {
        self.heights[self.index(at)]
    }

    #[inline]
    pub(crate) fn index(&self, at: TilePos) -> usize {
        let max = self.map.max;
        (at.y.clamp(0, max.y - 1) * max.x + at.x.clamp(0, max.x - 1)) as usize
    }

    fn change(&mut self, area: TileRect, height: impl Fn(TilePos, f32) -> f32 + Sync) {
        let (lowest, highest) = (f32::from(*HEIGHTS.start()), f32::from(*HEIGHTS.end()));
        let rows = self.heights.par_chunks_mut(self.map.max.x as usize).enumerate();
        rows.take(area.max.y as usize).skip(area.min.y as usize).for_each(|(y, row)| {
            for x in area.min.x..area.max.x {
                let new = height(TilePos::new(x, y as i32), row[x as usize]);
                if new.is_finite() {
                    row[x as usize] = new.clamp(lowest, highest);
                }
            }
        });
    }
}

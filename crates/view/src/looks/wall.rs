//! The sheer sides of tiles: cliffs, retaining walls, and the edge of the map. A wall of any height
//! is a cap that follows the land, on a pile of courses.

use ensen_art::noise::{tiling, white};
use ensen_art::{Bounds, Colour, Paint, STEP, Season, Sprite, Surface, TILE, Zoom, bake_surface};
use ensen_world::Soil;
use glam::{Vec2, Vec3};

use super::land::water_colour;
use super::soil::soil_colour;

/// Courses before the strata repeat.
const STRATA: i32 = 4;
/// Tiles before the face repeats sideways.
const BAYS: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WallMaterial {
    /// With the soil that hangs over its top, on a cap.
    Rock(Option<Soil>),
    /// A low step in a steep slope, lit and coloured as that is.
    Scarp(Soil),
    Masonry,
    /// Lighter in the cap.
    Water {
        is_cap: bool,
    },
    /// Water that pours over a step.
    Fall,
}

/// Its origin is the cell's nearest corner, at the bottom of the course.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WallLook {
    /// The view's axis that it runs along.
    axis: u8,
    material: WallMaterial,
    /// The heights of its top at the near and far ends, in half steps.
    tops: [u8; 2],
    stratum: u8,
    bay: u8,
}

impl WallLook {
    /// Steps in a course.
    pub(crate) const COURSE: i32 = 4;

    /// `foot` is the course's height, and `position` the cell's along the wall.
    #[inline]
    pub(crate) fn new(
        axis: usize,
        material: WallMaterial,
        tops: [u8; 2],
        foot: i32,
        position: i32,
    ) -> Self {
        let is_rock = matches!(material, WallMaterial::Rock(_));
        let (stratum, bay) = ((foot / Self::COURSE).rem_euclid(STRATA), position.rem_euclid(BAYS));
        let [stratum, bay] = [stratum, bay].map(|phase| if is_rock { phase as u8 } else { 0 });
        Self { axis: axis as u8, material, tops, stratum, bay }
    }

    #[inline(always)]
    pub(super) fn bytes(self) -> [u8; 7] {
        let Self { axis, material, tops, stratum, bay } = self;
        let (kind, detail) = match material {
            WallMaterial::Rock(lip) => (0, lip.map_or(u8::MAX, |soil| soil as u8)),
            WallMaterial::Masonry => (1, 0),
            WallMaterial::Water { is_cap } => (2, is_cap.into()),
            WallMaterial::Fall => (3, 0),
            WallMaterial::Scarp(soil) => (4, soil as u8),
        };
        [axis, kind, detail, tops[0], tops[1], stratum, bay]
    }

    pub(crate) fn bake(self, zoom: Zoom, season: Season) -> Sprite {
        let (along, across) = (usize::from(self.axis), usize::from(1 - self.axis));
        let [near, far] = self.tops.map(|top| f32::from(top) * STEP / 2.0);
        let bounds =
            Bounds { min: Vec3::ZERO, max: Vec3::AXES[along] * TILE + Vec3::Z * near.max(far) };
        bake_surface(bounds, zoom, |foot| {
            let at = Vec2::new(foot[along] - foot[across], foot[across]);
            let below_top = near + (far - near) * at.x / TILE - at.y;
            ((0.0..TILE).contains(&at.x) && at.y >= 0.0 && below_top >= 0.0).then(|| {
                let (bump, colour) = self.paint(at, below_top, season);
                let normal = Vec3::AXES[along] * bump.x - Vec3::AXES[across] + Vec3::Z * bump.y;
                // Glints follow one another down a fall.
                let beat = below_top * 0.7 + 2.0 * white((at.x * 0.8) as i32, 0, 1) + 2.0;
                let glint = (self.material == WallMaterial::Fall).then_some(beat as u8);
                Surface {
                    height: at.y,
                    normal: normal.normalize(),
                    paint: Paint { glint, ..colour.into() },
                }
            })
        })
    }

    /// `at` is along the wall and up it, in model units.
    fn paint(self, at: Vec2, below_top: f32, season: Season) -> (Vec2, Vec3) {
        match self.material {
            WallMaterial::Water { is_cap } => {
                let depth = if is_cap { 0.5 + below_top / STEP * 1.3 } else { 9.0 };
                (Vec2::ZERO, water_colour(depth))
            }
            WallMaterial::Scarp(soil) => {
                let grain = 0.98 + 0.05 * white(at.x as i32, at.y as i32, 2);
                (Vec2::new(0.0, 2.6), soil_colour(soil, season) * grain)
            }
            WallMaterial::Fall => {
                let streak = tiling(at / Vec2::new(TILE, Self::COURSE as f32 * STEP), [17, 2], 1);
                let foam = (0.45 + 0.4 * streak + 0.08 * below_top).clamp(0.0, 1.0);
                (Vec2::new(0.0, 1.2), water_colour(0.6).lerp(Vec3::splat(0.95), foam))
            }
            WallMaterial::Masonry => {
                let row = (at.y / 1.667).floor();
                let stone = (at.x / 3.334 + row / 2.0).rem_euclid(6.0);
                let is_joint = stone.fract() < 0.08 || (at.y / 1.667).fract() < 0.15;
                let tone =
                    if is_joint { 0.84 } else { 1.0 + 0.08 * white(stone as i32, row as i32, 0) };
                (
                    Vec2::ZERO,
                    Colour::hex(0xb9b4a6).shares() * if below_top < 0.7 { 1.1 } else { tone },
                )
            }
            WallMaterial::Rock(lip) => {
                let course = Self::COURSE as f32 * STEP;
                let face = (at
                    + Vec2::new(f32::from(self.bay) * TILE, f32::from(self.stratum) * course))
                    / Vec2::new(BAYS as f32 * TILE, STRATA as f32 * course);
                let overhang = 1.1 + 0.7 * tiling(face, [20, 1], 1);
                match lip {
                    Some(soil) if below_top < overhang => {
                        (Vec2::new(0.0, 0.6), soil_colour(soil, season) * 0.9)
                    }
                    _ => rock(face, lip.is_some() && below_top < overhang + 0.7, season),
                }
            }
        }
    }
}

/// Crooked columns over wavy strata, broken into slabs that each catch the light their own way.
fn rock(face: Vec2, is_under_lip: bool, season: Season) -> (Vec2, Vec3) {
    const COLUMNS: i32 = 9;
    const SLABS: i32 = 6;
    let crook = tiling(face, [4, 9], 2) * 0.05 + tiling(face, [12, 30], 3) * 0.014;
    let across = (face.x + crook) * COLUMNS as f32;
    let column = (across.floor() as i32).rem_euclid(COLUMNS);
    let up = (face.y + 0.03 * tiling(face, [14, 8], 4)) * SLABS as f32 + white(column, 0, 4);
    let slab = |what| white(column, (up.floor() as i32).rem_euclid(SLABS), what);
    let moss = soil_colour(Soil::Heath, season) * 0.88;
    let [grey, buff] = [0xa5a29c, 0xb8a990].map(|rgb| Colour::hex(rgb).shares());
    let strata = tiling(Vec2::new(face.x, face.y + 0.02 * tiling(face, [3, 3], 5)), [1, 22], 6);
    let (across, up) = (across.rem_euclid(1.0), up.rem_euclid(1.0));
    let is_ledge = up > 0.9 && slab(7) > 0.0;
    let colour = if is_ledge && slab(7) > 0.5 { moss } else { grey.lerp(buff, 0.5 + 0.5 * strata) };
    let cleft = 1.0 - (0.22 + 0.12 * slab(8)) * (1.0 - across * 4.0).max(0.0);
    let tone = (0.92 + 0.12 * up + 0.07 * slab(9) + 0.06 * tiling(face, [44, 50], 10)) * cleft;
    let bump = Vec2::new(
        slab(11) * 0.6 + (across - 0.5) * 0.7,
        if is_ledge { 1.0 } else { 0.2 + slab(12) * 0.2 },
    );
    (bump, colour * tone * if is_under_lip { 0.7 } else { 1.0 })
}

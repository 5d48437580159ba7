//! One square of land in eight bytes: its four corners, its water, its surface and what covers it.
//!
//! Corners run anticlockwise from the south-west, so turning a tile is a rotation of bits.

use crate::road::{Road, RoadKind};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use crate::{Direction, Height};

/// The most that corners of one tile differ. Steeper land is a cliff between tiles.
pub const MAX_RISE: Height = 3;

/// How far each corner is above the tile's lowest.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Slope(pub u8);

impl Slope {
    pub const FLAT: Self = Self(0);

    #[inline]
    pub fn rises(self) -> [Height; 4] {
        [0, 2, 4, 6].map(|shift| Height::from(self.0 >> shift & 3))
    }

    #[inline]
    pub fn top(self) -> Height {
        // The high bit of a rise, and then the low bit among those that could still be the highest.
        let (high, low) = (self.0 >> 1 & 0x55, self.0 & 0x55);
        if high == 0 { Height::from(low != 0) } else { 2 + Height::from(high & low != 0) }
    }

    /// Turned anticlockwise by quarters.
    #[inline]
    pub fn turned(self, quarters: u8) -> Self {
        Self(self.0.rotate_left(2 * u32::from(quarters)))
    }

    /// The two planes that make the tile, as (rise at corner 0, gain towards corner 1, gain towards
    /// corner 3), and whether they meet in a ridge. The fold is the more level diagonal, or else
    /// the higher one, so it turns with the tile.
    #[inline]
    pub fn planes(self) -> ([[f64; 3]; 2], bool) {
        let [a, b, c, d] = self.rises().map(f64::from);
        let is_first_higher = a + c > b + d;
        let (first, second) = ((a - c).abs(), (b - d).abs());
        if first < second || (first == second && is_first_higher) {
            ([[a, b - a, c - b], [a, c - d, d - a]], is_first_higher)
        } else {
            ([[a, b - a, d - a], [b + d - c, c - d, c - b]], !is_first_higher)
        }
    }

    /// The rise at a point, measured from corner 0 towards corners 1 and 3.
    #[inline]
    pub fn rise_at(self, point: DVec2) -> f64 {
        let (planes, is_ridge) = self.planes();
        let [a, b] = planes.map(|[start, per_x, per_y]| start + per_x * point.x + per_y * point.y);
        if is_ridge { a.min(b) } else { a.max(b) }
    }
}

/// Natural ground. Each corner has its own, and they blend across the tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Soil {
    Grass,
    Meadow,
    Woodland,
    Heath,
    Dirt,
    Sand,
    Rock,
    Snow,
}

impl Soil {
    pub const ALL: [Self; 8] = {
        use Soil::*;
        [Grass, Meadow, Woodland, Heath, Dirt, Sand, Rock, Snow]
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Natural([Soil; 4]),
    Road(Road),
    Paving,
    Paddy,
    /// With one of four crops.
    Field(u8),
    /// Where a height cut has sliced through the land. Only pictures have it.
    Section,
}

/// A [`Surface`] in 16 bits.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Ground(pub u16);

impl From<Surface> for Ground {
    #[inline]
    fn from(surface: Surface) -> Self {
        Self(match surface {
            Surface::Natural(soils) => soils.iter().rev().fold(0, |bits, &s| bits << 3 | s as u16),
            Surface::Road(road) => road.packed(),
            Surface::Paving => 0x2000,
            Surface::Paddy => 0x3000,
            Surface::Field(crop) => 0x4000 | u16::from(crop & 3),
            Surface::Section => 0x5000,
        })
    }
}

impl Ground {
    #[inline]
    pub fn surface(self) -> Surface {
        match self.0 >> 12 {
            0 => Surface::Natural(
                [0, 3, 6, 9].map(|shift| Soil::ALL[usize::from(self.0 >> shift & 7)]),
            ),
            1 | 8.. => Surface::Road(Road::unpacked(self.0)),
            2 => Surface::Paving,
            3 => Surface::Paddy,
            4 => Surface::Field(self.0 as u8 & 3),
            _ => Surface::Section,
        }
    }

    #[inline]
    pub fn is_natural(self) -> bool {
        self.0 >> 12 == 0
    }

    #[inline]
    pub fn is_road(self) -> bool {
        self.is_square_street() | (self.0 >= 0x8000)
    }

    #[inline]
    pub fn is_square_street(self) -> bool {
        self.0 >> 12 == 1
    }

    /// It has a strip down its middle.
    #[inline]
    pub fn is_straight_avenue(self) -> bool {
        const fn along(links: u8) -> u16 {
            Road { links, ..Road::new(RoadKind::Avenue, Soil::Grass) }.packed()
        }
        (self.0 == const { along(0x11) }) | (self.0 == const { along(0x44) })
    }

    /// A paddy or a field.
    #[inline]
    pub fn is_farmed(self) -> bool {
        (3..=4).contains(&(self.0 >> 12))
    }

    #[inline]
    pub fn road(self) -> Option<Road> {
        self.is_road().then(|| Road::unpacked(self.0))
    }

    pub fn has_road_to(self, way: Direction) -> bool {
        self.road().is_some_and(|road| road.leads(way))
    }

    /// Turned anticlockwise by quarters.
    #[inline]
    pub fn turned(self, quarters: u8) -> Self {
        let rotate = |bits_each: u32| {
            let (width, shift) = (4 * bits_each, bits_each * u32::from(quarters));
            let mask = (1 << width) - 1;
            let bits = u32::from(self.0) & mask;
            Self(
                self.0 & !(mask as u16) | ((bits << shift | bits >> (width - shift)) & mask) as u16,
            )
        };
        match self.0 >> 12 {
            0 => rotate(3),
            1 => rotate(1),
            8.. => Self(
                Road::unpacked(self.0).rearranged(|way| way.turned(2 * quarters as i8)).packed(),
            ),
            _ => self,
        }
    }
}

/// Nothing, one to four trees of a species, or part of a structure.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Cover(pub u8);

impl Cover {
    pub const BARE: Self = Self(0);
    pub const BUILT: Self = Self(255);
    pub const MAX_SPECIES: usize = 63;

    pub fn trees(species: u8, count: u8) -> Self {
        Self(1 + species * 4 + (count.clamp(1, 4) - 1))
    }

    /// Species and count.
    #[inline]
    pub fn as_trees(self) -> Option<(u8, u8)> {
        (self != Self::BARE && self != Self::BUILT)
            .then(|| ((self.0 - 1) / 4, (self.0 - 1) % 4 + 1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Tile {
    /// The height of its lowest corner.
    pub base: Height,
    /// Corners below this are under water. The surface is half a step lower, which puts shores
    /// across tiles instead of along their edges.
    pub water: Height,
    pub ground: Ground,
    pub slope: Slope,
    pub cover: Cover,
}

impl Tile {
    pub const DRY: Height = Height::MIN;
    /// Each corner's offset from the tile's position.
    pub const CORNERS: [IVec2; 4] = [IVec2::Y, IVec2::ONE, IVec2::X, IVec2::ZERO];

    pub const fn flat(base: Height) -> Self {
        Self { base, water: Self::DRY, ground: Ground(0), slope: Slope::FLAT, cover: Cover::BARE }
    }

    /// Corners that are too high above the lowest are brought down.
    pub fn with_corners(self, corners: [Height; 4]) -> Self {
        let base = corners.into_iter().fold(Height::MAX, Height::min);
        let rises = corners.iter().rev().map(|corner| (corner - base).min(MAX_RISE) as u8);
        Self { base, slope: Slope(rises.fold(0, |bits, rise| bits << 2 | rise)), ..self }
    }

    #[inline]
    pub fn corners(self) -> [Height; 4] {
        self.slope.rises().map(|rise| self.base + rise)
    }

    /// The height of its highest corner.
    #[inline]
    pub fn top(self) -> Height {
        self.base + self.slope.top()
    }

    /// The highest of its land and its water.
    #[inline]
    pub fn surface_top(self) -> Height {
        self.top().max(self.water)
    }

    #[inline]
    pub fn is_wet(self) -> bool {
        self.water > self.base
    }

    /// Turned anticlockwise by quarters.
    #[inline]
    pub fn turned(self, quarters: u8) -> Self {
        Self { slope: self.slope.turned(quarters), ground: self.ground.turned(quarters), ..self }
    }

    /// With east and west swapped.
    pub fn mirrored(self) -> Self {
        let ground = match self.ground.surface() {
            Surface::Natural([a, b, c, d]) => Surface::Natural([b, a, d, c]),
            Surface::Road(road) => Surface::Road(road.rearranged(Direction::mirrored)),
            other => other,
        };
        let [a, b, c, d] = self.corners();
        Self { ground: ground.into(), ..self.with_corners([b, a, d, c]) }
    }

    /// With its land and its water higher by some steps.
    pub fn lifted(self, steps: Height) -> Self {
        let water = if self.water == Self::DRY { Self::DRY } else { self.water + steps };
        Self { base: self.base + steps, water, ..self }
    }

    /// The heights of the two corners of one side, or twice that of a corner.
    pub fn edge(self, way: Direction) -> [Height; 2] {
        let [first, second] = Self::corners_towards(way);
        [self.corners()[first], self.corners()[second]]
    }

    pub(crate) fn corners_towards(way: Direction) -> [usize; 2] {
        [way.eighths() + 3, way.eighths() + 4].map(|eighths| usize::from(eighths / 2 % 4))
    }

    /// Whether it meets the tile on one `side` of it without a cliff.
    pub fn meets(self, next: Self, side: Direction) -> bool {
        let first = usize::from(side.eighths() / 2) + 1;
        let (here, there) = (self.corners(), next.corners());
        here[first % 4] == there[(first + 3) % 4] && here[(first + 1) % 4] == there[(first + 2) % 4]
    }

    /// The height of land or water at a point within the tile.
    pub fn surface_at(self, within: DVec2) -> f64 {
        let land = f64::from(self.base) + self.slope.rise_at(DVec2::new(within.x, 1.0 - within.y));
        land.max(f64::from(self.water) - 0.5)
    }
}

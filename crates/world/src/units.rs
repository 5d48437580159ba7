//! Scales, limits, and places on the map.

use std::fmt;
use std::ops::{Add, RangeInclusive, Sub};

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

pub const TILE_METRES: f64 = 20.0;
/// What a step is to the physics. It is drawn a quarter of a tile high.
pub const STEP_METRES: f64 = 1.6;
pub const MAP_SIDES: RangeInclusive<i32> = 16..=4096;
pub const HEIGHTS: RangeInclusive<Height> = -2000..=2000;

/// In steps above sea level.
pub type Height = i16;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
pub struct TilePos {
    pub x: i32,
    pub y: i32,
}

impl TilePos {
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn containing(point: DVec2) -> Self {
        Self::new(point.x.floor() as i32, point.y.floor() as i32)
    }

    pub fn centre(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into()) + 0.5
    }
}

impl From<(i32, i32)> for TilePos {
    #[inline]
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl From<TilePos> for (i32, i32) {
    #[inline]
    fn from(at: TilePos) -> Self {
        (at.x, at.y)
    }
}

impl Add<IVec2> for TilePos {
    type Output = Self;

    #[inline]
    fn add(self, step: IVec2) -> Self {
        Self::new(self.x + step.x, self.y + step.y)
    }
}

impl Sub for TilePos {
    type Output = IVec2;

    #[inline]
    fn sub(self, other: Self) -> IVec2 {
        IVec2::new(self.x - other.x, self.y - other.y)
    }
}

impl fmt::Display for TilePos {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// The tiles from `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileRect {
    pub min: TilePos,
    pub max: TilePos,
}

impl TileRect {
    #[inline]
    pub fn of(tile: TilePos) -> Self {
        Self::new(tile, IVec2::ONE)
    }

    #[inline]
    pub fn new(min: TilePos, size: IVec2) -> Self {
        Self { min, max: min + size }
    }

    /// From one corner tile to the opposite one, both included.
    pub fn spanning(a: TilePos, b: TilePos) -> Self {
        let max = TilePos::new(a.x.max(b.x).saturating_add(1), a.y.max(b.y).saturating_add(1));
        Self { min: TilePos::new(a.x.min(b.x), a.y.min(b.y)), max }
    }

    #[inline]
    pub fn size(self) -> IVec2 {
        let [min, max] = [self.min, self.max].map(|at| IVec2::new(at.x, at.y));
        max.saturating_sub(min).max(IVec2::ZERO)
    }

    #[inline]
    pub fn centre(self) -> DVec2 {
        (self.min.centre() + self.max.centre()) / 2.0 - 0.5
    }

    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min + IVec2::splat(-by), max: self.max + IVec2::splat(by) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: TilePos::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y)),
            max: TilePos::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y)),
        }
    }

    #[inline]
    pub fn contains(self, at: TilePos) -> bool {
        at.x >= self.min.x && at.y >= self.min.y && at.x < self.max.x && at.y < self.max.y
    }

    pub fn encloses(self, other: Self) -> bool {
        self.intersection(other) == other
    }

    /// Row by row.
    pub fn tiles(self) -> impl Iterator<Item = TilePos> + Clone {
        (self.min.y..self.max.y)
            .flat_map(move |y| (self.min.x..self.max.x).map(move |x| TilePos::new(x, y)))
    }

    /// The squares of `side` tiles that it touches, as a rectangle of their indices.
    pub fn in_squares_of(self, side: i32) -> Self {
        let square = |at: TilePos| TilePos::new(at.x.div_euclid(side), at.y.div_euclid(side));
        Self { min: square(self.min), max: square(self.max + IVec2::splat(side - 1)) }
    }
}

/// One of eight headings, counted anticlockwise from east.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "u8", into = "u8")]
pub struct Direction(u8);

impl From<u8> for Direction {
    #[inline]
    fn from(eighths: u8) -> Self {
        Self(eighths % 8)
    }
}

impl From<Direction> for u8 {
    #[inline]
    fn from(direction: Direction) -> Self {
        direction.0
    }
}

impl Direction {
    pub const EAST: Self = Self(0);
    pub const NORTH: Self = Self(2);
    pub const WEST: Self = Self(4);
    pub const SOUTH: Self = Self(6);
    pub const NORTH_EAST: Self = Self(1);
    pub const SOUTH_EAST: Self = Self(7);
    pub const SIDES: [Self; 4] = [Self::EAST, Self::NORTH, Self::WEST, Self::SOUTH];

    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..8).map(Self)
    }

    /// The heading of `offset` and how many steps long it is, if it runs along one.
    pub fn of(offset: IVec2) -> Option<(Self, i32)> {
        let steps = offset.abs().max_element();
        Self::all().find(|way| steps > 0 && way.step() * steps == offset).map(|way| (way, steps))
    }

    #[inline]
    pub fn eighths(self) -> u8 {
        self.0
    }

    /// For a set of directions in one byte.
    #[inline]
    pub const fn bit(self) -> u8 {
        1 << self.0
    }

    #[inline]
    pub fn step(self) -> IVec2 {
        const STEPS: [(i32, i32); 8] =
            [(1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1)];
        STEPS[usize::from(self.0 % 8)].into()
    }

    /// Positive turns are to the left.
    #[inline]
    pub fn turned(self, eighths: i8) -> Self {
        Self(self.0.wrapping_add_signed(eighths) % 8)
    }

    #[inline]
    pub fn opposite(self) -> Self {
        self.turned(4)
    }

    /// The turn from this heading to `other`, from -3 to 4.
    #[inline]
    pub fn turn_to(self, other: Self) -> i8 {
        (other.0 as i8 - self.0 as i8 + 3).rem_euclid(8) - 3
    }

    /// With east and west swapped.
    pub fn mirrored(self) -> Self {
        Self((12 - self.0) % 8)
    }

    #[inline]
    pub fn is_diagonal(self) -> bool {
        self.0 % 2 == 1
    }
}

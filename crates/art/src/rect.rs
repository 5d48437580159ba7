//! Rectangles of whole pixels or cells.

use glam::{IVec2, Vec2};

/// `min` is inside and `max` is just outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    #[inline]
    pub fn new(min: IVec2, size: IVec2) -> Self {
        Self { min, max: min + size }
    }

    /// The smallest rectangle that holds a fractional one.
    pub fn around(min: Vec2, max: Vec2) -> Self {
        Self { min: min.floor().as_ivec2(), max: max.ceil().as_ivec2() }
    }

    #[inline]
    pub fn size(self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    #[inline]
    pub fn area(self) -> usize {
        self.size().x as usize * self.size().y as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.x >= self.max.x || self.min.y >= self.max.y
    }

    #[inline]
    pub fn shifted(self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { min: self.min.min(other.min), max: self.max.max(other.max) },
        }
    }

    pub fn contains(self, point: IVec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// Where `point` is in a row-major array of this rectangle.
    #[inline]
    pub fn index(self, point: IVec2) -> usize {
        (point.y - self.min.y) as usize * self.size().x as usize + (point.x - self.min.x) as usize
    }

    /// Every point, row by row.
    #[inline]
    pub fn points(self) -> impl Iterator<Item = IVec2> + Clone {
        (self.min.y..self.max.y)
            .flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }
}

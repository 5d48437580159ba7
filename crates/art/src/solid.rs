//! Convex solids in space: what a model comes down to, and all that the baker sees.

use glam::{Affine3A, Vec2, Vec3};

use crate::Material;

/// A shape in its own unit space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// From the unit square at z = 0 to the rectangle `min`..`max` at z = 1: a box, roof or wedge.
    Block { min: Vec2, max: Vec2 },
    /// From the circle of radius 1 at z = 0 to one of radius `top` at z = 1.
    Cone { top: f32 },
    /// Radius 1 about the origin.
    Ball,
}

impl Shape {
    pub const CUBE: Self = Self::Block { min: Vec2::ZERO, max: Vec2::ONE };

    /// The greatest dot product of `direction` with a point of the shape.
    fn reach(self, direction: Vec3) -> f32 {
        let flat = direction.truncate();
        match self {
            Self::Block { min, max } => {
                let top = (flat * min).max(flat * max).element_sum() + direction.z;
                flat.max(Vec2::ZERO).element_sum().max(top)
            }
            Self::Cone { top } => flat.length().max(flat.length() * top + direction.z),
            Self::Ball => direction.length(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub shape: Shape,
    /// From the shape's unit space to the figure's.
    pub place: Affine3A,
    pub material: Material,
}

impl Solid {
    /// Its exact bounds as seen through `lens`.
    pub(crate) fn bounds_through(&self, lens: Affine3A) -> Bounds {
        let seen = lens * self.place;
        let reach = |sign: f32| {
            Vec3::from_array(
                [0, 1, 2].map(|axis| self.shape.reach(Vec3::from(seen.matrix3.row(axis)) * sign)),
            )
        };
        let origin = Vec3::from(seen.translation);
        Bounds { min: origin - reach(-1.0), max: origin + reach(1.0) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub at: Vec3,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The bounds of this box after `transform`.
    pub fn through(self, transform: Affine3A) -> Self {
        let centre = transform.transform_point3((self.min + self.max) / 2.0);
        let half = transform.matrix3.abs() * ((self.max - self.min) / 2.0);
        Self { min: centre - half, max: centre + half }
    }
}

/// A model in one pose and colouring.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub solids: Vec<Solid>,
    pub lamps: Vec<Lamp>,
}

impl Figure {
    /// Adds a copy of `other`, moved by `place`.
    pub fn add(&mut self, other: &Self, place: Affine3A) {
        let solids =
            other.solids.iter().map(|solid| Solid { place: place * solid.place, ..*solid });
        self.solids.extend(solids);
        let lamps = other.lamps.iter().map(|l| Lamp { at: place.transform_point3(l.at), ..*l });
        self.lamps.extend(lamps);
    }

    pub fn moved(&self, place: Affine3A) -> Self {
        let mut moved = Self::default();
        moved.add(self, place);
        moved
    }

    pub fn bounds(&self) -> Bounds {
        bounds_through(&self.solids, Affine3A::IDENTITY)
    }
}

pub(crate) fn bounds_through(solids: &[Solid], lens: Affine3A) -> Bounds {
    solids.iter().map(|solid| solid.bounds_through(lens)).reduce(Bounds::union).unwrap_or_default()
}

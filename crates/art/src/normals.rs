//! Which way a solid's surface faces.

use glam::{Affine3A, Vec2, Vec3, Vec3A};

use crate::depth_map::faces;
use crate::{Shape, Solid};

/// Of one solid.
pub(crate) struct Normals {
    shape: Shape,
    to_unit: Affine3A,
    /// Its flat ones.
    facets: Vec<Facet>,
}

/// A plane in the shape's unit space, and its normal in the figure's.
#[derive(Clone, Copy)]
struct Facet {
    normal: Vec3A,
    outward: Vec3A,
    offset: f32,
    scale: f32,
}

impl Facet {
    fn new((normal, offset): (Vec3A, f32), to_unit: &Affine3A) -> Self {
        let outward = to_unit.matrix3.mul_transpose_vec3a(normal);
        let scale = outward.length_recip();
        Self { normal, outward: outward * scale, offset, scale }
    }

    fn distance(&self, local: Vec3A) -> f32 {
        (self.normal.dot(local) - self.offset) * self.scale
    }
}

impl Normals {
    pub fn of(&Solid { shape, place, .. }: &Solid) -> Self {
        let to_unit = place.inverse();
        let planes = match shape {
            Shape::Block { min, max } => &faces(min, max)[..],
            Shape::Cone { .. } => &[(Vec3A::Z, 1.0), (Vec3A::NEG_Z, 0.0)],
            Shape::Ball => &[],
        };
        let facets = planes.iter().map(|&plane| Facet::new(plane, &to_unit)).collect();
        Self { shape, to_unit, facets }
    }

    /// Outward, at a point on its surface.
    pub fn at(&self, point: Vec3) -> Vec3 {
        let local = self.to_unit.transform_point3a(point.into());
        let tangent = |normal: Vec3A| Facet::new((normal, 1.0), &self.to_unit);
        let first = match self.shape {
            Shape::Block { .. } => self.facets[0],
            Shape::Cone { top } => {
                tangent(local.truncate().normalize_or(Vec2::X).extend(1.0 - top).into())
            }
            Shape::Ball => tangent(local),
        };
        let (mut nearest, mut distance) = (&first, first.distance(local));
        for facet in &self.facets {
            if facet.distance(local) > distance {
                (nearest, distance) = (facet, facet.distance(local));
            }
        }
        nearest.outward.into()
    }
}

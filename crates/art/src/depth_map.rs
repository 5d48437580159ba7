//! The nearest solid along each of a grid of parallel rays. The eye and the lights all use it.

use fearless_simd::{Level, dispatch};
use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3A};

use crate::{Bounds, Rect, Shape, Solid};

const NOTHING: f32 = f32::NEG_INFINITY;

pub(crate) struct DepthMap {
    /// From model space to (column, row, nearness).
    pub lens: Affine3A,
    pub rect: Rect,
    pub nearness: Vec<f32>,
    solids: Vec<u32>,
}

impl DepthMap {
    /// Casts a ray through the point `sample` of each pixel.
    pub fn cast(solids: &[Solid], lens: Affine3A, sample: Vec2) -> Self {
        dispatch!(Level::new(), _simd => Self::cast_inline(solids, lens, sample))
    }

    #[inline(always)]
    fn cast_inline(solids: &[Solid], lens: Affine3A, sample: Vec2) -> Self {
        let each: Vec<Bounds> = solids.iter().map(|solid| solid.bounds_through(lens)).collect();
        let bounds = each.iter().copied().reduce(Bounds::union).unwrap_or_default();
        let rect = Rect::around(bounds.min.truncate(), bounds.max.truncate());
        let mut map =
            Self { lens, rect, nearness: vec![NOTHING; rect.area()], solids: vec![0; rect.area()] };
        for (index, (solid, bounds)) in solids.iter().zip(each).enumerate() {
            let pixels = Rect {
                min: (bounds.min.truncate() - sample - 1e-4).ceil().as_ivec2(),
                max: (bounds.max.truncate() - sample + 1e-4).floor().as_ivec2() + 1,
            };
            let pixels = pixels.intersection(rect);
            if pixels.is_empty() {
                continue;
            }
            // Rays are counted from the solid's own corner, which keeps the numbers small.
            let start = (pixels.min.as_vec2() + sample).extend(bounds.max.z);
            let rays = (lens * solid.place).inverse() * Affine3A::from_translation(start);
            let target = (pixels, start.z, index as u32);
            match solid.shape {
                Shape::Block { min, max } => map.fill(target, block_entry(min, max, rays)),
                Shape::Cone { top } => map.fill(target, |x, y| cone_entry(top, rays, x, y)),
                Shape::Ball => map.fill(target, |x, y| ball_entry(rays, x, y)),
            }
        }
        map
    }

    #[inline(always)]
    fn fill(&mut self, (pixels, base, solid): (Rect, f32, u32), entry: impl Fn(f32, f32) -> f32) {
        for y in pixels.min.y..pixels.max.y {
            let start = self.rect.index(IVec2::new(pixels.min.x, y));
            let row = start..start + pixels.size().x as usize;
            let row = self.nearness[row.clone()].iter_mut().zip(&mut self.solids[row]);
            for (x, (nearest, owner)) in (0..).zip(row) {
                let nearness = base + entry(x as f32, (y - pixels.min.y) as f32);
                // The slack lets the later of two flush faces win all over, not in speckles.
                let wins = nearness > *nearest - 1e-3;
                *nearest = if wins { nearness } else { *nearest };
                *owner = if wins { solid } else { *owner };
            }
        }
    }

    /// The solid that a pixel shows, and its nearness.
    pub fn hit(&self, index: usize) -> Option<(usize, f32)> {
        let nearness = self.nearness[index];
        (nearness > NOTHING).then(|| (self.solids[index] as usize, nearness))
    }

    /// Whether a solid lies between `point` and the source of the rays.
    #[inline]
    pub fn hides(&self, point: Vec3) -> bool {
        let seen = self.lens.transform_point3(point);
        let from_corner = seen.truncate() - self.rect.min.as_vec2();
        let (pixel, size) = (from_corner.as_ivec2(), self.rect.size());
        from_corner.min_element() >= 0.0
            && pixel.cmplt(size).all()
            && self.nearness[(pixel.y * size.x + pixel.x) as usize] > seen.z
    }
}

/// A block's faces: it is where `normal . point <= offset` for all six.
pub(crate) fn faces(min: Vec2, max: Vec2) -> [(Vec3A, f32); 6] {
    [
        (Vec3A::Z, 1.0),
        (Vec3A::NEG_Z, 0.0),
        (Vec3A::new(-1.0, 0.0, min.x), 0.0),
        (Vec3A::new(0.0, -1.0, min.y), 0.0),
        (Vec3A::new(1.0, 0.0, 1.0 - max.x), 1.0),
        (Vec3A::new(0.0, 1.0, 1.0 - max.y), 1.0),
    ]
}

/// Each face bounds nearness from above or below, by a linear function of the pixel.
#[inline(always)]
fn block_entry(min: Vec2, max: Vec2, rays: Affine3A) -> impl Fn(f32, f32) -> f32 {
    let limits = faces(min, max).map(|(normal, offset)| {
        let facing = normal.dot(rays.z_axis);
        let edge_on = 1e-6 * normal.length() * rays.z_axis.length();
        let facing = if facing.abs() < edge_on { edge_on } else { facing };
        let slopes = [-normal.dot(rays.x_axis), -normal.dot(rays.y_axis)];
        let at_origin = offset - normal.dot(rays.translation);
        (slopes[0] / facing, slopes[1] / facing, at_origin / facing, facing > 0.0)
    });
    #[inline(always)]
    move |x, y| {
        let (mut entry, mut exit) = (f32::INFINITY, NOTHING);
        for (per_x, per_y, at_origin, is_front) in limits {
            let limit = per_x * x + per_y * y + at_origin;
            entry = if is_front && limit < entry { limit } else { entry };
            exit = if !is_front && limit > exit { limit } else { exit };
        }
        // The slack keeps a ray from slipping between two blocks that touch along an edge.
        if entry >= exit - 1e-4 { entry } else { NOTHING }
    }
}

fn ray_start(rays: Affine3A, x: f32, y: f32) -> Vec3A {
    rays.translation + rays.x_axis * x + rays.y_axis * y
}

#[inline(always)]
fn ball_entry(rays: Affine3A, x: f32, y: f32) -> f32 {
    let (start, along) = (ray_start(rays, x, y), rays.z_axis);
    let closest = -start.dot(along) / along.length_squared();
    let inside = 1.0 - (start + along * closest).length_squared();
    if inside < 0.0 { NOTHING } else { closest + (inside / along.length_squared()).sqrt() }
}

fn cone_entry(top: f32, rays: Affine3A, x: f32, y: f32) -> f32 {
    // A thin wire is thousands of its own radii long, which is too much for single precision.
    let (start, along) = (ray_start(rays, x, y).as_dvec3(), rays.z_axis.as_dvec3());
    let flare = f64::from(top) - 1.0;
    let (radius, growth) = (1.0 + flare * start.z, flare * along.z);
    let a = along.truncate().length_squared() - growth * growth;
    let b = start.truncate().dot(along.truncate()) - radius * growth;
    let c = start.truncate().length_squared() - radius * radius;
    let root = (b * b - a * c).sqrt();
    let on_side = [(-b + root) / a, (-b - root) / a]
        .into_iter()
        .filter(|t| (0.0..=1.0).contains(&(start.z + along.z * t)));
    let on_cap = [-start.z / along.z, (1.0 - start.z) / along.z]
        .into_iter()
        .filter(|t| (a * t + 2.0 * b) * t + c <= 0.0);
    on_side.chain(on_cap).filter(|t| t.is_finite()).fold(f64::NEG_INFINITY, f64::max) as f32
}

//! How much of the sun and the sky each point of a figure sees.

use glam::{Affine3A, Mat3, Vec2, Vec3};

use crate::depth_map::DepthMap;
use crate::{Solid, Zoom};

/// How far a shadow falls for each unit of height. Its x is positive, which the cull relies on.
pub const SHADOW_PER_HEIGHT: Vec2 = Vec2::new(0.8, -0.3);
const TOWARDS_EYE: Vec3 = Vec3::new(-1.0, -1.0, 1.0);
const TOWARDS_SKY: [Vec3; 5] = [
    Vec3::new(0.1, 0.05, 1.0),
    Vec3::new(-1.0, -0.35, 0.8),
    Vec3::new(0.35, -1.0, 0.8),
    Vec3::new(1.0, 0.35, 0.8),
    Vec3::new(-0.35, 1.0, 0.8),
];

fn towards_sun() -> Vec3 {
    (-SHADOW_PER_HEIGHT).extend(1.0).normalize()
}

/// Shares of full light, from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Exposure {
    pub sun: f32,
    pub sky: f32,
}

impl Exposure {
    /// Of a surface with nothing around it.
    #[inline]
    pub fn open(normal: Vec3) -> Self {
        let sun = (normal.dot(towards_sun()) / 0.78).clamp(0.0, 1.0);
        Self { sun, sky: 0.93 + 0.07 * normal.z }
    }
}

pub(crate) struct Sunlight {
    /// A ray from the eye stays within one row of it, which makes shadows quick to trace.
    pub sun: DepthMap,
    sky: [DepthMap; 5],
    /// The width of a pixel of `sun`, in model units. The sky's are twice as wide.
    grain: f32,
}

impl Sunlight {
    pub fn on(solids: &[Solid], zoom: Zoom) -> Self {
        let grain = (0.6 / zoom.pixels_per_unit()).clamp(0.25, 1.2);
        let cast = |towards: Vec3, grain: f32| {
            let towards = towards.normalize();
            let down = towards.cross(TOWARDS_EYE).normalize();
            let axes = Mat3::from_cols(down.cross(towards) / grain, down / grain, towards);
            DepthMap::cast(solids, Affine3A::from_mat3(axes.transpose()), Vec2::splat(0.5))
        };
        let sky = TOWARDS_SKY.map(|towards| cast(towards, 2.0 * grain));
        Self { sun: cast(towards_sun(), grain), sky, grain }
    }

    pub fn is_under_sky(&self, point: Vec3, normal: Vec3) -> bool {
        !self.sky[0].hides(point + normal * self.grain * 2.4)
    }

    pub fn at(&self, point: Vec3, normal: Vec3) -> Exposure {
        let open = Exposure::open(normal);
        // Step off the surface, or it would shade itself in stripes.
        let shaded = open.sun == 0.0 || self.sun.hides(point + normal * self.grain * 0.9);
        let clear = point + normal * self.grain * 1.8;
        let (mut all, mut blocked) = (1e-3, 0.0);
        for (map, towards) in self.sky.iter().zip(TOWARDS_SKY) {
            let weight = normal.dot(towards);
            if weight > 0.0 {
                all += weight;
                blocked += if map.hides(clear) { weight } else { 0.0 };
            }
        }
        let sky = open.sky * (1.0 - 0.3 * blocked / all);
        Exposure { sun: if shaded { 0.0 } else { open.sun }, sky }
    }
}

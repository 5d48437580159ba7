//! Liang-Barsky clipping, in floating point, of all three coordinates at once.

use glam::Vec3;

/// The part of a segment within a box, whose sides may be infinite.
pub fn clip([start, end]: [Vec3; 2], min: Vec3, max: Vec3) -> Option<[Vec3; 2]> {
    let along = end - start;
    let (mut t0, mut t1) = (0.0_f32, 1.0_f32);
    for axis in 0..3 {
        let boundaries =
            [(-along[axis], start[axis] - min[axis]), (along[axis], max[axis] - start[axis])];
        for (outwards, inside) in boundaries {
            if outwards == 0.0 {
                if inside < 0.0 {
                    return None;
                }
            } else if outwards < 0.0 {
                t0 = t0.max(inside / outwards);
            } else {
                t1 = t1.min(inside / outwards);
            }
        }
    }
    // Rounding must not leave an end a hair outside.
    (t0 <= t1).then(|| [t0, t1].map(|t| (start + along * t).max(min).min(max)))
}

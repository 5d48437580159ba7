//! Repeatable grain for textures.

use glam::{IVec2, IVec3, Vec2, Vec3};

/// Scrambles a lattice point into 32 unrelated bits.
#[inline]
pub fn hash(point: IVec3) -> u32 {
    let mixed = (point.x as u32).wrapping_mul(0x9e37_79b1)
        ^ (point.y as u32).wrapping_mul(0x85eb_ca6b)
        ^ (point.z as u32).wrapping_mul(0xc2b2_ae35);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d);
    (mixed ^ (mixed >> 13)).wrapping_mul(0x297a_2d39)
}

/// From -1 to 1, unrelated from one lattice point to the next.
#[inline]
pub fn white(x: i32, y: i32, z: i32) -> f32 {
    (hash(IVec3::new(x, y, z)) >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// [`white`] of the unit cube that holds `point`.
#[inline]
pub fn speckle(point: Vec3) -> f32 {
    white(floor(point.x), floor(point.y), floor(point.z))
}

/// Without the library call that `floor` is on most processors.
#[inline]
fn floor(value: f32) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub((truncated as f32 > value).into())
}

/// Smooth noise from -1 to 1, with `cells` bumps across the unit square, that tiles seamlessly.
#[inline]
pub fn tiling(point: Vec2, cells: [i32; 2], seed: i32) -> f32 {
    let scaled = point * Vec2::new(cells[0] as f32, cells[1] as f32);
    let cell = IVec2::new(floor(scaled.x), floor(scaled.y));
    let part = scaled - cell.as_vec2();
    let ease = part * part * (3.0 - 2.0 * part);
    let wrap =
        |at: i32, count: i32| if (0..count).contains(&at) { at } else { at.rem_euclid(count) };
    let (x0, y0) = (wrap(cell.x, cells[0]), wrap(cell.y, cells[1]));
    let next = |at: i32, count: i32| if at + 1 == count { 0 } else { at + 1 };
    let (x1, y1) = (next(x0, cells[0]), next(y0, cells[1]));
    let row = |y| white(x0, y, seed) * (1.0 - ease.x) + white(x1, y, seed) * ease.x;
    row(y0) * (1.0 - ease.y) + row(y1) * ease.y
}

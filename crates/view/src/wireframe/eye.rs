//! The minimap's camera, and its perspective.

use std::f32::consts::FRAC_PI_2;

use ensen_world::World;
use glam::{DVec2, DVec3, Vec2, Vec3};

use super::clip;

/// Tiles that a height step is drawn as.
const STEP: f32 = 0.3;
/// A point `z` in front of the picture is scaled by `FOCAL / (FOCAL + FALL_OFF * z)`.
const FOCAL: f32 = 400.0;
const FALL_OFF: f32 = 0.8;
/// The eye is where that scale becomes infinite.
const EYE_TO_PICTURE: f32 = FOCAL / FALL_OFF;
const NEAR: f32 = -1.0;
/// The lens's units in a tile, which puts the near plane half a tile from the eye.
const UNITS: f32 = 1000.0;
/// The height of the picture in those units, which sets the field of view.
const PICTURE_HEIGHT: f32 = 440.0;
const LOWEST_FLIGHT: f32 = 0.8;

/// A point of the world in the minimap's space: tiles east, south and up.
pub(super) fn lift(world: DVec3) -> Vec3 {
    world.as_vec3() * Vec3::new(1.0, 1.0, STEP)
}

/// Perspective for a picture. Its input is right, up and ahead of the picture's centre.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub size: Vec2,
    /// Pixels to a unit, at a scale of 1.
    pub magnification: f32,
    pub far: f32,
}

impl Lens {
    /// In pixels, clipped to the near and far planes and to the picture. Each end keeps its scale.
    pub fn segment(&self, ends: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let in_depth =
            clip(ends, Vec3::NEG_INFINITY.with_z(NEAR), Vec3::INFINITY.with_z(self.far))?;
        let on_picture = in_depth.map(|end| self.project(end));
        clip(on_picture, Vec3::ZERO, self.size.extend(f32::INFINITY))
    }

    /// Pixels and scale, for a point between the near and far planes.
    pub fn point(&self, point: Vec3) -> Option<Vec3> {
        (NEAR..=self.far).contains(&point.z).then(|| self.project(point))
    }

    fn project(&self, point: Vec3) -> Vec3 {
        let scale = FOCAL / (FOCAL + FALL_OFF * point.z);
        (self.size / 2.0 + Vec2::new(point.x, -point.y) * scale * self.magnification).extend(scale)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// Tiles east, south and up.
    pub position: Vec3,
    /// Radians clockwise from north.
    pub bearing: f32,
    /// Radians below the horizon.
    pub pitch: f32,
    /// Tiles ahead of it, to the point that it orbits.
    pub reach: f32,
}

impl Eye {
    /// Looks at `target` from `reach` tiles away.
    pub fn towards(target: DVec3, bearing: f32, pitch: f32, reach: f32) -> Self {
        let eye = Self { position: Vec3::ZERO, bearing, pitch, reach };
        Self { position: lift(target) - eye.axes()[2] * reach, ..eye }
    }

    /// Sees the whole map, facing as the main view does after `quarters` turns.
    pub fn overlooking(world: &World, quarters: u8) -> Self {
        let (middle, extent) = (world.area().centre(), world.relief().whole());
        let height = f64::from(extent.low + extent.high) / 2.0;
        let span = world.area().size().as_vec2().extend(f32::from(extent.high - extent.low) * STEP);
        let bearing = (f32::from(quarters) + 0.5) * FRAC_PI_2;
        // Perspective makes the near half larger, so the eye aims a little short of the middle.
        let nearer = Vec2::from_angle(bearing).rotate(Vec2::Y) * span.length() * 0.1;
        Self::towards(
            (middle + nearer.as_dvec2()).extend(height),
            bearing,
            0.62,
            span.length() * 0.8,
        )
    }

    /// Right, up and ahead.
    fn axes(&self) -> [Vec3; 3] {
        let (level, (sin, cos)) =
            (Vec2::from_angle(self.bearing).rotate(Vec2::NEG_Y), self.pitch.sin_cos());
        [level.perp().extend(0.0), (level * sin).extend(cos), (level * cos).extend(-sin)]
    }

    pub(super) fn lens(&self, size: Vec2) -> Lens {
        Lens { size, magnification: size.y / PICTURE_HEIGHT, far: 20_000.0 * UNITS }
    }

    /// From the minimap's space to what a [`Lens`] takes.
    pub(super) fn sight(&self) -> impl Fn(Vec3) -> Vec3 + use<> {
        let (axes, position) = (self.axes(), self.position);
        move |point| {
            Vec3::from_array(axes.map(|axis| axis.dot(point - position))) * UNITS
                - Vec3::Z * EYE_TO_PICTURE
        }
    }

    /// Pixels across a tile that a lens gives some `scale`.
    pub(super) fn tile_pixels(lens: &Lens, scale: f32) -> f32 {
        scale * lens.magnification * UNITS
    }

    /// Turns and tilts on the spot.
    pub fn look(&mut self, turn: f32, tilt: f32) {
        self.bearing += turn;
        self.pitch = (self.pitch + tilt).clamp(-0.6, FRAC_PI_2 - 0.01);
    }

    /// Turns and tilts around the point ahead.
    pub fn orbit(&mut self, turn: f32, tilt: f32) {
        let target = self.position + self.axes()[2] * self.reach;
        self.look(turn, tilt.max(0.04 - self.pitch));
        self.position = target - self.axes()[2] * self.reach;
    }

    /// Multiplies its reach by `factor`, moving towards what a pixel of its picture shows.
    pub fn close_in(&mut self, factor: f32, pixel: Vec2, size: Vec2) {
        let reach = (self.reach * factor).clamp(3.0, 12_000.0);
        self.position += self.ray(pixel, size) * (self.reach - reach);
        self.reach = reach;
    }

    /// Moves to its right, straight up, and ahead, in tiles.
    pub fn fly(&mut self, by: Vec3) {
        let [right, _, ahead] = self.axes();
        self.position += right * by.x + Vec3::Z * by.y + ahead * by.z;
    }

    /// Tiles above the ground.
    pub fn altitude(&self, world: &World) -> f32 {
        self.position.z - world.surface_at(self.position.truncate().as_dvec2()) as f32 * STEP
    }

    pub fn keep_above_ground(&mut self, world: &World) {
        self.position.z += (LOWEST_FLIGHT - self.altitude(world)).max(0.0);
    }

    /// Goes one tile ahead for each unit of its length.
    fn ray(&self, pixel: Vec2, size: Vec2) -> Vec3 {
        let offset = (pixel - size / 2.0) / self.lens(size).magnification / EYE_TO_PICTURE;
        let [right, up, ahead] = self.axes();
        ahead + right * offset.x - up * offset.y
    }

    /// The point of the map that a pixel of its picture shows.
    pub fn ground_at(&self, pixel: Vec2, size: Vec2, world: &World) -> Option<DVec2> {
        let (ray, map) = (self.ray(pixel, size).normalize(), world.area().size().as_vec2());
        let ends = [self.position, self.position + ray * 30_000.0];
        let [from, to] =
            clip(ends, Vec3::ZERO.with_z(f32::NEG_INFINITY), map.extend(f32::INFINITY))?;
        let points =
            (0..=(from.distance(to) * 4.0) as u32).map(|step| from + ray * step as f32 / 4.0);
        let mut points = points.map(|point| (point.truncate().as_dvec2(), point.z));
        points.find(|&(at, height)| world.surface_at(at) as f32 * STEP >= height).map(|(at, _)| at)
    }
}

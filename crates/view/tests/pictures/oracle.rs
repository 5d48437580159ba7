//! A plain depth buffer over the whole scene, in double precision. It has its own projection, its
//! own terrain mesh and its own ray casts, and knows nothing of regions, order or sprites.

use ensen_art::{Figure, Rect, Shape, Zoom};
use ensen_view::looks::{Art, Look};
use ensen_view::{Owner, Projection, Rotation, Scene, cover_of, placements};
use ensen_world::Tile;
use glam::{DAffine3, DMat3, DVec2, DVec3, IVec2};

/// Where in a pixel the picture is decided.
pub const SAMPLE: DVec2 = DVec2::new(0.5, 0.53125);
const UNITS_PER_TILE: f64 = 20.0;
const UNITS_PER_STEP: f64 = 5.0;

/// Positions are pixels right, pixels down, and height in steps.
enum Surface {
    Triangle([DVec3; 3]),
    /// With the map from those positions to its unit space.
    Solid(Shape, DAffine3),
}

pub struct Thing {
    pub owner: Owner,
    /// A model's look, and the pixel of its origin.
    pub sprite: Option<(Look, IVec2)>,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub height: f64,
    pub thing: usize,
    /// Of the nearest surface of any other thing.
    pub runner_up: f64,
}

pub struct Oracle {
    pub things: Vec<Thing>,
    surfaces: Vec<(Rect, Surface, usize)>,
    tile_width: f64,
    quarters: u8,
}

impl Oracle {
    pub fn new(scene: &Scene, art: &Art, rotation: Rotation, zoom: Zoom) -> Self {
        let (tile_width, quarters) = (zoom.tile_width().into(), rotation.quarters());
        let mut oracle = Self { things: Vec::new(), surfaces: Vec::new(), tile_width, quarters };
        for at in scene.world.area().tiles() {
            let tile = scene.tile(at).unwrap();
            let corners = [(0, 1), (1, 1), (1, 0), (0, 0)]
                .map(|(x, y)| IVec2::new(at.x + x, at.y + y).as_dvec2());
            oracle.things.push(Thing { owner: Owner::Land(at), sprite: None });
            oracle.add_prism(corners, tile.corners().map(f64::from), scene.floor().into());
            if tile.is_wet() {
                oracle.add_prism(corners, [f64::from(tile.water) - 0.5; 4], scene.floor().into());
            }
            if let Some(cover) =
                cover_of(at, Tile { slope: tile.slope.turned(quarters), ..tile }, quarters)
            {
                let near = corners.map(|corner| oracle.project(corner.extend(tile.base.into())));
                let origin = near.into_iter().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
                let look = Look::Cover(cover);
                oracle.things.push(Thing {
                    owner: Owner::Trees(at),
                    sprite: Some((look, origin.truncate().as_ivec2())),
                });
                oracle.add_figure(&art.figure(look, zoom), origin, 0);
            }
        }
        // Models are taken as they look at rotation 0, and turned here.
        let unturned = placements(scene, art, &Projection::new(Rotation::default(), zoom));
        for (unturned, turned) in
            unturned.iter().zip(placements(scene, art, &Projection::new(rotation, zoom)))
        {
            let origin = oracle.project(unturned.position);
            let snapped =
                (origin.truncate() + 0.5).floor().extend((origin.z * 256.0 + 0.5).floor() / 256.0);
            oracle.things.push(Thing {
                owner: unturned.owner,
                sprite: Some((turned.look, snapped.truncate().as_ivec2())),
            });
            oracle.add_figure(&art.figure(unturned.look, zoom), snapped, quarters);
        }
        oracle
    }

    fn project(&self, world: DVec3) -> DVec3 {
        let (east, north) = (world.x, -world.y);
        let (right, left) = [(east, north), (-north, east), (-east, -north), (north, -east)]
            [usize::from(self.quarters)];
        let up = (right + left) / 4.0 + world.z / 8.0;
        DVec3::new((right - left) / 2.0 * self.tile_width, -up * self.tile_width, world.z)
    }

    fn add(&mut self, corners: &[DVec3], surface: Surface) {
        let min = corners.iter().fold(DVec3::MAX, |min, corner| min.min(*corner));
        let max = corners.iter().fold(DVec3::MIN, |max, corner| max.max(*corner));
        let rect = Rect {
            min: min.truncate().floor().as_ivec2() - 1,
            max: max.truncate().ceil().as_ivec2() + 1,
        };
        self.surfaces.push((rect, surface, self.things.len() - 1));
    }

    /// A top of two triangles, folded on its more level diagonal, and four walls.
    fn add_prism(&mut self, corners: [DVec2; 4], heights: [f64; 4], floor: f64) {
        let top = |index: usize| corners[index % 4].extend(heights[index % 4]);
        let foot = |index: usize| corners[index % 4].extend(floor);
        let tilt = |index: usize| {
            ((heights[index] - heights[index + 2]).abs(), -heights[index] - heights[index + 2])
        };
        let fold = usize::from(tilt(1) < tilt(0));
        let mut triangles = vec![
            [top(fold), top(fold + 1), top(fold + 2)],
            [top(fold + 2), top(fold + 3), top(fold)],
        ];
        for side in 0..4 {
            triangles.extend([
                [top(side), top(side + 1), foot(side)],
                [top(side + 1), foot(side + 1), foot(side)],
            ]);
        }
        for triangle in triangles {
            let seen = triangle.map(|corner| self.project(corner));
            self.add(&seen, Surface::Triangle(seen));
        }
    }

    fn add_figure(&mut self, figure: &Figure, origin: DVec3, quarters: u8) {
        let pixels = self.tile_width / UNITS_PER_TILE;
        let lens = DMat3::from_cols_array(&[
            pixels / 2.0,
            -pixels / 4.0,
            0.0,
            -pixels / 2.0,
            -pixels / 4.0,
            0.0,
            0.0,
            -pixels / 2.0,
            1.0 / UNITS_PER_STEP,
        ]);
        let turn = DMat3::from_rotation_z(f64::from(quarters) * std::f64::consts::FRAC_PI_2);
        for solid in figure.solids.iter().filter(|solid| !solid.material.is_glass()) {
            let place =
                DAffine3::from_mat3_translation(lens * turn, origin) * solid.place.as_daffine3();
            let low = match solid.shape {
                Shape::Block { .. } => DVec3::ZERO,
                Shape::Cone { .. } => DVec3::new(-1.0, -1.0, 0.0),
                Shape::Ball => DVec3::NEG_ONE,
            };
            let spare = match solid.shape {
                Shape::Block { min, max } => {
                    f64::from((-min).max(max - 1.0).max_element().max(0.0))
                }
                Shape::Cone { top } => f64::from(top - 1.0).max(0.0),
                Shape::Ball => 0.0,
            };
            let corner = |bits: u8| {
                DVec3::select(
                    glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0),
                    low - spare,
                    DVec3::ONE + spare,
                )
            };
            let corners: Vec<DVec3> =
                (0..8).map(|bits| place.transform_point3(corner(bits))).collect();
            self.add(&corners, Surface::Solid(solid.shape, place.inverse()));
        }
    }

    /// Row by row.
    pub fn draw(&self, viewport: Rect, sample: DVec2) -> Vec<Option<Hit>> {
        let mut hits: Vec<Option<Hit>> = vec![None; viewport.area()];
        for &(rect, ref surface, thing) in
            self.surfaces.iter().filter(|(rect, ..)| rect.overlaps(viewport))
        {
            for pixel in rect.intersection(viewport).points() {
                let Some(height) = surface.height_at(pixel.as_dvec2() + sample) else { continue };
                let hit = hits[viewport.index(pixel)].get_or_insert(Hit {
                    height,
                    thing,
                    runner_up: f64::MIN,
                });
                if thing != hit.thing {
                    hit.runner_up = hit.runner_up.max(height.min(hit.height));
                }
                if height > hit.height {
                    (hit.height, hit.thing) = (height, thing);
                }
            }
        }
        hits
    }
}

impl Surface {
    fn height_at(&self, point: DVec2) -> Option<f64> {
        match self {
            Self::Triangle([a, b, c]) => {
                let area = (*b - *a).truncate().perp_dot((*c - *a).truncate());
                let weight = |from: &DVec3, to: &DVec3| {
                    (*to - *from).truncate().perp_dot(point - from.truncate()) / area
                };
                let weights = DVec3::new(weight(b, c), weight(c, a), weight(a, b));
                (area != 0.0 && weights.min_element() >= 0.0)
                    .then(|| weights.dot(DVec3::new(a.z, b.z, c.z)))
            }
            Self::Solid(shape, to_unit) => {
                let (start, along) =
                    (to_unit.transform_point3(point.extend(0.0)), to_unit.matrix3.z_axis);
                let candidates = crossings(*shape, start, along).into_iter();
                candidates
                    .filter(|&t| excess(*shape, start + along * t) < 1e-6)
                    .max_by(f64::total_cmp)
            }
        }
    }
}

/// How far a point is outside a shape, roughly; zero or less inside.
fn excess(shape: Shape, point: DVec3) -> f64 {
    let ends = (-point.z).max(point.z - 1.0);
    match shape {
        Shape::Block { min, max } => {
            let (low, high) = (min.as_dvec2() * point.z, DVec2::ONE.lerp(max.as_dvec2(), point.z));
            ends.max((low - point.truncate()).max(point.truncate() - high).max_element())
        }
        Shape::Cone { top } => {
            ends.max(point.truncate().length() - (1.0 + (f64::from(top) - 1.0) * point.z))
        }
        Shape::Ball => point.length() - 1.0,
    }
}

/// Where a ray crosses any of the unbounded surfaces that a shape is cut from. Misses are NaN.
fn crossings(shape: Shape, start: DVec3, along: DVec3) -> [f64; 6] {
    let linear = |f: &dyn Fn(DVec3) -> f64| f(start) / (f(start) - f(start + along));
    let quadratic = |f: &dyn Fn(DVec3) -> f64| {
        // Measured from the ray's nearest approach, for precision.
        let near = -start.dot(along) / along.length_squared();
        let [before, at, after] = [-1.0, 0.0, 1.0].map(|t| f(start + along * (near + t)));
        let (a, b) = ((after + before) / 2.0 - at, (after - before) / 2.0);
        [1.0, -1.0].map(|sign| near + (-b + sign * (b * b - 4.0 * a * at).sqrt()) / (2.0 * a))
    };
    let [bottom, top] = [linear(&|p| p.z), linear(&|p| p.z - 1.0)];
    match shape {
        Shape::Block { min, max } => {
            let low = |axis: usize| linear(&|p| p[axis] - f64::from(min[axis]) * p.z);
            let high =
                |axis: usize| linear(&|p| p[axis] - 1.0 - (f64::from(max[axis]) - 1.0) * p.z);
            [bottom, top, low(0), low(1), high(0), high(1)]
        }
        Shape::Cone { top: radius } => {
            let [a, b] = quadratic(&|p| {
                p.truncate().length_squared() - (1.0 + (f64::from(radius) - 1.0) * p.z).powi(2)
            });
            [bottom, top, a, b, f64::NAN, f64::NAN]
        }
        Shape::Ball => [
            quadratic(&|p| p.length_squared() - 1.0)[0],
            f64::NAN,
            f64::NAN,
            f64::NAN,
            f64::NAN,
            f64::NAN,
        ],
    }
}

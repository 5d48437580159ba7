//! The unfolding of a model's parts into solids.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::model::Point;
use crate::noise::white;
use crate::{Axis, Dress, Figure, Lamp, Library, Material, Model, ModelError, Part, Shape, Solid};

pub(crate) const MAX_PARTS: usize = 100_000;
pub(crate) const MAX_NESTING: usize = 24;
/// How far a pane stands out from its wall.
const PANE: f32 = 0.12;
/// The material that takes the colour of a train's line.
const LIVERY: &str = "livery";

pub(crate) fn unfold(
    library: &Library,
    model: &Model,
    dress: Dress,
    scale: f32,
) -> Result<Figure, ModelError> {
    let phase = f32::from(dress.frame) / f32::from(model.frames.max(1));
    let mut assembly = Assembly { library, figure: Figure::default(), dress, phase, visited: 0 };
    let scope = Scope {
        model,
        variant: dress.variant,
        place: Affine3A::from_scale(Vec3::splat(scale)),
        nesting: 0,
    };
    assembly.parts(&model.parts, scope)?;
    Ok(assembly.figure)
}

/// Where a part stands, and whose materials it sees.
#[derive(Clone, Copy)]
struct Scope<'a> {
    model: &'a Model,
    variant: u8,
    place: Affine3A,
    nesting: usize,
}

impl Scope<'_> {
    fn inside(self, place: Affine3A) -> Self {
        Self { place: self.place * place, nesting: self.nesting + 1, ..self }
    }
}

struct Assembly<'a> {
    library: &'a Library,
    figure: Figure,
    dress: Dress,
    /// How far through the animation, from 0 to 1.
    phase: f32,
    visited: usize,
}

type Outcome = Result<(), ModelError>;

impl<'a> Assembly<'a> {
    fn parts(&mut self, parts: &'a [Part], scope: Scope<'a>) -> Outcome {
        if scope.nesting > MAX_NESTING {
            return Err(ModelError::TooDeep);
        }
        self.count()?;
        parts.iter().try_for_each(|part| self.part(part, scope))
    }

    fn count(&mut self) -> Outcome {
        self.visited += 1;
        if self.visited > MAX_PARTS { Err(ModelError::TooDetailed) } else { Ok(()) }
    }

    fn part(&mut self, part: &'a Part, scope: Scope<'a>) -> Outcome {
        match part {
            Part::Box { from, to, material, taper } => {
                self.solid(block(*from, *to, (*taper).into()), material, scope)
            }
            Part::Roof { from, to, ridge, material, hip } => {
                let half = (Vec3::from(*to) - Vec3::from(*from)).abs() / 2.0;
                let taper = match ridge {
                    Axis::X => [*hip, *hip, half.y, half.y],
                    Axis::Y => [half.x, half.x, *hip, *hip],
                    Axis::Z => [half.x, half.x, half.y, half.y],
                };
                self.solid(block(*from, *to, taper), material, scope)
            }
            Part::Cylinder { from, to, radius, material, taper } => {
                let top = (1.0 - taper / radius).max(0.0);
                self.solid((Shape::Cone { top }, rod(*from, *to, *radius)), material, scope)
            }
            Part::Beam { from, to, width, material } => {
                let centred = Affine3A::from_translation(Vec3::new(-0.5, -0.5, 0.0));
                self.solid((Shape::CUBE, rod(*from, *to, *width) * centred), material, scope)
            }
            Part::Ball { at, radii, material } => {
                self.solid(ball((*at).into(), (*radii).into()), material, scope)
            }
            Part::Foliage { at, radii, count, size, material } => {
                lumps((*at).into(), (*radii).into(), *count, *size)
                    .try_for_each(|lump| self.solid(lump, material, scope))
            }
            Part::Windows { from, to, columns, rows, size, material } => {
                panes(*from, *to, (*columns).into(), *rows, (*size).into())
                    .try_for_each(|pane| self.solid(pane, material, scope))
            }
            Part::Light { at, radius } => {
                let at = scope.place.transform_point3((*at).into());
                self.figure.lamps.push(Lamp { at, radius: *radius });
                self.count()
            }
            Part::Repeat { count, step, parts } => (0..*count).try_for_each(|copy| {
                let shift = Affine3A::from_translation(Vec3::from(*step) * copy as f32);
                self.parts(parts, scope.inside(shift))
            }),
            Part::Ring { count, axis, spin, hang, parts } => (0..*count).try_for_each(|copy| {
                let angle = TAU * copy as f32 / *count as f32 + (spin * self.phase).to_radians();
                let turn = Affine3A::from_axis_angle(axis.vector(), angle);
                let hung = |at: Point| Affine3A::from_translation(turn.transform_point3(at.into()));
                self.parts(parts, scope.inside(hang.map_or(turn, hung)))
            }),
            Part::Move { by, parts } => {
                self.parts(parts, scope.inside(Affine3A::from_translation((*by).into())))
            }
            Part::Turn { degrees, axis, parts } => {
                let turn = Affine3A::from_axis_angle(axis.vector(), degrees.to_radians());
                self.parts(parts, scope.inside(turn))
            }
            Part::Mirror { axis, parts } => {
                self.parts(parts, scope.inside(Affine3A::IDENTITY))?;
                self.parts(parts, scope.inside(Affine3A::from_scale(1.0 - 2.0 * axis.vector())))
            }
            Part::Use { model, at, degrees, scale, variant } => {
                let id = self.library.find(model);
                let model =
                    self.library.model(id.ok_or_else(|| ModelError::UnknownModel(model.clone()))?);
                let place = Affine3A::from_scale_rotation_translation(
                    Vec3::splat(*scale),
                    Quat::from_rotation_z(degrees.to_radians()),
                    (*at).into(),
                );
                self.parts(&model.parts, Scope { model, variant: *variant, ..scope.inside(place) })
            }
        }
    }

    fn solid(&mut self, (shape, place): (Shape, Affine3A), name: &str, scope: Scope) -> Outcome {
        let place = scope.place * place;
        if !place.is_finite() || !(1e-9..).contains(&place.matrix3.determinant().abs()) {
            return Err(ModelError::NoVolume(name.to_owned()));
        }
        let top = match shape {
            Shape::Block { min, max } => [min.x, min.y, max.x, max.y],
            Shape::Cone { top } => [top; 4],
            Shape::Ball => [0.0; 4],
        };
        if !top.iter().all(|edge| (-4.0..=5.0).contains(edge)) {
            return Err(ModelError::TooFlared(name.to_owned()));
        }
        let material = self.material(name, scope)?;
        self.figure.solids.push(Solid { shape, place, material });
        self.count()
    }

    fn material(&self, name: &str, scope: Scope) -> Result<Material, ModelError> {
        let swaps = usize::from(scope.variant).checked_sub(1);
        let swaps = swaps.and_then(|index| scope.model.variants.get(index));
        let name = swaps.and_then(|swaps| swaps.get(name)).map_or(name, String::as_str);
        let material = scope.model.materials.get(name).or_else(|| self.library.materials.get(name));
        let material = *material.ok_or_else(|| ModelError::UnknownMaterial(name.to_owned()))?;
        Ok(match self.dress.livery {
            Some(colour) if name == LIVERY => Material { colour, ..material },
            _ => material,
        })
    }
}

fn block(from: Point, to: Point, [west, east, south, north]: [f32; 4]) -> (Shape, Affine3A) {
    let (from, to) = (Vec3::from(from), Vec3::from(to));
    let size = (to - from).abs();
    let min = Vec2::new(west, south) / size.truncate();
    let max = (1.0 - Vec2::new(east, north) / size.truncate()).max(min);
    let place = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, from.min(to));
    (Shape::Block { min, max }, place)
}

fn ball(at: Vec3, radii: Vec3) -> (Shape, Affine3A) {
    (Shape::Ball, Affine3A::from_scale_rotation_translation(radii, Quat::IDENTITY, at))
}

/// Lays unit space's z axis from `from` to `to`, keeping its x axis level.
fn rod(from: Point, to: Point, width: f32) -> Affine3A {
    let along = Vec3::from(to) - Vec3::from(from);
    let side = Vec3::Z.cross(along).try_normalize().unwrap_or(Vec3::X);
    let up = along.cross(side).normalize_or_zero();
    Affine3A::from_cols((side * width).into(), (up * width).into(), along.into(), from.into())
}

/// A core, and lumps along a golden spiral so that they spread evenly.
fn lumps(at: Vec3, radii: Vec3, count: u32, size: f32) -> impl Iterator<Item = (Shape, Affine3A)> {
    let inner = (radii - size).max(Vec3::splat(0.05));
    let seed = (at.element_sum() * 7.0) as i32;
    let scattered = (0..count).map(move |lump| {
        let wobble = |channel| white(lump as i32, seed, channel);
        let z = 1.0 - 1.8 * (lump as f32 + 0.5) / count as f32;
        let around = Vec2::from_angle(lump as f32 * 2.4 + wobble(0) * 0.4) * (1.0 - z * z).sqrt();
        let centre = at + around.extend(z) * inner * (0.88 + 0.12 * wobble(1));
        ball(centre, Vec3::splat(size * (0.85 + 0.15 * wobble(2))))
    });
    std::iter::once(ball(at, inner)).chain(scattered)
}

fn panes(
    from: Point,
    to: Point,
    columns: [u32; 2],
    rows: u32,
    size: Vec2,
) -> impl Iterator<Item = (Shape, Affine3A)> {
    let (min, max) = (Vec3::from(from).min(to.into()), Vec3::from(from).max(to.into()));
    let spread = move |axis: usize, index: u32, count: u32| {
        min[axis] + (max[axis] - min[axis]) * (index as f32 + 0.5) / count as f32
    };
    let walls = [(0, min.y), (0, max.y), (1, min.x), (1, max.x)];
    walls.into_iter().filter(move |_| rows > 0).flat_map(move |(along, wall)| {
        let places =
            (0..columns[along]).flat_map(move |column| (0..rows).map(move |r| (column, r)));
        places.map(move |(column, row)| {
            let mut centre = Vec3::new(wall, wall, spread(2, row, rows));
            centre[along] = spread(along, column, columns[along]);
            let mut half = Vec3::new(PANE, PANE, size.y / 2.0);
            half[along] = size.x / 2.0;
            block((centre - half).into(), (centre + half).into(), [0.0; 4])
        })
    })
}

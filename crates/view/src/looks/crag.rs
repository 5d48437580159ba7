//! Rocks and banks that lean on the side of a tile, and so turn its sheer wall into a slope.

use ensen_art::noise::white;
use ensen_art::{Bounds, Colour, Figure, Material, STEP, Season, Shape, Solid, TILE, Texture};
use ensen_world::Soil;
use glam::{Affine3A, Vec2, Vec3};

use super::soil::soil_colour;
use super::{HEADINGS, turn};

const HALF: f32 = TILE / 2.0;

/// Unturned, each leans on the side towards +x, or on the corner towards +x and +y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Crag {
    /// Buttresses, with scree between them if they stand on land.
    Face {
        variant: u8,
        is_wet: bool,
    },
    /// Fills the corner between two cliffs, so that they read as one diagonal face.
    Nook {
        variant: u8,
    },
    Bank,
    BankCorner,
}

/// Its origin is the middle of its tile, at its foot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CragLook {
    pub crag: Crag,
    pub quarters: u8,
    pub steps: u8,
    /// What grows on it.
    pub soil: Soil,
}

fn stone(shares: Vec3, texture: Texture) -> Material {
    let colour = Colour(shares.to_array().map(|share| (share * 255.0) as u8));
    let mut material = Material::plain(colour);
    material.texture = texture;
    material
}

/// From a rectangle of `size` about `foot`, turned by `angle`, to a smaller one about `top`.
fn frustum(foot: Vec3, size: Vec2, angle: f32, top: Vec3, taper: f32) -> (Shape, Affine3A) {
    let along = Vec2::from_angle(angle);
    let (x, y) = ((along * size.x).extend(0.0), (along.perp() * size.y).extend(0.0));
    let place =
        Affine3A::from_cols(x.into(), y.into(), (top - foot).into(), (foot - (x + y) / 2.0).into());
    (
        Shape::Block { min: Vec2::splat(0.5 - taper / 2.0), max: Vec2::splat(0.5 + taper / 2.0) },
        place,
    )
}

impl CragLook {
    pub(super) fn figure(self, season: Season) -> Figure {
        let turf = stone(soil_colour(self.soil, season), Texture::Plaster);
        // Just under the land's own top, which then decides the edge.
        let height = f32::from(self.steps) * STEP - 0.1;
        let mut solids = Vec::new();
        // Each keeps within the tile, or the cull could not tell what it hides. Gives how far it moved.
        let mut add = |(shape, place): (Shape, Affine3A), material| {
            let solid = Solid { shape, place, material };
            let Bounds { min, max } = Figure { solids: vec![solid], lamps: Vec::new() }.bounds();
            let shift = ((HALF - max).min(Vec3::ZERO) + (-HALF - min).max(Vec3::ZERO)).with_z(0.0);
            solids.push(Solid { place: Affine3A::from_translation(shift) * place, ..solid });
            shift
        };
        match self.crag {
            Crag::Bank | Crag::BankCorner => {
                let reach = (height * 1.5).min(TILE);
                let (width, min) =
                    if self.crag == Crag::Bank { (TILE, Vec2::X) } else { (reach, Vec2::ONE) };
                let place = Affine3A::from_translation(Vec3::new(HALF - reach, HALF - width, 0.0))
                    * Affine3A::from_scale(Vec3::new(reach, width, height));
                add((Shape::Block { min, max: Vec2::ONE }, place), turf);
            }
            Crag::Face { variant, is_wet } => {
                let foot = |along: f32| Vec2::new(HALF, along * 0.82 * HALF);
                self.buttresses((foot, Vec2::NEG_X), (variant, !is_wet), season, &mut add);
            }
            Crag::Nook { variant } => {
                // A prism whose axis is upright, with its ridge in the corner.
                let prism = |from: f32, to: f32| {
                    let (up, across) = (Vec3::Z * (to - from), Vec3::new(-TILE, TILE, 0.0));
                    let first = Vec3::new(HALF, -HALF, from);
                    let place = Affine3A::from_cols(
                        up.into(),
                        across.into(),
                        (Vec3::Y * TILE).into(),
                        first.into(),
                    );
                    (Shape::Block { min: Vec2::ZERO, max: Vec2::X }, place)
                };
                add(prism(0.0, height - 0.8), stone(ROCK, Texture::Rock));
                add(prism(height - 0.8, height), turf);
                let foot = |along: f32| Vec2::new(-along, along) * 0.8 * HALF + 1.0;
                self.buttresses((foot, Vec2::splat(-0.62)), (variant + 3, true), season, &mut add);
            }
        }
        Figure { solids, lamps: Vec::new() }
            .in_season(season, true)
            .moved(turn(self.quarters * (HEADINGS / 4)))
    }

    /// `wall` gives the points of the wall's foot from -1 to 1, and `out` leads away from it.
    fn buttresses(
        self,
        (wall, out): (impl Fn(f32) -> Vec2, Vec2),
        (variant, has_scree): (u8, bool),
        season: Season,
        add: &mut impl FnMut((Shape, Affine3A), Material) -> Vec3,
    ) {
        let height = f32::from(self.steps) * STEP;
        let reach = (height * 0.42).min(if has_scree { 11.0 } else { 5.0 });
        let chance =
            |index: i32, what: i32| white(index + 16 * i32::from(variant), self.steps.into(), what);
        let rock =
            |index: i32| stone(ROCK.lerp(BUFF, 0.35 + 0.35 * chance(index, 0)), Texture::Rock);
        let moss = stone(soil_colour(Soil::Heath, season) * 0.9, Texture::Foliage);
        // A tall row that breaks the top, and a lower one in front with ledges.
        let rows = [(-0.66, 1.0), (0.0, 1.0), (0.66, 1.0), (-0.4, 0.52), (0.42, 0.45)];
        for (index, (along, share)) in (0..).zip(rows) {
            let at = wall(along + 0.14 * chance(index, 1));
            let is_tall = share > 0.9;
            let rise = if is_tall {
                height + 2.0 * chance(index, 2) - 0.8
            } else {
                height * (share + 0.17 * chance(index, 2))
            };
            let size = Vec2::splat(6.5 + 0.36 * reach)
                + Vec2::new(chance(index, 3), chance(index, 4)) * 1.6;
            let foot = at + out * reach * if is_tall { 0.5 } else { 0.95 };
            let top = (at + out * if is_tall { -0.4 } else { reach * 0.5 }).extend(rise);
            let angle = out.to_angle() + 1.1 * chance(index, 5);
            let top = top + add(frustum(foot.extend(0.0), size, angle, top, 0.6), rock(index));
            let is_mossy = !is_tall && chance(index, 6) > -0.2;
            let peak = top
                + Vec3::new(chance(index, 7), chance(index, 8), if is_mossy { 0.6 } else { 1.5 });
            add(
                frustum(top, size * 0.6, angle, peak, 0.45),
                if is_mossy { moss } else { rock(index) },
            );
        }
        if has_scree {
            let fan = Affine3A::from_translation(
                (wall(0.3 * chance(5, 0)) + out * reach * 0.7).extend(0.0),
            ) * Affine3A::from_scale(Vec2::splat(4.5 + 0.4 * reach).extend(height * 0.3));
            add((Shape::Cone { top: 0.1 }, fan), stone(BUFF * 0.95, Texture::Gravel));
        }
        for index in 6..9 {
            let at = wall(0.8 * chance(index, 1)) + out * (reach + 3.5 + 1.5 * chance(index, 2));
            let size = 3.0 + 1.2 * chance(index, 3);
            let top = (at + 0.4).extend(size + if has_scree { 0.0 } else { 2.0 });
            add(
                frustum(at.extend(0.0), Vec2::new(size, size * 1.3), chance(index, 4), top, 0.5),
                rock(index),
            );
        }
    }
}

const ROCK: Vec3 = Colour::hex(0xaeaaa2).shares();
const BUFF: Vec3 = Colour::hex(0xc0b29a).shares();

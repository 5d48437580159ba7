//! What stands on one tile without being a structure: a clump of trees or a street lamp. Its sprite
//! is put together from the sprites of single trees, which is far quicker than baking it.

use ensen_art::noise::white;
use ensen_art::{DEPTH_PER_UNIT, Dress, Figure, STEP, TILE, Zoom};
use ensen_world::Slope;
use glam::{Affine3A, IVec2, Vec2, Vec3};

use super::{Art, HEADINGS, LandLook, Look, ModelLook};

/// Where a lamp stands, from the middle of its tile at rotation 0.
pub(super) const LAMP_AT: Vec2 = Vec2::splat(-7.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Growth {
    Trees {
        species: u8,
        count: u8,
        layout: u8,
    },
    /// At a corner, or down the middle of an avenue.
    Lamp {
        is_central: bool,
    },
}

/// Its origin is the cell's nearest corner, at the tile's base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CoverLook {
    pub growth: Growth,
    pub slope: Slope,
    /// The view's rotation.
    pub quarters: u8,
    pub is_sheer: bool,
}

/// One model of a cover, on a whole pixel.
pub(crate) struct Member {
    pub look: Look,
    pub shift: IVec2,
    pub lift: i32,
}

pub(super) fn quarter_turns(point: Vec2, quarters: u8) -> Vec2 {
    (0..quarters).fold(point, |point, _| point.perp())
}

impl CoverLook {
    /// The bare land under it, which hides whatever of it is buried.
    pub(crate) fn footing(&self) -> Look {
        Look::Land(LandLook::bare(self.slope))
    }

    pub(crate) fn members(&self, art: &Art, zoom: Zoom) -> Vec<Member> {
        let heading = self.quarters * HEADINGS / 4;
        let Growth::Trees { species, count, layout } = self.growth else {
            let at = if self.growth == (Growth::Lamp { is_central: true }) {
                Vec2::ZERO
            } else {
                LAMP_AT
            };
            return vec![self.plant(ModelLook::new(art.street_lamp, heading), at, zoom)];
        };
        let (model, crown) = art.trees[usize::from(species)];
        let colourings = art.library.model(model).variants.len() as u8 + 1;
        let chance = |index: u8, what| white(i32::from(index + 8 * layout), species.into(), what);
        // A thick wood has clearings, and saplings that fit where the crowns of two tiles leave a gap.
        let count = count.saturating_add_signed(if count > 2 {
            [2, 0, 1, -2, 2, 1, -1, 2][usize::from(layout)]
        } else {
            0
        });
        let mut taken: Vec<Vec2> = Vec::new();
        let tree = |index: u8| {
            let luck = ((chance(index, 0) + 1.0) * 1.5) as u8;
            let age = if index < 2 {
                1 + luck
            } else if index < 4 {
                luck
            } else {
                0
            };
            let scale = 70 + 16 * age;
            let room = (TILE / 2.0 - 0.1 - crown * f32::from(scale) / 100.0).max(0.0);
            // Of a few places by chance, the one with most room.
            let places = (1..4).map(|attempt| {
                let place = Vec2::new(chance(index, 2 * attempt), chance(index, 2 * attempt + 1));
                (place * 1.5).clamp(Vec2::NEG_ONE, Vec2::ONE) * room
            });
            let gap =
                |at: &Vec2| taken.iter().map(|other| other.distance(*at)).fold(TILE, f32::min);
            let at = places.max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default();
            taken.push(at);
            let dress = Dress { variant: (age + layout) % colourings, ..Dress::default() };
            let look =
                ModelLook { dress, scale, ..ModelLook::new(model, heading + age * HEADINGS / 4) };
            self.plant(look, at, zoom)
        };
        (0..count).map(tree).collect()
    }

    /// Snapping moves a member only towards the cell's middle and into the ground, so it stays
    /// within the cell and never floats.
    fn plant(&self, look: ModelLook, from_middle: Vec2, zoom: Zoom) -> Member {
        let at = quarter_turns(from_middle, self.quarters) + TILE / 2.0;
        let height = self.slope.rise_at((at / TILE).as_dvec2()) as f32 * STEP;
        let seen = zoom.lens().transform_point3(at.extend(height));
        let shift = IVec2::new(seen.x as i32, seen.y.ceil() as i32);
        let sunk = (shift.y as f32 - seen.y) / -zoom.lens().z_axis.y;
        Member { look: Look::Model(look), shift, lift: ((height - sunk) * DEPTH_PER_UNIT) as i32 }
    }

    pub(super) fn figure(&self, art: &Art, zoom: Zoom) -> Figure {
        let mut figure = Figure::default();
        for Member { look, shift, lift } in self.members(art, zoom) {
            let seen: Vec3 = shift.as_vec2().extend(lift as f32 / DEPTH_PER_UNIT);
            let at = zoom.lens().inverse().transform_point3(seen);
            figure.add(&art.figure(look, zoom), Affine3A::from_translation(at));
        }
        figure
    }
}

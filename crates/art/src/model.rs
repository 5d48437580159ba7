//! A model as its author writes it. `docs/models.md` describes each part.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;

use crate::Material;

pub(crate) type Point = (f32, f32, f32);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub version: u32,
    /// Materials of its own, which hide the shared ones of the same name.
    #[serde(default)]
    pub materials: BTreeMap<String, Material>,
    /// Other colourings: each maps a material's name to the one that stands in for it.
    #[serde(default)]
    pub variants: Vec<BTreeMap<String, String>>,
    /// Pictures in its animation; 0 for a model that stands still.
    #[serde(default)]
    pub frames: u8,
    /// Pictures a second, if not the usual six.
    #[serde(default)]
    pub pace: Option<f32>,
    pub parts: Vec<Part>,
}

impl Model {
    /// All of them, however deep.
    fn all_parts(&self) -> impl Iterator<Item = &Part> {
        let mut left: Vec<&Part> = self.parts.iter().collect();
        std::iter::from_fn(move || {
            let part = left.pop()?;
            if let Part::Repeat { parts, .. }
            | Part::Ring { parts, .. }
            | Part::Move { parts, .. }
            | Part::Turn { parts, .. }
            | Part::Mirror { parts, .. } = part
            {
                left.extend(parts);
            }
            Some(part)
        })
    }

    /// The names of the other models that it places.
    pub fn uses(&self) -> Vec<&str> {
        self.all_parts()
            .filter_map(|part| {
                if let Part::Use { model, .. } = part { Some(model.as_str()) } else { None }
            })
            .collect()
    }

    /// If not, all its frames are alike.
    pub(crate) fn may_move(&self) -> bool {
        self.all_parts().any(|part| {
            matches!(part, Part::Use { .. })
                || matches!(part, Part::Ring { spin, .. } if *spin != 0.0)
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Axis {
    X,
    Y,
    #[default]
    Z,
}

impl Axis {
    pub(crate) fn vector(self) -> Vec3 {
        Vec3::AXES[self as usize]
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Part {
    /// `taper` draws the top's west, east, south and north edges in.
    Box {
        from: Point,
        to: Point,
        material: String,
        #[serde(default)]
        taper: (f32, f32, f32, f32),
    },
    /// A pitched roof. `hip` draws both ends of the ridge in.
    Roof {
        from: Point,
        to: Point,
        ridge: Axis,
        material: String,
        #[serde(default)]
        hip: f32,
    },
    /// `taper` is taken off the radius at `to`.
    Cylinder {
        from: Point,
        to: Point,
        radius: f32,
        material: String,
        #[serde(default)]
        taper: f32,
    },
    /// A square bar at any angle.
    Beam {
        from: Point,
        to: Point,
        width: f32,
        material: String,
    },
    Ball {
        at: Point,
        radii: Point,
        material: String,
    },
    /// `count` lumps of radius `size`, scattered over a ball and inside its radii.
    Foliage {
        at: Point,
        radii: Point,
        count: u32,
        size: f32,
        material: String,
    },
    /// Panes on the walls of a box: `columns` along x and along y, in `rows`.
    Windows {
        from: Point,
        to: Point,
        columns: (u32, u32),
        rows: u32,
        size: (f32, f32),
        material: String,
    },
    /// A pool of light on the model's own surfaces at night.
    Light {
        at: Point,
        radius: f32,
    },
    Repeat {
        count: u32,
        step: Point,
        parts: Vec<Part>,
    },
    /// Copies around an axis, which turn by `spin` degrees over the animation.
    /// With `hang`, each copy is moved to that point of the ring and stays upright.
    Ring {
        count: u32,
        #[serde(default)]
        axis: Axis,
        #[serde(default)]
        spin: f32,
        #[serde(default)]
        hang: Option<Point>,
        parts: Vec<Part>,
    },
    Move {
        by: Point,
        parts: Vec<Part>,
    },
    Turn {
        degrees: f32,
        #[serde(default)]
        axis: Axis,
        parts: Vec<Part>,
    },
    /// The parts, and their reflection along an axis.
    Mirror {
        axis: Axis,
        parts: Vec<Part>,
    },
    /// Another model, turned by `degrees` about the vertical.
    Use {
        model: String,
        #[serde(default)]
        at: Point,
        #[serde(default)]
        degrees: f32,
        #[serde(default = "unscaled")]
        scale: f32,
        #[serde(default)]
        variant: u8,
    },
}

fn unscaled() -> f32 {
    1.0
}

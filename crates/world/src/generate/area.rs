//! Parts of the map, as an author outlines them.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{TilePos, TileRect};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Area {
    /// From one corner tile to the opposite one.
    Box(TilePos, TilePos),
    /// A centre and a radius.
    Circle(TilePos, f32),
    /// A line through points, and how far it reaches to each side.
    Path(Vec<TilePos>, f32),
}

impl Area {
    pub fn fault(&self) -> Option<&'static str> {
        match self {
            Self::Path(points, _) if points.is_empty() => Some("a path needs at least one point"),
            Self::Circle(_, radius) | Self::Path(_, radius)
                if !(0.0..=10_000.0).contains(radius) =>
            {
                Some("a radius is 0 to 10000 tiles")
            }
            _ => None,
        }
    }

    /// Tiles from `at` to its edge; zero or less inside.
    pub fn distance(&self, at: TilePos) -> f32 {
        let point = at.centre();
        match self {
            Self::Box(a, b) => {
                let (a, b) = (a.centre(), b.centre());
                let beyond = (a.min(b) - point).max(point - a.max(b));
                (beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)) as f32
            }
            Self::Circle(centre, radius) => centre.centre().distance(point) as f32 - radius,
            Self::Path(points, radius) => {
                let ends = points.iter().skip(1).chain(points.last());
                let to_legs = points.iter().zip(ends).map(|(from, to)| {
                    let (from, along) = (from.centre(), to.centre() - from.centre());
                    let share = (point - from).dot(along) / along.length_squared().max(1.0);
                    point.distance(from + along * share.clamp(0.0, 1.0))
                });
                to_legs.fold(f64::INFINITY, f64::min) as f32 - radius
            }
        }
    }

    /// Distances that are measured to find what lies within `margin` of it.
    pub fn measurements(&self, margin: f32, map: TileRect) -> u64 {
        let legs = if let Self::Path(points, _) = self { points.len() } else { 1 };
        self.reach(margin, map).size().element_product() as u64 * legs as u64
    }

    /// The tiles of `map` that may be within `margin` of it.
    pub fn reach(&self, margin: f32, map: TileRect) -> TileRect {
        let (points, radius) = match self {
            Self::Box(a, b) => (vec![*a, *b], 0.0),
            Self::Circle(centre, radius) => (vec![*centre], *radius),
            Self::Path(points, radius) => (points.clone(), *radius),
        };
        let reach = f64::from(radius + margin) + 1.0;
        let centres = points.iter().map(|point| point.centre());
        let min = centres.clone().fold(DVec2::INFINITY, DVec2::min) - reach;
        let max = centres.fold(DVec2::NEG_INFINITY, DVec2::max) + reach;
        let inside = |point: DVec2| TilePos::containing(point.clamp(DVec2::ZERO, map.max.centre()));
        TileRect { min: inside(min), max: inside(max + 1.0) }.intersection(map)
    }
}

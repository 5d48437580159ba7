//! The line down the middle of a piece: a straight, the widest arc that fits, and a straight.

use std::f64::consts::{FRAC_PI_4, SQRT_2};

use glam::DVec2;

use super::Shape;
use crate::Direction;

/// Measured in tiles from the piece's start.
#[derive(Clone, Copy, Debug)]
pub struct Centreline {
    heading: DVec2,
    lead: f64,
    radius: f64,
    /// In radians, positive to the left.
    angle: f64,
    length: f64,
}

impl Centreline {
    pub fn new(heading: Direction, shape: Shape) -> Self {
        let stride = |way: Direction| if way.is_diagonal() { SQRT_2 } else { 1.0 };
        let unit = heading.step().as_dvec2() / stride(heading);
        match shape {
            Shape::Straight { tiles } => {
                let length = f64::from(tiles) * stride(heading);
                Self { heading: unit, lead: length, radius: 0.0, angle: 0.0, length }
            }
            Shape::Curve { turn, before, after } => {
                let entry = (f64::from(before) + 0.5) * stride(heading);
                let exit = (f64::from(after) + 0.5) * stride(heading.turned(turn));
                let tangent = entry.min(exit);
                let radius = tangent * Self::radius_per_tangent(turn);
                let angle = f64::from(turn) * FRAC_PI_4;
                let length = entry + exit - 2.0 * tangent + radius * angle.abs();
                Self { heading: unit, lead: entry - tangent, radius, angle, length }
            }
        }
    }

    pub(crate) fn radius_per_tangent(turn: i8) -> f64 {
        if turn.abs() == 1 { 1.0 + SQRT_2 } else { 1.0 }
    }

    pub fn length(&self) -> f64 {
        self.length
    }

    pub fn radius(&self) -> Option<f64> {
        (self.angle != 0.0).then_some(self.radius)
    }

    /// The point `along` tiles from the start, and the unit heading there.
    pub fn at(&self, along: f64) -> (DVec2, DVec2) {
        if along <= self.lead || self.angle == 0.0 {
            return (self.heading * along, self.heading);
        }
        let swept = ((along - self.lead) / self.radius).min(self.angle.abs());
        let (sin, cos) = libm::sincos(swept);
        // With y to the south, `perp` points to the right.
        let inwards = -self.heading.perp() * self.angle.signum();
        let heading = self.heading * cos + inwards * sin;
        let on_arc =
            self.heading * (self.lead + self.radius * sin) + inwards * self.radius * (1.0 - cos);
        (on_arc + heading * (along - self.lead - swept * self.radius), heading)
    }
}

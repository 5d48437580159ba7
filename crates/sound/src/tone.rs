//! What every sound is made of: something struck that rings and dies away, and filtered noise.

use std::f32::consts::TAU;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::RATE;

/// A sine that dies away, as a point that spirals inwards.
#[derive(Clone, Copy)]
pub(crate) struct Ring {
    point: [f32; 2],
    turn: [f32; 2],
}

impl Ring {
    /// Silent until it is struck. In `seconds` it falls to about a third.
    pub fn new(hertz: f32, seconds: f32) -> Self {
        let ((sin, cos), fade) = ((TAU * hertz / RATE).sin_cos(), (-1.0 / (seconds * RATE)).exp());
        Self { point: [0.0; 2], turn: [cos * fade, sin * fade] }
    }

    pub fn strike(&mut self, force: f32) {
        self.point[0] += force;
    }

    pub fn is_silent(&self) -> bool {
        self.point[0].abs() + self.point[1].abs() < 1e-4
    }

    pub fn sample(&mut self) -> f32 {
        let ([x, y], [cos, sin]) = (self.point, self.turn);
        // Numbers that are nearly zero are very slow to multiply.
        self.point =
            if self.is_silent() { [0.0; 2] } else { [x * cos - y * sin, x * sin + y * cos] };
        y
    }
}

/// Follows its input, but not faster than some frequency.
#[derive(Clone, Copy, Default)]
pub(crate) struct Smooth(pub f32);

impl Smooth {
    pub fn follow(&mut self, input: f32, hertz: f32) -> f32 {
        let gap = input - self.0;
        self.0 =
            if gap.abs() < 1e-7 { input } else { self.0 + gap * (TAU * hertz / RATE).min(1.0) };
        self.0
    }
}

#[derive(Clone)]
pub(crate) struct Noise {
    chance: Xoshiro256PlusPlus,
    stages: [Smooth; 2],
}

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self { chance: Xoshiro256PlusPlus::seed_from_u64(seed), stages: Default::default() }
    }

    /// Up to about `hertz`, and equally loud whatever that is.
    pub fn sample(&mut self, hertz: f32) -> f32 {
        let white = self.chance.random::<f32>() * 2.0 - 1.0;
        self.stages.iter_mut().fold(white, |input, stage| stage.follow(input, hertz))
            * (6000.0 / hertz).sqrt()
    }
}

//! A running train: its wheels on the rail joints, its rumble, and its motors or its engine.

use std::f32::consts::TAU;

use crate::tone::{Noise, Ring, Smooth};
use crate::{Place, RATE};

const RAIL_M: f32 = 25.0;
/// The four axles around a coupling, from the first.
const AXLES_M: [f32; 4] = [0.0, 2.1, 6.2, 8.3];
/// Of the gears' whine, for each metre a second.
const GEAR_HERTZ: f32 = 26.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Train {
    pub id: u32,
    /// In metres a second.
    pub speed: f32,
    pub is_diesel: bool,
    pub place: Place,
}

pub(crate) struct Voice {
    pub train: Train,
    speed: Smooth,
    sides: [Smooth; 2],
    along_rail: f32,
    joint: [Ring; 3],
    rumble: Noise,
    /// In turns: of the motors or the engine, and of the inverter.
    phases: [f32; 2],
    exhaust: Smooth,
}

impl Voice {
    pub fn new(train: Train) -> Self {
        Self {
            train,
            speed: Smooth(train.speed),
            sides: Default::default(),
            along_rail: (train.id % 13 + 10) as f32,
            joint: [Ring::new(88.0, 0.05), Ring::new(241.0, 0.028), Ring::new(787.0, 0.012)],
            rumble: Noise::new(train.id.into()),
            phases: [0.0; 2],
            exhaust: Smooth::default(),
        }
    }

    pub fn has_faded(&self) -> bool {
        self.train.place == Place::default() && self.sides.iter().all(|side| side.0 < 1e-4)
    }

    pub fn sample(&mut self) -> [f32; 2] {
        let speed = self.speed.follow(self.train.speed, 0.6);
        let pace = (speed / 25.0).min(1.3);
        let sound = self.wheels(speed, pace)
            + if self.train.is_diesel { self.engine(pace) } else { self.motors(speed) };
        [0, 1].map(|side| sound * self.sides[side].follow(self.train.place.0[side], 2.0))
    }

    fn wheels(&mut self, speed: f32, pace: f32) -> f32 {
        let (from, to) = (self.along_rail, self.along_rail + speed / RATE);
        self.along_rail = to % RAIL_M;
        if let Some(axle) = AXLES_M.iter().position(|axle| (from..to).contains(&(axle + 1.0))) {
            let force = pace.sqrt() * if axle % 2 == 0 { 0.75 } else { 1.0 };
            self.joint
                .iter_mut()
                .zip([0.3, 0.22, 0.1])
                .for_each(|(ring, share)| ring.strike(force * share));
        }
        self.joint.iter_mut().map(Ring::sample).sum::<f32>()
            + 0.075 * pace * self.rumble.sample(120.0 + 380.0 * pace)
    }

    fn motors(&mut self, speed: f32) -> f32 {
        // The inverter sings up the scale three times as the train gathers speed.
        let inverter = 420.0 + 70.0 * (speed % 5.0) + 60.0 * (speed / 5.0).floor();
        let [gears, inverter] = [0, 1].map(|index| {
            self.phases[index] =
                (self.phases[index] + [GEAR_HERTZ * speed, inverter][index] / RATE).fract();
            TAU * self.phases[index]
        });
        let whine = 0.03 * (gears.sin() + 0.35 * (2.0 * gears).sin());
        (whine + 0.022 * inverter.sin() * (1.0 - speed / 15.0).max(0.0)) * (speed / 1.5).min(1.0)
    }

    fn engine(&mut self, pace: f32) -> f32 {
        self.phases[0] = (self.phases[0] + (29.0 + 36.0 * pace) / RATE).fract();
        let beat = (1.0 - self.phases[0]).powi(4) - 0.2;
        self.exhaust.follow(beat, 260.0) * (0.14 + 0.12 * pace)
    }
}

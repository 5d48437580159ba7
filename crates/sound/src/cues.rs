//! Sounds that happen once, each as a score of strikes.

use crate::tone::{Noise, Ring};
use crate::{Place, RATE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Chime,
    /// One stroke of a level crossing's bell.
    Bell,
    Track,
    Building,
    Earth,
    Demolition,
    Refusal,
}

/// When, at what pitch, for how long and how hard. Times are in seconds.
type Strike = (f32, f32, f32, f32);

/// Semitones above the C over middle C, and the beat that each falls on.
const MELODY: [(f32, f32); 7] =
    [(7.0, 0.0), (9.0, 1.0), (12.0, 2.0), (16.0, 3.0), (14.0, 4.5), (9.0, 5.5), (12.0, 6.5)];

impl Cue {
    /// What rings, and what rushes.
    fn score(self) -> (Vec<Strike>, Vec<Strike>) {
        let struck = |blows: &[(f32, f32)], partials: &[(f32, f32, f32)]| -> Vec<Strike> {
            let blow = |&(at, hertz): &(f32, f32)| {
                partials
                    .iter()
                    .map(move |&(times, seconds, force)| (at, hertz * times, seconds, force))
            };
            blows.iter().flat_map(blow).collect()
        };
        match self {
            Self::Chime => {
                let notes = MELODY
                    .map(|(semitones, beat)| (0.17 * beat, 523.25 * (semitones / 12.0).exp2()));
                (
                    struck(&notes, &[(1.0, 0.4, 0.11), (0.5, 0.5, 0.04), (4.0, 0.07, 0.025)]),
                    Vec::new(),
                )
            }
            Self::Bell => (
                struck(&[(0.0, 700.0), (0.0, 750.0)], &[(1.0, 0.2, 0.09), (3.0, 0.07, 0.02)]),
                Vec::new(),
            ),
            Self::Track => {
                let blows = [(0.0, 1180.0), (0.11, 1320.0), (0.23, 1240.0)];
                (
                    struck(&blows, &[(1.0, 0.05, 0.16), (2.76, 0.025, 0.08), (0.13, 0.03, 0.2)]),
                    vec![(0.0, 2400.0, 0.09, 0.05)],
                )
            }
            Self::Building => {
                let blows = [(0.0, 310.0), (0.13, 330.0), (0.26, 400.0)];
                (
                    struck(&blows, &[(1.0, 0.03, 0.35), (2.3, 0.015, 0.2)]),
                    struck(&blows, &[(8.0, 0.008, 0.2)]),
                )
            }
            Self::Earth => (vec![(0.0, 70.0, 0.05, 0.15)], vec![(0.0, 700.0, 0.09, 0.16)]),
            Self::Demolition => {
                let blows = [(0.0, 62.0), (0.09, 81.0), (0.22, 55.0)];
                (
                    struck(&blows, &[(1.0, 0.09, 0.3)]),
                    struck(&blows, &[(5.0, 0.22, 0.2), (30.0, 0.05, 0.08)]),
                )
            }
            Self::Refusal => (
                struck(&[(0.0, 233.0), (0.1, 185.0)], &[(1.0, 0.06, 0.2), (2.0, 0.03, 0.06)]),
                Vec::new(),
            ),
        }
    }
}

pub(crate) struct Playing {
    place: Place,
    samples: u32,
    /// Each with the sample at which it is struck, and how hard.
    rings: Vec<(u32, f32, Ring)>,
    rushes: Vec<(u32, Strike, Noise)>,
}

impl Playing {
    pub fn new(cue: Cue, place: Place) -> Self {
        let (rings, rushes) = cue.score();
        let ring = |(at, hertz, seconds, force): Strike| {
            ((at * RATE) as u32, force, Ring::new(hertz, seconds))
        };
        let rush = |strike: Strike| ((strike.0 * RATE) as u32, strike, Noise::new(strike.1 as u64));
        Self {
            place,
            samples: 0,
            rings: rings.into_iter().map(ring).collect(),
            rushes: rushes.into_iter().map(rush).collect(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.rings.iter().all(|(at, _, ring)| self.samples > *at && ring.is_silent())
            && self
                .rushes
                .iter()
                .all(|(at, strike, _)| self.samples > at + (8.0 * strike.2 * RATE) as u32)
    }

    pub fn sample(&mut self) -> [f32; 2] {
        let mut sound = 0.0;
        for (at, force, ring) in &mut self.rings {
            ring.strike(if *at == self.samples { *force } else { 0.0 });
            sound += ring.sample();
        }
        for (at, (_, hertz, seconds, force), noise) in
            self.rushes.iter_mut().filter(|rush| rush.0 <= self.samples)
        {
            sound += noise.sample(*hertz)
                * *force
                * (-((self.samples - *at) as f32) / (*seconds * RATE)).exp();
        }
        self.samples += 1;
        self.place.0.map(|side| side * sound)
    }
}

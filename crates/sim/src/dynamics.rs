//! How a train moves, in SI units. The game and `ensen running-time` both use this and only this.
//!
//! A train pulls fully up to the limit and brakes as late as it can. A lower limit applies when its
//! front reaches it, and a higher one when its rear has left the lower.

use std::collections::VecDeque;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::clock::TICK_SECONDS;

const GRAVITY: f64 = 9.80665;
/// Positions closer than this are the same place.
pub(crate) const HAIR_M: f64 = 1e-3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effort {
    /// A constant force, until the power runs out.
    Rated { force: f64, power: f64 },
    /// (speed, force) in rising speed, with straight lines between.
    Curve(Vec<(f64, f64)>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traction {
    pub length: f64,
    pub mass: f64,
    pub rotating_mass_factor: f64,
    pub top_speed: f64,
    pub braking: f64,
    /// A + Bv + Cv².
    pub resistance: [f64; 3],
    pub effort: Effort,
}

impl Traction {
    /// At full power, on a gradient in per mille.
    #[inline]
    pub fn acceleration(&self, speed: f64, gradient: f64) -> f64 {
        let force = match &self.effort {
            Effort::Rated { force, power } => force.min(power / speed.max(0.1)),
            Effort::Curve(points) => {
                let after = points.partition_point(|point| point.0 <= speed);
                match (points.get(after.wrapping_sub(1)), points.get(after)) {
                    (Some(a), Some(b)) => a.1 + (b.1 - a.1) * (speed - a.0) / (b.0 - a.0),
                    (a, b) => a.or(b).map_or(0.0, |point| point.1),
                }
            }
        };
        let [a, b, c] = self.resistance;
        let against = a + (b + c * speed) * speed + self.mass * (GRAVITY / 1000.0) * gradient;
        (force - against) / (self.mass * self.rotating_mass_factor)
    }

    /// Of both together, each pulling as it can.
    pub fn coupled_with(&self, other: &Self) -> Self {
        let effort = match (&self.effort, &other.effort) {
            (Effort::Rated { force, power }, Effort::Rated { force: more, power: further }) => {
                Effort::Rated { force: force + more, power: power + further }
            }
            (own, _) => own.clone(),
        };
        Self {
            length: self.length + other.length,
            mass: self.mass + other.mass,
            top_speed: self.top_speed.min(other.top_speed),
            braking: self.braking.min(other.braking),
            resistance: std::array::from_fn(|term| self.resistance[term] + other.resistance[term]),
            effort,
            ..*self
        }
    }

    pub fn braking_distance(&self, speed: f64) -> f64 {
        speed * speed / (2.0 * self.braking)
    }
}

/// A length of line with one speed limit and one gradient.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    pub length: f64,
    pub limit: f64,
    pub gradient: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section<T> {
    pub stretch: Stretch,
    pub end: f64,
    /// Braking as if to stop here meets every later limit.
    brake_point: f64,
    pub tag: T,
}

impl<T> Section<T> {
    pub fn start(&self) -> f64 {
        self.end - self.stretch.length
    }
}

/// A train on the line that it knows of: the sections under it and those ahead, each with a tag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Motion<T> {
    pub traction: Traction,
    /// Of its front.
    pub position: f64,
    pub speed: f64,
    sections: VecDeque<Section<T>>,
    /// The index of the section under its front.
    front: usize,
    /// The lowest limit under the train, and the position at which that may next change.
    limit: f64,
    limit_until: f64,
    #[serde(skip)]
    at_hand: AtHand,
}

/// What every tick needs of the sections, which in a large fleet are not in the cache.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct AtHand {
    /// Of the first section, and of the last.
    ends: [f64; 2],
    /// Of the one under its front.
    gradient: f64,
    brake_point: f64,
}

impl<T: Serialize> Serialize for Motion<T> {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, writer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Motion<T> {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let mut motion = Self::deserialize(reader)?;
        motion.refresh();
        Ok(motion)
    }
}

impl<T> Motion<T> {
    /// At rest, with the first section to be added starting at 0.
    pub fn new(traction: Traction, position: f64) -> Self {
        let sections = VecDeque::new();
        Self {
            traction,
            position,
            speed: 0.0,
            sections,
            front: 0,
            limit: 0.0,
            limit_until: f64::MIN,
            at_hand: AtHand::default(),
        }
    }

    #[inline]
    fn refresh(&mut self) {
        let ends = [self.sections.front(), self.sections.back()]
            .map(|section| section.map_or(0.0, |section| section.end));
        let under = self.sections.get(self.front);
        let (gradient, brake_point) =
            under.map_or((0.0, 0.0), |under| (under.stretch.gradient, under.brake_point));
        self.at_hand = AtHand { ends, gradient, brake_point };
    }

    /// For one that comes from a file.
    pub fn is_sound(&self) -> bool {
        let Traction {
            length,
            mass,
            rotating_mass_factor,
            top_speed,
            braking,
            resistance,
            ref effort,
        } = self.traction;
        let Effort::Rated { force, power } = *effort else { return false };
        let figures = [mass, rotating_mass_factor, force, power].into_iter().chain(resistance);
        let is_section = |section: &Section<T>| {
            (1.0..2000.0).contains(&section.stretch.length)
                && section.stretch.gradient.abs() < 1000.0
                && section.stretch.limit > 1.0
                && section.brake_point > section.start()
        };
        let mut pairs = self.sections.iter().zip(self.sections.iter().skip(1));
        self.front < self.sections.len()
            && figures.into_iter().all(|figure| (1e-3..1e10).contains(&figure))
            && (1.0..2000.0).contains(&length)
            && (0.05..10.0).contains(&braking)
            && [top_speed, self.speed, self.limit].iter().all(|speed| (0.0..200.0).contains(speed))
            && self.sections.iter().all(is_section)
            && pairs.all(|(section, next)| (next.start() - section.end).abs() < 1.0)
            && self.end().abs() < 1e13
            && !self.limit_until.is_nan()
            && self.sections[0].start() - 1.0 <= self.rear()
            && self.position <= self.end() + 1.0
    }

    pub fn sections(&self) -> &VecDeque<Section<T>> {
        &self.sections
    }

    pub fn rear(&self) -> f64 {
        self.position - self.traction.length
    }

    /// Where the known line ends.
    #[inline]
    pub fn end(&self) -> f64 {
        self.at_hand.ends[1]
    }

    /// The nearest point at which it can stop.
    #[inline]
    pub fn stopping_point(&self) -> f64 {
        self.position + self.traction.braking_distance(self.speed)
    }

    #[inline]
    pub fn extend(&mut self, stretch: Stretch, tag: T) {
        let start = self.end();
        if stretch.limit < self.traction.top_speed {
            let brake_point = start + self.traction.braking_distance(stretch.limit);
            let earlier =
                self.sections.iter_mut().rev().take_while(|s| s.brake_point > brake_point);
            earlier.for_each(|section| section.brake_point = brake_point);
        }
        self.sections.push_back(Section {
            stretch,
            end: start + stretch.length,
            brake_point: f64::MAX,
            tag,
        });
        self.refresh();
    }

    /// Forgets the first section if it ends by `position`.
    #[inline]
    pub fn leave(&mut self, position: f64) -> Option<T> {
        if self.front == 0 || self.at_hand.ends[0] > position + HAIR_M {
            return None;
        }
        self.front -= 1;
        let left = self.sections.pop_front()?;
        self.at_hand.ends[0] = self.sections.front()?.end;
        Some(left.tag)
    }

    /// Forgets all but the first `count` sections, which must reach past its stopping point.
    pub fn truncate(&mut self, count: usize) -> Vec<T> {
        let dropped = self.sections.drain(count..).map(|section| section.tag).collect();
        let (kept, mut brake_point) = (self.sections.iter_mut().rev(), f64::MAX);
        for section in kept {
            section.brake_point = brake_point;
            let own = section.start() + self.traction.braking_distance(section.stretch.limit);
            brake_point = brake_point.min(own);
        }
        (self.front, self.limit_until) = (0, f64::MIN);
        self.refresh();
        dropped
    }

    /// It must not be going faster than that.
    pub fn set_top_speed(&mut self, speed: f64) {
        self.traction.top_speed = speed;
        self.truncate(self.sections.len());
    }

    /// Makes it another train on the same sections, with its front at `position`.
    pub(crate) fn re_form(&mut self, traction: Traction, position: f64) {
        (self.traction, self.position) = (traction, position);
        self.truncate(self.sections.len());
    }

    /// Turns a standing train around on its sections.
    pub fn reverse(&mut self, reverse_tag: impl Fn(T) -> T) {
        let mut turned = Self::new(self.traction.clone(), self.end() - self.rear());
        for Section { stretch, tag, .. } in self.sections.drain(..).rev() {
            turned.extend(Stretch { gradient: -stretch.gradient, ..stretch }, reverse_tag(tag));
        }
        *self = turned;
    }

    /// Moves for one tick, without passing `stop`.
    #[inline]
    pub fn advance(&mut self, stop: f64) {
        if self.position >= self.limit_until {
            self.read_limits();
        }
        let (AtHand { gradient, brake_point, .. }, speed) = (self.at_hand, self.speed);
        let pulling = speed + self.traction.acceleration(speed, gradient) * TICK_SECONDS;
        let mut next = pulling.min(self.limit).max(0.0);

        let (braking, target) = (self.traction.braking, stop.min(brake_point));
        let room = target - self.position - speed * TICK_SECONDS / 2.0;
        if next * (next + braking * TICK_SECONDS) > 2.0 * braking * room {
            // The speed that ends this tick exactly on the braking curve.
            let half_tick = braking * TICK_SECONDS / 2.0;
            next = (half_tick * half_tick + 2.0 * braking * room.max(0.0)).sqrt() - half_tick;
        }
        self.position += (speed + next) * TICK_SECONDS / 2.0;
        self.speed = next;
        if self.position > stop - HAIR_M {
            (self.position, self.speed) = (stop, 0.0);
        }
    }

    fn read_limits(&mut self) {
        while self.front + 1 < self.sections.len() && self.sections[self.front].end <= self.position
        {
            self.front += 1;
        }
        let Section { stretch, end, brake_point, .. } = self.sections[self.front];
        (self.at_hand.gradient, self.at_hand.brake_point) = (stretch.gradient, brake_point);
        (self.limit, self.limit_until) = (self.traction.top_speed, end);
        let rear = self.rear();
        for section in self.sections.range(..=self.front).rev().take_while(|s| s.end > rear) {
            if section.stretch.limit < self.limit {
                self.limit = section.stretch.limit;
                self.limit_until = self.limit_until.min(section.end + self.traction.length);
            }
        }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the train stalls at {0:.0} m: the line is too steep for it")]
pub struct Stalled(pub f64);

/// Seconds from rest with its front at `from` to rest at `to`, counted from the first stretch.
pub fn running_time(
    traction: &Traction,
    line: impl IntoIterator<Item = Stretch>,
    from: f64,
    to: f64,
) -> Result<f64, Stalled> {
    /// Slower than this for a minute on end is as good as standing.
    const CRAWL: f64 = 0.05;
    let mut motion = Motion::new(traction.clone(), from);
    line.into_iter().for_each(|stretch| motion.extend(stretch, ()));
    let (mut seconds, mut last_under_way) = (0.0, 0.0);
    while motion.position < to {
        motion.advance(to);
        seconds += TICK_SECONDS;
        if motion.speed > CRAWL {
            last_under_way = seconds;
        } else if seconds - last_under_way > 60.0 {
            return Err(Stalled(motion.position));
        }
    }
    Ok(seconds)
}

//! A train's position along the track that it holds.

use ensen_world::StationId;
use ensen_world::track::Way;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::{Leg, TrackUsage};
use crate::clock::{ClockTime, TICK_SECONDS};
use crate::dynamics::{Motion, Traction};

/// A driver asks for more track this long before braking would have to begin.
const FORESIGHT_SECONDS: f64 = 2.0;
/// For the driver to change ends at a switchback.
pub(super) const TURNING_SECONDS: f64 = 10.0;

/// How far along a leg a train's reservation reaches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    pub leg: Arc<Leg>,
    pub taken: usize,
}

impl Cursor {
    pub fn is_at_berth(&self) -> bool {
        self.taken == self.leg.ways.len()
    }
}

/// A stop within the reserved track.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Halt {
    pub call: usize,
    pub station: StationId,
    pub platform: u8,
    /// Where the train's front stops, and where the platform begins.
    pub at: f64,
    pub berth_from: f64,
    pub arrived: Option<ClockTime>,
    /// The time that crowds add to its stop.
    pub crush: u16,
}

impl Halt {
    /// `end` is the position of the leg's end.
    fn at_end_of(leg: &Leg, end: f64, train_length: f64) -> Self {
        Self {
            call: leg.call,
            station: leg.station,
            platform: leg.platform,
            at: end - leg.stop_short(train_length),
            berth_from: end - leg.berth_metres,
            arrived: None,
            crush: 0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Its sections are exactly the track that it holds.
    pub motion: Motion<Way>,
    /// Where its front was a tick ago.
    pub previous: f64,
    /// The first stays until the train leaves it.
    pub halts: VecDeque<Halt>,
    pub cursor: Cursor,
    /// The cursor no longer leads on from its track, and only says where it is bound.
    pub is_adrift: bool,
    /// Since it last moved, as far as they are counted.
    pub still_ticks: u8,
    /// Whether its first car is now at the back.
    pub is_turned: bool,
}

impl Run {
    /// A train that stands at the end of a leg.
    pub fn in_berth(leg: Arc<Leg>, traction: Traction, usage: &TrackUsage, now: ClockTime) -> Self {
        let halt = Halt::at_end_of(&leg, usage.length(leg.berth()), traction.length);
        let mut motion = Motion::new(traction, halt.at);
        leg.berth().iter().for_each(|&way| motion.extend(usage.stretch(way), way));
        Self {
            motion,
            previous: halt.at,
            halts: [Halt { arrived: Some(now), ..halt }].into(),
            cursor: Cursor { taken: leg.ways.len(), leg },
            is_adrift: false,
            still_ticks: 0,
            is_turned: false,
        }
    }

    /// Adds part of a leg to its track, turning first if the leg calls for that. Gives the ways of
    /// the part that it did not hold already.
    #[inline]
    pub fn take(
        &mut self,
        leg: Arc<Leg>,
        mut part: Range<usize>,
        usage: &TrackUsage,
    ) -> Range<usize> {
        if leg.reverses && part.start == 0 {
            self.reverse();
        } else if leg.turns_after(part.start) {
            self.reverse();
            // It stands on the first of them, and a signal among those is behind it.
            let ahead = leg.ways.len().min(part.start + self.motion.sections().len());
            part = ahead..part.end.max(ahead);
        }
        leg.ways[part.clone()].iter().for_each(|&way| self.motion.extend(usage.stretch(way), way));
        if part.end == leg.ways.len() {
            self.halts.push_back(Halt::at_end_of(
                &leg,
                self.motion.end(),
                self.motion.traction.length,
            ));
        }
        self.cursor = Cursor { leg, taken: part.end };
        part
    }

    /// The track that it holds, from its rear.
    pub fn ways(&self) -> impl DoubleEndedIterator<Item = Way> {
        self.motion.sections().iter().map(|section| section.tag)
    }

    /// The stop that it stands at.
    pub fn standing_at(&self) -> Option<&Halt> {
        self.halts.front().filter(|halt| halt.arrived.is_some())
    }

    /// The call that it stands at or is bound for.
    pub fn call(&self) -> usize {
        self.halts.front().map_or(self.cursor.leg.call, |halt| halt.call)
    }

    /// Whether it has come to the end of a switchback.
    pub fn is_turning(&self) -> bool {
        self.motion.position >= self.motion.end() && self.is_bound_for_a_turn()
    }

    fn is_bound_for_a_turn(&self) -> bool {
        !self.is_adrift && self.cursor.leg.turns_after(self.cursor.taken)
    }

    /// Whether its track ends at a signal that it would soon have to brake for, or it is ready to turn.
    #[inline]
    pub fn wants_track(&self) -> bool {
        let motion = &self.motion;
        self.halts.is_empty()
            && motion.stopping_point() + (motion.speed + 1.0) * FORESIGHT_SECONDS > motion.end()
            && (!self.is_bound_for_a_turn()
                || (self.is_turning()
                    && f64::from(self.still_ticks) * TICK_SECONDS >= TURNING_SECONDS))
    }

    /// Moves for a tick, and frees the track behind it.
    #[inline]
    pub fn roll(&mut self, must_stop: bool, mut release: impl FnMut(Way)) {
        let motion = &mut self.motion;
        let (mut stop, keep_from) =
            self.halts.front().map_or((motion.end(), f64::MAX), |h| (h.at, h.berth_from));
        if must_stop {
            stop = stop.min(motion.stopping_point() + motion.speed * TICK_SECONDS / 8.0);
        }
        self.previous = motion.position;
        motion.advance(stop);
        self.still_ticks = if motion.speed > 0.0 { 0 } else { self.still_ticks.saturating_add(1) };
        // Cars are drawn between the last tick and this, so their track is kept that long. The
        // whole platform is kept too, for a train that turns back along it.
        let drawn_from = if motion.speed > 0.0 { self.previous } else { motion.position };
        while let Some(way) = motion.leave((drawn_from - motion.traction.length).min(keep_from)) {
            release(way);
        }
    }

    /// Turns a standing train around.
    pub fn reverse(&mut self) {
        self.motion.reverse(Way::reversed);
        self.previous = self.motion.position;
        self.is_turned = !self.is_turned;
    }

    /// Whether it stands at a platform, and holds nothing beyond.
    pub fn holds_only_a_berth(&self) -> bool {
        self.halts.len() == 1 && self.standing_at().is_some() && self.cursor.is_at_berth()
    }

    /// Gives it another length, with its front at `position`.
    pub fn re_form(&mut self, traction: Traction, position: f64) {
        self.previous += position - self.motion.position;
        self.motion.re_form(traction, position);
        if let Some(halt) = self.halts.front_mut().filter(|halt| halt.arrived.is_some()) {
            halt.at = position;
        }
    }

    /// Makes one of these legs its own, if it holds only that leg's berth. It may turn around for that.
    pub(crate) fn take_berth(&mut self, legs: &[Arc<Leg>], may_turn: bool) -> bool {
        let ends_here = |leg: &&Arc<Leg>| self.ways().eq(leg.berth().iter().copied());
        let ends_behind = |leg: &&Arc<Leg>| {
            may_turn && self.ways().rev().map(Way::reversed).eq(leg.berth().iter().copied())
        };
        let found = legs.iter().find(ends_here).or_else(|| legs.iter().find(ends_behind));
        let Some(leg) = found.filter(|_| self.holds_only_a_berth()) else { return false };
        if !ends_here(&leg) {
            self.reverse();
        }
        let (at, berth_from) = (self.motion.position, self.motion.end() - leg.berth_metres);
        self.halts[0] = Halt { call: leg.call, at, berth_from, ..self.halts[0] };
        (self.cursor, self.is_adrift) = (Cursor { leg: leg.clone(), taken: leg.ways.len() }, false);
        true
    }

    /// Gives up all but the first `count` sections, and the stops in them.
    pub(crate) fn give_up(&mut self, count: usize, release: impl FnMut(Way)) {
        self.motion.truncate(count).into_iter().for_each(release);
        let (call, end) = (
            self.halts.iter().find(|halt| halt.at > self.motion.end()).copied(),
            self.motion.end(),
        );
        self.halts.retain(|halt| halt.at <= end);
        if let Some(Halt { call, station, .. }) = call {
            self.cursor.leg = Arc::new(Leg { call, station, ..Leg::clone(&self.cursor.leg) });
        }
        self.cursor.taken = 0;
        self.is_adrift = true;
    }
}

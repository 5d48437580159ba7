//! A train: a position along the track that it holds, and what it is waiting for.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use ensen_world::StationId;
use ensen_world::track::Way;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::dynamics::Motion;
use crate::layout::Layout;
use crate::people::Riders;
use crate::plan::Leg;
use crate::{ClockTime, Formation, Game, LineId, TICK_SECONDS};

/// A driver asks for more track this long before braking would have to begin.
const FORESIGHT_SECONDS: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TrainId {
    pub line: LineId,
    /// From 0 within its line.
    pub number: u16,
}

impl From<TrainId> for u32 {
    fn from(id: TrainId) -> Self {
        Self::from(id.line.0) << 16 | Self::from(id.number)
    }
}

impl From<u32> for TrainId {
    fn from(packed: u32) -> Self {
        Self { line: LineId((packed >> 16) as u16), number: packed as u16 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wait {
    Boarding,
    /// Its time in the timetable.
    Departure(ClockTime),
    /// For the train before to get further ahead.
    Spacing,
    /// For each way on that it could take, the train that stands in it.
    Track(SmallVec<TrainId, 2>),
    Overtaking(TrainId),
    Connection(TrainId),
    /// No track leads to its next stop.
    NoRoute,
    /// By the player.
    Held,
    /// The timetable has no departures.
    NoService,
}

impl Wait {
    pub fn other_train(&self) -> Option<TrainId> {
        match self {
            Self::Track(blockers) => blockers.first().copied(),
            Self::Overtaking(train) | Self::Connection(train) => Some(*train),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Train {
    /// `None` while it is off the track.
    pub run: Option<Run>,
    pub wait: Option<Wait>,
    /// When its round leaves the first stop, by the timetable.
    pub slot: Option<ClockTime>,
    /// Nothing about it changes before this tick, unless it is moving.
    pub asleep_until: u64,
    /// The tick at which it was first refused the track that it still waits for.
    pub blocked_since: Option<u64>,
    /// The call at which it stepped aside.
    pub returns_at: Option<usize>,
    pub is_held: bool,
    pub riders: Vec<Riders>,
    /// The tick at which it last arrived or left.
    pub timed_from: Option<u64>,
}

/// How far along a leg a train's reservation reaches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cursor {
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
pub(crate) struct Halt {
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    /// Its sections are exactly the track that it holds.
    pub motion: Motion<Way>,
    /// Where its front was a tick ago.
    pub previous: f64,
    /// The first stays until the train leaves it.
    pub halts: VecDeque<Halt>,
    pub cursor: Cursor,
    /// The cursor no longer leads on from its track, and only says where it is bound.
    pub is_adrift: bool,
    pub formation: Formation,
    /// Whether its first car is now at the back.
    pub is_turned: bool,
}

impl Run {
    /// A train that stands at the end of a leg.
    pub fn in_berth(leg: Arc<Leg>, formation: Formation, game: &Game) -> Self {
        let traction = formation.traction(game.world.catalogue());
        let halt = Halt::at_end_of(&leg, game.layout.length(leg.berth()), traction.length);
        let mut motion = Motion::new(traction, halt.at);
        leg.berth().iter().for_each(|&way| motion.extend(game.layout.stretch(way), way));
        Self {
            motion,
            previous: halt.at,
            halts: [Halt { arrived: Some(game.state.clock.now()), ..halt }].into(),
            cursor: Cursor { taken: leg.ways.len(), leg },
            is_adrift: false,
            formation,
            is_turned: false,
        }
    }

    /// Adds part of a leg to its track, turning first if the leg calls for that.
    #[inline]
    pub fn take(&mut self, leg: Arc<Leg>, part: Range<usize>, layout: &Layout) {
        if leg.reverses && part.start == 0 {
            self.reverse();
        }
        leg.ways[part.clone()].iter().for_each(|&way| self.motion.extend(layout.stretch(way), way));
        if part.end == leg.ways.len() {
            self.halts.push_back(Halt::at_end_of(
                &leg,
                self.motion.end(),
                self.motion.traction.length,
            ));
        }
        self.cursor = Cursor { leg, taken: part.end };
    }

    /// The stop that it stands at.
    pub fn standing_at(&self) -> Option<&Halt> {
        self.halts.front().filter(|halt| halt.arrived.is_some())
    }

    /// The call that it stands at or is bound for.
    pub fn call(&self) -> usize {
        self.halts.front().map_or(self.cursor.leg.call, |halt| halt.call)
    }

    /// Whether its track ends at a signal that it would soon have to brake for.
    #[inline]
    pub fn wants_track(&self) -> bool {
        let motion = &self.motion;
        self.halts.is_empty()
            && motion.stopping_point() + (motion.speed + 1.0) * FORESIGHT_SECONDS > motion.end()
    }

    /// Moves for a tick, and frees the track behind it.
    #[inline]
    pub fn roll(&mut self, is_held: bool, mut release: impl FnMut(Way)) {
        let motion = &mut self.motion;
        let (mut stop, keep_from) =
            self.halts.front().map_or((motion.end(), f64::MAX), |h| (h.at, h.berth_from));
        if is_held {
            stop = stop.min(motion.stopping_point() + motion.speed * TICK_SECONDS / 8.0);
        }
        self.previous = motion.position;
        motion.advance(stop);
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

    /// Gives up all but the first `count` sections, and the stops in them.
    pub fn give_up(&mut self, count: usize, layout: &mut Layout) {
        self.motion.truncate(count).into_iter().for_each(|way| layout.release(way.piece()));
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

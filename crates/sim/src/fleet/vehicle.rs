//! One vehicle: whose it is, where it is, what it is to do, and what it waits for.

use ensen_world::{CargoId, Catalogue, CompanyId, StationId};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Aboard;
use crate::clock::ClockTime;
use crate::dynamics::Traction;
use crate::ids::{LineId, VehicleId};
use crate::service::{Formation, Trip};
use crate::track::{Halt, Run};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vehicle {
    pub id: VehicleId,
    pub owner: CompanyId,
    pub formation: Formation,
    pub bought: ClockTime,
    pub duty: Duty,
    /// `None` while it is off the track, or carried by another.
    pub place: Option<Run>,
    pub tie: Option<Tie>,
    pub aboard: Vec<Aboard>,
    /// By wagon: its cargo, and how many tonnes. Those at the end may be left out while they are empty.
    pub wagon_loads: Vec<Option<(CargoId, u32)>>,
    pub wait: Option<Wait>,
    pub is_held: bool,
    /// If it has broken down.
    pub repaired_at: Option<ClockTime>,
    /// The call at which it stepped aside.
    pub returns_at: Option<usize>,
    /// Nothing about it changes before this tick, unless it is moving.
    pub(crate) asleep_until: u64,
    /// The tick at which it was first refused the track that it still waits for.
    pub(crate) blocked_since: Option<u64>,
    /// The tick at which it was first refused track since its last stop.
    pub(crate) delayed_since: Option<u64>,
    /// The tick at which it last arrived or left.
    pub(crate) timed_from: Option<u64>,
}

/// The trips of one vehicle: the one that it is on, and after that whichever of its line's is next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Duty {
    pub line: LineId,
    /// From 0, in the line's roster.
    pub number: u16,
    /// The line or the pattern that it is running, or ran last.
    pub pattern: LineId,
    pub trip: Option<Trip>,
    /// Where it last left the line, and from when it is free there.
    pub rest: Option<(StationId, ClockTime)>,
    pub yard: Option<YardMove>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum YardMove {
    Going,
    Standing,
    Leaving,
}

/// Between the two portions of one train.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tie {
    /// Its place is that of both. The flags are as they are while it is not itself turned.
    Carries {
        other: VehicleId,
        is_ahead: bool,
        is_turned: bool,
    },
    CarriedBy(VehicleId),
    /// It holds a platform that the other is leaving or drawing into.
    Hosts(VehicleId),
    Visits(VehicleId),
}

impl Tie {
    pub fn other(self) -> VehicleId {
        let (Self::Carries { other, .. }
        | Self::CarriedBy(other)
        | Self::Hosts(other)
        | Self::Visits(other)) = self;
        other
    }
}

impl Duty {
    #[inline]
    pub fn timetabled_trip(&self) -> Option<&Trip> {
        self.trip.as_ref().filter(|trip| trip.is_timetabled)
    }

    pub fn timetabled_start(&self) -> Option<ClockTime> {
        Some(self.timetabled_trip()?.id.start)
    }

    /// When the timetable has it leave a call.
    #[inline]
    pub fn due(&self, call: usize) -> Option<ClockTime> {
        self.timetabled_trip()?.departure(call)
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
    Track(SmallVec<VehicleId, 2>),
    Overtaking(VehicleId),
    Connection(VehicleId),
    /// For its other portion.
    Joining(VehicleId),
    /// It is off the map beyond a gateway, until then.
    Beyond(ClockTime),
    /// No track leads to its next stop.
    NoRoute,
    /// By the player.
    Held,
    /// It has broken down, and will be repaired by then.
    Repair(ClockTime),
    /// For its driver to change ends, at a switchback.
    Turning,
    /// The timetable has no departures.
    NoService,
    /// For a full load, until then at the latest.
    Loading(ClockTime),
}

impl Wait {
    pub fn other_train(&self) -> Option<VehicleId> {
        match self {
            Self::Track(blockers) => blockers.first().copied(),
            Self::Overtaking(train) | Self::Connection(train) | Self::Joining(train) => {
                Some(*train)
            }
            _ => None,
        }
    }
}

impl Vehicle {
    pub(crate) fn new(
        id: VehicleId,
        owner: CompanyId,
        formation: Formation,
        line: LineId,
        bought: ClockTime,
    ) -> Self {
        Self {
            id,
            owner,
            formation,
            bought,
            duty: Duty { line, number: 0, pattern: line, trip: None, rest: None, yard: None },
            tie: None,
            place: None,
            aboard: Vec::new(),
            wagon_loads: Vec::new(),
            wait: None,
            is_held: false,
            repaired_at: None,
            returns_at: None,
            asleep_until: 0,
            blocked_since: None,
            delayed_since: None,
            timed_from: None,
        }
    }

    /// It must be off the track. Other stock is as good as new.
    pub(crate) fn re_form(&mut self, formation: Formation, now: ClockTime) {
        let bought = if formation.stock == self.formation.stock { self.bought } else { now };
        let fresh = Self::new(self.id, self.owner, formation, self.duty.line, bought);
        *self = Self {
            duty: Duty { number: self.duty.number, ..fresh.duty },
            is_held: self.is_held,
            repaired_at: self.repaired_at,
            ..fresh
        };
    }

    /// Why it may not go on, whatever the track and the timetable allow.
    pub fn stoppage(&self) -> Option<Wait> {
        self.is_held.then_some(Wait::Held).or(self.repaired_at.map(Wait::Repair))
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.is_held || self.repaired_at.is_some()
    }

    /// The portion that it takes along.
    #[inline]
    pub fn portion(&self) -> Option<VehicleId> {
        if let Some(Tie::Carries { other, .. }) = self.tie { Some(other) } else { None }
    }

    #[inline]
    pub fn carrier(&self) -> Option<VehicleId> {
        if let Some(Tie::CarriedBy(other)) = self.tie { Some(other) } else { None }
    }

    /// Off the track, or in a siding.
    pub fn is_resting(&self) -> bool {
        (self.place.is_none() && self.tie.is_none()) || self.duty.yard == Some(YardMove::Standing)
    }

    pub fn load(&self) -> u32 {
        self.aboard.iter().map(|aboard| aboard.load.count).sum()
    }

    pub fn tonnes(&self) -> u32 {
        self.wagon_loads.iter().flatten().map(|load| load.1).sum()
    }

    /// From 0 to 1: of its seats or of its wagons, whichever are fuller.
    pub fn fullness(&self, catalogue: &Catalogue) -> f32 {
        let share = |load: u32, room: u32| load as f32 / room.max(1) as f32;
        share(self.load(), self.formation.capacity(catalogue))
            .max(share(self.tonnes(), self.formation.tonnes(catalogue)))
    }

    /// With what it has aboard.
    pub(crate) fn traction(&self, catalogue: &Catalogue) -> Traction {
        self.formation.traction_with(catalogue, self.tonnes())
    }

    /// Gives the tonnes that it had room for.
    pub(crate) fn stow(&mut self, catalogue: &Catalogue, cargo: CargoId, tonnes: u32) -> u32 {
        self.wagon_loads.resize(self.formation.wagon_count(), None);
        let mut left = tonnes;
        // A wagon that has some already is topped up before another is begun.
        for is_begun in [true, false] {
            for ((_, wagon), slot) in self.formation.wagons(catalogue).zip(&mut self.wagon_loads) {
                let (own, held) = slot.unwrap_or((cargo, 0));
                if slot.is_some() == is_begun && own == cargo && wagon.carries(cargo) && left > 0 {
                    let added = left.min(wagon.tonnes.saturating_sub(held));
                    (*slot, left) = (Some((cargo, held + added)), left - added);
                }
            }
        }
        tonnes - left
    }

    pub(crate) fn unstow(&mut self, cargo: CargoId, mut tonnes: u32) {
        for slot in self.wagon_loads.iter_mut().rev() {
            if let Some((_, held)) = slot.filter(|load| load.0 == cargo) {
                *slot = (held > tonnes).then(|| (cargo, held - tonnes));
                tonnes = tonnes.saturating_sub(held);
            }
        }
    }

    /// The stop that it stands at.
    #[inline]
    pub fn halt(&self) -> Option<&Halt> {
        self.place.as_ref()?.standing_at()
    }

    /// Those in its way, if it has been refused track for more than `ticks` by tick `now`.
    pub(crate) fn blockers_after(&self, ticks: u64, now: u64) -> Option<&[VehicleId]> {
        let has_waited =
            !self.is_stopped() && self.blocked_since.is_some_and(|since| since + ticks < now);
        match &self.wait {
            Some(Wait::Track(blockers)) if has_waited && !blockers.is_empty() => Some(blockers),
            _ => None,
        }
    }
}

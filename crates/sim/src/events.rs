//! The one stream that subsystems report to. No money moves but by an event in it.

use ensen_world::{CompanyId, StationId, StructureId, TilePos};
use serde::{Deserialize, Serialize};

use crate::career::CareerNews;
use crate::ids::VehicleId;
use crate::ledger::{AccountId, LedgerCategory};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Arrived {
        vehicle: VehicleId,
        station: StationId,
        platform: u8,
        call: usize,
    },
    Departed {
        vehicle: VehicleId,
        station: StationId,
        call: usize,
    },
    /// With the station that it stood at, if any.
    LeftTrack {
        vehicle: VehicleId,
        station: Option<StationId>,
    },
    /// Everyone is put off, since it goes on to other work.
    Emptied {
        vehicle: VehicleId,
        station: StationId,
    },
    /// To or from a yard, a depot or a city beyond the map.
    RanOutside {
        vehicle: VehicleId,
        seconds: f64,
        metres: f64,
    },
    Paid(Payment),
    /// A negative sum was repaid.
    Borrowed {
        company: CompanyId,
        sum: i64,
    },
    /// The news leaves out what it has told lately.
    Happened {
        story: Story,
        place: Option<TilePos>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Payment {
    pub company: CompanyId,
    pub category: LedgerCategory,
    /// What comes in is positive.
    pub sum: i64,
    pub accounts: [Option<AccountId>; 2],
    /// Who paid it.
    pub people: u64,
}

impl Payment {
    pub(crate) fn new(company: CompanyId, category: LedgerCategory, sum: i64) -> Self {
        Self { company, category, sum, accounts: [None; 2], people: 0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Story {
    FirstPassengers(StationId),
    /// So many have lately been left behind there, or given up.
    Crowded(StationId, u32),
    /// The first building of its zone near a station is finished.
    Landmark(StationId, StructureId),
    Population(u64),
    Decline(String),
    /// With the days that are left to get out of it.
    InDebt(u8),
    OutOfDebt,
    GoalMet(usize),
    DaysLeft(u32),
    /// A train has left the track there, to make way for others.
    SteppedAside(StationId),
    /// With the train's name, and the minutes that its repair will take.
    Failure(String, u16),
    /// Tomorrow, like the next.
    Snow,
    Festival(StationId),
    /// That town is angry about a level crossing.
    ShutCrossing(String),
    /// Work that was waiting for a train can no longer be done, and has been refunded.
    WorkDropped,
    Industry(IndustryNews, StructureId),
    /// One of the scenario's own, by its name.
    Event(String),
    /// Something is in the way of what an event should have built.
    PlanDropped,
    Career(CareerNews),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IndustryNews {
    Grows,
    /// It will shrink unless more goes by rail.
    Warns,
    Shrinks,
    /// A contract.
    Offers,
    /// The bonus for one.
    Pays,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Events {
    all: Vec<Event>,
    /// So many have been passed on to the subsystems that act on them.
    heard: usize,
}

impl Events {
    pub fn all(&self) -> &[Event] {
        &self.all
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.heard = 0;
    }

    #[inline]
    pub fn report(&mut self, event: Event) {
        self.all.push(event);
    }

    pub fn tell(&mut self, story: Story, place: Option<TilePos>) {
        self.report(Event::Happened { story, place });
    }

    #[inline]
    pub fn has_unheard(&self) -> bool {
        self.heard < self.all.len()
    }

    #[inline]
    pub fn next_unheard(&mut self) -> Option<Event> {
        self.all.get(self.heard).cloned().inspect(|_| self.heard += 1)
    }
}

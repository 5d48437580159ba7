//! Runs trains: signalling, dispatching, and adapting to what the player changes.
//!
//! A [`RailView`] answers questions, and a [`Dispatcher`] acts.

mod audit;
mod board;
mod deadlock_avoidance;
mod dispatch;
mod entry;
mod interlocking;
mod jams;
mod replan;
mod service;
mod visuals;
mod waiting;

use ensen_stored::at_most;
use ensen_world::World;
use serde::{Deserialize, Serialize};

pub use self::board::{Departure, TrainStatus};
pub use self::dispatch::LAYOVER_SECONDS;
pub use self::entry::READY_SECONDS;
pub use self::interlocking::Claim;
pub use self::jams::{Jam, JamKind};
pub(crate) use self::replan::Disturbance;
pub use self::service::Service;
use crate::clock::Clock;
use crate::events::Events;
use crate::fleet::{Fleet, Vehicle};
use crate::ids::LineId;
use crate::rules::Side;
use crate::service::{Line, Lines};
use crate::track::{Route, RouteError, TrackUsage};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Railway {
    /// By line.
    #[serde(deserialize_with = "at_most::<{ Line::MAX_LINES }, _, _>")]
    services: Vec<Option<Service>>,
    /// What commands have changed since the last tick. Routes adapt at the next one, so that an
    /// undo in between leaves no trace.
    pub disturbances: Vec<Disturbance>,
    pub jams: Vec<Jam>,
    #[serde(skip)]
    pub usage: TrackUsage,
    #[serde(skip)]
    pub tally: Tally,
}

/// Running totals since the game was opened. Not part of its state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub metres: f64,
    pub ticks_on_track: u64,
    pub ticks_moving: u64,
    pub deadlocks: u64,
    /// Times that a train has left the track to make way for others.
    pub stepped_aside: u64,
}

impl Railway {
    #[inline]
    pub fn service(&self, id: LineId) -> Option<&Service> {
        self.services.get(usize::from(id.0))?.as_ref()
    }

    #[inline]
    pub fn service_mut(&mut self, id: LineId) -> &mut Service {
        self.services[usize::from(id.0)].as_mut().expect("only lines at work are driven")
    }

    pub fn services(&self) -> impl Iterator<Item = (LineId, &Service)> {
        let slots = (0..=u16::MAX).map(LineId).zip(&self.services);
        slots.filter_map(|(id, service)| Some((id, service.as_ref()?)))
    }

    /// Works out who uses and holds which track, which a save leaves out.
    pub fn derive_usage(&mut self, world: &World, fleet: &Fleet, side: Side) {
        let mut usage = TrackUsage::of(world.network(), side);
        for (line, service) in self.services() {
            for leg in service.legs() {
                usage.add_use(line, &leg.ways);
            }
        }
        self.usage = usage;
        fleet.iter().for_each(|vehicle| self.reserve_for(vehicle));
    }

    /// All the track that its place says it holds.
    pub fn reserve_for(&mut self, vehicle: &Vehicle) {
        let Some(run) = &vehicle.place else { return };
        self.usage.make_room_for(&run.cursor.leg.ways);
        run.ways().for_each(|way| self.usage.reserve(way.piece(), vehicle.id));
    }

    pub fn release_for(&mut self, vehicle: &Vehicle) {
        for way in vehicle.place.iter().flat_map(|run| run.ways()) {
            self.usage.release(way.piece());
        }
    }
}

#[derive(Clone, Copy)]
pub struct RailView<'a> {
    pub(crate) clock: &'a Clock,
    pub(crate) world: &'a World,
    pub(crate) lines: &'a Lines,
    pub(crate) fleet: &'a Fleet,
    pub(crate) railway: &'a Railway,
}

impl<'a> RailView<'a> {
    #[inline]
    pub fn usage(&self) -> &'a TrackUsage {
        &self.railway.usage
    }

    /// `None` until the first tick after the line was made.
    #[inline]
    pub fn service(&self, id: LineId) -> Option<&'a Service> {
        self.railway.service(id)
    }

    /// As of the last tick.
    pub fn route(&self, id: LineId) -> Option<Result<&'a Route, RouteError>> {
        Some(self.service(id)?.route.as_ref().map_err(|error| *error))
    }

    pub fn tally(&self) -> Tally {
        self.railway.tally
    }
}

pub(crate) struct Dispatcher<'a> {
    pub clock: &'a Clock,
    pub world: &'a World,
    pub lines: &'a Lines,
    pub fleet: &'a mut Fleet,
    pub railway: &'a mut Railway,
    pub events: &'a mut Events,
}

impl Dispatcher<'_> {
    #[inline]
    fn view(&self) -> RailView<'_> {
        RailView {
            clock: self.clock,
            world: self.world,
            lines: self.lines,
            fleet: self.fleet,
            railway: self.railway,
        }
    }
}

//! Runs trains: signalling, dispatching, and adapting to what the player changes.
//!
//! A [`RailView`] answers questions, and a [`Dispatcher`] acts.

mod audit;
mod board;
mod coupling;
mod deadlock_avoidance;
mod dispatch;
mod duties;
mod entry;
mod interlocking;
mod jams;
mod portions;
mod rejoin;
mod replan;
mod service;
mod streets;
mod times;

mod visuals;
mod waiting;
mod yards;

use ensen_stored::at_most;
use ensen_world::World;
use ensen_world::track::PieceId;
use serde::{Deserialize, Serialize};

pub use self::board::{Departure, TrainStatus};
pub use self::coupling::{Coupling, CouplingFault};
pub use self::dispatch::PUNCTUAL;
pub use self::duties::{LAYOVER_SECONDS, transfer_time};
pub use self::entry::READY_SECONDS;
pub use self::interlocking::Claim;
pub use self::jams::{Jam, JamKind};
pub(crate) use self::replan::Disturbance;
pub use self::service::Service;
pub(crate) use self::streets::Congestion;
pub(crate) use self::times::RECOVERY;
pub use self::yards::Yard;
use crate::clock::Clock;
use crate::events::Events;
use crate::fleet::{Fleet, Tie, Vehicle};
use crate::ids::LineId;

use crate::rules::ScenarioRules;
use crate::service::{Line, Lines};
use crate::track::{Leg, Route, RouteError, Router, TrackUsage};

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
    /// Track that is waiting to be worked on, in order. No train enters it.
    #[serde(skip)]
    pub closed: Vec<PieceId>,
    #[serde(skip)]
    pub tally: Tally,
    /// The departures by a timetable since the last full hour, and those of them on time.
    pub this_hour: [u32; 2],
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
    /// Departures by a timetable, and those of them that were punctual.
    pub timed: u64,
    pub on_time: u64,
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
    pub fn derive_usage(&mut self, world: &World, fleet: &Fleet, rules: &ScenarioRules) {
        let mut usage = TrackUsage::of(world.network(), rules);
        for (line, service) in self.services() {
            for leg in service.legs() {
                usage.add_use(line, &leg.ways);
            }
        }
        self.usage = usage;
        self.reserve_for_all(fleet.iter());
    }

    /// A shared platform goes to its host.
    pub fn reserve_for_all<'a>(&mut self, vehicles: impl Iterator<Item = &'a Vehicle> + Clone) {
        for is_guest in [false, true] {
            let some =
                vehicles.clone().filter(|it| matches!(it.tie, Some(Tie::Visits(_))) == is_guest);
            some.for_each(|vehicle| self.reserve_for(vehicle));
        }
    }

    /// All the track that its place says it holds.
    pub fn reserve_for(&mut self, vehicle: &Vehicle) {
        let Some(run) = &vehicle.place else { return };
        self.usage.make_room_for(&run.cursor.leg.ways);
        run.ways().for_each(|way| self.usage.reserve(way.piece(), vehicle.id));
    }

    pub fn release_for(&mut self, vehicle: &Vehicle) {
        for way in vehicle.place.iter().flat_map(|run| run.ways()) {
            self.usage.release(way.piece(), vehicle.id);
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

    /// A line and its patterns, given any of them.
    pub fn family(&self, id: LineId) -> impl Iterator<Item = LineId> + Clone + use<'a> {
        self.lines.family(id)
    }

    pub fn portions_of(&self, id: LineId) -> impl Iterator<Item = LineId> + Clone + use<'a> {
        self.lines.portions_of(id)
    }

    /// The trains that are running a line or a pattern, or ran it last.
    pub fn trains_on(&self, id: LineId) -> impl Iterator<Item = &'a Vehicle> + Clone + use<'a> {
        self.fleet.on_line(self.lines.head(id)).filter(move |it| it.duty.pattern == id)
    }

    /// How far a leg runs against the traffic on double track.
    pub fn metres_on_wrong_side(&self, leg: &Leg) -> f64 {
        let router = Router {
            streets: None,
            network: self.world.network(),
            usage: self.usage(),
            turning: None,
            needs_wire: false,
        };
        let ways = leg.ways.iter().filter(|way| self.world.network().get(way.piece()).is_some());
        ways.filter(|&&way| router.is_wrong_side(way))
            .map(|&way| self.usage().stretch(way).length)
            .sum()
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
    pub traffic: &'a dyn Congestion,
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

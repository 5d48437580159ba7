//! The running game: trains, signalling, timetables, passengers, towns and money, on a fixed tick.
//!
//! A [`Game`] changes only by [`Game::tick`] and by [`Command`]s, and the same ones always give the
//! same [`Game::state_hash`]. So nothing here reads a wall clock, iterates over a hash map, or uses
//! maths that differs between platforms.
//!
//! Each subsystem owns its state, borrows what else it needs, and reports in [`Event`]s. No two
//! folders import each other, however indirectly.

mod audit;
mod clock;
pub mod dynamics;
mod events;
mod goal;
mod ids;
mod ledger;
mod news;
mod places;
mod rules;
mod works;

mod career;
mod commands;
mod demand;
mod economy;
mod fleet;
mod freight;
mod game;
mod rail;
mod rival;
mod road;
mod service;
mod stored;
mod storyline;
mod towns;
pub mod track;
mod transport;

pub use career::{Age, Ask, CareerNews, Difficulty, Era, Offer, Project, Strength, YearReport};
pub use clock::{Clock, ClockTime, DAY, TICK_SECONDS, TICKS_PER_SECOND, TimeOfDay};
pub use commands::{Action, Actor, Command, CommandError, Effect, History, LineChange, Step, Undo};
pub use demand::{
    Burden, CHANGE_SECONDS, Catchment, Demand, Demands, Itinerary, Journey, LONGEST_WAIT_SECONDS,
    Ride, Rider, StationDemand, closeness,
};
pub use economy::{Account, Books, Company, Economy, Figures, PRICES, Sample, Trade};
pub use events::{Event, IndustryNews, Payment, Story};
pub use fleet::{
    Aboard, Duty, Fleet, Load, MAX_RIDES, PATIENCE_SECONDS, Plan, PlannedRide, Tie, Vehicle, Wait,
    YardMove,
};
pub use freight::{Consignment, Contract, Firm, FreightView, Shipment, Tonnage, stations_serving};
pub use game::{Game, Grade, Hashes, Outcome, Standing, Task};
pub use goal::Goal;
pub use ids::{FacilityId, LineId, VehicleId};
pub use ledger::{AccountId, LedgerCategory};
pub use news::News;
pub use places::{Gateway, GrowthLimit, SpeedLimit};
pub use rail::{
    Claim, Coupling, CouplingFault, Departure, Jam, JamKind, LAYOVER_SECONDS, PUNCTUAL,
    READY_SECONDS, RailView, Service, Tally, TrainStatus, Yard, transfer_time,
};
pub use road::{Crossing, Drive, Flow, Motors, RoadTraffic};
pub use rules::{Location, Mishaps, RulesError, ScenarioRules, Side, StartCamera, Words};
pub use service::{
    Days, Formation, Hold, Line, LineError, Period, Rake, Single, Stop, Timetable, Trip, TripId,
};
pub use storyline::{Button, Consequence, Lesson, ScenarioEvent, Sign, Text, Trigger};
pub use towns::{Hindrance, LandView, PlotReport, Prospect, local_value, rail_value};
pub use track::{Route, RouteError};
pub use transport::{Census, Passengers, StationLife};
pub use works::Work;

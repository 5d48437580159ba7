//! Planning a timetable: where its trains will be, where they clash, what would work instead, and
//! why one was late. Nothing here is part of a game's state, and all times are on the clock face.
//!
//! A *corridor* is the stations along one line, which a diagram shows with every line that shares
//! its track.

mod conflicts;
mod corridor;
pub mod defaults;
mod delays;
mod duties;
mod feeders;
mod fitting;
pub mod freight;
mod journal;
mod loops;
mod overlay;
mod passage;
mod rehearsal;
mod remedy;
mod route_map;
pub mod services;
mod siting;
mod solver;
mod stands;
mod station_design;
mod street_line;
mod survey;
mod warnings;

pub use conflicts::{Conflict, ConflictKind};
pub use corridor::{Corridor, Stroke};
pub use delays::Punctuality;
pub use duties::{Duties, Turn};
pub use feeders::Meeting;
pub use fitting::timetable_for_demand;
pub use journal::{Cause, Journal, Setback, Visit};
pub use loops::Loop;
pub use overlay::{Overlay, Shading};
pub use rehearsal::{Forecast, LineForecast};
pub use remedy::{Remedy, Work};
pub use route_map::{Label, MapStation, RouteMap, Section};
pub use siting::StationWish;
pub use solver::{Answer, Bottleneck, Solution, Wish};
pub use stands::Stand;
pub use station_design::{StationDesign, anchor_of_part};
pub use street_line::{StreetLine, StreetMode};
pub use survey::{Schedule, Survey};
pub use warnings::{Warning, warnings};

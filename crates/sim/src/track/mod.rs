//! Track as one train meets it. A line's *route* is a *leg* from each *berth* (a platform in one
//! direction) to the next, and a *run* is a train's place along the track that it holds.

mod lanes;
mod path;
mod route;
mod route_planner;
mod run;
mod street_path;
mod usage;

pub(crate) use self::lanes::STREET_SPEED;
pub(crate) use self::path::Router;
pub use self::route::{Excursion, Leg, Route, RouteError};
pub(crate) use self::route_planner::{Partner, leg_seconds};
pub use self::route_planner::{holds, tiles_for};
pub use self::run::{Cursor, Halt, Run};
pub(crate) use self::street_path::Streetwise;
pub use self::usage::TrackUsage;

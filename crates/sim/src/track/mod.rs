//! Track as one train meets it. A line's *route* is a *leg* from each *berth* (a platform in one
//! direction) to the next, and a *run* is a train's place along the track that it holds.

mod path;
mod route;
mod run;
mod usage;

pub(crate) use self::path::Router;
pub use self::route::{Leg, Route, RouteError};
pub use self::run::{Cursor, Halt, Run};
pub use self::usage::TrackUsage;

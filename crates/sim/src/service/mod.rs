//! What companies offer. A *line* is stops, trains and a timetable as the player sets them up. Each
//! stop on one round of it is a *call*, and one such round, with a time at each call, is a *trip*.
//!
//! A *pattern* is a line that another's trains run, and a *portion* is one whose trains are coupled
//! to those of its *host*.

mod calls;
mod formation;
mod line;
mod lines;
mod retime;
mod stop;
mod timetable;
mod trip;

pub use self::formation::{Formation, Rake};
pub use self::line::{Line, LineError};
pub(crate) use self::lines::Lines;
pub use self::stop::{Hold, Stop};
pub use self::timetable::{Days, Period, Single, Timetable};
pub use self::trip::{Trip, TripId};

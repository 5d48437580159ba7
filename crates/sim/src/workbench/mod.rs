//! Planning a timetable: where its trains will be, where they clash, what would work instead, and
//! why one was late. Nothing here is part of a game's state, and all times are on the clock face.
//!
//! A *trip* is one round of a line, named by when it leaves the first stop. A *corridor* is the
//! stations along one line, which a diagram shows with every line that shares its track.

mod conflicts;
mod corridor;
mod delays;
mod journal;
mod passage;
mod rehearsal;
mod remedy;
mod retime;
mod solver;
mod survey;

pub use conflicts::{Conflict, ConflictKind, Stand};
pub use corridor::{Corridor, Stroke};
pub use delays::Punctuality;
pub use journal::{Cause, Journal, Setback, Visit};
pub use rehearsal::{Forecast, LineForecast};
pub use remedy::{Bottleneck, Remedy, Work};
pub use solver::{Answer, Wish};
pub use survey::{Schedule, Survey, Trip};

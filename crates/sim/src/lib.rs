//! The running game: trains, signalling, lines and timetables, on a fixed tick.
//!
//! A [`Game`] changes only by [`Game::tick`] and by [`Command`]s, and the same ones always give the
//! same [`Game::state_hash`]. So nothing here reads a wall clock, iterates over a hash map, or uses
//! maths that differs between platforms.
//!
//! A *line* is what the player asks for. Its *plan* is the track that it uses: a *leg* from each
//! *berth* (a platform in one direction) to the next. Each stop on one round of it is a *call*.

mod board;
mod clock;
mod command;
mod dispatch;
pub mod dynamics;
mod entry;
mod foresight;
mod game;
mod interlocking;
mod jams;
mod layout;
mod line;
mod plan;
mod replan;
mod routing;
mod schedule;
mod sights;
mod timetable;
mod train;

pub use board::{Departure, TrainStatus};
pub use clock::{Clock, ClockTime, DAY, TICK_SECONDS, TICKS_PER_SECOND, TimeOfDay};
pub use command::{Command, CommandError, History, Planned};
pub use game::{Event, Game, State, Tally};
pub use jams::{Jam, JamKind};
pub use line::{Formation, Hold, Line, LineError, LineId, Stop};
pub use plan::{Plan, PlanError};
pub use timetable::{Days, Period, Single, Timetable};
pub use train::{TrainId, Wait};

//! The running game: trains, signalling, timetables, passengers, towns and money, on a fixed tick.
//!
//! A [`Game`] changes only by [`Game::tick`] and by [`Command`]s, and the same ones always give the
//! same [`Game::state_hash`]. So nothing here reads a wall clock, iterates over a hash map, or uses
//! maths that differs between platforms.
//!
//! A *line* is what the player asks for. Its *plan* is the track that it uses: a *leg* from each
//! *berth* (a platform in one direction) to the next. Each stop on one round of it is a *call*.

mod audit;
mod board;
mod brief;
mod clock;
mod command;
mod company;
mod dispatch;
pub mod dynamics;
mod entry;
mod foresight;
mod game;
mod goals;
mod history;
mod interlocking;
mod jams;
mod layout;
mod line;
mod news;
mod people;
mod plan;
mod replan;
mod routing;
mod schedule;
mod sights;
mod stored;
mod timetable;
mod towns;
mod train;
pub mod workbench;

pub use board::{Departure, TrainStatus};
pub use brief::{Brief, BriefError, Outset, Words};
pub use clock::{Clock, ClockTime, DAY, TICK_SECONDS, TICKS_PER_SECOND, TimeOfDay};
pub use command::{Command, CommandError, Planned};
pub use company::{Account, Books, Company, Figures, Heading, Holder, Sample, Trade};
pub use game::{Event, Game, State, Tally};
pub use goals::{Goal, Outcome, Standing};
pub use history::{Action, History};
pub use jams::{Jam, JamKind};
pub use line::{Formation, Hold, Line, LineError, LineId, Stop};
pub use news::{News, Story};
pub use people::{Catchment, Census, StationLife};
pub use plan::{Plan, PlanError};
pub use timetable::{Days, Period, Single, Timetable};
pub use towns::{Hindrance, Overlay, PlotReport, Prospect, Shading};
pub use train::{TrainId, Wait};

//! Everything that can be done to a game. A command is first *prepared*, which gives its *effect*
//! with its price, or the reason why not; previews show that same effect.
//!
//! A command may come from a script, so nothing in it is trusted. Only the game makes effects.

mod apply;
mod check;
mod consequences;
mod effect;
mod history;
mod prepare;
mod stations;
mod step;
mod takeover;
mod undo;
mod works;

use ensen_world::{CompanyId, Order, Refusal, StationId, TilePos, TileRect, World};
use serde::{Deserialize, Serialize};

pub use self::effect::{Effect, LineChange};
pub use self::history::History;
pub use self::step::{Action, Step};
pub use self::undo::Undo;
use crate::ids::{LineId, VehicleId};
use crate::rules::{Mishaps, RulesError, ScenarioRules};
use crate::service::{Line, LineError};
use crate::track::RouteError;

/// Who gives a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Actor {
    Company(CompanyId),
    /// It builds for nothing, may change anything, and leaves what it makes to the player.
    Editor,
}

impl Actor {
    pub const PLAYER: Self = Self::Company(CompanyId::PLAYER);

    pub fn company(self) -> CompanyId {
        match self {
            Self::Company(id) => id,
            Self::Editor => CompanyId::PLAYER,
        }
    }

    fn may_change(self, owner: CompanyId) -> bool {
        self == Self::Editor || self == Self::Company(owner)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Build(Order),
    /// As the tools build. Track clears its own way, and what a train is in the way of is done once that has passed.
    Commission(Order),
    /// The first becomes part of the second, and its lines call there.
    JoinStations(StationId, StationId),
    /// Makes, changes or closes a line, buying and selling trains to suit. A new one has the id that
    /// [`crate::Game::next_line`] gives.
    SetLine(LineId, Option<Line>),
    Hold(VehicleId, bool),
    /// Turns a standing train back to the stop that it came from.
    Reverse(VehicleId),
    /// Takes a train off the track. It starts again from a platform as soon as there is room.
    Withdraw(VehicleId),
    /// In the editor only.
    SetRules(Box<ScenarioRules>),
    /// All the open land in an area. Towns do not build on a company's land.
    BuyLand(TileRect),
    SellLand(TileRect),
    /// A negative sum is repaid.
    Borrow(i64),
    /// In per cent of the usual fare.
    SetFares(u16),
    /// In a game without goals only.
    SetMishaps(Mishaps),
    /// Replaces a line's trains with new ones of the same kind.
    Renew(LineId),
    /// The offer that was made on that day.
    Refuse(u32),
    /// A rival that has been in the red overnight.
    TakeOver(CompanyId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Line(#[from] LineError),
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error("the line cannot run")]
    Route(RouteError),
    #[error("a train is on the track at {1}, or too near to stop")]
    TrainTooNear(VehicleId, TilePos),
    #[error("other work is waiting for trains to pass at {0}")]
    WorkPending(TilePos),
    #[error("a line still calls at this station")]
    StationInUse(StationId, LineId),
    #[error("that costs {0} more than there is")]
    TooDear(i64),
    #[error("the bank will lend no more")]
    NoCredit,
    #[error("only the editor can do that")]
    EditorOnly,
    #[error("that belongs to another company")]
    NotYours,
    #[error("the train must be standing on the track")]
    NotStanding,
    #[error("a bus or a tram cannot reverse in the street")]
    InStreet,
    #[error("a train cannot turn back while it runs with another")]
    Coupled,
    #[error("that company is not for sale")]
    NotForSale,
    #[error("there is nothing to change")]
    Nothing,
    #[error("things have changed since then")]
    Outdated,
}

impl CommandError {
    /// The tile to mark.
    pub fn place(&self, world: &World) -> Option<TilePos> {
        match *self {
            Self::Refused(Refusal { at, .. })
            | Self::TrainTooNear(_, at)
            | Self::WorkPending(at) => Some(at),
            Self::StationInUse(station, _)
            | Self::Route(
                RouteError::NoPlatform { station, .. }
                | RouteError::NoStop { station }
                | RouteError::NoStreet { to: station, .. }
                | RouteError::NoCrossover { station }
                | RouteError::NoRoute { to: station, .. }
                | RouteError::TooSteep { to: station, .. }
                | RouteError::NoWire { to: station, .. }
                | RouteError::TooTight { to: station, .. },
            ) => world.station_position(station).map(|at| TilePos::containing(at.truncate())),
            _ => None,
        }
    }
}

impl Command {
    pub fn order(&self) -> Option<&Order> {
        if let Self::Build(order) | Self::Commission(order) = self { Some(order) } else { None }
    }
}

//! Everything that a player can do to a game. A command is planned first, which gives its price or
//! the reason why not; previews show that same plan.

mod apply;
mod prepare;

use ensen_world::track::{Piece, PieceId};
use ensen_world::{Edit, Order, Refusal, StationId, TilePos, TileRect};
use serde::{Deserialize, Serialize};

use crate::{Brief, BriefError, Heading, Line, LineError, LineId, PlanError, TrainId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Build(Order),
    /// Makes, changes or closes a line, buying and selling trains to suit.
    SetLine(LineId, Option<Line>),
    Hold(TrainId, bool),
    /// Turns a standing train back to the stop that it came from.
    Reverse(TrainId),
    /// Takes a train off the track. It starts again from a platform as soon as there is room.
    Withdraw(TrainId),
    /// In the editor only.
    SetBrief(Box<Brief>),
    /// All the open land in an area. Towns do not build on the company's land.
    BuyLand(TileRect),
    SellLand(TileRect),
    /// A negative sum is repaid.
    Borrow(i64),
    /// In per cent of the usual fare.
    SetFares(u16),
    /// Puts back what another command changed.
    Revert(Box<Planned>),
}

/// What a command comes down to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Planned {
    Edit(Edit),
    Line { id: LineId, old: Option<Line>, new: Option<Line>, price: i64 },
    Brief { old: Box<Brief>, new: Box<Brief> },
    Deeds { tiles: Vec<TilePos>, is_purchase: bool, price: i64 },
    Loan(i64),
    Fares { old: u16, new: u16 },
    Hold(TrainId, bool),
    Reverse(TrainId),
    Withdraw(TrainId),
}

impl Planned {
    pub fn price(&self) -> i64 {
        match self {
            Self::Edit(Edit { price, .. })
            | Self::Line { price, .. }
            | Self::Deeds { price, .. } => *price,
            Self::Loan(sum) => sum.saturating_neg(),
            _ => 0,
        }
    }

    fn heading(&self) -> Option<Heading> {
        match self {
            Self::Edit(_) => Some(Heading::Building),
            Self::Line { .. } => Some(Heading::Trains),
            Self::Deeds { .. } => Some(Heading::Land),
            _ => None,
        }
    }

    /// The track that it lays, changes or lifts, before and after.
    pub fn pieces(&self) -> impl Iterator<Item = (PieceId, Option<Piece>, Option<Piece>)> {
        let edit = if let Self::Edit(edit) = self { Some(edit) } else { None };
        edit.into_iter().flat_map(Edit::pieces)
    }

    /// Orders to trains are not undone; they are countermanded.
    fn inverse(&self) -> Option<Self> {
        match self.clone() {
            Self::Edit(edit) => Some(Self::Edit(edit.inverse())),
            Self::Line { id, old, new, price } => {
                Some(Self::Line { id, old: new, new: old, price: -price })
            }
            Self::Brief { old, new } => Some(Self::Brief { old: new, new: old }),
            Self::Deeds { tiles, is_purchase, price } => {
                Some(Self::Deeds { tiles, is_purchase: !is_purchase, price: -price })
            }
            Self::Loan(sum) => Some(Self::Loan(sum.saturating_neg())),
            Self::Fares { old, new } => Some(Self::Fares { old: new, new: old }),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Line(#[from] LineError),
    #[error(transparent)]
    Brief(#[from] BriefError),
    #[error("the line cannot run")]
    Route(PlanError),
    #[error("a train is on the track at {1}, or too near to stop")]
    TrainTooNear(TrainId, TilePos),
    #[error("a line still calls at this station")]
    StationInUse(StationId, LineId),
    #[error("that costs {0} more than there is")]
    TooDear(i64),
    #[error("the bank will lend no more")]
    NoCredit,
    #[error("only the editor can do that")]
    EditorOnly,
    #[error("the train must be standing on the track")]
    NotStanding,
    #[error("there is nothing to change")]
    Nothing,
    #[error("things have changed since then")]
    Outdated,
}

impl CommandError {
    /// The tile to mark.
    pub fn place(&self) -> Option<TilePos> {
        match *self {
            Self::Refused(Refusal { at, .. }) | Self::TrainTooNear(_, at) => Some(at),
            _ => None,
        }
    }
}

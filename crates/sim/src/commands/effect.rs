//! What a command comes down to. Each holds the old value and the new one.

use ensen_world::track::{Piece, PieceId};
use ensen_world::{CompanyId, Edit, TilePos};

use crate::ids::{LineId, VehicleId};
use crate::ledger::LedgerCategory;
use crate::rules::ScenarioRules;
use crate::service::Line;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Edit(Edit),
    Line(Box<LineChange>),
    Rules { old: Box<ScenarioRules>, new: Box<ScenarioRules> },
    Deeds { tiles: Vec<TilePos>, is_purchase: bool, price: i64 },
    Loan(i64),
    Fares { old: u16, new: u16 },
    Hold(VehicleId, bool),
    Reverse(VehicleId),
    Withdraw(VehicleId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct LineChange {
    pub id: LineId,
    pub owner: CompanyId,
    pub old: Option<Line>,
    pub new: Option<Line>,
    pub price: i64,
}

impl Effect {
    pub fn price(&self) -> i64 {
        match self {
            Self::Edit(Edit { price, .. }) | Self::Deeds { price, .. } => *price,
            Self::Line(change) => change.price,
            Self::Loan(sum) => sum.saturating_neg(),
            _ => 0,
        }
    }

    pub(super) fn category(&self) -> Option<LedgerCategory> {
        match self {
            Self::Edit(_) => Some(LedgerCategory::Building),
            Self::Line(_) => Some(LedgerCategory::Trains),
            Self::Deeds { .. } => Some(LedgerCategory::Land),
            _ => None,
        }
    }

    /// The track that it lays, changes or lifts, before and after.
    pub fn pieces(&self) -> impl Iterator<Item = (PieceId, Option<Piece>, Option<Piece>)> {
        let edit = if let Self::Edit(edit) = self { Some(edit) } else { None };
        edit.into_iter().flat_map(Edit::pieces)
    }

    pub(super) fn touches_a_business(&self) -> bool {
        let is_business = |change: &_| matches!(change, ensen_world::Change::Structure(old, new) if old.iter().chain(new).any(|it| it.owner.is_some()));
        matches!(self, Self::Edit(edit) if edit.changes.iter().any(is_business))
    }

    /// Orders to trains are not undone; they are countermanded.
    pub(super) fn inverse(&self) -> Option<Self> {
        Some(match self {
            Self::Edit(edit) => Self::Edit(edit.inverse()),
            Self::Line(it) => Self::Line(Box::new(LineChange {
                old: it.new.clone(),
                new: it.old.clone(),
                price: -it.price,
                ..**it
            })),
            Self::Rules { old, new } => Self::Rules { old: new.clone(), new: old.clone() },
            Self::Deeds { tiles, is_purchase, price } => {
                Self::Deeds { tiles: tiles.clone(), is_purchase: !is_purchase, price: -price }
            }
            Self::Loan(sum) => Self::Loan(sum.saturating_neg()),
            &Self::Fares { old, new } => Self::Fares { old: new, new: old },
            Self::Hold(..) | Self::Reverse(_) | Self::Withdraw(_) => return None,
        })
    }
}

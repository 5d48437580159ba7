//! What a command comes down to. Each holds the old value and the new one.

use ensen_world::track::{Piece, PieceId};
use ensen_world::{CompanyId, Edit, TilePos};

use crate::clock::ClockTime;
use crate::ids::{LineId, VehicleId};
use crate::ledger::LedgerCategory;
use crate::rules::ScenarioRules;
use crate::service::Line;
use crate::works::Work;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Edit(Edit),
    /// It is ordered, or else cancelled. The edit is what it would do now.
    Work {
        work: Box<Work>,
        edit: Edit,
        is_ordered: bool,
    },
    /// Two stations become one, or one two again.
    Join {
        edit: Edit,
        lines: Vec<LineChange>,
    },
    Line(Box<LineChange>),
    Rules {
        old: Box<ScenarioRules>,
        new: Box<ScenarioRules>,
    },
    Deeds {
        tiles: Vec<TilePos>,
        is_purchase: bool,
        price: i64,
    },
    Loan(i64),
    Fares {
        old: u16,
        new: u16,
    },
    Hold(VehicleId, bool),
    Reverse(VehicleId),
    Withdraw(VehicleId),
    Refusal(u32),
    Takeover {
        seller: CompanyId,
        price: i64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct LineChange {
    pub id: LineId,
    pub owner: CompanyId,
    pub old: Option<Line>,
    pub new: Option<Line>,
    /// When its trains were new on average, before and after. Where the two are alike, that stays as it is.
    pub(crate) bought: [Option<ClockTime>; 2],
    pub price: i64,
}

impl LineChange {
    fn inverse(&self) -> Self {
        Self {
            old: self.new.clone(),
            new: self.old.clone(),
            price: -self.price,
            bought: [self.bought[1], self.bought[0]],
            ..*self
        }
    }
}

impl Effect {
    pub fn price(&self) -> i64 {
        match self {
            Self::Edit(Edit { price, .. })
            | Self::Deeds { price, .. }
            | Self::Takeover { price, .. } => *price,
            Self::Line(change) => change.price,
            Self::Work { work, is_ordered, .. } => {
                if *is_ordered {
                    work.paid
                } else {
                    -work.paid
                }
            }
            Self::Loan(sum) => sum.saturating_neg(),
            _ => 0,
        }
    }

    pub(super) fn category(&self) -> Option<LedgerCategory> {
        match self {
            Self::Edit(_) | Self::Work { .. } | Self::Takeover { .. } => {
                Some(LedgerCategory::Building)
            }
            Self::Line(_) => Some(LedgerCategory::Trains),
            Self::Deeds { .. } => Some(LedgerCategory::Land),
            _ => None,
        }
    }

    /// The track that it lays, changes or lifts, before and after.
    pub fn pieces(&self) -> impl Iterator<Item = (PieceId, Option<Piece>, Option<Piece>)> {
        self.edit().into_iter().flat_map(Edit::pieces)
    }

    /// What it does to the map, now or later.
    pub fn edit(&self) -> Option<&Edit> {
        match self {
            Self::Edit(edit) | Self::Work { edit, .. } | Self::Join { edit, .. } => Some(edit),
            _ => None,
        }
    }

    pub(super) fn touches_a_business(&self) -> bool {
        let is_business = |change: &_| matches!(change, ensen_world::Change::Structure(old, new) if old.iter().chain(new).any(|it| it.owner.is_some()));
        matches!(self, Self::Edit(edit) if edit.changes.iter().any(is_business))
    }

    /// Orders to trains are not undone; they are countermanded. What others were party to is final.
    pub(super) fn inverse(&self) -> Option<Self> {
        Some(match self {
            Self::Edit(edit) => Self::Edit(edit.inverse()),
            Self::Line(change) => Self::Line(change.inverse().into()),
            Self::Work { work, edit, is_ordered } => {
                Self::Work { work: work.clone(), edit: edit.clone(), is_ordered: !is_ordered }
            }
            Self::Join { edit, lines } => Self::Join {
                edit: edit.inverse(),
                lines: lines.iter().map(LineChange::inverse).collect(),
            },
            Self::Rules { old, new } => Self::Rules { old: new.clone(), new: old.clone() },
            Self::Deeds { tiles, is_purchase, price } => {
                Self::Deeds { tiles: tiles.clone(), is_purchase: !is_purchase, price: -price }
            }
            Self::Loan(sum) => Self::Loan(sum.saturating_neg()),
            &Self::Fares { old, new } => Self::Fares { old: new, new: old },
            Self::Hold(..)
            | Self::Reverse(_)
            | Self::Withdraw(_)
            | Self::Refusal(_)
            | Self::Takeover { .. } => return None,
        })
    }
}

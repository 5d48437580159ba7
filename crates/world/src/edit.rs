//! Reversible changes to a world.

use serde::{Deserialize, Serialize};

use crate::track::{Piece, PieceId};
use crate::{Station, StationId, Structure, Tile, TilePos, World};

/// Each holds the old value and the new one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Tile(TilePos, Tile, Tile),
    Structure(Option<Structure>, Option<Structure>),
    Piece(PieceId, Option<Piece>, Option<Piece>),
    Station(StationId, Option<Station>, Option<Station>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub changes: Vec<Change>,
    pub price: i64,
}

impl Edit {
    /// The pieces that it lays, changes or lifts, before and after.
    pub fn pieces(&self) -> impl Iterator<Item = (PieceId, Option<Piece>, Option<Piece>)> {
        self.changes.iter().filter_map(|change| match change {
            Change::Piece(id, old, new) => Some((*id, *old, *new)),
            _ => None,
        })
    }

    /// The edit that undoes this one, with a refund.
    pub fn inverse(&self) -> Self {
        let changes = self.changes.iter().rev().cloned().map(|change| match change {
            Change::Tile(at, old, new) => Change::Tile(at, new, old),
            Change::Structure(old, new) => Change::Structure(new, old),
            Change::Piece(id, old, new) => Change::Piece(id, new, old),
            Change::Station(id, old, new) => Change::Station(id, new, old),
        });
        Self { changes: changes.collect(), price: -self.price }
    }
}

impl World {
    /// Whether everything that an edit replaces is still as it was.
    pub fn suits(&self, edit: &Edit) -> bool {
        edit.changes.iter().all(|change| match change {
            Change::Tile(at, old, _) => self.tile(*at) == Some(*old),
            Change::Structure(old, _) => {
                old.is_none_or(|old| self.structure_at(old.at) == Some(old))
            }
            Change::Piece(id, old, _) => self.network().get(*id) == old.as_ref(),
            Change::Station(id, old, _) => self.station(*id) == old.as_ref(),
        })
    }

    /// Applies an edit that was planned on this very state.
    pub fn apply(&mut self, edit: &Edit) {
        for change in &edit.changes {
            match change {
                Change::Tile(at, _, new) => self.set_tile(*at, *new),
                Change::Structure(old, new) => {
                    old.iter().for_each(|old| self.take_structure(*old));
                    new.iter().for_each(|new| self.put_structure(*new));
                }
                Change::Piece(id, _, new) => self.set_piece(*id, *new),
                Change::Station(id, _, new) => {
                    set_slot(&mut self.stations, id.0 as usize, new.clone());
                }
            }
        }
        self.settle();
    }
}

/// Fills or empties one slot of a list whose indices are ids. Empty slots at its end are dropped,
/// so that undoing an addition also takes back its id.
pub fn set_slot<T>(slots: &mut Vec<Option<T>>, index: usize, value: Option<T>) -> Option<T> {
    if index >= slots.len() {
        slots.resize_with(index + 1, || None);
    }
    let old = std::mem::replace(&mut slots[index], value);
    while slots.last().is_some_and(Option::is_none) {
        slots.pop();
    }
    old
}

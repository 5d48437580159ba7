//! Reversible changes to a world.

use crate::road::{DeckBed, RoadSpan, Tramway};
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::track::{Bed, Piece, PieceId};
use crate::{Cover, Station, StationId, Structure, Tile, TilePos, TileRect, Town, World};

/// Each holds the old value and the new one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Tile(TilePos, Tile, Tile),
    Structure(Option<Structure>, Option<Structure>),
    Piece(PieceId, Option<Piece>, Option<Piece>),
    Station(StationId, Option<Station>, Option<Station>),
    Town(Option<Town>, Option<Town>),
    Span(Option<RoadSpan>, Option<RoadSpan>),
    Tramway(TilePos, Option<Tramway>, Option<Tramway>),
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

    /// The bridges and tunnels of roads that it takes away, and those that it brings.
    pub fn spans(&self) -> impl Iterator<Item = (Option<RoadSpan>, Option<RoadSpan>)> {
        self.changes.iter().filter_map(|change| match change {
            Change::Span(old, new) => Some((*old, *new)),
            _ => None,
        })
    }

    /// Round all the tiles whose roads, rails or stops it changes.
    pub fn street_area(&self) -> Option<TileRect> {
        let tiles = self.changes.iter().flat_map(|change| match change {
            Change::Tile(at, old, new) if old.ground.road() != new.ground.road() => vec![*at],
            Change::Tramway(at, ..) => vec![*at],
            Change::Span(old, new) => {
                old.iter().chain(new).flat_map(|span| [span.from, span.to]).collect()
            }
            Change::Station(_, old, new)
                if old.as_ref().map(|it| &it.stops) != new.as_ref().map(|it| &it.stops) =>
            {
                old.iter().chain(new).flat_map(|it| it.stops.clone()).collect()
            }
            _ => Vec::new(),
        });
        let corners = tiles.map(|at| [at; 2]).reduce(|[min, max], [at, _]| {
            [
                TilePos::new(min.x.min(at.x), min.y.min(at.y)),
                TilePos::new(max.x.max(at.x), max.y.max(at.y)),
            ]
        });
        corners.map(|[min, max]| TileRect::spanning(min, max))
    }

    fn changes_tile(&self, at: TilePos) -> bool {
        self.changes.iter().any(|change| matches!(change, Change::Tile(own, ..) if *own == at))
    }

    /// The edit that undoes this one, with a refund.
    pub fn inverse(&self) -> Self {
        let changes = self.changes.iter().rev().cloned().map(|change| match change {
            Change::Tile(at, old, new) => Change::Tile(at, new, old),
            Change::Structure(old, new) => Change::Structure(new, old),
            Change::Piece(id, old, new) => Change::Piece(id, new, old),
            Change::Station(id, old, new) => Change::Station(id, new, old),
            Change::Town(old, new) => Change::Town(new, old),
            Change::Span(old, new) => Change::Span(new, old),
            Change::Tramway(at, old, new) => Change::Tramway(at, new, old),
        });
        Self { changes: changes.collect(), price: -self.price }
    }
}

/// Many edits of land in a row, gathered into one that holds each tile once.
#[derive(Default)]
pub struct Stroke {
    tiles: BTreeMap<TilePos, (Tile, Tile)>,
    structures: BTreeMap<TilePos, (Option<Structure>, Option<Structure>)>,
    price: i64,
}

impl Stroke {
    /// A brush changes only tiles and structures.
    pub fn add(&mut self, edit: Edit) {
        self.price = self.price.saturating_add(edit.price);
        for change in edit.changes {
            if let Change::Tile(at, old, new) = change {
                self.tiles.entry(at).or_insert((old, new)).1 = new;
            } else if let Change::Structure(old, new) = change {
                old.iter().for_each(|old| {
                    self.structures.entry(old.at).or_insert((Some(*old), None)).1 = None
                });
                new.iter()
                    .for_each(|new| self.structures.entry(new.at).or_default().1 = Some(*new));
            }
        }
    }

    pub fn finish(self) -> Edit {
        let tiles = self.tiles.into_iter().map(|(at, (old, new))| Change::Tile(at, old, new));
        let structures =
            self.structures.into_values().map(|(old, new)| Change::Structure(old, new));
        Edit { changes: tiles.chain(structures).collect(), price: self.price }
    }
}

impl World {
    /// Whether everything that an edit replaces is still as it was, and its track still has room.
    pub fn suits(&self, edit: &Edit) -> bool {
        edit.changes.iter().all(|change| match change {
            Change::Tile(at, old, _) => self.tile(*at) == Some(*old),
            Change::Structure(old, _) => {
                old.is_none_or(|old| self.structure_at(old.at) == Some(old))
            }
            Change::Piece(id, old, new) => {
                self.network().get(*id) == old.as_ref()
                    && (old.is_some() || new.is_none_or(|new| self.has_room_for(&new, edit)))
            }
            Change::Town(old, new) => {
                old.iter().chain(new).take(1).all(|town| self.town_at(town.at) == old.as_ref())
            }
            Change::Station(id, old, _) => self.station(*id) == old.as_ref(),
            Change::Tramway(at, old, _) => self.tramway(*at) == *old,
            Change::Span(old, new) => {
                old.is_none_or(|old| self.spans_on(old.from).any(|it| it == old))
                    && new.is_none_or(|new| self.has_room_for_span(&new, edit))
            }
        })
    }

    /// A town may have built where track was lifted, on tiles that the lifting did not change.
    fn has_room_for(&self, piece: &Piece, edit: &Edit) -> bool {
        let is_taken = |tile: Tile| {
            tile.cover == Cover::BUILT || (tile.ground.is_road() && !piece.admits_road(tile))
        };

        piece.bed == Bed::Tunnel
            || piece
                .footprint()
                .iter()
                .all(|&at| !self.tile(at).is_some_and(is_taken) || edit.changes_tile(at))
    }

    fn has_room_for_span(&self, span: &RoadSpan, edit: &Edit) -> bool {
        span.decks().all(|deck| {
            let is_taken = |tile: Tile| {
                (tile.cover == Cover::BUILT && deck.bed(tile) != DeckBed::Tunnel)
                    || (tile.ground.is_road() && !deck.admits_road(tile))
            };
            !self.tile(deck.at).is_some_and(is_taken) || edit.changes_tile(deck.at)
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
                Change::Tramway(at, _, new) => self.set_tramway(*at, *new),
                Change::Span(old, new) => {
                    old.iter().for_each(|old| self.set_span(*old, false));
                    new.iter().for_each(|new| self.set_span(*new, true));
                }
                Change::Station(id, _, new) => {
                    set_slot(&mut self.stations, id.0 as usize, new.clone());
                    self.next_ids.station = self.next_ids.station.max(id.0 + 1);
                }
                Change::Town(old, new) => {
                    self.towns.retain(|town| Some(town) != old.as_ref());
                    if let Some(new) = new {
                        let place = self.towns.partition_point(|town| town.at < new.at);
                        self.towns.insert(place, new.clone());
                        self.next_ids.town = self.next_ids.town.max(new.id.0.saturating_add(1));
                    }
                }
            }
        }
        self.settle();
    }
}

/// Fills or empties one slot of a list whose indices are ids. Empty slots at its end are dropped,
/// so that undoing an addition leaves no trace.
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

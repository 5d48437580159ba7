//! What a player can ask to have built or pulled down.

use serde::{Deserialize, Serialize};

use super::{Refusal, Works, Yard};
use crate::track::{Bed, Piece, PieceId, Rules, SignalRule, Way};
use crate::{Cover, Ground, Station, StationId, Tile, TilePos, TileRect};

const PRICE_TO_LIFT: i64 = 50;
const PRICE_TO_CLEAR: i64 = 20;
/// For each tile and step of a structure.
const PRICE_TO_PULL_DOWN: i64 = 1_500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Track(Vec<Piece>),
    Yard(Yard),
    Rename(StationId, String),
    /// Takes a piece's platform if it has one, and else the piece.
    Lift(PieceId),
    /// Everything in an area: on and above the ground, or else in its tunnels.
    Demolish {
        area: TileRect,
        underground: bool,
    },
    Signal(Way, SignalRule),
    /// Makes the track between two switches one-way in this direction, or two-way again.
    OneWay(Way, bool),
}

impl Works<'_> {
    pub fn carry_out(&mut self, order: &Order) -> Result<(), Refusal> {
        match order {
            Order::Track(pieces) => {
                pieces.iter().try_for_each(|piece| self.lay(*piece).map(drop))?
            }
            Order::Yard(yard) => self.build_yard(yard)?,
            Order::Rename(id, name)
                if self.world.station(*id).is_some() && !name.trim().is_empty() =>
            {
                self.stations.insert(*id, Some(Station { name: name.trim().to_owned() }));
            }
            Order::Rename(..) => {}
            Order::Lift(id) => match self.piece(*id) {
                Some(piece) if piece.platform.is_some() => {
                    self.replace(*id, Some(Piece { platform: None, ..piece }))
                }
                _ => self.replace(*id, None),
            },
            Order::Demolish { area, underground } => {
                let tiles = area.intersection(self.world.area()).tiles();
                tiles.into_iter().try_for_each(|at| self.demolish(at, *underground))?;
            }
            Order::Signal(way, signal) => self.set_rules(*way, |rules| rules.signal = *signal),
            Order::OneWay(way, is_one_way) => {
                for way in self.world.network().plain_run(*way) {
                    self.set_one_way(way, *is_one_way);
                }
            }
        }
        Ok(())
    }

    pub fn set_one_way(&mut self, way: Way, is_one_way: bool) {
        self.set_rules(way, |rules| rules.is_barred = false);
        self.set_rules(way.reversed(), |rules| rules.is_barred = is_one_way);
    }

    fn set_rules(&mut self, way: Way, change: impl Fn(&mut Rules)) {
        if let Some(mut piece) = self.piece(way.piece()) {
            change(&mut piece.rules[usize::from(way.is_backward())]);
            self.pieces.insert(way.piece(), Some(piece));
        }
    }

    /// A station goes with its last platform.
    fn replace(&mut self, id: PieceId, new: Option<Piece>) {
        let Some(old) = self.piece(id) else { return };
        self.price += PRICE_TO_LIFT;
        self.pieces.insert(id, new);
        if let Some(platform) = old.platform {
            let mut pieces = self.world.network().at_station(platform.station).iter();
            if pieces.all(|&id| self.piece(id).is_none_or(|piece| piece.platform.is_none())) {
                self.stations.insert(platform.station, None);
            }
        }
    }

    fn demolish(&mut self, at: TilePos, underground: bool) -> Result<(), Refusal> {
        let is_meant =
            |piece: &Piece| (piece.bed == Bed::Tunnel) == underground && piece.runs_through(at);
        let pieces: Vec<PieceId> =
            self.pieces_on(at).filter(|(_, piece)| is_meant(piece)).map(|(id, _)| id).collect();
        pieces.iter().for_each(|&id| self.replace(id, None));
        let tile = self.tile(at)?;
        if underground || !pieces.is_empty() {
            return Ok(());
        }
        let structure = self.world.structure_at(at).filter(|_| tile.cover == Cover::BUILT);
        let catalogue = self.world.catalogue();
        for at in structure.map_or(TileRect::spanning(at, at), |s| s.footprint(catalogue)).tiles() {
            let tile = self.tile(at)?;
            let ground = if tile.ground.is_road() { Ground::default() } else { tile.ground };
            let cleared = Tile { ground, cover: Cover::BARE, ..tile };
            let storeys = structure.map_or(0, |s| i64::from(s.top(catalogue) - s.level));
            self.price +=
                i64::from(cleared != tile) * PRICE_TO_CLEAR + storeys * PRICE_TO_PULL_DOWN;
            self.tiles.insert(at, cleared);
        }
        self.razed.extend(structure);
        Ok(())
    }
}

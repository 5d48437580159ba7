//! The checks that every effect must pass, an undo too.

use ensen_world::limits::{MAX_PIECES, MAX_SPANS, MAX_STATIONS, MAX_STOPS, MAX_TOWNS};
use ensen_world::track::{Piece, PieceId, Rules};
use ensen_world::{Change, CompanyId, Edit, Obstacle, TilePos};

use super::{Actor, CommandError, Effect, LineChange};
use crate::dynamics::HAIR_M;
use crate::fleet::{Fleet, Tie, Vehicle};
use crate::game::Game;
use crate::ids::{LineId, VehicleId};
use crate::service::{Line, LineError};

/// The pieces that it lifts or whose signals it changes, as they are. A platform may come or go beside a train.
pub(super) fn relaid(edit: &Edit) -> impl Iterator<Item = (PieceId, Piece)> {
    let rails = |piece: Piece| -> (_, _, _, [Rules; 2]) {
        (piece.start, piece.shape, piece.rise, piece.rules)
    };
    edit.pieces().filter_map(move |(id, old, new)| {
        Some((id, old.filter(|&old| new.map(rails) != Some(rails(old)))?))
    })
}

impl Game {
    pub(super) fn check(&self, actor: Actor, effect: &Effect) -> Result<(), CommandError> {
        use CommandError::{Nothing, Outdated};
        let company = self.economy().company(actor.company()).ok_or(CommandError::NotYours)?;
        match effect {
            Effect::Edit(edit) => {
                (!edit.changes.is_empty()).ok_or(Nothing)?;
                self.world.suits(edit).ok_or(Outdated)?;
                self.check_trains(edit)?;
                self.check_stations(edit, &[])?;
                self.check_limits(edit)?;
            }
            Effect::Work { work, edit, is_ordered } => {
                self.check_work(work, *is_ordered)?;
                if *is_ordered {
                    self.check_stations(edit, &[])?;
                }
            }
            Effect::Join { edit, lines } => {
                let is_as_it_was =
                    |change: &LineChange| self.line(change.id) == change.old.as_ref();
                (self.world.suits(edit) && lines.iter().all(is_as_it_was)).ok_or(Outdated)?;
                self.check_stations(edit, lines)?;
            }
            Effect::Line(change) => {
                (change.old != change.new || change.bought[0] != change.bought[1])
                    .ok_or(Nothing)?;
                (self.line(change.id) == change.old.as_ref()).ok_or(Outdated)?;
                if let Some(line) = &change.new {
                    line.check(&self.world)?;
                    self.check_line(change.id, line)?;
                }
                self.state.lines.check(change.id, change.owner, change.new.as_ref())?;
            }
            Effect::Rules { old, new } => {
                (old != new).ok_or(Nothing)?;
                (self.rules() == &**old).ok_or(Outdated)?;
                new.fault_on(&self.world).map_or(Ok(()), Err)?;
            }
            Effect::Deeds { tiles, is_purchase, .. } => {
                (!tiles.is_empty()).ok_or(Nothing)?;
                let seller = (!is_purchase).then_some(actor.company());
                tiles.iter().all(|&at| self.economy().land_owner(at) == seller).ok_or(Outdated)?;
            }
            &Effect::Loan(sum) => {
                (sum != 0).ok_or(Nothing)?;
                (sum >= -company.loan).ok_or(Outdated)?;
                (sum <= self.rules().credit.saturating_sub(company.loan).max(0))
                    .ok_or(CommandError::NoCredit)?;
            }
            &Effect::Fares { old, new } => {
                (old != new).ok_or(Nothing)?;
                (old == company.fares).ok_or(Outdated)?;
            }
            &Effect::Refusal(made) => {
                (actor.company() == CompanyId::PLAYER).ok_or(CommandError::NotYours)?;
                self.open_offers().iter().any(|it| it.made == made).ok_or(Nothing)?;
            }
            Effect::Takeover { .. } => {}
            &Effect::Hold(id, _) => _ = self.own_vehicle(actor, id)?,
            &Effect::Withdraw(id) => self.own_vehicle(actor, id)?.place.is_some().ok_or(Nothing)?,
            &Effect::Reverse(id) => {
                let vehicle = self.own_vehicle(actor, id)?;
                vehicle.tie.is_none().ok_or(CommandError::Coupled)?;
                vehicle
                    .place
                    .iter()
                    .flat_map(|run| run.ways())
                    .all(|way| !way.piece().is_lane())
                    .ok_or(CommandError::InStreet)?;
                vehicle
                    .place
                    .as_ref()
                    .is_some_and(|run| run.motion.speed == 0.0)
                    .ok_or(CommandError::NotStanding)?;
            }
        }
        let short = effect.price().saturating_sub(company.cash);
        (effect.price() <= 0 || short <= 0).ok_or(CommandError::TooDear(short))
    }

    fn own_vehicle(&self, actor: Actor, id: VehicleId) -> Result<&Vehicle, CommandError> {
        let vehicle = self.fleet().get(id).ok_or(CommandError::Nothing)?;
        actor.may_change(vehicle.owner).then_some(vehicle).ok_or(CommandError::NotYours)
    }

    /// Against the other lines.
    pub(super) fn check_line(&self, id: LineId, line: &Line) -> Result<(), LineError> {
        let others = || self.lines().filter(|(other, _)| *other != id).map(|(_, line)| line);
        others().all(|other| other.name != line.name).ok_or(LineError::NameTaken)?;
        let is_pulled = |host: &Line| line.legs_shared_with(host).iter().all(Option::is_some);
        (line.formation.cars > 0
            || line.coupled_to.and_then(|it| self.line(it)).is_none_or(is_pulled))
        .ok_or(LineError::Cars)?;
        let trains: usize = others().chain([line]).map(|line| usize::from(line.trains)).sum();
        let bought = usize::from(line.trains).saturating_sub(self.fleet().roster(id).len());
        let has_room = usize::from(id.0) < Line::MAX_LINES
            && trains <= Line::MAX_TRAINS_IN_ALL
            && self.state.next_ids.vehicle as usize + bought <= Fleet::MAX_EVER_BOUGHT;
        has_room.ok_or(LineError::TooMany)
    }

    fn check_limits(&self, edit: &Edit) -> Result<(), CommandError> {
        let new_towns = edit
            .changes
            .iter()
            .filter(|change| matches!(change, Change::Town(None, Some(_))))
            .count();
        let is_over = |change: &Change| match change {
            Change::Station(id, _, new) => {
                id.0 as usize >= MAX_STATIONS
                    || new.as_ref().is_some_and(|it| it.stops.len() > MAX_STOPS)
            }
            Change::Piece(id, ..) => id.0 as usize >= MAX_PIECES,
            _ => false,
        };
        let new_spans = edit.spans().filter(|(old, _)| old.is_none()).count();
        let has_room = (new_spans == 0 || self.world.spans().count() + new_spans <= MAX_SPANS)
            && !edit.changes.iter().any(is_over)
            && self.world.towns().len() + new_towns <= MAX_TOWNS;
        has_room.ok_or(Obstacle::OutOfRange.at(TilePos::default()).into())
    }

    pub(super) fn check_trains(&self, edit: &Edit) -> Result<(), CommandError> {
        for (id, old) in relaid(edit) {
            if let Some(holder) = self.rail().holder(id).filter(|&it| self.is_committed_to(it, id))
            {
                return Err(CommandError::TrainTooNear(holder, old.start.tile()));
            }
        }
        Ok(())
    }

    /// None may close that a line calls at, but for lines that change too.
    fn check_stations(&self, edit: &Edit, changing: &[LineChange]) -> Result<(), CommandError> {
        let lines = || self.lines().filter(|(id, _)| changing.iter().all(|it| it.id != *id));
        for change in &edit.changes {
            if let Change::Station(station, _, None) = change
                && let Some((line, _)) =
                    lines().find(|(_, line)| line.stops.iter().any(|s| s.station == *station))
            {
                return Err(CommandError::StationInUse(*station, line));
            }
        }
        Ok(())
    }

    /// Whether a train is on a piece, or could not stop short of it.
    pub(super) fn is_committed_to(&self, train: VehicleId, piece: PieceId) -> bool {
        let has_guest = matches!(self.fleet()[train].tie, Some(Tie::Hosts(_)));
        has_guest
            || self.fleet().run(train).is_some_and(|run| {
                let reach = run.motion.stopping_point() - HAIR_M;
                run.motion
                    .sections()
                    .iter()
                    .any(|section| section.tag.piece() == piece && section.start() < reach)
            })
    }
}

//! Everything that a player can do to a game. A command is planned first, which gives its price or
//! the reason why not; previews show that same plan.

use ensen_world::limits::{MAX_STATIONS, MAX_TOWNS};
use ensen_world::track::{Piece, PieceId, Rules};
use ensen_world::{
    Change, Edit, Obstacle, Order, Refusal, StationId, TilePos, TileRect, Works, set_slot,
};
use serde::{Deserialize, Serialize};

use crate::dynamics::HAIR_M;
use crate::game::digest;
use crate::replan::Disturbance;
use crate::{
    Brief, BriefError, Company, Game, Heading, Line, LineError, LineId, Plan, PlanError, TrainId,
};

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

impl Game {
    /// The id for a new line.
    pub fn next_line(&self) -> LineId {
        LineId(self.state.lines.len() as u16)
    }

    pub fn prepare(&self, command: &Command) -> Result<Planned, CommandError> {
        let mut planned = match command {
            Command::Build(order) => {
                let mut works = if self.is_editing {
                    Works::on(&self.world)
                } else {
                    Works::for_company(&self.world)
                };
                works.carry_out(order)?;
                Planned::Edit(works.finish())
            }
            Command::SetLine(id, new) => self.prepare_line(*id, new)?,
            Command::Hold(id, is_held) => Planned::Hold(*id, *is_held),
            Command::Reverse(id) => Planned::Reverse(*id),
            Command::Withdraw(id) => Planned::Withdraw(*id),
            Command::SetBrief(_) if !self.is_editing => return Err(CommandError::EditorOnly),
            Command::SetBrief(new) => {
                Planned::Brief { old: Box::new(self.state.brief.clone()), new: new.clone() }
            }
            Command::BuyLand(area) => self.prepare_deeds(*area, true),
            Command::SellLand(area) => self.prepare_deeds(*area, false),
            Command::Borrow(sum) => Planned::Loan((*sum).max(-self.state.company.loan)),
            Command::SetFares(percent) => {
                let new = (*percent).clamp(*Company::FARES.start(), *Company::FARES.end());
                Planned::Fares { old: self.state.company.fares, new }
            }
            Command::Revert(planned) => Planned::clone(planned),
        };
        // An undo gives back what was paid, wherever it is asked for.
        if let Planned::Edit(Edit { price, .. }) | Planned::Line { price, .. } = &mut planned
            && self.is_editing
            && !matches!(command, Command::Revert(_))
        {
            *price = 0;
        }
        self.check(&planned)?;
        Ok(planned)
    }

    fn prepare_line(&self, id: LineId, new: &Option<Line>) -> Result<Planned, CommandError> {
        let old = self.line(id).cloned();
        if let Some(line) = new {
            line.check(&self.world)?;
            let is_new_stock =
                old.as_ref().is_none_or(|old| old.formation.stock != line.formation.stock);
            if is_new_stock && !self.is_editing && !self.state.brief.offers(line.formation.stock) {
                return Err(LineError::NotOffered.into());
            } else if self.lines().any(|(other, its)| other != id && its.name == line.name) {
                return Err(LineError::NameTaken.into());
            } else if usize::from(id.0) >= Line::MAX_LINES
                || self
                    .lines()
                    .filter(|(other, _)| *other != id)
                    .map(|(_, its)| its)
                    .chain([line])
                    .map(|line| usize::from(line.trains))
                    .sum::<usize>()
                    > Line::MAX_TRAINS_IN_ALL
            {
                return Err(LineError::TooMany.into());
            }
            // A line that is broken already may be changed in any way, to mend it.
            if self.plan(id).is_none_or(|plan| plan.is_ok()) {
                Plan::check(line, &self.world, &self.layout).map_err(CommandError::Route)?;
            }
        }
        let fleet = |line: &Option<Line>| {
            line.as_ref().map_or(0, |line| {
                line.formation.price(self.world.catalogue()) * i64::from(line.trains)
            })
        };
        Ok(Planned::Line { id, price: fleet(new) - fleet(&old), old, new: new.clone() })
    }

    /// The checks that an undo must pass too.
    fn check(&self, planned: &Planned) -> Result<(), CommandError> {
        match planned {
            Planned::Edit(edit) if edit.changes.is_empty() => return Err(CommandError::Nothing),
            Planned::Edit(edit) if !self.world.suits(edit) => return Err(CommandError::Outdated),
            Planned::Edit(edit) => self.check_safety(edit)?,
            Planned::Line { old, new, .. } if old == new => return Err(CommandError::Nothing),
            Planned::Line { id, old, .. } if self.line(*id) != old.as_ref() => {
                return Err(CommandError::Outdated);
            }
            Planned::Line { new, .. } => new.iter().try_for_each(|line| line.check(&self.world))?,
            Planned::Brief { old, new } if old == new => return Err(CommandError::Nothing),
            Planned::Brief { new, .. } => new.faults().next().map_or(Ok(()), Err)?,
            Planned::Deeds { tiles, .. } if tiles.is_empty() => return Err(CommandError::Nothing),
            Planned::Deeds { tiles, is_purchase, .. }
                if tiles.iter().any(|&at| self.owns_land(at) == *is_purchase) =>
            {
                return Err(CommandError::Outdated);
            }
            Planned::Loan(0) => return Err(CommandError::Nothing),
            Planned::Loan(sum)
                if *sum
                    > self.state.brief.credit.saturating_sub(self.state.company.loan).max(0) =>
            {
                return Err(CommandError::NoCredit);
            }
            Planned::Fares { old, new } if old == new => return Err(CommandError::Nothing),
            Planned::Deeds { .. } | Planned::Loan(_) | Planned::Fares { .. } => {}
            Planned::Hold(id, _) => drop(self.train(*id).ok_or(CommandError::Nothing)?),
            Planned::Withdraw(id) => drop(self.run(*id).ok_or(CommandError::Nothing)?),
            Planned::Reverse(id) => {
                self.run(*id)
                    .filter(|run| run.motion.speed == 0.0)
                    .ok_or(CommandError::NotStanding)?;
            }
        }
        let short = planned.price().saturating_sub(self.money());
        if planned.price() > 0 && short > 0 { Err(CommandError::TooDear(short)) } else { Ok(()) }
    }

    fn check_safety(&self, edit: &Edit) -> Result<(), CommandError> {
        for (id, old, new) in edit.pieces() {
            let Some((old, holder)) = old.zip(self.layout.holder(id)) else { continue };
            // A platform may come or go beside a train, but rails and signals must stay as they are.
            let rails = |piece: Piece| -> (_, _, _, [Rules; 2]) {
                (piece.start, piece.shape, piece.rise, piece.rules)
            };
            if new.map(rails) != Some(rails(old)) && self.is_committed_to(holder, id) {
                return Err(CommandError::TrainTooNear(holder, old.start.tile()));
            }
        }
        let new_towns = edit
            .changes
            .iter()
            .filter(|change| matches!(change, Change::Town(None, Some(_))))
            .count();
        let is_over = |change: &Change| matches!(change, Change::Station(id, ..) if id.0 as usize >= MAX_STATIONS);
        if edit.changes.iter().any(is_over) || self.world.towns().len() + new_towns > MAX_TOWNS {
            return Err(Refusal { why: Obstacle::OutOfRange, at: TilePos::default() }.into());
        }
        for change in &edit.changes {
            if let Change::Station(station, _, None) = change
                && let Some((line, _)) =
                    self.lines().find(|(_, line)| line.stops.iter().any(|s| s.station == *station))
            {
                return Err(CommandError::StationInUse(*station, line));
            }
        }
        Ok(())
    }

    /// Whether a train is on a piece, or could not stop short of it.
    fn is_committed_to(&self, train: TrainId, piece: PieceId) -> bool {
        self.run(train).is_some_and(|run| {
            let reach = run.motion.stopping_point() - HAIR_M;
            run.motion
                .sections()
                .iter()
                .any(|section| section.tag.piece() == piece && section.start() < reach)
        })
    }

    /// Carries out a command, and gives the one that undoes it.
    pub fn apply(&mut self, command: &Command) -> Result<Option<Command>, CommandError> {
        let planned = self.prepare(command)?;
        let inverse = planned.inverse();
        let digests = || [digest(&Some(&planned), 0), digest(&inverse, 0)];
        if let Some(heading) = planned.heading() {
            self.state.company.book(heading, -planned.price());
        }
        match &planned {
            Planned::Edit(edit) if edit.pieces().next().is_none() => self.world.apply(edit),
            Planned::Edit(edit) => {
                self.world.apply(edit);
                edit.pieces().for_each(|(id, ..)| self.layout.update(self.world.network(), id));
                let ends = |(id, old, new): (PieceId, Option<Piece>, Option<Piece>)| {
                    new.or(old).map(|piece| (id, [piece.end(), piece.start.reversed()]))
                };
                let pieces = edit.pieces().filter_map(ends).collect();
                self.disturb(Disturbance::Track(pieces), digests());
            }
            Planned::Line { id, new, .. } => {
                set_slot(&mut self.state.lines, usize::from(id.0), new.clone());
                self.disturb(Disturbance::Line(*id), digests());
            }
            Planned::Brief { new, .. } => self.state.brief = Brief::clone(new),
            Planned::Deeds { tiles, is_purchase, .. } => {
                self.state.company.convey(tiles, *is_purchase)
            }
            Planned::Loan(sum) => self.state.company.borrow(*sum),
            Planned::Fares { new, .. } => self.state.company.fares = *new,
            &Planned::Hold(id, is_held) => {
                let train = self.state.train_mut(id);
                (train.is_held, train.asleep_until) = (is_held, 0);
            }
            Planned::Withdraw(id) => self.withdraw(*id),
            Planned::Reverse(id) => self.turn_back(*id),
        }
        Ok(inverse.map(|inverse| Command::Revert(Box::new(inverse))))
    }

    /// `digests` are of the change and of its inverse.
    fn disturb(&mut self, disturbance: Disturbance, [change, inverse]: [u64; 2]) {
        let pending = &mut self.state.disturbances;
        if pending.pop_if(|(_, taken_back_by)| *taken_back_by == change).is_none() {
            pending.push((disturbance, inverse));
        }
    }

    fn withdraw(&mut self, id: TrainId) {
        self.stable(id);
        let tick = self.state.clock.tick;
        let train = self.state.train_mut(id);
        // Long enough for those that waited for it to get going.
        (train.slot, train.wait, train.asleep_until) =
            (None, Some(crate::Wait::Spacing), tick + 20 * crate::TICKS_PER_SECOND);
        self.state.jams.retain(|jam| !jam.trains.contains(&id));
    }
}

//! Everything that a player can do to a game. A command is planned first, which gives its price or
//! the reason why not; previews show that same plan.

use ensen_world::track::{Piece, PieceId, Rules};
use ensen_world::{Change, Edit, Order, Refusal, StationId, TilePos, Works, set_slot};
use serde::{Deserialize, Serialize};

use crate::dynamics::HAIR_M;
use crate::game::digest;
use crate::replan::Disturbance;
use crate::{Game, Line, LineError, LineId, Plan, PlanError, TrainId};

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
    /// Puts back what another command changed.
    Revert(Box<Planned>),
}

/// What a command comes down to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Planned {
    Edit(Edit),
    Line { id: LineId, old: Option<Line>, new: Option<Line>, price: i64 },
    Hold(TrainId, bool),
    Reverse(TrainId),
    Withdraw(TrainId),
}

impl Planned {
    pub fn price(&self) -> i64 {
        match self {
            Self::Edit(Edit { price, .. }) | Self::Line { price, .. } => *price,
            _ => 0,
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
    #[error("the line cannot run")]
    Route(PlanError),
    #[error("a train is on the track at {1}, or too near to stop")]
    TrainTooNear(TrainId, TilePos),
    #[error("a line still calls at this station")]
    StationInUse(StationId, LineId),
    #[error("that costs {0} more than there is")]
    TooDear(i64),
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
        let planned = match command {
            Command::Build(order) => {
                let mut works = Works::on(&self.world);
                works.carry_out(order)?;
                Planned::Edit(works.finish())
            }
            Command::SetLine(id, new) => self.prepare_line(*id, new)?,
            Command::Hold(id, is_held) => Planned::Hold(*id, *is_held),
            Command::Reverse(id) => Planned::Reverse(*id),
            Command::Withdraw(id) => Planned::Withdraw(*id),
            Command::Revert(planned) => Planned::clone(planned),
        };
        self.check(&planned)?;
        Ok(planned)
    }

    fn prepare_line(&self, id: LineId, new: &Option<Line>) -> Result<Planned, CommandError> {
        let old = self.line(id).cloned();
        if let Some(line) = new {
            line.check(&self.world)?;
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
            Planned::Hold(id, _) => drop(self.train(*id).ok_or(CommandError::Nothing)?),
            Planned::Withdraw(id) => drop(self.run(*id).ok_or(CommandError::Nothing)?),
            Planned::Reverse(id) => {
                self.run(*id)
                    .filter(|run| run.motion.speed == 0.0)
                    .ok_or(CommandError::NotStanding)?;
            }
        }
        let short = planned.price().saturating_sub(self.state.money);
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
        let digests = [digest(&Some(&planned), 0), digest(&inverse, 0)];
        self.state.money = self.state.money.saturating_sub(planned.price());
        match planned {
            Planned::Edit(edit) => {
                self.world.apply(&edit);
                edit.pieces().for_each(|(id, ..)| self.layout.update(self.world.network(), id));
                let ends = |(id, old, new): (PieceId, Option<Piece>, Option<Piece>)| {
                    new.or(old).map(|piece| (id, [piece.end(), piece.start.reversed()]))
                };
                let pieces = edit.pieces().filter_map(ends).collect();
                self.disturb(Disturbance::Track(pieces), digests);
            }
            Planned::Line { id, new, .. } => {
                set_slot(&mut self.state.lines, usize::from(id.0), new);
                self.disturb(Disturbance::Line(id), digests);
            }
            Planned::Hold(id, is_held) => {
                let train = self.state.train_mut(id);
                (train.is_held, train.asleep_until) = (is_held, 0);
            }
            Planned::Withdraw(id) => self.withdraw(id),
            Planned::Reverse(id) => self.turn_back(id),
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

/// Undo and redo, of any number of steps.
#[derive(Default)]
pub struct History {
    done: Vec<Command>,
    undone: Vec<Command>,
}

impl History {
    pub fn apply(&mut self, game: &mut Game, command: &Command) -> Result<(), CommandError> {
        if let Some(inverse) = game.apply(command)? {
            self.done.push(inverse);
            self.undone.clear();
        }
        Ok(())
    }

    /// A step that is refused stays, to be tried again.
    pub fn undo(&mut self, game: &mut Game) -> Result<(), CommandError> {
        step(game, &mut self.done, &mut self.undone)
    }

    pub fn redo(&mut self, game: &mut Game) -> Result<(), CommandError> {
        step(game, &mut self.undone, &mut self.done)
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }
}

fn step(
    game: &mut Game,
    from: &mut Vec<Command>,
    to: &mut Vec<Command>,
) -> Result<(), CommandError> {
    to.extend(game.apply(from.last().ok_or(CommandError::Nothing)?)?);
    from.pop();
    Ok(())
}

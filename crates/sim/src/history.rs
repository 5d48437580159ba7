//! Undo and redo, of any number of steps.

use ensen_world::{Brush, Order, Stroke};

use crate::{Command, CommandError, Game, Planned};

/// What a step did, for the list that shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Track,
    Station,
    Loop,
    Signal,
    Demolition,
    Renaming,
    Brush(Brush),
    Structure,
    Sale,
    Trees,
    Road,
    Town,
    Paste,
    Move,
    Line,
    Scenario,
    Land,
    Loan,
    Fares,
}

impl Command {
    fn action(&self) -> Action {
        match self {
            Self::Build(order) => match order {
                Order::Track(_) => Action::Track,
                Order::Yard(yard) if yard.platforms.is_some() => Action::Station,
                Order::Yard(_) => Action::Loop,
                Order::Rename(..) | Order::NameTown(..) => Action::Renaming,
                Order::Lift(_) | Order::Demolish { .. } => Action::Demolition,
                Order::Signal(..) | Order::OneWay(..) => Action::Signal,
                Order::Brush(dab) => Action::Brush(dab.brush),
                Order::Raise { .. } => Action::Structure,
                Order::Sell(_) => Action::Sale,
                Order::Plant { .. } => Action::Trees,
                Order::Road { .. } => Action::Road,
                Order::FoundTown(_) => Action::Town,
                Order::Paste(paste) if paste.moved_from.is_some() => Action::Move,
                Order::Paste(_) => Action::Paste,
            },
            Self::SetBrief(_) => Action::Scenario,
            Self::BuyLand(_) | Self::SellLand(_) => Action::Land,
            Self::Borrow(_) => Action::Loan,
            Self::SetFares(_) => Action::Fares,
            _ => Action::Line,
        }
    }
}

type Step = (Action, Command);

#[derive(Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// The brush stroke under way, which is the latest step.
    stroke: Option<(Action, Stroke)>,
}

impl History {
    /// The dabs of one stroke make one step.
    pub fn apply(&mut self, game: &mut Game, command: &Command) -> Result<(), CommandError> {
        let dab = if let Command::Build(Order::Brush(dab)) = command { Some(dab) } else { None };
        if dab.is_none_or(|dab| dab.count == 0) {
            self.end_stroke();
        }
        let Some(inverse) = game.apply(command)? else { return Ok(()) };
        self.undone.clear();
        if let (Some(_), Command::Revert(planned)) = (dab, &inverse)
            && let Planned::Edit(edit) = &**planned
        {
            self.stroke.get_or_insert((command.action(), Stroke::default())).1.add(edit.inverse());
        } else {
            self.done.push((command.action(), inverse));
        }
        Ok(())
    }

    /// Carries out all of some commands, each as a step, or else none.
    pub fn apply_all(&mut self, game: &mut Game, commands: &[Command]) -> Result<(), CommandError> {
        let is_refusal = |error: &CommandError| *error != CommandError::Nothing;
        let mut trial = game.clone();
        if let Some(error) =
            commands.iter().find_map(|command| trial.apply(command).err().filter(is_refusal))
        {
            return Err(error);
        }
        commands
            .iter()
            .find_map(|command| self.apply(game, command).err().filter(is_refusal))
            .map_or(Ok(()), Err)
    }

    fn end_stroke(&mut self) {
        if let Some((action, stroke)) = self.stroke.take() {
            self.done.push((
                action,
                Command::Revert(Box::new(Planned::Edit(stroke.finish().inverse()))),
            ));
        }
    }

    /// A step that is refused stays, to be tried again, unless it can never be taken.
    pub fn undo(&mut self, game: &mut Game) -> Result<(), CommandError> {
        self.end_stroke();
        step(game, &mut self.done, &mut self.undone)
    }

    pub fn redo(&mut self, game: &mut Game) -> Result<(), CommandError> {
        step(game, &mut self.undone, &mut self.done)
    }

    /// What [`History::undo`] would carry out.
    pub fn next_undo(&mut self) -> Option<&Command> {
        self.end_stroke();
        self.done.last().map(|(_, command)| command)
    }

    pub fn next_redo(&self) -> Option<&Command> {
        self.undone.last().map(|(_, command)| command)
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty() || self.stroke.is_some()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Oldest first.
    pub fn done(&self) -> impl Iterator<Item = Action> {
        self.done.iter().map(|step| step.0).chain(self.stroke.iter().map(|stroke| stroke.0))
    }

    /// In the order that they would be redone.
    pub fn undone(&self) -> impl Iterator<Item = Action> {
        self.undone.iter().rev().map(|step| step.0)
    }

    /// The memory that the latest step keeps for the land and things that it changed.
    pub fn bytes_of_last_step(&mut self) -> usize {
        self.end_stroke();
        match self.done.last() {
            Some((_, Command::Revert(planned))) => match &**planned {
                Planned::Edit(edit) => edit.changes.capacity() * size_of::<ensen_world::Change>(),
                _ => 0,
            },
            _ => 0,
        }
    }
}

fn step(game: &mut Game, from: &mut Vec<Step>, to: &mut Vec<Step>) -> Result<(), CommandError> {
    let (action, command) = from.last().ok_or(CommandError::Nothing)?;
    let outcome =
        game.apply(command).map(|inverse| to.extend(inverse.map(|inverse| (*action, inverse))));
    if matches!(outcome, Ok(()) | Err(CommandError::Outdated)) {
        from.pop();
    }
    outcome
}

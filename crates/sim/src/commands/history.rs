//! Undo and redo, of any number of steps. One action of the player's is one step.

use ensen_world::{Order, Stroke};

use super::{Actor, Command, CommandError, Effect, Step, Undo};
use crate::game::Game;

struct Entry {
    step: Step,
    /// In the order that they are to be used.
    undos: Vec<Undo>,
}

#[derive(Default)]
pub struct History {
    done: Vec<Entry>,
    undone: Vec<Entry>,
    /// The brush stroke under way, which is the latest step.
    stroke: Option<(Step, Undo, Stroke)>,
}

impl History {
    /// The dabs of one stroke make one step.
    pub fn apply(
        &mut self,
        game: &mut Game,
        actor: Actor,
        command: &Command,
    ) -> Result<(), CommandError> {
        let dab = if let Command::Build(Order::Brush(dab)) = command { Some(dab) } else { None };
        if dab.is_none_or(|dab| dab.count == 0) {
            self.end_stroke();
        }
        let Some(undo) = game.apply(actor, command)? else { return Ok(()) };
        self.undone.clear();
        let step = Step::of(command, undo.effect(), game.world());
        if let (Some(_), Effect::Edit(edit)) = (dab, undo.effect()) {
            let dab = edit.inverse();
            let (.., stroke) = match &mut self.stroke {
                Some(going) => {
                    going.1.extend(undo);
                    going
                }
                None => self.stroke.insert((step, undo, Stroke::default())),
            };
            stroke.add(dab);
        } else {
            self.done.push(Entry { step, undos: vec![undo] });
        }
        Ok(())
    }

    /// Carries out all of some commands as one step, or else none.
    pub fn apply_all(
        &mut self,
        game: &mut Game,
        actor: Actor,
        commands: &[Command],
    ) -> Result<(), CommandError> {
        self.end_stroke();
        let (mut trial, mut undos, mut steps) = (game.clone(), Vec::new(), Vec::new());
        for command in commands {
            match trial.apply(actor, command) {
                Ok(Some(undo)) => {
                    steps.push(Step::of(command, undo.effect(), trial.world()));
                    undos.insert(0, undo);
                }
                Ok(None) | Err(CommandError::Nothing) => {}
                Err(error) => return Err(error),
            }
        }
        *game = trial;
        if let Some(step) = steps.into_iter().reduce(Step::then) {
            self.undone.clear();
            self.done.push(Entry { step, undos });
        }
        Ok(())
    }

    fn end_stroke(&mut self) {
        if let Some((step, undo, stroke)) = self.stroke.take() {
            self.done.push(Entry {
                step,
                undos: vec![undo.with_effect(Effect::Edit(stroke.finish().inverse()))],
            });
        }
    }

    /// A step that is refused stays, to be tried again, unless it can never be taken.
    pub fn undo(&mut self, game: &mut Game) -> Result<(), CommandError> {
        self.end_stroke();
        take_step(game, &mut self.done, &mut self.undone)
    }

    pub fn redo(&mut self, game: &mut Game) -> Result<(), CommandError> {
        take_step(game, &mut self.undone, &mut self.done)
    }

    /// What [`History::undo`] would do first.
    pub fn next_undo(&mut self) -> Option<&Effect> {
        self.end_stroke();
        Some(self.done.last()?.undos[0].effect())
    }

    pub fn next_redo(&self) -> Option<&Effect> {
        Some(self.undone.last()?.undos[0].effect())
    }

    /// For a game that has been put back as it was after so many steps.
    pub fn forget_after(&mut self, steps: usize) {
        self.end_stroke();
        self.done.truncate(steps);
        self.undone.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty() || self.stroke.is_some()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Oldest first.
    pub fn done(&self) -> impl Iterator<Item = &Step> {
        self.done.iter().map(|entry| &entry.step).chain(self.stroke.iter().map(|stroke| &stroke.0))
    }

    /// In the order that they would be redone.
    pub fn undone(&self) -> impl Iterator<Item = &Step> {
        self.undone.iter().rev().map(|entry| &entry.step)
    }

    /// The memory that the latest step keeps for the land and things that it changed.
    pub fn bytes_of_last_step(&mut self) -> usize {
        match self.next_undo() {
            Some(Effect::Edit(edit)) => edit.changes.capacity() * size_of::<ensen_world::Change>(),
            _ => 0,
        }
    }
}

/// All of a step, or none of it.
fn take_step(
    game: &mut Game,
    from: &mut Vec<Entry>,
    to: &mut Vec<Entry>,
) -> Result<(), CommandError> {
    let mut entry = from.pop().ok_or(CommandError::Nothing)?;
    for index in 0..entry.undos.len() {
        let Err(error) = game.undo(&mut entry.undos[index]) else { continue };
        // Nothing has happened since, so these are not refused.
        let is_whole = entry.undos[..index].iter_mut().rev().all(|undo| game.undo(undo).is_ok());
        if is_whole && error != CommandError::Outdated {
            from.push(entry);
        }
        return Err(error);
    }
    entry.undos.reverse();
    to.push(entry);
    Ok(())
}

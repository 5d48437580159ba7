//! Tools and panels only ask for changes to the game. This alone makes them.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ensen_sim::{Command, CommandError};

use super::{Draft, Recorder, Session};
use crate::game::platform::Interface;
use crate::game::widgets::{Notices, Texts};

pub fn plugin(app: &mut App) {
    app.add_message::<Request>()
        .add_message::<Answered>()
        .add_systems(EguiPrimaryContextPass, carry_out.in_set(Interface::CarryOut));
}

#[derive(Message, Debug, PartialEq)]
pub enum Request {
    Do(Box<Command>),
    /// As one step. If one is refused, so are all.
    All(Vec<Command>),
    /// The commands for it could not be made.
    Refused(CommandError),
    Undo,
    Redo,
    BeginDraft,
    CommitDraft,
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Do(Box::new(command))
    }
}

impl From<Vec<Command>> for Request {
    fn from(commands: Vec<Command>) -> Self {
        <[Command; 1]>::try_from(commands).map_or_else(Self::All, |[only]| only.into())
    }
}

#[derive(Message)]
pub enum Answered {
    Done(Box<Command>),
    Refused,
}

fn carry_out(
    mut requests: ResMut<Messages<Request>>,
    mut session: ResMut<Session>,
    mut notices: ResMut<Notices>,
    mut answers: MessageWriter<Answered>,
    (texts, recorder): (Res<Texts>, Res<Recorder>),
) {
    for request in requests.drain() {
        match session.answer(&request, &recorder) {
            Ok(()) => {
                notices.forget_refusal();
                if let Request::Do(command) = request {
                    answers.write(Answered::Done(command));
                }
            }
            Err(CommandError::Nothing) => {}
            Err(error) => {
                answers.write(Answered::Refused);
                notices
                    .refuse(texts.refusal(&session.game, error), error.place(session.game.world()));
            }
        }
    }
}

impl Session {
    pub fn answer(&mut self, request: &Request, recorder: &Recorder) -> Result<(), CommandError> {
        let Self { game, history, draft, actor, .. } = self;
        let steps = history.done().count();
        match request {
            Request::Do(command) => {
                recorder.note(game, command);
                history.apply(game, *actor, command)?;
            }
            Request::All(commands) => {
                history.apply_all(game, *actor, commands)?;
                for command in commands {
                    recorder.note(game, command);
                }
            }
            Request::Refused(error) => return Err(*error),
            Request::Undo if draft.as_ref().is_some_and(|draft| steps <= draft.settled_steps) => {
                return Err(CommandError::Nothing);
            }
            Request::Undo => history.undo(game)?,
            Request::Redo => history.redo(game)?,
            Request::BeginDraft => {
                _ = draft.get_or_insert_with(|| Draft {
                    before: game.clone(),
                    settled_steps: steps,
                    saved_steps: 0,
                })
            }
            Request::CommitDraft => *draft = None,
        }
        self.changes += 1;
        if !matches!(request, Request::Do(_) | Request::All(_)) {
            recorder.start_over(self);
        }
        Ok(())
    }
}

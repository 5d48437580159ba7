//! The game in play. Tools and panels only ask for changes; this alone makes them.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ensen_sim::{Command, CommandError, Game, History};

use super::Interface;
use super::ui::{Notices, Texts};

pub fn plugin(app: &mut App) {
    app.add_message::<Request>()
        .add_systems(EguiPrimaryContextPass, carry_out.in_set(Interface::CarryOut));
}

#[derive(Resource)]
pub struct Play {
    pub title: String,
    pub game: Game,
    pub history: History,
    /// Commands carried out so far, and how many of them had been at the last save.
    pub changes: u64,
    pub saved_changes: u64,
}

impl Play {
    pub fn new(title: String, game: Game) -> Self {
        Self { title, game, history: History::default(), changes: 0, saved_changes: 0 }
    }
}

#[derive(Message)]
pub enum Request {
    Do(Box<Command>),
    Undo,
    Redo,
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Do(Box::new(command))
    }
}

fn carry_out(
    mut requests: MessageReader<Request>,
    mut play: ResMut<Play>,
    mut notices: ResMut<Notices>,
    texts: Res<Texts>,
) {
    for request in requests.read() {
        let Play { game, history, changes, .. } = &mut *play;
        let outcome = match request {
            Request::Do(command) => history.apply(game, command),
            Request::Undo => history.undo(game),
            Request::Redo => history.redo(game),
        };
        match outcome {
            Ok(()) => *changes += 1,
            Err(CommandError::Nothing) => {}
            Err(error) => notices.refuse(texts.refusal(game, error), error.place()),
        }
    }
}

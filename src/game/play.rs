//! The game in play. Tools and panels only ask for changes; this alone makes them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ensen_files::scenario::Origin;
use ensen_files::{FileError, Opened, Outlook, Progress, is_save, open_draft};
use ensen_sim::workbench::Journal;
use ensen_sim::{ClockTime, Command, CommandError, Game, History};
use ensen_sound::Cue;
use ensen_view::Camera;
use ensen_world::Catalogue;

use super::Interface;
use super::sound::Noise;
use super::storage::rescue::Recorder;
use super::ui::{Notices, Texts};
use super::workbench::Rehearsal;

pub fn plugin(app: &mut App) {
    app.add_message::<Request>()
        .add_systems(EguiPrimaryContextPass, carry_out.in_set(Interface::CarryOut));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Behind the title screen.
    Backdrop,
    Game,
    /// A scenario in the editor.
    Draft,
    /// A draft being played, which leaves it as it was.
    Trial,
}

/// The scenario file that the editor saves to.
#[derive(Clone)]
pub struct Document {
    pub path: PathBuf,
    /// When it was changed, as the editor last read or wrote it.
    pub modified: Option<SystemTime>,
}

impl Document {
    pub fn at(path: PathBuf) -> Self {
        Self { modified: path.metadata().and_then(|data| data.modified()).ok(), path }
    }

    pub fn is_outdated(&self) -> bool {
        Self::at(self.path.clone()).modified.is_some_and(|now| Some(now) != self.modified)
    }
}

#[derive(Resource)]
pub struct Play {
    pub game: Game,
    pub origin: Arc<Origin>,
    pub role: Role,
    /// Where the camera is when it is taken up.
    pub outlook: Outlook,
    /// Whether it had no goals as it was opened, and so may go in and out of the editor.
    pub is_sandbox: bool,
    pub history: History,
    pub journal: Journal,
    pub document: Option<Document>,
    /// This game's own file, for quick saves. It is never the one that was loaded.
    pub slot: Option<PathBuf>,
    /// The file that was loaded, which no autosave replaces.
    pub source: Option<PathBuf>,
    /// Commands carried out so far.
    pub changes: u64,
    /// The changes and the clock at the last save.
    pub saved: (u64, ClockTime),
}

impl Play {
    pub fn new(Opened { outlook, mut game, origin }: Opened, role: Role) -> Self {
        game.is_editing = role == Role::Draft;
        let (is_sandbox, saved) =
            (role == Role::Game && game.brief().goals.is_empty(), (0, game.clock().now()));
        Self {
            game,
            origin,
            role,
            outlook,
            is_sandbox,
            history: default(),
            journal: default(),
            document: None,
            slot: None,
            source: None,
            changes: 0,
            saved,
        }
    }

    pub fn open(
        path: &Path,
        role: Role,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
    ) -> Result<Self, FileError> {
        if role != Role::Draft {
            return Ok(Self {
                source: Some(path.to_owned()),
                ..Self::new(ensen_files::open(path, catalogue)?, role)
            });
        }
        // A save or a built-in scenario is never written over.
        let document = (path.is_file() && !is_save(path)).then(|| Document::at(path.to_owned()));
        let opened = open_draft(path, catalogue, progress)?;
        let game = if document.is_some() { opened.game } else { opened.game.afresh() };
        Ok(Self { document, ..Self::new(Opened { game, ..opened }, role) })
    }

    pub fn moment(&self) -> (u64, ClockTime) {
        (self.changes, self.game.clock().now())
    }

    /// Commands, or an hour on the clock.
    pub fn has_unsaved_work(&self) -> bool {
        let (changes, now) = self.moment();
        matches!(self.role, Role::Game | Role::Draft)
            && (changes != self.saved.0 || now >= self.saved.1 + 3600)
    }

    /// A copy for another thread to save.
    pub fn snapshot(&self, camera: Camera) -> Opened {
        let (at, zoom) = (camera.focus.truncate().into(), camera.zoom.tile_width() as u32);
        Opened {
            outlook: Outlook { at, rotation: camera.rotation.quarters(), zoom },
            game: self.game.clone(),
            origin: self.origin.clone(),
        }
    }
}

#[derive(Message)]
pub enum Request {
    Do(Box<Command>),
    /// Or, if one is refused, none.
    All(Vec<Command>),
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
    (mut notices, mut noises): (ResMut<Notices>, MessageWriter<Noise>),
    (texts, rehearsal, recorder): (Res<Texts>, Res<Rehearsal>, Res<Recorder>),
) {
    for request in requests.read() {
        let Play { game, history, changes, .. } = &mut *play;
        let outcome = match request {
            Request::Do(command) => {
                recorder.note(game, command);
                history
                    .apply(game, command)
                    .inspect(|()| _ = noises.write_batch(Noise::of(command)))
            }
            Request::All(commands) => history
                .apply_all(game, commands)
                .inspect(|()| commands.iter().for_each(|command| recorder.note(game, command))),
            Request::Undo if history.done().count() <= rehearsal.settled_steps() => {
                Err(CommandError::Nothing)
            }
            Request::Undo => {
                history.next_undo().inspect(|command| recorder.note(game, command));
                history.undo(game)
            }
            Request::Redo => {
                history.next_redo().inspect(|command| recorder.note(game, command));
                history.redo(game)
            }
        };
        match outcome {
            Ok(()) => {
                *changes += 1;
                notices.forget_refusal();
            }
            Err(CommandError::Nothing) => {}
            Err(error) => {
                noises.write(Noise(Cue::Refusal));
                notices.refuse(texts.refusal(game, error), error.place());
            }
        }
    }
}

//! The game or map that is open, and what the player is doing with it. Features read it, and ask for
//! changes with a [`Request`] or an [`Errand`].

mod dialog;
mod document;
mod errand;
mod library;
pub mod pace;
mod recorder;
mod request;
mod selection;
pub mod settings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ensen_files::{FileError, Progress};
use ensen_formats::scenario::{Finding, Origin};
use ensen_formats::{Opened, SavedCamera, SavedDraft, is_pack, is_save, open_draft};
use ensen_planning::Journal;
use ensen_sim::{Actor, ClockTime, Game, History};
use ensen_world::Catalogue;

pub use self::dialog::{Browse, Dialog, Dialogs, Offer, Question};
pub use self::document::Document;
pub use self::errand::{Destination, Errand};
pub use self::library::{Library, OwnLibrary};
pub use self::recorder::Recorder;
pub use self::request::{Answered, Request};
pub use self::selection::Selection;
use crate::game::input::{Gui, share_context};
use crate::game::platform::{Interface, Lifetimes as _, Phase, Stance};
use crate::game::widgets::Texts;

pub fn plugin(app: &mut App) {
    use Interface::*;

    let in_game = (Steer, UseTools, DrawOnMap, ShowPanels)
        .chain()
        .run_if(|session: Res<Session>| session.mode != Mode::Backdrop);
    let shut_out_keys =
        |mut gui: ResMut<Gui>, dialogs: Res<Dialogs>| gui.is_shut_out = dialogs.is_open();
    app.add_message::<Errand>()
        .per_session::<Dialogs>()
        .per_stance::<Selection>()
        .add_plugins((pace::plugin, recorder::plugin, request::plugin, settings::plugin))
        .configure_sets(EguiPrimaryContextPass, (ReadInput, in_game, ShowDialogs, CarryOut).chain())
        .add_systems(
            EguiPrimaryContextPass,
            (shut_out_keys, translate_names).after(share_context).before(ReadInput),
        );
}

/// The editor shows names as the file has them.
fn translate_names(session: Res<Session>, mut texts: ResMut<Texts>) {
    let words = session.game.rules().translations.get(texts.language.tag());
    let names = words.filter(|_| !session.is_editing()).map(|words| &words.names);
    if names.map_or(!texts.names.is_empty(), |names| *names != texts.names) {
        texts.names = names.cloned().unwrap_or_default();
    }
}

/// Each plugin drops what belonged to the session before, and sets up for this one, at once.
pub fn enter(app: &mut World, session: Session) {
    library::suit(app, session.game.world().catalogue());
    app.insert_resource(session);
    app.resource_mut::<NextState<Phase>>().set(Phase::Open);
    take_stance(app);
}

/// After a change to the session's actor.
pub fn take_stance(app: &mut World) {
    let stance =
        if app.resource::<Session>().is_editing() { Stance::Editing } else { Stance::Playing };
    app.resource_mut::<NextState<Stance>>().set(stance);
    app.run_schedule(StateTransition);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Behind the title screen.
    Backdrop,
    Game,
    /// A scenario in the editor.
    Editor,
    /// The editor's scenario being played, which leaves it as it was.
    Trial,
}

/// Changes that are being tried out. The clock stands still meanwhile.
pub struct Draft {
    /// As it was when the draft was begun.
    pub before: Game,
    /// The steps of the history that came before it, and stay while it lasts.
    pub settled_steps: usize,
    /// Its own steps from before it was saved, which are in no history.
    pub saved_steps: u32,
}

#[derive(Resource)]
pub struct Session {
    /// With the draft's changes, if there is one.
    pub game: Game,
    pub draft: Option<Draft>,
    pub actor: Actor,
    /// The tutorial's step, from 0.
    pub lesson: u16,
    pub origin: Arc<Origin>,
    pub mode: Mode,
    /// As of the last frame.
    pub camera: SavedCamera,
    /// Whether it had no goals as it was opened, and so may go in and out of the editor.
    pub is_sandbox: bool,
    pub history: History,
    pub journal: Journal,
    pub document: Option<Document>,
    /// What is wrong with its entries, as it was last read or saved.
    pub findings: Vec<Finding>,
    /// This game's own file, for quick saves. It is never the one that was loaded.
    pub slot: Option<PathBuf>,
    /// The file that was loaded, which no autosave replaces.
    pub source: Option<PathBuf>,
    /// Counts the changes to the game, other than by ticks.
    pub changes: u64,
    /// The changes and the clock at the last save.
    pub saved: (u64, ClockTime),
}

impl Session {
    pub fn new(Opened { camera, mut game, origin, lesson, draft }: Opened, mode: Mode) -> Self {
        let actor = if mode == Mode::Editor { Actor::Editor } else { Actor::PLAYER };
        let draft = draft.filter(|_| mode == Mode::Game).map(|draft| Draft {
            before: std::mem::replace(&mut game, draft.game),
            settled_steps: 0,
            saved_steps: draft.steps,
        });
        let (is_sandbox, saved) =
            (mode == Mode::Game && !game.rules().has_goals(), (0, game.clock().now()));
        Self {
            game,
            draft,
            actor,
            lesson,
            findings: if mode == Mode::Editor { origin.findings().to_vec() } else { Vec::new() },
            origin,
            mode,
            camera,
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
        mode: Mode,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
    ) -> Result<Self, FileError> {
        if mode != Mode::Editor {
            return Ok(Self {
                source: Some(path.to_owned()),
                ..Self::new(ensen_formats::open(path, catalogue)?, mode)
            });
        }
        // A save, a pack or a built-in scenario is never written over.
        let document = (path.is_file() && !is_save(path) && !is_pack(path))
            .then(|| Document::at(path.to_owned()));
        let opened = open_draft(path, catalogue, progress)?;
        if !opened.game.world().catalogue().bundle.is_empty() {
            let cause = "this came with content of its own. To edit it, unzip its pack, move what is in `content` to your content folder, and open scenario.ron";
            return Err(FileError::new(path.display(), cause));
        }
        let game = if document.is_some() { opened.game } else { opened.game.afresh() };
        Ok(Self { document, ..Self::new(Opened { game, ..opened }, mode) })
    }

    pub fn is_editing(&self) -> bool {
        self.actor == Actor::Editor
    }

    pub fn draft_steps(&self) -> u32 {
        self.draft.as_ref().map_or(0, |draft| {
            draft
                .saved_steps
                .saturating_add((self.history.done().count() - draft.settled_steps) as u32)
        })
    }

    pub fn moment(&self) -> (u64, ClockTime) {
        (self.changes, self.game.clock().now())
    }

    /// Commands, or an hour on the clock.
    pub fn has_unsaved_work(&self) -> bool {
        let (changes, now) = self.moment();
        matches!(self.mode, Mode::Game | Mode::Editor)
            && (changes != self.saved.0 || now >= self.saved.1 + 3600)
    }

    /// A copy for another thread to save.
    pub fn snapshot(&self) -> Opened {
        Opened {
            camera: self.camera,
            game: self.draft.as_ref().map_or(&self.game, |draft| &draft.before).clone(),
            origin: self.origin.clone(),
            lesson: self.lesson,
            draft: self.draft.as_ref().map(|_| {
                Box::new(SavedDraft { game: self.game.clone(), steps: self.draft_steps() })
            }),
        }
    }
}

//! Going from one game or map to another, and all that touches a file. Leaving never loses work: a
//! game is saved, and the editor asks.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use ensen_formats::scenario::what_is_unfinished;
use ensen_formats::{Opened, SavedCamera};
use ensen_import::{export_heightmap, read_picture};
use ensen_sim::Actor;

use super::{finish_writing, recovery, saves, scenarios};
use crate::game::platform::Upkeep;
use crate::game::platform::tasks::Tracked;
use crate::game::render::camera::View;
use crate::game::render::tracing::Tracing;
use crate::game::session::pace::Pace;
use crate::game::session::{
    Browse, Destination, Dialog, Dialogs, Errand, Mode, OwnLibrary, Question, Selection, Session,
    enter, take_stance,
};
use crate::game::widgets::{Notices, Texts};

/// The scenario that runs behind the title screen.
pub const BACKDROP: &str = "showcase";

pub fn plugin(app: &mut App) {
    app.init_resource::<Loading>()
        .init_resource::<Parked>()
        .add_systems(Update, (listen_to_window, run).chain().in_set(Upkeep::Errands));
}

/// The file that is being opened, and whether it is the open one anew.
#[derive(Resource, Default)]
pub struct Loading {
    pub job: Option<Tracked<Result<Session, Dialog>>>,
    is_reload: bool,
}

/// The editor's session, while its trial is played.
#[derive(Resource, Default)]
struct Parked(Option<Session>);

fn listen_to_window(
    (mut closing, mut drops): (MessageReader<WindowCloseRequested>, MessageReader<FileDragAndDrop>),
    session: Res<Session>,
    mut dialogs: ResMut<Dialogs>,
    mut errands: MessageWriter<Errand>,
) {
    errands.write_batch(closing.read().map(|_| Errand::Leave(Destination::Desktop)));
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop else { continue };
        let is = |kind: &str| ensen_files::has_extension(path, kind);
        let mode = if matches!(session.mode, Mode::Editor | Mode::Trial)
            && !is(saves::EXTENSION)
            && !ensen_formats::is_pack(path)
        {
            Mode::Editor
        } else {
            Mode::Game
        };
        if is("png") {
            dialogs.open(Dialog::Import(path.clone(), Mode::Editor));
        } else if ensen_import::PlaceFiles::takes(path) {
            let (mut files, mode) = match dialogs.open.take() {
                Some(
                    Dialog::Place(files, mode) | Dialog::Browse(Browse::PlaceFile(files, mode)),
                ) => (files, mode),
                _ => (default(), mode),
            };
            files.add(path.clone());
            dialogs.open(Dialog::Place(files, mode));
        } else {
            errands.write(Errand::Leave(Destination::File(path.clone(), mode)));
        }
    }
}

pub fn run(app: &mut World) {
    let errands: Vec<Errand> = app.resource_mut::<Messages<Errand>>().drain().collect();
    let outcome = errands
        .into_iter()
        .try_for_each(|errand| carry_out(app, errand))
        .map(|()| take_up_loaded(app));
    if let Err(error) = outcome {
        app.resource_mut::<Dialogs>().open(Dialog::Error(format!("{error:#}")));
    }
}

fn open(app: &mut World, dialog: Dialog) {
    app.resource_mut::<Dialogs>().open(dialog);
}

fn carry_out(app: &mut World, errand: Errand) -> anyhow::Result<()> {
    let session = app.resource::<Session>();
    match (errand, session.mode, session.document.clone()) {
        (Errand::Save, Mode::Game, _) => saves::save(app, None)?,
        (Errand::Save, Mode::Editor, None) => open(app, Dialog::Browse(Browse::SaveScenario(None))),
        (Errand::Save, Mode::Editor, Some(document)) if document.is_outdated() => {
            open(
                app,
                Dialog::Ask(Question::Overwrite(
                    document.path.clone(),
                    Box::new(Errand::SaveScenarioAs(document.path)),
                )),
            );
        }
        (Errand::Save, Mode::Editor, Some(document)) => scenarios::save(app, document.path),
        (Errand::Save, ..) | (Errand::Reload | Errand::Merge(_), _, None) => {}
        (Errand::SaveGameAs(path), ..) => saves::save(app, Some(path))?,
        (Errand::SaveScenarioAs(path), ..) => scenarios::save(app, path),
        (Errand::ExportHeightmap(path), ..) => {
            let world = session.game.world().clone();
            super::write(app, move || {
                export_heightmap(&world, &path)?;
                Ok(move |app: &mut World| super::tell_saved(app, &path))
            });
        }

        (Errand::Pack(path), ..) => {
            let (game, origin) = (session.game.clone(), session.origin.clone());
            let folder = app.resource::<super::content::Watch>().folder.clone();
            super::write(app, move || {
                crate::sharing::pack(&game, &origin, &folder, &path)?;
                Ok(move |app: &mut World| super::tell_saved(app, &path))
            });
        }
        (Errand::Trace(path), ..) => super::write(app, move || {
            let picture = read_picture(&path, Tracing::MAX_SIDE)?;
            let size = UVec2::from(picture.dimensions());
            Ok(move |app: &mut World| Tracing::begin(app, size, &picture))
        }),
        (Errand::Photo, ..) => app.resource_scope(|app, mut view: Mut<View>| {
            view.begin_photo(app.resource(), app.resource())
        }),
        (Errand::DiscardDraft, ..) => discard_draft(app),
        (Errand::Switch, ..) => switch(app)?,
        (Errand::Reload, _, Some(document)) => load(app, document.path, Mode::Editor, true),
        (Errand::Merge(preferred), _, Some(document)) => {
            let job = scenarios::merge(session, document, preferred);
            app.insert_resource(Loading { job: Some(job), is_reload: true });
            open(app, Dialog::Loading);
        }
        (Errand::Recover(copy), ..) => recovery::take_up(app, copy)?,
        (Errand::Leave(to), ..) => leave(app, to),
        (Errand::LeaveUnsaved(to), ..) => go(app, to),
        (Errand::SaveAndLeave(path, to), ..) => {
            scenarios::save(app, path);
            leave(app, to);
        }
    }
    Ok(())
}

fn switch(app: &mut World) -> anyhow::Result<()> {
    finish_writing(app);
    // No copy is taken while the scenario is being tried.
    recovery::keep_copy_after(app, 0.0);
    let session = app.resource::<Session>();
    match session.mode {
        Mode::Editor => {
            let game = session.game.afresh();
            let mut unfinished = what_is_unfinished(&game);
            let is_whole = session.origin.left_out().is_empty();
            let faults = session.findings.iter().filter(|it| it.is_error && !is_whole);
            unfinished.extend(faults.map(|it| it.problem.cause.clone()));
            anyhow::ensure!(unfinished.is_empty(), unfinished.join("\n"));
            let trial = Opened::new(
                SavedCamera::at_start_of(&game),
                game.started(),
                session.origin.clone(),
            );
            app.resource_mut::<Parked>().0 = app.remove_resource::<Session>();
            enter(app, Session::new(trial, Mode::Trial));
        }
        Mode::Trial => {
            if let Some(editor) = app.resource_mut::<Parked>().0.take() {
                enter(app, editor);
            }
        }
        Mode::Game if session.is_sandbox => {
            let actor = if session.is_editing() { Actor::PLAYER } else { Actor::Editor };
            app.resource_mut::<Session>().actor = actor;
            take_stance(app);
        }
        Mode::Game | Mode::Backdrop => {}
    }
    Ok(())
}

fn discard_draft(app: &mut World) {
    change_game(app, |session| {
        if let Some(draft) = session.draft.take() {
            session.history.forget_after(draft.settled_steps);
            (session.game, session.changes) = (draft.before, session.changes + 1);
        }
    });
}

/// Puts another game in the session's place, and leaves the player looking at the same thing.
pub fn change_game(app: &mut World, change: impl FnOnce(&mut Session)) {
    let (camera, selection) = (app.resource::<View>().camera, *app.resource::<Selection>());
    let Pace { is_paused, speed, .. } = *app.resource::<Pace>();
    let Some(mut session) = app.remove_resource::<Session>() else { return };
    change(&mut session);
    enter(app, session);
    app.resource_mut::<Dialogs>().close();
    app.resource_mut::<View>().camera = camera;
    app.insert_resource(selection);
    let mut pace = app.resource_mut::<Pace>();
    (pace.is_paused, pace.speed) = (is_paused, speed);
}

fn leave(app: &mut World, to: Destination) {
    finish_writing(app);
    if let Some(editor) = app.resource_mut::<Parked>().0.take() {
        enter(app, editor);
    }
    let session = app.resource::<Session>();
    if session.mode == Mode::Game && session.has_unsaved_work() {
        if let Err(error) = saves::save(app, None) {
            app.resource_mut::<Notices>().warn(format!("{error:#}"));
        }
        finish_writing(app);
    }
    match app.resource::<Session>().has_unsaved_work() {
        true => open(app, Dialog::Ask(Question::Unsaved(to))),
        false => go(app, to),
    }
}

fn go(app: &mut World, to: Destination) {
    app.insert_resource(Tracing::default());
    match to {
        Destination::File(path, mode) => load(app, path, mode, false),
        Destination::Title => load(app, BACKDROP.into(), Mode::Backdrop, false),
        Destination::Made(made, mode) => {
            if let Some(map) = made.lock().ok().and_then(|mut made| made.take()) {
                let game = if mode == Mode::Editor { map.game } else { map.game.started() };
                recovery::let_go(app);
                enter(app, Session::new(Opened { game, ..map }, mode));
            }
        }
        Destination::Desktop => {
            finish_writing(app);
            recovery::let_go(app);
            app.write_message(AppExit::Success);
        }
    }
}

fn load(app: &mut World, path: PathBuf, mode: Mode, is_reload: bool) {
    let catalogue = app.resource::<OwnLibrary>().catalogue.clone();
    let job = Tracked::spawn(move |progress| {
        Session::open(&path, mode, &catalogue, progress).map_err(|error| {
            saves::fall_back(&error, &catalogue)
                .map_or_else(|| Dialog::Error(error.to_string()), Dialog::Offer)
        })
    });
    app.insert_resource(Loading { job: Some(job), is_reload });
    open(app, Dialog::Loading);
}

/// If the file is broken, what is open stays.
fn take_up_loaded(app: &mut World) {
    let session = match Tracked::finished(&mut app.resource_mut::<Loading>().job) {
        Some(Ok(session)) => session,
        Some(Err(dialog)) => return open(app, dialog),
        None => return,
    };
    let camera = app.resource::<View>().camera;
    finish_writing(app);
    let word = if session.has_unsaved_work() { "editor-merged" } else { "editor-reloaded" };
    recovery::let_go(app);
    enter(app, session);
    if app.resource::<Loading>().is_reload {
        app.resource_mut::<View>().camera = camera;
        let text = app.resource::<Texts>().say(word);
        app.resource_mut::<Notices>().tell(text);
    }
}

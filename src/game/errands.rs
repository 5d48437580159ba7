//! Going from one game or map to another, and all that touches a file. Leaving never loses work: a
//! game is saved, and the editor asks.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use ensen_files::scenario::what_is_unfinished;
use ensen_files::{Opened, Outlook, export_heightmap};

use super::camera::View;
use super::dialogs::{Browse, Dialog, Dialogs, Question};
use super::job::Job;
use super::play::{Play, Role};
use super::storage::preferences::Settings;
use super::storage::rescue::Recorder;
use super::storage::{finish_writing, recovery, saves, scenarios};
use super::ui::{Notices, Texts};
use super::{
    Library, minimap, overlay, pace, panels, picture, plan_view, tools, tutorial, ui, workbench,
};

/// The scenario that runs behind the title screen.
pub const BACKDROP: &str = "showcase";

pub fn plugin(app: &mut App) {
    app.add_message::<Errand>()
        .init_resource::<Loading>()
        .init_resource::<Parked>()
        .add_systems(Update, (listen_to_window, run).chain().before(pace::run_clock));
}

#[derive(Message, Clone)]
pub enum Errand {
    /// Whatever is open, to where it belongs.
    Save,
    SaveGameAs(PathBuf),
    SaveScenarioAs(PathBuf),
    ExportHeightmap(PathBuf),

    /// Between a draft and its trial, or between a sandbox and the editor.
    Switch,
    /// The editor's file, which has changed.
    Reload,
    Recover(PathBuf),
    Leave(Destination),
    LeaveUnsaved(Destination),
    /// To the file, and then on.
    SaveAndLeave(PathBuf, Destination),
}

#[derive(Clone)]
pub enum Destination {
    File(PathBuf, Role),
    /// It can be taken up once.
    Made(Arc<Mutex<Option<Opened>>>, Role),
    Title,
    Desktop,
}

/// The file that is being opened, and whether it is the open one anew.
#[derive(Resource, Default)]
pub struct Loading {
    pub job: Option<Job<Result<Play, Dialog>>>,
    is_reload: bool,
}

/// The draft, while its trial is played.
#[derive(Resource, Default)]
struct Parked(Option<Play>);

/// Takes up a game, and forgets all that belonged to the one before.
pub fn install(app: &mut World, play: Play) {
    let camera = crate::stage::camera_for(play.outlook, &play.game);
    if let Some(document) = &play.document {
        app.resource_mut::<Settings>().remember(&document.path);
    }
    let (brief, is_new) = (play.game.brief(), play.game.clock().tick == 0);
    let has_briefing = matches!(play.role, Role::Game | Role::Trial)
        && is_new
        && !brief.goals.is_empty()
        && !brief.is_tutorial;
    app.insert_resource(Dialogs::new(has_briefing.then_some(Dialog::Briefing), &play.game));
    app.resource_mut::<picture::Pipeline>().forget();
    app.resource_mut::<Notices>().forget_refusal();
    app.resource::<Recorder>().start_over();
    app.insert_resource(View::new(camera));
    app.insert_resource(minimap::MinimapState::new(play.game.world(), camera));
    app.insert_resource(plan_view::PlanView::default());
    app.insert_resource(overlay::Overlays::default());
    app.insert_resource(pace::Pace::new(play.role == Role::Game && !is_new));
    app.insert_resource(panels::Selection::default());
    app.insert_resource(tools::Toolbox::default());
    app.insert_resource(tutorial::Lesson::default());
    app.insert_resource(ui::Ticker::after(&play.game));
    app.insert_resource(workbench::Workbench::default());
    app.insert_resource(workbench::Rehearsal::default());
    app.insert_resource(play);
}

fn listen_to_window(
    (mut closing, mut drops): (MessageReader<WindowCloseRequested>, MessageReader<FileDragAndDrop>),
    play: Res<Play>,
    mut dialogs: ResMut<Dialogs>,
    mut errands: MessageWriter<Errand>,
) {
    errands.write_batch(closing.read().map(|_| Errand::Leave(Destination::Desktop)));
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: path, .. } = drop else { continue };
        let is = |kind: &str| ensen_files::has_extension(path, kind);
        let role = if matches!(play.role, Role::Draft | Role::Trial) && !is(saves::EXTENSION) {
            Role::Draft
        } else {
            Role::Game
        };
        if is("png") {
            dialogs.open(Dialog::Import(path.clone(), Role::Draft));
        } else {
            errands.write(Errand::Leave(Destination::File(path.clone(), role)));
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
    let play = app.resource::<Play>();
    match (errand, play.role, play.document.clone()) {
        (Errand::Save, Role::Game, _) => saves::save(app, None)?,
        (Errand::Save, Role::Draft, None) => open(app, Dialog::Browse(Browse::SaveScenario(None))),
        (Errand::Save, Role::Draft, Some(document)) if document.is_outdated() => {
            open(
                app,
                Dialog::Ask(Question::Overwrite(
                    document.path.clone(),
                    Box::new(Errand::SaveScenarioAs(document.path)),
                )),
            );
        }
        (Errand::Save, Role::Draft, Some(document)) => scenarios::save(app, document.path),
        (Errand::Save, ..) | (Errand::Reload, _, None) => {}
        (Errand::SaveGameAs(path), ..) => saves::save(app, Some(path))?,
        (Errand::SaveScenarioAs(path), ..) => scenarios::save(app, path),
        (Errand::ExportHeightmap(path), ..) => {
            let world = play.game.world().clone();
            super::storage::write(app, move || {
                export_heightmap(&world, &path)?;
                Ok(move |app: &mut World| super::storage::tell_saved(app, &path))
            });
        }

        (Errand::Switch, ..) => switch(app)?,
        (Errand::Reload, _, Some(document)) => load(app, document.path, Role::Draft, true),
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
    // No copy is taken while a draft is being tried.
    recovery::keep_copy_after(app, 0.0);
    let (play, camera) = (app.resource::<Play>(), app.resource::<View>().camera);
    match play.role {
        Role::Draft => {
            let (outlook, game) = (play.snapshot(camera).outlook, play.game.afresh());
            let unfinished = what_is_unfinished(&game);
            anyhow::ensure!(unfinished.is_empty(), unfinished.join("\n"));
            let trial = Opened {
                outlook: Outlook::at_start_of(&game),
                game: game.started(),
                origin: play.origin.clone(),
            };
            app.resource_mut::<Parked>().0 =
                app.remove_resource::<Play>().map(|draft| Play { outlook, ..draft });
            install(app, Play::new(trial, Role::Trial));
        }
        Role::Trial => {
            app.resource_mut::<Parked>().0.take().into_iter().for_each(|draft| install(app, draft))
        }
        Role::Game if play.is_sandbox => {
            app.resource_mut::<Play>().game.is_editing ^= true;
            app.resource::<Recorder>().start_over();
            app.insert_resource(tools::Toolbox::default());
            app.insert_resource(panels::Selection::default());
        }
        Role::Game | Role::Backdrop => {}
    }
    Ok(())
}

fn leave(app: &mut World, to: Destination) {
    finish_writing(app);
    if let Some(draft) = app.resource_mut::<Parked>().0.take() {
        install(app, draft);
    }
    let play = app.resource::<Play>();
    if play.role == Role::Game && play.has_unsaved_work() {
        if let Err(error) = saves::save(app, None) {
            app.resource_mut::<Notices>().warn(format!("{error:#}"));
        }
        finish_writing(app);
    }
    match app.resource::<Play>().has_unsaved_work() {
        true => open(app, Dialog::Ask(Question::Unsaved(to))),
        false => go(app, to),
    }
}

fn go(app: &mut World, to: Destination) {
    match to {
        Destination::File(path, role) => load(app, path, role, false),
        Destination::Title => load(app, BACKDROP.into(), Role::Backdrop, false),
        Destination::Made(made, role) => {
            if let Some(draft) = made.lock().ok().and_then(|mut made| made.take()) {
                let game = if role == Role::Draft { draft.game } else { draft.game.started() };
                recovery::let_go(app);
                install(app, Play::new(Opened { game, ..draft }, role));
            }
        }
        Destination::Desktop => {
            finish_writing(app);
            recovery::let_go(app);
            app.write_message(AppExit::Success);
        }
    }
}

fn load(app: &mut World, path: PathBuf, role: Role, is_reload: bool) {
    let catalogue = app.resource::<Library>().catalogue.clone();
    let job = Job::start(move |progress| {
        Play::open(&path, role, &catalogue, progress).map_err(|error| {
            saves::fall_back(&error, &catalogue)
                .map_or_else(|| Dialog::Error(error.to_string()), Dialog::Offer)
        })
    });
    app.insert_resource(Loading { job: Some(job), is_reload });
    open(app, Dialog::Loading);
}

/// If the file is broken, what is open stays.
fn take_up_loaded(app: &mut World) {
    let play = match Job::finished(&mut app.resource_mut::<Loading>().job) {
        Some(Ok(play)) => play,
        Some(Err(dialog)) => return open(app, dialog),
        None => return,
    };
    let camera = app.resource::<View>().camera;
    finish_writing(app);
    recovery::let_go(app);
    install(app, play);
    if app.resource::<Loading>().is_reload {
        app.resource_mut::<View>().camera = camera;
        let text = app.resource::<Texts>().say("editor-reloaded");
        app.resource_mut::<Notices>().tell(text);
    }
}

//! Loads the player's own content again when a file of it changes.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::prelude::*;
use bevy::tasks::Task;
use ensen_content::{Content, content_files};
use ensen_formats::Opened;

use super::errands::change_game;
use crate::game::platform::tasks;
use crate::game::platform::watcher::{Alarm, Watcher};

use crate::game::session::{Dialog, Dialogs, Library, Mode, OwnLibrary, Session};
use crate::game::widgets::{Notices, Texts};

/// So many skipped files are named at once.
const MAX_TOLD: usize = 4;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, start_watching);
}

type Listing = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

#[derive(Resource)]
pub struct Watch {
    pub folder: PathBuf,
    listing: Listing,
    watcher: Option<Watcher>,
    job: Option<Task<Result<Content, ensen_files::FileError>>>,
}

fn list(folder: &Path) -> Listing {
    let stamp =
        |path: &Path| path.metadata().and_then(|data| Ok((data.modified()?, data.len()))).ok();
    content_files(folder).into_iter().map(|path| (path.clone(), stamp(&path))).collect()
}

impl Watch {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), listing: list(folder), watcher: None, job: None }
    }
}

/// Anew after each change, since the folder itself may have been replaced.
fn start_watching(app: &mut World) {
    let folder = app.resource::<Watch>().folder.clone();
    // So that the player finds it there. One that cannot be made is simply empty.
    if std::fs::create_dir_all(&folder).is_err() {
        return;
    }
    match Watcher::of_folder(&folder, app.resource::<Alarm>()) {
        Ok(watcher) => app.resource_mut::<Watch>().watcher = Some(watcher),
        Err(error) => app
            .resource_mut::<Notices>()
            .warn(format!("cannot watch {}: {error}", folder.display())),
    }
}

pub fn tell_skipped(app: &mut World, content: &Content) {
    let texts = app.resource::<Texts>();
    let lines = content
        .skipped
        .iter()
        .take(MAX_TOLD)
        .map(|error| texts.fill("content-skipped", [("why", error.to_string().into())]));
    let text = lines.collect::<Vec<_>>().join("\n");
    if !text.is_empty() {
        app.resource_mut::<Notices>().warn(text);
    }
}

/// A dialog or a trial may hold another game, so it waits until there is just one, and that is no pack's.
pub fn watch(app: &mut World) {
    if app.resource::<Dialogs>().is_busy()
        || app.resource::<Session>().mode == Mode::Trial
        || app.resource::<Session>().draft.is_some()
        || !app.resource::<Library>().catalogue.bundle.is_empty()
    {
        return;
    }
    let (alarm, mut watch) = (app.resource::<Alarm>().clone(), app.resource_mut::<Watch>());
    if let Some(content) = tasks::finished(&mut watch.job) {
        if let Err(error) = content.map_err(Into::into).and_then(|content| take_up(app, &content)) {
            app.resource_mut::<Dialogs>().open(Dialog::Error(format!("{error:#}")));
        }
    } else if watch.job.is_none() && watch.watcher.as_ref().is_some_and(Watcher::has_changed) {
        // An editor's own hidden files change too.
        let (folder, listing) = (watch.folder.clone(), list(&watch.folder));
        if std::mem::replace(&mut watch.listing, listing) != watch.listing {
            watch.job = Some(tasks::spawn(move || {
                let content = Content::with_folder(&folder);
                alarm.ring();
                content
            }));
            start_watching(app);
        }
    }
}

/// If the game needs something that is gone, it keeps the content that it has.
fn take_up(app: &mut World, content: &Content) -> anyhow::Result<()> {
    let library = Library::of(content)?;
    if library.catalogue != app.resource::<Library>().catalogue {
        let (why, session) =
            (content.skipped.iter().map(|error| format!("{error}\n")), app.resource::<Session>());
        let moved = session.snapshot().in_catalogue(&library.catalogue);
        let Opened { game, origin, .. } =
            moved.map_err(|error| anyhow::anyhow!("{}{error}", why.collect::<String>()))?;
        change_game(app, |session| {
            (session.game, session.origin, session.history) = (game, origin, default())
        });
    }
    app.insert_resource(OwnLibrary(library.clone()));
    app.insert_resource(library);
    let text = app.resource::<Texts>().say("content-reloaded");
    app.resource_mut::<Dialogs>().close_error();
    app.insert_resource(Notices::default());
    app.resource_mut::<Notices>().tell(text);
    tell_skipped(app, content);
    Ok(())
}

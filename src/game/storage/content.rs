//! Loads the player's own content again when a file of it changes.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::prelude::*;
use ensen_files::{Content, Opened, content_files};

use crate::game::camera::View;
use crate::game::dialogs::{Dialog, Dialogs};
use crate::game::job::Job;
use crate::game::picture::Pipeline;
use crate::game::play::{Play, Role};
use crate::game::ui::{Notices, Texts};
use crate::game::{Library, errands};

const WATCH_SECONDS: f64 = 0.7;
/// So many skipped files are named at once.
const MAX_TOLD: usize = 4;

pub type Listing = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

#[derive(Resource)]
pub struct Watch {
    pub folder: PathBuf,
    listing: Listing,
    looked_at: f64,
    job: Option<Job<(Listing, Option<anyhow::Result<Content>>)>>,
}

pub fn list(folder: &Path) -> Listing {
    let stamp =
        |path: &Path| path.metadata().and_then(|data| Ok((data.modified()?, data.len()))).ok();
    content_files(folder).into_iter().map(|path| (path.clone(), stamp(&path))).collect()
}

impl Watch {
    pub fn new(folder: &Path) -> Self {
        // So that the player finds it there. One that cannot be made is simply empty.
        std::fs::create_dir_all(folder).ok();
        Self { folder: folder.to_owned(), listing: list(folder), looked_at: 0.0, job: None }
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

/// A dialog or a trial may hold another game, so it waits until there is just one.
pub fn watch(app: &mut World) {
    if app.resource::<Dialogs>().is_busy()
        || app.resource::<Play>().role == Role::Trial
        || app.resource::<crate::game::workbench::Rehearsal>().has_draft()
    {
        return;
    }
    let (now, mut watch) =
        (app.resource::<Time<Real>>().elapsed_secs_f64(), app.resource_mut::<Watch>());
    if let Some((listing, content)) = Job::finished(&mut watch.job) {
        (watch.listing, watch.looked_at) = (listing, now);
        if let Some(Err(error)) = content.map(|content| take_up(app, &content?)) {
            app.resource_mut::<Dialogs>().open(Dialog::Error(format!("{error:#}")));
        }
    } else if watch.job.is_none() && now > watch.looked_at + WATCH_SECONDS {
        let (folder, before) = (watch.folder.clone(), watch.listing.clone());
        watch.job = Some(Job::start(move |_| {
            let listing = list(&folder);
            let content = (listing != before).then(|| Ok(Content::with_folder(&folder)?));
            (listing, content)
        }));
    }
}

/// If the game needs something that is gone, it keeps the content that it has.
fn take_up(app: &mut World, content: &Content) -> anyhow::Result<()> {
    let (library, camera) = (Library::of(content)?, app.resource::<View>().camera);
    if library.catalogue != app.resource::<Library>().catalogue {
        let (why, play) =
            (content.skipped.iter().map(|error| format!("{error}\n")), app.resource::<Play>());
        let moved = play.snapshot(camera).in_catalogue(&library.catalogue);
        let Opened { outlook, mut game, origin } =
            moved.map_err(|error| anyhow::anyhow!("{}{error}", why.collect::<String>()))?;
        game.is_editing = play.game.is_editing;
        let is_paused = app.resource::<crate::game::pace::Pace>().is_paused;
        if let Some(play) = app.remove_resource::<Play>() {
            errands::install(app, Play { game, origin, outlook, history: default(), ..play });
        }
        app.insert_resource(Dialogs::new(None, &app.resource::<Play>().game));
        app.insert_resource(crate::game::tools::Clipboard::default());
        app.resource_mut::<crate::game::pace::Pace>().is_paused = is_paused;
        app.resource_mut::<View>().camera = camera;
    }
    app.resource_mut::<Pipeline>().take_up(&library.art);
    app.insert_resource(library);
    let text = app.resource::<Texts>().say("content-reloaded");
    app.resource_mut::<Dialogs>().close_error();
    app.insert_resource(Notices::default());
    app.resource_mut::<Notices>().tell(text);
    tell_skipped(app, content);
    Ok(())
}

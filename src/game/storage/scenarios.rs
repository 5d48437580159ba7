//! The editor's file: saving it, and noticing when another program has.

use std::path::PathBuf;
use std::time::SystemTime;

use bevy::prelude::*;
use ensen_files::FileError;
use ensen_formats::scenario::{self, Side, read_draft, what_is_unfinished, write_revised};

use super::{Writer, tell_saved, write};
use crate::game::platform::Lifetimes as _;
use crate::game::platform::tasks::Tracked;
use crate::game::platform::watcher::{Alarm, Watcher};
use crate::game::session::settings::Settings;
use crate::game::session::{Dialog, Dialogs, Document, Errand, Mode, Question, Session};
use crate::game::widgets::{Notices, Texts};

pub const FOLDER: &str = "scenarios";
pub const EXTENSION: &str = "ron";

pub fn plugin(app: &mut App) {
    app.per_session::<Watch>();
}

pub fn save(app: &mut World, path: PathBuf) {
    let session = app.resource::<Session>();
    let (game, origin, moment) = (session.game.clone(), session.origin.clone(), session.moment());
    let has_findings = !origin.findings().is_empty();
    write(app, move || {
        let text = origin.revised(&game)?;
        let original = write_revised(&path, &text)?;
        let (unfinished, document) =
            (what_is_unfinished(&game.afresh()), Document::at(path.clone()));
        let reread = has_findings
            .then(|| read_draft(path.display(), text, game.world().catalogue(), &default()));
        let reread = reread.transpose()?.map(|opened| opened.origin);
        let findings = reread.as_ref().map(|it| it.findings().to_vec()).unwrap_or_default();
        let is_mended = reread.is_some_and(|it| it.left_out() != origin.left_out());
        Ok(move |app: &mut World| {
            let mut session = app.resource_mut::<Session>();
            if session.mode == Mode::Editor {
                (session.saved, session.document, session.findings) =
                    (moment, Some(document), findings);
                if is_mended && !session.has_unsaved_work() {
                    app.write_message(Errand::Reload);
                }
            }
            app.resource_mut::<Settings>().remember(&path);
            tell_saved(app, &path);
            if let Some(original) = original {
                let name = original.file_name().unwrap_or_default().to_string_lossy();
                let text = app
                    .resource::<Texts>()
                    .fill("saved-upgraded", [("name", name.as_ref().into())]);
                app.resource_mut::<Notices>().tell(text);
            }
            if let Some(why) = unfinished.first() {
                let text = app
                    .resource::<Texts>()
                    .fill("saved-unfinished", [("why", why.as_str().into())]);
                app.resource_mut::<Notices>().warn(text);
            }
        })
    });
}

/// The file as it is now, with the editor's unsaved changes in it.
pub fn merge(
    session: &Session,
    before: Document,
    preferred: Option<Side>,
) -> Tracked<Result<Session, Dialog>> {
    let (game, origin) = (session.game.clone(), session.origin.clone());
    Tracked::spawn(move |progress| {
        let (now, catalogue) = (Document::at(before.path.clone()), game.world().catalogue());
        let (name, failed) =
            (now.path.display().to_string(), |error: FileError| Dialog::Error(error.to_string()));
        let edited = origin.revised(&game).map_err(failed)?;
        let texts = [&before.text, edited.as_bytes(), &now.text];
        let merged = scenario::merge(&name, texts, preferred.unwrap_or(Side::Editor), catalogue)
            .map_err(failed)?;
        if preferred.is_none() && !merged.conflicts.is_empty() {
            return Err(Dialog::Ask(Question::Conflicts(merged.conflicts)));
        }
        let changes = u64::from(merged.text.as_bytes() != &*now.text);
        let opened = read_draft(&name, merged.text, catalogue, progress).map_err(failed)?;
        Ok(Session { document: Some(now), changes, ..Session::new(opened, Mode::Editor) })
    })
}

#[derive(Resource, Default)]
pub struct Watch {
    path: Option<PathBuf>,
    watcher: Option<Watcher>,
    /// The change of it that was last acted on.
    heeded: Option<SystemTime>,
}

pub fn watch(
    (session, writer, alarm): (Res<Session>, Res<Writer>, Res<Alarm>),
    (dialogs, mut notices): (Res<Dialogs>, ResMut<Notices>),
    mut errands: MessageWriter<Errand>,
    mut watch: ResMut<Watch>,
) {
    let Some(document) =
        session.document.as_ref().filter(|_| !writer.is_busy() && !dialogs.is_busy())
    else {
        return;
    };
    if watch.path.as_ref() != Some(&document.path) && document.modified.is_some() {
        let watcher = Watcher::of_file(&document.path, &alarm);
        watch.watcher = watcher
            .map_err(|error| {
                notices.warn(format!("cannot watch {}: {error}", document.path.display()))
            })
            .ok();
        watch.path = Some(document.path.clone());
    }
    if !watch.watcher.as_ref().is_some_and(Watcher::has_changed) {
        return;
    }
    let now = document.changed_elsewhere();
    if now.is_some() && std::mem::replace(&mut watch.heeded, now) != now {
        errands.write(if session.has_unsaved_work() {
            Errand::Merge(None)
        } else {
            Errand::Reload
        });
    }
}

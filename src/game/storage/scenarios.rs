//! The editor's file: saving it, and noticing when another program has.

use std::path::PathBuf;
use std::time::SystemTime;

use bevy::prelude::*;
use ensen_files::write_atomically;
use ensen_formats::scenario::what_is_unfinished;

use super::{Writer, tell_saved, write};
use crate::game::platform::Lifetimes as _;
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
    write(app, move || {
        let text = origin.revised(&game)?;
        write_atomically(&path, |file| file.write_all(text.as_bytes()))?;
        let (unfinished, document) =
            (what_is_unfinished(&game.afresh()), Document::at(path.clone()));
        Ok(move |app: &mut World| {
            let mut session = app.resource_mut::<Session>();
            if session.mode == Mode::Editor {
                (session.saved, session.document) = (moment, Some(document));
            }
            app.resource_mut::<Settings>().remember(&path);
            tell_saved(app, &path);
            if let Some(why) = unfinished.first() {
                let text = app
                    .resource::<Texts>()
                    .fill("saved-unfinished", [("why", why.as_str().into())]);
                app.resource_mut::<Notices>().warn(text);
            }
        })
    });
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
    (mut dialogs, mut notices): (ResMut<Dialogs>, ResMut<Notices>),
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
    let now = Document::at(document.path.clone()).modified;
    if document.is_outdated() && std::mem::replace(&mut watch.heeded, now) != now {
        if session.has_unsaved_work() {
            dialogs.open(Dialog::Ask(Question::Reload));
        } else {
            errands.write(Errand::Reload);
        }
    }
}

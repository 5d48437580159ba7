//! The editor's file: saving it, and noticing when another program has.

use std::path::PathBuf;
use std::time::SystemTime;

use bevy::prelude::*;
use ensen_files::scenario::what_is_unfinished;
use ensen_files::write_atomically;

use super::preferences::Settings;
use super::{Writer, tell_saved, write};
use crate::game::dialogs::{Dialog, Dialogs, Question};
use crate::game::errands::Errand;
use crate::game::play::{Document, Play, Role};
use crate::game::ui::{Notices, Texts};

pub const FOLDER: &str = "scenarios";
pub const EXTENSION: &str = "ron";
const WATCH_SECONDS: f64 = 0.4;

pub fn save(app: &mut World, path: PathBuf) {
    let play = app.resource::<Play>();
    let (game, origin, moment) = (play.game.clone(), play.origin.clone(), play.moment());
    write(app, move || {
        let text = origin.revised(&game)?;
        write_atomically(&path, |file| file.write_all(text.as_bytes()))?;
        let (unfinished, document) =
            (what_is_unfinished(&game.afresh()), Document::at(path.clone()));
        Ok(move |app: &mut World| {
            let mut play = app.resource_mut::<Play>();
            if play.role == Role::Draft {
                (play.saved, play.document) = (moment, Some(document));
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

/// When the file was last looked at, and the change of it that was last acted on.
#[derive(Default)]
pub struct Watch(f64, Option<SystemTime>);

pub fn watch(
    (play, writer, time): (Res<Play>, Res<Writer>, Res<Time<Real>>),
    mut dialogs: ResMut<Dialogs>,
    mut errands: MessageWriter<Errand>,
    mut watch: Local<Watch>,
) {
    let is_free = !writer.is_busy()
        && !dialogs.is_busy()
        && time.elapsed_secs_f64() > watch.0 + WATCH_SECONDS;
    let Some(document) = play.document.as_ref().filter(|_| is_free) else { return };
    watch.0 = time.elapsed_secs_f64();
    let now = Document::at(document.path.clone()).modified;
    if document.is_outdated() && std::mem::replace(&mut watch.1, now) != now {
        if play.has_unsaved_work() {
            dialogs.open(Dialog::Ask(Question::Reload));
        } else {
            errands.write(Errand::Reload);
        }
    }
}

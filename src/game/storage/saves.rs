//! Saved games: by name, quick, and automatic.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use ensen_files::FileError;
use ensen_formats::{Picture, SAVE_EXTENSION, next_autosave, write_save};
use ensen_world::Catalogue;

use super::{Writer, files_in, folder, fresh_path, tell_saved, write};
use crate::game::render::camera::View;
use crate::game::render::picture::{Pipeline, portrait};
use crate::game::session::settings::Settings;
use crate::game::session::{Mode, Offer, Session};
use crate::game::widgets::Notices;

pub const FOLDER: &str = "saves";
pub const EXTENSION: &str = SAVE_EXTENSION;

/// Without a path, to the game's own file.
pub fn save(app: &mut World, path: Option<PathBuf>) -> anyhow::Result<()> {
    let mut session = app.resource_mut::<Session>();
    let path = match path.or(session.slot.clone()) {
        Some(path) => path,
        None => fresh_path(FOLDER, &session.game.rules().title, EXTENSION)
            .inspect(|path| session.slot = Some(path.clone()))?,
    };
    let moment = session.moment();

    start(app, path.clone(), move |app| {
        app.resource_mut::<Session>().saved = moment;
        tell_saved(app, &path);
    });
    Ok(())
}

fn start(app: &mut World, path: PathBuf, sequel: impl FnOnce(&mut World) + Send + Sync + 'static) {
    let camera = app.resource::<View>().camera;
    let snapshot = app.resource::<Session>().snapshot();
    let mut atlas = app.resource_mut::<Pipeline>().atlas(camera.zoom).patient();
    write(app, move || {
        let picture = portrait::of_game(&mut atlas, &snapshot.game, camera);
        write_save(
            &path,
            &snapshot,
            Picture { width: picture.size.x as u32, rgba: picture.pixels },
        )?;
        Ok(sequel)
    });
}

/// The seconds of play since the last one, and the game as it was then.
#[derive(Default)]
pub struct Timer(f32, (u64, i64));

pub fn autosave(app: &mut World, mut timer: Local<Timer>) {
    let (session, minutes) =
        (app.resource::<Session>(), app.resource::<Settings>().autosave_minutes);
    timer.0 = if session.mode == Mode::Game {
        timer.0 + app.resource::<Time<Real>>().delta_secs()
    } else {
        0.0
    };
    let is_due = minutes > 0 && timer.0 >= f32::from(minutes) * 60.0 && timer.1 != session.moment();
    if is_due && !app.resource::<Writer>().is_busy() {
        *timer = Timer(0.0, session.moment());
        let source = session.source.clone();
        match folder(FOLDER) {
            Ok(folder) => start(app, next_autosave(&folder, source.as_deref()), |_| {}),
            Err(error) => app.resource_mut::<Notices>().warn(format!("{error:#}")),
        }
    }
}

/// For a damaged save, the newest autosave that opens, or else the newest of any that does.
pub fn fall_back(error: &FileError, catalogue: &Arc<Catalogue>) -> Option<Offer> {
    let mut saves = error.is_damaged_save.then(|| files_in(FOLDER, EXTENSION))?;
    saves.sort_by_key(|(_, path)| !ensen_formats::is_autosave(path));
    let path = saves
        .into_iter()
        .map(|(_, path)| path)
        .find(|path| ensen_formats::open(path, catalogue).is_ok())?;
    Some(Offer { path, instead_of: Some(error.clone()) })
}

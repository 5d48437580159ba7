//! Saves and screenshots, in the user's own data folder. Leaving a game never loses what was built.

use std::path::{Path, PathBuf};

use anyhow::Context;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::WindowCloseRequested;
use ensen_files::{Content, Outlook, Preset, Recipe, write_png, write_save};
use etcetera::BaseStrategy;

use super::camera::View;
use super::play::Play;
use super::ui::{Notices, Texts};
use crate::stage::Stage;

const SAVE_EXTENSION: &str = "ensen";

pub fn plugin(app: &mut App) {
    app.add_message::<Errand>()
        .add_systems(Update, (quit_on_close, run_errands).chain().before(super::pace::run_clock));
}

#[derive(Message, Clone)]
pub enum Errand {
    Save,
    Screenshot,
    Open(PathBuf),
    NewMap(Preset),
    Quit,
}

fn folder(name: &str) -> anyhow::Result<PathBuf> {
    Ok(etcetera::base_strategy::choose_native_strategy()?.data_dir().join("ensen").join(name))
}

/// Newest first.
pub fn saves() -> Vec<PathBuf> {
    let entries = folder("saves")
        .ok()
        .and_then(|folder| folder.read_dir().ok())
        .into_iter()
        .flatten()
        .flatten();
    let mut saves: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|e| e == SAVE_EXTENSION))
        .collect();
    saves.sort_by_cached_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|data| data.modified()).ok())
    });
    saves
}

/// A file that is not there yet. Only a title's letters and digits reach its name.
fn fresh_path(folder_name: &str, title: &str, extension: &str) -> anyhow::Result<PathBuf> {
    let folder = folder(folder_name)?;
    std::fs::create_dir_all(&folder)
        .with_context(|| format!("cannot make {}", folder.display()))?;
    let words: Vec<&str> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem: String = words.join(" ").chars().take(48).collect();
    let mut paths =
        (1..).map(|number| folder.join(format!("{stem} {number}.{extension}").trim_start()));
    paths.find(|path| !path.exists()).context("there is no free file name")
}

fn quit_on_close(
    mut requests: MessageReader<WindowCloseRequested>,
    mut errands: MessageWriter<Errand>,
) {
    errands.write_batch(requests.read().map(|_| Errand::Quit));
}

fn run_errands(app: &mut World, mut has_failed_to_leave: Local<bool>) {
    let errands: Vec<Errand> = app.resource_mut::<Messages<Errand>>().drain().collect();
    for errand in errands {
        let play = app.resource::<Play>();
        let is_leaving = !matches!(errand, Errand::Save | Errand::Screenshot);
        // If the save fails the game stays, but asking again leaves without one.
        let must_save = is_leaving && play.changes != play.saved_changes && !*has_failed_to_leave;
        let saved = if must_save { save(app) } else { Ok(()) };
        *has_failed_to_leave = saved.is_err();
        let saved = saved.with_context(|| app.resource::<Texts>().say("leave-unsaved"));
        if let Err(error) = saved.and_then(|()| run(app, errand)) {
            app.resource_mut::<Notices>().warn(format!("{error:#}"));
        }
    }
}

fn run(app: &mut World, errand: Errand) -> anyhow::Result<()> {
    match errand {
        Errand::Save => save(app)?,
        Errand::Screenshot => {
            app.spawn(Screenshot::primary_window()).observe(keep_screenshot);
        }
        Errand::Open(path) => super::install(app, Stage::open(&path)?),
        Errand::NewMap(preset) => {
            let seed = std::time::UNIX_EPOCH.elapsed().map_or(1, |since| since.as_secs());
            let recipe =
                Recipe { preset, size: IVec2::splat(256), seed, is_bare: false, trains: 0 };
            let content = Content::built_in()?;
            let opened = recipe.scenario().map_err(anyhow::Error::msg)?.open(&content.catalogue)?;
            super::install(app, Stage::new(opened, content)?);
        }
        Errand::Quit => drop(app.write_message(AppExit::Success)),
    }
    Ok(())
}

fn save(app: &mut World) -> anyhow::Result<()> {
    let (play, camera) = (app.resource::<Play>(), app.resource::<View>().camera);
    let path = fresh_path("saves", &play.title, SAVE_EXTENSION)?;
    let (at, zoom) = (camera.focus.truncate().into(), camera.zoom.tile_width() as u32);
    write_save(
        &path,
        &play.title,
        Outlook { at, rotation: camera.rotation.quarters(), zoom },
        &play.game,
    )?;
    let mut play = app.resource_mut::<Play>();
    play.saved_changes = play.changes;
    let text = saved_as(app.resource::<Texts>(), &path);
    app.resource_mut::<Notices>().tell(text);
    Ok(())
}

fn saved_as(texts: &Texts, path: &Path) -> String {
    texts.fill("saved-as", [("path", path.display().to_string().into())])
}

fn keep_screenshot(
    captured: On<ScreenshotCaptured>,
    play: Res<Play>,
    texts: Res<Texts>,
    mut notices: ResMut<Notices>,
) {
    let write = || -> anyhow::Result<PathBuf> {
        let picture = captured.image.clone().try_into_dynamic()?.to_rgba8();
        let path = fresh_path("screenshots", &play.title, "png")?;
        write_png(&path, picture.dimensions().into(), &picture)?;
        Ok(path)
    };
    match write() {
        Ok(path) => notices.tell(saved_as(&texts, &path)),
        Err(error) => notices.warn(format!("{error:#}")),
    }
}

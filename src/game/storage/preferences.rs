//! The settings: read at the start, and written and applied whenever they change.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowMode};
use ensen_files::Preferences;
use etcetera::BaseStrategy;

use crate::game::Gui;
use crate::game::ui::Notices;

const RECENT: usize = 6;

pub fn plugin(app: &mut App) {
    let mut notices = Notices::default();
    let stored = path().ok().filter(|path| path.exists()).and_then(|path| {
        let keep_aside = |error| {
            notices.warn(format!("{error}"));
            std::fs::rename(&path, path.with_extension("broken.ron")).ok()
        };
        Preferences::read(&path).map_err(keep_aside).ok()
    });
    let stored = stored.unwrap_or_default();
    app.insert_resource(notices)
        .insert_resource(Settings { now: stored.clone(), stored })
        .add_systems(Update, apply);
}

fn path() -> anyhow::Result<PathBuf> {
    Ok(etcetera::base_strategy::choose_native_strategy()?
        .config_dir()
        .join("ensen")
        .join("settings.ron"))
}

#[derive(Resource, Deref, DerefMut)]
pub struct Settings {
    #[deref]
    now: Preferences,
    stored: Preferences,
}

impl Settings {
    pub fn remember(&mut self, scenario: &Path) {
        let Some(scenario) =
            std::path::absolute(scenario).ok().filter(|path| path.to_str().is_some())
        else {
            return;
        };
        self.recent.retain(|other| *other != scenario);
        self.recent.insert(0, scenario);
        self.recent.truncate(RECENT);
    }

    fn store(&mut self) -> anyhow::Result<()> {
        self.stored = self.now.clone();
        let path = path()?;
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        Ok(self.write(&path)?)
    }
}

fn apply(
    gui: Res<Gui>,
    mut settings: ResMut<Settings>,
    mut notices: ResMut<Notices>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    if settings.now != settings.stored
        && let Err(error) = settings.store()
    {
        notices.warn(format!("{error:#}"));
    }
    gui.set_zoom_factor(f32::from(settings.interface_scale.clamp(50, 300)) / 100.0);
    let mode = if settings.fullscreen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    if window.mode != mode {
        window.mode = mode;
    }
}

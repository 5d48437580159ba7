//! The settings: read at the start, and written and applied whenever they change.

use std::path::Path;

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowMode};
use ensen_art::Season;
use ensen_formats::Preferences;
use ensen_sim::{Grade, Outcome};

use super::{Mode, Session};
use crate::folders::settings as path;
use crate::game::input::Gui;
use crate::game::input::controls::Bindings;
use crate::game::platform::Phase;
use crate::game::widgets::{Language, Notices, Texts};

const RECENT: usize = 6;

/// What the bars and panels need. In a smaller window the interface shrinks.
const LEAST_POINTS: Vec2 = Vec2::new(1100.0, 620.0);

pub fn plugin(app: &mut App) {
    let mut notices = app.world_mut().resource_mut::<Notices>();
    let stored = path().ok().filter(|path| path.exists()).and_then(|path| {
        let keep_aside = |error| {
            notices.warn(format!("{error}"));
            std::fs::rename(&path, path.with_extension("broken.ron")).ok()
        };
        Preferences::read(&path).map_err(keep_aside).ok()
    });
    let stored = stored.unwrap_or_default();
    app.insert_resource(texts_for(&stored))
        .insert_resource(Settings { now: stored.clone(), stored })
        .add_systems(OnEnter(Phase::Open), remember_document)
        .add_systems(Update, (remember_grade, apply).chain());
}

fn remember_document(session: Res<Session>, mut settings: ResMut<Settings>) {
    if let Some(document) = &session.document {
        settings.remember(&document.path);
    }
}

fn remember_grade(session: Res<Session>, mut settings: ResMut<Settings>) {
    let is_won = matches!(session.game.outcome(), Some(Outcome::Won { .. }));
    if is_won && session.mode == Mode::Game {
        let (title, grade) =
            (&session.game.rules().title, session.game.grade().unwrap_or(Grade::Bronze));
        if settings.grades.get(title) < Some(&grade) {
            settings.grades.insert(title.clone(), grade);
        }
    }
}

fn texts_for(settings: &Preferences) -> Texts {
    let tag = settings.language.clone().or_else(sys_locale::get_locale).unwrap_or_default();
    Texts::new(Language::of(&tag), &Bindings::read(&settings.keys))
}

#[derive(Resource, Deref, DerefMut)]
pub struct Settings {
    #[deref]
    now: Preferences,
    stored: Preferences,
}

impl Settings {
    /// As it is drawn.
    pub fn season_on(&self, day: u32) -> Season {
        self.season.unwrap_or(Season::on_day(day))
    }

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
    (mut gui, mut texts): (ResMut<Gui>, ResMut<Texts>),
    mut settings: ResMut<Settings>,
    mut notices: ResMut<Notices>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    if (&settings.keys, &settings.language) != (&settings.stored.keys, &settings.stored.language)
        || settings.is_added()
    {
        (gui.keys, *texts) = (Bindings::read(&settings.keys), texts_for(&settings));
    }
    // Not at every step of a slider.
    let is_dragging = gui.input(|input| input.pointer.any_down());
    if settings.now != settings.stored
        && !is_dragging
        && let Err(error) = settings.store()
    {
        notices.warn(format!("{error:#}"));
    }
    let fitting = (window.size() / LEAST_POINTS).min_element();
    let wanted = f32::from(settings.interface_scale.clamp(50, 300)) / 100.0;
    // In steps, since each new scale draws the letters anew.
    gui.set_zoom_factor(wanted.min((fitting * 40.0).floor() / 40.0).max(0.5));
    let mode = if settings.fullscreen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    if window.mode != mode {
        window.mode = mode;
    }
}

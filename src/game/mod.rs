//! The window. Each frame the clock runs, then the interface takes input, and last the picture is
//! drawn, so that it agrees with the labels and ghosts that the interface has put on it.
//!
//! From `platform` down to `dialogs`, a folder imports only those above it in this list.

mod platform;

mod input;

mod widgets;

mod session;

mod render;

mod storage;

mod sound;

mod maps;

mod tools;

mod workbench;

mod hud;

mod panels;

mod dialogs;

use std::path::Path;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::WindowResolution;
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};
use ensen_content::Content;

use self::input::Gui;
use self::platform::Interface;
use self::session::pace::Pace;
use self::session::{Dialog, Dialogs, Library, Mode, Session};
use crate::cli::{Opening, WindowOptions};

pub fn run(
    opening: Opening,
    options: &WindowOptions,
    content: (Content, &Path),
) -> anyhow::Result<()> {
    if !options.timings {
        platform::desktop::leave_console();
    }
    open_window(opening, options, content)
        .inspect_err(|error| platform::desktop::alert(&format!("{error:#}")))
}

fn open_window(
    opening: Opening,
    options: &WindowOptions,
    (content, content_folder): (Content, &Path),
) -> anyhow::Result<()> {
    let library = Library::of(&content)?;
    let (file, mode, is_paused) = match &opening {
        Opening::Title | Opening::Editor(None) => {
            (storage::errands::BACKDROP.as_ref(), Mode::Backdrop, false)
        }
        Opening::Play { file, is_paused } => (file.as_path(), Mode::Game, *is_paused),
        Opening::Editor(Some(file)) => (file.as_path(), Mode::Editor, false),
    };
    let open =
        |file: &Path, mode| Session::open(file, mode, &library.catalogue, &Default::default());
    let (first, offer) = match open(file, mode) {
        Err(error) => match storage::saves::fall_back(&error, &library.catalogue) {
            Some(offer) => {
                (open(storage::errands::BACKDROP.as_ref(), Mode::Backdrop)?, Some(offer))
            }
            None => return Err(error.into()),
        },
        Ok(first) => (first, None),
    };
    let painter = render::adapter::choose_painter(options.painter)?;
    let rescuer = storage::rescue::Rescuer::install();
    let size = options.size.unwrap_or(platform::desktop::USUAL_SIZE).as_uvec2();
    let window = Window {
        title: "Ensen".into(),
        name: Some("ensen".into()),
        resolution: WindowResolution::new(size.x, size.y),
        ..default()
    };
    let defaults = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(platform::tasks::pools())
        .set(ImagePlugin::default_nearest())
        .set(LogPlugin { level: Level::ERROR, ..default() });

    let mut app = App::new();
    app.add_plugins((defaults, EguiPlugin::default()))
        .insert_resource(painter)
        .insert_resource(rescuer.recorder.clone())
        .insert_resource(rescuer.clone())
        .insert_resource(storage::content::Watch::new(content_folder))
        .insert_resource(session::OwnLibrary(library.clone()))
        .insert_resource(library)
        .add_plugins((
            platform::plugin,
            input::plugin,
            widgets::plugin,
            session::plugin,
            render::plugin,
            storage::plugin,
        ))
        .add_plugins((
            sound::plugin,
            maps::plugin,
            tools::plugin,
            workbench::plugin,
            hud::plugin,
            panels::plugin,
            dialogs::plugin,
        ));
    if let Some(path) = options.list_controls.clone() {
        let list = move |gui: Res<Gui>| widgets::list_controls_in(&gui, path.clone());
        app.add_systems(EguiPrimaryContextPass, list.run_if(run_once).in_set(Interface::ReadInput));
    }
    // The systems are small, and share the window's few resources, so more threads only cost time.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    if options.size.is_none() {
        app.add_systems(Update, platform::desktop::fit_monitor);
    }
    if options.timings {
        app.add_plugins(render::timings::plugin);
    }
    session::enter(app.world_mut(), first);
    app.world_mut().resource_mut::<Pace>().is_paused = is_paused && offer.is_none();
    storage::content::tell_skipped(app.world_mut(), &content);
    let mut dialogs = app.world_mut().resource_mut::<Dialogs>();
    if matches!(opening, Opening::Editor(None)) {
        dialogs.open(Dialog::NewMap(Mode::Editor));
    }
    if mode != Mode::Game
        && let Some(rescue) = storage::recovery::find()
    {
        dialogs.open(Dialog::Recover(rescue));
    }
    if let Some(offer) = offer.or_else(storage::rescue::find) {
        dialogs.open(Dialog::Offer(offer));
    }
    let exit = app.run();
    rescuer.conclude(exit)
}

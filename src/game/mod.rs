//! The window. Each frame the clock runs, then the interface takes input, and last the picture is
//! drawn, so that it agrees with the labels and ghosts that the interface has put on it.

mod camera;
mod controls;
mod dialogs;
mod errands;
mod icon;
mod job;
mod keys;
mod labels;
mod machine;
mod minimap;
mod overlay;
mod pace;
mod panels;
mod picture;
mod plan_view;
mod play;
mod pointer;
mod rest;
mod sound;
mod speakers;
mod storage;
mod timings;
mod tools;
mod tutorial;
mod ui;
mod workbench;

use std::path::Path;
use std::sync::Arc;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::WindowResolution;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use ensen_files::Content;
use ensen_view::looks::Art;
use ensen_world::Catalogue;

use self::dialogs::{Dialog, Dialogs};
use self::play::{Play, Role};
use crate::cli::{Opening, WindowOptions};

/// The steps of the interface's pass.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Interface {
    ReadInput,
    Steer,
    UseTools,
    DrawOnMap,
    ShowPanels,
    ShowDialogs,
    CarryOut,
}

/// This frame's egui context, so that systems can share it.
#[derive(Resource, Default, Deref)]
struct Gui {
    #[deref]
    context: egui::Context,
    /// This frame's keys, each with the modifiers that were down at that very moment. Those that
    /// egui gives are as at the end of the frame, which loses a quick Ctrl+Z.
    strokes: Vec<controls::Chord>,
    /// And those that came again because they are held.
    repeats: Vec<controls::Chord>,
    /// The keys that are down, by their places.
    held: Vec<(KeyCode, keys::Held)>,
    keys: controls::Bindings,
    /// While a dialog is up, only Escape and the screenshot key reach the game.
    is_shut_out: bool,
}

/// What every map is made of.
#[derive(Resource, Clone)]
struct Library {
    catalogue: Arc<Catalogue>,
    art: Arc<Art>,
}

impl Library {
    fn of(content: &Content) -> anyhow::Result<Self> {
        let art = Arc::new(Art::new(content.library.clone(), &content.catalogue)?);
        Ok(Self { art, catalogue: content.catalogue.clone() })
    }
}

pub fn run(
    opening: Opening,
    options: &WindowOptions,
    content: (Content, &Path),
) -> anyhow::Result<()> {
    if !options.timings {
        machine::leave_console();
    }
    open_window(opening, options, content)
        .inspect_err(|error| machine::alert(&format!("{error:#}")))
}

fn open_window(
    opening: Opening,
    options: &WindowOptions,
    (content, content_folder): (Content, &Path),
) -> anyhow::Result<()> {
    let library = Library::of(&content)?;
    let (file, role, is_paused) = match &opening {
        Opening::Title | Opening::Editor(None) => {
            (errands::BACKDROP.as_ref(), Role::Backdrop, false)
        }
        Opening::Play { file, is_paused } => (file.as_path(), Role::Game, *is_paused),
        Opening::Editor(Some(file)) => (file.as_path(), Role::Draft, false),
    };
    let open = |file: &Path, role| Play::open(file, role, &library.catalogue, &Default::default());
    let (first, offer) = match open(file, role) {
        Err(error) => match storage::saves::fall_back(&error, &library.catalogue) {
            Some(offer) => (open(errands::BACKDROP.as_ref(), Role::Backdrop)?, Some(offer)),
            None => return Err(error.into()),
        },
        Ok(first) => (first, None),
    };
    let painter = machine::choose_painter(options.painter)?;
    let recorder = storage::rescue::Recorder::install();
    let size = options.size.unwrap_or(machine::USUAL_SIZE).as_uvec2();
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
        .set(ImagePlugin::default_nearest())
        .set(LogPlugin { level: Level::ERROR, ..default() });

    let mut app = App::new();
    app.add_plugins((defaults, EguiPlugin::default()))
        .init_resource::<Gui>()
        .insert_resource(painter)
        .insert_resource(recorder.clone())
        .insert_resource(storage::content::Watch::new(content_folder))
        .insert_resource(picture::Pipeline::new(&library.art))
        .insert_resource(library)
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Camera2d, Msaa::Off, Tonemapping::None));
        })
        .configure_sets(EguiPrimaryContextPass, {
            use Interface::*;
            let is_in_game = |play: Res<Play>| play.role != Role::Backdrop;
            let in_game = (Steer, UseTools, DrawOnMap, ShowPanels).chain().run_if(is_in_game);
            (ReadInput, in_game, ShowDialogs, CarryOut).chain()
        })
        .add_systems(EguiPrimaryContextPass, share_context.before(Interface::ReadInput))
        .add_plugins((
            camera::plugin,
            dialogs::plugin,
            errands::plugin,
            icon::plugin,
            keys::plugin,
            labels::plugin,
        ))
        .add_plugins((
            minimap::plugin,
            overlay::plugin,
            pace::plugin,
            panels::plugin,
            picture::plugin,
        ))
        .add_plugins((
            plan_view::plugin,
            play::plugin,
            pointer::plugin,
            rest::plugin,
            sound::plugin,
            storage::plugin,
        ))
        .add_plugins((tools::plugin, tutorial::plugin, ui::plugin, workbench::plugin));
    // The systems are small, and share the window's few resources, so more threads only cost time.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    if options.size.is_none() {
        app.add_systems(Update, machine::fit_monitor);
    }
    if options.timings {
        app.add_plugins(timings::plugin);
    }
    errands::install(app.world_mut(), first);
    app.world_mut().resource_mut::<pace::Pace>().is_paused = is_paused && offer.is_none();
    storage::content::tell_skipped(app.world_mut(), &content);
    let mut dialogs = app.world_mut().resource_mut::<Dialogs>();
    if matches!(opening, Opening::Editor(None)) {
        dialogs.open(Dialog::NewMap(Role::Draft));
    }
    if role != Role::Game
        && let Some(rescue) = storage::recovery::find()
    {
        dialogs.open(Dialog::Recover(rescue));
    }
    if let Some(offer) = offer.or_else(storage::rescue::find) {
        dialogs.open(Dialog::Offer(offer));
    }
    let exit = app.run();
    recorder.conclude(exit)
}

fn share_context(
    mut contexts: EguiContexts,
    mut gui: ResMut<Gui>,
    dialogs: Res<Dialogs>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if gui.context != *context {
        gui.context = context.clone();
        ui::theme::apply(context);
    }
    gui.is_shut_out = dialogs.is_open();
    Ok(())
}

//! The window. Each frame the clock runs, then the interface takes input, and last the picture is
//! drawn, so that it agrees with the labels and ghosts that the interface has put on it.

mod camera;
mod keys;
mod labels;
mod machine;
mod minimap;
mod pace;
mod panels;
mod picture;
mod plan_view;
mod play;
mod pointer;
mod storage;
mod tools;
mod ui;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::WindowResolution;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

use crate::cli;
use crate::stage::Stage;

const DEFAULT_SIZE: IVec2 = IVec2::new(1600, 900);

/// The steps of the interface's pass.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Interface {
    ReadInput,
    Steer,
    UseTools,
    DrawOnMap,
    ShowPanels,
    CarryOut,
}

/// This frame's egui context, so that systems can share it.
#[derive(Resource, Default, Deref)]
struct Gui {
    #[deref]
    context: egui::Context,
    /// This frame's keys, each with the modifiers that were down at that very moment. Those that
    /// egui gives are as at the end of the frame, which loses a quick Ctrl+Z.
    strokes: Vec<(egui::Modifiers, egui::Key)>,
}

pub fn play(options: &cli::Play) -> anyhow::Result<()> {
    let stage = Stage::open(&options.file)?;
    let painter = machine::choose_painter(options.painter)?;
    let size = options.size.unwrap_or(DEFAULT_SIZE).as_uvec2();
    let window = Window {
        title: "Ensen".into(),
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
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .disable::<bevy::audio::AudioPlugin>();

    let mut app = App::new();
    app.add_plugins((defaults, EguiPlugin::default()))
        .init_resource::<Gui>()
        .insert_resource(painter)
        .insert_resource(pace::Pace::new(options.paused))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Camera2d, Msaa::Off, Tonemapping::None));
        })
        .configure_sets(EguiPrimaryContextPass, {
            use Interface::*;
            (ReadInput, Steer, UseTools, DrawOnMap, ShowPanels, CarryOut).chain()
        })
        .add_systems(EguiPrimaryContextPass, share_context.before(Interface::ReadInput))
        .add_plugins((
            camera::plugin,
            keys::plugin,
            labels::plugin,
            minimap::plugin,
            pace::plugin,
            panels::plugin,
        ))
        .add_plugins((picture::plugin, plan_view::plugin, play::plugin, pointer::plugin))
        .add_plugins((storage::plugin, tools::plugin, ui::plugin));
    install(app.world_mut(), stage);
    anyhow::ensure!(app.run().is_success(), "the window closed with an error");
    Ok(())
}

/// Makes `stage` the game in play, and forgets all that belonged to the one before.
fn install(app: &mut World, stage: Stage) {
    app.insert_resource(camera::View::new(stage.camera));
    app.insert_resource(picture::Pipeline::new(&stage.art, stage.camera));
    app.insert_resource(picture::Feed::default());
    app.insert_resource(minimap::MinimapState::new(stage.game.world(), stage.camera));
    app.insert_resource(plan_view::PlanView::default());
    app.insert_resource(panels::Selection::default());
    app.insert_resource(tools::Toolbox::default());
    app.insert_resource(play::Play::new(stage.title, stage.game));
}

fn share_context(mut contexts: EguiContexts, mut gui: ResMut<Gui>) -> Result {
    let context = contexts.ctx_mut()?;
    if gui.context != *context {
        gui.context = context.clone();
        ui::theme::apply(context);
    }
    Ok(())
}

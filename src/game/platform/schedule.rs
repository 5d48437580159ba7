//! The order of a frame, and the states that plugins enter and leave.

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_state::<Phase>().init_state::<Stance>().configure_sets(
        Update,
        (Upkeep::Files, Upkeep::Errands, Upkeep::Copies, Upkeep::Clock).chain(),
    );
}

/// The steps of `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Upkeep {
    Files,
    Errands,
    Copies,
    Clock,
}

/// The steps of the interface's pass.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interface {
    ReadInput,
    Steer,
    UseTools,
    DrawOnMap,
    ShowPanels,
    ShowDialogs,
    CarryOut,
}

/// `Open` is left and entered again for each game or map that is taken up.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    #[default]
    Starting,
    Open,
}

/// Entered anew with each [`Phase::Open`], and when a sandbox goes in or out of the editor.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stance {
    #[default]
    Starting,
    Playing,
    Editing,
}

/// Resources that last as long as a state.
pub trait Lifetimes {
    fn per_session<R: Resource + FromWorld>(&mut self) -> &mut Self;
    fn per_stance<R: Resource + FromWorld>(&mut self) -> &mut Self;
}

impl Lifetimes for App {
    fn per_session<R: Resource + FromWorld>(&mut self) -> &mut Self {
        during::<R>(self, Phase::Open)
    }

    fn per_stance<R: Resource + FromWorld>(&mut self) -> &mut Self {
        during::<R>(self, Stance::Playing);
        during::<R>(self, Stance::Editing)
    }
}

fn during<R: Resource + FromWorld>(app: &mut App, state: impl States) -> &mut App {
    app.add_systems(OnEnter(state.clone()), |world: &mut World| _ = world.init_resource::<R>())
        .add_systems(OnExit(state), |world: &mut World| drop(world.remove_resource::<R>()))
}

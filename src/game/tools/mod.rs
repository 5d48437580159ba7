//! The tools. Each turns the pointer into a proposal, which is previewed and then carried out.

mod area;
mod bar;
mod brush;
mod clearance;
pub mod ghost;
mod item;
mod line;
mod palette;
mod preview;
mod proposal;
mod spot;
mod toolbox;
mod words;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::LayerId;
use ensen_view::Owner;

pub use self::area::Clipboard;
pub use self::brush::brush_key;
use self::ghost::Ghost;
use self::spot::Eyes;
use self::toolbox::Settings;
pub use self::toolbox::{Tool, Toolbox};
use super::camera::{View, is_in_front};
use super::labels::StationNames;
use super::panels::Selection;
use super::play::Play;
use super::pointer::Pointer;
use super::ui::theme;
use super::{Gui, Interface};

pub fn plugin(app: &mut App) {
    let using = (
        inspect,
        mark_own_land,
        item::pick_up,
        area::select,
        clearance::count_shapes,
        preview::build,
        brush::paint,
        clearance::keep_ghosts_clear,
        line::pick_stops,
    )
        .chain()
        .in_set(Interface::UseTools);
    let bar = (bar::tools, bar::options, palette::show, area::options)
        .chain()
        .in_set(Interface::ShowPanels);
    app.init_resource::<Clipboard>()
        .add_systems(EguiPrimaryContextPass, (using, bar).run_if(is_in_front));
}

fn mark_own_land(gui: Res<Gui>, play: Res<Play>, view: Res<View>) {
    let (world, painter) = (play.game.world(), gui.layer_painter(LayerId::background()));
    let area = view.camera.tiles_in_view(view.size, world);
    let tiles = play.game.company().land().filter(|&at| area.contains(at));
    Ghost { painter: &painter, view: &view, world }
        .wash(tiles.map(|at| (at, theme::ACCENT.gamma_multiply(0.5))));
}

fn inspect(
    toolbox: Res<Toolbox>,
    pointer: Res<Pointer>,
    names: Res<StationNames>,
    mut eyes: Eyes,
    mut selection: ResMut<Selection>,
) {
    let Some(at) = pointer.click().filter(|_| toolbox.tool == Tool::Inspect) else { return };
    let picked = eyes.pick(at, |_| true);
    *selection = match (picked.map(|picked| picked.owner), eyes.station_at(at)) {
        (Some(Owner::Car { train, .. }), _) if names.at(at).is_none() => {
            Selection::Train(train.into())
        }
        (_, Some(station)) => Selection::Station(station),
        _ => picked.map_or(Selection::Nothing, Selection::Place),
    };
}

//! The tools. Each turns the pointer into a proposal, which is previewed and then carried out.

mod area;
mod bar;
mod brush;
mod bus;
mod clearance;
mod contours;
mod item;
mod line;
mod palette;
mod preview;
mod proposal;
mod quote;
mod spot;
mod survey;
mod toolbox;
mod words;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::LayerId;
use ensen_sim::VehicleId;
use ensen_view::Owner;

use self::area::Clipboard;
pub use self::brush::brush_key;
pub use self::quote::Preview;
use self::spot::Picker;
use self::toolbox::Settings;
pub use self::toolbox::Tool;
pub use self::toolbox::Toolbox;
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;
use crate::game::platform::{Interface, Lifetimes as _, Upkeep};
use crate::game::render::camera::{View, shows_map};
use crate::game::render::ghost::Ghost;
use crate::game::render::labels::StationNames;
use crate::game::session::{Library, Selection, Session};
use crate::game::widgets::theme;

pub fn plugin(app: &mut App) {
    let using = (
        inspect,
        contours::show,
        mark_own_land,
        item::pick_up,
        area::select,
        clearance::count_shapes,
        preview::build,
        preview::show_pins,
        brush::paint,
        clearance::keep_ghosts_clear,
        survey::measure,
        line::pick_stops,
        bus::pick_stops,
    )
        .chain()
        .in_set(Interface::UseTools);
    let bar = (bar::tools, bar::options, palette::show, area::options, survey::card)
        .chain()
        .in_set(Interface::ShowPanels);
    app.init_resource::<Clipboard>()
        .per_stance::<Toolbox>()
        .add_systems(
            Update,
            area::forget_other_content.run_if(resource_changed::<Library>).after(Upkeep::Files),
        )
        .add_systems(EguiPrimaryContextPass, (using, bar).run_if(shows_map));
}

fn mark_own_land(gui: Res<Gui>, session: Res<Session>, view: Res<View>) {
    let (world, painter) = (session.game.world(), gui.layer_painter(LayerId::background()));
    let area = view.camera.tiles_in_view(view.size, world);
    let tiles = session.game.company().land.iter().copied().filter(|&at| area.contains(at));
    Ghost { painter: &painter, view: &view, world }
        .wash(tiles.map(|at| (at, theme::ACCENT.gamma_multiply(0.5))));
}

fn inspect(
    toolbox: Res<Toolbox>,
    pointer: Res<Pointer>,
    names: Res<StationNames>,
    mut picker: Picker,
    mut selection: ResMut<Selection>,
) {
    picker.view.pans_with_left_button = toolbox.tool == Tool::Inspect;
    let Some(at) =
        pointer.click().filter(|_| toolbox.tool == Tool::Inspect && !picker.view.shows_plan)
    else {
        return;
    };
    let picked = picker.pick(at, |_| true);
    *selection = match (picked.map(|picked| picked.owner), picker.station_at(at)) {
        (Some(Owner::Car { train, .. }), _) if names.at(at).is_none() => {
            Selection::Train(VehicleId(train))
        }
        (_, Some(station)) => Selection::Station(station),
        _ => picked.map_or(Selection::Nothing, Selection::Place),
    };
}

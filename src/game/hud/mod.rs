//! What stays on the screen during play: the bars, the goals, the tutorial, the news and alerts.

mod alerts;
mod bars;
mod credits;
mod findings;
pub mod goals;
pub mod news;
mod photo;
mod statistics;
pub mod tutorial;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::game::platform::{Interface, Lifetimes as _};
use crate::game::render::camera::is_in_front;

pub fn plugin(app: &mut App) {
    let over_map = (goals::card, news::ticker, findings::show).run_if(is_in_front);
    let systems = (bars::game_bar, bars::view_bar, alerts::troubles, statistics::show, over_map);
    app.init_resource::<Sheets>()
        .per_session::<news::Ticker>()
        .per_session::<alerts::BrokenLines>()
        .add_plugins((photo::plugin, tutorial::plugin))
        .add_systems(
            EguiPrimaryContextPass,
            (
                systems.chain().in_set(Interface::ShowPanels),
                credits::show.after(Interface::ShowPanels).before(Interface::ShowDialogs),
                alerts::show.in_set(Interface::ShowDialogs),
            ),
        );
}

/// Which of the window's own sheets are up.
#[derive(Resource, Default)]
pub struct Sheets {
    pub statistics: bool,
}

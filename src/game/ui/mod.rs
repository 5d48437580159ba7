//! The furniture of the window: its theme, its words, its bars and its menu.

mod bars;
mod help;
mod icons;
mod menu;
mod notices;
mod statistics;
mod texts;
mod texture;
pub mod theme;
pub mod widgets;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
pub use icons::Icon;
pub use notices::Notices;
pub use texts::{Texts, money};
pub use texture::{Texture, image_of};

use super::Interface;

pub fn plugin(app: &mut App) {
    let systems =
        (bars::game_bar, bars::view_bar, notices::show, statistics::show, help::show, menu::show);
    app.init_resource::<Texts>()
        .init_resource::<Notices>()
        .init_resource::<Sheets>()
        .add_systems(EguiPrimaryContextPass, systems.chain().in_set(Interface::ShowPanels));
}

/// Which of the window's own sheets are up.
#[derive(Resource, Default)]
pub struct Sheets {
    pub menu: bool,
    pub help: bool,
    pub statistics: bool,
}

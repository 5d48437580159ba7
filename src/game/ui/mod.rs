//! The furniture of the window: its theme, its words, its bars and its notices.

mod bars;
pub mod charts;
mod fonts;
pub mod goals;
mod icons;
mod news;
mod notices;
mod statistics;
mod tags;
mod texts;
mod texture;
pub mod theme;
pub mod widgets;
mod wording;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
pub use fonts::Fonts;
pub use icons::Icon;
pub use news::Ticker;
pub use notices::Notices;
pub use texts::{Language, Texts, grouped, money};
pub use texture::{Texture, image_of};

use super::Interface;
use super::camera::is_in_front;

pub fn plugin(app: &mut App) {
    let over_map = (goals::card, news::ticker).run_if(is_in_front);
    let systems = (bars::game_bar, bars::view_bar, notices::troubles, statistics::show, over_map);
    app.init_resource::<Fonts>().init_resource::<Sheets>().add_systems(
        EguiPrimaryContextPass,
        (
            systems.chain().in_set(Interface::ShowPanels),
            (notices::show, fonts::take_up).in_set(Interface::ShowDialogs),
        ),
    );
}

/// Which of the window's own sheets are up.
#[derive(Resource, Default)]
pub struct Sheets {
    pub statistics: bool,
}

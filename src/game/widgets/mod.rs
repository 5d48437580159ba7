//! What every card and panel is made of: the theme, the words, buttons, tags and notices.

pub mod charts;
mod common;
mod fonts;
mod freight_words;
mod icons;
pub mod layouts;
mod memory;
mod names;
mod notices;
mod tags;
mod terms;
mod texts;
mod texture;
pub mod theme;
mod wording;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub use self::common::*;
pub use self::fonts::Fonts;
pub use self::icons::Icon;
pub use self::memory::remembered;
pub use self::names::{list_controls_in, name_control};
pub use self::notices::{Notice, Notices};
pub use self::tags::{Tags, tag, tag_at};
pub use self::terms::{choose_mishaps, sandbox_terms, terms};
pub use self::texts::{Language, Texts, grouped, money};
pub use self::texture::{Texture, image_of};
use crate::game::input::{Gui, share_context};
use crate::game::platform::{Interface, Phase};

pub fn plugin(app: &mut App) {
    let apply_theme = |gui: Res<Gui>| theme::apply(&gui);
    app.init_resource::<Fonts>()
        .init_resource::<Notices>()
        .add_systems(OnEnter(Phase::Open), |mut notices: ResMut<Notices>| notices.forget_refusal())
        .add_systems(
            EguiPrimaryContextPass,
            (
                apply_theme.run_if(run_once).after(share_context).before(Interface::ReadInput),
                fonts::take_up.in_set(Interface::ShowDialogs),
            ),
        );
}

//! What is laid over the picture from its own sprites: a hidden train's outline, and word of baking.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Color32, LayerId};
use ensen_view::{Scene, silhouette};

use super::Pipeline;
use crate::game::input::Gui;
use crate::game::platform::Interface;
use crate::game::render::camera::{View, is_in_front};
use crate::game::session::pace::Pace;
use crate::game::session::{Selection, Session};
use crate::game::widgets;
use crate::game::widgets::{Texts, Texture, theme};

/// A shorter wait for sprites needs no word.
const UNREMARKED_SECONDS: f64 = 0.35;

pub fn plugin(app: &mut App) {
    let systems = (outline_train, tell_of_baking).run_if(is_in_front);
    app.add_systems(
        EguiPrimaryContextPass,
        systems.after(Interface::UseTools).before(Interface::DrawOnMap),
    );
}

fn outline_train(
    (gui, session, view): (Res<Gui>, Res<Session>, Res<View>),
    (pace, selection): (Res<Pace>, Res<Selection>),
    mut pipeline: ResMut<Pipeline>,
    mut texture: Texture,
) {
    let selected = if let Selection::Train(train) = *selection { Some(train) } else { None };
    let Some(train) =
        view.following.or(selected).filter(|_| !pipeline.is_held && view.photo.is_none())
    else {
        return;
    };
    let (cars, viewport) = (session.game.rail().cars_of(train, pace.share), view.viewport());
    let seconds = pipeline.traffic.scene(&session.game).seconds;
    let scene = Scene { cars: &cars, seconds, ..view.scene(Scene::of(session.game.world())) };
    if let Some((rect, pixels)) =
        silhouette(&scene, pipeline.atlas(view.camera.zoom), (view.camera.projection(), viewport))
    {
        texture.set(rect.size().as_uvec2(), pixels.into_flattened());
        let [min, max] = [rect.min, rect.max].map(|corner| {
            egui::Pos2::from(((corner - viewport.min).as_vec2() / view.scale).to_array())
        });
        let (painter, whole) = (
            gui.layer_painter(LayerId::background()),
            egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
        );
        texture.id().map(|id| painter.image(id, egui::Rect { min, max }, whole, Color32::WHITE));
    }
}

fn tell_of_baking(
    (gui, texts, pipeline): (Res<Gui>, Res<Texts>, Res<Pipeline>),
    mut drawn_at: Local<f64>,
) {
    let now = gui.input(|input| input.time);
    if !pipeline.is_held {
        *drawn_at = now;
    } else if now > *drawn_at + UNREMARKED_SECONDS {
        let painter = gui.layer_painter(LayerId::background());
        widgets::tag(
            &painter,
            gui.content_rect().center(),
            texts.say("picture-baking"),
            theme::CARD,
        );
    }
}

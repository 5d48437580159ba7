//! Lays the weather over the picture: the shadows of clouds, mist, and rain or snow.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Color32, LayerId, Painter, Pos2, Stroke};
use ensen_art::Season;
use ensen_art::noise::white;
use ensen_sim::DAY;
use ensen_view::Weather;

use super::camera::{View, is_in_front};
use crate::game::input::Gui;
use crate::game::platform::Interface;
use crate::game::session::Session;
use crate::game::session::pace::Pace;
use crate::game::session::settings::Settings;

/// Pixels between the points at which clouds and mist are worked out.
const PITCH: i32 = 24;
/// Square points of the window for each drop or flake, when they are thickest.
const ROOM: f32 = 1300.0;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show.run_if(is_in_front).after(Interface::Steer).before(Interface::UseTools),
    );
}

fn show(
    (gui, session, view): (Res<Gui>, Res<Session>, Res<View>),
    (settings, pace, time): (Res<Settings>, Res<Pace>, Res<Time<Real>>),
    mut seconds: Local<f64>,
) {
    // It falls at its own pace, however fast the game goes.
    *seconds += if pace.is_still() { 0.0 } else { time.delta_secs_f64() };
    let (clock, shown) = (session.game.clock(), settings.weather);
    let hour = |time: i64| time.rem_euclid(DAY) as f32 / 3600.0;
    let is_winter = view.season(&settings, clock.day()) == Season::Winter;
    let due = Weather::at(clock.day(), hour(clock.now()));
    let weather = match view.photo {
        Some(photo) => photo.weather,
        None if session.is_editing() || view.cut.is_some() => return,
        None => Weather {
            clouds: due.clouds * f32::from(shown.clouds),
            rain: due.rain * f32::from(if is_winter { shown.snow } else { shown.rain }),
            mist: due.mist * f32::from(shown.mist),
        },
    };
    let lit = hour(view.hour(&settings, &session).unwrap_or(clock.now()));
    let light = ((lit - 4.5).min(19.5 - lit) / 2.5).clamp(0.3, 1.0);
    let painter = gui.layer_painter(LayerId::background());
    if weather.clouds > 0.0 {
        let shade = Color32::from_rgb(14, 22, 52);
        veil(&painter, (&view, &session), |at| {
            shade.gamma_multiply(weather.cloud_shadow(at.truncate(), *seconds))
        });
    }
    if weather.mist > 0.0 {
        let (world, white) = (session.game.world(), Color32::from_gray((236.0 * light) as u8));
        let lowest = f32::from(world.relief().whole().low.max(0));
        veil(&painter, (&view, &session), |at| {
            white.gamma_multiply(weather.haze(at.truncate(), at.z as f32 - lowest, *seconds))
        });
    }
    if weather.rain > 0.0 {
        fall(&painter, gui.content_rect(), (weather.rain, is_winter, light), *seconds);
    }
}

/// Washes the land with a colour that depends on the place. Its points keep to the land as the view pans.
fn veil(painter: &Painter, (view, session): (&View, &Session), colour: impl Fn(DVec3) -> Color32) {
    let (world, viewport, projection) =
        (session.game.world(), view.viewport(), view.camera.projection());
    let (first, count) = (viewport.min.div_euclid(IVec2::splat(PITCH)), view.size / PITCH + 3);
    let (last, mut mesh) = (world.area().size().as_dvec2() - 1e-6, egui::Mesh::default());
    for (y, x) in (0..count.y).flat_map(|y| (0..count.x).map(move |x| (y, x))) {
        let pixel = (first + IVec2::new(x, y)) * PITCH;
        let at = (0..4).fold(projection.from_screen(pixel.as_dvec2(), 0.0), |at, _| {
            let land = world.surface_at(at.truncate().clamp(DVec2::ZERO, last));
            projection.from_screen(pixel.as_dvec2(), at.z + 0.7 * (land - at.z))
        });
        let is_on_map = at.truncate().clamp(DVec2::ZERO, last) == at.truncate();
        let (place, index) =
            ((pixel - viewport.min).as_vec2() / view.scale, mesh.vertices.len() as u32);
        mesh.colored_vertex(
            Pos2::new(place.x, place.y),
            if is_on_map { colour(at) } else { Color32::TRANSPARENT },
        );
        if x > 0 && y > 0 {
            let above = index - count.x as u32;
            let corners = [above - 1, above, index, above - 1, index, index - 1];
            if corners.iter().any(|&corner| mesh.vertices[corner as usize].color.a() > 0) {
                mesh.indices.extend(corners);
            }
        }
    }
    painter.add(mesh);
}

fn fall(
    painter: &Painter,
    window: egui::Rect,
    (amount, is_snow, light): (f32, bool, f32),
    seconds: f64,
) {
    let gloom = if is_snow {
        Color32::from_gray((200.0 * light) as u8)
    } else {
        Color32::from_rgb(44, 54, 72)
    };
    painter.rect_filled(
        window,
        0.0,
        gloom.gamma_multiply(if is_snow { 0.24 } else { 0.55 } * amount),
    );
    let (pale, size) = (Color32::from_gray((130.0 + 125.0 * light) as u8), window.size());
    for drop in 0..(amount * window.area() / ROOM) as i32 {
        let chance = |what: i32| white(drop, what, 0) / 2.0 + 0.5;
        let nearness = 0.5 + 0.5 * chance(0);
        let way =
            if is_snow { egui::vec2(14.0, 60.0) } else { egui::vec2(150.0, 760.0) } * nearness;
        let along = |axis: usize| {
            (f64::from(chance(1 + axis as i32) * size[axis]) + f64::from(way[axis]) * seconds)
                .rem_euclid(size[axis].into()) as f32
        };
        let at = Pos2::new(along(0), along(1));
        if is_snow {
            let sway = 7.0 * (seconds * 1.3 + f64::from(drop)).sin() as f32;
            painter.circle_filled(
                at + egui::vec2(sway, 0.0),
                2.3 * nearness,
                pale.gamma_multiply(0.9),
            );
        } else {
            painter.line_segment(
                [at, at + way * 0.024],
                Stroke::new(1.3, pale.gamma_multiply(0.9 * nearness)),
            );
        }
    }
}

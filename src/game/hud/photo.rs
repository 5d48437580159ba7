//! Photo mode: the map with no interface, at any hour, in any season and weather. It also keeps the
//! map's past, for a time-lapse.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::Screenshot;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Key};
use ensen_art::Season;
use ensen_art::texel::Daylight;
use ensen_sim::ClockTime;
use ensen_view::{Scene, Weather};

use crate::game::input::Gui;
use crate::game::input::controls::Control;
use crate::game::platform::{Interface, Lifetimes as _, Upkeep};
use crate::game::render::camera::{Photo, View};
use crate::game::render::picture::{BACKDROP, Pipeline};
use crate::game::session::pace::Pace;

use crate::game::session::Session;
use crate::game::storage::{self, screenshots::Wanted};
use crate::game::widgets::{Icon, Texts, card, choice, icon_button, text_button};
use crate::{stage, time_lapse};

/// Maps share what has not changed. On a large one, fewer are kept: so many tiles in all.
const MOST_KEPT: usize = 48;
const MOST_TILES: usize = 1 << 25;
const FRAME: Duration = Duration::from_millis(160);

pub fn plugin(app: &mut App) {
    let is_off = |view: Option<Res<View>>| view.is_none_or(|view| view.photo.is_none());
    app.per_session::<Past>()
        .configure_sets(
            EguiPrimaryContextPass,
            (Interface::UseTools, Interface::DrawOnMap, Interface::ShowPanels).run_if(is_off),
        )
        .add_systems(Update, remember.after(Upkeep::Clock))
        .add_systems(
            EguiPrimaryContextPass,
            show.after(Interface::ShowPanels).before(Interface::ShowDialogs),
        );
}

/// The map as it was at even intervals since the game was opened.
#[derive(Resource)]
struct Past {
    maps: Vec<(ClockTime, ensen_world::World)>,
    interval: ClockTime,
}

impl Default for Past {
    fn default() -> Self {
        Self { maps: Vec::new(), interval: 1800 }
    }
}

fn remember(session: Res<Session>, mut past: ResMut<Past>) {
    let (world, now) = (session.game.world(), session.game.clock().now());
    let Past { maps, interval } = &mut *past;
    // A draft that is discarded takes the clock back.
    maps.truncate(maps.partition_point(|map| map.0 <= now));
    if maps.last().is_none_or(|last| last.0 + *interval <= now) {
        maps.push((now, world.clone()));
    }
    if maps.len()
        > (MOST_TILES / world.area().size().element_product() as usize).clamp(2, MOST_KEPT)
    {
        *maps = std::mem::take(maps).into_iter().step_by(2).collect();
        *interval *= 2;
    }
}

fn show(
    (mut gui, texts, session, past): (ResMut<Gui>, Res<Texts>, Res<Session>, Res<Past>),
    (mut view, mut pace): (ResMut<View>, ResMut<Pace>),
    (mut wanted, under_way): (ResMut<Wanted>, Query<&Screenshot>),
    mut is_shooting: Local<bool>,
    mut commands: Commands,
) {
    let Some(mut photo) = view.photo else { return };
    let mut is_over = gui.is_escaped() && !gui.is_shut_out;
    gui.strokes.retain(|chord| !is_over || chord.key != Key::Escape);
    let count = |control| gui.strikes(control) as i32;
    let (mut turns, mut closer) = (
        count(Control::TurnLeft) - count(Control::TurnRight),
        count(Control::ZoomIn) - count(Control::ZoomOut),
    );
    pace.is_paused ^= gui.struck(Control::Pause);
    // The picture is taken once this card has gone.
    wanted.0 |= photo.is_due && !*is_shooting;
    *is_shooting = photo.is_due && (wanted.0 || !under_way.is_empty());
    photo.is_due = *is_shooting;
    if !photo.is_due {
        card(&gui, "photo", Align2::CENTER_BOTTOM, egui::Vec2::ZERO, 8, |ui| {
            ui.horizontal(|ui| {
                let clock = |hour: f64, _| {
                    format!("{:02}:{:02}", hour as u32, (hour.fract() * 60.0) as u32)
                };
                ui.spacing_mut().slider_width = 170.0;
                ui.add(egui::Slider::new(&mut photo.hour, 0.0..=23.99).custom_formatter(clock));
                choice(
                    ui,
                    &mut photo.season,
                    Season::ALL.map(|season| (season, texts.season(season))),
                );
                ui.separator();
                let fall =
                    if photo.season == Season::Winter { "weather-snow" } else { "weather-rain" };
                let Weather { clouds, rain, mist } = &mut photo.weather;
                for (key, amount) in
                    [("weather-clouds", clouds), (fall, rain), ("weather-mist", mist)]
                {
                    if text_button(ui, &texts.say(key), *amount > 0.0).clicked() {
                        *amount = 1.0 - *amount;
                    }
                }
            });
            ui.horizontal(|ui| {
                let mut pressed = |icon, tip| {
                    i32::from(
                        icon_button(
                            ui,
                            icon,
                            texts.say(tip),
                            icon == Icon::Pause && pace.is_paused,
                        )
                        .clicked(),
                    )
                };
                let pauses = pressed(Icon::Pause, "tip-pause");
                turns += pressed(Icon::TurnLeft, "tip-turn-left")
                    - pressed(Icon::TurnRight, "tip-turn-right");
                closer +=
                    -pressed(Icon::ZoomOut, "tip-zoom-out") + pressed(Icon::ZoomIn, "tip-zoom-in");
                pace.is_paused ^= pauses > 0;
                ui.separator();
                photo.is_due = ui.button(texts.say("photo-take")).clicked();
                let button = ui.add_enabled(
                    past.maps.len() > 1,
                    egui::Button::new(texts.say("photo-time-lapse")),
                );
                let tip = texts.say("photo-time-lapse-tip");
                if button.on_hover_text(&tip).on_disabled_hover_text(&tip).clicked() {
                    commands.queue(move |app: &mut World| write_time_lapse(app, photo));
                }
                is_over |= ui.button(texts.say("photo-done")).clicked();
            });
        });
    }
    view.turn(turns);
    view.zoom(closer, None, session.game.world());
    view.photo = (!is_over).then_some(photo);
}

fn write_time_lapse(app: &mut World, photo: Photo) {
    let (game, view) = (&app.resource::<Session>().game, app.resource::<View>());
    let past = app.resource::<Past>().maps.iter().map(|map| &map.1);
    let maps: Vec<_> = past.chain([game.world()]).cloned().collect();
    let (title, camera, size) = (game.rules().title.clone(), view.camera, view.size);
    let mut atlas = app.resource_mut::<Pipeline>().atlas(camera.zoom).patient();
    let daylight = Daylight { backdrop: BACKDROP, ..Daylight::at(photo.hour, 0.0) };
    storage::write(app, move || {
        let frames = maps.iter().enumerate().map(|(index, world)| {
            let view = (camera.projection(), camera.viewport(size));
            let delay = if index + 1 == maps.len() { time_lapse::LAST_LOOK } else { FRAME };
            Ok((stage::pixels(&Scene::of(world), &mut atlas, view, &daylight), delay))
        });
        let path = storage::fresh_path("screenshots", &title, "png")?;
        time_lapse::write(&path, size, frames)?;
        Ok(move |app: &mut World| storage::tell_saved(app, &path))
    });
}

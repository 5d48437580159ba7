//! Tells the mixer what can be heard.

mod speakers;

use std::collections::BTreeMap;

use bevy::math::DVec3;
use bevy::prelude::*;
use ensen_sim::VehicleId;
use ensen_sound::{Cue, Place, Soundscape, Train};
use ensen_world::{Car, Order};

use self::speakers::Speakers;
use crate::game::input::Gui;
use crate::game::render::camera::View;
use crate::game::render::picture::Pipeline;
use crate::game::session::pace::Pace;
use crate::game::session::settings::Settings;
use crate::game::session::{Answered, Mode, Session};

/// So many of the nearest trains are followed.
const NEAREST: usize = 6;
/// The gain at full volume. The mixer rounds off what is too loud.
const LOUDEST: f32 = 2.5;
const SECONDS_BETWEEN_CHIMES: f64 = 5.0;
/// A brush gives a command in every frame.
const SECONDS_BETWEEN_CUES: f64 = 0.14;

pub fn plugin(app: &mut App) {
    app.init_resource::<Speakers>()
        .add_systems(Startup, |speakers: Res<Speakers>| speakers.switch_on())
        .add_systems(Update, (listen_to_railway, play_cues));
}

/// What the player's own hands do.
fn cue_for(answer: &Answered) -> Option<Cue> {
    let Answered::Done(command) = answer else { return Some(Cue::Refusal) };
    Some(match command.order()? {
        Order::Track(_)
        | Order::Widen(_)
        | Order::RaiseStretch(..)
        | Order::Wire(..)
        | Order::Signal(..)
        | Order::OneWay(..) => Cue::Track,
        Order::Lift(_)
        | Order::Demolish { .. }
        | Order::DemolishOnly { .. }
        | Order::RemoveStation(_) => Cue::Demolition,
        Order::Brush(_)
        | Order::Plant { .. }
        | Order::Road { .. }
        | Order::Roadway(_)
        | Order::Tramway { .. }
        | Order::Stop(..) => Cue::Earth,
        Order::Station(_)
        | Order::PlatformsAlong(..)
        | Order::Rebuild(_)
        | Order::Raise { .. }
        | Order::FoundTown(_)
        | Order::Paste(_) => Cue::Building,
        Order::Rename(..) | Order::Sidings(..) | Order::NameTown(..) | Order::Sell(_) => {
            return None;
        }
    })
}

/// Of two settings in per cent. The ear hears the square as even steps.
fn volume(all: u8, part: u8) -> f32 {
    LOUDEST * (f32::from(all.min(100)) * f32::from(part.min(100)) / 10_000.0).powi(2)
}

/// The trains that stood at a platform in the last frame, and when the last chime began.
#[derive(Default)]
struct Departures(Vec<u32>, f64);

fn listen_to_railway(
    (gui, session, view, pace): (Res<Gui>, Res<Session>, Res<View>, Res<Pace>),
    (pipeline, settings, speakers): (Res<Pipeline>, Res<Settings>, Res<Speakers>),
    time: Res<Time<Real>>,
    mut departures: Local<Departures>,
) {
    let (game, window) = (&session.game, gui.content_rect());
    let volume = volume(settings.volumes.all, settings.volumes.railway)
        * if session.mode == Mode::Backdrop { 0.4 } else { 1.0 };
    let place = |position: DVec3| {
        let from_middle = (view.locate(position) - window.center()) / (window.size() / 2.0);
        let is_underground = position.z + 1.0 < game.world().surface_at(position.truncate());
        let muffling = if is_underground && view.cut.is_none() { 0.2 } else { 1.0 };
        Place::in_picture(from_middle.into(), view.camera.zoom.tile_width())
            .times(volume * muffling)
    };
    let is_louder = |a: &Place, b: &Place| a.loudness().total_cmp(&b.loudness());
    let (scene, mut scape) = (pipeline.traffic().scene(game), Soundscape::default());
    if !pace.is_still() {
        let mut nearest: BTreeMap<u32, (Place, &Car)> = BTreeMap::new();
        for (own, car) in scene.cars.iter().map(|car| (place(car.position), car)) {
            let best = nearest.entry(car.train).or_insert((own, car));
            best.0 = std::cmp::max_by(best.0, own, is_louder);
        }
        let mut nearest: Vec<_> = nearest.into_values().collect();
        nearest.sort_by(|a, b| is_louder(&b.0, &a.0));
        let (stood, now) = (std::mem::take(&mut departures.0), time.elapsed_secs_f64());
        for (place, car) in nearest.into_iter().take(NEAREST) {
            let Some(status) = game.rail().status(VehicleId(car.train)) else { continue };
            let is_diesel = game
                .world()
                .catalogue()
                .stock
                .get(usize::from(car.stock))
                .is_some_and(|stock| stock.diesel);
            scape.trains.push(Train {
                id: car.train,
                speed: status.speed_kmh as f32 / 3.6,
                is_diesel,
                place,
            });
            if status.is_at_station {
                departures.0.push(car.train);
            } else if stood.contains(&car.train) && now > departures.1 + SECONDS_BETWEEN_CHIMES {
                departures.1 = now;
                speakers.mixer().play(Cue::Chime, place);
            }
        }
        let closed = scene.gates.iter().filter(|gate| gate.closure > 0.0);
        let closed = closed.filter_map(|gate| game.world().network().get(gate.piece));
        scape.bell = closed.map(|piece| place(piece.position(0.5))).max_by(is_louder);
    }
    speakers.mixer().hear(scape);
}

fn play_cues(
    mut answers: MessageReader<Answered>,
    (settings, speakers, time): (Res<Settings>, Res<Speakers>, Res<Time<Real>>),
    mut last: Local<f64>,
) {
    if let Some(cue) = answers
        .read()
        .filter_map(cue_for)
        .last()
        .filter(|_| time.elapsed_secs_f64() > *last + SECONDS_BETWEEN_CUES)
    {
        *last = time.elapsed_secs_f64();
        speakers
            .mixer()
            .play(cue, Place::HERE.times(volume(settings.volumes.all, settings.volumes.building)));
    }
}

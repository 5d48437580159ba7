//! What is written and marked on the main view: names, reservations and the selected train.

use std::cmp::Reverse;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Color32, LayerId, Painter, Stroke};
use ensen_sim::VehicleId;
use ensen_world::StationId;

use super::camera::{View, is_in_front};
use super::ghost::Ghost;
use crate::game::input::Gui;
use crate::game::platform::Interface;
use crate::game::session::pace::Pace;
use crate::game::session::{Selection, Session};
use crate::game::widgets::{Tags, Texts, theme};

/// Steps above its platforms.
const NAME_HEIGHT: f64 = 4.5;
/// Steps above its middle, so that it stays over its town at any zoom.
const TOWN_NAME_HEIGHT: f64 = 10.0;
/// With tiles wider than this many pixels, a town needs no name.
const TOWN_NAME_ZOOM: i32 = 32;
/// With narrower tiles than this, the number of people at a station is left out.
const CROWD_ZOOM: i32 = 16;

/// And with narrower ones than this, the names of stops in the street.
const STOP_NAME_ZOOM: i32 = 32;
/// Of each kind. More would not fit in a window.
const MAX_NAMES: usize = 600;

pub fn plugin(app: &mut App) {
    app.init_resource::<StationNames>().add_systems(
        EguiPrimaryContextPass,
        (super::network::show, mark_trains, name_places, mark_places)
            .chain()
            .run_if(is_in_front)
            .in_set(Interface::DrawOnMap),
    );
}

/// Where each name was last drawn, since a click on it counts as one on its station, and all
/// the labels so far in this frame.
#[derive(Resource, Default)]
pub struct StationNames(Vec<(egui::Rect, StationId)>, Tags);

impl StationNames {
    pub fn at(&self, point: egui::Pos2) -> Option<StationId> {
        self.0.iter().find(|(rect, _)| rect.contains(point)).map(|(_, station)| *station)
    }
}

fn name_places(
    (gui, texts): (Res<Gui>, Res<Texts>),
    session: Res<Session>,
    view: Res<View>,
    selection: Res<Selection>,
    mut names: ResMut<StationNames>,
) {
    let (painter, world, window) =
        (gui.layer_painter(LayerId::background()), session.game.world(), gui.content_rect());
    let StationNames(plates, tags) = &mut *names;
    plates.clear();
    let area = view.camera.tiles_in_view(view.size, world);
    let is_near = |id| {
        let first =
            world.network().at_station(id).first().map(|&it| world.network()[it].start.tile());
        let stop =
            world.stops_of(id).first().filter(|_| view.camera.zoom.tile_width() >= STOP_NAME_ZOOM);
        first.is_some_and(|at| area.grown(40).contains(at))
            || stop.is_some_and(|&at| area.contains(at))
    };
    let mut stations: Vec<_> =
        world.stations().filter(|(id, _)| is_near(*id)).take(MAX_NAMES).collect();
    // Where there is no room for all, the larger stations keep their names.
    stations.sort_by_key(|&(id, _)| {
        (*selection != Selection::Station(id), Reverse(world.network().at_station(id).len()))
    });
    for (id, station) in stations {
        let at = world
            .station_position(id)
            .map(|at| at.with_z(view.cut.map_or(at.z, |cut| at.z.min(cut.into()))));
        let is_above = world
            .network()
            .at_station(id)
            .iter()
            .all(|&it| !view.cut.is_none_or(|cut| world.network()[it].start.level <= cut));
        let at = at.map(|at| view.locate(at + DVec3::Z * NAME_HEIGHT));
        if let Some(at) = at.filter(|&at| window.expand(100.0).contains(at)) {
            let fill = match *selection == Selection::Station(id) {
                true => theme::SELECTED,
                false if world.is_street_stop(id) => theme::CARD,
                false if is_above => theme::STATION.gamma_multiply(0.4),
                false if world.is_yard(id) => theme::FIELD,
                false => theme::STATION,
            };
            let Some(plate) = tags.place(&painter, at, texts.place(&station.name).to_owned(), fill)
            else {
                continue;
            };
            plates.push((plate, id));
            let crowd = session.game.passengers().crowd(id);
            if crowd > 0 && view.camera.zoom.tile_width() >= CROWD_ZOOM {
                let fill = if session.game.passengers().crowding(id) > 1.0 {
                    theme::REFUSED
                } else {
                    theme::CARD
                };
                tags.badge(&painter, plate.right_center(), crowd, fill);
            }
        }
    }
    let has_town_names = view.camera.zoom.tile_width() <= TOWN_NAME_ZOOM || session.is_editing();
    for town in world.towns_in(area).filter(|_| has_town_names).take(MAX_NAMES) {
        let above = world.surface_at(town.at.centre()) + TOWN_NAME_HEIGHT;
        let at = view.locate(town.at.centre().extend(above));
        tags.heading(&painter, at, texts.place(&town.name).to_uppercase());
    }
}

/// Gateways, speed and growth limits, and work that waits for a train.
fn mark_places(
    (gui, texts): (Res<Gui>, Res<Texts>),
    session: Res<Session>,
    view: Res<View>,
    mut names: ResMut<StationNames>,
) {
    let (painter, world, rules) =
        (gui.layer_painter(LayerId::background()), session.game.world(), session.game.rules());
    let (ghost, in_view) = (
        Ghost { painter: &painter, view: &view, world },
        view.camera.tiles_in_view(view.size, world),
    );
    let gateways = rules
        .gateways
        .iter()
        .map(|it| (it.area(), it.at, texts.gateway("gateway-label", it), theme::GAIN));
    let limits = rules
        .speed_limits
        .iter()
        .map(|it| (it.area(), it.area().min, format!("{} km/h", it.kmh), theme::LOSS));
    let caps = rules.growth_limits.iter().filter(|_| session.is_editing());
    let caps =
        caps.map(|it| (it.area(), it.area().min, texts.growth_limit(it.up_to), theme::ACCENT));
    for (area, at, words, colour) in gateways
        .chain(limits)
        .chain(caps)
        .filter(|it| it.0.intersection(in_view).size().min_element() > 0)
    {
        ghost.outline(area.intersection(world.area()), None, colour.gamma_multiply(0.6));
        names.1.place(
            &painter,
            view.locate(at.centre().extend(world.surface_at(at.centre()))),
            words,
            theme::CARD,
        );
    }
    for (_, piece) in
        session.game.works().iter().filter_map(|work| work.pieces.get(work.pieces.len() / 2))
    {
        names.1.place(
            &painter,
            view.locate(piece.position(0.5)),
            texts.say("work-waiting"),
            theme::CARD,
        );
    }
}

fn mark_trains(
    (gui, texts): (Res<Gui>, Res<Texts>),
    session: Res<Session>,
    view: Res<View>,
    pace: Res<Pace>,
    selection: Res<Selection>,
    mut names: ResMut<StationNames>,
) {
    names.1 = Tags::default();
    let (painter, game) = (gui.layer_painter(LayerId::background()), &session.game);
    let selected = if let Selection::Train(train) = *selection { Some(train) } else { None };
    let area = view.camera.tiles_in_view(view.size, game.world());
    let ghost = Ghost { painter: &painter, view: &view, world: game.world() };
    if let Selection::Line(line) = *selection {
        ghost.street_route(game, line);
    }
    let everyone = game.fleet().ids().filter(|_| view.shows_reservations);
    for train in everyone.chain(selected) {
        let colour = theme::livery(
            game.fleet()
                .get(train)
                .and_then(|it| game.line(it.duty.line))
                .map_or([255; 3], |line| line.colour),
        );
        let pieces = game.rail().reservation(train).map(|way| game.world().network().along(way));
        pieces
            .filter(|piece| area.grown(8).contains(piece.start.tile()))
            .for_each(|piece| ghost.verges(&piece, colour));
    }

    let mut point_at = |painter: &Painter, train: VehicleId, text: String, fill: Color32| {
        if let Some(car) = game.rail().front_car(train, pace.share) {
            let (roof, above) =
                (view.locate(car.position + DVec3::Z * 1.8), egui::vec2(0.0, -22.0));
            painter.line_segment([roof, roof + above], Stroke::new(2.0, fill));
            names.1.place(painter, roof + above, text, fill);
        }
    };
    for &train in
        game.rail().jams().flat_map(|jam| &jam.trains).filter(|&&train| Some(train) != selected)
    {
        point_at(&painter, train, game.rail().train_name(train), theme::REFUSED);
    }
    if let Some((train, status)) =
        selected.and_then(|train| Some((train, game.rail().status(train)?)))
    {
        point_at(&painter, train, texts.status(game, &status), theme::SELECTED);
    }
}

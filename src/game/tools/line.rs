//! Making a line by clicking its stations.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, LayerId, Stroke};
use ensen_sim::{Command, Game, Line};
use ensen_world::StationId;

use super::spot::Picker;
use super::{Tool, Toolbox};
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;
use crate::game::widgets::{Notices, Texts, theme};

pub fn pick_stops(
    (gui, texts, pointer): (Res<Gui>, Res<Texts>, Res<Pointer>),
    mut picker: Picker,
    mut toolbox: ResMut<Toolbox>,
    mut notices: ResMut<Notices>,
) {
    if toolbox.tool != Tool::Line {
        return;
    }
    if let Some(at) = pointer.click() {
        match picker.station_at(at) {
            Some(station) if toolbox.stops.last() == Some(&station) => drop(toolbox.stops.pop()),
            Some(station) if toolbox.stops.len() > 2 && toolbox.stops[0] == station => {
                toolbox.settings.is_circular = true
            }
            Some(station) => toolbox.stops.push(station),
            None => notices.refuse(texts.say("line-needs-station"), None),
        }
    }
    let (game, painter) = (&picker.session.game, gui.layer_painter(LayerId::background()));
    toolbox.stops.retain(|&station| game.world().station(station).is_some());
    let places = toolbox.stops.iter().filter_map(|&station| game.world().station_position(station));
    let mut places: Vec<egui::Pos2> = places.map(|place| picker.view.locate(place)).collect();
    let (count, colour) = (places.len(), theme::livery(Line::colour_for(game.next_line())));
    places.extend(places.first().copied().filter(|_| toolbox.settings.is_circular));
    painter.line(places.clone(), Stroke::new(4.0, colour));
    for (number, &at) in (1..).zip(&places[..count]) {
        painter.circle(at, 11.0, theme::TEXT, Stroke::new(3.0, colour));
        painter.text(
            at,
            Align2::CENTER_CENTER,
            number.to_string(),
            FontId::proportional(14.0),
            theme::CARD,
        );
    }
}

pub fn new_line(game: &Game, texts: &Texts, stops: &[StationId], is_circular: bool) -> Command {
    let mut names = (game.lines().count() + 1..)
        .map(|number| texts.fill("line-name", [("number", number.into())]));
    let name =
        names.find(|name| game.lines().all(|(_, line)| line.name != *name)).unwrap_or_default();
    Command::SetLine(
        game.next_line(),
        Some(ensen_planning::defaults::line(game, name, stops, is_circular)),
    )
}

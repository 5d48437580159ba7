//! Making a line by clicking its stations.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, LayerId, Stroke};
use ensen_sim::{Command, Formation, Game, Line, Stop};
use ensen_world::{StationId, TILE_METRES};

use super::spot::Eyes;
use super::{Tool, Toolbox};
use crate::game::Gui;
use crate::game::pointer::Pointer;
use crate::game::ui::{Notices, Texts, theme};

const USUAL_CARS: usize = 6;

pub fn pick_stops(
    (gui, texts, pointer): (Res<Gui>, Res<Texts>, Res<Pointer>),
    mut eyes: Eyes,
    mut toolbox: ResMut<Toolbox>,
    mut notices: ResMut<Notices>,
) {
    if toolbox.tool != Tool::Line {
        return;
    }
    if let Some(at) = pointer.click() {
        match eyes.station_at(at) {
            Some(station) if toolbox.stops.last() == Some(&station) => drop(toolbox.stops.pop()),
            Some(station) if toolbox.stops.len() > 2 && toolbox.stops[0] == station => {
                toolbox.settings.is_circular = true
            }
            Some(station) => toolbox.stops.push(station),
            None => notices.refuse(texts.say("line-needs-station"), None),
        }
    }
    let (game, painter) = (&eyes.play.game, gui.layer_painter(LayerId::background()));
    toolbox.stops.retain(|&station| game.world().station(station).is_some());
    let places = toolbox.stops.iter().filter_map(|&station| game.world().station_position(station));
    let mut places: Vec<egui::Pos2> = places.map(|place| eyes.view.locate(place)).collect();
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

/// One train of the first stock, as long as every station has room for.
pub fn new_line(game: &Game, texts: &Texts, stops: &[StationId], is_circular: bool) -> Command {
    let (id, world) = (game.next_line(), game.world());
    let longest = |&station: &StationId| {
        world.network().platforms(station).iter().map(Vec::len).max().unwrap_or(1)
    };
    let metres = stops.iter().map(longest).fold(USUAL_CARS, usize::min) as f64 * TILE_METRES;
    let mut names = (id.0..=u16::MAX)
        .map(|index| texts.fill("line-name", [("number", (u32::from(index) + 1).into())]));
    let stock = game.brief().stock.first().copied().unwrap_or(0);
    let line = Line {
        name: names
            .find(|name| game.lines().all(|(_, line)| line.name != *name))
            .unwrap_or_default(),
        colour: Line::colour_for(id),
        stops: stops.iter().map(|&station| Stop::at(station)).collect(),
        is_circular,
        formation: Formation {
            stock,
            cars: (metres / world.catalogue().stock[usize::from(stock)].car_length_m)
                .clamp(1.0, Formation::MAX_CARS.into()) as u8,
        },
        trains: 1,
        timetable: None,
    };
    Command::SetLine(id, Some(line))
}

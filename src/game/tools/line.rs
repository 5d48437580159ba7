//! Making a line by clicking its stations.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, LayerId, Painter, Stroke, Ui};
use ensen_planning::defaults;
use ensen_planning::freight::Haul;
use ensen_sim::{Command, Game, Line};

use super::spot::Picker;
use super::{Tool, Toolbox};
use crate::game::input::Gui;
use crate::game::input::controls::Control;
use crate::game::input::pointer::Pointer;
use crate::game::session::Session;
use crate::game::widgets::{Notices, Texts, choice, money, remembered, text_button, theme};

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
    number_stops(&painter, places.into_iter().take(count), colour);
}

pub fn number_stops(painter: &Painter, places: impl Iterator<Item = egui::Pos2>, colour: Color32) {
    for (number, at) in (1..).zip(places) {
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

/// `key` makes a name of a number.
pub fn free_name(game: &Game, texts: &Texts, key: &str) -> String {
    let mut names =
        (game.lines().count() + 1..).map(|number| texts.fill(key, [("number", number.into())]));
    names.find(|name| game.lines().all(|(_, line)| line.name != *name)).unwrap_or_default()
}

/// The line's shape, and the button with its price or the reason why there is none. Says whether to start it.
pub fn start_row(
    ui: &mut Ui,
    (gui, texts): (&Gui, &Texts),
    is_circular: &mut bool,
    outcome: Option<Result<i64, String>>,
) -> bool {
    let row = ui.horizontal(|ui| {
        choice(
            ui,
            is_circular,
            [(false, texts.say("line-out-and-back")), (true, texts.say("line-circular"))],
        );
        match outcome? {
            Ok(price) => {
                ui.separator();
                let price = (price > 0).then(|| format!("  ·  {}", money(price)));
                let text = texts.say("line-start") + &price.unwrap_or_default();
                Some(text_button(ui, &text, true).clicked() || gui.struck(Control::StartLine))
            }
            Err(why) => {
                ui.colored_label(theme::ACCENT, why);
                None
            }
        }
    });
    row.inner == Some(true)
}

/// Gives the command once the line is started.
pub fn options(
    ui: &mut Ui,
    (gui, texts): (&Gui, &Texts),
    session: &Session,
    toolbox: &mut Toolbox,
) -> Option<Vec<Command>> {
    let (game, Toolbox { settings, stops, .. }) = (&session.game, toolbox);
    let asked = (stops.clone(), settings.is_circular, session.changes, game.next_line());
    let planned = remembered(ui, "new line", asked, || {
        let line =
            defaults::line(game, free_name(game, texts, "line-name"), stops, settings.is_circular);
        let haul =
            line.formation.has_wagons().then(|| Haul::of(game, game.next_line(), &line).ok());
        (line, haul.flatten())
    });
    let (line, haul) = &*planned;
    let command = Command::SetLine(game.next_line(), Some(line.clone()));
    let names: Vec<&str> =
        stops.iter().map(|&station| texts.station(game.world(), station)).collect();
    if !names.is_empty() {
        ui.add(egui::Label::new(names.join(" – ")).wrap());
    }
    if let Some(haul) = *haul {
        ui.weak(format!(
            "{}\n{}",
            texts.consist(game.world().catalogue(), line.formation),
            texts.haul(haul)
        ));
    }
    let outcome = (stops.len() > 1).then(|| {
        game.prepare(session.actor, &command)
            .map(|it| it.price())
            .map_err(|error| texts.refusal(game, error))
    });
    start_row(ui, (gui, texts), &mut settings.is_circular, outcome).then(|| vec![command])
}

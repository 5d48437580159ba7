//! A line's other services: the patterns that its trains run, and the portions that they carry.

use bevy_egui::egui::{self, Ui};
use ensen_planning::Warning;
use ensen_planning::services::{self, Addition};
use ensen_sim::{CouplingFault, Game, Line, LineId};

use super::PanelContext;
use super::ahead::Services;
use crate::game::session::Selection;
use crate::game::widgets::{Texts, theme};

/// With its words in the menu, and the station that it is named for.
type Choice<'a> = (Addition, &'a str, &'a str);

pub fn list(ui: &mut Ui, panel: &mut PanelContext, id: LineId, line: &Line) {
    let (game, texts) = (panel.game, panel.texts);
    let patterns = game.rail().family(id).skip(1).filter(|_| line.pattern_of.is_none());
    for (other, key) in patterns
        .map(|it| (it, "service-pattern"))
        .chain(game.rail().portions_of(id).map(|it| (it, "service-portion")))
    {
        ui.horizontal(|ui| {
            panel.line_link(ui, other);
            ui.weak(texts.say(key));
        });
    }
}

pub fn add_button(ui: &mut Ui, panel: &mut PanelContext, id: LineId, line: &Line) {
    let (game, texts, mut chosen) = (panel.game, panel.texts, None);
    ui.menu_button(texts.say("service-add"), |ui| chosen = menu(ui, (game, texts), id, line))
        .response
        .on_hover_text(texts.say("tip-service-add"));
    let Some((addition, name)) = chosen else { return };
    let mut names =
        (1..).map(|number| if number == 1 { name.clone() } else { format!("{name} {number}") });
    let name = names.find(|name| game.lines().all(|(_, it)| it.name != *name)).unwrap_or_default();
    match addition.commands(game, id, name) {
        Ok(commands) => {
            (panel.commands, *panel.selection) = (commands, Selection::Line(game.next_line()))
        }
        Err(error) => panel.refusal = Some(error),
    }
}

/// Gives the choice, with a name for it.
fn menu(
    ui: &mut Ui,
    (game, texts): (&Game, &Texts),
    id: LineId,
    line: &Line,
) -> Option<(Addition, String)> {
    let (mut chosen, station) =
        (None, |stop: &ensen_sim::Stop| texts.station(game.world(), stop.station));
    let name = |key: &str, place: &str| {
        texts.fill(key, [("line", line.name.as_str().into()), ("station", place.into())])
    };
    let stops = || {
        line.stops
            .iter()
            .enumerate()
            .skip(1)
            .filter(|_| !line.is_circular)
            .map(|(index, stop)| (index, station(stop), station(stop)))
    };
    let others = || {
        let others = game.lines().filter(|(other, it)| {
            *other != id && it.pattern_of.or(it.coupled_to).is_none() && !line.is_circular
        });
        others.filter_map(|(other, it)| {
            Some((other, it.name.as_str(), station(services::stops_through(line, it)?.last()?)))
        })
    };
    let lists: [([&str; 2], Vec<Choice>); 5] = [
        (
            ["service-drop", "service-drop-name"],
            stops()
                .filter(|it| it.0 + 1 < line.stops.len() && line.formation.wagon_count() > 1)
                .map(|it| (Addition::Drop(it.0), it.1, it.2))
                .collect(),
        ),
        (
            ["service-short", "service-short-name"],
            stops()
                .filter(|it| it.0 + 1 < line.stops.len())
                .map(|it| (Addition::ShortWorking(it.0), it.1, it.2))
                .collect(),
        ),
        (
            ["service-early", "service-early-name"],
            stops().map(|it| (Addition::EarlyTrain(it.0), it.1, it.2)).collect(),
        ),
        (
            ["service-through", "service-through-name"],
            others().map(|it| (Addition::Through(it.0), it.1, it.2)).collect(),
        ),
        (
            ["service-split", "service-split-name"],
            others()
                .filter(|_| !line.is_by_street(game.world()) && !line.formation.has_wagons())
                .map(|it| (Addition::Portion(it.0), it.1, it.2))
                .collect(),
        ),
    ];
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let plain = [
        (["service-rapid", "service-rapid-name"], Addition::Rapid, line.stops.len() > 2),
        (["service-back", "service-back-name"], Addition::WayBack, line.is_out_and_back()),
        (
            ["service-peak", "service-peak-name"],
            Addition::PeakCars,
            !line.is_by_street(game.world()) && !line.formation.has_wagons(),
        ),
    ];
    for ([key, naming], addition, is_possible) in plain {
        if ui.add_enabled(is_possible, egui::Button::new(texts.say(key))).clicked() {
            chosen = Some((addition, name(naming, "")));
        }
    }
    for ([key, naming], options) in
        lists.into_iter().skip(usize::from(!line.formation.has_wagons()))
    {
        ui.add_enabled_ui(!options.is_empty(), |ui| {
            ui.menu_button(texts.say(key), |ui| {
                for (addition, label, place) in options {
                    if ui.button(label).clicked() {
                        chosen = Some((addition, name(naming, place)));
                    }
                }
            })
        });
    }
    chosen
}

pub fn warnings(ui: &mut Ui, panel: &mut PanelContext, id: LineId, services: &Services) {
    let (game, texts) = (panel.game, panel.texts);
    let Some(service) = services.get(id) else { return };
    for warning in ensen_planning::warnings(
        game,
        service,
        service.line.coupled_to.and_then(|it| services.get(it)),
    ) {
        ui.colored_label(theme::ACCENT, texts.warning(game, warning));
        if matches!(warning, Warning::TooLateToJoin(_))
            && ui.button(texts.say("warning-wait-for-it")).clicked()
        {
            panel.commands.extend(services::wait_for_portion(&game.adapted(), id));
        }
    }
}

impl Texts {
    fn warning(&self, game: &Game, warning: Warning) -> String {
        let (key, station, count) = match warning {
            Warning::NoCrossover(station, metres) => {
                ("warning-crossover", Some(station), metres as i64)
            }
            Warning::NoSparePlatform(station) => ("warning-platform", Some(station), 0),
            Warning::RunsAlone(CouplingFault::NoHost) => ("warning-no-host", None, 0),
            Warning::RunsAlone(CouplingFault::NothingShared) => ("warning-nothing-shared", None, 0),
            Warning::RunsAlone(CouplingFault::TooLong(station)) => {
                ("warning-too-long", Some(station), 0)
            }
            Warning::RunsAlone(CouplingFault::Junction(station)) => {
                ("warning-junction", Some(station), 0)
            }
            Warning::TooLateToJoin(seconds) => ("warning-too-late", None, (seconds + 59) / 60),
            Warning::Unmatched(trips) => ("warning-unmatched", None, trips as i64),
            Warning::NoWayToYard(station) => ("warning-no-way-to-yard", Some(station), 0),
            Warning::YardTooSmall(room) => ("warning-yard-small", None, room as i64),
        };
        let station = station.map_or("", |it| self.station(game.world(), it));
        self.fill(key, [("station", station.into()), ("count", count.into())])
    }
}

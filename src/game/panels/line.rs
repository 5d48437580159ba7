//! The list of lines, and one line with its trains and its stops.

use bevy::prelude::Resource;
use bevy_egui::egui::{self, CollapsingHeader, ComboBox, Ui};
use ensen_sim::{AccountId, Command, Formation, Hold, Line, LineId, Route, RouteError, Stop};
use ensen_world::StationId;

use super::{PanelContext, section, timetable};
use crate::game::session::{Selection, Session};
use crate::game::widgets::{choice, money, stepper, swatch, text_button, theme};

const COLOURS: u16 = 7;
const DWELL_STEP: u16 = 30;

pub fn list(ui: &mut Ui, panel: &mut PanelContext) {
    let (game, texts) = (panel.game, panel.texts);
    panel.title(ui, &texts.say("tool-lines"), false);
    let lines: Vec<_> = game.lines().collect();
    if lines.is_empty() {
        ui.weak(texts.say("lines-none"));
    } else {
        panel.diagram_button(ui);
    }
    if game.rules().goals.is_empty() && !lines.is_empty() {
        ui.horizontal(|ui| {
            let mut mishaps = game.rules().mishaps;
            ui.label(texts.say("mishaps")).on_hover_text(texts.say("tip-mishaps"));
            super::scenario::choose_mishaps(ui, texts, &mut mishaps);
            panel
                .commands
                .extend((mishaps != game.rules().mishaps).then_some(Command::SetMishaps(mishaps)));
        });
    }
    // Only the rows in view are laid out, however many lines there are.
    egui::ScrollArea::vertical().auto_shrink([false, true]).show_rows(
        ui,
        24.0,
        lines.len(),
        |ui, rows| {
            for &(id, line) in &lines[rows] {
                ui.horizontal(|ui| {
                    panel.line_link(ui, id);
                    ui.weak(texts.fill(
                        "lines-summary",
                        [("stops", line.stops.len().into()), ("trains", line.trains.into())],
                    ));
                });
            }
        },
    );
}

/// While the clock stands still, the game's own route is of the line as it was.
#[derive(Resource, Default)]
pub struct RouteAhead(Option<(Subject, Option<Result<Route, RouteError>>)>);

/// A line, at a count of commands and a tick.
type Subject = (LineId, u64, u64);

impl RouteAhead {
    pub fn of<'a>(
        &'a mut self,
        session: &'a Session,
        id: LineId,
    ) -> Option<Result<&'a Route, RouteError>> {
        let subject = (id, session.changes, session.game.clock().tick);
        self.0.take_if(|(made_for, _)| *made_for != subject);
        let (_, ahead) =
            self.0.get_or_insert_with(|| (subject, session.game.rail().route_ahead(id)));
        ahead
            .as_ref()
            .map(|route| route.as_ref().map_err(|error| *error))
            .or(session.game.rail().route(id))
    }
}

pub fn show(
    ui: &mut Ui,
    panel: &mut PanelContext,
    id: LineId,
    route: Option<Result<&Route, RouteError>>,
) {
    let (game, texts) = (panel.game, panel.texts);
    let Some(before) = game.line(id) else { return };
    let mut line = before.clone();
    line.name = panel.title(ui, &line.name, true).unwrap_or(line.name);
    ui.horizontal(|ui| {
        for colour in (0..COLOURS).map(|index| Line::colour_for(LineId(index))) {
            if swatch(ui, colour).clicked() {
                line.colour = colour;
            }
        }
        choice(
            ui,
            &mut line.is_circular,
            [(false, texts.say("line-out-and-back")), (true, texts.say("line-circular"))],
        );
    });
    let round = route
        .and_then(Result::ok)
        .map(|route| before.round_time(&route.running_seconds, &game.clock()));
    ui.horizontal_wrapped(|ui| {
        panel.diagram_button(ui);
        if let Some(Err(error)) = route {
            ui.colored_label(theme::ACCENT, texts.route_error(game, error));
        }
        if let Some(round) = round {
            ui.weak(texts.fill("line-round", [("minutes", ((round + 59) / 60).into())]));
        }
        if game.rail().route(id).is_none() && !panel.is_editing() {
            ui.weak(texts.say("line-not-started"));
        }
    });

    section(ui, texts.say("line-trains"), |ui| {
        trains(ui, panel, id, &mut line);
        ui.horizontal(|ui| {
            ui.label(texts.say("line-surcharge")).on_hover_text(texts.say("tip-surcharge"));
            stepper(ui, &mut line.surcharge, 0..=Line::MAX_SURCHARGE, 10);
        });
    });
    section(ui, texts.say("line-timetable"), |ui| {
        timetable::show(ui, texts, &mut line, round);
        let is_offered = before.timetable.is_none() && round.is_some();
        if is_offered
            && ui
                .button(texts.say("timetable-fit"))
                .on_hover_text(texts.say("tip-timetable-fit"))
                .clicked()
        {
            line.timetable = ensen_planning::timetable_for_demand(&game.adapted(), id);
        }
    });
    section(ui, texts.say("line-stops"), |ui| {
        stops(ui, panel, (id, &mut line), route.and_then(Result::ok))
    });
    if !panel.is_editing() {
        section(ui, texts.say("account-title"), |ui| panel.account(ui, AccountId::Line(id)));
    }
    ui.separator();
    let refund = before.fleet_price(game.world().catalogue());
    let key = if panel.is_editing() { "line-remove" } else { "line-close" };
    if ui.button(texts.fill(key, [("refund", money(refund).into())])).clicked() {
        panel.commands.push(Command::SetLine(id, None));
        *panel.selection = Selection::Lines;
    } else if line != *before {
        panel.commands.push(Command::SetLine(id, Some(line)));
    }
}

fn trains(ui: &mut Ui, panel: &mut PanelContext, id: LineId, line: &mut Line) {
    let (game, texts, catalogue) = (panel.game, panel.texts, panel.game.world().catalogue());
    let describe = |stock: &ensen_world::Stock| {
        let (name, price) = (texts.name_of(&stock.name).into(), money(stock.car_price).into());
        texts.fill(
            "stock-summary",
            [
                ("name", name),
                ("speed", stock.top_speed_kmh.into()),
                ("price", price),
                ("people", stock.car_capacity.into()),
            ],
        )
    };
    ComboBox::from_id_salt("stock")
        .width(ui.available_width())
        .height(400.0)
        .truncate()
        .selected_text(describe(line.formation.stock(catalogue)))
        .show_ui(ui, |ui| {
            for (index, stock) in (0..)
                .zip(&catalogue.stock)
                .filter(|(index, _)| panel.is_editing() || game.rules().offers(*index))
            {
                ui.selectable_value(&mut line.formation.stock, index, describe(stock));
            }
        });
    ui.horizontal(|ui| {
        ui.label(texts.say("line-trains"));
        stepper(ui, &mut line.trains, 0..=Line::MAX_TRAINS, 1);
        ui.label(texts.say("line-cars"));
        stepper(ui, &mut line.formation.cars, 1..=Formation::MAX_CARS, 1);
    });
    for &train in game.fleet().roster(id) {
        let Some(status) = game.rail().status(train) else { continue };
        ui.horizontal(|ui| {
            panel.link(
                ui,
                &format!("#{}", game.fleet()[train].duty.number + 1),
                Selection::Train(train),
            );
            ui.label(format!(
                "{}%",
                100 * game.fleet()[train].load() / line.formation.capacity(catalogue).max(1)
            ))
            .on_hover_text(texts.say("tip-load"));
            ui.add(
                egui::Label::new(egui::RichText::new(texts.status(game, &status)).weak())
                    .truncate(),
            );
        });
    }
}

fn stops(
    ui: &mut Ui,
    panel: &mut PanelContext,
    (id, line): (LineId, &mut Line),
    route: Option<&Route>,
) {
    let (game, texts) = (panel.game, panel.texts);
    let route = route.filter(|route| route.running_seconds.len() == line.call_count());
    let offsets: Vec<_> = (0..line.stops.len())
        .map(|call| {
            route.map(|route| line.time_to(call, &route.running_seconds, &game.clock()) / 60)
        })
        .collect();
    let (mut removed, mut inserted) = (None, None);
    for (index, (stop, offset)) in line.stops.iter_mut().zip(offsets).enumerate() {
        let name = game.world().station_name(stop.station);
        let heading = offset.map_or(name.to_owned(), |minutes| {
            texts.fill("stop-heading", [("station", name.into()), ("minutes", minutes.into())])
        });
        CollapsingHeader::new(heading).id_salt((id, index)).show(ui, |ui| {
            stop_options(ui, panel, id, stop);
            ui.horizontal(|ui| {
                panel.link(ui, &texts.say("stop-board"), Selection::Station(stop.station));
                inserted = inserted
                    .or(choose_station(ui, panel, "stop-add-before")
                        .map(|station| (index, station)));
                removed =
                    removed.or(ui.button(texts.say("stop-remove")).clicked().then_some(index));
            });
        });
    }
    if let Some(station) = choose_station(ui, panel, "stop-add") {
        line.add_stop(station, game.world());
    } else if let Some((index, station)) = inserted {
        line.stops.insert(index, Stop::at(station));
    } else if let Some(index) = removed {
        line.stops.remove(index);
    }
}

fn choose_station(ui: &mut Ui, panel: &PanelContext, prompt: &str) -> Option<StationId> {
    let mut chosen = None;
    ComboBox::from_id_salt(prompt).selected_text(panel.texts.say(prompt)).height(300.0).show_ui(
        ui,
        |ui| {
            for (id, station) in panel.game.world().stations() {
                ui.selectable_value(&mut chosen, Some(id), &station.name);
            }
        },
    );
    chosen
}

fn stop_options(ui: &mut Ui, panel: &PanelContext, id: LineId, stop: &mut Stop) {
    let (game, texts) = (panel.game, panel.texts);
    ui.horizontal(|ui| {
        ui.label(texts.say("stop-dwell"));
        let usual = game.clock().on_face(Stop::DWELL_SECONDS) as u16;
        let mut dwell = stop.dwell.unwrap_or(usual);
        stepper(ui, &mut dwell, 0..=7200, DWELL_STEP);
        if dwell != stop.dwell.unwrap_or(usual) {
            (stop.dwell, stop.dwell_back) = (Some(dwell), None);
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.label(texts.say("stop-platforms"));
        if text_button(ui, &texts.say("stop-any-platform"), stop.platforms.is_empty()).clicked() {
            stop.platforms.clear();
        }
        for number in 1..=game.world().network().platforms(stop.station).len().min(255) as u8 {
            if text_button(ui, &number.to_string(), stop.platforms.contains(&number)).clicked() {
                match stop.platforms.iter().position(|&listed| listed == number) {
                    Some(place) => drop(stop.platforms.remove(place)),
                    None => stop.platforms.push(number),
                }
            }
        }
    });
    let describe = |hold: Option<Hold>| {
        let (key, other) = match hold {
            None => return texts.say("hold-none"),
            Some(Hold::ToBeOvertakenBy(other) | Hold::ToConnectWith(other))
                if game.line(other).is_none() =>
            {
                return texts.say("hold-none");
            }
            Some(Hold::ToBeOvertakenBy(other)) => ("hold-overtaken", other),
            Some(Hold::ToConnectWith(other)) => ("hold-connection", other),
        };
        texts.fill(key, [("line", game.rail().line_name(other).into())])
    };
    ComboBox::from_id_salt("hold")
        .width(ui.available_width())
        .height(300.0)
        .selected_text(describe(stop.hold))
        .show_ui(ui, |ui| {
            let others = game.lines().map(|(other, _)| other).filter(|&other| other != id);
            let holds =
                others.flat_map(|other| [Hold::ToBeOvertakenBy(other), Hold::ToConnectWith(other)]);
            for hold in [None].into_iter().chain(holds.map(Some)) {
                ui.selectable_value(&mut stop.hold, hold, describe(hold));
            }
        });
}

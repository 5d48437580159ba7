//! The list of lines, and one line with its trains and its stops.

use bevy_egui::egui::{self, CollapsingHeader, ComboBox, Ui};
use ensen_sim::{Command, Formation, Hold, Holder, Line, LineId, Plan, PlanError, Stop, TrainId};
use ensen_world::StationId;

use super::{Desk, Selection, section, timetable};
use crate::game::play::Play;
use crate::game::ui::widgets::{choice, stepper, swatch, text_button};
use crate::game::ui::{money, theme};

const COLOURS: u16 = 7;
const DWELL_STEP: u16 = 30;

pub fn list(ui: &mut Ui, desk: &mut Desk) {
    let (game, texts) = (desk.game, desk.texts);
    desk.title(ui, &texts.say("tool-lines"), false);
    let lines: Vec<_> = game.lines().collect();
    if lines.is_empty() {
        ui.weak(texts.say("lines-none"));
    } else {
        desk.diagram_button(ui);
    }
    // Only the rows in view are laid out, however many lines there are.
    egui::ScrollArea::vertical().auto_shrink([false, true]).show_rows(
        ui,
        24.0,
        lines.len(),
        |ui, rows| {
            for &(id, line) in &lines[rows] {
                ui.horizontal(|ui| {
                    desk.line_link(ui, id);
                    ui.weak(texts.fill(
                        "lines-summary",
                        [("stops", line.stops.len().into()), ("trains", line.trains.into())],
                    ));
                });
            }
        },
    );
}

/// While the clock stands still, the game's own plan is of the line as it was.
#[derive(Default)]
pub struct PlanAhead(Option<(Subject, Option<Result<Plan, PlanError>>)>);

/// A line, at a count of commands and a tick.
type Subject = (LineId, u64, u64);

impl PlanAhead {
    pub fn of<'a>(&'a mut self, play: &'a Play, id: LineId) -> Option<Result<&'a Plan, PlanError>> {
        let subject = (id, play.changes, play.game.clock().tick);
        self.0.take_if(|(made_for, _)| *made_for != subject);
        let (_, ahead) = self.0.get_or_insert_with(|| (subject, play.game.plan_ahead(id)));
        ahead.as_ref().map(|plan| plan.as_ref().map_err(|error| *error)).or(play.game.plan(id))
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, id: LineId, plan: Option<Result<&Plan, PlanError>>) {
    let (game, texts) = (desk.game, desk.texts);
    let Some(before) = game.line(id) else { return };
    let mut line = before.clone();
    line.name = desk.title(ui, &line.name, true).unwrap_or(line.name);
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
    let round = plan.and_then(Result::ok).map(|plan| before.round_time(plan, &game.clock()));
    ui.horizontal_wrapped(|ui| {
        desk.diagram_button(ui);
        if let Some(Err(error)) = plan {
            ui.colored_label(theme::ACCENT, texts.plan_error(game, error));
        }
        if let Some(round) = round {
            ui.weak(texts.fill("line-round", [("minutes", ((round + 59) / 60).into())]));
        }
        if game.plan(id).is_none() && !game.is_editing {
            ui.weak(texts.say("line-not-started"));
        }
    });

    section(ui, texts.say("line-trains"), |ui| trains(ui, desk, id, &mut line));
    section(ui, texts.say("line-timetable"), |ui| timetable::show(ui, texts, &mut line, round));
    section(ui, texts.say("line-stops"), |ui| {
        stops(ui, desk, (id, &mut line), plan.and_then(Result::ok))
    });
    if !game.is_editing {
        section(ui, texts.say("account-title"), |ui| desk.account(ui, Holder::Line(id)));
    }
    ui.separator();
    let refund = before.fleet_price(game.world().catalogue());
    let key = if game.is_editing { "line-remove" } else { "line-close" };
    if ui.button(texts.fill(key, [("refund", money(refund).into())])).clicked() {
        desk.commands.push(Command::SetLine(id, None));
        *desk.selection = Selection::Lines;
    } else if line != *before {
        desk.commands.push(Command::SetLine(id, Some(line)));
    }
}

fn trains(ui: &mut Ui, desk: &mut Desk, id: LineId, line: &mut Line) {
    let (game, texts, catalogue) = (desk.game, desk.texts, desk.game.world().catalogue());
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
                .filter(|(index, _)| game.is_editing || game.brief().offers(*index))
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
    for train in (0..line.trains).map(|number| TrainId { line: id, number }) {
        let Some(status) = game.status(train) else { continue };
        ui.horizontal(|ui| {
            desk.link(ui, &format!("#{}", train.number + 1), Selection::Train(train));
            ui.label(format!(
                "{}%",
                100 * game.load(train) / line.formation.capacity(catalogue).max(1)
            ))
            .on_hover_text(texts.say("tip-load"));
            ui.add(
                egui::Label::new(egui::RichText::new(texts.status(game, &status)).weak())
                    .truncate(),
            );
        });
    }
}

fn stops(ui: &mut Ui, desk: &mut Desk, (id, line): (LineId, &mut Line), plan: Option<&Plan>) {
    let (game, texts) = (desk.game, desk.texts);
    let plan = plan.filter(|plan| plan.running_seconds.len() == line.call_count());
    let offsets: Vec<_> = (0..line.stops.len())
        .map(|call| plan.map(|plan| line.time_to(call, plan, &game.clock()) / 60))
        .collect();
    let (mut removed, mut inserted) = (None, None);
    for (index, (stop, offset)) in line.stops.iter_mut().zip(offsets).enumerate() {
        let name = game.world().station_name(stop.station);
        let heading = offset.map_or(name.to_owned(), |minutes| {
            texts.fill("stop-heading", [("station", name.into()), ("minutes", minutes.into())])
        });
        CollapsingHeader::new(heading).id_salt((id, index)).show(ui, |ui| {
            stop_options(ui, desk, id, stop);
            ui.horizontal(|ui| {
                desk.link(ui, &texts.say("stop-board"), Selection::Station(stop.station));
                inserted =
                    inserted
                        .or(choose_station(ui, desk, "stop-add-before")
                            .map(|station| (index, station)));
                removed =
                    removed.or(ui.button(texts.say("stop-remove")).clicked().then_some(index));
            });
        });
    }
    if let Some(station) = choose_station(ui, desk, "stop-add") {
        line.add_stop(station, game.world());
    } else if let Some((index, station)) = inserted {
        line.stops.insert(index, Stop::at(station));
    } else if let Some(index) = removed {
        line.stops.remove(index);
    }
}

fn choose_station(ui: &mut Ui, desk: &Desk, prompt: &str) -> Option<StationId> {
    let mut chosen = None;
    ComboBox::from_id_salt(prompt).selected_text(desk.texts.say(prompt)).height(300.0).show_ui(
        ui,
        |ui| {
            for (id, station) in desk.game.world().stations() {
                ui.selectable_value(&mut chosen, Some(id), &station.name);
            }
        },
    );
    chosen
}

fn stop_options(ui: &mut Ui, desk: &Desk, id: LineId, stop: &mut Stop) {
    let (game, texts) = (desk.game, desk.texts);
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
            Some(Hold::ToBeOvertakenBy(other)) => ("hold-overtaken", other),
            Some(Hold::ToConnectWith(other)) => ("hold-connection", other),
        };
        texts.fill(key, [("line", game.line_name(other).into())])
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

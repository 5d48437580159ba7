//! One line or pattern, with its trains.

use bevy_egui::egui::{self, ComboBox, Ui};
use ensen_planning::{Meeting, StreetMode, services};
use ensen_sim::{AccountId, Formation, Line, LineId, Rake};
use ensen_world::RunsOn;

use super::ahead::Services;
use super::{PanelContext, freight, patterns, section, stops, timetable};
use crate::game::session::Selection;
use crate::game::widgets::{choice, money, stepper, swatch, theme};

const COLOURS: u16 = 7;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, id: LineId, services: &Services) {
    let (game, texts) = (panel.game, panel.texts);
    let Some(before) = game.line(id) else { return };
    let mut line = before.clone();
    let rival = game.line_owner(id).filter(|&it| it != panel.actor.company());
    line.name = panel.title(ui, &line.name, rival.is_none()).unwrap_or(line.name);
    if let Some(rival) = rival {
        ui.weak(texts.company(rival));
        ui.disable();
    }
    ui.horizontal(|ui| {
        for colour in (0..COLOURS).map(|index| Line::colour_for(LineId(index))) {
            if swatch(ui, colour).clicked() {
                line.colour = colour;
            }
        }
    });
    ui.horizontal(|ui| shape(ui, panel, &mut line));
    for (other, key) in
        [(before.pattern_of, "line-pattern-of"), (before.coupled_to, "line-coupled-to")]
    {
        if let Some(other) = other.filter(|&it| game.line(it).is_some()) {
            ui.horizontal(|ui| {
                ui.weak(texts.say(key));
                panel.line_link(ui, other);
            });
        }
    }
    let (route, service) = (services.get(id).map(|it| &it.route), services.running(id));
    let round = service.map(|it| it.round_time());
    ui.horizontal_wrapped(|ui| {
        panel.diagram_button(ui);
        if before.coupled_to.is_none() {
            patterns::add_button(ui, panel, id, before);
        }
        if before.is_by_street(game.world()) {
            meet_button(ui, panel, id);
        } else if before.formation.tonnes(game.world().catalogue()) > 0
            && before.coupled_to.is_none()
        {
            freight::path_button(ui, panel, id, before);
        } else if before.coupled_to.is_none() && !Meeting::all_for(game, id).is_empty() {
            meet_button(ui, panel, id);
        }
    });
    ui.horizontal_wrapped(|ui| {
        if let Some(Err(error)) = route {
            ui.colored_label(theme::ACCENT, texts.route_error(game, *error));
        }
        if let Some(round) = round {
            ui.weak(texts.fill("line-round", [("minutes", ((round + 59) / 60).into())]));
        }
        if game.rail().route(id).is_none() && !panel.is_editing() {
            ui.weak(texts.say("line-not-started"));
        }
    });

    patterns::list(ui, panel, id, before);
    patterns::warnings(ui, panel, id, services);

    let is_by_street = before.is_by_street(game.world());
    section(ui, texts.say(if is_by_street { "line-vehicles" } else { "line-trains" }), |ui| {
        if line.pattern_of.is_none() {
            trains(ui, panel, id, &mut line);
            super::career::age(ui, panel, id);
            yard(ui, panel, &mut line);
        }
        if line.formation.capacity(game.world().catalogue()) > 0 {
            ui.horizontal(|ui| {
                ui.label(texts.say("line-surcharge")).on_hover_text(texts.say("tip-surcharge"));
                stepper(ui, &mut line.surcharge, 0..=Line::MAX_SURCHARGE, 10);
            });
        }
    });
    section(ui, texts.say("line-timetable"), |ui| {
        timetable::show(ui, texts, &mut line, round);
        if before.timetable.is_some() && round.is_some() {
            timetable::trains_needed(
                ui,
                panel,
                line.pattern_of.unwrap_or(id),
                services.trains_needed(id),
            );
            timetable::for_one_day(ui, panel, &mut line);
        }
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
    section(ui, texts.say("line-stops"), |ui| stops::show(ui, panel, (id, &mut line), service));

    if !panel.is_editing() && line.pattern_of.is_none() {
        section(ui, texts.say("account-title"), |ui| panel.account(ui, AccountId::Line(id)));
    }
    ui.separator();
    let refund = (before.fleet_price(game.world().catalogue()) as f64 * game.age_of(id).value())
        .round() as i64;
    let key = match line.pattern_of {
        Some(_) => "line-remove-pattern",
        None if panel.is_editing() => "line-remove",
        None => "line-close",
    };
    if ui.button(texts.fill(key, [("refund", money(refund).into())])).clicked() {
        panel.commands = services::closing(game, id);
        *panel.selection = line.pattern_of.map_or(Selection::Lines, Selection::Line);
    } else if line != *before {
        panel.commands.extend(services::change_with_portions(game, id, line));
    }
}

fn meet_button(ui: &mut Ui, panel: &mut PanelContext, id: LineId) {
    let (game, texts) = (panel.game, panel.texts);
    let menu = ui.menu_button(texts.say("line-meet"), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let meetings = Meeting::all_for(game, id);
        if meetings.is_empty() {
            ui.weak(texts.say("line-meet-none"));
        }
        for (meeting, line) in meetings.into_iter().filter_map(|it| Some((it, game.line(it.line)?)))
        {
            let [from, to] = [line.call(meeting.call).station, line.destination(meeting.call)]
                .map(|it| panel.texts.station(game.world(), it).into());
            if ui
                .button(texts.fill(
                    "line-meet-train",
                    [("line", line.name.as_str().into()), ("from", from), ("to", to)],
                ))
                .clicked()
            {
                match meeting.commands(game, id) {
                    Ok(commands) => panel.commands = commands,
                    Err(error) => panel.refusal = Some(error),
                }
            }
        }
    });
    menu.response.on_hover_text(texts.say("tip-meet"));
}

/// Only a line with a timetable can be one-way.
fn shape(ui: &mut Ui, panel: &PanelContext, line: &mut Line) {
    let shapes = [
        ((false, false), "line-out-and-back"),
        ((true, false), "line-circular"),
        ((false, true), "line-one-way"),
    ];
    let offered = shapes.into_iter().take(if line.timetable.is_some() { 3 } else { 2 });
    let mut shape = (line.is_circular, line.is_one_way);
    choice(ui, &mut shape, offered.map(|(shape, key)| (shape, panel.texts.say(key))));
    (line.is_circular, line.is_one_way) = shape;
}

fn yard(ui: &mut Ui, panel: &PanelContext, line: &mut Line) {
    let (world, texts) = (panel.game.world(), panel.texts);
    if line.timetable.is_none() || line.coupled_to.is_some() || line.is_by_street(world) {
        return;
    }
    let name = |yard: Option<_>| {
        yard.and_then(|it| world.station(it)).map_or(texts.say("line-depot"), |it| it.name.clone())
    };
    ui.horizontal(|ui| {
        ui.label(texts.say("line-yard")).on_hover_text(texts.say("tip-yard"));
        ComboBox::from_id_salt("yard").truncate().selected_text(name(line.yard)).show_ui(
            ui,
            |ui| {
                let yards: Vec<_> =
                    world.stations().map(|it| it.0).filter(|&it| world.is_yard(it)).collect();
                for yard in [None].into_iter().chain(yards.iter().copied().map(Some)) {
                    ui.selectable_value(&mut line.yard, yard, name(yard));
                }
                if yards.is_empty() {
                    ui.weak(texts.say("line-no-yard"));
                }
            },
        );
    });
}

fn trains(ui: &mut Ui, panel: &mut PanelContext, id: LineId, line: &mut Line) {
    let (game, texts, catalogue) = (panel.game, panel.texts, panel.game.world().catalogue());
    let describe = |stock: &ensen_world::Stock| {
        let (name, price) = (texts.name_of(&stock.name).into(), money(stock.car_price).into());
        texts.fill(
            if stock.locomotive { "locomotive-summary" } else { "stock-summary" },
            [
                ("name", name),
                ("speed", stock.top_speed_kmh.into()),
                ("price", price),
                ("people", stock.car_capacity.into()),
                ("power", stock.power_kw.into()),
            ],
        )
    };
    let (is_by_street, stock_before) = (line.is_by_street(game.world()), line.formation.stock);
    let suits = |stock: &ensen_world::Stock| {
        stock.runs_on == RunsOn::TramwayAndRailway
            || is_by_street == (stock.runs_on != RunsOn::Railway)
    };
    ComboBox::from_id_salt("stock")
        .width(ui.available_width())
        .height(400.0)
        .truncate()
        .selected_text(describe(line.formation.stock(catalogue)))
        .show_ui(ui, |ui| {
            for (index, stock) in (0..).zip(&catalogue.stock).filter(|(index, stock)| {
                suits(stock) && (panel.is_editing() || game.offers(*index))
            }) {
                ui.selectable_value(&mut line.formation.stock, index, describe(stock));
            }
        });
    let stock = line.formation.stock(catalogue);
    if is_by_street && line.formation.stock != stock_before {
        line.formation.cars = StreetMode::usual_cars(stock);
    } else if stock.locomotive != catalogue.stock[usize::from(stock_before)].locomotive {
        // It keeps its length, with carriages behind a locomotive.
        let metres = game.line(id).map_or(0.0, |it| it.formation.length_m(catalogue));
        let carriage =
            (0..).zip(&catalogue.wagons).find(|(_, it)| it.seats > 0 && stock.locomotive);
        let rake = carriage.map(|(wagon, it)| Rake {
            wagon,
            count: ((metres - stock.car_length_m) / it.length_m) as u8,
        });
        let cars = if stock.locomotive {
            1.0
        } else {
            (metres / stock.car_length_m).clamp(1.0, Formation::MAX_CARS.into())
        };
        line.formation = Formation::new(line.formation.stock, cars as u8).pulling(rake);
    }
    ui.horizontal(|ui| {
        ui.label(texts.say(if is_by_street { "line-vehicles" } else { "line-trains" }));
        stepper(ui, &mut line.trains, 0..=Line::MAX_TRAINS, 1);
        if Formation::most_cars(stock) > 1 && line.formation.cars > 0 {
            ui.label(texts.say(if stock.locomotive { "line-engines" } else { "line-cars" }));
            stepper(ui, &mut line.formation.cars, 1..=Formation::most_cars(stock), 1);
        }
    });
    if stock.locomotive {
        freight::wagons(ui, panel, id, &mut line.formation);
    }
    for &train in game.fleet().roster(id) {
        let Some(status) = game.rail().status(train) else { continue };
        ui.horizontal(|ui| {
            panel.link(
                ui,
                &format!("#{}", game.fleet()[train].duty.number + 1),
                Selection::Train(train),
            );
            ui.label(format!("{:.0}%", 100.0 * game.fleet()[train].fullness(catalogue)))
                .on_hover_text(texts.say("tip-load"));
            ui.add(
                egui::Label::new(egui::RichText::new(texts.status(game, &status)).weak())
                    .truncate(),
            );
        });
    }
}

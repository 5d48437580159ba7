//! An industry, the cargo at a station or on a train, and the wagons of a line.

use std::collections::BTreeMap;

use bevy_egui::egui::{self, ComboBox, Ui};
use ensen_planning::Overlay;
use ensen_planning::freight::{Haul, find_a_path};
use ensen_sim::{Consignment, Firm, Formation, Line, LineId, Rake};
use ensen_world::{Industry, Structure, Wagon};

use super::PanelContext;
use crate::game::session::Selection;
use crate::game::widgets::{
    figure, main_button, meter, money, remembered, stepper, text_button, theme,
};

/// A train that is slower than this on its climb is worth a warning.
const CRAWL_KMH: f64 = 30.0;

pub fn industry(ui: &mut Ui, panel: &mut PanelContext, structure: Structure, industry: &Industry) {
    let (game, texts, catalogue) = (panel.game, panel.texts, panel.game.world().catalogue());
    let (freight, firm) = (game.freight(), game.freight().firm(&structure));
    ui.separator();
    ui.label(texts.trade(catalogue, industry));
    if !industry.takes.is_empty() && !panel.is_editing() {
        figure(ui, texts.say("industry-stock"), texts.tonnes(firm.stock as u64));
    }
    if industry.makes.is_none() && industry.takes.iter().any(|&it| catalogue.cargo(it).builds) {
        ui.weak(texts.say("industry-builders"));
    }
    match freight.shipment(structure) {
        None if industry.makes.is_some() => {
            drop(ui.colored_label(theme::ACCENT, texts.say("industry-no-customer")))
        }
        None => {}
        Some(shipment) => {
            figure(ui, texts.say("industry-output"), texts.tonnes(shipment.tonnes.into()));
            figure(ui, texts.say("industry-price"), money(shipment.price.round() as i64));
            ui.horizontal(|ui| {
                ui.weak(texts.say("industry-customer"));
                if ui.link(texts.shipper(game, shipment.customer)).clicked() {
                    panel.view.go_to_tile(shipment.customer, game.world());
                }
            });
            match shipment.station {
                Some(station) => {
                    figure(
                        ui,
                        texts.say("industry-by-rail"),
                        format!("{:.0}%", 100.0 * firm.rail_share()),
                    );
                    meter(
                        ui,
                        firm.rail_share(),
                        if firm.rail_share() >= Firm::SERVICE[0] {
                            theme::GAIN
                        } else {
                            theme::ACCENT
                        },
                    );
                    panel.link(
                        ui,
                        panel.texts.station(game.world(), station),
                        Selection::Station(station),
                    );
                }
                None => drop(ui.colored_label(theme::ACCENT, texts.say("industry-by-lorry"))),
            }
            match firm.bad_days {
                0 => ui.weak(texts.fill(
                    "industry-growth",
                    [("percent", (100.0 * Firm::SERVICE[0]).round().into())],
                )),
                _ => ui.colored_label(theme::LOSS, texts.say("industry-neglected")),
            };
        }
    }
    for contract in freight.contracts().iter().filter(|it| [it.from, it.to].contains(&structure.at))
    {
        ui.colored_label(theme::GAIN, texts.contract(game, contract));
    }
    if ui.button(texts.say("industry-flows")).clicked() {
        (panel.overlays.is_open, panel.overlays.chosen) = (true, Some(Overlay::Freight));
    }
}

/// A row for each cargo and customer.
pub fn consignments<'a>(
    ui: &mut Ui,
    panel: &PanelContext,
    all: impl Iterator<Item = &'a Consignment>,
) {
    let (game, texts, mut rows) = (panel.game, panel.texts, BTreeMap::<_, (u64, bool)>::new());
    for it in all {
        let (tonnes, is_late) = rows.entry((it.cargo, it.to)).or_default();
        (*tonnes, *is_late) =
            (*tonnes + u64::from(it.tonnes), *is_late || it.due < game.clock().tick);
    }
    for ((cargo, to), (tonnes, is_late)) in rows {
        let values = [
            ("tonnes", texts.tonnes(tonnes).into()),
            ("cargo", texts.cargo(game.world().catalogue(), cargo).into()),
            ("to", texts.shipper(game, to).into()),
        ];
        match is_late {
            true => ui.colored_label(theme::LOSS, texts.fill("cargo-late", values)),
            false => ui.label(texts.fill("cargo-for", values)),
        };
    }
}

/// A row for each kind of wagon, and what the train will do when they are full.
pub fn wagons(ui: &mut Ui, panel: &PanelContext, id: LineId, formation: &mut Formation) {
    let (game, texts, catalogue) = (panel.game, panel.texts, panel.game.world().catalogue());
    let describe = |wagon: &Wagon| {
        let load = match wagon.tonnes {
            0 => texts.fill("wagon-seats", [("people", wagon.seats.into())]),
            tonnes => format!(
                "{} {}",
                texts.tonnes(tonnes.into()),
                texts.cargoes(catalogue, wagon.loads.iter().map(|it| it.0))
            ),
        };
        format!("{} · {load} · {}", texts.name_of(&wagon.name), money(wagon.price))
    };
    let mut rakes: Vec<Rake> = formation.rakes().collect();
    for (index, rake) in rakes.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            stepper(ui, &mut rake.count, 0..=Formation::MAX_WAGONS, 1);
            let kinds = ComboBox::from_id_salt(("wagon", index))
                .width(ui.available_width())
                .height(400.0)
                .truncate();
            kinds.selected_text(describe(catalogue.wagon(rake.wagon))).show_ui(ui, |ui| {
                (0..).zip(&catalogue.wagons).for_each(|(kind, it)| {
                    drop(ui.selectable_value(&mut rake.wagon, kind, describe(it)))
                });
            });
        });
    }
    if rakes.len() < Formation::MAX_RAKES {
        ui.menu_button(texts.say("wagon-add"), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let chosen = (0..)
                .zip(&catalogue.wagons)
                .filter(|(_, it)| text_button(ui, &describe(it), false).clicked());
            rakes.extend(chosen.map(|(wagon, _)| Rake { wagon, count: 1 }));
        });
    }
    *formation = formation.pulling(rakes);
    let Some(line) = game.line(id) else { return };
    let key = (id, line.formation, ui.input(|input| input.time) as u64 / 4);
    if let Ok(haul) = *remembered(ui, "haul", key, || Haul::of(game, id, line)) {
        ui.colored_label(
            if haul.kmh < CRAWL_KMH { theme::ACCENT } else { theme::TEXT },
            texts.haul(haul),
        );
    }
}

pub fn path_button(ui: &mut Ui, panel: &mut PanelContext, id: LineId, line: &Line) {
    let (key, texts) = (egui::Id::new(("no path", id)), panel.texts);
    if main_button(ui, texts.say("line-find-path"))
        .on_hover_text(texts.say("tip-find-path"))
        .clicked()
    {
        match find_a_path(panel.game, id) {
            Some(commands) => {
                (panel.commands, *panel.selection) = (commands, Selection::Diagram(id))
            }
            None => drop(ui.data_mut(|data| data.insert_temp(key, line.clone()))),
        }
    }
    if ui.data(|data| data.get_temp::<Line>(key)).as_ref() == Some(line) {
        ui.colored_label(theme::LOSS, texts.say("line-no-path"));
    }
}

//! What a plot holds and is worth, and why it grows or does not.

use bevy_egui::egui::Ui;
use ensen_sim::{Command, Hindrance, Holder, PlotReport, Prospect};
use ensen_world::{Order, Structure, TilePos, TileRect, Zone};

use super::{Desk, Selection, section};
use crate::game::overlay::ramp;
use crate::game::ui::widgets::{entry, figure, meter};
use crate::game::ui::{Texts, grouped, money, theme};

const TOWN_REACH: i32 = 24;

impl Texts {
    pub fn zone(&self, zone: Zone) -> String {
        self.say(
            ["zone-farm", "zone-houses", "zone-shops", "zone-blocks", "zone-towers"][zone as usize],
        )
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, at: TilePos) {
    let (game, texts, world) = (desk.game, desk.texts, desk.game.world());
    let structure = world.structure_at(at);
    if let Some(uses) = structure
        .map(|structure| world.catalogue().structure(structure.kind).uses)
        .filter(|uses| uses.total() > 0)
    {
        ui.label(texts.uses(uses));
    }
    if let Some(town) = world.town_near(at, TOWN_REACH) {
        figure(
            ui,
            town.name.clone(),
            texts.fill("uses-homes", [("count", grouped(game.population_of(town)).into())]),
        );
        if game.is_editing {
            ui.horizontal(|ui| {
                let name = entry(ui, ("town", town.at), &town.name, 190.0)
                    .filter(|name| !name.trim().is_empty())
                    .map(Some);
                let name = name.or(ui.button(texts.say("plot-unname")).clicked().then_some(None));
                desk.commands
                    .extend(name.map(|name| Command::Build(Order::NameTown(town.at, name))));
            });
        }
    }
    if game.is_editing {
        return;
    } else if let Some(business) = structure.filter(|structure| structure.is_owned) {
        return section(ui, texts.say("plot-business"), |ui| trade(ui, desk, business));
    }
    let report = game.plot_report(at);
    ui.separator();
    figure(ui, texts.say("map-value"), format!("{:.0} / 100", report.value));
    meter(ui, report.value / 100.0, ramp(report.value / 100.0));
    ui.colored_label(theme::ACCENT, prospect(desk, &report));
    if let Some((station, walk)) = report.station {
        let minutes = (game.clock().on_face(walk.into()) + 59) / 60;
        let name = world.station_name(station);
        desk.link(
            ui,
            &texts.fill("plot-walk", [("minutes", minutes.into()), ("station", name.into())]),
            Selection::Station(station),
        );
        ui.weak(texts.fill("plot-access", [("count", grouped(report.access.into()).into())]));
        if report.content < 0.9 {
            ui.colored_label(theme::LOSS, texts.say("plot-crowded"));
        }
    }
    let tile = TileRect::of(at);
    let (command, key) = if game.owns_land(at) {
        (Command::SellLand(tile), "plot-sell")
    } else {
        (Command::BuyLand(tile), "plot-buy")
    };
    offer(ui, desk, command, key);
}

/// A button for a command that can be carried out, with its price.
fn offer(ui: &mut Ui, desk: &mut Desk, command: Command, key: &str) {
    let price = desk.game.prepare(&command).map(|planned| money(planned.price().abs()));
    if price.is_ok_and(|price| ui.button(desk.texts.fill(key, [("price", price.into())])).clicked())
    {
        desk.commands.push(command);
    }
}

fn prospect(desk: &Desk, report: &PlotReport) -> String {
    let texts = desk.texts;
    texts.say(match report.prospect {
        Prospect::Hindered(Hindrance::Water) => "prospect-water",
        Prospect::Hindered(Hindrance::Road) => "prospect-road",
        Prospect::Hindered(Hindrance::Railway) => "prospect-railway",
        Prospect::Hindered(Hindrance::Steep) => "prospect-steep",
        Prospect::Hindered(Hindrance::Owned) => "prospect-owned",
        Prospect::Hindered(Hindrance::Landmark) => "prospect-landmark",
        Prospect::Declining => "prospect-declining",
        Prospect::NoStation => "prospect-no-station",
        Prospect::NoService => "prospect-no-service",
        Prospect::NeedsStreet => "prospect-needs-street",
        Prospect::FullyGrown => "prospect-grown",
        Prospect::BeingBuilt(kind) => {
            return texts.fill(
                "prospect-site",
                [(
                    "building",
                    texts.name_of(&desk.game.world().catalogue().structure(kind).name).into(),
                )],
            );
        }
        Prospect::Ripe(zone) => {
            return texts.fill("prospect-ripe", [("zone", texts.zone(zone).into())]);
        }
        Prospect::Waiting(zone, value) => {
            return texts.fill(
                "prospect-waiting",
                [("zone", texts.zone(zone).into()), ("value", value.ceil().into())],
            );
        }
    })
}

fn trade(ui: &mut Ui, desk: &mut Desk, business: Structure) {
    if let Some((_, trade)) =
        desk.game.trades(None).into_iter().find(|(other, _)| *other == business)
    {
        figure(ui, desk.texts.say("plot-fullness"), format!("{:.0}%", trade.fullness * 100.0));
        meter(
            ui,
            trade.fullness,
            if trade.takings >= trade.costs { theme::GAIN } else { theme::LOSS },
        );
        ui.weak(desk.texts.say("plot-custom"));
    }
    desk.account(ui, Holder::Business(business.at));
    offer(ui, desk, Command::Build(Order::Sell(business.at)), "plot-sell");
}

//! What a plot holds and is worth, and why it grows or does not.

use bevy_egui::egui::Ui;
use ensen_sim::{AccountId, Command, FreightView, Hindrance, PlotReport, Prospect, RoadTraffic};
use ensen_world::{Order, Structure, TilePos, TileRect};

use super::{PanelContext, section};
use crate::game::session::Selection;
use crate::game::widgets::theme::ramp;
use crate::game::widgets::{entry, figure, grouped, meter, money, theme};

pub fn show(ui: &mut Ui, panel: &mut PanelContext, at: TilePos) {
    let (game, texts, world) = (panel.game, panel.texts, panel.game.world());
    let structure = world.structure_at(at);
    if let Some(uses) = structure
        .map(|structure| world.catalogue().structure(structure.kind).uses)
        .filter(|uses| uses.total() > 0)
    {
        ui.label(texts.uses(uses));
    }
    if let Some((structure, industry)) = structure.and_then(|it| Some((it, world.industry(&it)?))) {
        return super::freight::industry(ui, panel, structure, industry);
    }
    if let Some(town) = world.town_of(at) {
        figure(
            ui,
            texts.place(&town.name).to_owned(),
            texts.fill("uses-homes", [("count", grouped(game.land().population_of(town)).into())]),
        );
        if panel.is_editing() {
            ui.horizontal(|ui| {
                let name = entry(ui, ("town", town.at), &town.name, 190.0)
                    .filter(|name| !name.trim().is_empty())
                    .map(Some);
                name.iter()
                    .flatten()
                    .for_each(|new| panel.follow_renaming([&town.name, new], true));
                let name = name.or(ui.button(texts.say("plot-unname")).clicked().then_some(None));
                panel
                    .commands
                    .extend(name.map(|name| Command::Build(Order::NameTown(town.at, name))));
            });
        }
    }
    if panel.is_editing() {
        return;
    } else if let Some(business) =
        structure.filter(|structure| structure.owner == Some(panel.actor.company()))
    {
        return section(ui, texts.say("plot-business"), |ui| trade(ui, panel, business));
    }
    let report = game.land().plot_report(at);
    ui.separator();
    figure(ui, texts.say("map-value"), format!("{:.0} / 100", report.value));
    meter(ui, report.value / 100.0, ramp(report.value / 100.0));
    ui.colored_label(theme::ACCENT, prospect(panel, &report));
    if game.freight().has_materials(at) {
        ui.colored_label(
            theme::GAIN,
            texts.fill("plot-materials", [("percent", FreightView::DISCOUNT.into())]),
        );
    }
    let anger = game.traffic().anger_at(world, at);
    if anger >= RoadTraffic::ANGRY / 2.0 {
        let percent = (anger * RoadTraffic::LOST_GROWTH * 100.0).round();
        ui.colored_label(theme::LOSS, texts.fill("plot-angry", [("percent", percent.into())]));
    }
    if let Some((station, walk)) = report.station {
        let minutes = (game.clock().on_face(walk.into()) + 59) / 60;
        let name = panel.texts.station(world, station);
        panel.link(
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
    let (command, key) = if game.company().land.contains(&at) {
        (Command::SellLand(tile), "plot-sell")
    } else {
        (Command::BuyLand(tile), "plot-buy")
    };
    offer(ui, panel, command, key);
}

/// A button for a command that can be carried out, with its price.
fn offer(ui: &mut Ui, panel: &mut PanelContext, command: Command, key: &str) {
    let price =
        panel.game.prepare(panel.actor, &command).map(|planned| money(planned.price().abs()));
    if price
        .is_ok_and(|price| ui.button(panel.texts.fill(key, [("price", price.into())])).clicked())
    {
        panel.commands.push(command);
    }
}

fn prospect(panel: &PanelContext, report: &PlotReport) -> String {
    let texts = panel.texts;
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
        Prospect::Limited => "prospect-limited",
        Prospect::BeingBuilt(kind) => {
            return texts.fill(
                "prospect-site",
                [(
                    "building",
                    texts.name_of(&panel.game.world().catalogue().structure(kind).name).into(),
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

fn trade(ui: &mut Ui, panel: &mut PanelContext, business: Structure) {
    if let Some((_, trade)) =
        panel.game.trades(None).into_iter().find(|(other, _)| *other == business)
    {
        figure(ui, panel.texts.say("plot-fullness"), format!("{:.0}%", trade.fullness * 100.0));
        meter(
            ui,
            trade.fullness,
            if trade.takings >= trade.costs { theme::GAIN } else { theme::LOSS },
        );
        ui.weak(panel.texts.say("plot-custom"));
    }
    if let Some(id) = panel.game.economy().business_at(business.at) {
        panel.account(ui, AccountId::Business(id));
    }
    offer(ui, panel, Command::Build(Order::Sell(business.at)), "plot-sell");
}

//! The company panel's tabs for the long game, and the age of a line's trains.

use bevy_egui::egui::{self, RichText, Ui};
use ensen_sim::{Age, Ask, Command, LineId, YearReport};
use ensen_world::CompanyId;

use super::PanelContext;
use crate::game::widgets::{figure, grouped, meter, money, theme};

fn price(panel: &PanelContext, command: &Command) -> Option<i64> {
    match panel.game.prepare(panel.actor, command) {
        Ok(effect) => Some(effect.price()),
        Err(ensen_sim::CommandError::TooDear(short)) => Some(panel.game.money() + short),
        Err(_) => None,
    }
}

pub fn age(ui: &mut Ui, panel: &mut PanelContext, id: LineId) {
    let (texts, age) = (panel.texts, panel.game.age_of(id));
    if age < Age(1.0) {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        let words = RichText::new(texts.fill("line-age", [("years", (age.0 as u32).into())]));
        let words = if age > Age::WORN { words.color(theme::LOSS) } else { words.weak() };
        ui.label(words).on_hover_text(
            texts.fill("tip-age", [("percent", ((100.0 * (age.wear() - 1.0)) as u32).into())]),
        );
        if let Some(price) = price(panel, &Command::Renew(id))
            && ui.button(texts.fill("line-renew", [("price", money(price).into())])).clicked()
        {
            panel.commands.push(Command::Renew(id));
        }
    });
}

pub fn years(ui: &mut Ui, panel: &mut PanelContext) {
    let (game, texts) = (panel.game, panel.texts);
    let is_worn = |id: &LineId| {
        game.line_owner(*id) == Some(CompanyId::PLAYER) && game.age_of(*id) > Age::WORN
    };
    let renewals: Vec<Command> =
        game.lines().map(|(id, _)| id).filter(is_worn).map(Command::Renew).collect();
    let sum: i64 = renewals.iter().filter_map(|it| price(panel, it)).sum();
    if sum > 0 && ui.button(texts.fill("years-renew", [("price", money(sum).into())])).clicked() {
        panel.commands = renewals;
    }
    let coming = game.world().catalogue().stock.iter().filter(|it| it.since > game.year());
    if let Some((year, stock)) = coming.filter_map(|it| Some((it.since?, &it.name))).min() {
        ui.weak(texts.fill(
            "years-next",
            [("year", year.to_string().into()), ("name", texts.name_of(stock).into())],
        ));
    }
    let opening = YearReport::default();
    let reports: Vec<&YearReport> = [&opening].into_iter().chain(game.reports()).collect();
    if reports.len() == 1 {
        ui.weak(texts.say("years-none"));
    }
    for (index, [before, report]) in reports.array_windows().rev().enumerate() {
        let profit = report.profit.saturating_sub(before.profit);
        let title = format!("{}   {}", report.year, money(profit));
        egui::CollapsingHeader::new(title).id_salt(report.year).default_open(index == 0).show(
            ui,
            |ui| {
                figure(
                    ui,
                    texts.say("company-arrived"),
                    grouped(report.arrived.saturating_sub(before.arrived)),
                );
                figure(
                    ui,
                    texts.say("company-gave-up"),
                    grouped(report.gave_up.saturating_sub(before.gave_up)),
                );
                figure(ui, texts.say("map-population"), grouped(report.population));
                for (key, line) in [("years-best", &report.best), ("years-worst", &report.worst)] {
                    if let Some((name, profit)) = line {
                        let words = texts.fill(
                            key,
                            [("line", name.as_str().into()), ("sum", money(*profit).into())],
                        );
                        ui.colored_label(
                            if *profit < 0 { theme::LOSS } else { theme::GAIN },
                            words,
                        );
                    }
                }
            },
        );
    }
}

pub fn offers(ui: &mut Ui, panel: &mut PanelContext) {
    let (game, texts) = (panel.game, panel.texts);
    if game.open_offers().is_empty() {
        ui.weak(texts.say("offers-none"));
    }
    for offer in game.open_offers() {
        ui.label(texts.offer(game, offer));
        match offer.ask {
            Ask::Exposition(_, people) => {
                meter(ui, offer.progress as f32 / people.max(1) as f32, theme::ACCENT)
            }
            Ask::Project(_) if let Some((id, _)) = game.best_served() => {
                ui.weak(
                    texts.fill(
                        "offers-leading",
                        [("station", texts.station(game.world(), id).into())],
                    ),
                );
            }
            _ => {}
        }
        ui.horizontal(|ui| {
            if let Some(at) = game.place_of_offer(offer)
                && ui.button(texts.say("offers-show")).clicked()
            {
                panel.view.go_to_tile(at, game.world());
            }
            panel.commands.extend(
                ui.button(texts.say("offers-refuse"))
                    .clicked()
                    .then_some(Command::Refuse(offer.made)),
            );
        });
        ui.separator();
    }
}

pub fn rivals(ui: &mut Ui, panel: &mut PanelContext) {
    let (game, texts) = (panel.game, panel.texts);
    for (id, strength, company) in game.rivals() {
        ui.horizontal(|ui| {
            ui.label(RichText::new(texts.company(id)).size(16.0));
            ui.weak(texts.strength(strength));
        });
        figure(ui, texts.say("company-worth"), money(company.worth()));
        figure(
            ui,
            texts.say("rivals-profit"),
            money(company.days.back().map_or(0, |day| day.profit())),
        );
        for (line, _) in game.lines().filter(|(line, _)| game.line_owner(*line) == Some(id)) {
            ui.horizontal(|ui| panel.line_link(ui, line));
        }
        if let Some(price) = price(panel, &Command::TakeOver(id))
            && ui.button(texts.fill("rivals-buy", [("price", money(price).into())])).clicked()
        {
            panel.commands.push(Command::TakeOver(id));
        }
        ui.separator();
    }
    ui.weak(texts.say("rivals-hint"));
}

//! The company: its books, its charts, who earns what, the bank and the news.

use bevy_egui::egui::{self, RichText, Ui, WidgetText};
use ensen_sim::{AccountId, Command, Company, DAY, LedgerCategory, Sample};

use super::{PanelContext, career, section};
use crate::game::session::Selection;
use crate::game::widgets::{Texts, amount, charts, choice, figure, grouped, money, stepper, theme};

const ROW: f32 = 20.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Books,
    Charts,
    Earners,
    News,
    Years,
    Offers,
    Rivals,
}

pub fn signed(sum: i64) -> WidgetText {
    RichText::new(money(sum)).color(if sum < 0 { theme::LOSS } else { theme::GAIN }).into()
}

/// A name, and two figures that line up on the right.
fn row(ui: &mut Ui, name: impl FnOnce(&mut Ui), figures: [WidgetText; 2]) {
    egui::Sides::new().height(ROW - 5.0).shrink_left().truncate().show(ui, name, |ui| {
        for figure in figures.into_iter().rev() {
            ui.allocate_ui_with_layout(
                egui::vec2(92.0, ROW - 5.0),
                egui::Layout::right_to_left(egui::Align::Center),
                |ui| {
                    ui.set_min_width(92.0);
                    ui.label(figure);
                },
            );
        }
    });
}

fn headings(ui: &mut Ui, texts: &Texts, keys: [&str; 2]) {
    row(ui, |_| {}, keys.map(|key| RichText::new(texts.say(key)).small().weak().into()));
}

/// With a column for today and one for yesterday.
pub fn table<'a>(
    ui: &mut Ui,
    texts: &Texts,
    rows: impl IntoIterator<Item = (&'a str, [WidgetText; 2])>,
) {
    headings(ui, texts, ["account-today", "account-yesterday"]);
    rows.into_iter()
        .for_each(|(key, figures)| row(ui, |ui| drop(ui.weak(texts.say(key))), figures));
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let (texts, id) = (panel.texts, egui::Id::new("company tab"));
    panel.title(ui, &texts.say("tool-company"), false);
    let mut tab: Tab = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let tabs = [
        (Tab::Books, "company-books"),
        (Tab::Charts, "company-charts"),
        (Tab::Earners, "company-earners"),
        (Tab::News, "company-news"),
    ];
    let further = [
        (Tab::Years, "company-years", panel.game.year().is_some()),
        (Tab::Offers, "terms-offers", panel.game.rules().offers),
        (Tab::Rivals, "terms-rivals", panel.game.rivals().next().is_some()),
    ];
    let further = further.into_iter().filter(|it| it.2).map(|(tab, key, _)| (tab, key));
    let tabs: Vec<_> =
        tabs.into_iter().chain(further).map(|(tab, key)| (tab, texts.say(key))).collect();
    tab = if tabs.iter().any(|it| it.0 == tab) { tab } else { Tab::default() };
    ui.horizontal_wrapped(|ui| choice(ui, &mut tab, tabs));
    ui.data_mut(|data| data.insert_temp(id, tab));
    ui.separator();
    match tab {
        Tab::Books => books(ui, panel),
        Tab::Charts => trends(ui, panel),
        Tab::Years => career::years(ui, panel),
        Tab::Offers => career::offers(ui, panel),
        Tab::Rivals => career::rivals(ui, panel),
        Tab::Earners => earners(ui, panel),
        Tab::News if panel.game.news().next().is_none() => drop(ui.weak(texts.say("news-none"))),
        Tab::News => {
            panel.game.news().rev().for_each(|news| {
                texts.show_news(ui, (panel.game, news), panel.view, panel.selection)
            })
        }
    }
}

fn books(ui: &mut Ui, panel: &mut PanelContext) {
    const KEYS: [&str; LedgerCategory::ALL.len()] = [
        "books-fares",
        "map-freight",
        "books-takings",
        "books-running",
        "books-upkeep",
        "books-staff",
        "books-interest",
        "books-building",
        "books-trains",
        "books-land",
        "books-grants",
    ];
    let (game, texts, company) = (panel.game, panel.texts, panel.game.company());
    let days = [company.today, company.days.back().copied().unwrap_or_default()];
    let rows = |is_running: bool| {
        let headings = LedgerCategory::ALL
            .into_iter()
            .zip(KEYS)
            .filter(move |(heading, _)| heading.is_running() == is_running);
        let used = headings.filter(|(heading, _)| {
            *heading == LedgerCategory::Fares || days.iter().any(|day| day[*heading] != 0)
        });
        used.map(|(heading, key)| (key, days.map(|day| money(day[heading]).into())))
    };
    table(
        ui,
        texts,
        rows(true)
            .chain([("account-profit", days.map(|day| signed(day.profit())))])
            .chain(rows(false)),
    );

    section(ui, texts.say("company-bank"), |ui| {
        figure(ui, texts.say("company-worth"), money(company.worth()));
        let terms = texts.fill(
            "company-loan",
            [
                ("credit", money(game.rules().credit).into()),
                ("percent", (Company::INTEREST as f64 / 10.0).into()),
            ],
        );
        figure(ui, terms, money(company.loan));
        ui.horizontal(|ui| {
            let mut loan = company.loan;
            ui.label(texts.say("company-set-loan")).on_hover_text(texts.say("tip-loan"));
            amount(ui, &mut loan, 0..=game.rules().credit.max(company.loan));
            let repayable = company.loan.min(company.cash.max(0));
            for (key, wanted) in [
                ("company-borrow", game.rules().credit.max(company.loan)),
                ("company-repay", company.loan - repayable),
            ] {
                if ui
                    .add_enabled(wanted != company.loan, egui::Button::new(texts.say(key)))
                    .clicked()
                {
                    loan = wanted;
                }
            }
            panel
                .commands
                .extend((loan != company.loan).then_some(Command::Borrow(loan - company.loan)));
        });
    });
    section(ui, texts.say("account-people"), |ui| {
        ui.horizontal(|ui| {
            let mut fares = company.fares;
            ui.label(texts.say("company-fares")).on_hover_text(texts.say("tip-fares"));
            stepper(ui, &mut fares, Company::FARES, 10);
            panel.commands.extend((fares != company.fares).then_some(Command::SetFares(fares)));
        });
        let census = game.passengers().census();
        let counts = [
            ("company-set-out", census.set_out),
            ("company-arrived", census.arrived),
            ("company-travelling", game.passengers().travelling()),
            ("company-gave-up", census.gave_up),
        ];
        counts.into_iter().for_each(|(key, count)| figure(ui, texts.say(key), grouped(count)));
    });
}

fn trends(ui: &mut Ui, panel: &PanelContext) {
    let (texts, company) = (panel.texts, panel.game.company());
    let point = |sample: &Sample, value: f64| [1.0 + sample.time as f64 / DAY as f64, value];
    let samples = || company.samples.iter();
    charts::curve(
        ui,
        texts,
        ["map-population", "axis-people"],
        theme::GAIN,
        samples().map(|sample| point(sample, sample.population as f64)),
    );
    let hours = samples().zip(samples().skip(1)).skip(company.samples.len().saturating_sub(24 * 7));
    charts::curve(
        ui,
        texts,
        ["chart-passengers", "axis-people"],
        theme::TEXT,
        hours.map(|(before, now)| point(now, now.since(before).arrived as f64)),
    );
    let profits = company.days.iter().chain([&company.today]).map(|day| day.profit());
    charts::days(ui, texts, panel.game.clock().day(), profits);
    charts::curve(
        ui,
        texts,
        ["company-worth", "axis-money"],
        theme::ACCENT,
        samples().map(|sample| point(sample, sample.worth as f64)),
    );
}

/// Lines, stations and businesses, the most profitable first.
fn earners(ui: &mut Ui, panel: &mut PanelContext) {
    let (game, texts, world, id) =
        (panel.game, panel.texts, panel.game.world(), egui::Id::new("earners"));
    let mut kind: usize = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    ui.horizontal(|ui| {
        choice(
            ui,
            &mut kind,
            ["tool-lines", "company-stations", "company-businesses"]
                .map(|key| texts.say(key))
                .into_iter()
                .enumerate(),
        )
    });
    ui.data_mut(|data| data.insert_temp(id, kind));
    let name = |account_id: AccountId| match (kind, account_id) {
        (0, AccountId::Line(id)) => game.line(id).map(|line| line.name.clone()),
        (1, AccountId::Station(id)) => {
            world.station(id).map(|station| texts.place(&station.name).to_owned())
        }
        (2, AccountId::Business(id)) => game
            .economy()
            .place_of(id)
            .and_then(|at| world.structure_at(at))
            .map(|business| texts.name_of(&world.catalogue().structure(business.kind).name)),
        _ => None,
    };
    let accounts = game.company().accounts.iter().filter_map(|(&account_id, account)| {
        Some((
            account_id,
            name(account_id)?,
            [account.today.profit(), account.days.back().map_or(0, |day| day.profit())],
        ))
    });
    let mut accounts: Vec<_> = accounts.collect();
    accounts.sort_by_key(|&(_, _, [today, yesterday])| std::cmp::Reverse((yesterday, today)));
    headings(ui, texts, ["account-today", "account-yesterday"]);
    egui::ScrollArea::vertical().auto_shrink([false, true]).show_rows(
        ui,
        ROW - 5.0,
        accounts.len(),
        |ui, rows| {
            for (account_id, name, profits) in &accounts[rows] {
                let link = |ui: &mut Ui| match *account_id {
                    AccountId::Line(id) => panel.link(ui, name, Selection::Line(id)),
                    AccountId::Station(id) => panel.link(ui, name, Selection::Station(id)),
                    AccountId::Business(id) => {
                        if ui.link(name).clicked()
                            && let Some(at) = game.economy().place_of(id)
                        {
                            panel.view.go_to_tile(at, world);
                        }
                    }
                };
                row(ui, link, profits.map(signed));
            }
        },
    );
}

//! The lists of lines, stations and trains, in the order of any of their figures.

use std::collections::BTreeMap;

use bevy_egui::egui::{self, RichText, Ui, WidgetText};
use ensen_sim::{AccountId, ClockTime, Command, Game, LineId};
use ensen_world::{CompanyId, StationId};

use super::PanelContext;
use super::company::signed;
use crate::game::session::Selection;
use crate::game::widgets::{Texts, choice, swatch, theme};

pub const WIDTH: f32 = 520.0;
const COLUMNS: [&str; 4] = ["list-load", "list-interval", "list-late", "list-profit"];
const COLUMN: egui::Vec2 = egui::vec2(78.0, 20.0);

#[derive(Clone, Copy, Default, PartialEq)]
enum List {
    #[default]
    Lines,
    Stations,
    Trains,
}

/// The column, where `None` is the name, and whether the greatest comes first.
type Sorting = Option<(Option<usize>, bool)>;

#[derive(Clone)]
struct Row {
    name: String,
    colour: Option<[u8; 3]>,
    leads_to: Selection,
    /// As [`COLUMNS`]: per cent, seconds, seconds and money.
    figures: [Option<i64>; 4],
}

/// The rows, with the list, the sorting and the moment that they are for.
type Kept = (std::sync::Arc<[Row]>, (List, Sorting, u64, u64));

/// Yesterday's, or today's if there has been no other day.
fn profit(game: &Game, id: AccountId) -> Option<i64> {
    game.company().accounts.get(&id).map(|it| it.days.back().unwrap_or(&it.today).profit())
}

fn interval(game: &Game, id: LineId) -> Option<ClockTime> {
    let service = game.rail().service(id).filter(|it| it.route.is_ok())?;
    if service.line.timetable.is_none() {
        return service.round_time().checked_div(service.line.trains.into());
    }
    let mut starts = service.line.starts_after(game.clock().now());
    starts.next().zip(starts.next()).map(|(next, after)| after - next)
}

fn lines(game: &Game) -> Vec<Row> {
    let is_own = |id| game.line_owner(id) == Some(CompanyId::PLAYER);
    let heads = game.lines().filter(|(id, line)| line.pattern_of.is_none() && is_own(*id));
    let rows = heads.flat_map(|(id, _)| game.rail().family(id)).filter_map(|id| {
        let (line, service) = (game.line(id)?, game.rail().service(id));
        let load = service
            .map(|it| (0..line.call_count()).map(|call| it.fullness(call)).fold(0.0, f32::max));
        let wagons = game.fleet().on_line(id).filter(|it| it.formation.has_wagons());
        let load = load.map(|load| {
            wagons.map(|it| it.fullness(game.world().catalogue())).fold(load, f32::max)
        });
        let late = service.and_then(|it| it.lateness());
        let figures = [
            load.map(|it| (it * 100.0) as i64),
            interval(game, id),
            late,
            profit(game, AccountId::Line(id)),
        ];
        Some(Row {
            name: line.name.clone(),
            colour: Some(line.colour),
            leads_to: Selection::Line(id),
            figures,
        })
    });
    rows.collect()
}

fn stations(game: &Game) -> Vec<Row> {
    // Trains a second in one direction, and the latest line's lateness.
    let mut served = BTreeMap::<StationId, (f64, Option<ClockTime>)>::new();
    for (id, line) in game.lines() {
        let (interval, late) =
            (interval(game, id), game.rail().service(id).and_then(|it| it.lateness()));
        for stop in line.stops.iter().filter(|stop| !stop.is_wait_only) {
            let (rate, latest) = served.entry(stop.station).or_default();
            (*rate, *latest) =
                (*rate + interval.map_or(0.0, |it| 1.0 / it.max(1) as f64), late.max(*latest));
        }
    }
    let rows = game.world().stations().filter(|(id, _)| !game.world().is_yard(*id)).map(
        |(id, station)| {
            let (rate, late) = served.get(&id).copied().unwrap_or_default();
            let load = (game.passengers().crowding(id) * 100.0) as i64;
            let figures = [
                Some(load),
                (rate > 0.0).then(|| (1.0 / rate) as i64),
                late,
                profit(game, AccountId::Station(id)),
            ];
            Row {
                name: station.name.clone(),
                colour: None,
                leads_to: Selection::Station(id),
                figures,
            }
        },
    );
    rows.collect()
}

fn trains(game: &Game) -> Vec<Row> {
    let rows = game.fleet().iter().filter_map(|train| {
        let (id, line) = (train.duty.line, game.line(train.duty.line)?);
        let load = (100.0 * train.fullness(game.world().catalogue())) as u32;
        let late =
            line.timetable.as_ref().and(game.rail().status(train.id)).map(|it| it.delay.max(0));
        let share =
            profit(game, AccountId::Line(id)).and_then(|sum| sum.checked_div(line.trains.into()));
        let figures = [Some(load.into()), interval(game, train.duty.pattern), late, share];
        Some(Row {
            name: game.rail().train_name(train.id),
            colour: Some(line.colour),
            leads_to: Selection::Train(train.id),
            figures,
        })
    });
    rows.collect()
}

fn cell(texts: &Texts, column: usize, figure: Option<i64>) -> WidgetText {
    let warned = |text: String, is_bad: bool| {
        RichText::new(text).color(if is_bad { theme::LOSS } else { theme::TEXT })
    };
    match (column, figure) {
        (_, None) => RichText::new("–").weak().into(),
        (0, Some(percent)) => warned(format!("{percent}%"), percent >= 95).into(),
        (1 | 2, Some(seconds)) => {
            warned(texts.minutes(seconds), column == 2 && seconds >= 180).into()
        }
        (_, Some(sum)) => signed(sum),
    }
}

/// A name, and four cells that line up on the right.
fn row(ui: &mut Ui, name: impl FnOnce(&mut Ui), mut cell: impl FnMut(&mut Ui, usize)) {
    egui::Sides::new().height(COLUMN.y).shrink_left().truncate().show(ui, name, |ui| {
        for column in (0..COLUMNS.len()).rev() {
            ui.allocate_ui_with_layout(
                COLUMN,
                egui::Layout::right_to_left(egui::Align::Center),
                |ui| {
                    ui.set_min_width(COLUMN.x);
                    cell(ui, column);
                },
            );
        }
    });
}

fn heading(ui: &mut Ui, name: String, column: Option<usize>, sorting: &std::cell::Cell<Sorting>) {
    let own =
        sorting.get().filter(|(sorted, _)| *sorted == column).map(|(_, is_falling)| is_falling);
    let text =
        RichText::new(name + own.map_or("", |is_falling| if is_falling { " ↓" } else { " ↑" }))
            .small();
    if ui.add(egui::Button::selectable(own.is_some(), text).small()).clicked() {
        sorting.set(Some((column, own.map_or(column.is_some(), |is_falling| !is_falling))));
    }
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, changes: u64) {
    let (game, texts, id) = (panel.game, panel.texts, egui::Id::new("lists"));
    panel.title(ui, &texts.say("tool-lines"), false);
    if game.lines().next().is_none() {
        ui.weak(texts.say("lines-none"));
        return;
    }
    ui.horizontal(|ui| {
        panel.diagram_button(ui);
        if ui.button(texts.say("route-map")).clicked() {
            *panel.selection = Selection::RouteMap;
        }
    });
    if !game.rules().has_goals() {
        ui.horizontal(|ui| {
            let mut mishaps = game.rules().mishaps;
            ui.label(texts.say("mishaps")).on_hover_text(texts.say("tip-mishaps"));
            crate::game::widgets::choose_mishaps(ui, texts, &mut mishaps);
            panel
                .commands
                .extend((mishaps != game.rules().mishaps).then_some(Command::SetMishaps(mishaps)));
        });
    }
    ui.separator();
    let kept: Option<Kept> = ui.data(|data| data.get_temp(id));
    let (mut list, sorting) = kept
        .as_ref()
        .map_or_default(|(_, (list, sorting, ..))| (*list, std::cell::Cell::new(*sorting)));
    let lists = [
        (List::Lines, "line-list"),
        (List::Stations, "company-stations"),
        (List::Trains, "line-trains"),
    ];
    ui.horizontal(|ui| choice(ui, &mut list, lists.map(|(list, key)| (list, texts.say(key)))));
    row(
        ui,
        |ui| heading(ui, texts.say("list-name"), None, &sorting),
        |ui, column| {
            heading(ui, texts.say(COLUMNS[column]), Some(column), &sorting);
        },
    );
    // Rows that changed places in every frame could not be clicked.
    let wanted = (list, sorting.get(), changes, ui.input(|input| input.time) as u64);
    let rows = kept
        .filter(|(_, known)| *known == wanted)
        .map_or_else(|| sorted(game, list, sorting.get()).into(), |(rows, _)| rows);
    ui.data_mut(|data| data.insert_temp::<Kept>(id, (rows.clone(), wanted)));
    // Only the rows in view are laid out, however many there are.
    egui::ScrollArea::vertical().auto_shrink([false, true]).show_rows(
        ui,
        COLUMN.y,
        rows.len(),
        |ui, shown| {
            for Row { name, colour, leads_to, figures } in &rows[shown] {
                let link = |ui: &mut Ui| {
                    colour.iter().for_each(|&colour| drop(swatch(ui, colour)));
                    let is_station = matches!(leads_to, Selection::Station(_));
                    panel.link(ui, if is_station { texts.place(name) } else { name }, *leads_to);
                };
                row(ui, link, |ui, column| drop(ui.label(cell(texts, column, figures[column]))));
            }
        },
    );
    ui.small(
        RichText::new(
            texts.say(
                ["list-about-lines", "list-about-stations", "list-about-trains"][list as usize],
            ),
        )
        .weak(),
    );
}

fn sorted(game: &Game, list: List, sorting: Sorting) -> Vec<Row> {
    let mut rows = [lines, stations, trains][list as usize](game);
    match sorting {
        Some((Some(column), _)) => rows.sort_by_key(|row| row.figures[column]),
        Some((None, _)) => rows.sort_by_cached_key(|row| row.name.to_lowercase()),
        None => {}
    }
    if sorting.is_some_and(|(_, is_falling)| is_falling) {
        rows.reverse();
    }
    rows
}

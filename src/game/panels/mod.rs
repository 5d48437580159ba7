//! The side panel, which shows whatever is selected. Panels read the game and ask for changes.

mod ahead;
mod career;
mod company;
mod freight;
mod goals;
mod history;
mod journey;
mod line;
mod lines;
mod patterns;
mod place;
mod plot;
mod rebuild;
mod route_map;
mod scenario;
mod station;
mod stops;
mod story;
mod timetable;
mod train;
mod translations;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Ui};
use ensen_sim::{AccountId, Actor, Command, CommandError, Figures, Game, LineId};

use ensen_world::Anchor;

use crate::game::input::Gui;
use crate::game::maps::overlay::Overlays;
use crate::game::platform::{Interface, Lifetimes as _};
use crate::game::render::camera::{View, is_in_front, shows_map};
use crate::game::session::{Request, Selection, Session};
use crate::game::tools::Toolbox;
use crate::game::widgets::{
    Icon, Texts, card, charts, entry, grouped, icon_button, main_button, money, name_button,
    swatch, theme,
};

const WIDTH: f32 = 330.0;
/// Of the window's height, what the bars above and below the panel take.
const TAKEN: f32 = 200.0;

pub fn plugin(app: &mut App) {
    app.per_session::<ahead::Ahead>().per_session::<route_map::Sheet>().add_systems(
        EguiPrimaryContextPass,
        (show.run_if(shows_map), route_map::show.run_if(is_in_front)).in_set(Interface::ShowPanels),
    );
}

/// What a panel works with.
struct PanelContext<'a> {
    game: &'a Game,
    actor: Actor,
    texts: &'a Texts,
    view: &'a mut View,
    selection: &'a mut Selection,
    overlays: &'a mut Overlays,
    /// They are one step to undo.
    commands: Vec<Command>,
    refusal: Option<CommandError>,
    /// The part of a station that is to be taken in hand.
    moving: Option<Anchor>,
}

impl PanelContext<'_> {
    fn is_editing(&self) -> bool {
        self.actor == Actor::Editor
    }

    /// A heading with a close button. If it can be edited, gives its new text.
    fn title(&mut self, ui: &mut Ui, text: &str, is_editable: bool) -> Option<String> {
        let row = ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if icon_button(ui, Icon::Close, self.texts.say("panel-close"), false).clicked() {
                    *self.selection = Selection::Nothing;
                }
                ui.style_mut().override_text_style = Some(egui::TextStyle::Heading);
                let rest = ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    match is_editable {
                        true => entry(ui, ("title", text), text, ui.available_width() - 8.0),
                        false => {
                            ui.add(egui::Label::new(text).truncate());
                            None
                        }
                    }
                });
                rest.inner
            })
        });
        row.inner.inner.filter(|name| !name.trim().is_empty())
    }

    /// In the editor, goals, events and translations follow a town's new name, or a station's.
    fn follow_renaming(&mut self, [old, new]: [&str; 2], is_town: bool) {
        let (world, rules) = (self.game.world(), self.game.rules());
        let is_shared = match is_town {
            true => world.stations().any(|(_, it)| it.name == old),
            false => world.towns().iter().any(|it| it.name == old),
        };
        let renamed = rules.with_renamed([old, new.trim()], is_town, is_shared);
        if self.is_editing() && renamed != *rules {
            self.commands.push(Command::SetRules(Box::new(renamed)));
        }
    }

    fn link(&mut self, ui: &mut Ui, text: &str, to: Selection) {
        if ui.link(text).clicked() {
            *self.selection = to;
        }
    }

    /// An account's figures for today and yesterday, and its chart.
    fn account(&self, ui: &mut Ui, account_id: AccountId) {
        let Some(account) = self.game.company().accounts.get(&account_id) else { return };
        let days = [account.today, account.days.back().copied().unwrap_or_default()];
        let rows = [
            ("account-people", days.map(|day| grouped(day.people).into())),
            ("account-income", days.map(|day| money(day.income).into())),
            ("account-costs", days.map(|day| money(-day.costs).into())),
            ("account-profit", days.map(|day| company::signed(day.profit()))),
        ];
        let has_people = days.iter().any(|day| day.people > 0 || day.income == 0);
        company::table(ui, self.texts, rows.into_iter().skip(usize::from(!has_people)));
        if !account.days.is_empty() {
            let profits = account.days.iter().chain([&account.today]).map(Figures::profit);
            charts::days(ui, self.texts, self.game.clock().day(), profits);
        }
    }

    fn diagram_button(&mut self, ui: &mut Ui) {
        let button = main_button(ui, self.texts.say("bench-open"));
        name_button(&button, "bench-open");
        if button.clicked() {
            *self.selection = self.selection.diagram(self.game);
        }
    }

    fn line_link(&mut self, ui: &mut Ui, id: LineId) {
        if let Some(line) = self.game.line(id) {
            swatch(ui, line.colour);
            self.link(ui, &line.name, Selection::Line(id));
        }
    }
}

fn section(ui: &mut Ui, title: String, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    egui::CollapsingHeader::new(egui::RichText::new(title).size(16.0))
        .default_open(true)
        .show_unindented(ui, contents);
}

fn show(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    mut view: ResMut<View>,
    mut selection: ResMut<Selection>,
    mut overlays: ResMut<Overlays>,
    mut requests: MessageWriter<Request>,
    (mut ahead, mut toolbox): (ResMut<ahead::Ahead>, ResMut<Toolbox>),
) {
    let (game, selected) = (&session.game, *selection);
    let is_there = match selected {
        Selection::Nothing | Selection::Diagram(_) | Selection::RouteMap => false,
        Selection::Line(id) => game.line(id).is_some(),
        Selection::Station(id) => game.world().station(id).is_some(),
        Selection::Journey(ends, _) => ends.iter().all(|&id| game.world().station(id).is_some()),
        Selection::Train(id) => game.rail().status(id).is_some(),
        Selection::Lines
        | Selection::Company
        | Selection::Scenario
        | Selection::Story
        | Selection::Translations
        | Selection::History
        | Selection::Place(_) => true,
    };
    if !is_there {
        return;
    }
    let mut panel = PanelContext {
        game,
        actor: session.actor,
        texts: &texts,
        view: &mut view,
        selection: &mut selection,
        overlays: &mut overlays,
        commands: Vec::new(),
        refusal: None,
        moving: None,
    };
    card(&gui, "panel", Align2::LEFT_TOP, theme::BELOW_BAR, 10, |ui| {
        ui.set_width(if selected == Selection::Lines { lines::WIDTH } else { WIDTH });
        let height = (gui.content_rect().height() - TAKEN).max(100.0);
        ui.set_max_height(height);
        // Each line keeps its own place in the panel, so that another opens at its top.
        let line = if let Selection::Line(id) = selected { Some(id) } else { None };
        egui::ScrollArea::vertical()
            .id_salt(line)
            .max_height(height)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                requests.write_batch(contents(ui, &mut panel, &session, &mut ahead));
            });
    });
    panel.moving.into_iter().for_each(|part| toolbox.move_station(part));
}

fn contents(
    ui: &mut Ui,
    panel: &mut PanelContext,
    session: &Session,
    ahead: &mut ahead::Ahead,
) -> Vec<Request> {
    match *panel.selection {
        Selection::Lines => lines::show(ui, panel, session.changes),
        Selection::Company => company::show(ui, panel),
        Selection::Scenario => scenario::show(ui, panel),
        Selection::Story => story::show(ui, panel),
        Selection::Translations => translations::show(ui, panel),
        Selection::History => return history::show(ui, panel, &session.history),
        Selection::Line(id) => line::show(ui, panel, id, &ahead.of(session, id)),
        Selection::Station(id) => station::show(ui, panel, id),
        Selection::Train(id) => train::show(ui, panel, &session.journal, id),
        Selection::Journey(ends, rider) => journey::show(ui, panel, ends, rider),
        Selection::Place(picked) => place::show(ui, panel, picked),
        Selection::Nothing | Selection::Diagram(_) | Selection::RouteMap => {}
    }
    let commands = Some(std::mem::take(&mut panel.commands)).filter(|it| !it.is_empty());
    commands
        .map(Request::from)
        .into_iter()
        .chain(panel.refusal.take().map(Request::Refused))
        .collect()
}

#[cfg(test)]
mod tests;

//! The side panel, which shows whatever is selected. Panels read the game and ask for changes.

mod company;
mod history;
mod line;
mod place;
mod plot;
mod scenario;
mod station;
mod timetable;
mod train;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Ui};
use ensen_sim::{Command, Figures, Game, Holder, LineId, TrainId};
use ensen_view::Picked;
use ensen_world::StationId;

use super::camera::{View, is_in_front};
use super::overlay::Overlays;
use super::play::{Play, Request};
use super::ui::widgets::{card, entry, icon_button, main_button, name_button, swatch};
use super::ui::{Icon, Texts, charts, grouped, money, theme};
use super::{Gui, Interface};

const WIDTH: f32 = 330.0;
/// Of the window's height, what the bars above and below the panel take.
const TAKEN: f32 = 200.0;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.run_if(is_in_front).in_set(Interface::ShowPanels));
}

#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub enum Selection {
    #[default]
    Nothing,
    Lines,
    Company,
    Scenario,
    History,
    Line(LineId),
    /// The workbench, on this line's corridor.
    Diagram(LineId),
    Station(StationId),
    Train(TrainId),
    Place(Picked),
}

impl Selection {
    /// The diagram of whatever this is on, or from a diagram, nothing.
    pub fn diagram(self, game: &Game) -> Self {
        match self {
            Self::Diagram(_) => Self::Nothing,
            Self::Line(line) | Self::Train(TrainId { line, .. }) => Self::Diagram(line),
            _ => game.lines().next().map_or(Self::Lines, |(line, _)| Self::Diagram(line)),
        }
    }
}

/// What a panel works with.
struct Desk<'a> {
    game: &'a Game,
    texts: &'a Texts,
    view: &'a mut View,
    selection: &'a mut Selection,
    overlays: &'a mut Overlays,
    commands: Vec<Command>,
}

impl Desk<'_> {
    /// A heading with a close button. If it can be edited, gives its new text.
    fn title(&mut self, ui: &mut Ui, text: &str, is_editable: bool) -> Option<String> {
        let row = ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if icon_button(ui, Icon::Close, false)
                    .on_hover_text(self.texts.say("panel-close"))
                    .clicked()
                {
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

    fn link(&mut self, ui: &mut Ui, text: &str, to: Selection) {
        if ui.link(text).clicked() {
            *self.selection = to;
        }
    }

    /// An account's figures for today and yesterday, and its chart.
    fn account(&self, ui: &mut Ui, holder: Holder) {
        let Some(account) = self.game.company().accounts.get(&holder) else { return };
        let days = [account.today, account.days.back().copied().unwrap_or_default()];
        let rows = [
            ("account-people", days.map(|day| grouped(day.people).into())),
            ("account-income", days.map(|day| money(day.income).into())),
            ("account-costs", days.map(|day| money(-day.costs).into())),
            ("account-profit", days.map(|day| company::signed(day.profit()))),
        ];
        company::table(ui, self.texts, rows);
        if !account.days.is_empty() {
            let profits = account.days.iter().chain([&account.today]).map(Figures::profit);
            charts::days(ui, &self.texts.say("chart-profit"), self.game.clock().day(), profits);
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
    (gui, texts, play): (Res<Gui>, Res<Texts>, Res<Play>),
    mut view: ResMut<View>,
    mut selection: ResMut<Selection>,
    mut overlays: ResMut<Overlays>,
    mut requests: MessageWriter<Request>,
    mut ahead: Local<line::PlanAhead>,
) {
    let (game, selected) = (&play.game, *selection);
    let is_there = match selected {
        Selection::Nothing | Selection::Diagram(_) => false,
        Selection::Line(id) => game.line(id).is_some(),
        Selection::Station(id) => game.world().station(id).is_some(),
        Selection::Train(id) => game.status(id).is_some(),
        Selection::Lines
        | Selection::Company
        | Selection::Scenario
        | Selection::History
        | Selection::Place(_) => true,
    };
    if !is_there {
        return;
    }
    let mut desk = Desk {
        game,
        texts: &texts,
        view: &mut view,
        selection: &mut selection,
        overlays: &mut overlays,
        commands: Vec::new(),
    };
    card(&gui, "panel", Align2::LEFT_TOP, theme::BELOW_BAR, 10, |ui| {
        ui.set_width(WIDTH);
        let height = (gui.content_rect().height() - TAKEN).max(100.0);
        ui.set_max_height(height);
        egui::ScrollArea::vertical().max_height(height).auto_shrink([false, true]).show(ui, |ui| {
            match selected {
                Selection::Lines => line::list(ui, &mut desk),
                Selection::Company => company::show(ui, &mut desk),
                Selection::Scenario => scenario::show(ui, &mut desk),
                Selection::History => {
                    requests.write_batch(history::show(ui, &mut desk, &play.history));
                }
                Selection::Line(id) => line::show(ui, &mut desk, id, ahead.of(&play, id)),
                Selection::Station(id) => station::show(ui, &mut desk, id),
                Selection::Train(id) => train::show(ui, &mut desk, &play.journal, id),
                Selection::Place(picked) => place::show(ui, &mut desk, picked),
                Selection::Nothing | Selection::Diagram(_) => {}
            }
        });
    });
    requests.write_batch(desk.commands.into_iter().map(Request::from));
}

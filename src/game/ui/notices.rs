//! What the game has to tell: passing notices, refusals at the cursor, and lasting troubles.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, LayerId};
use ensen_sim::{Command, Company, Jam, JamKind, Line};
use ensen_world::TilePos;

use super::tags::tag_at;
use super::widgets::card;
use super::{Texts, theme};
use crate::game::Gui;
use crate::game::camera::View;
use crate::game::panels::Selection;
use crate::game::play::{Play, Request};
use crate::game::tools::ghost::Ghost;

const MAX_TROUBLES: usize = 3;

struct Notice {
    text: String,

    seconds_left: f32,
}

#[derive(Resource, Default)]
pub struct Notices {
    /// It outlasts whatever is told meanwhile.
    warning: Option<Notice>,
    told: Option<Notice>,
    /// At the cursor, with the tile to mark.
    refusal: Option<(Notice, Option<TilePos>)>,
}

impl Notices {
    pub fn tell(&mut self, text: String) {
        self.told = Some(Notice { text, seconds_left: 4.0 });
    }

    pub fn warn(&mut self, text: String) {
        (self.warning, self.told) = (Some(Notice { text, seconds_left: 12.0 }), None);
    }

    pub fn forget_refusal(&mut self) {
        self.refusal = None;
    }

    pub fn is_at_cursor(&self) -> bool {
        self.refusal.is_some()
    }

    pub fn refuse(&mut self, text: String, tile: Option<TilePos>) {
        self.refusal = Some((Notice { text, seconds_left: 4.0 }, tile));
    }
}

pub fn show(
    (gui, play, time): (Res<Gui>, Res<Play>, Res<Time<Real>>),
    view: Res<View>,
    mut notices: ResMut<Notices>,
) {
    let Notices { warning, told, refusal } = &mut *notices;
    let is_over = |notice: &mut Notice| {
        notice.seconds_left -= time.delta_secs().min(0.5);
        notice.seconds_left <= 0.0
    };
    let is_trying_again = gui.input(|input| input.pointer.primary_down());
    refusal.take_if(|(notice, _)| is_over(notice) || is_trying_again);
    let painter = gui.layer_painter(LayerId::new(egui::Order::Tooltip, egui::Id::new("notice")));
    let mut top = gui.content_rect().center_top() + egui::vec2(0.0, theme::TOP_BAR + 4.0);
    for (notice, fill) in [(warning, theme::REFUSED), (told, theme::CARD)] {
        notice.take_if(is_over);
        if let Some(Notice { text, .. }) = notice {
            top.y = tag_at(&painter, (Align2::CENTER_TOP, top), text.clone(), fill).bottom() + 4.0;
        }
    }
    if let Some((Notice { text, .. }, tile)) = refusal {
        let cursor =
            gui.pointer_latest_pos().map(|at| (Align2::CENTER_BOTTOM, at - egui::vec2(0.0, 12.0)));
        tag_at(&painter, cursor.unwrap_or((Align2::CENTER_TOP, top)), text.clone(), theme::REFUSED);
        let on_map = gui.layer_painter(LayerId::background());
        let ghost = Ghost { painter: &on_map, view: &view, world: play.game.world() };
        tile.iter().for_each(|&at| ghost.refused(at));
    }
}

pub fn troubles(
    (gui, texts, play): (Res<Gui>, Res<Texts>, Res<Play>),
    mut view: ResMut<View>,
    mut selection: ResMut<Selection>,
    mut requests: MessageWriter<Request>,
) {
    let game = &play.game;
    let broken: Vec<_> = game
        .lines()
        .filter_map(|(id, line)| Some((id, line, game.plan(id)?.err()?)))
        .take(MAX_TROUBLES)
        .collect();
    let nights_left =
        game.company().nights_in_debt.map(|nights| Company::NIGHTS_OF_GRACE.saturating_sub(nights));
    if game.is_editing || (broken.is_empty() && game.jams().is_empty() && nights_left.is_none()) {
        return;
    }
    card(&gui, "troubles", Align2::CENTER_TOP, egui::vec2(0.0, theme::TOP_BAR + 76.0), 10, |ui| {
        ui.set_max_width(460.0);
        if let Some(nights) = nights_left
            && ui.link(texts.fill("trouble-debt", [("nights", nights.into())])).clicked()
        {
            *selection = Selection::Company;
        }
        // One at a time, or the card would hide the map.
        if let Some(Jam { kind, trains }) = game.jams().first() {
            let names: Vec<String> = trains.iter().map(|&train| game.train_name(train)).collect();
            let (first, last) = (names[0].as_str(), names[names.len() - 1].as_str());
            let values = [
                ("trains", names.join(", ").into()),
                ("first", first.into()),
                ("last", last.into()),
            ];
            let key = match kind {
                JamKind::Deadlock => "trouble-deadlock",
                JamKind::ShutOut => "trouble-shut-out",
                JamKind::NoRoom => "trouble-no-room",
            };
            ui.colored_label(theme::ACCENT, texts.fill(key, values));
            ui.weak(texts.say("trouble-advice"));
            ui.horizontal(|ui| {
                let blocker = trains[trains.len() - 1];
                if ui.button(texts.say("trouble-show")).clicked() {
                    game.front_car(blocker, 1.0)
                        .into_iter()
                        .for_each(|car| view.go_to(car.position));
                    *selection = Selection::Train(blocker);
                }
                let line = game.line(trains[0].line).filter(|_| *kind == JamKind::NoRoom);
                let sale =
                    line.map(|line| Line { trains: line.trains.saturating_sub(1), ..line.clone() });
                let (text, remedy) = match sale {
                    Some(line) => {
                        (texts.say("trouble-sell"), Command::SetLine(trains[0].line, Some(line)))
                    }
                    None => (
                        texts.fill("trouble-withdraw", [("train", last.into())]),
                        Command::Withdraw(blocker),
                    ),
                };
                if ui.button(text).clicked() {
                    requests.write(remedy.into());
                }
                if game.jams().len() > 1 {
                    ui.weak(
                        texts.fill("trouble-more", [("count", (game.jams().len() - 1).into())]),
                    );
                }
            });
        }
        for (id, line, error) in broken {
            let why = texts.plan_error(game, error);
            if ui
                .link(texts.fill(
                    "trouble-line",
                    [("line", line.name.as_str().into()), ("why", why.into())],
                ))
                .clicked()
            {
                *selection = Selection::Line(id);
            }
        }
    });
}

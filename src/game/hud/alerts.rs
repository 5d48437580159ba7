//! What the game has to tell: passing notices, refusals at the cursor, and lasting troubles.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, LayerId};
use ensen_sim::{Command, Company, Jam, JamKind, Line, LineId, RouteError};

use crate::game::input::Gui;
use crate::game::render::camera::View;
use crate::game::render::ghost::Ghost;
use crate::game::session::{Request, Selection, Session};
use crate::game::widgets::{Notice, Notices, Texts, card, tag_at, theme};

const MAX_TROUBLES: usize = 3;

pub fn show(
    (gui, session, time): (Res<Gui>, Res<Session>, Res<Time<Real>>),
    view: Res<View>,
    mut notices: ResMut<Notices>,
) {
    if view.photo.is_some_and(|photo| photo.is_due) {
        return;
    }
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
        let ghost = Ghost { painter: &on_map, view: &view, world: session.game.world() };
        tile.iter().for_each(|&at| ghost.refused(at));
    }
}

/// As they are now, paused or not, with the changes and the tick that they were found at.
#[derive(Resource, Default)]
pub struct BrokenLines(Option<(u64, u64)>, Vec<(LineId, RouteError)>);

pub fn troubles(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    mut view: ResMut<View>,
    mut selection: ResMut<Selection>,
    mut requests: MessageWriter<Request>,
    mut found: ResMut<BrokenLines>,
) {
    let (game, moment) = (&session.game, Some((session.changes, session.game.clock().tick)));
    if found.0 != moment && !session.is_editing() {
        *found = BrokenLines(moment, game.rail().broken_lines().take(MAX_TROUBLES).collect());
    }
    let broken = &found.1;
    let nights_left =
        game.company().nights_in_debt.map(|nights| Company::NIGHTS_OF_GRACE.saturating_sub(nights));
    if session.is_editing()
        || (broken.is_empty() && game.rail().jams().next().is_none() && nights_left.is_none())
    {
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
        if let Some(Jam { kind, trains }) = game.rail().jams().next() {
            let names: Vec<String> =
                trains.iter().map(|&train| game.rail().train_name(train)).collect();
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
                    game.rail()
                        .front_car(blocker, 1.0)
                        .into_iter()
                        .for_each(|car| view.go_to(car.position));
                    *selection = Selection::Train(blocker);
                }
                let id = game.fleet()[trains[0]].duty.line;
                let line = game.line(id).filter(|_| *kind == JamKind::NoRoom);
                let sale =
                    line.map(|line| Line { trains: line.trains.saturating_sub(1), ..line.clone() });
                let (text, remedy) = match sale {
                    Some(line) => (texts.say("trouble-sell"), Command::SetLine(id, Some(line))),
                    None => (
                        texts.fill("trouble-withdraw", [("train", last.into())]),
                        Command::Withdraw(blocker),
                    ),
                };
                if ui.button(text).clicked() {
                    requests.write(remedy.into());
                }
                if game.rail().jams().count() > 1 {
                    ui.weak(texts.fill(
                        "trouble-more",
                        [("count", (game.rail().jams().count() - 1).into())],
                    ));
                }
            });
        }
        for &(id, error) in broken {
            let why = texts.route_error(game, error);
            if ui
                .link(texts.fill(
                    "trouble-line",
                    [("line", game.rail().line_name(id).into()), ("why", why.into())],
                ))
                .clicked()
            {
                *selection = Selection::Line(id);
            }
        }
    });
}

//! The scenario's goals, and how far along each is.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Ui};
use ensen_sim::{Game, Goal, Rider, Standing};

use super::Sheets;
use crate::game::input::Gui;
use crate::game::session::{Selection, Session};
use crate::game::widgets::{self, Texts, grouped, meter, money, theme};

const REFRESH_SECONDS: f64 = 0.5;

impl Texts {
    pub fn goal(&self, goal: &Goal) -> String {
        match goal {
            Goal::Population(people) => {
                self.fill("goal-population", [("people", grouped(*people).into())])
            }
            Goal::Town { name, population } => self.fill(
                "goal-town",
                [("town", name.into()), ("people", grouped(*population).into())],
            ),
            Goal::Passengers(people) => {
                self.fill("goal-passengers", [("people", grouped(*people).into())])
            }
            Goal::Freight(tonnes) => {
                self.fill("goal-freight", [("tonnes", self.tonnes(*tonnes).into())])
            }
            Goal::Money(sum) => self.fill("goal-money", [("sum", money(*sum).into())]),
            Goal::Profit(sum) => self.fill("goal-profit", [("sum", money(*sum).into())]),
            Goal::Link { from, to, minutes } => self.fill(
                "goal-link",
                [("from", from.into()), ("to", to.into()), ("minutes", minutes.into())],
            ),
            Goal::Carried(percent) => self.fill("goal-carried", [("percent", percent.into())]),
        }
    }

    fn standing(&self, goal: &Goal, standing: &Standing) -> String {
        match (goal, standing.value) {
            (_, None) => "–".to_owned(),
            (Goal::Money(_) | Goal::Profit(_), Some(sum)) => money(sum),
            (Goal::Link { .. }, Some(minutes)) => {
                self.fill("so-many-minutes", [("minutes", minutes.into())])
            }
            (Goal::Carried(_), Some(percent)) => format!("{percent}%"),
            (_, Some(people)) => grouped(people.unsigned_abs()),
        }
    }
}

fn advice(goal: &Goal) -> &'static str {
    match goal {
        Goal::Population(_) | Goal::Town { .. } => "advice-growth",
        Goal::Passengers(_) => "advice-passengers",
        Goal::Money(_) | Goal::Profit(_) => "advice-money",
        Goal::Link { .. } => "advice-link",
        Goal::Carried(_) => "advice-carried",
        Goal::Freight(_) => "advice-freight",
    }
}

pub fn standings(game: &Game) -> Vec<Standing> {
    game.rules().goals.iter().map(|goal| game.standing(goal)).collect()
}

/// Gives the journey of a goal that is clicked.
pub fn list(ui: &mut Ui, texts: &Texts, game: &Game, standings: &[Standing]) -> Option<Selection> {
    let mut clicked = None;
    for (goal, standing) in game.rules().goals.iter().zip(standings) {
        let colour = if standing.is_met { theme::GAIN } else { theme::ACCENT };
        egui::Sides::new().height(16.0).shrink_left().wrap().show(
            ui,
            |ui| {
                let ends = if let (Goal::Link { from, to, .. }, Some(_)) = (goal, standing.value) {
                    Some((from, to))
                } else {
                    None
                };
                let words = if ends.is_some() {
                    ui.link(texts.goal(goal))
                } else {
                    ui.label(texts.goal(goal))
                };
                let is_clicked = words.on_hover_text(texts.say(advice(goal))).clicked();
                let link = ends.filter(|_| is_clicked).and_then(|(from, to)| game.link(from, to));
                clicked = link
                    .map(|(stations, _)| Selection::Journey(stations, Rider::Commuter))
                    .or(clicked);
            },
            |ui| ui.colored_label(colour, texts.standing(goal, standing)),
        );
        if matches!(goal, Goal::Link { .. })
            && standing.value.is_none()
            && game.passengers().census().arrived > 0
        {
            ui.small(egui::RichText::new(texts.say("goal-unlinked")).weak());
        }
        meter(ui, standing.progress, colour);
    }
    if let Some(last) = game.rules().deadline {
        let left = (i64::from(last) - i64::from(game.clock().day())).max(-1);
        ui.weak(texts.fill("goal-deadline", [("day", last.into()), ("left", left.into())]));
    }
    clicked
}

pub fn card(
    (gui, texts, sheets): (Res<Gui>, Res<Texts>, Res<Sheets>),
    (mut session, mut selection): (ResMut<Session>, ResMut<Selection>),
    mut measured: Local<(Vec<Standing>, f64)>,
) {
    let (is_editing, now) = (session.is_editing(), gui.input(|input| input.time));
    let Session { game, lesson, .. } = &mut *session;
    if game.rules().goals.is_empty()
        || is_editing
        || (game.outcome().is_some()
            && !(game.rules().is_tutorial && super::tutorial::goes_on(*lesson)))
        || sheets.statistics
    {
        return;
    } else if now > measured.1 + REFRESH_SECONDS {
        *measured = (standings(game), now);
    }
    widgets::card(&gui, "goals", Align2::RIGHT_TOP, theme::BELOW_BAR, 10, |ui| {
        ui.set_width(264.0);
        if game.rules().is_tutorial {
            super::tutorial::show(ui, &texts, lesson);
        }
        egui::CollapsingHeader::new(texts.say("goals-title"))
            .default_open(true)
            .show_unindented(ui, |ui| {
                *selection = list(ui, &texts, game, &measured.0).unwrap_or(*selection)
            });
    });
}

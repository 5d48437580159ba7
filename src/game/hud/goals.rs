//! The scenario's goals, and how far along each is.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Ui};
use ensen_sim::{Consequence, Game, Goal, Grade, Rider, Standing, Task};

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
                [("town", self.place(name).into()), ("people", grouped(*population).into())],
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
                [
                    ("from", self.place(from).into()),
                    ("to", self.place(to).into()),
                    ("minutes", minutes.into()),
                ],
            ),
            Goal::Carried(percent) => self.fill("goal-carried", [("percent", percent.into())]),
            Goal::Punctual(percent) => self.fill("goal-punctual", [("percent", percent.into())]),
            Goal::Frequency { town, minutes } => self.fill(
                "goal-frequency",
                [("town", self.place(town).into()), ("minutes", minutes.into())],
            ),
            Goal::WonBy(day) => self.fill("goal-won-by", [("day", day.into())]),
        }
    }

    /// What it means for the player, a line for each thing.
    pub fn consequence(&self, consequence: &Consequence) -> Vec<String> {
        let named = |key, name: &str| self.fill(key, [("name", name.into())]);
        vec![match consequence {
            Consequence::Say(_) | Consequence::Teach(_) => return Vec::new(),
            Consequence::Goals(_) | Consequence::AddGoal(_) => {
                return consequence
                    .goals()
                    .iter()
                    .map(|it| named("story-goal", &self.goal(it)))
                    .collect();
            }
            Consequence::AddOptionalGoal(goal) => named("story-optional-goal", &self.goal(goal)),
            Consequence::AllowDays(days) => self.fill("story-days", [("days", days.into())]),
            &Consequence::Grant(sum @ 0..) => named("story-grant", &money(sum)),
            Consequence::Grant(sum) => named("story-charge", &money(sum.saturating_neg())),
            Consequence::Unlock(stock) => named("story-unlocked", &self.name_of(stock)),
            Consequence::CloseLine(line) => named("story-closed", line),
            Consequence::Build { kind, .. } => named("story-built", &self.name_of(kind)),
            Consequence::Town { name, .. } => named("story-town", self.place(name)),
            Consequence::Station { name, .. } => named("story-station", self.place(name)),
            Consequence::Road(..) => self.say("story-road"),
            Consequence::Track { .. } => self.say("story-track"),
            Consequence::Demolish(..) => self.say("story-demolished"),
        }]
    }

    fn standing(&self, goal: &Goal, standing: &Standing) -> String {
        match (goal, standing.value) {
            (_, None) => "–".to_owned(),
            (Goal::Money(_) | Goal::Profit(_), Some(sum)) => money(sum),
            (Goal::WonBy(_), _) => String::from(if standing.is_met { "✔" } else { "–" }),
            (Goal::Link { .. } | Goal::Frequency { .. }, Some(minutes)) => {
                self.fill("so-many-minutes", [("minutes", minutes.into())])
            }
            (Goal::Carried(_) | Goal::Punctual(_), Some(percent)) => format!("{percent}%"),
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
        Goal::Punctual(_) => "advice-punctual",
        Goal::Frequency { .. } => "advice-frequency",
        Goal::WonBy(_) => "advice-won-by",
    }
}

pub fn standings(game: &Game) -> Vec<Standing> {
    game.tasks().iter().map(|task| game.standing_of(task)).collect()
}

/// A medal, once the game has one.
pub fn grade(ui: &mut Ui, texts: &Texts, game: &Game) {
    let Some(grade) = game.grade() else { return };
    let (key, colour) = medal(grade);
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(24.0), egui::Sense::hover());
        ui.painter().circle_filled(rect.center(), 11.0, colour);
        ui.painter().circle_stroke(rect.center(), 7.5, (1.5, theme::CARD.gamma_multiply(0.45)));
        ui.label(egui::RichText::new(texts.say(key)).size(18.0).color(colour));
    });
}

/// Gives the journey of a goal that is clicked.
pub fn list(ui: &mut Ui, texts: &Texts, game: &Game, standings: &[Standing]) -> Option<Selection> {
    let mut clicked = None;
    let tasks = game.tasks();
    let first_optional = tasks.iter().position(|it| it.is_optional);
    for (index, (&Task { goal, .. }, standing)) in tasks.iter().zip(standings).enumerate() {
        if first_optional == Some(index) {
            ui.weak(texts.say("goals-optional")).on_hover_text(texts.say("tip-grades"));
        }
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
    if let Some(last) = game.deadline() {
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
    let lessons = ensen_formats::lessons_of(game);
    let has_lesson = lessons
        .get(usize::from(*lesson))
        .is_some_and(|it| it.until != [ensen_sim::Sign::End] || game.outcome().is_none());
    let (tasks, may_improve) =
        (game.tasks().len(), game.grade().is_some_and(|it| it < Grade::Gold));
    let has_goals = tasks > 0 && (game.outcome().is_none() || may_improve);
    if !(has_goals || has_lesson) || is_editing || sheets.statistics {
        return;
    } else if now > measured.1 + REFRESH_SECONDS || measured.0.len() != tasks {
        *measured = (standings(game), now);
    }
    widgets::card(&gui, "goals", Align2::RIGHT_TOP, theme::BELOW_BAR, 10, |ui| {
        ui.set_width(264.0);
        super::tutorial::show(ui, &texts, &lessons, lesson);
        if tasks == 0 {
            return;
        }
        grade(ui, &texts, game);
        egui::CollapsingHeader::new(texts.say("goals-title"))
            .default_open(true)
            .show_unindented(ui, |ui| {
                *selection = list(ui, &texts, game, &measured.0).unwrap_or(*selection)
            });
    });
}

/// The key of its name, and its colour.
pub fn medal(grade: Grade) -> (&'static str, egui::Color32) {
    match grade {
        Grade::Bronze => ("grade-bronze", egui::Color32::from_rgb(205, 132, 80)),
        Grade::Silver => ("grade-silver", egui::Color32::from_rgb(205, 212, 222)),
        Grade::Gold => ("grade-gold", theme::ACCENT),
    }
}

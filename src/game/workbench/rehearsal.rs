//! Drafts, and tomorrow with and without them. While there is a draft the clock stands still, so
//! discarding it is undoing it, and what is committed is exactly what was rehearsed.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, RichText, Ui};
use ensen_sim::Game;
use ensen_sim::workbench::{Forecast, Journal, LineForecast};

use super::{Bench, Pane, Workbench};
use crate::game::Gui;
use crate::game::job::Job;
use crate::game::panels::Selection;
use crate::game::play::{Play, Request};
use crate::game::ui::widgets::{card, main_button, meter};
use crate::game::ui::{Texts, grouped, money, theme};

#[derive(Default)]
struct Day {
    job: Option<Job<Option<Forecast>>>,
    forecast: Option<Forecast>,
}

impl Day {
    fn after(game: &Game) -> Self {
        let game = game.clone();
        Self {
            job: Some(Job::start(move |progress| {
                Forecast::of(game, |share| progress.report(share))
            })),
            forecast: None,
        }
    }

    fn collect(&mut self) {
        self.forecast = Job::finished(&mut self.job).flatten().or(self.forecast.take());
    }
}

struct Draft {
    /// The steps in the history, and the cash, as it was begun.
    steps: usize,
    money: i64,
    unchanged: Day,
    changed: Day,
    /// The count of commands that `changed` is for.
    changes: u64,
}

#[derive(Resource, Default)]
pub struct Rehearsal(Option<Draft>);

impl Rehearsal {
    pub fn has_draft(&self) -> bool {
        self.0.is_some()
    }

    /// The steps of the history that came before the draft, and stay while it lasts.
    pub fn settled_steps(&self) -> usize {
        self.0.as_ref().map_or(0, |draft| draft.steps)
    }

    pub(super) fn journal(&self) -> Option<&Journal> {
        let draft = self.0.as_ref()?;
        let day = if draft.changed.job.is_some() {
            None
        } else {
            draft.changed.forecast.as_ref().or(draft.unchanged.forecast.as_ref())
        };
        day.map(|forecast| &forecast.journal)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, bench: &mut Bench, play: &Play) {
        let texts = bench.texts;
        let Some(Draft { unchanged, changed, .. }) = &self.0 else {
            ui.weak(texts.say("rehearsal-help"));
            if main_button(ui, texts.say("rehearsal-begin")).clicked() {
                let (steps, money) = (play.history.done().count(), play.game.money());
                self.0 = Some(Draft {
                    steps,
                    money,
                    unchanged: Day::after(&play.game),
                    changed: default(),
                    changes: play.changes,
                });
            }
            return;
        };
        if let Some(job) = unchanged.job.as_ref().or(changed.job.as_ref()) {
            ui.weak(texts.say("rehearsal-running"));
            return meter(ui, job.share(), theme::ACCENT);
        }
        let days = [&unchanged.forecast, &changed.forecast];
        let both = |figure: &dyn Fn(&Forecast) -> Option<String>| {
            let figures: Vec<_> =
                days.into_iter().flatten().map(|day| figure(day).unwrap_or("–".into())).collect();
            match &figures[..] {
                [before, after] if before != after => RichText::new(texts.fill(
                    "rehearsal-change",
                    [("before", before.into()), ("after", after.into())],
                ))
                .color(theme::ACCENT),
                figures => RichText::new(figures.first().map_or("", String::as_str)),
            }
        };
        ui.horizontal_wrapped(|ui| {
            let totals = [
                ("account-profit", both(&|day| Some(money(day.profit)))),
                ("account-people", both(&|day| Some(grouped(day.census.arrived)))),
                ("rehearsal-gave-up", both(&|day| Some(grouped(day.census.gave_up)))),
            ];
            for (key, figures) in totals {
                ui.weak(texts.say(key));
                ui.label(figures);
                ui.add_space(12.0);
            }
        });
        egui::Grid::new("rehearsed").min_row_height(16.0).spacing([22.0, 3.0]).show(ui, |ui| {
            for key in [
                "tool-lines",
                "delays-punctual",
                "delays-worst",
                "rehearsal-load",
                "rehearsal-journey",
            ] {
                ui.weak(texts.say(key));
            }
            ui.end_row();
            for (id, schedule) in bench.survey.schedules() {
                let of_line = |figure: &dyn Fn(&LineForecast) -> Option<String>| {
                    both(&|day| figure(day.lines.get(&id)?))
                };
                ui.label(&schedule.line.name);
                ui.label(of_line(&|line| line.punctuality.map(super::delays::share)));
                ui.label(of_line(&|line| line.punctuality.map(|line| texts.minutes(line.worst))));
                ui.label(of_line(&|line| Some(format!("{:.0}%", 100.0 * line.peak_load))));
                ui.label(of_line(&|line| line.journey.map(|seconds| texts.minutes(seconds))));
                ui.end_row();
            }
        });
    }
}

/// Keeps the rehearsal up to date with the draft, whatever tool or panel changes that.
pub fn banner(
    (gui, texts, play): (Res<Gui>, Res<Texts>, Res<Play>),
    (mut rehearsal, mut workbench, mut selection): (
        ResMut<Rehearsal>,
        ResMut<Workbench>,
        ResMut<Selection>,
    ),
    mut requests: MessageWriter<Request>,
) {
    let Some(draft) = &mut rehearsal.0 else { return };
    if std::mem::replace(&mut draft.changes, play.changes) != play.changes {
        draft.changed = Day::after(&play.game);
    }
    for day in
        [&mut draft.unchanged, &mut draft.changed].into_iter().filter(|day| day.job.is_some())
    {
        day.collect();
        gui.request_repaint_after_secs(0.1);
    }
    let steps = play.history.done().count().saturating_sub(draft.steps);
    let offset = egui::vec2(0.0, theme::TOOLBAR.y + 130.0);
    let is_over = card(&gui, "draft", Align2::RIGHT_BOTTOM, offset, 10, |ui| {
        ui.set_width(264.0);
        let cost = money(draft.money - play.game.money()).into();
        ui.colored_label(
            theme::ACCENT,
            texts.fill("draft-summary", [("steps", steps.into()), ("cost", cost)]),
        );
        let row = ui.horizontal(|ui| {
            let is_committed = main_button(ui, texts.say("draft-commit")).clicked();
            let is_discarded = ui.button(texts.say("draft-discard")).clicked();
            requests.write_batch((0..steps * usize::from(is_discarded)).map(|_| Request::Undo));
            if ui.button(texts.say("pane-rehearsal")).clicked() {
                workbench.pane = Pane::Rehearsal;
                if !matches!(*selection, Selection::Diagram(_)) {
                    *selection = selection.diagram(&play.game);
                }
            }
            is_committed || is_discarded
        });
        row.inner
    });
    rehearsal.0.take_if(|_| is_over);
}

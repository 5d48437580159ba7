//! Tomorrow with and without a draft. The clock stands still during one, so what is committed is
//! exactly what was rehearsed.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, RichText, Ui};
use ensen_planning::{Forecast, Journal, LineForecast};
use ensen_sim::Game;

use super::{Bench, Pane, Workbench};
use crate::game::input::Gui;
use crate::game::platform::tasks::Tracked;
use crate::game::session::{Errand, Request, Selection, Session};
use crate::game::widgets::{Texts, card, grouped, main_button, meter, money, theme};

#[derive(Default)]
struct Day {
    job: Option<Tracked<Option<Forecast>>>,
    forecast: Option<Forecast>,
}

impl Day {
    fn after(game: &Game) -> Self {
        let game = game.clone();
        Self {
            job: Some(Tracked::spawn(move |progress| {
                Forecast::of(game, |share| progress.report(share))
            })),
            forecast: None,
        }
    }

    fn collect(&mut self) {
        self.forecast = Tracked::finished(&mut self.job).flatten().or(self.forecast.take());
    }
}

struct Days {
    unchanged: Day,
    changed: Day,
    /// The count of commands that `changed` is for.
    changes: u64,
}

#[derive(Resource, Default)]
pub struct Rehearsal(Option<Days>);

impl Rehearsal {
    pub(super) fn journal(&self) -> Option<&Journal> {
        let draft = self.0.as_ref()?;
        let day = if draft.changed.job.is_some() {
            None
        } else {
            draft.changed.forecast.as_ref().or(draft.unchanged.forecast.as_ref())
        };
        day.map(|forecast| &forecast.journal)
    }

    pub(super) fn show(&self, ui: &mut Ui, bench: &mut Bench) {
        let texts = bench.texts;
        let Some(Days { unchanged, changed, .. }) = &self.0 else {
            ui.weak(texts.say("rehearsal-help"));
            if main_button(ui, texts.say("rehearsal-begin")).clicked() {
                bench.requests.push(Request::BeginDraft);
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
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    (mut rehearsal, mut workbench, mut selection): (
        ResMut<Rehearsal>,
        ResMut<Workbench>,
        ResMut<Selection>,
    ),
    (mut requests, mut errands): (MessageWriter<Request>, MessageWriter<Errand>),
) {
    let Some(draft) = &session.draft else {
        rehearsal.0 = None;
        return;
    };
    let (steps, changed) = (session.draft_steps(), || Day::after(&session.game));
    let days = rehearsal.0.get_or_insert_with(|| Days {
        unchanged: Day::after(&draft.before),
        changed: if steps > 0 { changed() } else { default() },
        changes: session.changes,
    });
    if std::mem::replace(&mut days.changes, session.changes) != session.changes {
        days.changed = changed();
    }
    for day in [&mut days.unchanged, &mut days.changed].into_iter().filter(|day| day.job.is_some())
    {
        day.collect();
        gui.request_repaint_after_secs(0.1);
    }

    let offset = egui::vec2(0.0, theme::TOOLBAR.y + 130.0);
    card(&gui, "draft", Align2::RIGHT_BOTTOM, offset, 10, |ui| {
        ui.set_width(264.0);
        let cost = money(draft.before.money().saturating_sub(session.game.money())).into();
        ui.colored_label(
            theme::ACCENT,
            texts.fill("draft-summary", [("steps", steps.into()), ("cost", cost)]),
        );
        ui.horizontal(|ui| {
            requests.write_batch(
                main_button(ui, texts.say("draft-commit"))
                    .clicked()
                    .then_some(Request::CommitDraft),
            );
            errands.write_batch(
                ui.button(texts.say("draft-discard")).clicked().then_some(Errand::DiscardDraft),
            );
            if ui.button(texts.say("pane-rehearsal")).clicked() {
                workbench.pane = Pane::Rehearsal;
                if !matches!(*selection, Selection::Diagram(_)) {
                    *selection = selection.diagram(&session.game);
                }
            }
        });
    });
}

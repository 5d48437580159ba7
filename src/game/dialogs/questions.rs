//! Short questions, errors, and waiting.

use std::path::Path;

use bevy_egui::egui::{self, Ui};
use ensen_formats::scenario::Side;

use super::DialogContext;
use crate::game::session::{Browse, Destination, Dialog, Errand, Mode, Offer, Question};
use crate::game::storage::errands::Loading;
use crate::game::storage::{changed_at, recovery, stem};
use crate::game::widgets::{main_button, meter, theme};

const WIDTH: f32 = 420.0;
const MAX_CONFLICTS: usize = 6;

/// Gives the index of the answer that is clicked. The first is the one suggested.
fn ask(ui: &mut Ui, context: &DialogContext, question: String, answers: &[&str]) -> Option<usize> {
    ui.set_width(WIDTH);
    ui.label(egui::RichText::new(question).size(16.0));
    ui.add_space(10.0);
    let row = ui.horizontal(|ui| {
        let buttons = answers.iter().map(|key| context.texts.say(key)).enumerate();
        let clicks: Vec<bool> = buttons
            .map(|(index, text)| {
                if index == 0 { main_button(ui, text) } else { ui.button(text) }.clicked()
            })
            .collect();
        clicks.iter().position(|&is_clicked| is_clicked)
    });
    row.inner
}

impl Question {
    pub(super) fn show(&self, ui: &mut Ui, context: &mut DialogContext) {
        let (texts, session) = (context.texts, context.session);
        let about = |key: &str, path: &Path| texts.fill(key, [("name", stem(path).into())]);
        let answer = match self {
            Self::Unsaved(_) if session.mode == Mode::Editor => ask(
                ui,
                context,
                texts.say("ask-unsaved"),
                &["menu-save", "ask-discard", "ask-cancel"],
            ),
            Self::Unsaved(_) => ask(
                ui,
                context,
                texts.say("ask-could-not-save"),
                &["ask-try-again", "ask-discard", "ask-cancel"],
            ),
            Self::Overwrite(path, _)
                if session
                    .document
                    .as_ref()
                    .is_some_and(|it| it.path == *path && it.is_outdated()) =>
            {
                ask(ui, context, about("ask-overwrite-typed", path), &["ask-replace", "ask-cancel"])
            }
            Self::Overwrite(path, _) => {
                ask(ui, context, about("ask-overwrite", path), &["ask-replace", "ask-cancel"])
            }
            Self::Conflicts(entries) => {
                let listed: Vec<&str> =
                    entries.iter().take(MAX_CONFLICTS).map(String::as_str).collect();
                let question = texts.fill("ask-conflicts", [("count", entries.len().into())]);
                ask(
                    ui,
                    context,
                    format!("{question}\n\n{}", listed.join("\n")),
                    &["ask-keep-mine", "ask-take-theirs", "ask-later"],
                )
            }
            Self::Delete(path) | Self::DeleteBlueprint(path) => {
                ask(ui, context, about("ask-delete", path), &["ask-cancel", "ask-delete-yes"])
            }
        };
        let Some(answer) = answer else { return };
        match (
            self.clone(),
            answer,
            session.document.clone().filter(|document| !document.is_outdated()),
        ) {
            (Self::Unsaved(to), 0, _) if session.mode != Mode::Editor => {
                context.send(Errand::Leave(to))
            }
            (Self::Unsaved(to), 0, Some(document)) => {
                context.send(Errand::SaveAndLeave(document.path, to))
            }
            (Self::Unsaved(to), 0, None) => {
                context.go_on(Dialog::Browse(Browse::SaveScenario(Some(to))))
            }
            (Self::Unsaved(to), 1, _) => context.send(Errand::LeaveUnsaved(to)),
            (Self::Overwrite(_, errand), 0, _) => context.send(*errand),
            (Self::Conflicts(_), 0, _) => context.send(Errand::Merge(Some(Side::Editor))),
            (Self::Conflicts(_), 1, _) => context.send(Errand::Merge(Some(Side::File))),
            (Self::Delete(path), 1, _) => context.go_on(
                std::fs::remove_file(path)
                    .map_or_else(|error| Dialog::Error(error.to_string()), |()| Dialog::Load),
            ),
            (Self::DeleteBlueprint(path), 1, _) => match std::fs::remove_file(path) {
                Ok(()) => context.close(),
                Err(error) => context.go_on(Dialog::Error(error.to_string())),
            },
            (Self::Delete(_), ..) => context.go_on(Dialog::Load),
            _ => context.close(),
        }
    }
}

pub fn recover(ui: &mut Ui, context: &mut DialogContext, copy: &Path) {
    match ask(
        ui,
        context,
        context.texts.say("ask-recover"),
        &["ask-recover-yes", "ask-later", "ask-discard"],
    ) {
        Some(0) => context.send(Errand::Recover(copy.to_owned())),
        Some(1) => context.close(),
        Some(_) => {
            recovery::discard(copy);
            context.close();
        }
        None => {}
    }
}

pub fn offer(ui: &mut Ui, context: &mut DialogContext, Offer { path, instead_of }: &Offer) {
    let values = [("name", stem(path).into()), ("time", changed_at(path).into())];
    let question = match instead_of {
        Some(error) => format!("{error}\n\n{}", context.texts.fill("ask-fall-back", values)),
        None => context.texts.fill("ask-rescued", values),
    };
    match ask(ui, context, question, &["ask-fall-back-yes", "ask-cancel"]) {
        Some(0) => context.send(Errand::Leave(Destination::File(path.clone(), Mode::Game))),
        Some(_) => context.close(),
        None => {}
    }
}

pub fn error(ui: &mut Ui, context: &mut DialogContext, text: &str) {
    ui.set_width(620.0_f32.min(context.gui.content_rect().width() - 60.0));
    context.heading(ui, &context.texts.say("error-title"));
    context.list(200.0).show(ui, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(text).color(theme::LOSS)).selectable(true))
    });
    ui.weak(context.texts.say("error-nothing-lost"));
}

pub fn loading(ui: &mut Ui, context: &mut DialogContext, loading: &mut Loading) {
    ui.set_width(260.0);
    ui.label(context.texts.say("maker-working"));
    meter(ui, loading.job.as_ref().map_or(1.0, |job| job.share()), theme::ACCENT);
    ui.ctx().request_repaint();
    if ui.button(context.texts.say("ask-cancel")).clicked() {
        loading.job = None;
        context.close();
    }
}

//! Short questions, errors, and waiting.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Ui};

use super::{Browse, Counter, Dialog};
use crate::game::errands::{Destination, Errand, Loading};
use crate::game::play::Role;
use crate::game::storage::saves::Offer;
use crate::game::storage::{changed_at, recovery, stem};
use crate::game::ui::theme;
use crate::game::ui::widgets::{main_button, meter};

const WIDTH: f32 = 420.0;

#[derive(Clone)]
pub enum Question {
    Unsaved(Destination),
    Overwrite(PathBuf, Box<Errand>),
    Reload,
    Delete(PathBuf),
}

/// Gives the index of the answer that is clicked. The first is the one suggested.
fn ask(ui: &mut Ui, counter: &Counter, question: String, answers: &[&str]) -> Option<usize> {
    ui.set_width(WIDTH);
    ui.label(egui::RichText::new(question).size(16.0));
    ui.add_space(10.0);
    let row = ui.horizontal(|ui| {
        let buttons = answers.iter().map(|key| counter.texts.say(key)).enumerate();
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
    pub(super) fn show(&self, ui: &mut Ui, counter: &mut Counter) {
        let (texts, play) = (counter.texts, counter.play);
        let about = |key: &str, path: &Path| texts.fill(key, [("name", stem(path).into())]);
        let answer = match self {
            Self::Unsaved(_) if play.role == Role::Draft => ask(
                ui,
                counter,
                texts.say("ask-unsaved"),
                &["menu-save", "ask-discard", "ask-cancel"],
            ),
            Self::Unsaved(_) => ask(
                ui,
                counter,
                texts.say("ask-could-not-save"),
                &["ask-try-again", "ask-discard", "ask-cancel"],
            ),
            Self::Overwrite(path, _)
                if play
                    .document
                    .as_ref()
                    .is_some_and(|it| it.path == *path && it.is_outdated()) =>
            {
                ask(ui, counter, about("ask-overwrite-typed", path), &["ask-replace", "ask-cancel"])
            }
            Self::Overwrite(path, _) => {
                ask(ui, counter, about("ask-overwrite", path), &["ask-replace", "ask-cancel"])
            }
            Self::Reload => {
                ask(ui, counter, texts.say("ask-reload"), &["ask-keep-mine", "ask-take-theirs"])
            }
            Self::Delete(path) => {
                ask(ui, counter, about("ask-delete", path), &["ask-cancel", "ask-delete-yes"])
            }
        };
        let Some(answer) = answer else { return };
        match (
            self.clone(),
            answer,
            play.document.clone().filter(|document| !document.is_outdated()),
        ) {
            (Self::Unsaved(to), 0, _) if play.role != Role::Draft => {
                counter.send(Errand::Leave(to))
            }
            (Self::Unsaved(to), 0, Some(document)) => {
                counter.send(Errand::SaveAndLeave(document.path, to))
            }
            (Self::Unsaved(to), 0, None) => {
                counter.go_on(Dialog::Browse(Browse::SaveScenario(Some(to))))
            }
            (Self::Unsaved(to), 1, _) => counter.send(Errand::LeaveUnsaved(to)),
            (Self::Overwrite(_, errand), 0, _) => counter.send(*errand),
            (Self::Reload, 1, _) => counter.send(Errand::Reload),
            (Self::Delete(path), 1, _) => counter.go_on(
                std::fs::remove_file(path)
                    .map_or_else(|error| Dialog::Error(error.to_string()), |()| Dialog::Load),
            ),
            (Self::Delete(_), ..) => counter.go_on(Dialog::Load),
            _ => counter.close(),
        }
    }
}

pub fn recover(ui: &mut Ui, counter: &mut Counter, copy: &Path) {
    match ask(
        ui,
        counter,
        counter.texts.say("ask-recover"),
        &["ask-recover-yes", "ask-later", "ask-discard"],
    ) {
        Some(0) => counter.send(Errand::Recover(copy.to_owned())),
        Some(1) => counter.close(),
        Some(_) => {
            recovery::discard(copy);
            counter.close();
        }
        None => {}
    }
}

pub fn offer(ui: &mut Ui, counter: &mut Counter, Offer { path, instead_of }: &Offer) {
    let values = [("name", stem(path).into()), ("time", changed_at(path).into())];
    let question = match instead_of {
        Some(error) => format!("{error}\n\n{}", counter.texts.fill("ask-fall-back", values)),
        None => counter.texts.fill("ask-rescued", values),
    };
    match ask(ui, counter, question, &["ask-fall-back-yes", "ask-cancel"]) {
        Some(0) => counter.send(Errand::Leave(Destination::File(path.clone(), Role::Game))),
        Some(_) => counter.close(),
        None => {}
    }
}

pub fn error(ui: &mut Ui, counter: &mut Counter, text: &str) {
    ui.set_width(620.0_f32.min(counter.gui.content_rect().width() - 60.0));
    counter.heading(ui, &counter.texts.say("error-title"));
    counter.list(200.0).show(ui, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(text).color(theme::LOSS)).selectable(true))
    });
    ui.weak(counter.texts.say("error-nothing-lost"));
}

pub fn loading(ui: &mut Ui, counter: &mut Counter, loading: &mut Loading) {
    ui.set_width(260.0);
    ui.label(counter.texts.say("maker-working"));
    meter(ui, loading.job.as_ref().map_or(1.0, |job| job.share()), theme::ACCENT);
    ui.ctx().request_repaint();
    if ui.button(counter.texts.say("ask-cancel")).clicked() {
        loading.job = None;
        counter.close();
    }
}

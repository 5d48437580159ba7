//! The steps that can be undone and redone. A click goes to just after one.

use bevy_egui::egui::{self, RichText, Ui};
use ensen_sim::{Action, History, Step};

use super::PanelContext;
use crate::game::session::Request;
use crate::game::tools::brush_key;
use crate::game::widgets::Texts;

fn key(action: Action) -> &'static str {
    match action {
        Action::Track => "tool-track",
        Action::Station => "tool-station",
        Action::Rebuilding => "rebuild-title",
        Action::Loop => "tool-loop",
        Action::Signal => "tool-signal",
        Action::Demolition => "tool-demolish",
        Action::Renaming => "step-renaming",
        Action::Brush(brush) => brush_key(brush),
        Action::Structure => "step-structure",
        Action::Sale => "step-sale",
        Action::Trees => "palette-trees",
        Action::Road => "place-road",
        Action::Town => "palette-town",
        Action::Paste => "area-paste",
        Action::Move => "area-move",
        Action::NewLine => "tool-line",
        Action::ClosedLine => "step-closed",
        Action::Timetable => "line-timetable",
        Action::Stops => "line-stops",
        Action::Trains => "line-trains",
        Action::Line => "board-line",
        Action::Mishaps => "mishaps",
        Action::Scenario => "tool-scenario",
        Action::Land => "books-land",
        Action::Loan => "company-bank",
        Action::Fares => "books-fares",
    }
}

fn describe(texts: &Texts, Step { action, subjects }: &Step) -> String {
    let action = texts.say(key(*action));
    if subjects.is_empty() {
        return action;
    }
    texts.fill("step-on", [("action", action.into()), ("names", subjects.join(", ").into())])
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, history: &History) -> Vec<Request> {
    let texts = panel.texts;
    panel.title(ui, &texts.say("tool-history"), false);
    let (done, mut wanted) = (history.done().count(), None);
    let steps: Vec<&Step> = history.done().chain(history.undone()).collect();
    let words = |index: usize| {
        index
            .checked_sub(1)
            .map_or_else(|| texts.say("step-start"), |index| describe(texts, steps[index]))
    };
    egui::ScrollArea::vertical().auto_shrink([false, true]).stick_to_bottom(true).show_rows(
        ui,
        24.0,
        steps.len() + 1,
        |ui, rows| {
            for index in rows {
                let text = RichText::new(format!("{index}   {}", words(index)));
                let button = egui::Button::selectable(
                    index == done,
                    (if index > done { text.weak() } else { text }, egui::Atom::grow()),
                )
                .truncate();
                wanted = ui
                    .add_sized([ui.available_width(), 24.0], button)
                    .clicked()
                    .then_some(index)
                    .or(wanted);
            }
        },
    );
    let wanted = wanted.unwrap_or(done);
    (wanted..done).map(|_| Request::Undo).chain((done..wanted).map(|_| Request::Redo)).collect()
}

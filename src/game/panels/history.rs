//! The steps that can be undone and redone. A click goes to just after one.

use bevy_egui::egui::{self, RichText, Ui};
use ensen_sim::{Action, History};

use super::Desk;
use crate::game::play::Request;
use crate::game::tools::brush_key;

fn key(action: Action) -> &'static str {
    match action {
        Action::Track => "tool-track",
        Action::Station => "tool-station",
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
        Action::Line => "board-line",
        Action::Scenario => "tool-scenario",
        Action::Land => "books-land",
        Action::Loan => "company-bank",
        Action::Fares => "books-fares",
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, history: &History) -> Vec<Request> {
    let texts = desk.texts;
    desk.title(ui, &texts.say("tool-history"), false);
    let (done, mut wanted) = (history.done().count(), None);
    let steps: Vec<&str> =
        ["step-start"].into_iter().chain(history.done().chain(history.undone()).map(key)).collect();
    egui::ScrollArea::vertical().auto_shrink([false, true]).stick_to_bottom(true).show_rows(
        ui,
        24.0,
        steps.len(),
        |ui, rows| {
            for index in rows {
                let text = RichText::new(format!("{index}   {}", texts.say(steps[index])));
                let button = egui::Button::selectable(
                    index == done,
                    (if index > done { text.weak() } else { text }, egui::Atom::grow()),
                );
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

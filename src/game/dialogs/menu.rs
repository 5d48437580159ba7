//! The menu of a game, and that of the editor.

use bevy_egui::egui::{self, Ui};

use super::{Browse, Counter, Dialog};
use crate::game::errands::{Destination, Errand};
use crate::game::play::Role;
use crate::game::storage::stem;

enum Choice {
    Close,
    Open(Dialog),
    Send(Errand),
}

pub fn show(ui: &mut Ui, counter: &mut Counter) {
    use Choice::*;
    let (play, texts) = (counter.play, counter.texts);
    let (is_game, is_draft, is_editing) =
        (play.role == Role::Game, play.role == Role::Draft, play.game.is_editing);
    let choices = [
        (true, "menu-resume", Close),
        (play.role == Role::Trial, "editor-back", Send(Errand::Switch)),
        (is_game, "menu-quick-save", Send(Errand::Save)),
        (is_game, "menu-save-as", Open(Dialog::SaveAs)),
        (is_game, "title-load", Open(Dialog::Load)),
        (is_draft, "menu-new-map", Open(Dialog::NewMap(Role::Draft))),
        (is_draft, "menu-open", Open(Dialog::Browse(Browse::Open(Role::Draft)))),
        (is_draft, "menu-save", Send(Errand::Save)),
        (is_editing, "menu-save-scenario", Open(Dialog::Browse(Browse::SaveScenario(None)))),
        (is_editing, "menu-export", Open(Dialog::Browse(Browse::ExportHeightmap))),
        (
            play.is_sandbox,
            if is_editing { "editor-leave" } else { "menu-edit" },
            Send(Errand::Switch),
        ),
        (
            !is_editing && !play.game.brief().goals.is_empty(),
            "menu-briefing",
            Open(Dialog::Briefing),
        ),
        (true, "title-settings", Open(Dialog::Settings)),
        (true, "menu-title", Send(Errand::Leave(Destination::Title))),
        (true, "menu-quit", Send(Errand::Leave(Destination::Desktop))),
    ];
    ui.set_width(280.0);
    counter.heading(ui, &texts.words(play.game.brief()).title);
    for (_, key, choice) in choices.into_iter().filter(|choice| choice.0) {
        match (ui.add_sized([280.0, 28.0], egui::Button::new(texts.say(key))).clicked(), choice) {
            (false, _) => {}
            (_, Close) => counter.close(),
            (_, Open(dialog)) => counter.go_on(dialog),
            (_, Send(errand)) => counter.send(errand),
        }
    }
    if is_game {
        ui.weak(texts.say("menu-saves-on-leaving"));
    } else if is_draft {
        recent(ui, counter);
    }
}

pub fn recent(ui: &mut Ui, counter: &mut Counter) {
    let paths = counter.settings.recent.clone();
    ui.horizontal_wrapped(|ui| {
        if !paths.is_empty() {
            ui.weak(counter.texts.say("menu-recent"));
        }
        for path in paths {
            if ui.link(stem(&path)).on_hover_text(path.display().to_string()).clicked() {
                counter.send(Errand::Leave(Destination::File(path, Role::Draft)));
            }
        }
    });
}

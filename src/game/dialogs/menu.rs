//! The menu of a game, and that of the editor.

use bevy_egui::egui::{self, Ui};

use super::DialogContext;
use crate::game::session::{Browse, Destination, Dialog, Errand, Mode};
use crate::game::storage::stem;

enum Choice {
    Close,
    Open(Dialog),
    Send(Errand),
}

pub fn show(ui: &mut Ui, context: &mut DialogContext) {
    use Choice::*;
    let (session, texts) = (context.session, context.texts);
    let (is_game, is_draft, is_editing) =
        (session.mode == Mode::Game, session.mode == Mode::Editor, session.is_editing());
    // Its scenario alone would lack the content that came with it.
    let is_packed = !session.game.world().catalogue().bundle.is_empty();
    let choices = [
        (true, "menu-resume", Close),
        (session.mode == Mode::Trial, "editor-back", Send(Errand::Switch)),
        (is_game, "menu-quick-save", Send(Errand::Save)),
        (is_game, "menu-save-as", Open(Dialog::SaveAs)),
        (is_game, "title-load", Open(Dialog::Load)),
        (is_draft, "menu-new-map", Open(Dialog::NewMap(Mode::Editor))),
        (is_draft, "menu-open", Open(Dialog::Browse(Browse::Open(Mode::Editor)))),
        (is_draft, "menu-save", Send(Errand::Save)),
        (
            is_editing && !is_packed,
            "menu-save-scenario",
            Open(Dialog::Browse(Browse::SaveScenario(None))),
        ),
        (is_editing, "menu-share", Open(Dialog::Share)),
        (is_editing, "menu-export", Open(Dialog::Browse(Browse::ExportHeightmap))),
        (
            session.is_sandbox,
            if is_editing { "editor-leave" } else { "menu-edit" },
            Send(Errand::Switch),
        ),
        (!is_editing && session.game.rules().has_goals(), "menu-briefing", Open(Dialog::Briefing)),
        (true, "menu-photo", Send(Errand::Photo)),
        (true, "title-settings", Open(Dialog::Settings)),
        (true, "menu-title", Send(Errand::Leave(Destination::Title))),
        (true, "menu-quit", Send(Errand::Leave(Destination::Desktop))),
    ];
    ui.set_width(280.0);
    context.heading(ui, &texts.words(session.game.rules()).title);
    for (_, key, choice) in choices.into_iter().filter(|choice| choice.0) {
        match (ui.add_sized([280.0, 28.0], egui::Button::new(texts.say(key))).clicked(), choice) {
            (false, _) => {}
            (_, Close) => context.close(),
            (_, Open(dialog)) => context.go_on(dialog),
            (_, Send(errand)) => context.send(errand),
        }
    }
    if is_game {
        ui.weak(texts.say("menu-saves-on-leaving"));
    } else if is_draft {
        recent(ui, context);
    }
}

pub fn recent(ui: &mut Ui, context: &mut DialogContext) {
    let paths = context.settings.recent.clone();
    ui.horizontal_wrapped(|ui| {
        if !paths.is_empty() {
            ui.weak(context.texts.say("menu-recent"));
        }
        for path in paths {
            if ui.link(stem(&path)).on_hover_text(path.display().to_string()).clicked() {
                context.send(Errand::Leave(Destination::File(path, Mode::Editor)));
            }
        }
    });
}

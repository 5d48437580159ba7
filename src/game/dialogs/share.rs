//! What goes into a pack, before its file is chosen.

use bevy_egui::egui::{self, Ui};
use ensen_formats::scenario::what_is_unfinished;
use ensen_sim::{Command, ScenarioRules};

use super::DialogContext;
use crate::game::session::{Browse, Dialog};
use crate::game::widgets::{main_button, text_button, theme};

const WIDTH: f32 = 420.0;
const USUAL_LICENCES: [&str; 3] = ["CC0-1.0", "CC-BY-4.0", "CC-BY-SA-4.0"];

pub struct Form {
    author: String,
    licence: String,
    unfinished: Vec<String>,
}

impl Form {
    pub(super) fn new(context: &DialogContext) -> Self {
        let game = &context.session.game;
        let ScenarioRules { author, licence, .. } = game.rules().clone();
        Self { author, licence, unfinished: what_is_unfinished(&game.afresh()) }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DialogContext) {
        let (texts, rules) = (context.texts, context.session.game.rules());
        ui.set_width(WIDTH);
        context.heading(ui, texts.say("menu-share").trim_end_matches('…'));
        ui.label(texts.say("share-about"));
        for (key, words) in
            [("share-author", &mut self.author), ("share-licence", &mut self.licence)]
        {
            ui.weak(texts.say(key));
            ui.add(egui::TextEdit::singleline(words).char_limit(200).desired_width(WIDTH));
        }
        ui.horizontal(|ui| {
            for licence in USUAL_LICENCES {
                if text_button(ui, licence, self.licence == licence).clicked() {
                    licence.clone_into(&mut self.licence);
                }
            }
        });
        self.unfinished.iter().take(3).for_each(|why| _ = ui.colored_label(theme::LOSS, why));
        ui.add_space(6.0);
        let button = ui.add_enabled_ui(self.unfinished.is_empty(), |ui| {
            main_button(ui, texts.say("share-make"))
        });
        if button.inner.clicked() {
            let (author, licence) = (self.author.trim().into(), self.licence.trim().into());
            let new = ScenarioRules { author, licence, ..rules.clone() };
            context.commands.extend((new != *rules).then(|| Command::SetRules(Box::new(new))));
            context.go_on(Dialog::Browse(Browse::Pack));
        }
    }
}

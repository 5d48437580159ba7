//! A scenario's briefing, and its won or lost screen.

use std::sync::{Arc, Mutex};

use bevy_egui::egui::{RichText, Ui};
use ensen_sim::{DAY, Outcome};

use super::{Counter, Dialog};
use crate::game::errands::{Destination, Errand};
use crate::game::play::Role;
use crate::game::ui::widgets::{figure, main_button};
use crate::game::ui::{charts, goals, grouped, money, theme};

const WIDTH: f32 = 440.0;

pub fn briefing(ui: &mut Ui, counter: &mut Counter) {
    let (game, texts) = (&counter.play.game, counter.texts);
    ui.set_width(WIDTH);
    let words = texts.words(game.brief());
    counter.heading(ui, &words.title);
    ui.label(RichText::new(words.description).size(15.0));
    ui.separator();
    goals::list(ui, texts, game, &goals::standings(game));
    ui.weak(texts.fill(
        "briefing-means",
        [("money", money(game.money()).into()), ("credit", money(game.brief().credit).into())],
    ));
    ui.add_space(6.0);
    if main_button(
        ui,
        texts.say(if game.clock().tick == 0 { "briefing-begin" } else { "menu-resume" }),
    )
    .clicked()
    {
        counter.close();
    }
}

pub fn show(ui: &mut Ui, counter: &mut Counter) {
    let (play, game, texts) = (counter.play, &counter.play.game, counter.texts);
    let (title, words, colour) = match game.outcome() {
        Some(Outcome::Won { day }) => {
            ("verdict-won", texts.fill("verdict-won-on", [("day", day.into())]), theme::GAIN)
        }
        Some(Outcome::Bankrupt) => {
            ("verdict-bankrupt", texts.say("verdict-bankrupt-why"), theme::LOSS)
        }
        _ => ("verdict-late", texts.say("verdict-late-why"), theme::LOSS),
    };
    ui.set_width(WIDTH);
    ui.label(RichText::new(texts.say(title)).size(30.0).color(colour));
    ui.label(words);
    ui.separator();
    goals::list(ui, texts, game, &goals::standings(game));
    let samples = game
        .company()
        .samples
        .iter()
        .map(|sample| [1.0 + sample.time as f64 / DAY as f64, sample.population as f64]);
    charts::curve(ui, &texts.say("map-population"), theme::GAIN, samples);
    figure(ui, texts.say("company-arrived"), grouped(game.census().arrived));
    figure(ui, texts.say("company-worth"), money(game.company().worth()));
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        if play.role == Role::Trial {
            if main_button(ui, texts.say("editor-back")).clicked() {
                counter.send(Errand::Switch);
            }
        } else if matches!(game.outcome(), Some(Outcome::Won { .. })) {
            if main_button(ui, texts.say("verdict-next")).clicked() {
                counter.go_on(Dialog::Scenarios);
            }
        } else if main_button(ui, texts.say("verdict-again")).clicked() {
            let (text, catalogue) = (play.origin.text().as_bytes(), &counter.library.catalogue);
            match ensen_files::scenario::read_draft(
                &game.brief().title,
                text,
                catalogue,
                &Default::default(),
            ) {
                Ok(draft) => counter.send(Errand::Leave(Destination::Made(
                    Arc::new(Mutex::new(Some(draft))),
                    Role::Game,
                ))),
                Err(error) => counter.go_on(Dialog::Error(error.to_string())),
            }
        }
        if ui.button(texts.say("verdict-go-on")).clicked() {
            counter.close();
        }
        if ui.button(texts.say("menu-title")).clicked() {
            counter.send(Errand::Leave(Destination::Title));
        }
    });
}

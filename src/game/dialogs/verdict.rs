//! A scenario's briefing, the events of its story, and its won or lost screen.

use std::sync::{Arc, Mutex};

use bevy_egui::egui::{RichText, Ui};
use ensen_sim::{Consequence, DAY, Outcome, ScenarioRules};

use super::DialogContext;
use crate::game::hud::goals;
use crate::game::session::{Destination, Dialog, Errand, Mode};
use crate::game::widgets::{charts, figure, grouped, main_button, money, theme};

const WIDTH: f32 = 440.0;

pub fn briefing(ui: &mut Ui, context: &mut DialogContext) {
    let (game, texts) = (&context.session.game, context.texts);
    ui.set_width(WIDTH);
    let words = texts.words(game.rules());
    context.heading(ui, &words.title);
    ui.label(RichText::new(words.description).size(15.0));
    let ScenarioRules { author, licence, .. } = game.rules();
    let author =
        (!author.is_empty()).then(|| texts.fill("briefing-author", [("author", author.into())]));
    let credits: Vec<String> =
        author.into_iter().chain((!licence.is_empty()).then(|| licence.clone())).collect();
    if !credits.is_empty() {
        ui.weak(credits.join("  ·  "));
    }
    ui.separator();
    goals::list(ui, texts, game, &goals::standings(game));
    ui.weak(texts.fill(
        "briefing-means",
        [("money", money(game.money()).into()), ("credit", money(game.rules().credit).into())],
    ));
    ui.add_space(6.0);
    if main_button(
        ui,
        texts.say(if game.clock().tick == 0 { "briefing-begin" } else { "menu-resume" }),
    )
    .clicked()
    {
        context.close();
    }
}

pub fn event(ui: &mut Ui, context: &mut DialogContext, name: &str) {
    let (game, texts) = (&context.session.game, context.texts);
    let Some(event) = game.rules().event(name) else { return context.close() };
    ui.set_width(WIDTH);
    context.heading(ui, &texts.date(game.clock().now()));
    for consequence in &event.then {
        if let Consequence::Say(text) = consequence {
            ui.label(RichText::new(texts.authored(text)).size(15.0));
        }
    }
    ui.add_space(4.0);
    for words in event.then.iter().flat_map(|it| texts.consequence(it)) {
        ui.colored_label(theme::ACCENT, words);
    }
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        let goes_on = main_button(ui, texts.say("verdict-go-on")).clicked();
        let place = event.place().filter(|&at| game.world().area().contains(at));
        context.look_at = place.filter(|_| ui.button(texts.say("story-show-me")).clicked());
        if goes_on || context.look_at.is_some() {
            context.close();
        }
    });
}

pub fn show(ui: &mut Ui, context: &mut DialogContext) {
    let (session, game, texts) = (context.session, &context.session.game, context.texts);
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
    goals::grade(ui, texts, game);
    ui.separator();
    goals::list(ui, texts, game, &goals::standings(game));
    let samples = game
        .company()
        .samples
        .iter()
        .map(|sample| [1.0 + sample.time as f64 / DAY as f64, sample.population as f64]);
    charts::curve(ui, texts, ["map-population", "axis-people"], theme::GAIN, samples);
    figure(ui, texts.say("company-arrived"), grouped(game.passengers().census().arrived));
    figure(ui, texts.say("company-worth"), money(game.company().worth()));
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        if session.mode == Mode::Trial {
            if main_button(ui, texts.say("editor-back")).clicked() {
                context.send(Errand::Switch);
            }
        } else if matches!(game.outcome(), Some(Outcome::Won { .. })) {
            if main_button(ui, texts.say("verdict-next")).clicked() {
                context.go_on(Dialog::Scenarios);
            }
        } else if main_button(ui, texts.say("verdict-again")).clicked() {
            let (text, catalogue) = (session.origin.text().as_bytes(), game.world().catalogue());
            match ensen_formats::scenario::read_draft(
                &game.rules().title,
                text,
                catalogue,
                &Default::default(),
            ) {
                Ok(draft) => context.send(Errand::Leave(Destination::Made(
                    Arc::new(Mutex::new(Some(draft))),
                    Mode::Game,
                ))),
                Err(error) => context.go_on(Dialog::Error(error.to_string())),
            }
        }
        if ui.button(texts.say("verdict-go-on")).clicked() {
            context.close();
        }
        if ui.button(texts.say("menu-title")).clicked() {
            context.send(Errand::Leave(Destination::Title));
        }
    });
}

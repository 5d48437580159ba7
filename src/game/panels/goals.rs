//! The editor's form for goals.

use bevy_egui::egui::{self, ComboBox, Ui};
use ensen_sim::{Game, Goal, ScenarioRules};

use super::scenario::number;
use crate::game::widgets::{Texts, amount, text_button, theme};

pub(super) fn show(ui: &mut Ui, texts: &Texts, game: &Game, rules: &mut ScenarioRules) {
    ui.push_id("required", |ui| list(ui, texts, game, &mut rules.goals, false));
    if !rules.has_goals() {
        ui.weak(texts.say("brief-sandbox"));
        return;
    }
    ui.horizontal(|ui| {
        let mut has_deadline = rules.deadline.is_some();
        ui.checkbox(&mut has_deadline, texts.say("brief-deadline"));
        rules.deadline =
            has_deadline.then(|| rules.deadline.unwrap_or(rules.day + 6).max(rules.day));
        rules.deadline.iter_mut().for_each(|last| number(ui, last, ScenarioRules::LAST_DAY.into()));
    });
    ui.push_id("optional", |ui| list(ui, texts, game, &mut rules.optional_goals, true));
}

pub(super) fn list(
    ui: &mut Ui,
    texts: &Texts,
    game: &Game,
    goals: &mut Vec<Goal>,
    is_optional: bool,
) {
    let mut row = 0;
    goals.retain_mut(|goal| {
        row += 1;
        ui.push_id(row, |ui| {
            let is_kept = removable(ui, texts, texts.goal(goal));
            figures(ui, game, goal);
            is_kept
        })
        .inner
    });
    let key = if is_optional { "brief-add-optional" } else { "brief-add-goal" };
    goals.extend(choose(ui, (texts, texts.say(key)), game, is_optional));
}

/// A line of words with a button that takes it away. Says whether it is kept.
pub(super) fn removable(ui: &mut Ui, texts: &Texts, words: String) -> bool {
    let sides = egui::Sides::new().shrink_left().wrap();
    let (_, remove) = sides.show(ui, |ui| ui.label(words), |ui| text_button(ui, "×", false));
    !remove.on_hover_text(texts.say("timetable-remove")).clicked()
}

/// One of each kind, with figures that suit the map.
pub(super) fn choose(
    ui: &mut Ui,
    (texts, words): (&Texts, String),
    game: &Game,
    is_optional: bool,
) -> Option<Goal> {
    let (world, rules) = (game.world(), game.rules());
    let town = |index: usize| world.towns().get(index).map(|town| town.name.clone());
    let samples = [
        Some(Goal::Population((2 * world.uses().homes).max(1000).next_multiple_of(1000))),
        town(0).map(|name| Goal::Town { name, population: 5000 }),
        Some(Goal::Passengers(2000)),
        Some(Goal::Money(rules.money.saturating_mul(2))),
        Some(Goal::Profit(20_000)),
        town(0).zip(town(1)).map(|(from, to)| Goal::Link { from, to, minutes: 45 }),
        Some(Goal::Carried(95)),
        Some(Goal::Freight(1000)),
        Some(Goal::Punctual(90)),
        town(0).map(|town| Goal::Frequency { town, minutes: 30 }),
        is_optional.then_some(Goal::WonBy(rules.day + 4)),
    ];
    let list =
        ComboBox::from_id_salt("add goal").selected_text(words).height(400.0).show_ui(ui, |ui| {
            let clicked = samples
                .into_iter()
                .flatten()
                .filter(|it| ui.selectable_label(false, texts.goal(it)).clicked());
            clicked.fold(None, |_, goal| Some(goal))
        });
    list.inner.flatten()
}

/// It is red while it is none of the `known`.
pub(super) fn choose_name<'a>(
    ui: &mut Ui,
    id: &str,
    name: &mut String,
    known: impl IntoIterator<Item = (&'a str, String)>,
) {
    let known: Vec<_> = known.into_iter().collect();
    let found = known.iter().find(|it| it.0 == name).map(|it| (it.1.as_str(), theme::TEXT));
    let (words, colour) = found.unwrap_or((name, theme::LOSS));
    let text = egui::RichText::new(words).color(colour);
    ComboBox::from_id_salt(id).width(100.0).height(400.0).truncate().selected_text(text).show_ui(
        ui,
        |ui| {
            known
                .into_iter()
                .for_each(|(own, words)| _ = ui.selectable_value(name, own.to_owned(), words));
        },
    );
}

pub(super) fn figures(ui: &mut Ui, game: &Game, goal: &mut Goal) {
    let town = |ui: &mut Ui, id: &str, name: &mut String| {
        let later = game.rules().events.iter().flat_map(|event| &event.then).filter_map(|it| {
            if let ensen_sim::Consequence::Town { name, .. } = it { Some(name) } else { None }
        });
        let names = game.world().towns().iter().map(|town| &town.name).chain(later);
        choose_name(ui, id, name, names.map(|it| (it.as_str(), it.clone())));
    };
    ui.horizontal(|ui| match goal {
        Goal::Population(people) | Goal::Passengers(people) | Goal::Freight(people) => {
            number(ui, people, i64::MAX)
        }
        Goal::Money(sum) | Goal::Profit(sum) => amount(ui, sum, i64::MIN..=i64::MAX),
        Goal::Carried(percent) | Goal::Punctual(percent) => number(ui, percent, 100),
        Goal::WonBy(day) => number(ui, day, ScenarioRules::LAST_DAY.into()),
        Goal::Town { name, population } => {
            town(ui, "town", name);
            number(ui, population, i64::MAX);
        }
        Goal::Frequency { town: name, minutes } => {
            town(ui, "town", name);
            number(ui, minutes, 900);
        }
        Goal::Link { from, to, minutes } => {
            town(ui, "from", from);
            town(ui, "to", to);
            number(ui, minutes, 10_000);
        }
    });
}

//! The editor's form for a scenario's words in another language.

use bevy_egui::egui::{self, Ui};
use ensen_sim::{Command, Words};

use super::PanelContext;
use crate::game::session::Selection;
use crate::game::widgets::{Language, choice, entry, paragraph};

/// A row of the window's languages, which remembers the one chosen.
pub(super) fn choose_language(ui: &mut Ui, id: &str, usual: Language) -> Language {
    let id = egui::Id::new(id);
    let mut language = ui.data(|data| data.get_temp(id)).unwrap_or(usual);
    choice(ui, &mut language, Language::ALL.map(|it| (it, it.name().to_owned())));
    ui.data_mut(|data| data.insert_temp(id, language));
    language
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let (game, texts, world) = (panel.game, panel.texts, panel.game.world());
    panel.title(ui, &texts.say("translations-title"), false);
    let row = ui.horizontal(|ui| {
        panel.link(ui, &format!("‹ {}", texts.say("tool-scenario")), Selection::Scenario);
        choose_language(ui, "translation", Language::Japanese).tag()
    });
    let (tag, mut rules) = (row.inner, game.rules().clone());
    let mut words = rules.translations.remove(tag).unwrap_or_default();
    ui.weak(texts.say("translations-hint"));
    ui.separator();
    ui.label(&rules.title);
    words.title =
        entry(ui, (tag, "title"), &words.title, ui.available_width()).unwrap_or(words.title);
    ui.add(egui::Label::new(&rules.description).truncate());
    words.description = paragraph(ui, tag, &words.description).unwrap_or(words.description);
    ui.separator();
    let stations = world.stations().map(|(_, it)| &it.name);
    let names: std::collections::BTreeSet<_> =
        world.towns().iter().map(|it| &it.name).chain(stations).collect();
    for name in names {
        // A map may have thousands.
        let size = egui::vec2(ui.available_width(), 24.0);
        if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
            ui.allocate_space(size);
            continue;
        }
        let old = words.names.get(name).map_or("", String::as_str);
        let sides = egui::Sides::new().height(size.y).shrink_left().truncate();
        match sides.show(ui, |ui| ui.label(name), |ui| entry(ui, (tag, name), old, 170.0)).1 {
            Some(new) if new.trim().is_empty() => _ = words.names.remove(name),
            Some(new) => _ = words.names.insert(name.clone(), new.trim().to_owned()),
            None => {}
        }
    }
    let is_used = words != Words::default() || game.rules().translations.get(tag) == Some(&words);
    rules.translations.extend(is_used.then(|| (tag.to_owned(), words)));
    if rules != *game.rules() && panel.is_editing() {
        panel.commands.push(Command::SetRules(Box::new(rules)));
    }
}
